package ssa

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
)

// BlockKind is how a block ends.
type BlockKind uint8

// The kinds of block.
const (
	// BlockGoto has one successor.
	BlockGoto BlockKind = iota
	// BlockIf goes to Succs[0] if the Int Control is not zero, and else to Succs[1].
	BlockIf
	// BlockSwitch goes to the successor of the case whose key is the Int Control, and else to Succs[0].
	BlockSwitch
	// BlockTry goes to Succs[1] if its last value throws, and else to Succs[0]. Neither has another
	// predecessor. Succs[1] starts with OpCatch, and cannot use the last value.
	// A value that throws anywhere else leaves the method.
	BlockTry
	// BlockExit has no successor. Its last value never completes.
	BlockExit
)

var blockKindNames = [...]string{"Goto", "If", "Switch", "Try", "Exit"}

func (k BlockKind) String() string { return blockKindNames[k] }

// Case is an arm of a switch.
type Case struct {
	Key  int32
	Succ int32 // an index into Succs
}

// Block is a run of values that execute in order. At most one edge joins two blocks.
type Block struct {
	ID      ID
	Kind    BlockKind
	Func    *Func
	Phis    []*Value
	Values  []*Value
	Control *Value
	Preds   []*Block
	Succs   []*Block
	// Odds holds, for each successor, the share of the block's runs that goes there.
	Odds  []float32
	Cases []Case // in the order of their keys

	// Func.Analyze sets the rest.

	Index    int32   // the place in Func.Blocks
	Freq     float32 // the runs for each entry to the method
	Idom     *Block
	Children []*Block // in the dominator tree, in the order of Func.Blocks
	Loop     *Loop    // the innermost that holds the block, or nil

	first, last int32 // the span of the subtree in a walk of the dominator tree
}

// Last returns the block's last value.
func (b *Block) Last() *Value { return b.Values[len(b.Values)-1] }

// Dominates reports whether every path to c passes b. A block dominates itself.
func (b *Block) Dominates(c *Block) bool { return b.first <= c.first && c.first <= b.last }

// IsHeader reports whether b heads a loop.
func (b *Block) IsHeader() bool { return b.Loop != nil && b.Loop.Header == b }

// PredIndex is the place of pred in Preds, and so of its argument in each phi.
func (b *Block) PredIndex(pred *Block) int { return slices.Index(b.Preds, pred) }

// Goto ends b with a jump. The caller gives the phis of to their argument, as after every new edge.
func (b *Block) Goto(to *Block) {
	b.Kind = BlockGoto
	b.AddEdge(to, 1)
}

// If ends b with a branch. odds is the share of runs in which cond is not zero.
func (b *Block) If(cond *Value, then, otherwise *Block, odds float32) {
	b.Kind, b.Control = BlockIf, cond
	b.AddEdge(then, odds)
	b.AddEdge(otherwise, 1-odds)
}

// Try ends b, whose last value may throw. odds is the share of runs in which it does.
func (b *Block) Try(normal, handler *Block, odds float32) {
	b.Kind = BlockTry
	b.AddEdge(normal, 1-odds)
	b.AddEdge(handler, odds)
}

// Exit ends b, whose last value never completes.
func (b *Block) Exit() { b.Kind = BlockExit }

// AddEdge gives b one more successor.
func (b *Block) AddEdge(to *Block, odds float32) {
	b.Succs = append(b.Succs, to)
	b.Odds = append(b.Odds, odds)
	to.Preds = append(to.Preds, b)
	b.Func.analyzed = false
}

// removePred forgets the edge from pred, and its phi arguments.
func (b *Block) removePred(pred *Block) {
	i := b.PredIndex(pred)
	b.Preds = slices.Delete(b.Preds, i, i+1)
	for _, phi := range b.Phis {
		if phi.Op == OpPhi {
			phi.Args = slices.Delete(phi.Args, i, i+1)
		}
	}
	b.Func.analyzed = false
}

// Detach removes all of b's successors, so that it can be ended afresh.
func (b *Block) Detach() {
	for _, s := range b.Succs {
		s.removePred(b)
	}
	b.clearEnding()
}

func (b *Block) clearEnding() {
	b.Kind, b.Succs, b.Odds, b.Cases, b.Control = BlockGoto, b.Succs[:0], b.Odds[:0], nil, nil
}

