package emit

import "github.com/moka/moka/internal/layout"

// Lock enters the monitor of an object that is not null. The slow path is HelperLock.
func (e *Emitter) Lock(object, temp1, temp2 Reg, slow Label) {
	top, mark, push := e.inThread(threadLockTop), e.Field(object, layout.MarkOffset), e.NewLabel()
	e.Move(I64, R(temp1), top)
	e.Branch(If(I64, R(temp1), AboveEqual, e.inThread(threadLockLimit)), slow)
	e.Branch(If(I32, R(object), Equal, Mem(At(temp1, -lockSize))), e.Later(func() {
		e.Move(I32, Mem(At(temp1, 0)), R(object))
		e.Move(I32, Mem(At(temp1, lockNested)), Imm(1))
		e.Jump(push)
	}))
	e.Move(I64, Mem(At(temp1, 0)), R(object)) // the upper half says that it is not nested
	e.Move(I32, R(temp1), Mem(mark))
	e.Binary(And, I32, temp1, temp1, Imm(^layout.MarkLocked))
	e.Binary(Add, I32, temp2, temp1, Imm(layout.MarkLocked))
	e.CompareAndSet(I32, temp1, mark, temp1, temp2)
	e.Branch(IsZero(R(temp1)), slow)
	e.Bind(push)
	e.Update(Add, I64, top.Addr(), Imm(lockSize))
}

// Unlock leaves the monitor of an object that is not null. The slow path is HelperUnlock.
func (e *Emitter) Unlock(object, temp1, temp2 Reg, slow Label) {
	e.Move(I64, R(temp1), e.inThread(threadLockTop))
	e.Branch(If(I32, R(object), NotEqual, Mem(At(temp1, -lockSize))), slow)
	e.release(object, temp1, temp2, slow)
}

// UnlockNewest leaves the monitor that the thread entered last. It needs no site.
func (e *Emitter) UnlockNewest(temp1, temp2, temp3 Reg) {
	done := e.NewLabel()
	e.Move(I64, R(temp1), e.inThread(threadLockTop))
	e.Move(I32, R(temp3), Mem(At(temp1, -lockSize)))
	slow := e.Later(func() {
		e.CallLeaf(layout.HelperUnlockTop)
		e.Jump(done)
	})
	e.Branch(IsZero(R(temp3)), slow) // unbalanced bytecode has emptied the stack
	e.release(temp3, temp1, temp2, slow)
	e.Bind(done)
}

// release pops the newest entry, which is object's. The register top holds Thread.LockTop, and is then a temporary.
func (e *Emitter) release(object, top, temp Reg, slow Label) {
	mark, pop := e.Field(object, layout.MarkOffset), e.NewLabel()
	e.Branch(IsZero(Mem(At(top, lockNested-lockSize))).Not(), pop)
	e.Move(I32, R(top), Mem(mark))
	e.Binary(And, I32, top, top, Imm(^layout.MarkContended))
	e.Binary(Sub, I32, temp, top, Imm(layout.MarkLocked))
	e.CompareAndSet(I32, top, mark, top, temp)
	e.Branch(IsZero(R(top)), slow)
	e.Bind(pop)
	e.Update(Sub, I64, e.inThread(threadLockTop).Addr(), Imm(lockSize))
}
