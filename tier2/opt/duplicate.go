package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// duplicator copies blocks and then reconstructs SSA form. Threading, peeling, rotation and unswitching all use it.
//
// A pass calls reset, copies any number of blocks (but no copy), moves edges as it likes, and calls repair. Until then
// every use names the original value, in the copies too. Repair treats a value and its copies as assignments to one
// variable. A use takes the nearest that dominates it, or a phi in their iterated dominance frontier:
//
//	b1: x = a+1      b1': x' = a+1            b1: x = a+1      b1': x' = a+1
//	b2: use x                                 b2: y = phi(x, x'); use y
type duplicator struct {
	f         *ssa.Func
	twin      table[*ssa.Block]   // the newest copy of each block; of a copy, the one before it
	copies    table[*ssa.Value]   // the same for each value
	origins   table[*ssa.Value]   // the original that each copy or phi stands for
	frontiers table[[]*ssa.Block] // each block's dominance frontier
	joins     table[[]*ssa.Block] // the results of joinsOf
	merges    map[mergeKey]*ssa.Value
	remade    []*ssa.Value // what repair has made afresh in place of a phi, to go first in their blocks
}

// reshapeLoops offers each loop to a change that copies blocks, and repairs the graph if any took it.
func (o *Optimizer) reshapeLoops(reshape func(*ssa.Loop) (changed bool)) (changed bool) {
	if len(o.f.Loops) == 0 {
		return false
	}
	o.duplicator.reset(o.f)
	for _, l := range o.f.Loops {
		changed = reshape(l) || changed
	}
	if changed {
		o.duplicator.repair()
	}
	return changed
}

type mergeKey struct{ value, block ssa.ID }

func (d *duplicator) reset(f *ssa.Func) {
	d.f = f
	d.twin.reset(f.NumBlocks())
	d.copies.reset(f.NumValues())
	d.origins.reset(f.NumValues())
}

// newestCopy returns the last copy that was made of b.
func (d *duplicator) newestCopy(b *ssa.Block) *ssa.Block { return d.twin[b.ID] }

func (d *duplicator) isCopied(b *ssa.Block) bool { return d.twin.get(b.ID) != nil }

// canCopy reports whether the blocks are neither new nor copied already, and hold no more code than limit.
// A BlockTry cannot be copied, since it may not share its successors.
func (d *duplicator) canCopy(limit int, blocks ...*ssa.Block) bool {
	for _, b := range blocks {
		if isNew := b.Index < 0; isNew || d.isCopied(b) || b.Kind == ssa.BlockTry {
			return false
		}
	}
	return ssa.CodeSize(blocks...) <= limit
}

// copyFor gives some predecessors of b a copy of their own, and returns it. This is tail duplication.
func (d *duplicator) copyFor(b *ssa.Block, preds []*ssa.Block) *ssa.Block {
	return d.copyRegion(funnel(b, preds), b)
}

// peel puts a copy of l's first iteration in front of it.
func (d *duplicator) peel(l *ssa.Loop) {
	latch := l.Latch()
	header := d.copyRegion(l.Preheader(), l.Blocks...)
	moveEdge(d.newestCopy(latch), header, l.Header)
}

// copyRegion copies the blocks, with the edges among them and those that leave. The edge from entry, which
// enters the first block, goes to its copy instead. It returns that copy.
func (d *duplicator) copyRegion(entry *ssa.Block, blocks ...*ssa.Block) *ssa.Block {
	for _, b := range blocks {
		d.copyBlock(b)
	}
	first := d.twin[blocks[0].ID]
	moveEdge(entry, blocks[0], first)
	for _, b := range blocks {
		for i, s := range b.Succs {
			to := s
			if slices.Contains(blocks, s) {
				to = d.twin[s.ID]
			}
			appendInputs(to, s, s.PredIndex(b))
			d.twin[b.ID].AddEdge(to, b.Odds[i])
		}
	}
	return first
}

// appendInputs gives each phi of to the argument that the matching phi of like has for one edge.
func appendInputs(to, like *ssa.Block, edge int) {
	for i, phi := range to.Phis {
		phi.Args = append(phi.Args, like.Phis[i].Args[edge])
	}
}

// moveEdge points the edge from pred to old at to, which has the same phis.
func moveEdge(pred, old, to *ssa.Block) {
	appendInputs(to, old, old.PredIndex(pred))
	pred.Redirect(slices.Index(pred.Succs, old), to)
}

