package tier1

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// The quick compiler expands only the intrinsics that are a few instructions long and need no guard. An expander
// takes its arguments from the operand stack's slots, and leaves the result in the first. c.result pops the
// arguments, so an expander loads them before it asks for the result's register.

// An intrinsic is the code that stands for a method of the JDK. It calls no Java method.
type intrinsic struct {
	expand func(*Compiler, expansion) // nil for no intrinsic
	op     emit.Op
	fence  emit.Fence
}

// expansion is one use of an intrinsic, whose arguments start at slot first. A receiver is not null.
type expansion struct {
	intrinsic
	callee *class.Method
	first  int
}

func (c *Compiler) intrinsicFor(m *class.Method) intrinsic {
	unary := func(op emit.Op) intrinsic { return intrinsic{expand: (*Compiler).expandUnary, op: op} }
	binary := func(op emit.Op) intrinsic { return intrinsic{expand: (*Compiler).expandBinary, op: op} }
	fence := func(f emit.Fence) intrinsic { return intrinsic{expand: (*Compiler).expandFence, fence: f} }
	switch m.Binding(binding.Intrinsic) {
	case binding.None:
		return intrinsic{}
	case binding.MathSqrt:
		return unary(emit.Sqrt)
	case binding.MathAbs:
		return unary(emit.Abs)
	case binding.MathFloor:
		return unary(emit.Floor)
	case binding.MathCeil:
		return unary(emit.Ceil)
	case binding.MathRint:
		return unary(emit.Rint)
	case binding.IntegerBitCount:
		return unary(emit.BitCount)
	case binding.IntegerLeadingZeros:
		return unary(emit.LeadingZeros)
	case binding.IntegerTrailingZeros:
		return unary(emit.TrailingZeros)
	case binding.IntegerReverseBytes:
		return unary(emit.ReverseBytes)
	case binding.MathMin:
		return binary(emit.Min)
	case binding.MathMax:
		return binary(emit.Max)
	case binding.MathMultiplyHigh:
		return binary(emit.MulHigh)
	case binding.MathUnsignedMultiplyHigh:
		return binary(emit.UMulHigh)
	case binding.MathFMA:
		if c.e.HasFusedMulAdd() {
			return intrinsic{expand: (*Compiler).expandFusedMulAdd}
		}
	case binding.BitCast:
		return intrinsic{expand: (*Compiler).expandBitCast}
	case binding.ObjectGetClass:
		return intrinsic{expand: (*Compiler).expandGetClass}
	case binding.ObjectInit:
		return intrinsic{expand: (*Compiler).constructObject}
	case binding.ThreadCurrent, binding.ThreadCurrentCarrier:
		return intrinsic{expand: (*Compiler).expandCurrentThread}
	case binding.ReferenceRefersTo:
		return intrinsic{expand: (*Compiler).expandRefersTo}
	case binding.UTF16GetChar, binding.UTF16PutChar:
		return intrinsic{expand: (*Compiler).expandChar}
	case binding.UnsafeLoadFence:
		return fence(emit.AcquireFence)
	case binding.UnsafeStoreFence, binding.UnsafeStoreStoreFence:
		return fence(emit.ReleaseFence)
	case binding.UnsafeFullFence:
		return fence(emit.FullFence)
	}
	if _, ok := jit.UnsafeAccess(m); ok {
		return intrinsic{expand: (*Compiler).expandAccess}
	}
	return intrinsic{}
}

func (c *Compiler) expandUnary(x expansion)  { c.unary(x.op, x.first, x.callee.Result()) }
func (c *Compiler) expandBinary(x expansion) { c.binary(x.op, x.first, x.callee.Result()) }

func (c *Compiler) expandFence(x expansion) {
	c.e.Fence(x.fence)
	c.popTo(x.first)
}

func (c *Compiler) expandFusedMulAdd(x expansion) {
	k := x.callee.Result()
	a := c.reg(x.first)
	b := c.reg(x.first + k.Slots())
	addend := c.reg(x.first + 2*k.Slots())
	dst := c.result(x.first, k, emit.R(addend), emit.R(a), emit.R(b))
	c.e.FusedMulAdd(emit.TypeOf(k), dst, a, b, addend)
}

