package rt

// Poll lets a requested safepoint happen, and collects if the heap is overdrawn.
func (t *Thread) Poll() {
	t.Thread.Poll()
	if t.VM.Heap.Overdue() {
		t.Mutator.CatchUp()
	}
}

// Safepoint lets a safepoint happen, and under the stress modes may cause one.
func (t *Thread) Safepoint() {
	t.Poll()
	t.Mutator.stress()
}
