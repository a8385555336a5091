package regalloc

import (
	"cmp"
	"slices"
)

// enterBlock decides what the registers hold at the start of a block, and makes that the state of the scan.
func (a *Allocator) enterBlock(b int32) {
	block, state := &a.f.Blocks[b], &a.blocks[b]
	a.traced.clear()
	for _, l := range Of(a.live, state.liveIn) {
		s, info := &a.values[l.value], &a.f.Values[l.value]
		s.next, s.stored = l.next, true
		if info.Traced && !info.Constant {
			a.traced.add(l.value, 0)
		}
	}
	a.residents = 0
	if block.Loop.Len() > 0 {
		a.residents = a.blocks[block.Loop.Start].residents
	}
	switch {
	case block.Preds.Len() == 0:
		a.releaseAll()
	case a.f.isHeader(b):
		a.enterLoop(b)
		state.residents, a.residents = a.used, a.used
	default:
		a.enterMerge(b)
	}
	state.entry = a.saveState()
}

// enterMerge goes on from the most frequent predecessor that has been scanned.
func (a *Allocator) enterMerge(b int32) {
	f := a.f
	preds, main := Of(f.Edges, f.Blocks[b].Preds), int32(-1)
	for i, p := range preds {
		if p < b && (main < 0 || f.Blocks[p].Freq > f.Blocks[preds[main]].Freq) {
			main = int32(i)
		}
	}
	exit := a.blocks[preds[main]].exit
	a.releaseAll()
	a.set.clear()
	a.candidates = a.candidates[:0]
	for _, l := range Of(a.live, a.blocks[b].liveIn) {
		if a.isPhiOf(l.value, b) {
			a.candidates = append(a.candidates, l.value)
		} else {
			a.set.add(l.value, 0)
		}
	}
	for _, h := range Of(a.held, exit) {
		if a.set.find(h.value) == nil {
			continue
		}
		if len(preds) == 1 {
			a.hold(h.value, h.reg)
			a.values[h.value].stored = h.stored
		} else if inReg, stored := a.weighMerge(h.value, b, main); inReg {
			a.hold(h.value, h.reg)
			a.values[h.value].stored = stored
		}
	}
	a.candidates = slices.DeleteFunc(a.candidates, func(phi Value) bool {
		inReg, stored := a.weighMerge(phi, b, main)
		a.values[phi].stored = stored || !inReg
		return !inReg
	})
	// A phi that goes round the loop takes the register that it needs at the header, or every edge would pay for a second move.
	for _, phi := range a.candidates {
		if r := a.values[a.values[phi].group].preferred; (a.residents & a.registers(f.Values[phi].Float) &^ a.used).Has(r) {
			a.hold(phi, r)
		}
	}
	a.placeCandidates(b, main)
}

// weighMerge says where a value should be at a merge, from where the frequent predecessors have it.
func (a *Allocator) weighMerge(v Value, b, main int32) (inReg, stored bool) {
	f := a.f
	preds := Of(f.Edges, f.Blocks[b].Preds)
	var loads, stores, total float32
	anyLoad, anyRemade := false, false
	for i, p := range preds {
		if p >= b {
			continue
		}
		source, freq := a.source(v, b, int32(i)), f.Blocks[p].Freq
		h := a.lookUp(a.blocks[p].exit, source)
		total += freq
		remade := source != v && f.Values[source].Constant
		if h.reg == noReg && !remade {
			loads, anyLoad = loads+freq, true
		}
		if remade || !h.stored || a.values[source].group != a.values[v].group {
			stores += freq
		}
		anyRemade = anyRemade || remade && int32(i) == main
	}
	stored = 2*stores < total
	if a.values[v].next >= callToll && anyLoad && (stored || loads*rare >= total) {
		return false, true // it is wanted only after the next call, or not at all
	}
	return anyRemade || !stored || 2*loads <= total || a.values[v].next < exitToll && !a.isPhiOf(v, b), stored
}

