package heap

import (
	"errors"
	"testing"

	"github.com/moka/moka/internal/runtime/layout"
)

func TestMetadataWarnsBeforeItRunsOut(t *testing.T) {
	h, err := New(8 << 20)
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	const step, room = 1 << 20, layout.CodeStart - layout.MetaStart
	for !h.NearlyFull() {
		h.Meta.Alloc(step)
	}
	if used := h.Meta.Used(); used < room/2 || used > room-64*step {
		t.Errorf("nearly full with %d MB of %d", used>>20, room>>20)
	}
	defer func() {
		if err, _ := recover().(error); !errors.Is(err, ErrExhausted) {
			t.Errorf("running out gives %v", err)
		}
	}()
	h.Meta.Alloc(room / 4)
}
