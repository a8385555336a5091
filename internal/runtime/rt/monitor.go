package rt

import (
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// EnterMonitor is Lock for bytecode. If an abort ends the wait, it throws and reports false.
// Unless the newest frame is a native method's, UnmountIfQueued must follow.
func (t *Thread) EnterMonitor(object layout.Ref) bool {
	if t.TryLock(object) {
		return true
	}
	if t.Carrier.canUnmount() && !t.Carrier.inNative() {
		var hasRoom bool
		object, hasRoom = t.Carrier.hasRoomToUnmount(object)
		if hasRoom {
			t.Carrier.lockOrQueue(object)
			return true
		}
	}
	if t.lock(object, t.Abort.endsWait) {
		return true
	}
	t.Abort.advance(true)
	return false
}

// EnterMonitorFromCode is EnterMonitor for the compiled frame at the anchor.
func (t *Thread) EnterMonitorFromCode(object layout.Ref) {
	if !t.EnterMonitor(object) && t.Swapped[t.Block.Anchor.Addr()] != 0 {
		t.fakeLock() // the frame will be interpreted as if it had the lock
	}
	t.Carrier.UnmountIfQueued()
}

// fakeLock stands in for a lock that an abort kept the thread from taking, in a frame that will release one.
func (t *Thread) fakeLock() { t.PushLock(layout.LockEntry{Object: t.Block.Exception, Nested: 1}) }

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

// Wait is the body of Object.wait0. A time of zero is for ever.
func (t *Thread) Wait(object layout.Ref, millis int64) {
	if !t.Holds(object) {
		t.ThrowNotOwner()
		return
	}
	if t.throwIfInterrupted("") {
		return
	}
	if t.Carrier.canUnmount() {
		var hasRoom bool
		object, hasRoom = t.Carrier.hasRoomToUnmount(object)
		if hasRoom {
			t.Carrier.waitUnmounted(object, millis)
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
			notifyUnmounted(t, w.Virtual)
		}
	})
}
