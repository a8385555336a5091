package opt

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// escapeAnalysis keeps each new object virtual, as a list of the values in its slots, until some use on the
// path needs a real one. There it is materialised: allocated and filled.
//
// The analysis walks the blocks in order, assuming the best of every loop. Where an assumption proves wrong, or an
// object would be allocated about as often anyway, it records a concession and walks again. A last walk,
// which makes the same choices, rewrites the graph. Edges into merges are split first, so that they can hold code.
//
// A materialised object is a moved allocation. It has no state, and an error from it would come under the wrong handlers
// and after effects that it should have prevented. So it never fails, and the code bets that the heap has room.
type escapeAnalysis struct {
	*Optimizer
	liveness
	concessions map[concession]bool
	conceded    bool // in this walk
	rewriting   bool
	unmovable   bool // an object that would be materialised must stay where it is allocated

	known       table[*ssa.Value] // what a removed load or phi equals
	exits       table[heap]       // at the end of each block
	entries     table[heap]       // at the start of each loop header
	objects     []*object
	slab        []*ssa.Value // backs the slots
	allocations int          // materialisations so far
	calls       int          // so far
	states      stateWriter
}

// concession gives up on an object at the start of a block, or from its allocation on, if slot is wholeObject.
// Otherwise it says that a loop changes the slot.
type concession struct {
	block, origin ssa.ID
	slot          int
}

const wholeObject = -1

// object is an allocation, or a phi of allocations, that the analysis follows.
type object struct {
	origin *ssa.Value   // stands for the object
	model  *ssa.Value   // an allocation of the same class and length
	fields []*ssa.Field // one for each slot of an instance
	cost   float32      // how often it is materialised
	// calls counts those before the allocation. Storing a reference after a later one would need a write barrier, which
	// makes it worth moving the allocation down even if it is never saved.
	calls         int
	savesBarriers bool
}

// objectState is an object at one point.
type objectState struct {
	*object
	real  *ssa.Value   // nil while it is virtual
	slots []*ssa.Value // shared between points, so never changed in place
	locks int
}

// heap holds the objects that are live at one point.
type heap []objectState

// replaceScalars removes or delays allocations, with their loads, stores and locks.
func (o *Optimizer) replaceScalars() bool {
	const maxWalks = 12
	e := &o.escapes
	e.Optimizer = o
	if o.f.Irreducible || !e.track(o.f) {
		return false
	}
	splitEdgesIntoMerges(o.f)
	e.findLiveness(o.f)
	e.concessions, e.rewriting, e.unmovable = map[concession]bool{}, false, false
	for range maxWalks {
		before := e.allocations
		e.walk()
		if !slices.ContainsFunc(e.objects, func(obj *object) bool { return !e.hasConceded(obj.origin.Block, obj.origin, wholeObject) }) {
			break
		}
		if e.conceded {
			continue
		}
		if e.allocations > before && o.options.HeapHasRoom != nil && !o.options.HeapHasRoom() {
			e.unmovable = true
			continue
		}
		e.rewriting = true
		e.walk()
		o.f.ProtectNew() // the stores that fill objects
		return true
	}
	return false
}

func splitEdgesIntoMerges(f *ssa.Func) {
	for _, b := range f.Blocks {
		for i, s := range b.Succs {
			if len(b.Succs) > 1 && len(s.Preds) > 1 {
				b.SplitEdge(i)
			}
		}
	}
	f.Analyze()
}

func (e *escapeAnalysis) concede(b *ssa.Block, origin *ssa.Value, slot int) {
	if !e.hasConceded(b, origin, slot) {
		e.concessions[concession{b.ID, origin.ID, slot}], e.conceded = true, true
	}
}

func (e *escapeAnalysis) hasConceded(b *ssa.Block, origin *ssa.Value, slot int) bool {
	return e.concessions[concession{b.ID, origin.ID, slot}]
}

