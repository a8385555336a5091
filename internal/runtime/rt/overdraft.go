package rt

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Three kinds of allocation cannot collect: those of Go code, those of deoptimization, and those that escape analysis
// has moved. When the heap is full they overdraw it, and the next thread to reach a poll or a native method collects.
//
// If that does not help, only a place that the program knows to allocate may throw OutOfMemoryError: a native method
// that has overdrawn to make its result, or else the next instruction that needs room. Code with moved allocations is
// invalidated first, so those instructions are back in their own places, under their own handlers.

// overdraw takes size bytes past the heap's limits.
func (t *Thread) overdraw(size uint64) layout.Ref {
	t.overdrawnBefore = t.VM.collections.Load() + 1
	return t.VM.Heap.Overflow(size)
}

// catchUp collects if the heap is overdrawn. It never throws.
func (t *Thread) catchUp() {
	seen := t.VM.collections.Load()
	if t.VM.Heap.Overdue() {
		t.collectFor(seen, 0)
	}
}

// hasOverdrawn reports whether t has overdrawn the heap since the last collection.
func (t *Thread) hasOverdrawn() bool {
	if t.overdrawnBefore != t.VM.collections.Load()+1 {
		t.overdrawnBefore = 0
	}
	return t.overdrawnBefore != 0
}

// repay collects after t has overdrawn the heap, and throws OutOfMemoryError if that does not help.
func (t *Thread) repay() { t.makeRoom(t.VM.collections.Load(), 0) }

// finishNative follows the body of a native method, whose frame is still the newest. It returns the result, which may have moved.
func (t *Thread) finishNative(m *class.Method, result layout.Value) layout.Value {
	if !t.hasOverdrawn() || t.Failed() || m.Result() != layout.Reference {
		return result
	}
	kept := t.Handle(result.Ref())
	t.repay()
	return layout.RefValue(kept.Release())
}

// FinishDeoptimization follows the rebuilding of a frame and of its removed objects. A deep recursion can rebuild more
// of those than the heap holds without one allocation in its own place, so a second failure in a row is an error.
func (t *Thread) FinishDeoptimization() {
	if !t.hasOverdrawn() {
		return
	}
	failedBefore := t.rebuildFailed
	t.rebuildFailed = !t.collectFor(t.VM.collections.Load(), 0)
	if t.rebuildFailed && failedBefore && !t.Failed() {
		t.rebuildFailed = false
		t.ThrowOutOfMemory("Java heap space")
	}
}
