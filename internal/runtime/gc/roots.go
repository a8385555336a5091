package gc

import "github.com/moka/moka/internal/runtime/layout"

// The collecting thread visits the cells and the other global roots itself. Workers share the threads, if there are
// many, and each thread's stack is walked by one of them.

// Roots is what the collector needs of the rest of the VM.
type Roots interface {
	// VisitRoots passes each root outside the heap's cells to v.
	VisitRoots(v RootVisitor)
	// VisitYoungRoots is VisitRoots for the start of a collection. It may skip roots to the old space,
	// and it takes away the threads' TLABs.
	VisitYoungRoots(v RootVisitor)
	// UpdateWeak replaces each weak root by what survivor returns for it, null if its object is dead.
	// With youngOnly, roots to the old space may be skipped. It follows the revival of what awaits finalization, so a
	// weak root is as strong as a phantom reference.
	UpdateWeak(youngOnly bool, survivor func(layout.Ref) layout.Ref)
	// Pinned returns the arrays of primitives that native code is using, some perhaps more than once. It is called at
	// the start of each pause. They are live, and keep their places and their elements throughout it.
	Pinned() []layout.Ref
}

// A Visit reads a root, and may change it.
type Visit = func(root *layout.Ref)

// A RootVisitor takes the roots of one phase.
type RootVisitor struct {
	// Visit is for the collecting thread.
	Visit Visit

	helpers   int
	forHelper func() Visit // makes a helper's, on the collecting thread
}

// threadsPerHelper stacks take about as long to walk as a helper takes to wake.
const threadsPerHelper = 32

// ShareThreads has workers visit the roots of that many threads. It first calls prepare for each worker, of which
// number 0 is the caller. A worker then calls what prepare has returned, with the index of each thread that it takes.
func (v RootVisitor) ShareThreads(threads int, prepare func(worker int, visit Visit) func(thread int)) {
	helpers := min(v.helpers, threads/threadsPerHelper)
	workers := []func(int){prepare(0, v.Visit)}
	for len(workers) <= helpers {
		workers = append(workers, prepare(len(workers), v.forHelper()))
	}
	byWorkers(helpers, threads, func(worker, thread int) { workers[worker](thread) })
}

// visitRoots passes every root to visit, which several workers may call at once.
func (c *Collector) visitRoots(visit Visit) {
	cells := c.heap.Cells.All()
	for i := range cells {
		if cells[i] != 0 {
			visit(&cells[i])
		}
	}
	c.roots.VisitRoots(RootVisitor{visit, c.helpers, func() Visit { return visit }})
}
