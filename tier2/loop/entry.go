package loop

import "github.com/moka/moka/tier2/ssa"

// HeaderPoll returns the poll that starts each round of l, or nil.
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

// EntryState appends to b, which runs just before l, the state of l's first round. It returns nil if that is unknown.
func EntryState(l *ssa.Loop, b *ssa.Block) *ssa.Value {
	poll := HeaderPoll(l)
	if poll == nil {
		return nil
	}
	copies, complete := map[*ssa.Value]*ssa.Value{}, true
	var onEntry func(v *ssa.Value) *ssa.Value
	onEntry = func(v *ssa.Value) *ssa.Value {
		switch {
		case IsInvariant(l, v):
			return v
		case IsHeaderPhi(l, v):
			return v.Args[ssa.EntryEdge]
		case !v.Op.IsDeoptInfo():
			complete = false
			return b.Func.Dead()
		case copies[v] != nil:
			return copies[v]
		}
		c := b.Func.Clone(v)
		copies[v] = c
		for i, a := range c.Args {
			c.Args[i] = onEntry(a)
		}
		if c.State != nil {
			c.State = onEntry(c.State)
		}
		return b.Append(c)
	}
	if state := onEntry(poll.State); complete {
		return state
	}
	return nil
}

// RunsEveryIteration reports whether every round that reaches the back edge passes b.
func RunsEveryIteration(l *ssa.Loop, b *ssa.Block) bool { return b.Dominates(l.Latch()) }

// IsHot reports whether l goes round often enough to be worth more code.
func IsHot(l *ssa.Loop, trips float32) bool {
	const leastFrequency = 0.05
	return l.Trips >= trips && l.Header.Freq >= leastFrequency
}

// Strip is the most rounds that a long loop does between polls. The narrow sums of vector loops rely on it too.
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

// PollBefore appends to b the poll of a round whose phis have the given values.
func PollBefore(l *ssa.Loop, b *ssa.Block, values []*ssa.Value) {
	first := PhiInputs(l, ssa.EntryEdge)
	EnterWith(l, values)
	state := EntryState(l, b)
	b.Append(b.Func.Clone(HeaderPoll(l))).State = state
	EnterWith(l, first)
}
