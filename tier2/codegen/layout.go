package codegen

import (
	"cmp"
	"slices"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

// placement is where a block goes in the code.
type placement struct {
	label emit.Label
	// target is the block that an edge to this one really leads to: itself, unless it would be a bare jump.
	target *ssa.Block
	cold   bool // it is rare, or dominated by a block that is
	placed bool // it is in Generator.order
	// The blocks form chains, in which each falls into the next. Only the ends know the other end.
	next, previous, otherEnd *ssa.Block
}

// edge is a candidate for falling through.
type edge struct {
	from, to *ssa.Block
	gain     float32
}

// layOut orders the blocks so that the most frequent edges fall through, and the rare blocks come last.
//
// It is Pettis and Hansen's greedy chaining. Each block starts as a chain of its own, and the edges, most frequent
// first, join the end of one chain to the start of another. A loop comes out rotated, since the edge that would close
// a chain into a cycle is the one that is left a jump.
func (g *Generator) layOut() {
	blocks := g.f.Blocks
	g.places = resized(g.places, len(blocks))
	for i, b := range blocks {
		cold := b.Idom != nil && (g.places[b.Idom.Index].cold || isRare(b))
		g.places[i] = placement{target: b, otherEnd: b, cold: cold}
	}
	for i, b := range slices.Backward(blocks) {
		if g.isBareJump(b) {
			g.places[i].target = g.places[b.Succs[0].Index].target
		}
	}
	g.findFallThroughs()
	g.chainBlocks()
	g.order = g.order[:0]
	g.placeChains(false)
	g.placeChains(true)
}

// placeChains appends the cold chains, or the others, to the order.
func (g *Generator) placeChains(cold bool) {
	for i, b := range g.f.Blocks {
		if p := &g.places[i]; p.target != b || p.cold != cold || p.placed {
			continue
		}
		for b = g.chainStart(b); b != nil; b = g.places[b.Index].next {
			g.places[b.Index].placed = true
			g.order = append(g.order, b)
		}
	}
}

// isRare reports whether a block hardly ever runs in an iteration of its loop, or in a call of the method.
func isRare(b *ssa.Block) bool {
	const share = 0.002
	if b.Loop == nil {
		return b.Freq < share
	}
	return b.Freq < share*b.Loop.Header.Freq
}

// isBareJump reports whether b only jumps, and to a block whose own target is settled first.
func (g *Generator) isBareJump(b *ssa.Block) bool {
	if b.Kind != ssa.BlockGoto || b == g.f.Entry || b.IsHeader() {
		return false
	}
	block, to := &g.code.Blocks[b.Index], b.Succs[0]
	moves := block.EdgeMoves.Len() + g.code.Instrs[block.Instrs.Start].Moves.Len()
	return block.Instrs.Len() == 1 && moves == 0 && (to.Index > b.Index || to.IsHeader())
}

// findFallThroughs lists the edges that may fall through, best first.
func (g *Generator) findFallThroughs() {
	g.edges = g.edges[:0]
	for i, b := range g.f.Blocks {
		if g.places[i].target != b || mayUseTable(b) {
			continue
		}
		for j, s := range b.Succs {
			e := edge{from: b, to: g.places[s.Index].target, gain: b.Freq * b.Odds[j]}
			toHandler := b.Kind == ssa.BlockTry && j == 1
			if toHandler || g.places[i].cold != g.places[e.to.Index].cold {
				continue
			}
			if b.Kind != ssa.BlockIf {
				e.gain *= 1.25 // it saves the instruction too
			}
			g.edges = append(g.edges, e)
		}
	}
	slices.SortStableFunc(g.edges, func(x, y edge) int { return cmp.Compare(y.gain, x.gain) })
}

// mayUseTable reports whether b ends in a switch with cases enough for a jump table.
func mayUseTable(b *ssa.Block) bool { return b.Kind == ssa.BlockSwitch && len(b.Cases) >= minTableRuns }

func (g *Generator) chainBlocks() {
	for _, e := range g.edges {
		from, to := &g.places[e.from.Index], &g.places[e.to.Index]
		closesCycle := from.otherEnd == e.to
		if from.next != nil || to.previous != nil || closesCycle {
			continue
		}
		first, last := from.otherEnd, to.otherEnd
		from.next, to.previous = e.to, e.from
		g.places[first.Index].otherEnd = last
		g.places[last.Index].otherEnd = first
	}
}

func (g *Generator) chainStart(b *ssa.Block) *ssa.Block {
	for g.places[b.Index].previous != nil {
		b = g.places[b.Index].previous
	}
	return b
}

// labelOf returns where an edge to b leads.
func (g *Generator) labelOf(b *ssa.Block) emit.Label {
	return g.places[g.places[b.Index].target.Index].label
}

// alignment returns that of b, which is placed after previous. The top of an inner loop is aligned so that
// the loop spans few windows of the decoder, and more so if it has iterations enough to repay the padding.
func (g *Generator) alignment(previous, b *ssa.Block) int {
	l, place := b.Loop, &g.places[b.Index]
	if l == nil || l.HasInner || l.Contains(previous) {
		return 1
	}
	if place.cold || 2*b.Freq < l.Header.Freq || l.Trips < 4 {
		return 1
	}
	if paddingRuns := place.previous != nil; paddingRuns && l.Trips < 16 {
		return 16
	}
	return 32
}

// isWorthDuplicating reports whether a jump from b is better replaced by a copy of its target: tail duplication.
// That holds if the target is short and mostly jumps again, as the end of a loop or an interpreter's dispatch does.
// Each copy is also predicted apart.
func (g *Generator) isWorthDuplicating(b, to *ssa.Block) bool {
	if b.Kind != ssa.BlockGoto || g.places[b.Index].cold || 50*b.Freq < to.Freq {
		return false
	}
	instrs := regalloc.Of(g.instrs, g.code.Blocks[to.Index].Instrs)
	return len(instrs) <= g.duplicationLimit(b, to) && !slices.ContainsFunc(instrs, isLong)
}

// duplicationLimit returns how many instructions a copy of to at the end of b may have, which is zero for no copy.
func (g *Generator) duplicationLimit(b, to *ssa.Block) int {
	const short, dispatch, maxCases = 4, 10, 256
	inSameLoop := b.Loop != nil && to.Loop == b.Loop
	switch {
	case inSameLoop && mayUseTable(to) && len(to.Cases) <= maxCases:
		return dispatch
	case inSameLoop && to.Kind == ssa.BlockIf:
		likely := to.Succs[slices.Index(to.Odds, slices.Max(to.Odds))]
		if fallsThrough := g.places[likely.Index].target == g.places[to.Index].next; !fallsThrough {
			return short
		}
	case to.Kind == ssa.BlockExit && to.Last().Op == ssa.OpReturn:
		return short
	}
	return 0
}

// isLong reports whether one selected instruction is many of the machine's.
func isLong(in instr) bool {
	return in.kind == allocate || in.kind == lock || in.kind == unlock || in.kind == call
}
