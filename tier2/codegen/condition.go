package codegen

import (
	"math"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

// condition is a test that has been fused into the instruction that needs its outcome.
type condition struct {
	cond    emit.Cond
	t       emit.Type
	negated bool
	// of is an OpOverflows, OpInstanceOf or OpIsSubtype, which can only branch.
	// It is nil for a comparison of two operands.
	of *ssa.Value
}

// fused is a condition and its operands.
type fused struct {
	condition
	list [3]operand
	n    int
}

func fuse(c condition, operands ...operand) fused {
	f := fused{condition: c}
	f.n = copy(f.list[:], operands)
	return f
}

func (f *fused) operands() []operand { return f.list[:f.n] }

// selectCondition returns the test that v is not zero. Unless mayBranch, it is a comparison.
func (g *Generator) selectCondition(v *ssa.Value, mayBranch bool) fused {
	// A test with other users is done again for each, and so must not absorb a load.
	negated, onlyUser := false, v.Uses == 1
	for v.ComparesTestWithZero() {
		if v.Cond == ssa.Eq {
			negated = !negated
		}
		v = v.Args[0]
		onlyUser = onlyUser && v.Uses == 1
	}
	// A type test is too long to repeat, or to pull into a loop.
	worthFusing := v.Op == ssa.OpOverflows || onlyUser && v.Block.Loop == g.block.Loop
	var f fused
	switch _, isRelation := relation(v); {
	case isRelation && v.IsRepeatable():
		f = g.selectComparison(v, onlyUser)
	case mayBranch && isBranchingTest(v) && worthFusing:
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

// selectComparison takes an OpCmp that has a relation. With mayLoad, one of its operands may be in memory.
func (g *Generator) selectComparison(v *ssa.Value, mayLoad bool) fused {
	x, y := v.Args[0], v.Args[1]
	c := condition{t: machineType(x.Type)}
	c.cond, _ = relation(v)
	isEquality := c.cond == emit.Equal || c.cond == emit.NotEqual
	op := compared
	if isEquality && y.IsConst(0) && g.canAbsorb(x, ssa.OpAnd) {
		c.cond += emit.NoBits - emit.Equal // a bit test, whose two conditions are in the same order
		x, y, op = x.Args[0], x.Args[1], emit.And
	}
	source := g.source
	if mayLoad {
		source = g.sourceOrLoad
	}
	right := source(op, y)
	if c.t.IsFloat() {
		return fuse(c, g.reg(x), right)
	}
	leftInMemory := mayLoad && g.canFoldLoad(x)
	switch {
	case leftInMemory && right.mode == immediate && isEquality && uint64(right.n) <= math.MaxInt8:
		c.t = g.nodes[x.ID].loaded // so small a constant equals a narrow value however that is widened
		return fuse(c, g.nodes[x.ID].address, right)
	case right.mode == immediate:
		return fuse(c, source(op, x), right)
	case leftInMemory && right.mode != memory:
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
		f = g.selectTwoComparisons(v)
	}
	g.add(instr{kind: set, cond: f.condition}, flags, g.value(v), f.operands()...)
}

// selectTwoComparisons handles the relations of floats that take two comparisons.
func (g *Generator) selectTwoComparisons(v *ssa.Value) fused {
	c, result := v.Cond, emit.NotEqual
	if c&ssa.Unordered != 0 {
		c, result = c.Negated(v.Args[0].Type), emit.Equal
	}
	less := emit.Less
	if c&ssa.Equal != 0 {
		less = emit.LessEqual
	}
	either := g.newValue(emit.I32)
	g.combineTests(either, emit.Or, less, emit.Greater, v.Args[0], v.Args[1])
	return fuse(condition{cond: result, t: emit.I32}, inReg(either), constant(0))
}

func (g *Generator) selectSelect(v *ssa.Value) {
	f := g.selectCondition(v.Args[0], false)
	yes, no := g.source(copied, v.Args[1]), g.source(copied, v.Args[2])
	if v.Type.IsFloat() {
		yes, no = g.reg(v.Args[1]), g.reg(v.Args[2])
	}
	in := instr{kind: choose, t: machineType(v.Type), cond: f.condition}
	g.add(in, 0, g.value(v), f.list[0], f.list[1], yes, no)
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

func (g *Generator) selectThreeWay(v *ssa.Value) {
	x, y, t := v.Args[0], v.Args[1], machineType(v.Args[0].Type)
	if !v.Cond.IsUnsigned() {
		g.add(instr{kind: threeWay, t: t, origin: v}, 0, g.value(v), g.reg(x), g.source(compared, y))
		return
	}
	g.combineTests(g.value(v), emit.Sub, emit.Above, emit.Below, x, y)
}

// combineTests defines def as op of two relations between x and y, each 1 or 0.
func (g *Generator) combineTests(def regalloc.Value, op emit.Op, first, second emit.Cond, x, y *ssa.Value) {
	test := func(c emit.Cond) operand {
		in := instr{kind: set, cond: condition{cond: c, t: machineType(x.Type)}}
		return inReg(g.add(in, 0, g.newValue(emit.I32), g.reg(x), g.source(compared, y)))
	}
	a := test(first)
	b := test(second)
	g.add(instr{kind: binary, op: op, t: emit.I32}, regalloc.InPlace, def, a, b)
}
