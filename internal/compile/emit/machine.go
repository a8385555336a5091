package emit

// Label names a place in the code. The zero Label is none.
type Label int32

// Op is an arithmetic operation, with Java's meaning wherever Java has one.
type Op uint8

// The operations of Binary. Floats have Add, Sub, Mul, Div, Min and Max. A shift uses the low
// 5 or 6 bits of its count. The caller rules out an integer divisor of zero.
const (
	Add Op = iota
	Sub
	Mul
	Div
	Rem
	UDiv
	URem
	MulHigh  // the upper half of the signed product
	UMulHigh // the upper half of the unsigned product
	And
	Or
	Xor
	Shl
	Shr // fills with zeros
	Sar // fills with the sign
	Ror
	Min
	Max
)

// The operations of Unary. Floats have Neg, Abs and those from Sqrt on.
const (
	Neg Op = Max + 1 + iota
	Abs
	Not
	LeadingZeros
	TrailingZeros
	BitCount
	ReverseBytes
	Sqrt
	Floor
	Ceil
	Rint
)

// Commutes reports whether the operands of op can change places.
func (op Op) Commutes() bool {
	switch op {
	case Add, Mul, MulHigh, UMulHigh, And, Or, Xor, Min, Max:
		return true
	}
	return false
}

// Order says how a memory access is ordered with those around it.
type Order uint8

// The orders, weakest first.
const (
	Plain    Order = iota
	Ordered        // a load acquires, a store releases
	Volatile       // and all such accesses have one total order
)

// Fence is a memory barrier.
type Fence uint8

// The barriers.
const (
	AcquireFence    Fence = iota // earlier loads before later loads and stores
	ReleaseFence                 // earlier loads and stores before later stores
	StoreStoreFence              // earlier stores before later stores
	FullFence
)

// Machine is all that an instruction set implements.
//
// Any register may be given in any position, and a destination may also be a source: no operation
// has fixed registers or needs a temporary. An operation changes its destination and the target's
// scratch registers, and nothing else. No condition flags survive it. Operands that the
// instruction set cannot take directly cost extra instructions, never an error.
type Machine interface {
	Control
	Memory
	Arithmetic
	Vectors
	Lanes
}

// Control is the part of a Machine that places code and transfers control.
type Control interface {
	// Reset starts new code and keeps the memory of the old.
	Reset()
	// Finish returns the code, followed by its constants. It is valid until Reset.
	Finish() ([]byte, error)
	// Offset returns where the next instruction goes. Code never moves.
	Offset() int
	// Align pads with no-operations up to a multiple of n bytes.
	Align(n int)

	NewLabel() Label
	Bind(l Label)
	// LabelOffset returns where a bound label is.
	LabelOffset(l Label) int
	// LabelAddress puts the address of l in dst.
	LabelAddress(dst Reg, l Label)

	Jump(l Label)
	// Branch jumps to l if t holds.
	Branch(t Test, l Label)
	// BranchOverflow computes dst = x op y for Add, Sub or Mul, and jumps to l on signed
	// overflow. By then dst has changed.
	BranchOverflow(op Op, t Type, dst, x Reg, y Operand, l Label)
	// JumpTable jumps to targets[index]. The index is in range, and is left changed.
	JumpTable(index Reg, targets []Label)
	// JumpTo jumps to the address that target holds.
	JumpTo(target Operand)

	// Call calls l, and CallTo the address that target holds. Offset is then the return address.
	Call(l Label)
	CallTo(target Operand)
	// EnterFrame makes a frame of size bytes, the top eight of which hold the return address.
	EnterFrame(size int32)
	// LeaveFrame undoes EnterFrame, so that Return or a jump to another function can follow.
	// With size 0 it makes a callee of code whose return address already lies below the stack pointer.
	LeaveFrame(size int32)
	Return()
	// LandingPad follows a call, and names where ReturnToPad goes instead of to the return address.
	LandingPad(l Label)
	// ReturnToPad is Return for a call that ends in an exception. It keeps the registers as Return does.
	ReturnToPad()

	// Unreachable emits an instruction that faults.
	Unreachable()
	// SpinHint tells the processor that this is a waiting loop.
	SpinHint()
}

