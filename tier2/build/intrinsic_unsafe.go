package build

import (
	"strings"

	"github.com/moka/moka/internal/class"
	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/tier2/ssa"
)

// unsafe expands the methods of jdk.internal.misc.Unsafe. Argument 0 is the instance.
func (x *expansion) unsafe() (*ssa.Value, bool) {
	switch x.callee.Name {
	case "loadFence":
		return x.fence(ssa.Acquire)
	case "storeFence", "storeStoreFence":
		return x.fence(ssa.Release)
	case "fullFence":
		return x.fence(ssa.Volatile)
	case "allocateInstance":
		c := x.constantClass(1)
		if c == nil || c.IsAbstract() || c.File == nil || c.Name == "java/lang/Class" || !x.view.IsInitialized(c) {
			return nil, false
		}
		return x.newInstance(c), true
	case "allocateUninitializedArray0":
		if c := x.constantClass(1); c != nil && c.IsPrimitive() {
			return x.newArrayOf(c, x.args[2])
		}
		return nil, false
	}
	a, ok := parseAccess(x.callee.Name)
	if !ok || !x.callee.Hints().Has(class.IntrinsicCandidate) || !strings.HasPrefix(x.callee.Descriptor, "(Ljava/lang/Object;J") {
		return nil, false
	}
	return x.access(a, x.args[1], x.args[2], x.args[3:]), true
}

func (x *expansion) fence(order ssa.Order) (*ssa.Value, bool) {
	x.block.Add(ssa.OpFence, ssa.Void).Order = order
	return nil, true
}

// access is what the name of one of Unsafe's accessors says: an operation, a type and an order, as in getIntAcquire.
type access struct {
	op    ssa.Op
	kind  layout.Kind
	order ssa.Order
}

var accessVerbs = [...]struct {
	name string
	op   ssa.Op
}{
	{"getAndAdd", ssa.OpGetAndAdd}, {"getAndSet", ssa.OpGetAndSet}, {"get", ssa.OpLoadRaw}, {"put", ssa.OpStoreRaw},
	{"compareAndSet", ssa.OpCompareAndSet}, {"weakCompareAndSet", ssa.OpCompareAndSet}, {"compareAndExchange", ssa.OpCompareAndExchange},
}

var accessTypes = [...]struct {
	name string
	kind layout.Kind
}{
	{"Reference", layout.Reference}, {"Int", layout.Int}, {"Long", layout.Long}, {"Boolean", layout.Boolean}, {"Byte", layout.Byte},
	{"Short", layout.Short}, {"Char", layout.Char}, {"Float", layout.Float}, {"Double", layout.Double},
}

func parseAccess(name string) (a access, ok bool) {
	for _, verb := range accessVerbs {
		if name, ok = strings.CutPrefix(name, verb.name); ok {
			a.op = verb.op
			break
		}
	}
	for _, t := range accessTypes {
		if rest, found := strings.CutPrefix(name, t.name); found {
			name, a.kind = rest, t.kind
			break
		}
	}
	if !ok || a.kind == 0 {
		return a, false
	}
	if a.op != ssa.OpLoadRaw && a.op != ssa.OpStoreRaw {
		// The narrower atomics are written in Java, on top of these.
		return access{a.op, a.kind, ssa.Volatile}, a.kind == layout.Int || a.kind == layout.Long || a.kind == layout.Reference
	}
	switch name {
	case "Volatile":
		a.order = ssa.Volatile
	case "Acquire":
		a.order = ssa.Acquire
	case "Release":
		a.order = ssa.Release
	case "Opaque":
		a.order = ssa.Opaque
	}
	return a, true
}

func (x *expansion) access(a access, base, offset *ssa.Value, operands []*ssa.Value) *ssa.Value {
	if field := fieldAt(base, offset, a.kind); field != nil {
		switch a.op {
		case ssa.OpLoadRaw:
			return x.block.Load(x.field(field), base, a.order)
		case ssa.OpStoreRaw:
			x.block.Store(x.field(field), base, operands[0], a.order)
			return nil
		}
	}
	v := x.block.Add(a.op, ssa.TypeOf(x.callee.Result()), append([]*ssa.Value{base, offset}, operands...)...)
	v.Kind, v.Order = a.kind, a.order
	switch c := arrayClass(base); {
	case base.IsNull():
		v.Flags = ssa.Absolute
	case !base.Facts.NonNull && a.kind != layout.Reference: // no reference lies outside the heap
		v.Flags = ssa.MaybeAbsolute
	case c != nil && a.order == ssa.Plain:
		v.Alias = ssa.Elements(c.Element.Kind)
	}
	if a.op == ssa.OpLoadRaw && a.kind == layout.Boolean {
		return x.isNonZero(v)
	}
	return resultOf(v)
}

// fieldAt returns the field of that kind that lies at a constant offset in an object, or nil.
func fieldAt(base, offset *ssa.Value, kind layout.Kind) *class.Field {
	if offset.Op != ssa.OpConst || !base.Facts.NonNull || base.Facts.Class == nil {
		return nil
	}
	for field := range base.Facts.Class.InstanceFields {
		if int64(field.Offset) == offset.Aux && field.Kind == kind {
			return field
		}
	}
	return nil
}
