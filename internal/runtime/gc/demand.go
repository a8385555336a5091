package gc

import "sync/atomic"

// A thread can demand a collection of the old space that does not stop the others for long. Collect(Concurrent) notes
// the demand, and starts a cycle if it can. The thread then waits while the background works, and runs a young
// collection each time that the cycle needs a pause, since the program may be allocating nothing. Any other young
// collection serves as well.
//
// The invariant is that only a marking which begins after the demand meets it. One that is under way may have marked
// what has died since, so it is finished first. A full collection counts too, and demands that wait together share one.

// markings numbers the markings of the old space from 1 on, in cycles and full collections alike.
type markings struct {
	begun, ended uint64
	demanded     atomic.Uint64 // written in pauses
}

func (m *markings) demand()         { m.demanded.Store(m.begun + 1) }
func (m *markings) isAwaited() bool { return m.ended < m.demanded.Load() }

// Demanded returns the number of a marking that meets all the demands so far.
func (c *Collector) Demanded() uint64 { return c.markings.demanded.Load() }

// AwaitMarking blocks until the marking of that number has ended, or needs a young collection to go on, and reports
// whether it has ended. The caller is outside the Java state.
func (c *Collector) AwaitMarking(number uint64) bool {
	b := &c.background
	b.mu.Lock()
	defer b.mu.Unlock()
	for c.markings.ended < number && c.hasBackgroundWork() {
		b.rested.Wait()
	}
	return c.markings.ended >= number
}
