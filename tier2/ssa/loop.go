package ssa

import "slices"

// Loops are found again whenever a pass changes the edges. An edge to a block that dominates its source is a
// back edge. The steps, which Analyze runs:
//
//  1. shapeLoops gives each header one entry edge and one back edge, by funnelling several through a new block.
//  2. findLoops walks back from each latch to its header. Inner loops go first, and an outer one steps
//     over each as a whole.
//  3. groupLoops orders the blocks so that each loop's are adjacent, which makes Contains one comparison.
//
// Package bytecode finds the loops of a method's bytecode in another way, since it needs neither dominators
// nor nesting.

// Loop is a natural loop. Its header has two predecessors, which both end in a jump: first the
// preheader, outside the loop, and then the latch. A cycle with several entries is not a Loop.
type Loop struct {
	Header   *Block
	Blocks   []*Block // a span of Func.Blocks that starts with the header and includes inner loops
	Parent   *Loop
	Depth    int32   // 1 for an outermost loop
	HasInner bool    // another loop lies inside
	Trips    float32 // the runs of the header for each entry to the loop

	exitGain   float32 // see Block.flowTo
	size, next int32   // the number of blocks, and the next free place among them
}

// The places of the two edges among a header's predecessors and in its phis.
const (
	EntryEdge = 0
	BackEdge  = 1
)

// Preheader is the block that enters the loop.
func (l *Loop) Preheader() *Block { return l.Header.Preds[EntryEdge] }

// Latch is the block that jumps back to the header.
func (l *Loop) Latch() *Block { return l.Header.Preds[BackEdge] }

// Contains reports whether b lies in the loop or in an inner one.
func (l *Loop) Contains(b *Block) bool { return uint32(b.Index-l.Header.Index) < uint32(l.size) }

// shapeLoops gives every header its preheader and its latch.
func (f *Func) shapeLoops() {
	for _, h := range f.Blocks {
		isBack := func(p *Block) bool { return p.Index != unplaced && h.Dominates(p) }
		if !slices.ContainsFunc(h.Preds, isBack) {
			continue
		}
		if len(h.Preds) != 2 || isBack(h.Preds[EntryEdge]) {
			h.FunnelPreds(func(p *Block) bool { return !isBack(p) })
			entry := h.Preds[len(h.Preds)-1]
			h.FunnelPreds(func(p *Block) bool { return p != entry })
		}
		for _, p := range h.Preds {
			if p.Kind != BlockGoto {
				p.SplitEdge(slices.Index(p.Succs, h))
			}
		}
	}
}

// FunnelPreds leads the chosen edges into b through one new block, which becomes its last predecessor.
func (b *Block) FunnelPreds(chosen func(pred *Block) bool) *Block {
	funnel := b.Func.NewBlock()
	for _, phi := range b.Phis {
		if phi.Op != OpPhi {
			continue
		}
		merged, kept := funnel.NewPhi(phi.Type), phi.Args[:0]
		merged.Facts = phi.Facts
		for i, a := range phi.Args {
			if chosen(b.Preds[i]) {
				merged.Args = append(merged.Args, a)
			} else {
				kept = append(kept, a)
			}
		}
		if only := merged.OnlyInput(); only != nil {
			funnel.Phis = funnel.Phis[:len(funnel.Phis)-1]
			merged = only
		}
		phi.Args = append(kept, merged)
	}
	b.Preds = slices.DeleteFunc(b.Preds, func(p *Block) bool {
		if !chosen(p) {
			return false
		}
		p.Succs[slices.Index(p.Succs, b)] = funnel
		funnel.Preds = append(funnel.Preds, p)
		return true
	})
	funnel.Goto(b)
	return funnel
}

// findLoops walks back from each latch, inner loops first, and then makes each loop's blocks adjacent.
func (f *Func) findLoops() {
	f.Loops = f.Loops[:0]
	for _, b := range f.Blocks {
		b.Loop = nil
	}
	for _, h := range slices.Backward(f.Blocks) {
		if len(h.Preds) == 2 && h.Dominates(h.Preds[BackEdge]) {
			h.Loop = &Loop{Header: h, size: 1}
			h.Loop.claim(h.Preds[BackEdge])
			f.Loops = append(f.Loops, h.Loop)
		}
	}
	if len(f.Loops) > 0 {
		f.groupLoops()
	}
}

// claim adds b to the loop, and what leads to it. The walk ends at the header, which is in the loop already.
func (l *Loop) claim(b *Block) {
	if b.Loop == nil {
		b.Loop = l
		l.size++
		for _, p := range b.Preds {
			l.claim(p)
		}
		return
	}
	outermost := b.Loop
	for outermost.Parent != nil {
		outermost = outermost.Parent
	}
	if outermost != l { // a whole inner loop
		outermost.Parent = l
		l.HasInner = true
		l.size += outermost.size
		l.claim(outermost.Preheader())
	}
}

// groupLoops moves each loop's blocks together, and otherwise keeps their order. A header reserves room for its
// whole loop in that of its parent, and each block takes the next free place of its innermost loop.
func (f *Func) groupLoops() {
	order := append(f.spareBlocks[:0], f.Blocks...)
	var method Loop // holds what no loop does
	within := func(l *Loop) *Loop {
		if l == nil {
			return &method
		}
		return l
	}
	for _, b := range f.Blocks {
		l := within(b.Loop)
		if b.IsHeader() {
			outer := within(l.Parent)
			start, end := outer.next, outer.next+l.size
			outer.next = end
			l.next = start
			l.Depth = outer.Depth + 1
			l.Blocks = order[start:end:end]
		}
		order[l.next] = b
		l.next++
	}
	f.setOrder(order)
	f.buildDominatorTree()
	slices.SortFunc(f.Loops, func(a, b *Loop) int { return int(a.Header.Index - b.Header.Index) })
}
