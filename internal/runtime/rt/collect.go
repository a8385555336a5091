package rt

import (
	"time"

	"github.com/moka/moka/internal/runtime/gc"
)

// makeRoom collects until size bytes fit, or throws OutOfMemoryError.
func (t *Thread) makeRoom(seen, size uint64) bool {
	if t.collectFor(seen, size) {
		return true
	}
	t.ThrowOutOfMemory("Java heap space")
	return false
}

// collectFor collects until size bytes fit, and reports whether they do.
func (t *Thread) collectFor(seen, size uint64) bool {
	const cause = "Allocation Failure"
	if t.collect(seen, gc.Young, cause, size) || t.collect(seen, gc.LastDitch, cause, size) {
		return true
	}
	if !t.VM.Heap.IsLarge(size) {
		t.VM.Compiler.HeapExhausted(t.Thread)
	}
	return false
}

// collect collects the heap unless that has happened since seen, and reports false if need bytes do not fit.
func (t *Thread) collect(seen uint64, depth gc.Depth, cause string, need uint64) (fits bool) {
	t.Blocking(func() { fits = t.VM.collect(seen, depth, cause, need) })
	return fits
}

// collect is Thread.collect for a caller outside the Java state.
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
		if depth >= gc.Full {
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
		if vm.GC.HasGrown() && !vm.watchingIdle.Swap(true) {
			vm.watchIdle()
		}
	})
	return fits
}

// A trimmer is a Library that keeps freed memory for reuse.
type trimmer interface{ Trim() }

// trim gives back the memory that is kept for reuse outside the heap, which the heap may need.
func (vm *VM) trim() {
	vm.World.TrimStacks()
	for _, library := range vm.Libraries {
		if library, ok := library.(trimmer); ok {
			library.Trim()
		}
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
func (t *Thread) Collect(cause string) { t.collect(0, gc.Full, cause, 0) }

// AwaitPendingReferences blocks the reference handler until the collector has cleared a reference.
func (t *Thread) AwaitPendingReferences() {
	t.VM.threads.referenceHandler = t
	for *t.Mem.Cell(t.VM.GC.Pending) == 0 {
		t.Sleep(never())
	}
}
