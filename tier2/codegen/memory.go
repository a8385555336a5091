package codegen

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/ssa"
)

// accessType returns the type in memory of what v loads or stores.
func accessType(v *ssa.Value) emit.Type {
	if v.Op == ssa.OpClassOf || v.Op == ssa.OpLength {
		return emit.I32
	}
	return emit.TypeOf(v.Kind)
}

var (
	machineOrders = [...]emit.Order{ssa.Acquire: emit.Ordered, ssa.Release: emit.Ordered, ssa.Volatile: emit.Volatile}
	machineFences = [...]emit.Fence{
		ssa.Acquire: emit.AcquireFence, ssa.Release: emit.ReleaseFence, ssa.Volatile: emit.FullFence,
	}
)

func (g *Generator) selectLoad(v *ssa.Value) {
	a, t := g.address(v), accessType(v)
	g.add(instr{kind: load, t: t, order: machineOrders[v.Order], origin: v}, 0, g.value(v), a)
	g.prefetchIfLocked(v)
	if v.Op == ssa.OpClassOf && !g.hasMemoryOperands() { // otherwise its user is likely to absorb the load
		g.nodes[v.Args[0].ID].class = derived{g.value(v), g.block, g.lastCall}
	}
	if v.Order == ssa.Plain {
		g.offerLoad(v, a, t)
	}
}

// offerLoad lets the user of v, which loads a t from a, absorb it; see canFoldLoad.
func (g *Generator) offerLoad(v *ssa.Value, a operand, t emit.Type) {
	n := &g.nodes[v.ID]
	n.address, n.loaded, n.loadEpoch = a, t, g.memoryEpoch
}

// pairLoads moves a load of the next field of an object up behind the first of values, so that one instruction
// does both. It may pass a guard, which a field of the same class does not need.
func pairLoads(values []*ssa.Value) {
	const lookAhead = 16
	first := values[0]
	if first.Op != ssa.OpLoad || first.Order != ssa.Plain || first.Kind.Size() < 4 {
		return
	}
	for i := 1; i < min(len(values), lookAhead); i++ {
		v := values[i]
		if loadsNextField(first, v) {
			copy(values[2:], values[1:i])
			values[1] = v
			return
		}
		if _, clobbers := v.Clobbers(); clobbers || v.MayReachSafepoint() {
			return
		}
	}
}

// loadsNextField reports whether v is a plain load of the field just after the one that first loads.
func loadsNextField(first, v *ssa.Value) bool {
	if v.Op != ssa.OpLoad || v.Order != ssa.Plain || v.Args[0] != first.Args[0] {
		return false
	}
	return v.Field.Class == first.Field.Class && v.Kind == first.Kind && v.Aux == first.Aux+int64(first.Kind.Size())
}

func (g *Generator) selectStore(v *ssa.Value) {
	a, t := g.address(v), accessType(v)
	x := v.Args[len(v.Args)-1]
	onlyStored := x.Uses == 1
	// The store cuts the value itself.
	if x.Op == ssa.OpNarrow && x.Kind.Size() >= v.Kind.Size() {
		x = x.Args[0]
	}
	if x.Op == ssa.OpConvert && x.Type == ssa.Int && x.Args[0].Type == ssa.Long && x.Uses == 1 {
		x, onlyStored = x.Args[0], false
	}
	if y := g.asUpdate(x, a); y != nil && onlyStored && v.Order == ssa.Plain {
		g.addEffect(instr{kind: update, op: machineOps[x.Op], t: t}, a, g.storeOperand(y))
		return
	}
	value := g.storeOperand(x)
	if x.Op == ssa.OpConst && x.Type.IsFloat() && (x.Aux == 0 || g.hasMemoryOperands() && fitsInt32(x.Aux)) {
		value, t = constant(x.Aux), t.Bits() // as an integer it needs no register
	}
	g.addEffect(instr{kind: store, t: t, order: machineOrders[v.Order]}, a, value)
	g.selectBarrier(v, a, x)
}

// storeOperand is source for a value that goes to memory, and so cannot come from there.
func (g *Generator) storeOperand(v *ssa.Value) operand {
	if o := g.source(copied, v); o.mode == immediate {
		return o
	}
	return g.reg(v)
}

// asUpdate returns y if x is what lies at a combined with y, in a way that one instruction can do in memory.
func (g *Generator) asUpdate(x *ssa.Value, a operand) *ssa.Value {
	switch x.Op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpAnd, ssa.OpOr, ssa.OpXor:
	default:
		return nil
	}
	if !g.canAbsorb(x, x.Op) || !x.Type.IsInteger() {
		return nil
	}
	for i, old := range x.Args {
		if (i == 0 || x.Op.Commutes()) && g.canFoldLoad(old) && g.nodes[old.ID].address == a {
			return x.Args[1-i]
		}
	}
	return nil
}

// selectBarrier marks the card after v has stored x at a, if that is a reference in the heap.
func (g *Generator) selectBarrier(v *ssa.Value, a operand, x *ssa.Value) {
	if x.Type != ssa.Ref || x.IsNull() || v.Flags&(ssa.NoBarrier|ssa.Absolute) != 0 {
		return
	}
	switch v.Op {
	case ssa.OpStoreStatic, ssa.OpStoreThread: // these are roots
	case ssa.OpStore:
		g.addEffect(instr{kind: markCard}, g.reg(v.Args[0]))
	default:
		g.addEffect(instr{kind: markCard}, a)
	}
}

func (g *Generator) selectAtomic(v *ssa.Value) {
	a, x := g.rawAddress(v), v.Args[len(v.Args)-1]
	in := instr{kind: atomic, t: emit.TypeOf(v.Kind), origin: v}
	if v.Op == ssa.OpCompareAndSet || v.Op == ssa.OpCompareAndExchange {
		g.add(in, 0, g.value(v), a, g.reg(v.Args[2]), g.reg(x))
	} else {
		g.add(in, 0, g.value(v), a, g.storeOperand(x))
	}
	g.selectBarrier(v, a, x)
}
