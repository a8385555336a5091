package gc

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// background is the goroutine that marks and sweeps between pauses. It holds the lock while it works, and tests
// wanted after each small step. A pause sets wanted and takes the lock, and starts a new goroutine as it ends.
//
// The invariants:
//   - Its helpers test wanted too, and all have stopped before it lets go of the lock.
//   - While hasBackgroundWork holds, a goroutine is at that work or a pause is due. Each signals rested as it ends.
type background struct {
	mu      sync.Mutex // guards the collector's state
	wanted  atomic.Bool
	rested  sync.Cond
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
	b := &c.background
	needed := c.hasBackgroundWork()
	b.rested.Broadcast()
	b.mu.Unlock()
	if !needed {
		return
	}
	b.workers.Go(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		var turn turn
		c.sweepUntil(c.concurrentHelpers, func() bool {
			turn.yieldIfOver()
			return b.wanted.Load()
		})
		if c.cycle != nil {
			c.cycle.markConcurrently(&b.wanted)
		}
		b.rested.Broadcast()
	})
}

// A turn is the time for which a goroutine of the background keeps its processor. Go would let it have 10 ms or more,
// while a thread of the program waited.
type turn struct{ start time.Time }

func (t *turn) yieldIfOver() {
	const length = time.Millisecond
	switch {
	case t.start.IsZero():
		t.start = time.Now()
	case time.Since(t.start) > length:
		runtime.Gosched()
		t.start = time.Now()
	}
}

func (c *Collector) hasBackgroundWork() bool {
	return c.cycle != nil && !c.cycle.drained || !c.sweep.isOver()
}

// Close stops the background for good. The world has halted.
func (c *Collector) Close() {
	c.interrupt()
	c.abandonCycle()
	c.resume()
	c.background.workers.Wait()
}
