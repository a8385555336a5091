package rt

import "time"

// NanoTime is System.nanoTime.
func (vm *VM) NanoTime() int64 { return vm.Events.NanoTime() }

// A wallClock is the last reading of the time of day, and the monotonic time up to which it holds.
type wallClock struct{ millis, until int64 }

// CurrentTimeMillis is System.currentTimeMillis. Go reads both clocks to give the time of day, but can read the
// monotonic one alone.
func (t *Thread) CurrentTimeMillis() int64 {
	if before := t.VM.NanoTime(); before >= t.clock.until {
		now := time.Now()
		untilNextTick := time.Millisecond - time.Duration(now.Nanosecond())%time.Millisecond
		t.clock = wallClock{millis: now.UnixMilli(), until: before + int64(untilNextTick)}
	}
	return t.clock.millis
}
