package build

import (
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
)

// method is what one compilation knows of a method, however often it inlines it.
type method struct {
	*class.Method
	code     *classfile.Code
	graph    *bytecode.Graph
	liveness *bytecode.Liveness
	profile  jit.Profile
	mature   bool  // the profile has seen enough to speculate on
	refusal  error // why it cannot be parsed

	loops       []*loop         // by the index of the header; nil if there are none
	irreducible bool            // some loop has several entries
	locks       *bytecode.Locks // nil if it has no monitorenter or monitorexit
}

// loop is a natural loop of the bytecode.
type loop struct {
	*bytecode.Loop
	assigned bytecode.Bits // the locals that it stores to
}

// analyzeLocks refuses a method that does not lock as synchronized statements do. A frame state finds
// each locked object in the local that holds it, so that local must also stay live.
func (m *method) analyzeLocks() error {
	const unbalanced = jit.Refusal("not compilable (unbalanced monitors)")
	m.locks = bytecode.AnalyzeLocks(m.graph, m.Pool())
	if m.locks.Pairing != bytecode.Nested {
		return unbalanced
	}
	for _, block := range m.graph.Order {
		for _, holder := range m.locks.HoldersAt(block) {
			if !m.liveness.AtEntry(block).Has(holder) {
				return unbalanced
			}
		}
	}
	return nil
}

func (b *Builder) analyze(m *class.Method) *method {
	if known := b.methods[m]; known != nil {
		return known
	}
	a := &method{Method: m, code: m.Code(), profile: b.view.Profile(m)}
	b.methods[m] = a
	a.mature = a.profile.Mature()
	maps, err := m.RefMaps()
	if err == nil {
		err = jit.CheckLimits(maps.Graph, jit.OptimizingCells)
	}
	if err != nil {
		a.refusal = err
		return a
	}
	a.graph, a.liveness = maps.Graph, maps.Liveness
	if a.graph.HasMonitors {
		a.refusal = a.analyzeLocks()
	}
	if a.graph.HasLoops {
		a.findLoops()
	}
	return a
}

// canThrow reports whether compiled code for the block can reach a handler.
func (m *method) canThrow(block *bytecode.Block) bool {
	for in := range m.graph.Instructions(block) {
		if in.Op.MayThrowIfLocksPair() {
			return true
		}
	}
	return false
}

// addAssigned adds the locals that a block stores to.
func (m *method) addAssigned(locals bytecode.Bits, block *bytecode.Block) {
	for in := range m.graph.Instructions(block) {
		if in.Op.WritesLocal() {
			in.AddWrittenLocals(locals)
		}
	}
}

// loopAt returns the loop that a block heads, or nil.
func (m *method) loopAt(block *bytecode.Block) *loop {
	if m.loops == nil {
		return nil
	}
	return m.loops[block.Index]
}

// branchCount returns how often the if at bci ran.
func (m *method) branchCount(bci int) float32 {
	counts := m.profile.Branch(bci)
	return float32(counts.Taken) + float32(counts.NotTaken)
}

func (m *method) findLoops() {
	m.loops = make([]*loop, len(m.graph.Blocks))
	for i, natural := range m.graph.NaturalLoops() {
		if natural == nil || m.neverRepeats(natural) {
			continue
		}
		l := &loop{Loop: natural, assigned: m.liveness.NewSet()}
		for position := range l.Blocks.All {
			m.addAssigned(l.assigned, m.graph.Order[position])
		}
		m.loops[i] = l
		m.irreducible = m.irreducible || l.Irreducible
	}
}

// neverRepeats reports whether a loop is only a handler that covers itself and cannot throw.
// Every synchronized statement ends in one.
func (m *method) neverRepeats(l *bytecode.Loop) bool {
	header := l.Header
	hasBody := l.Blocks.Next(header.Order+1) >= 0
	return !hasBody && !slices.Contains(header.Succs, header) && !m.canThrow(header)
}

// invocations is the count that the method's other counts are relative to.
func (m *method) invocations() float32 {
	if !m.mature {
		return 1
	}
	return float32(max(1, m.profile.Invocations()))
}
