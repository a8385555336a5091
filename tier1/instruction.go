package tier1

import (
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

// instruction compiles the current instruction, and reports whether control goes on to the next by itself.
func (c *Compiler) instruction() bool {
	switch in, op := &c.in, c.in.Op; op {
	case bc.Nop:
	case bc.AconstNull:
		c.pushConstant(layout.Reference, 0)
	case bc.Sipush:
		c.pushConstant(layout.Int, int64(in.Operand))
	case bc.Lconst0, bc.Lconst1:
		c.pushConstant(layout.Long, int64(op-bc.Lconst0))
	case bc.Fconst0, bc.Fconst1, bc.Fconst2:
		c.pushConstant(layout.Float, int64(layout.FloatValue(float32(op-bc.Fconst0))))
	case bc.Dconst0, bc.Dconst1:
		c.pushConstant(layout.Double, int64(layout.DoubleValue(float64(op-bc.Dconst0))))
	case bc.Ldc, bc.Ldc2W:
		c.loadConstant()

	case bc.Iload, bc.Lload, bc.Fload, bc.Dload, bc.Aload:
		c.loadLocal()
	case bc.Istore, bc.Lstore, bc.Fstore, bc.Dstore, bc.Astore:
		c.storeLocal()
	case bc.Iinc:
		c.increment()
	case bc.Pop:
		c.popTo(c.top - 1)
	case bc.Pop2:
		c.popTo(c.top - 2)
	case bc.Dup, bc.DupX1, bc.DupX2, bc.Dup2, bc.Dup2X1, bc.Dup2X2, bc.Swap:
		c.shuffle()

	case bc.Iaload, bc.Laload, bc.Faload, bc.Daload, bc.Aaload, bc.Baload, bc.Caload, bc.Saload:
		c.loadElement(layout.Kind(op.ElementKind()))
	case bc.Iastore, bc.Lastore, bc.Fastore, bc.Dastore, bc.Aastore, bc.Bastore, bc.Castore, bc.Sastore:
		c.storeElement(layout.Kind(op.ElementKind()))
	case bc.Arraylength:
		c.arrayLength()
	case bc.Getfield, bc.Getstatic:
		c.getField()
	case bc.Putfield, bc.Putstatic:
		c.putField()

	case bc.New:
		c.newObject()
	case bc.Newarray, bc.Anewarray:
		c.newArray()
	case bc.Multianewarray:
		c.newMultiArray()
	case bc.Checkcast:
		c.checkCast()
	case bc.Instanceof:
		c.instanceOf()
	case bc.Monitorenter:
		c.enterMonitor()
	case bc.Monitorexit:
		c.exitMonitor()

	case bc.Lcmp:
		return c.compare(layout.Long, 0)
	case bc.Fcmpl:
		return c.compare(layout.Float, -1)
	case bc.Fcmpg:
		return c.compare(layout.Float, 1)
	case bc.Dcmpl:
		return c.compare(layout.Double, -1)
	case bc.Dcmpg:
		return c.compare(layout.Double, 1)
	case bc.Invokevirtual, bc.Invokespecial, bc.Invokestatic, bc.Invokeinterface, bc.Invokedynamic:
		return c.invoke()
	default:
		if op >= bc.Iadd && op <= bc.I2s {
			c.arithmetic()
			return true
		}
		c.transfer()
		return false
	}
	return true
}

// transfer compiles an instruction that ends its block.
func (c *Compiler) transfer() {
	switch op := c.in.Op; {
	case op >= bc.Ifeq && op <= bc.Ifle:
		c.branchOnOne(conditions[op-bc.Ifeq])
	case op == bc.Ifnull || op == bc.Ifnonnull:
		c.branchOnOne(conditions[op-bc.Ifnull])
	case op >= bc.IfIcmpeq && op <= bc.IfIcmple:
		c.branchOnTwo(c.top-2, c.top-1, conditions[op-bc.IfIcmpeq])
	case op == bc.IfAcmpeq || op == bc.IfAcmpne:
		c.branchOnTwo(c.top-2, c.top-1, conditions[op-bc.IfAcmpeq])
	case op == bc.Goto:
		c.jump(c.targetAt(c.in.Operand))
	case op.IsSwitch():
		c.switchOn()
	case op == bc.Athrow:
		c.throw()
	default:
		c.compileReturn()
	}
}

// isLastUse reports whether the local that the current instruction names is dead after it.
func (c *Compiler) isLastUse() bool { return c.scope.method.lastUses.Has(c.in.BCI) }

func (c *Compiler) loadLocal() {
	local := c.scope.base + c.in.Operand
	c.push(c.movable(local))
	if c.isLastUse() { // frees the register for the result of whatever uses the value
		c.set(local, value{})
	}
}

func (c *Compiler) storeLocal() {
	local, size := c.scope.base+c.in.Operand, c.in.Op.LocalSlots()
	var v value
	if !c.isLastUse() {
		v = c.movable(c.top - size)
	}
	c.popTo(c.top - size)
	c.set(local+size-1, value{})
	c.set(local, v)
}

func (c *Compiler) increment() {
	local := c.scope.base + c.in.Operand
	switch v := &c.slots[local]; {
	case c.isLastUse():
		c.set(local, value{})
	case v.is(constant):
		sum := int32(v.bits) + int32(c.in.Extra)
		c.set(local, value{bits: int64(sum), kind: layout.Int, reg: emit.NoReg, flags: constant})
	default:
		old := c.reg(local)
		sum := old
		if c.owners[old] > 1 {
			sum = c.intTemp()
		}
		c.e.Binary(emit.Add, emit.I32, sum, old, emit.Imm(c.in.Extra))
		c.set(local, value{kind: layout.Int, reg: sum})
	}
}

// shuffle compiles swap and the forms of dup.
func (c *Compiler) shuffle() {
	popped, _ := c.in.Op.Effect()
	first := c.top - len(popped)
	if op := c.in.Op; op == bc.Dup || op == bc.Dup2 { // the originals stay in their homes
		for i := range len(popped) {
			c.set(c.top, c.movable(first+i))
			c.top++
		}
		return
	}
	var buffer [6]value
	values := buffer[:0]
	for i := first; i < c.top; i++ {
		values = append(values, c.movable(i))
	}
	c.popTo(first)
	for _, v := range bc.Shuffle(c.in.Op, values) {
		c.set(c.top, v)
		c.top++
	}
}
