package tiering

import (
	"time"

	"github.com/moka/moka/internal/compile/deopt"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/platform/clock"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// deoptimizeALot has every compiled frame of every thread rebuilt, as often as leaves the program most of
// the time, until the VM halts. Now and then it retires their code too, so that recompilation gets its share.
func (s *sweeper) deoptimizeALot(self *rt.Thread) {
	const shortestPause, longestPause, retireEvery = 100 * time.Microsecond, time.Second, 128
	for pass := 1; ; pass++ {
		var start time.Time
		s.sweepAfter(self.Thread, func() {
			start = time.Now()
			s.eachCompiledFrame(func(t *thread.Thread, frame stack.Physical) {
				deopt.Mark(t, frame)
				if pass%retireEvery == 0 {
					s.installer.retireLocked(frame.Code, event.BrokenAssumption)
				}
			})
		})
		pause := min(max(4*time.Since(start), shortestPause), longestPause)
		self.Await(func() { clock.Sleep(pause) })
	}
}
