package build

import (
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
	mature   bool
	refusal  error // why it cannot be parsed

	loops       []*loop // by the index of the header; nil if there are none
	irreducible bool
	locks       [][]int // by block index: the locals whose objects are locked at its start, oldest first
}

// loop is a natural loop of the bytecode.
type loop struct {
	header   *bytecode.Block
	blocks   bytecode.Bits // by position in the graph's order
	assigned bytecode.Bits // the locals that it stores to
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
		a.refusal = a.pairMonitors()
	}
	if a.graph.HasLoops {
		a.findLoops()
	}
	return a
}

// instructions yields those of a block.
func (m *method) instructions(block *bytecode.Block) func(func(bytecode.Instruction) bool) {
	return func(yield func(bytecode.Instruction) bool) {
		for bci := block.Start; bci < block.End; {
			in := bytecode.Decode(m.code.Bytes, bci)
			if !yield(in) {
				return
			}
			bci = in.Next
		}
	}
}

// canThrow reports whether compiled code for the block can reach a handler. A paired monitorexit cannot.
func (m *method) canThrow(block *bytecode.Block) bool {
	for in := range m.instructions(block) {
		if in.Op.MayThrow() && in.Op != bytecode.Monitorexit && !in.Op.IsReturn() {
			return true
		}
	}
	return false
}

// loopAt returns the loop that a block heads, or nil.
func (m *method) loopAt(block *bytecode.Block) *loop {
	if m.loops == nil {
		return nil
	}
	return m.loops[block.Index]
}

func (m *method) findLoops() {
	g := m.graph
	preds := make([][]*bytecode.Block, len(g.Blocks))
	for _, from := range g.Order {
		for i := range from.NumEdges() {
			// The handler that ends a synchronized block covers itself, but is no loop.
			if to := from.Edge(i); to != from || i < len(from.Succs) || m.canThrow(from) {
				preds[to.Index] = append(preds[to.Index], from)
			}
		}
	}
	m.loops = make([]*loop, len(g.Blocks))
	var work []*bytecode.Block
	for _, header := range g.Order {
		for _, p := range preds[header.Index] {
			if p.Order >= header.Order {
				work = append(work, p)
			}
		}
		if len(work) == 0 {
			continue
		}
		l := &loop{header, bytecode.NewBits(len(g.Order)), m.liveness.NewSet()}
		m.loops[header.Index] = l
		m.include(l, header)
		for len(work) > 0 {
			block := work[len(work)-1]
			work = work[:len(work)-1]
			if block.Order < header.Order {
				m.irreducible = true // there is a way in that avoids the header
			} else if !l.blocks.Has(block.Order) {
				m.include(l, block)
				work = append(work, preds[block.Index]...)
			}
		}
	}
}

func (m *method) include(l *loop, block *bytecode.Block) {
	l.blocks.Add(block.Order)
	for in := range m.instructions(block) {
		if in.Op.WritesLocal() {
			l.assigned.Add(in.Operand)
		}
	}
}
