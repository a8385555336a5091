package gc

import (
	"bytes"
	"math/bits"

	"github.com/moka/moka/internal/layout"
)

// forwarded is the class word of an object that has been copied. Its mark word is then the copy.
const forwarded = 1

// scavenger copies the live young objects, depth first so that what is used together stays together.
type scavenger struct {
	*Collector
	mem          layout.Memory
	from, span   layout.Ref // the range that is being emptied
	young        layout.Ref // references below this are not young
	toTop, toEnd layout.Addr
	oldTop       layout.Addr
	tenure       uint32 // the age, as in the mark word, at which an object is promoted
	work         []layout.Ref
}

// scavenge empties eden and the full survivor space, and returns the bytes that it copied.
func (c *Collector) scavenge(promoteAll bool) uint64 {
	h, mem := c.heap, c.mem
	from, to := &h.Survivors[0], &h.Survivors[1]
	low, high := min(from.Start, h.Eden.Start), max(from.End, h.Eden.End)
	s := &c.scavenger
	*s = scavenger{
		Collector: c, mem: mem, from: mem.RefAt(low), span: mem.RefAt(high) - mem.RefAt(low), young: mem.RefAt(h.Old.End),
		toTop: to.Start, toEnd: to.Start, oldTop: h.Old.Top, tenure: c.sizes.tenure << layout.MarkAgeShift, work: s.work,
	}
	if !promoteAll {
		s.toEnd = min(to.End, to.Start+layout.Addr(c.sizes.survivor()))
	}
	s.scanCards()
	c.visitRoots(func(root *layout.Ref) {
		if s.moves(*root) {
			*root = s.forward(*root)
		}
	})
	s.drain()
	c.processReferences(s)
	c.roots.UpdateWeak(true, s.survivor)

	copied := uint64(s.toTop-to.Start) + uint64(s.oldTop-h.Old.Top)
	c.sizes.age(uint64(s.toTop - to.Start))
	h.Old.Top, to.Top, from.Top = s.oldTop, s.toTop, from.Start
	*from, *to = *to, *from
	return copied
}

func (s *scavenger) moves(r layout.Ref) bool { return r-s.from < s.span }

func (s *scavenger) survivor(r layout.Ref) layout.Ref {
	switch {
	case !s.moves(r):
		return r
	case s.mem.ClassOf(r) == forwarded:
		return *s.mem.Field(r, layout.MarkOffset).Ref()
	}
	return 0
}

// forward returns the copy of r, which it makes if there is none.
func (s *scavenger) forward(r layout.Ref) layout.Ref {
	mem := s.mem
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
	to := s.toTop
	if uint32(header)&layout.MarkAgeMask < s.tenure && to+size <= s.toEnd {
		s.toTop += size
		header += 1 << layout.MarkAgeShift
	} else {
		to = s.oldTop
		s.oldTop += size
		if (to-1)^(to+size-1) >= cardSize {
			s.heap.Cover(to, to+size)
		}
	}
	if size <= 64 {
		for i := layout.Addr(8); i < size; i += 8 {
			*(to + i).Uint64() = *(from + i).Uint64()
		}
	} else {
		copy(to.Bytes(int(size)), from.Bytes(int(size)))
	}
	*to.Uint64() = header
	moved := mem.RefAt(to)
	*from.Uint64() = forwarded<<32 | uint64(moved)
	if class.RefMap != 0 || class.MoreRefs != 0 || class.Shape == layout.ReferenceArray {
		s.work = append(s.work, moved)
	}
	return moved
}

// keep makes the reference at slot, which lies in a copied or an old object, point to a live copy.
func (s *scavenger) keep(slot layout.Addr) {
	r := *slot.Ref()
	if s.moves(r) {
		r = s.forward(r)
		*slot.Ref() = r
	}
	if r >= s.young && slot < s.oldTop {
		s.mem.MarkCard(slot)
	}
}

func (s *scavenger) drain() {
	mem := s.mem
	for len(s.work) > 0 {
		object := mem.Object(s.work[len(s.work)-1])
		s.work = s.work[:len(s.work)-1]
		class := mem.Class(*(object + layout.ClassOffset).Offset())
		if class.Shape != layout.Instance || class.MoreRefs != 0 {
			s.scan(object)
			continue
		}
		// Most objects are plain, and this loop spares them the indirect calls of scan.
		for refs := class.RefMap; refs != 0; refs &= refs - 1 {
			slot := object + layout.HeaderSize + 4*layout.Addr(bits.TrailingZeros64(refs))
			if r := *slot.Ref(); s.moves(r) {
				r = s.forward(r)
				*slot.Ref() = r
				if r >= s.young && slot < s.oldTop {
					mem.MarkCard(slot)
				}
			}
		}
	}
}

// scan keeps what the object refers to, and returns its size.
func (s *scavenger) scan(object layout.Addr) layout.Addr {
	class, size := eachSlot(s.mem, object, s.keep)
	if isReference(class) {
		referent := object + layout.Addr(s.References.Referent)
		if s.moves(*referent.Ref()) && s.isWeak(object, class.Shape, false) {
			s.discovered = append(s.discovered, s.mem.RefAt(object))
		} else {
			s.keep(referent)
		}
	}
	return size
}

// scanCards treats the old objects in dirty cards as roots: instances whole, arrays card by card.
func (s *scavenger) scanCards() {
	old := s.heap.Old
	cards := s.cards(old.Top)
	scanned := old.Start // the end of the last instance scanned
	for i := 0; ; i++ {
		next := bytes.IndexByte(cards[i:], layout.CardDirty)
		if next < 0 {
			return
		}
		i += next
		cards[i] = 0
		start := old.Start + layout.Addr(i)<<layout.CardShift
		end := min(start+cardSize, old.Top)
		for object := s.mem.Object(s.heap.Covering[i]); object < end; {
			r := s.mem.RefAt(object)
			limit := object + layout.Addr(s.mem.SizeOf(r))
			if s.mem.Class(s.mem.ClassOf(r)).Shape == layout.ReferenceArray {
				for slot := max(start, object+elements); slot < min(end, limit); slot += 4 {
					if *slot.Ref() >= s.young {
						s.keep(slot)
					}
				}
			} else if object >= scanned {
				s.scan(object)
				scanned = limit
			} else {
				s.mem.MarkCard(object) // its earlier scan may have been what marked this card
			}
			object = limit
		}
	}
}
