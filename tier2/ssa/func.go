// Package ssa is the optimising compiler's intermediate form: values in static single assignment,
// in the blocks of a control-flow graph.
//
// The invariants, which Check and CheckNullTests test:
//   - The values of a block run in order, and that order is all that sequences effects.
//   - A value comes before its uses on every path. A phi uses an argument at the end of its predecessor.
//   - No operation checks its operands. An OpGuard or a branch above it has, so only a pure value may move up freely.
//   - An access to an object names an OpProof above it, which states all that the access needs of its very operands.
//   - Where a reference is stated or taken not to be null, that follows from the tests on every path there.
//   - There are no lists of uses. A replaced value becomes an OpCopy, and Func.Clean tidies up after a pass.
//   - A Func is reused: Reset makes all its values and blocks invalid.
package ssa

import (
	"math"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
)

// Func is the graph of one compilation.
type Func struct {
	Name  string
	World World
	// Entry has no predecessor. It holds the parameters and the constants, and jumps to the method's first block.
	Entry *Block
	// Blocks starts with Entry. After Analyze a block follows its dominator and all predecessors but
	// those that close a cycle, and the blocks of a loop are adjacent.
	Blocks []*Block
	// Loops is in the order of the headers, so a loop comes before those inside it.
	Loops []*Loop
	// Irreducible tells that some cycle has more than one entry.
	Irreducible bool
	// Origin is what new values get as theirs.
	Origin *jit.Origin

	analyzed             bool
	numValues, numBlocks ID
	fields               map[*class.Field]*Field
	constants            map[constantKey]*Value
	values               pool[Value]
	blocks               pool[Block]
	args                 pool[*Value]
	spareBlocks          []*Block
	spareValues          []*Value
}

// Reset empties f for the next compilation. The zero Func needs it too.
func (f *Func) Reset(name string, world World) {
	f.Name, f.World, f.Irreducible, f.Origin = name, world, false, nil
	f.Blocks, f.Loops = f.Blocks[:0], f.Loops[:0]
	f.numValues, f.numBlocks = 0, 0
	if f.constants == nil {
		f.constants, f.fields = map[constantKey]*Value{}, map[*class.Field]*Field{}
	}
	clear(f.constants)
	clear(f.fields)
	f.values.reset()
	f.blocks.reset()
	f.args.reset()
	f.Entry = f.NewBlock()
}

// NumValues bounds the ids of values.
func (f *Func) NumValues() int { return int(f.numValues) }

// NumBlocks bounds the ids of blocks.
func (f *Func) NumBlocks() int { return int(f.numBlocks) }

// NewBlock adds an empty block.
func (f *Func) NewBlock() *Block {
	b := &f.blocks.take(1)[0]
	*b = Block{
		ID: f.numBlocks, Func: f, Index: unplaced,
		Phis: b.Phis[:0], Values: b.Values[:0], Preds: b.Preds[:0], Succs: b.Succs[:0], Odds: b.Odds[:0], Children: b.Children[:0],
	}
	f.numBlocks++
	f.Blocks = append(f.Blocks, b)
	f.analyzed = false
	return b
}

// NewValue makes a value that is in no block yet. It copies args.
func (f *Func) NewValue(op Op, t Type, args ...*Value) *Value {
	v := &f.values.take(1)[0]
	*v = Value{ID: f.numValues, Op: op, Type: t, Args: f.args.take(len(args)), Origin: f.Origin}
	copy(v.Args, args)
	f.numValues++
	return v
}

// Clone makes a copy of v that is in no block yet.
func (f *Func) Clone(v *Value) *Value {
	c := f.NewValue(v.Op, v.Type, v.Args...)
	id, args := c.ID, c.Args
	*c = *v
	c.ID, c.Args, c.Block = id, args, nil
	return c
}

// constantKey makes equal constants one value.
type constantKey struct {
	op     Op
	t      Type
	aux    int64
	class  *class.Class
	method *class.Method
}

func (f *Func) constant(key constantKey) *Value {
	v := f.constants[key]
	if v == nil {
		v = f.NewValue(key.op, key.t)
		v.Aux, v.Class, v.Method = key.aux, key.class, key.method
		f.constants[key] = v
	}
	if v.Block == nil {
		f.Entry.Append(v)
	}
	return v
}

// Const returns the constant of type t with the given bits, cut to fit. Zero bits are every type's default value.
func (f *Func) Const(t Type, bits int64) *Value {
	if t.Bits() == 32 {
		bits = int64(int32(bits))
	}
	return f.constant(constantKey{op: OpConst, t: t, aux: bits})
}

// The constants of each type.

func (f *Func) Int(n int32) *Value      { return f.Const(Int, int64(n)) }
func (f *Func) Bool(b bool) *Value      { return f.Const(Int, int64(boolToInt(b))) }
func (f *Func) Long(n int64) *Value     { return f.Const(Long, n) }
func (f *Func) Float(n float32) *Value  { return f.Const(Float, int64(math.Float32bits(n))) }
func (f *Func) Double(n float64) *Value { return f.Const(Double, int64(math.Float64bits(n))) }
func (f *Func) Null() *Value            { return f.Const(Ref, 0) }
func (f *Func) Dead() *Value            { return f.constant(constantKey{op: OpDead}) }

// ClassConst returns the class word of c.
func (f *Func) ClassConst(c *class.Class) *Value {
	return f.constant(constantKey{op: OpClassConst, t: Int, class: c})
}

// MethodConst returns the Offset of m's block.
func (f *Func) MethodConst(m *class.Method) *Value {
	return f.constant(constantKey{op: OpMethodConst, t: Int, method: m})
}

// ObjectConst returns a constant object, whose class is c.
func (f *Func) ObjectConst(object jit.Constant, c *class.Class) *Value {
	v := f.constant(constantKey{op: OpObjectConst, t: Ref, aux: int64(object)})
	v.Facts = Facts{Class: c, Exact: true, NonNull: true}
	return v
}
