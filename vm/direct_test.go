package vm_test

import (
	"context"
	"errors"
	"runtime"
	"testing"

	"github.com/moka/moka/vm"
)

// A typed call on primitives takes a shorter way once its method is compiled, and must end as any other call does.
func TestTypedCallsOfCompiledCode(t *testing.T) {
	const plain, throw, spin, callGo, overflow, exit = 0, 1, 2, 3, 4, 5
	m := start(t, vm.Config{Options: []string{"-Xbatch"}})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	act, err1 := vm.Func2[int32, int32, int32](ctx, m, "Hot", "act")
	half, err2 := vm.Func1[int64, float64](ctx, m, "Hot", "half")
	scale, err3 := vm.Func2[float32, int32, float32](ctx, m, "Hot", "scale")
	holdsLock, err4 := vm.Func0[bool](ctx, m, "Hot", "holdsLock")
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		t.Fatal(err)
	}
	var inGo func(context.Context, int32) (int32, error)
	setNative(t, m, "Hot", "host", vm.Callback1(func(ctx context.Context, n int32) (int32, error) { return inGo(ctx, n) }))
	warm := func(ctx context.Context) {
		t.Helper()
		for n := range int32(30_000) {
			a, err1 := act(ctx, plain, n)
			b, err2 := half(ctx, int64(n))
			c, err3 := scale(ctx, 0.5, n)
			if err := errors.Join(err1, err2, err3); err != nil || a != -n || b != float64(n)/2 || c != float32(n)/2 {
				t.Fatalf("for %d: got %v, %v, %v, %v", n, a, b, c, err)
			}
		}
	}

	for range 2 { // first the code deoptimizes, and then it knows these paths
		warm(ctx)
		_, err := act(ctx, throw, 7)
		wantError(t, err, "thrown 7")
		warm(ctx)
		_, err = act(ctx, overflow, 0)
		wantError(t, err, "StackOverflowError")
		warm(ctx)
		inGo = func(ctx context.Context, n int32) (int32, error) { return act(ctx, plain, n+1) }
		if got := must[int32](t)(act(ctx, callGo, 4)); got != -5 {
			t.Errorf("the nested call gives %d", got)
		}
		inGo = func(context.Context, int32) (int32, error) { panic("in Go") }
		_, err = act(ctx, callGo, 0)
		wantError(t, err, "in Go")
	}

	inGo = func(context.Context, int32) (int32, error) { runtime.Goexit(); return 0, nil }
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		act(ctx, plain, 0)
		act(ctx, callGo, 0)
		t.Error("the goroutine has not ended")
	}()
	<-ended

	warm(ctx)
	inGo = func(context.Context, int32) (int32, error) { cancel(); return 0, nil }
	for _, what := range []int32{spin, plain} {
		if _, err := act(vm.Aborting(ctx), what, 0); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled call of kind %d gives %v", what, err)
		}
	}
	if must[bool](t)(holdsLock(t.Context())) {
		t.Error("the cancelled call has kept its lock")
	}

	warm(t.Context())
	for range 2 {
		_, err := act(t.Context(), exit, 3)
		if exited, ok := errors.AsType[*vm.ExitError](err); !ok || exited.Status != 3 {
			t.Errorf("System.exit gives %v", err)
		}
	}
}
