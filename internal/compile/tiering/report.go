package tiering

import (
	"fmt"
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/disasm"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
)

// graphBudget bounds the text of the graphs that no command asks for, since a large program would make gigabytes.
const graphBudget = 32 << 20

// graphListener returns the Task.Graphs of a compilation.
func (e *Engine) graphListener(code *codecache.Code, v *view) func(pass, graph string) {
	printing, logging := e.vm.Options.PrintIR, e.vm.Events.Wants(event.KindGraph)
	if !printing && !logging {
		return nil
	}
	directives := v.Directives(code.Method)
	printing = printing && directives.Print
	logging = logging && (directives.LogGraphs || !jit.Describe(code.Method).JDK && e.graphBytes.Load() < graphBudget)
	if !printing && !logging {
		return nil
	}
	last := ""
	return func(pass, graph string) {
		if printing {
			fmt.Fprintf(e.vm.Diagnostics, "after %s: %s\n", pass, graph)
		}
		if logging && graph != last {
			e.graphBytes.Add(int64(len(graph)))
			e.vm.Events.Emit(event.Graph{ID: code.ID, Pass: pass, Text: graph})
		}
		last = graph
	}
}

// checkOrigins returns the Code.Checks of a result. The trap of a check that was moved in front of
// a loop resumes at the loop, and that of a branch in the arm that was left out.
func checkOrigins(result *jit.Code) map[int]*jit.Origin {
	if result.Ranges == nil {
		return nil
	}
	checks := map[int]*jit.Origin{}
	for encoded := range result.Maps.All {
		site := encoded.Decode()
		after, _ := slices.BinarySearchFunc(result.Ranges, site.PC, func(r jit.Range, pc int) int { return r.Offset - pc })
		if after == 0 || result.Ranges[after-1].Origin == nil {
			continue
		}
		origin, reason := result.Ranges[after-1].Origin, site.Trap.Reason
		op := bytecode.Op(origin.Method.Code().Bytes[origin.BCI])
		if reason == jit.Predicate || reason == jit.ProfilePredicate || reason == jit.UnstableIf && op.IsIf() {
			checks[site.PC] = origin
		}
	}
	return checks
}

func (e *Engine) describeTrap(frame stack.Physical, site *jit.Site) event.Deoptimization {
	d := event.Deoptimization{Compilation: e.describe(frame.Code), Reason: site.Trap.Reason.String(), Action: site.Trap.Action.String(),
		PC: uintptr(frame.PC), RelativePC: uintptr(site.PC)}
	for m, bci := range frame.Site().Frames {
		d.Frames = append(d.Frames, jit.DescribeFrame(m, bci))
	}
	d.Check = d.Frames[0]
	if frame.Code.Checks[site.PC] != nil {
		origin := frame.Code.Checks[site.PC]
		d.Check = jit.DescribeFrame(origin.Method, origin.BCI)
	}
	return d
}

// A placeTable fills the methods and the places of an event.
type placeTable struct {
	code    *event.Code
	methods []*class.Method
	places  map[event.Place]int
}

func (t *placeTable) add(m *class.Method, bci, caller int) int {
	place := event.Place{Method: slices.Index(t.methods, m), BCI: bci, Line: jit.LineAt(m, bci), Caller: caller}
	if place.Method < 0 {
		place.Method, t.methods, t.code.Methods = len(t.methods), append(t.methods, m), append(t.code.Methods, jit.Describe(m))
	}
	i, ok := t.places[place]
	if !ok {
		i = len(t.code.Places)
		t.places[place], t.code.Places = i, append(t.code.Places, place)
	}
	return i
}

func (t *placeTable) addOrigin(o *jit.Origin) int {
	if o == nil {
		return event.NoPlace
	}
	return t.add(o.Method, o.BCI, t.addOrigin(o.Caller))
}

// reportCode emits the machine code of a compilation whose view is still open.
func (e *Engine) reportCode(t *rt.Thread, about event.Compilation, result *jit.Code, checks map[int]*jit.Origin, v *view) {
	code := event.Code{Compilation: about, Bytes: slices.Clone(result.Bytes), Assumptions: v.assumptions()}
	table := placeTable{code: &code, places: map[event.Place]int{}}
	t.Blocking(func() {
		for _, r := range result.Ranges {
			if place := table.addOrigin(r.Origin); len(code.Ranges) == 0 || code.Ranges[len(code.Ranges)-1].Place != place {
				code.Ranges = append(code.Ranges, event.Mark{Offset: r.Offset, Place: place})
			}
		}
		for encoded := range result.Maps.All {
			site := encoded.Decode()
			mark := event.Mark{Offset: site.PC, Place: event.NoPlace}
			for _, scope := range site.Scopes {
				mark.Place = table.add(scope.Method, scope.BCI, mark.Place)
			}
			if origin := checks[site.PC]; origin != nil {
				mark.Place = table.addOrigin(origin)
			}
			if site.Trap.Reason != jit.NoTrap {
				mark.Trap = site.Trap.Reason.String()
			}
			code.Sites = append(code.Sites, mark)
		}
		e.vm.Events.Emit(code)
	})
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, m := range table.methods {
		e.recordOf(m) // so that its profile is reported, even if it only ever runs inlined
	}
}

// assumptions puts the view's bets into words.
func (v *view) assumptions() (list []string) {
	for _, bet := range v.classBets {
		receiver := event.Dotted(bet.receiver.LogName())
		if bet.call != nil {
			list = append(list, fmt.Sprintf("%s has one implementation in %s and its subtypes", classfile.ToUTF8(bet.call.Name), receiver))
		} else {
			list = append(list, "all instances of "+receiver+" have one class")
		}
	}
	if len(v.siteBets) > 0 {
		list = append(list, "call sites keep their targets")
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// ReportProfiles emits the profile of each method that has been warm. The VM has halted.
func (e *Engine) ReportProfiles() {
	if e.vm.Events.Wants(event.KindProfile) {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.reportProfiles(func(*class.Class) bool { return true })
	}
}

func (e *Engine) reportProfiles(of func(*class.Class) bool) {
	if !e.vm.Events.Wants(event.KindProfile) {
		return
	}
	rules := e.rules
	rules.ClassAt = e.vm.Classes.LiveClassAt
	for m := range e.methods {
		if m.Code() != nil && of(m.Class) {
			e.vm.Events.Emit(describeProfile(m, e.profiles.Freeze(m, &rules)))
		}
	}
}

func describeProfile(m *class.Method, seen jit.Profile) event.Profile {
	counts := profile.CountsOf(m)
	p := event.Profile{Method: jit.Describe(m), Calls: counts.Calls, Loops: counts.Loops}
	for code, bci := m.Code().Bytes, 0; bci < len(code); {
		in := bytecode.Decode(code, bci)
		line := event.Instruction{BCI: bci, Line: jit.LineAt(m, bci), Text: disasm.Bytecode(code, in, m.Pool())}
		switch {
		case in.Op.IsIf():
			branch := seen.Branch(bci)
			line.Counts = []uint32{branch.Taken, branch.NotTaken}
		case in.Op.IsSwitch():
			line.Counts = seen.Switch(bci)
		default:
			types := seen.Types(bci)
			line.Others, line.Nulls = types.Other, types.Nulls
			for i, c := range types.Class {
				if c != nil {
					line.Receivers = append(line.Receivers, event.Receiver{Class: c.LogName(), Count: types.Count[i]})
				}
			}
		}
		p.Instructions, bci = append(p.Instructions, line), in.Next
	}
	return p
}
