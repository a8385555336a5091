package gc

import (
	"bytes"
	"math/bits"
	"sync/atomic"

	"github.com/moka/moka/internal/layout"
)

const (
	// forwarded is the class word of an object that has been copied. Its mark word is then the copy.
	forwarded = 1

	// Waking a helper takes about as long as scanning this many objects, or this many cards.
	manyObjects = 8 << 10
	manyCards   = 1 << 10
	cardBatch   = 64
)

// scavenger is one young collection.
type scavenger struct {
	*Collector
	survivors, old destination
	oldTop         layout.Addr // before the collection
	dirty          []uint32    // the cards that were dirty, in order
	nextDirty      atomic.Int64
	copiers        []*copier // the first is the collecting thread's
}

// A copier copies live young objects, depth first so that what is used together stays together.
type copier struct {
	*scavenger
	mem        layout.Memory
	from, span layout.Ref  // the range that is being emptied
	young      layout.Ref  // references below this are not young
	oldEnd     layout.Addr // and slots below this are old
	tenure     uint32      // the age, as in the mark word, at which an object is promoted
	shared     bool        // other copiers may be at work

	toSurvivors, toOld [2]buffer    // for small objects, and for a large one
	work               []layout.Ref // copies that are yet to be scanned
	found              []layout.Ref // for Collector.discovered
	_                  [64]byte     // copiers must not share a cache line
}

// scavenge empties eden and the full survivor space, and returns the bytes that it copied.
func (c *Collector) scavenge(promoteAll bool) uint64 {
	h, mem := c.heap, c.mem
	from, to := &h.Survivors[0], &h.Survivors[1]
	low, high := min(from.Start, h.Eden.Start), max(from.End, h.Eden.End)
	s := &scavenger{
		Collector: c, oldTop: h.Old.Top,
		survivors: destination{top: to.Start, end: min(to.End, to.Start+layout.Addr(c.sizes.survivor())), fill: c.fillYoung},
		old:       destination{top: h.Old.Top, end: h.Old.End, fill: c.fillOld},
	}
	first := &copier{
		scavenger: s, mem: mem, from: mem.RefAt(low), span: mem.RefAt(high) - mem.RefAt(low), young: mem.RefAt(h.Old.End),
		oldEnd: h.Old.End, tenure: c.sizes.tenure << layout.MarkAgeShift, work: c.spareWork,
	}
	if s.copiers = []*copier{first}; promoteAll {
		first.tenure = 0
	}
	s.takeDirtyCards()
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
		for _, which := range [...]int{1, 0} {
			s.survivors.retire(&w.toSurvivors[which])
			s.old.retire(&w.toOld[which])
		}
	}
	c.spareWork, c.spareCards = first.work, s.dirty

	h.Old.Top, to.Top, from.Top = s.old.top, s.survivors.top, from.Start
	*from, *to = *to, *from
	return from.Used() + uint64(h.Old.Top-s.oldTop)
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
	header := *from.Uint64()
	if header>>32 == forwarded {
		return layout.Ref(header)
	}
	class := mem.Class(layout.Offset(header >> 32))
	size := layout.Addr(class.Size)
	if class.Shape.IsArray() {
		size = layout.Addr(class.ArraySize(mem.Length(r)))
	}
	b, aged := &w.toOld[0], header
	if uint32(header)&layout.MarkAgeMask < w.tenure {
		b, aged = &w.toSurvivors[0], header+1<<layout.MarkAgeShift
	}
	if b.end-b.top < size {
		b = w.room(b, size)
	}
	to := b.top
	moved := mem.RefAt(to)
	// The object is claimed before it is copied, since no copier reads a copy that another has made.
	if !w.shared {
		*from.Uint64() = forwarded<<32 | uint64(moved)
	} else if !from.Atomic64().CompareAndSwap(header, forwarded<<32|uint64(moved)) {
		return *from.Ref()
	}
	b.top += size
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
	if class.RefMap != 0 || class.MoreRefs != 0 || class.Shape == layout.ReferenceArray {
		w.work = append(w.work, moved)
	}
	return moved
}

// room returns a buffer with size bytes free, in place of b. What the survivor space cannot take is promoted.
func (w *copier) room(b *buffer, size layout.Addr) *buffer {
	which, wanted := 0, size+bufferSize
	if size >= ownBufferMin {
		which, wanted = 1, size
	}
	has := func(d *destination, b *buffer) bool { return b.end-b.top >= size || d.refill(b, size, wanted) }
	if b == &w.toSurvivors[0] {
		if b = &w.toSurvivors[which]; has(&w.survivors, b) {
			return b
		}
		if which == 0 {
			w.tenure = 0
		}
	}
	if b = &w.toOld[which]; !has(&w.old, b) {
		panic("the old space's reservation cannot take what a young collection promotes")
	}
	return b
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
		if mayRecruit && (scanned > manyObjects || len(w.dirty)-int(w.nextDirty.Load()) > manyCards) {
			w.recruit(c)
			mayRecruit = false
		}
		if len(w.work) == 0 && !w.scanCardBatch() && !c.take(&w.work) {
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
		helper.toSurvivors, helper.toOld, helper.work, helper.found = [2]buffer{}, [2]buffer{}, nil, nil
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
		if class.Shape != layout.Instance || class.MoreRefs != 0 {
			w.scan(object, class)
			continue
		}
		// Most objects are plain, and this loop spares them the indirect calls of scan.
		for refs := class.RefMap; refs != 0; refs &= refs - 1 {
			slot := object + layout.HeaderSize + 4*layout.Addr(bits.TrailingZeros64(refs))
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
	if eachSlot(w.mem, object, w.keep); isReference(class) {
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

// takeDirtyCards lists and cleans them all at once, so that no copier can clean what another has marked.
func (s *scavenger) takeDirtyCards() {
	cards := s.cards(s.oldTop)
	s.dirty = s.spareCards[:0]
	for i := 0; ; {
		next := bytes.IndexByte(cards[i:], layout.CardDirty)
		if next < 0 {
			return
		}
		for i += next; i < len(cards) && cards[i] != 0; i++ {
			cards[i], s.dirty = 0, append(s.dirty, uint32(i))
		}
	}
}

// scanCardBatch treats the old objects in the next few dirty cards as roots: arrays card by card, and
// instances whole, with the first dirty card that they lie in. It reports false if no card is left.
func (w *copier) scanCardBatch() bool {
	if int(w.nextDirty.Load()) >= len(w.dirty) {
		return false
	}
	last := int(w.nextDirty.Add(cardBatch))
	cardStart := func(i int) layout.Addr { return w.heap.Old.Start + layout.Addr(w.dirty[i])<<layout.CardShift }
	for i := last - cardBatch; i < min(last, len(w.dirty)); i++ {
		start := cardStart(i)
		end := min(start+cardSize, w.oldTop)
		for object := w.mem.Object(w.heap.Covering[w.dirty[i]]); object < end; {
			r := w.mem.RefAt(object)
			class, limit := w.mem.Class(w.mem.ClassOf(r)), object+layout.Addr(w.mem.SizeOf(r))
			switch {
			case class.Shape == layout.ReferenceArray:
				w.scanElements(max(start, object+elements), min(end, object+elements+4*layout.Addr(w.mem.Length(r))))
			case class.Shape == layout.PrimitiveArray:
			case i == 0 || object >= cardStart(i-1)+cardSize:
				w.scan(object, class)
			}
			object = limit
		}
	}
	return true
}
