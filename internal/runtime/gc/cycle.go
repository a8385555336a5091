package gc

import (
	"math/bits"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// A cycle marks the old space while the program runs, with no barrier but the card mark.
//
// A store can hide an unmarked object only in a marked one, in a young one or in a root. The first dirties a card:
// young collections hand those on, and their marked objects are scanned again. The others are dealt with by a
// *round*, a pause that promotes the whole young generation and marks from the roots. If a round runs out of work
// before its deadline, the marks are complete. Otherwise marking goes on beside the program, and once that
// has run out of work there is another round. New objects start unmarked.
type cycle struct {
	*marking
	modified []uint64 // a bit for each card from firstCard on that awaits another scan
	ripe     bool     // the work has run out since the last round
	rounds   int
	occupied uint64 // the old space's bytes at the start
}

// A pause may mark for leastSlice however short its young collection was, and for
// more than longSlice only to end a cycle, or once the old space is far past its goal.
const (
	leastSlice = 2 * time.Millisecond
	longSlice  = 20 * time.Millisecond
)

// noteModified takes on the cards that a young collection has cleaned. Those with no marked object need nothing.
func (y *cycle) noteModified(dirty []card) {
	for _, at := range dirty {
		if y.live[at] == 0 {
			continue
		}
		i := int(at - firstCard)
		if missing := i/64 + 1 - len(y.modified); missing > 0 {
			y.modified = append(y.modified, make([]uint64, missing)...)
		}
		y.modified[i/64] |= 1 << (i % 64)
	}
}

func (y *cycle) queueModified() {
	for i, group := range y.modified {
		for ; group != 0; group &= group - 1 {
			y.work = append(y.work, layout.Ref(firstCard)+layout.Ref(64*i+bits.TrailingZeros64(group)))
		}
	}
	y.modified = y.modified[:0]
}

// hasWork reports whether there is any. The cards wait until there is no other, since many will be modified again.
func (y *cycle) hasWork() bool {
	if len(y.work) == 0 {
		y.queueModified()
	}
	y.ripe = y.ripe || len(y.work) == 0
	return len(y.work) > 0
}

// assist marks in a pause, for a program that outruns the background.
func (y *cycle) assist(slice time.Duration) {
	for y.deadline = time.Now().Add(slice); y.hasWork() && !y.isLate(); {
		y.trace()
	}
}

// round reports whether the marks are complete. The young generation is empty.
func (y *cycle) round(slice time.Duration) bool {
	y.queueModified()
	y.markRoots()
	y.deadline = time.Now().Add(slice)
	y.rounds++
	y.ripe = false
	return y.settle()
}

// wantsRound reports whether the coming young collection is to start a cycle or try to end one.
func (c *Collector) wantsRound(large uint64, urgent bool) bool {
	switch {
	case c.cycle != nil:
		return c.cycle.ripe
	case c.cyclesALot:
		return c.Young.Count%8 == 7
	}
	return urgent || c.sizes.usesCycles(c.heap) && c.heap.Occupied+c.sizes.last.freshKept+large > c.sizes.trigger
}

// startCycle follows a young collection that has promoted everything, and reports whether the marks are complete already.
func (c *Collector) startCycle() bool {
	c.sweepUntil(func() bool { return false })
	c.cycle = &cycle{marking: c.newMarking(false), occupied: c.heap.Occupied}
	if c.cyclesALot {
		return c.cycle.round(-1) // or a small heap would be done at once
	}
	return c.cycle.round(leastSlice)
}

// advanceCycle follows a young collection that took as long as scavenging, and reports whether the marks are complete.
// The time that it may take is in proportion to that, and to what the old space has gained.
func (c *Collector) advanceCycle(round, urgent bool, scavenging time.Duration, large uint64) bool {
	y, goal, occupied := c.cycle, c.sizes.goal, c.heap.Occupied+large
	y.noteModified(c.remembered.dirty)
	const bytesPerNanosecond = 8 // faster than any are written
	slice := leastSlice + scavenging/2 + time.Duration((c.sizes.last.kept()+large)/bytesPerNanosecond)
	switch {
	case round:
		return y.round(slice * time.Duration(y.rounds+1))
	case occupied >= goal+goal/2:
		y.assist(4 * slice)
	case occupied >= goal || urgent:
		y.assist(min(3*slice, longSlice))
	case c.sizes.isBehind(y.occupied, occupied, y.marked.bytes):
		y.assist(min(slice, longSlice))
	}
	if !y.ripe || occupied < goal {
		return false
	}
	c.scavenge(true) // the round is too late to wait for the next pause
	y.noteModified(c.remembered.dirty)
	return y.round(leastSlice)
}

// endCycle follows the round that completed the marks, and starts the sweep.
func (c *Collector) endCycle(large uint64) {
	h, y := c.heap, c.cycle
	y.finish()
	c.roots.UpdateWeak(false, y.survivor)
	clear(c.cards())
	if c.verify {
		y.check()
	}
	end := y.liveEnd(c.mem.RefAt(h.Old.Top))
	c.sizes.runway = h.Occupied - y.occupied
	c.sizes.afterMarking(h, y.marked, large)
	h.ResetOld(c.mem.Object(end), y.marked.bytes, c.sizes.goal)
	c.cycle, c.sweep = nil, sweep{marks: y.marks, at: firstOldRef, end: end, surplus: h.Old.Used() - min(h.Old.Used(), c.sizes.goal*5/4)}
	if c.sweep.isOver() {
		c.endSweep()
	}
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

// background is the goroutine that marks and sweeps between pauses.
type background struct {
	mu      sync.Mutex // guards the collector's state
	wanted  atomic.Bool
	workers sync.WaitGroup
}

// interrupt waits until the background has stopped, which it stays until resume.
func (c *Collector) interrupt() {
	b := &c.background
	b.wanted.Store(true)
	b.mu.Lock()
	b.wanted.Store(false)
}

func (c *Collector) resume() {
	b, needed := &c.background, c.cycle != nil || !c.sweep.isOver()
	b.mu.Unlock()
	if !needed {
		return
	}
	b.workers.Go(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		c.sweepUntil(b.wanted.Load)
		for c.cycle != nil && !b.wanted.Load() && c.cycle.hasWork() {
			c.cycle.scanSome()
		}
	})
}

// Close stops the background for good. The world has halted.
func (c *Collector) Close() {
	c.interrupt()
	c.abandonCycle()
	c.resume()
	c.background.workers.Wait()
}