func (e *escapeAnalysis) walk() {
	// leastGain is the share of an object's allocations that must go for it to be moved.
	const leastGain = 0.2
	f := e.f
	e.known.reset(f.NumValues())
	e.exits.reset(f.NumBlocks())
	e.entries.reset(f.NumBlocks())
	e.states.reset()
	e.objects, e.slab, e.conceded = e.objects[:0], e.slab[:0], false
	for _, b := range f.Blocks[1:] {
		at := point{e, b, e.enter(b)}
		e.states.forget()
		values := b.Values
		if e.rewriting {
			values = e.takeValues(b)
		}
		for _, v := range values {
			if !at.absorb(v) {
				at.keep(v)
			}
		}
		e.exits[b.ID] = at.heap
		if b.Loop != nil && b == b.Loop.Latch() {
			at.closeLoop(b.Loop)
		}
	}
	for _, obj := range e.objects {
		if home := obj.origin.Block; obj.cost > (1-leastGain)*home.Freq && !obj.savesBarriers {
			e.concede(home, obj.origin, wholeObject)
		}
	}
}

// resolve returns the value, or the object's origin, that v stands for.
func (e *escapeAnalysis) resolve(v *ssa.Value) *ssa.Value {
	if int(v.ID) < len(e.known) && e.known[v.ID] != nil {
		return e.known[v.ID]
	}
	return v
}

func (e *escapeAnalysis) copySlots(slots ...*ssa.Value) []*ssa.Value {
	e.slab = append(e.slab, slots...)
	return slices.Clip(e.slab[len(e.slab)-len(slots):])
}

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
	if s := p.find(v); s != nil && s.real == nil {
		return s
	}
	return nil
}

// slotKind is the type in memory of slot i.
func (obj *object) slotKind(i int) layout.Kind {
	if obj.model.Op == ssa.OpNewArray {
		return obj.model.Class.Element.Kind
	}
	return obj.fields[i].Kind
}

// allocate starts to follow the allocation v.
func (p *point) allocate(v *ssa.Value) {
	s := objectState{object: &object{origin: v, model: v, calls: p.calls}}
	var count int
	switch v.Op {
	case ssa.OpBox:
		s.fields, s.slots = []*ssa.Field{v.Field}, p.copySlots(p.resolve(v.Args[0]))
	case ssa.OpNew:
		s.fields = p.storedFields(v.Class)
		count = len(s.fields)
	default:
		count = int(v.Args[0].Aux)
	}
	if count > 0 {
		for i := range count {
			p.slab = append(p.slab, p.f.Const(ssa.TypeOf(s.slotKind(i)), 0))
		}
		s.slots = slices.Clip(p.slab[len(p.slab)-count:])
	}
	p.objects, p.heap = append(p.objects, s.object), append(p.heap, s)
}

