package gc

import (
	"fmt"

	"github.com/moka/moka/internal/runtime/layout"
)

// This file verifies the heap under the stress modes. Each check panics at the first fault.

func checkFailed(format string, args ...any) { panic("heap check: " + fmt.Sprintf(format, args...)) }

// check verifies every reference, the card table and heap.Covering. It runs after a collection, when eden is empty.
func (c *Collector) check() {
	c.visitRoots(func(root *layout.Ref) {
		if !c.isValid(*root) {
			checkFailed("the root at %p holds %#x, which is no object", root, *root)
		}
	})
	for _, r := range c.pinned {
		if !c.isValid(r) || c.mem.Class(c.mem.ClassOf(r)).Shape != layout.PrimitiveArray {
			checkFailed("%#x is pinned, and is no array of primitives", r)
		}
	}
	for r := range c.walk(c.heap.Old) {
		size := c.checkSlots(r)
		c.checkCovering(r, r+words(uint64(size)))
	}
	for r := range c.walk(c.heap.Survivors[0]) {
		c.checkSlots(r)
	}
}

// isValid reports whether r is null, the base of the static fields, or what looks like a live object.
func (c *Collector) isValid(r layout.Ref) bool {
	h := c.heap
	object := c.mem.Object(r)
	if object < h.Old.Start {
		return r == 0 || object == c.mem.At(layout.GlobalsStart)
	}
	if !h.Old.Holds(object) && !h.Survivors[0].Holds(object) && !h.IsIsland(object) {
		return false
	}
	class := uint64(c.mem.ClassOf(r))
	hasClass := class%layout.BlockAlign == 0 && class-layout.MetaStart < h.Meta.Used()
	return hasClass && !h.IsFiller(r) && !c.sweep.isDead(r)
}

// checkSlots returns the object's size.
func (c *Collector) checkSlots(r layout.Ref) layout.Addr {
	object := c.mem.Object(r)
	isDirty := func(a layout.Addr) bool { return *c.mem.Card(a).Uint8() != 0 }
	return c.eachReference(object, func(slot layout.Addr) {
		target := *slot.Ref()
		if !c.isValid(target) {
			checkFailed("offset %d of an object of class block %#x holds %#x, which is no object",
				slot-object, c.mem.ClassOf(r), target)
		}
		oldToYoung := object < c.heap.Old.Top && c.mem.Object(target) >= c.heap.Old.End
		if oldToYoung && !isDirty(slot) && !isDirty(object) {
			checkFailed("the old slot %#x refers to a young object from a clean card", slot)
		}
	})
}

func (c *Collector) checkCovering(r, end layout.Ref) {
	for at := cardOf(r + cardWords - 1); at.start() < end; at++ {
		if c.covering(at) != r {
			checkFailed("the object %#x covers the card %#x, for which the table has %#x", r, at, c.covering(at))
		}
	}
}

// check verifies that the marks are complete. Only islands are young.
func (y *cycle) check() {
	y.visitRoots(func(root *layout.Ref) {
		if y.isUnmarked(*root) {
			checkFailed("the root at %p holds %#x, which is not marked", root, *root)
		}
	})
	var bytes uint64
	for r := range y.walk(y.heap.Old) {
		if y.isMarked(r) {
			bytes += uint64(y.checkMarked(r))
		}
	}
	if bytes != y.marked.bytes {
		checkFailed("%d bytes are marked, and %d were counted", bytes, y.marked.bytes)
	}
}

// checkMarked verifies that a marked object's class and all that it refers to survive. It returns the object's size.
func (y *cycle) checkMarked(r layout.Ref) layout.Addr {
	object := y.mem.Object(r)
	block := y.mem.ClassOf(r)
	if class := y.mem.Class(block); class.Flags&layout.ClassUnloadable != 0 && *y.mem.Cell(class.Mirror) == 0 {
		checkFailed("the class block %#x is to be unloaded, and has a marked object", block)
	}
	return y.eachReference(object, func(slot layout.Addr) {
		if y.isUnmarked(*slot.Ref()) {
			checkFailed("offset %d of a marked object of class block %#x holds %#x, which is not marked",
				slot-object, block, *slot.Ref())
		}
	})
}
