package regalloc

// enterBlock decides what the registers hold at the start of a block, and makes that the state of the scan.
func (a *Allocator) enterBlock(b int32) {
	block, state := &a.f.Blocks[b], &a.blocks[b]
	a.traced.clear()
	for _, l := range Of(a.live, state.liveIn) {
		s, info := &a.values[l.value], &a.f.Values[l.value]
		s.next, s.spilled = l.next, true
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

// enterMerge goes on from the most frequent predecessor that has been scanned. It also serves a block with only one.
func (a *Allocator) enterMerge(b int32) {
	preds := a.f.preds(b)
	main := a.mainEdge(b)
	a.releaseAll()

	// The phis become candidates, and the set gets the other live values.
	a.set.clear()
	a.candidates = a.candidates[:0]
	for _, l := range Of(a.live, a.blocks[b].liveIn) {
		if a.isPhiOf(l.value, b) {
			a.candidates = append(a.candidates, l.value)
		} else {
			a.set.add(l.value, 0)
		}
	}

	// A value that is no phi either keeps its register from the main edge, or has none.
	for _, h := range Of(a.held, a.blocks[preds[main]].exit) {
		if a.set.find(h.value) == nil {
			continue
		}
		inReg, spilled := true, h.spilled
		if len(preds) > 1 {
			inReg, spilled = a.weighMerge(h.value, b, main)
		}
		if inReg {
			a.hold(h.value, h.reg)
			a.values[h.value].spilled = spilled
		}
	}
	a.placePhis(b, main)
}

// mainEdge returns the number of b's most frequent predecessor among those that have been scanned.
func (a *Allocator) mainEdge(b int32) int32 {
	preds, main := a.f.preds(b), int32(-1)
	for i, p := range preds {
		if p < b && (main < 0 || a.f.Blocks[p].Freq > a.f.Blocks[preds[main]].Freq) {
			main = int32(i)
		}
	}
	return main
}

// placePhis finds places for the candidates, which are the live phis of the merge b.
func (a *Allocator) placePhis(b, main int32) {
	kept := a.candidates[:0]
	for _, phi := range a.candidates {
		inReg, spilled := a.weighMerge(phi, b, main)
		a.values[phi].spilled = spilled || !inReg
		if inReg {
			kept = append(kept, phi)
		}
	}
	a.candidates = kept
	// A loop-carried phi takes the register that it needs at the header, or every edge would pay for a second move.
	for _, phi := range a.candidates {
		atHeader := a.values[a.values[phi].group].preferred
		if a.residents.Has(atHeader) && a.freeRegisters(phi).Has(atHeader) {
			a.hold(phi, atHeader)
		}
	}
	a.placeCandidates(b, main)
}

// weighMerge says where a value should be at a merge, from where the frequent predecessors have it.
func (a *Allocator) weighMerge(v Value, b, main int32) (inReg, spilled bool) {
	f := a.f
	// How often an edge would have to load it for it to be in a register, and to store it for it to be in its slot.
	var loads, stores, total float32
	anyLoad, constantOnMain := false, false
	for i, p := range f.preds(b) {
		if p >= b {
			continue
		}
		source, freq := a.source(v, b, int32(i)), f.Blocks[p].Freq
		h := a.findIn(a.blocks[p].exit, source)
		isConstant := source != v && f.Values[source].Constant
		total += freq
		if h.reg == noReg && !isConstant {
			loads += freq
			anyLoad = true
		}
		if isConstant || !h.spilled || a.values[source].group != a.values[v].group {
			stores += freq
		}
		if isConstant && int32(i) == main {
			constantOnMain = true
		}
	}
	next := a.values[v].next
	spilled = 2*stores < total
	if next >= callPenalty && anyLoad && (spilled || loads*rare >= total) {
		return false, true // it is wanted only after the next call, or not at all
	}
	mostlyInRegisters := 2*loads <= total
	usedInThisLoop := next < loopExitPenalty && !a.isPhiOf(v, b)
	return constantOnMain || !spilled || mostlyInRegisters || usedInThisLoop, spilled
}

// placeCandidates gives registers to as many of the candidates as it can. It prefers those they have on an edge.
func (a *Allocator) placeCandidates(b, edge int32) {
	exit := a.blocks[a.f.preds(b)[edge]].exit
	// A phi's argument may stay live beside it, and then has the first claim to its register.
	for _, phis := range [...]bool{false, true} {
		for _, v := range a.candidates {
			if a.values[v].reg != noReg || a.isPhiOf(v, b) != phis {
				continue
			}
			if r := a.findIn(exit, a.source(v, b, edge)).reg; r != noReg && !a.used.Has(r) {
				a.hold(v, r)
			}
		}
	}
	for _, v := range a.candidates {
		s := &a.values[v]
		if s.reg != noReg {
			continue
		}
		if a.freeRegisters(v) != 0 {
			a.hold(v, a.choose(a.f.Values[v].Float, a.values[s.leader].preferred, 0))
		} else {
			s.spilled = true
		}
	}
}
