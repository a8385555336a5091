package thread

import (
	"sync"

	"github.com/moka/moka/internal/runtime/layout"
)

const monitorBuckets = 256

// A bucket holds the queues of the monitors whose identity hashes lead to it.
type bucket struct {
	mu     sync.Mutex
	byHash map[int32]*queues // those with the same hash are chained
	spare  *queues
	spins  spinHistory
}

func (t *Thread) bucket(object layout.Ref) *bucket {
	return &t.World.monitors[uint32(t.IdentityHash(object))%monitorBuckets]
}

// queues are the waiters of one monitor. They exist only while there are any, and those know the object.
type queues struct {
	blocked, unmounted queue // to enter: threads that sleep, and virtual threads that have left their carrier
	waiting            queue // for a notification

	bucket *bucket
	hash   int32
	next   *queues
}

func (q *queues) anyWaiter() *Waiter {
	switch {
	case q.blocked.first != nil:
		return q.blocked.first
	case q.unmounted.first != nil:
		return q.unmounted.first
	}
	return q.waiting.first
}

// queuesOf returns the queues of an object's monitor, or nil. The caller holds the lock of its bucket.
func (t *Thread) queuesOf(b *bucket, object layout.Ref) *queues {
	q := b.byHash[t.IdentityHash(object)]
	for q != nil && q.anyWaiter().Object() != object {
		q = q.next
	}
	return q
}

// openQueues is queuesOf for a caller that is about to add a waiter, so it never returns nil.
func (t *Thread) openQueues(b *bucket, object layout.Ref) *queues {
	q := t.queuesOf(b, object)
	if q != nil {
		return q
	}
	q = b.spare
	b.spare = nil
	if q == nil {
		q = &queues{bucket: b}
	}
	if b.byHash == nil {
		b.byHash = map[int32]*queues{}
	}
	q.hash = t.IdentityHash(object)
	q.next = b.byHash[q.hash]
	b.byHash[q.hash] = q
	return q
}

// closeIfEmpty follows the removal of waiters.
func (q *queues) closeIfEmpty() {
	if q.anyWaiter() != nil {
		return
	}
	b := q.bucket
	switch before := b.byHash[q.hash]; {
	case before != q:
		for before.next != q {
			before = before.next
		}
		before.next = q.next
	case q.next != nil:
		b.byHash[q.hash] = q.next
	default:
		delete(b.byHash, q.hash)
	}
	q.next = nil
	b.spare = q
}

// block queues w to enter the monitor.
func (q *queues) block(w *Waiter) {
	if w.Thread != nil {
		q.blocked.push(w)
	} else {
		q.unmounted.push(w)
	}
}

func (q *queues) hasBlocked() bool { return q.blocked.first != nil || q.unmounted.first != nil }

type queue struct{ first, last *Waiter }

func (q *queue) push(w *Waiter) {
	w.prev, w.next = q.last, nil
	if q.last == nil {
		q.first = w
	} else {
		q.last.next = w
	}
	q.last = w
	w.queue.Store(q)
}

// remove takes w out of its queue. Its thread may go on at once, and use it for another monitor.
func (w *Waiter) remove() {
	q := w.queue.Load()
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
	w.queue.Store(nil)
}
