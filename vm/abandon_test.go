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

// abandon makes a call of Patient.run that is cancelled once it has started.
func abandon(t *testing.T, m *vm.VM, with func(context.Context) context.Context, args ...any) {
	t.Helper()
	ctx, _ := cancelOnceStarted(t, m, 0)
	if _, err := m.CallStatic(with(ctx), "Patient", "run", args...); err != context.Canceled {
		t.Errorf("%v: got %v", args[0], err)
	}
}

func asIs(ctx context.Context) context.Context { return ctx }

func wantEndings(t *testing.T, m *vm.VM, endings ...string) {
	t.Helper()
	for _, want := range endings {
		wantEqual(t, static[string](t, m, "Patient", "ending"), want)
	}
}

func awaitStragglers(t *testing.T, m *vm.VM) (stats vm.Stats) {
	for stats.RunningAbandoned = 1; stats.RunningAbandoned > 0; time.Sleep(time.Millisecond) {
		stats = must[vm.Stats](t)(m.Stats(t.Context()))
	}
	return stats
}

func TestJavaRunsOnAndLeavesTheCallerAlone(t *testing.T) {
	m := start(t, vm.Config{})
	data, called := []byte{0}, false
	var out bytes.Buffer
	for _, c := range []struct {
		args   []any
		ending string
	}{
		{[]any{"gate", data, nil, nil}, "returned"},
		{[]any{"gate", nil, func() { called = true }, nil}, "RuntimeException"},
		{[]any{"gate", nil, nil, &out}, "IOException"},
	} {
		abandon(t, m, asIs, c.args...)
		wantEqual(t, must[vm.Stats](t)(m.Stats(t.Context())).RunningAbandoned, 1)
		static[vm.Void](t, m, "Patient", "open")
		wantEndings(t, m, c.ending)
		awaitStragglers(t, m)
	}
	wantEqual(t, []any{data[0], called, out.Len()}, []any{byte(0), false, 0})
	wantEqual(t, awaitStragglers(t, m).AbandonedCalls, 3)
	abandon(t, m, asIs, "gate", nil, nil, nil) // Close ends this one
}

func TestAbandonedCallsLeaveNoThreads(t *testing.T) {
	const count = 400 // more than the workers that are kept
	m := start(t, vm.Config{})
	before, goroutines := awaitStragglers(t, m).Threads, runtime.NumGoroutine()
	for range count {
		abandon(t, m, asIs, "gate", nil, nil, nil)
	}
	for range count {
		static[vm.Void](t, m, "Patient", "open")
	}
	wantEqual(t, awaitStragglers(t, m).Threads, before)
	for runtime.NumGoroutine() > goroutines+300 {
		time.Sleep(time.Millisecond)
	}
}

func TestCompiledCodeMovesOffTheCallersGoroutine(t *testing.T) {
	m := start(t, vm.Config{Options: []string{"-Xbatch"}})
	typed := must[func(context.Context) (int32, error)](t)(vm.Func0[int32](t.Context(), m, "Patient", "spin"))
	byName := func(ctx context.Context) (int32, error) { return vm.CallStatic[int32](ctx, m, "Patient", "spin") }
	setSpinning := func(on bool) {
		if err := m.SetStatic(t.Context(), "Patient", "spinning", on); err != nil {
			t.Error(err)
		}
	}
	for _, spin := range []func(context.Context) (int32, error){typed, byName, typed} {
		ctx, cancel := context.WithCancel(t.Context())
		for range 20_000 {
			must[int32](t)(spin(ctx))
		}
		var other sync.WaitGroup
		other.Go(func() { setSpinning(true) })
		other.Wait()
		time.AfterFunc(5*time.Millisecond, cancel)
		if _, err := spin(ctx); err != context.Canceled {
			t.Errorf("got %v", err)
		}
		static[vm.Void](t, m, "java.lang.System", "gc")
		setSpinning(false)
		awaitStragglers(t, m)
	}
}

func TestInterrupting(t *testing.T) {
	m := start(t, vm.Config{})
	abandon(t, m, vm.Interrupting, "gate", nil, nil, nil)
	wantEndings(t, m, "InterruptedException")
	abandon(t, m, vm.Interrupting, "accept", nil, nil, nil)
	wantEndings(t, m, "ClosedByInterruptException")

	abandon(t, m, vm.Interrupting, "initializer", nil, nil, nil)
	static[vm.Void](t, m, "Patient", "open")
	wantEndings(t, m, "initialised", "InterruptedException")
	abandon(t, m, vm.Interrupting, "loader", nil, nil, nil)
	static[vm.Void](t, m, "Patient", "open")
	wantEndings(t, m, "loaded", "ClassNotFoundException")
}

func TestAbortingWaitsForALoader(t *testing.T) {
	m := start(t, vm.Config{})
	ctx, cancelled := cancelOnceStarted(t, m, 0)
	go func() {
		<-cancelled
		<-ctx.Done()
		m.CallStatic(t.Context(), "Patient", "open")
	}()
	m.CallStatic(vm.Aborting(ctx), "Patient", "run", "loader", nil, nil, nil)
	wantEndings(t, m, "loaded")
}

