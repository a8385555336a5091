package tiering

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/compile/deopt"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// deoptimizeALot has every compiled frame of every thread rebuilt, as often as leaves the program most of
// the time, until the VM halts. Now and then it discards their code too, so that recompilation gets its share.
func (e *Engine) deoptimizeALot(self *rt.Thread) {
	const leastPause, discardEvery = 100 * time.Microsecond, 128
	for round := 1; ; round++ {
		var start time.Time
		e.atSafepoint(self.Thread, func() {
			start = time.Now()
			e.eachCompiledFrame(func(t *thread.Thread, frame stack.Physical) {
				deopt.Mark(t, frame)
				if round%discardEvery == 0 {
					e.retire(frame.Code, event.BrokenAssumption)
				}
			})
		})
		pause := unix.NsecToTimespec(int64(min(max(4*time.Since(start), leastPause), time.Second)))
		// Go's timers are too coarse, and a sleep that a signal cuts short does no harm.
		self.Blocking(func() { _ = unix.Nanosleep(&pause, nil) })
	}
}
