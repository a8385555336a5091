package emit

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// A subtype check has two forms. A class near the root of the hierarchy has a fixed place, its CheckOffset, in the
// supertype display of all its subclasses, so one load and one comparison decide. For an interface or a deep
// class, the subclass's look-up table remembers the answers that the runtime has given.

// InstanceTest returns the test that holds if an object, which is not null, is an instance of super.
// The test must be used at once. The temporary is needed only if super has no CheckOffset.
func (e *Emitter) InstanceTest(object Reg, super *class.Class, temp Reg) Test {
	if super.IsLeaf() {
		return If(I32, e.ClassWord(object), Equal, Imm(super.Offset))
	}
	e.Move(I32, R(e.Scratch), e.ClassWord(object))
	return e.SubtypeTest(e.Scratch, super, temp)
}

// SubtypeTest is InstanceTest for the class block in sub.
func (e *Emitter) SubtypeTest(sub Reg, super *class.Class, temp Reg) Test {
	if at := super.Block.CheckOffset; at != 0 {
		return If(I32, Mem(e.Meta(sub, int32(at))), Equal, Imm(super.Offset))
	}
	// The first probe of the table is in line, the second out of line, and the rest are a stub's.
	done := e.NewLabel()
	askStub := func() {
		e.callSubtypeStub(R(sub), Imm(super.Offset))
		e.Move(I32, R(temp), R(e.Scratch)) // IsSubtype is 1 too
		e.Jump(done)
	}
	probeAgain := func() {
		answer := e.tryProbe(1, temp, sub, super.Offset, e.Later(askStub))
		e.Move(I32, R(temp), answer)
		e.Jump(done)
	}
	answer := e.tryProbe(0, temp, sub, super.Offset, e.Later(probeAgain))
	e.Move(I32, R(temp), answer)
	e.Bind(done)
	return If(I32, R(temp), Equal, Imm(layout.IsSubtype))
}

// CheckSubtype jumps to fail unless the class block in sub is that in super, or a subtype of it.
func (e *Emitter) CheckSubtype(sub, super Reg, fail Label) {
	done := e.NewLabel()
	// Where there is no display entry the offset is zero, and the word there is never a block's Offset.
	e.Move(U8, R(e.Scratch), Mem(e.Meta(super, classCheckOffset)))
	e.Binary(Add, I32, e.Scratch, e.Scratch, R(sub))
	e.Branch(If(I32, R(super), NotEqual, Mem(e.Meta(e.Scratch, 0))), e.Later(func() {
		e.Branch(If(I32, R(sub), Equal, R(super)), done)
		e.callSubtypeStub(R(sub), R(super))
		e.Branch(IsZero(R(e.Scratch)), fail)
		e.Jump(done)
	}))
	e.Bind(done)
}

// CheckArrayStore jumps to fail unless value, which may be null, can be stored in an array of references.
func (e *Emitter) CheckArrayStore(array, value, temp1, temp2 Reg, fail Label) {
	done := e.NewLabel()
	e.Branch(IsZero(R(value)), done)
	e.Move(I32, R(temp1), e.ClassWord(value))
	e.Move(I32, R(temp2), e.ClassWord(array))
	e.Move(I32, R(temp2), Mem(e.Meta(temp2, classElement)))
	e.CheckSubtype(temp1, temp2, fail)
	e.Bind(done)
}

// callSubtypeStub leaves 1 or 0 in Scratch, and keeps all other registers.
func (e *Emitter) callSubtypeStub(sub, super Operand) {
	e.SetHelperArg(0, I32, sub)
	e.SetHelperArg(1, I32, super)
	e.CallTo(e.stub(stubSubtype))
}

// subtypeStub emits what callSubtypeStub calls. It tries the display, the look-up table and then the runtime.
func (e *Emitter) subtypeStub() {
	const frame = 32 // three saved registers and the return address
	sub, super, at := e.IntArgs[0], e.IntArgs[1], e.IntArgs[2]
	yes, done, unknown := e.NewLabel(), e.NewLabel(), e.NewLabel()
	e.EnterFrame(frame)
	for i, r := range e.IntArgs[:3] {
		e.Move(I64, Mem(At(e.SP, 8*int32(i))), R(r))
	}
	e.Move(I32, R(sub), e.helperArg(0))
	e.Move(I32, R(super), e.helperArg(1))
	e.Branch(If(I32, R(sub), Equal, R(super)), yes)
	e.Move(U8, R(at), Mem(e.Meta(super, classCheckOffset)))
	e.Branch(IsZero(R(at)), e.Later(func() {
		e.probe(sub, super, at, unknown)
		e.Set(e.Scratch, If(I32, R(sub), Equal, Imm(layout.IsSubtype)))
		e.Jump(done)
		e.Bind(unknown)
		e.CallLeaf(layout.HelperIsSubtype)
		e.Move(I32, R(e.Scratch), e.HelperResult())
		e.Jump(done)
	}))
	e.Binary(Add, I32, at, at, R(sub))
	e.Move(I32, R(sub), Mem(e.Meta(at, 0)))
	e.Bind(yes)
	e.Set(e.Scratch, If(I32, R(sub), Equal, R(super)))
	e.Bind(done)
	for i, r := range e.IntArgs[:3] {
		e.Move(I64, R(r), Mem(At(e.SP, 8*int32(i))))
	}
	e.LeaveFrame(frame)
	e.Return()
}
