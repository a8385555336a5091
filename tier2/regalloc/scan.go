package regalloc

import "github.com/moka/moka/internal/compile/emit"

const noReg = emit.NoReg

// transfer is a move whose slots are not known yet. Where it has no register it means the value's slot.
type transfer struct {
	before   int32 // the instruction
	dst, src Value
	to, from emit.Reg
}

// isSpill reports whether t only puts a value in its own slot.
func (t transfer) isSpill() bool { return t.to == noReg && t.dst == t.src }

// root is a live traced value at a safepoint.
type root struct {
	value   Value
	reg     emit.Reg
	spilled bool
}

// scanBlock allocates the instructions of a block in order. The blocks before it have been scanned.
func (a *Allocator) scanBlock(b int32) {
	block := &a.f.Blocks[b]
	a.enterBlock(b)
	a.now = 0
	for a.at = block.Instrs.Start; a.at < block.Instrs.End; a.at++ {
		in := &a.f.Instrs[a.at]
		a.scanInstr(in)
		a.now = a.now.plus(in.length())
	}
	a.blocks[b].exit = a.saveState()
}

func (a *Allocator) scanInstr(in *Instr) {
	inputs, observed := splitObserved(Of(a.f.Operands, in.Operands))
	taken, temps := a.placeInputs(inputs, in.Flags&Call != 0)
	keepsInputs := in.keepsInputs()
	if !keepsInputs {
		a.advance(inputs)
		taken = temps // the result may take the register of an input that dies
	}
	if in.Flags&(Call|Safepoint) != 0 {
		a.evictDestroyed(in.Flags)
	}
	if in.Def != 0 && in.Reg == noReg {
		in.Reg = a.chooseResult(in, inputs, taken)
	}
	for i := range observed {
		observed[i].Reg = a.values[observed[i].Value].reg
	}
	if in.Flags&Safepoint != 0 {
		in.Roots = a.recordRoots()
	}
	if keepsInputs {
		a.advance(inputs)
	}
	a.advance(observed)
	if v := in.Def; v != 0 && a.values[v].next != unused {
		a.hold(v, in.Reg)
		a.values[v].spilled = false
		if a.f.Values[v].Traced {
			a.traced.add(v, 0)
		}
	}
}

func splitObserved(operands []Operand) (inputs, observed []Operand) {
	n := 0
	for n < len(operands) && operands[n].Use != Observed {
		n++
	}
	return operands[:n], operands[n:]
}

// placeInputs gives an instruction's inputs and temporaries their registers. It returns all of those registers,
// and the ones of the temporaries.
func (a *Allocator) placeInputs(inputs []Operand, isCall bool) (taken, temps emit.RegSet) {
	for _, o := range inputs {
		taken |= only(a.values[o.Value].reg)
	}
	for i := range inputs {
		switch o := &inputs[i]; {
		case o.isTemp():
			o.Reg = a.choose(o.Use == FloatTemp, noReg, taken)
			temps |= only(o.Reg)
			taken |= only(o.Reg)
		case o.Use == InRegister && a.values[o.Value].reg == noReg:
			r := a.reload(o.Value, taken)
			taken |= only(r)
		}
	}
	for i := range inputs {
		o := &inputs[i]
		if o.Value == 0 {
			continue
		}
		if a.values[o.Value].reg == noReg && !isCall && a.isWorthReloading(o, taken) {
			r := a.reload(o.Value, taken)
			taken |= only(r)
		}
		o.Reg = a.values[o.Value].reg
	}
	return taken, temps
}

// isWorthReloading reports whether an operand that could stay in its slot is used again soon, and can have
// a register that nothing else wants.
func (a *Allocator) isWorthReloading(o *Operand, taken emit.RegSet) bool {
	const soon = 64
	spare := a.freeRegisters(o.Value) &^ (taken | a.residents)
	return o.next-a.now < soon && spare.Len() > 1
}

// advance moves past the uses, and frees the values that die in them.
func (a *Allocator) advance(operands []Operand) {
	for _, o := range operands {
		a.values[o.Value].next = o.next
		if o.dies {
			a.release(o.Value)
			a.traced.remove(o.Value)
		}
	}
}

// evictDestroyed empties the registers whose values a call or a safepoint does not keep.
func (a *Allocator) evictDestroyed(flags Flags) {
	for s := a.used; s != 0; s &= s - 1 {
		if v := a.holder[s.First()]; flags&Call != 0 || a.f.Values[v].isWide() {
			a.evict(v)
		}
	}
}