// Memory is the part of a Machine that moves values.
type Memory interface {
	// Move copies src to dst, a register or memory. A narrow type is extended as it is loaded and cut as
	// it is stored. Between a general and a float register the bits are copied unchanged.
	Move(t Type, dst, src Operand)
	// Load and Store are Move with an order.
	Load(t Type, dst Reg, src Addr, order Order)
	Store(t Type, dst Addr, src Operand, order Order)
	// Lea computes an address, or with I32 its low half.
	Lea(t Type, dst Reg, a Addr)
	// Update applies Add, Sub, And, Or or Xor to an integer in memory, not atomically.
	Update(op Op, t Type, a Addr, y Operand)

	// CompareExchange stores value at a if expected is there, and puts what was there in dst.
	// Like the other atomic operations it takes I32 or I64, and is a full fence.
	CompareExchange(t Type, dst Reg, a Addr, expected, value Reg)
	// CompareAndSet is CompareExchange that puts 1 in dst on success, and otherwise 0.
	CompareAndSet(t Type, dst Reg, a Addr, expected, value Reg)
	// FetchAdd adds value to what is at a, and puts what was there in dst.
	FetchAdd(t Type, dst Reg, a Addr, value Operand)
	// Exchange stores value at a, and puts what was there in dst.
	Exchange(t Type, dst Reg, a Addr, value Operand)
	Fence(f Fence)
	// Prefetch announces a store to a, which need not be mapped.
	Prefetch(a Addr)
}

// Arithmetic is the part of a Machine that computes on scalars.
type Arithmetic interface {
	// Binary computes dst = x op y. To divide by a constant, DivideByConstant is faster.
	Binary(op Op, t Type, dst, x Reg, y Operand)
	Unary(op Op, t Type, dst, x Reg)
	// BinaryShifted computes dst = x op (y shift count) for Add, Sub, And, Or or Xor, and Shl, Shr or Sar.
	BinaryShifted(op Op, t Type, dst, x, y Reg, shift Op, count uint8)
	// FusedMulAdd computes dst = x*y + z with one rounding. It needs HasFusedMulAdd.
	FusedMulAdd(t Type, dst, x, y, z Reg)
	HasFusedMulAdd() bool
	// Convert converts a value as Java's casts do. From an integer, to may be narrow.
	Convert(to Type, dst Reg, from Type, src Reg)
	// Compare puts -1, 0 or 1 in dst as x is less than, equal to or greater than y, and
	// unordered, which is -1 or 1, if either is NaN.
	Compare(t Type, dst, x Reg, y Operand, unordered int)
	// Set puts 1 in dst if test holds, and otherwise 0.
	Set(dst Reg, test Test)
	// Select puts yes in dst if test holds, and otherwise no. It does not branch,
	// except for floats that are not both in registers, or on amd64 without AVX2.
	Select(t Type, dst Reg, test Test, yes, no Operand)
}

// LoadStoreMachine is a Machine whose arithmetic works only on registers and a few constants, with what it
// has in return.
type LoadStoreMachine interface {
	Machine
	// FitsImmediate reports whether op can take the constant n with no further instruction. A comparison is a Sub.
	FitsImmediate(op Op, t Type, n int64) bool
	// MulAdd computes dst = x op y*z on integers, for Add or Sub.
	MulAdd(op Op, t Type, dst, x, y, z Reg)
	// NoLandingPad takes the place of LandingPad, and has ReturnToPad pop the frame and go on to its caller.
	// It reports false, and emits nothing, if the frame is too large for that.
	NoLandingPad(frameSize int32) bool
	// AssumeNear allows, until Reset, the branches that reach only 32 KiB, and integers from the pool.
	// Finish fails if one is out of reach.
	AssumeNear()
}

// Vector is the shape of a value in a float register: Size bytes, in lanes of type Lane.
type Vector struct {
	Lane Type
	Size int // 16, or 32 if VectorSize allows
}

// Lanes returns the number of lanes.
func (v Vector) Lanes() int { return v.Size >> v.Lane.Shift() }

// Vectors is the part of a Machine that computes on vectors. Memory need not be aligned.
type Vectors interface {
	// VectorSize returns the size of the largest vector.
	VectorSize() int
	// VectorMove copies between float registers, or between one and memory. The only constant is zero.
	VectorMove(size int, dst, src Operand)
	// VectorLoadWidening fills the lanes of dst with integers of a narrower type.
	VectorLoadWidening(v Vector, dst Reg, from Type, src Addr)
	// Broadcast copies a scalar to every lane of dst.
	Broadcast(v Vector, dst Reg, src Operand)
	// VectorBinary computes dst = x op y in every lane. The count of a shift is a constant.
	VectorBinary(op Op, v Vector, dst, x Reg, y Operand)
	VectorUnary(op Op, v Vector, dst, x Reg)
	// VectorReduce combines the I32 or I64 lanes of x with op into the general register dst. It changes x.
	VectorReduce(op Op, v Vector, dst, x Reg)
	// VectorNarrow halves the size of the lanes of x and then y.
	// Narrow integers must fit their new type, and I64 is cut.
	// F64 becomes F32, or I32 as in VectorConvert.
	VectorNarrow(to Vector, dst Reg, from Type, x, y Reg)
	// VectorFind looks for the first lane in which x c y holds, for Equal, NotEqual or the signed
	// Less. If there is one, it puts its offset in bytes in dst and jumps to found; dst changes anyway.
	VectorFind(v Vector, dst, x Reg, c Cond, y Reg, found Label)
	// LeaveVectors precedes a transfer to code that was not generated here.
	LeaveVectors()
}
