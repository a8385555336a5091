package vector

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// The predicate of a block holds in the lanes whose iteration runs it. It is the "or" of the predicates of the edges
// into it, and that of an edge is the "and" of its source's and the branch's condition. Two rules keep them small:
//   - A block that always follows its dominator, as the join of an if does, has its dominator's predicate.
//   - An exit from the loop is left out. It has become a check, so no lane that counts ever takes it.

// paths computes the predicates of blocks and edges. The branches above them must have been if-converted.
type paths struct {
	exprs *graph
	known map[[2]*ssa.Block]*expr // by the arguments of between
}

func newPaths(g *graph) *paths { return &paths{exprs: g, known: map[[2]*ssa.Block]*expr{}} }

// toBlock returns the predicate that an iteration runs b.
func (p *paths) toBlock(b *ssa.Block) *expr { return p.between(p.exprs.loop.Header, b) }

// between returns the predicate that an iteration which runs root goes on to b, which root dominates.
func (p *paths) between(root, b *ssa.Block) *expr {
	g := p.exprs
	if b == root {
		return g.always
	}
	key := [2]*ssa.Block{root, b}
	if known := p.known[key]; known != nil {
		return known
	}
	reached := g.never
	if p.alwaysReaches(b.Idom, b) {
		reached = p.between(root, b.Idom)
	} else {
		for _, pred := range b.Preds {
			reached = g.or(reached, p.alongEdge(root, pred, b))
		}
	}
	p.known[key] = reached
	return reached
}

// alongEdge returns the predicate that an iteration which runs root goes on to take an edge.
func (p *paths) alongEdge(root, from, to *ssa.Block) *expr {
	taken := p.branchTo(from, to)
	return p.exprs.and(p.between(root, from), taken)
}

// branchTo returns the predicate that a block goes on to one of its successors.
func (p *paths) branchTo(from, to *ssa.Block) *expr {
	g, side := p.exprs, slices.Index(from.Succs, to)
	switch {
	case from.Kind == ssa.BlockSwitch:
		return p.switchTo(from, side)
	case from.Kind != ssa.BlockIf:
		return g.always
	case g.loop.Contains(to) && !g.loop.Contains(from.Succs[1-side]):
		return g.always
	}
	condition := g.isNonZero(g.ofValue[from.Control])
	if side == 0 {
		return condition
	}
	return g.not(condition)
}

// switchTo returns the predicate that a switch goes on to a successor. Number 0 takes all that no other does.
func (p *paths) switchTo(b *ssa.Block, side int) *expr {
	g, isDefault := p.exprs, side == 0
	matches := g.never
	for _, c := range b.Cases {
		if isDefault && c.Succ != 0 || !isDefault && int(c.Succ) == side {
			matches = g.or(matches, g.compare(ssa.Eq, g.ofValue[b.Control], g.int(int64(c.Key))))
		}
	}
	if isDefault {
		return g.not(matches)
	}
	return matches
}

// alwaysReaches reports whether an iteration that runs from also runs one of the targets, unless it leaves the loop.
func (p *paths) alwaysReaches(from *ssa.Block, targets ...*ssa.Block) bool {
	var seen []*ssa.Block
	var avoidsTargets func(b *ssa.Block) bool
	avoidsTargets = func(b *ssa.Block) bool {
		if !p.exprs.loop.Contains(b) || slices.Contains(targets, b) || slices.Contains(seen, b) {
			return false
		}
		seen = append(seen, b)
		if b == b.Loop.Latch() { // an iteration ends here, which matters only for the targets in its own loop
			return slices.ContainsFunc(targets, b.Loop.Contains)
		}
		return slices.ContainsFunc(b.Succs, avoidsTargets)
	}
	return !avoidsTargets(from)
}
