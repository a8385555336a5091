//go:build linux

package vm

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// CallStatic calls a static method of a class on the class path or in the JDK, such as "java.lang.Math", and returns
// its result as a T. That may be Void.
//
// It picks the overload that takes the arguments most closely, much as Java would; a method named with its
// parameters, as in "valueOf(char[])", is the only candidate. Methods that are not public count only if no public
// one has the name. The package comment says how values are converted.
func CallStatic[T any](ctx context.Context, m *VM, class, method string, args ...any) (result T, err error) {
	err = m.call(ctx, func(w *worker) (err error) {
		s, err := w.siteOf(siteKey{className: class, method: method})
		if err == nil {
			result, err = callSite[T](w, s, nil, args)
		}
		return err
	})
	return result, err
}

// Call calls an instance method of an object, as CallStatic does a static one.
func Call[T any](ctx context.Context, o *Object, method string, args ...any) (result T, err error) {
	err = o.use(ctx, func(w *worker) (err error) {
		s, err := w.siteOf(siteKey{class: w.ClassOf(o.ref(w)), method: method})
		if err == nil {
			result, err = callSite[T](w, s, o, args)
		}
		return err
	})
	return result, err
}

// CallStatic is the function CallStatic, for a result of any type.
func (m *VM) CallStatic(ctx context.Context, class, method string, args ...any) (any, error) {
	return CallStatic[any](ctx, m, class, method, args...)
}

// Call is the function Call, for a result of any type.
func (o *Object) Call(ctx context.Context, method string, args ...any) (any, error) {
	return Call[any](ctx, o, method, args...)
}

// NewObject calls a constructor.
func (m *VM) NewObject(ctx context.Context, class string, args ...any) (*Object, error) {
	return CallStatic[*Object](ctx, m, class, constructorName, args...)
}

const constructorName = "<init>"

// javaClass lets parameters be called "class".
type javaClass = class.Class

// callSite calls one of a site's methods. A nil receiver asks for a static one.
func callSite[T any](w *worker, s *site, receiver *Object, args []any) (result T, err error) {
	first := w.beginArguments()
	key, hasKey := w.memoKeyOf(receiver != nil, args)
	target := s.memo.target
	if hasKey && target != nil && key == s.memo.key {
		err = w.stageAsBefore(target, receiver, args)
	} else {
		target, err = w.chooseAndStage(s, receiver, args)
	}
	if err != nil {
		return result, err
	}
	return callStaged[T](w, target, first)
}

func (w *worker) stageAsBefore(target *overload, receiver *Object, args []any) error {
	i := 0
	if receiver != nil {
		w.push(layout.RefValue(receiver.ref(w)), target.params[0])
		i++
	}
	for _, arg := range args {
		var err error
		value, done := w.quickly(arg, target.params[i].Kind)
		if !done {
			value, err = w.convert(reflect.ValueOf(arg), target.params[i])
		}
		if err := w.stage(target, i, value, err); err != nil {
			return err
		}
		i++
	}
	return nil
}

func (w *worker) chooseAndStage(s *site, receiver *Object, args []any) (*overload, error) {
	var room [8]reflect.Value
	given := room[:0]
	if receiver != nil {
		given = append(given, reflect.ValueOf(receiver))
	}
	for _, arg := range args {
		given = append(given, reflect.ValueOf(arg))
	}
	target, values, err := w.choose(s, given, func(b *overload) bool { return b.hasReceiver() == (receiver != nil) })
	if err != nil {
		return nil, err
	}
	if key, ok := w.memoKeyOf(receiver != nil, args); ok {
		total, m := w.costOfCall(target, given), memo{key, target} // which is impossible if they had to be packed
		if total != impossible && m.holdsForAllValues(s, total) {
			s.memo = m
		}
	}
	for i, v := range values {
		value, err := w.convert(v, target.params[i])
		if err := w.stage(target, i, value, err); err != nil {
			return nil, err
		}
	}
	return target, nil
}

// argumentMark says where the arguments of one call begin.
type argumentMark struct{ args, slices int }

// beginArguments comes before the arguments of a call are converted and staged.
func (w *worker) beginArguments() argumentMark {
	w.staging, w.firstSlice = true, len(w.slices)
	return argumentMark{len(w.args), len(w.slices)}
}

// stage adds the i-th argument of a call, unless converting it has failed.
func (w *worker) stage(target *overload, i int, value layout.Value, err error) error {
	if err != nil {
		return target.badArgument(i, err)
	}
	w.push(value, target.params[i])
	return nil
}

func (w *worker) push(value layout.Value, t javaType) {
	var h rt.Handle
	if !t.IsPrimitive() {
		h = w.Handle(value.Ref())
	}
	w.args, w.held = append(w.args, value), append(w.held, h)
}

// callStaged calls a method with the arguments staged from first on. It returns errThrown if that throws.
func callStaged[T any](w *worker, target *overload, first argumentMark) (result T, err error) {
	w.staging = false
	value, err := w.runStaged(target, first.args)
	if len(w.slices) > first.slices {
		var copyErr error
		value, copyErr = w.copyBack(first.slices, value, target.result.Kind)
		if copyErr != nil && err == nil {
			err = fmt.Errorf("vm: %v: what it has written to an argument: %w", target, copyErr)
		}
	}
	w.dropSlices(first.slices)
	if err != nil {
		return result, err
	}
	result, err = decode[T](w, value, target.result.javaClass)
	return result, target.badResult(err)
}

func (w *worker) runStaged(target *overload, first int) (result layout.Value, err error) {
	method := target.method
	var made rt.Handle
	if method.IsConstructor() {
		made = w.Handle(w.Instantiate(method.Class))
		w.args, w.held = slices.Insert(w.args, first, 0), slices.Insert(w.held, first, made)
	}
	args := w.args[first:]
	for i, h := range w.held[first:] {
		if h != (rt.Handle{}) {
			args[i] = layout.RefValue(h.Ref())
		}
	}
	switch {
	case w.Failed():
	case method.IsStatic():
		result = w.run(method, args...)
	case method.IsConstructor():
		w.run(method, args...)
		result = layout.RefValue(made.Ref())
	case args[0].Ref() == 0:
		return 0, fmt.Errorf("vm: %v: the receiver is nil", target)
	default:
		result = w.runVirtual(method, args...)
	}
	w.args, w.held = w.args[:first], w.held[:first]
	if w.Failed() {
		return 0, errThrown
	}
	return result, nil
}
