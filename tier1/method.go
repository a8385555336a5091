package tier1

import (
	"iter"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
)

// method is what is known of a method from its bytecode alone.
type method struct {
	*class.Method
	code     *classfile.Code
	graph    *bytecode.Graph
	liveness *bytecode.Liveness
	lastUses bytecode.Bits // by bci
	assigned bytecode.Bits // the locals that some instruction writes
	invokes  []invoke      // the reachable ones, in bytecode order
	returns  int
}

type invoke struct {
	bytecode.Instruction
	throws bool // its block ends in athrow, so it is not worth making fast
}

func analyze(m *class.Method) (*method, error) {
	graph, err := bytecode.NewGraph(m.Code())
	if err != nil {
		return nil, err
	}
	if err := jit.CheckLimits(graph, jit.QuickCells); err != nil {
		return nil, err
	}
	liveness := bytecode.NewLiveness(graph)
	a := &method{Method: m, code: graph.Code, graph: graph, liveness: liveness, lastUses: liveness.LastUses(), assigned: liveness.NewSet()}
	for i := range graph.Blocks {
		b := &graph.Blocks[i]
		if b.Order < 0 {
			continue
		}
		for in := range a.instructions(b) {
			switch {
			case in.Op.WritesLocal():
				addWritten(a.assigned, in)
			case in.Op.IsInvoke():
				a.invokes = append(a.invokes, invoke{in, a.endsInThrow(b)})
			case in.Op.IsReturn():
				a.returns++
			}
		}
	}
	return a, nil
}

// analyzeSmall is analyze for a method that is likely to be asked about again. It returns nil on an error.
func (c *Compiler) analyzeSmall(m *class.Method) *method {
	const mostKept = 512
	a, known := c.small[m]
	if !known {
		if c.small == nil || len(c.small) == mostKept {
			c.small = map[*class.Method]*method{}
		}
		a, _ = analyze(m)
		c.small[m] = a
	}
	return a
}

func addWritten(locals bytecode.Bits, in bytecode.Instruction) {
	for i := range in.Op.LocalSlots() {
		locals.Add(in.Operand + i)
	}
}

func (m *method) endsInThrow(b *bytecode.Block) bool {
	return bytecode.Op(m.code.Bytes[b.Last]) == bytecode.Athrow
}

func (m *method) instructions(b *bytecode.Block) iter.Seq[bytecode.Instruction] {
	return func(yield func(bytecode.Instruction) bool) {
		for bci := b.Start; bci < b.End; {
			in := bytecode.Decode(m.code.Bytes, bci)
			bci = in.Next
			if !yield(in) {
				return
			}
		}
	}
}
