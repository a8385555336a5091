package ssa

import (
	"math"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// ID numbers the values, or the blocks, of a Func densely from zero.
type ID int32

// Type is what a value holds.
type Type uint8

// The types. Booleans, bytes, chars and shorts are Int, as are the Offsets of class and method blocks.
const (
	Void Type = iota
	Int
	Long
	Float
	Double
	Ref
	Vector
	NumTypes
)

var typeNames = [...]string{"void", "int", "long", "float", "double", "ref", "vector"}

func (t Type) String() string { return typeNames[t] }

// TypeOf returns the type of a value of kind k.
func TypeOf(k layout.Kind) Type {
	switch k {
	case layout.Void:
		return Void
	case layout.Long:
		return Long
	case layout.Float:
		return Float
	case layout.Double:
		return Double
	case layout.Reference:
		return Ref
	}
	return Int
}

// Kind returns the kind that fills t.
func (t Type) Kind() layout.Kind { return layout.Kind("VIJFDL"[t]) }

// IsInteger reports whether t is Int or Long.
func (t Type) IsInteger() bool { return t == Int || t == Long }

// IsFloat reports whether t is Float or Double.
func (t Type) IsFloat() bool { return t == Float || t == Double }

// Bits is the width of t.
func (t Type) Bits() int {
	if t == Long || t == Double {
		return 64
	}
	return 32
}

// Unsigned returns the bits of n that fit t.
func (t Type) Unsigned(n int64) uint64 { return uint64(n) & (math.MaxUint64 >> (64 - t.Bits())) }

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
	// NoHoisting marks the OpPoll of a loop at whose header a jit.Predicate trap has been taken.
	NoHoisting
	// NoRiskyHoisting is the same for jit.ProfilePredicate, the reason of a guard that the loop might never have come to.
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
	Type     Type
	Kind     layout.Kind
	Cond     Cond
	Flags    Flags
	Order    Order
	Dispatch Dispatch
	Alias    Alias
	Trap     jit.Trap
	Uses     int32 // as an argument other than a proof's, a State, a Proof or a Control, when Func.Clean last ran
	Aux      int64
	Args     []*Value
	State    *Value // an OpState
	Proof    *Value // of an access: an OpProof
	Block    *Block // nil once the value is removed
	Facts    Facts  // of a Ref, wherever it is defined
	Class    *class.Class
	Field    *Field
	Method   *class.Method
	Frame    *Frame
	Shape    *Shape
	Slots    []Slot
	Origin   *jit.Origin // nil unless the task traces origins
}

// Shape is the layout of a vector: the lanes of a whole register.
type Shape struct {
	Lane      layout.Kind
	Count     int
	Constants []int64 // of an OpVectorConst, as Aux holds them
	Gap       int64   // of a load or a store on amd64, unless it is zero: the elements from its lower 16 bytes to its upper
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

// ReplaceWith makes every user of v use w, which is known wherever v is.
func (v *Value) ReplaceWith(w *Value) {
	if cap(v.Args) == 0 {
		v.Args = w.Block.Func.args.take(1)
	}
	v.Op, v.Args, v.State, v.Proof = OpCopy, append(v.Args[:0], w), nil, nil
}

// Remove drops v, which nothing uses.
func (v *Value) Remove() { v.Op, v.Args, v.State, v.Proof = OpInvalid, v.Args[:0], nil, nil }

// HasEffect reports whether v must stay even if nothing uses it. A long array may be too much for the heap.
func (v *Value) HasEffect() bool {
	return v.Op.has(effect) || v.Order != Plain && v.Op.IsLoad() || v.Op == OpNewArray && !v.HasSmallLength()
}

// HasSmallLength reports whether an OpNewArray makes an array of a few elements, whose number is a constant.
func (v *Value) HasSmallLength() bool {
	const most = 32
	length := v.Args[0].Resolved()
	return length.Op == OpConst && uint64(length.Aux) <= most
}

// IsSpeculatable reports whether v may be computed wherever its arguments are known.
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
