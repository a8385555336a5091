package regalloc

import (
	"cmp"
	"slices"
)

// loopEntry is what the choice of a loop's registers rests on.
type loopEntry struct {
	*Allocator
	header  int32
	before  Span    // the state at the end of the preheader
	entries float32 // the frequency of the preheader
	calls   float32 // the frequency of the calls in the loop, each of which empties all registers
}

// enterLoop chooses the values that stay in registers from one iteration to the next. It ranks those that are live
// into the header by the frequency of their uses, and takes as many as leave room for the loop's own values.
func (a *Allocator) enterLoop(b int32) {
	preheader := a.f.preds(b)[0]
	l := loopEntry{Allocator: a, header: b, before: a.blocks[preheader].exit, entries: a.f.Blocks[preheader].Freq}
	l.calls = a.weighUses(b)
	wanted := l.findCandidates()
	slices.SortStableFunc(a.candidates, func(x, y Value) int {
		s, t := &a.values[x], &a.values[y]
		return cmp.Or(cmp.Compare(t.weight, s.weight), cmp.Compare(s.next, t.next))
	})
	crowded := l.dropExcess(wanted)
	for _, v := range a.candidates {
		// Spilling an invariant once, before the loop, makes it free to evict inside.
		mayBeEvicted := l.calls > l.entries || crowded[a.classOf(v)]
		a.values[v].spilled = !a.isPhiOf(v, b) && (mayBeEvicted || a.findIn(l.before, v).spilled)
	}
	a.releaseAll()
	a.placeCandidates(b, 0)
	for _, v := range a.candidates {
		s := &a.values[v]
		s.leader = s.group
		a.values[s.group].preferred = s.reg
	}
}

// findCandidates lists the live values that are worth a register at the header. It returns how many registers the
// loop needs for the values that it defines, beyond the phis among the candidates.
func (l *loopEntry) findCandidates() (wanted perClass) {
	wanted = l.blocks[l.header].pressure
	l.candidates = l.candidates[:0]
	for _, live := range Of(l.live, l.blocks[l.header].liveIn) {
		v, s := live.value, &l.values[live.value]
		if !l.isPhiOf(v, l.header) {
			if l.isWorthKeeping(v) {
				l.candidates = append(l.candidates, v)
			}
			continue
		}
		if live.next < callPenalty || s.weight > l.calls || l.calls < l.entries {
			s.weight *= 2 // in memory it would be stored as well as loaded
			if live.next < loopExitPenalty {
				wanted[l.classOf(v)]--
			}
			l.candidates = append(l.candidates, v)
		}
	}
	return wanted
}

// isWorthKeeping reports whether a loop invariant should have a register at the header.
func (l *loopEntry) isWorthKeeping(v Value) bool {
	weight := l.values[v].weight
	inReg := l.findIn(l.before, v).reg != noReg
	if weight > l.calls && (inReg || weight > l.entries) {
		return true
	}
	// One that is hardly used may stay where it is, unless calls would evict it anyway.
	return inReg && 2*l.calls <= l.entries && !l.f.Values[v].Constant
}

// dropExcess drops the last candidates, for which there is no room. It reports for each class of register whether
// it had to drop a value that the loop uses often.
func (l *loopEntry) dropExcess(wanted perClass) (crowded [2]bool) {
	iterations := l.f.Blocks[l.header].Freq
	spare := perClass{l.registers(false).Len(), l.registers(true).Len()}
	kept := l.candidates[:0]
	for _, v := range l.candidates {
		c, weight := l.classOf(v), l.values[v].weight
		reserve := max(wanted[c], 1)
		if l.isPhiOf(v, l.header) && weight >= iterations {
			reserve = 1 // a busy phi matters more than the loop's temporaries
		}
		if spare[c] > reserve {
			spare[c]--
			kept = append(kept, v)
		} else if weight*rare >= iterations {
			crowded[c] = true
		}
	}
	l.candidates = kept
	return crowded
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
			inputs, _ := splitObserved(Of(f.Operands, in.Operands))
			for _, o := range inputs {
				if o.Use == Anywhere {
					a.values[o.Value].weight += block.Freq / 2
				} else {
					a.values[o.Value].weight += block.Freq
				}
			}
		}
	}
	a.weighPhiArguments(header)
	return calls
}

// weighPhiArguments counts going into a phi inside the loop as a use that may be anywhere.
func (a *Allocator) weighPhiArguments(header int32) {
	f := a.f
	for b := f.Blocks[header].Loop.End - 1; b > header; b-- {
		for _, phi := range Of(f.Phis, f.Blocks[b].Phis) {
			for i, p := range f.preds(b) {
				if arg := f.PhiArgs[int(phi.Args)+i]; !f.Values[arg].Constant {
					a.values[arg].weight += f.Blocks[p].Freq / 2
				}
			}
		}
	}
}
