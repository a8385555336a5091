//go:build linux

package vm

import (
	"context"
	"reflect"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A rawCallback is a Go function whose types are all raw. It has one of the four, and Void for the types that it lacks.
type rawCallback[A, B, C, R any] struct {
	of0 func(context.Context) (R, error)
	of1 func(context.Context, A) (R, error)
	of2 func(context.Context, A, B) (R, error)
	of3 func(context.Context, A, B, C) (R, error)
}

// native is runGoCode and VM.native in a single function, as every call between would cost a tenth of the whole.
// Were it inlined, nothing would be inlined in its closure.
//
//go:noinline
func (f rawCallback[A, B, C, R]) native(m *VM) rt.Native {
	return func(t *rt.Thread, args rt.Args) layout.Value {
		w, base, completed := m.workerOf(t), t.Thread, false
		defer func() {
			if !completed {
				w.fail(w.reenterAfter(recover()))
			}
		}()
		base.Leave()
		ctx := w.callbackContext()
		var result R
		var err error
		switch {
		case f.of2 != nil:
			result, err = f.of2(ctx, fromRaw[A](args.Value(0)), fromRaw[B](args.Value(1)))
		case f.of1 != nil:
			result, err = f.of1(ctx, fromRaw[A](args.Value(0)))
		case f.of3 != nil:
			result, err = f.of3(ctx, fromRaw[A](args.Value(0)), fromRaw[B](args.Value(1)), fromRaw[C](args.Value(2)))
		default:
			result, err = f.of0(ctx)
		}
		completed = true
		if err != nil || w.abandoned.Load() != 0 {
			w.reenter()
			w.fail(err)
		} else if !base.TryEnter() {
			base.Enter()
		}
		return toRaw(result)
	}
}

// A callbackInput is the arguments of a typed callback, as far as they have been decoded.
type callbackInput struct {
	args   rt.Args
	params []javaType
	loans  []loan
	err    error
}

// argument decodes the i-th argument of a callback, unless an earlier one has failed.
func argument[T any](w *worker, in *callbackInput, i int) (value T) {
	if in.err != nil {
		return value
	}
	value, in.err = decode[T](w, in.args.Value(i), in.params[i].erasure())
	if !in.params[i].IsPrimitive() && mayHoldSlices(reflect.TypeFor[T]()) {
		in.loans = lend(in.loans, i, reflect.ValueOf(value))
	}
	return value
}

// finish runs the Go side of a typed callback, unless decoding an argument has failed.
func finish[R any](w *worker, in *callbackInput, target javaType, f func() (R, error)) (layout.Value, error) {
	if in.err != nil {
		return 0, in.err
	}
	var result R
	err := w.runGoCode(nil, func() (err error) { result, err = f(); return err })
	if err := w.giveBackAll(in.loans, in.args, in.params, err); err != nil {
		return 0, err
	}
	return encode(w, result, target)
}

// Callback0 makes a Callback with no arguments. R is Void if the Java method has no result.
func Callback0[R any](fn func(context.Context) (R, error)) Callback {
	return Callback{nil, reflect.TypeFor[R](), func(w *worker, _ []javaType, result javaType) rt.Native {
		if isRaw[R](result.javaClass) {
			return rawCallback[Void, Void, Void, R]{of0: fn}.native(w.vm)
		}
		return w.vm.native(func(w *worker, _ rt.Args) (layout.Value, error) {
			return finish(w, new(callbackInput), result, func() (R, error) { return fn(w.callbackContext()) })
		})
	}}
}

// Callback1 is Callback0 with one argument.
func Callback1[A, R any](fn func(context.Context, A) (R, error)) Callback {
	types := []reflect.Type{reflect.TypeFor[A]()}
	return Callback{types, reflect.TypeFor[R](), func(w *worker, params []javaType, result javaType) rt.Native {
		if isRaw[A](params[0].javaClass) && isRaw[R](result.javaClass) {
			return rawCallback[A, Void, Void, R]{of1: fn}.native(w.vm)
		}
		return w.vm.native(func(w *worker, args rt.Args) (layout.Value, error) {
			in := callbackInput{args: args, params: params}
			a := argument[A](w, &in, 0)
			return finish(w, &in, result, func() (R, error) { return fn(w.callbackContext(), a) })
		})
	}}
}

// Callback2 is Callback0 with two arguments.
func Callback2[A, B, R any](fn func(context.Context, A, B) (R, error)) Callback {
	types := []reflect.Type{reflect.TypeFor[A](), reflect.TypeFor[B]()}
	return Callback{types, reflect.TypeFor[R](), func(w *worker, params []javaType, result javaType) rt.Native {
		if isRaw[A](params[0].javaClass) && isRaw[B](params[1].javaClass) && isRaw[R](result.javaClass) {
			return rawCallback[A, B, Void, R]{of2: fn}.native(w.vm)
		}
		return w.vm.native(func(w *worker, args rt.Args) (layout.Value, error) {
			in := callbackInput{args: args, params: params}
			a := argument[A](w, &in, 0)
			b := argument[B](w, &in, 1)
			return finish(w, &in, result, func() (R, error) { return fn(w.callbackContext(), a, b) })
		})
	}}
}

// Callback3 is Callback0 with three arguments.
func Callback3[A, B, C, R any](fn func(context.Context, A, B, C) (R, error)) Callback {
	types := []reflect.Type{reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]()}
	return Callback{types, reflect.TypeFor[R](), func(w *worker, params []javaType, result javaType) rt.Native {
		areRaw := isRaw[A](params[0].javaClass) && isRaw[B](params[1].javaClass) && isRaw[C](params[2].javaClass)
		if areRaw && isRaw[R](result.javaClass) {
			return rawCallback[A, B, C, R]{of3: fn}.native(w.vm)
		}
		return w.vm.native(func(w *worker, args rt.Args) (layout.Value, error) {
			in := callbackInput{args: args, params: params}
			a := argument[A](w, &in, 0)
			b := argument[B](w, &in, 1)
			c := argument[C](w, &in, 2)
			return finish(w, &in, result, func() (R, error) { return fn(w.callbackContext(), a, b, c) })
		})
	}}
}
