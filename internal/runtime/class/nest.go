package class

import (
	"fmt"
	"strings"

	"github.com/moka/moka/internal/jdk/binding"
)

// NestHost returns the host of c's nest. A class whose claim to a host fails is its own host.
func (c *Class) NestHost(ctx Context) (*Class, error) {
	if host := c.nestHost.Load(); host != nil {
		return host, nil
	}
	host := c
	if c.File != nil && !c.IsHidden() && c.File.NestHost() != 0 {
		claimed, err := c.ResolveClass(ctx, c.File.NestHost())
		if err == ErrUnresolved || threw(err, binding.VirtualMachineError) {
			return nil, err
		}
		if why := c.whyNotMember(claimed, err); why != "" {
			c.nestError.Store(&why)
		} else {
			host = claimed
		}
	}
	c.nestHost.CompareAndSwap(nil, host)
	return c.nestHost.Load(), nil
}

// whyNotMember takes the outcome of resolving the host that c claims. It returns "" if the claim holds.
func (c *Class) whyNotMember(host *Class, err error) string {
	var why string
	switch {
	case err != nil:
		name := c.File.Pool.ClassName(c.File.NestHost())
		return fmt.Sprintf("Nest host resolution of %s with host %s failed: %v", c, name, err)
	case !c.SamePackage(host):
		why = "types are in different packages"
	case host.File == nil:
		why = "host is not an instance class"
	case !host.lists(host.File.NestMembers(), c):
		why = "current type is not listed as a nest member"
	default:
		return ""
	}
	return fmt.Sprintf("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
		c, c.Loader.Name, host, host.Loader.Name, why)
}

// nestErrors returns the end of a message that says why the classes' claims to their hosts failed, if they did.
func nestErrors(classes ...*Class) string {
	var reasons []string
	for _, c := range classes {
		if why := c.nestError.Load(); why != nil {
			reasons = append(reasons, *why)
		}
	}
	if reasons == nil {
		return ""
	}
	return ", (" + strings.Join(reasons, ", ") + ")"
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
