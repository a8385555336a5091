package thread

import (
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// A thread that finds a monitor taken spins for about as long as being woken on another processor would take.
// It looks ever more seldom, so that an owner who comes back again and again keeps the cache line.
const (
	firstLook   = 100 * time.Nanosecond
	slowestLook = 2 * time.Microsecond
	longestSpin = 50 * time.Microsecond
	mostSkips   = 255
)

// A spinRecord makes threads skip spinning, ever more often while it proves to be in vain. Lost updates do no harm.
type spinRecord struct{ skips, penalty atomic.Int32 }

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
	record := &t.bucket(object).spins
	if skips := record.skips.Load(); skips > 0 {
		record.skips.Store(skips - 1)
		return false
	}
	start, penalty := time.Now(), record.penalty.Load()
	for look := firstLook; look < longestSpin && !t.World.requested.Load(); look += min(look, slowestLook) {
		for time.Since(start) < look {
		}
		if t.tryAcquire(object) {
			if penalty > 0 {
				record.penalty.Store(penalty / 2)
			}
			return true
		}
	}
	penalty = min(2*penalty+1, mostSkips)
	record.penalty.Store(penalty)
	record.skips.Store(penalty)
	return false
}
