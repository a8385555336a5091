package codegen

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

// condition is a test that has been fused into the instruction that needs its outcome.
type condition struct {
	cond    emit.Cond
	t       emit.Type
	negated bool
	// of is an OpOverflows, OpInstanceOf or OpIsSubtype, which can only branch. It is nil for a comparison of two operands.
	of *ssa.Value
}

// fused is a condition and its operands.
type fused struct {
	condition
	list [3]operand
	n    int
}

func fuse(c condition, operands ...operand) (f fused) {
	f.condition, f.n = c, copy(f.list[:], operands)
	return f
}

func (f *fused) operands() []operand { return f.list[:f.n] }

// selectCondition returns the test that v is not zero. Unless mayBranch, it is a comparison.
func (g *Generator) selectCondition(v *ssa.Value, mayBranch bool) fused {
	// A test that is done again for each user must not take a load with it.
	negated, sole := false, v.Uses == 1
	for v.Op == ssa.OpCmp && v.Args[0].IsBool() && v.Args[1].IsConst(0) && (v.Cond == ssa.Eq || v.Cond == ssa.Ne) {
		negated, v = negated != (v.Cond == ssa.Eq), v.Args[0]
		sole = sole && v.Uses == 1
	}
	var f fused
	switch _, isRelation := relation(v); {
	case isRelation && v.IsRepeatable():
		f = g.selectComparison(v, sole)
	case mayBranch && isBranchingTest(v) && (v.Op == ssa.OpOverflows || sole && v.Block.Loop == g.block.Loop):
		f = g.selectBranchingTest(v)
	default:
		f = fuse(condition{cond: emit.NotEqual, t: emit.I32}, g.source(compared, v), constant(0))
	}
	f.negated = negated
	return f
}

func isBranchingTest(v *ssa.Value) bool {
	return v.Op == ssa.OpOverflows || v.Op == ssa.OpInstanceOf || v.Op == ssa.OpIsSubtype
}

func (g *Generator) selectBranchingTest(v *ssa.Value) fused {
	c := condition{of: v, t: machineType(v.Args[0].Type)}
	if v.Op == ssa.OpOverflows {
		return fuse(c, g.reg(v.Args[0]), g.source(machineOps[v.Aux], v.Args[1]), temp())
	}
	return g.selectTypeTest(c)
}

// relation returns the machine's name for what an OpCmp tests, if it has one.
func relation(v *ssa.Value) (emit.Cond, bool) {
	if v.Op != ssa.OpCmp {
		return 0, false
	}
	c := v.Cond
	if v.Args[0].Type.IsFloat() && c.Outcomes()&^ssa.Unordered == ssa.Ne {
		return emit.NotEqual, c&ssa.Unordered != 0
	}
	switch c {
	case ssa.Eq, ssa.Eq | ssa.Unsigned:
		return emit.Equal, true
	case ssa.Ne, ssa.Ne | ssa.Unsigned:
		return emit.NotEqual, true
	case ssa.Lt:
		return emit.Less, true
	case ssa.Le:
		return emit.LessEqual, true
	case ssa.Gt:
		return emit.Greater, true
	case ssa.Ge:
		return emit.GreaterEqual, true
	case ssa.Below, ssa.Lt | ssa.Unordered:
		return emit.Below, true
	case ssa.BelowEq, ssa.Le | ssa.Unordered:
		return emit.BelowEqual, true
	case ssa.Above, ssa.Gt | ssa.Unordered:
		return emit.Above, true
	case ssa.AboveEq, ssa.Ge | ssa.Unordered:
		return emit.AboveEqual, true
	}
	return 0, false
}

func (g *Generator) selectComparison(v *ssa.Value, mayLoad bool) fused {
	x, y := v.Args[0], v.Args[1]
	c := condition{t: machineType(x.Type)}
	c.cond, _ = relation(v)
	isEquality, op := c.cond <= emit.NotEqual, compared
	if isEquality && y.IsConst(0) && g.isPart(x, ssa.OpAnd) {
		c.cond += emit.NoBits - emit.Equal
		x, y, op = x.Args[0], x.Args[1], emit.And
	}
	source := g.source
	if mayLoad {
		source = g.sourceOrLoad
	}
	right := source(op, y)
	switch {
	case c.t.IsFloat():
	case right.mode == immediate && mayLoad && isEquality && g.canFoldLoad(x) && uint64(right.n) < 0x80:
		c.t = g.nodes[x.ID].loaded // it may be narrow
		return fuse(c, g.nodes[x.ID].address, right)
	case right.mode == immediate:
		return fuse(c, source(op, x), right)
	case right.mode != memory && mayLoad && g.canFoldLoad(x):
		return fuse(c, source(op, x), g.reg(y))
	}
	return fuse(c, g.reg(x), right)
}

// selectTest gives the outcome of a test a register.
func (g *Generator) selectTest(v *ssa.Value) {
	var f fused
	flags := regalloc.Flags(0)
	switch _, isRelation := relation(v); {
	case isRelation:
		f = g.selectComparison(v, v.Uses == 1)
	case isBranchingTest(v):
		f, flags = g.selectBranchingTest(v), regalloc.EarlyDef
	default:
		f = g.selectOddComparison(v)
	}
	g.add(instr{kind: set, cond: f.condition}, flags, g.value(v), f.operands()...)
}

// selectOddComparison handles the relations of floats that take two comparisons.
func (g *Generator) selectOddComparison(v *ssa.Value) fused {
	c, result := v.Cond, emit.NotEqual
	if c&ssa.Unordered != 0 {
		c, result = c.Negated(v.Args[0].Type), emit.Equal
	}
	less := emit.Less
	if c&ssa.Equal != 0 {
		less = emit.LessEqual
	}
	either := g.combineTests(g.newValue(emit.I32), emit.Or, less, emit.Greater, v.Args[0], v.Args[1])
	return fuse(condition{cond: result, t: emit.I32}, inReg(either), constant(0))
}

func (g *Generator) selectSelect(v *ssa.Value) {
	f := g.selectCondition(v.Args[0], false)
	yes, no := g.source(copied, v.Args[1]), g.source(copied, v.Args[2])
	if v.Type.IsFloat() {
		yes, no = g.reg(v.Args[1]), g.reg(v.Args[2])
	}
	g.add(instr{kind: choose, t: machineType(v.Type), cond: f.condition}, 0, g.value(v), f.list[0], f.list[1], yes, no)
}

// test returns a comparison with its allocated operands.
func (c condition) test(args []emit.Operand) emit.Test {
	t := emit.If(c.t, args[0], c.cond, args[1])
	if c.negated {
		return t.Not()
	}
	return t
}

func (c condition) not() condition {
	c.negated = !c.negated
	return c
}
