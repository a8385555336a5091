package gc

import (
	"slices"
	"sync"

	"github.com/moka/moka/internal/runtime/layout"
)

// A long copy of references has a write barrier of its own. Were it to dirty all its cards, the next pause would read
// every element again while all threads waited. The copying thread reads them instead, while they are in its cache,
// and dirties only the cards that have a young one. A cycle must hear of the others too, so it keeps a set of the
// groups of cards that copies have written, which the next pause adds to the mod-union table.

const (
	groupCards = 64
	longCopy   = 2 * groupCards * cardSize / layout.RefSize
)

// copiedGroups is a set of groups of cards, each known by its first.
type copiedGroups struct {
	mu     sync.Mutex
	firsts map[card]bool
}

// NoteCopy is the write barrier for the elements of an array that a thread in the Java state has just written.
func (c *Collector) NoteCopy(slots []layout.Ref) {
	if len(slots) == 0 {
		return
	}
	start, size := layout.AddrOf(&slots[0]), layout.RefSize*len(slots)
	if len(slots) < longCopy || start >= c.heap.Old.End {
		c.heap.MarkCards(start, size)
		return
	}
	if y := c.cycle; y != nil {
		y.copied.add(cardOf(c.mem.RefAt(start)), cardOf(c.mem.RefAt(start+layout.Addr(size)-1)))
	}
	firstYoung := c.heap.FirstYoung()
	for len(slots) > 0 {
		start = layout.AddrOf(&slots[0])
		inCard := min(len(slots), int(cardSize-start%cardSize)/layout.RefSize)
		if holdsFrom(slots[:inCard], firstYoung) {
			c.mem.MarkCard(start)
		}
		slots = slots[inCard:]
	}
}

// holdsFrom reports whether a slot holds a reference that is at least low.
func holdsFrom(slots []layout.Ref, low layout.Ref) bool {
	for ; len(slots) >= 4; slots = slots[4:] {
		if max(slots[0], slots[1], slots[2], slots[3]) >= low {
			return true
		}
	}
	return len(slots) > 0 && slices.Max(slots) >= low
}

func (s *copiedGroups) add(first, last card) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.firsts == nil {
		s.firsts = map[card]bool{}
	}
	for at := first &^ (groupCards - 1); at <= last; at += groupCards {
		s.firsts[at] = true
	}
}

// noteCopies adds to the mod-union table the cards that long copies have written since the last pause.
func (y *cycle) noteCopies() {
	for first := range y.copied.firsts {
		var group [groupCards]card
		for i := range group {
			group[i] = first + card(i)
		}
		y.noteDirtyCards(int(first-firstCard)/sectionCards, group[:])
	}
	clear(y.copied.firsts)
}