// KeepOnly turns b into a jump to its successor i.
func (b *Block) KeepOnly(i int) {
	kept := b.Succs[i]
	for _, s := range b.Succs {
		if s != kept {
			s.removePred(b)
		}
	}
	b.Kind, b.Cases, b.Control = BlockGoto, nil, nil
	b.Succs, b.Odds = append(b.Succs[:0], kept), append(b.Odds[:0], 1)
}

// Redirect points b's edge i at another block, as its last predecessor.
func (b *Block) Redirect(i int, to *Block) {
	b.Succs[i].removePred(b)
	b.Succs[i] = to
	to.Preds = append(to.Preds, b)
}

// SwapSuccessors exchanges where b's edge i and other's edge j lead. The phis there keep their arguments.
func (b *Block) SwapSuccessors(i int, other *Block, j int) {
	x, y := b.Succs[i], other.Succs[j]
	x.Preds[x.PredIndex(b)], y.Preds[y.PredIndex(other)] = other, b
	b.Succs[i], other.Succs[j], b.Func.analyzed = y, x, false
}

// SplitEdge puts a new, empty block on the edge to successor i.
func (b *Block) SplitEdge(i int) *Block {
	to, mid := b.Succs[i], b.Func.NewBlock()
	b.Succs[i], to.Preds[to.PredIndex(b)] = mid, mid
	mid.Preds, mid.Succs, mid.Odds = append(mid.Preds, b), append(mid.Succs, to), append(mid.Odds, 1)
	mid.Freq = b.Freq * b.Odds[i]
	return mid
}

// SplitAt moves the values from i on, and b's ending, to a new block. It leaves b without an ending.
func (b *Block) SplitAt(i int) *Block {
	rest := b.Func.NewBlock()
	rest.Freq = b.Freq
	for _, v := range b.Values[i:] {
		rest.Append(v)
	}
	b.Values = b.Values[:i]
	rest.TakeEnding(b)
	return rest
}

// TakeEnding moves the ending of from to b, which has none.
func (b *Block) TakeEnding(from *Block) {
	b.Kind, b.Control, b.Cases = from.Kind, from.Control, from.Cases
	b.Succs, b.Odds = append(b.Succs[:0], from.Succs...), append(b.Odds[:0], from.Odds...)
	for _, s := range b.Succs {
		s.Preds[s.PredIndex(from)] = b
	}
	from.clearEnding()
	b.Func.analyzed = false
}

// Append puts v at the end of b. Whoever moves a value drops it from its old block's list.
func (b *Block) Append(v *Value) *Value {
	v.Block = b
	b.Values = append(b.Values, v)
	return v
}

// Add appends a new value to b, as it is.
func (b *Block) Add(op Op, t Type, args ...*Value) *Value {
	return b.Append(b.Func.NewValue(op, t, args...))
}

// Guard emits a trap to state for when cond is zero, unless it never is.
func (b *Block) Guard(cond, state *Value, trap jit.Trap) {
	if cond.Op != OpConst || cond.Aux == 0 {
		v := b.Add(OpGuard, Void, cond)
		v.State, v.Trap = state, trap
	}
}

// NewPhi gives b a phi.
func (b *Block) NewPhi(t Type, args ...*Value) *Value {
	phi := b.Func.NewValue(OpPhi, t, args...)
	phi.Block = b
	b.Phis = append(b.Phis, phi)
	return phi
}

// GotoWith ends b with a jump, and gives each phi of to its value.
func (b *Block) GotoWith(to *Block, values []*Value) {
	b.Goto(to)
	for i, phi := range to.Phis {
		phi.Args = append(phi.Args, values[i])
	}
}

// AsUnsigned emits the unsigned v as an integer of type t.
func (b *Block) AsUnsigned(v *Value, t Type) *Value {
	if v.Type == Int && t == Long {
		return b.Unary(OpZeroExtend, t, v)
	}
	return b.Unary(OpConvert, t, v)
}

// CodeSize estimates the instructions of the blocks.
func CodeSize(blocks ...*Block) (size int) {
	const heavy = 10
	for _, b := range blocks {
		size += len(b.Succs) - 1
		for _, v := range b.Values {
			switch {
			case v.Op.IsAnnotation(), v.Op == OpPoll:
			case v.Op.NeedsState() && v.Op != OpGuard:
				size += heavy
			default:
				size++
			}
		}
	}
	return size
}
