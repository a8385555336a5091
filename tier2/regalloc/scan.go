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
	value  Value
	reg    emit.Reg
	stored bool
}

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
	inputs := Of(a.f.Operands, in.Operands)
	n := 0
	for n < len(inputs) && inputs[n].Use != Observed {
		n++
	}
	inputs, observed := inputs[:n], inputs[n:]

	taken, temps := a.placeInputs(inputs, in.Flags&Call != 0)
	keepsInputs := in.Flags&EarlyDef != 0 || in.Flags&(Safepoint|Call) == Safepoint
	if !keepsInputs {
		a.advance(inputs)
		taken = temps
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
	if v := in.Def; v != 0 && a.values[v].next >= 0 {
		a.hold(v, in.Reg)
		a.values[v].stored = false
		if a.f.Values[v].Traced {
			a.traced.add(v, 0)
		}
	}
}

// placeInputs finds the registers of an instruction's inputs and temporaries, and returns all of them and the latter.
func (a *Allocator) placeInputs(inputs []Operand, isCall bool) (taken, temps emit.RegSet) {
	for _, o := range inputs {
		taken |= only(a.values[o.Value].reg)
	}
	for i := range inputs {
		switch o := &inputs[i]; {
		case o.Use == Temp || o.Use == FloatTemp:
			o.Reg = a.choose(o.Use == FloatTemp, noReg, taken)
			temps |= only(o.Reg)
			taken |= only(o.Reg)
		case o.Use == InRegister && a.values[o.Value].reg == noReg:
			taken |= only(a.load(o.Value, taken))
		}
	}
	for i := range inputs {
		o := &inputs[i]
		if o.Value == 0 {
			continue
		}
		// Loading pays if the value is used again soon and takes a register that nothing else wants.
		const soon = 64
		if a.values[o.Value].reg == noReg && !isCall && o.next-a.now < soon &&
			(a.registers(a.f.Values[o.Value].Float)&^(a.used|taken|a.residents)).Len() > 1 {
			taken |= only(a.load(o.Value, taken))
		}
		o.Reg = a.values[o.Value].reg
	}
	return taken, temps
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
		if v := a.holder[s.First()]; flags&Call != 0 || a.f.Values[v].Size > 8 {
			a.evict(v)
		}
	}
}

func (a *Allocator) chooseResult(in *Instr, inputs []Operand, taken emit.RegSet) emit.Reg {
	float, leader := a.f.Values[in.Def].Float, &a.values[a.values[in.Def].leader]
	free, wish := a.registers(float)&^(a.used|taken), leader.preferred
	if in.Flags&InPlace != 0 {
		first, second := inputs[0].Reg, noReg
		if len(inputs) > 1 {
			second = inputs[1].Reg
		}
		switch {
		case in.Flags&Commutes == 0 && first != second && free&^only(second) != 0 && (wish == second || !free.Has(wish)):
			wish, taken = first, taken|only(second) // overwriting the second operand would cost two moves
		case free.Has(wish):
		case free.Has(first):
			wish = first
		case in.Flags&Commutes != 0:
			wish = second
		}
	}
	r := a.choose(float, wish, taken)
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
	if s.stored {
		score *= 2
	}
	if !a.residents.Has(r) || a.values[s.leader].preferred != r {
		score *= 4 // it need not be back in this register by the end of the loop
	}
	return score
}

func (a *Allocator) load(v Value, taken emit.RegSet) emit.Reg {
	r := a.choose(a.f.Values[v].Float, a.values[a.values[v].leader].preferred, taken)
	a.transfers = append(a.transfers, transfer{a.at, v, v, r, noReg})
	a.hold(v, r)
	a.values[v].stored = true
	return r
}

func (a *Allocator) evict(v Value) {
	if s := &a.values[v]; !s.stored {
		a.transfers = append(a.transfers, transfer{a.at, v, v, noReg, s.reg})
		s.stored = true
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

func (a *Allocator) recordRoots() Span {
	start := len(a.roots)
	for _, l := range a.traced.list {
		a.roots = append(a.roots, root{l.value, a.values[l.value].reg, a.values[l.value].stored})
	}
	for s := a.used; s != 0; s &= s - 1 {
		if v := a.holder[s.First()]; a.f.Values[v].Constant && a.f.Values[v].Traced {
			a.roots = append(a.roots, root{v, s.First(), false})
		}
	}
	return spanFrom(start, a.roots)
}

func (a *Allocator) saveState() Span {
	start := len(a.held)
	for s := a.used; s != 0; s &= s - 1 {
		v := a.holder[s.First()]
		a.held = append(a.held, heldValue{v, s.First(), a.values[v].stored})
	}
	return spanFrom(start, a.held)
}

func (a *Allocator) restoreState(state Span) {
	a.releaseAll()
	for _, h := range Of(a.held, state) {
		a.hold(h.value, h.reg)
		a.values[h.value].stored = h.stored
	}
}

func (a *Allocator) releaseAll() {
	for a.used != 0 {
		a.release(a.holder[a.used.First()])
	}
}

// lookUp returns where a live value is in a saved state.
func (a *Allocator) lookUp(state Span, v Value) heldValue {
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
	return heldValue{v, s.reg, s.stored || s.reg == noReg}
}