// chooseResult returns the register for an instruction's result.
func (a *Allocator) chooseResult(in *Instr, inputs []Operand, taken emit.RegSet) emit.Reg {
	leader := &a.values[a.values[in.Def].leader]
	wish := leader.preferred
	if in.Flags&InPlace != 0 {
		free := a.freeRegisters(in.Def) &^ taken
		commutes := in.Flags&Commutes != 0
		first, second := inputs[0].Reg, noReg
		if len(inputs) > 1 {
			second = inputs[1].Reg
		}
		// Overwriting the second operand would cost two moves, so avoid it if there is a choice.
		avoidsSecond := !commutes && first != second && free&^only(second) != 0
		switch {
		case avoidsSecond && (wish == second || !free.Has(wish)):
			wish = first
			taken |= only(second)
		case free.Has(wish): // the preferred register saves a move later
		case free.Has(first):
			wish = first
		case commutes:
			wish = second
		}
	}
	r := a.choose(a.f.Values[in.Def].Float, wish, taken)
	if leader.preferred == noReg {
		leader.preferred = r
	}
	return r
}

// choose returns an empty register that is not taken, and wish if it can. It evicts a value if it must.
func (a *Allocator) choose(float bool, wish emit.Reg, taken emit.RegSet) emit.Reg {
	possible := a.registers(float) &^ taken
	switch free := possible &^ a.used; {
	case free.Has(wish):
		return wish
	case free&^a.residents != 0:
		return (free &^ a.residents).First()
	case free != 0:
		return free.First()
	}
	best, bestScore := noReg, int64(-1)
	for s := possible; s != 0; s &= s - 1 {
		if score := a.evictionScore(s.First()); score > bestScore {
			best, bestScore = s.First(), score
		}
	}
	a.evict(a.holder[best])
	return best
}

// evictionScore is higher the less it costs to empty r.
func (a *Allocator) evictionScore(r emit.Reg) int64 {
	s := &a.values[a.holder[r]]
	score := int64(max(s.next-a.now, 0))
	if s.spilled {
		score *= 2 // it needs no store
	}
	if !a.residents.Has(r) || a.values[s.leader].preferred != r {
		score *= 4 // it need not be back in this register by the end of the loop
	}
	return score
}

// reload brings v from its slot, or rematerialises it, into a register that is not taken.
func (a *Allocator) reload(v Value, taken emit.RegSet) emit.Reg {
	r := a.choose(a.f.Values[v].Float, a.values[a.values[v].leader].preferred, taken)
	a.transfers = append(a.transfers, transfer{before: a.at, dst: v, src: v, to: r, from: noReg})
	a.hold(v, r)
	a.values[v].spilled = true
	return r
}

// evict empties v's register, and spills v unless its slot has it already.
func (a *Allocator) evict(v Value) {
	if s := &a.values[v]; !s.spilled {
		a.transfers = append(a.transfers, transfer{before: a.at, dst: v, src: v, to: noReg, from: s.reg})
		s.spilled = true
	}
	a.release(v)
}

func (a *Allocator) hold(v Value, r emit.Reg) {
	a.holder[r], a.values[v].reg = v, r
	a.used |= only(r)
}

func (a *Allocator) release(v Value) {
	a.used &^= only(a.values[v].reg)
	a.values[v].reg = noReg
}

// recordRoots lists where the live references are. A constant is a root only while a register holds it.
func (a *Allocator) recordRoots() Span {
	start := len(a.roots)
	for _, l := range a.traced.list {
		a.roots = append(a.roots, root{l.value, a.values[l.value].reg, a.values[l.value].spilled})
	}
	for s := a.used; s != 0; s &= s - 1 {
		if v := a.holder[s.First()]; a.f.Values[v].Constant && a.f.Values[v].Traced {
			a.roots = append(a.roots, root{v, s.First(), false})
		}
	}
	return spanFrom(start, a.roots)
}

// saveState records what the registers hold.
func (a *Allocator) saveState() Span {
	start := len(a.held)
	for s := a.used; s != 0; s &= s - 1 {
		v := a.holder[s.First()]
		a.held = append(a.held, heldValue{v, s.First(), a.values[v].spilled})
	}
	return spanFrom(start, a.held)
}

func (a *Allocator) restoreState(state Span) {
	a.releaseAll()
	for _, h := range Of(a.held, state) {
		a.hold(h.value, h.reg)
		a.values[h.value].spilled = h.spilled
	}
}

func (a *Allocator) releaseAll() {
	for a.used != 0 {
		a.release(a.holder[a.used.First()])
	}
}

// findIn returns where a live value is in a saved state.
func (a *Allocator) findIn(state Span, v Value) heldValue {
	for _, h := range Of(a.held, state) {
		if h.value == v {
			return h
		}
	}
	return heldValue{v, noReg, true}
}

// current returns where a live value is now.
func (a *Allocator) current(v Value) heldValue {
	s := &a.values[v]
	return heldValue{v, s.reg, s.spilled || s.reg == noReg}
}
