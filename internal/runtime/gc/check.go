package gc

import (
	"fmt"

	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// check panics unless the heap is sound. It runs after a collection, when eden is empty.
func (c *Collector) check() {
	h, mem := c.heap, c.mem
	within := func(s heap.Space, r layout.Ref) bool { return mem.Object(r) >= s.Start && mem.Object(r) < s.Top }
	valid := func(r layout.Ref) bool {
		if mem.Object(r) < h.Old.Start {
			return r == 0 || mem.Object(r) == mem.At(layout.GlobalsStart)
		}
		if !within(h.Old, r) && !within(h.Survivors[0], r) {
			return false
		}
		class := uint64(mem.ClassOf(r))
		return class%layout.BlockAlign == 0 && class-layout.MetaStart < h.Meta.Used() && !h.IsFiller(r) && !c.sweep.isDead(r)
	}
	c.visitRoots(func(root *layout.Ref) {
		if !valid(*root) {
			panic(fmt.Sprintf("heap check: the root at %p holds %#x, which is no object", root, *root))
		}
	})
	cards := c.cards()
	dirty := func(a layout.Addr) bool { return cards[(a-h.Old.Start)>>layout.CardShift] != 0 }
	var object layout.Addr
	checkSlot := func(slot layout.Addr) {
		r := *slot.Ref()
		if !valid(r) {
			panic(fmt.Sprintf("heap check: offset %d of an object of class block %#x holds %#x, which is no object",
				slot-object, mem.ClassOf(mem.RefAt(object)), r))
		}
		if object < h.Old.Top && mem.Object(r) >= h.Old.End && !dirty(slot) && !dirty(object) {
			panic(fmt.Sprintf("heap check: the old slot %#x refers to a young object from a clean card", slot))
		}
	}
	for _, space := range [...]heap.Space{h.Old, h.Survivors[0]} {
		for r := range c.walk(space) {
			object = mem.Object(r)
			size := c.eachReference(object, checkSlot)
			for at := cardOf(r + cardWords - 1); object < h.Old.Top && mem.Object(at.start()) < object+size; at++ {
				if c.covering(at) != r {
					panic(fmt.Sprintf("heap check: the object %#x covers the card %#x, for which the table has %#x", r, at, c.covering(at)))
				}
			}
		}
	}
}

// check panics unless the marks are complete. The young generation is empty.
func (y *cycle) check() {
	y.visitRoots(func(root *layout.Ref) {
		if y.lacks(*root) {
			panic(fmt.Sprintf("heap check: the root at %p holds %#x, which is not marked", root, *root))
		}
	})
	var bytes uint64
	for r := range y.walk(y.heap.Old) {
		if !y.has(r) {
			continue
		}
		block := y.mem.ClassOf(r)
		if class := y.mem.Class(block); class.Flags&layout.ClassUnloadable != 0 && *y.mem.Cell(class.Mirror) == 0 {
			panic(fmt.Sprintf("heap check: the class block %#x is to be unloaded, and has a marked object", block))
		}
		bytes += uint64(y.eachReference(y.mem.Object(r), func(slot layout.Addr) {
			if y.lacks(*slot.Ref()) {
				panic(fmt.Sprintf("heap check: offset %d of a marked object of class block %#x holds %#x, which is not marked",
					slot-y.mem.Object(r), block, *slot.Ref()))
			}
		}))
	}
	if bytes != y.marked.bytes {
		panic(fmt.Sprintf("heap check: %d bytes are marked, and %d were counted", bytes, y.marked.bytes))
	}
}
