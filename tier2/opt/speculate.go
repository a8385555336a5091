package opt

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// speculator places guards in front of one loop, which other compilers call loop predicates. The passes use them to
// assume, for all iterations, what they cannot prove.
//
// Such a guard deoptimizes to the start of the first iteration, and the interpreter then runs the loop with its own
// checks. So a guard may fail needlessly, and only speed is lost. The trap is recorded at the loop's header, and the
// next compilation finds a flag on the header's poll that forbids that kind of speculation there.
type speculator struct {
	loop    *ssa.Loop
	state   *ssa.Value  // at the loop's entry, or nil if that cannot be described
	started bool        // state has been sought, which adds values to the preheader
	origin  *jit.Origin // of the check that is being moved
}

// The kinds of speculation are the reasons of their traps.
const (
	// safeSpeculation fails only where a check in the loop would have failed too, or nearly so.
	safeSpeculation = jit.Predicate
	// riskySpeculation may fail although the loop would have run to its end.
	riskySpeculation = jit.ProfilePredicate
	// noSpeculation is never allowed.
	noSpeculation = jit.NoTrap
)

// speculationFor returns the kind of a speculation on what b tests. There is none if b runs too seldom for one to pay.
func speculationFor(l *ssa.Loop, b *ssa.Block) jit.Reason {
	switch {
	case loop.RunsEveryIteration(l, b):
		return safeSpeculation
	case b.Freq >= 2*l.Preheader().Freq && b.Freq >= l.Header.Freq/8:
		return riskySpeculation
	}
	return noSpeculation
}

// allows reports whether a guard of a kind can be placed.
func (s *speculator) allows(kind jit.Reason) bool {
	forbidding := ssa.NoHoisting
	if kind == riskySpeculation {
		forbidding |= ssa.NoRiskyHoisting
	}
	poll := loop.HeaderPoll(s.loop)
	if kind == noSpeculation || poll == nil || poll.Flags&forbidding != 0 {
		return false
	}
	if !s.started {
		s.started = true
		s.state = loop.EntryState(s.loop, s.loop.Preheader())
	}
	return s.state != nil
}

// speculate places a guard for each of the conditions, or for none. It reports whether they may now be relied on.
func (s *speculator) speculate(kind jit.Reason, conditions ...*ssa.Value) bool {
	for _, cond := range conditions {
		needsGuard := cond.Op != ssa.OpConst
		if cond.IsConst(0) || needsGuard && !s.allows(kind) {
			return false
		}
	}
	preheader := s.loop.Preheader()
	preheader.Func.Origin = s.origin
	for _, cond := range conditions {
		preheader.Guard(cond, s.state, jit.Trap{Reason: kind, Action: jit.MakeNotEntrant})
	}
	preheader.Func.Origin = nil
	return true
}
