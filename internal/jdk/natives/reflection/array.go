package reflection

import (
	"slices"
	"strconv"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

func arrayNative(method binding.Method, m *class.Method) rt.Native {
	switch method {
	case binding.ReflectArrayNew:
		return rt.OnClass(0, func(t *rt.Thread, c *class.Class, a rt.Args) layout.Value {
			return newArrayOf(t, c, []int32{a.Int(1)})
		})
	case binding.ReflectArrayMultiNew:
		return rt.OnClass(0, func(t *rt.Thread, c *class.Class, a rt.Args) layout.Value {
			if a.Ref(1) == 0 {
				return t.ThrowNullPointer()
			}
			return newArrayOf(t, c, slices.Clone(t.Mem.Ints(a.Ref(1))))
		})
	case binding.ReflectArrayGetLength:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if elementType(t, a.Ref(0)) == nil {
				return 0
			}
			return layout.Value(t.Mem.Length(a.Ref(0)))
		}
	case binding.ReflectArrayGet:
		return onElement(false, func(t *rt.Thread, c *class.Class, at layout.Addr, _ rt.Args) layout.Value {
			return layout.RefValue(t.Box(c.Kind, at.Load(c.Kind)))
		})
	case binding.ReflectArraySet:
		return onElement(false, func(t *rt.Thread, c *class.Class, at layout.Addr, a rt.Args) layout.Value {
			return store(t, c, at, convert(t, a.Ref(2), c, "array element type mismatch"))
		})
	case binding.ReflectArrayGetPrimitive:
		kind := m.Result()
		return onElement(true, func(t *rt.Thread, c *class.Class, at layout.Addr, _ rt.Args) layout.Value {
			return widen(t, at.Load(c.Kind), c.Kind, kind)
		})
	case binding.ReflectArraySetPrimitive:
		kind := slices.Collect(m.Params())[2]
		return onElement(true, func(t *rt.Thread, c *class.Class, at layout.Addr, a rt.Args) layout.Value {
			return store(t, c, at, widen(t, a.Value(2), kind, c.Kind))
		})
	}
	return nil
}

// store sets an element to a value, unless converting that has thrown.
func store(t *rt.Thread, element *class.Class, at layout.Addr, v layout.Value) layout.Value {
	if !t.Failed() {
		t.Mem.Store(at, element.Kind, v)
	}
	return 0
}

// elementType returns the class of an array's elements, or throws and returns nil.
func elementType(t *rt.Thread, array layout.Ref) *class.Class {
	if array == 0 {
		t.ThrowNullPointer()
		return nil
	}
	c := t.ClassOf(array)
	if !c.IsArray() {
		t.Throw(binding.IllegalArgumentException, "Argument is not an array")
	}
	return c.Element
}

// onElement adapts a native method whose first arguments are an array and an index.
func onElement(primitive bool, body func(*rt.Thread, *class.Class, layout.Addr, rt.Args) layout.Value) rt.Native {
	return func(t *rt.Thread, a rt.Args) layout.Value {
		switch c, i := elementType(t, a.Ref(0)), int(a.Int(1)); {
		case c == nil:
			return 0
		case primitive && !c.IsPrimitive():
			return t.Throw(binding.IllegalArgumentException, "Argument is not an array of primitive type")
		case i < 0 || i >= t.Mem.Length(a.Ref(0)):
			return t.Throw(binding.ArrayIndexOutOfBoundsException, "")
		default:
			return body(t, c, t.Mem.Element(a.Ref(0), c.Kind, i), a)
		}
	}
}

func newArrayOf(t *rt.Thread, c *class.Class, lengths []int32) layout.Value {
	if i := slices.IndexFunc(lengths, func(n int32) bool { return n < 0 }); i >= 0 {
		return t.Throw(binding.NegativeArraySizeException, strconv.Itoa(int(lengths[i])))
	}
	if len(lengths) == 0 || c.Kind == layout.Void || classfile.Dimensions(c.Name)+len(lengths) > classfile.MaxDimensions {
		return t.Throw(binding.IllegalArgumentException, "")
	}
	for range lengths {
		c = c.ArrayClass()
	}
	return layout.RefValue(t.AllocateMultiArray(c, lengths))
}
