// Package gc is the collector: copying for the young generation, mark and compact for the old.
//
// Every entry point runs while the world is stopped. The invariants:
//   - Outside a collection, each reference from the old space to the young one lies in a dirty card's object.
//   - A root is visited once per phase, since compaction cannot tell a moved reference from an unmoved one.
//   - A young collection cannot fail: the old space's reservation has room for all that it promotes.
package gc

import (
	"cmp"
	"runtime"
	"time"

	"github.com/moka/moka/internal/event"
	"github.com/moka/moka/internal/flags"
	"github.com/moka/moka/internal/heap"
	"github.com/moka/moka/internal/layout"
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
	Pending     layout.Cell
	Young, Full Stats
	// Peak holds the most that each space has held at the start of a collection.
	Peak heap.Usage

	heap   *heap.Heap
	mem    layout.Memory
	roots  Roots
	events *event.Stream
	verify bool
	sizes  sizes

	fillers      fillers
	residentIdle uint64
	helpers      int // goroutines that may work beside the collecting thread

	spareWork  []layout.Ref // kept between young collections
	spareCards []uint32
	discovered []layout.Ref // the references whose referents await judgement
}

// mostWorkers bounds the default number of workers: more are held back by memory and by sharing.
const mostWorkers = 8

// New returns the collector of h.
func New(h *heap.Heap, roots Roots, options *flags.Options, events *event.Stream) *Collector {
	c := &Collector{heap: h, mem: h.Mem, roots: roots, events: events, Pending: h.Cells.New(0)}
	c.verify = options.ScavengeALot || options.FullGCALot
	c.helpers = min(cmp.Or(options.ParallelGCThreads, min(options.ActiveProcessorCount, mostWorkers)), runtime.GOMAXPROCS(0)) - 1
	c.makeFillers()
	c.sizes.init(h, options)
	return c
}

// Depth is how hard a collection tries.
type Depth uint8

// The depths. A young collection goes on to a full one if the old space is then past its limit.
const (
	Young Depth = iota
	Full
	Idle      // a full collection that gives back all the memory it can
	LastDitch // a full collection that clears soft references
)

// Collect collects the heap, and reports whether an object of need bytes then fits.
func (c *Collector) Collect(depth Depth, cause string, need uint64) bool {
	h := c.heap
	large := uint64(0)
	if h.IsLarge(need) {
		large = need
	}
	if depth == Young {
		c.timed(&c.Young, cause, func() {
			start := time.Now()
			filled := h.Eden.Used() + h.Survivors[0].Used()
			survived := c.scavenge(false)
			h.EmptyEden(c.sizes.afterYoung(h, start, filled, survived))
		})
		if h.Old.Top+layout.Addr(large) <= h.OldLimit {
			return true
		}
	}
	fits := false
	c.timed(&c.Full, cause, func() {
		c.scavenge(true)
		top := c.compact(depth == LastDitch)
		if depth == Idle {
			c.sizes.rest()
		}
		var limit, eden uint64
		limit, eden, fits = c.sizes.afterFull(h, uint64(top-h.Old.Start), large)
		h.ShrinkOld(top, h.Old.Start+layout.Addr(limit))
		if h.EmptyEden(eden); depth == Idle {
			h.ReleaseUnused()
			c.residentIdle = h.Resident()
		}
		if c.Unloader != nil {
			c.Unloader.Unload()
		}
	})
	return fits
}

// HasGrown reports whether the heap takes enough more than after the last idle collection to be worth another.
func (c *Collector) HasGrown() bool {
	const worthwhile = 16 << 20
	return c.heap.Resident() > c.residentIdle+worthwhile
}

func (c *Collector) timed(stats *Stats, cause string, collect func()) {
	start, before := time.Now(), c.heap.Usage()
	collect()
	pause, after := time.Since(start), c.heap.Usage()
	*stats = Stats{stats.Count + 1, stats.Time + pause, Record{start, pause, before, after}}
	c.Peak.Eden, c.Peak.Survivor, c.Peak.Old = max(c.Peak.Eden, before.Eden), max(c.Peak.Survivor, before.Survivor), max(c.Peak.Old, before.Old)
	if c.events.Wants(event.KindCollection) {
		c.events.Emit(event.Collection{ID: c.Young.Count + c.Full.Count - 1, Full: stats == &c.Full, Cause: cause,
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

// cards returns the old space's cards, up to the one that holds end.
func (c *Collector) cards(end layout.Addr) []byte {
	n := layout.AlignUp(end-c.heap.Old.Start, cardSize) >> layout.CardShift
	return c.mem.At(layout.CardsStart + layout.HeapStart>>layout.CardShift).Bytes(int(n))
}

const cardSize = 1 << layout.CardShift
