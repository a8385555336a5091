package vm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/moka/moka/internal/runtime/layout"
)

// An encoder is toJava for one Go type and one Java type, and a decoder is toGo.
type (
	encoder[T any] = func(*worker, T) (layout.Value, error)
	decoder[T any] = func(*worker, layout.Value) (T, error)
)

// isRaw reports whether a T has the very bits of a Java primitive that needs no sign extension.
func isRaw[T any](c *javaClass) bool {
	t := reflect.TypeFor[T]()
	if c.Kind == layout.Void {
		return t == reflect.TypeFor[Void]()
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

// encoderFor needs no reflection for the common types.
func encoderFor[T any](w *worker, c *javaClass) encoder[T] {
	var direct any
	switch {
	case c.Kind == layout.Void:
		return func(*worker, T) (layout.Value, error) { return 0, nil }
	case isRaw[T](c):
		return func(_ *worker, v T) (layout.Value, error) { return toRaw(v), nil }
	case w.VM.Classes.String.IsSubtypeOf(c):
		direct = (*worker).newString
	case c.Name == "[B":
		direct = func(w *worker, v []byte) (layout.Value, error) {
			array := w.AllocateArray(c, len(v))
			if array != 0 {
				copy(w.Mem.Bytes(array), v)
			}
			return w.made(array)
		}
	}
	if e, ok := direct.(encoder[T]); ok {
		return e
	}
	return func(w *worker, v T) (layout.Value, error) { return w.toJava(reflect.ValueOf(v), c) }
}

func decoderFor[T any](w *worker, c *javaClass) decoder[T] {
	var direct any
	switch {
	case isRaw[T](c):
		return func(_ *worker, v layout.Value) (T, error) { return fromRaw[T](v), nil }
	case c == w.VM.Classes.String:
		direct = func(w *worker, v layout.Value) (string, error) {
			if v.Ref() == 0 {
				return "", errors.New("null does not fit string")
			}
			return w.text(v.Ref())
		}
	case c.Name == "[B":
		direct = func(w *worker, v layout.Value) ([]byte, error) {
			if v.Ref() == 0 {
				return nil, nil
			}
			return bytes.Clone(w.Mem.Bytes(v.Ref())), nil
		}
	}
	if d, ok := direct.(decoder[T]); ok {
		return d
	}
	return func(w *worker, value layout.Value) (v T, err error) {
		err = w.toGo(value, c, reflect.ValueOf(&v).Elem())
		return v, err
	}
}

// A function is a Java method whose result Go takes as an R.
type function[R any] struct {
	*overload
	decode decoder[R]
	raw    bool // it is static, and its result is raw
	target *rawTarget
}

// bindFunction finds the method that fits the Go types, and passes it to prepare in the Java state.
func bindFunction[R any](
	ctx context.Context, m *VM, class, method string, prepare func(*worker, function[R]), params ...reflect.Type,
) error {
	return m.callOnClass(ctx, class, func(w *worker, c *javaClass) error {
		zeros := make([]reflect.Value, len(params))
		for i, t := range params {
			zeros[i] = reflect.Zero(t)
		}
		b, _, err := w.choose(c, method, zeros, func(b *overload) bool { return w.costOfCall(b, zeros) != impossible })
		if err != nil {
			return err
		}
		if !w.mayReceive(reflect.TypeFor[R](), b.result) {
			return fmt.Errorf("vm: %v: its result does not fit %v", b, reflect.TypeFor[R]())
		}
		prepare(w, function[R]{b, decoderFor[R](w, b.result), b.method.IsStatic() && isRaw[R](b.result), rawTargetOf(b)})
		return nil
	})
}

// call calls the method with the arguments that stage has staged.
func (f function[R]) call(ctx context.Context, m *VM, stage func(*worker) error) (result R, err error) {
	err = m.call(ctx, func(w *worker) error {
		first := len(w.args)
		if err := stage(w); err != nil {
			return err
		}
		value, err := w.invoke(f.overload, first)
		if err != nil {
			return err
		}
		result, err = f.decode(w, value)
		return f.badResult(err)
	})
	return result, err
}

// A parameter stages one argument of a function.
type parameter[T any] struct {
	target *overload
	index  int
	encode encoder[T]
	raw    bool
}

func parameterOf[T any](w *worker, b *overload, i int) parameter[T] {
	return parameter[T]{b, i, encoderFor[T](w, b.params[i]), isRaw[T](b.params[i])}
}

// stage does nothing if an earlier argument has failed.
func (p parameter[T]) stage(w *worker, v T, earlier error) error {
	if earlier != nil {
		return earlier
	}
	value, err := p.encode(w, v)
	return w.stage(p.target, p.index, value, err)
}

// Func0 returns a Java method as a typed Go function. The method is found and its types are checked once, here, and
// calls do not allocate if each is a bool, uint16, int32, int64, float32 or float64 for the same type in Java.
//
// The last type argument is the result's, or Void. An instance method takes its receiver as the first argument,
// and the method "<init>" is a constructor.
func Func0[R any](ctx context.Context, m *VM, class, method string) (fn func(context.Context) (R, error), err error) {
	err = bindFunction(ctx, m, class, method, func(_ *worker, f function[R]) {
		fn = func(ctx context.Context) (R, error) {
			if f.raw {
				result, err := m.callRaw(ctx, f.target, 0, 0, 0)
				return fromRaw[R](result), err
			}
			return f.call(ctx, m, func(*worker) error { return nil })
		}
	})
	return fn, err
}

// Func1 is Func0 with one argument.
func Func1[A, R any](
	ctx context.Context, m *VM, class, method string,
) (fn func(context.Context, A) (R, error), err error) {
	err = bindFunction(ctx, m, class, method, func(w *worker, f function[R]) {
		pa := parameterOf[A](w, f.overload, 0)
		fn = func(ctx context.Context, a A) (R, error) {
			if f.raw && pa.raw {
				result, err := m.callRaw(ctx, f.target, toRaw(a), 0, 0)
				return fromRaw[R](result), err
			}
			return f.call(ctx, m, func(w *worker) error { return pa.stage(w, a, nil) })
		}
	}, reflect.TypeFor[A]())
	return fn, err
}

// Func2 is Func0 with two arguments.
func Func2[A, B, R any](
	ctx context.Context, m *VM, class, method string,
) (fn func(context.Context, A, B) (R, error), err error) {
	err = bindFunction(ctx, m, class, method, func(w *worker, f function[R]) {
		pa, pb := parameterOf[A](w, f.overload, 0), parameterOf[B](w, f.overload, 1)
		fn = func(ctx context.Context, a A, b B) (R, error) {
			if f.raw && pa.raw && pb.raw {
				result, err := m.callRaw(ctx, f.target, toRaw(a), toRaw(b), 0)
				return fromRaw[R](result), err
			}
			return f.call(ctx, m, func(w *worker) error { return pb.stage(w, b, pa.stage(w, a, nil)) })
		}
	}, reflect.TypeFor[A](), reflect.TypeFor[B]())
	return fn, err
}

// Func3 is Func0 with three arguments.
func Func3[A, B, C, R any](
	ctx context.Context, m *VM, class, method string,
) (fn func(context.Context, A, B, C) (R, error), err error) {
	err = bindFunction(ctx, m, class, method, func(w *worker, f function[R]) {
		pa, pb, pc := parameterOf[A](w, f.overload, 0), parameterOf[B](w, f.overload, 1), parameterOf[C](w, f.overload, 2)
		fn = func(ctx context.Context, a A, b B, c C) (R, error) {
			if f.raw && pa.raw && pb.raw && pc.raw {
				result, err := m.callRaw(ctx, f.target, toRaw(a), toRaw(b), toRaw(c))
				return fromRaw[R](result), err
			}
			return f.call(ctx, m, func(w *worker) error { return pc.stage(w, c, pb.stage(w, b, pa.stage(w, a, nil))) })
		}
	}, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]())
	return fn, err
}
