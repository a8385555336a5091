package gc

import (
	"bytes"
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
)

// The remembered set is the old objects that may refer to young ones. The program records them in the card table: the
// write barrier dirties a card at each store of a reference. A young collection begins by turning the dirty cards
// into a list of objects, its sources, and cleans the cards. It dirties again those that still refer to young objects
// afterwards.
//
// A card may start in the middle of an object, so heap.Covering gives the object that its first word belongs to.
// The barrier may have marked the card of an instance's header in place of the slot's, so an instance is scanned whole.
// A reference array is scanned only within the dirty card. For example, with cards 1 and 2 dirty:
//
//	cards     |    0    |    1    |    2    |    3    |
//	objects   [ instance a   ][b][ array c          ]
//	sources   a, b, c within card 1, c within card 2

const (
	cardSize  = 1 << layout.CardShift
	cardWords = cardSize >> layout.RefShift

	cardBatch       = 64
	parallelBatches = 16 // take about as long as waking a helper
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
	first := mem.Field(array, elements)
	cardStart := mem.Object(at.start())
	return max(first, cardStart), min(first+layout.RefSize*layout.Addr(mem.Length(array)), cardStart+cardSize)
}

// A rememberedSet is what the dirty cards held when the last young collection began.
type rememberedSet struct {
	dirty   []card     // in order
	sources [][]source // for each batch of cards
}

// A source is an old object that may refer to a young one.
type source struct {
	object layout.Ref
	card   card // the dirty part of an array; zero for an instance
}

// buildRememberedSet cleans the dirty cards and lists their objects. It does so before anything is copied, since
// promotion into holes makes cards unwalkable, and so that no copier can clean a card that another has dirtied.
func (c *Collector) buildRememberedSet() {
	set := &c.remembered
	set.dirty = takeDirtyCards(c.cards(), set.dirty[:0])
	batches := (len(set.dirty) + cardBatch - 1) / cardBatch
	set.sources = slices.Grow(set.sources[:0], batches)[:batches]
	helpers := min(c.helpers, batches/(2*parallelBatches))
	inParallel(helpers, batches, func(batch int) {
		from := batch * cardBatch
		to := min(from+cardBatch, len(set.dirty))
		set.sources[batch] = c.appendSources(set.sources[batch][:0], from, to)
	})
}

// takeDirtyCards cleans the old space's card table, and appends the cards that were dirty.
func takeDirtyCards(table []byte, dirty []card) []card {
	for i := 0; ; {
		clean := bytes.IndexByte(table[i:], layout.CardDirty)
		if clean < 0 {
			return dirty
		}
		for i += clean; i < len(table) && table[i] != 0; i++ {
			table[i] = 0
			dirty = append(dirty, firstCard+card(i))
		}
	}
}

// appendSources lists the sources in remembered.dirty[from:to]. An instance goes with its first dirty card.
func (c *Collector) appendSources(sources []source, from, to int) []source {
	mem := c.mem
	dirty := c.remembered.dirty
	top := mem.RefAt(c.heap.Old.Top)
	firstYoung := mem.RefAt(c.heap.Old.End)
	var firstObjects [cardBatch]layout.Ref
	for i, at := range dirty[from:to] { // in a loop of its own, so that the cache misses overlap
		firstObjects[i] = at.start()
		if !c.sweep.isDead(at.start()) {
			firstObjects[i] = c.covering(at)
		}
	}
	for i := from; i < to; i++ {
		end := min((dirty[i] + 1).start(), top)
		previousEnd := layout.Ref(0) // an instance that starts below this went with the previous dirty card
		if i > 0 {
			previousEnd = (dirty[i-1] + 1).start()
		}
		for r := c.sweep.skipDead(firstObjects[i-from], end); r < end; {
			class := mem.Class(mem.ClassOf(r))
			size := uint64(class.Size)
			switch {
			case class.Shape.IsArray():
				size = class.ArraySize(mem.Length(r))
				if class.Shape == layout.ReferenceArray {
					sources = append(sources, source{r, dirty[i]})
				}
			case r < previousEnd:
			case !isPlain(class) || refersFrom(mem.Object(r), class, firstYoung):
				sources = append(sources, source{object: r})
			}
			r = c.sweep.skipDead(r+words(size), end)
		}
	}
	return sources
}

// refersFrom reports whether a plain object holds a reference that is at least low.
func refersFrom(object layout.Addr, class *layout.Class, low layout.Ref) bool {
	var highest layout.Ref
	for refs := class.RefMap; refs != 0; refs &= refs - 1 {
		highest = max(highest, *firstSlot(object, refs).Ref())
	}
	return highest >= low
}
