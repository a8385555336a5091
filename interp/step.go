package interp

import (
	"fmt"

	"github.com/moka/moka/classfile"
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/arith"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/linkage"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
)

// step runs the instruction that f stands at, or quickens it for the inner loop to run.
func (x *interpreter) step(f *layout.Frame) {
	m := x.method(f.Method)
	in := bc.Decode(m.Code().Bytes, stack.BCI(x.Mem, f))
	switch in.Op {
	case bc.Return, bc.Ireturn, bc.Freturn, bc.Areturn, bc.Lreturn, bc.Dreturn:
		x.stepReturn(f, m)
		return
	case bc.Monitorenter:
		x.monitorEnter(f, m, pop(f, layout.Reference).Ref())
		if !x.Failed() {
			f.PC += sizeOf(in)
			x.Carrier.UnmountIfQueued()
		}
		return
	case bc.Monitorexit:
		x.monitorExit(f, m, pop(f, layout.Reference).Ref())
	case bc.Athrow:
		exception := pop(f, layout.Reference).Ref()
		if exception == 0 {
			x.ThrowNullPointer()
		} else {
			x.ThrowObject(exception)
		}
	case bc.DupX2, bc.Dup2X1, bc.Dup2X2, bc.Swap:
		shuffle(f, in.Op)
	case bc.F2i, bc.F2l, bc.D2i, bc.D2l, bc.Frem, bc.Drem:
		stepFloat(f, in.Op)
	case bc.Aastore:
		x.storeReference(f)
	case bc.Checkcast, bc.Instanceof:
		if *f.SP.Ref() != 0 { // null needs no class, so it must not load one
			x.stepLinked(f, m, in)
			return
		}
	default:
		x.stepLinked(f, m, in)
		return
	}
	if !x.Failed() {
		f.PC += sizeOf(in)
	}
}

// sizeOf returns the bytes of an instruction's words.
func sizeOf(in bc.Instruction) layout.Addr { return layout.Addr(wordSize * (in.Next - in.BCI)) }

func (x *interpreter) stepReturn(f *layout.Frame, m *class.Method) {
	if !mayEnd(f, m) {
		x.Throw(binding.IllegalMonitorStateException, "")
		return
	}
	var result layout.Value
	if k := x.VM.Signature(m).Result(); k != layout.Void {
		result = pop(f, k).Narrow(k)
	}
	x.leave(f, m, result)
}

// stepFloat runs a remainder, or a conversion of NaN or of a value that is out of range.
func stepFloat(f *layout.Frame, operation bc.Op) {
	switch operation {
	case bc.F2i:
		x := pop(f, layout.Float).Float()
		push(f, layout.Int, layout.IntValue(arith.ToInt32(x)))
	case bc.F2l:
		x := pop(f, layout.Float).Float()
		push(f, layout.Long, layout.LongValue(arith.ToInt64(x)))
	case bc.D2i:
		x := pop(f, layout.Double).Double()
		push(f, layout.Int, layout.IntValue(arith.ToInt32(x)))
	case bc.D2l:
		x := pop(f, layout.Double).Double()
		push(f, layout.Long, layout.LongValue(arith.ToInt64(x)))
	case bc.Frem:
		y := pop(f, layout.Float).Float()
		setFloat(f.SP, arith.FloatRem(floatAt(f.SP), y))
	case bc.Drem:
		y := pop(f, layout.Double).Double()
		setDouble(f.SP+8, arith.FloatRem(doubleAt(f.SP+8), y))
	}
}

// storeReference finishes an aastore whose store check the inner loop could not pass. That has checked the index.
func (x *interpreter) storeReference(f *layout.Frame) {
	value := pop(f, layout.Reference).Ref()
	index := pop(f, layout.Int).Int()
	array := pop(f, layout.Reference).Ref()
	c := x.ClassOf(value)
	if rt.IsSubtype(c, x.ClassOf(array).Element) {
		x.SetElement(array, int(index), value)
	} else {
		x.ThrowArrayStore(c)
	}
}

func shuffle(f *layout.Frame, how bc.Op) {
	var buffer [6]uint64
	taken, _ := how.Effect()
	slots := buffer[:len(taken)]
	for i := range slots {
		slots[len(slots)-1-i] = get(f.SP)
		f.SP += 8
	}
	for _, v := range bc.Shuffle(how, slots) {
		f.SP -= 8
		set(f.SP, v)
	}
}

