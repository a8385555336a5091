package jit

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Access is what the name of one of Unsafe's accessors says: an operation, a type and an order, as in getIntAcquire.
// The arguments are the Unsafe, an object or null, a long offset, and the operation's values.
type Access struct {
	Verb  Verb
	Kind  layout.Kind
	Order AccessOrder
}

// Verb is the operation of an Access.
type Verb uint8

// The operations. Those after Put are atomic and volatile, on an int, a long or a reference.
const (
	Get Verb = iota
	Put
	GetAndAdd
	GetAndSet
	CompareAndSet
	CompareAndExchange
)

// AccessOrder is the memory order of an Access.
type AccessOrder uint8

// The orders.
const (
	PlainAccess AccessOrder = iota
	OpaqueAccess
	AcquireAccess
	ReleaseAccess
	VolatileAccess
)

// UnsafeAccess reports whether m is one of the accessors of jdk.internal.misc.Unsafe that compilers expand.
// The atomics on narrow types are not: they are written in Java, on top of these.
func UnsafeAccess(m *class.Method) (Access, bool) {
	access := func(verb Verb, order AccessOrder) (Access, bool) { return Access{verb, m.AccessedKind(), order}, true }
	switch m.Binding(binding.Intrinsic) {
	case binding.UnsafeGet:
		return access(Get, PlainAccess)
	case binding.UnsafeGetOpaque:
		return access(Get, OpaqueAccess)
	case binding.UnsafeGetAcquire:
		return access(Get, AcquireAccess)
	case binding.UnsafeGetVolatile:
		return access(Get, VolatileAccess)
	case binding.UnsafePut:
		return access(Put, PlainAccess)
	case binding.UnsafePutOpaque:
		return access(Put, OpaqueAccess)
	case binding.UnsafePutRelease:
		return access(Put, ReleaseAccess)
	case binding.UnsafePutVolatile:
		return access(Put, VolatileAccess)
	case binding.UnsafeGetAndAdd:
		return access(GetAndAdd, VolatileAccess)
	case binding.UnsafeGetAndSet:
		return access(GetAndSet, VolatileAccess)
	case binding.UnsafeCompareAndSet:
		return access(CompareAndSet, VolatileAccess)
	case binding.UnsafeCompareAndExchange:
		return access(CompareAndExchange, VolatileAccess)
	}
	return Access{}, false
}
