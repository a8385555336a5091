// Package regalloc gives the values of a function in SSA form registers and stack slots.
//
// It is a linear scan over the blocks that splits a value's live range wherever it has to:
//
//  1. Liveness (liveness.go) finds, for every live value, the distance to its next use. Unlikely edges, loop exits
//     and calls count as long distances.
//  2. Coalescing (coalesce.go) joins phis and their arguments in groups that share a slot and aim for one register.
//  3. The scan (scan.go) evicts the value whose next use is furthest away. A merge (merge.go) continues from its
//     most frequent predecessor, so the others pay for the difference. A loop (loop.go) decides at its header, by
//     frequency of use, which values stay in registers, so that the spills and reloads of the others lie outside it.
//  4. Resolution (resolve.go) adds the moves on the edges into merges. A value is spilled either where it is evicted
//     or once where it is defined, whichever runs less often.
//
// With two registers, a is evicted when c needs one, since b is used sooner:
//
//	a = ...             r0 = ...
//	b = ...             r1 = ...
//	c = ...             slot0 = r0; r0 = ...
//	d = b + c           r1 = r1 + r0
//	e = d + a           r0 = slot0; r1 = r1 + r0
//
// Constants are never spilled: they are rematerialised. The allocator knows no instruction set.
package regalloc

import (
	"slices"

	"github.com/moka/moka/internal/compile/emit"
)

// Value indexes Func.Values. The zero Value is none.
type Value int32

// ValueInfo describes a value.
type ValueInfo struct {
	Size     uint8 // in bytes; a value of more than 8 does not survive a safepoint in a register
	Float    bool  // it goes in a float register
	Traced   bool  // the collector must find it
	Constant bool  // it has no definition, and can be made anywhere
	Hint     emit.Reg
}

func (v *ValueInfo) slotSize() uint8 { return max(v.Size, 8) }

// isWide reports whether the value is larger than what a safepoint saves of a register.
func (v *ValueInfo) isWide() bool { return v.Size > 8 }

// Use is how an instruction needs an operand.
type Use uint8

// The uses.
const (
	InRegister Use = iota
	// Anywhere accepts a slot, or a constant as it is, but prefers a register.
	Anywhere
	// Temp and FloatTemp name no value. They ask for a register that nothing else in the instruction has.
	Temp
	FloatTemp
	// Observed only has to exist, until the instruction is over. These operands come last.
	Observed
)

// Operand is an input or a temporary of an instruction.
type Operand struct {
	Value Value
	Use   Use
	// Reg is the allocator's answer. If it is NoReg, the value is in its slot or is a constant.
	Reg emit.Reg

	dies bool     // this is the value's last use
	next distance // of the following use, from the start of the block
}

func (o Operand) isTemp() bool { return o.Use == Temp || o.Use == FloatTemp }

// Flags are the properties of an instruction.
type Flags uint8

// The flags.
const (
	// Call destroys every register, after it has read its operands.
	Call Flags = 1 << iota
	// Safepoint needs the roots. Unless it is a Call, it keeps its operands, and they are roots too.
	Safepoint
	// EarlyDef writes its result before it has read all its operands.
	EarlyDef
	// InPlace is shorter if the result takes the register of the first operand.
	InPlace
	// Commutes lets the second operand stand in for the first.
	Commutes
)

// Span is a part of one of the lists of a Func.
type Span struct{ Start, End int32 }

// Instr is an instruction.
type Instr struct {
	Operands Span
	Def      Value
	// Reg is the register of Def. The caller may fix one that is free, such as a Call's result, or leave NoReg.
	Reg   emit.Reg
	Flags Flags

	Moves Span // they come before the instruction, one after another
	Roots Span
}

// keepsInputs reports whether the inputs must outlast the writing of the result, which then needs another register.
func (in *Instr) keepsInputs() bool {
	hasSlowPath := in.Flags&(Safepoint|Call) == Safepoint
	return hasSlowPath || in.Flags&EarlyDef != 0
}

// Phi merges Func.PhiArgs[Args+i] from predecessor i.
type Phi struct {
	Def  Value
	Args int32
}

// Block is a run of instructions. The last is the branch: it defines nothing, and has operands only if
// it has several successors. No edge leads from a block with several successors to one with several predecessors.
type Block struct {
	Instrs, Phis Span
	Preds, Succs Span // in Func.Edges
	Freq         float32
	// Loop is the span of the blocks of the innermost loop that holds this one, and empty if there is none.
	// The loop's first block is its header, whose first predecessor is the only one outside.
	Loop Span

	// EdgeMoves come just before the jump to an only successor, and happen all at once.
	EdgeMoves Span
}

// Location is a register, a slot or Remade.
type Location int32

// Remade is the location of a constant that is in no register, and so is rematerialised where it is needed.
const Remade Location = -1

// firstSlot is the Location of the slot at offset zero. Those below it are registers.
const firstSlot = 64

// IsReg reports whether l is a register.
func (l Location) IsReg() bool { return uint32(l) < firstSlot }

// Reg returns the register that l is.
func (l Location) Reg() emit.Reg { return emit.Reg(l) }

// Offset returns where the slot l lies among the function's slots, in bytes.
func (l Location) Offset() int32 { return int32(l - firstSlot) }

// Move copies a value.
type Move struct {
	Value    Value
	To, From Location
}

// Root is a place that holds a traced value at a safepoint.
type Root struct {
	Value Value
	At    Location
}

// Func is the allocator's input and output. Its blocks are in reverse postorder, with every loop in one piece.
type Func struct {
	Values   []ValueInfo
	Blocks   []Block
	Edges    []int32
	Phis     []Phi
	PhiArgs  []Value
	Instrs   []Instr
	Operands []Operand

	Moves     []Move
	Roots     []Root
	SlotBytes int32
	slots     []Location // by value
}

// Reset empties f and keeps its memory.
func (f *Func) Reset() {
	*f = Func{
		Values: append(f.Values[:0], ValueInfo{}), Blocks: f.Blocks[:0], Edges: f.Edges[:0], Phis: f.Phis[:0],
		PhiArgs: f.PhiArgs[:0], Instrs: f.Instrs[:0], Operands: f.Operands[:0],
		Moves: f.Moves[:0], Roots: f.Roots[:0], slots: f.slots[:0],
	}
}

// NewValue adds a value.
func (f *Func) NewValue(info ValueInfo) Value {
	f.Values = append(f.Values, info)
	return Value(len(f.Values) - 1)
}

// Location returns where an instruction finds its operand.
func (f *Func) Location(o Operand) Location {
	if o.Reg != emit.NoReg {
		return Location(o.Reg)
	}
	return f.slots[o.Value]
}

// Of returns the part of list that s names.
func Of[T any](list []T, s Span) []T { return list[s.Start:s.End] }

// Len returns the number of items in s.
func (s Span) Len() int32 { return s.End - s.Start }

func (s Span) contains(i int32) bool { return s.Start <= i && i < s.End }

// spanFrom returns the span from start to the end of list.
func spanFrom[T any](start int, list []T) Span { return Span{int32(start), int32(len(list))} }

func (f *Func) isHeader(b int32) bool {
	return f.Blocks[b].Loop.Len() > 0 && f.Blocks[b].Loop.Start == b
}

// edgeNumber returns the place of from among the predecessors of to.
func (f *Func) edgeNumber(from, to int32) int32 { return int32(slices.Index(f.preds(to), from)) }

func (f *Func) preds(b int32) []int32 { return Of(f.Edges, f.Blocks[b].Preds) }
func (f *Func) succs(b int32) []int32 { return Of(f.Edges, f.Blocks[b].Succs) }
