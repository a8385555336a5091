package mutate

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/vm"
)

var (
	first   = flag.Int("seed", 0, "the seed of the first mutant")
	mutants = flag.Int("mutants", 400, "how many mutants to try")
	keep    = flag.String("keep", "", "a folder in which to leave the mutants that fail")
)

// families are the JDK's classes that are mutated, with their nested classes. They can reach no file and no raw memory.
const families = `java/(util/(AbstractList|ArrayList|LinkedList|ArrayDeque|PriorityQueue|Vector|Hashtable|TreeMap|` +
	`HashMap|LinkedHashMap|BitSet|StringTokenizer|DualPivotQuicksort|TimSort|Collections|` +
	`concurrent/(CopyOnWriteArrayList|ArrayBlockingQueue|LinkedBlockingDeque))|` +
	`math/(BigInteger|MutableBigInteger|SignedMutableBigInteger|BitSieve|BigDecimal|MathContext)|` +
	`lang/FdLibm|io/(StreamTokenizer|CharArrayReader))`

// corpus holds the families' class files, moved from package java to mava so that any loader may define them.
type corpus struct {
	names []string
	files map[string][]byte
	draw  [][]byte // a larger file is in it more often
}

func loadCorpus(t *testing.T) *corpus {
	image, c := javatest.Image(t), &corpus{files: map[string][]byte{}}
	mention := regexp.MustCompile(families + `(\$[\w$]+)?\b`)
	pending := strings.Fields(`java/util/ArrayList java/util/LinkedList java/util/ArrayDeque java/util/PriorityQueue
		java/util/Vector java/util/Hashtable java/util/TreeMap java/util/LinkedHashMap java/util/BitSet
		java/util/StringTokenizer java/util/DualPivotQuicksort java/util/TimSort java/util/Collections
		java/util/concurrent/CopyOnWriteArrayList java/util/concurrent/ArrayBlockingQueue
		java/util/concurrent/LinkedBlockingDeque
		java/math/BigDecimal java/lang/FdLibm java/io/StreamTokenizer java/io/CharArrayReader`)
	for i := 0; i < len(pending); i++ {
		original, err := image.Class("java.base", pending[i])
		if err != nil {
			t.Fatal(err)
		}
		file := mention.ReplaceAllFunc(original, func(name []byte) []byte {
			if !slices.Contains(pending, string(name)) {
				pending = append(pending, string(name))
			}
			return append([]byte("m"), name[1:]...)
		})
		file = bytes.ReplaceAll(file, []byte("identityHashCode"), []byte("noSuchMethodHere")) // it differs between VMs
		name := "m" + pending[i][1:]
		c.names, c.files[name] = append(c.names, name), file
		parsed, _ := classfile.Parse(file)
		size := 0
		for _, m := range parsed.Methods {
			_, _, code := m.CodeOutline()
			size += len(code)
		}
		c.draw = append(c.draw, slices.Repeat([][]byte{file}, min(size/150, 25))...)
	}
	return c
}

func (c *corpus) mutant(seed int) Mutant {
	for r := rand.New(rand.NewPCG(uint64(seed), 0)); ; {
		if m, ok := New(c.draw[r.IntN(len(c.draw))], r); ok {
			return m
		}
	}
}

func (m Mutant) fail(t *testing.T, seed int, format string, args ...any) {
	t.Errorf("-seed %d, %s.%s: %s", seed, m.Class, m.Method, fmt.Sprintf(format, args...))
	if *keep != "" {
		if err := os.WriteFile(filepath.Join(*keep, fmt.Sprint(seed, ".class")), m.Bytes, 0o666); err != nil {
			t.Error(err)
		}
	}
}

// A subject is a VM that runs the driver, and is replaced when a mutant has spoilt it.
type subject struct {
	t       *testing.T
	corpus  *corpus
	options []string
	vm      *vm.VM
	output  bytes.Buffer
}

func (s *subject) start() {
	if s.vm != nil {
		s.vm.Close()
	}
	s.output.Reset()
	var err error
	options := []string{"-Xrs", "-Xss256k", "-XX:ErrorFile=/dev/stderr", "-Djdk.reflect.useNativeAccessorOnly=true"}
	s.vm, err = vm.New(s.t.Context(), vm.Config{
		ClassPath:     []string{javatest.Compile(s.t, "testdata")},
		MaxHeap:       48 << 20,
		Stderr:        &s.output,
		HandleSignals: true,
		Options:       append(options, s.options...),
	})
	for i := 0; i < len(s.corpus.names) && err == nil; i++ {
		_, err = s.vm.CallStatic(s.t.Context(), "Driver", "add", s.corpus.names[i], s.corpus.files[s.corpus.names[i]])
	}
	if err != nil {
		s.t.Fatal(err)
	}
}

// The outcomes of try that are not the driver's own.
const (
	endless = "endless"
	crashed = "crashed"
)

// try returns the verdict on a mutant and, if it links, the outcomes of its calls.
func (s *subject) try(m Mutant, seed int, patience time.Duration) (verdict, outcomes string) {
	loaded, err := s.vm.CallStatic(s.t.Context(), "Driver", "load", m.Class, m.Bytes)
	verdict = classOf(loaded)
	if verdict == "linked" {
		ctx, end := s.limit(patience)
		var result any
		result, err = s.vm.CallStatic(ctx, "Driver", "run", m.Method)
		outcomes, _ = result.(string)
		late := ctx.Err() != nil
		closed := end()
		forked, spoilt := s.vm.CallStatic(s.t.Context(), "Driver", "hasForked")
		if _, exited := errors.AsType[*vm.ExitError](spoilt); exited {
			err = spoilt
		} else if closed || forked != false {
			s.start()
			return verdict, endless
		} else if late {
			return verdict, endless
		}
	}
	exception, _ := errors.AsType[*vm.Exception](err)
	switch {
	case verdict == "linked" && exception != nil && exhausts(exception.Error()):
		return verdict, endless
	case err != nil:
		m.fail(s.t, seed, "with %q: %v\n%s", s.options, err, &s.output)
		s.start()
		return crashed, crashed
	}
	return verdict, outcomes
}

