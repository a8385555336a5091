package regalloc

import "slices"

// distance counts instructions, and adds a toll for whatever makes a register less worth keeping.
type distance int32

const (
	// maxBranchToll is for an edge that is next to never taken.
	maxBranchToll distance = 1 << 11
	exitToll      distance = 1 << 14
	callToll      distance = 1 << 16
	// never is the distance of a value that is live but wants no register again.
	never distance = 1 << 29
)

func (d distance) plus(e distance) distance { return min(d+e, never) }

func (in *Instr) length() distance {
	if in.Flags&Call != 0 {
		return callToll
	}
	return 1
}

// toll is the length of the edge between two blocks.
func (f *Func) toll(from, to int32) distance {
	b, s := &f.Blocks[from], &f.Blocks[to]
	switch {
	case b.Loop.Len() > 0 && !b.Loop.contains(to):
		return exitToll
	case b.Succs.Len() == 1 || 2*s.Freq >= b.Freq:
		return 0
	}
	return distance(min(8*b.Freq/s.Freq, float32(maxBranchToll)))
}

// findLiveness solves for the values that are live into each block. The sets are exact. The distances
// only steer choices, so they get no more than a few rounds.
func (a *Allocator) findLiveness() {
	const roundsForDistances = 3
	for b := range a.blocks {
		a.findExposed(int32(b))
	}
	for round, again := 0, true; again; round++ {
		again = false
		for b := int32(len(a.blocks)) - 1; b >= 0; b-- {
			if !a.blocks[b].stale {
				continue
			}
			a.blocks[b].stale = false
			if grew, moved := a.updateLiveIn(b); grew || moved && round < roundsForDistances {
				for _, p := range Of(a.f.Edges, a.f.Blocks[b].Preds) {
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
	if s.block < 0 {
		return a.f.Blocks[b].Loop.Len() > 0
	}
	return s.block != b || s.phi != notPhi
}

// findExposed lists the values that a block uses and does not compute.
func (a *Allocator) findExposed(b int32) {
	a.set.clear()
	var now distance
	for i := range Of(a.f.Instrs, a.f.Blocks[b].Instrs) {
		in := &a.f.Instrs[int(a.f.Blocks[b].Instrs.Start)+i]
		for _, o := range Of(a.f.Operands, in.Operands) {
			switch {
			case o.Value == 0 || !a.flowsInto(o.Value, b):
			case o.Use == Observed:
				a.set.add(o.Value, never)
			default:
				a.set.add(o.Value, now)
			}
		}
		now = now.plus(in.length())
	}
	start := len(a.live)
	a.live = append(a.live, a.set.list...)
	a.blocks[b] = blockState{exposed: spanFrom(start, a.live), length: now, stale: true}
}

// addLiveOut adds to the set what is live out of block b, with distances from its start.
func (a *Allocator) addLiveOut(b int32) {
	for _, s := range Of(a.f.Edges, a.f.Blocks[b].Succs) {
		way, edge := a.blocks[b].length.plus(a.f.toll(b, s)), int32(0)
		if a.f.Blocks[s].Phis.Len() > 0 {
			edge = a.f.edgeNumber(b, s)
		}
		for _, l := range Of(a.live, a.blocks[s].liveIn) {
			if v := a.source(l.value, s, edge); v == l.value || !a.f.Values[v].Constant {
				a.set.add(v, l.next.plus(way))
			}
		}
	}
}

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

// usePoint is where instruction i reads, on the line along which lives are measured. It writes one further on.
func usePoint(i int32) int32 { return 2 * i }

// annotate walks a block backwards. It tells each operand when its value is next used, and
// records lives, hints and the pressure in loops. The blocks take their turns last to first.
func (a *Allocator) annotate(b int32) {
	f, block := a.f, &a.f.Blocks[b]
	a.set.clear()
	a.addLiveOut(b)
	var wanted [2]int
	// count notes that a value of the loop's own starts or stops wanting a register.
	count := func(v Value, next distance, by int) {
		if next < exitToll && block.Loop.contains(a.values[v].block) {
			wanted[class(f.Values[v].Float)] += by
		}
	}
	for _, l := range a.set.list {
		a.extendLife(l.value, usePoint(block.Instrs.End))
		count(l.value, l.next, 1)
	}
	peak, now := wanted, a.blocks[b].length
	for i := block.Instrs.End - 1; i >= block.Instrs.Start; i-- {
		in := &f.Instrs[i]
		now = max(now-in.length(), 0)
		if in.Def != 0 {
			a.values[in.Def].next = -1 // unused, unless it is live
			if l := a.set.find(in.Def); l != nil {
				a.values[in.Def].next = l.next
				count(in.Def, l.next, -1)
				a.startLife(in.Def, usePoint(i)+1)
				a.set.remove(in.Def)
			}
		}
		operands := Of(f.Operands, in.Operands)
		var temps [2]int
		for j := len(operands) - 1; j >= 0; j-- {
			o := &operands[j]
			if o.Value == 0 {
				temps[class(o.Use == FloatTemp)]++
				continue
			}
			l := a.set.find(o.Value)
			o.dies = l == nil
			if o.dies {
				a.extendLife(o.Value, usePoint(i)+1)
				a.set.add(o.Value, never)
				l = &a.set.list[len(a.set.list)-1]
			}
			o.next = l.next
			if o.Use != Observed {
				count(o.Value, l.next, -1)
				count(o.Value, now, 1)
				l.next = now
			}
		}
		if in.Flags&InPlace != 0 {
			a.followResult(in, operands)
		}
		peak = [2]int{max(peak[0], wanted[0]+temps[0]), max(peak[1], wanted[1]+temps[1])}
	}
	for _, l := range a.set.list {
		a.startLife(l.value, usePoint(block.Instrs.Start))
	}
	if header := block.Loop.Start; block.Loop.Len() > 0 && block.Freq*rare > f.Blocks[header].Freq {
		p := &a.blocks[header].pressure
		*p = [2]int{max(p[0], peak[0]), max(p[1], peak[1])}
	}
}

// rare is how many times less often than another a block must run to be ignored beside it.
const rare = 8

// followResult makes the operand that an instruction overwrites aim for the register of the result.
func (a *Allocator) followResult(in *Instr, operands []Operand) {
	o := operands[0]
	if in.Flags&Commutes != 0 && len(operands) > 1 && operands[1].dies && (!o.dies || a.values[operands[1].Value].linked) {
		o = operands[1]
	}
	if s := &a.values[o.Value]; o.dies && !s.linked && s.preferred == noReg && a.f.Values[o.Value].Float == a.f.Values[in.Def].Float {
		s.leader = a.values[in.Def].leader
	}
}

// extendLife notes that v is live up to a point in the current block.
func (a *Allocator) extendLife(v Value, end int32) {
	s := &a.values[v]
	s.hull.End = max(s.hull.End, end)
	if life := a.lifetime[v]; s.linked && (len(life) == 0 || life[len(life)-1].Start != end) {
		a.lifetime[v] = append(life, Span{end, end})
	}
}

// startLife notes where in the current block the life of v begins.
func (a *Allocator) startLife(v Value, start int32) {
	s := &a.values[v]
	s.hull.Start = start
	if life := a.lifetime[v]; s.linked {
		life[len(life)-1].Start = start
	}
}
