package rt

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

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

// Constant returns the value of a loadable constant of c.
func (t *Thread) Constant(c *class.Class, index uint16) layout.Value {
	pool := c.File.Pool
	k := ConstantKind(pool, index)
	if k != layout.Reference && pool.Tag(index) != classfile.TagDynamic {
		return layout.Value(pool.Bits(index))
	}
	place := t.constantPlace(c, index)
	if place == 0 {
		return 0
	}
	return t.Mem.At(place).Load(k.Widened())
}

// constantPlace resolves a constant that is not a plain number, and returns the cell or slot of its value.
func (t *Thread) constantPlace(c *class.Class, index uint16) layout.Offset {
	pool := c.File.Pool
	if pool.Tag(index) == classfile.TagClass {
		named, err := c.ResolveClass(t, index)
		if err != nil {
			return layout.Offset(t.Fail(err))
		}
		return layout.Offset(named.Block.Mirror)
	}
	slot := c.PoolSlot(index)
	if place := slot.Load(); place != 0 {
		return layout.Offset(place)
	}
	defer t.ReleaseHandles(t.HandleMark())
	var value layout.Ref
	return layout.Offset(t.once(c, index, slot, func() { value = t.makeConstant(c, index) }, func() uint32 {
		if ConstantKind(pool, index) == layout.Reference {
			return uint32(c.NewCell(value))
		}
		place := c.NewStatic()
		*t.Mem.At(place).Value(), _ = t.Unbox(value)
		return uint32(place)
	}))
}

func (t *Thread) makeConstant(c *class.Class, index uint16) layout.Ref {
	pool := c.File.Pool
	switch pool.Tag(index) {
	case classfile.TagString:
		return t.InternName(pool.String(index))
	case classfile.TagMethodType:
		return t.MethodType(c, pool.MethodType(index))
	case classfile.TagMethodHandle:
		return t.methodHandle(c, index)
	}
	if t.upcalls >= maxUpcalls/10 { // a constant may be its own argument
		return t.ThrowStackOverflow().Ref()
	}
	t.upcalls++
	defer func() { t.upcalls-- }()
	return t.bootstrap(c, index, binding.HandlesLinkDynamicConstant)
}

// typeObject returns the MethodType of a method descriptor, or the Class of a field descriptor, as c sees it.
func (t *Thread) typeObject(c *class.Class, descriptor string) layout.Ref {
	if descriptor[0] == '(' {
		return t.MethodType(c, descriptor)
	}
	named, err := c.ResolveType(t, descriptor)
	if err != nil {
		return t.Fail(err).Ref()
	}
	return named.Mirror()
}

// MethodType returns the java.lang.invoke.MethodType of a descriptor, as c sees it.
func (t *Thread) MethodType(c *class.Class, descriptor string) layout.Ref {
	defer t.ReleaseHandles(t.HandleMark())
	params := t.Handle(t.NewArray(t.VM.Classes.Class.ArrayClass(), classfile.ParamCount(descriptor)))
	i := 0
	for param := range classfile.Params(descriptor) {
		mirror := t.typeObject(c, param)
		if t.Failed() {
			return 0
		}
		t.SetElement(params.Ref(), i, mirror)
		i++
	}
	result := t.typeObject(c, classfile.Result(descriptor))
	if t.Failed() {
		return 0
	}
	return t.CallStatic(binding.HandlesFindMethodHandleType,
		layout.RefValue(result), layout.RefValue(params.Ref())).Ref()
}

// memberArguments returns the arguments with which the JDK's linkers take a field or method reference of c.
func (t *Thread) memberArguments(c *class.Class, kind classfile.RefKind, member uint16) []layout.Value {
	pool := c.File.Pool
	_, name, descriptor := pool.Member(member)
	holder, err := c.ResolveHolder(t, member)
	t.Fail(err)
	if err != nil {
		return nil
	}
	typ := t.typeObject(c, descriptor)
	if t.Failed() {
		return nil
	}
	return []layout.Value{layout.RefValue(c.Mirror()), layout.IntValue(int32(kind)), layout.RefValue(holder.Mirror()),
		layout.RefValue(t.InternName(name)), layout.RefValue(typ)}
}

func (t *Thread) methodHandle(c *class.Class, index uint16) layout.Ref {
	if err := c.CheckHandleConstant(t, index); err != nil {
		return t.Fail(err).Ref()
	}
	kind, member := c.File.Pool.MethodHandle(index)
	args := t.memberArguments(c, kind, member)
	if args == nil {
		return 0
	}
	return t.CallStatic(binding.HandlesLinkMethodHandleConstant, args...).Ref()
}

func (t *Thread) linkPolymorphic(c *class.Class, member uint16, appendix Handle) layout.Ref {
	args := t.memberArguments(c, classfile.RefInvokeVirtual, member)
	if args == nil {
		return 0
	}
	args = append(args, layout.RefValue(appendix.Ref()))
	return t.CallStatic(binding.HandlesLinkMethod, args...).Ref()
}

func (t *Thread) linkCallSite(c *class.Class, index uint16, appendix Handle) layout.Ref {
	return t.bootstrap(c, index, binding.HandlesLinkCallSite, appendix)
}

// bootstrap passes a Dynamic or InvokeDynamic constant to one of the JDK's linkers.
func (t *Thread) bootstrap(c *class.Class, index uint16, linker binding.Method, extra ...Handle) layout.Ref {
	result := t.callLinker(c, index, linker, extra)
	t.wrapException(binding.BootstrapMethodError) // a loader may have thrown anything
	return result
}

func (t *Thread) callLinker(c *class.Class, index uint16, linker binding.Method, extra []Handle) layout.Ref {
	number, name, descriptor := c.File.Pool.Dynamic(index)
	specifier := c.File.BootstrapMethods()[number]
	method := t.Handle(t.Constant(c, specifier.Handle).Ref())
	if t.Failed() {
		return 0
	}
	typ := t.Handle(t.typeObject(c, descriptor))
	statics := t.Handle(t.NewArray(t.VM.Classes.Object.ArrayClass(), specifier.Arguments.Len()))
	for i := 0; i < specifier.Arguments.Len() && !t.Failed(); i++ {
		argument := specifier.Arguments.At(i)
		if value := t.Constant(c, argument); !t.Failed() {
			boxed := t.Box(ConstantKind(c.File.Pool, argument), value)
			t.SetElement(statics.Ref(), i, boxed)
		}
	}
	if t.Failed() {
		return 0
	}
	args := []layout.Value{layout.RefValue(c.Mirror()), layout.RefValue(method.Ref()), layout.RefValue(t.InternName(name)),
		layout.RefValue(typ.Ref()), layout.RefValue(statics.Ref())}
	for _, h := range extra {
		args = append(args, layout.RefValue(h.Ref()))
	}
	return t.CallStatic(linker, args...).Ref()
}