func (c *Compiler) expandBitCast(x expansion) {
	k := x.callee.Result()
	from := c.operand(x.first)
	dst := c.result(x.first, k)
	c.e.Move(emit.TypeOf(k), emit.R(dst), from)
}

func (c *Compiler) expandGetClass(x expansion) {
	object := c.reg(x.first)
	dst := c.result(x.first, layout.Reference, emit.R(object))
	c.e.LoadMirror(dst, object)
	c.slots[x.first].flags |= nonNull
}

func (c *Compiler) expandCurrentThread(x expansion) {
	thread := c.e.CurrentThread()
	if x.callee.Is(binding.ThreadCurrentCarrier) {
		thread = c.e.CarrierThread()
	}
	dst := c.pushReg(layout.Reference, c.intTemp(), nonNull)
	c.e.Move(emit.I32, emit.R(dst), thread)
}

func (c *Compiler) expandRefersTo(x expansion) {
	offset := x.callee.Class.KnownField(binding.ReferenceReferent).Offset
	referent := c.e.Field(c.reg(x.first), int32(offset))
	test := emit.If(emit.I32, c.regOrImm(x.first+1), emit.Equal, emit.Mem(referent))
	c.e.Set(c.result(x.first, layout.Boolean), test)
}

// expandChar reads or writes a char in the bytes of a string. The JDK has checked the index.
func (c *Compiler) expandChar(x expansion) {
	array, index := c.reg(x.first), c.regOrImm(x.first+1)
	if x.callee.Result() == layout.Char {
		c.readElement(x.first, layout.Char, array, index)
		return
	}
	char := c.regOrImm(x.first + 2)
	at := c.e.Element(layout.Char, array, index, c.e.Scratch)
	c.e.Store(emit.U16, at, char, emit.Plain)
	c.popTo(x.first)
}

// orderOf returns the ordering that an access needs of the machine.
func orderOf(a jit.Access) emit.Order {
	switch a.Order {
	case jit.AcquireAccess, jit.ReleaseAccess:
		return emit.Ordered
	case jit.VolatileAccess:
		return emit.Volatile
	}
	return emit.Plain
}

// expandAccess expands one of Unsafe's accessors.
func (c *Compiler) expandAccess(x expansion) {
	e := c.e
	a, _ := jit.UnsafeAccess(x.callee)
	t := emit.TypeOf(a.Kind)
	order := orderOf(a)
	operands := x.first + 4 // after the receiver, the base and the two slots of the offset
	at := c.rawAddress(x.first+1, a.Kind)
	switch a.Verb {
	case jit.Get:
		dst := c.result(x.first, a.Kind, emit.R(at.Base))
		e.Load(t, dst, at, order)
		if a.Kind == layout.Boolean {
			e.Set(dst, emit.IsZero(emit.R(dst)).Not())
		}
		return
	case jit.Put:
		e.Store(t, at, c.regOrImm(operands), order)
		c.popTo(x.first)
	case jit.GetAndAdd:
		delta := c.regOrImm(operands)
		e.FetchAdd(t, c.result(x.first, a.Kind), at, delta)
	case jit.GetAndSet:
		v := c.regOrImm(operands)
		e.Exchange(t, c.result(x.first, a.Kind), at, v)
	case jit.CompareAndSet:
		expected, v := c.reg(operands), c.reg(operands+a.Kind.Slots())
		e.CompareAndSet(t, c.result(x.first, layout.Boolean), at, expected, v)
	case jit.CompareAndExchange:
		expected, v := c.reg(operands), c.reg(operands+a.Kind.Slots())
		e.CompareExchange(t, c.result(x.first, a.Kind), at, expected, v)
	}
	if a.Kind == layout.Reference {
		e.MarkSlot(at)
	}
}

// rawAddress adds the object in slot i and the offset after it. With a null object the offset is an address.
func (c *Compiler) rawAddress(i int, k layout.Kind) emit.Addr {
	e := c.e
	object := c.reg(i)
	offset := c.operand(i + 1)
	sum := c.intTemp()
	e.Lea(emit.I64, sum, e.Field(object, 0))
	if !c.slots[i].is(nonNull) && k != layout.Reference { // no reference lies outside the heap
		e.Select(emit.I64, sum, emit.IsZero(emit.R(object)), emit.R(object), emit.R(sum))
	}
	e.Binary(emit.Add, emit.I64, sum, sum, offset)
	return emit.At(sum, 0)
}
