package thread

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/layout"
)

const monitorBuckets = 256

// A bucket holds the queues of the monitors whose identity hashes lead to it.
type bucket struct {
	mu                 sync.Mutex
	blocked, unmounted queue // to enter: threads that sleep, and virtual threads that have left their carrier
	waiting            queue // for a notification
	spins              spinRecord
}

func (t *Thread) bucket(object layout.Ref) *bucket {
	return &t.World.monitors[uint32(t.IdentityHash(object))%monitorBuckets]
}

func (b *bucket) block(w *Waiter) {
	if w.Thread != nil {
		b.blocked.push(w)
	} else {
		b.unmounted.push(w)
	}
}

// A Waiter is the place of a thread in a monitor's queue. Its bucket's lock guards the links.
type Waiter struct {
	// Thread is nil if the waiter stands for Virtual, an unmounted virtual thread.
	Thread  *Thread
	Virtual layout.Ref
	// ID finds the waiter of a virtual thread in Waiters. It is not zero.
	ID uint32

	object     *layout.Ref
	place      atomic.Pointer[queue] // nil once it is woken
	prev, next *Waiter
	notified   atomic.Bool
	awaited    layout.Ref // where object points, for a virtual thread
	young      bool       // it is in Waiters.young
}

// Object returns the object whose monitor w waits for.
func (w *Waiter) Object() layout.Ref { return *w.object }

type queue struct{ first, last *Waiter }

func (q *queue) push(w *Waiter) {
	w.prev, w.next = q.last, nil
	if q.last == nil {
		q.first = w
	} else {
		q.last.next = w
	}
	q.last = w
	w.place.Store(q)
}

func (w *Waiter) remove() {
	q := w.place.Load()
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
	w.place.Store(nil)
}

// find returns the first waiter for object from w on, or nil.
func (w *Waiter) find(object layout.Ref) *Waiter {
	for w != nil && *w.object != object {
		w = w.next
	}
	return w
}

// Waiters holds the waiters of virtual threads, whose references are roots. Its callers are in the Java state.
type Waiters struct {
	mu         sync.Mutex
	all, spare []*Waiter
	young      []*Waiter // those that may refer to young objects
}

// New returns a waiter, in no queue yet, for a virtual thread and an object.
func (ws *Waiters) New(virtual, object layout.Ref) (w *Waiter) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if n := len(ws.spare); n > 0 {
		w, ws.spare = ws.spare[n-1], ws.spare[:n-1]
	} else {
		w = &Waiter{ID: uint32(len(ws.all) + 1)}
		w.object, ws.all = &w.awaited, append(ws.all, w)
	}
	if w.Virtual, w.awaited = virtual, object; !w.young {
		w.young, ws.young = true, append(ws.young, w)
	}
	return w
}

// ByID returns the waiter that has an ID.
func (ws *Waiters) ByID(id uint32) *Waiter {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return ws.all[id-1]
}

// Free takes back a waiter that is in no queue.
func (ws *Waiters) Free(w *Waiter) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	w.Virtual, w.awaited, ws.spare = 0, 0, append(ws.spare, w)
}

// VisitRoots passes every reference to visit. The world is stopped.
func (ws *Waiters) VisitRoots(visit func(*layout.Ref)) {
	for _, w := range ws.all {
		visit(&w.Virtual)
		visit(&w.awaited)
	}
}

// VisitYoungRoots is VisitRoots without most of the references below firstYoung.
func (ws *Waiters) VisitYoungRoots(firstYoung layout.Ref, visit func(*layout.Ref)) {
	ws.young = slices.DeleteFunc(ws.young, func(w *Waiter) bool {
		visit(&w.Virtual)
		visit(&w.awaited)
		w.young = max(w.Virtual, w.awaited) >= firstYoung
		return !w.young
	})
}
