package rt

import (
	"fmt"
	"sync/atomic"

	"github.com/moka/moka/internal/compile/arith"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// newHelper returns the thread's way from generated code into Go. It does a plain call of a native method
// itself, since each call between would cost a tenth of the whole. Were this function inlined, nothing would be inlined in its closure.
//
//go:noinline
func (t *Thread) newHelper() thread.Helper {
	base, heap := t.Thread, t.VM.Heap
	var natives []boundNative // as last seen; the table only grows
	return func(b *layout.Thread) {
		if b.Helper != layout.HelperNative {
			t.runHelper(b)
			return
		}
		i := uint(atomic.LoadUint32(&b.Base.Method(b.Callee).Native)) - 1
		if i >= uint(len(natives)) || !natives[i].plain || heap.Overdue() {
			b.Result, natives = t.nativeFromCompiled(), t.VM.natives.all()
			return
		}
		bound, caller := &natives[i], b.Anchor
		locals, mark := stack.Below(caller)-8, base.HandleMark()
		// The frame takes every register, so that no store has to wait for the method's description.
		from, to := &b.IntArgs, layout.Slice[layout.Value](locals+8-8*layout.IntArgRegs, layout.IntArgRegs)
		to[5], to[4], to[3], to[2], to[1], to[0] = from[0], from[1], from[2], from[3], from[4], from[5]
		pushNative(b, b.Callee, locals, layout.IntArgRegs)
		result := bound.body(t, Args(locals))
		if t.overdrawnBefore != 0 {
			result = t.finishNative(bound.method, result)
		}
		base.ReleaseHandles(mark)
		if atomic.LoadUint32(&b.Poked) != 0 && t.isCancelled() {
			result = t.abortNative(bound.method, result)
		}
		b.Anchor, b.Result = caller, result
	}
}

func (t *Thread) runHelper(b *layout.Thread) {
	mark := t.HandleMark()
	helper := b.Helper
	b.Result = t.helper(helper, b.Args[0], b.Args[1])
	t.ReleaseHandles(mark)
	if helper >= layout.HelperPoll && helper <= layout.HelperNewArray && t.Failed() {
		t.VM.Compiler.Surprised(t.Thread)
	}
	if t.VM.Heap.Overdue() || b.LostPage {
		t.Arm() // last, since Go's next stack check would undo it
	}
}

func (t *Thread) helper(helper layout.Helper, x, y layout.Value) layout.Value {
	vm := t.VM
	classAt := func(v layout.Value) *class.Class { return vm.Classes.ClassAt(layout.Offset(v)) }
	methodAt := func(v layout.Value) *class.Method { return vm.Classes.MethodAt(layout.Offset(v)) }
	switch helper {
	case layout.HelperIsSubtype:
		return layout.BoolValue(IsSubtype(classAt(x), classAt(y)))
	case layout.HelperIdentityHash:
		return layout.IntValue(t.IdentityHash(x.Ref()))
	case layout.HelperUnlockTop:
		t.UnlockTop()
	case layout.HelperWakeBlocked:
		t.WakeBlocked(x.Ref())
	case layout.HelperFloatRem:
		return layout.FloatValue(arith.FloatRem(x.Float(), y.Float()))
	case layout.HelperDoubleRem:
		return layout.DoubleValue(arith.FloatRem(x.Double(), y.Double()))
	case layout.HelperNanoTime:
		return layout.LongValue(vm.NanoTime())
	case layout.HelperForceInstance:
		return layout.RefValue(t.forced(t.NewObject(classAt(x))))
	case layout.HelperForceArray:
		return layout.RefValue(t.forced(t.NewArray(classAt(x), int(y.Int()))))
	case layout.HelperPoll:
		t.Enter()
		t.catchUp()
		t.CheckAbort()
	case layout.HelperNewInstance:
		return layout.RefValue(t.Instantiate(classAt(x)))
	case layout.HelperNewArray:
		return layout.RefValue(t.AllocateArray(classAt(x), int(y.Int())))
	case layout.HelperNewMultiArray:
		lengths := make([]int32, y.Int())
		for i := range lengths {
			lengths[i] = t.Block.Spill[i].Int()
		}
		return layout.RefValue(t.AllocateMultiArray(classAt(x), lengths))
	case layout.HelperLink:
		word, _ := t.Link(methodAt(x), int(y.Int()))
		return layout.Value(word)
	case layout.HelperResolveClass:
		c, err := methodAt(x).Class.ResolveClass(t, uint16(y))
		if err != nil {
			return t.Fail(err)
		}
		return layout.Value(c.Offset)
	case layout.HelperCheckReceiver:
		t.CheckReceiver(x.Ref(), classAt(y))
	case layout.HelperThrowSpecialReceiver:
		t.Fail(t.ClassOf(x.Ref()).NotImplementingCaller(classAt(y)))
	case layout.HelperLock:
		t.enterMonitorFromCode(x.Ref())
	case layout.HelperUnlock:
		if !t.Unlock(x.Ref()) {
			t.ThrowNotOwner()
		}
	case layout.HelperFinalizable:
		t.RegisterFinalizer(x.Ref())
	case layout.HelperInvoked:
		t.Safepoint()
		vm.Compiler.Invoked(t.Thread, methodAt(x))
	case layout.HelperLooped:
		t.Safepoint()
		vm.Compiler.LoopedInCode(t.Thread, methodAt(x), int(y.Int()))
	case layout.HelperThrowNullPointer:
		t.ThrowNullPointer()
	case layout.HelperThrowDivideByZero:
		t.ThrowDivideByZero()
	case layout.HelperThrowIndex:
		t.ThrowIndex(x.Int(), y.Int())
	case layout.HelperThrowClassCast:
		t.ThrowClassCast(t.ClassOf(x.Ref()), classAt(y))
	case layout.HelperThrowArrayStore:
		t.ThrowArrayStore(t.ClassOf(x.Ref()))
	case layout.HelperThrowStackOverflow:
		t.ThrowStackOverflow()
	case layout.HelperFault:
		panic(*t.Block.Fault())
	default:
		panic(fmt.Sprint("generated code asked for the unknown helper ", helper))
	}
	return 0
}

// Poll lets a requested safepoint happen, and collects if the heap is overdrawn.
func (t *Thread) Poll() {
	t.Thread.Poll()
	if t.VM.Heap.Overdue() {
		t.catchUp()
	}
}

// Safepoint lets a safepoint happen, and under the stress modes may cause one.
func (t *Thread) Safepoint() {
	t.Poll()
	t.stress()
}

// NanoTime is System.nanoTime.
func (vm *VM) NanoTime() int64 { return vm.Events.NanoTime() }

// IsSubtype is Class.IsSubtypeOf, and leaves the answer where generated code looks first.
func IsSubtype(sub, super *class.Class) bool {
	is := sub.IsSubtypeOf(super)
	if super.Block.CheckOffset == 0 {
		sub.Remember(super.Offset, layout.Offset(pick(is, uint32(layout.IsSubtype), uint32(layout.NotSubtype))))
	}
	return is
}