// copyBlock copies b without its edges.
func (d *duplicator) copyBlock(b *ssa.Block) {
	twin := d.f.NewBlock()
	older := *d.twin.at(b.ID)
	*d.twin.at(twin.ID) = older
	d.twin[b.ID] = twin
	for _, phi := range b.Phis {
		c := twin.NewPhi(phi.Type)
		c.Facts = phi.Facts
		d.pair(phi, c)
	}
	for _, v := range b.Values {
		d.pair(v, twin.Append(d.f.Clone(v)))
	}
	twin.Kind, twin.Control, twin.Cases = b.Kind, b.Control, b.Cases
}

// pair records that c is a copy of v.
func (d *duplicator) pair(v, c *ssa.Value) {
	older := *d.copies.at(v.ID)
	*d.copies.at(c.ID) = older
	d.copies[v.ID] = c
	*d.origins.at(v.ID) = v
	*d.origins.at(c.ID) = v
}

// repair makes each use of a copied value name the original, the copy, or a phi of them.
func (d *duplicator) repair() {
	f := d.f
	d.findFrontiers()
	if d.merges == nil {
		d.merges = map[mergeKey]*ssa.Value{}
	}
	clear(d.merges)
	d.remade = d.remade[:0]
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			for i, a := range phi.Args {
				phi.Args[i] = d.reaching(a, b.Preds[i])
			}
		}
		for _, v := range b.Values {
			d.repairUses(v, b)
		}
		if b.Control != nil {
			b.Control = d.reaching(b.Control, b)
		}
	}
	for _, v := range slices.Backward(d.remade) {
		v.Block.Values = slices.Insert(v.Block.Values, 0, v)
	}
}

func (d *duplicator) repairUses(v *ssa.Value, b *ssa.Block) {
	for i, a := range v.Args {
		v.Args[i] = d.reaching(a, b)
	}
	if v.State != nil {
		v.State = d.reaching(v.State, b)
	}
	if v.Proof != nil {
		v.Proof = d.reaching(v.Proof, b)
	}
}

func (d *duplicator) findFrontiers() {
	f := d.f
	f.Analyze()
	d.frontiers.reset(f.NumBlocks())
	d.joins.reset(f.NumBlocks())
	for _, b := range f.Blocks {
		for _, p := range b.Preds {
			for ; p != b.Idom && !slices.Contains(d.frontiers[p.ID], b); p = p.Idom {
				d.frontiers[p.ID] = append(d.frontiers[p.ID], b)
			}
		}
	}
}

// joinsOf returns a block, its copies and their iterated dominance frontier: all places where a value of b is defined.
func (d *duplicator) joinsOf(b *ssa.Block) []*ssa.Block {
	if joins := d.joins[b.ID]; joins != nil {
		return joins
	}
	var joins []*ssa.Block
	for twin := b; twin != nil; twin = d.twin.get(twin.ID) {
		joins = append(joins, twin)
	}
	for i := 0; i < len(joins); i++ {
		for _, next := range d.frontiers[joins[i].ID] {
			if !slices.Contains(joins, next) {
				joins = append(joins, next)
			}
		}
	}
	d.joins[b.ID] = joins
	return joins
}

// reaching returns the definition of v that reaches the end of b.
func (d *duplicator) reaching(v *ssa.Value, b *ssa.Block) *ssa.Value {
	original := d.origins.get(v.ID)
	if original == nil {
		return v
	}
	var nearest *ssa.Block
	for _, join := range d.joinsOf(original.Block) {
		reachable := join.Index >= 0
		if reachable && join.Dominates(b) && (nearest == nil || join.Index > nearest.Index) {
			nearest = join
		}
	}
	for c := original; c != nil; c = d.copies[c.ID] {
		if c.Block == nearest {
			return c
		}
	}
	return d.merge(original, nearest)
}

// merge returns a phi of what stands for v in the predecessors of b. A frame state or a proof has no phi: it is
// made afresh. So is a test of a reference, since a phi of its outcomes would hide what it shows.
func (d *duplicator) merge(v *ssa.Value, b *ssa.Block) *ssa.Value {
	key := mergeKey{v.ID, b.ID}
	if merged := d.merges[key]; merged != nil {
		return merged
	}
	// The result is recorded before its arguments are sought, since a cycle may lead back here.
	if v.Op.IsAnnotation() || v.IsReferenceTest() {
		fresh := d.f.Clone(v)
		fresh.Block = b
		d.merges[key] = fresh
		*d.origins.at(fresh.ID) = v
		d.repairUses(fresh, b)
		d.remade = append(d.remade, fresh)
		return fresh
	}
	phi := b.NewPhi(v.Type, make([]*ssa.Value, len(b.Preds))...)
	phi.Facts = v.Facts
	d.merges[key] = phi
	*d.origins.at(phi.ID) = v
	for i, p := range b.Preds {
		phi.Args[i] = d.reaching(v, p)
	}
	return phi
}
