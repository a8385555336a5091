package regalloc

import (
	"cmp"
	"slices"

	"github.com/moka/moka/internal/compile/emit"
)

// resolveEdges adds the transfers that turn the state at the end of a block into the one that its successor expects.
// Only the edges into merges need any, since another block starts from the state of its predecessor.
func (a *Allocator) resolveEdges() {
	f := a.f
	for b := range int32(len(f.Blocks)) {
		if f.Blocks[b].Preds.Len() < 2 {
			continue
		}
		for edge, p := range f.preds(b) {
			jump := f.Blocks[p].Instrs.End - 1
			a.restoreState(a.blocks[p].exit)
			for _, l := range Of(a.live, a.blocks[b].liveIn) {
				dst := a.findIn(a.blocks[b].entry, l.value)
				src := a.current(a.source(l.value, b, int32(edge)))
				a.resolve(jump, dst, src)
			}
		}
	}
	slices.SortStableFunc(a.transfers, func(x, y transfer) int { return cmp.Compare(x.before, y.before) })
}

// resolve adds the transfers that fill dst's register and slot from src, before an instruction.
func (a *Allocator) resolve(before int32, dst, src heldValue) {
	if dst.reg != noReg && dst.reg != src.reg {
		a.transfers = append(a.transfers, transfer{before, dst.value, src.value, dst.reg, src.reg})
	}
	if !dst.spilled {
		return
	}
	if sharesSlot := a.values[dst.value].group == a.values[src.value].group; !sharesSlot {
		a.transfers = append(a.transfers, transfer{before, dst.value, src.value, noReg, src.reg})
	} else if !src.spilled {
		a.transfers = append(a.transfers, transfer{before, src.value, src.value, noReg, src.reg})
	}
}

// placeSpills finds the groups that need a slot, and the values that are better spilled once, at their definition.
func (a *Allocator) placeSpills() {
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
			s.spillCost += f.Blocks[b].Freq
			const slack = 0.99 // frequencies that should be equal are only close
			s.spillAtDef = s.spillCost >= slack*f.Blocks[s.block].Freq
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
	a.candidates, a.slots = a.candidates[:0], a.slots[:0]
	f.slots = resized(f.slots, len(f.Values))
	for v := range a.values {
		f.slots[v] = Remade
		if a.values[v].needsSlot {
			a.candidates = append(a.candidates, Value(v))
		}
	}
	slices.SortFunc(a.candidates, func(x, y Value) int {
		return cmp.Compare(a.values[x].hull.Start, a.values[y].hull.Start)
	})
	for _, v := range a.candidates {
		f.slots[v] = a.takeSlot(f.Values[v].slotSize(), a.values[v].hull)
	}
	for v := range a.values {
		f.slots[v] = f.slots[a.values[v].group]
	}
}

// takeSlot occupies the first slot of a size that is free throughout a hull, or else a new one.
func (a *Allocator) takeSlot(size uint8, hull Span) Location {
	i := slices.IndexFunc(a.slots, func(s slot) bool { return s.size == size && s.freeAt <= hull.Start })
	if i < 0 {
		i = len(a.slots)
		a.slots = append(a.slots, slot{at: firstSlot + Location(a.f.SlotBytes), size: size})
		a.f.SlotBytes += int32(size)
	}
	a.slots[i].freeAt = hull.End
	return a.slots[i].at
}

func (a *Allocator) location(v Value, reg emit.Reg) Location {
	return a.f.Location(Operand{Value: v, Reg: reg})
}

// writeMoves turns the transfers, which are in the order of their instructions, into Func.Moves.
func (a *Allocator) writeMoves() {
	f, pending := a.f, a.transfers
	for b, block := range f.Blocks {
		start := len(f.Moves) // of the moves that no span holds yet
		for _, h := range Of(a.held, a.blocks[b].entry) {
			if a.isPhiOf(h.value, int32(b)) && !h.spilled {
				a.writeSpillAtDef(h.value, h.reg)
			}
		}
		for i := block.Instrs.Start; i < block.Instrs.End; i++ {
			in := &f.Instrs[i]
			if isJump := i == block.Instrs.End-1 && block.Succs.Len() == 1; isJump {
				// A jump has no operands, so all its transfers belong to the edge.
				in.Moves = spanFrom(start, f.Moves)
				start = len(f.Moves)
				pending = a.writeTransfers(pending, i)
				f.Blocks[b].EdgeMoves = spanFrom(start, f.Moves)
				break
			}
			pending = a.writeTransfers(pending, i)
			in.Moves = spanFrom(start, f.Moves)
			start = len(f.Moves)
			a.writeSpillAtDef(in.Def, in.Reg)
		}
	}
}

// writeTransfers writes the first of the pending transfers, those before instruction i, and returns the rest.
func (a *Allocator) writeTransfers(pending []transfer, i int32) []transfer {
	for len(pending) > 0 && pending[0].before == i {
		t := pending[0]
		pending = pending[1:]
		m := Move{Value: t.src, To: a.location(t.dst, t.to), From: a.location(t.src, t.from)}
		alreadySpilled := t.isSpill() && a.values[t.src].spillAtDef
		if m.To != m.From && !alreadySpilled {
			a.f.Moves = append(a.f.Moves, m)
		}
	}
	return pending
}

// writeSpillAtDef spills a value that has just been defined in reg, if that is where its spill belongs.
func (a *Allocator) writeSpillAtDef(v Value, reg emit.Reg) {
	if a.values[v].spillAtDef {
		a.f.Moves = append(a.f.Moves, Move{Value: v, To: a.f.slots[v], From: Location(reg)})
	}
}

// writeRoots fills in Func.Roots. A value that is in both a register and its slot is a root in both.
func (a *Allocator) writeRoots() {
	f := a.f
	for i := range f.Instrs {
		in, start := &f.Instrs[i], len(f.Roots)
		for _, r := range Of(a.roots, in.Roots) {
			if r.reg != noReg {
				f.Roots = append(f.Roots, Root{r.value, Location(r.reg)})
			}
			if r.spilled || a.values[r.value].spillAtDef {
				f.Roots = append(f.Roots, Root{r.value, f.slots[r.value]})
			}
		}
		in.Roots = spanFrom(start, f.Roots)
	}
}
