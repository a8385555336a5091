package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// merger finds the heap at the start of a block from those at the ends of its predecessors.
//
//   - An object that is virtual on every edge stays so, with a phi for each slot that differs.
//   - An object that is real on some edge is materialised on the others.
//   - A phi of different virtual objects of one class becomes a virtual object itself, if nothing else names them.
//
// A loop header has only its preheader to go by, and assumptions about the back edge, which closeLoop tests.
type merger struct {
	*escapeAnalysis
	block *ssa.Block
	ends  []point      // of the predecessors
	kept  []*ssa.Value // the origins of the objects that stay live
	phis  []*ssa.Value // those that merge different virtual objects into one
}

// enter returns the heap at the start of b.
func (e *escapeAnalysis) enter(b *ssa.Block) heap {
	preds := b.Preds
	if b.IsHeader() {
		preds = preds[:1]
	}
	if !slices.ContainsFunc(preds, func(p *ssa.Block) bool { return len(e.exits[p.ID]) > 0 }) {
		return nil
	}
	m := merger{escapeAnalysis: e, block: b, ends: make([]point, len(preds))}
	for i, p := range preds {
		m.ends[i] = point{e, p, e.exits[p.ID]}
	}
	// Materialising one object may force another, so go on to a fixed point.
	for before := -1; before != e.materializations; {
		before = e.materializations
		m.reconcile()
	}
	h := m.build()
	if b.IsHeader() {
		e.entries[b.ID] = slices.Clone(h)
	}
	return h
}

// stateAt returns the state of an object, or of a phi's input, at the end of predecessor i.
func (m *merger) stateAt(origin *ssa.Value, i int) *objectState {
	return m.ends[i].find(inputOn(origin, m.block, i))
}

// materializeOnEdges makes an object, or a phi's input, real at the end of every predecessor.
func (m *merger) materializeOnEdges(v *ssa.Value) {
	for i := range m.ends {
		m.ends[i].materialized(inputOn(v, m.block, i))
	}
}

// materializedSlot returns what a slot of a virtual object holds at the end of predecessor i, as a real value.
func (m *merger) materializedSlot(origin *ssa.Value, slot, i int) *ssa.Value {
	return m.ends[i].materialized(m.stateAt(origin, i).slots[slot])
}

// reconcile sorts the live objects into kept and phis, and materialises what cannot stay virtual.
func (m *merger) reconcile() {
	m.kept, m.phis = m.kept[:0], m.phis[:0]
	for v := range m.liveInto(m.block) {
		m.keepLive(m.resolve(v))
	}
	for _, phi := range m.block.Phis {
		if !m.isCandidate(phi) {
			continue
		}
		switch same := m.sameObject(phi); {
		case same != nil:
			m.keepLive(same)
		case m.allAlike(phi) && m.follows(phi):
			m.phis = append(m.phis, phi)
			m.reconcileSlots(phi)
		default:
			m.materializeOnEdges(phi)
		}
	}
	// The merged object takes over its inputs' identity, so nothing else may still name them.
	for _, phi := range m.phis {
		for i := range m.ends {
			if m.isInputShared(phi, i) {
				m.materializeOnEdges(phi)
			}
		}
	}
}

// isInputShared reports whether the object that a phi gets along edge i is also live under another name.
func (m *merger) isInputShared(phi *ssa.Value, i int) bool {
	input := m.resolve(phi.Args[i])
	for _, other := range m.phis {
		if other != phi && m.resolve(other.Args[i]) == input {
			return true
		}
	}
	return slices.Contains(m.kept, input)
}

// sameObject returns the origin of the one object that a phi gets along every edge, or nil.
func (m *merger) sameObject(phi *ssa.Value) *ssa.Value {
	first := m.resolve(phi.Args[0])
	if m.block.IsHeader() || m.ends[0].find(first) == nil {
		return nil
	}
	for _, a := range phi.Args {
		if m.resolve(a) != first {
			return nil
		}
	}
	return first
}

// allAlike reports whether every input of a phi is an unlocked virtual object of one class and length.
func (m *merger) allAlike(phi *ssa.Value) bool {
	for i := range m.ends {
		if s := m.stateAt(phi, i); s == nil || !s.isVirtualLike(m.stateAt(phi, 0)) || s.locks != 0 {
			return false
		}
	}
	return true
}

// isVirtualLike reports whether s is virtual, and has the class, the length and the locks of other.
func (s *objectState) isVirtualLike(other *objectState) bool {
	sameClass := s.model.Op == other.model.Op && s.model.Class == other.model.Class
	return s.isVirtual() && sameClass && len(s.slots) == len(other.slots) && s.locks == other.locks
}

// keepLive notes that an object, if origin stands for one, is live in the block under its own name.
func (m *merger) keepLive(origin *ssa.Value) {
	first := m.ends[0].find(origin)
	if first == nil || slices.Contains(m.kept, origin) {
		return
	}
	m.kept = append(m.kept, origin)
	virtual := !m.block.IsHeader() || m.assumes(m.block, origin, wholeObject)
	for i := range m.ends {
		virtual = virtual && m.stateAt(origin, i).isVirtualLike(first)
	}
	if virtual {
		m.reconcileSlots(origin)
	} else {
		m.materializeOnEdges(origin)
	}
}

