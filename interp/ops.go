package interp

// op is the low byte of an instruction's first word. The other 24 bits are its operand.
//
// An op names what is done to the bits, so one serves several of Java's opcodes: a local is loaded
// in the same way whatever it holds. A digit is the instruction's length, where forms differ.
type op uint8

const (
	opSlow op = iota // the outer loop decodes the original instruction
	opSkip1
	opSkip2
	opSkip3

	opConst1 // the operand, signed
	opConst2
	opConst3
	opFloatConst // the operand is the top 24 bits
	opLongConst
	opDoubleConst
	opWordConst2 // the value is in the next word
	opWordConst3
	opPairConst // the value is in the next two words
	opCell2     // the operand is an offset divided by 4
	opCell3

	opLoad1 // the operand is the local's distance from the first, negated
	opLoad2
	opLoadPair1
	opLoadPair2
	opStore1
	opStore2
	opStorePair1
	opStorePair2
	opIncrement3 // the increment is in the next word
	opIncrement6

	// These superinstructions join two. The second keeps its own word, since it may be a branch target.
	opLoadLoad2 // the operand is the two locals' indices
	opLoadLoad3
	opLoadLoad4
	opLoadField32 // the operand is a local's index and a field's offset
	opLoadField64
	opIncrementGoto

	opPop
	opPop2
	opDup
	opDupX1
	opDup2

	opArrayLength
	opLoadByte
	opLoadChar
	opLoadShort
	opLoad32
	opLoad64
	opStoreByte
	opStore16
	opStore32
	opStore64
	opStoreRef

	opIadd
	opIsub
	opImul
	opIdiv
	opIrem
	opIneg
	opIshl
	opIshr
	opIushr
	opIand
	opIor
	opIxor
	opLadd
	opLsub
	opLmul
	opLdiv
	opLrem
	opLneg
	opLshl
	opLshr
	opLushr
	opLand
	opLor
	opLxor
	opFadd
	opFsub
	opFmul
	opFdiv
	opFneg
	opDadd
	opDsub
	opDmul
	opDdiv
	opDneg
	opSqrt
	opI2l
	opI2f
	opI2d
	opL2i
	opL2f
	opL2d
	opF2i
	opF2l
	opF2d
	opD2i
	opD2l
	opD2f
	opI2b
	opI2c
	opI2s
	opLcmp
	opFcmpl
	opFcmpg
	opDcmpl
	opDcmpg

	opIfZero // the operand is the distance to the target's word
	opIfNotZero
	opIfNegative
	opIfNotNegative
	opIfPositive
	opIfNotPositive
	opIfEqual
	opIfNotEqual
	opIfLess
	opIfNotLess
	opIfGreater
	opIfNotGreater
	opGoto
	opTableSwitch
	opLookupSwitch

	opGetByte // the operand is the field's offset
	opGetChar
	opGetShort
	opGet32
	opGet64
	opPutBoolean
	opPutByte
	opPut16
	opPut32
	opPut64
	opPutRef
	opGetVolatile32
	opGetStatic32 // the operand is an offset divided by 4
	opGetStatic64
	opGetStaticByte
	opGetStaticVolatile32
	opPutStatic32
	opPutStatic64

	opNew // the operand is a class block's offset, divided by its alignment
	opNewArray2
	opNewArray3
	opCheckCast
	opInstanceOf

	// These test the receiver for its class.Target.Receiver, and go on as the plain call with the same operand.
	opCheckedSpecial
	opCheckedInterface

	opInvokeStatic // the operand is a method block's offset, divided by its alignment
	opInvokeSpecial
	opConstructObject // the call of Object.<init>
	opInvokeVirtual
	opInvokeInterface
	opInvokeAppendix3
	opInvokeAppendix5
	opInvokeBasic // the operand is the number of argument slots
	opLinkToStatic
	opLinkToSpecial
	opLinkToDispatch

	opReturn
	opReturnOne
	opReturnPair

	// opLast is never used. A case for it spares the dispatch a range check.
	opLast op = 255
)

// The words of a switch, after those that layout assigns.
const (
	switchDefault = 3 // the distance to the default target
	switchCount   = 4
	switchLow     = 5 // a table's least key, before its distances; a look-up's first pair of key and distance
)

// wordSize is the bytes of an instruction word. An instruction has as many words as its bytecode has bytes.
const wordSize = 4

// word returns the first word of an instruction.
func word(o op, operand int) uint32 { return uint32(operand)<<8 | uint32(o) }
