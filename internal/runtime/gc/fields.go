package gc

import (
	"math/bits"

	"github.com/moka/moka/internal/runtime/layout"
)

// eachSlot passes the address of each reference in the object at a to visit, a referent apart, and
// returns the object's class and size.
func eachSlot(mem layout.Memory, a layout.Addr, visit func(layout.Addr)) (*layout.Class, layout.Addr) {
	class := mem.Class(*(a + layout.ClassOffset).Offset())
	if class.Shape.IsArray() {
		length := int(*(a + layout.LengthOffset).Int32())
		if class.Shape == layout.ReferenceArray {
			end := a + elements + layout.RefSize*layout.Addr(length)
			for slot := a + elements; slot < end; slot += layout.RefSize {
				visit(slot)
			}
		}
		return class, layout.Addr(class.ArraySize(length))
	}
	for refs := class.RefMap; refs != 0; refs &= refs - 1 {
		visit(firstSlot(a, refs))
	}
	if class.MoreRefs != 0 {
		for at := mem.At(class.MoreRefs); *at.Uint32() != 0; at += 4 {
			visit(a + layout.Addr(*at.Uint32()))
		}
	}
	return class, layout.Addr(class.Size)
}

// eachReference is eachSlot with the referent. It returns the object's size.
func (c *Collector) eachReference(a layout.Addr, visit func(layout.Addr)) layout.Addr {
	class, size := eachSlot(c.mem, a, visit)
	if isReference(class) {
		visit(a + layout.Addr(c.References.Referent))
	}
	return size
}

// elements is the offset of a reference array's first element.
const elements = 12

// elementsOf returns the range of the slots of a reference array.
func elementsOf(mem layout.Memory, array layout.Ref) (start, end layout.Addr) {
	start = mem.Field(array, elements)
	return start, start + layout.RefSize*layout.Addr(mem.Length(array))
}

// words converts a size in bytes to the distance between two references.
func words(bytes uint64) layout.Ref { return layout.Ref(bytes >> layout.RefShift) }

// isReference reports whether the class is java.lang.ref.Reference or one of its subclasses.
func isReference(class *layout.Class) bool {
	return class.Shape != layout.Instance && !class.Shape.IsArray()
}

// isPlain reports whether RefMap lists all the references of the class's objects. Most are plain, and
// hot loops spare those the indirect calls of eachSlot.
func isPlain(class *layout.Class) bool { return class.Shape == layout.Instance && class.MoreRefs == 0 }

// firstSlot returns the slot of a plain object that the lowest bit of refs stands for.
func firstSlot(object layout.Addr, refs uint64) layout.Addr {
	return object + layout.HeaderSize + layout.RefSize*layout.Addr(bits.TrailingZeros64(refs))
}
