package tier1

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// intrinsic is a few instructions that stand for a method of the JDK. They call no Java method.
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
		return intrinsic{expand: (*Compiler).expandBits}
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
	a, b, addend := c.reg(x.first), c.reg(x.first+k.Slots()), c.reg(x.first+2*k.Slots())
	c.e.FusedMulAdd(emit.TypeOf(k), c.result(x.first, k, emit.R(addend), emit.R(a), emit.R(b)), a, b, addend)
}

func (c *Compiler) expandBits(x expansion) {
	k, from := x.callee.Result(), c.operand(x.first)
	c.e.Move(emit.TypeOf(k), emit.R(c.result(x.first, k)), from)
}

func (c *Compiler) expandGetClass(x expansion) {
	object := c.reg(x.first)
	c.e.LoadMirror(c.result(x.first, layout.Reference, emit.R(object)), object)
	c.slots[x.first].flags |= nonNull
}

func (c *Compiler) expandCurrentThread(x expansion) {
	thread := c.e.CurrentThread()
	if x.callee.Is(binding.ThreadCurrentCarrier) {
		thread = c.e.CarrierThread()
	}
	c.e.Move(emit.I32, emit.R(c.pushReg(layout.Reference, c.intTemp(), nonNull)), thread)
}

func (c *Compiler) expandRefersTo(x expansion) {
	referent := c.e.Field(c.reg(x.first), int32(x.callee.Class.KnownField(binding.ReferenceReferent).Offset))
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
	c.e.Store(emit.U16, c.e.Element(layout.Char, array, index, c.e.Scratch), char, emit.Plain)
	c.popTo(x.first)
}

// expandAccess expands one of Unsafe's accessors.
func (c *Compiler) expandAccess(x expansion) {
	e := c.e
	a, _ := jit.UnsafeAccess(x.callee)
	t, operands := emit.TypeOf(a.Kind), x.first+4
	order := [...]emit.Order{jit.AcquireAccess: emit.Ordered, jit.ReleaseAccess: emit.Ordered, jit.VolatileAccess: emit.Volatile}[a.Order]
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
	e, object, offset, sum := c.e, c.reg(i), c.operand(i+1), c.intTemp()
	e.Lea(emit.I64, sum, e.Field(object, 0))
	if !c.slots[i].is(nonNull) && k != layout.Reference { // no reference lies outside the heap
		e.Select(emit.I64, sum, emit.IsZero(emit.R(object)), emit.R(object), emit.R(sum))
	}
	e.Binary(emit.Add, emit.I64, sum, sum, offset)
	return emit.At(sum, 0)
}
