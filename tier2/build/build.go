// Package build turns a method's bytecode into SSA by abstract interpretation. It folds constants,
// inlines calls and makes bets on the profile as it goes.
//
// The invariants:
//   - Bytecode blocks are parsed in reverse postorder, so only a loop header gets an edge after it is parsed.
//   - An instruction makes all its checks before it has any effect or pushes anything, so a trap
//     can run it again in the interpreter.
//   - No bet is made where one of its kind has failed, so recompilation converges.
//   - A value carries only the facts that hold wherever it is used; OpRefine adds those of a path.
package build

import (
	"fmt"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/tier2/ssa"
)

// Builder builds graphs, one at a time, and keeps its buffers. The zero Builder is ready.
type Builder struct {
	*scope // the method being parsed

	InlinedBytes int // of bytecode, in the last graph

	f       *ssa.Func
	task    *jit.Task
	view    jit.View
	world   world
	origins origins

	// block is where values go. Once control cannot go on it is limbo, which is never part of the
	// graph, so that an instruction need not test for that after each of its steps.
	block, limbo *ssa.Block
	deadSlot     *ssa.Value

	methods    map[*class.Method]*method
	scopes     []*scope // by depth
	values     slab[*ssa.Value]
	frames     slab[ssa.Frame]
	spentBytes int     // of the budget for inlining
	peak       float32 // the frequency of the compiled method's hottest code
	makesCalls bool
	allocates  bool
	// needsEntryPoll tells that some return after a call has no poll.
	needsEntryPoll bool
	sites          []event.CallSite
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
	return b.sites, nil
}

func (b *Builder) reset(f *ssa.Func, task *jit.Task) {
	b.world.reset(task.View)
	name := task.Method.String()
	if task.OSR != jit.NoOSR {
		name = fmt.Sprintf("%s @ %d", name, task.OSR)
	}
	f.Reset(name, &b.world)
	b.scope, b.f, b.task, b.view, b.limbo = nil, f, task, task.View, f.NewBlock()
	b.deadSlot, b.spentBytes, b.InlinedBytes, b.sites = f.Dead(), 0, 0, nil
	b.makesCalls, b.allocates, b.needsEntryPoll = false, false, false
	if b.methods == nil {
		b.methods = map[*class.Method]*method{}
	}
	clear(b.methods)
	b.origins.reset()
	b.values.reset()
	b.frames.reset()
}

// parseMethod parses the compiled method from its start.
func (b *Builder) parseMethod() {
	m := b.method.Method
	var args []*ssa.Value
	for kind := range m.Params() {
		param := b.f.Entry.Add(ssa.OpParam, ssa.TypeOf(kind))
		param.Aux, param.Kind = int64(len(args)), kind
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

// pollAtReturn offers the optimiser a poll for the allocations that it may move.
func (b *Builder) pollAtReturn() {
	if b.allocates {
		b.poll().Aux = ssa.PollAtReturn
	} else if b.makesCalls {
		b.needsEntryPoll = true
	}
}

// dead reports whether control cannot reach the point being parsed.
func (b *Builder) dead() bool { return b.block == b.limbo }

// exit ends the current block with a value that never completes.
func (b *Builder) exit(op ssa.Op, args ...*ssa.Value) *ssa.Value {
	v := b.block.Add(op, ssa.Void, args...)
	b.block.Exit()
	b.block = b.limbo
	return v
}

// slab hands out slices that live until the next reset.
type slab[T any] struct {
	chunk []T
	used  int
}

func (s *slab[T]) reset() {
	clear(s.chunk[:s.used])
	s.used = 0
}

// take returns n zero values.
func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.chunk) {
		s.chunk, s.used = make([]T, max(256, 2*len(s.chunk), n)), 0
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

// position returns the instruction being parsed, and the calls that lead to it.
func (s *scope) position() *jit.Origin {
	if s == nil {
		return nil
	}
	return &jit.Origin{Method: s.method.Method, BCI: s.in.BCI, Caller: s.caller.position()}
}
