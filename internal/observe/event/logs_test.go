package event

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/moka/moka/internal/runtime/flags"
)

var (
	work    = Method{Class: "p/A", Name: "work", Descriptor: "(I)J", Bytes: 57, Static: true, HasHandlers: true}
	whole   = Compilation{ID: 3, Level: 3, Method: work, Blocking: true}
	loop    = Compilation{ID: 10, Level: 4, Method: work, OSR: true, BCI: 4}
	getter  = Method{Class: "p/A$$Lambda/0x25", Name: "get", Bytes: 5, Synchronized: true}
	history = []Event{
		ClassLoad{"p/A", "file:/app/"},
		CompileStarted{whole},
		MadeNotEntrant{whole, "not used"},
		CompileSkipped{loop, "out of nodes", time.Millisecond},
		Inlining{loop, []CallSite{
			{BCI: 17, Callee: getter, Inlined: true, Reason: "inline (hot)", Receiver: "p/B", Count: 9, Total: 10},
			{Depth: 1, BCI: 1, Callee: work, Unloaded: true, Reason: "not inlineable"},
		}},
		NotCompilable{Method: work, Level: 3, Excluded: true},
		Deoptimization{
			Compilation: loop,
			Reason:      "unstable_if",
			Action:      "reinterpret",
			Frames:      []Frame{{work, 55, 12}},
			PC:          0x1010,
			RelativePC:  0x10,
		},
		Collection{
			ID:       2,
			Full:     true,
			Cause:    "System.gc()",
			Before:   4 << 20,
			After:    1 << 20,
			Capacity: 10 << 20,
			Pause:    2501 * time.Microsecond,
		},
		Collection{
			ID:       3,
			Full:     true,
			Remark:   true,
			Cause:    "Allocation Failure",
			Before:   9 << 20,
			After:    5 << 20,
			Capacity: 10 << 20,
			Pause:    time.Millisecond,
		},
		ClassUnload{"p/A"},
		CodeCacheSummary{CodeCacheUsage{
			Size:    48 << 20,
			Used:    1 << 20,
			MaxUsed: 2 << 20,
			Low:     1,
			Top:     2,
			High:    3,
			Blobs:   9,
			Methods: 7,
		}},
	}
)

func TestLogs(t *testing.T) {
	for options, want := range map[string]string{
		"": "",
		"-XX:+PrintCompilation": `T    3   !b  3       p.A::work (57 bytes)
T    3   !   3       p.A::work (57 bytes)   made not entrant: not used
T   10 % !   4       p.A::work @ 4 (57 bytes)   COMPILE SKIPPED: out of nodes
### Excluding compile: static p.A::work
made not compilable on level 3  p.A::work (57 bytes)   excluded by CompileCommand
`,
		"-XX:-TieredCompilation -XX:CompileCommand=quiet -XX:CompileCommand=PrintCompilation,p.A::work": "" +
			`T    3   !b        p.A::work (57 bytes)
T    3   !         p.A::work (57 bytes)   made not entrant: not used
T   10 % !         p.A::work @ 4 (57 bytes)   COMPILE SKIPPED: out of nodes
`,
		"-XX:+PrintInlining": `               s              @ 17   p.A$$Lambda/0x25::get (5 bytes)   inline (hot)
                               \-> TypeProfile (9/10 counts) = p/B
                !               @ 1   p/A::work (not loaded)   failed to inline: not inlineable
`,
		"-verbose:class -verbose:gc": `[T][info][class,load] p.A source: file:/app/
[T][info][gc] GC(2) Pause Full (System.gc()) 4M->1M(10M) 2.501ms
[T][info][gc] GC(3) Pause Remark (Allocation Failure) 9M->5M(10M) 1.000ms
`,
		"-Xlog:deoptimization=debug::none": "cid=  10 osr level=4 p.A.work(I)J trap_bci=55 " +
			"osr_bci=4 unstable_if reinterpret " +
			"pc=0x0000000000001010 relative_pc=0x0000000000000010\n",
		"-Xlog:class+unload::none": "unloading class p.A\n",
		"-Xlog:jit+inlining=debug::none": `               s              @ 17   p.A$$Lambda/0x25::get (5 bytes)   inline (hot)
                               \-> TypeProfile (9/10 counts) = p/B
                !               @ 1   p/A::work (not loaded)   failed to inline: not inlineable
`,
		"-XX:+PrintCodeCache": `CodeCache: size=49152Kb used=1024Kb max_used=2048Kb free=48128Kb
 bounds [0x0000000000000001, 0x0000000000000002, 0x0000000000000003]
 total_blobs=9, nmethods=7, adapters=0, full_count=0
Compilation: enabled, stopped_count=0, restarted_count=0
`,
		"-XX:+PrintCompilation -XX:+DisplayVMOutputToStderr": "",
	} {
		o, err := flags.Parse(strings.Fields(options))
		if err != nil {
			t.Fatal(err)
		}
		var stdout, stderr strings.Builder
		s := NewStream()
		if _, err := StartLogs(s, o, &stdout, &stderr); err != nil {
			t.Fatal(err)
		}
		for _, e := range history {
			s.Emit(e)
		}
		got := regexp.MustCompile(`(?m)^\d+|\d+\.\d{3}s`).ReplaceAllString(stdout.String(), "T")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", options, diff)
		}
		if o.DisplayVMOutputToStderr == (stderr.Len() == 0) {
			t.Errorf("%s: stderr has %q", options, &stderr)
		}
	}
}

func TestOnlySubscribedKindsAreWanted(t *testing.T) {
	var none *Stream
	s := NewStream()
	s.Subscribe(KindCollection, func(time.Duration, Event) {})
	if none.Wants(AllKinds) || s.Wants(KindClassLoad) || !s.Wants(KindClassLoad|KindCollection) {
		t.Error("Wants does not follow the subscriptions")
	}
}
