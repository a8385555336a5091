package flags

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func mustParse(t *testing.T, args ...string) *Options {
	t.Helper()
	o, err := Parse(args)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestValues(t *testing.T) {
	for _, c := range []struct{ args, flag, want string }{
		{"-Xmx64m", "MaxHeapSize", "67108864"},
		{"-Xmx1g -XX:MaxHeapSize=0x400000", "MaxHeapSize", "4194304"},
		{"-Xmx3M", "MaxHeapSize", "4194304"},
		{"-Xmx1t", "MaxHeapSize", "30064771072"},
		{"-XX:MaxRAM=128m", "MaxHeapSize", "67108864"},
		{"-XX:MaxRAM=400m", "MaxHeapSize", "132120576"},
		{"-XX:MaxRAM=1g", "MaxHeapSize", "268435456"},
		{"-XX:MaxRAM=1g -XX:MaxRAMPercentage=75.0", "MaxHeapSize", "805306368"},
		{"-XX:MaxRAM=1g -Xms512m", "MaxHeapSize", "536870912"},
		{"-XX:ActiveProcessorCount=8", "ParallelGCThreads", "8"},
		{"-XX:ActiveProcessorCount=64", "ParallelGCThreads", "43"},
		{"-XX:ActiveProcessorCount=64", "ConcGCThreads", "11"},
		{"-XX:ActiveProcessorCount=1", "ConcGCThreads", "1"},
		{"-XX:ParallelGCThreads=32", "ConcGCThreads", "8"},
		{"-Xss2m", "ThreadStackSize", "2048"},
		{"-Xcomp", "BackgroundCompilation", "false"},
		{"-XX:+PrintInlining -XX:-PrintInlining", "PrintInlining", "false"},
		{"-XX:PerMethodRecompilationCutoff=-1", "PerMethodRecompilationCutoff", "-1"},
		{"-XX:DisablePasses=gvn,licm -XX:DisablePasses=escape", "DisablePasses", "gvn,licm,escape"},
		{"-XX:+StressCompilers", "BackgroundCompilation", "false"},
		{"-XX:+BackgroundCompilation -XX:+StressCompilers", "BackgroundCompilation", "true"},
		{"-XX:+StressCompilers -XX:StressSeed=0", "StressSeed", "0"},
		{"-XX:StressSeed=7", "Tier4InvocationThreshold", "5000"},
		{"-noverify", "BytecodeVerificationRemote", "false"},
		{"-XX:+UseG1GC -XX:-UseG1GC -XX:+UseZGC -XX:MaxGCPauseMillis=200 " +
			"-XX:HeapDumpPath=/x -server -XX:CompileCommand=MemLimit,*.*,1g", "UseAVX", "3"},
		{"-XX:CompileCommand=Vectorize,A::b,true -XX:CompileCommand=printintrinsics,A::b", "UseAVX", "3"},
		{"-XX:+Bogus -Xbogus --bogus -XX:+IgnoreUnrecognizedVMOptions", "UseAVX", "3"},
	} {
		if got, _ := mustParse(t, strings.Fields(c.args)...).Value(c.flag); got != c.want {
			t.Errorf("%s: %s = %s, want %s", c.args, c.flag, got, c.want)
		}
	}
}

func TestOnlyDefaultGCWorkersFollowGOMAXPROCS(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(6))
	for args, want := range map[string][2]int{
		"-XX:ActiveProcessorCount=64":                    {6, 2},
		"-XX:ParallelGCThreads=32":                       {32, 8},
		"-XX:ActiveProcessorCount=2 -XX:ConcGCThreads=9": {2, 9},
	} {
		parallel, concurrent := mustParse(t, strings.Fields(args)...).GCWorkers()
		if got := [2]int{parallel, concurrent}; got != want {
			t.Errorf("%s: the workers in a pause and between pauses are %v, want %v", args, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for args, want := range map[string]string{
		"--foo":                   "Unrecognized option: --foo",
		"--add-opens":             "Unrecognized option: --add-opens",
		"-Xlogs":                  "Unrecognized option: -Xlogs",
		"-XX:+UseConcMarkSweepGC": "Unrecognized VM option 'UseConcMarkSweepGC'",
		"-XX:CompileThreshol=1": "Unrecognized VM option 'CompileThreshol=1'\n" +
			"Did you mean 'CompileThreshold=<value>'?",
		"-XX:PrintCompilation":      "Missing +/- setting for VM option 'PrintCompilation'",
		"-XX:+CompileThreshold":     "Unexpected +/- setting in VM option 'CompileThreshold'",
		"-XX:CompileThreshold=abc":  "Improperly specified VM option 'CompileThreshold=abc'",
		"-XX:MaxGCPauseMillis=soon": "Improperly specified VM option 'MaxGCPauseMillis=soon'",
		"-XX:MaxRAMPercentage=NaN":  "Improperly specified VM option 'MaxRAMPercentage=NaN'",
		"-XX:TieredStopAtLevel=9": "intx TieredStopAtLevel=9 is outside the allowed range [ 0 ... 4 ]\n" +
			"Improperly specified VM option 'TieredStopAtLevel=9'",
		"-Xmxabc":                       "Invalid maximum heap size: -Xmxabc",
		"-Xmx99999999999t":              "Invalid maximum heap size: -Xmx99999999999t",
		"-Xssfoo":                       "Invalid thread stack size: -Xssfoo",
		"-Xms64m -Xmx32m":               "Initial heap size set to a larger value than the maximum heap size",
		"-XX:+UseG1GC -XX:+UseSerialGC": "Multiple garbage collectors selected",
		"-XX:ReservedCodeCacheSize=1m": "Invalid ReservedCodeCacheSize: 1024K. " +
			"Must be at least InitialCodeCacheSize=2496K.",
		"-agentlib:jdwp=transport=x":     "Could not load agent library jdwp: moka does not load native libraries",
		"-XX:VMOptionsFile=/nonexistent": "Could not open options file '/nonexistent'",
		"-XX:StressSeed=-1": "intx StressSeed=-1 is outside the allowed range [ 0 ... 4294967295 ]\n" +
			"Improperly specified VM option 'StressSeed=-1'",
		"-XX:+IgnoreUnrecognizedVMOptions -XX:-IgnoreUnrecognizedVMOptions -foo": "Unrecognized option: -foo",

		"--patch-module=java.base=a --patch-module=java.base=b": "Cannot specify java.base more than once to --patch-module",

		"-XX:Flags=/nonexistent": "Could not open settings file /nonexistent",
		"-Xverify:some":          "Unrecognized verification option: -Xverify:some",
		"--finalization=":        "Invalid finalization value '', must be 'disabled' or 'enabled'.",
		"-Xbootclasspath/p:a":    "-Xbootclasspath/p is no longer a supported option.",
		"-Djava.ext.dirs=a":      "-Djava.ext.dirs=a is not supported.  Use -classpath instead.",
		"-Xlog:foo": "[0.000s][error][logging] Invalid tag 'foo' in log selection.\n" +
			"Invalid -Xlog option '-Xlog:foo', see error log for details.",
	} {
		if _, err := Parse(strings.Fields(args)); err == nil || err.Error() != want {
			t.Errorf("%s: got error %q, want %q", args, err, want)
		}
	}
}

func TestNoFlagIsListedTwice(t *testing.T) {
	seen := map[string]bool{}
	for f := range newOptions().known() {
		if seen[f.name] || f.value == nil {
			t.Errorf("%s has an effect and is in noeffect.txt too, or has no type", f.name)
		}
		seen[f.name] = true
	}
}

func TestAnyOptionIsAcceptedOrRefused(t *testing.T) {
	starts := []string{
		"-XX:", "-XX:+", "-XX:UseAVX=", "-XX:CompileCommand=", "-XX:CompileCommand=inline,", "-Xlog",
		"-Xss", "-ea", "--",
	}
	rapid.Check(t, func(t *rapid.T) {
		arg := rapid.SampledFrom(starts).Draw(t, "start") + rapid.StringMatching(`[:=,*.(+ 0-9gckA-]{0,8}`).Draw(t, "rest")
		if o, err := Parse([]string{arg}); (o == nil) == (err == nil) || err != nil && err.Error() == "" {
			t.Fatalf("Parse(%q) = %v, %q", arg, o, err)
		}
	})
}

func TestProperties(t *testing.T) {
	file := filepath.Join(t.TempDir(), "options é")
	if err := os.WriteFile(file, []byte("-Dc='x y'\r\n\r\n-Da=2\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	o := mustParse(t, "-Da=1", "-Db", "--add-opens=m/p=n", "--add-opens=m/q=n",
		"--module-path=x", "-XX:VMOptionsFile="+file)
	want := []Property{
		{"a", "2"}, {"b", ""},
		{"jdk.module.addopens.0", "m/p=n"}, {"jdk.module.addopens.1", "m/q=n"},
		{"jdk.module.path", "x"}, {"c", "x y"},
	}
	if diff := cmp.Diff(want, o.Properties); diff != "" {
		t.Error(diff)
	}
}

func TestAssertions(t *testing.T) {
	a := mustParse(t, "-ea:a...", "-da:a.b...", "-ea:a.b.C", "-ea:...", "-esa").Assertions
	enabled := map[string]bool{
		"a/X": true, "a/z/X": true, "a/b/X": false, "a/b/c/X": false, "a/b/C": true, "X": true,
		"ab/X": false,
	}
	for class, want := range enabled {
		if got := a.Enabled(class, false); got != want {
			t.Errorf("Enabled(%s) = %t", class, got)
		}
	}
	if !a.Enabled("java/lang/String", true) {
		t.Error("-esa has no effect")
	}
}

func TestTheLaterInliningCommandWins(t *testing.T) {
	const inline, dontInline = "-XX:CompileCommand=inline,A::b", "-XX:CompileCommand=dontinline,A::*"
	if d := mustParse(t, dontInline, inline).Commands.For("A", "b", "()V"); !d.Inline || d.DontInline {
		t.Errorf("inline last: %+v", d)
	}
	if d := mustParse(t, inline, dontInline).Commands.For("A", "b", "()V"); d.Inline || !d.DontInline {
		t.Errorf("dontinline last: %+v", d)
	}
}

func TestCompileCommandPatterns(t *testing.T) {
	for pattern, want := range map[string]bool{
		"java.lang.String::indexOf": true, "java/lang/String.indexOf": true, "java/lang/String indexOf": true,
		"java/lang/String,indexOf": true, "*String::index*": true, "*lang*::*dex*": true, "*::*": true,
		"*.indexOf(I)I": true, "*.indexOf (I)": true, "*.indexOf(J)I": false,
		"String::indexOf": false, "*::index": false, "*::*,false": false,
	} {
		commands := mustParse(t, "-XX:CompileCommand=exclude,"+pattern).Commands
		if got := commands.For("java/lang/String", "indexOf", "(I)I").Exclude; got != want {
			t.Errorf("%s matches: %t, want %t", pattern, got, want)
		}
	}
}

func TestCompileCommands(t *testing.T) {
	c := mustParse(t, "-XX:CompileCommand=dontinline,p.A::k*", "-XX:CompileCommand=CompileThresholdScaling,p.A::keep,0.1",
		"-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,p.A::*").Commands
	const echo = "CompileCommand: dontinline p/A.k* bool dontinline = true\n" +
		"CompileCommand: CompileThresholdScaling p/A.keep double CompileThresholdScaling = 0.100000\n"
	if c.Echo != echo {
		t.Errorf("echo is %q", c.Echo)
	}
	if got := c.For("p/A", "keep", "()V"); got != (Directives{DontInline: true, ThresholdScaling: 0.1}) {
		t.Errorf("A::keep gets %+v", got)
	}
	if got := c.For("p/B", "keep", "()V"); got != (Directives{NotSelected: true, ThresholdScaling: 1}) {
		t.Errorf("B::keep gets %+v", got)
	}
	for line, why := range map[string]string{
		"exclude": "Method pattern missing from command", "exclude,a*b::c": "Embedded * not allowed",
		"exclude,a.b.c": "Method pattern uses multiple '.' in pattern",
	} {
		_, err := Parse([]string{"-XX:CompileCommand=" + line})
		if err == nil || !strings.Contains(err.Error(), "Error: "+why) {
			t.Errorf("%s: got %v, want %s", line, err, why)
		}
	}
}

func TestLogSelections(t *testing.T) {
	for option, want := range map[string]bool{
		"-Xlog":                    true,
		"-Xlog:class+load":         true,
		"-Xlog:load+class=debug":   true,
		"-Xlog:gc,class*":          true,
		"-verbose:class":           true,
		"-Xlog:class":              false,
		"-Xlog:class+load=warning": false,
		"-Xlog:all,class*=off":     false,
		"-Xlog:class+load:stderr":  false,
	} {
		if got := mustParse(t, option).Logs[0].Enabled(LogInfo, "class,load"); got != want {
			t.Errorf("%s logs class loading on stdout: %t", option, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-Xmx1g -Xms64m -Xss512k -XX:MaxRAMPercentage=12.5 -XX:+PrintCompilation -XX:TieredStopAtLevel=1")
	f.Add("-XX:CompileCommand=dontinline,a.B*::c(I)V -Xlog:gc*=info:stdout:uptime,tags -ea:a... -Dx=y --add-modules=a,b")
	f.Fuzz(func(t *testing.T, line string) {
		if strings.Contains(line, "File=") || strings.Contains(line, "Flags=") {
			t.Skip("it would read a file")
		}
		if o, err := Parse(strings.Split(line, " ")); (o == nil) == (err == nil) || err != nil && err.Error() == "" {
			t.Fatalf("Parse(%q) = %v, %q", line, o, err)
		}
	})
}
