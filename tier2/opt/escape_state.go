package opt

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// stateWriter remembers the descriptions of states and objects for as long as the heap stays the same.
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

// describe returns what a state at this point holds in place of v.
func (p *point) describe(v *ssa.Value) *ssa.Value {
	s := p.find(v)
	switch {
	case s != nil && s.real != nil:
		return s.real
	case s != nil:
		v = s.origin
	case !p.mentionsCandidate(v):
		return v
	}
	if d := *p.states.written.at(v.ID); d.version == p.states.version {
		return d.value
	}
	if s != nil {
		return p.describeObject(s)
	}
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

func (p *point) describeObject(s *objectState) *ssa.Value {
	v := p.f.NewValue(ssa.OpVirtual, ssa.Ref, s.slots...)
	p.states.remember(s.origin, v)
	v.Class, v.Args, v.Slots = s.model.Class, v.Args[:0], make([]ssa.Slot, 0, len(s.slots))
	switch s.model.Op {
	case ssa.OpBox:
		v.Flags = ssa.Boxed
	case ssa.OpNewArray:
		v.Aux = int64(len(s.slots))
	}
	for i, value := range s.slots {
		if value.IsConst(0) && v.Flags != ssa.Boxed {
			continue
		}
		slot := ssa.Slot{Kind: s.slotKind(i)}
		if s.model.Op == ssa.OpNewArray {
			slot.Offset = layout.ArrayBase(slot.Kind) + uint32(i)*slot.Kind.Size()
		} else {
			slot.Offset = s.fields[i].Offset
		}
		v.Args, v.Slots = append(v.Args, p.describe(value)), append(v.Slots, slot)
	}
	return p.block.Append(v)
}
