// Package clock offers the kernel's clocks and timers, where those of package time do not serve.
//
// Reading a clock cannot fail, and allocates nothing.
package clock

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// read returns 0 for a clock that does not exist.
func read(id int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(id, &now)
	return time.Duration(now.Nano())
}

// Monotonic returns the time since an origin that all processes share.
func Monotonic() time.Duration { return read(unix.CLOCK_MONOTONIC) }

// ProcessTime returns the processor time that all the threads of the process have used.
func ProcessTime() time.Duration { return read(unix.CLOCK_PROCESS_CPUTIME_ID) }

// ProcessUserTime is ProcessTime for user mode alone.
func ProcessUserTime() time.Duration {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano())
}

// ThreadTime returns the processor time that a system thread has used, or 0 if it has ended.
func ThreadTime(tid int) time.Duration { return read(threadClock(tid, totalTime)) }

// ThreadUserTime is ThreadTime for user mode alone. It grows by whole ticks.
func ThreadUserTime(tid int) time.Duration { return read(threadClock(tid, userTime)) }

// The kinds of a thread's clock, in the low bits of its id.
const (
	userTime  = 5
	totalTime = 6
)

func threadClock(tid int, kind int32) int32 { return ^int32(tid)<<3 | kind }

// Sleep is more precise than Go's timers, but holds its system thread. A signal may cut it short.
func Sleep(d time.Duration) {
	length := unix.NsecToTimespec(int64(d))
	_ = unix.Nanosleep(&length, nil)
}

// A Timer is a kernel timer that Go's poller watches. Nobody reads it: it only ends the poller's wait.
type Timer struct {
	file *os.File
	fd   int // file.Fd might take the file out of the poller
}

// NewTimer returns a timer that is not set.
func NewTimer() (*Timer, error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return &Timer{os.NewFile(uintptr(fd), "alarm"), fd}, nil
}

// Set has the timer expire once, after a positive delay.
func (t *Timer) Set(delay time.Duration) {
	spec := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(delay))}
	_ = unix.TimerfdSettime(t.fd, 0, &spec, nil) // fails only on bad arguments
}

// Close gives the timer's descriptor back.
func (t *Timer) Close() error { return t.file.Close() }
