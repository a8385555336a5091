package vm_test

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/moka/moka/vm"
)

// cancelOnceStarted returns a context that ends a while after Java code has called Stubborn.started, and when it did.
func cancelOnceStarted(t testing.TB, m *vm.VM, wait time.Duration) (context.Context, <-chan time.Time) {
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	when := make(chan time.Time, 1)
	start := sync.OnceFunc(func() {
		time.AfterFunc(wait, func() {
			when <- time.Now()
			cancel()
		})
	})
	setNative(t, m, "Stubborn", "started", start)
	return ctx, when
}

var waysToBlock = []string{
	"loop", "recursion", "library", "sleep", "wait", "latch", "lock", "monitor", "method", "accept",
	"swallowed",
}

func TestAborting(t *testing.T) {
	for _, mode := range []string{"-Xint", "-Xbatch -XX:TieredStopAtLevel=1", "-Xbatch"} {
		t.Run(mode, func(t *testing.T) {
			m, get := start(t, vm.Config{Options: strings.Fields(mode)}), must[any](t)
			for _, method := range []string{"occupy", "warm", "report"} {
				get(m.CallStatic(t.Context(), "Stubborn", method))
			}
			for _, how := range append(waysToBlock, "initializer", "finally") {
				ctx, _ := cancelOnceStarted(t, m, 20*time.Millisecond)
				if _, err := m.CallStatic(vm.Aborting(ctx), "Stubborn", "run", how); err != context.Canceled {
					t.Errorf("%s: got %v", how, err)
				}
				awaitStragglers(t, m)
				want := "caught 0, closed 1, cleaned 1"
				if how == "finally" { // which outlasts its grace
					want = "caught 0, closed 0, cleaned 0"
				}
				if got := get(m.CallStatic(t.Context(), "Stubborn", "report")); got != want {
					t.Errorf("%s: %v, want %s", how, got, want)
				}
			}
			if get(m.GetStatic(t.Context(), "Stubborn", "initialized")) != true {
				t.Error("the class initialiser was cut short")
			}
			get(m.CallStatic(t.Context(), "Stubborn", "reclaim"))
		})
	}
}

func TestCancellingOneCallLeavesOthersAlone(t *testing.T) {
	m := start(t, vm.Config{})
	setNative(t, m, "Host", "down", func(ctx context.Context, _ int) (int, error) {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
		defer cancel()
		if _, err := m.CallStatic(vm.Aborting(ctx), "Stubborn", "fib", 90); err != context.DeadlineExceeded {
			return 0, errors.Join(errors.New("the nested call was not stopped"), err)
		}
		return 1, nil
	})
	if got, err := m.CallStatic(t.Context(), "Host", "attempt"); got != "returned 1" {
		t.Errorf("got %v, %v", got, err)
	}

	ctx, _ := cancelOnceStarted(t, m, 0)
	if _, err := m.Run(ctx, "Stubborn", "loop"); err != context.Canceled {
		t.Errorf("Run gave %v", err)
	}
	if _, err := m.CallStatic(ctx, "Values", "add", 1, 2); err != context.Canceled {
		t.Errorf("a call with an ended context gave %v", err)
	}
	// This waits for the first main thread.
	if status, err := m.Run(t.Context(), "Stubborn", "warm"); status != 0 || err != nil {
		t.Errorf("the next Run gave %d, %v", status, err)
	}
}

func TestHostToolsWorkWhileJavaSpins(t *testing.T) {
	optimised := make(chan struct{})
	signal := sync.OnceFunc(func() { close(optimised) })
	m := start(t, vm.Config{OnEvent: func(e vm.Event) {
		if c, ok := e.(vm.Compilation); ok && c.Method == "Stubborn::spin" && c.Level == 4 {
			signal()
		}
	}})
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	go func() {
		_, err := m.CallStatic(vm.Aborting(ctx), "Stubborn", "spin", int64(1)<<62)
		result <- err
	}()
	<-optimised
	var profile, events bytes.Buffer
	if err := errors.Join(pprof.StartCPUProfile(&profile), trace.Start(&events)); err != nil {
		t.Fatal(err)
	}
	for range 20 {
		time.Sleep(10 * time.Millisecond)
		runtime.GC()
	}
	stacks := make([]byte, 1<<20)
	stacks = stacks[:runtime.Stack(stacks, true)]
	trace.Stop()
	pprof.StopCPUProfile()
	cancel()
	err := <-result
	isRecorded := profile.Len() > 0 && events.Len() > 0 && bytes.Contains(stacks, []byte("CallStatic"))
	if err != context.Canceled || !isRecorded {
		t.Errorf("the call gave %v; %d bytes of profile, %d of trace, and these stacks:\n%s",
			err, profile.Len(), events.Len(), stacks)
	}
}

func TestAbortingAtAnyPoint(t *testing.T) {
	m := start(t, vm.Config{MaxHeap: 32 << 20, Options: []string{"-XX:CompileThresholdScaling=0.2"}})
	setNative(t, m, "Busy", "echo", func(ctx context.Context, n int) (any, error) {
		if n%16 != 0 {
			return n, nil
		}
		return m.CallStatic(ctx, "Values", "add", n, 0)
	})
	var all sync.WaitGroup
	for seed := range uint64(4) {
		all.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 100 {
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.IntN(5000))*time.Microsecond)
				_, err := m.CallStatic(vm.Aborting(ctx), "Busy", "work", random.IntN(1000))
				if err != context.DeadlineExceeded {
					t.Errorf("got %+v", err)
				}
				cancel()
			}
		})
	}
	all.Wait()
	if got, err := m.CallStatic(t.Context(), "Busy", "finish"); got != int32(1) {
		t.Errorf("afterwards, got %v, %v", got, err)
	}
}
