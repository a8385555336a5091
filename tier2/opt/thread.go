package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// threadJumps lets the predecessors of a merge that already know how its test comes out bypass the test.
// An inlined method that returns a boolean, a null or a special number leaves this shape, as does a test that is repeated.
func (o *Optimizer) threadJumps() (changed bool) {
	if o.f.Irreducible {
		return false
	}
	o.duplicator.reset(o.f)
	o.propagator.knowledge.reset(o.f)
	for _, b := range o.f.Blocks {
		if len(b.Preds) > 1 && !b.IsHeader() {
			changed = o.threadGuard(b) || o.threadBranch(b) || changed
		}
	}
	if changed {
		o.duplicator.repair()
	}
	return changed
}

// threadLimit bounds the code that threading copies.
const threadLimit = 6

// predsWhere returns the predecessors of a merge whose edges pass a test.
func (o *Optimizer) predsWhere(b *ssa.Block, test func(arrival) bool) (preds []*ssa.Block) {
	for edge, p := range b.Preds {
		if test(o.arrive(b, edge)) {
			preds = append(preds, p)
		}
		o.propagator.forget(0)
	}
	return preds
}

// funnel leads some predecessors of b through a new block.
func funnel(b *ssa.Block, preds []*ssa.Block) *ssa.Block {
	return b.FunnelPreds(func(p *ssa.Block) bool { return slices.Contains(preds, p) })
}

// bypass gives some predecessors of b a copy of their own.
func (o *Optimizer) bypass(b *ssa.Block, preds []*ssa.Block) *ssa.Block {
	return o.duplicator.copyRegion(funnel(b, preds), b)
}

// threadGuard sends the predecessors that fail a guard near the top of b straight to its trap.
func (o *Optimizer) threadGuard(b *ssa.Block) bool {
	size := 0
	for i, guard := range b.Values {
		if !guard.Op.IsAnnotation() {
			size++
			if size > threadLimit || guard.Op.Throws() {
				break
			}
		}
		if guard.Op != ssa.OpGuard || len(b.Phis) == 0 || !dependsOnEdge(guard.Args[0], b) {
			continue
		}
		doomed := o.predsWhere(b, func(a arrival) bool {
			holds, known := a.decide(guard.Args[0])
			return known && !holds
		})
		if len(doomed) > 0 && len(doomed) < len(b.Preds) {
			b.Goto(b.SplitAt(i + 1))
			twin := o.bypass(b, doomed)
			twin.Last().Op, twin.Last().Args = ssa.OpTrap, nil
			twin.Detach()
			twin.Exit()
			return true
		}
	}
	return false
}

// A shortcut is some predecessors of a merge, and the successor that they all go on to.
type shortcut struct {
	preds []*ssa.Block
	to    int // -1 if the test stays, but will fold into one that the predecessor makes
	freq  float32
}

// shortcuts groups the predecessors of b that gain from a copy of it, and reports whether that is all of them.
func (o *Optimizer) shortcuts(b *ssa.Block) (list []shortcut, all bool) {
	const leastShare = 0.1
	others := o.predsWhere(b, func(a arrival) bool {
		pred, to := b.Preds[a.edge], a.successor()
		freq := edgeFrequency(pred, b)
		if to < 0 && (!a.bringsTest() || freq < leastShare*b.Freq) {
			return true
		}
		i := slices.IndexFunc(list, func(s shortcut) bool { return s.to == to && to >= 0 })
		if i < 0 {
			i, list = len(list), append(list, shortcut{to: to})
		}
		list[i].preds, list[i].freq = append(list[i].preds, pred), list[i].freq+freq
		return false
	})
	return list, len(others) == 0
}

func (o *Optimizer) threadBranch(b *ssa.Block) bool {
	const hot, leastOdds = 0.25, 0.001
	limit := threadLimit + len(b.Succs) - 2
	if b.Freq >= hot {
		limit += threadLimit
	}
	if b.Control == nil || !dependsOnEdge(b.Control, b) || !o.duplicator.canCopy(limit, b) {
		return false
	}
	list, all := o.shortcuts(b)
	left := b.Freq
	for i, s := range list {
		own := b
		if !all || i < len(list)-1 {
			own = o.bypass(b, s.preds)
			own.Freq = s.freq
		}
		if s.to < 0 {
			continue
		}
		if own != b && left > s.freq { // what still comes through b goes the other ways more often
			rest := float32(0)
			for j := range b.Odds {
				if j != s.to {
					b.Odds[j] = min(b.Odds[j]*left/(left-s.freq), 1-leastOdds)
					rest += b.Odds[j]
				}
			}
			b.Odds[s.to], left = max(1-rest, leastOdds), left-s.freq
		}
		own.KeepOnly(s.to)
	}
	return len(list) > 0
}

// threadRestarts dissolves the loops that only jump forward: their header switches on a number that each way back sets
// to a higher constant. A switch on patterns leaves this shape, when it goes on with the next case after a guard has failed.
func (o *Optimizer) threadRestarts() bool {
	return !o.f.Irreducible && o.reshapeLoops(func(l *ssa.Loop) bool {
		header, key := l.Header, l.Header.Control
		if header.Kind != ssa.BlockSwitch || !loop.IsHeaderPhi(l, key) || key.Args[ssa.EntryEdge].Op != ssa.OpConst {
			return false
		}
		latch, poll := l.Latch(), loop.HeaderPoll(l)
		restarts := restartsOf(latch, key.Args[ssa.BackEdge])
		if restarts == nil || poll == nil || !o.duplicator.canCopy(2*threadLimit+len(header.Succs), latch, header) {
			return false
		}
		for _, r := range restarts {
			if !o.leadsOnlyForward(header, r.key, restarts) {
				return false
			}
		}
		header.Values = slices.DeleteFunc(header.Values, func(v *ssa.Value) bool { return v == poll })
		for _, r := range restarts {
			o.duplicator.copyRegion(funnel(latch, []*ssa.Block{r.from}), latch, header)
			o.duplicator.twin[header.ID].KeepOnly(header.SuccFor(r.key))
		}
		header.KeepOnly(header.SuccFor(int32(key.Args[ssa.EntryEdge].Aux)))
		return true
	})
}

// A restart is an edge into a latch, and the number that it brings to the header's switch.
type restart struct {
	from *ssa.Block
	key  int32
}

// restartsOf returns the edges into a latch, or nil unless key is a constant on each.
func restartsOf(latch *ssa.Block, key *ssa.Value) (list []restart) {
	const most = 32
	for edge, pred := range latch.Preds {
		input := arrival{merge: latch, edge: edge}.input(key)
		if input.Op != ssa.OpConst || edge == most {
			return nil
		}
		list = append(list, restart{pred, int32(input.Aux)})
	}
	return list
}

// leadsOnlyForward reports whether the header's case for a key can reach only the restarts with higher keys.
func (o *Optimizer) leadsOnlyForward(header *ssa.Block, key int32, restarts []restart) bool {
	o.marks.reset(o.f.NumBlocks())
	var reach func(b *ssa.Block)
	reach = func(b *ssa.Block) {
		if b != header && !o.marks[b.ID] {
			o.marks[b.ID] = true
			for _, s := range b.Succs {
				reach(s)
			}
		}
	}
	start := header.Succs[header.SuccFor(key)]
	reach(start)
	return !slices.ContainsFunc(restarts, func(r restart) bool { return r.from == header || r.key <= key && o.marks[r.from.ID] })
}
