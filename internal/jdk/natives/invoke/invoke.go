// Package invoke holds the native methods of java.lang.invoke.MethodHandleNatives.
//
// A resolved MemberName carries, at class.InjectedOffset, its method's block or its field's offset.
// That word is all that linkToStatic and its kin read.
package invoke

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// natives holds the offsets of the fields of MemberName and MethodType.
type natives struct {
	*library
	owner, name, typ, flags, method uint32
	result, params                  uint32
}

type library struct{ bridges bridgeTable }

// New returns the natives of MethodHandleNatives.
func New(*rt.VM) rt.Library { return new(library) }

func (l *library) Native(t *rt.Thread, method binding.Method, _ *class.Method) rt.Native {
	switch method {
	case binding.HandlesGetNamedCon: // the JDK's assertions compare constants with those that the VM names, if any
		return rt.Nothing
	case binding.HandlesInit:
		return l.natives(t).init
	case binding.HandlesExpand:
		return l.natives(t).expand
	case binding.HandlesResolve:
		return l.natives(t).resolve
	case binding.HandlesGetMemberVMInfo:
		return l.natives(t).describe
	case binding.HandlesObjectFieldOffset:
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.Value(*t.VM.Classes.Injected(a.Ref(0))) }
	case binding.HandlesStaticFieldOffset:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return layout.Value(*t.VM.Classes.Injected(a.Ref(0)) - layout.GlobalsStart)
		}
	case binding.HandlesStaticFieldBase:
		return func(*rt.Thread, rt.Args) layout.Value { return layout.RefValue(rt.StaticBase) }
	case binding.HandlesSetCallSiteTarget:
		target := t.FieldOffset(binding.CallSiteTarget)
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Mem.StoreVolatile(t.Mem.Field(a.Ref(0), target), layout.Reference, a.Value(1))
			t.VM.Compiler.CallSiteChanged(t.Thread, a.Ref(0))
			return 0
		}
	}
	return nil
}

func (l *library) natives(t *rt.Thread) *natives {
	at := t.FieldOffset
	return &natives{
		library: l,
		owner:   at(binding.MemberNameClazz),
		name:    at(binding.MemberNameName),
		typ:     at(binding.MemberNameType),
		flags:   at(binding.MemberNameFlags),
		method:  at(binding.MemberNameMethod),
		result:  at(binding.MethodTypeRtype),
		params:  at(binding.MethodTypePtypes),
	}
}
