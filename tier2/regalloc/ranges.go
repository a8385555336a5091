package regalloc

// backwardWalk is the state of annotate within one block. Allocator.set holds the values that are live there.
type backwardWalk struct {
	*Allocator
	loop   Span
	now    distance
	wanted perClass // the values that the loop defines and will use before it ends
}

// annotate walks a block backwards. It tells each operand when its value is next used, and records
// live ranges, hints and the register pressure in loops. The blocks take their turns last to first.
func (a *Allocator) annotate(b int32) {
	f, block := a.f, &a.f.Blocks[b]
	w := backwardWalk{Allocator: a, loop: block.Loop, now: a.blocks[b].length}
	a.set.clear()
	a.addLiveOut(b)
	for _, l := range a.set.list {
		a.extendLife(l.value, usePoint(block.Instrs.End))
		w.countWanted(l.value, l.next, +1)
	}
	peak := w.wanted
	for i := block.Instrs.End - 1; i >= block.Instrs.Start; i-- {
		in := &f.Instrs[i]
		operands := Of(f.Operands, in.Operands)
		w.now = max(w.now-in.length(), 0)
		if in.Def != 0 {
			w.passDefinition(in.Def, i)
		}
		temps := w.passOperands(operands, i)
		if in.Flags&InPlace != 0 {
			a.hintOperand(in, operands)
		}
		peak = peak.max(w.wanted.plus(temps))
	}
	for _, l := range a.set.list {
		a.startLife(l.value, usePoint(block.Instrs.Start))
	}
	if header := block.Loop.Start; block.Loop.Len() > 0 && block.Freq*rare > f.Blocks[header].Freq {
		a.blocks[header].pressure = a.blocks[header].pressure.max(peak)
	}
}

// countWanted notes that v, which is next used at the given distance, starts or stops wanting a register.
func (w *backwardWalk) countWanted(v Value, next distance, by int) {
	if next < loopExitPenalty && w.loop.contains(w.values[v].block) {
		w.wanted[w.classOf(v)] += by
	}
}

// passDefinition moves above instruction i, which defines v.
func (w *backwardWalk) passDefinition(v Value, i int32) {
	l := w.set.find(v)
	if l == nil {
		w.values[v].next = unused
		return
	}
	w.values[v].next = l.next
	w.countWanted(v, l.next, -1)
	w.startLife(v, usePoint(i)+1)
	w.set.remove(v)
}

// passOperands moves above the operands of instruction i, and returns the number of temporaries among them.
func (w *backwardWalk) passOperands(operands []Operand, i int32) (temps perClass) {
	for j := len(operands) - 1; j >= 0; j-- {
		o := &operands[j]
		if o.Value == 0 {
			temps[class(o.Use == FloatTemp)]++
			continue
		}
		l := w.set.find(o.Value)
		o.dies = l == nil
		if o.dies {
			w.extendLife(o.Value, usePoint(i)+1)
			w.set.add(o.Value, never)
			l = &w.set.list[len(w.set.list)-1]
		}
		o.next = l.next
		if o.Use != Observed {
			w.countWanted(o.Value, l.next, -1)
			w.countWanted(o.Value, w.now, +1)
			l.next = w.now
		}
	}
	return temps
}

// usePoint is where instruction i reads, on the line along which live ranges are measured. It writes one further on.
func usePoint(i int32) int32 { return 2 * i }

// rare is how many times less often than another a block must run to be ignored beside it.
const rare = 8

// hintOperand makes the operand that an instruction overwrites aim for the register of the result.
func (a *Allocator) hintOperand(in *Instr, operands []Operand) {
	o := operands[0]
	if in.Flags&Commutes != 0 && len(operands) > 1 {
		if second := operands[1]; second.dies && (!o.dies || a.values[second.Value].linked) {
			o = second
		}
	}
	s := &a.values[o.Value]
	if o.dies && !s.linked && s.preferred == noReg && a.classOf(o.Value) == a.classOf(in.Def) {
		s.leader = a.values[in.Def].leader
	}
}

// extendLife notes that v is live up to a point in the current block.
func (a *Allocator) extendLife(v Value, end int32) {
	s := &a.values[v]
	s.hull.End = max(s.hull.End, end)
	if !s.linked {
		return
	}
	ranges := a.lifetime[v]
	continuesLast := len(ranges) > 0 && ranges[len(ranges)-1].Start == end
	if !continuesLast {
		a.lifetime[v] = append(ranges, Span{end, end})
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
