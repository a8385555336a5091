package bytecode

import (
	"iter"
	"slices"
)

// Both compilers find their loops here, without dominators. In reverse postorder every edge leads forward
// except the back edges, so the target of a back edge is a loop header, and the loop lies between the
// header and the last block that can lead back to it. That range is the loop's span.
//
// A span may hold blocks that only leave the loop:
//
//	0  i = 0
//	1  while (i < n) {       the header
//	2      if (a[i] < 0)
//	3          return i;     in the span, but not in the natural loop
//	4      i++; }            the back edge, to 1
//	5  return -1;
//
// Tier 1 makes do with the span 1-4, which costs one walk over the edges. Tier 2 trims it to the
// natural loop 1, 2, 4.

// LoopSpan is a range of blocks that holds a whole loop.
type LoopSpan struct {
	Blocks []*Block // part of the order that was searched; the header comes first
	// SideEntry says that an edge from before the header leads past it into the span.
	SideEntry bool
}

// Header returns the target of the loop's back edges.
func (s LoopSpan) Header() *Block { return s.Blocks[0] }

// LoopSpans yields the loops among blocks in reverse postorder, outer loops first. The order is g.Order,
// or the ReversePostorder from an OSR entry.
func (g *Graph) LoopSpans(order []*Block) iter.Seq[LoopSpan] {
	return func(yield func(LoopSpan) bool) {
		preds := g.predRanges(order)
		for i := range order {
			span, isLoop := spanAt(order, i, preds)
			if isLoop && !yield(span) {
				return
			}
		}
	}
}

// predRange holds the positions, in some order, of a block's first and last predecessors.
type predRange struct{ first, last int }

// predRanges returns the predRange of each block, by its index. Edges to handlers count.
func (g *Graph) predRanges(order []*Block) []predRange {
	ranges := make([]predRange, len(g.Blocks))
	for i := range ranges {
		ranges[i] = predRange{first: len(order), last: -1}
	}
	for position, b := range order {
		for i := range b.NumEdges() {
			r := &ranges[b.Edge(i).Index]
			r.first = min(r.first, position)
			r.last = position
		}
	}
	return ranges
}

// spanAt returns the span of the block at a position, if that is a loop header. The span grows until
// no later block leads into it.
func spanAt(order []*Block, header int, preds []predRange) (span LoopSpan, isLoop bool) {
	last := preds[order[header].Index].last
	if last < header {
		return span, false
	}
	for i := header + 1; i <= last; i++ {
		r := preds[order[i].Index]
		last = max(last, r.last)
		span.SideEntry = span.SideEntry || r.first < header
	}
	span.Blocks = order[header : last+1]
	return span, true
}

// Loop is a natural loop: a header, and the later blocks that can reach it without passing an earlier one.
type Loop struct {
	Header *Block
	Blocks Bits // by position in Graph.Order; those of inner loops are included
	// Irreducible says that the loop can be entered without passing its header.
	Irreducible bool
}

// NaturalLoops returns, by block index, the loop that each block heads, or nil.
func (g *Graph) NaturalLoops() []*Loop {
	loops := make([]*Loop, len(g.Blocks))
	preds := g.predRanges(g.Order)
	for i, header := range slices.Backward(g.Order) { // inner loops first
		if span, isLoop := spanAt(g.Order, i, preds); isLoop {
			loops[header.Index] = g.trim(span, loops, preds)
		}
	}
	return loops
}

// trim finds the natural loop within a span, given the inner loops. One backward walk is enough: a block
// belongs to the loop if it leads to one that does, and the header of an inner loop brings its blocks along.
func (g *Graph) trim(span LoopSpan, inner []*Loop, preds []predRange) *Loop {
	loop := &Loop{Header: span.Header(), Blocks: NewBits(len(g.Order))}
	loop.Blocks.Add(loop.Header.Order)
	body := span.Blocks[1:]
	for _, b := range slices.Backward(body) {
		if !b.leadsInto(loop.Blocks) {
			continue
		}
		loop.Blocks.Add(b.Order)
		if nested := inner[b.Index]; nested != nil {
			loop.Blocks.Union(nested.Blocks)
		}
	}
	loop.Irreducible = slices.ContainsFunc(body, func(b *Block) bool {
		return loop.Blocks.Has(b.Order) && preds[b.Index].first < loop.Header.Order
	})
	return loop
}

// leadsInto reports whether b has an edge to a block at one of those positions in Graph.Order.
func (b *Block) leadsInto(positions Bits) bool {
	for i := range b.NumEdges() {
		if positions.Has(b.Edge(i).Order) {
			return true
		}
	}
	return false
}
