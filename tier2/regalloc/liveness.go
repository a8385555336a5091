package regalloc

import "slices"

// distance is how far off a use is. It counts instructions, and adds a penalty for whatever makes a register less
// worth keeping. The penalties lie far apart, so a distance also tells which of them are on the way.
type distance int32

const (
	// maxBranchPenalty is for an edge that is next to never taken.
	maxBranchPenalty distance = 1 << 11
	loopExitPenalty  distance = 1 << 14
	callPenalty      distance = 1 << 16
	// never is the distance of a value that is live but wants no register again.
	never distance = 1 << 29
	// unused is the distance of a result that is not live.
	unused distance = -1
)

func (d distance) plus(e distance) distance { return min(d+e, never) }

func (in *Instr) length() distance {
	if in.Flags&Call != 0 {
		return callPenalty
	}
	return 1
}

// edgePenalty is the length of the edge between two blocks.
func (f *Func) edgePenalty(from, to int32) distance {
	b, s := &f.Blocks[from], &f.Blocks[to]
	switch {
	case b.Loop.Len() > 0 && !b.Loop.contains(to):
		return loopExitPenalty
	case b.Succs.Len() == 1 || 2*s.Freq >= b.Freq:
		return 0
	}
	return distance(min(8*b.Freq/s.Freq, float32(maxBranchPenalty)))
}

// findLiveness solves for the values that are live into each block, by backward dataflow. The sets are exact.
// The distances only steer choices, so they get no more than a few iterations.
func (a *Allocator) findLiveness() {
	const iterationsForDistances = 3
	for b := range a.blocks {
		a.findUpwardExposed(int32(b))
	}
	for iteration, again := 0, true; again; iteration++ {
		again = false
		for b := int32(len(a.blocks)) - 1; b >= 0; b-- {
			if !a.blocks[b].stale {
				continue
			}
			a.blocks[b].stale = false
			grew, moved := a.updateLiveIn(b)
			if grew || moved && iteration < iterationsForDistances {
				for _, p := range a.f.preds(b) {
					a.blocks[p].stale = true
					again = again || p >= b
				}
			}
		}
	}
}

// flowsInto reports whether v, if it is live in block b, is live at its start. A constant
// is so only within loops, where it pays to keep it in a register from block to block.
func (a *Allocator) flowsInto(v Value, b int32) bool {
	s := &a.values[v]
	if s.block == noBlock {
		return a.f.Blocks[b].Loop.Len() > 0
	}
	return s.block != b || s.phi != notPhi
}

// findUpwardExposed lists the values that a block uses and does not compute.
func (a *Allocator) findUpwardExposed(b int32) {
	a.set.clear()
	var now distance
	instrs := Of(a.f.Instrs, a.f.Blocks[b].Instrs)
	for i := range instrs {
		for _, o := range Of(a.f.Operands, instrs[i].Operands) {
			if o.Value == 0 || !a.flowsInto(o.Value, b) {
				continue
			}
			if o.Use == Observed {
				a.set.add(o.Value, never)
			} else {
				a.set.add(o.Value, now)
			}
		}
		now = now.plus(instrs[i].length())
	}
	start := len(a.live)
	a.live = append(a.live, a.set.list...)
	a.blocks[b] = blockState{exposed: spanFrom(start, a.live), length: now, stale: true}
}

// addLiveOut adds to the set what is live out of block b, with distances from its start.
func (a *Allocator) addLiveOut(b int32) {
	for _, s := range a.f.succs(b) {
		toSuccessor := a.blocks[b].length.plus(a.f.edgePenalty(b, s))
		var edge int32
		if a.f.Blocks[s].Phis.Len() > 0 {
			edge = a.f.edgeNumber(b, s)
		}
		for _, l := range Of(a.live, a.blocks[s].liveIn) {
			// A constant argument of a phi is made on the edge.
			if v := a.source(l.value, s, edge); v == l.value || !a.f.Values[v].Constant {
				a.set.add(v, l.next.plus(toSuccessor))
			}
		}
	}
}

// updateLiveIn recomputes a block's live-in set, and reports whether it has more values, or other distances.
func (a *Allocator) updateLiveIn(b int32) (grew, moved bool) {
	state := &a.blocks[b]
	a.set.clear()
	for _, l := range Of(a.live, state.exposed) {
		a.set.add(l.value, l.next)
	}
	a.addLiveOut(b)
	list := slices.DeleteFunc(a.set.list, func(l liveValue) bool { return !a.flowsInto(l.value, b) })
	old := Of(a.live, state.liveIn)
	if len(list) == len(old) {
		moved = !slices.Equal(list, old)
		copy(old, list)
		return false, moved
	}
	start := len(a.live)
	a.live = append(a.live, list...)
	state.liveIn = spanFrom(start, a.live)
	return true, true
}
