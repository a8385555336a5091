package gc

import (
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// A young collection, or scavenge, evacuates the live objects of eden and of the full survivor space, which together
// are the from-space. An object goes to the empty survivor space or, once it is old enough, is promoted.
//
//  1. Build the remembered set from the dirty cards.
//  2. Evacuate what the roots refer to.
//  3. Scan the copies and the remembered set, and evacuate what they refer to, until nothing is left. The order is
//     depth first, so that what is used together stays together. Helpers join in if there is much to do.
//     An item of work is a copy, or the number of a card that lies wholly within a long array of references.
//  4. Process the discovered references and the weak roots, and swap the survivor spaces.
//
// Evacuating an object leaves a forwarding pointer in its header, so that each later visit finds the same copy:
//
//	before   original [ mark word | class block    ]
//	after    original [ the copy  | forwardedClass ]   copy [ mark word, one older | class block ]
//
// The invariants:
//   - The copier that installs the forwarding pointer owns the copy. Another reads it only as work that it
//     has been given, so the pointer may be seen before the copy is made, and needs no fence.
//   - An old slot that still refers to a young object afterwards has a dirty card.

const (
	// forwardedClass is the class word of an object that has been evacuated.
	forwardedClass = 1
	// classShift is the position of the class word in a header that is read as one uint64.
	classShift = 8 * layout.ClassOffset

	// Waking a helper takes about as long as scanning this many objects.
	parallelObjects = 8 << 10

	// From this length on, an array of references is work for several copiers.
	sharedArray = 4 * parallelObjects

	// What an object refers to was often allocated within this many bytes of it.
	nearby = 512
	// Up to this many bytes, a loop copies faster than a call.
	smallCopy = 64
)

// forwardedTo returns the header of an object that has that copy.
func forwardedTo(copied layout.Ref) uint64 { return forwardedClass<<classShift | uint64(copied) }

// scavenger is one young collection.
type scavenger struct {
	*Collector
	survivors survivorSpace
	nextBatch atomic.Int64 // of remembered.batches
	copiers   []*copier    // the first is the collecting thread's
}

// A copier is one thread's part of a young collection.
type copier struct {
	*scavenger
	mem        layout.Memory
	from, span layout.Ref  // the start and the length of the from-space
	firstYoung layout.Ref  // references below this are not young
	oldEnd     layout.Addr // and slots below this are old
	promoteAge uint32      // the tenuring threshold, shifted as in the mark word
	prefetched layout.Ref  // the start of the range that was last prefetched
	agedCopied layout.Addr // the bytes that it has copied from the survivor space
	shared     bool        // other copiers may be at work

	toSurvivors [2]heap.Buffer // for small objects, and for a large one
	toOld       heap.Promoter
	work        []layout.Ref // copies that are yet to be scanned
	found       []layout.Ref // for Collector.discovered
	_           [64]byte     // copiers must not share a cache line
}

// The indexes of copier.toSurvivors.
const (
	forSmall = 0
	forLarge = 1
)

// survival is the bytes that a young collection found and that it copied, in eden and in the survivor space.
type survival struct{ eden, edenCopied, aged, agedCopied uint64 }

func (s survival) copied() uint64     { return s.edenCopied + s.agedCopied }
func (s survival) mostSurvived() bool { return s.copied() > (s.eden+s.aged)/3*2 }

// scavenge empties eden and the full survivor space, but for what is pinned.
func (c *Collector) scavenge(promoteAll bool) survival {
	h := c.heap
	from, to := &h.Survivors[0], &h.Survivors[1]
	occupiedBefore := h.Occupied
	result := survival{eden: h.Eden.Used(), aged: from.Used() + h.IslandBytes()}

	s := c.newScavenger(promoteAll)
	first := s.copiers[0]
	pinnedHeaders := first.forwardPinned()
	c.buildRememberedSet()
	first.evacuateRoots()
	first.drain()
	c.processReferences(first)
	c.roots.UpdateWeak(true, first.survivor)
	first.leavePinned(pinnedHeaders)
	for _, w := range s.copiers {
		s.survivors.retire(&w.toSurvivors[forLarge])
		s.survivors.retire(&w.toSurvivors[forSmall])
		h.RetirePromoter(&w.toOld)
		result.agedCopied += uint64(w.agedCopied)
	}
	c.spareWork = first.work

	to.Top = s.survivors.top
	from.Top = from.Start
	promoted := h.Occupied - occupiedBefore
	result.edenCopied = to.Used() + promoted - result.agedCopied
	*from, *to = *to, *from
	return result
}

// newScavenger returns a scavenger with one copier.
func (c *Collector) newScavenger(promoteAll bool) *scavenger {
	h, mem := c.heap, c.mem
	survivorsEnd := h.PrepareSurvivors(c.sizes.survivor())
	s := &scavenger{Collector: c, survivors: survivorSpace{heap: h, top: h.Survivors[1].Start, end: survivorsEnd}}
	start, end := min(h.Survivors[0].Start, h.Eden.Start), max(h.Survivors[0].End, h.Eden.End)
	if h.HasIslandsOutside(start, end) { // the from-space is one range, so it must take in the to-space
		start, end = h.Young()
		promoteAll = true
	}
	first := &copier{
		scavenger:  s,
		mem:        mem,
		from:       mem.RefAt(start),
		span:       words(uint64(end - start)),
		firstYoung: h.FirstYoung(),
		oldEnd:     h.Old.End,
		work:       c.spareWork,
	}
	if !promoteAll {
		first.promoteAge = c.sizes.tenuringThreshold << layout.MarkAgeShift
	}
	s.copiers = []*copier{first}
	return s
}

func (w *copier) evacuateRoots() {
	cells := w.heap.Cells.All()
	for i, r := range cells {
		if w.inFromSpace(r) {
			cells[i] = w.evacuate(r)
		}
	}
	w.roots.VisitYoungRoots(RootVisitor{w.keepRoot, w.helpers, func() Visit {
		w.shared = true
		return w.addCopier().keepRoot
	}})
	w.shared = false
	for _, helper := range w.copiers[1:] { // they may not be called for again
		w.work = append(w.work, helper.work...)
		helper.work = helper.work[:0]
	}
}

func (w *copier) keepRoot(root *layout.Ref) {
	if w.inFromSpace(*root) {
		*root = w.evacuate(*root)
	}
}

func (w *copier) inFromSpace(r layout.Ref) bool { return r-w.from < w.span }

func (w *copier) survivor(r layout.Ref) layout.Ref {
	switch {
	case !w.inFromSpace(r):
		return r
	case w.mem.ClassOf(r) == forwardedClass:
		return *w.mem.Field(r, layout.MarkOffset).Ref()
	}
	return 0
}

// evacuate returns the copy of r, which it makes if there is none. It is the hottest code of the collector, so
// its common path makes no call but the prefetches.
func (w *copier) evacuate(r layout.Ref) layout.Ref {
	mem := w.mem
	from := mem.Object(r)
	if r-w.prefetched > 2*nearby>>layout.RefShift {
		w.prefetched = r - nearby>>layout.RefShift
		prefetchRange(from-nearby, from+nearby)
	}
	header := *from.Uint64()
	if header>>classShift == forwardedClass {
		return layout.Ref(header)
	}
	class := mem.Class(layout.Offset(header >> classShift))
	size := layout.Addr(class.Size)
	if class.Shape.IsArray() {
		size = layout.Addr(class.ArraySize(mem.Length(r)))
	}

	// Choose the place of the copy.
	buffer := &w.toOld.Buffer
	newHeader := header
	if uint32(header)&layout.MarkAgeMask < w.promoteAge {
		buffer = &w.toSurvivors[forSmall]
		newHeader += 1 << layout.MarkAgeShift
	}
	if buffer.Room() < size {
		buffer = w.refill(buffer, size)
	}
	to := buffer.Top
	copied := mem.RefAt(to)

	// Claim the object. That can come before the copying, since no other copier reads the copy.
	forwarding := forwardedTo(copied)
	if !w.shared {
		*from.Uint64() = forwarding
	} else if !from.Atomic64().CompareAndSwap(header, forwarding) {
		return *from.Ref() // another copier has won
	}
	buffer.Top += size
	if header&layout.MarkAgeMask != 0 {
		w.agedCopied += size
	}

	*to.Uint64() = newHeader
	if size <= smallCopy {
		for i := layout.Addr(layout.HeaderSize); i < size; i += 8 {
			*(to + i).Uint64() = *(from + i).Uint64()
		}
	} else {
		body := int(size - layout.HeaderSize)
		copy((to + layout.HeaderSize).Bytes(body), (from + layout.HeaderSize).Bytes(body))
	}
	if coversCardStart := (to-1)^(to+size-1) >= cardSize; coversCardStart && to < w.oldEnd {
		w.heap.Cover(to, to+size)
	}
	if class.RefMap != 0 {
		prefetchReferents(mem, from, class.RefMap, w.from, w.span)
	} else if class.MoreRefs == 0 && class.Shape != layout.ReferenceArray {
		return copied // it has nothing to scan
	}
	w.work = append(w.work, copied)
	return copied
}

// refill returns a buffer with size bytes free, in place of b. What the survivor space cannot take is promoted.
func (w *copier) refill(b *heap.Buffer, size layout.Addr) *heap.Buffer {
	if b == &w.toSurvivors[forSmall] {
		wanted := size + copyBufferSize
		if size >= largeCopy {
			b = &w.toSurvivors[forLarge]
			wanted = size
		}
		if b.Room() >= size || w.survivors.refill(b, size, wanted) {
			return b
		}
		if size < largeCopy {
			w.promoteAge = 0 // the survivor space is full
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
	if w.inFromSpace(r) {
		r = w.evacuate(r)
		*slot.Ref() = r
	}
	if r >= w.firstYoung && slot < w.oldEnd {
		w.mem.MarkCard(slot)
	}
}

// drain evacuates all that the remembered set and the copies so far reach.
func (w *copier) drain() {
	w.run(&gang{crowded: w.oversubscribed}, w.helpers)
	w.shared = false
	for _, other := range w.copiers {
		w.discovered = append(w.discovered, other.found...)
		other.found = other.found[:0]
	}
}

// run works until the gang has nothing left, and calls for up to most helpers.
func (w *copier) run(g *gang, most int) {
	for scanned, helpers := 0, 0; ; {
		if helpers < most && (scanned > parallelObjects || w.batchesLeft() > parallelBatches*(helpers+1)) {
			wanted := moreHelpers(helpers, most)
			w.recruit(g, helpers, wanted)
			scanned, helpers = 0, wanted
		}
		if len(w.work) == 0 && !w.takeSources() && !g.take(&w.work) {
			return
		}
		scanned += w.scanSome()
		g.share(&w.work)
	}
}

func (w *copier) batchesLeft() int { return len(w.remembered.batches) - int(w.nextBatch.Load()) }

// recruit raises the number of the gang's helpers.
func (w *copier) recruit(g *gang, present, wanted int) {
	w.shared = true
	for len(w.copiers) <= wanted {
		w.addCopier()
	}
	for _, helper := range w.copiers[1+present : 1+wanted] {
		g.recruit(func() { helper.run(g, 0) })
	}
}

func (w *copier) addCopier() *copier {
	helper := &copier{
		scavenger: w.scavenger, mem: w.mem, from: w.from, span: w.span,
		firstYoung: w.firstYoung, oldEnd: w.oldEnd, promoteAge: w.promoteAge, shared: true,
	}
	w.copiers = append(w.copiers, helper)
	return helper
}

// scanSome scans a few of the copies, and returns how many.
func (w *copier) scanSome() (scanned int) {
	const enough = 128
	mem := w.mem
	for ; scanned < enough && len(w.work) > 0; scanned++ {
		item := w.work[len(w.work)-1]
		w.work = w.work[:len(w.work)-1]
		if item < firstOldRef {
			start := mem.Object(card(item).start())
			w.scanElements(start, start+cardSize)
			return scanned + cardSize/layout.RefSize
		}
		object := mem.Object(item)
		class := mem.Class(*(object + layout.ClassOffset).Offset())
		if !isPlain(class) {
			w.scan(object, class)
			continue
		}
		for refs := class.RefMap; refs != 0; refs &= refs - 1 { // this is keep, which is too large to be inlined
			slot := firstSlot(object, refs)
			if r := *slot.Ref(); w.inFromSpace(r) {
				r = w.evacuate(r)
				*slot.Ref() = r
				if r >= w.firstYoung && slot < w.oldEnd {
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
		w.scanArray(w.mem.RefAt(object))
		return
	}
	eachSlot(w.mem, object, w.keep)
	if !isReference(class) {
		return
	}
	referent := object + layout.Addr(w.References.Referent)
	if w.inFromSpace(*referent.Ref()) && w.isWeak(object, class.Shape, false) {
		w.found = append(w.found, w.mem.RefAt(object))
	} else {
		w.keep(referent)
	}
}

// scanArray keeps an array's elements, or leaves most of a long one as work. A single helper is kept busy by what the
// elements refer to.
func (w *copier) scanArray(array layout.Ref) {
	start, end := elementsOf(w.mem, array)
	if end-start < layout.RefSize*sharedArray || w.helpers < 2 {
		w.scanElements(start, end)
		return
	}
	first, last := cardOf(array)+2, cardOf(w.mem.RefAt(end)) // the header may reach into the second card
	w.scanElements(start, w.mem.Object(first.start()))
	w.scanElements(w.mem.Object(last.start()), end)
	for at := last - 1; at >= first; at-- {
		w.work = append(w.work, layout.Ref(at))
	}
}

func (w *copier) scanElements(slot, end layout.Addr) {
	firstYoung := w.firstYoung
	for ; slot < end; slot += layout.RefSize {
		if *slot.Ref() >= firstYoung {
			w.keep(slot)
		}
	}
}

// takeSources treats the next batch of the remembered set as roots, and reports false if no batch is left.
func (w *copier) takeSources() bool {
	if w.batchesLeft() <= 0 {
		return false
	}
	next := int(w.nextBatch.Add(1)) - 1
	if next >= len(w.remembered.batches) {
		return false
	}
	for _, s := range w.remembered.batches[next].sources {
		if s.card == 0 {
			w.work = append(w.work, s.object)
		} else {
			w.scanElements(elementsIn(w.mem, s.object, s.card))
		}
	}
	return true
}
