package thread

import (
	"slices"
	"sync"
	"time"

	"github.com/moka/moka/internal/platform/clock"
)

// An idle Go process waits for its timers in whole milliseconds, which is most of a short sleep. An alarm ends that
// wait on time, and Go then sees that its own timer is due.
type alarm struct {
	mu        sync.Mutex
	timer     *clock.Timer // nil until it is needed
	deadlines []time.Time  // the earliest first
}

const (
	shortSleep = 4 * time.Millisecond
	maxAlarms  = 32 // with more sleepers than this, the poller's waits end soon anyway
)

// add has the poller woken at a deadline that is near, and reports whether remove must follow.
func (a *alarm) add(deadline time.Time) bool {
	if time.Until(deadline) >= shortSleep {
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.deadlines) == maxAlarms {
		return false
	}
	if a.timer == nil {
		timer, err := clock.NewTimer()
		if err != nil { // the process is out of descriptors, and the sleep may only last longer
			return false
		}
		a.timer = timer
	}
	i, _ := slices.BinarySearchFunc(a.deadlines, deadline, time.Time.Compare)
	a.deadlines = slices.Insert(a.deadlines, i, deadline)
	if i == 0 {
		a.set()
	}
	return true
}

func (a *alarm) remove(deadline time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	i, _ := slices.BinarySearchFunc(a.deadlines, deadline, time.Time.Compare)
	a.deadlines = slices.Delete(a.deadlines, i, i+1)
	if i == 0 && len(a.deadlines) > 0 {
		a.set()
	}
}

func (a *alarm) set() {
	const margin = 2 * time.Microsecond // so that Go's timer, which was set a moment apart, is due
	a.timer.Set(max(time.Until(a.deadlines[0]), 0) + margin)
}

func (a *alarm) close() error {
	if a.timer == nil {
		return nil
	}
	timer := a.timer
	a.timer = nil
	return timer.Close()
}
