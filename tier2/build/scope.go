package build

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
)

// scope is one parse of a method: the compiled one, or an inlined call.
type scope struct {
	method      *method
	caller      *scope
	callerState *ssa.Value
	depth       int
	level       int        // the depth, without the frames whose inlining is forced
	weight      float32    // the runs of this scope for each run of the compiled method
	watched     bool       // a caller has a handler or a lock that an exception must not skip
	profiled    bool       // the compiled method has a profile, so weights mean something
	first       *ssa.Value // the first argument
	methodLock  *ssa.Value
	wroteFinal  bool

	targets []target      // by block index
	pending bytecode.Bits // the blocks with edges that wait, by position in the graph's order
	returns []edge
	unwinds []edge // exceptions that leave the method

	// The point being parsed.

	at    *bytecode.Block
	in    bytecode.Instruction
	count float32 // how often the profile says that it ran
	// slots holds the locals and then the operand stack. A dead local and the second half of a long or
	// a double are nil. What the instruction has popped is still there, up to operands.
	slots    []*ssa.Value
	operands int
	held     []int      // the locals whose objects are locked
	before   *ssa.Value // the last result of stateBefore
	forked   bool       // the instruction has branched, so what one path learns must stay out of slots
	live     bytecode.Bits
}

// enterScope starts the parse of m, called from the current instruction if there is one.
func (b *Builder) enterScope(m *method, weight float32) {
	next := scope{method: m, caller: b.scope, weight: weight, profiled: m.mature, at: &m.graph.Blocks[0]}
	if b.scope != nil {
		next.callerState, next.watched = b.stateAfter(), b.catches()
		next.depth, next.level, next.profiled = b.depth+1, b.level, b.profiled
	}
	if next.depth == len(b.scopes) {
		b.scopes = append(b.scopes, new(scope))
	}
	s := b.scopes[next.depth]
	next.targets = resized(s.targets, len(m.graph.Blocks))
	next.pending = resized(s.pending, (len(m.graph.Order)+63)/64)
	next.live = resized(s.live, (m.code.MaxLocals+63)/64)
	next.slots = resized(s.slots, m.code.MaxLocals+m.code.MaxStack+1)[:m.code.MaxLocals]
	next.returns, next.unwinds = s.returns[:0], s.unwinds[:0]
	next.operands, next.count = m.code.MaxLocals, m.invocations()
	*s = next
	b.scope = s
}

// resized returns n zero values, in old's storage if they fit.
func resized[S ~[]T, T any](old S, n int) S {
	if cap(old) < n {
		return make(S, n)
	}
	clear(old[:n])
	return old[:n]
}

// invocations is the count that the method's other counts are relative to.
func (m *method) invocations() float32 {
	if !m.mature {
		return 1
	}
	return float32(max(1, m.profile.Invocations()))
}

// receive puts the arguments in the locals, and takes the lock of a synchronized method.
func (b *Builder) receive(args []*ssa.Value) {
	local := 0
	for _, arg := range args {
		b.slots[local] = arg
		local += arg.Type.Kind().Slots()
	}
	if len(args) > 0 {
		b.first = args[0].Unrefined()
	}
	if b.method.IsSynchronized() {
		b.lockMethod()
	}
}

func (s *scope) push(v *ssa.Value) {
	s.slots = append(s.slots, v)
	if v.Type.Bits() == 64 {
		s.slots = append(s.slots, nil)
	}
}

func (s *scope) pop(t ssa.Type) *ssa.Value {
	top := len(s.slots) - t.Bits()/32
	v := s.slots[top]
	s.slots = s.slots[:top]
	return v
}

func (s *scope) setLocal(i int, v *ssa.Value) {
	s.slots[i] = v
	if v.Type.Bits() == 64 {
		s.slots[i+1] = nil
	}
}

func (s *scope) locals() []*ssa.Value { return s.slots[:s.method.code.MaxLocals] }

// stateBefore returns the state from which the interpreter runs the current instruction again.
func (b *Builder) stateBefore() *ssa.Value {
	if b.before == nil || b.before.Block != b.block {
		b.before = b.state(b.at, b.in.BCI, b.slots[:b.operands], jit.Reexecute)
	}
	return b.before
}

// stateAfter returns the state during a call or a lock: the operands are popped.
func (b *Builder) stateAfter() *ssa.Value { return b.state(b.at, b.in.BCI, b.slots, jit.After) }

// state describes a frame of the current scope, without the locals that are dead at bci.
func (b *Builder) state(at *bytecode.Block, bci int, slots []*ssa.Value, resume jit.Resume) *ssa.Value {
	locals := b.method.code.MaxLocals
	b.method.liveness.Within(at, bci, b.live)
	args := b.values.take(len(slots) + len(b.held) + 1)[:0]
	dead := b.deadSlot
	for i, v := range slots {
		if v == nil || i < locals && !b.live.Has(i) {
			v = dead
		}
		args = append(args, v.Unrefined())
	}
	if b.methodLock != nil {
		args = append(args, b.methodLock.Unrefined())
	}
	for _, local := range b.held {
		args = append(args, slots[local].Unrefined())
	}
	v := b.block.Add(ssa.OpState, ssa.Void, args...)
	v.State, v.Frame = b.callerState, &b.frames.take(1)[0]
	*v.Frame = ssa.Frame{Method: b.method.Method, BCI: int32(bci), Locals: int32(locals), Stack: int32(len(slots) - locals), Resume: resume}
	return v
}

// assume returns x with facts that hold from here on, and makes the frame use that.
func (b *Builder) assume(x *ssa.Value, facts ssa.Facts) *ssa.Value {
	refined := b.block.Refine(x, facts)
	if !b.forked {
		substitute(b.slots[:max(len(b.slots), b.operands)], refined)
	}
	return refined
}

// substitute puts a refined value in the slots that hold the same object and know less of it.
func substitute(slots []*ssa.Value, refined *ssa.Value) {
	if refined.Op != ssa.OpRefine {
		return
	}
	for i, v := range slots {
		if v != nil && v.Type == ssa.Ref && v.Unrefined() == refined.Args[0] && v.Facts.And(refined.Facts) == refined.Facts {
			slots[i] = refined
		}
	}
}

func (b *Builder) poll() *ssa.Value { return b.pollAt(b.stateBefore()) }

func (b *Builder) pollAt(state *ssa.Value) *ssa.Value {
	v := b.block.Add(ssa.OpPoll, ssa.Void)
	v.State = state
	return v
}
