package gc

import (
	"math/bits"
	"slices"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// A full collection is a sliding mark-compact of the old space. A young collection has just promoted everything.
//
//  1. Mark. The bitmap has a bit for every word of each live object.
//  2. Plan. An object's new address is the number of live words before it. A table has that count for the start of
//     each card, and the bitmap gives the rest, so objects need no forwarding pointer. Workers count
//     the live words of each section of the cards, and then fill in the sections.
//  3. Update the roots.
//  4. Update the references in each stripe of the space, and slide it down. Workers take the stripes in order.
//
// For example, with 8 words in a card:
//
//	marks        11100110 00111100
//	destination  0        5          so the object at word 10 goes to 5, and the one at word 5 goes to 3
//
// The invariants:
//   - Objects keep their order. A pinned array keeps its place too, and starts a stripe.
//   - A stripe slides only after all those that lie where it is going have left.
//   - The dense prefix, which is all before the first dead word, does not move, and its pages stay clean unless they
//     refer to what does.

// A compactor is one full collection.
type compactor struct {
	*marking
	destinations []layout.Ref // for each card, where its first live word is going
	denseEnd     layout.Ref   // the end of the dense prefix
	end          layout.Ref   // the old space's top

	pins     []layout.Ref // the pinned arrays past the dense prefix
	lifts    []layout.Ref // for each, the words of all the gaps below it
	firstPin layout.Ref   // or end
}

// compact collects the old space and returns what is left, which lies at its start but for the gaps.
func (c *Collector) compact(clearSoft bool) (live liveStats, gaps []heap.Buffer) {
	m := &compactor{marking: c.newMarking(clearSoft), end: c.mem.RefAt(c.heap.Old.Top)}
	defer c.heap.ClearMarks()
	m.markRoots()
	m.finish()

	m.plan()
	m.planPins()
	defer addrspace.ZeroTable(m.destinations[firstCard:])
	c.visitRoots(func(root *layout.Ref) { *root = m.newPlace(*root) })
	c.roots.UpdateWeak(false, func(r layout.Ref) layout.Ref { return m.newPlace(m.survivor(r)) })
	if m.denseEnd < m.liveEnd(m.end) {
		m.relocate()
	}
	if c.hasIslands() {
		m.moveCards()
	} else {
		c.cleanCards()
	}
	return m.marked, m.gaps()
}

func (m *compactor) plan() {
	lastCard := cardOf(m.end)
	m.denseEnd = m.nextDead(firstOldRef, m.end)
	m.destinations = m.heap.Destinations[:lastCard+1]
	sections := int(lastCard-firstCard)/sectionCards + 1
	helpers := min(m.helpers, sections/2)
	liveWords := make([]layout.Ref, sections)
	inParallel(helpers, sections-1, func(i int) { liveWords[i] = m.countLive(sectionStart(i), sectionStart(i+1)) })
	next := firstOldRef
	for i, count := range liveWords {
		m.destinations[sectionStart(i)] = next
		next += count
	}
	inParallel(helpers, sections, func(i int) { m.planSection(sectionStart(i), min(sectionStart(i+1), lastCard+1)) })
}

// planSection fills in the destinations of some cards, given that of the first.
func (m *compactor) planSection(first, end card) {
	next := m.destinations[first]
	for at := first; at < end; at++ {
		m.destinations[at] = next
		next += layout.Ref(bits.OnesCount64(m.live[at]))
	}
}

// moves reports whether r lies between the dense prefix and the top, by one unsigned comparison.
func (m *compactor) moves(r layout.Ref) bool { return r-m.denseEnd < m.end-m.denseEnd }

// isPacked reports whether r lies between the dense prefix and the first pinned array.
func (m *compactor) isPacked(r layout.Ref) bool { return r-m.denseEnd < m.firstPin-m.denseEnd }

// newPlace returns where the live object r is going.
func (m *compactor) newPlace(r layout.Ref) layout.Ref {
	switch {
	case m.isPacked(r):
		return m.packedPlace(r)
	case m.moves(r):
		return m.packedPlace(r) + m.lift(r)
	}
	return r
}

// packedPlace is newPlace for an object that moves, if nothing below it is pinned. Hot loops can inline it.
func (m *compactor) packedPlace(r layout.Ref) layout.Ref {
	marksBefore := m.live[r/cardWords] & (1<<(r%cardWords) - 1)
	return m.destinations[r/cardWords] + layout.Ref(bits.OnesCount64(marksBefore))
}

func (m *compactor) update(slot layout.Addr) {
	if r := *slot.Ref(); m.isPacked(r) {
		*slot.Ref() = m.packedPlace(r)
	} else if m.moves(r) {
		*slot.Ref() = m.newPlace(r)
	}
}

// stripes divides the live objects into parts that fit a cache. It returns the first object of each, and the end.
func (m *compactor) stripes() (starts []layout.Ref) {
	const stripeCards = 256 << 10 >> layout.CardShift
	for at := firstCard; at.start() < m.end; at += stripeCards {
		end := min((at + stripeCards).start(), m.end)
		if r := m.firstMarked(at, end); r < end {
			starts = append(starts, r)
		}
	}
	starts = append(starts, m.pins...)
	slices.Sort(starts)
	return append(slices.Compact(starts), m.end)
}

// relocate updates and slides every stripe.
func (m *compactor) relocate() {
	const stripesPerHelper = 16
	starts := m.stripes()
	hasLeft := closedLatches(len(starts))
	helpers := min(m.helpers, len(starts)/stripesPerHelper)
	inParallel(helpers, len(starts)-1, func(stripe int) {
		start, end := starts[stripe], starts[stripe+1]
		m.updateStripe(start, end)
		// Wait for the stripes that lie at the destination, from the one that holds its first word.
		after, _ := slices.BinarySearch(starts, m.newPlace(start)+1)
		destinationEnd := m.newPlace(end-1) + 1
		for i := max(after-1, 0); i < stripe && starts[i] < destinationEnd; i++ {
			hasLeft[i].await()
		}
		m.slide(start, end)
		hasLeft[stripe].open()
	})
}

// updateStripe points each reference in the live objects from r to end, and heap.Covering, to where things are going.
func (m *compactor) updateStripe(r, end layout.Ref) {
	mem := m.mem
	update := m.update
	to := mem.Object(m.newPlace(r))
	for r < end {
		object := mem.Object(r)
		class := mem.Class(mem.ClassOf(r))
		size := layout.Addr(class.Size)
		if isPlain(class) {
			for refs := class.RefMap; refs != 0; refs &= refs - 1 {
				if slot := firstSlot(object, refs).Ref(); m.isPacked(*slot) { // this is update, inlined
					*slot = m.packedPlace(*slot)
				} else if m.moves(*slot) {
					*slot = m.newPlace(*slot)
				}
			}
		} else {
			size = m.eachReference(object, update)
		}
		if to != object {
			m.heap.Cover(to, to+size)
		}
		to += size
		r += words(uint64(size))
		if !m.isMarked(r) {
			r = m.nextLive(r, end)
		}
	}
}

// slide moves each run of live objects as one block.
func (m *compactor) slide(start, limit layout.Ref) {
	to := m.newPlace(start)
	for start < limit {
		end := m.nextDead(start, limit)
		if to != start {
			size := int(end-start) << layout.RefShift
			copy(m.mem.Object(to).Bytes(size), m.mem.Object(start).Bytes(size))
		}
		to += end - start
		start = m.nextLive(end, limit)
	}
}
