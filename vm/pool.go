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
// one ends. So a goroutine owns only a logical thread, which is a java.lang.Thread. The stack that runs it is a
// worker's, which it keeps between calls until another logical thread needs that.
//
//	mounted    It has a worker. The first call makes its Thread.
//	unmounted  Another has taken the worker. Its Thread waits in a cell, and is still alive to Java.
//	over       Its goroutine or session has ended. Whoever finds it so ends its Thread.
//
// The invariants:
//   - A logical thread's mu is held through each call. Whoever takes its worker holds it too, but never waits for it.
//   - logicalThread.worker and worker.owner change only under both that lock and the pool's.
type logicalThread struct {
	mu        sync.Mutex
	goroutine thread.Goroutine // zero for a session
	worker    *worker
	saved     layout.Cell
	retired   atomic.Bool
	// predecessor is over for certain, and so the first to ask for a worker.
	predecessor atomic.Pointer[logicalThread]
}

// follow makes earlier the predecessor, or that one's if it never had a worker.
func (lt *logicalThread) follow(earlier *logicalThread) {
	if earlier != nil {
		lt.predecessor.Store(cmp.Or(earlier.predecessor.Swap(nil), earlier))
	}
}

type pool struct {
	mu        sync.Mutex
	workers   []*worker
	cursor    int // where the search for a worker goes on
	unmounted map[*logicalThread]struct{}
	closed    bool

	threads atomic.Int64 // how many have been made
}

const (
	// maxWorkers is how many there are before threads are unmounted. There are more if that many calls run at once.
	maxWorkers = 256
	// searchLimit is how many are searched for one that is over, before a new worker is made.
	searchLimit = 8
)

func (m *VM) isOver(lt *logicalThread) bool {
	return lt.retired.Load() || lt.goroutine != (thread.Goroutine{}) && m.goroutines.ids.HasEnded(lt.goroutine)
}

// assign gives a worker to lt, which is locked. If that was another's, it returns that thread, also locked.
func (m *VM) assign(lt *logicalThread) (previous *logicalThread, err error) {
	p := &m.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, thread.ErrHalted
	}
	w := m.findIdleWorker(lt.predecessor.Swap(nil))
	if w == nil {
		t, err := m.rt.NewThread(0)
		if err != nil {
			return nil, err
		}
		w = m.newWorker(t)
		w.registered, w.index = true, len(p.workers)
		w.directTargets = new(directTargets)
		p.workers = append(p.workers, w)
	} else {
		previous = w.owner
		previous.worker = nil
	}
	w.owner, lt.worker = lt, w
	return previous, nil
}

// findIdleWorker returns a worker whose owner it has locked, or nil if a new one is better.
func (m *VM) findIdleWorker(predecessor *logicalThread) *worker {
	p := &m.pool
	if predecessor != nil && predecessor.worker != nil && predecessor.mu.TryLock() {
		return predecessor.worker
	}
	next := func() *worker {
		p.cursor = (p.cursor + 1) % len(p.workers)
		return p.workers[p.cursor]
	}
	for range min(searchLimit, len(p.workers)) {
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
func (w *worker) mount(previous *logicalThread) {
	w.enterAfter(previous)
	w.endUnmounted()
	if lt := w.owner; lt.saved != 0 {
		w.remount(lt)
	} else {
		w.Attach(fmt.Sprint("Go-", w.vm.pool.threads.Add(1)), true)
	}
}

func (w *worker) enterAfter(previous *logicalThread) {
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
		w.unmount(previous)
	}
}

func (w *worker) endThread() {
	w.Detach()
	w.Disown()
}

func (w *worker) unmount(lt *logicalThread) {
	lt.saved = w.VM.Heap.Cells.New(w.Disown())
	p := &w.vm.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unmounted == nil {
		p.unmounted = map[*logicalThread]struct{}{}
	}
	p.unmounted[lt] = struct{}{}
}

func (w *worker) remount(lt *logicalThread) {
	w.Readopt(*w.Mem.Cell(lt.saved))
	w.VM.Heap.Cells.Free(lt.saved)
	lt.saved = 0
	p := &w.vm.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.unmounted, lt)
}

// endUnmounted looks at a few unmounted threads, and ends those that are over. The worker has none.
func (w *worker) endUnmounted() {
	var over [4]*logicalThread
	p, i := &w.vm.pool, 0
	p.mu.Lock()
	for lt := range p.unmounted { // from a random place
		if w.vm.isOver(lt) && lt.mu.TryLock() {
			over[i] = lt
			delete(p.unmounted, lt)
			lt.mu.Unlock()
		}
		i++
		if i == len(over) {
			break
		}
	}
	p.mu.Unlock()
	for _, lt := range over {
		if lt != nil {
			w.remount(lt)
			w.endThread()
		}
	}
}

// retire ends the Thread of a logical thread that will make no more calls.
func (m *VM) retire(lt *logicalThread) {
	lt.mu.Lock()
	defer lt.mu.Unlock()
	lt.retired.Store(true)
	w := lt.worker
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
