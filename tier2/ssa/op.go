package ssa

// Op is what a value computes or does. One operation serves every type that it makes sense for:
// the value's Type, or its first argument's, tells an int from a long, a float or a vector.
type Op uint8

// The operations. Each comment lists the arguments first. Integers wrap, and floats follow Java.
const (
	OpInvalid Op = iota // a removed value

	// Constants and inputs. They all lie in the entry block.

	OpConst       // Aux: an int sign-extended, a long, or the bits of a float or a double; null if a Ref
	OpObjectConst // the object whose jit.Constant is Aux; never null
	OpClassConst  // the Offset of Class's block, an Int
	OpMethodConst // the Offset of Method's block, an Int
	OpParam       // parameter number Aux, the receiver being 0
	OpOSRLocal    // local variable Aux of the frame that an OSR entry replaces

	OpPhi  // one argument for each predecessor, in their order
	OpCopy // x. What a replaced value becomes, until Func.Clean takes it out
	// OpRefine is x, with the Facts that hold of it from here on. The optimiser removes it.
	OpRefine
	// OpProof is object, and perhaps an index or an offset: from here on the Facts hold of the object, and element index+Aux
	// is within its bounds. With a Kind it instead speaks of one raw or vector access, just here. It emits no code and never moves.
	OpProof

	// Arithmetic.

	OpAdd // x, y
	OpSub // x, y
	OpMul // x, y
	// OpDiv is x, y. An integer y is not zero here; the least value divided by -1 is itself.
	// If Aux is not zero, x is below 2^Aux here and is not negative.
	OpDiv
	OpRem         // x, y. As OpDiv, for integers only
	OpUDiv        // x, y, unsigned. y is not zero here
	OpURem        // x, y, unsigned. y is not zero here
	OpMulHigh     // x, y: the high half of the signed product of two longs
	OpUMulHigh    // x, y: the high half of the unsigned product of two longs
	OpNeg         // x
	OpAbs         // x: Math.abs
	OpMin         // x, y: Math.min
	OpMax         // x, y: Math.max
	OpAnd         // x, y
	OpOr          // x, y
	OpXor         // x, y
	OpShl         // x, Int count, of which the low 5 or 6 bits matter
	OpShr         // x, count, keeping the sign
	OpUshr        // x, count, filling with zeros
	OpRotateRight // x, count

	OpBitCount      // x: the number of one bits, an Int
	OpLeadingZeros  // x: an Int; the width of x if it is zero
	OpTrailingZeros // x: an Int; the width of x if it is zero
	OpReverseBytes  // x

	OpSqrt  // x
	OpFloor // x
	OpCeil  // x
	OpRint  // x: to the nearest integer, ties to even
	OpFMA   // x, y, z: x*y + z, rounded once

	OpConvert    // x: Java's cast between int, long, float and double, from x's type to Type
	OpZeroExtend // Int x: the Long of its unsigned value
	OpNarrow     // Int x: cut to Kind (byte, char or short) and widened again
	OpBitcast    // x: the same bits, between Int and Float or Long and Double; or from a Ref to Int, until the object moves

	// Tests. The back end fuses one into the branch, guard or select that uses it.

	OpCmp // x, y of one type: 1 if Cond holds, else 0. Aux may be ComparedOnce
	// OpCmp3 is x, y: -1, 0 or 1, as lcmp. For floats Aux, -1 or 1, is the result if either is NaN.
	// For integers Cond is Lt, or Below to compare without sign.
	OpCmp3
	OpOverflows // x, y: 1 if Op(Aux), which is OpAdd, OpSub or OpMul, overflows on them, else 0
	OpSelect    // Int c, x, y: x if c is not zero, else y
	// OpInstanceOf is object: 1 if it is an instance of Class, else 0. Null gives 0, or 1 with NullPasses.
	// With NotNull the object is not null here.
	OpInstanceOf
	OpIsSubtype // class word sub, class word super: 1 if sub is super or a subtype of it, else 0

	// Memory. An access to an object names the OpProof that makes it safe. Kind is the type in
	// memory: a load widens it, and a store cuts the value to it (the builder masks booleans).
	// Alias and Order apply. Storing a reference into an object includes the write barrier.

	OpClassOf     // object: its class word, the Offset of its class block, an Int
	OpLength      // array
	OpLoad        // object: the field at offset Aux, which is Field
	OpStore       // object, value
	OpLoadElem    // array, index: element index+Aux. The index is never negative, whatever Aux is
	OpStoreElem   // array, index, value
	OpLoadStatic  // the static field at the Offset Aux, which is Field
	OpStoreStatic // value. A reference goes to a cell, which needs no barrier
	// OpLoadRaw is object, Long offset: what lies offset+Aux bytes into the object, perhaps unaligned.
	// With Absolute, the offset is an address and the object is null. With MaybeAbsolute, that is so if the object is null.
	OpLoadRaw
	OpStoreRaw    // object, offset, value
	OpLoadMeta    // Int Offset x: what lies at the Offset x+Aux, in a class block, a method block or a cell
	OpLoadThread  // what lies Aux bytes into the thread block
	OpStoreThread // value

	// OpArrayCopy is from, fromIndex, to, toIndex, length: copies elements of Kind, which may overlap. Both ranges
	// are within bounds, perhaps empty, and no element needs a store check.
	OpArrayCopy

	// The atomics address memory as OpLoadRaw does, and are volatile accesses.

	OpCompareAndSet      // object, offset, expected, new: 1 if it stored, else 0
	OpCompareAndExchange // object, offset, expected, new: the old value
	OpGetAndAdd          // object, offset, delta: the old value
	OpGetAndSet          // object, offset, new: the old value
	OpFence              // orders memory as Order says: Acquire, Release or Volatile (a full fence)
	// OpPublish is object: it ends a constructor that wrote final fields. Earlier stores become
	// visible before later ones. It goes if the object does.
	OpPublish
	OpKeepAlive // object: it is reachable up to here. No code

	// Objects. A new one is zeroed. An allocation that fails deoptimizes to its State, which throws the error.
	// One that the optimiser has moved has no State, and so neither fails nor reaches a safepoint: a poll must soon follow.

	OpNew      // an instance of Class, which is initialised and has no finalizer
	OpNewArray // length, not negative here; array class word. Class is the array class if that is a constant, and Kind its element's
	// OpBox is x, cache: what Integer.valueOf and its like return. It is element x-Aux of the constant array cache
	// if there is such an element, and else a new Class with x in Field. The optimiser expands it.
	OpBox
	OpLock   // object, not null here. Its State resumes after it, with the lock held
	OpUnlock // object: releases the newest lock, which is its

	// Control.

	OpGuard // Int c: if it is zero, traps to State, for the reason in Trap
	// OpPoll is a safepoint poll. One starts every loop header, and its State is at the header's bytecode.
	// A method with moved allocations keeps those whose Aux is PollAtReturn, and any other the one with PollAtEntry.
	// One follows each OpCatch that does not trap.
	OpPoll
	// OpCall is arguments, the receiver first and not null here. Dispatch says how Method gives the target.
	OpCall
	OpHelper // arguments: calls the layout.Helper in Aux, which may throw or reach a safepoint
	OpLeaf   // arguments: calls the leaf layout.Helper in Aux. Alias is what it may read and write
	OpCatch  // the exception in flight, which it takes from the thread. It is first in the handler of a BlockTry

	// These end a BlockExit. So may an OpHelper that always throws.

	OpReturn      // the result, if there is one
	OpThrow       // exception, not null here: leaves the method with it. No lock of this code is held
	OpTrap        // traps to State, for the reason in Trap
	OpUnreachable // control never gets here

	// Vectors. Each fills a register, and Shape says how to see the result, or else the vector argument: the same bits may
	// be any lanes. A Boolean lane is a byte without sign. A mask has lanes of all ones or all zeros.
	// No vector lives across a safepoint, so nothing moves or merges these.

	OpVectorConst // the Constants of its Shape
	OpSplat       // x: in every lane, cut to fit
	OpVectorLoad  // array, index: as OpLoadElem, for that element and those after it. Kind may be narrower than a lane
	OpVectorStore // array, index, vector, and perhaps a mask of the lanes to store, which are then 4 or 8 bytes (amd64 only)
	OpLanewise    // up to three vectors: Op(Aux) in each lane. The count of a shift may be an Int constant
	OpLaneCmp     // x, y: the mask of Cond, which for integers is Eq or the signed Gt
	OpBlend       // mask, x, y: x where the mask is set, else y
	OpLaneMix     // x, y: the words of 4 bytes whose bits are set in Aux from y, the others from x (amd64 only)
	// OpLaneConvert is x, whose lanes are of Kind: OpConvert between an int and a float, or on arm64 a long and a double.
	// On amd64, a float that no int can hold gives the least int.
	OpLaneConvert
	OpLaneWiden // x, whose lanes are of Kind: those of its half number Aux, as integers or doubles of twice the size
	// OpLaneNarrow is x, y, whose lanes are of Kind: all of them at half the size. A narrow integer must fit, a long is cut,
	// and a double becomes a float, or an int as in OpLaneConvert.
	OpLaneNarrow
	OpLaneReverse  // x: in the opposite order
	OpLaneShuffle  // x, picks: each byte is the one that picks names within the same 16 bytes of x, or zero for a negative pick
	OpLaneSlide    // x, y: the last Aux bytes of x, at most half of them, and then the first of y
	OpLaneProduct  // x, y, of longs: the whole product of each lane's lower halves, which have no sign if Cond is Unsigned
	OpLaneDot      // x, y, of shorts: the int sum of each two neighbouring products
	OpLaneDistance // x, y, of bytes without sign: the long sum of each eight neighbouring distances
	OpLane         // x, whose lanes are 4 or 8 bytes: lane Aux
	OpLaneBits     // mask: a Long with one bit of each byte, or on arm64 four
	OpReduce       // x: its int or long lanes, combined by Op(Aux)

	// Deoptimization. These lie in blocks, above their users, but emit no code:
	// whatever names one as its State uses its arguments, there. Many values may share one.

	// OpState is the locals, the operand stack and the locked objects of the frame that Frame describes.
	// Its own State is the caller's frame, if the method was inlined.
	OpState
	OpDead // a slot of an OpState that holds nothing, or the second half of a long or a double
	// OpVirtual is the values of the Slots of a removed object of Class; the other slots are zero. An array's
	// length is Aux. Within one chain of states one object is one OpVirtual, and they may form cycles.
	OpVirtual

	NumOps
)

