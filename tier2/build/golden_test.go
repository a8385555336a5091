package build

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/ssa/ssatest"
)

var update = flag.Bool("update", false, "rewrite what the golden tests want")

// TestGolden builds graphs from bytecode. An archive in testdata holds classes, as Java source (*.java) or
// for the assembler (*.jasm), and cases. The classes of all archives share one package. A case is a script,
// followed by a file "want" with the inlining log, the dependencies and the graph. The script's commands:
//
//	compile C.m           the method to compile
//	osr SITE              enter at the target of that branch
//	flags -XX:...         the VM's options
//	profiled              every method has a mature profile of 1000 calls
//	branch SITE 10 990    how often an if was taken, and not taken
//	switch SITE 0 500 500 how often a switch took its default, and each case
//	types SITE A=9 B=1    the classes that a call or a cast saw; also other=N and null=N
//	threw SITE            an exception has been raised there
//	unloaded C            no reference to the class resolves, and CHA does not see it
//	compiled C.m 3000     the size of a method's level 4 code
//	fail null_check       build the graph, and let each of its traps with that reason fire
//	show log              want no graph; "show refusals" wants only the distinct reasons not to inline
//
// A SITE such as C.m/if is the method's first instruction whose mnemonic starts with "if", and C.m/if/2 the second.
//
// No case inlines code of the JDK, so the results do not depend on its release.
func TestGolden(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	var archives []*txtar.Archive
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		archives = append(archives, archive)
	}
	classes := loadClasses(t, archives)
	builder := new(Builder) // shared, as in a compiler thread
	for i, archive := range archives {
		topic := strings.TrimSuffix(filepath.Base(paths[i]), ".txtar")
		for j, file := range archive.Files {
			if file.Name == "want" || isClassSource(file) {
				continue
			}
			t.Run(topic+"/"+file.Name, func(t *testing.T) {
				if j+1 == len(archive.Files) || archive.Files[j+1].Name != "want" {
					t.Fatal(`the case needs a file "want" after it`)
				}
				want := &archive.Files[j+1]
				got := runScript(t, builder, classes, string(file.Data))
				if *update {
					want.Data = []byte(got)
				}
				if diff := cmp.Diff(string(want.Data), got); diff != "" {
					t.Errorf("-want +got:\n%s", diff)
				}
			})
		}
		if *update {
			if err := os.WriteFile(paths[i], txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// script is a case that is being run.
type script struct {
	*testing.T
	builder *Builder
	view    *testView
	task    jit.Task
	show    string
}

func runScript(t *testing.T, builder *Builder, classes *class.Registry, text string) string {
	s := &script{T: t, builder: builder, view: newView(classes), show: "graph"}
	s.task = jit.Task{Level: 4, OSR: jit.NoOSR, Options: s.view.options, View: s.view, TraceInlining: true}
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			s.command(words[0], words[1:])
		}
	}
	return s.result()
}

func (s *script) command(name string, args []string) {
	v := s.view
	switch name {
	case "compile":
		s.task.Method = s.method(args[0])
	case "osr":
		_, branch := s.instruction(args[0])
		s.task.OSR = branch.Operand
	case "flags":
		options, err := flags.Parse(args)
		if err != nil {
			s.Fatal(err)
		}
		*v.options = *options
	case "profiled":
		v.mature = true
	case "branch", "switch":
		at := s.site(args[0])
		for _, count := range args[1:] {
			v.counts[at] = append(v.counts[at], s.number(count))
		}
	case "types":
		v.types[s.site(args[0])] = s.types(args[1:])
	case "threw":
		v.threw[s.site(args[0])] = true
	case "unloaded":
		v.unloaded[s.class(args[0])] = true
	case "compiled":
		v.codeSizes[s.method(args[0])] = int(s.number(args[1]))
	case "fail":
		s.failTraps(args[0])
	case "show":
		s.show = args[0]
	default:
		s.Fatalf("unknown command %q", name)
	}
}

func (s *script) number(text string) uint32 {
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		s.Fatal(err)
	}
	return uint32(n)
}

func (s *script) class(name string) *class.Class {
	c := s.view.classes.Boot.Find(name)
	if c == nil {
		s.Fatalf("no class %s", name)
	}
	return c
}

func (s *script) method(path string) *class.Method {
	className, name, _ := strings.Cut(path, ".")
	methods := s.class(className).Methods
	for i := range methods {
		if methods[i].Name == name {
			return &methods[i]
		}
	}
	s.Fatalf("no method %s", path)
	return nil
}

