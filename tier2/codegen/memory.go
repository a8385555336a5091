package codegen

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

// derived is a value that follows from an object, kept so that it is not computed again.
// The collector knows of a pointer, so it too is right anywhere below its definition; the rest is about cost.
type derived struct {
	value regalloc.Value
	block *ssa.Block
	calls int32 // Generator.calls at its definition
}

// atHand returns d's value, if it has one that no call is likely to have sent to the stack.
func (g *Generator) atHand(d derived) regalloc.Value {
	if d.value == 0 || d.calls != g.calls || !d.block.Dominates(g.block) {
		return 0
	}
	if d.block != g.block && d.block.Loop != nil && !d.block.Loop.Contains(g.block) {
		return 0 // it would hold a register for the rest of that loop
	}
	return d.value
}

func (g *Generator) knownPointer(object *ssa.Value) regalloc.Value {
	return g.atHand(g.nodes[object.ID].pointer)
}

func (g *Generator) pointer(object *ssa.Value) regalloc.Value {
	p := g.knownPointer(object)
	if p == 0 {
		p = g.add(instr{kind: lea, t: emit.I64}, 0, g.newValue(emit.I64), g.decoding(object, 0))
		g.code.Values[p].Traced = true
		if n := &g.nodes[object.ID]; n.pointer.value == 0 || !isRare(g.block) {
			n.pointer = derived{p, g.block, g.calls}
		}
	}
	return p
}

// decoding returns the address offset bytes into an object, in terms of its reference.
func (g *Generator) decoding(object *ssa.Value, offset int64) operand {
	return at(g.asm.Base, offset).indexedBy(g.value(object), layout.RefShift)
}

// field returns the address offset bytes into an object.
func (g *Generator) field(object *ssa.Value, offset int64) operand {
	if g.hasMemoryOperands() && g.knownPointer(object) == 0 {
		return g.decoding(object, offset)
	}
	return from(g.pointer(object), offset)
}

// hoistPointers decodes, at the end of its preheader, the references that a loop without calls keeps using.
func (g *Generator) hoistPointers(l *ssa.Loop) {
	if keepsCalling(l) {
		return
	}
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if b.Loop == l && b.Freq > 1.5*g.block.Freq && g.needsPointer(v) && !l.Contains(v.Args[0].Block) {
				g.pointer(v.Args[0])
			}
		}
	}
}

// keepsCalling reports whether a loop makes a call in a good part of its iterations.
func keepsCalling(l *ssa.Loop) bool {
	var calls float32
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if v.Op == ssa.OpCall || v.Op == ssa.OpArrayCopy {
				calls += b.Freq
			}
		}
	}
	return 4*calls >= l.Header.Freq
}

// needsPointer reports whether v is an access that one addressing mode cannot do from the reference.
func (g *Generator) needsPointer(v *ssa.Value) bool {
	switch v.Op {
	case ssa.OpLoadElem, ssa.OpStoreElem, ssa.OpLoadRaw, ssa.OpStoreRaw, ssa.OpVectorLoad, ssa.OpVectorStore:
		return v.Flags&(ssa.Absolute|ssa.MaybeAbsolute) == 0 && (!g.hasMemoryOperands() || v.Args[1].Op != ssa.OpConst)
	case ssa.OpLoad, ssa.OpStore, ssa.OpLength, ssa.OpClassOf:
		return !g.hasMemoryOperands()
	}
	return false
}

// address returns the place that a load, a store or an atomic operation names.
func (g *Generator) address(v *ssa.Value) operand {
	switch v.Op {
	case ssa.OpClassOf:
		return g.field(v.Args[0], layout.ClassOffset)
	case ssa.OpLength:
		return g.field(v.Args[0], layout.LengthOffset)
	case ssa.OpLoad, ssa.OpStore:
		return g.field(v.Args[0], v.Aux)
	case ssa.OpLoadElem, ssa.OpStoreElem, ssa.OpVectorLoad, ssa.OpVectorStore:
		shift := v.Kind.Shift()
		return g.within(v.Args[0], v.Args[1], shift, int64(layout.ArrayBase(v.Kind))+v.Aux<<shift)
	case ssa.OpLoadStatic, ssa.OpStoreStatic:
		return at(g.asm.Base, v.Aux)
	case ssa.OpLoadThread, ssa.OpStoreThread:
		return at(g.asm.Thread, v.Aux)
	case ssa.OpLoadMeta:
		if offset, ok := bitsOf(v.Args[0]); ok && fitsInt32(offset+v.Aux) {
			return at(g.asm.Base, offset+v.Aux)
		}
		return at(g.asm.Base, v.Aux).indexedBy(g.value(v.Args[0]), 0)
	}
	return g.rawAddress(v)
}