// The Aux of the polls that belong to the compiled method itself.
const (
	PollAtEntry = 1 + iota
	PollAtReturn
)

// trait is a property of an operation.
type trait uint16

const (
	// pure: the result depends only on the arguments, so the value may go wherever they are known.
	pure trait = 1 << iota
	// pinned: as pure, but safe only below the tests that protect it.
	pinned
	commutes
	constant
	reads
	writes
	// effect: the value stays even if nothing uses it.
	effect
	// stateful: the value has a State.
	stateful
	// throws: the value may end a BlockTry.
	throws
	exits
)

// variadic is the argument count of an operation that takes any number.
const variadic = -1

type opInfo struct {
	name   string
	args   int8
	traits trait
}

var ops = [NumOps]opInfo{
	OpInvalid:     {"Invalid", 0, 0},
	OpConst:       {"Const", 0, constant},
	OpObjectConst: {"ObjectConst", 0, constant},
	OpClassConst:  {"ClassConst", 0, constant},
	OpMethodConst: {"MethodConst", 0, constant},
	OpParam:       {"Param", 0, 0},
	OpOSRLocal:    {"OSRLocal", 0, 0},
	OpPhi:         {"Phi", variadic, 0},
	OpCopy:        {"Copy", 1, 0},
	OpRefine:      {"Refine", 1, 0},
	OpProof:       {"Proof", variadic, 0},

	OpAdd:         {"Add", 2, pure | commutes},
	OpSub:         {"Sub", 2, pure},
	OpMul:         {"Mul", 2, pure | commutes},
	OpDiv:         {"Div", 2, pinned},
	OpRem:         {"Rem", 2, pinned},
	OpUDiv:        {"UDiv", 2, pinned},
	OpURem:        {"URem", 2, pinned},
	OpMulHigh:     {"MulHigh", 2, pure | commutes},
	OpUMulHigh:    {"UMulHigh", 2, pure | commutes},
	OpNeg:         {"Neg", 1, pure},
	OpAbs:         {"Abs", 1, pure},
	OpMin:         {"Min", 2, pure | commutes},
	OpMax:         {"Max", 2, pure | commutes},
	OpAnd:         {"And", 2, pure | commutes},
	OpOr:          {"Or", 2, pure | commutes},
	OpXor:         {"Xor", 2, pure | commutes},
	OpShl:         {"Shl", 2, pure},
	OpShr:         {"Shr", 2, pure},
	OpUshr:        {"Ushr", 2, pure},
	OpRotateRight: {"RotateRight", 2, pure},

	OpBitCount:      {"BitCount", 1, pure},
	OpLeadingZeros:  {"LeadingZeros", 1, pure},
	OpTrailingZeros: {"TrailingZeros", 1, pure},
	OpReverseBytes:  {"ReverseBytes", 1, pure},

	OpSqrt:  {"Sqrt", 1, pure},
	OpFloor: {"Floor", 1, pure},
	OpCeil:  {"Ceil", 1, pure},
	OpRint:  {"Rint", 1, pure},
	OpFMA:   {"FMA", 3, pure},

	OpConvert:    {"Convert", 1, pure},
	OpZeroExtend: {"ZeroExtend", 1, pure},
	OpNarrow:     {"Narrow", 1, pure},
	OpBitcast:    {"Bitcast", 1, pure},

	OpCmp:        {"Cmp", 2, pure},
	OpCmp3:       {"Cmp3", 2, pure},
	OpOverflows:  {"Overflows", 2, pure},
	OpSelect:     {"Select", 3, pure},
	OpInstanceOf: {"InstanceOf", 1, pure},
	OpIsSubtype:  {"IsSubtype", 2, pinned},

	OpClassOf:     {"ClassOf", 1, pinned},
	OpLength:      {"Length", 1, pinned},
	OpLoad:        {"Load", 1, reads},
	OpStore:       {"Store", 2, writes | effect},
	OpLoadElem:    {"LoadElem", 2, reads},
	OpStoreElem:   {"StoreElem", 3, writes | effect},
	OpLoadStatic:  {"LoadStatic", 0, reads},
	OpStoreStatic: {"StoreStatic", 1, writes | effect},
	OpLoadRaw:     {"LoadRaw", 2, reads},
	OpStoreRaw:    {"StoreRaw", 3, writes | effect},
	OpLoadMeta:    {"LoadMeta", 1, reads},
	OpLoadThread:  {"LoadThread", 0, reads},
	OpArrayCopy:   {"ArrayCopy", 5, reads | writes | effect},
	OpStoreThread: {"StoreThread", 1, writes | effect},

	OpCompareAndSet:      {"CompareAndSet", 4, reads | writes | effect},
	OpCompareAndExchange: {"CompareAndExchange", 4, reads | writes | effect},
	OpGetAndAdd:          {"GetAndAdd", 3, reads | writes | effect},
	OpGetAndSet:          {"GetAndSet", 3, reads | writes | effect},
	OpFence:              {"Fence", 0, reads | writes | effect},
	OpPublish:            {"Publish", 1, effect},
	OpKeepAlive:          {"KeepAlive", 1, effect},

	OpNew:      {"New", 0, stateful},
	OpNewArray: {"NewArray", 2, stateful},
	OpBox:      {"Box", 2, stateful},
	OpLock:     {"Lock", 1, reads | writes | effect | stateful},
	OpUnlock:   {"Unlock", 1, reads | effect},

	OpGuard:  {"Guard", 1, effect | stateful},
	OpPoll:   {"Poll", 0, effect | stateful},
	OpCall:   {"Call", variadic, reads | writes | effect | stateful | throws},
	OpHelper: {"Helper", variadic, reads | writes | effect | stateful | throws},
	OpLeaf:   {"Leaf", variadic, reads | writes | effect},
	OpCatch:  {"Catch", 0, effect},

	OpReturn:      {"Return", variadic, effect | exits},
	OpThrow:       {"Throw", 1, effect | exits},
	OpTrap:        {"Trap", 0, effect | stateful | exits},
	OpUnreachable: {"Unreachable", 0, effect | exits},

	OpVectorConst:  {"VectorConst", 0, 0},
	OpSplat:        {"Splat", 1, 0},
	OpVectorLoad:   {"VectorLoad", 2, reads},
	OpVectorStore:  {"VectorStore", variadic, reads | writes | effect},
	OpLanewise:     {"Lanewise", variadic, 0},
	OpLaneCmp:      {"LaneCmp", 2, 0},
	OpBlend:        {"Blend", 3, 0},
	OpLaneConvert:  {"LaneConvert", 1, 0},
	OpLaneReverse:  {"LaneReverse", 1, 0},
	OpLaneMix:      {"LaneMix", 2, 0},
	OpLaneWiden:    {"LaneWiden", 1, 0},
	OpLaneNarrow:   {"LaneNarrow", 2, 0},
	OpLaneShuffle:  {"LaneShuffle", 2, 0},
	OpLaneSlide:    {"LaneSlide", 2, 0},
	OpLaneDot:      {"LaneDot", 2, 0},
	OpLaneDistance: {"LaneDistance", 2, 0},
	OpLaneProduct:  {"LaneProduct", 2, 0},
	OpLane:         {"Lane", 1, 0},
	OpLaneBits:     {"LaneBits", 1, 0},
	OpReduce:       {"Reduce", 1, 0},

	OpState:   {"State", variadic, 0},
	OpDead:    {"Dead", 0, constant},
	OpVirtual: {"Virtual", variadic, 0},
}

