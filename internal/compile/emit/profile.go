package emit

import (
	"unsafe"

	"github.com/moka/moka/internal/runtime/layout"
)

const (
	profileClass = int32(unsafe.Offsetof(layout.TypeProfile{}.Class))
	profileCount = int32(unsafe.Offsetof(layout.TypeProfile{}.Count))
	profileOther = int32(unsafe.Offsetof(layout.TypeProfile{}.Other))
)

// Count adds one to a counter.
func (e *Emitter) Count(counter layout.Offset) { e.Update(Add, I32, e.Global(counter), Imm(1)) }

// CountAndTest is Count, and returns the test, to be used at once, that the sum has no bit of mask.
func (e *Emitter) CountAndTest(counter layout.Offset, mask uint32) Test {
	at := Mem(e.Global(counter))
	e.Move(I32, R(e.Scratch), at)
	e.Binary(Add, I32, e.Scratch, e.Scratch, Imm(1))
	e.Move(I32, at, R(e.Scratch))
	return If(I32, R(e.Scratch), NoBits, Imm(mask))
}

// CountClass records the class of an object that is not null in the layout.TypeProfile at profile.
func (e *Emitter) CountClass(object Reg, profile layout.Offset) {
	rows, done := e.Global(profile), e.NewLabel()
	e.Move(I32, R(e.Scratch), e.ClassWord(object))
	e.Branch(If(I32, R(e.Scratch), NotEqual, Mem(rows.Plus(profileClass))), e.Later(func() {
		e.SetHelperArg(0, I32, R(e.Scratch))
		e.Move(I32, R(e.Scratch), Imm(profile))
		e.CallTo(e.stub(stubCountClass))
		e.Jump(done)
	}))
	e.Update(Add, I32, rows.Plus(profileCount), Imm(1))
	e.Bind(done)
}

// countClassStub takes the class as a helper's first argument and the profile in Scratch. It keeps all other registers.
func (e *Emitter) countClassStub() {
	class, profile := e.IntArgs[0], e.IntArgs[1]
	e.SetHelperArg(1, I64, R(class))
	e.SetHelperArg(2, I64, R(profile))
	e.Move(I32, R(class), e.helperArg(0))
	e.Move(I32, R(profile), R(e.Scratch))
	count := func(at int32) {
		e.Update(Add, I32, e.Meta(profile, at), Imm(1))
		e.Move(I64, R(class), e.helperArg(1))
		e.Move(I64, R(profile), e.helperArg(2))
		e.Return()
	}
	for row := range int32(len(layout.TypeProfile{}.Class)) {
		owner, mine := Mem(e.Meta(profile, profileClass+4*row)), e.NewLabel()
		e.Branch(If(I32, R(class), Equal, owner), mine)
		e.Branch(IsZero(owner), e.Later(func() {
			e.Move(I32, owner, R(class))
			e.Bind(mine)
			count(profileCount + 4*row)
		}))
	}
	count(profileOther)
}
