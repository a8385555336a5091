package fuzz

import (
	"fmt"
	"slices"
	"strings"
)

// A Mode is one way to run programs.
type Mode struct {
	Name  string
	Flags []string
	// Kept has the programs run twice with one AOT cache, so that the second time they start in compiled code.
	Kept bool
	// Shuffled says that the compilers' choices follow from a program's name, and so from its place in its batch.
	Shuffled bool
}

func (m Mode) with(flag string) Mode {
	m.Flags = append(slices.Clip(m.Flags), flag)
	return m
}

// countedMode is the mode whose log says which programs reach level 4 and deoptimize.
const countedMode = "level4"

// Modes returns the modes in which moka must agree with the oracle. The variation chooses among lesser options:
// the modes that reach level 4 take the levels of UseAVX by turns, so that every program meets each level.
func Modes(variation int) []Mode {
	const (
		// With these thresholds, level 4 is reached within a program's first phase.
		common = "-XX:+AbortVMOnCompilationFailure -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,*::far* " +
			"-XX:CompileCommand=dontinline,Fuzz*::step -XX:MaxJavaStackTraceDepth=4 " +
			"-XX:Tier0InvokeNotifyFreqLog=1 -XX:Tier3InvokeNotifyFreqLog=2 -XX:Tier2InvokeNotifyFreqLog=2 " +
			"-XX:Tier3InvocationThreshold=4 -XX:Tier3MinInvocationThreshold=2 " +
			"-XX:Tier4InvocationThreshold=44 -XX:Tier4MinInvocationThreshold=12 -XX:Tier4CompileThreshold=1500 "
		// With these, a loop is compiled while it runs.
		loops = "-XX:Tier0BackedgeNotifyFreqLog=2 -XX:Tier3BackedgeNotifyFreqLog=5 -XX:Tier3BackEdgeThreshold=7 "
	)
	mode := func(name string, flags ...string) Mode {
		return Mode{Name: name, Flags: strings.Fields(common + strings.Join(flags, " "))}
	}
	avx := func(turn int) string { return fmt.Sprint("-XX:UseAVX=", 3-(variation+turn)%4) }
	oneOf := func(choices ...string) string { return choices[variation%len(choices)] }
	last := mode("background", "-XX:Tier3DelayOn=0 -XX:Tier3DelayOff=0", loops)
	if variation%5 == 2 {
		last = mode("kept", "-Xbatch")
		last.Kept = true
	}
	shuffled := mode("shuffled", "-XX:+StressCompilers -XX:Tier4BackEdgeThreshold=2000", avx(1),
		fmt.Sprint("-XX:StressSeed=", variation), oneOf("-XX:+VerifyIR", "-XX:+OmitStackTraceInFastThrow", "-XX:+VerifyIR"))
	shuffled.Shuffled = true
	return []Mode{
		mode("int", "-Xbatch -XX:CompileCommand=exclude,Fuzz*::*"),
		mode("level1", "-Xbatch -XX:TieredStopAtLevel=1", loops, avx(0)),
		mode("level3", "-Xbatch -XX:TieredStopAtLevel=3", oneOf("", loops), avx(2)),
		mode(countedMode, "-Xbatch -XX:+VerifyIR -XX:CompileCommand=PrintCompilation,Fuzz*::*", avx(0)),
		mode("osr", "-Xbatch -XX:Tier4BackEdgeThreshold=150", loops, avx(2),
			oneOf("", "-XX:+VerifyIR", "", "-XX:CPUProfile=/dev/null", "")),
		mode("comp", "-Xcomp", avx(3)),
		mode("stress", "-Xbatch -XX:+DeoptimizeALot -Xmn256k", avx(1),
			oneOf(
				"",
				"-XX:-TieredCompilation",
				"-XX:-OmitStackTraceInFastThrow",
				"-XX:PerMethodTrapLimit=0",
				"-XX:+ScavengeALot",
			)),
		shuffled,
		last,
	}
}

// CollectingModes returns those of the Modes that suit programs which collect or fill the heap.
func CollectingModes(variation int) []Mode {
	// The lower tiers keep every allocation where it is, so they take turns.
	lower := []string{"int", "level1", "level3"}
	resting := slices.Delete(lower, variation%3, variation%3+1)
	modes := slices.DeleteFunc(Modes(variation), func(m Mode) bool { return slices.Contains(resting, m.Name) })
	for i := range modes {
		modes[i] = modes[i].with("-XX:-ScavengeALot") // it would take minutes
	}
	return modes
}
