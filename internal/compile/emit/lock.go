package emit

import (
	"math/bits"

	"github.com/moka/moka/internal/runtime/layout"
)

// An object is locked while MarkLocked is set in its mark word, and its owner has an entry for it on the thread's
// lock stack. The fast paths, with all else left to the helpers:
//
//	lock     if the newest entry is this object: push a nested entry
//	         else: set MarkLocked atomically, and push an entry
//	unlock   pop the newest entry; unless it is nested, clear MarkLocked atomically,
//	         and if MarkContended is set, wake a blocked thread

// A bitSetter is a machine that can set a bit of a 32-bit word atomically, and branch if it was set already.
type bitSetter interface {
	setBit(a Addr, bit uint8, wasSet Label)
}

// Lock enters the monitor of an object that is not null. The slow path is HelperLock.
func (e *Emitter) Lock(object, temp1, temp2 Reg, slow Label) {
	top := e.inThread(threadLockTop)
	mark := e.Field(object, layout.MarkOffset)
	push := e.NewLabel()
	e.Move(I64, R(temp1), top)
	e.Branch(If(I64, R(temp1), AboveEqual, e.inThread(threadLockLimit)), slow)
	isNewest := If(I32, R(object), Equal, Mem(At(temp1, -lockSize)))
	e.Branch(isNewest, e.Later(func() {
		e.Move(I32, Mem(At(temp1, 0)), R(object))
		e.Move(I32, Mem(At(temp1, lockNested)), Imm(1))
		e.Jump(push)
	}))
	e.Move(I64, Mem(At(temp1, 0)), R(object)) // the upper half says that it is not nested
	if m, ok := e.Machine.(bitSetter); ok {
		m.setBit(mark, uint8(bits.TrailingZeros(layout.MarkLocked)), slow)
	} else {
		e.Move(I32, R(temp1), Mem(mark))
		e.Binary(And, I32, temp1, temp1, Imm(^layout.MarkLocked))
		e.Binary(Add, I32, temp2, temp1, Imm(layout.MarkLocked))
		e.CompareAndSet(I32, temp1, mark, temp1, temp2)
		e.Branch(IsZero(R(temp1)), slow)
		e.Move(I64, R(temp1), top)
	}
	e.Bind(push)
	e.Binary(Add, I64, temp1, temp1, Imm(lockSize))
	e.Move(I64, top, R(temp1))
}

// Unlock leaves the monitor of an object that is not null. The slow path is HelperUnlock.
func (e *Emitter) Unlock(object, temp1, temp2 Reg, slow Label) {
	e.Move(I64, R(temp1), e.inThread(threadLockTop))
	e.Branch(If(I32, R(object), NotEqual, Mem(At(temp1, -lockSize))), slow)
	e.release(object, temp1, temp2)
}

// UnlockNewest leaves the monitor that the thread entered last. It needs no site.
func (e *Emitter) UnlockNewest(temp1, temp2, temp3 Reg) {
	done := e.NewLabel()
	e.Move(I64, R(temp1), e.inThread(threadLockTop))
	e.Move(I32, R(temp3), Mem(At(temp1, -lockSize)))
	e.Branch(IsZero(R(temp3)), done) // unbalanced bytecode has emptied the stack
	e.release(temp3, temp1, temp2)
	e.Bind(done)
}

// release pops the newest entry, which is object's. The register top holds Thread.LockTop, and is then a temporary.
func (e *Emitter) release(object, top, temp Reg) {
	done := e.NewLabel()
	e.Binary(Sub, I64, top, top, Imm(lockSize))
	e.Move(I64, e.inThread(threadLockTop), R(top))
	e.Branch(IsZero(Mem(At(top, lockNested))).Not(), done)
	e.FetchAdd(I32, temp, e.Field(object, layout.MarkOffset), Imm(-layout.MarkLocked))
	e.Branch(If(I32, R(temp), SomeBits, Imm(layout.MarkContended)), e.Later(func() {
		e.CallLeaf(layout.HelperWakeBlocked, R(object))
		e.Jump(done)
	}))
	e.Bind(done)
}
