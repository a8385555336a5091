// Package build turns a method's bytecode into SSA. It folds constants, inlines calls and speculates on the
// profile as it goes.
//
// It is an abstract interpreter: it runs each instruction once on a frame whose slots hold SSA values.
// A load or a store only moves a value between slots, and arithmetic adds a value to the current block:
//
//	bytecode       graph                                   operands
//	aload_0                                                v0
//	arraylength    v1 = State ...                          the frame, for deoptimization
//	               Guard (v0 != null) state=v1
//	               v2 = Refine v0 facts=nonnull            replaces v0 in every slot
//	               v3 = Length v2                          v3
//
// A speculation is such a guard. If it fails, an uncommon trap rebuilds interpreter frames from the guard's
// frame state and notes the reason in the profile, and the next compilation emits the general case there.
//
//	flow.go, branch.go, osr.go         control flow, phis and loops
//	instruction.go, arithmetic.go      single instructions
//	object.go, types.go, monitor.go    fields, arrays, type checks and locks
//	scope.go, state.go, check.go       frames, frame states and guards
//	call.go, dispatch.go, policy.go    calls, their binding and their inlining
//	exception.go                       exception edges
//
// The invariants:
//   - Bytecode blocks are parsed in reverse postorder, so only a loop header gets an edge after it is parsed.
//   - An instruction makes all its checks before it has any effect or pushes anything, so a trap
//     can run it again in the interpreter.
//   - No speculation is made where one of its kind has failed, so recompilation converges.
//   - A value carries only the facts that hold wherever it is used; OpRefine adds those of a path.
package build

import (
	"fmt"

	"github.com/moka/moka/internal/compile/arena"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/tier2/ssa"
)

// Builder builds graphs, one at a time, and keeps its buffers. The zero Builder is ready.
type Builder struct {
	*scope // the method being parsed

	InlinedBytes int // of bytecode, in the last graph

	f     *ssa.Func
	task  *jit.Task
	view  jit.View
	world world
	hints fieldHints

	block *ssa.Block // where values go
	// unreachable stands in for block once control cannot go on. It is never part of the graph,
	// so an instruction need not test for that after each of its steps.
	unreachable *ssa.Block
	deadSlot    *ssa.Value // stands for a dead local in a frame state

	methods map[*class.Method]*method
	scopes  []*scope // by depth, for reuse
	values  arena.Arena[*ssa.Value]
	frames  arena.Arena[ssa.Frame]

	spentBytes  int     // of the budget for inlining
	peak        float32 // the frequency of the compiled method's hottest code
	inliningLog []event.CallSite

	makesCalls     bool
	allocates      bool
	needsEntryPoll bool // some return after a call has no poll
}

// Build resets f to the graph of the task's method. It returns the inlining decisions, if the task asks for them.
func (b *Builder) Build(f *ssa.Func, task *jit.Task) ([]event.CallSite, error) {
	b.reset(f, task)
	root := b.analyze(task.Method)
	if root.refusal != nil {
		return nil, root.refusal
	}
	b.peak = root.peakFrequency()
	b.enterScope(root, 1)
	b.block = f.NewBlock()
	f.Entry.Goto(b.block)
	if task.OSR == jit.NoOSR {
		b.parseMethod()
	} else if err := b.parseFromLoop(task.OSR); err != nil {
		return nil, err
	}
	if exception := b.joinUnwinds(); exception != nil {
		b.exit(ssa.OpThrow, exception)
	}
	f.Origin = nil
	f.ProtectNew() // an instruction has made all its checks before it makes an access
	return b.inliningLog, nil
}

func (b *Builder) reset(f *ssa.Func, task *jit.Task) {
	b.world.reset(task.View)
	name := task.Method.String()
	if task.OSR != jit.NoOSR {
		name = fmt.Sprintf("%s @ %d", name, task.OSR)
	}
	f.Reset(name, &b.world)
	b.f, b.task, b.view = f, task, task.View
	b.scope = nil
	b.unreachable = f.NewBlock()
	b.deadSlot = f.Dead()
	b.spentBytes, b.InlinedBytes = 0, 0
	b.inliningLog = nil
	b.makesCalls, b.allocates, b.needsEntryPoll = false, false, false
	if b.methods == nil {
		b.methods = map[*class.Method]*method{}
	}
	clear(b.methods)
	b.hints.reset()
	b.values.Reset()
	b.frames.Reset()
}

// parseMethod parses the compiled method from its start.
func (b *Builder) parseMethod() {
	m := b.method.Method
	var args []*ssa.Value
	for kind := range m.Params() {
		param := b.f.Entry.Add(ssa.OpParam, ssa.TypeOf(kind))
		param.Aux = int64(len(args))
		param.Kind = kind
		args = append(args, param)
	}
	for i, facts := range b.parameterFacts(m) {
		args[i].Facts = facts
	}
	b.receive(args)
	poll := b.poll()
	b.parseBody()
	switch {
	case !b.makesCalls: // only a loop can keep a thread from a safepoint, and it has its own poll
		poll.Remove()
	case !b.needsEntryPoll:
		poll.Aux = ssa.PollAtEntry
	}
}

// pollAtReturn ends a path through the compiled method. If that allocates, it gets a safepoint poll, whose
// frame state the optimiser can use for the allocations that it moves. Otherwise the poll at the entry serves.
func (b *Builder) pollAtReturn() {
	if b.allocates {
		b.poll().Aux = ssa.PollAtReturn
	} else if b.makesCalls {
		b.needsEntryPoll = true
	}
}

// dead reports whether control cannot reach the point being parsed.
func (b *Builder) dead() bool { return b.block == b.unreachable }

// exit ends the current block with a value that never completes.
func (b *Builder) exit(op ssa.Op, args ...*ssa.Value) *ssa.Value {
	v := b.block.Add(op, ssa.Void, args...)
	b.block.Exit()
	b.block = b.unreachable
	return v
}
