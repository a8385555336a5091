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
type policy struct {
	tier1, tier2 thresholds
	// profileStart is the share of the tier 1 thresholds at which the interpreter starts a profile.
	profileStart      float64
	feedback          [tiers]float64
	delayOn, delayOff float64
	highest           int
	tiered            bool
	background        bool // the thread that asks for a compilation does not wait for it
	eager             bool // -Xcomp: every threshold is passed
	// The report intervals, as masks of the counters, by level.
	callMask, loopMask [levelProfiled + 1]uint32
}

const (
	levelInterpreted = iota
	levelSimple
	levelCounted
	levelProfiled
	levelOptimized
)

// A tier is one of the compilers.
type tier int

const (
	quickTier tier = iota
	optimizingTier
	tiers
)

func tierOf(level int) tier {
	if level == levelOptimized {
		return optimizingTier
	}
	return quickTier
}

type thresholds struct{ calls, minCalls, total, loops float64 }

// A standing is what the policy knows of one method, or of one of its loops.
type standing struct {
	level         int  // of the code that reports
	loop          bool // the question is about on-stack replacement
	all, profiled profile.Counts
	trivial       bool // it has nothing to optimise
	heated        bool // one of its loops runs at level 4, and it has been called again
	barred        [tiers]bool
	scaling       float64 // of its thresholds, by a compile command
}

// A load is how busy the compilers are.
type load struct {
	queued [tiers]float64 // tasks for each thread
	filled float64        // the share of the code cache that is in use
}

func newPolicy(o *flags.Options) policy {
	of := func(calls, minCalls, total, loops int) thresholds {
		return thresholds{float64(calls), float64(minCalls), float64(total), float64(loops)}
	}
	p := policy{
		tier1:        of(o.Tier3InvocationThreshold, o.Tier3MinInvocationThreshold, o.Tier3CompileThreshold, o.Tier3BackEdgeThreshold),
		tier2:        of(o.Tier4InvocationThreshold, o.Tier4MinInvocationThreshold, o.Tier4CompileThreshold, o.Tier4BackEdgeThreshold),
		profileStart: float64(o.Tier0ProfilingStartPercentage) / 100,
		feedback:     [tiers]float64{float64(o.Tier3LoadFeedback), float64(o.Tier4LoadFeedback)},
		delayOn:      float64(o.Tier3DelayOn),
		delayOff:     float64(o.Tier3DelayOff),
		highest:      o.TieredStopAtLevel,
		tiered:       o.TieredCompilation,
		background:   o.BackgroundCompilation && o.Mode != flags.Compiled,
		eager:        o.Mode == flags.Compiled,
	}
	if n := o.CompileThreshold; o.IsSet("CompileThreshold") && (!p.tiered || p.highest == levelSimple) {
		p.tier1 = of(n, n, n, n*o.OnStackReplacePercentage/100)
		p.tier2 = p.tier1
	}
	if !p.tiered {
		p.tier1, p.profileStart, p.highest = p.tier2, float64(o.InterpreterProfilePercentage)/100, levelOptimized
	}
	scaling := o.CompileThresholdScaling
	if o.Mode == flags.Interpreted || scaling == 0 || o.TieredStopAtLevel == 0 {
		p.highest = levelInterpreted
	}
	p.tier1, p.tier2 = p.tier1.times(scaling), p.tier2.times(scaling)
	for level, logs := range [...][2]int{
		levelInterpreted: {o.Tier0InvokeNotifyFreqLog, o.Tier0BackedgeNotifyFreqLog},
		levelCounted:     {o.Tier2InvokeNotifyFreqLog, o.Tier2BackedgeNotifyFreqLog},
		levelProfiled:    {o.Tier3InvokeNotifyFreqLog, o.Tier3BackedgeNotifyFreqLog},
	} {
		p.callMask[level], p.loopMask[level] = reportMask(logs[0], scaling), reportMask(logs[1], scaling)
	}
	// The interpreter's reports are also its safepoint polls, so they must not be rare.
	const longestInterval = 1 << 12
	p.callMask[levelInterpreted] &= longestInterval - 1
	p.loopMask[levelInterpreted] &= longestInterval - 1
	if p.eager {
		p.callMask[levelInterpreted], p.callMask[levelProfiled] = 0, 3 // the first calls resolve what tier 2 needs
	}
	return p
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

// factor is s for a compiler.
func (p *policy) factor(t tier, l load) float64 {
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
func (p *policy) uses(t tier, m standing) bool {
	if t == quickTier {
		return p.tiered && p.highest > levelInterpreted && !m.barred[t]
	}
	return p.highest == levelOptimized && !m.barred[t]
}

// next returns the level at which the method should run, which may be the one that it has.
func (p *policy) next(m standing, l load) int {
	quick, optimizing := p.uses(quickTier, m), p.uses(optimizingTier, m)
	warm := p.eager || p.tier1.times(m.scaling*p.factor(quickTier, l)).passed(m.all, m.loop)
	hot := m.level != levelCounted && p.tier2.times(m.scaling*p.factor(optimizingTier, l)).passed(m.profiled, m.loop)
	switch {
	case m.level == levelSimple || m.level == levelOptimized:
		return m.level
	case quick && m.trivial:
		return levelSimple
	case quick && optimizing && (hot || m.heated) && m.level == levelInterpreted && p.background:
		return levelProfiled
	case optimizing && (hot || m.heated || p.eager && (m.level > levelInterpreted || !quick)):
		return levelOptimized
	case !quick || !warm:
		return m.level
	case p.highest < levelOptimized:
		return p.highest
	case !optimizing:
		return levelSimple
	case m.level == levelInterpreted && l.queued[optimizingTier] > p.delayOn:
		return levelCounted
	case m.level == levelCounted && l.queued[optimizingTier] > p.delayOff:
		return levelCounted
	}
	return levelProfiled
}

// profiles reports whether the interpreter should profile a method that it is still running.
func (p *policy) profiles(m standing, l load) bool {
	if !p.uses(optimizingTier, m) || p.tiered && l.queued[optimizingTier] > p.delayOn {
		return false
	}
	start := p.tier1.times(m.scaling * p.profileStart)
	return start.passed(m.all, false) || start.passed(m.all, true)
}

// mature reports whether a profile of that age is worth betting on.
func (p *policy) mature(age profile.Counts) bool {
	const share = 0.04 // of the tier 2 thresholds
	enough := p.tier2.times(share)
	return !p.eager && (enough.passed(age, false) || enough.passed(age, true))
}
