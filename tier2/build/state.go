package build

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
)

// A frame state (OpState) lists the values from which deoptimization rebuilds one interpreter frame: its locals,
// its operands and then its locked objects. That of an inlined method links to its caller's. Every guard, call,
// allocation and poll has one. Dead locals are left out, so that a frame state keeps no value alive for nothing.

// stateBefore returns the state from which the interpreter runs the current instruction again.
func (b *Builder) stateBefore() *ssa.Value {
	if b.cachedState == nil || b.cachedState.Block != b.block {
		b.cachedState = b.state(b.at, b.in.BCI, b.slots[:b.operands], jit.Reexecute)
	}
	return b.cachedState
}

// stateAfter returns the state during a call or a lock: the operands are popped.
func (b *Builder) stateAfter() *ssa.Value { return b.state(b.at, b.in.BCI, b.slots, jit.After) }

// state describes a frame of the current scope, without the locals that are dead at bci.
func (b *Builder) state(at *bytecode.Block, bci int, slots []*ssa.Value, resume jit.Resume) *ssa.Value {
	locals := b.method.code.MaxLocals
	b.method.liveness.Within(at, bci, b.live)
	args := b.values.Take(len(slots) + len(b.lockHolders) + 1)[:0]
	for i, v := range slots {
		isDeadLocal := i < locals && !b.live.Has(i)
		if v == nil || isDeadLocal {
			v = b.deadSlot
		}
		args = append(args, v.Unrefined())
	}
	if b.methodLock != nil {
		args = append(args, b.methodLock.Unrefined())
	}
	for _, local := range b.lockHolders {
		args = append(args, slots[local].Unrefined())
	}
	v := b.block.Add(ssa.OpState, ssa.Void, args...)
	v.State = b.callerState
	v.Frame = b.frames.New()
	*v.Frame = ssa.Frame{
		Method: b.method.Method,
		BCI:    int32(bci),
		Locals: int32(locals),
		Stack:  int32(len(slots) - locals),
		Resume: resume,
	}
	return v
}

// poll emits a safepoint poll before the current instruction.
func (b *Builder) poll() *ssa.Value { return b.pollAt(b.stateBefore()) }

func (b *Builder) pollAt(state *ssa.Value) *ssa.Value {
	v := b.block.Add(ssa.OpPoll, ssa.Void)
	v.State = state
	return v
}
