package bytecode

import "github.com/moka/moka/classfile"

// Method is what the analyses of values need to know about a method. Its code has no subroutines.
type Method struct {
	Code       *classfile.Code
	Pool       Pool
	Descriptor string
	Static     bool
}

// Pool is the part of a constant pool that decides stack effects. *classfile.Pool implements it.
type Pool interface {
	Tag(i uint16) classfile.Tag
	Member(i uint16) (class, name, descriptor string)
	Dynamic(i uint16) (bootstrap uint16, name, descriptor string)
}

// StackEffect returns how many slots the instruction pops, and what it pushes, in the letters of
// Op.Effect.
func (in Instruction) StackEffect(pool Pool) (popped int, push string) {
	if !in.Op.IsVariable() {
		pop, push := in.Op.Effect()
		return Slots(pop), push
	}
	switch in.Op {
	case Ldc, Ldc2W:
		return 0, constantKind(pool, in.PoolIndex())
	case Multianewarray:
		return in.Extra, "A"
	case Invokedynamic:
		_, _, descriptor := pool.Dynamic(in.PoolIndex())
		return callEffect(descriptor)
	}
	_, _, descriptor := pool.Member(in.PoolIndex())
	switch in.Op {
	case Getstatic:
		return 0, stackKind(descriptor)
	case Putstatic:
		return Slots(stackKind(descriptor)), ""
	case Getfield:
		return 1, stackKind(descriptor)
	case Putfield:
		return 1 + Slots(stackKind(descriptor)), ""
	case Invokestatic:
		return callEffect(descriptor)
	}
	popped, push = callEffect(descriptor)
	return popped + 1, push
}

func constantKind(pool Pool, i uint16) string {
	switch pool.Tag(i) {
	case classfile.TagInteger:
		return "I"
	case classfile.TagFloat:
		return "F"
	case classfile.TagLong:
		return "J"
	case classfile.TagDouble:
		return "D"
	case classfile.TagDynamic:
		_, _, descriptor := pool.Dynamic(i)
		return stackKind(descriptor)
	}
	return "A"
}

func callEffect(descriptor string) (popped int, push string) {
	return classfile.ParamSlots(descriptor), stackKind(classfile.Result(descriptor))
}

// stackKind returns the Effect letter of a field or result type.
func stackKind(descriptor string) string {
	switch descriptor[0] {
	case 'V':
		return ""
	case 'L', '[':
		return "A"
	case 'J', 'F', 'D':
		return descriptor[:1]
	}
	return "I"
}

// Shuffle applies an op that Shuffles to an operand stack whose top is its last element.
func Shuffle[T any](op Op, stack []T) []T {
	pop, push := op.Effect()
	var taken [4]T
	base := len(stack) - len(pop)
	copy(taken[:], stack[base:])
	stack = stack[:base]
	for i := range len(push) {
		stack = append(stack, taken[push[i]-'a'])
	}
	return stack
}

// checkDepth reports an instruction that pops more than the stack holds or pushes past its limit.
func checkDepth(code *classfile.Code, in Instruction, depth, popped int, push string) error {
	if popped > depth {
		return &Error{in.BCI, "Operand stack underflow"}
	}
	if depth-popped+Slots(push) > code.MaxStack {
		return &Error{in.BCI, "Operand stack overflow"}
	}
	return nil
}
