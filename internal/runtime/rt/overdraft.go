package rt

import "github.com/moka/moka/internal/runtime/layout"

// Three kinds of allocation cannot collect: those of Go code, those of deoptimization, and those that escape analysis
// has moved. When the heap is full they overdraw it, and the next thread to reach a poll or a native method collects.
//
// If that does not help, only a place that the program knows to allocate may throw OutOfMemoryError: a native method
// that has overdrawn to make its result, or else the next instruction that needs room. Code with moved allocations is
// invalidated first, so those instructions are back in their own places, under their own handlers.

// overdraw takes size bytes past the heap's limits.
func (m *Mutator) overdraw(size uint64) layout.Ref {
	m.overdrawnBefore = m.t.VM.collections.Load() + 1
	return m.t.VM.Heap.Overflow(size)
}

// CatchUp collects if the heap is overdrawn. It never throws.
func (m *Mutator) CatchUp() {
	seen := m.t.VM.collections.Load()
	if m.t.VM.Heap.Overdue() {
		m.collectFor(seen, 0)
	}
}

// hasOverdrawn reports whether the thread has overdrawn the heap since the last collection.
func (m *Mutator) hasOverdrawn() bool {
	if m.overdrawnBefore != m.t.VM.collections.Load()+1 {
		m.overdrawnBefore = 0
	}
	return m.overdrawnBefore != 0
}

// repay collects after the thread has overdrawn the heap, and throws OutOfMemoryError if that does not help.
func (m *Mutator) repay() { m.makeRoom(m.t.VM.collections.Load(), 0) }

// Settle throws OutOfMemoryError if the thread has overdrawn the heap, and a collection does not help.
func (m *Mutator) Settle() {
	if m.hasOverdrawn() {
		m.repay()
	}
}

// FinishDeoptimization follows the rebuilding of a frame and of its removed objects. A deep recursion can rebuild more
// of those than the heap holds without one allocation in its own place, so a second failure in a row is an error.
func (m *Mutator) FinishDeoptimization() {
	t := m.t
	if !m.hasOverdrawn() {
		return
	}
	failedBefore := m.rebuildFailed
	m.rebuildFailed = !m.collectFor(t.VM.collections.Load(), 0)
	if m.rebuildFailed && failedBefore && !t.Failed() {
		m.rebuildFailed = false
		t.ThrowOutOfMemory("Java heap space")
	}
}
