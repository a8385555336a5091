// Package invoke holds the native methods of java.lang.invoke.MethodHandleNatives.
//
// A resolved MemberName carries, at class.InjectedOffset, its method's block or its field's offset.
// That word is all that linkToStatic and its kin read.
package invoke

import (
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

func (l *library) Native(t *rt.Thread, m *class.Method) rt.Native {
	if m.Class.Name != "java/lang/invoke/MethodHandleNatives" {
		return nil
	}
	switch m.Name {
	case "registerNatives", "getNamedCon": // the JDK's assertions compare constants with those that the VM names, if any
		return rt.Nothing
	case "init":
		return l.natives(t).init
	case "expand":
		return l.natives(t).expand
	case "resolve":
		return l.natives(t).resolve
	case "getMemberVMInfo":
		return l.natives(t).describe
	case "objectFieldOffset":
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.Value(*t.VM.Classes.Injected(a.Ref(0))) }
	case "staticFieldOffset":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return layout.Value(*t.VM.Classes.Injected(a.Ref(0)) - layout.GlobalsStart)
		}
	case "staticFieldBase":
		return func(*rt.Thread, rt.Args) layout.Value { return layout.RefValue(rt.StaticBase) }
	case "setCallSiteTargetNormal", "setCallSiteTargetVolatile":
		target := t.FieldOffset("java/lang/invoke/CallSite", "target")
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Mem.StoreVolatile(t.Mem.Field(a.Ref(0), target), layout.Reference, a.Value(1))
			t.VM.Compiler.CallSiteChanged(t.Thread, a.Ref(0))
			return 0
		}
	}
	return nil
}

func (l *library) natives(t *rt.Thread) *natives {
	const member, methodType = "java/lang/invoke/MemberName", "java/lang/invoke/MethodType"
	at := t.FieldOffset
	return &natives{
		l, at(member, "clazz"), at(member, "name"), at(member, "type"), at(member, "flags"), at(member, "method"),
		at(methodType, "rtype"), at(methodType, "ptypes"),
	}
}
