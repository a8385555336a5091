package tier1

import (
	"cmp"

	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

// conditions are those of ifeq to ifle, and of if_icmpeq to if_icmple.
var conditions = [...]emit.Cond{emit.Equal, emit.NotEqual, emit.Less, emit.GreaterEqual, emit.Greater, emit.LessEqual}

// holds reports whether a comparison that came out as sign satisfies cond.
func holds(cond emit.Cond, sign int) bool {
	switch cond {
	case emit.Equal:
		return sign == 0
	case emit.NotEqual:
		return sign != 0
	case emit.Less:
		return sign < 0
	case emit.GreaterEqual:
		return sign >= 0
	case emit.Greater:
		return sign > 0
	}
	return sign <= 0
}

// branchOnOne compiles a comparison with zero or null.
func (c *Compiler) branchOnOne(cond emit.Cond) {
	first := c.top - 1
	x := c.slots[first]
	mayFold := !c.irreducible
	switch {
	case mayFold && x.is(constant):
		c.branchKnown(first, holds(cond, cmp.Compare(x.bits, 0)))
	case mayFold && x.is(nonNull):
		c.branchKnown(first, cond == emit.NotEqual)
	default:
		nullTested := emit.NoReg
		if x.kind == layout.Reference && x.inReg() && !x.is(nonNull|constant) {
			nullTested = x.reg
		}
		c.branch(first, emit.If(emit.I32, c.operand(first), cond, emit.Imm(0)), nullTested)
	}
}

// branchOnTwo compiles a comparison of the values in two slots.
func (c *Compiler) branchOnTwo(first, second int, cond emit.Cond) {
	x, y := c.slots[first], c.slots[second]
	if x.is(constant) && y.is(constant) && !x.kind.IsFloat() && !c.irreducible {
		c.branchKnown(first, holds(cond, cmp.Compare(x.bits, y.bits)))
		return
	}
	right := c.operand(second)
	c.branch(first, emit.If(x.machineType(), emit.R(c.reg(first)), cond, right), emit.NoReg)
}

// compare compiles lcmp, fcmpl and their like, whose result is unordered if an operand is NaN. An if that
// follows is fused with it. It reports whether control goes on to the next instruction.
func (c *Compiler) compare(k layout.Kind, unordered int) bool {
	second := c.top - k.Slots()
	first := second - k.Slots()
	if c.in.Next < c.scope.block.End {
		next := bc.Decode(c.scope.method.code.Bytes, c.in.Next)
		if next.Op >= bc.Ifeq && next.Op <= bc.Ifle {
			c.in = next
			c.branchOnTwo(first, second, fusedCondition(next.Op, k, unordered))
			return false
		}
	}
	y := c.operand(second)
	x := c.reg(first)
	dst := c.result(first, layout.Int, emit.R(x))
	c.e.Compare(emit.TypeOf(k), dst, x, y, unordered)
	return true
}

// fusedCondition returns the condition on a comparison's operands under which the if after it is taken.
func fusedCondition(branch bc.Op, k layout.Kind, unordered int) emit.Cond {
	cond := conditions[branch-bc.Ifeq]
	isOrdering := cond != emit.Equal && cond != emit.NotEqual
	if !k.IsFloat() || !isOrdering || !holds(cond, unordered) {
		return cond
	}
	// NaN takes the branch, though it satisfies no ordering. So "less" must become "not greater or equal".
	opposite := emit.Test{Type: emit.F64, Cond: conditions[branch.Negate()-bc.Ifeq]}
	return opposite.Not().Cond
}

// branchCounters returns the counters of the current branch, or zeros.
func (c *Compiler) branchCounters() (taken, notTaken layout.Offset) {
	profile := c.counters()
	if profile == 0 {
		return 0, 0
	}
	return profile + takenCount, profile + notTakenCount
}

// branchKnown ends the block with an if whose outcome is known, and whose operands start at slot first.
func (c *Compiler) branchKnown(first int, taken bool) {
	c.popTo(first)
	takenCounter, notTakenCounter := c.branchCounters()
	if taken {
		c.count(takenCounter)
		c.jump(c.targetAt(c.in.Operand))
	} else {
		c.count(notTakenCounter)
		c.jump(c.targetAt(c.in.Next))
	}
}

// branch ends the block with a conditional branch whose operands start at slot first. If the test
// compares a register with null, nullTested is that register, and each arm learns the outcome.
func (c *Compiler) branch(first int, test emit.Test, nullTested emit.Reg) {
	if c.in.Operand == c.in.Next {
		c.branchKnown(first, false)
		return
	}
	c.popTo(first)
	t := c.targetAt(c.in.Operand)
	takenCounter, notTakenCounter := c.branchCounters()
	if t.edges > 1 {
		c.defineEntry(t) // before anything is learnt, since it may copy the register
	} else { // the target can count for its only edge, which spares that a detour
		t.counter = takenCounter
		takenCounter = 0
	}

	if nullTested != emit.NoReg {
		c.setNonNull(nullTested, test.Cond != emit.Equal)
	}
	c.defineEntry(t)
	hasMoves := c.addEdgeMoves(t)
	if hasMoves || takenCounter != 0 {
		notTaken := c.e.NewLabel()
		c.e.Branch(test.Not(), notTaken)
		c.count(takenCounter)
		c.e.FlushMoves()
		c.e.Jump(t.destination().label)
		c.e.Bind(notTaken)
	} else {
		c.e.Branch(test, t.destination().label)
	}

	if nullTested != emit.NoReg {
		c.setNonNull(nullTested, test.Cond == emit.Equal)
	}
	c.count(notTakenCounter)
	c.fallThrough()
}
