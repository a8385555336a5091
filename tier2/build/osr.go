package build

import (
	"slices"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/verify"
	"github.com/moka/moka/tier2/ssa"
)

// parseFromLoop parses the compiled method from an OSR entry. The rest of the current trip of each
// enclosing loop gets its own copy, so that every loop keeps a single entry and its own header.
func (b *Builder) parseFromLoop(bci int) error {
	m := b.method
	entry := m.graph.BlockAt(bci)
	maps, _ := m.RefMaps()
	if frame, reachable := maps.At(bci); !reachable || entry.Start != bci || len(frame.Stack) > 0 {
		return jit.Refusal("OSR starts with non-empty stack")
	}
	live := m.liveness.AtEntry(entry)
	for i := live.Next(0); i >= 0; {
		v := b.f.Entry.Add(ssa.OpOSRLocal, typeOf(m.liveness.TypeAt(entry, i)))
		v.Aux = int64(i)
		b.slots[i] = v
		if next := i + v.Type.Kind().Slots(); next < m.code.MaxLocals {
			i = live.Next(next)
		} else {
			break
		}
	}
	b.typeUnchangedParameters()
	b.at = entry
	b.begin(bytecode.Decode(m.code.Bytes, bci))
	b.guardDeclaredLocals()
	b.jump(entry, b.slots)
	for _, block := range slices.Backward(m.graph.Order[:entry.Order]) {
		if l := m.loopAt(block); l != nil && !m.irreducible && l.blocks.Has(entry.Order) {
			b.parsePending(l)
			for i := l.blocks.Next(block.Order + 1); i >= 0; i = l.blocks.Next(i + 1) {
				b.targets[m.graph.Order[i].Index] = target{}
			}
		}
	}
	b.parsePending(nil)
	return nil
}

// typeUnchangedParameters gives the locals that still hold parameters their declared classes.
func (b *Builder) typeUnchangedParameters() {
	m := b.method
	whole := loop{blocks: bytecode.NewBits(len(m.graph.Order)), assigned: m.liveness.NewSet()}
	for _, block := range m.graph.Order {
		m.include(&whole, block)
	}
	var locals []int
	local := 0
	for kind := range m.Params() {
		locals = append(locals, local)
		local += kind.Slots()
	}
	for i, facts := range b.parameterFacts(m.Method) {
		if v := b.slots[locals[i]]; v != nil && !whole.assigned.Has(locals[i]) {
			v.Facts = facts
		}
	}
}

// guardDeclaredLocals speculates that the other locals have the classes of the stack map. Without a class,
// no access to an object could leave a loop.
func (b *Builder) guardDeclaredLocals() {
	if b.trapped(jit.ClassCheck) {
		return
	}
	m := b.method
	for i, name := range verify.DeclaredLocals(m.Class.File, m.Member(), b.in.BCI) {
		if name == "" || name == "java/lang/Object" {
			continue
		}
		local := b.slots[i]
		if local == nil || local.Type != ssa.Ref || local.Facts.Class != nil {
			continue
		}
		c := b.view.FindClass(m.Class, name)
		if c == nil || c.IsInterface() {
			continue
		}
		b.guard(b.block.InstanceOf(local, c, ssa.NullPasses), jit.ClassCheck)
		b.assume(local, ssa.InstanceFacts(c, false))
	}
}
