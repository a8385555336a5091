package build

import (
	"slices"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/verify"
	"github.com/moka/moka/tier2/ssa"
)

// On-stack replacement (OSR) enters a method at a loop header, with the interpreter's locals. If that loop lies
// inside another, the entry would be a second way into the outer loop, and make it irreducible. So the rest
// of the current iteration of each enclosing loop is parsed as a copy of its own:
//
//	outer: while (p) {              entry: while (q) B;     the copy
//	    A;                                 C;
//	    entry: while (q) B;         outer: while (p) {      the whole loop, entered at its header
//	    C;                                 A; while (q) B; C;
//	}                                      }

// parseFromLoop parses the compiled method from an OSR entry.
func (b *Builder) parseFromLoop(bci int) error {
	m := b.method
	entry := m.graph.BlockAt(bci)
	maps, _ := m.RefMaps()
	frame, reachable := maps.At(bci)
	if !reachable || entry.Start != bci || len(frame.Stack) > 0 {
		return jit.Refusal("OSR starts with non-empty stack")
	}
	for local, letter := range m.liveness.TypesAtEntry(entry) {
		v := b.f.Entry.Add(ssa.OpOSRLocal, typeOf(letter))
		v.Aux = int64(local)
		b.slots[local] = v
	}
	b.typeUnchangedParameters()
	b.at = entry
	b.begin(bytecode.Decode(m.code.Bytes, bci))
	b.guardDeclaredLocals()
	b.jump(entry, b.slots)
	if !m.irreducible {
		b.peelEnclosingLoops(entry)
	}
	b.parsePending(nil)
	return nil
}

// peelEnclosingLoops parses the rest of the current iteration of each loop around the entry, innermost first.
func (b *Builder) peelEnclosingLoops(entry *bytecode.Block) {
	order := b.method.graph.Order
	for _, header := range slices.Backward(order[:entry.Order]) {
		l := b.method.loopAt(header)
		if l == nil || !l.Blocks.Has(entry.Order) {
			continue
		}
		b.parsePending(l)
		for position := range l.Blocks.All {
			if position != header.Order { // forget the copy, so that the loop is parsed afresh
				b.targets[order[position].Index] = target{}
			}
		}
	}
}

// typeUnchangedParameters gives the locals that still hold parameters their declared classes.
func (b *Builder) typeUnchangedParameters() {
	m := b.method
	assigned := m.liveness.NewSet()
	for _, block := range m.graph.Order {
		m.addAssigned(assigned, block)
	}
	var localOf []int // by parameter
	next := 0
	for kind := range m.Params() {
		localOf = append(localOf, next)
		next += kind.Slots()
	}
	for i, facts := range b.parameterFacts(m.Method) {
		local := localOf[i]
		if b.slots[local] != nil && !assigned.Has(local) {
			b.slots[local].Facts = facts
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
		if name == "" || name == binding.Object {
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
