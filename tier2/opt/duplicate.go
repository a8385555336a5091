package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// duplicator copies blocks and then restores single assignment. A pass copies any number of blocks, but no
// copy, moves edges as it likes, and calls repair. Until then a use in another block names the original value.
type duplicator struct {
	f       *ssa.Func
	twin    table[*ssa.Block]   // the newest copy of each block; of a copy, the one before it
	copies  table[*ssa.Value]   // the same for each value
	origins table[*ssa.Value]   // what each copy or phi stands for
	borders table[[]*ssa.Block] // each block's dominance frontier
	joins   table[[]*ssa.Block] // for a copied block, where paths from it and from its copies meet
	merges  map[mergeKey]*ssa.Value
	fronts  []*ssa.Value // what repair has made afresh, to go first in their blocks
}

type mergeKey struct{ value, block ssa.ID }

func (d *duplicator) reset(f *ssa.Func) {
	d.f = f
	d.twin.reset(f.NumBlocks())
	d.copies.reset(f.NumValues())
	d.origins.reset(f.NumValues())
}

// canCopy reports whether the blocks have not been copied, and hold no more code than limit.
func (d *duplicator) canCopy(limit int, blocks ...*ssa.Block) bool {
	for _, b := range blocks {
		if b.Kind == ssa.BlockTry || *d.twin.at(b.ID) != nil || b.Index < 0 {
			return false
		}
	}
	return ssa.CodeSize(blocks...) <= limit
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
	d.findBorders()
	if d.merges == nil {
		d.merges = map[mergeKey]*ssa.Value{}
	}
	clear(d.merges)
	d.fronts = d.fronts[:0]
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
	for _, v := range slices.Backward(d.fronts) {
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

func (d *duplicator) findBorders() {
	f := d.f
	f.Analyze()
	d.borders.reset(f.NumBlocks())
	d.joins.reset(f.NumBlocks())
	for _, b := range f.Blocks {
		for _, p := range b.Preds {
			for ; p != b.Idom && !slices.Contains(d.borders[p.ID], b); p = p.Idom {
				d.borders[p.ID] = append(d.borders[p.ID], b)
			}
		}
	}
}

// joinsOf returns the iterated dominance frontier of a block and its copies.
func (d *duplicator) joinsOf(b *ssa.Block) []*ssa.Block {
	if d.joins[b.ID] == nil {
		var joins []*ssa.Block
		for twin := b; twin != nil; twin = d.twin[twin.ID] {
			joins = append(joins, twin)
		}
		for i := 0; i < len(joins); i++ {
			for _, next := range d.borders[joins[i].ID] {
				if !slices.Contains(joins, next) {
					joins = append(joins, next)
				}
			}
		}
		d.joins[b.ID] = joins
	}
	return d.joins[b.ID]
}

// reaching returns what stands for v at the end of b.
func (d *duplicator) reaching(v *ssa.Value, b *ssa.Block) *ssa.Value {
	if int(v.ID) >= len(d.origins) || d.origins[v.ID] == nil {
		return v
	}
	v = d.origins[v.ID]
	var nearest *ssa.Block
	for _, join := range d.joinsOf(v.Block) {
		if join.Index >= 0 && join.Dominates(b) && (nearest == nil || join.Index > nearest.Index) {
			nearest = join
		}
	}
	for c := v; c != nil; c = d.copies[c.ID] {
		if c.Block == nearest {
			return c
		}
	}
	return d.merge(v, nearest)
}

// merge returns a phi of what stands for v in the predecessors of b. A state or a proof has no phi: it is made afresh.
// So is a test of a reference, since a phi of its outcomes would hide what it shows.
func (d *duplicator) merge(v *ssa.Value, b *ssa.Block) *ssa.Value {
	key := mergeKey{v.ID, b.ID}
	if merged := d.merges[key]; merged != nil {
		return merged
	}
	if v.Op.IsAnnotation() || v.IsReferenceTest() {
		fresh := d.f.Clone(v)
		fresh.Block, d.merges[key] = b, fresh
		*d.origins.at(fresh.ID) = v
		d.repairUses(fresh, b)
		d.fronts = append(d.fronts, fresh)
		return fresh
	}
	phi := b.NewPhi(v.Type, make([]*ssa.Value, len(b.Preds))...)
	phi.Facts, d.merges[key] = v.Facts, phi
	*d.origins.at(phi.ID) = v
	for i, p := range b.Preds {
		phi.Args[i] = d.reaching(v, p)
	}
	return phi
}
