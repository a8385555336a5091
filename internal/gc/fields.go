package gc

import (
	"math/bits"

	"github.com/moka/moka/internal/layout"
)

// eachSlot passes the address of each reference in the object at a to visit, a referent apart, and
// returns the object's class and size.
func eachSlot(mem layout.Memory, a layout.Addr, visit func(layout.Addr)) (*layout.Class, layout.Addr) {
	class := mem.Class(*(a + layout.ClassOffset).Offset())
	if class.Shape.IsArray() {
		length := int(*(a + layout.LengthOffset).Int32())
		if class.Shape == layout.ReferenceArray {
			for slot, end := a+elements, a+elements+4*layout.Addr(length); slot < end; slot += 4 {
				visit(slot)
			}
		}
		return class, layout.Addr(class.ArraySize(length))
	}
	for refs := class.RefMap; refs != 0; refs &= refs - 1 {
		visit(a + layout.HeaderSize + 4*layout.Addr(bits.TrailingZeros64(refs)))
	}
	if class.MoreRefs != 0 {
		for at := mem.At(class.MoreRefs); *at.Uint32() != 0; at += 4 {
			visit(a + layout.Addr(*at.Uint32()))
		}
	}
	return class, layout.Addr(class.Size)
}

// elements is the offset of a reference array's first element.
const elements = 12

func isReference(class *layout.Class) bool {
	return class.Shape != layout.Instance && !class.Shape.IsArray()
}
