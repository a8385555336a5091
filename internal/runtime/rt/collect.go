package rt

import (
	"time"

	"github.com/moka/moka/internal/runtime/gc"
)

// A Mutator is a thread as the collector's client. It starts a collection when the thread needs room.
//
// Threads that find the heap full together must collect only once. Each reads VM.collections before it tries to
// allocate and passes that on as seen, and a young collection is skipped if the count has moved since.
type Mutator struct {
	t *Thread
	// overdrawnBefore is the number of the collection that follows the thread's last overdraft, or zero.
	overdrawnBefore uint64
	rebuildFailed   bool      // see FinishDeoptimization
	nextStress      time.Time // see stress
}

// makeRoom collects until size bytes fit, or throws OutOfMemoryError.
func (m *Mutator) makeRoom(seen, size uint64) bool {
	if m.collectFor(seen, size) {
		return true
	}
	m.t.ThrowOutOfMemory("Java heap space")
	return false
}

// collectFor collects until size bytes fit, and reports whether they do.
func (m *Mutator) collectFor(seen, size uint64) bool {
	t := m.t
	const cause = "Allocation Failure"
	if m.collect(seen, gc.Young, cause, size) || m.collect(seen, gc.LastDitch, cause, size) {
		return true
	}
	if !t.VM.Heap.IsLarge(size) {
		t.VM.Compiler.HeapExhausted(t.Thread)
	}
	return false
}

// collect collects the heap unless that has happened since seen, and reports false if need bytes do not fit.
func (m *Mutator) collect(seen uint64, depth gc.Depth, cause string, need uint64) (fits bool) {
	m.t.OffTheClock(func() { fits = m.t.VM.collect(seen, depth, cause, need) })
	return fits
}

// collect is Mutator.collect for a caller outside the Java state.
func (vm *VM) collect(seen uint64, depth gc.Depth, cause string, need uint64) (fits bool) {
	fits = true
	vm.World.Stop(func() {
		if (depth == gc.Young || depth == gc.Idle) && vm.collections.Load() != seen {
			return
		}
		if depth != gc.Young {
			vm.Compiler.FreeRetired()
		}
		vm.BeforeCollection(depth != gc.Young)
		if depth >= gc.Concurrent {
			vm.trim()
		}
		fits = vm.GC.Collect(depth, cause, need)
		vm.collections.Add(1)
		if fits || !vm.Heap.IsLarge(need) {
			vm.heapFull.Store(!fits)
		}
		if handler := vm.threads.referenceHandler; handler != nil && *vm.Mem.Cell(vm.GC.Pending) != 0 {
			handler.Wake()
		}
		if vm.GC.HasGrown() {
			wasWatching := vm.watchingIdle.Swap(true)
			if !wasWatching {
				vm.watchIdle()
			}
		}
	})
	return fits
}

// A trimmer is a Library that keeps freed memory for reuse.
type trimmer interface{ Trim() }

// trim gives back the memory that is kept for reuse outside the heap, which the heap may need.
func (vm *VM) trim() {
	vm.World.TrimStacks()
	for library := range librariesWith[trimmer](vm) {
		library.Trim()
	}
}

// watchIdle gives memory back once the program has gone for a while without needing a collection.
func (vm *VM) watchIdle() {
	interval := time.Duration(vm.Options.IdleGCInterval) * time.Millisecond
	if interval == 0 {
		return
	}
	seen, filled := vm.collections.Load(), vm.Heap.Usage().Eden
	vm.After(interval, func() {
		const trickle = 1 << 20
		if vm.collections.Load() != seen || vm.Heap.Usage().Eden > filled+trickle {
			vm.watchIdle()
			return
		}
		vm.watchingIdle.Store(false)
		vm.collect(seen, gc.Idle, "Idle", 0)
	})
}

// Collect runs a full collection.
func (m *Mutator) Collect(cause string) { m.collect(0, gc.Full, cause, 0) }

// CollectExplicitly is System.gc. It returns once the whole heap has been marked and its references cleared.
func (m *Mutator) CollectExplicitly() {
	const cause = "System.gc()"
	switch options := m.t.VM.Options; {
	case options.DisableExplicitGC:
	case options.ExplicitGCInvokesConcurrent:
		m.collectConcurrently(cause)
	default:
		m.Collect(cause)
	}
}

// collectConcurrently has the old space marked while the other threads run, unless it is small.
func (m *Mutator) collectConcurrently(cause string) {
	vm := m.t.VM
	m.collect(0, gc.Concurrent, cause, 0)
	marking := vm.GC.Demanded()
	for {
		var ended bool
		seen := vm.collections.Load() // of the threads that wait together, only one is to collect
		m.t.Blocking(func() { ended = vm.GC.AwaitMarking(marking) })
		if ended {
			return
		}
		m.collect(seen, gc.Young, cause, 0)
	}
}

// CollectYoung runs a young collection.
func (m *Mutator) CollectYoung(cause string) {
	m.collect(m.t.VM.collections.Load(), gc.Young, cause, 0)
}

// AwaitPendingReferences blocks the reference handler until the collector has cleared a reference.
func (m *Mutator) AwaitPendingReferences() {
	t := m.t
	t.VM.threads.referenceHandler = t
	for *t.Mem.Cell(t.VM.GC.Pending) == 0 {
		t.Sleep(never())
	}
}

// stress collects, under -XX:+ScavengeALot and -XX:+FullGCALot, at as many slow paths as lets the
// thread do its own work for a fifth of the time.
func (m *Mutator) stress() {
	options := m.t.VM.Options
	if !options.ScavengeALot && !options.FullGCALot {
		return
	}
	start := time.Now()
	if start.Before(m.nextStress) {
		return
	}
	if options.FullGCALot {
		m.Collect("Full GC Alot")
	} else {
		m.collect(m.t.VM.collections.Load(), gc.Young, "Scavenge ALot", 0)
	}
	m.nextStress = time.Now().Add(time.Since(start) / 4)
}
