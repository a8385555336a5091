package tiering

import (
	"math"
	"math/bits"

	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/runtime/flags"
)

// The policy decides at which level a method should run. It is a function of the method's counters
// and of the compilers' load, and is asked only when a counter reports.
//
// With i calls, b back edges and a load factor s, a method passes a set of thresholds when
//
//	i >= calls*s  or  i >= minCalls*s and i+b >= total*s
//
// and one of its loops does when b >= loops*s. The steps are
//
//	0 -> 3, 2 -> 3  the tier 1 thresholds, on all counts
//	0 -> 2          the same, while tier 2's queue is long: level 3 code is slow, and would wait there
//	any -> 4        the tier 2 thresholds, on the counts since profiling began
//	0 -> 3          on the way there, unless the thread waits: the interpreter is too slow a stopgap
//	0 -> 1          a trivial method, or one that tier 2 will not compile
//
// s is 1 + queue/(feedback*threads) for the compiler that would run, so a busy compiler gets only
// the hottest methods. Tier 1's also grows once the code cache is half full.
//
// A policy never changes, so it needs no lock.
type policy struct {
	tier1, tier2 thresholds
	// profileStart is the share of the tier 1 thresholds at which the interpreter starts a profile.
	profileStart float64
	feedback     [numTiers]float64
	// Level 2 stands in for level 3 from delayOn tier 2 tasks for each thread, and until there are delayOff.
	delayOn, delayOff float64
	highest           int // level
	tiered            bool
	background        bool // the thread that asks for a compilation does not wait for it
	eager             bool // -Xcomp: every threshold is passed
	// The report intervals, as masks of the counters, by level.
	callMask, loopMask [LevelProfiled + 1]uint32
}

type thresholds struct{ calls, minCalls, total, loops float64 }

// A candidate is what the policy knows of one method, or of one of its loops.
type candidate struct {
	level         int  // of the code that reports
	loop          bool // the question is about on-stack replacement
	all, profiled profile.Counts
	trivial       bool // it has nothing to optimise
	followsLoop   bool // one of its loops runs at level 4, and it has been called again
	notCompilable [numTiers]bool
	scaling       float64 // of its thresholds, by a compile command
}

// A load is how busy the compilers are.
type load struct {
	queued [numTiers]float64 // tasks for each thread
	filled float64           // the share of the code cache that is in use
}

// UsesAllTiers reports whether, with these options, methods go through the tiers as they get hot.
func UsesAllTiers(o *flags.Options) bool {
	p := newPolicy(o)
	return p.tiered && p.highest == LevelOptimized && !p.eager
}

func newPolicy(o *flags.Options) policy {
	p := policy{
		profileStart: float64(o.Tier0ProfilingStartPercentage) / 100,
		feedback:     [numTiers]float64{float64(o.Tier3LoadFeedback), float64(o.Tier4LoadFeedback)},
		delayOn:      float64(o.Tier3DelayOn),
		delayOff:     float64(o.Tier3DelayOff),
		highest:      o.TieredStopAtLevel,
		tiered:       o.TieredCompilation,
		background:   o.BackgroundCompilation && o.Mode != flags.Compiled,
		eager:        o.Mode == flags.Compiled,
	}
	if !p.tiered {
		p.profileStart = float64(o.InterpreterProfilePercentage) / 100
		p.highest = LevelOptimized
	}
	if o.Mode == flags.Interpreted || o.CompileThresholdScaling == 0 || o.TieredStopAtLevel == 0 {
		p.highest = LevelInterpreted
	}
	p.setThresholds(o)
	p.setReportMasks(o)
	return p
}

func (p *policy) setThresholds(o *flags.Options) {
	of := func(calls, minCalls, total, loops int) thresholds {
		unscaled := thresholds{float64(calls), float64(minCalls), float64(total), float64(loops)}
		return unscaled.times(o.CompileThresholdScaling)
	}
	p.tier1 = of(o.Tier3InvocationThreshold, o.Tier3MinInvocationThreshold,
		o.Tier3CompileThreshold, o.Tier3BackEdgeThreshold)
	p.tier2 = of(o.Tier4InvocationThreshold, o.Tier4MinInvocationThreshold,
		o.Tier4CompileThreshold, o.Tier4BackEdgeThreshold)
	hasOneStep := !p.tiered || o.TieredStopAtLevel == LevelSimple
	if n := o.CompileThreshold; hasOneStep && o.IsSet("CompileThreshold") {
		p.tier1 = of(n, n, n, n*o.OnStackReplacePercentage/100)
		p.tier2 = p.tier1
	}
	if !p.tiered {
		p.tier1 = p.tier2
	}
}

