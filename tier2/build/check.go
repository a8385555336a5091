package build

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// A guard is a speculation: it deoptimizes unless its condition holds. A check is a test that Java requires,
// such as that for null. It starts out as a guard, so that the code has no path that throws. Once it has
// trapped at an instruction, it becomes a branch there, to code that throws.

// trapped reports whether a speculation of this kind has failed at the current instruction.
func (s *scope) trapped(reason jit.Reason) bool { return s.method.profile.Trapped(s.in.BCI, reason) }

// actionFor says what a failed speculation does to the code. One that a single odd value can break gets a few chances.
func actionFor(reason jit.Reason) jit.Action {
	switch reason {
	case jit.UnstableIf, jit.Unreached, jit.Unloaded:
		return jit.Reinterpret
	case jit.RangeCheck, jit.Intrinsic, jit.Uninitialized:
		return jit.MakeNotEntrant
	}
	return jit.MaybeRecompile
}

// guardState speculates that cond holds, and traps to state if not.
func (b *Builder) guardState(cond *ssa.Value, reason jit.Reason, state *ssa.Value) {
	var v *ssa.Value
	switch {
	case cond.IsConst(0):
		v = b.exit(ssa.OpTrap)
	case cond.Op == ssa.OpConst:
		return
	default:
		v = b.block.Add(ssa.OpGuard, ssa.Void, cond)
	}
	v.State = state
	v.Trap = jit.Trap{Reason: reason, Action: actionFor(reason)}
}

// guard speculates that cond holds. If not, the interpreter runs the current instruction.
func (b *Builder) guard(cond *ssa.Value, reason jit.Reason) {
	if !holds(cond) {
		b.guardState(cond, reason, b.stateBefore())
	}
}

// holds reports whether cond is the constant true.
func holds(cond *ssa.Value) bool { return cond.Op == ssa.OpConst && cond.Aux != 0 }

// trap leaves the current instruction to the interpreter.
func (b *Builder) trap(reason jit.Reason) { b.guard(b.f.Bool(false), reason) }

// link resolves the current instruction, or else traps so that the interpreter does.
func (b *Builder) link() (jit.Link, bool) {
	link, ok := b.view.Link(b.method.Method, b.in.BCI)
	switch {
	case ok:
	case link.Needs != nil && link.Needs.State() >= layout.Initializing:
		// Its initialiser is running, or has failed. The runtime decides each time, until there can be better code.
		state := b.loadMeta(layout.Int, b.f.ClassConst(link.Needs), classState)
		state.Alias = ssa.AnyMemory
		b.guard(b.block.Cmp(ssa.Ne, state, b.f.Int(int32(layout.Initialized))), jit.Uninitialized)
		b.linkSlowly()
		return link, true
	case !b.trapped(jit.Unloaded):
		b.trap(jit.Unloaded)
	default: // it may fail every time, and then it must not trap every time
		b.linkSlowly()
		b.trap(jit.Unloaded)
	}
	return link, ok
}

// linkSlowly has the runtime resolve the current instruction, which may throw.
func (b *Builder) linkSlowly() {
	b.helper(layout.HelperLink, ssa.Void, b.f.MethodConst(b.method.Method), b.f.Int(int32(b.in.BCI)))
	b.mayThrow(true)
}

// check throws unless ok holds. thrower is the helper that makes the exception from args.
func (b *Builder) check(ok *ssa.Value, reason jit.Reason, thrower layout.Helper, args ...*ssa.Value) {
	if holds(ok) || !b.trapped(reason) {
		b.guard(ok, reason)
		return
	}
	const failureOdds = 1e-3
	passed, failed := b.split(ok, 1-failureOdds)
	count := b.count
	b.block, b.count = failed, count*failureOdds
	b.throwImplicit(thrower, args)
	b.block, b.count = passed, count
}

func (b *Builder) isNotNull(x *ssa.Value) *ssa.Value {
	if x.Facts.NonNull {
		return b.f.Bool(true)
	}
	return b.block.Cmp(ssa.Ne, x, b.f.Null())
}

// nullCheck throws if x is null, and returns it known not to be.
func (b *Builder) nullCheck(x *ssa.Value) *ssa.Value {
	if x.Facts.NonNull {
		return x
	}
	b.check(b.isNotNull(x), jit.NullCheck, layout.HelperThrowNullPointer)
	return b.assume(x, ssa.Facts{NonNull: true})
}

// guardNotNull speculates that x is not null, and returns it known not to be.
func (b *Builder) guardNotNull(x *ssa.Value, reason jit.Reason) *ssa.Value {
	b.guard(b.isNotNull(x), reason)
	return b.assume(x, ssa.Facts{NonNull: true})
}

// rangeCheck throws unless index is within an array that is not null.
func (b *Builder) rangeCheck(array, index *ssa.Value) {
	length := b.length(array)
	b.check(b.block.Cmp(ssa.Below, index, length), jit.RangeCheck, layout.HelperThrowIndex, index, length)
}
