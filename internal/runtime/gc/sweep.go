package gc

import (
	"sync"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// A sweep turns what a cycle has not marked into holes, from the bottom up, while the program runs. It reads only the
// mark bitmap: each run of clear bits becomes one hole. Young collections promote into the holes, and sweep further
// themselves if there are too few.
//
//	holes and live objects | dead and live objects | promoted since the remark
//	                       at                      end
//
// The invariants:
//   - Between at and end lie dead objects, whose classes may be gone and whose references may lead anywhere. Whatever
//     walks the old space passes over them with skipDead.
//   - Nothing is allocated there.
//   - Workers share a step by strides that meet at live words, so each dead run has one writer. Nothing else reads
//     the sweep during a step.
//   - The marks below at are not read, and are given back as the sweep goes, so that no pause waits for all of them.
type sweep struct {
	marks
	at, end layout.Ref // what is left
	cleared card       // the marks below this have been given back
	freed   uint64     // the bytes of the holes so far

	mu      sync.Mutex // guards surplus and sizes.discarded during a step
	surplus uint64     // how much of the holes the program will not need, and the system can have
}

func (c *Collector) startSweep(live marks, end layout.Ref) {
	used := c.heap.Old.Used()
	needed := min(used, c.sizes.goal*5/4)
	c.sweep = sweep{marks: live, at: firstOldRef, end: end, cleared: firstCard, surplus: used - needed}
	if c.sweep.isOver() {
		c.endSweep()
	}
}

func (s *sweep) isOver() bool { return s.at >= s.end }

// isDead reports whether a word lies ahead of the sweep in no live object.
func (s *sweep) isDead(r layout.Ref) bool { return r >= s.at && r < s.end && !s.isMarked(r) }

// skipDead returns the first object from r on that is not known to be dead, or at least end.
func (s *sweep) skipDead(r, end layout.Ref) layout.Ref {
	if !s.isDead(r) {
		return r
	}
	return s.nextLive(r, min(end, s.end))
}

// sweepSome does a little of a sweep that is not over.
func (c *Collector) sweepSome(helpers int) {
	const (
		stride           = 512 << 10 >> layout.RefShift
		stridesPerHelper = 4
		longestStep      = heap.WidestHole >> layout.RefShift
		clearEvery       = 4 * sectionCards
	)
	s := &c.sweep
	bounds := []layout.Ref{s.at}
	stop := s.at + min(longestStep, s.end-s.at)
	for s.at < stop && len(bounds) <= 1+helpers*stridesPerHelper {
		s.at = s.nextLive(min(s.at+stride, stop), stop)
		bounds = append(bounds, s.at)
	}
	freed := make([]uint64, len(bounds)-1)
	inParallel(helpers, len(freed), func(i int) { freed[i] = c.sweepRange(bounds[i], bounds[i+1]) })
	for _, bytes := range freed {
		s.freed += bytes
	}
	switch swept := cardOf(s.at); {
	case s.isOver():
		c.endSweep()
	case swept-s.cleared >= clearEvery:
		addrspace.ZeroTable(s.live[s.cleared:swept])
		s.cleared = swept
	}
}

// sweepRange makes holes of the dead runs from r to stop, and returns how many bytes can be used again.
func (c *Collector) sweepRange(r, stop layout.Ref) (freed uint64) {
	const wideRun = 1 << 20 // a narrower one has no huge page to give back
	s := &c.sweep
	var holes heap.FreeLists
	for dead := s.nextDead(r, stop); dead < stop; dead = s.nextDead(r, stop) {
		r = s.nextLive(dead, stop)
		start, end := c.mem.Object(dead), c.mem.Object(r)
		if end-start >= wideRun {
			c.discardSurplus(start, end)
		}
		freed += c.heap.Free(&holes, start, end)
	}
	c.heap.Share(&holes)
	return freed
}

// discardSurplus gives the system the pages at the end of a dead run, as far as the surplus goes.
func (c *Collector) discardSurplus(start, end layout.Addr) {
	c.sweep.mu.Lock()
	defer c.sweep.mu.Unlock()
	size := min(end-start, layout.Addr(c.sweep.surplus))
	discarded := heap.Discard(end-size, end)
	c.sweep.surplus -= discarded
	c.sizes.discarded += discarded
}

// sweepUntil sweeps until there is enough or nothing more, with up to most helpers once that has proved much.
func (c *Collector) sweepUntil(most int, enough func() bool) {
	const recruitEvery = 16
	helpers := 0
	for step := 1; !c.sweep.isOver() && !enough(); step++ {
		c.sweepSome(helpers)
		if step%recruitEvery == 0 {
			helpers = moreHelpers(helpers, most)
		}
	}
}

func (c *Collector) endSweep() {
	if c.sweep.live != nil {
		c.heap.ClearMarks()
	}
	c.sweep = sweep{}
}
