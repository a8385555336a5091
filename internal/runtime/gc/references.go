package gc

import (
	"cmp"
	"slices"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// Tracing does not follow the referent of a java.lang.ref.Reference. It discovers the reference: it adds it to a list,
// which is processed once all that is strongly reachable has been found.
//
//  1. A soft or weak reference whose referent has not been reached is cleared.
//  2. A final reference whose referent has not been reached keeps it for its finalizer, and all that it refers to.
//  3. A phantom reference whose referent has still not been reached is cleared.
//
// Each of them then joins the pending list, for the JDK's reference handler. So a weak reference to a finalizable
// object is cleared before the finalizer runs, and a phantom one only in a later collection.
//
// Workers share each step by batches of the list. The invariants:
//   - Nothing is traced during a step, so all agree on what has been reached.
//   - A marking that ran beside the program may have found a reference twice. The worker that swaps its referent, or
//     the next field of a final one, is the one that makes it pending.

// ReferenceFields holds the offsets of the fields of java.lang.ref.Reference and SoftReference.
type ReferenceFields struct {
	Referent, Next, Discovered uint32
	Timestamp                  uint32        // the clock when a soft reference was last read
	Clock                      layout.Offset // a static field in milliseconds, which the collector advances
}

// softPolicy clears the soft references that have gone unread for a time in proportion to the free heap.
type softPolicy struct {
	millisPerMegabyte int64
	ticked            time.Time // when the clock was last advanced
	oldest            int64     // the least timestamp of a reference that keeps its referent
}

// ageSoftReferences follows a collection.
func (c *Collector) ageSoftReferences() {
	if c.References.Clock == 0 {
		return
	}
	clock := c.mem.At(c.References.Clock).Int64()
	elapsed := time.Since(c.soft.ticked).Truncate(time.Millisecond)
	*clock += elapsed.Milliseconds()
	c.soft.ticked = c.soft.ticked.Add(elapsed)
	free := c.heap.Max - min(c.heap.Max, c.heap.Occupied)
	c.soft.oldest = *clock - int64(free>>20)*c.soft.millisPerMegabyte
}

// tracer is a collection that has found everything strongly reachable.
type tracer interface {
	// survivor returns where r's object is, or null if it has not been reached. Several workers may call it.
	survivor(r layout.Ref) layout.Ref
	// keep reaches the object at slot, and drain all that it refers to.
	keep(slot layout.Addr)
	drain()
}

// isWeak reports whether the reference object does not keep its referent alive in this collection.
func (c *Collector) isWeak(object layout.Addr, shape layout.Shape, clearSoft bool) bool {
	switch shape {
	case layout.SoftInstance:
		return clearSoft || *(object + layout.Addr(c.References.Timestamp)).Int64() < c.soft.oldest
	case layout.FinalInstance: // once its referent awaits finalization, it holds it strongly
		return *(object + layout.Addr(c.References.Next)).Ref() == 0
	}
	return true
}

// processReferences clears the discovered references in the order that java.lang.ref specifies.
func (c *Collector) processReferences(t tracer) {
	c.processShapes(t, layout.SoftInstance, layout.WeakInstance)
	c.processShapes(t, layout.FinalInstance, layout.FinalInstance)
	t.drain()
	for len(c.discovered) > 0 { // finalizable objects may have brought more references
		c.processShapes(t, layout.SoftInstance, layout.PhantomInstance)
		t.drain()
	}
}

// A referenceBatch is what has come of a part of the discovered references.
type referenceBatch struct {
	rest           []layout.Ref  // those of other shapes
	revived        []layout.Addr // the referents that await finalization
	newest, oldest layout.Ref    // the ends of the chain of those that are now pending
}

// processShapes keeps or clears the discovered references whose shape is from first to last.
func (c *Collector) processShapes(t tracer, first, last layout.Shape) {
	const batchSize, batchesPerHelper = 2 << 10, 4
	if len(c.discovered) == 0 {
		return
	}
	parts := slices.Collect(slices.Chunk(c.discovered, batchSize))
	batches := make([]referenceBatch, len(parts))
	inParallel(min(c.helpers, len(parts)/batchesPerHelper), len(parts), func(i int) {
		batches[i] = c.processBatch(t, parts[i], first, last)
	})
	c.discovered = c.discovered[:0]
	pending := c.mem.Cell(c.Pending)
	for _, b := range batches {
		c.discovered = append(c.discovered, b.rest...)
		if b.oldest != 0 {
			c.mem.StoreRef(c.mem.Field(b.oldest, c.References.Discovered), *pending)
			*pending = b.newest
		}
		for _, referent := range b.revived {
			t.keep(referent)
		}
	}
}

func (c *Collector) processBatch(t tracer, references []layout.Ref, first, last layout.Shape) referenceBatch {
	mem := c.mem
	b := referenceBatch{rest: references[:0]}
	for _, r := range references {
		shape := mem.Class(mem.ClassOf(r)).Shape
		if shape < first || shape > last {
			b.rest = append(b.rest, r)
			continue
		}
		if !c.keepOrClear(t, r, shape) {
			continue
		}
		if shape == layout.FinalInstance {
			b.revived = append(b.revived, mem.Field(r, c.References.Referent))
		}
		mem.StoreRef(mem.Field(r, c.References.Discovered), b.newest)
		b.newest, b.oldest = r, cmp.Or(b.oldest, r)
	}
	return b
}

// keepOrClear deals with the referent of a discovered reference, and reports whether that is to become pending.
func (c *Collector) keepOrClear(t tracer, r layout.Ref, shape layout.Shape) bool {
	mem := c.mem
	slot := mem.Field(r, c.References.Referent)
	referent := *slot.Ref()
	if referent == 0 || !c.isWeak(mem.Object(r), shape, true) {
		return false // the program has cleared it since, or it was found twice
	}
	if alive := t.survivor(referent); alive != 0 {
		mem.StoreRef(slot, alive)
		return false
	}
	if shape != layout.FinalInstance {
		return slot.Atomic32().CompareAndSwap(uint32(referent), 0)
	}
	next := mem.Field(r, c.References.Next)
	mem.MarkCard(next)
	return next.Atomic32().CompareAndSwap(0, uint32(r))
}
