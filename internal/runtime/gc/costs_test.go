package gc

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// These benchmarks measure what one worker takes for a unit of each phase. The estimate in docs/internals/collector.md
// is built on them. Each iteration makes a heap of its own, and only the reported metrics count.

// treeNodes objects of 24 bytes make a tree.
const treeDepth, treeNodes = 6, 63

func newTimedWorld(b *testing.B, roots int, args ...string) *world {
	w := newWorldWith(b, roots, append(args, "-XX:ParallelGCThreads=1")...)
	w.gc.verify, w.gc.cyclesALot = false, false
	return w
}

// report times a phase that does so many units of work.
func report(b *testing.B, unit string, units int, phase func()) {
	start := time.Now()
	phase()
	b.ReportMetric(float64(time.Since(start))/float64(units), "ns/"+unit)
}

func (w *world) tree(depth int) layout.Ref {
	if depth == 0 {
		return 0
	}
	r := w.allocate(w.small, depth)
	*w.field(r).Ref() = w.tree(depth - 1)
	*(w.field(r) + layout.RefSize).Ref() = w.tree(depth - 1)
	return r
}

// plantTrees gives each root a tree, in no order.
func (w *world) plantTrees() {
	for _, i := range rand.Perm(len(w.roots)) {
		w.roots[i] = w.tree(treeDepth)
	}
}

func BenchmarkCleanCards(b *testing.B) {
	const gigabytes = 24
	for b.Loop() {
		w := newTimedWorld(b, 0, "-Xmx28g")
		for range gigabytes {
			w.allocate(w.bytes, 1<<30-elements)
		}
		w.gc.cleanCards() // so that the table has pages of its own
		report(b, "GB", gigabytes, w.gc.takeDirtyCards)
	}
}

func BenchmarkTrees(b *testing.B) {
	const trees = 1 << 30 / (24 * treeNodes)
	for b.Loop() {
		w := newTimedWorld(b, trees, "-Xmx8g", "-Xmn1600m")
		c := w.gc
		w.plantTrees()
		report(b, "GB-first-touched", 1, func() { clear(w.heap.Old.Start.Bytes(1 << 30)) })
		report(b, "copied-object", trees*treeNodes, func() { c.scavenge(true) })
		w.heap.EmptyEden(firstEden, 0)
		rand.Shuffle(trees, func(i, j int) { w.roots[i], w.roots[j] = w.roots[j], w.roots[i] })

		roots, dirty := w.roots, w.roots[:trees/10]
		for _, r := range dirty {
			w.mem.StoreRef(w.field(r)+2*layout.RefSize, w.allocate(w.small, 0))
		}
		w.roots = nil
		report(b, "dirty-card", len(dirty), func() { c.scavenge(true) })

		w.roots = roots[:trees/2]
		m := c.newMarking(false)
		report(b, "marked-object", trees/2*treeNodes, func() { m.markRoots(); m.finish() })
		report(b, "GB-of-marks-cleared", 1, w.heap.ClearMarks)
		report(b, "compacted-object", trees/2*treeNodes, func() { c.collectFull(Full, 0) })
	}
}

func BenchmarkSweep(b *testing.B) {
	const trees = 1 << 30 / (24 * treeNodes)
	for b.Loop() {
		w := newTimedWorld(b, trees, "-Xmx8g")
		w.plantTrees()
		w.gc.scavenge(true)
		w.roots = w.roots[:trees/2]
		for complete := w.gc.startCycle(); !complete; {
			complete = w.gc.cycle.markFromRoots(time.Hour)
		}
		w.gc.endCycle(0)
		report(b, "GB", 1, func() { w.gc.sweepUntil(0, func() bool { return false }) })
	}
}

func BenchmarkModUnionTable(b *testing.B) {
	const sections, cardsPerDirtyOne = 16 << 30 / (sectionCards * cardSize), 64
	for b.Loop() {
		y := cycle{marking: &marking{}}
		y.coverSections(sections)
		for i := range y.modUnion {
			for range sectionCards / cardsPerDirtyOne {
				y.modUnion[i] = append(y.modUnion[i], 1)
			}
		}
		report(b, "dirty-card", sections*sectionCards/cardsPerDirtyOne, y.queueDirtyCards)
	}
}

func BenchmarkReferences(b *testing.B) {
	const count = 1 << 20
	for b.Loop() {
		w := newTimedWorld(b, count, "-Xmx1g")
		weak := w.class(layout.Class{Size: 24, Shape: layout.WeakInstance, RefMap: 0b1100})
		for _, i := range rand.Perm(count) {
			w.roots[i] = w.heap.AllocateOld(24)
			*w.mem.Field(w.roots[i], layout.ClassOffset).Offset() = weak
			*w.field(w.roots[i]).Ref() = w.heap.AllocateOld(24)
		}
		m := w.gc.newMarking(false)
		m.markRoots()
		m.drain()
		report(b, "reference", count, m.finish)
	}
}
