package build

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
)

// scope is one parse of a method: the compiled one, or an inlined call.
type scope struct {
	method        *method
	caller        *scope
	callerState   *ssa.Value // the caller's frame state during the call
	depth         int
	unforcedDepth int        // the depth, without the frames whose inlining is forced
	weight        float32    // the runs of this scope for each run of the compiled method
	callerCatches bool       // some caller has a handler or a lock that an exception must not skip
	profiled      bool       // the compiled method has a profile, so weights mean something
	firstArg      *ssa.Value // the receiver, if there is one
	methodLock    *ssa.Value // the object that a synchronized method has locked
	wroteFinal    bool       // it is a constructor that must publish final or @Stable fields

	targets []target      // by block index
	pending bytecode.Bits // the blocks with edges that wait, by position in the graph's order
	returns []edge
	unwinds []edge // exceptions that leave the method

	// The point being parsed.

	at    *bytecode.Block
	in    bytecode.Instruction
	count float32 // how often the profile says that it ran
	// slots holds the locals and then the operand stack. A dead local and the second half of a long or
	// a double are nil.
	slots []*ssa.Value
	// operands is the length of slots before the instruction. What it has popped is still there up to that
	// length, for stateBefore.
	operands    int
	lockHolders []int         // the locals whose objects are locked, oldest first
	cachedState *ssa.Value    // the last result of stateBefore
	forked      bool          // the instruction has branched, so what one path learns must stay out of slots
	live        bytecode.Bits // a buffer for the live locals
}

// enterScope starts the parse of m, called from the current instruction if there is one.
func (b *Builder) enterScope(m *method, weight float32) {
	locals := m.code.MaxLocals
	next := scope{
		method:   m,
		caller:   b.scope,
		weight:   weight,
		profiled: m.mature,
		at:       &m.graph.Blocks[0],
		count:    m.invocations(),
		operands: locals,
	}
	if caller := b.scope; caller != nil {
		next.callerState = b.stateAfter()
		next.callerCatches = caller.catches()
		next.depth = caller.depth + 1
		next.unforcedDepth = caller.unforcedDepth
		next.profiled = caller.profiled
	}
	if next.depth == len(b.scopes) {
		b.scopes = append(b.scopes, new(scope))
	}
	recycled := b.scopes[next.depth]
	next.targets = resized(recycled.targets, len(m.graph.Blocks))
	next.pending = resized(recycled.pending, (len(m.graph.Order)+63)/64)
	next.live = resized(recycled.live, (locals+63)/64)
	next.slots = resized(recycled.slots, locals+m.code.MaxStack+1)[:locals]
	next.returns = recycled.returns[:0]
	next.unwinds = recycled.unwinds[:0]
	*recycled = next
	b.scope = recycled
}

// resized returns n zero values, in old's storage if they fit.
func resized[S ~[]T, T any](old S, n int) S {
	if cap(old) < n {
		return make(S, n)
	}
	clear(old[:n])
	return old[:n]
}

// receive puts the arguments in the locals, and takes the lock of a synchronized method.
func (b *Builder) receive(args []*ssa.Value) {
	local := 0
	for _, arg := range args {
		b.slots[local] = arg
		local += arg.Type.Kind().Slots()
	}
	if len(args) > 0 {
		b.firstArg = args[0].Unrefined()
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
		sameObject := v != nil && v.Type == ssa.Ref && v.Unrefined() == refined.Args[0]
		if sameObject && v.Facts.And(refined.Facts) == refined.Facts {
			slots[i] = refined
		}
	}
}

// position returns the instruction being parsed, and the calls that lead to it.
func (s *scope) position() *jit.Origin {
	if s == nil {
		return nil
	}
	return &jit.Origin{Method: s.method.Method, BCI: s.in.BCI, Caller: s.caller.position()}
}

// frequency is how often the current instruction runs for each run of its method.
func (s *scope) frequency() float32 { return s.count / s.method.invocations() }