// within returns the address index<<shift + disp bytes into an object.
func (g *Generator) within(object, index *ssa.Value, shift uint8, disp int64) operand {
	if offset := index.Aux<<shift + disp; index.Op == ssa.OpConst && fitsInt32(offset) {
		return g.field(object, offset)
	}
	a := from(g.pointer(object), 0).indexedBy(g.value(index), shift)
	if !g.hasMemoryOperands() && disp != 0 {
		a = from(g.indexedPointer(a), 0)
	}
	return g.displaced(a, disp)
}

// indexedPointer is an address inside an object. The collector does not know of it, so it lasts for one stretch.
type indexedPointer struct {
	address operand
	value   regalloc.Value
	stretch int32
}

// indexedPointer adds an index to a pointer, once for the neighbouring elements too.
func (g *Generator) indexedPointer(a operand) regalloc.Value {
	const remembered = 8
	for _, p := range g.indexed[max(0, len(g.indexed)-remembered):] {
		if p.address == a && p.stretch == g.stretch {
			return p.value
		}
	}
	p := g.add(instr{kind: lea, t: emit.I64}, 0, g.newValue(emit.I64), a)
	g.indexed = append(g.indexed, indexedPointer{a, p, g.stretch})
	return p
}

// displaced adds a displacement of any size to an address that has none.
func (g *Generator) displaced(a operand, disp int64) operand {
	if fitsInt32(disp) {
		a.n = disp
		return a
	}
	sum := g.add(instr{kind: lea, t: emit.I64}, 0, g.newValue(emit.I64), a)
	return from(g.add(instr{kind: binary, op: emit.Add, t: emit.I64}, regalloc.InPlace, g.newValue(emit.I64), inReg(sum), constant(disp)), 0)
}

func (g *Generator) rawAddress(v *ssa.Value) operand {
	object, offset, disp, shift := v.Args[0], v.Args[1], v.Aux, uint8(0)
	if offset.Op == ssa.OpAdd && offset.Args[1].Op == ssa.OpConst && fitsInt32(offset.Args[1].Aux) {
		offset, disp = offset.Args[0], disp+offset.Args[1].Aux
	}
	if v.Flags&ssa.Absolute != 0 {
		return g.displaced(from(g.value(offset), 0), disp)
	}
	if x, count, ok := g.asShift(offset); ok && offset.Op == ssa.OpShl && count <= 3 {
		offset, shift = x, uint8(count)
	}
	if v.Flags&ssa.MaybeAbsolute == 0 {
		return g.within(object, offset, shift, disp)
	}
	in := instr{kind: choose, t: emit.I64, cond: condition{cond: emit.Equal, t: emit.I32}}
	base := g.add(in, 0, g.newValue(emit.I64), g.reg(object), constant(0), g.reg(object), inReg(g.pointer(object)))
	return g.displaced(from(base, 0).indexedBy(g.value(offset), shift), disp)
}

// accessType returns the type in memory of what v loads or stores.
func accessType(v *ssa.Value) emit.Type {
	if v.Op == ssa.OpClassOf || v.Op == ssa.OpLength {
		return emit.I32
	}
	return emit.TypeOf(v.Kind)
}

func machineOrder(o ssa.Order) emit.Order {
	return [...]emit.Order{ssa.Acquire: emit.Ordered, ssa.Release: emit.Ordered, ssa.Volatile: emit.Volatile}[o]
}

