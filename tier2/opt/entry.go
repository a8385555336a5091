package opt

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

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
	case loop.RunsEveryIteration(l, b):
		return safeBet
	case b.Freq >= 2*l.Preheader().Freq && b.Freq >= l.Header.Freq/8:
		return riskyBet
	}
	return jit.NoTrap
}

func (b *bets) allowed(kind jit.Reason) bool {
	poll := loop.HeaderPoll(b.loop)
	if kind == jit.NoTrap || poll == nil || poll.Flags&ssa.NoHoisting != 0 || kind == riskyBet && poll.Flags&ssa.NoRiskyHoisting != 0 {
		return false
	}
	if !b.asked {
		b.asked, b.state = true, loop.EntryState(b.loop, b.loop.Preheader())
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
