package vm

import (
	"math/bits"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/runtime/thread"
)

// A call runs on the calling goroutine, with a Java thread that it borrows. The goroutine's identity picks a slot,
// so the common case is one compare-and-swap on a line of its own. That identity also shows a call to be
// nested in a callback, and such a call stays on the callback's Java thread, with its monitors and thread locals.
type pool struct {
	slots [slotCount]slot

	mu        sync.Mutex
	displaced map[thread.Goroutine]*worker // those that found their slot taken, as its owner or as its guest
	idle      []*worker
	closed    bool
}

const (
	slotBits  = 6
	slotCount = 1 << slotBits
	// closedOwner is no goroutine. It holds every slot once the VM is closed.
	closedOwner = 1
)

type slot struct {
	owner     atomic.Uintptr // the goroutine that is using worker
	displaced atomic.Int32   // how many in pool.displaced belong here
	worker    *worker
	// guest is the goroutine of a thread that Java started, while that thread, guestWorker, is in a callback.
	guest       atomic.Uintptr
	guestWorker *worker
	_           [24]byte // the rest of a cache line
}

// take returns the goroutine's slot, unless that is in use or the goroutine may already have a worker elsewhere.
func (p *pool) take(g thread.Goroutine) *slot {
	s := p.slotOf(g)
	if s.displaced.Load() != 0 || s.guest.Load() == uintptr(g) || !s.owner.CompareAndSwap(0, uintptr(g)) {
		return nil
	}
	return s
}

func (s *slot) release() { s.owner.Store(0) }

func (p *pool) slotOf(g thread.Goroutine) *slot {
	return &p.slots[bits.RotateLeft64(uint64(g)*0x9e3779b97f4a7c15, slotBits)%slotCount]
}

// borrow returns a worker for the calling goroutine, outside the Java state. Unless the call is nested, giveBack
// must follow.
func (m *VM) borrow() (w *worker, nested bool, err error) {
	g := thread.CurrentGoroutine()
	s := m.pool.take(g)
	if s == nil {
		return m.borrowSlowly(g, m.pool.slotOf(g))
	}
	if s.worker == nil {
		s.worker, err = m.newWorker()
		if err != nil {
			s.release()
			return nil, false, err
		}
		s.worker.slot = s
	}
	return s.worker, false, nil
}

func (m *VM) borrowSlowly(g thread.Goroutine, s *slot) (w *worker, nested bool, err error) {
	if s.owner.Load() == uintptr(g) {
		return s.worker, true, nil
	}
	if s.guest.Load() == uintptr(g) {
		return s.guestWorker, true, nil
	}
	p := &m.pool
	p.mu.Lock()
	w = p.displaced[g]
	if w != nil {
		p.mu.Unlock()
		return w, true, nil
	}
	if last := len(p.idle) - 1; last >= 0 {
		w, p.idle = p.idle[last], p.idle[:last]
	}
	p.mu.Unlock()
	if w == nil {
		w, err = m.newWorker()
		if err != nil {
			return nil, false, err
		}
	}
	p.register(w)
	return w, false, nil
}

// host makes w, a thread that Java started, the worker of the calling goroutine's nested calls.
// Each call of it needs one of dismiss.
func (p *pool) host(w *worker) {
	w.callbacks++
	if w.callbacks > 1 {
		return
	}
	g := thread.CurrentGoroutine()
	if s := p.slotOf(g); s.guest.CompareAndSwap(0, uintptr(g)) {
		s.guestWorker, w.guestOf = w, s
	} else {
		p.register(w)
	}
}

func (p *pool) dismiss(w *worker) {
	w.callbacks--
	if w.callbacks > 0 {
		return
	}
	if s := w.guestOf; s != nil {
		s.guestWorker, w.guestOf = nil, nil
		s.guest.Store(0)
	} else {
		p.unregister()
	}
}

// register makes w the worker of the calling goroutine's nested calls.
func (p *pool) register(w *worker) {
	g := thread.CurrentGoroutine()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.displaced == nil {
		p.displaced = map[thread.Goroutine]*worker{}
	}
	p.displaced[g] = w
	p.slotOf(g).displaced.Add(1)
}

func (p *pool) unregister() {
	g := thread.CurrentGoroutine()
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.displaced, g)
	p.slotOf(g).displaced.Add(-1)
}

func (p *pool) giveBack(w *worker) {
	if w.slot != nil {
		w.slot.release()
		return
	}
	p.unregister()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		w.free()
	} else {
		p.idle = append(p.idle, w)
	}
}

// inCall reports whether the calling goroutine is within a call, or a callback, of this VM.
func (p *pool) inCall() bool {
	g := thread.CurrentGoroutine()
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.slotOf(g)
	return s.owner.Load() == uintptr(g) || s.guest.Load() == uintptr(g) || p.displaced[g] != nil
}

// close frees the workers of a VM that has halted, as their calls end.
func (p *pool) close() error {
	for i := range p.slots {
		s := &p.slots[i]
		for !s.owner.CompareAndSwap(0, closedOwner) {
			time.Sleep(100 * time.Microsecond)
		}
		if s.worker != nil {
			s.worker.free()
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range p.idle {
		w.free()
	}
	p.idle, p.closed = nil, true
	return nil
}
