package vm_test

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/moka/moka/vm"
)

// someGoroutineIsDetached reports whether a goroutine runs generated code without a P.
func someGoroutineIsDetached() bool {
	stacks := make([]byte, 1<<20)
	return bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte("thread.resumeDetached"))
}

func TestCrowdedCallsLendTheirProcessors(t *testing.T) {
	procs := runtime.GOMAXPROCS(0)
	m := start(t, vm.Config{})
	call := func(class, method string) any { return must[any](t)(m.CallStatic(t.Context(), class, method)) }

	var calls sync.WaitGroup
	defer calls.Wait()
	defer call("Crowd", "stop")
	endless, cancel := context.WithCancel(t.Context())
	defer cancel()
	for range procs {
		calls.Go(func() {
			if wrong, err := m.CallStatic(t.Context(), "Crowd", "work"); wrong != int32(0) || err != nil {
				t.Errorf("got %v wrong results and error %v", wrong, err)
			}
		})
		calls.Go(func() {
			if _, err := m.CallStatic(vm.Aborting(endless), "Crowd", "forever"); !errors.Is(err, context.Canceled) {
				t.Errorf("got error %v, want that of the context", err)
			}
		})
	}

	for !someGoroutineIsDetached() {
		time.Sleep(time.Millisecond)
	}
	for goal := call("Crowd", "rounds").(int32) + 500; call("Crowd", "rounds").(int32) < goal; {
		runtime.GC()
		call("java.lang.System", "gc")
		time.Sleep(10 * time.Millisecond)
	}
	if got := runtime.GOMAXPROCS(0); got != procs {
		t.Errorf("GOMAXPROCS went from %d to %d", procs, got)
	}
}
