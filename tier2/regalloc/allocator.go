package regalloc

import (
	"slices"

	"github.com/moka/moka/internal/compile/emit"
)

// Allocator holds the memory that one function after another is allocated in. The zero value is ready to use.
type Allocator struct {
	f           *Func
	allocatable emit.RegSet
	values      []valueState
	blocks      []blockState

	live     []liveValue // backs the live sets of all blocks
	set      valueSet    // the live set that is being worked on
	lifetime [][]Span    // the live ranges of each linked value, latest first

	// The state of the scan.
	holder    [firstSlot]Value // what each register in used holds
	used      emit.RegSet
	residents emit.RegSet // the registers that are occupied at the header of the current loop
	traced    valueSet    // the live values that the collector must find
	at        int32       // the current instruction
	now       distance    // its distance from the start of its block

	// The results of the scan.
	held      []heldValue // the entry and exit states of all blocks
	transfers []transfer
	roots     []root

	// Scratch lists.
	candidates []Value
	links      []link
	merged     []Span
	slots      []slot
}

// valueState is what the allocator knows of a value.
type valueState struct {
	block int32 // of the definition, or noBlock for a constant
	phi   int32 // where its arguments are in PhiArgs, or notPhi
	hull  Span  // one span of points (see usePoint) that covers all its live ranges, or its group's
	group Value // the representative of the coalesced values that share its slot
	// leader is the value whose preferred register this one should take: its group, or what it is computed into.
	leader    Value
	preferred emit.Reg
	linked    bool // it is a phi or an argument of one, and so may be coalesced

	// During the scan.
	reg     emit.Reg
	spilled bool     // its slot holds it, whether or not a register does
	next    distance // of its next use
	weight  float32  // the frequency of its uses in the loop that is being entered

	// After the scan.
	spillCost  float32 // the frequency of the spills at its evictions
	spillAtDef bool    // one spill at the definition replaces those
	needsSlot  bool
}

const (
	noBlock = -1
	notPhi  = -1
)

// perClass counts something for each class of register; see class.
type perClass [2]int

func (p perClass) max(q perClass) perClass  { return perClass{max(p[0], q[0]), max(p[1], q[1])} }
func (p perClass) plus(q perClass) perClass { return perClass{p[0] + q[0], p[1] + q[1]} }

// blockState is what the allocator knows of a block.
type blockState struct {
	// The upward-exposed uses and the live-in set, in Allocator.live. Both include the block's phis.
	exposed, liveIn Span
	length          distance
	stale           bool // a successor's live-in set has changed since this one was computed
	// pressure is, for a header, the most values that are both defined and wanted in its loop at once.
	pressure    perClass
	entry, exit Span        // what the registers hold there, in Allocator.held
	residents   emit.RegSet // for a header, the registers that are occupied at its entry
}

// heldValue is a register's content at the edge of a block. The live values that no register holds are spilled.
type heldValue struct {
	value   Value
	reg     emit.Reg
	spilled bool
}

// Allocate fills in f's registers, slots, moves and roots.
func (a *Allocator) Allocate(f *Func, allocatable emit.RegSet) {
	a.reset(f, allocatable)
	a.findLiveness()
	for b := int32(len(f.Blocks)) - 1; b >= 0; b-- {
		a.annotate(b)
	}
	a.coalescePhis()
	for b := range int32(len(f.Blocks)) {
		a.scanBlock(b)
	}
	a.resolveEdges()
	a.placeSpills()
	a.assignSlots()
	a.writeMoves()
	a.writeRoots()
}

func (a *Allocator) reset(f *Func, allocatable emit.RegSet) {
	a.f, a.allocatable, a.used = f, allocatable, 0
	a.live, a.held, a.transfers, a.roots = a.live[:0], a.held[:0], a.transfers[:0], a.roots[:0]
	a.blocks = resized(a.blocks, len(f.Blocks))
	clear(a.blocks)
	a.values = resized(a.values, len(f.Values))
	a.lifetime = resized(a.lifetime, len(f.Values))
	a.set.reset(len(f.Values))
	a.traced.reset(len(f.Values))
	for i := range a.values {
		a.values[i] = valueState{
			block: noBlock, phi: notPhi, group: Value(i), leader: Value(i),
			preferred: f.Values[i].Hint, reg: noReg,
			hull: Span{Start: usePoint(int32(len(f.Instrs)))},
		}
		a.lifetime[i] = a.lifetime[i][:0]
	}
	a.findDefinitions()
}

// findDefinitions notes the block that defines each value, and which values phis link.
func (a *Allocator) findDefinitions() {
	f := a.f
	for b, block := range f.Blocks {
		for _, phi := range Of(f.Phis, block.Phis) {
			s := &a.values[phi.Def]
			s.block, s.phi, s.linked = int32(b), phi.Args, true
			for _, arg := range f.PhiArgs[phi.Args:][:block.Preds.Len()] {
				a.values[arg].linked = !f.Values[arg].Constant
			}
		}
		for _, in := range Of(f.Instrs, block.Instrs) {
			a.values[in.Def].block = int32(b)
		}
	}
}

// resized returns a slice of n items that reuses s. The items keep what they held.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// isPhiOf reports whether v is a phi of block b.
func (a *Allocator) isPhiOf(v Value, b int32) bool {
	return a.values[v].block == b && a.values[v].phi != notPhi
}

// source returns the value that v, which is live into block b, comes from in predecessor number edge.
func (a *Allocator) source(v Value, b, edge int32) Value {
	if a.isPhiOf(v, b) {
		return a.f.PhiArgs[a.values[v].phi+edge]
	}
	return v
}

// only returns the set of r alone, which is empty for NoReg.
func only(r emit.Reg) emit.RegSet { return 1 << r }

// class numbers the two kinds of register.
func class(float bool) int {
	if float {
		return 1
	}
	return 0
}

// registers returns those that a value of the class may have.
func (a *Allocator) registers(float bool) emit.RegSet {
	const classSize = 32 // a RegSet has the general registers in its lower half
	const general = 1<<classSize - 1
	return a.allocatable & (general << (classSize * class(float)))
}

// freeRegisters returns the empty registers that v may have.
func (a *Allocator) freeRegisters(v Value) emit.RegSet {
	return a.registers(a.f.Values[v].Float) &^ a.used
}

func (a *Allocator) classOf(v Value) int { return class(a.f.Values[v].Float) }
