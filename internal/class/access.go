package class

import (
	"github.com/moka/moka/classfile"
)

// SamePackage reports whether c and other are in one run-time package.
func (c *Class) SamePackage(other *Class) bool {
	return c == other || c.Loader == other.Loader && c.Package() == other.Package()
}

// CheckAccess checks that code in c may name other (JVMS 5.4.4).
func (c *Class) CheckAccess(other *Class) error {
	if other = other.Bottom(); other.IsPrimitive() {
		return nil
	}
	if !other.Access.Has(classfile.Public) && !c.SamePackage(other) {
		return Errorf(IllegalAccessError, "failed to access class %s from class %s (%s)", other, c, JointWhereabouts(other, c))
	}
	if why := c.moduleBarrier(other); why != "" {
		return Errorf(IllegalAccessError, "%s", why)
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
	case access.Has(classfile.Protected) && c.IsSubtypeOf(owner) &&
		(access.Has(classfile.Static) || c.IsSubtypeOf(holder) || holder.IsSubtypeOf(c)):
		return true, nil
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

// CheckField checks that code in c may use a field that it names through holder.
func (c *Class) CheckField(ctx Context, holder *Class, f *Field) error {
	if ok, err := c.mayUse(ctx, holder, f.Class, f.Access); err != nil {
		return err
	} else if !ok {
		return Errorf(IllegalAccessError, "class %s tried to access %sfield %s (%s)", c, restriction(f.Access), f, JointWhereabouts(c, f.Class))
	}
	return c.constrainField(f)
}

// CheckMethod checks that code in c may call a method that it names through holder.
func (c *Class) CheckMethod(ctx Context, holder *Class, m *Method) error {
	if holder.IsArray() && m.Name == "clone" {
		return nil // which is public on arrays
	}
	if ok, err := c.mayUse(ctx, holder, m.Class, m.Access); err != nil {
		return err
	} else if !ok {
		kind := restriction(m.Access)
		if m.IsAbstract() {
			kind = "abstract " + kind
		}
		return Errorf(IllegalAccessError, "class %s tried to access %smethod '%s' (%s)", c, kind, m.Signature(), JointWhereabouts(c, m.Class))
	}
	return c.constrainCall(m)
}

// NestHost returns the host of c's nest. A class whose claim to a host fails is its own host.
func (c *Class) NestHost(ctx Context) (*Class, error) {
	if host := c.nestHost.Load(); host != nil {
		return host, nil
	}
	host := c
	if c.File != nil && !c.IsHidden() && c.File.NestHost() != 0 {
		claimed, err := c.ResolveClass(ctx, c.File.NestHost())
		if err == ErrUnresolved || threw(err, "java/lang/VirtualMachineError") {
			return nil, err
		}
		if err == nil && claimed.File != nil && c.SamePackage(claimed) && claimed.lists(claimed.File.NestMembers(), c) {
			host = claimed
		}
	}
	c.nestHost.CompareAndSwap(nil, host)
	return c.nestHost.Load(), nil
}

// IsNestmate reports whether c and other are in one nest.
func (c *Class) IsNestmate(ctx Context, other *Class) (bool, error) {
	host, err := c.NestHost(ctx)
	if err != nil {
		return false, err
	}
	otherHost, err := other.NestHost(ctx)
	return host == otherHost, err
}
