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

	live     []liveValue // the lists of all blocks
	set      valueSet
	lifetime [][]Span // by value, latest first; kept for the values that phis link

	// The state of the scan.
	holder    [64]Value
	used      emit.RegSet
	residents emit.RegSet // what the header of the current loop has in registers
	traced    valueSet
	at        int32    // the current instruction
	now       distance // its distance from the start of its block

	held       []heldValue // the entry and exit states of all blocks
	transfers  []transfer
	roots      []root
	candidates []Value
	links      []link
	merged     []Span
	slots      []slot
}

// valueState is what the allocator knows of a value.
type valueState struct {
	block int32 // of the definition
	phi   int32 // where its arguments are in PhiArgs, or notPhi
	hull  Span  // covers its life, or its group's; see usePoint
	group Value // the representative of those that share its slot
	// leader is the value whose preferred register this one should take: its group, or what it is computed into.
	leader    Value
	preferred emit.Reg
	linked    bool // it is a phi or an argument of one

	// During the scan.
	reg    emit.Reg
	stored bool // its slot holds it
	next   distance
	weight float32 // of its uses in the loop that is being entered

	storeCost  float32 // the frequency of the stores at its evictions
	storeAtDef bool
	needsSlot  bool
}

const notPhi = -1

// blockState is what the allocator knows of a block.
type blockState struct {
	exposed, liveIn Span // in live; both include the block's phis
	length          distance
	stale           bool
	// pressure is, for a header, the most values of each class that are both defined and wanted in its loop at once.
	pressure    [2]int
	entry, exit Span // in held
	residents   emit.RegSet
}

// heldValue is a register's content at the edge of a block. The live values that no register holds are stored.
type heldValue struct {
	value  Value
	reg    emit.Reg
	stored bool
}

// Allocate fills in f's registers, slots, moves and roots.
func (a *Allocator) Allocate(f *Func, allocatable emit.RegSet) {
	a.reset(f, allocatable)
	a.findLiveness()
	for b := int32(len(f.Blocks)) - 1; b >= 0; b-- {
		a.annotate(b)
	}
	a.groupPhis()
	for b := range int32(len(f.Blocks)) {
		a.scanBlock(b)
	}
	a.connectBlocks()
	a.placeStores()
	a.assignSlots()
	a.writeMoves()
	a.writeRoots()
}

func (a *Allocator) reset(f *Func, allocatable emit.RegSet) {
	a.f, a.allocatable, a.used = f, allocatable, 0
	a.live, a.held, a.transfers, a.roots = a.live[:0], a.held[:0], a.transfers[:0], a.roots[:0]
	a.blocks, a.values = resized(a.blocks, len(f.Blocks)), resized(a.values, len(f.Values))
	clear(a.blocks)
	a.lifetime = resized(a.lifetime, len(f.Values))
	a.set.reset(len(f.Values))
	a.traced.reset(len(f.Values))
	for i := range a.values {
		a.values[i] = valueState{
			block: -1, phi: notPhi, group: Value(i), leader: Value(i), preferred: f.Values[i].Hint, reg: emit.NoReg,
			hull: Span{Start: usePoint(int32(len(f.Instrs)))},
		}
		a.lifetime[i] = a.lifetime[i][:0]
	}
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

func (f *Func) edgeNumber(from, to int32) int32 {
	return int32(slices.Index(Of(f.Edges, f.Blocks[to].Preds), from))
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
	return a.allocatable & ((1<<32 - 1) << (32 * class(float)))
}

// liveValue is a value and the distance to its next use.
type liveValue struct {
	value Value
	next  distance
}

// valueSet is a sparse set of live values, which is emptied in constant time.
type valueSet struct {
	list  []liveValue
	index []int32
}

func (s *valueSet) reset(values int) { s.list, s.index = s.list[:0], resized(s.index, values) }
func (s *valueSet) clear()           { s.list = s.list[:0] }

func (s *valueSet) find(v Value) *liveValue {
	if i := s.index[v]; int(i) < len(s.list) && s.list[i].value == v {
		return &s.list[i]
	}
	return nil
}

// add puts v in the set, with the nearer of its distances.
func (s *valueSet) add(v Value, next distance) {
	if e := s.find(v); e != nil {
		e.next = min(e.next, next)
		return
	}
	s.index[v] = int32(len(s.list))
	s.list = append(s.list, liveValue{v, next})
}

func (s *valueSet) remove(v Value) {
	if e := s.find(v); e != nil {
		last := s.list[len(s.list)-1]
		*e, s.index[last.value] = last, s.index[v]
		s.list = s.list[:len(s.list)-1]
	}
}
