package vm_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"testing"
	"weak"

	"github.com/moka/moka/vm"
)

func setNative(t testing.TB, m *vm.VM, class, method string, fn any) {
	t.Helper()
	if err := m.SetNative(t.Context(), class, method, fn); err != nil {
		t.Fatal(err)
	}
}

func TestNativesAreReentrant(t *testing.T) {
	m, ctx, get := start(t, vm.Config{Options: []string{"-XX:+ScavengeALot"}}), t.Context(), must[any](t)
	// Java takes a monitor at each level, so a nested call on another thread would deadlock.
	setNative(t, m, "Host", "down", func(n int) (any, error) {
		if n == 0 {
			return 0, nil
		}
		below, err := m.CallStatic(context.Background(), "Host", "locked", n-1)
		return below.(int32) + 1, err
	})
	if depth := get(m.CallStatic(ctx, "Host", "locked", 50)); depth != int32(50) {
		t.Errorf("depth = %v", depth)
	}

	setNative(t, m, "Host", "add", func(ctx context.Context, a, b int) (int, error) {
		if name, err := m.CallStatic(ctx, "Host", "threadName"); name != "own" {
			return 0, fmt.Errorf("the nested call ran on %v (%v)", name, err)
		}
		return a + b, nil
	})
	if sum := get(m.CallStatic(ctx, "Host", "onOwnThread", 4)); sum != int32(8) {
		t.Errorf("sum = %v", sum)
	}

	setNative(t, m, "Host", "describe", func(self *vm.Object, n int64) string { return fmt.Sprint(self.Class(), n) })
	if text := get(must[*vm.Object](t)(m.NewObject(ctx, "Host")).Call(ctx, "describe", 5)); text != "Host5" {
		t.Errorf("describe = %v", text)
	}
}

func TestFailingNatives(t *testing.T) {
	m, ctx := start(t, vm.Config{}), t.Context()
	attempt := func(fn any) (any, error) {
		setNative(t, m, "Host", "down", fn)
		return m.CallStatic(ctx, "Host", "attempt")
	}
	full := &vm.Exception{Class: "java.io.IOException", Message: "full"}
	if got, err := attempt(func(int) (int, error) { return 0, full }); got != "caught full" {
		t.Errorf("got %v, %v", got, err)
	}
	fails := func(int) (int, error) { return 0, io.EOF }
	if _, err := attempt(fails); !errors.Is(err, io.EOF) || err.Error() != "java.lang.RuntimeException: EOF" {
		t.Errorf("an error came back as %v", err)
	}
	_, err := attempt(func(int) int { panic("boom") })
	if fault, ok := errors.AsType[*vm.PanicError](err); !ok || fault.Value != "boom" {
		t.Errorf("a panic came back as %v", err)
	}
	_, err = attempt(func(int) (int, error) { return 0, (*vm.Exception)(nil) })
	wantError(t, err, "java.lang.RuntimeException: <nil>")
	_, err = attempt(func(int) (int, error) { return 0, &vm.Exception{Class: "java.lang.String"} })
	wantError(t, err, "java.lang.String cannot be thrown")
	_, err = attempt(func(int) int { return 1 << 40 })
	wantError(t, err, "does not fit int")
	_, err = attempt(func(int) (int, error) { return 0, m.Close() })
	wantError(t, err, "Close cannot wait")

	setNative(t, m, "Host", "down", func(int) int { runtime.Goexit(); return 0 })
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		m.CallStatic(ctx, "Host", "locked", 0)
	}()
	<-ended
	setNative(t, m, "Host", "down", func(int) int { return 9 })
	if got, err := m.CallStatic(ctx, "Host", "locked", 0); got != int32(9) {
		t.Errorf("after all that, got %v, %v", got, err)
	}

	wantError(t, m.SetNative(ctx, "Host", "down", func(string) int { return 0 }), "its parameters do not fit")
	wantError(t, m.SetNative(ctx, "Host", "down", func(int) {}), "does not fit it")
	wantError(t, m.SetNative(ctx, "Host", "sum", func(int) int { return 0 }), "declares no native method sum")
	wantError(t, m.SetNative(ctx, "Host", "down", 1), "int is not a function")
}

func TestImplement(t *testing.T) {
	m, ctx, get := start(t, vm.Config{}), t.Context(), must[any](t)
	greeter := must[*vm.Object](t)(m.Implement(ctx, "Host$Greeter", map[string]any{
		"greet": func(name string) string { return "hi " + name }, "toString": func() string { return "a greeter" },
	}))
	greeting := get(greeter.Call(ctx, "twice", "a "))
	text := get(m.CallStatic(ctx, "java.lang.String", "valueOf", greeter))
	if got := fmt.Sprint(greeting, text); got != "hi a hi a a greeter" {
		t.Errorf("got %q", got)
	}
	_, err := m.Implement(ctx, "java.util.Iterator", map[string]any{"hasNext": func() bool { return false }})
	wantError(t, err, "no function is given for java.lang.Object java.util.Iterator.next()")
	_, err = m.Implement(ctx, "Host", nil)
	wantError(t, err, "Host is not an interface")
}

func TestFunctionsLiveAsLongAsTheirObjects(t *testing.T) {
	m, ctx := start(t, vm.Config{}), t.Context()
	supplier := func() (*vm.Object, weak.Pointer[[64]int]) {
		state := &[64]int{7}
		methods := map[string]any{"getAsInt": func() int { return state[0] }}
		return must[*vm.Object](t)(m.Implement(ctx, "java.util.function.IntSupplier", methods)), weak.Make(state)
	}
	kept, _ := supplier()
	_, dropped := supplier()
	must[any](t)(m.CallStatic(ctx, "java.lang.System", "gc"))
	for dropped.Value() != nil {
		for range 2000 {
			supplier()
		}
		runtime.GC()
	}
	if got := must[any](t)(kept.Call(ctx, "getAsInt")); got != int32(7) {
		t.Errorf("got %v", got)
	}
}
