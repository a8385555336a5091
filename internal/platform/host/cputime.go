package host

import (
	"time"

	"golang.org/x/sys/unix"
)

// ProcessorTime returns what all the threads of the process have used.
func ProcessorTime() time.Duration {
	var used unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &used) // Linux always has this clock
	return time.Duration(used.Nano())
}
