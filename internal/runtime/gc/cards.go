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
//
// Workers first share the table by sections, and then the dirty cards by batches. The invariants:
//   - A section's cards, its list of dirty ones and its part of the mod-union table have one writer.
//   - An instance is listed once, though its dirty cards may lie in several batches or sections.

const (
	cardSize  = 1 << layout.CardShift
	cardWords = cardSize >> layout.RefShift

	cardBatch       = 64
	parallelBatches = 16 // take about as long as waking a helper

	sectionCards     = 64 << 20 >> layout.CardShift
	parallelSections = 16 // if they are clean, take about as long as waking a helper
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

// sections returns how many sections the old space's cards make.
func (c *Collector) sections() int { return (len(c.cards()) + sectionCards - 1) / sectionCards }

func sectionStart(section int) card { return firstCard + card(section*sectionCards) }

// sectionTable returns a section's part of the card table.
func (c *Collector) sectionTable(section int) []byte {
	rest := c.cards()[section*sectionCards:]
	return rest[:min(len(rest), sectionCards)]
}

// cleanCards follows a collection that has left no young object.
func (c *Collector) cleanCards() {
	sections := c.sections()
	inParallel(min(c.helpers, sections/parallelSections), sections, func(i int) { clear(c.sectionTable(i)) })
}

// elementsIn returns the range of the slots of a reference array that lie in a card.
func elementsIn(mem layout.Memory, array layout.Ref, at card) (start, end layout.Addr) {
	first := mem.Field(array, elements)
	cardStart := mem.Object(at.start())
	return max(first, cardStart), min(first+layout.RefSize*layout.Addr(mem.Length(array)), cardStart+cardSize)
}

// A rememberedSet is what the dirty cards held when the last young collection began.
type rememberedSet struct {
	dirty   [][]card // for each section, in order
	batches []batch
}

// A batch is some of the dirty cards, and their objects.
type batch struct {
	cards    []card
	previous card // the dirty card before those, or zero
	sources  []source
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
	c.takeDirtyCards()
	set.makeBatches()
	helpers := min(c.helpers, len(set.batches)/(2*parallelBatches))
	inParallel(helpers, len(set.batches), func(i int) { c.listSources(&set.batches[i]) })
}

// takeDirtyCards cleans the old space's card table, and lists the cards that were dirty, for a cycle too.
func (c *Collector) takeDirtyCards() {
	const batchesPerSection = 32 // listing their cards takes as long as searching a clean section
	set, sections := &c.remembered, c.sections()
	set.dirty = resized(set.dirty, sections)
	if c.cycle != nil {
		c.cycle.coverSections(sections)
		c.cycle.noteCopies()
	}
	work := sections + len(set.batches)/batchesPerSection // as many will be dirty as last time
	inParallel(min(c.helpers, work/parallelSections), sections, func(i int) {
		set.dirty[i] = appendDirtyCards(set.dirty[i][:0], c.sectionTable(i), sectionStart(i))
		if c.cycle != nil {
			c.cycle.noteDirtyCards(i, set.dirty[i])
		}
	})
}

// appendDirtyCards cleans the part of the card table that starts with first, and appends the cards that were dirty.
func appendDirtyCards(dirty []card, table []byte, first card) []card {
	for i := 0; ; {
		clean := bytes.IndexByte(table[i:], layout.CardDirty)
		if clean < 0 {
			return dirty
		}
		for i += clean; i < len(table) && table[i] != 0; i++ {
			table[i] = 0
			dirty = append(dirty, first+card(i))
		}
	}
}

func (set *rememberedSet) makeBatches() {
	set.batches = set.batches[:0]
	previous := card(0)
	for _, dirty := range set.dirty {
		for cards := range slices.Chunk(dirty, cardBatch) {
			set.batches = resized(set.batches, len(set.batches)+1)
			b := &set.batches[len(set.batches)-1]
			b.cards, b.previous = cards, previous
			previous = cards[len(cards)-1]
		}
	}
}

// resized returns a list of n elements. It keeps the old ones, even beyond the length, for their memory.
func resized[T any](list []T, n int) []T { return slices.Grow(list[:0], n)[:n] }

// listSources lists a batch's objects. An instance goes with its first dirty card.
func (c *Collector) listSources(b *batch) {
	mem := c.mem
	sources := b.sources[:0]
	top := mem.RefAt(c.heap.Old.Top)
	firstYoung := c.heap.FirstYoung()
	var firstObjects [cardBatch]layout.Ref
	for i, at := range b.cards { // in a loop of its own, so that the cache misses overlap
		firstObjects[i] = at.start()
		if !c.sweep.isDead(at.start()) {
			firstObjects[i] = c.covering(at)
		}
	}
	previousEnd := (b.previous + 1).start() // an instance that starts below this went with the previous dirty card
	for i, at := range b.cards {
		end := min((at + 1).start(), top)
		for r := c.sweep.skipDead(firstObjects[i], end); r < end; {
			class := mem.Class(mem.ClassOf(r))
			size := uint64(class.Size)
			switch {
			case class.Shape.IsArray():
				size = class.ArraySize(mem.Length(r))
				if class.Shape == layout.ReferenceArray {
					sources = append(sources, source{r, at})
				}
			case r < previousEnd:
			case !isPlain(class) || refersFrom(mem.Object(r), class, firstYoung):
				sources = append(sources, source{object: r})
			}
			r = c.sweep.skipDead(r+words(size), end)
		}
		previousEnd = end
	}
	b.sources = sources
}

// refersFrom reports whether a plain object holds a reference that is at least low.
func refersFrom(object layout.Addr, class *layout.Class, low layout.Ref) bool {
	var highest layout.Ref
	for refs := class.RefMap; refs != 0; refs &= refs - 1 {
		highest = max(highest, *firstSlot(object, refs).Ref())
	}
	return highest >= low
}
