package opt

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// Escape analysis gives each value that stays a frame state of its own, in which every virtual object is an OpVirtual
// with the slots that it has at that point.

// stateWriter remembers the descriptions of frame states and objects for as long as the heap stays the same, so that
// they are shared, and so that a cycle of objects ends.
type stateWriter struct {
	written table[description]
	version int
}

type description struct {
	value   *ssa.Value
	version int
}

func (w *stateWriter) reset() {
	w.written.reset(0)
	w.version = 1
}

func (w *stateWriter) forget() { w.version++ }

func (w *stateWriter) remember(v, as *ssa.Value) { *w.written.at(v.ID) = description{as, w.version} }

// describe returns what a frame state at this point holds in place of v, which may be a frame state itself.
func (p *point) describe(v *ssa.Value) *ssa.Value {
	s := p.find(v)
	switch {
	case s != nil && !s.isVirtual():
		return s.real
	case s != nil:
		v = s.origin
	case !p.mentionsCandidate(v):
		return v
	}
	if d := p.states.written.get(v.ID); d.version == p.states.version {
		return d.value
	}
	if s != nil {
		return p.describeObject(s)
	}
	return p.describeState(v)
}

// describeState returns a copy of a frame state with its arguments described, or the state itself if none changes.
func (p *point) describeState(v *ssa.Value) *ssa.Value {
	c := p.f.Clone(v)
	p.states.remember(v, c)
	for i, a := range c.Args {
		c.Args[i] = p.describe(a)
	}
	if c.State != nil {
		c.State = p.describe(c.State)
	}
	if v.Op == ssa.OpState && c.State == v.State && slices.Equal(c.Args, v.Args) {
		p.states.remember(v, v)
		return v
	}
	return p.block.Append(c)
}

// describeObject returns an OpVirtual with the slots of s that are not zero.
func (p *point) describeObject(s *objectState) *ssa.Value {
	v := p.f.NewValue(ssa.OpVirtual, ssa.Ref, s.slots...)
	p.states.remember(s.origin, v)
	v.Class = s.model.Class
	v.Args = v.Args[:0] // they only made room
	v.Slots = make([]ssa.Slot, 0, len(s.slots))
	switch {
	case s.isBox():
		v.Flags = ssa.Boxed
	case s.isArray():
		v.Aux = int64(len(s.slots))
	}
	for i, value := range s.slots {
		if value.IsConst(0) && !s.isBox() {
			continue
		}
		slot := ssa.Slot{Kind: s.slotKind(i)}
		if s.isArray() {
			slot.Offset = layout.ArrayBase(slot.Kind) + uint32(i)*slot.Kind.Size()
		} else {
			slot.Offset = s.fields[i].Offset
		}
		described := p.describe(value)
		v.Args = append(v.Args, described)
		v.Slots = append(v.Slots, slot)
	}
	return p.block.Append(v)
}
