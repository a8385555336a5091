package build

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// Only methods whose locks are bytecode.Nested are parsed. So the locks that are held at an instruction are
// the same on every path to it, and a frame state finds each object in the local that holds it.

// monitorEnter locks an object that the previous instruction left in a local.
func (b *Builder) monitorEnter(local int) {
	object := b.nullCheck(b.pop(ssa.Ref))
	b.lockHolders = append(slices.Clip(b.lockHolders), local)
	state := b.stateAfter()
	b.block.Add(ssa.OpLock, ssa.Void, object).State = state
}

func (b *Builder) monitorExit() {
	b.lockHolders = b.lockHolders[:len(b.lockHolders)-1]
	b.block.Add(ssa.OpUnlock, ssa.Void, b.pop(ssa.Ref))
}

// lockMethod takes the lock of a synchronized method, whose arguments are in place.
func (b *Builder) lockMethod() {
	if b.method.IsStatic() {
		b.methodLock = b.mirror(b.method.Class)
	} else {
		b.methodLock = b.slots[0]
	}
	state := b.stateBefore()
	b.block.Add(ssa.OpLock, ssa.Void, b.methodLock).State = state
}

// unlockMethod releases the lock that the method holds, if it is synchronized.
func (b *Builder) unlockMethod() {
	if b.methodLock != nil {
		b.block.Add(ssa.OpUnlock, ssa.Void, b.methodLock)
	} else if b.method.IsSynchronized() { // the frame that an OSR entry replaced took it
		b.leaf(layout.HelperUnlockTop, ssa.Void).Alias = ssa.AnyMemory
	}
}
