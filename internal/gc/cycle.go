package gc

import (
	"math/bits"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/layout"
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

// leastSlice is how long a pause may mark however short its young collection was.
const leastSlice = 2 * time.Millisecond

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
func (c *Collector) wantsRound(large uint64) bool {
	switch {
	case c.cycle != nil:
		return c.cycle.ripe
	case c.cyclesALot:
		return c.Young.Count%8 == 7
	}
	return c.sizes.wantsCycle(c.heap, large)
}

// advanceCycle follows a young collection that took as long as scavenging, and reports whether it has ended a cycle.
// The time that it may take is in proportion to the program's own work.
func (c *Collector) advanceCycle(round bool, scavenging time.Duration, large uint64) bool {
	h := c.heap
	if c.cycle == nil {
		if !round {
			return false
		}
		c.sweepUntil(func() bool { return false })
		c.cycle = &cycle{marking: c.newMarking(false), occupied: h.Occupied}
	}
	y := c.cycle
	y.noteModified(c.remembered.dirty)
	slice := leastSlice + scavenging/2 + time.Duration(large/8) // zeroing takes longer than an eighth of a nanosecond a byte
	switch {
	case round && y.rounds == 0 && c.cyclesALot:
		y.round(-1) // a small heap would be done at once
	case round && y.rounds == 0:
		return y.round(leastSlice)
	case round:
		return y.round(slice * time.Duration(y.rounds+1))
	case h.Occupied+large >= c.sizes.goal+c.sizes.goal/4:
		y.assist(4 * slice)
	case h.Occupied+large >= c.sizes.goal:
		y.assist(2 * slice)
	case c.sizes.isBehind(y.occupied, h.Occupied+large, y.marked.bytes):
		y.assist(slice)
	}
	return false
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
		c.sweep.abandon()
	}
	c.unload()
}

// abandonCycle drops the marking or the sweep. After the latter, only a full collection can follow.
func (c *Collector) abandonCycle() {
	if c.cycle != nil {
		c.cycle.release()
		c.cycle = nil
	}
	c.sweep.abandon()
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
	if b.mu.Unlock(); !needed {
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
