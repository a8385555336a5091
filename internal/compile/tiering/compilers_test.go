package tiering

import (
	"errors"
	"strings"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/thread"
)

type panicking struct{ value any }

func (p panicking) Compile(*jit.Task) (*jit.Code, error) { panic(p.value) }

func TestCompilerPanicIsAnError(t *testing.T) {
	_, err := runCompiler(panicking{"lost a block"}, nil)
	f, ok := errors.AsType[*compilerPanic](err)
	if !ok || err.Error() != "internal error: lost a block" || !strings.Contains(string(f.stack), "panicking.Compile") {
		t.Errorf("got %v, want the panic with its stack", err)
	}
}

func TestHaltUnwindsThroughACompiler(t *testing.T) {
	defer func() {
		if got := recover(); got != thread.ErrHalted {
			t.Errorf("recovered %v", got)
		}
	}()
	_, err := runCompiler(panicking{thread.ErrHalted}, nil)
	t.Errorf("the halt became %v", err)
}
