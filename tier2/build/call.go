package build

import (
	"github.com/moka/moka/classfile"
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// A call is first bound to its targets (dispatch.go). Each target is then expanded as an intrinsic, inlined
// (policy.go) or really called. To inline a method is to parse it in a new scope, with the arguments as its
// locals. All the ways in which the call returns are joined at the end.

// call is a call site being parsed. Each way in which it returns adds an edge that carries the result, or nil.
type call struct {
	args    []*ssa.Value
	result  string // the descriptor of the site's result
	returns []edge
	// erased tells that the arguments came through a method handle, so their declared classes may be news.
	erased bool
	// required is the jit.Link's Receiver. Only the paths that do not prove the receiver's class test for it.
	required *class.Class

	// For the log: the receiver's class that the profile chose, which it saw count times of total.
	seen         *class.Class
	count, total uint32
}

func (b *Builder) invoke() {
	op, pool := b.in.Op, b.method.Pool()
	var className, name, descriptor string
	if op == bc.Invokedynamic {
		_, name, descriptor = pool.Dynamic(b.in.PoolIndex())
	} else {
		className, name, descriptor = pool.Member(b.in.PoolIndex())
	}
	kind := b.method.PolymorphicKind(b.in)
	var link jit.Link
	if kind == class.NotPolymorphic || kind == class.Generic {
		var ok bool
		link, ok = b.link()
		if !ok {
			b.logUnloaded(className, name, descriptor)
			return
		}
	}
	hasReceiver := op != bc.Invokestatic && op != bc.Invokedynamic
	c := call{
		args:     b.popArguments(descriptor, hasReceiver),
		result:   classfile.Result(descriptor),
		required: link.Receiver,
	}
	if hasReceiver {
		c.args[0] = b.nullCheck(c.args[0])
	}
	count := b.count
	switch {
	case b.dead():
	case op == bc.Invokedynamic || kind == class.Generic:
		if classfile.ParamCount(link.Method.Descriptor) > len(c.args) {
			c.args = append(c.args, b.world.object(b.f, link.Appendix))
		}
		b.callDirect(&c, link.Method)
	case kind == class.InvokeBasic:
		b.invokeBasic(&c)
	case kind != class.NotPolymorphic:
		b.linkTo(&c, kind == class.LinkToDispatch, kind != class.LinkToStatic)
	case op == bc.Invokevirtual || op == bc.Invokeinterface:
		b.callVirtual(&c, link.Class, link.Method, true)
	case b.testReceiver(&c):
		b.callDirect(&c, link.Method)
	}
	b.count = count
	b.finishCall(&c)
}

// testReceiver leaves a receiver that lacks the required interface to the interpreter, which throws.
// It reports whether the call can still be reached.
func (b *Builder) testReceiver(c *call) bool {
	if c.required != nil {
		b.guard(b.block.InstanceOf(c.args[0], c.required, ssa.NotNull), jit.ClassCheck)
	}
	return !b.dead()
}

// popArguments returns one value for each argument, with room for an appendix.
func (b *Builder) popArguments(descriptor string, hasReceiver bool) []*ssa.Value {
	slots := classfile.ParamSlots(descriptor)
	if hasReceiver {
		slots++
	}
	args, base := b.values.Take(slots + 1)[:0], len(b.slots)-slots
	for _, v := range b.slots[base:] {
		if v != nil {
			args = append(args, v)
		}
	}
	b.slots = b.slots[:base]
	return args
}

// finishCall joins the ways in which a call returns, and pushes its result.
func (b *Builder) finishCall(c *call) {
	count := b.count
	result := b.joinValue(b.threadConstantResults(c))
	b.count = count
	if !b.dead() && c.result != "V" {
		b.push(result)
	}
}

// threadConstantResults is jump threading for "if (isEmpty())": if the next instruction only tests or returns
// the result, each path that returns a constant runs it on its own, so that no boolean is made just to be
// tested. It returns the paths that are left.
func (b *Builder) threadConstantResults(c *call) []edge {
	if len(c.returns) <= 1 || c.result == "V" || b.in.Next >= b.at.End {
		return c.returns
	}
	next := bc.Decode(b.method.code.Bytes, b.in.Next)
	tests := next.Op >= bc.Ifeq && next.Op <= bc.Ifle
	passesOn := next.Op == bc.Ireturn && b.caller != nil
	if !tests && !passesOn {
		return c.returns
	}
	invoke, depth := b.in, len(b.slots)
	left := c.returns[:0]
	for _, e := range c.returns {
		result := e.slots[0]
		if result.Op != ssa.OpConst {
			left = append(left, e)
			continue
		}
		b.block, b.count = e.block, e.count
		b.push(result)
		b.begin(next)
		b.parseInstruction(0)
		b.slots = b.slots[:depth]
	}
	b.begin(invoke)
	return left
}

// callDirect calls a known method: as an intrinsic, inlined, or for real.
func (b *Builder) callDirect(c *call, target *class.Method) {
	if b.intrinsic(c, target) {
		return
	}
	decision := b.decide(c, target)
	b.log(c, target, decision.inline, decision.reason)
	if decision.inline {
		b.inline(c, target, decision.forced)
	} else {
		b.emitCall(c, target, ssa.Direct)
	}
}

// emitCall makes a real call. target is nil if the last argument names it.
func (b *Builder) emitCall(c *call, target *class.Method, dispatch ssa.Dispatch) {
	if b.task.Sampled {
		b.poll()
	}
	kind := layout.KindOf(c.result)
	state := b.stateAfter()
	v := b.block.Add(ssa.OpCall, ssa.TypeOf(kind), c.args...)
	v.Method, v.Dispatch, v.State = target, dispatch, state
	if target != nil && kind == layout.Reference {
		v.Facts = b.declaredFacts(target.Class, classfile.Result(target.Descriptor))
	} else if target != nil && kind == target.Result() {
		v.Kind = kind
	}
	b.makesCalls = true
	b.callMayThrow()
	b.arrive(&c.returns, resultOf(v))
}

// inline parses target in place of the call.
func (b *Builder) inline(c *call, target *class.Method, forced bool) {
	caller, origin, count := b.scope, b.f.Origin, b.count
	callee := b.analyze(target)
	args := b.refineArguments(c, target)
	b.enterScope(callee, b.weight*b.frequency())
	b.InlinedBytes += len(callee.code.Bytes)
	if !forced {
		b.unforcedDepth++
		b.spentBytes += len(callee.code.Bytes)
	}
	b.receive(args)
	b.parseBody()

	// The callee's counts are those of all its callers. Scale them to this site's.
	returned := float32(rarely)
	for _, e := range b.returns {
		returned += e.count
	}
	for _, e := range b.returns {
		e.count *= count / returned
		c.returns = append(c.returns, e)
	}
	var thrownShare float32
	for _, e := range b.unwinds {
		thrownShare += e.count / callee.invocations()
	}

	exception := b.joinUnwinds()
	b.scope, b.f.Origin = caller, origin
	if exception != nil {
		b.count = count * min(1, thrownShare)
		b.throw(exception)
		b.count = count
	}
}

// refineArguments returns the call's arguments with what the target's declaration adds to their facts.
func (b *Builder) refineArguments(c *call, target *class.Method) []*ssa.Value {
	args := b.values.Clone(c.args)
	if c.erased {
		for i, facts := range b.parameterFacts(target) {
			args[i] = b.block.Refine(args[i], facts)
		}
	} else if !target.IsStatic() {
		args[0] = b.block.Refine(args[0], receiverFacts(target))
	}
	return args
}
