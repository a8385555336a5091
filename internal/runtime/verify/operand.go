package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
)

// newarrayTypes holds the array that newarray makes for each operand from firstNewarrayType on.
var newarrayTypes = [...]string{"[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"}

const firstNewarrayType = 4

// checkOperands applies the static constraints of JVMS 4.9.1, which hold for unreachable code too.
func (v *verifier) checkOperands() {
	in := &v.in
	switch op := in.Op; {
	case op.ReadsLocal() || op.WritesLocal():
		if in.Operand+op.LocalSlots() > v.code.MaxLocals {
			v.fail(badLocalIndex(op), fmt.Sprintf("Local index %d is invalid", in.Operand))
		}
	case op.Form() == bytecode.FormNone || op.IsBranch():
	case op == bytecode.Ldc || op == bytecode.Ldc2W:
		t := v.constantType()
		v.needConstant(t != top && t.isWide() == (op == bytecode.Ldc2W))
	case op >= bytecode.Getstatic && op <= bytecode.Putfield:
		holder, _ := v.pool.MemberIndexes(in.PoolIndex())
		v.needConstant(v.tag() == classfile.TagFieldref)
		if op >= bytecode.Getfield && isArray(v.className(holder)) {
			v.fail(fieldOfArray.with(v.name, in.Operand), "")
		}
	case op.IsInvoke():
		v.checkCallOperands()
	case op.IsSwitch():
		v.checkSwitch()
	case op == bytecode.Newarray:
		if in.Operand < firstNewarrayType || in.Operand >= firstNewarrayType+len(newarrayTypes) {
			v.fail(badNewarray, "")
		}
	case op.Form() == bytecode.FormPoolIndex || op == bytecode.Multianewarray:
		v.checkClassOperand()
	}
}

func (v *verifier) tag() classfile.Tag { return v.pool.Tag(v.in.PoolIndex()) }

// needConstant reports a fault unless the instruction's constant is of a fitting kind.
func (v *verifier) needConstant(fits bool) {
	if fits {
		return
	}
	f, i := badConstant, v.in.Operand
	if i == 0 || i >= v.pool.Len() {
		f = badConstantIndex
	}
	v.fail(f.with(i, v.name), fmt.Sprintf("Constant pool index %d is invalid", i))
}

// constantType returns what an ldc pushes, or top if its constant cannot be loaded.
func (v *verifier) constantType() vtype {
	switch v.tag() {
	case classfile.TagInteger:
		return integer
	case classfile.TagFloat:
		return float
	case classfile.TagLong:
		return long
	case classfile.TagDouble:
		return double
	case classfile.TagString:
		return stringClass
	case classfile.TagClass:
		if v.file.Major >= classfile.Java5 {
			return classClass
		}
	case classfile.TagMethodHandle:
		return methodHandle
	case classfile.TagMethodType:
		return methodType
	case classfile.TagDynamic:
		_, _, descriptor := v.pool.Dynamic(v.in.PoolIndex())
		return v.typeOf(descriptor)
	}
	return top
}

func (v *verifier) checkClassOperand() {
	v.needConstant(v.tag() == classfile.TagClass)
	switch dimensions := classfile.Dimensions(v.className(v.in.PoolIndex())); v.in.Op {
	case bytecode.New:
		if dimensions > 0 {
			v.fail(badNew, "")
		}
	case bytecode.Anewarray:
		if dimensions >= classfile.MaxDimensions {
			v.fail(badAnewarray, "")
		}
	case bytecode.Multianewarray:
		if dimensions == 0 {
			v.fail(badMultiarray, "")
		} else if v.in.Extra == 0 || v.in.Extra > dimensions {
			v.fail(badDimensions.with(v.in.Extra), "")
		}
	}
}

// callee returns the method that the instruction names. A dynamic call site has no holder.
func (v *verifier) callee() (holder, name, descriptor string) {
	if v.in.Op == bytecode.Invokedynamic {
		_, name, descriptor = v.pool.Dynamic(v.in.PoolIndex())
		return "", name, descriptor
	}
	return v.member()
}

func (v *verifier) checkCallOperands() {
	in, tag := v.in, v.tag()
	_, name, descriptor := v.callee()
	switch in.Op {
	case bytecode.Invokedynamic:
		if v.inferring {
			v.fail(badInstruction, "")
		}
		v.needConstant(tag == classfile.TagInvokeDynamic)
		if in.Extra != 0 || v.code.Bytes[in.Next-1] != 0 {
			v.fail("Third and fourth operand bytes of invokedynamic must be zero", "")
		}
	case bytecode.Invokeinterface:
		v.needConstant(tag == classfile.TagInterfaceMethodref)
		if in.Extra != 1+classfile.ParamSlots(descriptor) {
			v.fail(badInterfaceCount, "")
		} else if v.code.Bytes[in.Next-1] != 0 {
			v.fail("Fourth operand byte of invokeinterface must be zero", "")
		}
	default:
		mayNameInterface := in.Op != bytecode.Invokevirtual && v.file.Major >= classfile.Java8
		v.needConstant(tag == classfile.TagMethodref || tag == classfile.TagInterfaceMethodref && mayNameInterface)
	}
	if strings.HasPrefix(name, "<") && (in.Op != bytecode.Invokespecial || name != "<init>") {
		v.fail("Illegal call to internal method", "")
	}
}

func (v *verifier) checkSwitch() {
	in, code := v.in, v.code.Bytes
	padding := code[in.BCI+1 : (in.BCI+4)&^3]
	if v.file.Major < classfile.Java7 && slices.ContainsFunc(padding, func(b byte) bool { return b != 0 }) {
		v.fail(badPadding, "")
	}
	for i := 1; i < in.Extra && in.Op == bytecode.Lookupswitch; i++ {
		previous, _ := in.Case(code, i-1)
		if key, _ := in.Case(code, i); key <= previous {
			v.fail(badLookupswitch, "")
		}
	}
}
