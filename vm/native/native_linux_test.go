package native_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/vm"
	_ "github.com/moka/moka/vm/native"
)

func TestMain(m *testing.M) {
	os.Setenv("XDG_CACHE_HOME", javatest.Cache())
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%+v", err)
	}
}

// start returns a VM that is closed with the test.
func start(t *testing.T) *vm.VM {
	t.Helper()
	m, err := vm.New(t.Context(), vm.Config{
		ClassPath: []string{javatest.Compile(t, "testdata")}, Stdout: os.Stdout, Stderr: os.Stderr,
		Options: []string{"--enable-native-access=ALL-UNNAMED"}, OnMissingSnapshot: func() {},
	})
	check(t, err)
	t.Cleanup(func() { check(t, m.Close()) })
	return m
}

// copyOfLibrary returns a file that no VM has loaded.
func copyOfLibrary(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(javatest.CompileC(t, "testdata", "gcc"), "libEmbedded.so"))
	check(t, err)
	path := filepath.Join(t.TempDir(), "libEmbedded.so")
	check(t, os.WriteFile(path, data, 0o666))
	return path
}

func load(t *testing.T, m *vm.VM, path string) error {
	_, err := m.CallStatic(t.Context(), "Embedded", "load", path)
	return err
}

func startWithLibrary(t *testing.T) *vm.VM {
	t.Helper()
	m := start(t)
	check(t, load(t, m, copyOfLibrary(t)))
	return m
}

// want makes a call, from any goroutine, and checks its result.
func want[T comparable](ctx context.Context, t *testing.T, m *vm.VM, result T, method string, args ...any) {
	t.Helper()
	if got, err := vm.CallStatic[T](ctx, m, "Embedded", method, args...); got != result || err != nil {
		t.Errorf("%s%v = %v, %v; want %v", method, args, got, err, result)
	}
}

// contexts returns one of each kind: a call runs on the caller's goroutine only if its context cannot end.
func contexts(t *testing.T) map[string]context.Context {
	return map[string]context.Context{"endless": context.Background(), "cancellable": t.Context()}
}

func operator(t *testing.T, m *vm.VM, f func(context.Context, int32) (int32, error)) *vm.Object {
	t.Helper()
	o, err := m.Implement(t.Context(), "java.util.function.IntUnaryOperator", map[string]any{"applyAsInt": f})
	check(t, err)
	return o
}

func TestManyGoroutinesCallC(t *testing.T) {
	m := startWithLibrary(t)
	double := operator(t, m, func(ctx context.Context, i int32) (int32, error) {
		return vm.CallStatic[int32](ctx, m, "Embedded", "add", i, i)
	})
	var group sync.WaitGroup
	for name, ctx := range contexts(t) {
		for range 8 {
			group.Go(func() {
				for i := range int32(50) {
					want(ctx, t, m, i+1, "add", i, 1)
					want(ctx, t, m, fmt.Sprint("hello ", name, i), "greet", fmt.Sprint(name, i))
					want(ctx, t, m, 2*i, "apply", double, i)
					if i%50 == 0 {
						want(ctx, t, m, 2*i, "applyOnThreadOfC", double, i)
					}
				}
			})
		}
	}
	for range 3 {
		runtime.GC()
		want(t.Context(), t, m, vm.Void{}, "collect")
	}
	group.Wait()
}

func TestLockedGoroutineKeepsItsKernelThread(t *testing.T) {
	m := startWithLibrary(t)
	var group sync.WaitGroup
	for n := range int32(8) {
		group.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			ctx := context.Background()
			if _, err := m.CallStatic(ctx, "Embedded", "swapThreadLocal", 1000*n); err != nil {
				t.Error(err)
			}
			for i := 1000 * n; i < 1000*n+100 && !t.Failed(); i++ {
				runtime.Gosched()
				want(ctx, t, m, i, "swapThreadLocal", i+1)
			}
		})
	}
	group.Wait()
}

func TestWithThreadKeepsAMonitorOfCs(t *testing.T) {
	m := startWithLibrary(t)
	for _, ctx := range contexts(t) {
		check(t, m.WithThread(ctx, func(ctx context.Context) error {
			var group sync.WaitGroup
			want(ctx, t, m, int32(0), "monitor", true)
			group.Go(func() { want(ctx, t, m, int32(0), "monitor", false) })
			group.Wait()
			return nil
		}))
	}
}

