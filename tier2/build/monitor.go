package build

import (
	"slices"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// pairMonitors checks that the method locks as a synchronized statement does: a local keeps each
// object while it is locked, and every way out unlocks in the reverse order.
func (m *method) pairMonitors() error {
	m.locks = make([][]int, len(m.graph.Blocks))
	m.locks[0] = []int{}
	paired := true
	flow := func(held []int, to *bytecode.Block) {
		if m.locks[to.Index] == nil {
			m.locks[to.Index] = held
		}
		live := m.liveness.AtEntry(to)
		paired = paired && slices.Equal(m.locks[to.Index], held) &&
			!slices.ContainsFunc(held, func(local int) bool { return !live.Has(local) })
	}
	// A block that only a later one leads to gets its turn in the second round.
	for _, block := range slices.Concat(m.graph.Order, m.graph.Order) {
		held := m.locks[block.Index]
		if held == nil {
			continue
		}
		var recent [2]bytecode.Instruction
		for in := range m.instructions(block) {
			if in.Op.MayThrow() && in.Op != bytecode.Monitorexit && !in.Op.IsReturn() || len(held) > 0 && in.Op == bytecode.Monitorexit {
				caught := false
				for i := 0; i < len(block.Catches) && !caught; i++ {
					flow(held, block.Catches[i].Block)
					caught = block.Catches[i].CatchType == 0
				}
				paired = paired && (caught || len(held) == 0 || in.Op == bytecode.Monitorexit)
			}
			var ok bool
			held, ok = locksAfter(held, in, recent)
			if !ok {
				paired = false
			}
			recent = [2]bytecode.Instruction{recent[1], in}
		}
		for _, to := range block.Succs {
			flow(held, to)
		}
	}
	if !paired {
		return jit.Refusal("not compilable (unbalanced monitors)")
	}
	return nil
}

// locksAfter applies an instruction to the list of locked locals, and reports whether it keeps the
// pairing. recent holds the two instructions before it.
func locksAfter(held []int, in bytecode.Instruction, recent [2]bytecode.Instruction) ([]int, bool) {
	switch last := recent[1]; {
	case in.Op == bytecode.Monitorenter:
		kept := last.Op == bytecode.Aload || last.Op == bytecode.Astore && recent[0].Op == bytecode.Dup
		return append(slices.Clip(held), last.Operand), kept
	case in.Op == bytecode.Monitorexit:
		if len(held) == 0 {
			return held, false
		}
		return held[:len(held)-1], last.Op == bytecode.Aload && last.Operand == held[len(held)-1]
	case in.Op.WritesLocal():
		return held, !slices.Contains(held, in.Operand) && !slices.Contains(held, in.Operand+in.Op.LocalSlots()-1)
	}
	return held, len(held) == 0 || !in.Op.IsReturn()
}

// monitorEnter locks an object that the previous instruction left in a local.
func (b *Builder) monitorEnter(local int) {
	object := b.nullCheck(b.pop(ssa.Ref))
	b.held = append(slices.Clip(b.held), local)
	state := b.stateAfter()
	b.block.Add(ssa.OpLock, ssa.Void, object).State = state
}

func (b *Builder) monitorExit() {
	b.held = b.held[:len(b.held)-1]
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
