package gc

import (
	"fmt"

	"github.com/moka/moka/internal/heap"
	"github.com/moka/moka/internal/layout"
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
		return class%layout.BlockAlign == 0 && class-layout.MetaStart < h.Meta.Used()
	}
	c.visitRoots(func(root *layout.Ref) {
		if !valid(*root) {
			panic(fmt.Sprintf("heap check: the root at %p holds %#x, which is no object", root, *root))
		}
	})
	cards := c.cards(h.Old.Top)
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
		for object = space.Start; object < space.Top; {
			class, size := eachSlot(mem, object, checkSlot)
			if isReference(class) {
				checkSlot(object + layout.Addr(c.References.Referent))
			}
			object += size
		}
	}
}
