package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// The pass "thread" is jump threading. If some predecessors of a merge already know how its test comes out, they get
// a copy of the merge that jumps straight on. An inlined method that returns a boolean, a null or a special number
// leaves this shape, as does a test that is repeated.
//
//	if (i < 0) r = false; else r = p(i)        if (i < 0) { B } else
//	if (r) { A } else { B }                    if (p(i)) { A } else { B }      (with one B)
//
// A predecessor knows the outcome from the values that it gives the phis, and from the last few tests on its path;
// see thread_edge.go. The pass needs a reducible graph, and keeps it so by leaving loop headers alone.
func (o *Optimizer) threadJumps() (changed bool) {
	if o.f.Irreducible {
		return false
	}
	o.duplicator.reset(o.f)
	o.propagator.knowledge.reset(o.f)
	for _, b := range o.f.Blocks {
		if len(b.Preds) < 2 || b.IsHeader() {
			continue
		}
		threaded := o.threadGuard(b)
		if !threaded {
			threaded = o.threadBranch(b)
		}
		changed = changed || threaded
	}
	if changed {
		o.duplicator.repair()
	}
	return changed
}

// threadLimit bounds the code that threading copies.
const threadLimit = 6

// threadGuard sends the predecessors that fail a guard near the top of b straight to its trap.
func (o *Optimizer) threadGuard(b *ssa.Block) bool {
	size := 0
	for i, v := range b.Values {
		if v.Op.IsAnnotation() {
			continue
		}
		size++
		if size > threadLimit || v.Op.Throws() {
			break
		}
		if v.Op != ssa.OpGuard || len(b.Phis) == 0 || !dependsOnEdge(v.Args[0], b) {
			continue
		}
		failing := o.predsThatFail(b, v)
		if len(failing) == 0 || len(failing) == len(b.Preds) {
			continue
		}
		rest := b.SplitAt(i + 1)
		b.Goto(rest)
		trap := o.duplicator.copyFor(b, failing)
		turnIntoTrap(trap.Last())
		trap.Detach()
		trap.Exit()
		return true
	}
	return false
}

func (o *Optimizer) predsThatFail(b *ssa.Block, guard *ssa.Value) (failing []*ssa.Block) {
	for a := range o.arrivals(b) {
		if holds, known := a.decide(guard.Args[0]); known && !holds {
			failing = append(failing, a.pred())
		}
	}
	return failing
}

// A shortcut is some predecessors of a merge, and the successor that they all go on to.
type shortcut struct {
	preds []*ssa.Block
	to    int // or unknownSuccessor, if the test stays but will fold into one that the predecessor makes
	freq  float32
}

// findShortcuts groups the predecessors of b that gain from a copy of it, and reports whether that is all of them.
func (o *Optimizer) findShortcuts(b *ssa.Block) (list []shortcut, all bool) {
	const leastShare = 0.1
	all = true
	for a := range o.arrivals(b) {
		to, freq := a.successor(), edgeFrequency(a.pred(), b)
		i := -1
		if to != unknownSuccessor {
			i = slices.IndexFunc(list, func(s shortcut) bool { return s.to == to })
		} else if !a.bringsTest() || freq < leastShare*b.Freq {
			all = false
			continue
		}
		if i < 0 {
			i = len(list)
			list = append(list, shortcut{to: to})
		}
		list[i].preds = append(list[i].preds, a.pred())
		list[i].freq += freq
	}
	return list, all
}

// threadBranch gives each shortcut through b, which may end in a branch or a switch, a block of its own.
func (o *Optimizer) threadBranch(b *ssa.Block) bool {
	const hot = 0.25
	limit := threadLimit + len(b.Succs) - 2
	if b.Freq >= hot {
		limit += threadLimit
	}
	if b.Control == nil || !dependsOnEdge(b.Control, b) || !o.duplicator.canCopy(limit, b) {
		return false
	}
	list, all := o.findShortcuts(b)
	remaining := b.Freq // of the runs that still come through b
	for i, s := range list {
		own := b // which the last shortcut keeps, if no other predecessor needs it
		if !all || i < len(list)-1 {
			own = o.duplicator.copyFor(b, s.preds)
			own.Freq = s.freq
		}
		if s.to == unknownSuccessor {
			continue
		}
		if own != b && remaining > s.freq {
			discountOdds(b, s, remaining)
			remaining -= s.freq
		}
		own.KeepOnly(s.to)
	}
	return len(list) > 0
}

// discountOdds takes a shortcut's runs, out of a total, from b's odds: those that remain go the other ways more often.
func discountOdds(b *ssa.Block, s shortcut, total float32) {
	const leastOdds = 0.001
	var others float32
	for j := range b.Odds {
		if j != s.to {
			b.Odds[j] = min(b.Odds[j]*total/(total-s.freq), 1-leastOdds)
			others += b.Odds[j]
		}
	}
	b.Odds[s.to] = max(1-others, leastOdds)
}
