//go:build linux

package vm

import (
	"context"

	"github.com/moka/moka/internal/runtime/layout"
)

// An Arg is an argument of Invoke. Unlike an any, it costs no allocation. The zero Arg is null.
type Arg struct {
	bits   layout.Value // of a primitive
	object *Object
	kind   layout.Kind
}

// BooleanArg makes an Arg of a Java boolean.
func BooleanArg(v bool) Arg { return Arg{bits: layout.BoolValue(v), kind: layout.Boolean} }

// ByteArg makes an Arg of a Java byte.
func ByteArg(v int8) Arg { return Arg{bits: layout.IntValue(int32(v)), kind: layout.Byte} }

// ShortArg makes an Arg of a Java short.
func ShortArg(v int16) Arg { return Arg{bits: layout.IntValue(int32(v)), kind: layout.Short} }

// CharArg makes an Arg of a Java char.
func CharArg(v Char) Arg { return Arg{bits: layout.IntValue(int32(v)), kind: layout.Char} }

// IntArg makes an Arg of a Java int.
func IntArg(v int32) Arg { return Arg{bits: layout.IntValue(v), kind: layout.Int} }

// LongArg makes an Arg of a Java long.
func LongArg(v int64) Arg { return Arg{bits: layout.LongValue(v), kind: layout.Long} }

// FloatArg makes an Arg of a Java float.
func FloatArg(v float32) Arg { return Arg{bits: layout.FloatValue(v), kind: layout.Float} }

// DoubleArg makes an Arg of a Java double.
func DoubleArg(v float64) Arg { return Arg{bits: layout.DoubleValue(v), kind: layout.Double} }

// ObjectArg makes an Arg of an object, which may be nil.
func ObjectArg(o *Object) Arg { return Arg{object: o, kind: layout.Reference} }

// directKind returns the kind of result that a direct call can give as a T, or zero.
func directKind[T any]() layout.Kind {
	switch any((*T)(nil)).(type) {
	case *int32:
		return layout.Int
	case *int64:
		return layout.Long
	case *Void:
		return layout.Void
	case *bool:
		return layout.Boolean
	case *float64:
		return layout.Double
	case *float32:
		return layout.Float
	case *Char:
		return layout.Char
	case *int8:
		return layout.Byte
	case *int16:
		return layout.Short
	}
	return 0
}

func (a Arg) asAny() any {
	switch a.kind {
	case 0, layout.Reference:
		return a.object
	case layout.Char:
		return Char(a.bits)
	}
	return fromPrimitive(a.bits, a.kind)
}

// Invoke is Call for arguments that are primitives or objects. The command "moka bind" writes calls of it.
//
// It is as quick as a typed function if the name means one method, as it does with its parameters, if each primitive
// has that method's very type, and if T is the result's primitive type or Void.
func Invoke[T any](ctx context.Context, o *Object, method string, args ...Arg) (result T, err error) {
	if o == nil || o.vm == nil {
		return result, errNilObject
	}
	key := methodKey{name: method}
	if wanted := directKind[T](); wanted != 0 {
		if value, called, err := o.vm.callDirect(ctx, &key, o, args, wanted); called {
			return fromRaw[T](value), err
		}
	}
	return invokeInScope[T](ctx, o.vm, siteKey{method: method}, o, args)
}

// InvokeStatic is to CallStatic as Invoke is to Call.
func InvokeStatic[T any](ctx context.Context, m *VM, class, method string, args ...Arg) (T, error) {
	key := methodKey{className: class, name: method}
	if wanted := directKind[T](); wanted != 0 {
		if value, called, err := m.callDirect(ctx, &key, nil, args, wanted); called {
			return fromRaw[T](value), err
		}
	}
	return invokeInScope[T](ctx, m, siteKey{className: class, method: method}, nil, args)
}

func invokeInScope[T any](ctx context.Context, m *VM, key siteKey, receiver *Object, args []Arg) (result T, err error) {
	err = m.call(ctx, func(w *worker) error {
		if receiver != nil {
			key.class = w.ClassOf(receiver.ref(w))
		}
		s, err := w.siteOf(key)
		if err != nil {
			return err
		}
		target, first := s.onlyOverload(), w.beginArguments()
		if target != nil && w.stageExactly(target, receiver, args) {
			result, err = callStaged[T](w, target, first)
			return err
		}
		values := make([]any, len(args))
		for i, arg := range args {
			values[i] = arg.asAny()
		}
		result, err = callSite[T](w, s, receiver, values)
		return err
	})
	return result, err
}

// stageExactly stages the arguments if none needs a conversion, and reports whether it has.
func (w *worker) stageExactly(target *overload, receiver *Object, args []Arg) bool {
	params, first := target.explicitParams(), len(w.args)
	if target.hasReceiver() != (receiver != nil) || len(params) != len(args) {
		return false
	}
	if receiver != nil {
		w.push(layout.RefValue(receiver.ref(w)), target.params[0])
	}
	for i, param := range params {
		value, fits := w.exactValue(&args[i], param.javaClass)
		if !fits {
			w.args, w.held = w.args[:first], w.held[:first]
			return false
		}
		w.push(value, param)
	}
	return true
}

// exactValue returns an argument's value, if a parameter takes it as it is.
func (w *worker) exactValue(arg *Arg, param *javaClass) (layout.Value, bool) {
	if arg.object == nil {
		return arg.bits, arg.kind == param.Kind
	}
	value, ok := w.usableValue(arg.object)
	return value, ok && w.ClassOf(value.Ref()).IsSubtypeOf(param)
}
