package ssa

import (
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

	analyzed             bool // no edge has changed since Analyze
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
		// The lists keep their memory from an earlier compilation.
		Phis: b.Phis[:0], Values: b.Values[:0], Children: b.Children[:0],
		Preds: b.Preds[:0], Succs: b.Succs[:0], Odds: b.Odds[:0],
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

// World reads the running program's constants for the simplifier.
type World interface {
	// Fold returns the constant that a load or an OpLength gives, or nil. Every argument is a constant, and none is null.
	Fold(f *Func, v *Value) *Value
}