// instruction returns what a SITE names.
func (s *script) instruction(text string) (*class.Method, bytecode.Instruction) {
	parts := append(strings.Split(text, "/"), "1")
	m, prefix, remaining := s.method(parts[0]), parts[1], s.number(parts[2])
	code := m.Code().Bytes
	for bci := 0; bci < len(code); {
		in := bytecode.Decode(code, bci)
		if strings.HasPrefix(in.Op.String(), prefix) {
			remaining--
			if remaining == 0 {
				return m, in
			}
		}
		bci = in.Next
	}
	s.Fatalf("no instruction %s", text)
	return nil, bytecode.Instruction{}
}

func (s *script) site(text string) site {
	m, in := s.instruction(text)
	return site{m, in.BCI}
}

func (s *script) types(rows []string) (seen jit.Types) {
	for _, row := range rows {
		name, count, _ := strings.Cut(row, "=")
		switch name {
		case "other":
			seen.Other = s.number(count)
		case "null":
			seen.Nulls = s.number(count)
		default:
			free := slices.Index(seen.Class[:], nil)
			seen.Class[free], seen.Count[free] = s.class(name), s.number(count)
		}
	}
	return seen
}

// build returns a graph that has passed the checks of VerifyIR.
func (s *script) build() (*ssa.Func, []event.CallSite, error) {
	s.view.dependencies = nil
	f := new(ssa.Func)
	log, err := s.builder.Build(f, &s.task)
	if err != nil {
		return nil, nil, err
	}
	f.Clean()
	for _, check := range []func(*ssa.Func) error{ssa.Check, ssa.CheckNullTests} {
		if err := check(f); err != nil {
			s.Fatal(err)
		}
	}
	return f, log, nil
}

// failTraps notes the traps of the current graph that have a reason in the profile, as deoptimization does.
func (s *script) failTraps(reason string) {
	f, _, err := s.build()
	if err != nil {
		s.Fatal(err)
	}
	known := len(s.view.trapped)
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Trap.Reason != jit.NoTrap && strings.HasPrefix(v.Trap.Reason.String(), reason) {
				frame := v.State.Frame
				s.view.trapped[trap{site{frame.Method, int(frame.BCI)}, v.Trap.Reason}] = true
			}
		}
	}
	if len(s.view.trapped) == known {
		s.Fatalf("the graph has no new trap for %s:\n%v", reason, f)
	}
}

func (s *script) result() string {
	f, log, err := s.build()
	if err != nil {
		return fmt.Sprintf("refused: %v\n", err)
	}
	var lines []string
	for _, call := range log {
		if s.show != "refusals" {
			lines = append(lines, logLine(call))
		} else if line := call.Reason + "\n"; !call.Inlined && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	lines = append(lines, s.view.dependencies...)
	if s.show == "graph" {
		lines = append(lines, nameHelpers(ssatest.Print(f)))
	}
	return strings.Join(lines, "")
}

// nameHelpers replaces the numbers of helpers in a graph's text, which change when one is added, by names.
func nameHelpers(graph string) string {
	for helper, name := range map[layout.Helper]string{
		layout.HelperLink:              "Link",
		layout.HelperNewArray:          "NewArray",
		layout.HelperThrowArrayStore:   "ThrowArrayStore",
		layout.HelperThrowClassCast:    "ThrowClassCast",
		layout.HelperThrowDivideByZero: "ThrowDivideByZero",
		layout.HelperThrowIndex:        "ThrowIndex",
		layout.HelperThrowNullPointer:  "ThrowNullPointer",
		layout.HelperUnlockTop:         "UnlockTop",
	} {
		call := regexp.MustCompile(fmt.Sprintf(`(Helper|Leaf)(.*) aux=%d\b`, helper))
		graph = call.ReplaceAllString(graph, "$1 "+name+"$2")
	}
	return graph
}

func logLine(call event.CallSite) string {
	verdict := "not inlined"
	if call.Inlined {
		verdict = "inlined"
	}
	indent := strings.Repeat("  ", call.Depth)
	callee := call.Callee.Class + "." + call.Callee.Name
	line := fmt.Sprintf("%s@%d %s %s: %s", indent, call.BCI, callee, verdict, call.Reason)
	if call.Receiver != "" {
		line += fmt.Sprintf(", for %s in %d of %d calls", call.Receiver, call.Count, call.Total)
	}
	return line + "\n"
}
