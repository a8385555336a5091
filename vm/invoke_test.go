package vm_test

import (
	"context"
	"errors"
	"testing"

	"github.com/moka/moka/vm"
)

// compileCalls is enough calls for a method to have code, with -Xbatch.
const compileCalls = 1000

type animals struct {
	*vm.VM
	dog, tripod, hen *vm.Object
}

func startAnimals(t *testing.T) animals {
	m := start(t, vm.Config{Options: []string{"-Xbatch"}})
	one := func(class string) *vm.Object { return must[*vm.Object](t)(m.NewObject(t.Context(), "Animals."+class)) }
	return animals{m, one("Dog"), one("Tripod"), one("Hen")}
}

// gives returns a check of a call's results.
func gives[T comparable](t *testing.T, want T) func(T, error) {
	return func(got T, err error) {
		if got != want || err != nil {
			t.Helper()
			t.Fatalf("got %v, %v, want %v", got, err, want)
		}
	}
}

func TestInstanceCallsSelectAndPassAsJavaDoes(t *testing.T) {
	a := startAnimals(t)
	for _, ctx := range []context.Context{t.Context(), context.Background(), vm.Interrupting(t.Context())} {
		legs, err1 := vm.Func1[*vm.Object, int32](ctx, a.VM, "Animals.Walker", "legs")
		secret, err2 := vm.Func1[*vm.Object, int32](ctx, a.VM, "Animals.Dog", "secret")
		legsOf, err3 := vm.Func1[*vm.Object, int32](ctx, a.VM, "Animals", "legsOf")
		if err := errors.Join(err1, err2, err3); err != nil {
			t.Fatal(err)
		}
		lambda := must[*vm.Object](t)(vm.InvokeStatic[*vm.Object](ctx, a.VM, "Animals", "lambda", vm.IntArg(7)))
		for range compileCalls {
			for o, want := range map[*vm.Object]int32{a.dog: 4, a.tripod: 3, a.hen: 2} {
				gives(t, want)(vm.Invoke[int32](ctx, o, "legs()"))
				gives(t, want)(vm.InvokeStatic[int32](ctx, a.VM, "Animals", "legsOf", vm.ObjectArg(o)))
				gives(t, want)(legs(ctx, o))
				gives(t, want)(legsOf(ctx, o))
				gives(t, want < 3)(vm.Invoke[bool](ctx, a.tripod, "outruns", vm.ObjectArg(o)))
			}
			gives[int32](t, 1)(secret(ctx, a.tripod))
			gives[int32](t, 2)(vm.Invoke[int32](ctx, a.tripod, "secret"))
			gives[int32](t, 7)(vm.Invoke[int32](ctx, lambda, "getAsInt"))
			gives(t, true)(vm.Invoke[bool](ctx, a.hen, "outruns", vm.ObjectArg(nil)))
			gives(t, true)(vm.Invoke[bool](ctx, a.hen, "outruns", vm.Arg{}))
			gives[int8](t, -5)(vm.Invoke[int8](ctx, a.dog, "negate", vm.ByteArg(5)))
			gives(t, -1-300+0xffff-70000+1<<40+0.5+0.25+1+2+9+3)(vm.Invoke[float64](ctx, a.dog, "sum",
				vm.ByteArg(-1), vm.ShortArg(-300), vm.CharArg(0xffff), vm.IntArg(-70000), vm.LongArg(1<<40),
				vm.FloatArg(0.5), vm.DoubleArg(0.25), vm.BooleanArg(true), vm.ObjectArg(a.hen), vm.IntArg(9),
				vm.ObjectArg(a.tripod)))

			// These need a conversion, or a choice among overloads.
			gives[float64](t, -5)(vm.Invoke[float64](ctx, a.dog, "negate", vm.LongArg(5)))
			gives[int64](t, 2)(vm.InvokeStatic[int64](ctx, a.VM, "java.lang.Math", "max", vm.IntArg(1), vm.LongArg(2)))
		}
		must[vm.Void](t)(vm.InvokeStatic[vm.Void](ctx, a.VM, "java.lang.System", "gc"))
	}
}

