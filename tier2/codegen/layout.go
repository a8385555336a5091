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
	target       *ssa.Block
	cold, placed bool
	// The blocks form chains, in which each falls into the next. Only the ends know the other end.
	next, previous, otherEnd *ssa.Block
}

// edge is a candidate for falling through.
type edge struct {
	from, to *ssa.Block
	gain     float32
}

// layOut orders the blocks so that the most frequent edges fall through, and the rare blocks come last.
// A loop comes out rotated, since the edge that closes a chain into a cycle is the one that is left a jump.
func (g *Generator) layOut() {
	blocks := g.f.Blocks
	g.places = resized(g.places, len(blocks))
	for i, b := range blocks {
		g.places[i] = placement{target: b, otherEnd: b, cold: b.Idom != nil && (g.places[b.Idom.Index].cold || isRare(b))}
	}
	for i, b := range slices.Backward(blocks) {
		if g.isBareJump(b) {
			g.places[i].target = g.places[b.Succs[0].Index].target
		}
	}
	g.chainBlocks()
	g.order = g.order[:0]
	for _, cold := range [...]bool{false, true} {
		for i, b := range blocks {
			if p := &g.places[i]; p.target != b || p.cold != cold || p.placed {
				continue
			}
			for b = g.chainStart(b); b != nil; b = g.places[b.Index].next {
				g.places[b.Index].placed = true
				g.order = append(g.order, b)
			}
		}
	}
}

// isRare reports whether a block hardly ever runs on a trip of its loop, or in a call of the method.
func isRare(b *ssa.Block) bool {
	const share = 0.002
	if b.Loop == nil {
		return b.Freq < share
	}
	return b.Freq < share*b.Loop.Header.Freq
}

// isBareJump reports whether b only jumps, and to a block whose own target is settled first.
func (g *Generator) isBareJump(b *ssa.Block) bool {
	block := &g.code.Blocks[b.Index]
	return b.Kind == ssa.BlockGoto && b != g.f.Entry && !b.IsHeader() && block.Instrs.Len() == 1 &&
		(b.Succs[0].Index > b.Index || b.Succs[0].IsHeader()) &&
		block.EdgeMoves.Len()+g.code.Instrs[block.Instrs.Start].Moves.Len() == 0
}

func (g *Generator) chainBlocks() {
	g.edges = g.edges[:0]
	for i, b := range g.f.Blocks {
		if g.places[i].target != b {
			continue
		}
		for j, s := range b.Succs {
			e := edge{b, g.places[s.Index].target, b.Freq * b.Odds[j]}
			switch {
			case g.places[i].cold != g.places[e.to.Index].cold, b.Kind == ssa.BlockSwitch && len(b.Cases) >= minTableRuns, b.Kind == ssa.BlockTry && j == 1:
				continue
			case b.Kind != ssa.BlockIf:
				e.gain *= 1.25 // it saves the instruction too
			}
			g.edges = append(g.edges, e)
		}
	}
	slices.SortStableFunc(g.edges, func(x, y edge) int { return cmp.Compare(y.gain, x.gain) })
	for _, e := range g.edges {
		from, to := &g.places[e.from.Index], &g.places[e.to.Index]
		if from.next != nil || to.previous != nil || from.otherEnd == e.to {
			continue
		}
		first, last := from.otherEnd, to.otherEnd
		from.next, to.previous = e.to, e.from
		g.places[first.Index].otherEnd, g.places[last.Index].otherEnd = last, first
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
// the loop spans few windows of the decoder, and more so if it goes round often enough to repay the padding.
func (g *Generator) alignment(previous, b *ssa.Block) int {
	switch l := b.Loop; {
	case l == nil || l.HasInner || l.Contains(previous) || g.places[b.Index].cold || 2*b.Freq < l.Header.Freq || l.Trips < 4:
		return 1
	case l.Trips < 16 && g.places[b.Index].previous != nil:
		return 16
	}
	return 32
}

// repaysCopying reports whether a jump from b is better replaced by a copy of its target. That holds if the target is short
// and mostly jumps again, as the end of a loop or an interpreter's dispatch does. Each copy is also predicted apart.
func (g *Generator) repaysCopying(b, to *ssa.Block) bool {
	block, limit := &g.code.Blocks[to.Index], int32(4)
	switch next := g.places[to.Index].next; {
	case g.places[b.Index].cold || 50*b.Freq < to.Freq || b.Kind != ssa.BlockGoto:
		return false
	case to.Kind == ssa.BlockSwitch && b.Loop != nil && to.Loop == b.Loop && len(to.Cases) >= minTableRuns && len(to.Cases) <= 256:
		limit = 10
	case to.Kind == ssa.BlockIf && to.Loop != nil && to.Loop == b.Loop:
		if likely := to.Succs[slices.Index(to.Odds, slices.Max(to.Odds))]; g.places[likely.Index].target == next {
			return false
		}
	case to.Kind != ssa.BlockExit || to.Last().Op != ssa.OpReturn:
		return false
	}
	return block.Instrs.Len() <= limit && !slices.ContainsFunc(regalloc.Of(g.instrs, block.Instrs), func(in instr) bool { return in.kind >= allocate && in.kind <= unlock || in.kind == call })
}
