package interp

import (
	"math"

	"github.com/moka/moka/classfile"
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// plainOps holds the op of each opcode whose word needs no operand, or only a branch's.
var plainOps = [bc.NumOps]op{
	bc.Nop: opSkip1, bc.AconstNull: opConst1,
	bc.Pop: opPop, bc.Pop2: opPop2, bc.Dup: opDup, bc.DupX1: opDupX1, bc.Dup2: opDup2,
	bc.Arraylength: opArrayLength, bc.Baload: opLoadByte, bc.Caload: opLoadChar, bc.Saload: opLoadShort,
	bc.Iaload: opLoad32, bc.Faload: opLoad32, bc.Aaload: opLoad32, bc.Laload: opLoad64, bc.Daload: opLoad64,
	bc.Bastore: opStoreByte, bc.Castore: opStore16, bc.Sastore: opStore16,
	bc.Iastore: opStore32, bc.Fastore: opStore32, bc.Lastore: opStore64, bc.Dastore: opStore64, bc.Aastore: opStoreRef,
	bc.Iadd: opIadd, bc.Isub: opIsub, bc.Imul: opImul, bc.Idiv: opIdiv, bc.Irem: opIrem, bc.Ineg: opIneg,
	bc.Ishl: opIshl, bc.Ishr: opIshr, bc.Iushr: opIushr, bc.Iand: opIand, bc.Ior: opIor, bc.Ixor: opIxor,
	bc.Ladd: opLadd, bc.Lsub: opLsub, bc.Lmul: opLmul, bc.Ldiv: opLdiv, bc.Lrem: opLrem, bc.Lneg: opLneg,
	bc.Lshl: opLshl, bc.Lshr: opLshr, bc.Lushr: opLushr, bc.Land: opLand, bc.Lor: opLor, bc.Lxor: opLxor,
	bc.Fadd: opFadd, bc.Fsub: opFsub, bc.Fmul: opFmul, bc.Fdiv: opFdiv, bc.Fneg: opFneg,
	bc.Dadd: opDadd, bc.Dsub: opDsub, bc.Dmul: opDmul, bc.Ddiv: opDdiv, bc.Dneg: opDneg,
	bc.I2l: opI2l, bc.I2f: opI2f, bc.I2d: opI2d, bc.L2i: opL2i, bc.L2f: opL2f, bc.L2d: opL2d,
	bc.F2i: opF2i, bc.F2l: opF2l, bc.F2d: opF2d, bc.D2i: opD2i, bc.D2l: opD2l, bc.D2f: opD2f,
	bc.I2b: opI2b, bc.I2c: opI2c, bc.I2s: opI2s,
	bc.Lcmp: opLcmp, bc.Fcmpl: opFcmpl, bc.Fcmpg: opFcmpg, bc.Dcmpl: opDcmpl, bc.Dcmpg: opDcmpg,
	bc.Ifeq: opIfZero, bc.Ifnull: opIfZero, bc.Ifne: opIfNotZero, bc.Ifnonnull: opIfNotZero,
	bc.Iflt: opIfNegative, bc.Ifge: opIfNotNegative, bc.Ifgt: opIfPositive, bc.Ifle: opIfNotPositive,
	bc.IfIcmpeq: opIfEqual, bc.IfAcmpeq: opIfEqual, bc.IfIcmpne: opIfNotEqual, bc.IfAcmpne: opIfNotEqual,
	bc.IfIcmplt: opIfLess, bc.IfIcmpge: opIfNotLess, bc.IfIcmpgt: opIfGreater, bc.IfIcmple: opIfNotGreater,
	bc.Goto: opGoto,
}

// translate writes the words of m's instructions. Those that name a constant stay slow until they are linked.
// Threads may race to do it: each word only ever gets values that are right.
func translate(mem layout.Memory, m *class.Method) {
	code := m.Code().Bytes
	words := layout.Slice[uint32](mem.At(m.Words()), len(code))
	block := m.Block()
	block.Unpaired = !m.LocksPair()
	var previous bc.Instruction
	for bci := 0; bci < len(code); {
		in := bc.Decode(code, bci)
		w := translateOne(mem, m, in, words[bci:in.Next])
		if w != uint32(opSlow) {
			words[bci] = w
		}
		fuse(previous, in, words)
		previous, bci = in, in.Next
	}
	layout.PublishFence()
	block.Translated = true
	block.Plain = !m.IsSynchronized() && !block.Unpaired
}

// translateOne returns the first word of an instruction, and writes the others.
func translateOne(mem layout.Memory, m *class.Method, in bc.Instruction, words []uint32) uint32 {
	if o := plainOps[in.Op]; o != opSlow {
		if in.Op.IsBranch() {
			return word(o, wordSize*(in.Operand-in.BCI))
		}
		return word(o, 0)
	}
	size := len(words)
	switch in.Op {
	case bc.Sipush:
		return word(opConst1+op(size-1), in.Operand)
	case bc.Lconst0, bc.Lconst1:
		return word(opLongConst, in.Operand)
	case bc.Fconst0, bc.Fconst1, bc.Fconst2:
		return word(opFloatConst, int(math.Float32bits(float32(in.Operand))>>8))
	case bc.Dconst0, bc.Dconst1:
		return word(opDoubleConst, int(math.Float64bits(float64(in.Operand))>>40))
	case bc.Ldc, bc.Ldc2W:
		bits := m.Pool().Bits(in.PoolIndex())
		switch m.Pool().Tag(in.PoolIndex()) {
		case classfile.TagInteger, classfile.TagFloat:
			words[1] = uint32(bits)
			return word(opWordConst2+op(size-2), 0)
		case classfile.TagLong, classfile.TagDouble:
			words[1], words[2] = uint32(bits), uint32(bits>>32)
			return word(opPairConst, 0)
		}
	case bc.Iload, bc.Fload, bc.Aload:
		return local(opLoad1, in, words)
	case bc.Lload, bc.Dload:
		return local(opLoadPair1, in, words)
	case bc.Istore, bc.Fstore, bc.Astore:
		return local(opStore1, in, words)
	case bc.Lstore, bc.Dstore:
		return local(opStorePair1, in, words)
	case bc.Iinc:
		words[1] = uint32(in.Extra)
		if size == 6 { // the wide form
			return word(opIncrement6, -8*in.Operand)
		}
		return word(opIncrement3, -8*in.Operand)
	case bc.Tableswitch, bc.Lookupswitch:
		return translateSwitch(m.Code().Bytes, in, words)
	case bc.Newarray:
		return word(opNewArray2, int(mem.Globals().PrimitiveArrays[in.Operand]>>layout.BlockShift))
	case bc.Return, bc.Ireturn, bc.Freturn, bc.Areturn, bc.Lreturn, bc.Dreturn:
		// The JDK's compiler has narrowed the results of the JDK's methods.
		result := m.Result()
		needsNarrowing := result != result.Widened() && !m.Class.Trusted
		if !m.IsSynchronized() && !m.Block().Unpaired && !needsNarrowing {
			return word(opReturn+op(result.Slots()), 0)
		}
	}
	return word(opSlow, 0)
}

// local translates a load or a store, given its one-byte op, which the two-byte one follows.
// The wide form is the two-byte one and then a skip.
func local(short op, in bc.Instruction, words []uint32) uint32 {
	operand := -8 * in.Operand
	switch len(words) {
	case 1:
		return word(short, operand)
	case 4:
		words[2] = word(opSkip2, 0)
	}
	return word(short+1, operand)
}

func translateSwitch(code []byte, in bc.Instruction, words []uint32) uint32 {
	distance := func(target int) uint32 { return uint32(wordSize * (target - in.BCI)) }
	words[switchDefault], words[switchCount] = distance(in.Operand), uint32(in.Extra)
	for i := range in.Extra {
		key, target := in.Case(code, i)
		if in.Op == bc.Lookupswitch {
			words[switchLow+2*i], words[switchLow+2*i+1] = uint32(key), distance(target)
		} else {
			words[switchLow], words[switchLow+1+i] = uint32(key)-uint32(i), distance(target)
		}
	}
	if in.Op == bc.Lookupswitch {
		return word(opLookupSwitch, 0)
	}
	return word(opTableSwitch, 0)
}

func isShortLoad(in bc.Instruction) bool {
	return (in.Op == bc.Iload || in.Op == bc.Aload || in.Op == bc.Fload) && in.Next-in.BCI <= 2
}

// afterLoad marks the slow word of a getfield that follows a one-byte load, whose local is in the rest of the operand.
const afterLoad = 1 << 8

// fuse makes a superinstruction of the commonest pairs: the word of first then does the work of second too.
func fuse(first, second bc.Instruction, words []uint32) {
	switch {
	case isShortLoad(first) && isShortLoad(second):
		words[first.BCI] = word(opLoadLoad2+op(second.Next-first.BCI-2), first.Operand|second.Operand<<8)
	case isShortLoad(first) && first.Next-first.BCI == 1 && second.Op == bc.Getfield:
		words[second.BCI] = word(opSlow, afterLoad|first.Operand)
	case first.Op == bc.Iinc && first.Next-first.BCI == 3 && second.Op == bc.Goto:
		words[first.BCI] = word(opIncrementGoto, -8*first.Operand)
	}
}
