package ssa

import (
	"math"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// ID numbers the values, or the blocks, of a Func densely from zero.
type ID int32

// Flags modify an operation.
type Flags uint8

// The flags.
const (
	NullPasses    Flags = 1 << iota // OpInstanceOf
	NotNull                         // OpInstanceOf
	Absolute                        // raw accesses and atomics
	MaybeAbsolute                   // raw accesses and atomics
	// NoBarrier marks the store of a reference that the collector need not hear of.
	NoBarrier
	// Boxed marks an OpVirtual that stands for an OpBox.
	Boxed
	// NoHoisting marks the OpPoll of a loop in front of which a hoisted guard has failed, with a jit.Predicate trap.
	NoHoisting
	// NoRiskyHoisting is the same for jit.ProfilePredicate: the loop might never have come to that guard.
	NoRiskyHoisting
)

// Dispatch is how an OpCall finds its target.
type Dispatch uint8

// The ways to dispatch.
const (
	Direct        Dispatch = iota // Method itself
	Virtual                       // what the receiver's class selects for Method, which may be an interface's
	Linked                        // the method block in the last argument, which is not passed on; there is no Method
	LinkedVirtual                 // as Linked, but that block's Dispatch finds the target
)

// Value is an operation and its result. Op says which fields apply.
type Value struct {
	ID       ID
	Op       Op
	Type     Type        // of the result
	Kind     layout.Kind // of an access: the type in memory
	Cond     Cond
	Flags    Flags
	Order    Order
	Dispatch Dispatch
	Alias    Alias // the memory that it reads or writes
	Trap     jit.Trap
	Uses     int32 // as an argument other than a proof's, a State, a Proof or a Control, when Func.Clean last ran
	Aux      int64 // an immediate operand, such as a constant's bits or a field's offset
	Args     []*Value
	State    *Value // the frame state, an OpState
	Proof    *Value // of an access: an OpProof
	Block    *Block // nil once the value is removed
	Facts    Facts  // of a Ref, wherever it is defined
	Class    *class.Class
	Field    *Field
	Method   *class.Method
	Frame    *Frame      // of an OpState
	Shape    *Shape      // of an operation on vectors
	Slots    []Slot      // of an OpVirtual
	Origin   *jit.Origin // nil unless the task traces origins
}

// Shape is the layout of a vector: the lanes of a whole register.
type Shape struct {
	Lane      layout.Kind
	Count     int
	Constants []int64 // of an OpVectorConst, as Aux holds them
	// Gap, unless it is zero, splits a load or a store on amd64: it is the elements from its lower 16 bytes to its upper.
	Gap int64
}

// Size is the vector's size in bytes.
func (s *Shape) Size() int { return s.Count << s.Lane.Shift() }

// Frame describes the arguments of an OpState.
type Frame struct {
	Method *class.Method
	BCI    int32
	// The first Locals arguments are the local variables and the next Stack the operand stack, a slot each.
	// The rest are the objects that the frame has locked, oldest first. An OpVirtual among them is an elided lock.
	Locals, Stack int32
	// Resume counts only in the innermost frame.
	Resume jit.Resume
}

// Slot is a field or an element of an OpVirtual.
type Slot struct {
	Offset uint32 // from the start of the object
	Kind   layout.Kind
}

// Locks returns the locked objects of an OpState.
func (v *Value) Locks() []*Value { return v.Args[v.Frame.Locals+v.Frame.Stack:] }

// Resolved returns the value that has replaced v, or v.
func (v *Value) Resolved() *Value {
	for v.Op == OpCopy {
		v = v.Args[0]
	}
	return v
}

// Unrefined returns the value under any OpRefine and OpCopy.
func (v *Value) Unrefined() *Value {
	for v.Op == OpRefine || v.Op == OpCopy {
		v = v.Args[0]
	}
	return v
}

// ResolveArgs makes v use the replacements of its arguments.
func (v *Value) ResolveArgs() {
	for i, a := range v.Args {
		if a.Op == OpCopy {
			v.Args[i] = a.Resolved()
		}
	}
	if v.State != nil && v.State.Op == OpCopy {
		v.State = v.State.Resolved()
	}
	if v.Proof != nil && v.Proof.Op == OpCopy {
		v.Proof = v.Proof.Resolved()
	}
}

// ReplaceWith makes every user of v use w, which is available wherever v is.
func (v *Value) ReplaceWith(w *Value) {
	if cap(v.Args) == 0 {
		v.Args = w.Block.Func.args.take(1)
	}
	v.Op = OpCopy
	v.Args = append(v.Args[:0], w)
	v.State, v.Proof = nil, nil
}

// Remove drops v, which nothing uses. It stays in its block, as an OpInvalid, until Func.Clean.
func (v *Value) Remove() {
	v.Op = OpInvalid
	v.Args, v.State, v.Proof = v.Args[:0], nil, nil
}

// HasEffect reports whether v must stay even if nothing uses it. That includes an ordered load,
// and the allocation of a long array, which may be too much for the heap.
func (v *Value) HasEffect() bool {
	return v.Op.has(effect) || v.Order != Plain && v.Op.IsLoad() || v.Op == OpNewArray && !v.HasSmallLength()
}

// MayReachSafepoint reports whether the code may stop at a safepoint in v, and then go on. A guard never goes on.
func (v *Value) MayReachSafepoint() bool { return v.Op.NeedsState() && v.Op != OpGuard }

// HasSmallLength reports whether an OpNewArray makes an array of a few elements, whose number is a constant.
func (v *Value) HasSmallLength() bool {
	const most = 32
	length := v.Args[0].Resolved()
	return length.Op == OpConst && uint64(length.Aux) <= most
}

// IsSpeculatable reports whether v may be computed wherever its arguments are available, even above a test.
func (v *Value) IsSpeculatable() bool {
	switch v.Op {
	case OpDiv, OpRem, OpUDiv, OpURem:
		return v.Type.IsFloat() || v.Args[1].Op == OpConst && v.Args[1].Aux != 0
	case OpInstanceOf:
		return v.Flags&NotNull == 0
	}
	return v.Op.IsPure()
}

// IsConst reports whether v is the OpConst whose Aux is n.
func (v *Value) IsConst(n int64) bool { return v.Op == OpConst && v.Aux == n }

// Object returns the object of an OpObjectConst.
func (v *Value) Object() jit.Constant { return jit.Constant(v.Aux) }

// IsNull reports whether v is the null constant.
func (v *Value) IsNull() bool { return v.Op == OpConst && v.Type == Ref }

// Float returns the value of a Float constant.
func (v *Value) Float() float32 { return math.Float32frombits(uint32(v.Aux)) }

// Double returns the value of a Double constant.
func (v *Value) Double() float64 { return math.Float64frombits(uint64(v.Aux)) }

// IsNaN reports whether a Float or Double constant is NaN.
func (v *Value) IsNaN() bool { return math.IsNaN(v.widenedFloat()) }

func (v *Value) widenedFloat() float64 {
	if v.Type == Float {
		return float64(v.Float())
	}
	return v.Double()
}

// IsBool reports whether v is a test, whose result is 0 or 1.
func (v *Value) IsBool() bool {
	switch v.Op {
	case OpCmp, OpInstanceOf, OpIsSubtype, OpOverflows, OpCompareAndSet:
		return true
	}
	return false
}

// ConstOperand returns n if v is op applied to something and the constant n.
func (v *Value) ConstOperand(op Op) (n int64, ok bool) {
	if v.Op == op && v.Args[1].Op == OpConst {
		return v.Args[1].Aux, true
	}
	return 0, false
}

// PossibleBits returns the bits of an integer that may be set, from a look at v alone.
func (v *Value) PossibleBits() uint64 {
	all := v.Type.Unsigned(-1)
	if n, ok := v.ConstOperand(OpAnd); ok {
		return all & uint64(n)
	}
	if n, ok := v.ConstOperand(OpUshr); ok {
		return all >> (n & int64(v.Type.Bits()-1))
	}
	switch {
	case v.IsBool():
		return 1
	case v.Op == OpZeroExtend:
		return math.MaxUint32
	case v.NarrowKind() == layout.Char:
		return math.MaxUint16
	}
	return all
}

// NarrowKind returns the Kind that v was widened from, or zero.
func (v *Value) NarrowKind() layout.Kind {
	if v.Type == Int && (v.Op == OpNarrow || v.Op.IsLoad()) {
		return v.Kind
	}
	return 0
}

// ComparedOnce is the Aux of an OpCmp whose users must take its result, and not compare again.
const ComparedOnce = 1

// IsRepeatable reports whether v is a comparison that each of its users may make for itself.
func (v *Value) IsRepeatable() bool { return v.Op == OpCmp && v.Aux != ComparedOnce }

// ComparesTestWithZero reports whether v only repeats its first argument, which is a test, or negates it.
func (v *Value) ComparesTestWithZero() bool {
	return v.Op == OpCmp && v.Args[0].IsBool() && v.Args[1].IsConst(0) && v.Cond.IsEquality()
}
