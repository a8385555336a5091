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
	stopByZero
	stopCall   // it calls Thread.Callee, whose arguments are the top operands
	stopSelect // as stopCall, but the receiver's method for Thread.Callee is yet to be found
	stopLooped // a jump back to it has made the back-edge counter due
)

const (
	elements     = 12
	wideElements = 16
	booleanArray = 4 // the operand of newarray
)

// runFast interprets from the thread's newest frame on, through calls and returns, until an instruction
// needs more than it can do. The newest frame then stands at that instruction.
//
// It calls nothing, so that its variables stay in registers, and each case jumps straight to the next
// dispatch, so that they stay in the same ones. The top operand is at sp.
//
// Another thread may have linked an instruction. One that relies on more than its word leads to, such as a
// finished class initialiser, acquires the word. Every store of a reference releases, which with the fence in
// the transition to generated code publishes headers and final fields.
func runFast(t *layout.Thread) (why stop) {
	base, frame := layout.Addr(t.Base), t.Anchor.Addr().Frame()
	pc, sp, locals := frame.PC, frame.SP, frame.Locals
	method := (base + layout.Addr(frame.Method)).Method()
	// What an instruction hands to the shared steps below: its word, a class block, the class or
	// method block that it names, and a switch's case.
	var w uint32
	var seen, wanted, arm layout.Addr
next:
	w = uint32At(pc)
	switch op(w) {
	case opSlow, opLast:
		goto slow
	case opSkip1, opSkip2, opSkip3:
		pc += 4 * layout.Addr(op(w)-opSlow)
		goto next
	case opConst1:
		setInt(sp-8, int32(w)>>8)
		sp -= 8
		pc += 4
		goto next
	case opConst2:
		setInt(sp-8, int32(w)>>8)
		sp -= 8
		pc += 8
		goto next
	case opConst3:
		setInt(sp-8, int32(w)>>8)
		sp -= 8
		pc += 12
		goto next
	case opFloatConst:
		set(sp-8, uint64(w&^0xff))
		sp -= 8
		pc += 4
		goto next
	case opLongConst:
		set(sp-8, uint64(w>>8))
		sp -= 16
		pc += 4
		goto next
	case opDoubleConst:
		set(sp-8, uint64(w>>8)<<40)
		sp -= 16
		pc += 4
		goto next
	case opWordConst2:
		setInt(sp-8, int32At(pc+4))
		sp -= 8
		pc += 8
		goto next
	case opWordConst3:
		setInt(sp-8, int32At(pc+4))
		sp -= 8
		pc += 12
		goto next
	case opPairConst:
		set(sp-8, get(pc+4))
		sp -= 16
		pc += 12
		goto next
	case opCell2:
		setInt(sp-8, int32At(base+unsigned(w)*4))
		sp -= 8
		pc += 8
		goto next
	case opCell3:
		setInt(sp-8, int32At(base+unsigned(w)*4))
		sp -= 8
		pc += 12
		goto next
	case opLoad1:
		set(sp-8, get(locals+signed(w)))
		sp -= 8
		pc += 4
		goto next
	case opLoad2:
		set(sp-8, get(locals+signed(w)))
		sp -= 8
		pc += 8
		goto next
	case opLoadPair1:
		set(sp-8, get(locals+signed(w)))
		sp -= 16
		pc += 4
		goto next
	case opLoadPair2:
		set(sp-8, get(locals+signed(w)))
		sp -= 16
		pc += 8
		goto next
	case opStore1:
		set(locals+signed(w), get(sp))
		sp += 8
		pc += 4
		goto next
	case opStore2:
		set(locals+signed(w), get(sp))
		sp += 8
		pc += 8
		goto next
	case opStorePair1:
		set(locals+signed(w), get(sp+8))
		sp += 16
		pc += 4
		goto next
	case opStorePair2:
		set(locals+signed(w), get(sp+8))
		sp += 16
		pc += 8
		goto next
	case opIncrement3:
		*(locals + signed(w)).Uint64() += uint64(uint32At(pc + 4))
		pc += 12
		goto next
	case opIncrement6:
		*(locals + signed(w)).Uint64() += uint64(uint32At(pc + 4))
		pc += 24
		goto next
	case opLoadLoad2:
		set(sp-8, get(locals-byteLocal(w>>8)))
		set(sp-16, get(locals-byteLocal(w>>16)))
		sp -= 16
		pc += 8
		goto next
	case opLoadLoad3:
		set(sp-8, get(locals-byteLocal(w>>8)))
		set(sp-16, get(locals-byteLocal(w>>16)))
		sp -= 16
		pc += 12
		goto next
	case opLoadLoad4:
		set(sp-8, get(locals-byteLocal(w>>8)))
		set(sp-16, get(locals-byteLocal(w>>16)))
		sp -= 16
		pc += 16
		goto next
	case opLoadField32:
		at := refAt(locals - byteLocal(w>>8))
		if at == 0 {
			pc += 4
			goto null
		}
		setInt(sp-8, int32At(base+at+layout.Addr(w>>16)))
		sp -= 8
		pc += 16
		goto next
	case opLoadField64:
		at := refAt(locals - byteLocal(w>>8))
		if at == 0 {
			pc += 4
			goto null
		}
		set(sp-8, get(base+at+layout.Addr(w>>16)))
		sp -= 16
		pc += 16
		goto next
	case opIncrementGoto:
		*(locals + signed(w)).Uint64() += uint64(uint32At(pc + 4))
		pc += 12
		w = uint32At(pc)
		goto jump
	case opPop:
		sp += 8
		pc += 4
		goto next
	case opPop2:
		sp += 16
		pc += 4
		goto next
	case opDup:
		set(sp-8, get(sp))
		sp -= 8
		pc += 4
		goto next
	case opDupX1:
		a, b := get(sp), get(sp+8)
		set(sp-8, a)
		set(sp, b)
		set(sp+8, a)
		sp -= 8
		pc += 4
		goto next
	case opDup2:
		a, b := get(sp), get(sp+8)
		set(sp-16, a)
		set(sp-8, b)
		sp -= 16
		pc += 4
		goto next
	case opArrayLength:
		at := refAt(sp)
		if at == 0 {
			goto null
		}
		setInt(sp, int32At(base+at+layout.LengthOffset))
		pc += 4
		goto next
	case opLoadByte:
		at, i := refAt(sp+8), offsetAt(sp)
		if at == 0 || i >= offsetAt(base+at+layout.LengthOffset) {
			goto badElement
		}
		setInt(sp+8, int32(*(base + at + elements + i).Int8()))
		sp += 8
		pc += 4
		goto next
	case opLoadChar:
		at, i := refAt(sp+8), offsetAt(sp)
		if at == 0 || i >= offsetAt(base+at+layout.LengthOffset) {
			goto badElement
		}
		setInt(sp+8, int32(*(base + at + elements + 2*i).Uint16()))
		sp += 8
		pc += 4
		goto next
	case opLoadShort:
		at, i := refAt(sp+8), offsetAt(sp)
		if at == 0 || i >= offsetAt(base+at+layout.LengthOffset) {
			goto badElement
		}
		setInt(sp+8, int32(*(base + at + elements + 2*i).Int16()))
		sp += 8
		pc += 4
		goto next
	case opLoad32:
		at, i := refAt(sp+8), offsetAt(sp)
		if at == 0 || i >= offsetAt(base+at+layout.LengthOffset) {
			goto badElement
		}
		setInt(sp+8, int32At(base+at+elements+4*i))
		sp += 8
		pc += 4
		goto next
	case opLoad64:
		at, i := refAt(sp+8), offsetAt(sp)
		if at == 0 || i >= offsetAt(base+at+layout.LengthOffset) {
			goto badElement
		}
		set(sp+8, get(base+at+wideElements+8*i))
		pc += 4
		goto next
	case opStoreByte:
		at, i := refAt(sp+16), offsetAt(sp+8)
		if at == 0 || i >= offsetAt(base+at+layout.LengthOffset) {
			sp += 8
			goto badElement
		}
		v := uint8(get(sp))
		if *(base + at + layout.ClassOffset).Offset() == (base + layout.GlobalsStart).Globals().PrimitiveArrays[booleanArray] {
			v &= 1
		}
		*(base + at + elements + i).Uint8() = v
		sp += 24
		pc += 4
		goto next
	case opStore16:
		at, i := refAt(sp+16), offsetAt(sp+8)
		if at == 0 || i >= offsetAt(base+at+layout.LengthOffset) {
			sp += 8
			goto badElement
		}
		*(base + at + elements + 2*i).Uint16() = uint16(get(sp))
		sp += 24
		pc += 4
		goto next
	case opStore32:
		at, i := refAt(sp+16), offsetAt(sp+8)
		if at == 0 || i >= offsetAt(base+at+layout.LengthOffset) {
			sp += 8
			goto badElement
		}
		*(base + at + elements + 4*i).Uint32() = uint32At(sp)
		sp += 24
		pc += 4
		goto next
	case opStore64:
		at, i := refAt(sp+24), offsetAt(sp+16)
		if at == 0 || i >= offsetAt(base+at+layout.LengthOffset) {
			sp += 16
			goto badElement
		}
		set(base+at+wideElements+8*i, get(sp+8))
		sp += 32
		pc += 4
		goto next
	case opStoreRef:
		at, i := refAt(sp+16), offsetAt(sp+8)
		if at == 0 || i >= offsetAt(base+at+layout.LengthOffset) {
			sp += 8
			goto badElement
		}
		if refAt(sp) == 0 {
			goto storeRef
		}
		seen = offsetAt(base + refAt(sp) + layout.ClassOffset)
		wanted = layout.Addr((base + offsetAt(base+at+layout.ClassOffset)).Class().Element)
		goto subtype
	case opIadd:
		setInt(sp+8, int32At(sp+8)+int32At(sp))
		sp += 8
		pc += 4
		goto next
	case opLadd:
		setLong(sp+24, longAt(sp+24)+longAt(sp+8))
		sp += 16
		pc += 4
		goto next
	case opIsub:
		setInt(sp+8, int32At(sp+8)-int32At(sp))
		sp += 8
		pc += 4
		goto next
	case opLsub:
		setLong(sp+24, longAt(sp+24)-longAt(sp+8))
		sp += 16
		pc += 4
		goto next
	case opImul:
		setInt(sp+8, int32At(sp+8)*int32At(sp))
		sp += 8
		pc += 4
		goto next
	case opLmul:
		setLong(sp+24, longAt(sp+24)*longAt(sp+8))
		sp += 16
		pc += 4
		goto next
	case opIand:
		setInt(sp+8, int32At(sp+8)&int32At(sp))
		sp += 8
		pc += 4
		goto next
	case opLand:
		setLong(sp+24, longAt(sp+24)&longAt(sp+8))
		sp += 16
		pc += 4
		goto next
	case opIor:
		setInt(sp+8, int32At(sp+8)|int32At(sp))
		sp += 8
		pc += 4
		goto next
	case opLor:
		setLong(sp+24, longAt(sp+24)|longAt(sp+8))
		sp += 16
		pc += 4
		goto next
	case opIxor:
		setInt(sp+8, int32At(sp+8)^int32At(sp))
		sp += 8
		pc += 4
		goto next
	case opLxor:
		setLong(sp+24, longAt(sp+24)^longAt(sp+8))
		sp += 16
		pc += 4
		goto next
	case opIdiv:
		if int32At(sp) == 0 {
			goto byZero
		}
		setInt(sp+8, arith.Div(int32At(sp+8), int32At(sp)))
		sp += 8
		pc += 4
		goto next
	case opLdiv:
		if longAt(sp+8) == 0 {
			goto byZero
		}
		setLong(sp+24, arith.Div(longAt(sp+24), longAt(sp+8)))
		sp += 16
		pc += 4
		goto next
	case opIrem:
		if int32At(sp) == 0 {
			goto byZero
		}
		setInt(sp+8, arith.Rem(int32At(sp+8), int32At(sp)))
		sp += 8
		pc += 4
		goto next
	case opLrem:
		if longAt(sp+8) == 0 {
			goto byZero
		}
		setLong(sp+24, arith.Rem(longAt(sp+24), longAt(sp+8)))
		sp += 16
		pc += 4
		goto next
	case opIshl:
		setInt(sp+8, arith.Shl32(int32At(sp+8), int32At(sp)))
		sp += 8
		pc += 4
		goto next
	case opLshl:
		setLong(sp+16, arith.Shl64(longAt(sp+16), int32At(sp)))
		sp += 8
		pc += 4
		goto next
	case opIshr:
		setInt(sp+8, arith.Shr32(int32At(sp+8), int32At(sp)))
		sp += 8
		pc += 4
		goto next
	case opLshr:
		setLong(sp+16, arith.Shr64(longAt(sp+16), int32At(sp)))
		sp += 8
		pc += 4
		goto next
	case opIushr:
		setInt(sp+8, arith.Ushr32(int32At(sp+8), int32At(sp)))
		sp += 8
		pc += 4
		goto next
	case opLushr:
		setLong(sp+16, arith.Ushr64(longAt(sp+16), int32At(sp)))
		sp += 8
		pc += 4
		goto next
	case opIneg:
		setInt(sp, -int32At(sp))
		pc += 4
		goto next
	case opLneg:
		setLong(sp+8, -longAt(sp+8))
		pc += 4
		goto next
	case opFadd:
		setFloat(sp+8, floatAt(sp+8)+floatAt(sp))
		sp += 8
		pc += 4
		goto next
	case opDadd:
		setDouble(sp+24, doubleAt(sp+24)+doubleAt(sp+8))
		sp += 16
		pc += 4
		goto next
	case opFsub:
		setFloat(sp+8, floatAt(sp+8)-floatAt(sp))
		sp += 8
		pc += 4
		goto next
	case opDsub:
		setDouble(sp+24, doubleAt(sp+24)-doubleAt(sp+8))
		sp += 16
		pc += 4
		goto next
	case opFmul:
		setFloat(sp+8, floatAt(sp+8)*floatAt(sp))
		sp += 8
		pc += 4
		goto next
	case opDmul:
		setDouble(sp+24, doubleAt(sp+24)*doubleAt(sp+8))
		sp += 16
		pc += 4
		goto next
	case opFdiv:
		setFloat(sp+8, floatAt(sp+8)/floatAt(sp))
		sp += 8
		pc += 4
		goto next
	case opDdiv:
		setDouble(sp+24, doubleAt(sp+24)/doubleAt(sp+8))
		sp += 16
		pc += 4
		goto next
	case opFneg:
		setFloat(sp, -floatAt(sp))
		pc += 4
		goto next
	case opSqrt:
		setDouble(sp+8, math.Sqrt(doubleAt(sp+8)))
		pc += 12
		goto next
	case opDneg:
		setDouble(sp+8, -doubleAt(sp+8))
		pc += 4
		goto next
	case opI2l:
		setLong(sp, int64(int32At(sp)))
		sp -= 8
		pc += 4
		goto next
	case opI2f:
		setFloat(sp, float32(int32At(sp)))
		pc += 4
		goto next
	case opI2d:
		setDouble(sp, float64(int32At(sp)))
		sp -= 8
		pc += 4
		goto next
	case opL2i:
		setInt(sp+8, int32(longAt(sp+8)))
		sp += 8
		pc += 4
		goto next
	case opL2f:
		setFloat(sp+8, float32(longAt(sp+8)))
		sp += 8
		pc += 4
		goto next
	case opL2d:
		setDouble(sp+8, float64(longAt(sp+8)))
		pc += 4
		goto next
	case opF2i: // NaN and what is out of range are left to the outer loop
		x := floatAt(sp)
		if !(x > -1<<31 && x < 1<<31) {
			goto slow
		}
		setInt(sp, int32(x))
		pc += 4
		goto next
	case opF2l:
		x := floatAt(sp)
		if !(x > -1<<63 && x < 1<<63) {
			goto slow
		}
		setLong(sp, int64(x))
		sp -= 8
		pc += 4
		goto next
	case opF2d:
		setDouble(sp, float64(floatAt(sp)))
		sp -= 8
		pc += 4
		goto next
	case opD2i:
		x := doubleAt(sp + 8)
		if !(x > -1<<31 && x < 1<<31) {
			goto slow
		}
		setInt(sp+8, int32(x))
		sp += 8
		pc += 4
		goto next
	case opD2l:
		x := doubleAt(sp + 8)
		if !(x > -1<<63 && x < 1<<63) {
			goto slow
		}
		setLong(sp+8, int64(x))
		pc += 4
		goto next
	case opD2f:
		setFloat(sp+8, float32(doubleAt(sp+8)))
		sp += 8
		pc += 4
		goto next
	case opI2b:
		setInt(sp, int32(int8(get(sp))))
		pc += 4
		goto next
	case opI2c:
		setInt(sp, int32(uint16(get(sp))))
		pc += 4
		goto next
	case opI2s:
		setInt(sp, int32(int16(get(sp))))
		pc += 4
		goto next
	case opLcmp:
		setInt(sp+24, arith.Compare(longAt(sp+24), longAt(sp+8)))
		sp += 24
		pc += 4
		goto next
	case opFcmpl:
		setInt(sp+8, arith.CompareL(floatAt(sp+8), floatAt(sp)))
		sp += 8
		pc += 4
		goto next
	case opDcmpl:
		setInt(sp+24, arith.CompareL(doubleAt(sp+24), doubleAt(sp+8)))
		sp += 24
		pc += 4
		goto next
	case opFcmpg:
		setInt(sp+8, arith.CompareG(floatAt(sp+8), floatAt(sp)))
		sp += 8
		pc += 4
		goto next
	case opDcmpg:
		setInt(sp+24, arith.CompareG(doubleAt(sp+24), doubleAt(sp+8)))
		sp += 24
		pc += 4
		goto next
	case opIfZero:
		if sp += 8; int32At(sp-8) == 0 {
			goto taken
		}
		goto notTaken
	case opIfNotZero:
		if sp += 8; int32At(sp-8) != 0 {
			goto taken
		}
		goto notTaken
	case opIfNegative:
		if sp += 8; int32At(sp-8) < 0 {
			goto taken
		}
		goto notTaken
	case opIfNotNegative:
		if sp += 8; int32At(sp-8) >= 0 {
			goto taken
		}
		goto notTaken
	case opIfPositive:
		if sp += 8; int32At(sp-8) > 0 {
			goto taken
		}
		goto notTaken
	case opIfNotPositive:
		if sp += 8; int32At(sp-8) <= 0 {
			goto taken
		}
		goto notTaken
	case opIfEqual:
		if sp += 16; int32At(sp-8) == int32At(sp-16) {
			goto taken
		}
		goto notTaken
	case opIfNotEqual:
		if sp += 16; int32At(sp-8) != int32At(sp-16) {
			goto taken
		}
		goto notTaken
	case opIfLess:
		if sp += 16; int32At(sp-8) < int32At(sp-16) {
			goto taken
		}
		goto notTaken
	case opIfNotLess:
		if sp += 16; int32At(sp-8) >= int32At(sp-16) {
			goto taken
		}
		goto notTaken
	case opIfGreater:
		if sp += 16; int32At(sp-8) > int32At(sp-16) {
			goto taken
		}
		goto notTaken
	case opIfNotGreater:
		if sp += 16; int32At(sp-8) <= int32At(sp-16) {
			goto taken
		}
		goto notTaken
	case opGoto:
		goto jump
	case opTableSwitch:
		arm, w = 0, uint32At(pc+4*switchDefault)
		if i := layout.Addr(uint32At(sp) - uint32At(pc+4*switchLow)); i < offsetAt(pc+4*switchCount) {
			arm, w = i+1, uint32At(pc+4*(switchLow+1+i))
		}
		goto switched
	case opLookupSwitch:
		arm, w = 0, uint32At(pc+4*switchDefault)
		for low, high := layout.Addr(0), offsetAt(pc+4*switchCount); low < high; {
			middle := (low + high) / 2
			if key := int32At(pc + 4*switchLow + 8*middle); key < int32At(sp) {
				low = middle + 1
			} else if high = middle; key == int32At(sp) {
				arm, w = middle+1, uint32At(pc+4*switchLow+8*middle+4)
				break
			}
		}
		goto switched
	case opGetByte:
		at := refAt(sp)
		if at == 0 {
			goto null
		}
		setInt(sp, int32(*(base + at + unsigned(w)).Int8()))
		pc += 12
		goto next
	case opGetChar:
		at := refAt(sp)
		if at == 0 {
			goto null
		}
		setInt(sp, int32(*(base + at + unsigned(w)).Uint16()))
		pc += 12
		goto next
	case opGetShort:
		at := refAt(sp)
		if at == 0 {
			goto null
		}
		setInt(sp, int32(*(base + at + unsigned(w)).Int16()))
		pc += 12
		goto next
	case opGet32:
		at := refAt(sp)
		if at == 0 {
			goto null
		}
		setInt(sp, int32At(base+at+unsigned(w)))
		pc += 12
		goto next
	case opGet64:
		at := refAt(sp)
		if at == 0 {
			goto null
		}
		set(sp, get(base+at+unsigned(w)))
		sp -= 8
		pc += 12
		goto next
	case opGetVolatile32:
		at := refAt(sp)
		if at == 0 {
			goto null
		}
		set(sp, uint64((base + at + unsigned(w)).Atomic32().Load()))
		pc += 12
		goto next
	case opPutBoolean:
		at := refAt(sp + 8)
		if at == 0 {
			goto null
		}
		*(base + at + unsigned(w)).Uint8() = uint8(get(sp) & 1)
		sp += 16
		pc += 12
		goto next
	case opPutByte:
		at := refAt(sp + 8)
		if at == 0 {
			goto null
		}
		*(base + at + unsigned(w)).Uint8() = uint8(get(sp))
		sp += 16
		pc += 12
		goto next
	case opPut16:
		at := refAt(sp + 8)
		if at == 0 {
			goto null
		}
		*(base + at + unsigned(w)).Uint16() = uint16(get(sp))
		sp += 16
		pc += 12
		goto next
	case opPut32:
		at := refAt(sp + 8)
		if at == 0 {
			goto null
		}
		*(base + at + unsigned(w)).Uint32() = uint32At(sp)
		sp += 16
		pc += 12
		goto next
	case opPut64:
		at := refAt(sp + 16)
		if at == 0 {
			goto null
		}
		set(base+at+unsigned(w), get(sp+8))
		sp += 24
		pc += 12
		goto next
	case opPutRef:
		at := refAt(sp + 8)
		if at == 0 {
			goto null
		}
		(base + at + unsigned(w)).Publish32(uint32At(sp))
		*(base + layout.CardsStart + at>>layout.CardShift).Uint8() = layout.CardDirty
		sp += 16
		pc += 12
		goto next
	case opGetStatic32:
		pc.Acquire32()
		setInt(sp-8, int32At(base+4*unsigned(w)))
		sp -= 8
		pc += 12
		goto next
	case opGetStatic64:
		pc.Acquire32()
		set(sp-8, get(base+4*unsigned(w)))
		sp -= 16
		pc += 12
		goto next
	case opGetStaticByte:
		pc.Acquire32()
		setInt(sp-8, int32(*(base + 4*unsigned(w)).Int8()))
		sp -= 8
		pc += 12
		goto next
	case opGetStaticVolatile32:
		set(sp-8, uint64((base + 4*unsigned(w)).Atomic32().Load()))
		sp -= 8
		pc += 12
		goto next
	case opPutStatic32:
		pc.Acquire32()
		(base + 4*unsigned(w)).Publish32(uint32At(sp))
		sp += 8
		pc += 12
		goto next
	case opPutStatic64:
		pc.Acquire32()
		set(base+4*unsigned(w), get(sp+8))
		sp += 16
		pc += 12
		goto next
	case opNew:
		pc.Acquire32()
		top := t.AllocTop
		end := top + uint64((base+blockIn(w)).Class().Size>>layout.RefShift)
		if end > t.AllocEnd {
			goto slow
		}
		t.AllocTop = end
		set(base+layout.Addr(top)<<layout.RefShift, uint64(blockIn(w))<<32)
		set(sp-8, top)
		sp -= 8
		pc += 12
		goto next
	case opNewArray2, opNewArray3:
		class, top := (base + blockIn(w)).Class(), t.AllocTop
		end := top + (uint64(class.Size)+uint64(uint32At(sp))<<(class.ElemShift&3)+layout.ObjectAlign-1)>>layout.RefShift
		if end > t.AllocEnd { // so is any negative length
			goto slow
		}
		t.AllocTop = end
		set(base+layout.Addr(top)<<layout.RefShift, uint64(blockIn(w))<<32)
		*(base + layout.Addr(top)<<layout.RefShift + layout.LengthOffset).Uint32() = uint32At(sp)
		set(sp, top)
		pc += 8 + 4*layout.Addr(op(w)-opNewArray2)
		goto next
	case opCheckCast, opInstanceOf:
		if refAt(sp) == 0 { // which passes a cast, and is also what instanceof yields
			if profile := method.Profile; profile != 0 {
				(base + layout.Addr(profile) + offsetAt(pc+4*layout.ProfileWord)).TypeProfile().Nulls++
			}
			pc += 12
			goto next
		}
		seen, wanted = offsetAt(base+refAt(sp)+layout.ClassOffset), blockIn(w)
		if method.Profile != 0 {
			goto profileType
		}
		goto subtype
	case opCheckedSpecial, opCheckedInterface:
		pc.Acquire32()
		seen = refAt(sp + 8*layout.Addr((base+blockIn(w)).Method().ArgSlots) - 8)
		if seen == 0 {
			goto null
		}
		seen, wanted = offsetAt(base+seen+layout.ClassOffset), layout.Addr(method.Class)
		if op(w) == opCheckedInterface {
			wanted = offsetAt(pc + 4*layout.ReceiverWord)
		}
		goto lookup
	case opInvokeStatic:
		wanted, frame.Step = blockIn(w), 12
		goto call
	case opInvokeSpecial:
		wanted, frame.Step = blockIn(w), 12
		if refAt(sp+8*layout.Addr((base+wanted).Method().ArgSlots)-8) == 0 {
			goto null
		}
		goto call
	case opConstructObject:
		if (base+offsetAt(base+refAt(sp)+layout.ClassOffset)).Class().Flags&layout.ClassFinalizable == 0 {
			sp += 8
			pc += 12
			goto next
		}
		wanted, frame.Step = blockIn(w), 12
		goto call
	case opInvokeVirtual:
		wanted, frame.Step = blockIn(w), 12
		goto receiver
	case opInvokeInterface:
		wanted, frame.Step = blockIn(w), 20
		goto receiver
	case opInvokeAppendix3, opInvokeAppendix5:
		pc.Acquire32()
		wanted, frame.Step = layout.Addr((pc + 4*layout.LinkWord).Atomic32().Load()), 12+8*uint8(op(w)-opInvokeAppendix3)
		sp -= 8
		setInt(sp, int32At(base+offsetAt(pc+4*layout.AppendixWord)))
		if op(w) == opInvokeAppendix3 && refAt(sp+8*layout.Addr((base+wanted).Method().ArgSlots)-8) == 0 {
			goto null
		}
		goto call
	case opInvokeBasic:
		at := refAt(sp + 8*unsigned(w) - 8)
		if at == 0 {
			goto null
		}
		fields := &(base + layout.GlobalsStart).Globals().Fields
		at = refAt(base + refAt(base+at+layout.Addr(fields.HandleForm)) + layout.Addr(fields.FormEntry))
		wanted, frame.Step = offsetAt(base+at+layout.Addr(fields.MemberTarget)), 12
		goto call
	case opLinkToStatic, opLinkToSpecial, opLinkToDispatch:
		wanted, frame.Step = offsetAt(base+refAt(sp)+layout.Addr((base+layout.GlobalsStart).Globals().Fields.MemberTarget)), 12
		sp += 8
		if op(w) == opLinkToDispatch {
			goto receiver
		}
		if op(w) == opLinkToSpecial && refAt(sp+8*layout.Addr((base+wanted).Method().ArgSlots)-8) == 0 {
			goto null
		}
		goto call
	case opReturn:
		if frame.Caller&7 != layout.AnchorInterpreted {
			goto slow
		}
		arm, sp = layout.Addr(frame.Caller), locals+8
		goto returned
	case opReturnOne:
		if frame.Caller&7 != layout.AnchorInterpreted {
			goto slow
		}
		arm, seen, sp = layout.Addr(frame.Caller), layout.Addr(get(sp)), locals
		goto returnValue
	case opReturnPair:
		if frame.Caller&7 != layout.AnchorInterpreted {
			goto slow
		}
		arm, seen, sp = layout.Addr(frame.Caller), layout.Addr(get(sp+8)), locals-8
		goto returnValue
	}
	goto slow

notTaken:
	if profile := method.Profile; profile != 0 {
		(base + layout.Addr(profile) + offsetAt(pc+4*layout.ProfileWord)).BranchProfile().NotTaken++
	}
	pc += 12
	goto next
switched:
	if profile := method.Profile; profile != 0 {
		*(base + layout.Addr(profile) + offsetAt(pc+4*layout.ProfileWord) + 4*arm).Uint32()++
	}
	sp += 8
	w <<= 8
	goto jump
taken:
	if profile := method.Profile; profile != 0 {
		(base + layout.Addr(profile) + offsetAt(pc+4*layout.ProfileWord)).BranchProfile().Taken++
	}
jump:
	if pc += signed(w); int32(w) >= 1<<8 {
		goto next
	}
	// The counters' reports double as the interpreter's safepoint polls.
	if method.BackEdges++; method.BackEdges&(base+layout.GlobalsStart).Globals().BackEdgeMask != 0 {
		goto next
	}
	why = stopLooped
	goto out

receiver:
	seen = refAt(sp + 8*layout.Addr((base+wanted).Method().ArgSlots) - 8)
	if seen == 0 {
		goto null
	}
	if seen = offsetAt(base + seen + layout.ClassOffset); method.Profile == 0 || op(w) == opLinkToDispatch {
		goto dispatch
	}
profileType:
	{
		rows, class := (base + layout.Addr(method.Profile) + offsetAt(pc+4*layout.ProfileWord)).TypeProfile(), layout.Offset(seen)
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
	if arm = layout.Addr((base + wanted).Method().Dispatch); arm == layout.DispatchLookup {
		goto lookup
	} else if arm != layout.DispatchDirect {
		wanted = offsetAt(base + seen + arm)
	}
call:
	{
		callee := (base + wanted).Method()
		first := sp + 8*layout.Addr(callee.ArgSlots) - 8
		at := first + 8 - 8*layout.Addr(callee.MaxLocals) - layout.FrameSize
		if !callee.Plain || callee.Level != 0 || at-8*layout.Addr(callee.MaxStack) < t.StackLimit ||
			(callee.Invocations+1)&(base+layout.GlobalsStart).Globals().InvocationMask == 0 {
			t.Callee, why = layout.Offset(wanted), stopCall
			goto out
		}
		callee.AcquireWords()
		callee.Invocations++
		frame.PC, frame.SP = pc, first+8
		caller := layout.Anchor(layout.AddrOf(frame)) | layout.AnchorInterpreted
		frame, method, locals, sp, pc = at.Frame(), callee, first, at, base+layout.Addr(callee.Words)
		frame.Caller, frame.Locals, frame.Method = caller, first, layout.Offset(wanted)
		goto next
	}

returnValue: // a method with no locals has its frame where the result goes
	set(locals, uint64(seen))
returned:
	frame = (arm - layout.Addr(layout.AnchorInterpreted)).Frame()
	pc, locals, method = frame.PC+layout.Addr(frame.Step), frame.Locals, (base + layout.Addr(frame.Method)).Method()
	goto next

subtype:
	if check := layout.Addr((base + wanted).Class().CheckOffset); check != 0 {
		if offsetAt(base+seen+check) == wanted {
			goto isSubtype
		}
		goto notSubtype
	}
lookup:
	{
		table := (base + seen + layout.LookupOffset).Atomic64().Load()
		for probe := layout.LookupHash(layout.Offset(wanted)); ; probe += 8 {
			entry := get(base + layout.Addr(uint32(table)) + layout.Addr(probe&uint32(table>>32)))
			if arm = layout.Addr(entry >> 32); entry == 0 || layout.Addr(uint32(entry)) == wanted {
				break
			}
		}
	}
	if op(w) >= opInvokeStatic {
		if arm == 0 {
			t.Callee, why = layout.Offset(wanted), stopSelect
			goto out
		}
		wanted = arm
		goto call
	}
	if arm == 0 {
		goto slow
	}
	if arm == layout.Addr(layout.IsSubtype) {
		goto isSubtype
	}
notSubtype:
	if op(w) != opInstanceOf {
		goto slow
	}
	set(sp, 0)
	pc += 12
	goto next
isSubtype:
	if op(w) == opStoreRef {
		goto storeRef
	}
	if op(w) == opCheckedSpecial {
		wanted, frame.Step = blockIn(w), 12
		goto call
	}
	if op(w) == opCheckedInterface {
		w += uint32(opInvokeInterface - opCheckedInterface)
		wanted, frame.Step = blockIn(w), 20
		goto receiver
	}
	if op(w) == opInstanceOf {
		set(sp, 1)
	}
	pc += 12
	goto next
storeRef:
	arm = refAt(sp+16) + elements + 4*offsetAt(sp+8)
	(base + arm).Publish32(uint32At(sp))
	*(base + layout.CardsStart + arm>>layout.CardShift).Uint8() = layout.CardDirty
	sp += 24
	pc += 4
	goto next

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
