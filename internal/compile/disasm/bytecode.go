package disasm

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
)

// Bytecode returns an instruction of code as it is written there, with its constant spelled out.
func Bytecode(code []byte, in bytecode.Instruction, pool *classfile.Pool) string {
	op := bytecode.Op(code[in.BCI])
	if op.Form() == bytecode.FormPrefix {
		op = in.Op
	}
	switch op.Form() {
	case bytecode.FormNone:
		return op.String()
	case bytecode.FormIncrement:
		return fmt.Sprintf("%v %d, %d", op, in.Operand, in.Extra)
	case bytecode.FormPoolByte, bytecode.FormPoolIndex, bytecode.FormPoolCall, bytecode.FormPoolDims:
		return op.String() + " " + constant(pool, in.PoolIndex())
	case bytecode.FormTable, bytecode.FormLookup:
		text := fmt.Appendf(nil, "%v default: %d", op, in.Operand)
		for i := range in.Extra {
			key, target := in.Case(code, i)
			text = fmt.Appendf(text, ", %d: %d", key, target)
		}
		return string(text)
	}
	return fmt.Sprintf("%v %d", op, in.Operand)
}

func constant(pool *classfile.Pool, i uint16) string {
	var name string
	switch pool.Tag(i) {
	case classfile.TagInteger:
		return fmt.Sprint(pool.Int(i))
	case classfile.TagLong:
		return fmt.Sprint(pool.Long(i))
	case classfile.TagFloat:
		return fmt.Sprint(pool.Float(i))
	case classfile.TagDouble:
		return fmt.Sprint(pool.Double(i))
	case classfile.TagString:
		return strconv.Quote(classfile.ToUTF8(pool.String(i)))
	case classfile.TagMethodHandle:
		_, member := pool.MethodHandle(i)
		return constant(pool, member)
	case classfile.TagClass:
		name = simpleName(pool.ClassName(i))
	case classfile.TagMethodType:
		name = pool.MethodType(i)
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		_, name, _ = pool.Dynamic(i)
	default:
		class, member, _ := pool.Member(i)
		name = simpleName(class) + "." + member
	}
	return classfile.ToUTF8(name)
}

func simpleName(class string) string {
	name := classfile.SourceType(classfile.DescriptorOf(class))
	return name[strings.LastIndexByte(name, '.')+1:]
}
