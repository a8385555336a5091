// Package codegen is the back end of the optimising compiler: it turns an ssa.Func into jit.Code.
//
// It works in four steps, for any instruction set that package emit has:
//
//  1. Instruction selection (select.go) turns values into instructions on virtual registers. It folds constants,
//     addresses, loads, shifts and comparisons into their users, and decodes the references that a loop uses before
//     the loop.
//  2. Package regalloc assigns registers and stack slots.
//  3. Block layout (layout.go) orders the blocks by frequency.
//  4. Writing (write.go) emits the instructions and describes the frame at each site. Traps and slow paths go last.
//
// Selection gives every value an instruction, in order. A user may then absorb its operand, by doing that work
// itself, and an instruction that is left without users is removed. On amd64:
//
//	v1 = Load int o field=T.n        r1 = load [o+12]       (removed)
//	v2 = Cmp int v1 0 cond=lt        r2 = set r1 < 0        (removed)
//	if v2 b1 b2                      branch [o+12] < 0
//
// The functions select* belong to the first step and write* to the last. Those for calls, objects, switches and
// vectors lie side by side in a file each.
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
	// loadStore is the machine if it has a load-store architecture, as arm64 does. It is nil if arithmetic can read
	// memory and one address can decode a reference, as on amd64.
	loadStore emit.LoadStoreMachine

	// What selection makes.
	nodes     []node    // by ssa.ID
	virtuals  []virtual // by regalloc.Value
	instrs    []instr
	operands  []operand
	makesCall bool

	// Where selection is.
	block *ssa.Block
	// memoryEpoch changes wherever memory may, and gcEpoch wherever the collector may have run.
	// Both change at the start of each block.
	memoryEpoch, gcEpoch int32
	lastCall             int32   // the place in instrs of the latest call that is not rare, on the paths here
	lastCallAfter        []int32 // the same at the end of each block
	// unfenced tells that stores to new objects or to final fields must be ordered before an object is published.
	unfenced   bool
	fences     int32 // counts the fences that have ended that state, from one
	indexed    []indexedPointer
	soonLocked []*ssa.Value // see findSharing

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

// Generate compiles f, which is clean and has no OpBox or OpRefine. It changes f.
// The result is valid until the next call.
func (g *Generator) Generate(f *ssa.Func, task *jit.Task) (*jit.Code, error) {
	if err := g.reset(f, task); err != nil {
		return nil, err
	}
	f.Analyze()
	f.SplitCriticalEdges() // to make room for the moves on each edge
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
	if g.loadStore != nil {
		// Short branches reach far enough in all but huge methods, which are written a second time.
		if err := g.writeMethod(shortBranches); err == nil {
			return &g.result, nil
		}
	}
	return &g.result, g.writeMethod(anyBranches)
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
	g.memoryEpoch, g.gcEpoch, g.makesCall = 0, 0, false
	g.nodes = resized(g.nodes, f.NumValues())
	clear(g.nodes)
	g.unfenced, g.fences = false, 1
	g.instrs, g.operands, g.indexed, g.lastCallAfter = g.instrs[:0], g.operands[:0], g.indexed[:0], g.lastCallAfter[:0]
	g.virtuals = append(g.virtuals[:0], virtual{}) // the zero regalloc.Value is none
	return nil
}

func (g *Generator) hasMemoryOperands() bool { return g.loadStore == nil }

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