// absorb reports whether v is no longer needed, because it acts on a virtual object.
func (p *point) absorb(v *ssa.Value) bool {
	// Rewriting may give a constant length to an array that no earlier walk has followed.
	if p.isCandidate(v) && isRemovable(v) {
		if p.hasConceded(v.Block, v, wholeObject) {
			return false
		}
		p.allocate(v)
		return true
	}
	if len(p.heap) == 0 || len(v.Args) == 0 {
		return false
	}
	if v.Op == ssa.OpCmp {
		return p.absorbComparison(v)
	}
	if v.Op == ssa.OpProof && p.find(v.Args[0]) != nil { // an access that stays will name another value
		if p.rewriting {
			v.Remove()
		}
		return true
	}
	s := p.findVirtual(v.Args[0])
	if s == nil {
		return false
	}
	switch v.Op {
	case ssa.OpLoad, ssa.OpLoadElem, ssa.OpStore, ssa.OpStoreElem:
		return p.absorbAccess(v, s)
	case ssa.OpLock, ssa.OpUnlock:
		if s.model.Op == ssa.OpBox {
			return false // it may be shared
		}
		s.locks++
		if v.Op == ssa.OpUnlock {
			s.locks -= 2
		}
	case ssa.OpPublish:
	case ssa.OpKeepAlive: // it may be what keeps another object alive
		return !slices.ContainsFunc(s.slots, func(x *ssa.Value) bool { return x.Type == ssa.Ref && !x.Op.IsConstant() })
	case ssa.OpClassOf:
		p.replace(v, p.f.ClassConst(s.model.Class))
	case ssa.OpInstanceOf:
		p.replace(v, p.f.Bool(s.model.Class.IsSubtypeOf(v.Class)))
	case ssa.OpLength:
		if s.model.Op != ssa.OpNewArray {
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
	p.known[v.ID] = w
	if p.rewriting && p.find(w) == nil {
		v.ReplaceWith(w)
	}
}

func (p *point) absorbComparison(cmp *ssa.Value) bool {
	x, y := p.findVirtual(cmp.Args[0]), p.findVirtual(cmp.Args[1])
	if x == nil && y == nil {
		return false
	}
	// A box may come from the cache, so only null is sure to differ from it.
	isBox := func(s *objectState) bool { return s != nil && s.model.Op == ssa.OpBox }
	if x != y && (isBox(x) || isBox(y)) && !p.resolve(cmp.Args[1]).IsNull() {
		return false
	}
	p.replace(cmp, p.f.Bool((x == y) == (cmp.Cond == ssa.Eq)))
	return true
}

// absorbAccess leaves alone an access that does not fit the object, which only unreachable code makes.
func (p *point) absorbAccess(v *ssa.Value, s *objectState) bool {
	var slot int
	switch {
	case v.Op == ssa.OpLoadElem || v.Op == ssa.OpStoreElem:
		index := p.resolve(v.Args[1])
		if s.model.Op != ssa.OpNewArray || index.Op != ssa.OpConst || uint64(index.Aux) >= uint64(len(s.slots)) ||
			ssa.Elements(s.slotKind(0)) != ssa.Elements(v.Kind) {
			return false
		}
		slot = int(index.Aux)
	case v.Field == nil || s.model.Op == ssa.OpBox && v.Op == ssa.OpStore:
		return false
	default:
		slot = slices.Index(s.fields, v.Field)
		if slot < 0 {
			if v.Op == ssa.OpStore || s.model.Op != ssa.OpNew {
				return false
			}
			p.replace(v, p.f.Const(v.Type, 0)) // nothing stores to this field
			return true
		}
	}
	switch {
	case v.Op.IsStore():
		s.slots = p.copySlots(s.slots...)
		s.slots[slot] = p.resolve(v.StoredValue())
		s.savesBarriers = s.savesBarriers || v.Kind == layout.Reference && p.calls > s.calls
		p.states.forget()
	case v.Kind.Widened() == v.Kind:
		p.replace(v, s.slots[slot])
	case p.rewriting:
		v.ReplaceWith(p.block.Narrow(v.Kind, s.slots[slot].Resolved()))
	}
	return true
}

// keep makes real the objects that v uses, and describes the virtual ones in its state.
func (p *point) keep(v *ssa.Value) {
	if len(p.heap) > 0 && !v.Op.IsDeoptInfo() {
		for i, a := range v.Args {
			if real := p.realize(a); p.rewriting {
				v.Args[i] = real
			}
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

// realize returns the value to use for v, and materialises it if it is a virtual object.
func (p *point) realize(v *ssa.Value) *ssa.Value {
	s := p.find(v)
	if s == nil {
		return p.resolve(v)
	}
	if s.real == nil {
		p.materialize(s)
	}
	return s.real
}

func (p *point) materialize(s *objectState) {
	p.allocations++
	p.states.forget()
	s.cost += p.block.Freq
	if p.unmovable || s.locks != 0 { // locks are released in order, so one cannot be taken late
		p.concede(s.origin.Block, s.origin, wholeObject)
	}
	s.real = p.f.Clone(s.model)
	s.real.State = nil
	if s.model.Op == ssa.OpBox {
		s.real.Args[0] = s.slots[0]
	}
	if p.rewriting {
		p.block.Append(s.real)
	}
	if s.model.Op != ssa.OpBox {
		p.fill(s)
	}
}

func (p *point) fill(s *objectState) {
	for i, v := range s.slots {
		v = p.realize(v)
		switch {
		case !p.rewriting || v.IsConst(0):
		case s.model.Op == ssa.OpNewArray:
			p.block.StoreElem(s.slotKind(i), s.real, p.f.Int(int32(i)), v)
		default:
			p.block.Store(s.fields[i], s.real, v, ssa.Plain)
		}
	}
	if p.rewriting && slices.ContainsFunc(s.fields, func(f *ssa.Field) bool { return f.IsFinal() }) {
		p.block.Add(ssa.OpPublish, ssa.Void, s.real)
	}
}
