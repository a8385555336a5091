package build

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/tier2/ssa"
)

// A virtual or interface call is bound by the first of these that applies:
//
//  1. The method is private or final, or the receiver's exact class is known. That costs nothing.
//  2. Class hierarchy analysis (CHA) finds one target for a receiver of some class. That needs no test, only
//     a dependency, which invalidates the code when a class that overrides the method is loaded.
//  3. The type profile has seen one or two classes (monomorphic or bimorphic), or mostly one. The code tests for each:
//     "if class(r) == A { A.m(r) } else { guard class(r) == B; B.m(r) }".
//  4. CHA finds one target for a receiver of some interface. A guard must prove that the receiver has that
//     method's class, since the verifier does not check interfaces.
//
// Any other call goes through the vtable or the look-up table.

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
	if profiled && b.callProfiledTargets(c, named, m) {
		return
	}
	if bound.IsInterface() && b.callOnlyImplementation(c, named, bound, m) {
		return
	}
	b.callUnbound(c, m)
}

// callOnlyImplementation binds a call on a receiver of the interface bound by CHA, and reports whether it could.
func (b *Builder) callOnlyImplementation(c *call, named, bound *class.Class, m *class.Method) bool {
	if b.trapped(jit.ClassCheck) {
		return false
	}
	target := b.view.UniqueTarget(bound, m)
	// The guard must also prove that the receiver implements the interface named.
	if target == nil || target.Class.IsInterface() || !target.Class.IsSubtypeOf(named) {
		return false
	}
	receiver := c.args[0]
	b.guard(b.block.InstanceOf(receiver, target.Class, ssa.NotNull), jit.ClassCheck)
	c.args[0] = b.assume(receiver, ssa.InstanceFacts(target.Class, true))
	b.callDirect(c, target)
	return true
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

// callProfiledTargets tests the receiver for the classes that the profile saw, and reports whether any was worth it.
// If it saw no others, a miss is a trap; otherwise it is a virtual call.
func (b *Builder) callProfiledTargets(c *call, named *class.Class, m *class.Method) bool {
	receiver := c.args[0]
	seen := b.receiverTypes(receiver)
	total := float32(seen.Count[0]) + float32(seen.Count[1]) + float32(seen.Other)
	reason := jit.ClassCheck
	if seen.Class[1] != nil {
		reason = jit.BimorphicCheck
	}
	missTraps := seen.Other == 0 && !b.trapped(reason) && !b.trapped(jit.BimorphicCheck)
	targets := make([]*class.Method, 0, len(seen.Class))
	for i, receiverClass := range seen.Class {
		if receiverClass == nil {
			break
		}
		target := b.selectFor(receiverClass, named, m)
		share := float32(seen.Count[i]) / total
		if target == nil || !missTraps && !b.worthGuarding(target, share) {
			missTraps = false
			break
		}
		targets = append(targets, target)
	}
	if len(targets) == 0 {
		return false
	}

	siteCount := b.count
	untested := total // the profile's calls that no test has taken yet
	c.total = uint32(min(total, 1<<31))
	for i, target := range targets {
		matches := b.hasClass(receiver, seen.Class[i])
		calls := float32(seen.Count[i])
		otherwise := b.unreachable
		if missTraps && i == len(targets)-1 {
			b.guard(matches, reason)
		} else {
			b.forked = true
			odds := min(calls/max(untested, 1), 1-rarely)
			b.block, otherwise = b.split(matches, odds)
		}
		if !b.dead() {
			c.args[0] = b.assume(receiver, exactly(seen.Class[i]))
			c.seen, c.count = seen.Class[i], seen.Count[i]
			b.count = siteCount * calls / max(total, 1)
			b.callDirect(c, target)
		}
		b.block = otherwise
		untested -= calls
	}
	if !b.dead() {
		c.args[0] = receiver
		b.count = siteCount * untested / max(total, 1)
		b.callUnbound(c, m)
	}
	return true
}

// receiverTypes returns the classes to expect of a receiver. The profile is that of all the method's callers,
// so a hint from what this caller stored is the better guide. It is only a guess, so a miss must not trap.
func (b *Builder) receiverTypes(receiver *ssa.Value) jit.Types {
	seen := b.profiledTypes(receiver)
	likely := b.hints.likelyClass(receiver)
	profileAgrees := seen.Class[0] == likely && seen.Class[1] == nil && seen.Other == 0
	if likely == nil || profileAgrees {
		return seen
	}
	return jit.Types{Class: [2]*class.Class{likely}, Count: [2]uint32{999}, Other: 1}
}

// worthGuarding reports whether a target that gets this share of a site's calls should be tested for
// before the virtual call.
func (b *Builder) worthGuarding(target *class.Method, share float32) bool {
	const minorShare = 0.25
	options := b.task.Options
	if share*100 >= float32(options.TypeProfileMajorReceiverPercent) {
		return true
	}
	isSmall := target.Code() != nil && len(target.Code().Bytes) <= 2*options.MaxInlineSize
	return share >= minorShare && isSmall
}
