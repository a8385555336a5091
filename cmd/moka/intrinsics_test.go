package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/testing/javatest"
)

// replacedMethods returns the names of the methods that the VM expands or replaces, and each method that has a stub as
// its class, name and descriptor.
func replacedMethods() (names, stubs []string) {
	for m, symbol := range binding.Methods(binding.Intrinsic | binding.Replaced | binding.Stub) {
		if symbol != binding.VirtualThreadNotifyDebugger { // these do nothing
			names = append(names, m.Name)
		}
	}
	for m := range binding.Methods(binding.Stub) {
		stubs = append(stubs, m.Class+" "+m.Name+" "+m.Descriptor)
	}
	slices.Sort(names)
	return slices.Compact(names), stubs
}

func TestIntrinsics(t *testing.T) {
	t.Parallel()
	testIntrinsics(t, "moka", "-Xint", "-XX:TieredStopAtLevel=1", "-XX:TieredStopAtLevel=1 -XX:UseAVX=0",
		"-XX:UseAVX=0", "-XX:UseAVX=1", "-XX:UseAVX=2", "-XX:UseAVX=3")
}

// testIntrinsics compares what the replaced methods do under each set of flags with what their Java bodies do.
func testIntrinsics(t *testing.T, vm string, flagSets ...string) {
	names, stubs := replacedMethods()
	p := program{
		name:       "Cases",
		classes:    javatest.Compile(t, "testdata/intrinsics"),
		directives: map[string][]string{"args": names},
	}
	lines := func(t *testing.T, vm, flags string) []string {
		const access = "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED " +
			"--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED "
		return strings.Split(p.run(t, vm, strings.Fields(access+flags)), "\n")
	}
	want := lines(t, javatest.Tool(t, "java"), "-XX:+UnlockDiagnosticVMOptions -XX:-UseLibmIntrinsic -Xint")
	for _, method := range append(stubs, names...) {
		if !slices.ContainsFunc(want, func(line string) bool { return strings.Contains(" "+line, " "+method+" ") }) {
			t.Errorf("testdata/intrinsics/Cases.java has no case for %s", method)
		}
	}
	// A case has a few hundred calls, so the callers must be compiled, and report their counts, much sooner than usual.
	const soon = "-Xbatch -XX:Tier3InvokeNotifyFreqLog=4 -XX:+VerifyIR -XX:+AbortVMOnCompilationFailure " +
		"-XX:CompileCommand=quiet " +
		"-XX:CompileCommand=CompileThresholdScaling,*Caller*::apply,0.004 " +
		"-XX:CompileCommand=CompileThresholdScaling,Cases::lambda$objects*,0.01 "
	for _, flags := range flagSets {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			if diff := cmp.Diff(want, lines(t, vm, soon+flags)); diff != "" {
				t.Errorf("digests differ (-Java +moka):\n%s", diff)
			}
		})
	}
}
