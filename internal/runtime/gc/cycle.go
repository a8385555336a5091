package gc

import (
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// A cycle marks the old space while the program runs, by incremental update, with no barrier but the card mark.
//
//  1. Initial mark. A young collection promotes everything, and marks from the roots.
//  2. Concurrent mark. The background goroutine and its helpers trace. Each young collection adds the cards that it
//     has cleaned to the mod-union table, and their marked objects are scanned again. If the old space fills faster
//     than it is marked, the pauses trace too.
//  3. Remark. Once the work has drained, a young collection again promotes everything and marks from the roots. If it
//     runs out of work before its deadline, the marks are complete. Otherwise the cycle returns to step 2.
//  4. Sweep, in sweep.go.
//
// The invariant is that a reference to an unmarked live object lies in an object that is yet to be scanned, in a marked
// object on a card that is dirty, copied to or in the mod-union table, in a young object, or in a root. A remark
// empties the young generation and visits all the others. New objects start unmarked.
//
// For example, the marker has scanned a but not yet b, and the program runs a.f = b.g and then b.g = null. Only a
// refers to that object now. The first store has dirtied a's card, so a is scanned again, and the object is found.

// A cycle is one concurrent marking.
type cycle struct {
	*marking
	modUnion  [][]uint64 // for each section, a bit for each card that awaits another scan
	copied    copiedGroups
	drained   bool   // the work has run out since the roots were last marked
	rescans   int    // how often the mod-union table has been emptied since then
	rootMarks int    // how often they have been marked
	occupied  uint64 // the old space's bytes at the start
}

// A pause may mark for minSlice however short its young collection was, and for
// more than longSlice only to end a cycle, or once the old space is far past its goal.
const (
	minSlice  = 2 * time.Millisecond
	longSlice = 20 * time.Millisecond
)

// coverSections makes the mod-union table ready for that many sections.
func (y *cycle) coverSections(sections int) { y.modUnion = atLeast(y.modUnion, sections) }

// atLeast appends zeros to a list that has fewer than n elements.
func atLeast[T any](list []T, n int) []T { return append(list, make([]T, max(n-len(list), 0))...) }

// noteDirtyCards adds to the mod-union table the cards of a section that a young collection has cleaned.
func (y *cycle) noteDirtyCards(section int, dirty []card) {
	table := y.modUnion[section]
	for _, at := range dirty {
		if y.live[at] == 0 {
			continue // it has no marked object
		}
		i := int(at - sectionStart(section))
		if i/64 >= len(table) {
			table = atLeast(table, i/64+1)
		}
		table[i/64] |= 1 << (i % 64)
	}
	y.modUnion[section] = table
}

// queueDirtyCards moves the cards of the mod-union table to the work stack.
func (y *cycle) queueDirtyCards() {
	for section, table := range y.modUnion {
		for i, word := range table {
			for ; word != 0; word &= word - 1 {
				at := sectionStart(section) + card(64*i+bits.TrailingZeros64(word))
				y.work = append(y.work, layout.Ref(at))
			}
		}
		y.modUnion[section] = table[:0]
	}
}

// findWork reports whether there is any. The cards wait until there is no other, since many will be dirtied again.
func (y *cycle) findWork() bool {
	if len(y.work) == 0 {
		y.queueDirtyCards()
		y.rescans++
	}
	if len(y.work) == 0 {
		y.drained = true
	}
	return len(y.work) > 0
}

// markConcurrently marks beside the program, until there is nothing left or a pause is wanted.
func (y *cycle) markConcurrently(pauseWanted *atomic.Bool) {
	y.limit = limit{pauseWanted: pauseWanted}
	y.traceAll()
}

func (y *cycle) traceAll() {
	for y.findWork() && !y.limit.isReached() {
		y.trace()
	}
}

// assist marks in a pause, for a program that outruns the background.
func (y *cycle) assist(slice time.Duration) {
	y.limit = limit{deadline: time.Now().Add(slice)}
	y.traceAll()
}

// markFromRoots is the initial mark or a remark, and reports whether the marks are complete. Only islands are young.
func (y *cycle) markFromRoots(slice time.Duration) bool {
	y.queueDirtyCards()
	y.markRoots()
	y.limit = limit{deadline: time.Now().Add(slice)}
	y.rootMarks++
	y.drained, y.rescans = false, 0
	return y.markClosure()
}

// mustMarkRoots reports whether the coming young collection is to be an initial mark or a remark.
func (c *Collector) mustMarkRoots(large uint64, urgent bool) bool {
	// A program may dirty cards as fast as they are scanned, and promote too little for the pauses to catch up.
	const enoughRescans = 3
	switch {
	case c.cycle != nil:
		return c.cycle.drained || c.markings.isAwaited() && c.cycle.rescans >= enoughRescans
	case c.markings.isAwaited() && c.sweep.isOver():
		return true
	case c.cyclesALot:
		return c.Young.Count%8 == 7
	case urgent:
		return true
	}
	expected := c.heap.Occupied + c.sizes.last.edenCopied + large
	return c.sizes.usesCycles(c.heap) && expected > c.sizes.trigger
}

// startCycle follows a young collection that has promoted everything. It reports whether the marks are complete.
func (c *Collector) startCycle() bool {
	c.sweepUntil(c.helpers, func() bool { return false })
	c.cycle = &cycle{marking: c.newMarking(false), occupied: c.heap.Occupied}
	if c.cyclesALot {
		return c.cycle.markFromRoots(-1) // with no time, or a small heap would be done at once
	}
	return c.cycle.markFromRoots(minSlice)
}

// advanceCycle follows a young collection, and reports whether the marks are complete. The time that it may take is in
// proportion to that of the scavenge, and to what the old space has gained.
func (c *Collector) advanceCycle(remark, urgent bool, scavenging time.Duration, large uint64) bool {
	const bytesPerNanosecond = 8 // faster than any are written
	y := c.cycle
	gained := c.sizes.last.copied() + large
	slice := minSlice + scavenging/2 + time.Duration(gained/bytesPerNanosecond)
	if remark {
		return y.markFromRoots(slice * time.Duration(y.rootMarks+1)) // longer each time, so that one succeeds
	}
	goal := c.sizes.goal
	occupied := c.heap.Occupied + large
	isGrowing := gained > c.sizes.eden/64 || urgent
	switch {
	case occupied >= goal && !isGrowing: // one large object has taken it past the goal, and haste would save nothing
		y.assist(minSlice / 2)
	case occupied >= goal+goal/2:
		y.assist(4 * slice)
	case occupied >= goal || urgent:
		y.assist(min(3*slice, longSlice))
	case c.sizes.isBehind(y.occupied, occupied, y.marked.bytes):
		y.assist(min(slice, longSlice))
	}
	if !y.drained || occupied < goal {
		return false
	}
	c.scavenge(true) // the remark is too late to wait for the next pause
	return y.markFromRoots(minSlice)
}

// endCycle follows the remark that has completed the marks, and starts the sweep.
func (c *Collector) endCycle(large uint64) {
	h, y := c.heap, c.cycle
	y.finish()
	c.roots.UpdateWeak(false, y.survivor)
	if !c.hasIslands() {
		c.cleanCards()
	}
	if c.verify {
		y.check()
	}
	end := y.liveEnd(c.mem.RefAt(h.Old.Top))
	c.sizes.cycleGrowth = h.Occupied - y.occupied
	c.sizes.afterMarking(h, y.marked, large)
	h.ResetOld(c.mem.Object(end), y.marked.bytes, c.sizes.goal)
	c.cycle = nil
	c.startSweep(y.marks, end)
	c.unload()
}

// abandonCycle drops the marking or the sweep. After the latter, only a full collection can follow.
func (c *Collector) abandonCycle() {
	if c.cycle != nil {
		c.heap.ClearMarks()
		c.cycle = nil
	}
	c.endSweep()
}
