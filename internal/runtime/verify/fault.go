package verify

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
)

// A fault is the headline of a VerifyError. HotSpot words most faults differently for old class files,
// and both wordings are here, split by a bar.
type fault string

const (
	badAnewarray fault = "Illegal anewarray instruction, array has more than 255 dimensions|" +
		"Array with too many dimensions"
	badCatchType fault = "Catch type is not a subclass of Throwable in exception handler %d|" +
		"catch_type not a subclass of Throwable"
	badConstant       fault = "Illegal type at constant pool entry %d in class %s|Illegal type in constant pool"
	badConstantIndex  fault = "Illegal constant pool index %d in class %s|Illegal constant pool index"
	badDimensions     fault = "Illegal dimension in multianewarray instruction: %d|Illegal dimension argument"
	badInitCall       fault = "Bad <init> method call|Call to wrong initialization method"
	badInitOperand    fault = "Bad operand type when invoking <init>|Expecting to find uninitialized object on stack"
	badInstruction    fault = "Bad instruction|invokedynamic bytecode is not supported in this class file version"
	badInterfaceCount fault = "Inconsistent args count operand in invokeinterface|" +
		"Inconsistent args_size for invokeinterface"
	badLookupswitch fault = "Bad lookupswitch instruction|Unsorted lookup switch"
	badMultiarray   fault = "Illegal constant pool index in multianewarray instruction|" +
		"Illegal dimension argument"
	badNew             fault = "Illegal new instruction|Illegal creation of multi-dimensional array"
	badNewarray        fault = "Illegal newarray instruction|Bad type passed to newarray"
	badPadding         fault = "Nonzero padding byte in lookupswitch or tableswitch|Non zero padding bytes in switch"
	badProtectedAccess fault = "Bad access to protected data in %s|Bad access to protected data"
	badProtectedInit   fault = "Bad access to protected <init> method|Bad access to protected data"
	badReturnType      fault = "Bad return type|Wrong return type in function"
	badSpecialClass    fault = "Bad invokespecial instruction: current class isn't assignable to reference class.|" +
		"Illegal use of nonvirtual function call"
	badSpecialIndirect fault = "Bad invokespecial instruction: interface method to invoke " +
		"is not in a direct superinterface.|Illegal use of nonvirtual function call"
	fieldOfArray     fault = "Expecting reference to class in class %s at constant pool index %d"
	fallsOffEnd      fault = "Control flow falls through code end|Falling off the end of the code"
	missingResult    fault = "Method expects a return value|Wrong return type in function"
	missingSuperCall fault = "Constructor must call super() or this() before return|" +
		"Constructor must call super() or this()"
	splitValue     fault = "Bad type on operand stack|Attempt to split long or double on the stack"
	stackOverflow  fault = "Operand stack overflow|Stack size too large"
	stackUnderflow fault = "Operand stack underflow|Unable to pop operand off an empty stack"
	tooComplex     fault = "Method is too large to verify"
	unwantedResult fault = "Method does not expect a return value|Wrong return type in function"
	wrongInit      fault = "Call to wrong <init> method|Call to wrong initialization method"
)

// with fills in the verbs, which only the first wording has.
func (f fault) with(args ...any) fault { return fault(fmt.Sprintf(string(f), args...)) }

// badOperand is the fault of popping a got where a want is needed.
func (v *verifier) badOperand(got, want vtype) fault {
	old := "Expecting to find object/array on stack"
	switch op := v.in.Op; {
	case want.kind() != class && want != anyReference:
		old = "Expecting to find " + strings.TrimSuffix(v.describe(want), "_2nd") + " on stack"
	case got.kind() != class:
	case op == bytecode.Athrow:
		old = "Can only throw Throwable objects"
	case op.IsInvoke():
		old = "Incompatible argument to function"
	default:
		old = "Incompatible type for getting or setting field"
	}
	popsReceiver := v.in.Op == bytecode.Putfield && len(v.frame.stack) < v.depth-v.fieldSlots()
	if popsReceiver {
		return fault("Bad type on operand stack in putfield|" + old)
	}
	return fault("Bad type on operand stack|" + old)
}

// fieldSlots returns the size of the field that the current instruction names.
func (v *verifier) fieldSlots() int {
	_, _, descriptor := v.member()
	return classfile.Slots(descriptor)
}

func badLocalIndex(op bytecode.Op) fault {
	const fallback = "Illegal local variable number"
	switch {
	case !op.ReadsLocal():
		return "Local variable table overflow|" + fallback
	case op.LocalSlots() == 2:
		return "get long/double overflows locals|" + fallback
	}
	return fallback
}

func badLocal(i int, got, want vtype) fault {
	register := fmt.Sprint(i)
	if want.isWide() {
		register = fmt.Sprintf("pair %d/%d", i, i+1)
	}
	switch {
	case got == top:
		return fault("Bad local variable type|Accessing value from uninitialized register " + register)
	case got.kind() == returnAddress && want == anyReference:
		return fault("Cannot load return address from register " + register)
	}
	return fault("Bad local variable type|Register " + register + " contains wrong type")
}

func (v *verifier) notAssignable(from vtype, place string, to vtype) string {
	return fmt.Sprintf("Type %s (%s) is not assignable to %s", v.describe(from), place, v.describe(to))
}

// fail records a fault at the current instruction, unless there is an error already.
func (v *verifier) fail(f fault, reason string) { v.failAgainst(f, reason, nil) }

// failStructure records an error of package bytecode.
func (v *verifier) failStructure(err error) {
	e, _ := errors.AsType[*bytecode.Error](err)
	f := fault(e.Reason)
	if strings.HasPrefix(string(fallsOffEnd), e.Reason) {
		f = fallsOffEnd
	}
	v.in.BCI, v.frame = e.BCI, nil
	v.fail(f, "")
}

// failAgainst is fail for a fault that may involve a frame of the stack map.
func (v *verifier) failAgainst(f fault, reason string, declared *mapFrame) {
	if v.err != nil {
		return
	}
	headline, old, _ := strings.Cut(string(f), "|")
	var b strings.Builder
	if v.inferring {
		fmt.Fprintf(&b, "(class: %s, method: %s signature: %s) %s",
			v.name, v.method.Name(), v.method.Descriptor(), cmp.Or(old, headline))
	} else {
		b.WriteString(headline)
		v.writeDetails(&b, reason, declared)
	}
	v.err = &classfile.Error{Class: VerifyError, Message: b.String()}
}