func (g *Generator) selectLoad(v *ssa.Value) {
	a, t := g.address(v), accessType(v)
	g.add(instr{kind: load, t: t, order: machineOrder(v.Order), origin: v}, 0, g.value(v), a)
	g.prefetchIfLocked(v)
	if v.Op == ssa.OpClassOf && !g.hasMemoryOperands() { // otherwise its user is likely to take the load over
		g.nodes[v.Args[0].ID].class = derived{g.value(v), g.block, g.calls}
	}
	if n := &g.nodes[v.ID]; v.Order == ssa.Plain {
		n.address, n.loaded, n.loadEpoch = a, t, g.epoch
	}
}

// pairLoads moves a load of the next field of an object up behind the first of values, so that one instruction does both.
func pairLoads(values []*ssa.Value) {
	const lookAhead = 16
	first := values[0]
	if first.Op != ssa.OpLoad || first.Order != ssa.Plain || first.Kind.Size() < 4 {
		return
	}
	for i, v := range values[1:min(len(values), lookAhead)] {
		// A guard between the two is not needed by a field of the same class.
		if v.Op == ssa.OpLoad && v.Args[0] == first.Args[0] && v.Order == ssa.Plain && v.Field.Class == first.Field.Class &&
			v.Kind == first.Kind && v.Aux == first.Aux+int64(first.Kind.Size()) {
			copy(values[2:], values[1:i+1])
			values[1] = v
			return
		}
		if _, clobbers := v.Clobbers(); clobbers || v.Op.NeedsState() && v.Op != ssa.OpGuard {
			return
		}
	}
}

func (g *Generator) selectStore(v *ssa.Value) {
	a, t, x := g.address(v), accessType(v), v.Args[len(v.Args)-1]
	narrowed := x.Op == ssa.OpNarrow && x.Kind.Size() >= v.Kind.Size()
	sole := x.Uses == 1
	if narrowed {
		x = x.Args[0]
	}
	if x.Op == ssa.OpConvert && x.Type == ssa.Int && x.Args[0].Type == ssa.Long && x.Uses == 1 {
		x, sole = x.Args[0], false
	}
	if y := g.asUpdate(x, a); y != nil && sole && v.Order == ssa.Plain {
		g.add(instr{kind: update, op: machineOps[x.Op], t: t}, 0, 0, a, g.stored(y))
		return
	}
	value := g.stored(x)
	if x.Op == ssa.OpConst && x.Type.IsFloat() && (x.Aux == 0 || g.hasMemoryOperands() && fitsInt32(x.Aux)) {
		value, t = constant(x.Aux), t.Bits()
	}
	g.add(instr{kind: store, t: t, order: machineOrder(v.Order)}, 0, 0, a, value)
	g.selectBarrier(v, a, x)
}

// stored is source for a value that goes to memory.
func (g *Generator) stored(v *ssa.Value) operand {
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
	for i, old := range x.Args {
		if g.isPart(x, x.Op) && x.Type.IsInteger() && (i == 0 || x.Op.Commutes()) && g.canFoldLoad(old) && g.nodes[old.ID].address == a {
			return x.Args[1-i]
		}
	}
	return nil
}

// selectBarrier marks the card after v has stored x at a.
func (g *Generator) selectBarrier(v *ssa.Value, a operand, x *ssa.Value) {
	switch {
	case x.Type != ssa.Ref || x.IsNull() || v.Flags&(ssa.NoBarrier|ssa.Absolute) != 0:
	case v.Op == ssa.OpStoreStatic || v.Op == ssa.OpStoreThread:
	case v.Op == ssa.OpStore:
		g.add(instr{kind: markCard}, 0, 0, g.reg(v.Args[0]))
	default:
		g.add(instr{kind: markCard}, 0, 0, a)
	}
}

func (g *Generator) selectAtomic(v *ssa.Value) {
	a, x := g.rawAddress(v), v.Args[len(v.Args)-1]
	in := instr{kind: atomic, t: emit.TypeOf(v.Kind), origin: v}
	if len(v.Args) == 4 {
		g.add(in, 0, g.value(v), a, g.reg(v.Args[2]), g.reg(x))
	} else {
		g.add(in, 0, g.value(v), a, g.stored(x))
	}
	g.selectBarrier(v, a, x)
}