func TestACallbackWaitsForTheCallThatItHasAbandoned(t *testing.T) {
	m := start(t, vm.Config{})
	returned := make(chan struct{})
	setNative(t, m, "Host", "down", func(int) int {
		abandon(t, m, asIs, "gate", nil, nil, nil)
		close(returned)
		return 1
	})
	go func() {
		<-returned
		m.CallStatic(t.Context(), "Patient", "open")
	}()
	wantEqual(t, static[string](t, m, "Host", "attempt"), "returned 1")
	wantEndings(t, m, "returned")
}

func onNewGoroutine(f func()) {
	var one sync.WaitGroup
	one.Go(f)
	one.Wait()
}

func TestManyGoroutinesAreEachAThread(t *testing.T) {
	const count = 600 // more than have workers
	m, ctx := start(t, vm.Config{}), t.Context()
	local := must[*vm.Object](t)(m.NewObject(ctx, "java.lang.ThreadLocal"))
	lock := must[*vm.Object](t)(m.NewObject(ctx, "java.util.concurrent.locks.ReentrantLock"))
	call := func(o *vm.Object, method string, args ...any) any { return must[any](t)(o.Call(ctx, method, args...)) }
	call(lock, "lock")

	var all sync.WaitGroup
	next, goOn := make(chan struct{}), make(chan struct{})
	for i := range int32(count) {
		all.Go(func() {
			wantEqual(t, []any{call(local, "get"), call(lock, "tryLock")}, []any{nil, false})
			call(local, "set", i)
			if i%2 == 0 {
				call(static[*vm.Object](t, m, "java.lang.Thread", "currentThread"), "interrupt")
			}
			next <- struct{}{}
			<-goOn
			wantEqual(t, []any{call(local, "get"), static[any](t, m, "java.lang.Thread", "interrupted")}, []any{i, i%2 == 0})
		})
		<-next
	}
	close(goOn)
	all.Wait()
	call(lock, "unlock")

	var first *vm.Object
	onNewGoroutine(func() { first = static[*vm.Object](t, m, "java.lang.Thread", "currentThread") })
	for call(first, "isAlive") == true {
		runtime.GC()
		onNewGoroutine(func() { wantEqual(t, call(local, "get"), nil) })
	}
}

func TestWithThread(t *testing.T) {
	m := start(t, vm.Config{})
	lock := must[*vm.Object](t)(m.NewObject(t.Context(), "java.util.concurrent.locks.ReentrantLock"))
	var thread *vm.Object
	mine := errors.New("mine")
	err := m.WithThread(t.Context(), func(ctx context.Context) error {
		thread = static[*vm.Object](t, m, "java.lang.Thread", "currentThread")
		onNewGoroutine(func() { must[any](t)(lock.Call(ctx, "lock")) })
		abandon(t, m, asIs, "gate", nil, nil, nil)
		brief, cancel := context.WithTimeout(ctx, time.Millisecond)
		defer cancel()
		if _, err := lock.Call(brief, "isLocked"); err != context.DeadlineExceeded {
			t.Errorf("a call behind an abandoned one gives %v", err)
		}
		onNewGoroutine(func() { static[vm.Void](t, m, "Patient", "open") })
		must[any](t)(lock.Call(ctx, "unlock"))
		abandon(t, m, vm.Interrupting, "gate", nil, nil, nil)
		wantEqual(t, static[bool](t, m, "java.lang.Thread", "interrupted"), false)
		setNative(t, m, "Host", "add", func(a, b int) (int, error) {
			return vm.CallStatic[int](ctx, m, "Values", "add", a, b)
		})
		wantEqual(t, static[int](t, m, "Host", "onOwnThread", 4), 8)
		return mine
	})
	if err != mine || must[any](t)(thread.Call(t.Context(), "isAlive")) != false {
		t.Errorf("got %v, and the thread %v", err, thread)
	}
}

func TestEachHeapFeelsTheOther(t *testing.T) {
	const rounds, size = 400, 1 << 20
	m, ctx := start(t, vm.Config{MaxHeap: 2 << 30}), t.Context()
	data, most := make([]byte, size), int64(0)
	for range rounds {
		must[*vm.Object](t)(m.NewObject(ctx, "java.io.ByteArrayInputStream", data))
		most = max(most, must[vm.Stats](t)(m.Stats(ctx)).HeapUsed)
	}
	if most > rounds*size/2 {
		t.Errorf("dropped objects have held %d MB", most>>20)
	}

	liveInGo := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	list, before := static[*vm.Object](t, m, "java.util.List", "of", 1), liveInGo()
	for range rounds {
		body := make([]byte, size)
		must[any](t)(list.Call(ctx, "forEach", func(n int) { body[n]++ }))
	}
	if grown := liveInGo() - before; grown > rounds*size/2 {
		t.Errorf("dead callbacks hold %d MB", grown>>20)
	}
}
