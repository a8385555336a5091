package tier1

import (
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// invoke compiles a call, and reports whether it can return.
func (c *Compiler) invoke() bool {
	m, op := c.scope.method, c.in.Op
	site := c.scope.callAt(c.in.BCI)
	popped, push := c.in.StackEffect(m.Pool())
	first := c.top - popped
	dispatches := op == bc.Invokevirtual || op == bc.Invokeinterface
	polymorphic := class.Generic // invokedynamic is linked like a generic call of a method handle
	if op != bc.Invokedynamic {
		polymorphic = m.PolymorphicKind(c.in)
	}
	isHandlePrimitive := polymorphic > class.Generic // invokeBasic or a linkTo method

	block := emit.NoReg // the callee's method block, if it is known only at run time
	if !site.linked && !isHandlePrimitive {
		block = c.linkLater(c.intTemp())
	}
	if (dispatches || op == bc.Invokespecial) && !c.slots[first].is(nonNull) {
		c.checkNull(first)
	}
	c.checkReceiver(site, first)
	if dispatches && polymorphic == class.NotPolymorphic {
		c.profileReceiver(site, first)
	}

	switch {
	case site.inlined != nil:
		return c.inline(site.inlined, first)
	case site.intrinsic.expand != nil:
		site.intrinsic.expand(c, expansion{site.intrinsic, site.target, first})
		return true
	case isHandlePrimitive:
		block = c.followHandle(polymorphic, first)
		dispatches = polymorphic == class.LinkToDispatch
		c.passArguments(first)
	case polymorphic == class.Generic:
		dispatches = false
		appendix := c.appendix(site)
		places := c.passArguments(first)
		c.e.AddMove(emit.I32, places.Next(emit.I32), appendix)
	default:
		c.passArguments(first)
	}
	c.emitCall(site, first, block, dispatches)
	if push != "" {
		k := kindOf(push[0])
		c.pushReg(k, emit.ResultReg(emit.TypeOf(k)), 0)
	}
	return true
}

// profileReceiver records the class of a virtual call's receiver, unless the call has only one possible target.
func (c *Compiler) profileReceiver(site *call, slot int) {
	if c.task.Level != levelProfiled || site.linked && site.link.Method.IsDirect() {
		return
	}
	c.countClass(c.reg(slot))
}

// emitCall makes the queued moves of the arguments, pops them, and calls. If block is a register, it has
// the method to call or, if the call dispatches, the one to select an override of.
func (c *Compiler) emitCall(site *call, first int, block emit.Reg, dispatches bool) {
	e := c.e
	if block != emit.NoReg {
		e.AddMove(emit.I32, emit.R(e.Method), emit.R(block))
	}
	e.FlushMoves()
	c.popTo(first)
	pad := c.pad()
	var pc int
	switch {
	case block != emit.NoReg:
		pc = e.CallBlock(dispatches, pad)
	case site.target != nil:
		pc = e.CallDirect(site.target, pad)
	default:
		pc = e.CallDispatched(site.link.Method, pad)
	}
	c.record(pc, c.here(jit.After))
}

// checkReceiver tests the receiver in a slot, which is not null, for the call's class.Target.Receiver.
func (c *Compiler) checkReceiver(site *call, slot int) {
	e, m := c.e, c.scope.method
	required, helper := site.link.Receiver, layout.HelperCheckReceiver
	switch {
	case c.in.Op == bc.Invokespecial:
		required, helper = m.SpecialReceiver(c.in), layout.HelperThrowSpecialReceiver
	case c.in.Op == bc.Invokeinterface && !site.linked && m.ChecksReceivers():
		// Linking has left the interface to test for, or zero, in the instruction's words.
		receiver := emit.R(c.reg(slot))
		named := emit.R(c.intTemp())
		e.Move(emit.I32, named, emit.Mem(e.Global(m.Word(c.in.BCI, layout.ReceiverWord))))
		check := c.slowPath(helper, jit.Reexecute, emit.NoReg, receiver, named)
		c.slowIf(emit.IsZero(named).Not(), check)
	}
	if required != nil {
		receiver := c.reg(slot)
		temp := c.intTemp()
		fail := c.throwPath(helper, emit.R(receiver), emit.Imm(required.Offset))
		e.Branch(e.InstanceTest(receiver, required, temp).Not(), fail)
	}
}

// passArguments queues the moves of the arguments from slot first on, and returns the place for one more.
// No register survives a call, so the slots below them give up theirs.
func (c *Compiler) passArguments(first int) emit.Arguments {
	for i, v := range c.slots[:first] {
		if v.inReg() {
			c.evict(i)
		}
	}
	places := c.e.Arguments()
	for i := first; i < c.top; i++ {
		if v := c.slots[i]; v.isLive() {
			c.e.AddMove(v.machineType(), places.Next(v.machineType()), c.place(i, v))
		}
	}
	return places
}

// appendix returns the extra argument of a call that the JDK links.
func (c *Compiler) appendix(site *call) emit.Operand {
	e := c.e
	switch {
	case !site.linked:
		r := c.intTemp()
		e.Move(emit.I32, emit.R(r), emit.Mem(e.Global(c.scope.method.Word(c.in.BCI, layout.AppendixWord))))
		e.Move(emit.I32, emit.R(r), emit.Mem(e.Meta(r, 0)))
		return emit.R(r)
	case site.link.Appendix == 0:
		return emit.Imm(0)
	}
	c.useCell(site.link.Appendix)
	return emit.Mem(e.Global(layout.Offset(site.link.Appendix)))
}

// followHandle finds the method block that invokeBasic or a linkTo method calls, and drops the argument that names it.
func (c *Compiler) followHandle(kind class.Polymorphic, first int) emit.Reg {
	e, fields := c.e, c.view.KnownFields()
	var member emit.Reg
	block := c.intTemp()
	if kind == class.InvokeBasic {
		e.Load(emit.I32, block, e.Field(c.reg(first), int32(fields.HandleForm)), emit.Plain)
		e.Load(emit.I32, block, e.Field(block, int32(fields.FormEntry)), emit.Plain)
		member = block
	} else {
		if kind != class.LinkToStatic {
			c.checkNull(first)
		}
		member = c.reg(c.top - 1)
		c.popTo(c.top - 1)
	}
	e.Load(emit.I32, block, e.Field(member, int32(fields.MemberTarget)), emit.Plain)
	return block
}

// inline compiles a callee whose arguments start at slot first, and reports whether it can return.
func (c *Compiler) inline(callee *scope, first int) bool {
	caller, in := c.scope, c.in
	callee.base = first
	callee.callBCI = in.BCI
	callee.exit = target{edges: callee.method.returns}
	c.scope = callee
	c.top = first + callee.method.code.MaxLocals
	c.countInlinedCall()
	c.compileBlocks(callee.method.graph.Order)
	if callee.exit.reached {
		c.bindTarget(&callee.exit)
	}
	c.scope, c.in = caller, in
	return callee.exit.reached
}

// compileReturn compiles a return instruction.
func (c *Compiler) compileReturn() {
	m := c.scope.method
	k := m.Result()
	if k != k.Widened() && !m.Class.Trusted { // the JDK's compiler has narrowed the JDK's results
		c.narrow(k)
	}
	if m.IsConstructor() {
		c.e.Fence(emit.StoreStoreFence) // publishes the final fields
	}
	if c.scope.caller == nil {
		c.returnFromMethod(k)
	} else {
		c.returnFromInlined(k)
	}
}

func (c *Compiler) returnFromMethod(k layout.Kind) {
	if k != layout.Void {
		t := emit.TypeOf(k.Widened())
		c.e.Move(t, emit.R(emit.ResultReg(t)), c.operand(c.top-k.Slots()))
	}
	if c.root.method.IsSynchronized() {
		c.unlockMethod()
	}
	c.e.Epilogue()
}

// returnFromInlined replaces the scope's slots by its result, and jumps to the code after the call.
func (c *Compiler) returnFromInlined(k layout.Kind) {
	var result value
	if k != layout.Void {
		result = c.movable(c.top - k.Slots())
	}
	c.popTo(c.scope.base)
	if result.isLive() {
		c.push(result)
	}
	c.jump(&c.scope.exit)
}
