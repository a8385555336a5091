package loop

import "github.com/moka/moka/tier2/ssa"

// HeaderPoll returns the poll that starts each iteration of l, or nil.
func HeaderPoll(l *ssa.Loop) *ssa.Value {
	for _, v := range l.Header.Values {
		if v.Op == ssa.OpPoll {
			return v
		}
		if v.HasEffect() {
			break
		}
	}
	return nil
}

// EntryState appends to b, which runs just before l, the frame state at the start of l's first iteration: that of the
// header's poll, with each phi replaced by its first input. It returns nil if there is no poll, or if its state names
// something else that the loop computes.
func EntryState(l *ssa.Loop, b *ssa.Block) *ssa.Value {
	poll := HeaderPoll(l)
	if poll == nil {
		return nil
	}
	e := entryCopier{loop: l, block: b, copies: map[*ssa.Value]*ssa.Value{}}
	state := e.onEntry(poll.State)
	if e.incomplete {
		return nil
	}
	return state
}

type entryCopier struct {
	loop       *ssa.Loop
	block      *ssa.Block
	copies     map[*ssa.Value]*ssa.Value
	incomplete bool // some value has no counterpart in front of the loop
}

// onEntry returns what stands for a frame state, or for a value in one, in front of the loop.
func (e *entryCopier) onEntry(v *ssa.Value) *ssa.Value {
	switch {
	case IsInvariant(e.loop, v):
		return v
	case IsHeaderPhi(e.loop, v):
		return v.Args[ssa.EntryEdge]
	case !v.Op.IsDeoptInfo():
		e.incomplete = true
		return e.block.Func.Dead()
	case e.copies[v] != nil:
		return e.copies[v]
	}
	c := e.block.Func.Clone(v)
	e.copies[v] = c
	for i, a := range c.Args {
		c.Args[i] = e.onEntry(a)
	}
	if c.State != nil {
		c.State = e.onEntry(c.State)
	}
	return e.block.Append(c)
}

// RunsEveryIteration reports whether every iteration that reaches the back edge passes b.
func RunsEveryIteration(l *ssa.Loop, b *ssa.Block) bool { return b.Dominates(l.Latch()) }

// IsHot reports whether l averages so many iterations, and runs often enough to be worth more code.
func IsHot(l *ssa.Loop, trips float32) bool {
	const leastFrequency = 0.05
	return l.Trips >= trips && l.Header.Freq >= leastFrequency
}

// Strip is the most iterations that a long loop does between polls. The narrow sums of vector loops rely on it too.
const Strip = 1 << 15

// PhiInputs returns what the phis of a header take along one edge.
func PhiInputs(l *ssa.Loop, edge int) (values []*ssa.Value) {
	for _, phi := range l.Header.Phis {
		values = append(values, phi.Args[edge])
	}
	return values
}

// EnterWith makes the phis of the header start from the given values.
func EnterWith(l *ssa.Loop, values []*ssa.Value) {
	for i, phi := range l.Header.Phis {
		phi.Args[ssa.EntryEdge] = values[i]
	}
}

// PollBefore appends to b the poll of an iteration whose phis have the given values.
func PollBefore(l *ssa.Loop, b *ssa.Block, values []*ssa.Value) {
	first := PhiInputs(l, ssa.EntryEdge)
	EnterWith(l, values)
	state := EntryState(l, b)
	poll := b.Append(b.Func.Clone(HeaderPoll(l)))
	poll.State = state
	EnterWith(l, first)
}