// placeCandidates gives registers to as many of the candidates as it can. It prefers those they have on an edge.
func (a *Allocator) placeCandidates(b, edge int32) {
	exit := a.blocks[Of(a.f.Edges, a.f.Blocks[b].Preds)[edge]].exit
	for _, phis := range [...]bool{false, true} {
		for _, v := range a.candidates {
			if r := a.lookUp(exit, a.source(v, b, edge)).reg; a.values[v].reg == noReg && a.isPhiOf(v, b) == phis && r != noReg && !a.used.Has(r) {
				a.hold(v, r)
			}
		}
	}
	for _, v := range a.candidates {
		s, float := &a.values[v], a.f.Values[v].Float
		switch {
		case s.reg != noReg:
		case a.registers(float)&^a.used != 0:
			a.hold(v, a.choose(float, a.values[s.leader].preferred, 0))
		default:
			s.stored = true
		}
	}
}

// enterLoop chooses the values that stay in registers from one trip to the next.
func (a *Allocator) enterLoop(b int32) {
	f := a.f
	header, preheader := &f.Blocks[b], f.Edges[f.Blocks[b].Preds.Start]
	entries, exit := f.Blocks[preheader].Freq, a.blocks[preheader].exit
	calls := a.weighUses(b)

	// The loop's own values need registers too, beyond those of its phis.
	spare, wanted := [2]int{a.registers(false).Len(), a.registers(true).Len()}, a.blocks[b].pressure
	a.candidates = a.candidates[:0]
	for _, l := range Of(a.live, a.blocks[b].liveIn) {
		v, s := l.value, &a.values[l.value]
		switch phi := a.isPhiOf(v, b); {
		case phi && (l.next < callToll || s.weight > calls || calls < entries):
			s.weight *= 2 // in memory it would be stored as well as loaded
			if l.next < exitToll {
				wanted[class(f.Values[v].Float)]--
			}
		case phi:
			continue
		case s.weight > calls && (s.weight > entries || a.lookUp(exit, v).reg != noReg):
		case 2*calls > entries || f.Values[v].Constant || a.lookUp(exit, v).reg == noReg:
			continue
		}
		a.candidates = append(a.candidates, v)
	}
	slices.SortStableFunc(a.candidates, func(x, y Value) int {
		return cmp.Or(cmp.Compare(a.values[y].weight, a.values[x].weight), cmp.Compare(a.values[x].next, a.values[y].next))
	})

	var crowded [2]bool
	a.candidates = slices.DeleteFunc(a.candidates, func(v Value) bool {
		c, weight := class(f.Values[v].Float), a.values[v].weight
		reserve := max(wanted[c], 1)
		switch {
		case a.isPhiOf(v, b) && weight >= header.Freq:
			reserve = 1
		}
		if spare[c] <= reserve {
			crowded[c] = crowded[c] || weight*rare >= header.Freq
			return true
		}
		spare[c]--
		return false
	})
	for _, v := range a.candidates {
		// Storing an invariant once, before the loop, makes it free to evict inside.
		a.values[v].stored = !a.isPhiOf(v, b) && (a.lookUp(exit, v).stored || calls > entries || crowded[class(f.Values[v].Float)])
	}
	a.releaseAll()
	a.placeCandidates(b, 0)
	for _, v := range a.candidates {
		s := &a.values[v]
		s.leader = s.group
		a.values[s.group].preferred = s.reg
	}
}

// weighUses sets the weight of the values that are live into a loop, and returns the frequency of its calls.
func (a *Allocator) weighUses(header int32) (calls float32) {
	f := a.f
	for _, l := range Of(a.live, a.blocks[header].liveIn) {
		a.values[l.value].weight = 0
	}
	for _, block := range Of(f.Blocks, f.Blocks[header].Loop) {
		for i := block.Instrs.Start; i < block.Instrs.End; i++ {
			in := &f.Instrs[i]
			if in.Flags&Call != 0 {
				calls += block.Freq
				continue
			}
			for _, o := range Of(f.Operands, in.Operands) {
				if o.Use == Observed {
					break
				}
				if o.Use == Anywhere {
					a.values[o.Value].weight += block.Freq / 2
				} else {
					a.values[o.Value].weight += block.Freq
				}
			}
		}
	}
	// A value that goes into a phi inside the loop is as much in demand as the phi.
	for b := f.Blocks[header].Loop.End - 1; b > header; b-- {
		block := &f.Blocks[b]
		for _, phi := range Of(f.Phis, block.Phis) {
			for i, p := range Of(f.Edges, block.Preds) {
				if arg := f.PhiArgs[int(phi.Args)+i]; !f.Values[arg].Constant {
					a.values[arg].weight += f.Blocks[p].Freq / 2
				}
			}
		}
	}
	return calls
}
