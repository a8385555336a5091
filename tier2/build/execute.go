package build

import (
	"slices"

	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/arith"
	"github.com/moka/moka/internal/compile/jit"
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

// execute parses the current instruction. previous is the operand of the one before it.
func (b *Builder) execute(previous int) {
	in, f := b.in, b.f
	if b.task.TraceOrigins {
		f.Origin = b.scope.position()
	}
	if b.task.Sampled && in.Op.IsReturn() && (b.caller == nil || b.method.graph.HasLoops) {
		b.poll()
	} else if in.Op.IsReturn() && b.caller == nil {
		b.pollAtReturn()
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
		b.setLocal(in.Operand, b.block.BinaryConst(ssa.OpAdd, b.slots[in.Operand], int64(in.Extra)))
	case bc.Pop, bc.Pop2, bc.Dup, bc.DupX1, bc.DupX2, bc.Dup2, bc.Dup2X1, bc.Dup2X2, bc.Swap:
		b.slots = bc.Shuffle(op, b.slots)

	case bc.Iaload, bc.Laload, bc.Faload, bc.Daload, bc.Aaload, bc.Baload, bc.Caload, bc.Saload:
		b.loadElement(layout.Kind(elementKinds[op-bc.Iaload]))
	case bc.Iastore, bc.Lastore, bc.Fastore, bc.Dastore, bc.Aastore, bc.Bastore, bc.Castore, bc.Sastore:
		b.storeElement(layout.Kind(elementKinds[op-bc.Iastore]))
	case bc.Arraylength:
		b.push(b.length(b.nullCheck(b.pop(ssa.Ref))))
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
			b.push(b.newArrayChecked(link.Class, b.pop(ssa.Int)))
		}
	case bc.Multianewarray:
		b.newMultiArray()
	case bc.Checkcast:
		b.checkCast()
	case bc.Instanceof:
		b.instanceOf()
	case bc.Monitorenter:
		b.monitorEnter(previous)
	case bc.Monitorexit:
		b.monitorExit()

	case bc.Invokevirtual, bc.Invokespecial, bc.Invokestatic, bc.Invokeinterface, bc.Invokedynamic:
		b.invoke()
	case bc.Ireturn, bc.Lreturn, bc.Freturn, bc.Dreturn, bc.Areturn:
		b.leave(b.pop(typeOf(pop[0])))
	case bc.Return:
		b.leave(nil)
	case bc.Athrow:
		b.throw(b.nullCheck(b.pop(ssa.Ref)))
	case bc.Goto:
		b.jump(b.at.Succs[0], b.slots)
	case bc.Tableswitch, bc.Lookupswitch:
		b.switchOn(b.pop(ssa.Int))

	default:
		switch {
		case op.IsIf():
			b.branch(b.condition(op))
		case len(pop) == 1:
			b.push(b.unary(op, b.pop(typeOf(pop[0]))))
		default:
			y := b.pop(typeOf(pop[1]))
			b.push(b.binary(op, b.pop(typeOf(pop[0])), y))
		}
	}
}

// elementKinds follows the order of the array loads, and of the array stores.
const elementKinds = "IJFDLBCS"

func (b *Builder) unary(op bc.Op, x *ssa.Value) *ssa.Value {
	switch op {
	case bc.Ineg, bc.Lneg, bc.Fneg, bc.Dneg:
		return b.block.Unary(ssa.OpNeg, x.Type, x)
	case bc.I2b:
		return b.block.Narrow(layout.Byte, x)
	case bc.I2c:
		return b.block.Narrow(layout.Char, x)
	case bc.I2s:
		return b.block.Narrow(layout.Short, x)
	}
	_, push := op.Effect()
	return b.block.Unary(ssa.OpConvert, typeOf(push[0]), x)
}

var binaryOps = [...]ssa.Op{
	bc.Iadd: ssa.OpAdd, bc.Ladd: ssa.OpAdd, bc.Fadd: ssa.OpAdd, bc.Dadd: ssa.OpAdd,
	bc.Isub: ssa.OpSub, bc.Lsub: ssa.OpSub, bc.Fsub: ssa.OpSub, bc.Dsub: ssa.OpSub,
	bc.Imul: ssa.OpMul, bc.Lmul: ssa.OpMul, bc.Fmul: ssa.OpMul, bc.Dmul: ssa.OpMul,
	bc.Idiv: ssa.OpDiv, bc.Ldiv: ssa.OpDiv, bc.Fdiv: ssa.OpDiv, bc.Ddiv: ssa.OpDiv,
	bc.Irem: ssa.OpRem, bc.Lrem: ssa.OpRem,
	bc.Ishl: ssa.OpShl, bc.Lshl: ssa.OpShl, bc.Ishr: ssa.OpShr, bc.Lshr: ssa.OpShr, bc.Iushr: ssa.OpUshr, bc.Lushr: ssa.OpUshr,
	bc.Iand: ssa.OpAnd, bc.Land: ssa.OpAnd, bc.Ior: ssa.OpOr, bc.Lor: ssa.OpOr, bc.Ixor: ssa.OpXor, bc.Lxor: ssa.OpXor,
}

