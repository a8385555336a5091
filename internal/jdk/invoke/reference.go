package invoke

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/class"
	"github.com/moka/moka/internal/rt"
)

// A reference is a MemberName that is not resolved yet.
type reference struct {
	holder           *class.Class
	name, descriptor string
	kind             classfile.RefKind
	caller           *class.Class // nil if access is not to be checked
}

// field leaves access, and whether the field is static, for the JDK to check.
func (r *reference) field(t *rt.Thread) (*class.Field, error) {
	if err := r.holder.Link(t); err != nil {
		return nil, err
	}
	return r.holder.LookupField(r.name, r.descriptor)
}

func (r *reference) method(t *rt.Thread) (*class.Method, error) {
	if err := r.holder.Link(t); err != nil {
		return nil, err
	}
	if r.kind == classfile.RefInvokeVirtual || r.kind == classfile.RefInvokeInterface {
		if err := r.holder.CheckSort(r.kind == classfile.RefInvokeInterface); err != nil {
			return nil, err
		}
	}
	m, err := r.holder.LookupMethod(r.name, r.descriptor)
	switch {
	case err != nil:
		return nil, err
	case m.Name == "<clinit>" || class.PolymorphicKind(m.Class.Name, m.Name) == class.Generic:
		return nil, class.Errorf("java/lang/NoSuchMethodError", "method resolution failed") // the JDK links those itself
	case r.caller != nil:
		if err := r.caller.CheckMethod(t, r.holder, m); err != nil {
			return nil, err
		}
	}
	switch static := r.kind == classfile.RefInvokeStatic; {
	case static && !m.IsStatic():
		return nil, class.Errorf(class.IncompatibleClassChangeError, "Expected static method '%s'", m.Signature())
	case !static && m.IsStatic():
		return nil, class.Errorf(class.IncompatibleClassChangeError, "Expecting non-static method '%s'", m.Signature())
	case r.kind == classfile.RefInvokeSpecial && r.caller != nil && !m.IsConstructor():
		return r.caller.SelectSpecial(r.holder, m)
	}
	return m, nil
}
