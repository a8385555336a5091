// Package helpers has the slow paths that compiled code calls in Go. layout.Helper lists them, with their arguments.
//
// Code puts the helper's number and arguments in the thread block and calls a stub, which saves the registers and
// comes here on the goroutine's stack. A helper that throws leaves the exception pending, and the stub then returns
// to the landing pad. Native methods take the same way, but package rt calls those itself.
package helpers

import (
	"fmt"

	"github.com/moka/moka/internal/compile/arith"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/linkage"
	"github.com/moka/moka/internal/runtime/rt"
)

// Run runs the helper that t's block names.
func Run(t *rt.Thread) {
	b := t.Block
	mark := t.HandleMark()
	helper := b.Helper // a nested call may change the block's
	b.Result = dispatch(t, helper, b.Args[0], b.Args[1])
	t.ReleaseHandles(mark)
	pollsOrAllocates := helper >= layout.HelperPoll && helper <= layout.HelperNewArray
	if pollsOrAllocates && t.Failed() {
		t.VM.Compiler.Surprised(t.Thread)
	}
	if t.VM.Heap.Overdue() || b.LostPage {
		t.Arm() // last, since Go's next stack check would undo it
	}
}

// dispatch returns the result of a helper whose arguments are x and y.
func dispatch(t *rt.Thread, helper layout.Helper, x, y layout.Value) layout.Value {
	vm := t.VM
	classAt := func(v layout.Value) *class.Class { return vm.Classes.ClassAt(layout.Offset(v)) }
	methodAt := func(v layout.Value) *class.Method { return vm.Classes.MethodAt(layout.Offset(v)) }
	switch helper {
	case layout.HelperIsSubtype:
		return layout.BoolValue(rt.IsSubtype(classAt(x), classAt(y)))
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
		return layout.RefValue(forced(t, t.NewObject(classAt(x))))
	case layout.HelperForceArray:
		return layout.RefValue(forced(t, t.NewArray(classAt(x), int(y.Int()))))
	case layout.HelperPoll:
		t.Enter()
		t.Thread.Poll()
		t.Mutator.CatchUp()
		t.Abort.Check()
	case layout.HelperPollInStub:
		t.PollInStub()
	case layout.HelperEnterC:
		vm.C.Bind(t)
		t.EnterC()
	case layout.HelperEnterJava:
		t.Enter()
	case layout.HelperLockNative:
		frame := t.Block.Anchor.Addr().Frame()
		t.LockMethod(vm.Classes.MethodAt(frame.Method), frame)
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
		word, _ := linkage.Instruction(t, methodAt(x), int(y.Int()))
		return layout.Value(word)
	case layout.HelperResolveClass:
		c, err := methodAt(x).Class.ResolveClass(t, uint16(y))
		if err != nil {
			return t.Fail(err)
		}
		return layout.Value(c.Offset)
	case layout.HelperCheckReceiver:
		linkage.CheckReceiver(t, x.Ref(), classAt(y))
	case layout.HelperLock:
		t.EnterMonitorFromCode(x.Ref())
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
	default:
		throw(t, helper, x, y)
	}
	return 0
}

// throw runs one of the helpers that never return a result.
func throw(t *rt.Thread, helper layout.Helper, x, y layout.Value) {
	classAt := func(v layout.Value) *class.Class { return t.VM.Classes.ClassAt(layout.Offset(v)) }
	switch helper {
	case layout.HelperThrowSpecialReceiver:
		t.Fail(t.ClassOf(x.Ref()).NotImplementingCaller(classAt(y)))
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
		if !t.InJava() {
			t.Enter()
		}
		panic(*t.Block.Fault())
	default:
		panic(fmt.Sprint("generated code asked for the unknown helper ", helper))
	}
}

// forced hands compiled code an object that it will fill in without write barriers, though it may be old.
func forced(t *rt.Thread, r layout.Ref) layout.Ref {
	t.MarkCards(t.Mem.Object(r), int(t.Mem.SizeOf(r)))
	return r
}
