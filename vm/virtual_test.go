package vm_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/moka/moka/vm"
)

func TestVirtualThreadsCallGo(t *testing.T) {
	m, ctx := start(t, vm.Config{}), t.Context()
	napAndDouble, err1 := vm.Func1[int32, int32](ctx, m, "Virtual", "napAndDouble")
	sumThroughHost, err2 := vm.Func1[int32, int32](ctx, m, "Virtual", "sumThroughHost")
	leaveBehind, err3 := vm.Func0[int32](ctx, m, "Virtual", "leaveBehind")
	if err := errors.Join(err1, err2, err3); err != nil {
		t.Fatal(err)
	}
	setNative(t, m, "Virtual", "host", vm.Callback1(func(ctx context.Context, n int32) (int32, error) {
		const forEver = 1 << 30
		brief, cancel := context.WithTimeout(ctx, time.Millisecond)
		defer cancel()
		if _, err := napAndDouble(vm.Interrupting(brief), forEver); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the cancelled call ended with %v", err)
		}
		return napAndDouble(ctx, n)
	}))
	if sum, err := sumThroughHost(ctx, 8); sum != 56 || err != nil {
		t.Errorf("got %d, %v; want 56", sum, err)
	}
	if _, err := leaveBehind(ctx); err != nil {
		t.Error(err)
	}
	if err := m.Close(); err != nil {
		t.Error(err)
	}
}

func TestAbortDropsAContinuation(t *testing.T) {
	m := start(t, vm.Config{Options: []string{"--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED"}})
	stay, err1 := vm.Func0[int32](t.Context(), m, "Virtual", "stayInContinuation")
	countFrames, err2 := vm.Func0[int32](t.Context(), m, "Virtual", "countFrames")
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	setNative(t, m, "Virtual", "host", vm.Callback1(func(context.Context, int32) (int32, error) {
		cancel()
		return 0, nil
	}))
	if _, err := stay(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("the cancelled call ended with %v", err)
	}
	if frames, err := countFrames(t.Context()); frames != 1 || err != nil {
		t.Errorf("the next call has %d frames, and ends with %v", frames, err)
	}
}
