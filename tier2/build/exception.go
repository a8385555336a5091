package build

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// Exceptions are ordinary edges of the graph. A value that may throw ends its block, and the second successor
// takes the exception (OpCatch) and tests it for each handler's class in turn. What no handler catches joins
// the scope's unwinds, and is thrown again at the call that the scope was inlined for.
//
// A call needs no such edge unless some scope has a handler or a lock around it: an exception then simply
// leaves the compiled code.

// catches reports whether an exception at the current instruction needs more than leaving the compiled code.
func (s *scope) catches() bool {
	return s.callerCatches || len(s.at.Catches) > 0 || s.method.IsSynchronized()
}

// mayThrow gives the value just emitted its exception edge, if it needs one. If no exception is
// expected, the edge leads to a trap, and the handlers need not be compiled for its sake.
func (b *Builder) mayThrow(expected bool) {
	if b.dead() || !b.catches() {
		return
	}
	odds := float32(rarely)
	if expected && b.method.mature {
		odds = 0.05
	}
	count := b.count
	normal, handler := b.f.NewBlock(), b.f.NewBlock()
	b.block.Try(normal, handler, odds)
	b.block, b.count = handler, count*odds
	exception := handler.Add(ssa.OpCatch, ssa.Ref)
	exception.Facts.NonNull = true
	if expected {
		// The frames that the exception has left skipped the polls at their returns.
		b.pollAt(b.stateThrowing(exception))
		b.throw(exception)
	} else {
		b.trapThrowing(exception, jit.Unreached)
	}
	b.block, b.count = normal, count
}

// callMayThrow is mayThrow for a call. It speculates that one which has never thrown does not.
func (b *Builder) callMayThrow() {
	if !b.catches() {
		return
	}
	neverThrew := b.method.mature && !b.method.profile.Threw(b.in.BCI) && !b.trapped(jit.Unreached)
	b.mayThrow(!neverThrew)
}

// throwFrame returns the slots with which a handler starts: the locals, and the exception as the only operand.
func (b *Builder) throwFrame(exception *ssa.Value) []*ssa.Value {
	locals := b.locals()
	slots := b.values.Take(len(locals) + 1)
	copy(slots, locals)
	slots[len(locals)] = exception
	return slots
}

// stateThrowing returns the state from which the interpreter throws an exception at the current instruction.
func (b *Builder) stateThrowing(exception *ssa.Value) *ssa.Value {
	return b.state(b.at, b.in.BCI, b.throwFrame(exception), jit.Rethrow)
}

// trapThrowing leaves an exception to the interpreter.
func (b *Builder) trapThrowing(exception *ssa.Value, reason jit.Reason) {
	b.guardState(b.f.Bool(false), reason, b.stateThrowing(exception))
}

// throw sends an exception that is not null to the handlers of the current instruction, or out of the scope.
func (b *Builder) throw(exception *ssa.Value) {
	for _, c := range b.at.Catches {
		if b.dead() {
			return
		}
		if c.CatchType == 0 {
			b.jump(c.Block, b.throwFrame(exception))
			return
		}
		caught := b.view.ClassAt(b.method.Method, c.CatchType)
		if caught == nil {
			b.trapThrowing(exception, jit.Unloaded)
			return
		}
		matches := b.f.Bool(true)
		if caught.Name != binding.Throwable {
			matches = b.block.InstanceOf(exception, caught, ssa.NotNull)
		}
		yes, no := b.split(matches, 0.75)
		b.block = yes
		refined := b.block.Refine(exception, ssa.InstanceFacts(caught, true))
		b.jump(c.Block, b.throwFrame(refined))
		b.block = no
	}
	b.arrive(&b.unwinds, exception)
}

// joinUnwinds goes on from the paths on which an exception leaves the scope, and returns it, or nil if there are none.
func (b *Builder) joinUnwinds() *ssa.Value {
	exception := b.joinValue(b.unwinds)
	if exception != nil {
		b.unlockMethod()
	}
	return exception
}

// throwImplicit throws what a failed check does. If it has thrown before, the site is taken
// for hot, and throws one shared exception without a message or a stack trace.
func (b *Builder) throwImplicit(thrower layout.Helper, args []*ssa.Value) {
	if b.dead() {
		return
	}
	isHot := b.method.mature && b.method.profile.Threw(b.in.BCI)
	if isHot && b.task.Options.OmitStackTraceInFastThrow && !b.method.needsTraces() {
		if shared := b.view.SharedException(exceptionThrownBy(thrower)); shared != 0 {
			b.throw(b.world.object(b.f, shared))
			return
		}
	}
	b.throwFrom(thrower, args...)
}

// needsTraces reports whether m may convert the arguments of a reflective call. The JDK reads the stack trace
// of an exception from such a call, to tell a bad argument from a failure of the method that was called.
func (m *method) needsTraces() bool {
	if !m.Class.Loader.IsBoot() {
		return false
	}
	switch m.Class.Package() {
	case binding.InvokePackage, binding.ReflectPackage, binding.InternalReflectPackage, binding.SunInvokeUtilPackage:
		return true
	}
	return false
}

// throwFrom calls a helper that is sure to throw.
func (b *Builder) throwFrom(thrower layout.Helper, args ...*ssa.Value) {
	b.helper(thrower, ssa.Void, args...)
	if b.catches() {
		b.mayThrow(true)
		b.exit(ssa.OpUnreachable)
	} else {
		b.block.Exit()
		b.block = b.unreachable
	}
}

func exceptionThrownBy(thrower layout.Helper) string {
	switch thrower {
	case layout.HelperThrowNullPointer:
		return binding.NullPointerException
	case layout.HelperThrowDivideByZero:
		return binding.ArithmeticException
	case layout.HelperThrowIndex:
		return binding.ArrayIndexOutOfBoundsException
	case layout.HelperThrowClassCast:
		return binding.ClassCastException
	}
	return binding.ArrayStoreException
}

// helper calls a slow path for the current instruction. The caller adds the exception edge.
func (b *Builder) helper(helper layout.Helper, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	state := b.stateBefore()
	v := b.block.Add(ssa.OpHelper, t, args...)
	v.Aux, v.State = int64(helper), state
	return v
}
