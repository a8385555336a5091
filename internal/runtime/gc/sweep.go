package gc

import (
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// A sweep turns what a cycle has not marked into holes, from the bottom up. The program may run meanwhile.
//
// Ahead of it lie dead objects, whose classes may be gone and whose references may lead anywhere. Nothing is allocated there.
type sweep struct {
	marks
	at, end layout.Ref // what is left
	freed   uint64     // the bytes of the holes so far
	surplus uint64     // how much of them the program will not need, and the system can have
}

func (s *sweep) isOver() bool { return s.at >= s.end }

// isDead reports whether a word lies ahead of the sweep in no live object.
func (s *sweep) isDead(r layout.Ref) bool { return r >= s.at && r < s.end && !s.has(r) }

// skipDead returns the first object from r on that is not known to be dead, or at least end.
func (s *sweep) skipDead(r, end layout.Ref) layout.Ref {
	if !s.isDead(r) {
		return r
	}
	return s.nextLive(r, min(end, s.end))
}

// sweepSome does a little of a sweep that is not over.
func (c *Collector) sweepSome() {
	const stride = 512 << 10 >> layout.RefShift
	s := &c.sweep
	var stock heap.Stock
	for stop := min(s.at+stride, s.end); s.at < stop; {
		dead := s.nextDead(s.at, stop)
		s.at = dead
		if dead == stop {
			break
		}
		s.at = s.nextLive(dead, dead+min(heap.WidestHole>>layout.RefShift, s.end-dead))
		start, end := c.mem.Object(dead), c.mem.Object(s.at)
		if s.surplus > 0 {
			discarded := heap.Discard(end-min(end-start, layout.Addr(s.surplus)), end)
			s.surplus, c.sizes.discarded = s.surplus-discarded, c.sizes.discarded+discarded
		}
		s.freed += c.heap.Free(&stock, start, end)
	}
	c.heap.Share(&stock)
	if s.isOver() {
		c.endSweep()
	}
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
