package thread

import "time"

// Parking, sleeping and blocking on a monitor all rest on one binary semaphore for each thread. Wake fills it and
// Sleep empties it, so a wake-up that comes first is not lost, but one that was meant for an earlier wait may end a
// later one. A waker therefore changes the condition before it calls Wake, and a sleeper tests it in a loop:
//
//	waker                      sleeper
//	permit.Swap(true)          for !permit.Swap(false) {
//	t.Wake()                       t.Sleep(deadline)
//	                           }

// Wake ends the thread's present or next Sleep. Any goroutine may call it.
//
// The condition must have been changed under a lock or by an atomic update. Go finds a channel full by a plain load,
// which on arm64 may overtake an atomic store, and the sleeper would then miss both the change and the wake-up.
func (t *Thread) Wake() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// Sleep waits outside the Java state for Wake or the deadline, if that is not zero. It may return for no
// reason, and reports false once the deadline has passed.
func (t *Thread) Sleep(deadline time.Time) bool {
	timed := !deadline.IsZero()
	if timed && !t.setTimer(deadline) {
		return false
	}
	t.Leave()
	t.BeginIdle(deadline)
	<-t.wake
	t.EndIdle()
	if timed {
		t.timer.Stop()
	}
	t.Enter()
	return true
}

// setTimer has the thread woken at a deadline, unless that has passed.
func (t *Thread) setTimer(deadline time.Time) bool {
	left := time.Until(deadline)
	switch {
	case left <= 0:
		return false
	case t.timer == nil:
		t.timer = time.AfterFunc(left, t.Wake)
	default:
		t.timer.Reset(left)
	}
	return true
}
