package rt

import (
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Signature is the kind of a method's result, and then of each argument.
type Signature []layout.Kind

// Result returns the kind of the result.
func (s Signature) Result() layout.Kind { return s[0] }

// Params returns the kind of each argument, the receiver first.
func (s Signature) Params() []layout.Kind { return s[1:] }

// Signature returns m's signature, which it parses once.
func (vm *VM) Signature(m *class.Method) Signature {
	stored := layout.Offset(atomic.LoadUint32((*uint32)(&vm.Mem.Method(m.Offset).Signature)))
	if stored == 0 {
		stored = vm.storeSignature(m)
	}
	at := vm.Mem.At(stored)
	return layout.Slice[layout.Kind](at+1, int(*at.Uint8())+1)
}

// storeSignature writes a byte with the number of arguments, and then the Signature.
func (vm *VM) storeSignature(m *class.Method) layout.Offset {
	kinds := append(make([]layout.Kind, 0, 16), 0, m.Result())
	for k := range m.Params() {
		kinds = append(kinds, k)
	}
	kinds[0] = layout.Kind(len(kinds) - 2)
	at := m.Class.Alloc(len(kinds), 1)
	copy(layout.Slice[layout.Kind](vm.Mem.At(at), len(kinds)), kinds)
	layout.AddrOf(&m.Block().Signature).Atomic32().Store(uint32(at))
	return at
}
