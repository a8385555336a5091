package gc

import (
	"sync"
	"sync/atomic"
)

// background is the goroutine that marks and sweeps between pauses. It holds the lock while it works, and tests
// wanted after each small step. A pause sets wanted and takes the lock, and starts a new goroutine as it ends.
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
	b := &c.background
	needed := c.cycle != nil || !c.sweep.isOver()
	b.mu.Unlock()
	if !needed {
		return
	}
	b.workers.Go(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		c.sweepUntil(b.wanted.Load)
		for c.cycle != nil && !b.wanted.Load() && c.cycle.findWork() {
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
