package rt

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// HasStackFor reports whether a new interpreted frame may reach down to an address. Under a method that the JDK
// marks as critical, such as one that takes a ReentrantLock, it may reach into the stack's reserve.
func (t *Thread) HasStackFor(lowest layout.Addr) bool {
	return lowest >= t.Block.StackLimit || t.mayUseReserve(lowest)
}

func (t *Thread) mayUseReserve(lowest layout.Addr) bool {
	if lowest < t.Block.StackLimit-layout.StackReserve {
		return false
	}
	searched := 0
	for f := range t.Frames {
		if f.Method.Hints().Has(class.ReservedStack) {
			return true
		}
		searched++
		if searched > int(layout.StackReserve/layout.FrameSize) { // more than the reserve could hold
			break
		}
	}
	return false
}
