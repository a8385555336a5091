package thread

import (
	"slices"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// A monitor is two bits of its object's header. Threads that block on it or wait on it queue in a
// table by the object's identity hash, so there is nothing to inflate or deflate.
//
// A release that finds the contended bit then clears it and wakes a thread, which competes with
// newcomers and sets the bit again if others are still queued.

// TryLock enters the object's monitor if it can do so without blocking.
func (t *Thread) TryLock(object layout.Ref) bool {
	if t.tryAcquire(object) {
		t.PushLock(layout.LockEntry{Object: object})
		return true
	}
	if t.hasAcquired(object) {
		t.PushLock(layout.LockEntry{Object: object, Nested: 1})
		return true
	}
	return false
}

func (t *Thread) tryAcquire(object layout.Ref) bool {
	word := t.mark(object)
	mark := word.Load()
	return mark&layout.MarkLocked == 0 && word.CompareAndSwap(mark, mark|layout.MarkLocked)
}

// Lock enters the object's monitor. If it has to block, objects may move.
func (t *Thread) Lock(object layout.Ref) { t.LockUnless(object, nil) }

// LockUnless is Lock, but gives up and reports false if cancelled says so when the thread is woken.
func (t *Thread) LockUnless(object layout.Ref, cancelled func() bool) (locked bool) {
	if t.TryLock(object) {
		return true
	}
	t.Waiting = object
	locked = t.acquire(cancelled)
	if locked {
		t.PushLock(layout.LockEntry{Object: t.Waiting})
	}
	t.Waiting = 0
	return locked
}

// acquire sets the locked bit of t.Waiting. The thread may already be queued for it.
// It gives up only while it is queued: one that a release has woken must pass the turn on.
func (t *Thread) acquire(cancelled func() bool) bool {
	for !t.Contend(&t.waiter) {
		if cancelled != nil && cancelled() && t.withdraw(&t.waiter) {
			return false
		}
		t.Sleep(time.Time{})
	}
	return true
}

// Contend sets the locked bit of w's object, or else leaves w queued until a release wakes it.
func (t *Thread) Contend(w *Waiter) (acquired bool) {
	object := *w.object
	b, word := t.bucket(object), t.mark(object)
	for w.place.Load() == nil {
		acquired = t.spin(object)
		b.mu.Lock()
		if acquired {
			if q := t.queuesOf(b, object); q != nil && q.hasBlocked() {
				word.Or(layout.MarkContended)
			}
			b.mu.Unlock()
			return true
		}
		if mark := word.Load(); mark&layout.MarkLocked != 0 && word.CompareAndSwap(mark, mark|layout.MarkContended) {
			t.openQueues(b, object).block(w)
			b.mu.Unlock()
			break
		}
		b.mu.Unlock()
	}
	return false
}

// withdraw takes w out of its queue, and reports false if it has been woken instead.
func (t *Thread) withdraw(w *Waiter) bool {
	b := t.bucket(*w.object)
	b.mu.Lock()
	defer b.mu.Unlock()
	queued := w.place.Load() != nil
	if queued {
		q := t.queuesOf(b, *w.object)
		w.remove()
		q.closeIfEmpty()
	}
	return queued
}

// Unlock leaves the object's monitor, and reports false if the thread does not own it.
func (t *Thread) Unlock(object layout.Ref) bool {
	i := t.findLock(object)
	if i < 0 {
		return false
	}
	if locks := t.Locks(); i != len(locks)-1 { // bytecode may release in any order
		entry := locks[i]
		_ = append(slices.Delete(locks, i, i+1), entry)
	}
	t.UnlockTop()
	return true
}

// UnlockTop undoes the newest acquisition, if there is one.
func (t *Thread) UnlockTop() {
	if t.Block.LockTop == t.lockBase {
		return
	}
	if entry := t.PopLock(); entry.Nested == 0 {
		t.release(entry.Object)
	}
}

func (t *Thread) release(object layout.Ref) {
	if t.mark(object).Add(^uint32(layout.MarkLocked-1))&layout.MarkContended != 0 {
		t.WakeBlocked(object)
	}
}

// WakeBlocked follows a release that has found the contended bit.
func (t *Thread) WakeBlocked(object layout.Ref) {
	t.mark(object).And(^uint32(layout.MarkContended))
	// One of each kind is woken, since a virtual thread may need the very carrier that is blocked.
	var mounted *Thread
	var virtual layout.Ref
	b := t.bucket(object)
	b.mu.Lock()
	if q := t.queuesOf(b, object); q != nil {
		if w := q.blocked.first; w != nil {
			mounted = w.Thread
			w.remove()
		}
		if w := q.unmounted.first; w != nil {
			virtual = w.Virtual
			w.remove()
		}
		q.closeIfEmpty()
	}
	b.mu.Unlock()
	if mounted != nil {
		mounted.Wake()
	}
	if virtual != 0 {
		t.Owner.Unblock(virtual)
	}
}

// Wait releases a monitor that the thread owns, until it is notified, the deadline passes or cancelled
// says so. It then calls retaking and takes the monitor back. It reports whether it was notified. Objects may move.
func (t *Thread) Wait(object layout.Ref, deadline time.Time, cancelled func() bool, retaking func()) (notified bool) {
	t.Waiting = object
	t.BeginWait(&t.waiter)
	for !t.waiter.notified.Load() && !cancelled() && t.Sleep(deadline) {
	}
	notified = t.EndWait(&t.waiter)
	retaking()
	t.acquire(nil)
	t.Waiting = 0
	return notified
}

// BeginWait queues w for a notification, and releases its object's monitor. The acquisitions stay on the lock stack.
func (t *Thread) BeginWait(w *Waiter) {
	b := t.bucket(*w.object)
	w.notified.Store(false)
	b.mu.Lock()
	t.openQueues(b, *w.object).waiting.push(w)
	b.mu.Unlock()
	t.release(*w.object)
}

// EndWait makes w wait for no notification, if it still does, and reports whether it had one. Contend must follow.
func (t *Thread) EndWait(w *Waiter) (notified bool) {
	if w.notified.Load() {
		return true
	}
	b := t.bucket(*w.object)
	b.mu.Lock()
	defer b.mu.Unlock()
	if q := t.queuesOf(b, *w.object); q != nil && w.place.Load() == &q.waiting {
		w.remove()
		q.closeIfEmpty()
	}
	return w.notified.Load()
}

// Notify moves one or all of those that wait on a monitor, which this thread owns, to those blocked on it,
// and tells moved of each.
func (t *Thread) Notify(object layout.Ref, all bool, moved func(*Waiter)) {
	word := t.mark(object)
	if word.Load()>>layout.MarkHashShift == 0 {
		return // waiting would have given it a hash
	}
	b := t.bucket(object)
	b.mu.Lock()
	defer b.mu.Unlock()
	q := t.queuesOf(b, object)
	for q != nil && q.waiting.first != nil {
		w := q.waiting.first
		w.remove()
		q.block(w)
		w.notified.Store(true)
		moved(w)
		word.Or(layout.MarkContended)
		if !all {
			return
		}
	}
}