func (op Op) String() string { return ops[op].name }

func (op Op) has(t trait) bool { return ops[op].traits&t != 0 }

// IsPure reports whether the result depends only on the arguments and computing it is safe anywhere.
func (op Op) IsPure() bool { return op.has(pure) }

// IsPinned reports whether the result depends only on the arguments, but computing it is safe
// only below the tests that protect it.
func (op Op) IsPinned() bool { return op.has(pinned) }

// IsConstant reports whether values are made by the constant constructors of Func.
func (op Op) IsConstant() bool { return op.has(constant) }

// Commutes reports whether the two arguments may change places.
func (op Op) Commutes() bool { return op.has(commutes) }

// Reads reports whether the operation may read the memory of its Alias.
func (op Op) Reads() bool { return op.has(reads) }

// Writes reports whether the operation may write the memory of its Alias.
func (op Op) Writes() bool { return op.has(writes) }

// IsLoad reports whether reading memory is all that the operation does.
func (op Op) IsLoad() bool { return ops[op].traits == reads }

// IsStore reports whether writing its last argument to memory is all that the operation does.
func (op Op) IsStore() bool { return ops[op].traits == writes|effect }

// NeedsState reports whether the operation may trap or reach a safepoint.
func (op Op) NeedsState() bool { return op.has(stateful) }

// Throws reports whether the operation may end a BlockTry.
func (op Op) Throws() bool { return op.has(throws) }

// IsDeoptInfo reports whether the operation only describes frames, and emits no code.
func (op Op) IsDeoptInfo() bool { return op == OpState || op == OpDead || op == OpVirtual }

// IsAnnotation reports whether the operation only says something about others, and emits no code.
func (op Op) IsAnnotation() bool { return op == OpProof || op.IsDeoptInfo() }

// IsRawAccess reports whether the operation addresses memory by an object and a byte offset.
func (op Op) IsRawAccess() bool {
	return op == OpLoadRaw || op == OpStoreRaw || OpCompareAndSet <= op && op <= OpGetAndSet
}
