package opt

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// What escape analysis does within a block: it tracks the state of each object from one value to the next.

// object is an allocation, or a phi of allocations, that the analysis follows.
type object struct {
	origin *ssa.Value   // stands for the object
	model  *ssa.Value   // an allocation of the same class and length
	fields []*ssa.Field // one for each slot of an instance
	cost   float32      // how often it is materialised
	// calls counts those before the allocation. Storing a reference after a later one would need a write barrier,
	// which makes it worth moving the allocation down even if it is never saved.
	calls         int
	savesBarriers bool
}

func (obj *object) isArray() bool { return obj.model.Op == ssa.OpNewArray }
func (obj *object) isBox() bool   { return obj.model.Op == ssa.OpBox }

// slotKind is the type in memory of slot i.
func (obj *object) slotKind(i int) layout.Kind {
	if obj.isArray() {
		return obj.model.Class.Element.Kind
	}
	return obj.fields[i].Kind
}

// objectState is an object at one point.
type objectState struct {
	*object
	real  *ssa.Value   // nil while it is virtual
	slots []*ssa.Value // shared between points, so never changed in place
	locks int          // how often it is locked
}

func (s *objectState) isVirtual() bool { return s.real == nil }

// heap holds the objects that are live at one point.
type heap []objectState

// point is a place in the walk, where code can be added.
type point struct {
	*escapeAnalysis
	block *ssa.Block
	heap  heap
}

// find returns the state of the object that v stands for, or nil.
func (p *point) find(v *ssa.Value) *objectState {
	if !p.isCandidate(v) {
		return nil
	}
	v = p.resolve(v)
	for i := range p.heap {
		if p.heap[i].origin == v {
			return &p.heap[i]
		}
	}
	return nil
}

func (p *point) findVirtual(v *ssa.Value) *objectState {
	if s := p.find(v); s != nil && s.isVirtual() {
		return s
	}
	return nil
}

func (e *escapeAnalysis) copySlots(slots ...*ssa.Value) []*ssa.Value {
	e.slab = append(e.slab, slots...)
	return slices.Clip(e.slab[len(e.slab)-len(slots):])
}

// zeroSlots returns n slots for a new object.
func (e *escapeAnalysis) zeroSlots(obj *object, n int) []*ssa.Value {
	for i := range n {
		e.slab = append(e.slab, e.f.Const(ssa.TypeOf(obj.slotKind(i)), 0))
	}
	return slices.Clip(e.slab[len(e.slab)-n:])
}

// allocate starts to follow the allocation v.
func (p *point) allocate(v *ssa.Value) {
	s := objectState{object: &object{origin: v, model: v, calls: p.calls}}
	switch v.Op {
	case ssa.OpBox:
		s.fields = []*ssa.Field{v.Field}
		s.slots = p.copySlots(p.resolve(v.Args[0]))
	case ssa.OpNew:
		s.fields = p.storedFields(v.Class)
		s.slots = p.zeroSlots(s.object, len(s.fields))
	case ssa.OpNewArray:
		s.slots = p.zeroSlots(s.object, int(v.Args[0].Aux))
	}
	p.objects = append(p.objects, s.object)
	p.heap = append(p.heap, s)
}

// virtualize does the work of v on a virtual object, if it can. It reports whether v is then no longer needed.
func (p *point) virtualize(v *ssa.Value) (removed bool) {
	// It must be a candidate too: rewriting may give a constant length to an array that no earlier walk has followed.
	if p.isCandidate(v) && isRemovable(v) {
		if !p.follows(v) {
			return false
		}
		p.allocate(v)
		return true
	}
	if len(p.heap) == 0 || len(v.Args) == 0 {
		return false
	}
	if v.Op == ssa.OpCmp {
		return p.virtualizeComparison(v)
	}
	if v.Op == ssa.OpProof && p.find(v.Args[0]) != nil { // an access that stays will name another value
		if p.rewriting {
			v.Remove()
		}
		return true
	}
	s := p.findVirtual(v.Args[0])
	return s != nil && p.virtualizeUse(v, s)
}

// virtualizeUse is virtualize for a v whose first argument is the virtual object s.
func (p *point) virtualizeUse(v *ssa.Value, s *objectState) (removed bool) {
	switch v.Op {
	case ssa.OpLoad, ssa.OpStore:
		return p.virtualizeField(v, s)
	case ssa.OpLoadElem, ssa.OpStoreElem:
		return p.virtualizeElement(v, s)
	case ssa.OpLock, ssa.OpUnlock:
		if s.isBox() {
			return false // it may be shared
		}
		if v.Op == ssa.OpLock {
			s.locks++
		} else {
			s.locks--
		}
	case ssa.OpPublish: // fill makes a new one
	case ssa.OpKeepAlive: // it may be what keeps another object alive
		return !slices.ContainsFunc(s.slots, func(x *ssa.Value) bool { return x.Type == ssa.Ref && !x.Op.IsConstant() })
	case ssa.OpClassOf:
		p.replace(v, p.f.ClassConst(s.model.Class))
	case ssa.OpInstanceOf:
		p.replace(v, p.f.Bool(s.model.Class.IsSubtypeOf(v.Class)))
	case ssa.OpLength:
		if !s.isArray() {
			return false
		}
		p.replace(v, s.model.Args[0])
	default:
		return false
	}
	return true
}

