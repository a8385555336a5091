package tier1

import (
	"cmp"
	"unsafe"

	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

// conditions are those of ifeq to ifle, and of if_icmpeq to if_icmple.
var conditions = [...]emit.Cond{emit.Equal, emit.NotEqual, emit.Less, emit.GreaterEqual, emit.Greater, emit.LessEqual}

// holds reports whether a comparison that came out as sign satisfies cond.
func holds(cond emit.Cond, sign int) bool {
	return [...]bool{emit.Equal: sign == 0, emit.NotEqual: sign != 0, emit.Less: sign < 0,
		emit.GreaterEqual: sign >= 0, emit.Greater: sign > 0, emit.LessEqual: sign <= 0}[cond]
}

// branchOnOne compiles a comparison with zero or null.
func (c *Compiler) branchOnOne(cond emit.Cond) {
	first := c.top - 1
	x := c.slots[first]
	switch {
	case c.irreducible:
	case x.is(constant):
		c.branchKnown(first, holds(cond, cmp.Compare(x.bits, 0)))
		return
	case x.is(nonNull):
		c.branchKnown(first, cond == emit.NotEqual)
		return
	}
	checked := emit.NoReg
	if x.kind == layout.Reference && x.inReg() && !x.is(nonNull|constant) {
		checked = x.reg
	}
	c.branch(first, emit.If(emit.I32, c.operand(first), cond, emit.Imm(0)), checked)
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

// compare compiles lcmp and its like, and the branch after it if there is one. It reports whether control falls through.
func (c *Compiler) compare(k layout.Kind, unordered int) bool {
	second := c.top - k.Slots()
	first := second - k.Slots()
	if c.in.Next < c.scope.block.End {
		if next := bc.Decode(c.scope.method.code.Bytes, c.in.Next); next.Op >= bc.Ifeq && next.Op <= bc.Ifle {
			c.in = next
			cond := conditions[next.Op-bc.Ifeq]
			if k.IsFloat() && cond > emit.NotEqual && holds(cond, unordered) {
				cond = emit.If(emit.F64, emit.Operand{}, conditions[next.Op.Negate()-bc.Ifeq], emit.Operand{}).Not().Cond
			}
			c.branchOnTwo(first, second, cond)
			return false
		}
	}
	y, x := c.operand(second), c.reg(first)
	c.e.Compare(emit.TypeOf(k), c.result(first, layout.Int, emit.R(x)), x, y, unordered)
	return true
}

// branchCounters returns the counters of the current branch, or zeros.
func (c *Compiler) branchCounters() (taken, notTaken layout.Offset) {
	if at := c.counters(); at != 0 {
		return at + layout.Offset(unsafe.Offsetof(layout.BranchProfile{}.Taken)), at + layout.Offset(unsafe.Offsetof(layout.BranchProfile{}.NotTaken))
	}
	return 0, 0
}

func (c *Compiler) branchKnown(first int, taken bool) {
	c.popTo(first)
	counter, other := c.branchCounters()
	to := c.in.Operand
	if !taken {
		counter, to = other, c.in.Next
	}
	c.count(counter)
	c.jump(c.targetAt(to))
}

// branch ends the block with a conditional branch whose operands start at slot first. If the test
// compares a register with null, checked is that register.
func (c *Compiler) branch(first int, test emit.Test, checked emit.Reg) {
	learn := func(null bool) {
		if checked != emit.NoReg {
			c.setNonNull(checked, !null)
		}
	}
	if c.in.Operand == c.in.Next {
		c.branchKnown(first, false)
		return
	}
	c.popTo(first)
	t := c.targetAt(c.in.Operand)
	taken, notTaken := c.branchCounters()
	if t.edges > 1 {
		c.prepare(t) // before anything is learnt, since it may copy the register
	} else {
		t.counter, taken = taken, 0
	}
	learn(test.Cond == emit.Equal)
	c.prepare(t)
	if moves := c.match(t); moves || taken != 0 {
		skip := c.e.NewLabel()
		c.e.Branch(test.Not(), skip)
		c.count(taken)
		c.e.FlushMoves()
		c.e.Jump(t.point().label)
		c.e.Bind(skip)
	} else {
		c.e.Branch(test, t.point().label)
	}
	learn(test.Cond != emit.Equal)
	c.count(notTaken)
	c.pinned = 0
	c.jump(&c.scope.targets[c.scope.block.Index+1])
}
