package thread

import (
	"runtime"
	"sync/atomic"
	"testing"
)

func TestGuardCheck(t *testing.T) {
	var stop atomic.Bool
	defer stop.Store(true)
	go func() { // collections preempt goroutines and shrink their stacks
		for !stop.Load() {
			runtime.GC()
		}
	}()
	for range 1000 {
		result := make(chan error)
		go func() { result <- checkRuntime() }()
		if err := <-result; err != nil {
			t.Fatal(err)
		}
	}
}

func TestGuardCheckNoticesAnotherRequest(t *testing.T) {
	// A real preemption may overwrite the false request, so one refusal is enough.
	for range 10 {
		result := make(chan bool)
		go func() { result <- obeysGuard(stackPreempt - 8) }()
		if !<-result {
			return
		}
	}
	t.Error("a value that the scheduler does not know passes for its request to yield")
}
