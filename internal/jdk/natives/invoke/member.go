package invoke

import (
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/reflection"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// The bits of MemberName.flags.
const (
	isMethod      = 0x10000
	isConstructor = 0x20000
	isField       = 0x40000
	trustedFinal  = 0x200000
	kindShift     = 24
)

// unconditional is the mode of MethodHandles.publicLookup.
const unconditional = 0x20

func get(t *rt.Thread, object layout.Ref, offset uint32) layout.Ref {
	return *t.Mem.Field(object, offset).Ref()
}

func set(t *rt.Thread, object layout.Ref, offset uint32, value layout.Ref) {
	t.Mem.StoreRef(t.Mem.Field(object, offset), value)
}

func (n *natives) flagsOf(t *rt.Thread, member layout.Ref) (flags int32, kind classfile.RefKind) {
	flags = *t.Mem.Field(member, n.flags).Int32()
	return flags, classfile.RefKind(flags >> kindShift & 0xF)
}

func (n *natives) fill(
	t *rt.Thread, member layout.Ref, owner *class.Class, flags int32, kind classfile.RefKind, target layout.Offset,
) {
	set(t, member, n.owner, owner.Mirror())
	*t.Mem.Field(member, n.flags).Int32() = flags | int32(kind)<<kindShift
	*t.VM.Classes.Injected(member) = target
}

func (n *natives) setField(t *rt.Thread, member layout.Ref, f *class.Field, setter bool) {
	flags, kind := int32(f.Member().Modifiers())|isField, classfile.RefGetField
	if f.IsUnmodifiable() {
		flags |= trustedFinal
	}
	if f.IsStatic() {
		kind = classfile.RefGetStatic
	}
	if setter {
		kind += classfile.RefPutField - classfile.RefGetField
	}
	n.fill(t, member, f.Class, flags, kind, layout.Offset(f.Offset))
}

// setMethod describes m, which was found through holder. A special call runs exactly m.
func (n *natives) setMethod(t *rt.Thread, member layout.Ref, holder *class.Class, m *class.Method, special bool) {
	owner, sort, kind := m.Class, int32(isMethod), classfile.RefInvokeVirtual
	switch {
	case m.IsStatic():
		kind = classfile.RefInvokeStatic
	case m.IsConstructor():
		sort, kind = isConstructor, classfile.RefInvokeSpecial
	case special || m.IsDirect():
		kind = classfile.RefInvokeSpecial
	case owner.IsInterface() && holder.IsInterface():
		kind = classfile.RefInvokeInterface
	case owner.IsInterface():
		owner = holder // the JDK expects the owner of a virtual method to be a class
	}
	set(t, member, n.method, reflection.NewResolvedMethod(t, m))
	flags := reflection.MethodFlags(m) | int32(m.Member().Modifiers())
	if class.PolymorphicKind(m.Class.Name, m.Name) != class.NotPolymorphic {
		flags &^= int32(classfile.Varargs) // the member has the type of its site
	}
	n.fill(t, member, owner, flags|sort, kind, m.Offset)
}

// init fills in a MemberName from a Field, a Method or a Constructor.
func (n *natives) init(t *rt.Thread, a rt.Args) layout.Value {
	if t.ClassOf(a.Ref(1)).Name == binding.ReflectField {
		n.setField(t, a.Ref(0), reflection.FieldOf(t, a.Ref(1)), false)
	} else if m := reflection.MethodOf(t, a.Ref(1)); class.PolymorphicKind(m.Class.Name, m.Name) == class.NotPolymorphic {
		n.setMethod(t, a.Ref(0), m.Class, m, false)
	}
	return 0
}

// expand fills in the owner, name and type of a resolved MemberName, where they are missing.
func (n *natives) expand(t *rt.Thread, a rt.Args) layout.Value {
	classes, member := t.VM.Classes, a.Ref(0)
	flags, _ := n.flagsOf(t, member)
	target, owner := *classes.Injected(member), get(t, member, n.owner)
	var name, descriptor string
	if flags&isField == 0 && target != 0 {
		m := classes.MethodAt(target)
		owner, name, descriptor = m.Class.Mirror(), m.Name, m.Descriptor
	} else if owner != 0 {
		for _, f := range classes.Mirrored(owner).Fields {
			if layout.Offset(f.Offset) == target {
				name, descriptor = f.Name, f.Descriptor
			}
		}
	}
	if name == "" {
		return t.Throw(binding.InternalError, "nothing to expand")
	}
	values := map[uint32]layout.Ref{n.owner: owner, n.name: t.InternName(name), n.typ: t.NewName(descriptor)}
	for offset, value := range values {
		if get(t, member, offset) == 0 {
			set(t, member, offset, value)
		}
	}
	return 0
}

// describe is getMemberVMInfo, which the JDK's assertions read: a number that is negative for a method
// that needs no dispatch, and the field's class or the member itself.
func (n *natives) describe(t *rt.Thread, a rt.Args) layout.Value {
	_, kind := n.flagsOf(t, a.Ref(0))
	index := int64(*t.VM.Classes.Injected(a.Ref(0)))
	if !kind.IsField() && kind != classfile.RefInvokeVirtual && kind != classfile.RefInvokeInterface {
		index = -index
	}
	boxed, target := t.Box(layout.Long, layout.LongValue(index)), a.Ref(0)
	if kind.IsField() {
		target = get(t, target, n.owner)
	}
	return layout.RefValue(t.NewRefs(t.VM.Classes.Object, boxed, target))
}

// descriptor spells the type of a MemberName: a Class, a MethodType or a String.
func (n *natives) descriptor(t *rt.Thread, typ layout.Ref) string {
	classes := t.VM.Classes
	switch t.ClassOf(typ) {
	case classes.Class:
		return classes.Mirrored(typ).Descriptor()
	case classes.String:
		return t.Name(typ)
	}
	var b strings.Builder
	b.WriteByte('(')
	for _, param := range t.Mem.Refs(get(t, typ, n.params)) {
		b.WriteString(classes.Mirrored(param).Descriptor())
	}
	b.WriteByte(')')
	b.WriteString(classes.Mirrored(get(t, typ, n.result)).Descriptor())
	return b.String()
}

// resolve is resolve(member, caller, lookupMode, speculative).
func (n *natives) resolve(t *rt.Thread, a rt.Args) layout.Value {
	classes, member := t.VM.Classes, a.Ref(0)
	if *classes.Injected(member) != 0 {
		return a.Value(0)
	}
	if get(t, member, n.owner) == 0 || get(t, member, n.name) == 0 || get(t, member, n.typ) == 0 {
		return t.Throw(binding.IllegalArgumentException, "nothing to resolve")
	}
	_, kind := n.flagsOf(t, member)
	r := class.HandleReference{
		Holder: classes.Mirrored(get(t, member, n.owner)), Kind: kind, Unconstrained: a.Int(2)&unconditional != 0,
		Name: t.Name(get(t, member, n.name)), Descriptor: n.descriptor(t, get(t, member, n.typ)),
	}
	if a.Ref(1) != 0 {
		r.Caller = classes.Mirrored(a.Ref(1))
	}
	var err error
	if kind.IsField() {
		var f *class.Field
		f, err = r.Field(t)
		if err == nil {
			n.setField(t, a.Ref(0), f, kind >= classfile.RefPutField)
		}
	} else {
		var m *class.Method
		m, err = r.Method(t)
		if err == nil {
			n.setMethod(t, a.Ref(0), r.Holder, m, kind == classfile.RefInvokeSpecial)
			if class.PolymorphicKind(m.Class.Name, m.Name) != class.NotPolymorphic {
				err = n.bridges.retarget(t, a, m, r.Descriptor)
			}
		}
	}
	switch {
	case err == nil:
		return a.Value(0)
	case a.Bool(3):
		return 0
	}
	return t.Fail(err)
}
