// Package codegen is the back end of the optimising compiler: it turns an ssa.Func into jit.Code.
//
// It works in four steps, for any instruction set that package emit has:
//
//  1. Selection turns values into instructions on virtual registers. It folds constants, addresses, loads,
//     shifts and comparisons into their users, and decodes the references that a loop uses before the loop.
//  2. Package regalloc assigns registers and stack slots.
//  3. Layout orders the blocks by frequency.
//  4. Writing emits the instructions and describes the frame at each site. Traps and slow paths go last.
package codegen

import (
	"slices"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

// Generator holds the memory that one method after another is compiled in. The zero value is ready to use.
type Generator struct {
	f    *ssa.Func
	task *jit.Task
	asm  *emit.Emitter
	// loadStore is nil if arithmetic can read memory, and one address can decode a reference.
	loadStore emit.LoadStoreMachine

	// Selection.
	nodes      []node    // by ssa.ID
	virtuals   []virtual // by regalloc.Value
	instrs     []instr
	operands   []operand
	block      *ssa.Block
	epoch      int32   // changes wherever memory may
	stretch    int32   // changes wherever the collector may have run
	calls      int32   // the place in instrs of the latest call that is not rare, on the ways here
	callsAfter []int32 // the same at the end of each block
	// unfenced tells that stores to new objects or to final fields must be ordered before an object escapes.
	unfenced   bool
	fences     int32 // counts the fences that have ended that state, from one
	makesCall  bool
	indexed    []indexedPointer
	soonLocked []*ssa.Value

	code      regalloc.Func
	allocator regalloc.Allocator

	// Layout.
	places []placement // by the block's Index
	edges  []edge
	order  []*ssa.Block

	// Writing.
	entry  emit.Label
	args   []emit.Operand
	traps  []pendingTrap
	sites  siteWriter
	result jit.Code
}

// Generate compiles f, which is clean and has no OpBox or OpRefine. It changes f. The result is valid until the next call.
func (g *Generator) Generate(f *ssa.Func, task *jit.Task) (*jit.Code, error) {
	if err := g.reset(f, task); err != nil {
		return nil, err
	}
	splitCriticalEdges(f)
	g.countStateUses()
	g.findSharing()
	for _, b := range f.Blocks {
		g.selectBlock(b)
	}
	g.removeUnused()
	g.allocator.Allocate(&g.code, g.asm.Ints|g.asm.Floats)
	if task.Options.VerifyIR {
		if err := regalloc.Check(&g.code); err != nil {
			return nil, err
		}
	}
	g.layOut()
	if g.loadStore != nil && g.writeMethod(true) == nil {
		return &g.result, nil
	}
	return &g.result, g.writeMethod(false)
}

func (g *Generator) reset(f *ssa.Func, task *jit.Task) (err error) {
	if g.asm == nil || g.asm.Target != task.Target {
		g.asm, err = emit.New(task.Target)
		if err != nil {
			return err
		}
		g.asm.CallerFencesNew = true
	}
	g.code.Reset()
	g.result = jit.Code{Maps: g.result.Maps, Constants: g.result.Constants[:0]}
	g.f, g.task = f, task
	g.loadStore, _ = g.asm.Machine.(emit.LoadStoreMachine)
	g.epoch, g.stretch, g.callsAfter, g.makesCall = 0, 0, g.callsAfter[:0], false
	g.nodes = resized(g.nodes, f.NumValues())
	clear(g.nodes)
	g.indexed, g.unfenced, g.fences = g.indexed[:0], false, 1
	g.virtuals, g.instrs, g.operands = append(g.virtuals[:0], virtual{}), g.instrs[:0], g.operands[:0]
	return nil
}

func (g *Generator) hasMemoryOperands() bool { return g.loadStore == nil }

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