// stepLinked is step for an instruction that names a constant. It links the instruction and quickens it.
// If that has no quick form, or its link may not last, it runs it here.
func (x *interpreter) stepLinked(f *layout.Frame, m *class.Method, in bc.Instruction) {
	current := *f.PC.Uint32()
	if op(current) == opCheckedSpecial || op(current) == opCheckedInterface {
		x.checkReceiver(f, m, in)
		return
	}
	if op(current) >= opInvokeStatic || in.Op.IsInvoke() && quickenPrimitive(f, m, in) {
		return // it has a quick word, perhaps from another thread
	}
	link, lasting := linkage.Instruction(x.Thread, m, in.BCI)
	if x.Failed() {
		return
	}
	if lasting && op(current) == opSlow {
		if quick := quickWord(x.VM, m, in, link); op(quick) != opSlow {
			quicken(f.PC, quick)
			return
		}
	}
	if in.Op == bc.Invokestatic { // of Math.fma, or into a class that this thread is initialising
		f.Step = uint8(sizeOf(in))
		if callee := x.method(layout.Offset(link)); !fusedMultiplyAdd(f, callee) {
			x.invoke(f, callee)
		}
		return
	}
	x.runLinked(f, m, in, link)
	if !x.Failed() {
		f.PC += sizeOf(in)
	}
}

// checkReceiver throws if the receiver of a call lacks its class.Target.Receiver. Otherwise it leaves the answer
// where the inner loop finds it.
func (x *interpreter) checkReceiver(f *layout.Frame, m *class.Method, in bc.Instruction) {
	_, _, descriptor := m.Pool().Member(in.PoolIndex())
	receiver := *(f.SP + 8*layout.Addr(classfile.ParamSlots(descriptor))).Ref()
	switch {
	case receiver == 0: // another thread has only just linked the call
	case in.Op == bc.Invokeinterface:
		named := *x.Mem.At(m.Word(in.BCI, layout.ReceiverWord)).Offset()
		linkage.CheckReceiver(x.Thread, receiver, x.VM.Classes.ClassAt(named))
	case !rt.IsSubtype(x.ClassOf(receiver), m.Class):
		x.Fail(x.ClassOf(receiver).NotImplementingCaller(m.Class))
	}
}

// runLinked runs an instruction, given its link word.
func (x *interpreter) runLinked(f *layout.Frame, m *class.Method, in bc.Instruction, link uint32) {
	named := func() *class.Class { return x.VM.Classes.ClassAt(layout.Offset(link)) }
	switch in.Op {
	case bc.Ldc, bc.Ldc2W:
		k := linkage.ConstantKind(m.Pool(), in.PoolIndex()).Widened()
		push(f, k, x.Mem.At(layout.Offset(link)).Load(k))
	case bc.Getfield, bc.Putfield, bc.Getstatic, bc.Putstatic:
		_, _, descriptor := m.Pool().Member(in.PoolIndex())
		x.accessField(f, in.Op, layout.KindOf(descriptor), link&^layout.LinkVolatile)
	case bc.New:
		push(f, layout.Reference, layout.RefValue(x.Instantiate(named())))
	case bc.Newarray, bc.Anewarray:
		length := pop(f, layout.Int).Int()
		push(f, layout.Reference, layout.RefValue(x.AllocateArray(named(), int(length))))
	case bc.Multianewarray:
		lengths := make([]int32, in.Extra)
		for i := range lengths {
			lengths[in.Extra-1-i] = pop(f, layout.Int).Int()
		}
		push(f, layout.Reference, layout.RefValue(x.AllocateMultiArray(named(), lengths)))
	case bc.Instanceof:
		*f.SP.Value() = layout.BoolValue(rt.IsSubtype(x.ClassOf(*f.SP.Ref()), named()))
	case bc.Checkcast:
		if c := x.ClassOf(*f.SP.Ref()); !rt.IsSubtype(c, named()) {
			x.ThrowClassCast(c, named())
		}
	default:
		panic(fmt.Sprintf("%v at %d in %v has no slow path", in.Op, in.BCI, m))
	}
}

// accessField reads or writes any field. Most that come here are volatile, so it treats all as such.
func (x *interpreter) accessField(f *layout.Frame, access bc.Op, k layout.Kind, offset uint32) {
	writes := access == bc.Putfield || access == bc.Putstatic
	var value layout.Value
	if writes {
		value = pop(f, k)
	}
	var object layout.Ref // null stands for the base, which static fields are counted from
	if access == bc.Getfield || access == bc.Putfield {
		object = pop(f, layout.Reference).Ref()
		if object == 0 {
			x.ThrowNullPointer()
			return
		}
	}
	at := x.Mem.Field(object, offset)
	if writes {
		x.Mem.StoreVolatile(at, k, value)
	} else {
		push(f, k, at.LoadVolatile(k))
	}
}
