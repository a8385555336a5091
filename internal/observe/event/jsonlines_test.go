package event

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/moka/moka/internal/runtime/flags"
)

func TestEveryEventSurvivesTheLogAndIsDocumented(t *testing.T) {
	path := filepath.Join(t.TempDir(), "events")
	o, err := flags.Parse([]string{"-XX:EventLog=" + path, "-XX:EventKinds=all"})
	if err != nil {
		t.Fatal(err)
	}
	s := NewStream()
	logs, err := StartLogs(s, o, io.Discard, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer logs.Close()
	want := append(
		slices.Clone(history),
		Installed{whole, 0x1000, 64, 12, time.Millisecond},
		Assembly{whole, 0x1000, "ret\n"},
		CodeCacheFull{},
		Output{"a\n</script>"},
		Code{Compilation: loop, Bytes: []byte{0xc3}, Places: []Place{{0, 1, 2, NoPlace}}},
		Graph{3, "gvn", "b0:"},
		Profile{Method: work, Instructions: []Instruction{{Text: "nop"}}},
		Samples{Frames: []SampledFrame{{Frame{work, 1, 2}, 4, true}}},
	)
	for _, e := range want {
		s.Emit(e)
	}
	var got []Event
	var kinds Kind
	if err := ReadFile(path, func(_ time.Duration, e Event) { got, kinds = append(got, e), kinds|e.Kind() }); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got[1:]); diff != "" || kinds != AllKinds {
		t.Errorf("missing kinds: %v; (-want +got):\n%s", AllKinds&^kinds, diff)
	}

	lines, _ := os.ReadFile(path)
	manual, _ := os.ReadFile("../../../docs/events.md")
	for line := range strings.Lines(string(lines)) {
		var fields map[string]any
		if err := json.Unmarshal([]byte(line), &fields); err != nil {
			t.Fatal(err)
		}
		fields[fields["event"].(string)] = nil
		for name := range fields {
			if !strings.Contains(string(manual), "`"+name+"`") {
				t.Errorf("docs/events.md does not mention %s of %s", name, fields["event"])
			}
		}
	}
}
