package ssa

import "slices"

// Analyze brings everything that follows from the edges up to date, if they have changed. It drops
// unreachable blocks, gives every loop one preheader and one latch, orders the blocks, and computes
// dominators, loops and frequencies.
func (f *Func) Analyze() {
	for !f.analyzed {
		f.analyzed = true
		f.orderBlocks()
		f.findDominators()
		f.shapeLoops()
		if f.analyzed {
			f.findLoops()
			f.findFrequencies()
		}
	}
}

// The marks that a block's Index holds until it has a place.
const (
	unplaced = -1
	visited  = -2
)

// orderBlocks leaves the reachable blocks in reverse postorder.
func (f *Func) orderBlocks() {
	for _, b := range f.Blocks {
		b.Index = unplaced
	}
	order := postorder(f.Entry, f.spareBlocks[:0])
	for _, b := range f.Blocks {
		if b.Index == unplaced {
			b.Detach()
		}
	}
	slices.Reverse(order)
	f.setOrder(order)
}

func postorder(b *Block, order []*Block) []*Block {
	b.Index = visited
	for _, s := range slices.Backward(b.Succs) {
		if s.Index == unplaced {
			order = postorder(s, order)
		}
	}
	return append(order, b)
}

func (f *Func) setOrder(order []*Block) {
	f.Blocks, f.spareBlocks = order, f.Blocks
	for i, b := range order {
		b.Index = int32(i)
	}
}

// findDominators iterates to a fixed point, which one round reaches unless the graph is irreducible.
func (f *Func) findDominators() {
	for _, b := range f.Blocks {
		b.Idom = nil
	}
	f.improveDominators()
	f.buildDominatorTree()
	f.Irreducible = slices.ContainsFunc(f.Blocks, func(b *Block) bool {
		return slices.ContainsFunc(b.Succs, func(s *Block) bool { return s.Index <= b.Index && !s.Dominates(b) })
	})
	if f.Irreducible {
		for f.improveDominators() {
		}
		f.buildDominatorTree()
	}
}

func (f *Func) improveDominators() (changed bool) {
	for _, b := range f.Blocks[1:] {
		var idom *Block
		for _, p := range b.Preds {
			if p.Idom != nil || p == f.Entry {
				idom = CommonDominator(idom, p)
			}
		}
		changed = changed || b.Idom != idom
		b.Idom = idom
	}
	return changed
}

// CommonDominator returns the nearest block that dominates both. a may be nil.
func CommonDominator(a, b *Block) *Block {
	for a != nil && a != b {
		if a.Index > b.Index {
			a = a.Idom
		} else {
			b = b.Idom
		}
	}
	return b
}

func (f *Func) buildDominatorTree() {
	for _, b := range f.Blocks {
		b.Children = b.Children[:0]
		if b.Idom != nil {
			b.Idom.Children = append(b.Idom.Children, b)
		}
	}
	numberSubtree(f.Entry, 0)
}

func numberSubtree(b *Block, first int32) int32 {
	b.first, b.last = first, first
	for _, c := range b.Children {
		b.last = numberSubtree(c, b.last+1)
	}
	return b.last
}

// maxTrips bounds the estimate of how often a loop goes round.
const maxTrips = 10000

// findFrequencies finds each loop's trips from the share of runs that reach its latch, inner loops first.
func (f *Func) findFrequencies() {
	for _, l := range slices.Backward(f.Loops) {
		spreadFrequency(l.Blocks)
		l.Trips, l.exitGain = 1/max(1-l.Latch().Freq, 1.0/maxTrips), 1
		if leaving := l.leavingShare(); leaving > 0 && leaving < 1.0/maxTrips {
			l.exitGain = 1 / (maxTrips * leaving)
		}
	}
	spreadFrequency(f.Blocks)
}

// spreadFrequency follows the forward edges from one run of the first block.
func spreadFrequency(blocks []*Block) {
	const least, most = 1e-20, 1e20
	for _, b := range blocks {
		b.Freq = 0
	}
	blocks[0].Freq = 1
	for i, b := range blocks {
		if i > 0 && b.IsHeader() {
			b.Freq *= b.Loop.Trips
		}
		b.Freq = min(max(b.Freq, least), most)
		for j, s := range b.Succs {
			if s.Index > b.Index {
				s.Freq += b.flowTo(j, blocks[0])
			}
		}
	}
}

// flowTo is the frequency of an edge, among blocks that start at first. A loop whose trips
// were bounded must still be left as often as it is entered, or all that follows it would look rare.
func (b *Block) flowTo(succ int, first *Block) float32 {
	flow := b.Freq * b.Odds[succ]
	for l := b.Loop; l != nil && l.Header != first && !l.Contains(b.Succs[succ]); l = l.Parent {
		flow *= l.exitGain
	}
	return flow
}

// leavingShare is the frequency of the loop's exits, after one run of its header has been spread.
func (l *Loop) leavingShare() (share float32) {
	for _, b := range l.Blocks {
		for i, s := range b.Succs {
			if !l.Contains(s) {
				share += b.flowTo(i, l.Header)
			}
		}
	}
	return share
}
