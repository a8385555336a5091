package bytecode

import (
	"iter"
	"slices"
)

// Liveness is a backward dataflow problem. A local is live before an instruction that reads it, and dead
// before one that only writes it. What a handler needs is live throughout the blocks that it covers.
// Only the sets at the starts of blocks are kept; the others are found by a walk back from a block's end.

// Liveness tells which locals may still be read, by the code that follows or by its handlers.
// Both slots of a long or double are live together.
type Liveness struct {
	graph    *Graph
	words    int
	entries  Bits     // the locals live at each block's start, words words per block
	accesses []access // every use of a local, in bytecode order
	first    []int32  // where each block's accesses begin; one more than there are blocks
}

// An access is a load, store or iinc.
type access struct {
	bci   int32
	local uint16
	wide  bool // it is of a long or a double
	reads bool
}

func (a access) touches(local int) bool {
	return int(a.local) == local || a.wide && int(a.local)+1 == local
}

// NewLiveness analyses a graph that has no subroutines.
func NewLiveness(g *Graph) *Liveness {
	l := &Liveness{graph: g, words: wordsFor(g.Code.MaxLocals), first: make([]int32, len(g.Blocks)+1)}
	l.entries = make(Bits, l.words*len(g.Blocks))
	l.collectAccesses()
	live := l.NewSet()
	for {
		changed := false
		for _, b := range slices.Backward(g.Order) {
			l.Within(b, b.Start, live)
			changed = l.AtEntry(b).Union(live) || changed
		}
		if !changed || !g.HasLoops { // without loops, one pass sees each block after its successors
			return l
		}
	}
}

func (l *Liveness) collectAccesses() {
	g := l.graph
	l.accesses = make([]access, 0, len(g.Code.Bytes)/3)
	for i := range g.Blocks {
		for in := range g.Instructions(&g.Blocks[i]) {
			if in.Op.ReadsLocal() || in.Op.WritesLocal() {
				l.accesses = append(l.accesses, access{
					bci:   int32(in.BCI),
					local: uint16(in.Operand),
					wide:  in.Op.LocalSlots() == 2,
					reads: in.Op.ReadsLocal(),
				})
			}
		}
		l.first[i+1] = int32(len(l.accesses))
	}
}

func (l *Liveness) accessesOf(b *Block) []access {
	return l.accesses[l.first[b.Index]:l.first[b.Index+1]]
}

// NewSet returns a set of the size that Before fills.
func (l *Liveness) NewSet() Bits { return make(Bits, l.words) }

// AtEntry returns the locals live at the start of b. The caller must not change the set.
func (l *Liveness) AtEntry(b *Block) Bits { return l.entries[b.Index*l.words:][:l.words] }

// Before sets live to the locals that are live before the instruction at bci.
func (l *Liveness) Before(bci int, live Bits) { l.Within(l.graph.BlockAt(bci), bci, live) }

// Within is Before for a caller that knows the block. With bci = b.End it gives the locals that
// b's successors and handlers need.
func (l *Liveness) Within(b *Block, bci int, live Bits) {
	clear(live)
	for _, to := range b.Succs {
		live.Union(l.AtEntry(to))
	}
	accesses := l.accessesOf(b)
	for i := len(accesses) - 1; i >= 0 && int(accesses[i].bci) >= bci; i-- {
		a := accesses[i]
		live.Set(int(a.local), a.reads)
		if a.wide {
			live.Set(int(a.local)+1, a.reads)
		}
	}
	for _, c := range b.Catches {
		live.Union(l.AtEntry(c.Block))
	}
}

// LastUses returns the bcis of the loads, stores and increments after which their local is dead.
func (l *Liveness) LastUses() Bits {
	last, live, caught := NewBits(len(l.graph.Code.Bytes)), l.NewSet(), l.NewSet()
	for _, b := range l.graph.Order {
		l.Within(b, b.End, live)
		clear(caught)
		for _, c := range b.Catches {
			caught.Union(l.AtEntry(c.Block))
		}
		for _, a := range slices.Backward(l.accessesOf(b)) {
			last.Set(int(a.bci), !live.Has(int(a.local)) && !caught.Has(int(a.local)))
			live.Set(int(a.local), a.reads)
		}
	}
	return last
}

// TypesAtEntry yields each local that is live at the start of b, with its type in the letters of Op.Effect.
// It leaves out the second slot of a long or a double.
func (l *Liveness) TypesAtEntry(b *Block) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		secondSlot := -1
		for local := range l.AtEntry(b).All {
			if local == secondSlot {
				continue
			}
			letter := l.typeAt(b, local)
			if letter == 'J' || letter == 'D' {
				secondSlot = local + 1
			}
			if !yield(local, letter) {
				return
			}
		}
	}
}

// typeAt returns the type of a local that is live at the start of a block. It searches breadth first
// for an instruction that reads the local.
func (l *Liveness) typeAt(from *Block, local int) byte {
	seen := NewBits(len(l.graph.Blocks))
	for work := []*Block{from}; ; work = work[1:] {
		b := work[0]
		if seen.Has(b.Index) || !l.AtEntry(b).Has(local) {
			continue
		}
		seen.Add(b.Index)
		accesses := l.accessesOf(b)
		i := slices.IndexFunc(accesses, func(a access) bool { return a.touches(local) })
		if i < 0 {
			work = append(work, b.Succs...)
		} else if accesses[i].reads {
			op := Decode(l.graph.Code.Bytes, int(accesses[i].bci)).Op
			if op == Iinc {
				return 'I'
			}
			_, push := op.Effect()
			return push[0]
		}
		for _, c := range b.Catches {
			work = append(work, c.Block)
		}
	}
}
