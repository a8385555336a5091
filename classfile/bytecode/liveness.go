package bytecode

import "slices"

// Liveness tells which locals may still be read, by the code that follows or by its handlers.
// Both slots of a long or double are live together.
type Liveness struct {
	graph    *Graph
	words    int
	entries  Bits     // the locals live at each block's start, words words per block
	accesses []access // every use of a local, in bytecode order
	first    []int32  // where each block's accesses begin; one more than there are blocks
}

type access struct {
	bci   int32
	local uint16
	wide  bool
	reads bool
}

// NewLiveness analyses a graph that has no subroutines.
func NewLiveness(g *Graph) *Liveness {
	l := &Liveness{graph: g, words: wordsFor(g.Code.MaxLocals), first: make([]int32, len(g.Blocks)+1)}
	l.entries = make(Bits, l.words*len(g.Blocks))
	l.accesses = make([]access, 0, len(g.Code.Bytes)/3)
	for i := range g.Blocks {
		for bci := g.Blocks[i].Start; bci < g.Blocks[i].End; {
			in := Decode(g.Code.Bytes, bci)
			if in.Op.ReadsLocal() || in.Op.WritesLocal() {
				l.accesses = append(l.accesses, access{int32(bci), uint16(in.Operand), in.Op.LocalSlots() == 2, in.Op.ReadsLocal()})
			}
			bci = in.Next
		}
		l.first[i+1] = int32(len(l.accesses))
	}
	live := l.NewSet()
	for changed := true; changed; changed = changed && g.HasLoops {
		changed = false
		for i := len(g.Order) - 1; i >= 0; i-- {
			b := g.Order[i]
			l.Within(b, b.Start, live)
			changed = l.AtEntry(b).Union(live) || changed
		}
	}
	return l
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
	accesses := l.accesses[l.first[b.Index]:l.first[b.Index+1]]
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
		for _, a := range slices.Backward(l.accesses[l.first[b.Index]:l.first[b.Index+1]]) {
			last.Set(int(a.bci), !live.Has(int(a.local)) && !caught.Has(int(a.local)))
			live.Set(int(a.local), a.reads)
		}
	}
	return last
}

// TypeAt returns the type of a local that is live at the start of a block, in the letters of Op.Effect.
// It comes from an instruction that reads the local.
func (l *Liveness) TypeAt(from *Block, local int) byte {
	seen := NewBits(len(l.graph.Blocks))
	for work := []*Block{from}; ; work = work[1:] {
		b := work[0]
		if seen.Has(b.Index) || !l.AtEntry(b).Has(local) {
			continue
		}
		seen.Add(b.Index)
		accesses := l.accesses[l.first[b.Index]:l.first[b.Index+1]]
		i := slices.IndexFunc(accesses, func(a access) bool { return int(a.local) == local || a.wide && int(a.local)+1 == local })
		if i < 0 {
			work = append(work, b.Succs...)
		} else if op := Decode(l.graph.Code.Bytes, int(accesses[i].bci)).Op; op == Iinc {
			return 'I'
		} else if _, push := op.Effect(); accesses[i].reads {
			return push[0]
		}
		for _, c := range b.Catches {
			work = append(work, c.Block)
		}
	}
}
