package class

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
)

// SamePackage reports whether c and other are in one run-time package.
func (c *Class) SamePackage(other *Class) bool {
	return c == other || c.Loader == other.Loader && c.Package() == other.Package()
}

// CheckAccess checks that code in c may name other (JVMS 5.4.4).
func (c *Class) CheckAccess(other *Class) error {
	other = other.Bottom()
	if other.IsPrimitive() {
		return nil
	}
	if !other.Access.Has(classfile.Public) && !c.SamePackage(other) {
		return Errorf(binding.IllegalAccessError,
			"failed to access class %s from class %s (%s)", other, c, JointWhereabouts(other, c))
	}
	if why := c.moduleBarrier(other); why != "" {
		return Errorf(binding.IllegalAccessError, "%s", why)
	}
	return nil
}

// mayUse reports whether code in c may use a member of owner, which it names through holder.
func (c *Class) mayUse(ctx Context, holder, owner *Class, access classfile.Flags) (bool, error) {
	switch {
	case access.Has(classfile.Public) || c == owner:
		return true, nil
	case access.Has(classfile.Private):
		return c.IsNestmate(ctx, owner)
	case access.Has(classfile.Protected) && c.isSubclassOf(owner):
		related := c.isSubclassOf(holder) || holder.isSubclassOf(c)
		if related || access.Has(classfile.Static) {
			return true, nil
		}
	}
	return c.SamePackage(owner), nil
}

func restriction(access classfile.Flags) string {
	switch {
	case access.Has(classfile.Protected):
		return "protected "
	case access.Has(classfile.Private):
		return "private "
	}
	return ""
}

// checkFieldAccess checks that code in c may use a field that it names through holder.
func (c *Class) checkFieldAccess(ctx Context, holder *Class, f *Field) error {
	ok, err := c.mayUse(ctx, holder, f.Class, f.Access)
	if ok || err != nil {
		return err
	}
	return c.denial(f.Class, f.Access, restriction(f.Access)+"field "+f.String())
}

// checkMethodAccess checks that code in c may call a method that it names through holder.
func (c *Class) checkMethodAccess(ctx Context, holder *Class, m *Method) error {
	if holder.IsArray() && m.Name == binding.ObjectCloneName {
		return nil // which is public on arrays
	}
	ok, err := c.mayUse(ctx, holder, m.Class, m.Access)
	if ok || err != nil {
		return err
	}
	member := restriction(m.Access) + "method '" + m.Signature() + "'"
	if m.IsAbstract() {
		member = "abstract " + member
	}
	return c.denial(m.Class, m.Access, member)
}

// denial returns the error of using a member of owner that c may not use.
func (c *Class) denial(owner *Class, access classfile.Flags, member string) error {
	detail := ""
	if access.Has(classfile.Private) {
		detail = nestErrors(c, owner)
	}
	return Errorf(binding.IllegalAccessError,
		"class %s tried to access %s (%s)%s", c, member, JointWhereabouts(c, owner), detail)
}
