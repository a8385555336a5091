package opt

import (
	"github.com/moka/moka/internal/jit"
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

// bets places guards in front of a loop. One that fails resumes at the header, which is then compiled without them.
type bets struct {
	loop  *ssa.Loop
	state *ssa.Value
	asked bool
}

func (b *bets) allowed() bool {
	if !b.asked {
		b.asked = true
		if poll := headerPoll(b.loop); poll != nil && poll.Flags&ssa.NoHoisting == 0 {
			b.state = entryState(b.loop, b.loop.Preheader())
		}
	}
	return b.state != nil
}

// place bets that cond holds, and reports whether it could.
func (b *bets) place(cond *ssa.Value) bool {
	if cond.Op == ssa.OpConst {
		return cond.Aux != 0
	}
	if b.allowed() {
		b.loop.Preheader().Guard(cond, b.state, jit.Trap{Reason: jit.Predicate, Action: jit.MakeNotEntrant})
	}
	return b.allowed()
}

// runsEveryRound reports whether every round that reaches the back edge passes b.
func runsEveryRound(l *ssa.Loop, b *ssa.Block) bool { return b.Dominates(l.Latch()) }

// isHot reports whether l goes round often enough to be worth more code.
func isHot(l *ssa.Loop, trips float32) bool {
	const leastFrequency = 0.05
	return l.Trips >= trips && l.Header.Freq >= leastFrequency
}
