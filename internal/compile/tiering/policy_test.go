package tiering

import (
	"strings"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/runtime/flags"
)

// policyFor starts from HotSpot's thresholds, so that the cases do not move when the defaults are tuned.
func policyFor(t *testing.T, options string) policy {
	o, err := flags.Parse(strings.Fields(`
		-XX:Tier3InvocationThreshold=200 -XX:Tier3MinInvocationThreshold=100 -XX:Tier3CompileThreshold=2000
		-XX:Tier3BackEdgeThreshold=60000
		-XX:Tier4InvocationThreshold=5000 -XX:Tier4MinInvocationThreshold=600 -XX:Tier4CompileThreshold=15000
		-XX:Tier4BackEdgeThreshold=40000
		-XX:Tier3LoadFeedback=5 -XX:Tier4LoadFeedback=3 -XX:Tier3DelayOn=5 -XX:Tier3DelayOff=2
		-XX:Tier0InvokeNotifyFreqLog=7 -XX:Tier0ProfilingStartPercentage=200 ` + options))
	if err != nil {
		t.Fatal(err)
	}
	return newPolicy(o)
}

func TestNextLevel(t *testing.T) {
	type counts = profile.Counts
	ran := func(level int, calls, loops uint32) candidate {
		return candidate{level: level, all: counts{Calls: calls, Loops: loops}, scaling: 1}
	}
	profiled := func(level int, calls, loops uint32) candidate {
		s := ran(level, calls, loops)
		s.profiled = s.all
		return s
	}
	with := func(s candidate, change func(*candidate)) candidate { change(&s); return s }
	loop := func(s *candidate) { s.loop = true }
	refusedBy := func(t tier) func(*candidate) { return func(s *candidate) { s.notCompilable[t] = true } }
	afterLoop := func(s *candidate) { s.followsLoop = true }
	queued := func(tier1, tier2 float64) load { return load{queued: [numTiers]float64{tier1, tier2}} }
	for _, c := range []struct {
		name, options string
		method        candidate
		load          load
		want          int
	}{
		{"cold", "", ran(0, 199, 0), load{}, 0},
		{"warm by calls", "", ran(0, 200, 0), load{}, 3},
		{"warm by calls and loops", "", ran(0, 100, 1900), load{}, 3},
		{"loops alone do not warm a method", "", ran(0, 99, 100000), load{}, 0},
		{"a warm loop", "", with(ran(0, 1, 60000), loop), load{}, 3},
		{"a hot loop", "", with(profiled(3, 1, 40000), loop), load{}, 4},
		{"only profiled counts make it hot", "", ran(3, 100000, 0), load{}, 3},
		{"hot", "", profiled(3, 5000, 0), load{}, 4},
		{"straight back after a deoptimization", "-Xbatch", profiled(0, 5000, 0), load{}, 4},
		{"but not interpreted meanwhile", "", profiled(0, 5000, 0), load{}, 3},
		{"called again after a hot loop", "", with(ran(3, 2, 0), afterLoop), load{}, 4},
		{"trivial", "", with(ran(0, 1, 0), func(s *candidate) { s.trivial = true }), load{}, 1},
		{"level 1 is final", "", profiled(1, 100000, 0), load{}, 1},
		{"a long tier 1 queue", "", ran(0, 399, 0), queued(5, 0), 0},
		{"a long tier 2 queue", "", profiled(3, 9999, 0), queued(0, 3), 3},
		{"level 2 while tier 2 is behind", "", ran(0, 200, 0), queued(0, 6), 2},
		{"level 2 waits", "", profiled(2, 100000, 0), queued(0, 3), 2},
		{"level 2 is left through level 3", "", profiled(2, 100000, 0), queued(0, 2), 3},
		{"a crowded cache", "", ran(0, 1000, 0), load{filled: 0.8}, 0},
		{"tier 2 refused", "", with(profiled(3, 5000, 0), refusedBy(optimizingTier)), load{}, 1},
		{"tier 1 refused", "", with(profiled(0, 5000, 0), refusedBy(quickTier)), load{}, 4},
		{"scaled by a command", "", with(ran(0, 20, 0), func(s *candidate) { s.scaling = 0.1 }), load{}, 3},
		{"scaled by the flag", "-XX:CompileThresholdScaling=2", ran(0, 399, 0), load{}, 0},
		{"stop at 1", "-XX:TieredStopAtLevel=1", ran(0, 200, 0), load{}, 1},
		{"a threshold at 1", "-XX:TieredStopAtLevel=1 -XX:CompileThreshold=1000", ran(0, 999, 0), load{}, 0},
		{"stop at 3", "-XX:TieredStopAtLevel=3", profiled(3, 100000, 0), load{}, 3},
		{"the threshold is ignored with tiers", "-XX:CompileThreshold=1000", ran(0, 200, 0), load{}, 3},
		{"no tiers, warm", "-XX:-TieredCompilation", profiled(0, 4999, 0), load{}, 0},
		{"no tiers, hot", "-XX:-TieredCompilation -XX:CompileThreshold=1000", profiled(0, 1000, 0), load{}, 4},
		{"interpreted", "-Xint", profiled(0, 100000, 0), load{}, 0},
		{"compiled at once", "-Xcomp", ran(0, 1, 0), load{}, 3},
		{"optimised soon after", "-Xcomp", ran(3, 4, 0), load{}, 4},
	} {
		p := policyFor(t, c.options)
		if got := p.next(c.method, c.load); got != c.want {
			t.Errorf("%s: level %d, want %d", c.name, got, c.want)
		}
	}
}

func TestReportIntervalsScale(t *testing.T) {
	for options, want := range map[string]uint32{
		"":                                   127,
		"-XX:CompileThresholdScaling=0.1":    7,
		"-XX:CompileThresholdScaling=0.0001": 0,
		"-XX:CompileThresholdScaling=1e300":  1<<12 - 1,
		"-Xcomp":                             0,
		"-Xint":                              127,
	} {
		if got := policyFor(t, options).callMask[LevelInterpreted]; got != want {
			t.Errorf("%q: the mask is %d, want %d", options, got, want)
		}
	}
}

func TestOutranks(t *testing.T) {
	worstFirst := []int{LevelInterpreted, LevelCounted, LevelProfiled, LevelSimple, LevelOptimized}
	for i, level := range worstFirst {
		for j, other := range worstFirst {
			if Outranks(level, other) != (i > j) {
				t.Errorf("Outranks(%d, %d) is %v", level, other, i <= j)
			}
		}
	}
}

func TestTrapsUntilNotEntrant(t *testing.T) {
	for _, c := range []struct {
		trap   jit.Trap
		throws bool
		want   int
	}{
		{jit.Trap{Reason: jit.NullCheck, Action: jit.MaybeRecompile}, true, 3},
		{jit.Trap{Reason: jit.ClassCheck, Action: jit.MaybeRecompile}, false, 4},
		{jit.Trap{Reason: jit.Predicate, Action: jit.MaybeRecompile}, false, 1},
		{jit.Trap{Reason: jit.RangeCheck, Action: jit.MakeNotEntrant}, true, 1},
		{jit.Trap{Reason: jit.UnstableIf, Action: jit.Reinterpret}, false, 1},
	} {
		n := 1
		for !retiresCode(c.trap, profile.History{Trapped: n > 1, Threw: c.throws && n > 1, Traps: n}, 4, 100) {
			n++
		}
		if n != c.want {
			t.Errorf("%v ends its code after %d traps, want %d", c.trap.Reason, n, c.want)
		}
	}
}
