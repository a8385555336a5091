// Package gc is the garbage collector. It is precise and generational, and its only barrier is a card mark.
//
// Each of its parts opens with its algorithm:
//
//	scavenge.go     a young collection evacuates eden and a survivor space
//	roots.go        workers share the threads' stacks
//	cards.go        the card table gives a young collection its remembered set
//	copies.go       a long copy of references dirties only the cards that it must
//	compact.go      a full collection is a mark-compact of the old space, in one pause
//	cycle.go        a cycle marks a large old space concurrently, by incremental update
//	sweep.go        and then sweeps it concurrently
//	demand.go       a thread demands a cycle, and waits for its end
//	mark.go         the marker, which both use
//	marking.go      the roots of a marking, and class unloading
//	references.go   java.lang.ref
//	pins.go         the arrays that native code is using, which stay in place
//	sizes.go        the sizes of the generations, and the choice between compaction and a cycle
//	gang.go         parallel work
//
// Collect runs at a safepoint, and first stops the background goroutine. The invariants:
//   - Outside a collection, each reference from the old space to the young generation lies in an object that has a
//     dirty card.
//   - A root is visited once per phase, since compaction cannot tell a moved reference from an unmoved one.
//   - A young collection cannot fail: the old space has committed room for all that it promotes.
package gc

import (
	"iter"
	"time"

	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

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

	residentIdle      uint64
	helpers           int  // goroutines that may work beside the collecting thread
	concurrentHelpers int  // and beside the background
	oversubscribed    bool // a pause may have more workers than there are processors
	cyclesALot        bool // cycles follow each other however small the heap is

	background background
	cycle      *cycle // nil unless the old space is being marked
	sweep      sweep
	markings   markings

	pinned     []layout.Ref // during a pause, by address
	remembered rememberedSet
	spareWork  []layout.Ref // kept between young collections
	discovered []layout.Ref // the references whose referents are yet to be kept or cleared
}

// New returns the collector of h.
func New(h *heap.Heap, roots Roots, options *flags.Options, events *event.Stream) *Collector {
	parallel, concurrent := options.GCWorkers()
	c := &Collector{
		Pending:    h.Cells.New(0),
		heap:       h,
		mem:        h.Mem,
		roots:      roots,
		events:     events,
		verify:     options.ScavengeALot || options.FullGCALot,
		cyclesALot: options.ScavengeALot,
		soft:       softPolicy{millisPerMegabyte: int64(options.SoftRefLRUPolicyMSPerMB), ticked: time.Now()},
	}
	c.helpers, c.concurrentHelpers = parallel-1, concurrent-1
	c.oversubscribed = parallel > options.Parallelism()
	c.background.rested.L = &c.background.mu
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
	Young      Depth = iota
	Unloading        // a full collection of a small heap; otherwise a young one that starts a cycle or hurries it on
	Concurrent       // a full collection of a small heap; otherwise a young one that demands a cycle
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
	c.takePins()
	large := uint64(0) // the size of an object that is waiting for room in the old space
	if c.heap.IsLarge(need) {
		large = need
	}
	if depth == Concurrent {
		c.markings.demand()
	}
	if c.startsYoung(depth) {
		before := c.heap.Usage()
		kind := c.collectYoung(large, depth == Unloading)
		c.endPause(kind, cause, start, before)
		if c.heap.HasRoom(large) {
			return true
		}
		start = time.Now()
	}
	before := c.heap.Usage()
	fits := c.collectFull(depth, large)
	c.endPause(fullPause, cause, start, before)
	return fits
}

// startsYoung reports whether a collection of that depth is a young one, unless it then finds no room.
func (c *Collector) startsYoung(depth Depth) bool {
	switch depth {
	case Unloading:
		return c.cycle != nil || c.sizes.usesCycles(c.heap)
	case Concurrent:
		return c.cycle != nil || c.cyclesALot || !c.sizes.isQuick
	}
	return depth == Young
}

