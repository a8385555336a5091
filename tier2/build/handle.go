package build

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// A call of a method handle runs a chain of adapters, the JDK's lambda forms, which two kinds of primitive link.
// invokeBasic goes from a handle to its form, and a linkTo method from a MemberName to the method that it names.
// With a constant handle each step folds, and the whole chain is inlined.

// invokeBasic calls the compiled lambda form of a method handle.
func (b *Builder) invokeBasic(c *call) {
	handle := c.args[0]
	if handle.Op == ssa.OpObjectConst {
		if target := b.view.HandleTarget(handle.Object()); target != nil && c.fits(target) {
			b.callDirect(c, target)
			return
		}
	}
	fields := b.view.KnownFields()
	form := b.loadAt(layout.Reference, handle, fields.HandleForm, ssa.AnyMemory)
	form.Facts.NonNull = true // a handle's constructor prepares its form
	entry := b.loadAt(layout.Reference, form, fields.FormEntry, ssa.AnyMemory)
	entry.Facts.NonNull = true
	b.callMember(c, entry, ssa.Linked)
}

// linkTo calls the method of the MemberName that is the last argument.
func (b *Builder) linkTo(c *call, dispatches, hasReceiver bool) {
	member := c.args[len(c.args)-1]
	c.args, c.erased = c.args[:len(c.args)-1], true
	if hasReceiver {
		c.args[0] = b.nullCheck(c.args[0])
	}
	var target *class.Method
	if member.Op == ssa.OpObjectConst {
		target = b.view.MemberTarget(member.Object())
	} else {
		member = b.nullCheck(member)
	}
	if b.dead() {
		return
	}
	known := target != nil && c.fits(target)
	switch {
	case target != nil && target.Is(binding.InvokeBasic):
		b.invokeBasic(c)
	case !known && dispatches:
		b.callMember(c, member, ssa.LinkedVirtual)
	case !known:
		b.callMember(c, member, ssa.Linked)
	case dispatches:
		b.callVirtual(c, target.Class, target, false)
	default:
		b.callDirect(c, target)
	}
}

// fits reports whether a method takes the call's arguments and gives its result. Nothing verifies that of the target
// of a method handle, and a path that never runs may reach one that does not.
func (c *call) fits(target *class.Method) bool {
	args := c.args
	for kind := range target.Params() {
		if len(args) == 0 || args[0].Type != ssa.TypeOf(kind) {
			return false
		}
		args = args[1:]
	}
	resultFits := c.result == "V" || ssa.TypeOf(layout.KindOf(c.result)) == ssa.TypeOf(target.Result())
	return len(args) == 0 && resultFits
}

// callMember calls the method of a MemberName that is not a constant.
func (b *Builder) callMember(c *call, member *ssa.Value, dispatch ssa.Dispatch) {
	block := b.loadAt(layout.Int, member, b.view.KnownFields().MemberTarget, ssa.AnyMemory)
	c.args = append(c.args, block)
	b.emitCall(c, nil, dispatch)
}
