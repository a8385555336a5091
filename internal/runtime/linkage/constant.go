package linkage

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Constant returns the value of a loadable constant of c.
func Constant(t *rt.Thread, c *class.Class, index uint16) layout.Value {
	pool := c.File.Pool
	k := ConstantKind(pool, index)
	if k != layout.Reference && pool.Tag(index) != classfile.TagDynamic {
		return layout.Value(pool.Bits(index))
	}
	place := constantPlace(t, c, index)
	if place == 0 {
		return 0
	}
	return t.Mem.At(place).Load(k.Widened())
}

// constantPlace resolves a constant that is not a plain number, and returns the cell or slot of its value.
func constantPlace(t *rt.Thread, c *class.Class, index uint16) layout.Offset {
	pool := c.File.Pool
	if pool.Tag(index) == classfile.TagClass {
		named, err := c.ResolveClass(t, index)
		if err != nil {
			t.Fail(err)
			return 0
		}
		return layout.Offset(named.Block.Mirror)
	}
	slot := c.PoolSlot(index)
	if place := slot.Load(); place != 0 {
		return layout.Offset(place)
	}
	defer t.ReleaseHandles(t.HandleMark())
	var value layout.Ref
	compute := func() { value = makeConstant(t, c, index) }
	publish := func() uint32 {
		if ConstantKind(pool, index) == layout.Reference {
			return uint32(c.NewCell(value))
		}
		place := c.NewStatic()
		*t.Mem.At(place).Value(), _ = t.Unbox(value)
		return uint32(place)
	}
	return layout.Offset(once(t, c, index, slot, compute, publish))
}

func makeConstant(t *rt.Thread, c *class.Class, index uint16) layout.Ref {
	pool := c.File.Pool
	switch pool.Tag(index) {
	case classfile.TagString:
		return t.InternName(pool.String(index))
	case classfile.TagMethodType:
		return methodType(t, c, pool.MethodType(index))
	case classfile.TagMethodHandle:
		return methodHandle(t, c, index)
	}
	if t.Upcalls >= rt.MaxUpcalls/10 { // a constant may be its own argument
		return t.ThrowStackOverflow().Ref()
	}
	t.Upcalls++
	defer func() { t.Upcalls-- }()
	return bootstrap(t, c, index, binding.HandlesLinkDynamicConstant)
}

// typeObject returns the MethodType of a method descriptor, or the Class of a field descriptor, as c sees it.
func typeObject(t *rt.Thread, c *class.Class, descriptor string) layout.Ref {
	if descriptor[0] == '(' {
		return methodType(t, c, descriptor)
	}
	named, err := c.ResolveType(t, descriptor)
	if err != nil {
		return t.Fail(err).Ref()
	}
	return named.Mirror()
}

// methodType returns the java.lang.invoke.MethodType of a descriptor, as c sees it.
func methodType(t *rt.Thread, c *class.Class, descriptor string) layout.Ref {
	defer t.ReleaseHandles(t.HandleMark())
	params := t.Handle(t.NewArray(t.VM.Classes.Class.ArrayClass(), classfile.ParamCount(descriptor)))
	i := 0
	for param := range classfile.Params(descriptor) {
		mirror := typeObject(t, c, param)
		if t.Failed() {
			return 0
		}
		t.SetElement(params.Ref(), i, mirror)
		i++
	}
	result := typeObject(t, c, classfile.Result(descriptor))
	if t.Failed() {
		return 0
	}
	return t.CallStatic(binding.HandlesFindMethodHandleType,
		layout.RefValue(result), layout.RefValue(params.Ref())).Ref()
}

// ConstantKind returns the kind of value that a loadable constant has.
func ConstantKind(pool *classfile.Pool, index uint16) layout.Kind {
	switch pool.Tag(index) {
	case classfile.TagInteger:
		return layout.Int
	case classfile.TagLong:
		return layout.Long
	case classfile.TagFloat:
		return layout.Float
	case classfile.TagDouble:
		return layout.Double
	case classfile.TagDynamic:
		_, _, descriptor := pool.Dynamic(index)
		return layout.KindOf(descriptor)
	}
	return layout.Reference
}
