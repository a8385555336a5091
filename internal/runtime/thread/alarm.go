package thread

import (
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// An idle Go process waits for its timers in whole milliseconds, which is most of a short sleep. An alarm is a kernel
// timer that Go's poller watches. Nobody reads it: it only ends the poller's wait, and Go then sees that its own timer
// is due.
type alarm struct {
	mu        sync.Mutex
	file      *os.File // nil until it is needed
	fd        int
	deadlines []time.Time // the earliest first
}

const (
	shortSleep = 4 * time.Millisecond
	maxAlarms  = 32 // with more sleepers than this, the poller's waits end soon anyway
)

// add has the poller woken at a deadline, and reports whether remove must follow.
func (a *alarm) add(deadline time.Time) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.deadlines) == maxAlarms {
		return false
	}
	if a.file == nil {
		fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
		if err != nil { // the process is out of descriptors, and the sleep may only last longer
			return false
		}
		a.fd = fd
		a.file = os.NewFile(uintptr(fd), "alarm")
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
	left := max(time.Until(a.deadlines[0]), 0) + margin
	spec := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(left))}
	_ = unix.TimerfdSettime(a.fd, 0, &spec, nil) // fails only on bad arguments
}

func (a *alarm) close() error {
	if a.file == nil {
		return nil
	}
	file := a.file
	a.file = nil
	return file.Close()
}
