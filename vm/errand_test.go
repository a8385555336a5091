package vm_test

import (
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/moka/moka/vm"
)

// A funcStream is a reader and a writer that is a function.
type funcStream struct{ transfer func([]byte) (int, error) }

func (s funcStream) Read(p []byte) (int, error)  { return s.transfer(p) }
func (s funcStream) Write(p []byte) (int, error) { return s.transfer(p) }

func TestAStalledStreamIsLeftBehind(t *testing.T) {
	for _, way := range []string{"read", "write", "abandon", "abort"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			m := start(t, vm.Config{})
			begun, proceed, result := make(chan struct{}), make(chan struct{}), make(chan error)
			stalled := funcStream{func([]byte) (int, error) {
				close(begun)
				<-proceed
				_, err := m.CallStatic(context.Background(), "Values", "add", 1, 2)
				result <- err
				return 0, io.EOF
			}}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			args := []any{stalled, io.Discard}
			switch way {
			case "write":
				ctx, args = context.Background(), []any{strings.NewReader("x"), stalled}
			case "abort":
				ctx = vm.Aborting(ctx)
			}
			go func() {
				_, err := m.CallStatic(ctx, "Shapes", "copy", args...)
				result <- err
			}()
			<-begun
			if way == "abandon" || way == "abort" {
				cancel()
				wantEqual(t, errors.Is(<-result, context.Canceled), true)
				wantEqual(t, m.Close(), nil)
			} else {
				wantEqual(t, m.Close(), nil)
				wantEqual(t, errors.Is(<-result, vm.ErrClosed), true)
			}
			close(proceed)
			wantEqual(t, errors.Is(<-result, vm.ErrClosed), true)
		})
	}
}

func TestAStreamsCallsStayOnItsThread(t *testing.T) {
	m, _ := startCollecting(t)
	name := funcStream{func(p []byte) (int, error) {
		name, err := vm.CallStatic[string](t.Context(), m, "Host", "threadName")
		return copy(p, name+"\n"), err
	}}
	wantEqual(t, static[string](t, m, "Shapes", "firstLine", name), static[string](t, m, "Host", "threadName"))
}

func TestCloseEndsTheContextsOfCallbacks(t *testing.T) {
	m := start(t, vm.Config{})
	begun, result := make(chan struct{}), make(chan error)
	await := func(ctx context.Context, n int32) (int32, error) {
		derived, cancel := context.WithCancel(ctx)
		defer cancel()
		begun <- struct{}{}
		<-derived.Done()
		return n, ctx.Err()
	}
	setNative(t, m, "Host", "down", vm.Callback1(await))
	list := static[*vm.Object](t, m, "java.util.List", "of", 1)
	for _, ctx := range []context.Context{context.Background(), t.Context()} {
		go func() { _, err := m.CallStatic(ctx, "Host", "down", 1); result <- err }()
		go func() { _, err := list.Call(ctx, "forEach", await); result <- err }()
	}
	for range 4 {
		<-begun
	}
	wantEqual(t, m.Close(), nil)
	for range 4 {
		wantEqual(t, errors.Is(<-result, vm.ErrClosed), true)
	}
}

func TestAbortingLeavesAnInitializer(t *testing.T) {
	m := start(t, vm.Config{})
	abandon(t, m, vm.Aborting, "initializer", nil, nil, nil)
	static[vm.Void](t, m, "Patient", "open")
	awaitStragglers(t, m) // it would sleep for ever, unless it is aborted then
	wantEqual(t, must[string](t)(vm.GetStatic[string](t.Context(), m, "Patient.Slow", "STATE")), "initialised")
	abandon(t, m, vm.Aborting, "loader", nil, nil, nil) // Close ends this one
}

func TestGoexitOnAThreadOfJavas(t *testing.T) {
	m := start(t, vm.Config{})
	got := static[string](t, m, "Lender", "onThread", func() any { runtime.Goexit(); return 1 })
	wantError(t, errors.New(got), "has ended its goroutine")
	name := func(ctx context.Context) (any, error) { return m.CallStatic(ctx, "Host", "threadName") }
	wantEqual(t, static[string](t, m, "Lender", "onThread", name), "returned own")

	exit := func(context.Context, int32, int32) (int32, error) { runtime.Goexit(); return 0, nil }
	setNative(t, m, "Host", "add", vm.Callback2(exit))
	_, err := m.CallStatic(t.Context(), "Host", "onOwnThread", 1)
	wantError(t, err, "the VM is closed: a Go function that Java called has ended its goroutine")
}

func TestACallbackInWithThreadMayWaitForGoroutines(t *testing.T) {
	m := start(t, vm.Config{})
	threadName := func(ctx context.Context) string {
		return must[string](t)(vm.CallStatic[string](ctx, m, "Host", "threadName"))
	}
	list := static[*vm.Object](t, m, "java.util.List", "of", 1)
	wantEqual(t, m.WithThread(t.Context(), func(ctx context.Context) error {
		own := threadName(ctx)
		_, err := list.Call(ctx, "forEach", func(ctx context.Context, _ int) {
			wantEqual(t, threadName(ctx), own)
			onNewGoroutine(func() { wantEqual(t, threadName(ctx) == own, false) })
		})
		return err
	}), nil)
}
