package interp

import (
	"reflect"
	"runtime"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"github.com/moka/moka/internal/runtime/layout"
)

// Go stops inlining all but the smallest functions into one that has grown large. A single call in the
// inner loop then makes it spill its variables at every instruction.
func TestInnerLoopMakesNoCall(t *testing.T) {
	if runtime.GOARCH != "amd64" || testing.CoverMode() != "" {
		t.Skip("reads amd64 code as it is built for release")
	}
	start := reflect.ValueOf(runFast).Pointer()
	instructions := 0
	for pc := start; ; instructions++ {
		if f := runtime.FuncForPC(pc); f == nil || f.Entry() != start {
			break
		}
		inst, err := x86asm.Decode(layout.Addr(pc).Bytes(15), 64)
		if err != nil {
			t.Fatal(err)
		}
		if inst.Op == x86asm.CALL {
			file, line := runtime.FuncForPC(pc).FileLine(pc)
			t.Errorf("%s:%d makes a call", file, line)
		}
		pc += uintptr(inst.Len)
	}
	if instructions < 1000 {
		t.Errorf("found only %d instructions", instructions)
	}
}
