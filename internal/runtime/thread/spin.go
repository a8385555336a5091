package thread

import (
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// A thread that finds a monitor taken spins for about as long as being woken on another processor would take.
// It backs off exponentially, so that an owner who comes back again and again keeps the cache line.
const (
	firstSpinPause = 100 * time.Nanosecond
	maxSpinPause   = 2 * time.Microsecond
	maxSpinTime    = 50 * time.Microsecond
	maxSpinSkips   = 255
)

// A spinHistory makes spinning adaptive. Each spin that fails doubles the penalty, which is the number of times that
// threads then skip spinning, and each success halves it. Lost updates do no harm.
type spinHistory struct{ skips, penalty atomic.Int32 }

// SpinLock enters the monitor of an object that another thread holds, if that lets go soon.
func (t *Thread) SpinLock(object layout.Ref) bool {
	if !t.spin(object) {
		return false
	}
	t.PushLock(layout.LockEntry{Object: object})
	return true
}

// spin tries for a while to set the locked bit.
func (t *Thread) spin(object layout.Ref) bool {
	if t.tryAcquire(object) {
		return true
	}
	history := &t.bucket(object).spins
	if skips := history.skips.Load(); skips > 0 {
		history.skips.Store(skips - 1)
		return false
	}
	start := time.Now()
	penalty := history.penalty.Load()
	for nextTry := firstSpinPause; nextTry < maxSpinTime; nextTry += min(nextTry, maxSpinPause) {
		if t.World.requested.Load() {
			break
		}
		for time.Since(start) < nextTry {
		}
		if t.tryAcquire(object) {
			if penalty > 0 {
				history.penalty.Store(penalty / 2)
			}
			return true
		}
	}
	penalty = min(2*penalty+1, maxSpinSkips)
	history.penalty.Store(penalty)
	history.skips.Store(penalty)
	return false
}
