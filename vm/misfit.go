//go:build linux

package vm

import (
	"errors"
	"fmt"
	"io"
	"reflect"
)

var errTooDeep = fmt.Errorf("values nest more than %d deep, or contain themselves", maxNesting)

// within says in which part of a value an error is, unless that path is too long to help.
func within(err error, part string, args ...any) error {
	if err == errTooDeep {
		return err
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(part, args...), err)
}

// misfit says why the cost of a value is impossible.
func (w *worker) misfit(v reflect.Value, target javaType, depth int) error {
	v, s := inspect(v)
	switch {
	case depth > maxNesting:
		return errTooDeep
	case s == objectShape && objectIn(v).vm != w.vm:
		return errors.New("the object belongs to another VM")
	case isReleased(v):
		return ErrReleased
	case s == pointerShape && !v.IsNil():
		return w.misfit(v.Elem(), target, depth+1)
	}
	if err := w.misfitWithin(v, s, target, depth+1); err != nil {
		return err
	}
	return fmt.Errorf("%s does not fit %s%s", describe(v), sourceName(target.javaClass), hint(v, s, target.javaClass))
}

// misfitWithin returns nil unless the fault is in a part of the value.
func (w *worker) misfitWithin(v reflect.Value, s shape, target javaType, depth int) error {
	check := func(part reflect.Value, t javaType) error {
		if w.costOf(part, t, depth) == impossible {
			return w.misfit(part, t, depth)
		}
		return nil
	}
	switch c := target.javaClass; {
	case c.IsPrimitive():
	case s == sliceShape:
		element, ok := w.elementTypeFor(v.Type(), target)
		for i := 0; ok && i < v.Len(); i++ {
			if err := check(v.Index(i), element); err != nil {
				return within(err, "element %d", i)
			}
		}
	case s == mapShape && (w.takesMaps(c) || c == w.VM.Classes.Object):
		for key, value := range v.Seq2() {
			if err := check(key, w.typeArgument(target, 0)); err != nil {
				return within(err, "a key")
			}
			if err := check(value, w.typeArgument(target, 1)); err != nil {
				return within(err, "key %v", key)
			}
		}
	case s == structShape && isRecord(c):
		_, err := w.matchesOf(v.Type(), c, toJava)
		return err
	}
	return nil
}

// elementTypeFor returns what the elements of a slice become, and reports whether the target takes any slice.
func (w *worker) elementTypeFor(slice reflect.Type, target javaType) (javaType, bool) {
	switch natural := w.naturalClass(slice, 0); {
	case target.IsArray():
		return target.elementType(), true
	case w.takesSlices(target.javaClass):
		return w.typeArgument(target, 0), true
	default:
		return rawType(natural.Element), natural.IsSubtypeOf(target.javaClass)
	}
}

// hint says what a value of a shape could have become, if that is not plain.
func hint(v reflect.Value, s shape, c *javaClass) string {
	switch {
	case s == structShape:
		return ": a struct can only become a record"
	case s == funcShape && c.IsInterface():
		return fmt.Sprintf(": that needs just one abstract method, with %d parameters", len(paramsOf(v.Type())))
	case s == streamShape && v.Type().Implements(reflect.TypeFor[io.ReadWriter]()):
		return ": it can be an InputStream, a Reader or an OutputStream, but the parameter must say which"
	case s == streamShape:
		return ": a reader can be an InputStream or a Reader, and a writer an OutputStream"
	}
	return ""
}

// misfitOfCall says which argument an overload cannot take. It returns nil if the fault is not in one of them.
func (w *worker) misfitOfCall(b *overload, args []reflect.Value) error {
	if len(args) != len(b.params) {
		args = packed(b, args, true)
	}
	if len(args) != len(b.params) {
		return nil
	}
	for i, arg := range args {
		if w.costOf(arg, b.params[i], 0) != impossible {
			continue
		}
		err := w.misfit(arg, b.params[i], 0)
		if number := i + 1 - len(b.params) + len(b.explicitParams()); number > 0 {
			return fmt.Errorf("argument %d: %w", number, err)
		}
		return fmt.Errorf("the receiver: %w", err)
	}
	return nil
}
