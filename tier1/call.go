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
	e, m, op := c.e, c.scope.method, c.in.Op
	site := c.scope.callAt(c.in.BCI)
	popped, push := c.in.StackEffect(m.Pool())
	first, dispatches := c.top-popped, op == bc.Invokevirtual || op == bc.Invokeinterface

	polymorphic := class.Generic
	if op != bc.Invokedynamic {
		polymorphic = m.PolymorphicKind(c.in)
	}
	block := emit.NoReg // the callee's, if it is known only at run time
	if !site.linked && (polymorphic == class.NotPolymorphic || polymorphic == class.Generic) {
		block = c.linkLater(c.intTemp())
	}
	if (dispatches || op == bc.Invokespecial) && !c.slots[first].is(nonNull) {
		c.checkNull(first)
	}
	c.checkReceiver(site, first)
	if dispatches && polymorphic == class.NotPolymorphic && c.task.Level == levelProfiled && !(site.linked && site.link.Method.IsDirect()) {
		c.countClass(c.reg(first))
	}
	switch {
	case site.inlined != nil:
		return c.inline(site.inlined, first)
	case site.intrinsic.expand != nil:
		site.intrinsic.expand(c, expansion{site.intrinsic, site.target, first})
		return true
	case polymorphic > class.Generic:
		block, dispatches = c.followHandle(polymorphic, first), polymorphic == class.LinkToDispatch
	}

	if polymorphic == class.Generic {
		appendix := c.appendix(site)
		places := c.passArguments(first)
		e.AddMove(emit.I32, places.Next(emit.I32), appendix)
		dispatches = false
	} else {
		c.passArguments(first)
	}
	if block != emit.NoReg {
		e.AddMove(emit.I32, emit.R(e.Method), emit.R(block))
	}
	e.FlushMoves()
	c.popTo(first)
	var pc int
	switch {
	case block != emit.NoReg:
		pc = e.CallBlock(dispatches, c.pad())
	case site.target != nil:
		pc = e.CallDirect(site.target, c.pad())
	default:
		pc = e.CallDispatched(site.link.Method, c.pad())
	}
	c.record(pc, c.here(jit.After))
	if push != "" {
		k := kindOf(push[0])
		c.pushReg(k, emit.ResultReg(emit.TypeOf(k)), 0)
	}
	return true
}

// checkReceiver tests the receiver in a slot, which is not null, for the call's class.Target.Receiver.
func (c *Compiler) checkReceiver(site *call, slot int) {
	e, m := c.e, c.scope.method
	required, helper := site.link.Receiver, layout.HelperCheckReceiver
	switch {
	case c.in.Op == bc.Invokespecial:
		required, helper = m.SpecialReceiver(c.in), layout.HelperThrowSpecialReceiver
	case c.in.Op == bc.Invokeinterface && !site.linked && m.ChecksReceivers():
		receiver, named := emit.R(c.reg(slot)), c.intTemp()
		e.Move(emit.I32, emit.R(named), emit.Mem(e.Global(m.Word(c.in.BCI, layout.ReceiverWord))))
		c.slowIf(emit.IsZero(emit.R(named)).Not(), c.slow(helper, jit.Reexecute, emit.NoReg, receiver, emit.R(named)))
	}
	if required != nil {
		receiver, temp := c.reg(slot), c.intTemp()
		fail := c.failure(helper, emit.R(receiver), emit.Imm(required.Offset))
		e.Branch(e.InstanceTest(receiver, required, temp).Not(), fail)
	}
}

// passArguments empties the registers of everything below slot first, and adds the moves of the arguments from there on.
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
	callee.base, callee.callBCI, callee.exit = first, in.BCI, target{edges: callee.method.returns}
	c.scope, c.top = callee, first+callee.method.code.MaxLocals
	c.countInlinedCall()
	c.compileBlocks(callee.method.graph.Order)
	if callee.exit.reached {
		c.arrive(&callee.exit)
	}
	c.scope, c.in = caller, in
	return callee.exit.reached
}

// leave compiles a return.
func (c *Compiler) leave() {
	s, e := c.scope, c.e
	k := s.method.Result()
	if k != k.Widened() && !s.method.Class.Trusted { // the JDK's compiler has narrowed the JDK's results
		c.narrow(k)
	}
	if s.method.IsConstructor() {
		e.Fence(emit.StoreStoreFence) // publishes the final fields
	}
	slot := c.top - k.Slots()
	if s.caller == nil {
		if t := emit.TypeOf(k.Widened()); k != layout.Void {
			e.Move(t, emit.R(emit.ResultReg(t)), c.operand(slot))
		}
		if s.method.IsSynchronized() {
			c.unlockMethod()
		}
		e.Epilogue()
		return
	}
	var result value
	if k != layout.Void {
		result = c.movable(slot)
	}
	c.popTo(s.base)
	if result.isLive() {
		c.push(result)
	}
	c.jump(&s.exit)
}
