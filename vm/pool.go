//go:build linux

package vm

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// To Java, each goroutine is a thread of its own. But a process may have a million goroutines, and nothing tells when
// one ends. So a goroutine owns only an identity, which is a java.lang.Thread. The stack that runs it is a worker's,
// which it keeps between calls until another identity needs that.
//
//	mounted    It has a worker. The first call makes its Thread.
//	shelved    Another has taken the worker. Its Thread waits in a cell, and is still alive to Java.
//	over       Its goroutine or session has ended. Whoever finds it so ends its Thread.
//
// The invariants:
//   - An identity's mu is held through each call. Whoever takes its worker holds it too, but never waits for it.
//   - identity.worker and worker.owner change only under both that lock and the pool's.
type identity struct {
	mu        sync.Mutex
	goroutine thread.Goroutine // zero for a session
	worker    *worker
	shelf     layout.Cell
	retired   atomic.Bool
	// predecessor is over for certain, and so the first to ask for a worker.
	predecessor atomic.Pointer[identity]
}

// follow makes earlier the predecessor, or that one's if it never had a worker.
func (id *identity) follow(earlier *identity) {
	if earlier != nil {
		id.predecessor.Store(cmp.Or(earlier.predecessor.Swap(nil), earlier))
	}
}

type pool struct {
	mu      sync.Mutex
	workers []*worker
	hand    int // where the search for a worker goes on
	shelved map[*identity]struct{}
	closed  bool

	threads atomic.Int64 // how many have been made
}

const (
	// maxWorkers is how many there are before identities are shelved. There are more if that many calls run at once.
	maxWorkers = 256
	// glance is how many are searched for one that is over, before a new worker is made.
	glance = 8
)

func (m *VM) isOver(id *identity) bool {
	return id.retired.Load() || id.goroutine != (thread.Goroutine{}) && m.seats.goroutines.HasEnded(id.goroutine)
}

// assign gives a worker to id, which is locked. If that was another's, it returns that identity, also locked.
func (m *VM) assign(id *identity) (previous *identity, err error) {
	p := &m.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, thread.ErrHalted
	}
	w := m.seize(id.predecessor.Swap(nil))
	if w == nil {
		t, err := m.rt.NewThread(0)
		if err != nil {
			return nil, err
		}
		w = m.newWorker(t)
		w.seated, w.index = true, len(p.workers)
		p.workers = append(p.workers, w)
	} else {
		previous = w.owner
		previous.worker = nil
	}
	w.owner, id.worker = id, w
	return previous, nil
}

// seize returns a worker whose owner it has locked, or nil if a new one is better.
func (m *VM) seize(predecessor *identity) *worker {
	p := &m.pool
	if predecessor != nil && predecessor.worker != nil && predecessor.mu.TryLock() {
		return predecessor.worker
	}
	next := func() *worker {
		p.hand = (p.hand + 1) % len(p.workers)
		return p.workers[p.hand]
	}
	for range min(glance, len(p.workers)) {
		if w := next(); m.isOver(w.owner) && w.owner.mu.TryLock() {
			return w
		}
	}
	if len(p.workers) < maxWorkers {
		return nil
	}
	for range maxWorkers {
		if w := next(); w.owner.mu.TryLock() {
			return w
		}
	}
	return nil
}

// mount enters the Java state, and has the worker leave its previous owner's Thread for its present owner's.
func (w *worker) mount(previous *identity) {
	w.enterAfter(previous)
	w.endShelved()
	if id := w.owner; id.shelf != 0 {
		w.unshelve(id)
	} else {
		w.Attach(fmt.Sprint("Go-", w.vm.pool.threads.Add(1)), true)
	}
}

func (w *worker) enterAfter(previous *identity) {
	if previous == nil {
		w.Enter()
		return
	}
	defer previous.mu.Unlock()
	w.Enter()
	switch {
	case w.Block.Object == 0:
	case w.vm.isOver(previous):
		w.endThread()
	default:
		w.shelve(previous)
	}
}

func (w *worker) endThread() {
	w.Detach()
	w.Disown()
}

func (w *worker) shelve(id *identity) {
	id.shelf = w.VM.Heap.Cells.New(w.Disown())
	p := &w.vm.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shelved == nil {
		p.shelved = map[*identity]struct{}{}
	}
	p.shelved[id] = struct{}{}
}

func (w *worker) unshelve(id *identity) {
	w.Readopt(*w.Mem.Cell(id.shelf))
	w.VM.Heap.Cells.Free(id.shelf)
	id.shelf = 0
	p := &w.vm.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.shelved, id)
}

// endShelved looks at a few shelved identities, and ends the Threads of those that are over. The worker has none.
func (w *worker) endShelved() {
	var over [4]*identity
	p, i := &w.vm.pool, 0
	p.mu.Lock()
	for id := range p.shelved { // from a random place
		if w.vm.isOver(id) && id.mu.TryLock() {
			over[i] = id
			delete(p.shelved, id)
			id.mu.Unlock()
		}
		i++
		if i == len(over) {
			break
		}
	}
	p.mu.Unlock()
	for _, id := range over {
		if id != nil {
			w.unshelve(id)
			w.endThread()
		}
	}
}

// retire ends the Thread of an identity that will make no more calls.
func (m *VM) retire(id *identity) {
	id.mu.Lock()
	defer id.mu.Unlock()
	id.retired.Store(true)
	w := id.worker
	if w == nil {
		return
	}
	defer func() {
		if fault := recover(); fault != nil {
			w.Survive(fault)
		}
	}()
	w.BreakRun()
	w.Enter()
	w.endThread()
	if m.pool.dropIfSurplus(w) {
		w.free()
	} else {
		w.Leave()
	}
}

// dropIfSurplus reports whether it has taken a worker out of the pool, and from its owner, which is locked.
func (p *pool) dropIfSurplus(w *worker) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.workers) - 1
	if p.closed || last < maxWorkers {
		return false
	}
	moved := p.workers[last]
	p.workers[w.index], moved.index = moved, w.index
	p.workers[last] = nil
	p.workers, w.owner.worker = p.workers[:last], nil
	return true
}

// close frees the workers of a VM that has halted, as their calls end.
func (p *pool) close() error {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	for _, w := range p.workers {
		w.owner.mu.Lock()
		w.free()
		w.owner.worker = nil
		w.owner.mu.Unlock()
	}
	return nil
}
