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
	// Odds holds the probability of each successor: the share of the block's runs that goes there.
	Odds  []float32
	Cases []Case // in the order of their keys

	// Func.Analyze sets the rest.

	Index    int32    // the place in Func.Blocks
	Freq     float32  // the runs for each entry to the method
	Idom     *Block   // the immediate dominator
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

// If ends b with a branch. odds is the probability that cond is not zero.
func (b *Block) If(cond *Value, then, otherwise *Block, odds float32) {
	b.Kind, b.Control = BlockIf, cond
	b.AddEdge(then, odds)
	b.AddEdge(otherwise, 1-odds)
}

// Try ends b, whose last value may throw. odds is the probability that it does.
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
	b.Kind, b.Control, b.Cases = BlockGoto, nil, nil
	b.Succs, b.Odds = b.Succs[:0], b.Odds[:0]
}

// KeepOnly turns b into a jump to its successor i.
func (b *Block) KeepOnly(i int) {
	kept := b.Succs[i]
	for _, s := range b.Succs {
		if s != kept {
			s.removePred(b)
		}
	}
	b.clearEnding()
	b.Succs = append(b.Succs, kept)
	b.Odds = append(b.Odds, 1)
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
	b.Succs[i], other.Succs[j] = y, x
	b.Func.analyzed = false
}

// SplitEdge puts a new, empty block on the edge to successor i.
func (b *Block) SplitEdge(i int) *Block {
	to, mid := b.Succs[i], b.Func.NewBlock()
	b.Succs[i] = mid
	to.Preds[to.PredIndex(b)] = mid
	mid.Preds = append(mid.Preds, b)
	mid.Succs = append(mid.Succs, to)
	mid.Odds = append(mid.Odds, 1)
	mid.Freq = b.Freq * b.Odds[i]
	return mid
}

// SplitCriticalEdges splits each edge from a block with several successors to one with several predecessors,
// so that every edge has a block for code of its own. It leaves f analysed.
func (f *Func) SplitCriticalEdges() {
	for _, b := range f.Blocks {
		for i, s := range b.Succs {
			if len(b.Succs) > 1 && len(s.Preds) > 1 {
				b.SplitEdge(i)
			}
		}
	}
	f.Analyze()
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
	b.Succs = append(b.Succs[:0], from.Succs...)
	b.Odds = append(b.Odds[:0], from.Odds...)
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

// Add appends a new value to b. Unlike Emit, it does not simplify it.
func (b *Block) Add(op Op, t Type, args ...*Value) *Value {
	return b.Append(b.Func.NewValue(op, t, args...))
}

// Guard emits a trap to state for when cond is zero, unless it never is.
func (b *Block) Guard(cond, state *Value, trap jit.Trap) {
	if cond.Op == OpConst && cond.Aux != 0 {
		return
	}
	v := b.Add(OpGuard, Void, cond)
	v.State, v.Trap = state, trap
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

// CodeSize estimates the instructions of the blocks.
func CodeSize(blocks ...*Block) (size int) {
	const heavy = 10
	for _, b := range blocks {
		size += len(b.Succs) - 1
		for _, v := range b.Values {
			switch {
			case v.Op.IsAnnotation(), v.Op == OpPoll:
			case v.MayReachSafepoint():
				size += heavy
			default:
				size++
			}
		}
	}
	return size
}

// All yields the phis and then the values.
func (b *Block) All(yield func(*Value) bool) {
	for _, list := range [...][]*Value{b.Phis, b.Values} {
		for _, v := range list {
			if !yield(v) {
				return
			}
		}
	}
}

// SuccFor returns the index of the successor that a switch takes for key.
func (b *Block) SuccFor(key int32) int {
	if i := slices.IndexFunc(b.Cases, func(c Case) bool { return c.Key == key }); i >= 0 {
		return int(b.Cases[i].Succ)
	}
	return 0
}
