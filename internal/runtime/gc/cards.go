package gc

import (
	"bytes"
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
)

const (
	cardSize  = 1 << layout.CardShift
	cardWords = cardSize >> layout.RefShift

	cardBatch   = 64
	manyBatches = 16 // take about as long as waking a helper
)

// A card is the number of a card, counted from the base. It is below every Ref of the heap.
type card uint32

func cardOf(r layout.Ref) card   { return card(r / cardWords) }
func (c card) start() layout.Ref { return layout.Ref(c) * cardWords }

// covering returns the object that the first word of a card of the old space belongs to.
func (c *Collector) covering(at card) layout.Ref { return c.heap.Covering[at-firstCard] }

const firstCard = card(layout.HeapStart >> layout.CardShift)

// cards returns the old space's cards, from firstCard on.
func (c *Collector) cards() []byte {
	n := layout.AlignUp(c.heap.Old.Used(), cardSize) >> layout.CardShift
	return c.mem.At(layout.CardsStart + layout.Offset(firstCard)).Bytes(int(n))
}

// elementsIn returns the range of the slots of a reference array that lie in a card.
func elementsIn(mem layout.Memory, array layout.Ref, at card) (start, end layout.Addr) {
	first, from := mem.Field(array, elements), mem.Object(at.start())
	return max(first, from), min(first+4*layout.Addr(mem.Length(array)), from+cardSize)
}

// remembered is what the dirty cards held when the last young collection began.
type remembered struct {
	dirty   []card     // in order
	holders [][]holder // for each batch of them
}

// A holder is an old object that may refer to a young one.
type holder struct {
	object layout.Ref
	card   card // the dirty part of an array; zero for an instance
}

// findHolders cleans the dirty cards and lists their objects. It does so before anything is copied, since
// promotion into holes makes cards unwalkable, and so that no copier can clean what another has marked.
func (c *Collector) findHolders() {
	r, cards := &c.remembered, c.cards()
	r.dirty = r.dirty[:0]
	for i := 0; ; {
		next := bytes.IndexByte(cards[i:], layout.CardDirty)
		if next < 0 {
			break
		}
		for i += next; i < len(cards) && cards[i] != 0; i++ {
			cards[i], r.dirty = 0, append(r.dirty, firstCard+card(i))
		}
	}
	batches := (len(r.dirty) + cardBatch - 1) / cardBatch
	r.holders = slices.Grow(r.holders[:0], batches)[:batches]
	inParallel(min(c.helpers, batches/(2*manyBatches)), batches, func(batch int) {
		r.holders[batch] = c.appendHolders(r.holders[batch][:0], batch*cardBatch, min((batch+1)*cardBatch, len(r.dirty)))
	})
}

// appendHolders lists the holders in the dirty cards of those indexes. An instance goes with the first that it lies in.
func (c *Collector) appendHolders(holders []holder, from, to int) []holder {
	mem, dirty := c.mem, c.remembered.dirty
	top, young := mem.RefAt(c.heap.Old.Top), mem.RefAt(c.heap.Old.End)
	var firsts [cardBatch]layout.Ref
	for i, at := range dirty[from:to] { // apart, so that the processor waits for the cache misses together
		firsts[i] = at.start()
		if !c.sweep.isDead(at.start()) {
			firsts[i] = c.covering(at)
		}
	}
	for i := from; i < to; i++ {
		end, listed := min((dirty[i]+1).start(), top), layout.Ref(0)
		if i > 0 {
			listed = (dirty[i-1] + 1).start()
		}
		for r := c.sweep.skipDead(firsts[i-from], end); r < end; {
			class := mem.Class(mem.ClassOf(r))
			size := uint64(class.Size)
			switch {
			case class.Shape.IsArray():
				size = class.ArraySize(mem.Length(r))
				if class.Shape == layout.ReferenceArray {
					holders = append(holders, holder{r, dirty[i]})
				}
			case r >= listed && (!isPlain(class) || refersFrom(mem.Object(r), class, young)):
				holders = append(holders, holder{object: r})
			}
			r = c.sweep.skipDead(r+layout.Ref(size>>layout.RefShift), end)
		}
	}
	return holders
}

// refersFrom reports whether a plain object holds a reference that is at least low.
func refersFrom(object layout.Addr, class *layout.Class, low layout.Ref) bool {
	var highest layout.Ref
	for refs := class.RefMap; refs != 0; refs &= refs - 1 {
		highest = max(highest, *firstSlot(object, refs).Ref())
	}
	return highest >= low
}
