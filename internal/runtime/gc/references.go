package gc

import (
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
	// survivor returns where r's object is, or null if it has not been reached.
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

// processShapes keeps or clears the discovered references whose shape is from first to last.
func (c *Collector) processShapes(t tracer, first, last layout.Shape) {
	mem, fields := c.mem, c.References
	var revived []layout.Addr
	rest := c.discovered[:0]
	for _, r := range c.discovered {
		shape := mem.Class(mem.ClassOf(r)).Shape
		if shape < first || shape > last {
			rest = append(rest, r)
			continue
		}
		referent := mem.Field(r, fields.Referent)
		// A marking that ran beside the program may have found the reference twice, or before it was cleared.
		if *referent.Ref() == 0 || !c.isWeak(mem.Object(r), shape, true) {
			continue
		}
		if alive := t.survivor(*referent.Ref()); alive != 0 {
			mem.StoreRef(referent, alive)
			continue
		}
		if shape == layout.FinalInstance {
			mem.StoreRef(mem.Field(r, fields.Next), r)
			revived = append(revived, referent)
		} else {
			*referent.Ref() = 0
		}
		pending := mem.Cell(c.Pending)
		mem.StoreRef(mem.Field(r, fields.Discovered), *pending)
		*pending = r
	}
	c.discovered = rest
	for _, referent := range revived {
		t.keep(referent)
	}
}
