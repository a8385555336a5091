package regalloc

import (
	"cmp"
	"slices"

	"github.com/moka/moka/internal/compile/emit"
)

// connectBlocks adds the transfers that turn the state at the end of a block into the one that its successor expects.
func (a *Allocator) connectBlocks() {
	f := a.f
	for b := range int32(len(f.Blocks)) {
		block := &f.Blocks[b]
		if block.Preds.Len() < 2 {
			continue
		}
		for edge, p := range Of(f.Edges, block.Preds) {
			a.restoreState(a.blocks[p].exit)
			for _, l := range Of(a.live, a.blocks[b].liveIn) {
				src := a.source(l.value, b, int32(edge))
				a.connect(f.Blocks[p].Instrs.End-1, a.lookUp(a.blocks[b].entry, l.value), a.current(src))
			}
		}
	}
	slices.SortStableFunc(a.transfers, func(x, y transfer) int { return cmp.Compare(x.before, y.before) })
}

func (a *Allocator) connect(before int32, dst, src heldValue) {
	if dst.reg != noReg && dst.reg != src.reg {
		a.transfers = append(a.transfers, transfer{before, dst.value, src.value, dst.reg, src.reg})
	}
	switch {
	case !dst.stored:
	case a.values[dst.value].group != a.values[src.value].group:
		a.transfers = append(a.transfers, transfer{before, dst.value, src.value, noReg, src.reg})
	case !src.stored:
		a.transfers = append(a.transfers, transfer{before, src.value, src.value, noReg, src.reg})
	}
}

// placeStores finds the values that are better stored once, at their definition.
func (a *Allocator) placeStores() {
	f, b := a.f, 0
	for _, t := range a.transfers {
		for t.before >= f.Blocks[b].Instrs.End {
			b++
		}
		if t.to != noReg {
			continue
		}
		s := &a.values[t.dst]
		a.values[s.group].needsSlot = true
		if t.isSpill() {
			s.storeCost += f.Blocks[b].Freq
			const slack = 0.99 // frequencies that should be equal are only close
			s.storeAtDef = s.storeCost >= slack*f.Blocks[s.block].Freq
		}
	}
}

// slot is a place in the frame, and the point from which it is free again.
type slot struct {
	at     Location
	size   uint8
	freeAt int32
}

// assignSlots lets groups whose hulls are apart share a slot.
func (a *Allocator) assignSlots() {
	f := a.f
	a.candidates, a.slots, f.slots = a.candidates[:0], a.slots[:0], resized(f.slots, len(f.Values))
	for v := range a.values {
		f.slots[v] = Remade
		if a.values[v].needsSlot {
			a.candidates = append(a.candidates, Value(v))
		}
	}
	slices.SortFunc(a.candidates, func(x, y Value) int { return cmp.Compare(a.values[x].hull.Start, a.values[y].hull.Start) })
	for _, v := range a.candidates {
		hull, size := a.values[v].hull, f.Values[v].slotSize()
		i := slices.IndexFunc(a.slots, func(s slot) bool { return s.size == size && s.freeAt <= hull.Start })
		if i < 0 {
			i, a.slots = len(a.slots), append(a.slots, slot{at: firstSlot + Location(f.SlotBytes), size: size})
			f.SlotBytes += int32(size)
		}
		f.slots[v], a.slots[i].freeAt = a.slots[i].at, hull.End
	}
	for v := range a.values {
		f.slots[v] = f.slots[a.values[v].group]
	}
}

func (a *Allocator) location(v Value, reg emit.Reg) Location {
	return a.f.Location(Operand{Value: v, Reg: reg})
}

func (a *Allocator) writeMoves() {
	f, pending := a.f, a.transfers
	storeAtDef := func(v Value, reg emit.Reg) {
		if a.values[v].storeAtDef {
			f.Moves = append(f.Moves, Move{v, f.slots[v], Location(reg)})
		}
	}
	for b, block := range f.Blocks {
		start := len(f.Moves)
		for _, h := range Of(a.held, a.blocks[b].entry) {
			if a.isPhiOf(h.value, int32(b)) && !h.stored {
				storeAtDef(h.value, h.reg)
			}
		}
		for i := block.Instrs.Start; i < block.Instrs.End; i++ {
			in := &f.Instrs[i]
			if i == block.Instrs.End-1 && block.Succs.Len() == 1 {
				in.Moves, start = spanFrom(start, f.Moves), len(f.Moves)
			}
			for ; len(pending) > 0 && pending[0].before == i; pending = pending[1:] {
				t := pending[0]
				m := Move{t.src, a.location(t.dst, t.to), a.location(t.src, t.from)}
				if m.To != m.From && !(t.isSpill() && a.values[t.src].storeAtDef) {
					f.Moves = append(f.Moves, m)
				}
			}
			if i == block.Instrs.End-1 && block.Succs.Len() == 1 {
				f.Blocks[b].EdgeMoves = spanFrom(start, f.Moves)
				break
			}
			in.Moves, start = spanFrom(start, f.Moves), len(f.Moves)
			storeAtDef(in.Def, in.Reg)
		}
	}
}

func (a *Allocator) writeRoots() {
	f := a.f
	for i := range f.Instrs {
		in, start := &f.Instrs[i], len(f.Roots)
		for _, r := range Of(a.roots, in.Roots) {
			if r.reg != noReg {
				f.Roots = append(f.Roots, Root{r.value, Location(r.reg)})
			}
			if r.stored || a.values[r.value].storeAtDef {
				f.Roots = append(f.Roots, Root{r.value, f.slots[r.value]})
			}
		}
		in.Roots = spanFrom(start, f.Roots)
	}
}
