package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// merger finds the heap at the start of a block from those at the ends of its predecessors. A loop header has
// only its preheader to go by, and concessions for what the back edge brings.
type merger struct {
	*escapeAnalysis
	block *ssa.Block
	ends  []point
	kept  []*ssa.Value // the origins of the objects that stay live
	phis  []*ssa.Value // those that merge different virtual objects into one
}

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
	for before := -1; before != e.allocations; {
		before = e.allocations
		m.reconcile()
	}
	h := m.build()
	if b.IsHeader() {
		e.entries[b.ID] = slices.Clone(h)
	}
	return h
}

// incoming returns what a value of the block, or an origin, is at the end of predecessor i.
func (m *merger) incoming(v *ssa.Value, i int) *ssa.Value {
	if v.Op == ssa.OpPhi && v.Block == m.block {
		return v.Args[i]
	}
	return v
}

func (m *merger) stateAt(origin *ssa.Value, i int) *objectState {
	return m.ends[i].find(m.incoming(origin, i))
}

func (m *merger) realizeAll(v *ssa.Value) {
	for i := range m.ends {
		m.ends[i].realize(m.incoming(v, i))
	}
}

// reconcile materialises what cannot stay virtual, which may upset what it had already settled.
func (m *merger) reconcile() {
	m.kept, m.phis = m.kept[:0], m.phis[:0]
	for v := range m.liveInto(m.block) {
		m.keepLive(m.resolve(v))
	}
	for _, phi := range m.block.Phis {
		if !m.isCandidate(phi) {
			continue
		}
		if same := m.sameObject(phi); same != nil {
			m.keepLive(same)
		} else if m.allAlike(phi) && !m.hasConceded(m.block, phi, wholeObject) {
			m.phis = append(m.phis, phi)
			m.reconcileSlots(phi)
		} else {
			m.realizeAll(phi)
		}
	}
	// The merged object takes over its inputs' identity, so nothing else may still name them.
	for _, phi := range m.phis {
		for i := range m.ends {
			input := m.resolve(phi.Args[i])
			if slices.Contains(m.kept, input) || slices.ContainsFunc(m.phis, func(other *ssa.Value) bool { return other != phi && m.resolve(other.Args[i]) == input }) {
				m.realizeAll(phi)
			}
		}
	}
}

// sameObject returns the origin of the one object that a phi gets along every edge, or nil.
func (m *merger) sameObject(phi *ssa.Value) *ssa.Value {
	first := m.resolve(phi.Args[0])
	if m.block.IsHeader() || m.ends[0].find(first) == nil || slices.ContainsFunc(phi.Args, func(a *ssa.Value) bool { return m.resolve(a) != first }) {
		return nil
	}
	return first
}

// allAlike reports whether every input of a phi is an unlocked virtual object of one class and length.
func (m *merger) allAlike(phi *ssa.Value) bool {
	for i := range m.ends {
		if s := m.stateAt(phi, i); s == nil || !s.canStandFor(m.stateAt(phi, 0)) || s.locks != 0 {
			return false
		}
	}
	return true
}

// canStandFor reports whether s is virtual, and has the shape of other.
func (s *objectState) canStandFor(other *objectState) bool {
	return s.real == nil && s.model.Op == other.model.Op && s.model.Class == other.model.Class && len(s.slots) == len(other.slots) && s.locks == other.locks
}

func (m *merger) keepLive(origin *ssa.Value) {
	first := m.ends[0].find(origin)
	if first == nil || slices.Contains(m.kept, origin) {
		return
	}
	m.kept = append(m.kept, origin)
	virtual := !m.block.IsHeader() || !m.hasConceded(m.block, origin, wholeObject)
	for i := range m.ends {
		virtual = virtual && m.stateAt(origin, i).canStandFor(first)
	}
	if virtual {
		m.reconcileSlots(origin)
	} else {
		m.realizeAll(origin)
	}
}

// varies reports whether a slot of an object that stays virtual needs a phi.
func (m *merger) varies(origin *ssa.Value, slot int) bool {
	if m.block.IsHeader() {
		return m.hasConceded(m.block, origin, slot)
	}
	first := m.stateAt(origin, 0).slots[slot]
	for i := 1; i < len(m.ends); i++ {
		if m.stateAt(origin, i).slots[slot] != first {
			return true
		}
	}
	return false
}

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
			m.ends[i].realize(m.stateAt(origin, i).slots[slot])
		}
	}
}

// build makes the heap and its phis, once nothing is left to materialise.
func (m *merger) build() heap {
	h := make(heap, 0, len(m.kept)+len(m.phis))
	for _, phi := range m.block.Phis {
		if !m.isCandidate(phi) || slices.Contains(m.phis, phi) {
			continue
		}
		if same := m.sameObject(phi); same != nil {
			m.known[phi.ID] = same
		} else if m.rewriting {
			for i := range m.ends {
				phi.Args[i] = m.ends[i].realize(phi.Args[i])
			}
		}
	}
	for _, origin := range m.kept {
		h = append(h, m.mergeStates(origin))
	}
	for _, phi := range m.phis {
		s := m.mergeStates(phi)
		s.object = &object{origin: phi, model: s.model, fields: s.fields, calls: m.calls}
		m.objects, h = append(m.objects, s.object), append(h, s)
	}
	return h
}

func (m *merger) mergeStates(origin *ssa.Value) objectState {
	s := *m.stateAt(origin, 0)
	if s.real != nil {
		for i := range m.ends {
			if m.stateAt(origin, i).real != s.real {
				s.real = m.newPhi(ssa.Ref, func(i int) *ssa.Value { return m.stateAt(origin, i).real })
				s.real.Facts = exactFacts(s.model)
				break
			}
		}
		return s
	}
	shared := true
	for slot, v := range s.slots {
		if m.varies(origin, slot) {
			if shared {
				s.slots, shared = m.copySlots(s.slots...), false
			}
			s.slots[slot] = m.newPhi(v.Type, func(i int) *ssa.Value { return m.ends[i].realize(m.stateAt(origin, i).slots[slot]) })
		}
	}
	return s
}

// newPhi leaves the argument of a back edge to closeLoop.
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
			if real := p.realize(phi.Args[ssa.BackEdge]); p.rewriting {
				phi.Args[ssa.BackEdge] = real
			}
		}
	}
	arriving := make([]*objectState, len(entry.heap))
	for i, s := range entry.heap {
		v := s.origin
		if loop.IsHeaderPhi(l, v) {
			v = v.Args[ssa.BackEdge]
		}
		arriving[i] = p.find(v)
		if s.real == nil && arriving[i] != nil && arriving[i].canStandFor(&s) {
			p.closeSlots(header, s, arriving[i])
		}
	}
	for i, s := range entry.heap {
		next := arriving[i]
		shared := loop.IsHeaderPhi(l, s.origin) && slices.Index(arriving, next) != i
		if s.real == nil && (next == nil || !next.canStandFor(&s) || shared) {
			p.concede(header, s.origin, wholeObject)
		}
	}
}

func (p *point) closeSlots(header *ssa.Block, assumed objectState, next *objectState) {
	for slot, v := range next.slots {
		if !p.hasConceded(header, assumed.origin, slot) {
			if v != assumed.slots[slot] {
				p.concede(header, assumed.origin, slot)
			}
		} else if real := p.realize(v); p.rewriting {
			assumed.slots[slot].Args[ssa.BackEdge] = real
		}
	}
}
