package build

import (
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// typeOf returns the type that a letter of a stack effect stands for.
func typeOf(letter byte) ssa.Type {
	if letter == 'A' {
		return ssa.Ref
	}
	return ssa.TypeOf(layout.Kind(letter))
}

// parseInstruction parses the current instruction. previousOperand is the operand of the one before it.
func (b *Builder) parseInstruction(previousOperand int) {
	in, f := b.in, b.f
	if b.task.TraceOrigins {
		f.Origin = b.scope.position()
	}
	pop, _ := in.Op.Effect()
	switch op := in.Op; op {
	case bc.Nop:
	case bc.AconstNull:
		b.push(f.Null())
	case bc.Sipush:
		b.push(f.Int(int32(in.Operand)))
	case bc.Lconst0, bc.Lconst1:
		b.push(f.Long(int64(in.Operand)))
	case bc.Fconst0, bc.Fconst1, bc.Fconst2:
		b.push(f.Float(float32(in.Operand)))
	case bc.Dconst0, bc.Dconst1:
		b.push(f.Double(float64(in.Operand)))
	case bc.Ldc, bc.Ldc2W:
		if link, ok := b.link(); ok {
			_, push := in.StackEffect(b.method.Pool())
			b.push(b.world.constant(f, typeOf(push[0]), link.Value))
		}

	case bc.Iload, bc.Lload, bc.Fload, bc.Dload, bc.Aload:
		b.push(b.slots[in.Operand])
	case bc.Istore, bc.Lstore, bc.Fstore, bc.Dstore, bc.Astore:
		b.setLocal(in.Operand, b.pop(typeOf(pop[0])))
	case bc.Iinc:
		sum := b.block.BinaryConst(ssa.OpAdd, b.slots[in.Operand], int64(in.Extra))
		b.setLocal(in.Operand, sum)
	case bc.Pop, bc.Pop2, bc.Dup, bc.DupX1, bc.DupX2, bc.Dup2, bc.Dup2X1, bc.Dup2X2, bc.Swap:
		b.slots = bc.Shuffle(op, b.slots)

	case bc.Iaload, bc.Laload, bc.Faload, bc.Daload, bc.Aaload, bc.Baload, bc.Caload, bc.Saload:
		b.loadElement(layout.Kind(op.ElementKind()))
	case bc.Iastore, bc.Lastore, bc.Fastore, bc.Dastore, bc.Aastore, bc.Bastore, bc.Castore, bc.Sastore:
		b.storeElement(layout.Kind(op.ElementKind()))
	case bc.Arraylength:
		array := b.nullCheck(b.pop(ssa.Ref))
		b.push(b.length(array))
	case bc.Getstatic, bc.Getfield:
		b.getField()
	case bc.Putstatic, bc.Putfield:
		b.putField()

	case bc.New:
		if link, ok := b.link(); ok {
			b.push(b.newInstance(link.Class))
		}
	case bc.Newarray, bc.Anewarray:
		if link, ok := b.link(); ok {
			length := b.pop(ssa.Int)
			b.push(b.newArrayChecked(link.Class, length))
		}
	case bc.Multianewarray:
		b.newMultiArray()
	case bc.Checkcast:
		b.checkCast()
	case bc.Instanceof:
		b.instanceOf()
	case bc.Monitorenter:
		b.monitorEnter(previousOperand)
	case bc.Monitorexit:
		b.monitorExit()

	case bc.Invokevirtual, bc.Invokespecial, bc.Invokestatic, bc.Invokeinterface, bc.Invokedynamic:
		b.invoke()
	case bc.Ireturn, bc.Lreturn, bc.Freturn, bc.Dreturn, bc.Areturn:
		b.pollBeforeReturn()
		b.parseReturn(b.pop(typeOf(pop[0])))
	case bc.Return:
		b.pollBeforeReturn()
		b.parseReturn(nil)
	case bc.Athrow:
		exception := b.nullCheck(b.pop(ssa.Ref))
		b.throw(exception)
	case bc.Goto:
		b.jump(b.at.Succs[0], b.slots)
	case bc.Tableswitch, bc.Lookupswitch:
		b.switchOn(b.pop(ssa.Int))

	default:
		if op.IsIf() {
			b.branch(b.condition(op))
		} else {
			b.arithmetic(op)
		}
	}
}

func (b *Builder) pollBeforeReturn() {
	isOutermost := b.caller == nil
	if b.task.Sampled && (isOutermost || b.method.graph.HasLoops) {
		b.poll()
	} else if isOutermost {
		b.pollAtReturn()
	}
}

// parseReturn returns from the current scope. The result of a void method is nil.
func (b *Builder) parseReturn(result *ssa.Value) {
	if result != nil && result.Type == ssa.Int {
		result = b.narrowTo(b.method.Result(), result)
	}
	if b.wroteFinal {
		b.publishFinalFields()
	}
	b.unlockMethod()
	switch {
	case b.caller != nil:
		b.arrive(&b.returns, result)
	case result == nil:
		b.exit(ssa.OpReturn)
	default:
		b.exit(ssa.OpReturn, result)
	}
}

// publishFinalFields orders a constructor's stores before any store that lets another thread see the object.
func (b *Builder) publishFinalFields() {
	if b.firstArg != nil {
		b.block.Add(ssa.OpPublish, ssa.Void, b.firstArg)
		return
	}
	fence := b.block.Add(ssa.OpFence, ssa.Void) // an OSR entry may not have been given the object
	fence.Order = ssa.Release
}

// narrowTo cuts an int to the range of kind, as returning or storing it does. The JDK's own code never needs that.
func (b *Builder) narrowTo(kind layout.Kind, x *ssa.Value) *ssa.Value {
	switch {
	case kind.Widened() == kind || b.method.Class.Trusted || fits(kind, x):
		return x
	case kind == layout.Boolean:
		return b.block.BinaryConst(ssa.OpAnd, x, 1)
	}
	return b.block.Narrow(kind, x)
}

// fits reports whether x is known to be in the range of kind. Parameters, calls and phis of booleans
// record their Kind.
func fits(kind layout.Kind, x *ssa.Value) bool {
	return x.IsConst(0) || x.IsConst(1) || x.IsBool() || x.Kind == kind
}
