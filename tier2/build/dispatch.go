package build

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// callVirtual binds a virtual or interface call of m through the class named, as far as the receiver's
// facts, the class hierarchy and, if the instruction has one, the profile allow.
func (b *Builder) callVirtual(c *call, named *class.Class, m *class.Method, profiled bool) {
	receiver := c.args[0]
	if m.IsDirect() && !named.IsInterface() {
		b.callDirect(c, m)
		return
	}
	if named.IsArray() { // no array overrides a method of Object
		c.args[0] = b.assume(receiver, ssa.DeclaredFacts(named))
		b.callDirect(c, m)
		return
	}
	bound := named
	if known := receiver.Facts.Class; known != nil && known.IsSubtypeOf(named) {
		bound = known
	}
	var target *class.Method
	switch {
	case m.IsDirect():
		if !b.testReceiver(c) {
			return
		}
		target = m
	case receiver.Facts.Exact:
		target = b.selectFor(receiver.Facts.Class, named, m)
	case !bound.IsInterface():
		target = b.view.UniqueTarget(bound, m)
	}
	if target != nil {
		b.callDirect(c, target)
		return
	}
	if profiled && b.callSeenTargets(c, named, m) {
		return
	}
	if bound.IsInterface() && !b.trapped(jit.ClassCheck) {
		// The check on the receiver must also prove that it implements the interface.
		target = b.view.UniqueTarget(bound, m)
		if target != nil && !target.Class.IsInterface() && target.Class.IsSubtypeOf(named) {
			b.guard(b.block.InstanceOf(receiver, target.Class, ssa.NotNull), jit.ClassCheck)
			c.args[0] = b.assume(receiver, ssa.InstanceFacts(target.Class, true))
			b.callDirect(c, target)
			return
		}
	}
	b.callUnbound(c, m)
}

func (b *Builder) callUnbound(c *call, m *class.Method) {
	if !b.testReceiver(c) {
		return
	}
	c.seen = nil
	b.log(c, m, false, "virtual call")
	b.emitCall(c, m, ssa.Virtual)
}

// selectFor returns the method that runs for an exact receiver, or nil if the call throws.
func (b *Builder) selectFor(receiver, named *class.Class, m *class.Method) *class.Method {
	if !receiver.IsSubtypeOf(named) {
		return nil
	}
	return b.view.Select(receiver, m)
}

// callSeenTargets tests the receiver for the classes that the profile saw, and reports whether any was worth it.
// If it saw no others, a miss is a trap; otherwise it is a virtual call.
func (b *Builder) callSeenTargets(c *call, named *class.Class, m *class.Method) bool {
	receiver := c.args[0]
	seen := b.seenTypes(receiver)
	// The profile is that of all the method's callers. What this one stored in the receiver's place is a better guide.
	if likely := b.origins.likelyClass(receiver); likely != nil && (seen.Class[0] != likely || seen.Class[1] != nil || seen.Other != 0) {
		seen = jit.Types{Class: [2]*class.Class{likely}, Count: [2]uint32{999}, Other: 1}
	}
	total := float32(seen.Count[0]) + float32(seen.Count[1]) + float32(seen.Other)
	reason := jit.ClassCheck
	if seen.Class[1] != nil {
		reason = jit.BimorphicCheck
	}
	closed := seen.Other == 0 && !b.trapped(reason) && !b.trapped(jit.BimorphicCheck)
	targets := make([]*class.Method, 0, len(seen.Class))
	for i, receiverClass := range seen.Class {
		if receiverClass == nil {
			break
		}
		target := b.selectFor(receiverClass, named, m)
		if target == nil || !closed && !b.worthTesting(target, float32(seen.Count[i])/total) {
			closed = false
			break
		}
		targets = append(targets, target)
	}
	if len(targets) == 0 {
		return false
	}
	count, left := b.count, total
	c.total = uint32(min(total, 1<<31))
	for i, target := range targets {
		matches, share := b.hasClass(receiver, seen.Class[i]), float32(seen.Count[i])
		otherwise := b.limbo
		if closed && i == len(targets)-1 {
			b.guard(matches, reason)
		} else {
			b.forked = true
			b.block, otherwise = b.split(matches, min(share/max(left, 1), 1-rarely))
		}
		if !b.dead() {
			c.args[0] = b.assume(receiver, exactly(seen.Class[i]))
			c.seen, c.count, b.count = seen.Class[i], seen.Count[i], count*share/max(total, 1)
			b.callDirect(c, target)
		}
		b.block, left = otherwise, left-share
	}
	if !b.dead() {
		c.args[0], b.count = receiver, count*left/max(total, 1)
		b.callUnbound(c, m)
	}
	return true
}

// worthTesting reports whether a target that gets this share of a site's calls should be tested for before the virtual call.
func (b *Builder) worthTesting(target *class.Method, share float32) bool {
	const minorShare = 0.25
	options := b.task.Options
	if share*100 >= float32(options.TypeProfileMajorReceiverPercent) {
		return true
	}
	return share >= minorShare && target.Code() != nil && len(target.Code().Bytes) <= 2*options.MaxInlineSize
}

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
	case target != nil && target.Class.Name == "java/lang/invoke/MethodHandle" && target.Name == "invokeBasic":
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
	return len(args) == 0 && (c.result == "V" || ssa.TypeOf(layout.KindOf(c.result)) == ssa.TypeOf(target.Result()))
}

// callMember calls the method of a MemberName that is not a constant.
func (b *Builder) callMember(c *call, member *ssa.Value, dispatch ssa.Dispatch) {
	c.args = append(c.args, b.loadAt(layout.Int, member, b.view.KnownFields().MemberTarget, ssa.AnyMemory))
	b.emitCall(c, nil, dispatch)
}
