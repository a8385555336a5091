package interp

import (
	"math"

	"github.com/moka/moka/internal/compile/arith"
	"github.com/moka/moka/internal/runtime/layout"
)

// stop is why the inner loop has returned.
type stop uint8

const (
	stopSlow    stop = iota // the instruction needs the outer loop
	stopNull                // it throws NullPointerException
	stopElement             // its array is null or its index, on top of it, is out of range
	stopByZero              // it divides by zero
	stopCall                // it calls Thread.Callee, whose arguments are the top operands
	stopSelect              // as stopCall, but the receiver's method for Thread.Callee is yet to be found
	stopLooped              // a jump back to it has made the back-edge counter due
)

const (
	elements       = 12                     // where an array's elements start
	wideElements   = 16                     // the same, for longs and doubles
	booleanArray   = 4                      // the operand of newarray
	classWordShift = 8 * layout.ClassOffset // in a new object's header, whose mark word is zero
	anchorKind     = 7                      // the bits of a layout.Anchor that hold its kind
)

// runFast interprets from the thread's newest frame on, through calls and returns, until an instruction
// needs more than it can do. The newest frame then stands at that instruction.
//
// Its shape decides the interpreter's speed. It calls nothing, so that its variables stay in registers, and each
// case jumps straight to the next dispatch, so that they stay in the same ones. Go inlines only the tiniest
// functions into one so large, so the steps that several instructions share are labels at its end.
//
// The top operand is at sp and the one beneath it at sp+8, so a push subtracts 8. A long or a double
// is at the higher address of its two slots: ladd finds its operands at sp+24 and sp+8.
// An object or a block is known by its distance from base.
//
// Another thread may have linked an instruction. One that relies on more than its word leads to, such as a
// finished class initialiser, acquires the word. Every store of a reference releases, which with the fence in
// the transition to generated code publishes headers and final fields.
func runFast(t *layout.Thread) (why stop) {
	base, frame := layout.Addr(t.Base), t.Anchor.Addr().Frame()
	pc, sp, locals := frame.PC, frame.SP, frame.Locals
	method := (base + layout.Addr(frame.Method)).Method()
	var (
		w uint32 // the instruction's word

		// What an instruction hands to the shared steps.
		actual layout.Addr   // the class block of the object that is tested or called
		named  layout.Addr   // the class or method block that the instruction names
		arm    layout.Addr   // the case that a switch took, from 1 on; 0 is the default
		found  layout.Addr   // the answer of a look-up table, or zero
		caller layout.Anchor // of the frame that returns
		result uint64
	)
next:
	w = uint32At(pc)
	switch op(w) {
	case opSlow, opLast:
		goto slow
	case opSkip1, opSkip2, opSkip3:
		pc += wordSize * layout.Addr(op(w)-opSlow)
		goto next

	// Constants.
	case opConst1:
		setInt(sp-8, int32(w)>>8)
		sp -= 8
		pc += wordSize
		goto next
	case opConst2:
		setInt(sp-8, int32(w)>>8)
		sp -= 8
		pc += 2 * wordSize
		goto next
	case opConst3:
		setInt(sp-8, int32(w)>>8)
		sp -= 8
		pc += 3 * wordSize
		goto next
	case opFloatConst:
		set(sp-8, uint64(w&^0xff))
		sp -= 8
		pc += wordSize
		goto next
	case opLongConst:
		set(sp-8, uint64(w>>8))
		sp -= 16
		pc += wordSize
		goto next
	case opDoubleConst:
		set(sp-8, uint64(w>>8)<<40)
		sp -= 16
		pc += wordSize
		goto next
	case opWordConst2:
		setInt(sp-8, int32At(pc+wordSize))
		sp -= 8
		pc += 2 * wordSize
		goto next
	case opWordConst3:
		setInt(sp-8, int32At(pc+wordSize))
		sp -= 8
		pc += 3 * wordSize
		goto next
	case opPairConst:
		set(sp-8, get(pc+wordSize))
		sp -= 16
		pc += 3 * wordSize
		goto next
	case opCell2:
		setInt(sp-8, int32At(base+unsigned(w)*4))
		sp -= 8
		pc += 2 * wordSize
		goto next
	case opCell3:
		setInt(sp-8, int32At(base+unsigned(w)*4))
		sp -= 8
		pc += 3 * wordSize
		goto next

	// Locals.
	case opLoad1:
		set(sp-8, get(locals+signed(w)))
		sp -= 8
		pc += wordSize
		goto next
	case opLoad2:
		set(sp-8, get(locals+signed(w)))
		sp -= 8
		pc += 2 * wordSize
		goto next
	case opLoadPair1:
		set(sp-8, get(locals+signed(w)))
		sp -= 16
		pc += wordSize
		goto next
	case opLoadPair2:
		set(sp-8, get(locals+signed(w)))
		sp -= 16
		pc += 2 * wordSize
		goto next
	case opStore1:
		set(locals+signed(w), get(sp))
		sp += 8
		pc += wordSize
		goto next
	case opStore2:
		set(locals+signed(w), get(sp))
		sp += 8
		pc += 2 * wordSize
		goto next
	case opStorePair1:
		set(locals+signed(w), get(sp+8))
		sp += 16
		pc += wordSize
		goto next
	case opStorePair2:
		set(locals+signed(w), get(sp+8))
		sp += 16
		pc += 2 * wordSize
		goto next
	case opIncrement3:
		*(locals + signed(w)).Uint64() += uint64(uint32At(pc + wordSize))
		pc += 3 * wordSize
		goto next
	case opIncrement6:
		*(locals + signed(w)).Uint64() += uint64(uint32At(pc + wordSize))
		pc += 6 * wordSize
		goto next

	// Superinstructions.
	case opLoadLoad2:
		set(sp-8, get(locals-byteLocal(w>>8)))
		set(sp-16, get(locals-byteLocal(w>>16)))
		sp -= 16
		pc += 2 * wordSize
		goto next
	case opLoadLoad3:
		set(sp-8, get(locals-byteLocal(w>>8)))
		set(sp-16, get(locals-byteLocal(w>>16)))
		sp -= 16
		pc += 3 * wordSize
		goto next
	case opLoadLoad4:
		set(sp-8, get(locals-byteLocal(w>>8)))
		set(sp-16, get(locals-byteLocal(w>>16)))
		sp -= 16
		pc += 4 * wordSize
		goto next
	case opLoadField32:
		object := refAt(locals - byteLocal(w>>8))
		if object == 0 {
			pc += wordSize
			goto null
		}
		setInt(sp-8, int32At(base+object+layout.Addr(w>>16)))
		sp -= 8
		pc += 4 * wordSize
		goto next
	case opLoadField64:
		object := refAt(locals - byteLocal(w>>8))
		if object == 0 {
			pc += wordSize
			goto null
		}
		set(sp-8, get(base+object+layout.Addr(w>>16)))
		sp -= 16
		pc += 4 * wordSize
		goto next
	case opIncrementGoto:
		*(locals + signed(w)).Uint64() += uint64(uint32At(pc + wordSize))
		pc += 3 * wordSize
		w = uint32At(pc)
		goto jump

	// The operand stack.
	case opPop:
		sp += 8
		pc += wordSize
		goto next
	case opPop2:
		sp += 16
		pc += wordSize
		goto next
	case opDup:
		set(sp-8, get(sp))
		sp -= 8
		pc += wordSize
		goto next
	case opDupX1:
		a, b := get(sp), get(sp+8)
		set(sp-8, a)
		set(sp, b)
		set(sp+8, a)
		sp -= 8
		pc += wordSize
		goto next
	case opDup2:
		a, b := get(sp), get(sp+8)
		set(sp-16, a)
		set(sp-8, b)
		sp -= 16
		pc += wordSize
		goto next

	// Arrays. An index is read without its sign, so one comparison checks its range.
	case opArrayLength:
		array := refAt(sp)
		if array == 0 {
			goto null
		}
		setInt(sp, int32At(base+array+layout.LengthOffset))
		pc += wordSize
		goto next
	case opLoadByte:
		array, i := refAt(sp+8), offsetAt(sp)
		if array == 0 || i >= offsetAt(base+array+layout.LengthOffset) {
			goto badElement
		}
		setInt(sp+8, int32(*(base + array + elements + i).Int8()))
		sp += 8
		pc += wordSize
		goto next
	case opLoadChar:
		array, i := refAt(sp+8), offsetAt(sp)
		if array == 0 || i >= offsetAt(base+array+layout.LengthOffset) {
			goto badElement
		}
		setInt(sp+8, int32(*(base + array + elements + 2*i).Uint16()))
		sp += 8
		pc += wordSize
		goto next
	case opLoadShort:
		array, i := refAt(sp+8), offsetAt(sp)
		if array == 0 || i >= offsetAt(base+array+layout.LengthOffset) {
			goto badElement
		}
		setInt(sp+8, int32(*(base + array + elements + 2*i).Int16()))
		sp += 8
		pc += wordSize
		goto next
	case opLoad32:
		array, i := refAt(sp+8), offsetAt(sp)
		if array == 0 || i >= offsetAt(base+array+layout.LengthOffset) {
			goto badElement
		}
		setInt(sp+8, int32At(base+array+elements+4*i))
		sp += 8
		pc += wordSize
		goto next
	case opLoad64:
		array, i := refAt(sp+8), offsetAt(sp)
		if array == 0 || i >= offsetAt(base+array+layout.LengthOffset) {
			goto badElement
		}
		set(sp+8, get(base+array+wideElements+8*i))
		pc += wordSize
		goto next
	case opStoreByte:
		array, i := refAt(sp+16), offsetAt(sp+8)
		if array == 0 || i >= offsetAt(base+array+layout.LengthOffset) {
			sp += 8
			goto badElement
		}
		v := uint8(get(sp))
		class := *(base + array + layout.ClassOffset).Offset()
		if class == (base + layout.GlobalsStart).Globals().PrimitiveArrays[booleanArray] {
			v &= 1
		}
		*(base + array + elements + i).Uint8() = v
		sp += 24
		pc += wordSize
		goto next
	case opStore16:
		array, i := refAt(sp+16), offsetAt(sp+8)
		if array == 0 || i >= offsetAt(base+array+layout.LengthOffset) {
			sp += 8
			goto badElement
		}
		*(base + array + elements + 2*i).Uint16() = uint16(get(sp))
		sp += 24
		pc += wordSize
		goto next
	case opStore32:
		array, i := refAt(sp+16), offsetAt(sp+8)
		if array == 0 || i >= offsetAt(base+array+layout.LengthOffset) {
			sp += 8
			goto badElement
		}
		*(base + array + elements + 4*i).Uint32() = uint32At(sp)
		sp += 24
		pc += wordSize
		goto next
	case opStore64:
		array, i := refAt(sp+24), offsetAt(sp+16)
		if array == 0 || i >= offsetAt(base+array+layout.LengthOffset) {
			sp += 16
			goto badElement
		}
		set(base+array+wideElements+8*i, get(sp+8))
		sp += 32
		pc += wordSize
		goto next
	case opStoreRef:
		array, i := refAt(sp+16), offsetAt(sp+8)
		if array == 0 || i >= offsetAt(base+array+layout.LengthOffset) {
			sp += 8
			goto badElement
		}
		if refAt(sp) == 0 {
			goto storeRef
		}
		actual = offsetAt(base + refAt(sp) + layout.ClassOffset)
		named = layout.Addr((base + offsetAt(base+array+layout.ClassOffset)).Class().Element)
		goto subtype

	// Integer arithmetic.
	case opIadd:
		setInt(sp+8, int32At(sp+8)+int32At(sp))
		sp += 8
		pc += wordSize
		goto next
	case opLadd:
		setLong(sp+24, longAt(sp+24)+longAt(sp+8))
		sp += 16
		pc += wordSize
		goto next
	case opIsub:
		setInt(sp+8, int32At(sp+8)-int32At(sp))
		sp += 8
		pc += wordSize
		goto next
	case opLsub:
		setLong(sp+24, longAt(sp+24)-longAt(sp+8))
		sp += 16
		pc += wordSize
		goto next
	case opImul:
		setInt(sp+8, int32At(sp+8)*int32At(sp))
		sp += 8
		pc += wordSize
		goto next
	case opLmul:
		setLong(sp+24, longAt(sp+24)*longAt(sp+8))
		sp += 16
		pc += wordSize
		goto next
	case opIand:
		setInt(sp+8, int32At(sp+8)&int32At(sp))
		sp += 8
		pc += wordSize
		goto next
	case opLand:
		setLong(sp+24, longAt(sp+24)&longAt(sp+8))
		sp += 16
		pc += wordSize
		goto next
	case opIor:
		setInt(sp+8, int32At(sp+8)|int32At(sp))
		sp += 8
		pc += wordSize
		goto next
	case opLor:
		setLong(sp+24, longAt(sp+24)|longAt(sp+8))
		sp += 16
		pc += wordSize
		goto next
	case opIxor:
		setInt(sp+8, int32At(sp+8)^int32At(sp))
		sp += 8
		pc += wordSize
		goto next
	case opLxor:
		setLong(sp+24, longAt(sp+24)^longAt(sp+8))
		sp += 16
		pc += wordSize
		goto next
	case opIdiv:
		if int32At(sp) == 0 {
			goto byZero
		}
		setInt(sp+8, arith.Div(int32At(sp+8), int32At(sp)))
		sp += 8
		pc += wordSize
		goto next
	case opLdiv:
		if longAt(sp+8) == 0 {
			goto byZero
		}
		setLong(sp+24, arith.Div(longAt(sp+24), longAt(sp+8)))
		sp += 16
		pc += wordSize
		goto next
	case opIrem:
		if int32At(sp) == 0 {
			goto byZero
		}
		setInt(sp+8, arith.Rem(int32At(sp+8), int32At(sp)))
		sp += 8
		pc += wordSize
		goto next
	case opLrem:
		if longAt(sp+8) == 0 {
			goto byZero
		}
		setLong(sp+24, arith.Rem(longAt(sp+24), longAt(sp+8)))
		sp += 16
		pc += wordSize
		goto next
	case opIshl:
		setInt(sp+8, arith.Shl32(int32At(sp+8), int32At(sp)))
		sp += 8
		pc += wordSize
		goto next
	case opLshl:
		setLong(sp+16, arith.Shl64(longAt(sp+16), int32At(sp)))
		sp += 8
		pc += wordSize
		goto next
	case opIshr:
		setInt(sp+8, arith.Shr32(int32At(sp+8), int32At(sp)))
		sp += 8
		pc += wordSize
		goto next
	case opLshr:
		setLong(sp+16, arith.Shr64(longAt(sp+16), int32At(sp)))
		sp += 8
		pc += wordSize
		goto next
	case opIushr:
		setInt(sp+8, arith.Ushr32(int32At(sp+8), int32At(sp)))
		sp += 8
		pc += wordSize
		goto next
	case opLushr:
		setLong(sp+16, arith.Ushr64(longAt(sp+16), int32At(sp)))
		sp += 8
		pc += wordSize
		goto next
	case opIneg:
		setInt(sp, -int32At(sp))
		pc += wordSize
		goto next
	case opLneg:
		setLong(sp+8, -longAt(sp+8))
		pc += wordSize
		goto next

	// Floating-point arithmetic.
	case opFadd:
		setFloat(sp+8, floatAt(sp+8)+floatAt(sp))
		sp += 8
		pc += wordSize
		goto next
	case opDadd:
		setDouble(sp+24, doubleAt(sp+24)+doubleAt(sp+8))
		sp += 16
		pc += wordSize
		goto next
	case opFsub:
		setFloat(sp+8, floatAt(sp+8)-floatAt(sp))
		sp += 8
		pc += wordSize
		goto next
	case opDsub:
		setDouble(sp+24, doubleAt(sp+24)-doubleAt(sp+8))
		sp += 16
		pc += wordSize
		goto next
	case opFmul:
		setFloat(sp+8, floatAt(sp+8)*floatAt(sp))
		sp += 8
		pc += wordSize
		goto next
	case opDmul:
		setDouble(sp+24, doubleAt(sp+24)*doubleAt(sp+8))
		sp += 16
		pc += wordSize
		goto next
	case opFdiv:
		setFloat(sp+8, floatAt(sp+8)/floatAt(sp))
		sp += 8
		pc += wordSize
		goto next
	case opDdiv:
		setDouble(sp+24, doubleAt(sp+24)/doubleAt(sp+8))
		sp += 16
		pc += wordSize
		goto next
	case opFneg:
		setFloat(sp, -floatAt(sp))
		pc += wordSize
		goto next
	case opSqrt:
		setDouble(sp+8, math.Sqrt(doubleAt(sp+8)))
		pc += 3 * wordSize
		goto next
	case opDneg:
		setDouble(sp+8, -doubleAt(sp+8))
		pc += wordSize
		goto next

	// Conversions and comparisons.
	case opI2l:
		setLong(sp, int64(int32At(sp)))
		sp -= 8
		pc += wordSize
		goto next
	case opI2f:
		setFloat(sp, float32(int32At(sp)))
		pc += wordSize
		goto next
	case opI2d:
		setDouble(sp, float64(int32At(sp)))
		sp -= 8
		pc += wordSize
		goto next
	case opL2i:
		setInt(sp+8, int32(longAt(sp+8)))
		sp += 8
		pc += wordSize
		goto next
	case opL2f:
		setFloat(sp+8, float32(longAt(sp+8)))
		sp += 8
		pc += wordSize
		goto next
	case opL2d:
		setDouble(sp+8, float64(longAt(sp+8)))
		pc += wordSize
		goto next
	case opF2i: // NaN and what is out of range are left to the outer loop
		x := floatAt(sp)
		if !(x > -1<<31 && x < 1<<31) {
			goto slow
		}
		setInt(sp, int32(x))
		pc += wordSize
		goto next
	case opF2l:
		x := floatAt(sp)
		if !(x > -1<<63 && x < 1<<63) {
			goto slow
		}
		setLong(sp, int64(x))
		sp -= 8
		pc += wordSize
		goto next
	case opF2d:
		setDouble(sp, float64(floatAt(sp)))
		sp -= 8
		pc += wordSize
		goto next
	case opD2i:
		x := doubleAt(sp + 8)
		if !(x > -1<<31 && x < 1<<31) {
			goto slow
		}
		setInt(sp+8, int32(x))
		sp += 8
		pc += wordSize
		goto next
	case opD2l:
		x := doubleAt(sp + 8)
		if !(x > -1<<63 && x < 1<<63) {
			goto slow
		}
		setLong(sp+8, int64(x))
		pc += wordSize
		goto next
	case opD2f:
		setFloat(sp+8, float32(doubleAt(sp+8)))
		sp += 8
		pc += wordSize
		goto next
	case opI2b:
		setInt(sp, int32(int8(get(sp))))
		pc += wordSize
		goto next
	case opI2c:
		setInt(sp, int32(uint16(get(sp))))
		pc += wordSize
		goto next
	case opI2s:
		setInt(sp, int32(int16(get(sp))))
		pc += wordSize
		goto next
	case opLcmp:
		setInt(sp+24, arith.Compare(longAt(sp+24), longAt(sp+8)))
		sp += 24
		pc += wordSize
		goto next
	case opFcmpl:
		setInt(sp+8, arith.CompareL(floatAt(sp+8), floatAt(sp)))
		sp += 8
		pc += wordSize
		goto next
	case opDcmpl:
		setInt(sp+24, arith.CompareL(doubleAt(sp+24), doubleAt(sp+8)))
		sp += 24
		pc += wordSize
		goto next
	case opFcmpg:
		setInt(sp+8, arith.CompareG(floatAt(sp+8), floatAt(sp)))
		sp += 8
		pc += wordSize
		goto next
	case opDcmpg:
		setInt(sp+24, arith.CompareG(doubleAt(sp+24), doubleAt(sp+8)))
		sp += 24
		pc += wordSize
		goto next

	// Branches. Each pops its operands first, and then reads them from where they were.
	case opIfZero:
		sp += 8
		if int32At(sp-8) == 0 {
			goto taken
		}
		goto notTaken
	case opIfNotZero:
		sp += 8
		if int32At(sp-8) != 0 {
			goto taken
		}
		goto notTaken
	case opIfNegative:
		sp += 8
		if int32At(sp-8) < 0 {
			goto taken
		}
		goto notTaken
	case opIfNotNegative:
		sp += 8
		if int32At(sp-8) >= 0 {
			goto taken
		}
		goto notTaken
	case opIfPositive:
		sp += 8
		if int32At(sp-8) > 0 {
			goto taken
		}
		goto notTaken
	case opIfNotPositive:
		sp += 8
		if int32At(sp-8) <= 0 {
			goto taken
		}
		goto notTaken
	case opIfEqual:
		sp += 16
		if int32At(sp-8) == int32At(sp-16) {
			goto taken
		}
		goto notTaken
	case opIfNotEqual:
		sp += 16
		if int32At(sp-8) != int32At(sp-16) {
			goto taken
		}
		goto notTaken
	case opIfLess:
		sp += 16
		if int32At(sp-8) < int32At(sp-16) {
			goto taken
		}
		goto notTaken
	case opIfNotLess:
		sp += 16
		if int32At(sp-8) >= int32At(sp-16) {
			goto taken
		}
		goto notTaken
	case opIfGreater:
		sp += 16
		if int32At(sp-8) > int32At(sp-16) {
			goto taken
		}
		goto notTaken
	case opIfNotGreater:
		sp += 16
		if int32At(sp-8) <= int32At(sp-16) {
			goto taken
		}
		goto notTaken
	case opGoto:
		goto jump
	case opTableSwitch:
		arm, w = 0, uint32At(pc+wordSize*switchDefault)
		i := layout.Addr(uint32At(sp) - uint32At(pc+wordSize*switchLow))
		if i < offsetAt(pc+wordSize*switchCount) {
			arm, w = i+1, uint32At(pc+wordSize*(switchLow+1+i))
		}
		goto switched
	case opLookupSwitch:
		const pairSize = 2 * wordSize // a key and its distance
		arm, w = 0, uint32At(pc+wordSize*switchDefault)
		for low, high := layout.Addr(0), offsetAt(pc+wordSize*switchCount); low < high; {
			middle := (low + high) / 2
			key := int32At(pc + wordSize*switchLow + pairSize*middle)
			if key < int32At(sp) {
				low = middle + 1
				continue
			}
			high = middle
			if key == int32At(sp) {
				arm, w = middle+1, uint32At(pc+wordSize*switchLow+pairSize*middle+wordSize)
				break
			}
		}
		goto switched

	// Instance fields.
	case opGetByte:
		object := refAt(sp)
		if object == 0 {
			goto null
		}
		setInt(sp, int32(*(base + object + unsigned(w)).Int8()))
		pc += 3 * wordSize
		goto next
	case opGetChar:
		object := refAt(sp)
		if object == 0 {
			goto null
		}
		setInt(sp, int32(*(base + object + unsigned(w)).Uint16()))
		pc += 3 * wordSize
		goto next
	case opGetShort:
		object := refAt(sp)
		if object == 0 {
			goto null
		}
		setInt(sp, int32(*(base + object + unsigned(w)).Int16()))
		pc += 3 * wordSize
		goto next
	case opGet32:
		object := refAt(sp)
		if object == 0 {
			goto null
		}
		setInt(sp, int32At(base+object+unsigned(w)))
		pc += 3 * wordSize
		goto next
	case opGet64:
		object := refAt(sp)
		if object == 0 {
			goto null
		}
		set(sp, get(base+object+unsigned(w)))
		sp -= 8
		pc += 3 * wordSize
		goto next
	case opGetVolatile32:
		object := refAt(sp)
		if object == 0 {
			goto null
		}
		set(sp, uint64((base + object + unsigned(w)).Atomic32().Load()))
		pc += 3 * wordSize
		goto next
	case opPutBoolean:
		object := refAt(sp + 8)
		if object == 0 {
			goto null
		}
		*(base + object + unsigned(w)).Uint8() = uint8(get(sp) & 1)
		sp += 16
		pc += 3 * wordSize
		goto next
	case opPutByte:
		object := refAt(sp + 8)
		if object == 0 {
			goto null
		}
		*(base + object + unsigned(w)).Uint8() = uint8(get(sp))
		sp += 16
		pc += 3 * wordSize
		goto next
	case opPut16:
		object := refAt(sp + 8)
		if object == 0 {
			goto null
		}
		*(base + object + unsigned(w)).Uint16() = uint16(get(sp))
		sp += 16
		pc += 3 * wordSize
		goto next
	case opPut32:
		object := refAt(sp + 8)
		if object == 0 {
			goto null
		}
		*(base + object + unsigned(w)).Uint32() = uint32At(sp)
		sp += 16
		pc += 3 * wordSize
		goto next
	case opPut64:
		object := refAt(sp + 16)
		if object == 0 {
			goto null
		}
		set(base+object+unsigned(w), get(sp+8))
		sp += 24
		pc += 3 * wordSize
		goto next
	case opPutRef:
		object := refAt(sp + 8)
		if object == 0 {
			goto null
		}
		(base + object + unsigned(w)).Publish32(uint32At(sp))
		*(base + layout.CardsStart + object>>layout.CardShift).Uint8() = layout.CardDirty
		sp += 16
		pc += 3 * wordSize
		goto next

	// Static fields.
	case opGetStatic32:
		pc.Acquire32()
		setInt(sp-8, int32At(base+4*unsigned(w)))
		sp -= 8
		pc += 3 * wordSize
		goto next
	case opGetStatic64:
		pc.Acquire32()
		set(sp-8, get(base+4*unsigned(w)))
		sp -= 16
		pc += 3 * wordSize
		goto next
	case opGetStaticByte:
		pc.Acquire32()
		setInt(sp-8, int32(*(base + 4*unsigned(w)).Int8()))
		sp -= 8
		pc += 3 * wordSize
		goto next
	case opGetStaticVolatile32:
		set(sp-8, uint64((base + 4*unsigned(w)).Atomic32().Load()))
		sp -= 8
		pc += 3 * wordSize
		goto next
	case opPutStatic32:
		pc.Acquire32()
		(base + 4*unsigned(w)).Publish32(uint32At(sp))
		sp += 8
		pc += 3 * wordSize
		goto next
	case opPutStatic64:
		pc.Acquire32()
		set(base+4*unsigned(w), get(sp+8))
		sp += 16
		pc += 3 * wordSize
		goto next

	// Allocation, from the thread-local allocation buffer (TLAB), and type checks.
	case opNew:
		pc.Acquire32()
		top := t.AllocTop
		end := top + uint64((base+blockIn(w)).Class().Size>>layout.RefShift)
		if end > t.AllocEnd {
			goto slow
		}
		t.AllocTop = end
		set(base+layout.Addr(top)<<layout.RefShift, uint64(blockIn(w))<<classWordShift)
		set(sp-8, top)
		sp -= 8
		pc += 3 * wordSize
		goto next
	case opNewArray2, opNewArray3:
		class, top := (base + blockIn(w)).Class(), t.AllocTop
		bytes := uint64(class.Size) + uint64(uint32At(sp))<<(class.ElemShift&3)
		end := top + (bytes+layout.ObjectAlign-1)>>layout.RefShift
		if end > t.AllocEnd { // so is any negative length
			goto slow
		}
		t.AllocTop = end
		set(base+layout.Addr(top)<<layout.RefShift, uint64(blockIn(w))<<classWordShift)
		*(base + layout.Addr(top)<<layout.RefShift + layout.LengthOffset).Uint32() = uint32At(sp)
		set(sp, top)
		pc += wordSize * (2 + layout.Addr(op(w)-opNewArray2))
		goto next
	case opCheckCast, opInstanceOf:
		if refAt(sp) == 0 { // which passes a cast, and is also what instanceof yields
			if profile := method.Profile; profile != 0 {
				(base + layout.Addr(profile) + offsetAt(pc+wordSize*layout.ProfileWord)).TypeProfile().Nulls++
			}
			pc += 3 * wordSize
			goto next
		}
		actual, named = offsetAt(base+refAt(sp)+layout.ClassOffset), blockIn(w)
		if method.Profile != 0 {
			goto profileType
		}
		goto subtype

	// Calls. Step is the length of the instruction, for the return to skip.
	case opCheckedSpecial, opCheckedInterface:
		pc.Acquire32()
		object := refAt(sp + 8*layout.Addr((base+blockIn(w)).Method().ArgSlots) - 8)
		if object == 0 {
			goto null
		}
		actual, named = offsetAt(base+object+layout.ClassOffset), layout.Addr(method.Class)
		if op(w) == opCheckedInterface {
			named = offsetAt(pc + wordSize*layout.ReceiverWord)
		}
		goto lookup
	case opInvokeStatic:
		named = blockIn(w)
		frame.Step = 3 * wordSize
		goto call
	case opInvokeSpecial:
		named = blockIn(w)
		frame.Step = 3 * wordSize
		if refAt(sp+8*layout.Addr((base+named).Method().ArgSlots)-8) == 0 {
			goto null
		}
		goto call
	case opConstructObject:
		if (base+offsetAt(base+refAt(sp)+layout.ClassOffset)).Class().Flags&layout.ClassFinalizable == 0 {
			sp += 8
			pc += 3 * wordSize
			goto next
		}
		named = blockIn(w)
		frame.Step = 3 * wordSize
		goto call
	case opInvokeVirtual:
		named = blockIn(w)
		frame.Step = 3 * wordSize
		goto receiver
	case opInvokeInterface:
		named = blockIn(w)
		frame.Step = 5 * wordSize
		goto receiver
	case opInvokeAppendix3, opInvokeAppendix5:
		pc.Acquire32()
		named = layout.Addr((pc + wordSize*layout.LinkWord).Atomic32().Load())
		frame.Step = 3*wordSize + 2*wordSize*uint8(op(w)-opInvokeAppendix3)
		sp -= 8
		setInt(sp, int32At(base+offsetAt(pc+wordSize*layout.AppendixWord)))
		if op(w) == opInvokeAppendix3 && refAt(sp+8*layout.Addr((base+named).Method().ArgSlots)-8) == 0 {
			goto null
		}
		goto call
	case opInvokeBasic:
		handle := refAt(sp + 8*unsigned(w) - 8)
		if handle == 0 {
			goto null
		}
		fields := &(base + layout.GlobalsStart).Globals().Fields
		form := refAt(base + handle + layout.Addr(fields.HandleForm))
		member := refAt(base + form + layout.Addr(fields.FormEntry))
		named = offsetAt(base + member + layout.Addr(fields.MemberTarget))
		frame.Step = 3 * wordSize
		goto call
	case opLinkToStatic, opLinkToSpecial, opLinkToDispatch:
		fields := &(base + layout.GlobalsStart).Globals().Fields
		named = offsetAt(base + refAt(sp) + layout.Addr(fields.MemberTarget))
		frame.Step = 3 * wordSize
		sp += 8
		if op(w) == opLinkToDispatch {
			goto receiver
		}
		if op(w) == opLinkToSpecial && refAt(sp+8*layout.Addr((base+named).Method().ArgSlots)-8) == 0 {
			goto null
		}
		goto call

	// Returns to an interpreted caller. The result replaces the arguments, which are the first locals.
	case opReturn:
		if frame.Caller&anchorKind != layout.AnchorInterpreted {
			goto slow
		}
		caller, sp = frame.Caller, locals+8
		goto returned
	case opReturnOne:
		if frame.Caller&anchorKind != layout.AnchorInterpreted {
			goto slow
		}
		caller, result, sp = frame.Caller, get(sp), locals
		goto returnValue
	case opReturnPair:
		if frame.Caller&anchorKind != layout.AnchorInterpreted {
			goto slow
		}
		caller, result, sp = frame.Caller, get(sp+8), locals-8
		goto returnValue
	}
	goto slow

	// The ends of branches. They count in the profile, if the method has one.
notTaken:
	if profile := method.Profile; profile != 0 {
		(base + layout.Addr(profile) + offsetAt(pc+wordSize*layout.ProfileWord)).BranchProfile().NotTaken++
	}
	pc += 3 * wordSize
	goto next
switched: // w is the distance to the target
	if profile := method.Profile; profile != 0 {
		*(base + layout.Addr(profile) + offsetAt(pc+wordSize*layout.ProfileWord) + 4*arm).Uint32()++
	}
	sp += 8
	w <<= 8 // as the operand of a goto
	goto jump
taken:
	if profile := method.Profile; profile != 0 {
		(base + layout.Addr(profile) + offsetAt(pc+wordSize*layout.ProfileWord)).BranchProfile().Taken++
	}
jump:
	pc += signed(w)
	if int32(w) >= 1<<8 { // forwards
		goto next
	}
	// The counters' reports double as the interpreter's safepoint polls.
	method.BackEdges++
	if method.BackEdges&(base+layout.GlobalsStart).Globals().BackEdgeMask != 0 {
		goto next
	}
	why = stopLooped
	goto out

	// A virtual call of the method named: find the receiver's class, profile it, select the target and call it.
receiver:
	{
		object := refAt(sp + 8*layout.Addr((base+named).Method().ArgSlots) - 8)
		if object == 0 {
			goto null
		}
		actual = offsetAt(base + object + layout.ClassOffset)
	}
	if method.Profile == 0 || op(w) == opLinkToDispatch {
		goto dispatch
	}
profileType: // type checks come here too
	{
		rows := (base + layout.Addr(method.Profile) + offsetAt(pc+wordSize*layout.ProfileWord)).TypeProfile()
		class := layout.Offset(actual)
		switch {
		case rows.Class[0] == class || rows.Class[0] == 0:
			rows.Class[0] = class
			rows.Count[0]++
		case rows.Class[1] == class || rows.Class[1] == 0:
			rows.Class[1] = class
			rows.Count[1]++
		default:
			rows.Other++
		}
	}
	if op(w) < opInvokeStatic {
		goto subtype
	}
dispatch:
	if how := layout.Addr((base + named).Method().Dispatch); how == layout.DispatchLookup {
		goto lookup
	} else if how != layout.DispatchDirect {
		named = offsetAt(base + actual + how) // a slot of the vtable
	}
call:
	{
		// The arguments become the callee's first locals where they lie.
		callee := (base + named).Method()
		first := sp + 8*layout.Addr(callee.ArgSlots) - 8
		at := first + 8 - 8*layout.Addr(callee.MaxLocals) - layout.FrameSize
		// The outer loop takes a callee that is special or compiled, that overflows the stack, or whose counter is due.
		if !callee.Plain || callee.Level != 0 || at-8*layout.Addr(callee.MaxStack) < t.StackLimit ||
			(callee.Invocations+1)&(base+layout.GlobalsStart).Globals().InvocationMask == 0 {
			t.Callee, why = layout.Offset(named), stopCall
			goto out
		}
		callee.AcquireWords()
		callee.Invocations++
		frame.PC, frame.SP = pc, first+8
		caller = layout.Anchor(layout.AddrOf(frame)) | layout.AnchorInterpreted
		frame, method = at.Frame(), callee
		locals, sp, pc = first, at, base+layout.Addr(callee.Words)
		frame.Caller, frame.Locals, frame.Method = caller, first, layout.Offset(named)
		goto next
	}

returnValue: // a method with no locals has its frame where the result goes, so that has been read already
	set(locals, result)
returned:
	frame = (layout.Addr(caller) - layout.Addr(layout.AnchorInterpreted)).Frame()
	pc = frame.PC + layout.Addr(frame.Step)
	locals = frame.Locals
	method = (base + layout.Addr(frame.Method)).Method()
	goto next

	// Is actual a subtype of named? The supertype display answers for most classes, and the look-up table for
	// the rest. That table also holds the targets of interface calls.
subtype:
	if check := layout.Addr((base + named).Class().CheckOffset); check != 0 {
		if offsetAt(base+actual+check) == named {
			goto isSubtype
		}
		goto notSubtype
	}
lookup:
	{
		table := (base + actual + layout.LookupOffset).Atomic64().Load() // its offset, and in the high half its mask
		for probe := layout.LookupHash(layout.Offset(named)); ; probe += 8 {
			entry := get(base + layout.Addr(uint32(table)) + layout.Addr(probe&uint32(table>>32)))
			found = layout.Addr(entry >> 32)
			if entry == 0 || layout.Addr(uint32(entry)) == named {
				break
			}
		}
	}
	if op(w) >= opInvokeStatic {
		if found == 0 {
			t.Callee, why = layout.Offset(named), stopSelect
			goto out
		}
		named = found
		goto call
	}
	if found == 0 {
		goto slow
	}
	if found == layout.Addr(layout.IsSubtype) {
		goto isSubtype
	}
notSubtype:
	if op(w) != opInstanceOf {
		goto slow // which throws
	}
	set(sp, 0)
	pc += 3 * wordSize
	goto next
isSubtype:
	if op(w) == opStoreRef {
		goto storeRef
	}
	if op(w) == opCheckedSpecial {
		named = blockIn(w)
		frame.Step = 3 * wordSize
		goto call
	}
	if op(w) == opCheckedInterface {
		w += uint32(opInvokeInterface - opCheckedInterface)
		named = blockIn(w)
		frame.Step = 5 * wordSize
		goto receiver
	}
	if op(w) == opInstanceOf {
		set(sp, 1)
	}
	pc += 3 * wordSize
	goto next
storeRef: // aastore, past its checks
	{
		element := refAt(sp+16) + elements + 4*offsetAt(sp+8)
		(base + element).Publish32(uint32At(sp))
		*(base + layout.CardsStart + element>>layout.CardShift).Uint8() = layout.CardDirty
	}
	sp += 24
	pc += wordSize
	goto next

	// The ways out.
null:
	why = stopNull
	goto out
badElement:
	why = stopElement
	goto out
byZero:
	why = stopByZero
	goto out
slow:
	why = stopSlow
out:
	frame.PC, frame.SP = pc, sp
	t.Anchor = layout.Anchor(layout.AddrOf(frame)) | layout.AnchorInterpreted
	return why
}