// replace makes v stand for w, which is resolved.
func (p *point) replace(v, w *ssa.Value) {
	p.replacements[v.ID] = w
	if p.rewriting && p.find(w) == nil {
		v.ReplaceWith(w)
	}
}

// virtualizeComparison decides a comparison with a virtual object, which equals only itself.
func (p *point) virtualizeComparison(test *ssa.Value) (removed bool) {
	x, y := p.findVirtual(test.Args[0]), p.findVirtual(test.Args[1])
	if x == nil && y == nil {
		return false
	}
	// A box may come from the cache, so only null is sure to differ from it.
	hasBox := x != nil && x.isBox() || y != nil && y.isBox()
	if hasBox && x != y && !p.resolve(test.Args[1]).IsNull() {
		return false
	}
	same := x == y
	p.replace(test, p.f.Bool(same == (test.Cond == ssa.Eq)))
	return true
}

// virtualizeElement needs a constant index. It leaves alone an access that does not fit the object,
// which only unreachable code makes.
func (p *point) virtualizeElement(v *ssa.Value, s *objectState) (removed bool) {
	index := p.resolve(v.Args[1])
	inBounds := index.Op == ssa.OpConst && uint64(index.Aux) < uint64(len(s.slots))
	if !s.isArray() || !inBounds || ssa.Elements(s.slotKind(0)) != ssa.Elements(v.Kind) {
		return false
	}
	p.accessSlot(v, s, int(index.Aux))
	return true
}

func (p *point) virtualizeField(v *ssa.Value, s *objectState) (removed bool) {
	if v.Field == nil || s.isBox() && v.Op == ssa.OpStore {
		return false
	}
	switch slot := slices.Index(s.fields, v.Field); {
	case slot >= 0:
		p.accessSlot(v, s, slot)
	case v.Op == ssa.OpLoad && s.model.Op == ssa.OpNew: // nothing stores to this field
		p.replace(v, p.f.Const(v.Type, 0))
	default:
		return false
	}
	return true
}

// accessSlot does the load or store v on a slot of a virtual object.
func (p *point) accessSlot(v *ssa.Value, s *objectState, slot int) {
	switch {
	case v.Op.IsStore():
		s.slots = p.copySlots(s.slots...)
		s.slots[slot] = p.resolve(v.StoredValue())
		if v.Kind == layout.Reference && p.calls > s.calls {
			s.savesBarriers = true
		}
		p.states.forget()
	case v.Kind.Widened() == v.Kind:
		p.replace(v, s.slots[slot])
	case p.rewriting: // the slot holds the value as it was before the store cut it
		v.ReplaceWith(p.block.Narrow(v.Kind, s.slots[slot].Resolved()))
	}
}

// keep materialises the objects that v uses, and describes the virtual ones in its frame state.
func (p *point) keep(v *ssa.Value) {
	if len(p.heap) > 0 && !v.Op.IsDeoptInfo() {
		for i := range v.Args {
			p.materializeArg(v, i)
		}
		if p.rewriting && v.State != nil {
			v.State = p.describe(v.State)
		}
	}
	if v.Op == ssa.OpCall {
		p.calls++
	}
	if p.rewriting {
		p.block.AppendSafe(v)
	}
}

// materializeArg makes argument i of v a real value.
func (p *point) materializeArg(v *ssa.Value, i int) {
	real := p.materialized(v.Args[i])
	if p.rewriting {
		v.Args[i] = real
	}
}

// materialized returns the value to use for v, after materialising it if it is a virtual object.
func (p *point) materialized(v *ssa.Value) *ssa.Value {
	s := p.find(v)
	if s == nil {
		return p.resolve(v)
	}
	if s.isVirtual() {
		p.materialize(s)
	}
	return s.real
}

func (p *point) materialize(s *objectState) {
	p.materializations++
	p.states.forget()
	s.cost += p.block.Freq
	if p.unmovable || s.locks != 0 { // locks are released in order, so one cannot be taken late
		p.giveUp(s.object)
	}
	s.real = p.f.Clone(s.model)
	s.real.State = nil
	if p.rewriting {
		p.block.Append(s.real)
	}
	if s.isBox() {
		s.real.Args[0] = s.slots[0]
	} else {
		p.fill(s)
	}
}

// fill stores the slots into an object that has just been materialised, and materialises what they refer to.
func (p *point) fill(s *objectState) {
	for i, v := range s.slots {
		v = p.materialized(v)
		if !p.rewriting || v.IsConst(0) {
			continue
		}
		if s.isArray() {
			p.block.StoreElem(s.slotKind(i), s.real, p.f.Int(int32(i)), v)
		} else {
			p.block.Store(s.fields[i], s.real, v, ssa.Plain)
		}
	}
	if p.rewriting && slices.ContainsFunc(s.fields, func(f *ssa.Field) bool { return f.IsFinal() }) {
		p.block.Add(ssa.OpPublish, ssa.Void, s.real)
	}
}