func TestFailuresOfCallbacksPassThroughC(t *testing.T) {
	m, failure := startWithLibrary(t), errors.New("from Go")
	failing := operator(t, m, func(_ context.Context, i int32) (int32, error) {
		if i > 0 {
			panic("in Go")
		}
		return 0, failure
	})
	for _, ctx := range contexts(t) {
		if _, err := m.CallStatic(ctx, "Embedded", "apply", failing, 0); !errors.Is(err, failure) {
			t.Errorf("an error has become %v", err)
		}
		_, err := m.CallStatic(ctx, "Embedded", "apply", failing, 1)
		if _, ok := errors.AsType[*vm.PanicError](err); !ok {
			t.Errorf("a panic has become %v", err)
		}
		want(ctx, t, m, "hello again", "greet", "again")
	}
}

// block returns once a call is blocked in C, with the function that lets it go on, and the channel of its error.
func block(ctx context.Context, t *testing.T, m *vm.VM) (release func(), ended <-chan error) {
	t.Helper()
	entered, enteredByC, err := os.Pipe()
	check(t, err)
	releaseForC, releaser, err := os.Pipe()
	check(t, err)
	t.Cleanup(func() {
		check(t, errors.Join(entered.Close(), enteredByC.Close(), releaser.Close(), releaseForC.Close()))
	})
	result := make(chan error, 1)
	go func() {
		_, err := m.CallStatic(ctx, "Embedded", "block", int32(enteredByC.Fd()), int32(releaseForC.Fd()))
		result <- err
	}()
	_, err = entered.Read(make([]byte, 1))
	check(t, err)
	return func() {
		_, err := releaser.Write([]byte{1})
		check(t, err)
	}, result
}

func TestThreadsInCDelayNoCollection(t *testing.T) {
	m := startWithLibrary(t)
	for _, ctx := range contexts(t) {
		for range runtime.GOMAXPROCS(0) {
			release, ended := block(ctx, t, m)
			defer func() {
				release()
				check(t, <-ended)
			}()
		}
	}
	runtime.GC()
	want(t.Context(), t, m, vm.Void{}, "collect")
}

func TestCancellingACallInC(t *testing.T) {
	m := startWithLibrary(t)
	plainly := func(ctx context.Context) context.Context { return ctx }
	for _, wrap := range []func(context.Context) context.Context{plainly, vm.Interrupting} {
		ctx, cancel := context.WithCancel(t.Context())
		release, ended := block(wrap(ctx), t, m)
		cancel()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("the call has ended with %v", err)
		}
		release()
		want(t.Context(), t, m, "hello again", "greet", "again")
	}
}

func TestAbortingJavaThatCHasCalled(t *testing.T) {
	m := startWithLibrary(t)
	for _, stubborn := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		started := operator(t, m, func(context.Context, int32) (int32, error) {
			cancel()
			return 0, nil
		})
		_, err := m.CallStatic(vm.Aborting(ctx), "Embedded", "spinBelowC", started, stubborn)
		if !errors.Is(err, context.Canceled) {
			t.Errorf("the call has ended with %v", err)
		}
		want(t.Context(), t, m, vm.Void{}, "collect")
		want(t.Context(), t, m, "hello again", "greet", "again")
	}
}

func TestCloseWhileAThreadIsInC(t *testing.T) {
	for name, ctx := range contexts(t) {
		t.Run(name, func(t *testing.T) {
			m := startWithLibrary(t)
			release, ended := block(ctx, t, m)
			check(t, m.Close())
			release()
			if err := <-ended; !errors.Is(err, vm.ErrClosed) {
				t.Errorf("the call has ended with %v", err)
			}
		})
	}
}

func TestTwoVMs(t *testing.T) {
	first, second, path := start(t), start(t), copyOfLibrary(t)
	check(t, load(t, first, path))
	if err := load(t, second, path); err == nil || !strings.Contains(err.Error(), "already loaded by another VM") {
		t.Errorf("loading the same file gave %v", err)
	}
	check(t, load(t, second, copyOfLibrary(t)))
	throughSecond := operator(t, first, func(ctx context.Context, i int32) (int32, error) {
		return vm.CallStatic[int32](ctx, second, "Embedded", "add", i, 1)
	})
	for _, ctx := range contexts(t) {
		want(ctx, t, first, int32(2), "apply", throughSecond, 1)
		want(ctx, t, first, int32(3), "applyOnThreadOfC", throughSecond, 2)
	}
	check(t, first.Close())
	want(context.Background(), t, second, "hello second", "greet", "second")
}