// limit returns a context that ends once the process has used that much processor time, which a busy machine
// does not change. If the call still goes on, as in a class initialiser, it closes the VM; end reports that.
func (s *subject) limit(patience time.Duration) (_ context.Context, end func() (closed bool)) {
	used := func() time.Duration {
		var now unix.Timespec
		unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now)
		return time.Duration(now.Nano())
	}
	ctx, cancel := context.WithCancel(vm.Aborting(s.t.Context()))
	start, done, closed := used(), make(chan struct{}), make(chan bool)
	go func() {
		for {
			select {
			case <-done:
				closed <- false
				return
			case <-time.After(patience / 2):
			}
			if spent := used() - start; spent > patience+time.Second {
				s.vm.Close()
				closed <- true
				return
			} else if spent > patience {
				cancel()
			}
		}
	}()
	return ctx, func() bool {
		defer cancel()
		close(done)
		return <-closed
	}
}

func classOf(verdict any) string {
	class, _, _ := strings.Cut(fmt.Sprint(verdict), ":")
	return class
}

func exhausts(outcomes string) bool {
	return strings.Contains(outcomes, "StackOverflowError") || strings.Contains(outcomes, "OutOfMemoryError")
}

// TestMutants loads each mutant, and runs those that verify, interpreted and compiled. The outcomes must agree.
func TestMutants(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", javatest.Cache())
	c := loadCorpus(t)
	// The first calls of a mutant are interpreted, the next are of level 3 and the last of level 4.
	interpreted := &subject{t: t, corpus: c, options: []string{"-XX:CompileCommand=exclude,mava*::*"}}
	compiled := &subject{t: t, corpus: c, options: strings.Fields(`-Xbatch -XX:+VerifyIR -XX:+AbortVMOnCompilationFailure
		-XX:Tier0InvokeNotifyFreqLog=2 -XX:Tier3InvokeNotifyFreqLog=2
		-XX:CompileCommand=CompileThresholdScaling,mava*::*,0.002`)}
	for _, s := range []*subject{interpreted, compiled} {
		s.start()
		defer func() { s.vm.Close() }()
	}
	const patience = 12 * time.Millisecond
	counts := map[string]int{}
	for seed := *first; seed < *first+*mutants; seed++ {
		m := c.mutant(seed)
		verdict, want := interpreted.try(m, seed, patience)
		counts[verdict]++
		if verdict != "linked" {
			continue
		}
		allowed := 20 * patience // for the compilers
		if want == endless {
			allowed = patience
		}
		_, got := compiled.try(m, seed, allowed)
		if want == endless || got == endless || exhausts(want+got) {
			counts["linked, and ran out of time or memory"]++
		} else if got != want && got != crashed {
			if _, again := interpreted.try(m, seed, 10*patience); again == want { // else it depends on an identity hash
				m.fail(t, seed, "interpreted:\n%s\ncompiled:\n%s", want, got)
			}
		}
	}
	stats, err := compiled.vm.Stats(t.Context())
	t.Logf("%v; %+v", counts, stats)
	if err != nil || *mutants >= 100 && counts["linked"] < *mutants/4 {
		t.Errorf("too few mutants link (%v)", err)
	}
}

// TestVerdicts requires HotSpot's verdict on whether each mutant links. The class of error may seldom differ,
// since a file with several faults gets that of the one which is found first.
func TestVerdicts(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", javatest.Cache())
	c := loadCorpus(t)
	var batch []byte
	add := func(isMutant byte, name string, file []byte) {
		batch = append(binary.BigEndian.AppendUint16(append(batch, isMutant), uint16(len(name))), name...)
		batch = append(binary.BigEndian.AppendUint32(batch, uint32(len(file))), file...)
	}
	for _, name := range c.names {
		add(0, name, c.files[name])
	}
	for i := range *mutants {
		m := c.mutant(*first + i)
		add(1, m.Class, m.Bytes)
	}
	classes := javatest.Compile(t, "testdata")
	java := javatest.Tool(t, "java")
	hotSpot := exec.Command(java, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", classes, "Driver")
	hotSpot.Stdin = bytes.NewReader(batch)
	out, err := hotSpot.CombinedOutput()
	verdicts := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(verdicts) != *mutants {
		t.Fatalf("HotSpot: %v\n%s", err, out[max(0, len(out)-2000):])
	}
	s := &subject{t: t, corpus: c}
	s.start()
	defer s.vm.Close()
	otherError := 0
	for i, want := range verdicts {
		m := c.mutant(*first + i)
		switch got, err := s.vm.CallStatic(t.Context(), "Driver", "load", m.Class, m.Bytes); {
		case err != nil || (got == "linked") != (want == "linked"):
			m.fail(t, *first+i, "got %v (%v), and HotSpot says %s", got, err, want)
		case classOf(got) != classOf(want):
			otherError++
			t.Logf("-seed %d: got %v, and HotSpot says %s", *first+i, got, want)
		}
	}
	if otherError > 1+*mutants/200 {
		t.Errorf("%d mutants get another class of error", otherError)
	}
}
