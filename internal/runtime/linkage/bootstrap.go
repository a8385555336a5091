package linkage

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// memberArguments returns the arguments with which the JDK's linkers take a field or method reference of c.
func memberArguments(t *rt.Thread, c *class.Class, kind classfile.RefKind, member uint16) []layout.Value {
	pool := c.File.Pool
	_, name, descriptor := pool.Member(member)
	holder, err := c.ResolveHolder(t, member)
	if err != nil {
		t.Fail(err)
		return nil
	}
	typ := typeObject(t, c, descriptor)
	if t.Failed() {
		return nil
	}
	return []layout.Value{
		c.MirrorValue(),
		layout.IntValue(int32(kind)),
		holder.MirrorValue(),
		layout.RefValue(t.InternName(name)),
		layout.RefValue(typ),
	}
}

func methodHandle(t *rt.Thread, c *class.Class, index uint16) layout.Ref {
	if err := c.CheckHandleConstant(t, index); err != nil {
		return t.Fail(err).Ref()
	}
	kind, member := c.File.Pool.MethodHandle(index)
	args := memberArguments(t, c, kind, member)
	if args == nil {
		return 0
	}
	return t.CallStatic(binding.HandlesLinkMethodHandleConstant, args...).Ref()
}

func linkPolymorphic(t *rt.Thread, c *class.Class, member uint16, appendix rt.Handle) layout.Ref {
	args := memberArguments(t, c, classfile.RefInvokeVirtual, member)
	if args == nil {
		return 0
	}
	args = append(args, layout.RefValue(appendix.Ref()))
	return t.CallStatic(binding.HandlesLinkMethod, args...).Ref()
}

func linkCallSite(t *rt.Thread, c *class.Class, index uint16, appendix rt.Handle) layout.Ref {
	return bootstrap(t, c, index, binding.HandlesLinkCallSite, appendix)
}

// bootstrap passes a Dynamic or InvokeDynamic constant to one of the JDK's linkers.
func bootstrap(t *rt.Thread, c *class.Class, index uint16, linker binding.Method, extra ...rt.Handle) layout.Ref {
	result := callLinker(t, c, index, linker, extra)
	t.WrapException(binding.BootstrapMethodError) // a loader may have thrown anything
	return result
}

func callLinker(t *rt.Thread, c *class.Class, index uint16, linker binding.Method, extra []rt.Handle) layout.Ref {
	number, name, descriptor := c.File.Pool.Dynamic(index)
	specifier := c.File.BootstrapMethods()[number]
	method := t.Handle(Constant(t, c, specifier.Handle).Ref())
	if t.Failed() {
		return 0
	}
	typ := t.Handle(typeObject(t, c, descriptor))
	statics := t.Handle(t.NewArray(t.VM.Classes.Object.ArrayClass(), specifier.Arguments.Len()))
	for i := 0; i < specifier.Arguments.Len() && !t.Failed(); i++ {
		argument := specifier.Arguments.At(i)
		value := Constant(t, c, argument)
		if !t.Failed() {
			boxed := t.Box(ConstantKind(c.File.Pool, argument), value)
			t.SetElement(statics.Ref(), i, boxed)
		}
	}
	if t.Failed() {
		return 0
	}
	args := []layout.Value{
		c.MirrorValue(),
		layout.RefValue(method.Ref()),
		layout.RefValue(t.InternName(name)),
		layout.RefValue(typ.Ref()),
		layout.RefValue(statics.Ref()),
	}
	for _, h := range extra {
		args = append(args, layout.RefValue(h.Ref()))
	}
	return t.CallStatic(linker, args...).Ref()
}
