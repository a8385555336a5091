package gc

import (
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

const (
	// forwarded is the class word of an object that has been copied. Its mark word is then the copy.
	forwarded = 1

	// Waking a helper takes about as long as scanning this many objects.
	manyObjects = 8 << 10

	// What an object refers to was often allocated within this many bytes of it.
	nearby = 512
)

// scavenger is one young collection.
type scavenger struct {
	*Collector
	survivors destination
	nextBatch atomic.Int64 // of remembered.holders
	copiers   []*copier    // the first is the collecting thread's
}

// A copier copies live young objects, depth first so that what is used together stays together.
type copier struct {
	*scavenger
	mem        layout.Memory
	from, span layout.Ref  // the range that is being emptied
	young      layout.Ref  // references below this are not young
	oldEnd     layout.Addr // and slots below this are old
	tenure     uint32      // the age, as in the mark word, at which an object is promoted
	fetched    layout.Ref  // the start of the range that was last prefetched
	again      layout.Addr // the bytes that have survived before
	shared     bool        // other copiers may be at work

	toSurvivors [2]heap.Buffer // for small objects, and for a large one
	toOld       heap.Promoter
	work        []layout.Ref // copies that are yet to be scanned
	found       []layout.Ref // for Collector.discovered
	_           [64]byte     // copiers must not share a cache line
}

// survival is the bytes that a young collection found and that it copied, of eden and of the survivor space.
type survival struct{ fresh, freshKept, aged, agedKept uint64 }

func (s survival) kept() uint64 { return s.freshKept + s.agedKept }
func (s survival) isMost() bool { return s.kept() > (s.fresh+s.aged)/3*2 }

// scavenge empties eden and the full survivor space.
func (c *Collector) scavenge(promoteAll bool) survival {
	h, mem := c.heap, c.mem
	from, to := &h.Survivors[0], &h.Survivors[1]
	low, high := min(from.Start, h.Eden.Start), max(from.End, h.Eden.End)
	occupied, result := h.Occupied, survival{fresh: h.Eden.Used(), aged: from.Used()}
	survivorsEnd := h.PrepareSurvivors(c.sizes.survivor())
	s := &scavenger{Collector: c, survivors: destination{heap: h, top: to.Start, end: survivorsEnd}}
	first := &copier{
		scavenger: s, mem: mem, from: mem.RefAt(low), span: mem.RefAt(high) - mem.RefAt(low), young: mem.RefAt(h.Old.End),
		oldEnd: h.Old.End, tenure: c.sizes.tenure << layout.MarkAgeShift, work: c.spareWork,
	}
	s.copiers = []*copier{first}
	if promoteAll {
		first.tenure = 0
	}
	c.findHolders()
	cells := h.Cells.All()
	for i, r := range cells {
		if first.moves(r) {
			cells[i] = first.forward(r)
		}
	}
	c.roots.VisitYoungRoots(func(root *layout.Ref) {
		if first.moves(*root) {
			*root = first.forward(*root)
		}
	})
	first.drain()
	c.processReferences(first)
	c.roots.UpdateWeak(true, first.survivor)
	for _, w := range s.copiers {
		s.survivors.retire(&w.toSurvivors[1])
		s.survivors.retire(&w.toSurvivors[0])
		h.RetirePromoter(&w.toOld)
		result.agedKept += uint64(w.again)
	}
	c.spareWork = first.work

	to.Top, from.Top = s.survivors.top, from.Start
	*from, *to = *to, *from
	result.freshKept = from.Used() + h.Occupied - occupied - result.agedKept
	return result
}

func (w *copier) moves(r layout.Ref) bool { return r-w.from < w.span }

func (w *copier) survivor(r layout.Ref) layout.Ref {
	switch {
	case !w.moves(r):
		return r
	case w.mem.ClassOf(r) == forwarded:
		return *w.mem.Field(r, layout.MarkOffset).Ref()
	}
	return 0
}

// forward returns the copy of r, which it makes if there is none.
func (w *copier) forward(r layout.Ref) layout.Ref {
	mem := w.mem
	from := mem.Object(r)
	if r-w.fetched > 2*nearby>>layout.RefShift {
		w.fetched = r - nearby>>layout.RefShift
		prefetchRange(from-nearby, from+nearby)
	}
	header := *from.Uint64()
	if header>>32 == forwarded {
		return layout.Ref(header)
	}
	class := mem.Class(layout.Offset(header >> 32))
	size := layout.Addr(class.Size)
	if class.Shape.IsArray() {
		size = layout.Addr(class.ArraySize(mem.Length(r)))
	}
	b, aged := &w.toOld.Buffer, header
	if uint32(header)&layout.MarkAgeMask < w.tenure {
		b, aged = &w.toSurvivors[0], header+1<<layout.MarkAgeShift
	}
	if b.Room() < size {
		b = w.room(b, size)
	}
	to := b.Top
	moved := mem.RefAt(to)
	// The object is claimed before it is copied, since no copier reads a copy that another has made.
	if !w.shared {
		*from.Uint64() = forwarded<<32 | uint64(moved)
	} else if !from.Atomic64().CompareAndSwap(header, forwarded<<32|uint64(moved)) {
		return *from.Ref()
	}
	b.Top += size
	if header&layout.MarkAgeMask != 0 {
		w.again += size
	}
	*to.Uint64() = aged
	if size <= 64 {
		for i := layout.Addr(8); i < size; i += 8 {
			*(to + i).Uint64() = *(from + i).Uint64()
		}
	} else {
		copy((to + 8).Bytes(int(size-8)), (from + 8).Bytes(int(size-8)))
	}
	if (to-1)^(to+size-1) >= cardSize && to < w.oldEnd {
		w.heap.Cover(to, to+size)
	}
	if class.RefMap != 0 {
		prefetchReferents(mem, from, class.RefMap, w.from, w.span)
	} else if class.MoreRefs == 0 && class.Shape != layout.ReferenceArray {
		return moved
	}
	w.work = append(w.work, moved)
	return moved
}

// room returns a buffer with size bytes free, in place of b. What the survivor space cannot take is promoted.
func (w *copier) room(b *heap.Buffer, size layout.Addr) *heap.Buffer {
	if b == &w.toSurvivors[0] {
		which, wanted := 0, size+bufferSize
		if size >= ownBufferMin {
			which, wanted = 1, size
		}
		b = &w.toSurvivors[which]
		if b.Room() >= size || w.survivors.refill(b, size, wanted) {
			return b
		}
		if which == 0 {
			w.tenure = 0
		}
	}
	if w.toOld.Room() < size {
		w.heap.Refill(&w.toOld, size)
	}
	return &w.toOld.Buffer
}

// keep makes the reference at slot, which lies in a copied or an old object, point to a live copy.
func (w *copier) keep(slot layout.Addr) {
	r := *slot.Ref()
	if w.moves(r) {
		r = w.forward(r)
		*slot.Ref() = r
	}
	if r >= w.young && slot < w.oldEnd {
		w.mem.MarkCard(slot)
	}
}

// drain copies all that the dirty cards and the copies so far reach.
func (w *copier) drain() {
	w.run(&crew{}, w.helpers > 0)
	w.shared = false
	for _, other := range w.copiers {
		w.discovered, other.found = append(w.discovered, other.found...), other.found[:0]
	}
}

func (w *copier) run(c *crew, mayRecruit bool) {
	for scanned := 0; ; {
		if mayRecruit && (scanned > manyObjects || len(w.remembered.holders)-int(w.nextBatch.Load()) > manyBatches) {
			w.recruit(c)
			mayRecruit = false
		}
		if len(w.work) == 0 && !w.takeHolders() && !c.take(&w.work) {
			return
		}
		scanned += w.scanSome()
		c.share(&w.work)
	}
}

func (w *copier) recruit(c *crew) {
	w.shared = true
	for len(w.copiers) <= w.helpers {
		helper := *w
		helper.toSurvivors, helper.toOld, helper.work, helper.found, helper.again = [2]heap.Buffer{}, heap.Promoter{}, nil, nil, 0
		w.copiers = append(w.copiers, &helper)
	}
	for _, helper := range w.copiers[1:] {
		c.recruit(func() { helper.run(c, false) })
	}
}

// scanSome scans a few of the copies, and returns how many.
func (w *copier) scanSome() (scanned int) {
	mem := w.mem
	for ; scanned < 128 && len(w.work) > 0; scanned++ {
		object := mem.Object(w.work[len(w.work)-1])
		w.work = w.work[:len(w.work)-1]
		class := mem.Class(*(object + layout.ClassOffset).Offset())
		if !isPlain(class) {
			w.scan(object, class)
			continue
		}
		for refs := class.RefMap; refs != 0; refs &= refs - 1 {
			slot := firstSlot(object, refs)
			if r := *slot.Ref(); w.moves(r) {
				r = w.forward(r)
				*slot.Ref() = r
				if r >= w.young && slot < w.oldEnd {
					mem.MarkCard(slot)
				}
			}
		}
	}
	return scanned
}

// scan keeps what the object refers to.
func (w *copier) scan(object layout.Addr, class *layout.Class) {
	if class.Shape == layout.ReferenceArray {
		w.scanElements(object+elements, object+elements+4*layout.Addr(w.mem.Length(w.mem.RefAt(object))))
		return
	}
	eachSlot(w.mem, object, w.keep)
	if isReference(class) {
		referent := object + layout.Addr(w.References.Referent)
		if w.moves(*referent.Ref()) && w.isWeak(object, class.Shape, false) {
			w.found = append(w.found, w.mem.RefAt(object))
		} else {
			w.keep(referent)
		}
	}
}

func (w *copier) scanElements(slot, end layout.Addr) {
	for young := w.young; slot < end; slot += 4 {
		if *slot.Ref() >= young {
			w.keep(slot)
		}
	}
}

// takeHolders treats the next batch of holders as roots: arrays card by card, and instances whole.
// It reports false if no batch is left.
func (w *copier) takeHolders() bool {
	batches := w.remembered.holders
	if int(w.nextBatch.Load()) >= len(batches) {
		return false
	}
	batch := int(w.nextBatch.Add(1)) - 1
	if batch >= len(batches) {
		return false
	}
	for _, h := range batches[batch] {
		if h.card == 0 {
			w.work = append(w.work, h.object)
		} else {
			w.scanElements(elementsIn(w.mem, h.object, h.card))
		}
	}
	return true
}
