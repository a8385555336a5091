package ccall

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
)

// An array in a critical region is pinned: collections go ahead, and leave it where it is. A pin is the address that
// C has been given.

// Pin opens a critical region on an array of primitives, and returns the address of its first element.
func (e *Env) Pin(array layout.Ref) layout.Addr {
	elements := e.Mem.Element(array, e.ClassOf(array).Element.Kind, 0)
	if b := e.block; b.PinCount < layout.MaxPins {
		b.Pins[b.PinCount] = elements
		b.PinCount++
	} else {
		e.morePins = append(e.morePins, elements)
	}
	return elements
}

// Unpin closes a critical region, and reports whether there was one.
func (e *Env) Unpin(elements layout.Addr) bool {
	b := e.block
	if i := slices.Index(b.Pins[:b.PinCount], elements); i >= 0 {
		b.PinCount--
		b.Pins[i] = b.Pins[b.PinCount]
		return true
	}
	i := slices.Index(e.morePins, elements)
	if i >= 0 {
		e.morePins = slices.Delete(e.morePins, i, i+1)
	}
	return i >= 0
}

// InCriticalRegion reports whether the thread has a pin.
func (e *Env) InCriticalRegion() bool { return e.block.PinCount > 0 || len(e.morePins) > 0 }

// Pinned returns the arrays that must not move. The world is stopped, but C may be closing regions.
func (r *Runtime) Pinned() (arrays []layout.Ref) {
	arrayAt := func(elements layout.Addr) layout.Ref {
		return r.VM.Mem.RefAt(elements - layout.Addr(layout.ArrayBase(layout.Byte))) // which rounds any padding away
	}
	for _, e := range r.envs {
		for i := range layout.AddrOf(&e.block.PinCount).Atomic64().Load() {
			arrays = append(arrays, arrayAt(layout.Addr(layout.AddrOf(&e.block.Pins[i]).Atomic64().Load())))
		}
		for _, elements := range e.morePins {
			arrays = append(arrays, arrayAt(elements))
		}
	}
	return arrays
}
