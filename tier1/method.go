package tier1

import (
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
	returns  int           // how many reachable instructions return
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
	a := &method{
		Method:   m,
		code:     graph.Code,
		graph:    graph,
		liveness: liveness,
		lastUses: liveness.LastUses(),
		assigned: liveness.NewSet(),
	}
	for i := range graph.Blocks {
		b := &graph.Blocks[i]
		if b.Order < 0 {
			continue
		}
		for in := range graph.Instructions(b) {
			switch {
			case in.Op.WritesLocal():
				in.AddWrittenLocals(a.assigned)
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

func (m *method) endsInThrow(b *bytecode.Block) bool {
	return bytecode.Op(m.code.Bytes[b.Last]) == bytecode.Athrow
}
