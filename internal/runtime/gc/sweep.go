package gc

import (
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
type sweep struct {
	marks
	at, end layout.Ref // what is left
	freed   uint64     // the bytes of the holes so far
	surplus uint64     // how much of them the program will not need, and the system can have
}

func (c *Collector) startSweep(live marks, end layout.Ref) {
	used := c.heap.Old.Used()
	needed := min(used, c.sizes.goal*5/4)
	c.sweep = sweep{marks: live, at: firstOldRef, end: end, surplus: used - needed}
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
func (c *Collector) sweepSome() {
	const (
		stride     = 512 << 10 >> layout.RefShift
		widestHole = heap.WidestHole >> layout.RefShift
	)
	s := &c.sweep
	var holes heap.FreeLists
	stop := min(s.at+stride, s.end)
	for s.at < stop {
		dead := s.nextDead(s.at, stop)
		if dead == stop {
			s.at = stop
			break
		}
		s.at = s.nextLive(dead, dead+min(widestHole, s.end-dead))
		start, end := c.mem.Object(dead), c.mem.Object(s.at)
		if s.surplus > 0 {
			c.discardSurplus(start, end)
		}
		s.freed += c.heap.Free(&holes, start, end)
	}
	c.heap.Share(&holes)
	if s.isOver() {
		c.endSweep()
	}
}

// discardSurplus gives the system the pages at the end of a dead run, as far as the surplus goes.
func (c *Collector) discardSurplus(start, end layout.Addr) {
	size := min(end-start, layout.Addr(c.sweep.surplus))
	discarded := heap.Discard(end-size, end)
	c.sweep.surplus -= discarded
	c.sizes.discarded += discarded
}

// sweepUntil sweeps until there is enough or nothing more.
func (c *Collector) sweepUntil(enough func() bool) {
	for !c.sweep.isOver() && !enough() {
		c.sweepSome()
	}
}

func (c *Collector) endSweep() {
	if c.sweep.live != nil {
		c.heap.ClearMarks()
	}
	c.sweep = sweep{}
}
