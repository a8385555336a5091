package build

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// The intrinsics of Unsafe: fences, allocation, and accesses by base and offset. An access that provably hits a field
// becomes a field access, which alias analysis understands. Any other is a raw one.

// unsafe expands the methods of jdk.internal.misc.Unsafe. Argument 0 is the instance.
func (x *expansion) unsafe() (*ssa.Value, bool) {
	switch x.symbol {
	case binding.UnsafeLoadFence:
		return x.fence(ssa.Acquire)
	case binding.UnsafeStoreFence, binding.UnsafeStoreStoreFence:
		return x.fence(ssa.Release)
	case binding.UnsafeFullFence:
		return x.fence(ssa.Volatile)
	case binding.UnsafeAllocateInstance:
		c := x.constantClass(1)
		if c == nil || c.IsAbstract() || c.File == nil || c.Name == binding.Class || !x.view.IsInitialized(c) {
			return nil, false
		}
		return x.newInstance(c), true
	case binding.UnsafeAllocateUninitializedArray:
		if c := x.constantClass(1); c != nil && c.IsPrimitive() {
			return x.newArrayOf(c, x.args[2])
		}
		return nil, false
	}
	a, ok := jit.UnsafeAccess(x.callee)
	if !ok {
		return nil, false
	}
	return x.access(accessOf(a), x.args[1], x.args[2], x.args[3:]), true
}

func (x *expansion) fence(order ssa.Order) (*ssa.Value, bool) {
	x.block.Add(ssa.OpFence, ssa.Void).Order = order
	return nil, true
}

// access is a jit.Access in the terms of the graph.
type access struct {
	op    ssa.Op
	kind  layout.Kind
	order ssa.Order
}

func accessOf(a jit.Access) access {
	ops := [...]ssa.Op{
		jit.Get:                ssa.OpLoadRaw,
		jit.Put:                ssa.OpStoreRaw,
		jit.GetAndAdd:          ssa.OpGetAndAdd,
		jit.GetAndSet:          ssa.OpGetAndSet,
		jit.CompareAndSet:      ssa.OpCompareAndSet,
		jit.CompareAndExchange: ssa.OpCompareAndExchange,
	}
	orders := [...]ssa.Order{
		jit.PlainAccess:    ssa.Plain,
		jit.OpaqueAccess:   ssa.Opaque,
		jit.AcquireAccess:  ssa.Acquire,
		jit.ReleaseAccess:  ssa.Release,
		jit.VolatileAccess: ssa.Volatile,
	}
	return access{ops[a.Verb], a.Kind, orders[a.Order]}
}

func (x *expansion) access(a access, base, offset *ssa.Value, operands []*ssa.Value) *ssa.Value {
	// A null base means native memory. Code mostly says so with a constant, so speculate that any other is not null.
	if !base.IsNull() && !x.trapped(jit.NullCheck) {
		base = x.guardNotNull(base, jit.NullCheck)
	}
	if field := fieldAt(base, offset, a.kind); field != nil {
		switch a.op {
		case ssa.OpLoadRaw:
			return x.block.Load(x.field(field), base, a.order)
		case ssa.OpStoreRaw:
			x.block.Store(x.field(field), base, operands[0], a.order)
			return nil
		}
	}
	args := append([]*ssa.Value{base, offset}, operands...)
	v := x.block.Add(a.op, ssa.TypeOf(x.callee.Result()), args...)
	v.Kind, v.Order = a.kind, a.order
	switch {
	case base.IsNull():
		v.Flags = ssa.Absolute
	case !base.Facts.NonNull:
		v.Flags = ssa.MaybeAbsolute
	}
	if v.Order == ssa.Plain {
		v.Alias = rawAlias(base)
	}
	if a.op == ssa.OpLoadRaw && a.kind == layout.Boolean {
		return x.isNonZero(v)
	}
	return resultOf(v)
}

// rawAlias returns the memory that an access through base can reach. Native memory counts as the elements of
// byte arrays, since a buffer may hold either.
func rawAlias(base *ssa.Value) ssa.Alias {
	switch c := arrayClass(base); {
	case base.IsNull():
		return ssa.Elements(layout.Byte)
	case c != nil && (base.Facts.NonNull || c.Element.Kind == layout.Byte):
		return ssa.Elements(c.Element.Kind)
	}
	return ssa.AnyMemory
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