// collectYoung also does the pause's share of a cycle, and lets the old space grow as far as that allows.
func (c *Collector) collectYoung(large uint64, urgent bool) pauseKind {
	h := c.heap
	start := time.Now()
	c.sweepUntil(c.helpers, c.hasSweptForPromotion)
	marksRoots := c.mustMarkRoots(large, urgent)
	survived := c.scavenge(marksRoots)
	c.sizes.afterYoung(h, start, survived)
	c.divide(large)
	h.EmptyEden(c.sizes.cappedEden(h, h.Extent()), 0)

	complete := false
	if c.cycle != nil {
		complete = c.advanceCycle(marksRoots, urgent, time.Since(start), large)
	} else if marksRoots {
		complete = c.startCycle()
	}
	kind := youngPause
	if complete {
		c.endCycle(large)
		kind = remarkPause
	}
	h.OldLimit = c.sizes.oldLimit(h, c.cycle != nil, large)
	if h.NeedsItsHoles() {
		c.sweepUntil(c.helpers, func() bool { return false })
	} else if large > 0 {
		c.sweepUntil(c.helpers, func() bool { return h.HasHole(large) })
	}
	return kind
}

// divide follows a scavenge, and moves the boundary between the generations if one of them needs more addresses.
func (c *Collector) divide(large uint64) {
	h, wanted := c.heap, c.sizes.wantedEden()
	if !h.NeedsDividing(wanted, large) {
		return
	}
	if h.Survivors[0].Used() > 0 {
		c.scavenge(true)
	}
	h.Divide(wanted, large)
	if c.cycle != nil {
		c.cycle.marks = newMarks(h) // they tell old from young by the boundary
	}
}

// hasSweptForPromotion reports whether the holes can take twice what the last young collection copied.
func (c *Collector) hasSweptForPromotion() bool {
	return c.sizes.live+c.sweep.freed >= c.heap.Occupied+2*c.sizes.last.copied()
}

func (c *Collector) collectFull(depth Depth, large uint64) (fits bool) {
	h := c.heap
	c.scavenge(true)
	c.abandonCycle()
	live, gaps := c.compact(depth == LastDitch)
	if depth == Idle {
		c.sizes.resetEden()
		c.remembered, c.spareWork = rememberedSet{}, nil
	}
	fits = live.bytes+h.IslandBytes()+large <= h.OldReach
	if !fits {
		large = 0
	}
	c.sizes.afterMarking(h, live, h.IslandBytes()+large)
	c.resetOld(live.bytes, gaps)
	c.divide(large)
	h.OldLimit = c.sizes.oldLimit(h, false, large)
	atTop := large
	if h.HasHole(large) {
		atTop = 0
	}
	if !h.EmptyEden(c.sizes.cappedEden(h, h.Occupied+large), atTop) || large > 0 && !h.HasRoom(large) {
		fits = false
	}
	if depth == Idle {
		h.ReleaseUnused()
		c.residentIdle = h.Resident()
	}
	c.unload()
	return fits
}

// resetOld follows a compaction.
func (c *Collector) resetOld(live uint64, gaps []heap.Buffer) {
	h := c.heap
	top := h.Old.Start + layout.Addr(live)
	for _, gap := range gaps {
		top += gap.Room()
	}
	h.ResetOld(top, live, c.sizes.goal)
	for _, gap := range gaps {
		h.FreeGap(gap)
	}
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
		r := c.sweep.skipDead(c.mem.RefAt(space.Start), end)
		for r < end && yield(r) {
			r = c.sweep.skipDead(r+words(c.mem.SizeOf(r)), end)
		}
	}
}

// HasGrown reports whether the heap takes enough more than after the last idle collection to be worth another.
func (c *Collector) HasGrown() bool {
	const worthwhile = 16 << 20
	return c.heap.Resident() > c.residentIdle+worthwhile
}
