package verify

import (
	"fmt"
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
)

// step applies the current instruction, whose operands are sound, to the current frame.
func (v *verifier) step() {
	in := &v.in
	switch op := in.Op; op {
	case bytecode.AconstNull:
		v.push(null)
	case bytecode.Ldc, bytecode.Ldc2W:
		v.push(v.constantType())
	case bytecode.Iload, bytecode.Lload, bytecode.Fload, bytecode.Dload, bytecode.Aload:
		_, push := op.Effect()
		v.push(v.local(in.Operand, letterType(push[0])))
	case bytecode.Istore, bytecode.Lstore, bytecode.Fstore, bytecode.Dstore, bytecode.Astore:
		v.store()
	case bytecode.Iinc:
		v.local(in.Operand, integer)
	case bytecode.Iaload, bytecode.Laload, bytecode.Faload, bytecode.Daload,
		bytecode.Aaload, bytecode.Baload, bytecode.Caload, bytecode.Saload:
		v.pop(integer)
		v.push(v.popArray(arrayKinds[op-bytecode.Iaload]))
	case bytecode.Iastore, bytecode.Lastore, bytecode.Fastore, bytecode.Dastore,
		bytecode.Aastore, bytecode.Bastore, bytecode.Castore, bytecode.Sastore:
		kind := arrayKinds[op-bytecode.Iastore]
		if kind == 'A' {
			v.pop(object) // the store itself checks the element's class
		} else {
			v.pop(letterType(kind))
		}
		v.pop(integer)
		v.popArray(kind)
	case bytecode.Arraylength:
		t := v.pop(anyReference)
		if t != null && !isArray(v.nameOf(t)) {
			v.failArray(t, "array")
		}
		v.push(integer)
	case bytecode.Pop, bytecode.Pop2, bytecode.Dup, bytecode.DupX1, bytecode.DupX2,
		bytecode.Dup2, bytecode.Dup2X1, bytecode.Dup2X2, bytecode.Swap:
		v.shuffle()
	case bytecode.Ireturn, bytecode.Lreturn, bytecode.Freturn, bytecode.Dreturn, bytecode.Areturn, bytecode.Return:
		v.leave()
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		v.accessField()
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic,
		bytecode.Invokeinterface, bytecode.Invokedynamic:
		v.invoke()
	case bytecode.New:
		// An object that an earlier pass left unconstructed must not be confused with this one.
		t := uninitialized.indexed(in.BCI)
		v.frame.replace(t, top)
		v.push(t)
	case bytecode.Newarray:
		v.pop(integer)
		v.push(v.named(newarrayTypes[in.Operand-firstNewarrayType]))
	case bytecode.Anewarray:
		v.pop(integer)
		v.push(v.named("[" + classfile.DescriptorOf(v.className(in.PoolIndex()))))
	case bytecode.Multianewarray:
		for range in.Extra {
			v.pop(integer)
		}
		v.push(v.named(v.className(in.PoolIndex())))
	case bytecode.Checkcast:
		v.pop(object)
		v.push(v.named(v.className(in.PoolIndex())))
	case bytecode.Instanceof:
		v.pop(object)
		v.push(integer)
	case bytecode.IfAcmpeq, bytecode.IfAcmpne:
		v.pop(v.comparable())
		v.pop(v.comparable())
	case bytecode.Monitorenter, bytecode.Monitorexit:
		v.pop(v.comparable())
	case bytecode.Athrow:
		v.pop(throwable)
	case bytecode.Jsr, bytecode.Ret:
		v.fail(badInstruction, "")
	default:
		pop, push := op.Effect()
		for i := len(pop) - 1; i >= 0; i-- {
			v.pop(letterType(pop[i]))
		}
		if push != "" {
			v.push(letterType(push[0]))
		}
	}
}

// comparable returns the type of what may be compared or locked. Type inference requires it to be initialised.
func (v *verifier) comparable() vtype {
	if v.inferring {
		return object
	}
	return anyReference
}

func (v *verifier) store() {
	pop, _ := v.in.Op.Effect()
	want := letterType(pop[0])
	if stored := v.frame.peek(); want == anyReference && stored.kind() == returnAddress {
		want = stored
	}
	t := v.pop(want)
	if v.err == nil {
		v.setLocal(v.in.Operand, t)
	}
}

// arrayKinds holds the element of each array load or store, in the order of the opcodes.
const arrayKinds = "IJFDABCS"

// popArray pops an array of the given kind of element, and returns the element's type.
func (v *verifier) popArray(kind byte) vtype {
	t := v.pop(anyReference)
	name := v.nameOf(t)
	if kind == 'A' {
		if element, ok := elementClass(name); ok {
			return v.named(element)
		}
		if t != null {
			v.failArray(t, "array of objects or arrays")
		}
		return null
	}
	if t != null && !isArrayOf(name, kind) {
		v.failArray(t, "array of "+classfile.PrimitiveName(kind)+"s")
	}
	return letterType(kind)
}

// isArrayOf reports whether the loads and stores of a primitive kind suit a class. Those of bytes suit booleans too.
func isArrayOf(name string, kind byte) bool {
	if len(name) != len("[I") || !isArray(name) {
		return false
	}
	return name[1] == kind || kind == 'B' && name[1] == 'Z'
}

func (v *verifier) failArray(got vtype, want string) {
	v.fail(fault(fmt.Sprintf("Bad type on operand stack in %s|Expecting to find %s on stack", v.in.Op, want)),
		fmt.Sprintf("Invalid type: %s (%s)", v.describe(got), v.stackSlot()))
}

// shuffle checks pop, dup, swap and their variants: the groups of slots that move must be made of whole values.
func (v *verifier) shuffle() {
	f := v.frame
	pop, push := v.in.Op.Effect()
	if len(f.stack) < len(pop) {
		v.fail(stackUnderflow, "Attempt to pop empty stack.")
		return
	}
	moved := f.stack[len(f.stack)-len(pop):]
	upperGroup := max(1, len(push)-len(pop)) // the slots that are duplicated, swapped or dropped
	if push == "" {
		upperGroup = len(pop)
	}
	splitsValue := moved[0].isHigh() || moved[len(moved)-upperGroup].isHigh()
	if splitsValue || slices.Contains(moved, top) {
		v.fail(splitValue, fmt.Sprintf("The types on the stack do not fit %s", v.in.Op))
		return
	}
	f.stack = bytecode.Shuffle(v.in.Op, f.stack)
	if len(f.stack) > v.code.MaxStack {
		v.fail(stackOverflow, "Exceeded max stack size.")
	}
}

func (v *verifier) leave() {
	pop, _ := v.in.Op.Effect()
	if pop == "" {
		if v.result != top {
			v.fail(missingResult, "")
		} else if v.frame.thisUninit && v.method.Name() == "<init>" {
			v.fail(missingSuperCall, "")
		}
		return
	}
	t := v.pop(letterType(pop[0]))
	if v.result == top {
		v.fail(unwantedResult, fmt.Sprintf("Invalid type: %s (%s)", v.describe(t), v.stackSlot()))
	} else if !v.assignable(t, v.result) {
		v.fail(badReturnType, v.notAssignable(t, v.stackSlot(), v.result)+" (from method signature)")
	}
}
