package opt

import (
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "restarts" is jump threading through a loop header. It dissolves the loops that only jump forward: their
// header switches on a number that each back edge sets to a higher constant. A switch on patterns leaves this shape,
// when it goes on with the next case after a "when" clause has failed.
//
//	k = 0
//	again: switch (k) {
//	case 0: if (!p) { k = 1; goto again }        if (p) { A } else { B }
//	        A; break
//	case 1: B }
//
// No restart may lead back to itself, so the result has no cycle and needs no poll.
func (o *Optimizer) threadRestarts() (changed bool) {
	return !o.f.Irreducible && o.reshapeLoops(o.dissolveRestarts)
}

func (o *Optimizer) dissolveRestarts(l *ssa.Loop) bool {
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
	takeOut(poll)
	for _, r := range restarts {
		entry := funnel(latch, []*ssa.Block{r.from})
		o.duplicator.copyRegion(entry, latch, header)
		o.duplicator.newestCopy(header).KeepOnly(header.SuccFor(r.key))
	}
	firstKey := int32(key.Args[ssa.EntryEdge].Aux)
	header.KeepOnly(header.SuccFor(firstKey))
	return true
}

// A restart is an edge into a latch, and the number that it brings to the header's switch.
type restart struct {
	from *ssa.Block
	key  int32
}

// restartsOf returns the edges into a latch, or nil unless they are few and key is a constant on each.
func restartsOf(latch *ssa.Block, key *ssa.Value) (list []restart) {
	const most = 32
	if len(latch.Preds) > most {
		return nil
	}
	for edge, pred := range latch.Preds {
		input := inputOn(key, latch, edge)
		if input.Op != ssa.OpConst {
			return nil
		}
		list = append(list, restart{pred, int32(input.Aux)})
	}
	return list
}

// leadsOnlyForward reports whether the header's case for a key can reach only the restarts with higher keys.
func (o *Optimizer) leadsOnlyForward(header *ssa.Block, key int32, restarts []restart) bool {
	o.marks.reset(o.f.NumBlocks())
	o.markReachable(header.Succs[header.SuccFor(key)], header)
	for _, r := range restarts {
		if r.from == header || r.key <= key && o.marks[r.from.ID] {
			return false
		}
	}
	return true
}

// markReachable marks the blocks that b reaches without passing another.
func (o *Optimizer) markReachable(b, without *ssa.Block) {
	if b == without || o.marks[b.ID] {
		return
	}
	o.marks[b.ID] = true
	for _, s := range b.Succs {
		o.markReachable(s, without)
	}
}
