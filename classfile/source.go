package classfile

// This file has the rules of the Java language by which package vm and moka bind must agree on a class's methods.

// OffersMethod reports whether source code can name one of f's methods: on f itself, or else on a subtype.
func (f *File) OffersMethod(m *Member, onSubtype bool) bool {
	switch {
	case m.Access.Has(Synthetic) || m.Name() == "<clinit>":
		return false
	case !onSubtype:
		return true
	}
	return m.Name() != "<init>" && !m.Access.Has(Private) && !(m.Access.Has(Static) && f.Access.Has(Interface))
}

// IsInEveryInterface reports whether m, a method of Object or nil, is one that interfaces have without declaring it.
// So they lack clone and finalize.
func IsInEveryInterface(m *Member) bool { return m != nil && m.Access.Has(Public) }

// MayBeFunctional reports whether f is an interface that a lambda can implement, if it has one abstract method.
func (f *File) MayBeFunctional() bool {
	_, isSealed := f.PermittedSubclasses()
	return f.Access.Has(Interface) && !f.Access.Has(Annotation) && !isSealed
}