func TestCompiledInstanceMethodsRefuseWhatDoesNotFit(t *testing.T) {
	a, other, ctx := startAnimals(t), startAnimals(t), t.Context()
	typed := must[func(context.Context, *vm.Object, *vm.Object) (bool, error)](t)(
		vm.Func2[*vm.Object, *vm.Object, bool](ctx, a.VM, "Animals.Walker", "outruns"))
	invoked := func(ctx context.Context, o, arg *vm.Object) (bool, error) {
		return vm.Invoke[bool](ctx, o, "outruns", vm.ObjectArg(arg))
	}
	text := must[*vm.Object](t)(a.NewObject(ctx, "java.lang.String"))
	released := must[*vm.Object](t)(vm.Invoke[*vm.Object](ctx, a.dog, "self"))
	released.Release()
	for name, outruns := range map[string]func(context.Context, *vm.Object, *vm.Object) (bool, error){
		"typed": typed, "invoked": invoked,
	} {
		for range compileCalls {
			gives(t, true)(outruns(ctx, a.dog, a.hen))
		}
		if n := fewestAllocations(func() { outruns(ctx, a.dog, a.hen) }); n != 0 {
			t.Errorf("%s: a call allocates %v times", name, n)
		}
		for i, bad := range [][2]*vm.Object{
			{released, a.hen}, {a.dog, released}, {nil, a.hen}, {new(vm.Object), a.hen}, {a.dog, new(vm.Object)},
			{other.dog, a.hen}, {a.dog, other.hen}, {text, a.hen}, {a.dog, text},
		} {
			_, err := outruns(ctx, bad[0], bad[1])
			if err == nil || errors.Is(err, vm.ErrReleased) != (i < 2) {
				t.Errorf("%s: case %d gives %v", name, i, err)
			}
			gives(t, true)(outruns(ctx, a.dog, a.hen))
		}
		var none context.Context
		_, err := outruns(none, a.dog, a.hen)
		wantError(t, err, "the context is nil")
	}

	for range compileCalls {
		gives(t, vm.Void{})(vm.Invoke[vm.Void](ctx, a.dog, "fail", vm.IntArg(0)))
	}
	_, err := vm.Invoke[vm.Void](ctx, a.dog, "fail", vm.IntArg(-1))
	wantError(t, err, "failed -1")
	_, err = vm.Invoke[int32](ctx, a.dog, "fail", vm.IntArg(0))
	wantError(t, err, "void does not fit")
	for _, args := range [][]vm.Arg{nil, {vm.DoubleArg(1)}, {vm.ObjectArg(a.dog)}, {vm.IntArg(0), vm.IntArg(0)}} {
		_, err = vm.Invoke[vm.Void](ctx, a.dog, "fail", args...)
		wantError(t, err, "no method fits")
	}
	_, err = vm.InvokeStatic[vm.Void](ctx, a.VM, "Animals.Dog", "fail", vm.IntArg(0))
	wantError(t, err, "no method fits")

	a.Close()
	if _, err := invoked(ctx, a.dog, a.hen); !errors.Is(err, vm.ErrClosed) {
		t.Errorf("a closed VM gives %v", err)
	}
}

func TestACompiledInstanceMethodCanBeAbandoned(t *testing.T) {
	a := startAnimals(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	spin := func(forever bool) (vm.Void, error) {
		return vm.Invoke[vm.Void](ctx, a.dog, "spin", vm.BooleanArg(forever))
	}
	for range compileCalls {
		gives(t, vm.Void{})(spin(false))
	}
	go cancel()
	for _, forever := range []bool{true, false} {
		if _, err := spin(forever); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
	gives[int32](t, 4)(vm.Invoke[int32](t.Context(), a.dog, "legs"))
}
