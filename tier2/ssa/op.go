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
	// OpProof is object, and perhaps an index or an offset: from here on the Facts hold of the object, and element
	// index+Aux is within its bounds. With a Kind it instead speaks of one raw or vector access, just here.
	// It emits no code and never moves.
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
	// OpBitcast is x: the same bits, between Int and Float or Long and Double; or from a Ref to Int, until
	// the object moves.
	OpBitcast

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
	// With Absolute, the offset is an address and the object is null.
	// With MaybeAbsolute, that is so if the object is null.
	OpLoadRaw
	OpStoreRaw    // object, offset, value
	OpLoadMeta    // Int Offset x: what lies at the Offset x+Aux, in a class block, a method block or a cell
	OpLoadThread  // what lies Aux bytes into the thread block
	OpStoreThread // value

	// OpArrayCopy is from, fromIndex, to, toIndex, length: copies elements of Kind, which may overlap. Both ranges
	// are within bounds, perhaps empty, and no element needs a store check. They are short, since it has no poll.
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
	// One that the optimiser has moved has no State, and so neither fails nor reaches a safepoint: a poll must
	// soon follow.

	OpNew // an instance of Class, which is initialised and has no finalizer
	// OpNewArray is length, not negative here; array class word. Class is the array class if that is a constant,
	// and Kind its element's.
	OpNewArray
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

	// Vectors. Each fills a register, and Shape says how to see the result, or else the vector argument: the same
	// bits may be any lanes. A Boolean lane is a byte without sign. A mask has lanes of all ones or all zeros.
	// No vector lives across a safepoint, so nothing moves or merges these.

	OpVectorConst // the Constants of its Shape
	OpSplat       // x: in every lane, cut to fit
	OpVectorLoad  // array, index: as OpLoadElem, for that element and those after it. Kind may be narrower than a lane
	// OpVectorStore is array, index, vector, and on amd64 perhaps a mask of the lanes to store, which are then
	// 4 or 8 bytes.
	OpVectorStore
	OpLanewise // up to three vectors: Op(Aux) in each lane. The count of a shift may be an Int constant
	OpLaneCmp  // x, y: the mask of Cond, which for integers is Eq or the signed Gt
	OpBlend    // mask, x, y: x where the mask is set, else y
	OpLaneMix  // x, y: the words of 4 bytes whose bits are set in Aux from y, the others from x (amd64 only)
	// OpLaneConvert is x, whose lanes are of Kind: OpConvert between an int and a float, or on arm64 a long and a double.
	// On amd64, a float that no int can hold gives the least int.
	OpLaneConvert
	OpLaneWiden // x, whose lanes are of Kind: those of its half number Aux, as integers or doubles of twice the size
	// OpLaneNarrow is x, y, whose lanes are of Kind: all of them at half the size. A narrow integer must fit,
	// a long is cut, and a double becomes a float, or an int as in OpLaneConvert.
	OpLaneNarrow
	OpLaneReverse // x: in the opposite order
	// OpLaneShuffle is x, picks: each byte is the one that picks names within the same 16 bytes of x, or zero for
	// a negative pick.
	OpLaneShuffle
	OpLaneSlide    // x, y: the last Aux bytes of x, at most half of them, and then the first of y
	OpLaneProduct  // x, y, of longs: the whole product of each lane's lower halves, unsigned if Cond is Unsigned
	OpLaneDot      // x, y, of shorts: the int sum of each two neighbouring products
	OpLaneDistance // x, y, of bytes without sign: the long sum of each eight neighbouring distances
	OpLane         // x, whose lanes are 4 or 8 bytes: lane Aux
	OpLaneBits     // mask: a Long with one bit of each byte, or on arm64 four
	OpReduce       // x: its int or long lanes, combined by Op(Aux)

	// Deoptimization. These lie in blocks, above their users, but emit no code:
	// whatever names one as its State uses its arguments, there. Many values may share one.

	// OpState is a frame state: the locals, the operand stack and the locked objects that Frame describes.
	// Its own State is the caller's frame, if the method was inlined.
	OpState
	OpDead // a slot of an OpState that holds nothing, or the second half of a long or a double
	// OpVirtual is the values of the Slots of a scalar-replaced object of Class; the others are zero. An array's
	// length is Aux. Within one chain of states one object is one OpVirtual, and they may form cycles.
	OpVirtual

	NumOps
)

// The Aux of a poll. The first two belong to the compiled method itself.
const (
	PollAtEntry = 1 + iota
	PollAtReturn
	PollInLongLoop // the loop was taken to be short, and that has failed with a jit.LoopLimitCheck trap
)
