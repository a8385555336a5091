package opt

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
)

// headerPoll returns the poll that starts each round of l, or nil.
func headerPoll(l *ssa.Loop) *ssa.Value {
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

// entryState appends to b, which runs just before l, the state of l's first round. It returns nil if that is unknown.
func entryState(l *ssa.Loop, b *ssa.Block) *ssa.Value {
	poll := headerPoll(l)
	if poll == nil {
		return nil
	}
	copies, complete := map[*ssa.Value]*ssa.Value{}, true
	var onEntry func(v *ssa.Value) *ssa.Value
	onEntry = func(v *ssa.Value) *ssa.Value {
		switch {
		case isInvariant(l, v):
			return v
		case isHeaderPhi(l, v):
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

// bets places guards in front of a loop. One that fails resumes at the header, which is then compiled without its kind.
type bets struct {
	loop   *ssa.Loop
	state  *ssa.Value
	asked  bool
	origin *jit.Origin // of the check that is being moved
}

// The kinds of bet. A risky one may fail although the loop would have run to its end.
const (
	safeBet  = jit.Predicate
	riskyBet = jit.ProfilePredicate
)

// betFor returns the kind of a bet on what b tests, or jit.NoTrap if b runs too seldom for one to pay.
func betFor(l *ssa.Loop, b *ssa.Block) jit.Reason {
	switch {
	case runsEveryRound(l, b):
		return safeBet
	case b.Freq >= 2*l.Preheader().Freq && b.Freq >= l.Header.Freq/8:
		return riskyBet
	}
	return jit.NoTrap
}

func (b *bets) allowed(kind jit.Reason) bool {
	poll := headerPoll(b.loop)
	if kind == jit.NoTrap || poll == nil || poll.Flags&ssa.NoHoisting != 0 || kind == riskyBet && poll.Flags&ssa.NoRiskyHoisting != 0 {
		return false
	}
	if !b.asked {
		b.asked, b.state = true, entryState(b.loop, b.loop.Preheader())
	}
	return b.state != nil
}

// place bets that all the conditions hold, and reports whether it could.
func (b *bets) place(kind jit.Reason, conditions ...*ssa.Value) bool {
	if slices.ContainsFunc(conditions, func(c *ssa.Value) bool { return c.IsConst(0) || c.Op != ssa.OpConst && !b.allowed(kind) }) {
		return false
	}
	f := b.loop.Header.Func
	f.Origin = b.origin
	for _, cond := range conditions {
		b.loop.Preheader().Guard(cond, b.state, jit.Trap{Reason: kind, Action: jit.MakeNotEntrant})
	}
	f.Origin = nil
	return true
}

// runsEveryRound reports whether every round that reaches the back edge passes b.
func runsEveryRound(l *ssa.Loop, b *ssa.Block) bool { return b.Dominates(l.Latch()) }

// isHot reports whether l goes round often enough to be worth more code.
func isHot(l *ssa.Loop, trips float32) bool {
	const leastFrequency = 0.05
	return l.Trips >= trips && l.Header.Freq >= leastFrequency
}
