package jit

import (
	"strings"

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

var accessVerbs = [...]struct {
	name string
	verb Verb
}{
	{"getAndAdd", GetAndAdd}, {"getAndSet", GetAndSet}, {"get", Get}, {"put", Put},
	{"compareAndSet", CompareAndSet}, {"weakCompareAndSet", CompareAndSet}, {"compareAndExchange", CompareAndExchange},
}

var accessTypes = [...]struct {
	name string
	kind layout.Kind
}{
	{"Reference", layout.Reference}, {"Int", layout.Int}, {"Long", layout.Long}, {"Boolean", layout.Boolean}, {"Byte", layout.Byte},
	{"Short", layout.Short}, {"Char", layout.Char}, {"Float", layout.Float}, {"Double", layout.Double},
}

// UnsafeAccess reports whether m, a method of jdk.internal.misc.Unsafe, is an accessor that compilers expand.
func UnsafeAccess(m *class.Method) (a Access, ok bool) {
	if !m.Hints().Has(class.IntrinsicCandidate) || !strings.HasPrefix(m.Descriptor, "(Ljava/lang/Object;J") {
		return a, false
	}
	name := m.Name
	for _, v := range accessVerbs {
		name, ok = strings.CutPrefix(name, v.name)
		if ok {
			a.Verb = v.verb
			break
		}
	}
	for _, t := range accessTypes {
		if rest, found := strings.CutPrefix(name, t.name); found {
			name, a.Kind = rest, t.kind
			break
		}
	}
	if !ok || a.Kind == 0 {
		return a, false
	}
	if a.Verb > Put {
		// The narrower atomics are written in Java, on top of these.
		a.Order = VolatileAccess
		return a, a.Kind == layout.Int || a.Kind == layout.Long || a.Kind == layout.Reference
	}
	switch name {
	case "Volatile":
		a.Order = VolatileAccess
	case "Acquire":
		a.Order = AcquireAccess
	case "Release":
		a.Order = ReleaseAccess
	case "Opaque":
		a.Order = OpaqueAccess
	}
	return a, true
}
