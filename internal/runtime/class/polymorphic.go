package class

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/jdk/binding"
)

// Polymorphic is the kind of a signature polymorphic method.
type Polymorphic uint8

// The kinds. A call takes the descriptor of its site, whatever the method declares.
const (
	NotPolymorphic Polymorphic = iota
	// Generic is invoke, invokeExact or an access mode: the JDK links it to a method and an appendix.
	Generic
	// InvokeBasic calls the static method receiver.form.vmentry names, with the same arguments.
	InvokeBasic
	// LinkToStatic drops the last argument, a MemberName, and calls its method. So does linkToNative, whose
	// NativeEntryPoint has a method at the same offset.
	LinkToStatic
	// LinkToSpecial does the same, with a receiver that it tests for null.
	LinkToSpecial
	// LinkToDispatch is linkToVirtual and linkToInterface: as LinkToSpecial, obeying the method's Dispatch.
	LinkToDispatch
)

// PolymorphicKind classifies the method that a reference names. It loads nothing.
func PolymorphicKind(class, name string) Polymorphic {
	switch binding.Polymorphic(class, name) {
	case binding.HandleInvoke, binding.VarHandleAccess:
		return Generic
	case binding.InvokeBasic:
		return InvokeBasic
	case binding.LinkToStatic, binding.LinkToNative:
		return LinkToStatic
	case binding.LinkToSpecial:
		return LinkToSpecial
	case binding.LinkToVirtual, binding.LinkToInterface:
		return LinkToDispatch
	}
	return NotPolymorphic
}

// PolymorphicKind classifies a call of m's, other than an invokedynamic. It loads nothing. The primitives of method
// handles trust their callers, so outside their package they count as plain methods, to which access is denied.
func (m *Method) PolymorphicKind(in bytecode.Instruction) Polymorphic {
	holder, name, _ := m.Pool().Member(in.PoolIndex())
	kind := PolymorphicKind(holder, name)
	if kind > Generic && !(m.Class.Loader.IsBoot() && m.Class.Package() == binding.InvokePackage) {
		return NotPolymorphic
	}
	return kind
}
