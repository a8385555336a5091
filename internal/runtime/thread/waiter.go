package thread

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/layout"
)

// A Waiter is the place of a thread in a monitor's queue. Its bucket's lock guards the links.
type Waiter struct {
	// Thread is nil if the waiter stands for Virtual, an unmounted virtual thread.
	Thread  *Thread
	Virtual layout.Ref
	// ID finds the waiter of a virtual thread in Waiters. It is not zero.
	ID uint32

	object     *layout.Ref
	queue      atomic.Pointer[queue] // nil once it is woken
	prev, next *Waiter
	notified   atomic.Bool
	awaited    layout.Ref // where object points, for a virtual thread
	young      bool       // it is in Waiters.young
}

// Object returns the object whose monitor w waits for.
func (w *Waiter) Object() layout.Ref { return *w.object }

func (w *Waiter) isQueued() bool { return w.queue.Load() != nil }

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
		w = ws.spare[n-1]
		ws.spare = ws.spare[:n-1]
	} else {
		w = &Waiter{ID: uint32(len(ws.all) + 1)}
		w.object = &w.awaited
		ws.all = append(ws.all, w)
	}
	w.Virtual, w.awaited = virtual, object
	if !w.young {
		w.young = true
		ws.young = append(ws.young, w)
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
	w.Virtual, w.awaited = 0, 0
	ws.spare = append(ws.spare, w)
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
