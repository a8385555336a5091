package event

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/bits"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// kindNames is in the order of the kinds.
var kindNames = [...]string{
	"compile_started", "compile_skipped", "inlining", "assembly", "installed", "made_not_entrant", "not_compilable",
	"deoptimization", "collection", "class_load", "code_cache_full", "code_cache_summary", "class_unload", "started",
	"output", "code", "graph", "profile", "samples",
}

// The build fails here if a kind has no name.
const _ = uint(1<<len(kindNames) - 1 - AllKinds)

// defaultKinds are those that leave a run as it would have been.
const defaultKinds = compilationKinds | KindInstalled | KindNotCompilable | KindDeoptimization | KindCollection |
	KindClassUnload | KindCodeCacheFull | KindCodeCacheSummary

// String returns the names of a set of kinds, as -XX:EventKinds takes them.
func (k Kind) String() string {
	var names []string
	for ; k != 0; k &= k - 1 {
		names = append(names, kindNames[bits.TrailingZeros32(uint32(k))])
	}
	return strings.Join(names, ",")
}

func parseKinds(names []string) (kinds Kind, err error) {
	if len(names) == 0 {
		return defaultKinds, nil
	}
	for _, name := range names {
		switch i := slices.Index(kindNames[:], name); {
		case i >= 0:
			kinds |= 1 << i
		case name == "default":
			kinds |= defaultKinds
		case name == "all":
			kinds |= AllKinds
		default:
			return 0, fmt.Errorf("-XX:EventKinds: no event is called %s; choose from default,all,%v", name, AllKinds)
		}
	}
	return kinds, nil
}

// Every line starts with these two fields, so a reader can tell its type before it parses it.
const (
	kindField   = `{"event":"`
	uptimeField = `","uptime":`
)

// startEventLog carries out -XX:EventLog. Nothing is buffered, so the file can be followed, and survives a crash.
func (l *Logs) startEventLog(s *Stream) error {
	if l.options.EventLog == "" {
		return nil
	}
	kinds, err := parseKinds(l.options.EventKinds)
	if err != nil {
		return err
	}
	f, err := l.create(s, "-XX:EventLog", l.options.EventLog)
	if err != nil {
		return err
	}
	var line []byte
	write := func(uptime time.Duration, e Event) {
		fields, _ := json.Marshal(e) // every event can be encoded
		line = fmt.Appendf(line[:0], "%s%v%s%d", kindField, e.Kind(), uptimeField, uptime)
		if len(fields) > len("{}") {
			line = append(line, ',')
		}
		line = append(append(line, fields[1:]...), '\n')
		f.Write(line)
	}
	write(0, Started{PID: os.Getpid(), Arch: runtime.GOARCH, NanoTime: s.origin})
	s.Subscribe(kinds, write)
	return nil
}

// ReadFile hands the events of a file written by -XX:EventLog to listen.
// It leaves out a last line that is not whole, as that of a VM that was killed may be.
func ReadFile(path string, listen Listener) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	lines := bufio.NewReader(f)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		uptime, e, err := parseLine(line)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, number, err)
		}
		listen(uptime, e)
	}
}

func parseLine(line []byte) (time.Duration, Event, error) {
	name, rest, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(kindField)), []byte(uptimeField))
	uptime, err := strconv.ParseInt(string(rest[:max(0, bytes.IndexAny(rest, ",}"))]), 10, 64)
	i := slices.Index(kindNames[:], string(name))
	if err != nil || i < 0 {
		return 0, nil, fmt.Errorf("not an event: %.40q", line)
	}
	e, err := [len(kindNames)]func([]byte) (Event, error){
		decode[CompileStarted], decode[CompileSkipped], decode[Inlining], decode[Assembly], decode[Installed],
		decode[MadeNotEntrant], decode[NotCompilable], decode[Deoptimization], decode[Collection], decode[ClassLoad],
		decode[CodeCacheFull], decode[CodeCacheSummary], decode[ClassUnload], decode[Started], decode[Output],
		decode[Code], decode[Graph], decode[Profile], decode[Samples],
	}[i](line)
	return time.Duration(uptime), e, err
}

func decode[E Event](line []byte) (Event, error) {
	var e E
	err := json.Unmarshal(line, &e)
	return e, err
}
