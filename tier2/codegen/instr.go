package codegen

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

// kind is what a selected instruction does. Most are one operation of an emit.Machine.
type kind uint8

// The kinds, with their operands. A condition has two or three.
const (
	nothing kind = iota // keeps its operands alive, or defines a parameter

	move     // x
	lea      // address
	unary    // x
	binary   // x, y
	shifted  // x, y, count
	mulAdd   // x, y, z
	divide   // x, constant divisor, the bits of x if it is not negative or else zero, temp
	fma      // x, y, z
	convert  // x
	threeWay // x, y
	set      // condition
	choose   // condition, yes, no
	load     // address
	store    // address, x
	update   // address, x
	markCard // address or object
	prefetch // address
	atomic   // address, x, and the new value of a compare
	fence    //
	allocate // for an array, length and class
	lock     // object, temp, temp
	unlock   // temp, temp, temp
	guard    // condition
	poll     //
	call     // arguments
	helper   // arguments
	lanes    // as its origin
	catch    //

	// These end a block.
	jump        // to the first successor
	branch      // condition
	switchOn    // key, temp
	ret         // the result, if any
	throw       // exception
	trap        //
	unreachable //
)

// instr is a selected instruction. Its result, flags and registers are in the regalloc.Instr of the same index.
type instr struct {
	kind     kind
	op       emit.Op
	shift    emit.Op // of a shifted operand
	t        emit.Type
	from     emit.Type // of a conversion's source
	order    emit.Order
	fence    emit.Fence
	cond     condition
	operands regalloc.Span // in Generator.operands
	origin   *ssa.Value    // if writing needs it, or it has a frame state or an effect
}

// mode is the form of an operand.
type mode uint8

const (
	inRegister mode = iota
	anywhere        // a register, a slot or a constant, as the allocator likes
	temporary
	immediate
	memory
)

// operand is an emit.Operand whose registers are not allocated yet.
type operand struct {
	mode  mode
	shift uint8
	fixed emit.Reg       // the base of an address, if no value is
	value regalloc.Value // or the base of an address
	index regalloc.Value
	n     int64 // a constant or a displacement
}

func inReg(v regalloc.Value) operand { return operand{mode: inRegister, value: v} }
func constant(n int64) operand       { return operand{mode: immediate, n: n} }
func temp() operand                  { return operand{mode: temporary} }

// at returns the address disp bytes from a fixed register.
func at(base emit.Reg, disp int64) operand { return operand{mode: memory, fixed: base, n: disp} }

// from returns the address disp bytes from a value.
func from(base regalloc.Value, disp int64) operand {
	return operand{mode: memory, value: base, n: disp}
}

func (o operand) indexedBy(index regalloc.Value, shift uint8) operand {
	o.index, o.shift = index, shift
	return o
}

// virtual is what the generator knows of a virtual register, which is a regalloc.Value.
type virtual struct {
	t      emit.Type
	uses   int32
	origin *ssa.Value        // nil for those that selection makes up
	at     regalloc.Location // at the site that is being described
}

var machineTypes = [...]emit.Type{
	ssa.Int: emit.I32, ssa.Long: emit.I64, ssa.Float: emit.F32, ssa.Double: emit.F64,
	ssa.Ref: emit.I32, ssa.Vector: emit.Vec,
}

// machineType returns the type of a value in a register.
func machineType(t ssa.Type) emit.Type { return machineTypes[t] }

// newValue makes a virtual register of type t.
func (g *Generator) newValue(t emit.Type) regalloc.Value {
	g.virtuals = append(g.virtuals, virtual{t: t})
	return g.code.NewValue(regalloc.ValueInfo{Size: uint8(t.Size()), Float: t.IsFloat(), Hint: emit.NoReg})
}

// value returns the virtual register of v.
func (g *Generator) value(v *ssa.Value) regalloc.Value {
	n := &g.nodes[v.ID]
	if n.value == 0 {
		n.value = g.newValue(machineType(v.Type))
		g.virtuals[n.value].origin = v
		info := &g.code.Values[n.value]
		info.Constant, info.Traced = v.Op.IsConstant(), v.Type == ssa.Ref
	}
	return n.value
}

// add appends an instruction, which defines def unless that is zero, and returns def.
func (g *Generator) add(in instr, flags regalloc.Flags, def regalloc.Value, operands ...operand) regalloc.Value {
	in.operands.Start = int32(len(g.operands))
	g.operands = append(g.operands, operands...)
	in.operands.End = int32(len(g.operands))

	needs := regalloc.Span{Start: int32(len(g.code.Operands))}
	for _, o := range operands {
		switch o.mode {
		case temporary:
			g.need(0, regalloc.Temp)
		case anywhere:
			g.need(o.value, regalloc.Anywhere)
		case inRegister, memory:
			if o.value != 0 {
				g.need(o.value, regalloc.InRegister)
			}
			if o.index != 0 {
				g.need(o.index, regalloc.InRegister)
			}
		}
	}
	if v := in.origin; v != nil && v.State != nil {
		g.observe(v.State)
	}
	needs.End = int32(len(g.code.Operands))

	if len(operands) == 0 || operands[0].mode > anywhere {
		flags &^= regalloc.InPlace // there is no value whose register the result could take
	}
	g.instrs = append(g.instrs, in)
	g.code.Instrs = append(g.code.Instrs, regalloc.Instr{Operands: needs, Def: def, Reg: emit.NoReg, Flags: flags})
	return def
}

// compute appends an instruction that defines a new virtual register of its type, and returns that.
func (g *Generator) compute(in instr, flags regalloc.Flags, operands ...operand) regalloc.Value {
	return g.add(in, flags, g.newValue(in.t), operands...)
}

// addEffect appends an instruction that has no result and no flags.
func (g *Generator) addEffect(in instr, operands ...operand) { g.add(in, 0, 0, operands...) }

// need tells the allocator of an operand of the instruction that is being added.
func (g *Generator) need(v regalloc.Value, use regalloc.Use) {
	g.code.Operands = append(g.code.Operands, regalloc.Operand{Value: v, Use: use})
	g.virtuals[v].uses++
}

// removeUnused drops the instructions that all their users have absorbed.
func (g *Generator) removeUnused() {
	code := &g.code
	unused := func(i int) bool {
		def, v := code.Instrs[i].Def, g.instrs[i].origin
		return def != 0 && g.virtuals[def].uses == 0 && (v == nil || !v.HasEffect() && v.State == nil)
	}
	for i := len(code.Instrs) - 1; i >= 0; i-- {
		if unused(i) {
			for _, o := range regalloc.Of(code.Operands, code.Instrs[i].Operands) {
				g.virtuals[o.Value].uses--
			}
		}
	}
	kept := int32(0)
	for b := range code.Blocks {
		span, start := &code.Blocks[b].Instrs, kept
		for i := int(span.Start); i < int(span.End); i++ {
			if !unused(i) {
				code.Instrs[kept], g.instrs[kept] = code.Instrs[i], g.instrs[i]
				kept++
			}
		}
		*span = regalloc.Span{Start: start, End: kept}
	}
	code.Instrs, g.instrs = code.Instrs[:kept], g.instrs[:kept]
}