// varies reports whether a slot of an object that stays virtual needs a phi.
func (m *merger) varies(origin *ssa.Value, slot int) bool {
	if m.block.IsHeader() {
		return !m.assumes(m.block, origin, slot)
	}
	first := m.stateAt(origin, 0).slots[slot]
	for i := 1; i < len(m.ends); i++ {
		if m.stateAt(origin, i).slots[slot] != first {
			return true
		}
	}
	return false
}

// reconcileSlots deals with the objects that a virtual one refers to. Those that go into the phi of a slot
// must be real.
func (m *merger) reconcileSlots(origin *ssa.Value) {
	for slot, v := range m.stateAt(origin, 0).slots {
		if v.Type != ssa.Ref {
			continue
		}
		if !m.varies(origin, slot) {
			m.keepLive(v)
			continue
		}
		for i := range m.ends {
			m.materializedSlot(origin, slot, i)
		}
	}
}

// build makes the heap and its phis, once nothing is left to materialise.
func (m *merger) build() heap {
	for _, phi := range m.block.Phis {
		if !m.isCandidate(phi) || slices.Contains(m.phis, phi) {
			continue
		}
		if same := m.sameObject(phi); same != nil {
			m.replacements[phi.ID] = same
		} else if m.rewriting {
			for i := range m.ends {
				m.ends[i].materializeArg(phi, i)
			}
		}
	}
	h := make(heap, 0, len(m.kept)+len(m.phis))
	for _, origin := range m.kept {
		h = append(h, m.mergeStates(origin))
	}
	for _, phi := range m.phis {
		s := m.mergeStates(phi)
		s.object = &object{origin: phi, model: s.model, fields: s.fields, calls: m.calls}
		m.objects = append(m.objects, s.object)
		h = append(h, s)
	}
	return h
}

// mergeStates returns the state of an object at the start of the block.
func (m *merger) mergeStates(origin *ssa.Value) objectState {
	s := *m.stateAt(origin, 0)
	if !s.isVirtual() {
		s.real = m.mergeReal(origin)
		return s
	}
	copied := false
	for slot, v := range s.slots {
		if !m.varies(origin, slot) {
			continue
		}
		if !copied {
			s.slots = m.copySlots(s.slots...)
			copied = true
		}
		s.slots[slot] = m.newPhi(v.Type, func(i int) *ssa.Value { return m.materializedSlot(origin, slot, i) })
	}
	return s
}

// mergeReal returns the value of an object that is real on every edge: a phi, if it was materialised in several places.
func (m *merger) mergeReal(origin *ssa.Value) *ssa.Value {
	realAt := func(i int) *ssa.Value { return m.stateAt(origin, i).real }
	for i := range m.ends {
		if realAt(i) != realAt(0) {
			phi := m.newPhi(ssa.Ref, realAt)
			phi.Facts = exactFacts(m.stateAt(origin, 0).model)
			return phi
		}
	}
	return realAt(0)
}

// newPhi leaves the argument of a back edge to closeLoop. Until the last walk, a phi is only a name.
func (m *merger) newPhi(t ssa.Type, input func(i int) *ssa.Value) *ssa.Value {
	if !m.rewriting {
		return m.f.NewValue(ssa.OpPhi, t)
	}
	phi := m.block.NewPhi(t, make([]*ssa.Value, len(m.block.Preds))...)
	for i := range m.ends {
		phi.Args[i] = input(i)
	}
	return phi
}

// closeLoop runs at the end of the latch. It completes the header's phis, and tests what was assumed there.
func (p *point) closeLoop(l *ssa.Loop) {
	header := l.Header
	entry := point{p.escapeAnalysis, header, p.entries[header.ID]}
	for _, phi := range header.Phis {
		if p.isCandidate(phi) && entry.find(phi) == nil {
			p.materializeArg(phi, ssa.BackEdge)
		}
	}
	// What the back edge brings for each object at the header.
	arriving := make([]*objectState, len(entry.heap))
	for i, assumed := range entry.heap {
		next := p.find(inputOn(assumed.origin, header, ssa.BackEdge))
		arriving[i] = next
		if assumed.isVirtual() && next != nil && next.isVirtualLike(&assumed) {
			p.closeSlots(header, assumed, next)
		}
	}
	// Closing the slots may have materialised some of those, so they are judged only now.
	for i, assumed := range entry.heap {
		next := arriving[i]
		hasTwoNames := loop.IsHeaderPhi(l, assumed.origin) && slices.Index(arriving, next) != i
		if assumed.isVirtual() && (next == nil || !next.isVirtualLike(&assumed) || hasTwoNames) {
			p.retract(header, assumed.origin, wholeObject)
		}
	}
}

// closeSlots completes the phis of the slots that the loop is known to change, and finds any others that it does.
func (p *point) closeSlots(header *ssa.Block, assumed objectState, next *objectState) {
	for slot, v := range next.slots {
		if p.assumes(header, assumed.origin, slot) {
			if v != assumed.slots[slot] {
				p.retract(header, assumed.origin, slot)
			}
			continue
		}
		real := p.materialized(v)
		if p.rewriting {
			assumed.slots[slot].Args[ssa.BackEdge] = real
		}
	}
}
