package thread

import (
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// A monitor is two bits of its object's mark word, locked and contended. Its owner is the thread that has the object
// on its lock stack. Threads that block on it or wait on it queue in a table by the object's identity hash, so there
// is no inflation: an object never points to a monitor structure.
//
// To enter, a thread sets the locked bit by compare-and-swap. If that fails it spins for a while. It then sets the
// contended bit, joins the monitor's queue and sleeps. To exit, the owner clears the locked bit. If it finds the
// contended bit, it clears that too and wakes the first in the queue, which competes with newcomers.
//
// The invariants:
//   - A thread sets the contended bit and joins the queue under the bucket's lock, and only while the locked bit is
//     set. So the owner's release sees the bit and then finds the thread: no wake-up is lost.
//   - A thread that has been woken sets the contended bit again if others are still queued. It must therefore contend
//     until it has the monitor or is queued again, and may give up only while it is queued.
//   - Object.wait clears the locked bit but leaves the lock stack as it is, so the recursion count needs no saving.
//
// For example, with A as the owner while B and C arrive:
//
//	B and C queue      locked, contended   queue B C
//	A exits, wakes B                       queue C
//	B enters           locked, contended   queue C
//	B exits, wakes C                       no queue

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

// acquire sets the locked bit of t.Waiting, and reports false if it is cancelled. The thread may already be queued.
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
	b := t.bucket(object)
	for !w.isQueued() {
		if t.spin(object) {
			t.restoreContended(b, object)
			return true
		}
		if t.queueIfLocked(b, w) {
			break
		}
	}
	return false
}

// restoreContended sets the contended bit of a monitor that t has just acquired, if others are blocked on it.
func (t *Thread) restoreContended(b *bucket, object layout.Ref) {
	b.mu.Lock()
	if q := t.queuesOf(b, object); q != nil && q.hasBlocked() {
		t.mark(object).Or(layout.MarkContended)
	}
	b.mu.Unlock()
}

// queueIfLocked queues w for its monitor, and reports false if the mark word has changed meanwhile.
func (t *Thread) queueIfLocked(b *bucket, w *Waiter) (queued bool) {
	object := *w.object
	word := t.mark(object)
	b.mu.Lock()
	mark := word.Load()
	queued = mark&layout.MarkLocked != 0 && word.CompareAndSwap(mark, mark|layout.MarkContended)
	if queued {
		t.openQueues(b, object).block(w)
	}
	b.mu.Unlock()
	return queued
}

// withdraw takes w out of its queue, and reports false if it has been woken instead.
func (t *Thread) withdraw(w *Waiter) bool {
	b := t.bucket(*w.object)
	b.mu.Lock()
	defer b.mu.Unlock()
	queued := w.isQueued()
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
		copy(locks[i:], locks[i+1:])
		locks[len(locks)-1] = entry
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
	const minusLocked = ^uint32(layout.MarkLocked - 1)
	if t.mark(object).Add(minusLocked)&layout.MarkContended != 0 {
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
	for inTime := true; inTime && !t.waiter.notified.Load() && !cancelled(); {
		inTime = t.Sleep(deadline)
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
	if q := t.queuesOf(b, *w.object); q != nil && w.queue.Load() == &q.waiting {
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
