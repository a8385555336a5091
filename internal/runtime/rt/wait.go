package rt

import (
	"math"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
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

// A wallClock is the last reading of the time of day, and the monotonic time up to which it holds.
type wallClock struct{ millis, until int64 }

// CurrentTimeMillis is System.currentTimeMillis. Go reads both clocks to give the time of day, but can read the monotonic one alone.
func (t *Thread) CurrentTimeMillis() int64 {
	if before := t.VM.NanoTime(); before >= t.clock.until {
		now := time.Now()
		t.clock = wallClock{now.UnixMilli(), before + int64(time.Millisecond) - int64(now.Nanosecond())%int64(time.Millisecond)}
	}
	return t.clock.millis
}

// Lock enters an object's monitor. Objects may move.
func (t *Thread) Lock(object layout.Ref) { t.lock(object, nil) }

func (t *Thread) lock(object layout.Ref, cancelled func() bool) bool {
	if t.TryLock(object) || t.SpinLock(object) {
		return true
	}
	t.SetStatus(StatusBlocked)
	locked := t.LockUnless(object, cancelled)
	t.SetStatus(StatusRunnable)
	return locked
}

// ThrowNotOwner throws what using a monitor without owning it does.
func (t *Thread) ThrowNotOwner() layout.Value {
	return t.Throw(binding.IllegalMonitorStateException, "current thread is not owner")
}

// Interrupted reports whether the thread's interrupt flag is set.
func (t *Thread) Interrupted() bool {
	if t.mustNotWait() {
		t.setInterrupted(true)
	}
	return t.Block.Object != 0 && t.Mem.Field(t.Block.Object, t.VM.Known.Interrupted).LoadVolatile(layout.Boolean).Bool()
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

// Wait is the body of Object.wait0. A time of zero is for ever.
func (t *Thread) Wait(object layout.Ref, millis int64) {
	if !t.Holds(object) {
		t.ThrowNotOwner()
		return
	}
	if t.throwIfInterrupted("") {
		return
	}
	if t.canUnmount() {
		var hasRoom bool
		object, hasRoom = t.hasRoomToUnmount(object)
		if hasRoom {
			t.waitUnmounted(object, millis)
			return
		}
	}
	deadline := never()
	if millis != 0 {
		deadline = After(millis, time.Millisecond)
	}
	t.SetStatus(pick[uint32](millis != 0, StatusTimedWaiting, StatusWaiting))
	notified := t.Thread.Wait(object, deadline, t.Interrupted, func() { t.SetStatus(StatusBlocked) })
	t.SetStatus(StatusRunnable)
	if !notified {
		t.throwIfInterrupted("")
	}
}

// Notify is Object.notify or notifyAll, on a monitor that the thread owns.
func (t *Thread) Notify(object layout.Ref, all bool) {
	t.Thread.Notify(object, all, func(w *thread.Waiter) {
		if w.Thread != nil {
			w.Thread.Owner.(*Thread).storeStatus(StatusBlocked)
		} else {
			t.notifyUnmounted(w.Virtual)
		}
	})
}

// SleepUntil is Thread.sleep.
func (t *Thread) SleepUntil(deadline time.Time) {
	t.SetStatus(StatusSleeping)
	for !t.Interrupted() && t.Sleep(deadline) {
	}
	t.SetStatus(StatusRunnable)
	t.throwIfInterrupted("sleep interrupted")
}

// Park is Unsafe.park: it waits for the permit, an interrupt or the time. An absolute time is in
// milliseconds since the epoch, a relative one in nanoseconds, and a relative zero is for ever.
func (t *Thread) Park(absolute bool, when int64) {
	if t.abort.begun && t.mustNotWait() { // an interrupt has not been enough, and the JDK's locks expect errors here
		t.advanceAbort(true)
		return
	}
	if t.permit.Swap(false) || t.Interrupted() || when < 0 || absolute && when == 0 {
		return
	}
	deadline := never()
	if absolute {
		deadline = After(when-time.Now().UnixMilli(), time.Millisecond)
	} else if when > 0 {
		deadline = After(when, time.Nanosecond)
	}
	t.SetStatus(pick[uint32](when != 0, StatusTimedParked, StatusParked))
	for !t.permit.Swap(false) && !t.Interrupted() && t.Sleep(deadline) {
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
