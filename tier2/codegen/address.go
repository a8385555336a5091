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
	value    regalloc.Value
	block    *ssa.Block
	lastCall int32 // Generator.lastCall at its definition
}

// reusable returns d's value, if it has one here that no call is likely to have spilled, and else zero.
func (g *Generator) reusable(d derived) regalloc.Value {
	if d.value == 0 || d.lastCall != g.lastCall || !d.block.Dominates(g.block) {
		return 0
	}
	if d.block != g.block && d.block.Loop != nil && !d.block.Loop.Contains(g.block) {
		return 0 // it would hold a register for the rest of that loop
	}
	return d.value
}

func (g *Generator) knownPointer(object *ssa.Value) regalloc.Value {
	return g.reusable(g.nodes[object.ID].pointer)
}

// pointer returns the address of an object, and decodes its reference if that is not at hand.
func (g *Generator) pointer(object *ssa.Value) regalloc.Value {
	if p := g.knownPointer(object); p != 0 {
		return p
	}
	p := g.add(instr{kind: lea, t: emit.I64}, 0, g.newValue(emit.I64), g.decodingAddress(object, 0))
	g.code.Values[p].Traced = true
	if n := &g.nodes[object.ID]; n.pointer.value == 0 || !isRare(g.block) {
		n.pointer = derived{p, g.block, g.lastCall}
	}
	return p
}

// decodingAddress returns the address offset bytes into an object, in terms of its reference.
func (g *Generator) decodingAddress(object *ssa.Value, offset int64) operand {
	return at(g.asm.Base, offset).indexedBy(g.value(object), layout.RefShift)
}

// field returns the address offset bytes into an object.
func (g *Generator) field(object *ssa.Value, offset int64) operand {
	if g.hasMemoryOperands() && g.knownPointer(object) == 0 {
		return g.decodingAddress(object, offset)
	}
	return from(g.pointer(object), offset)
}

// hoistPointers decodes, at the end of its preheader, the references that a loop without calls keeps using.
func (g *Generator) hoistPointers(l *ssa.Loop) {
	const leastGain = 1.5
	if callsOften(l) {
		return
	}
	for _, b := range l.Blocks {
		if b.Loop != l || b.Freq <= leastGain*g.block.Freq {
			continue
		}
		for _, v := range b.Values {
			if g.needsPointer(v) && !l.Contains(v.Args[0].Block) {
				g.pointer(v.Args[0])
			}
		}
	}
}

// callsOften reports whether a loop makes a call in a good part of its iterations.
func callsOften(l *ssa.Loop) bool {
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
		inObject := v.Flags&(ssa.Absolute|ssa.MaybeAbsolute) == 0
		return inObject && (!g.hasMemoryOperands() || v.Args[1].Op != ssa.OpConst)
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
		return g.indexedAddress(v.Args[0], v.Args[1], shift, int64(layout.ArrayBase(v.Kind))+v.Aux<<shift)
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

// indexedAddress returns the address index<<shift + disp bytes into an object.
func (g *Generator) indexedAddress(object, index *ssa.Value, shift uint8, disp int64) operand {
	if offset := index.Aux<<shift + disp; index.Op == ssa.OpConst && fitsInt32(offset) {
		return g.field(object, offset)
	}
	a := from(g.pointer(object), 0).indexedBy(g.value(index), shift)
	if !g.hasMemoryOperands() && disp != 0 { // an address has an index or a displacement, but not both
		a = from(g.indexedPointer(a), 0)
	}
	return g.displaced(a, disp)
}

// displaced adds a displacement of any size to an address that has none.
func (g *Generator) displaced(a operand, disp int64) operand {
	if fitsInt32(disp) {
		a.n = disp
		return a
	}
	base := g.compute(instr{kind: lea, t: emit.I64}, 0, a)
	sum := g.compute(instr{kind: binary, op: emit.Add, t: emit.I64}, regalloc.InPlace, inReg(base), constant(disp))
	return from(sum, 0)
}

// rawAddress returns the place that an access by Unsafe names.
func (g *Generator) rawAddress(v *ssa.Value) operand {
	object, offset, disp := v.Args[0], v.Args[1], v.Aux
	if n, ok := offset.ConstOperand(ssa.OpAdd); ok && fitsInt32(n) {
		offset = offset.Args[0]
		disp += n
	}
	if v.Flags&ssa.Absolute != 0 {
		return g.displaced(from(g.value(offset), 0), disp)
	}
	var shift uint8
	if x, scale, ok := g.asScaled(offset); ok {
		offset, shift = x, scale
	}
	if v.Flags&ssa.MaybeAbsolute == 0 {
		return g.indexedAddress(object, offset, shift, disp)
	}
	// The base is zero for null, and else the object's address.
	ifNull := instr{kind: choose, t: emit.I64, cond: condition{cond: emit.Equal, t: emit.I32}}
	base := g.newValue(emit.I64)
	reference := g.reg(object)
	pointer := inReg(g.pointer(object))
	g.add(ifNull, 0, base, reference, constant(0), reference, pointer)
	return g.displaced(from(base, 0).indexedBy(g.value(offset), shift), disp)
}

// indexedPointer is an address inside an object. The collector does not know of it, so it lasts for one gcEpoch.
type indexedPointer struct {
	address operand
	value   regalloc.Value
	gcEpoch int32
}

// indexedPointer adds an index to a pointer, once for the neighbouring elements too.
func (g *Generator) indexedPointer(a operand) regalloc.Value {
	const remembered = 8
	for _, p := range g.indexed[max(0, len(g.indexed)-remembered):] {
		if p.address == a && p.gcEpoch == g.gcEpoch {
			return p.value
		}
	}
	p := g.compute(instr{kind: lea, t: emit.I64}, 0, a)
	g.indexed = append(g.indexed, indexedPointer{a, p, g.gcEpoch})
	return p
}
