//go:build linux

package vm

import (
	"context"
	"fmt"
	"reflect"
	"time"
	"unsafe"

	"github.com/moka/moka/internal/runtime/layout"
)

// isRaw reports whether a T has the very bits of a Java primitive that needs no sign extension.
func isRaw[T any](c *javaClass) bool {
	t := reflect.TypeFor[T]()
	if c.Kind == layout.Void {
		return t == reflect.TypeFor[Void]()
	}
	if t == reflect.TypeFor[time.Duration]() {
		return false
	}
	isWidenedInt := t.Kind() == reflect.Int && c.Kind == layout.Long
	return c.Kind != layout.Byte && c.Kind != layout.Short && (sameKind(t) == c.Kind || isWidenedInt)
}

// toRaw and fromRaw convert a type for which isRaw holds.

func toRaw[T any](v T) (value layout.Value) {
	switch p := unsafe.Pointer(&v); unsafe.Sizeof(v) {
	case 1:
		return layout.Value(*(*uint8)(p))
	case 2:
		return layout.Value(*(*uint16)(p))
	case 4:
		return layout.Value(*(*uint32)(p))
	case 8:
		return *(*layout.Value)(p)
	}
	return 0
}

func fromRaw[T any](value layout.Value) T { return *(*T)(unsafe.Pointer(&value)) }

// toObject converts an *Object, or a pointer to a type that is declared as an Object.
func toObject[T any](v T) *Object { return *(**Object)(unsafe.Pointer(&v)) }

// A function is a Java method whose result Go takes as an R.
type function[R any] struct {
	*overload
	vm       *VM
	key      methodKey
	isDirect bool // neither its result nor any argument needs a conversion
}

// bindFunction finds the method that fits the Go types.
func bindFunction[R any](
	ctx context.Context, m *VM, class, method string, params ...reflect.Type,
) (f function[R], err error) {
	err = m.call(ctx, func(w *worker) error {
		s, err := w.siteOf(siteKey{className: class, method: method})
		if err != nil {
			return err
		}
		zeros := make([]reflect.Value, len(params))
		for i, t := range params {
			if t.Kind() == reflect.Uint16 {
				t = reflect.TypeFor[Char]()
			}
			zeros[i] = reflect.Zero(t)
		}
		b, _, err := w.choose(s, zeros, func(b *overload) bool { return w.costOfCall(b, zeros) != impossible })
		if err != nil {
			return err
		}
		if !w.mayReceive(reflect.TypeFor[R](), b.result.javaClass) {
			return fmt.Errorf("vm: %v: its result does not fit %v", b, reflect.TypeFor[R]())
		}
		f = function[R]{overload: b, vm: m, key: methodKey{declared: declare(b)}}
		f.isDirect = !b.method.IsConstructor() && isRaw[R](b.result.javaClass)
		return nil
	})
	return f, err
}

// call calls the method with the arguments that stage stages.
func (f *function[R]) call(ctx context.Context, stage func(*worker) error) (result R, err error) {
	err = f.vm.call(ctx, func(w *worker) (err error) {
		first := w.beginArguments()
		if err := stage(w); err != nil {
			return err
		}
		result, err = callStaged[R](w, f.overload, first)
		return err
	})
	return result, err
}

// A parameter stages one argument of a function.
type parameter[T any] struct {
	target *overload
	index  int
	kind   layout.Kind
}

// parameterOf also clears f.isDirect if a T needs a conversion.
func parameterOf[T, R any](f *function[R], i int) parameter[T] {
	c := f.params[i].javaClass
	isObject := shapeOfType(reflect.TypeFor[T]()) == objectShape
	f.isDirect = f.isDirect && (isObject || isRaw[T](c))
	return parameter[T]{f.overload, i, c.Kind}
}

// arg is for a function that is direct.
func (p parameter[T]) arg(v T) Arg {
	if p.kind == layout.Reference {
		return ObjectArg(toObject(v))
	}
	return Arg{bits: toRaw(v), kind: p.kind}
}

// stage does nothing if an earlier argument has failed.
func (p parameter[T]) stage(w *worker, v T, earlier error) error {
	if earlier != nil {
		return earlier
	}
	value, err := encode(w, v, p.target.params[p.index])
	return w.stage(p.target, p.index, value, err)
}

// Func0 returns a Java method as a typed Go function. The method is found and its types are checked once, here, and
// calls do not allocate if each is a bool, uint16, int32, int64, float32 or float64 for the same type in Java, or
// an argument that is an *Object.
//
// The last type argument is the result's, or Void. An instance method takes its receiver as the first argument,
// and the method "<init>" is a constructor.
func Func0[R any](ctx context.Context, m *VM, class, method string) (func(context.Context) (R, error), error) {
	f, err := bindFunction[R](ctx, m, class, method)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (R, error) {
		if f.isDirect {
			if value, called, err := m.callDirect(ctx, &f.key, nil, nil, layout.Void); called {
				return fromRaw[R](value), err
			}
		}
		return f.call(ctx, func(*worker) error { return nil })
	}, nil
}

// Func1 is Func0 with one argument.
func Func1[A, R any](
	ctx context.Context, m *VM, class, method string,
) (func(context.Context, A) (R, error), error) {
	f, err := bindFunction[R](ctx, m, class, method, reflect.TypeFor[A]())
	if err != nil {
		return nil, err
	}
	pa := parameterOf[A](&f, 0)
	return func(ctx context.Context, a A) (R, error) {
		if f.isDirect {
			args := []Arg{pa.arg(a)}
			if value, called, err := m.callDirect(ctx, &f.key, nil, args, layout.Void); called {
				return fromRaw[R](value), err
			}
		}
		return f.call(ctx, func(w *worker) error { return pa.stage(w, a, nil) })
	}, nil
}

// Func2 is Func0 with two arguments.
func Func2[A, B, R any](
	ctx context.Context, m *VM, class, method string,
) (func(context.Context, A, B) (R, error), error) {
	f, err := bindFunction[R](ctx, m, class, method, reflect.TypeFor[A](), reflect.TypeFor[B]())
	if err != nil {
		return nil, err
	}
	pa, pb := parameterOf[A](&f, 0), parameterOf[B](&f, 1)
	return func(ctx context.Context, a A, b B) (R, error) {
		if f.isDirect {
			args := []Arg{pa.arg(a), pb.arg(b)}
			if value, called, err := m.callDirect(ctx, &f.key, nil, args, layout.Void); called {
				return fromRaw[R](value), err
			}
		}
		return f.call(ctx, func(w *worker) error { return pb.stage(w, b, pa.stage(w, a, nil)) })
	}, nil
}

// Func3 is Func0 with three arguments.
func Func3[A, B, C, R any](
	ctx context.Context, m *VM, class, method string,
) (func(context.Context, A, B, C) (R, error), error) {
	f, err := bindFunction[R](ctx, m, class, method, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]())
	if err != nil {
		return nil, err
	}
	pa, pb, pc := parameterOf[A](&f, 0), parameterOf[B](&f, 1), parameterOf[C](&f, 2)
	return func(ctx context.Context, a A, b B, c C) (R, error) {
		if f.isDirect {
			args := []Arg{pa.arg(a), pb.arg(b), pc.arg(c)}
			if value, called, err := m.callDirect(ctx, &f.key, nil, args, layout.Void); called {
				return fromRaw[R](value), err
			}
		}
		return f.call(ctx, func(w *worker) error { return pc.stage(w, c, pb.stage(w, b, pa.stage(w, a, nil))) })
	}, nil
}