func (p *policy) setReportMasks(o *flags.Options) {
	set := func(level, callsLog, loopsLog int) {
		p.callMask[level] = reportMask(callsLog, o.CompileThresholdScaling)
		p.loopMask[level] = reportMask(loopsLog, o.CompileThresholdScaling)
	}
	set(LevelInterpreted, o.Tier0InvokeNotifyFreqLog, o.Tier0BackedgeNotifyFreqLog)
	set(LevelCounted, o.Tier2InvokeNotifyFreqLog, o.Tier2BackedgeNotifyFreqLog)
	set(LevelProfiled, o.Tier3InvokeNotifyFreqLog, o.Tier3BackedgeNotifyFreqLog)

	// The interpreter's reports are also its safepoint polls, so they must not be rare.
	const longestInterval = 1 << 12
	p.callMask[LevelInterpreted] &= longestInterval - 1
	p.loopMask[LevelInterpreted] &= longestInterval - 1
	if p.eager {
		p.callMask[LevelInterpreted] = 0
		p.callMask[LevelProfiled] = 3 // the first calls resolve what tier 2 needs
	}
}

// reportMask returns the mask for the largest power of two in 2^log * scaling.
func reportMask(log int, scaling float64) uint32 {
	interval := uint32(max(1, min(math.Ldexp(scaling, log), 1<<30)))
	return 1<<(bits.Len32(interval)-1) - 1
}

func (t thresholds) times(f float64) thresholds {
	return thresholds{t.calls * f, t.minCalls * f, t.total * f, t.loops * f}
}

func (t thresholds) passed(c profile.Counts, loop bool) bool {
	calls, loops := float64(c.Calls), float64(c.Loops)
	if loop {
		return loops >= t.loops
	}
	return calls >= t.calls || calls >= t.minCalls && calls+loops >= t.total
}

// passedEither reports whether the counts are enough for the method or for a loop of it.
func (t thresholds) passedEither(c profile.Counts) bool {
	return t.passed(c, false) || t.passed(c, true)
}

// loadFactor is s for a compiler.
func (p *policy) loadFactor(t tier, l load) float64 {
	s := 1.0
	if p.feedback[t] > 0 {
		s += l.queued[t] / p.feedback[t]
	}
	if t == quickTier && l.filled > 0.5 {
		s *= math.Exp(min(1/(1-l.filled), 6) - 2)
	}
	return s
}

// uses reports whether a compiler may get the method.
func (p *policy) uses(t tier, m candidate) bool {
	if t == quickTier {
		return p.tiered && p.highest > LevelInterpreted && !m.notCompilable[t]
	}
	return p.highest == LevelOptimized && !m.notCompilable[t]
}

// isWarm reports whether the method has run enough for tier 1.
func (p *policy) isWarm(m candidate, l load) bool {
	needed := p.tier1.times(m.scaling * p.loadFactor(quickTier, l))
	return p.eager || needed.passed(m.all, m.loop)
}

// isHot reports whether the method has run enough for tier 2. Level 2 code counts, but fills no profile.
func (p *policy) isHot(m candidate, l load) bool {
	needed := p.tier2.times(m.scaling * p.loadFactor(optimizingTier, l))
	return m.followsLoop || m.level != LevelCounted && needed.passed(m.profiled, m.loop)
}

// next returns the level at which the method should run, which may be the one that it has.
func (p *policy) next(m candidate, l load) int {
	quick, optimizing := p.uses(quickTier, m), p.uses(optimizingTier, m)
	hot := optimizing && p.isHot(m, l)
	forced := optimizing && p.eager && (m.level > LevelInterpreted || !quick)
	switch {
	case m.level == LevelSimple || m.level == LevelOptimized:
		return m.level
	case quick && m.trivial:
		return LevelSimple
	case quick && hot && m.level == LevelInterpreted && p.background:
		return LevelProfiled
	case hot || forced:
		return LevelOptimized
	case !quick || !p.isWarm(m, l):
		return m.level
	case p.highest < LevelOptimized:
		return p.highest
	case !optimizing:
		return LevelSimple
	case m.level == LevelInterpreted && l.queued[optimizingTier] > p.delayOn:
		return LevelCounted
	case m.level == LevelCounted && l.queued[optimizingTier] > p.delayOff:
		return LevelCounted
	}
	return LevelProfiled
}

// profilesInInterpreter reports whether the interpreter should profile a method that it is still running.
func (p *policy) profilesInInterpreter(m candidate, l load) bool {
	tier2IsBehind := p.tiered && l.queued[optimizingTier] > p.delayOn
	if !p.uses(optimizingTier, m) || tier2IsBehind {
		return false
	}
	return p.tier1.times(m.scaling * p.profileStart).passedEither(m.all)
}

// isMature reports whether a profile of that age is worth speculating on.
func (p *policy) isMature(age profile.Counts) bool {
	const share = 0.04 // of the tier 2 thresholds
	return !p.eager && p.tier2.times(share).passedEither(age)
}
