// Package gc is the collector. It copies the young generation. It marks and slides an old space that is
// small, and marks and sweeps a large one while the program runs.
//
// Collect runs while the world is stopped, and first stops the background. The invariants:
//   - Outside a collection, each reference from the old space to the young one lies in a dirty card's object.
//   - A root is visited once per phase, since compaction cannot tell a moved reference from an unmoved one.
//   - A young collection cannot fail: the old space has committed room for all that it promotes.
package gc

import (
	"cmp"
	"iter"
	"runtime"
	"time"

	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// Roots is what the collector needs of the rest of the VM.
type Roots interface {
	// VisitRoots passes each root outside the heap's cells to visit.
	VisitRoots(visit func(*layout.Ref))
	// VisitYoungRoots is VisitRoots for the start of a collection. It may skip roots to the old space,
	// and it takes away the threads' allocation buffers.
	VisitYoungRoots(visit func(*layout.Ref))
	// UpdateWeak replaces each weak root by what survivor returns for it, null if its object is dead.
	// With youngOnly, roots to the old space may be skipped.
	UpdateWeak(youngOnly bool, survivor func(layout.Ref) layout.Ref)
}

// Stats counts the collections of one kind.
type Stats struct {
	Count int
	Time  time.Duration
	Last  Record
}

// Record describes one collection.
type Record struct {
	Start         time.Time
	Pause         time.Duration
	Before, After heap.Usage
}

// End returns when the collection was over.
func (r Record) End() time.Time { return r.Start.Add(r.Pause) }

// Collector collects one heap.
type Collector struct {
	// References must be set before the first java.lang.ref.Reference is made.
	References ReferenceFields
	// Unloader may be nil.
	Unloader Unloader
	// Pending holds the cleared references that the reference handler has yet to take, chained by their discovered field.
	Pending layout.Cell
	// Full counts the collections of the old space: full ones, and the pauses that end a cycle.
	Young, Full Stats
	// Peak holds the most that each space has held at the start of a collection.
	Peak heap.Usage

	heap   *heap.Heap
	mem    layout.Memory
	roots  Roots
	events *event.Stream
	verify bool
	sizes  sizes
	soft   softPolicy

	residentIdle uint64
	helpers      int  // goroutines that may work beside the collecting thread
	cyclesALot   bool // cycles follow each other however small the heap is

	background background
	cycle      *cycle // nil unless the old space is being marked
	sweep      sweep

	remembered remembered
	spareWork  []layout.Ref // kept between young collections
	discovered []layout.Ref // the references whose referents await judgement
}

// mostWorkers bounds the default number of workers: more are held back by memory and by sharing.
const mostWorkers = 8

// New returns the collector of h.
func New(h *heap.Heap, roots Roots, options *flags.Options, events *event.Stream) *Collector {
	c := &Collector{heap: h, mem: h.Mem, roots: roots, events: events, Pending: h.Cells.New(0)}
	c.verify, c.cyclesALot = options.ScavengeALot || options.FullGCALot, options.ScavengeALot
	c.helpers = min(cmp.Or(options.ParallelGCThreads, min(options.ActiveProcessorCount, mostWorkers)), runtime.GOMAXPROCS(0)) - 1
	c.soft = softPolicy{millisPerMegabyte: int64(options.SoftRefLRUPolicyMSPerMB), ticked: time.Now()}
	h.MakeFillers()
	c.sizes.init(h, options)
	return c
}

// Workers returns how many threads share a large collection.
func (c *Collector) Workers() int { return c.helpers + 1 }

// Depth is how hard a collection tries.
type Depth uint8

// The depths. A young collection goes on to a full one if the old space then has no room.
const (
	Young     Depth = iota
	Unloading       // a full collection of a small heap; otherwise a young one that starts a cycle or hurries it on
	Full
	Idle      // a full collection that gives back all the memory it can
	LastDitch // a full collection that clears every soft reference
)

// Collect collects the heap, and reports whether an object of need bytes then fits.
func (c *Collector) Collect(depth Depth, cause string, need uint64) bool {
	start := time.Now()
	c.interrupt()
	defer c.resume()
	defer c.ageSoftReferences()
	large := uint64(0)
	if c.heap.IsLarge(need) {
		large = need
	}
	if depth == Young || depth == Unloading && (c.cycle != nil || c.sizes.usesCycles(c.heap)) {
		c.timed(start, cause, func() extent { return c.collectYoung(large, depth == Unloading) })
		if c.heap.HasRoom(large) {
			return true
		}
		start = time.Now()
	}
	fits := false
	c.timed(start, cause, func() extent {
		fits = c.collectFull(depth, large)
		return everything
	})
	return fits
}

// An extent is what a pause has collected.
type extent uint8

const (
	youngOnly extent = iota
	endOfCycle
	everything
)

// collectYoung also does the pause's share of a cycle, and lets the old space grow as far as that allows.
func (c *Collector) collectYoung(large uint64, urgent bool) (done extent) {
	h, start := c.heap, time.Now()
	c.sweepUntil(func() bool { return c.sizes.live+c.sweep.freed >= h.Occupied+2*c.sizes.last.kept() })
	round := c.wantsRound(large, urgent)
	h.EmptyEden(c.sizes.afterYoung(h, start, c.scavenge(round)), 0)
	complete := false
	if c.cycle != nil {
		complete = c.advanceCycle(round, urgent, time.Since(start), large)
	} else if round {
		complete = c.startCycle()
	}
	if complete {
		c.endCycle(large)
		done = endOfCycle
	}
	h.OldLimit = c.sizes.oldLimit(h, c.cycle != nil, large)
	if large > 0 {
		c.sweepUntil(func() bool { return h.HasHole(large) })
	}
	return done
}

func (c *Collector) collectFull(depth Depth, large uint64) (fits bool) {
	h := c.heap
	c.scavenge(true)
	c.abandonCycle()
	live := c.compact(depth == LastDitch)
	if depth == Idle {
		c.sizes.rest()
		c.remembered, c.spareWork = remembered{}, nil
	}
	fits = live.bytes+large <= h.OldReach
	if !fits {
		large = 0
	}
	c.sizes.afterMarking(h, live, large)
	h.ResetOld(h.Old.Start+layout.Addr(live.bytes), live.bytes, c.sizes.goal)
	h.OldLimit = c.sizes.oldLimit(h, false, large)
	if !h.EmptyEden(c.sizes.fitEden(h, live.bytes+large), large) {
		fits = false
	}
	if depth == Idle {
		h.ReleaseUnused()
		c.residentIdle = h.Resident()
	}
	c.unload()
	return fits
}

func (c *Collector) unload() {
	if c.Unloader != nil {
		c.Unloader.Unload()
	}
}

// Objects yields the objects of the old space that are not known to be dead.
func (c *Collector) Objects(yield func(layout.Ref) bool) {
	c.interrupt()
	defer c.resume()
	for r := range c.walk(c.heap.Old) {
		if !c.heap.IsFiller(r) && !yield(r) {
			return
		}
	}
}

// walk yields the objects and fillers of a space.
func (c *Collector) walk(space heap.Space) iter.Seq[layout.Ref] {
	return func(yield func(layout.Ref) bool) {
		end := c.mem.RefAt(space.Top)
		for r := c.sweep.skipDead(c.mem.RefAt(space.Start), end); r < end && yield(r); {
			r = c.sweep.skipDead(r+layout.Ref(c.mem.SizeOf(r)>>layout.RefShift), end)
		}
	}
}

// HasGrown reports whether the heap takes enough more than after the last idle collection to be worth another.
func (c *Collector) HasGrown() bool {
	const worthwhile = 16 << 20
	return c.heap.Resident() > c.residentIdle+worthwhile
}

func (c *Collector) timed(start time.Time, cause string, collect func() extent) {
	before := c.heap.Usage()
	done, stats := collect(), &c.Full
	if done == youngOnly {
		stats = &c.Young
	}
	pause, after := time.Since(start), c.heap.Usage()
	*stats = Stats{stats.Count + 1, stats.Time + pause, Record{start, pause, before, after}}
	c.Peak.Eden, c.Peak.Survivor, c.Peak.Old = max(c.Peak.Eden, before.Eden), max(c.Peak.Survivor, before.Survivor), max(c.Peak.Old, before.Old)
	if c.events.Wants(event.KindCollection) {
		c.events.Emit(event.Collection{ID: c.Young.Count + c.Full.Count - 1, Full: done != youngOnly, Remark: done == endOfCycle, Cause: cause,
			Before: before.Used(), After: after.Used(), Capacity: after.Capacity(), Pause: pause})
	}
	if c.verify {
		c.check()
	}
}

func (c *Collector) visitRoots(visit func(*layout.Ref)) {
	cells := c.heap.Cells.All()
	for i := range cells {
		if cells[i] != 0 {
			visit(&cells[i])
		}
	}
	c.roots.VisitRoots(visit)
}
