package thread

import (
	"slices"
	"sync"
	"time"

	"github.com/moka/moka/internal/layout"
)

// A monitor is two bits of its object's header. Threads that block on it or wait on it queue in the
// bucket of the object's identity hash, so there is nothing to inflate or deflate.
//
// A release that finds the contended bit clears it and wakes one thread, which competes with
// newcomers and sets the bit again if others are still queued.

const (
	monitorBuckets = 256
	lockSpins      = 200
)

type bucket struct {
	mu               sync.Mutex
	blocked, waiting queue
}

// waiter is a thread's place in a queue. Its bucket's lock guards it.
type waiter struct {
	thread     *Thread
	queue      *queue // nil once the thread is woken
	prev, next *waiter
}

type queue struct{ first, last *waiter }

func (q *queue) push(w *waiter) {
	w.queue, w.prev, w.next = q, q.last, nil
	if q.last == nil {
		q.first = w
	} else {
		q.last.next = w
	}
	q.last = w
}

func (w *waiter) remove() {
	q := w.queue
	if w.prev == nil {
		q.first = w.next
	} else {
		w.prev.next = w.next
	}
	if w.next == nil {
		q.last = w.prev
	} else {
		w.next.prev = w.prev
	}
	w.queue = nil
}

// find returns the first waiter for object from w on, or nil.
func (w *waiter) find(object layout.Ref) *waiter {
	for w != nil && w.thread.Waiting != object {
		w = w.next
	}
	return w
}

func (t *Thread) bucket(object layout.Ref) *bucket {
	return &t.World.monitors[uint32(t.IdentityHash(object))%monitorBuckets]
}

// TryLock enters the object's monitor if it can do so without blocking.
func (t *Thread) TryLock(object layout.Ref) bool {
	if t.tryAcquire(object) {
		t.PushLock(layout.LockEntry{Object: object})
		return true
	}
	if t.findLock(object) >= 0 {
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
	if locked = t.acquire(t.bucket(object), cancelled); locked {
		t.PushLock(layout.LockEntry{Object: t.Waiting})
	}
	t.Waiting = 0
	return locked
}

// acquire sets the locked bit of t.Waiting. The thread may already be in the bucket's blocked queue.
// It gives up only while it is queued: one that a release has woken must pass the turn on.
func (t *Thread) acquire(b *bucket, cancelled func() bool) bool {
	for {
		givesUp := cancelled != nil && cancelled()
		b.mu.Lock()
		queued := t.waiter.queue != nil
		if queued && givesUp {
			t.waiter.remove()
		}
		b.mu.Unlock()
		if queued && givesUp {
			return false
		} else if queued {
			t.Sleep(time.Time{})
			continue
		}
		acquired := false
		for i := 0; i < lockSpins && !acquired; i++ {
			acquired = t.tryAcquire(t.Waiting)
		}
		word := t.mark(t.Waiting)
		b.mu.Lock()
		if acquired {
			if b.blocked.first.find(t.Waiting) != nil {
				word.Or(layout.MarkContended)
			}
			b.mu.Unlock()
			return true
		}
		if mark := word.Load(); mark&layout.MarkLocked != 0 && word.CompareAndSwap(mark, mark|layout.MarkContended) {
			b.blocked.push(&t.waiter)
		}
		b.mu.Unlock()
	}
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
	word := t.mark(object)
	mark := word.Load()
	for !word.CompareAndSwap(mark, mark&^(layout.MarkLocked|layout.MarkContended)) {
		mark = word.Load()
	}
	if mark&layout.MarkContended == 0 {
		return
	}
	b := t.bucket(object)
	b.mu.Lock()
	w := b.blocked.first.find(object)
	if w != nil {
		w.remove()
	}
	b.mu.Unlock()
	if w != nil {
		w.thread.Wake()
	}
}

// Wait releases a monitor that the thread owns, until it is notified, the deadline passes or cancelled
// says so. It then calls retaking and takes the monitor back. It reports whether it was notified. Objects may move.
func (t *Thread) Wait(object layout.Ref, deadline time.Time, cancelled func() bool, retaking func()) (notified bool) {
	b := t.bucket(object)
	t.Waiting = object
	b.mu.Lock()
	b.waiting.push(&t.waiter)
	b.mu.Unlock()
	t.release(object)
	for over := false; !over && !notified; {
		over = cancelled() || !t.Sleep(deadline)
		b.mu.Lock()
		if notified = t.waiter.queue != &b.waiting; over && !notified {
			t.waiter.remove()
		}
		b.mu.Unlock()
	}
	retaking()
	t.acquire(b, nil)
	t.Waiting = 0
	return notified
}

// Notify moves one or all of the threads that wait on a monitor, which this thread owns, to those blocked on it,
// and tells moved of each.
func (t *Thread) Notify(object layout.Ref, all bool, moved func(*Thread)) {
	word := t.mark(object)
	if word.Load()>>layout.MarkHashShift == 0 {
		return // waiting would have given it a hash
	}
	b := t.bucket(object)
	b.mu.Lock()
	defer b.mu.Unlock()
	for w := b.waiting.first.find(object); w != nil; {
		next := w.next
		w.remove()
		b.blocked.push(w)
		moved(w.thread)
		word.Or(layout.MarkContended)
		if !all {
			return
		}
		w = next.find(object)
	}
}

// IsBlocked reports whether t is queued to enter the monitor of t.Waiting, as opposed to waiting for a
// notification. The world is stopped.
func (t *Thread) IsBlocked() bool {
	return t.Waiting != 0 && t.waiter.queue != &t.bucket(t.Waiting).waiting
}