func (b *Builder) binary(op bc.Op, x, y *ssa.Value) *ssa.Value {
	switch op {
	case bc.Lcmp, bc.Fcmpg, bc.Dcmpg:
		return b.compare(ssa.Lt, x, y, 1)
	case bc.Fcmpl, bc.Dcmpl:
		return b.compare(ssa.Lt, x, y, -1)
	case bc.Frem, bc.Drem:
		return b.floatRem(x, y)
	case bc.Idiv, bc.Ldiv, bc.Irem, bc.Lrem:
		b.check(b.isNonZero(y), jit.DivZeroCheck, layout.HelperThrowDivideByZero)
		return b.divide(binaryOps[op], x, y)
	}
	return b.block.Binary(binaryOps[op], x, y)
}

// divide emits an integer quotient or remainder. If the block has just computed the other of the two, one division serves both.
func (b *Builder) divide(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	const lookBack = 24
	quotient, remainder := ssa.OpDiv, ssa.OpRem
	if op == ssa.OpUDiv || op == ssa.OpURem {
		quotient, remainder = ssa.OpUDiv, ssa.OpURem
	}
	values := b.block.Values
	for i := len(values) - 1; y.Op != ssa.OpConst && i >= max(0, len(values)-lookBack); i-- {
		switch v := values[i]; {
		case v.Op != quotient && v.Op != remainder || v.Args[0] != x || v.Args[1] != y || v.Op == op:
		case op == remainder:
			return b.block.Binary(ssa.OpSub, x, b.block.Binary(ssa.OpMul, v, y))
		default:
			divided := b.f.NewValue(quotient, x.Type, x, y)
			product := b.f.NewValue(ssa.OpMul, x.Type, divided, y)
			divided.Block, product.Block, v.Op, v.Args[1] = b.block, b.block, ssa.OpSub, product
			b.block.Values = slices.Insert(values, i, divided, product)
			return divided
		}
	}
	return b.block.Binary(op, x, y)
}

func (b *Builder) isNonZero(x *ssa.Value) *ssa.Value {
	return b.block.Cmp(ssa.Ne, x, b.f.Const(x.Type, 0))
}

// compare emits a three-way comparison, which gives ifNaN for floats that have no order.
func (b *Builder) compare(less ssa.Cond, x, y *ssa.Value, ifNaN int64) *ssa.Value {
	v := b.f.NewValue(ssa.OpCmp3, ssa.Int, x, y)
	if x.Type.IsFloat() {
		v.Aux = ifNaN
	} else {
		v.Cond = less
	}
	return b.block.Emit(v)
}

func (b *Builder) floatRem(x, y *ssa.Value) *ssa.Value {
	switch constant := x.Op == ssa.OpConst && y.Op == ssa.OpConst; {
	case constant && x.Type == ssa.Float:
		return b.f.Float(arith.FloatRem(x.Float(), y.Float()))
	case constant:
		return b.f.Double(arith.FloatRem(x.Double(), y.Double()))
	case x.Type == ssa.Float:
		return b.leaf(layout.HelperFloatRem, ssa.Float, x, y)
	}
	return b.leaf(layout.HelperDoubleRem, ssa.Double, x, y)
}

// leaf calls a helper that reaches no safepoint and changes no memory that the code can see.
func (b *Builder) leaf(helper layout.Helper, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	v := b.block.Add(ssa.OpLeaf, t, args...)
	v.Aux, v.Alias = int64(helper), ssa.Immutable
	return v
}

// leave returns from the current scope. The result of a void method is nil.
func (b *Builder) leave(result *ssa.Value) {
	if result != nil && result.Type == ssa.Int {
		result = b.fit(b.method.Result(), result)
	}
	if b.wroteFinal && b.first != nil {
		b.block.Add(ssa.OpPublish, ssa.Void, b.first)
	} else if b.wroteFinal { // an OSR entry may not have been given the object
		b.block.Add(ssa.OpFence, ssa.Void).Order = ssa.Release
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

// fit cuts an int to the range of kind, as returning or storing it does.
func (b *Builder) fit(kind layout.Kind, x *ssa.Value) *ssa.Value {
	switch {
	case kind.Widened() == kind || b.method.Class.Trusted || fits(kind, x):
		return x
	case kind == layout.Boolean:
		return b.block.BinaryConst(ssa.OpAnd, x, 1)
	}
	return b.block.Narrow(kind, x)
}

// fits reports whether x is known to be in the range of kind. Parameters, calls and merges of booleans record their Kind.
func fits(kind layout.Kind, x *ssa.Value) bool {
	return x.IsConst(0) || x.IsConst(1) || x.IsBool() || x.Kind == kind
}
