package rt

import (
	"math"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// never is the deadline of a wait that has none.
func never() time.Time { return time.Time{} }

// After returns the deadline that lies count units ahead; one too far for a time.Duration is none.
func After(count int64, unit time.Duration) time.Time {
	if count >= math.MaxInt64/2/int64(unit) {
		return never()
	}
	return time.Now().Add(time.Duration(count) * unit)
}

// Interrupted reports whether the thread's interrupt flag is set.
func (t *Thread) Interrupted() bool {
	if t.Abort.endsWait() {
		t.setInterrupted(true)
	}
	return t.hasInterruptFlag()
}

func (t *Thread) hasInterruptFlag() bool {
	object := t.Block.Object
	return object != 0 && t.Mem.Field(object, t.VM.Known.Interrupted).LoadVolatile(layout.Boolean).Bool()
}

func (t *Thread) setInterrupted(on bool) {
	t.Mem.StoreVolatile(t.Mem.Field(t.Block.Object, t.VM.Known.Interrupted), layout.Boolean, layout.BoolValue(on))
}

// throwIfInterrupted turns the interrupt flag into InterruptedException, and reports whether it did.
func (t *Thread) throwIfInterrupted(message string) bool {
	if !t.Interrupted() {
		return false
	}
	t.setInterrupted(false)
	t.Throw(binding.InterruptedException, message)
	return true
}

// SleepUntil is Thread.sleep.
func (t *Thread) SleepUntil(deadline time.Time) {
	t.SetStatus(StatusSleeping)
	for inTime := true; inTime && !t.Interrupted(); {
		inTime = t.Sleep(deadline)
	}
	t.SetStatus(StatusRunnable)
	t.throwIfInterrupted("sleep interrupted")
}

// Park is Unsafe.park: it waits for the permit, an interrupt or the time. An absolute time is in
// milliseconds since the epoch, a relative one in nanoseconds, and a relative zero is for ever.
func (t *Thread) Park(absolute bool, when int64) {
	if t.Abort.begun && t.Abort.endsWait() {
		t.Abort.advance(true) // an interrupt has not been enough, and the JDK's locks expect errors here
		return
	}
	hadPermit := t.permit.Swap(false)
	isPast := when < 0 || absolute && when == 0
	if hadPermit || t.Interrupted() || isPast {
		return
	}
	deadline := never()
	if absolute {
		deadline = After(when-time.Now().UnixMilli(), time.Millisecond)
	} else if when > 0 {
		deadline = After(when, time.Nanosecond)
	}
	t.SetStatus(pick[uint32](when != 0, StatusTimedParked, StatusParked))
	for {
		hadPermit = t.permit.Swap(false)
		if hadPermit || t.Interrupted() || !t.Sleep(deadline) {
			break
		}
	}
	t.SetStatus(StatusRunnable)
}

// Unpark gives the thread its permit. Any goroutine may call it.
func (t *Thread) Unpark() {
	if !t.permit.Swap(true) {
		t.Wake()
	}
}

func pick[T any](first bool, yes, no T) T {
	if first {
		return yes
	}
	return no
}
