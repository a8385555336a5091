package build

import (
	"github.com/moka/moka/classfile"
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// call is a call site being parsed. Each way in which it returns adds an edge that carries the result, or nil.
type call struct {
	args    []*ssa.Value
	result  string // the descriptor of the site's result
	returns []edge
	// erased tells that the arguments came through a method handle, so their declared classes may be news.
	erased bool
	// required is the jit.Link's Receiver. Only the paths that do not prove the receiver's class test for it.
	required *class.Class
	// The profile's share in the choice of the target, for the log.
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
	c := call{args: b.popArguments(descriptor, hasReceiver), result: classfile.Result(descriptor), required: link.Receiver}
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
	args, base := b.values.take(slots + 1)[:0], len(b.slots)-slots
	for _, v := range b.slots[base:] {
		if v != nil {
			args = append(args, v)
		}
	}
	b.slots = b.slots[:base]
	return args
}

// finishCall goes on after a call. If the next instruction only tests or returns the result, the paths
// on which that is a constant run it on their own, so that no boolean is made just to be tested.
func (b *Builder) finishCall(c *call) {
	count, returns := b.count, c.returns
	if len(returns) > 1 && b.in.Next < b.at.End {
		invoke, next, depth := b.in, bc.Decode(b.method.code.Bytes, b.in.Next), len(b.slots)
		if threads := next.Op >= bc.Ifeq && next.Op <= bc.Ifle || next.Op == bc.Ireturn && b.caller != nil; threads && c.result != "V" {
			returns = returns[:0]
			for _, e := range c.returns {
				if e.slots[0].Op != ssa.OpConst {
					returns = append(returns, e)
					continue
				}
				b.block, b.count = e.block, e.count
				b.push(e.slots[0])
				b.begin(next)
				b.execute(0)
				b.slots = b.slots[:depth]
			}
			b.begin(invoke)
		}
	}
	result := b.joinValue(returns)
	b.count = count
	if !b.dead() && c.result != "V" {
		b.push(result)
	}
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
	kind, state := layout.KindOf(c.result), b.stateAfter()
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
	callee, caller, count, origin := b.analyze(target), b.scope, b.count, b.f.Origin
	args := b.values.take(len(c.args))
	copy(args, c.args)
	if c.erased {
		for i, facts := range b.parameterFacts(target) {
			args[i] = b.block.Refine(args[i], facts)
		}
	} else if !target.IsStatic() {
		args[0] = b.block.Refine(args[0], receiverFacts(target))
	}
	b.enterScope(callee, b.weight*b.frequency())
	b.InlinedBytes += len(callee.code.Bytes)
	if !forced {
		b.level++
		b.spentBytes += len(callee.code.Bytes)
	}
	b.receive(args)
	b.parseBody()

	var returned float32 = rarely
	for _, e := range b.returns {
		returned += e.count
	}
	for _, e := range b.returns {
		e.count *= count / returned
		c.returns = append(c.returns, e)
	}
	var thrown float32
	for _, e := range b.unwinds {
		thrown += e.count / callee.invocations()
	}
	exception := b.joinUnwinds()
	b.scope, b.f.Origin = caller, origin
	if exception != nil {
		b.count = count * min(1, thrown)
		b.throw(exception)
		b.count = count
	}
}

// frequency is how often the current instruction runs for each run of its method.
func (s *scope) frequency() float32 { return s.count / s.method.invocations() }
