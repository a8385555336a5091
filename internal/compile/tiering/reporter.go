package tiering

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/disasm"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/rt"
)

// A reporter emits the bulky events, which tools such as moka explain read: graphs, machine code and profiles.
type reporter struct {
	vm      *rt.VM
	methods *methodTable

	graphBytes atomic.Int64 // how much has gone into events
}

// graphBudget bounds the text of the graphs that no command asks for, since a large program would make gigabytes.
const graphBudget = 32 << 20

// graphListener returns the Task.Graphs of a compilation.
func (r *reporter) graphListener(c *compilation) func(pass, graph string) {
	printing, logging := r.vm.Options.PrintIR, r.vm.Events.Wants(event.KindGraph)
	if !printing && !logging {
		return nil
	}
	m := c.code.Method
	directives := c.view.Directives(m)
	printing = printing && directives.Print
	if logging && !directives.LogGraphs {
		logging = !jit.Describe(m).JDK && r.graphBytes.Load() < graphBudget
	}
	if !printing && !logging {
		return nil
	}
	last := ""
	return func(pass, graph string) {
		if printing {
			fmt.Fprintf(r.vm.Diagnostics, "after %s: %s\n", pass, graph)
		}
		if logging && graph != last {
			r.graphBytes.Add(int64(len(graph)))
			r.vm.Events.Emit(event.Graph{ID: c.code.ID, Pass: pass, Text: graph})
		}
		last = graph
	}
}

// machineCode emits the code of a compilation whose view is still open. The thread is in the Java state.
func (r *reporter) machineCode(t *rt.Thread, c *compilation, arch jit.Arch) {
	events := r.vm.Events
	if events.Wants(event.KindAssembly) && (r.vm.Options.PrintAssembly || c.view.Directives(c.code.Method).Print) {
		t.Await(func() {
			listing := disasm.Listing(arch, c.result)
			events.Emit(event.Assembly{Compilation: c.log.about, Start: uintptr(c.code.Start), Listing: listing})
		})
	}
	if !events.Wants(event.KindCode) {
		return
	}
	b := codeEventBuilder{placeNumbers: map[event.Place]int{}}
	b.code = event.Code{
		Compilation: c.log.about,
		Bytes:       slices.Clone(c.result.Bytes),
		Assumptions: describeDependencies(&c.view.assumed),
	}
	t.Await(func() {
		b.addRanges(c.result.Ranges)
		b.addSites(&c.result.Maps, c.code.Checks)
		events.Emit(b.code)
	})
	for _, m := range b.methods {
		r.methods.record(m) // so that its profile is reported, even if it only ever runs inlined
	}
}

// A codeEventBuilder ties machine code to the places in the bytecode that it comes from.
type codeEventBuilder struct {
	code         event.Code
	methods      []*class.Method // those of code.Methods
	placeNumbers map[event.Place]int
}

func (b *codeEventBuilder) addRanges(ranges []jit.Range) {
	for _, r := range ranges {
		place := b.placeOf(r.Origin)
		last := len(b.code.Ranges) - 1
		if last < 0 || b.code.Ranges[last].Place != place {
			b.code.Ranges = append(b.code.Ranges, event.Mark{Offset: r.Offset, Place: place})
		}
	}
}

func (b *codeEventBuilder) addSites(sites *jit.Maps, checks map[int]*jit.Origin) {
	for encoded := range sites.All {
		site := encoded.Decode()
		mark := event.Mark{Offset: site.PC, Place: event.NoPlace}
		for _, scope := range site.Scopes {
			mark.Place = b.place(scope.Method, scope.BCI, mark.Place)
		}
		if origin := checks[site.PC]; origin != nil {
			mark.Place = b.placeOf(origin)
		}
		if site.Trap.Reason != jit.NoTrap {
			mark.Trap = site.Trap.Reason.String()
		}
		b.code.Sites = append(b.code.Sites, mark)
	}
}

func (b *codeEventBuilder) placeOf(o *jit.Origin) int {
	if o == nil {
		return event.NoPlace
	}
	return b.place(o.Method, o.BCI, b.placeOf(o.Caller))
}

// place returns the number of a place, which it adds to the event if it is new.
func (b *codeEventBuilder) place(m *class.Method, bci, caller int) int {
	place := event.Place{Method: b.methodNumber(m), BCI: bci, Line: jit.LineAt(m, bci), Caller: caller}
	number, known := b.placeNumbers[place]
	if !known {
		number = len(b.code.Places)
		b.placeNumbers[place] = number
		b.code.Places = append(b.code.Places, place)
	}
	return number
}

func (b *codeEventBuilder) methodNumber(m *class.Method) int {
	if number := slices.Index(b.methods, m); number >= 0 {
		return number
	}
	b.methods = append(b.methods, m)
	b.code.Methods = append(b.code.Methods, jit.Describe(m))
	return len(b.methods) - 1
}

// describeDependencies puts them into words.
func describeDependencies(assumed *dependencies) (list []string) {
	for _, d := range assumed.classes {
		receiver := event.Dotted(d.receiver.LogName())
		if d.call == nil {
			list = append(list, "all instances of "+receiver+" have one class")
			continue
		}
		name := classfile.ToUTF8(d.call.Name)
		list = append(list, fmt.Sprintf("%s has one implementation in %s and its subtypes", name, receiver))
	}
	if len(assumed.callSites) > 0 {
		list = append(list, "call sites keep their targets")
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// profiles emits those of the selected classes' methods that have been warm. The world is stopped or halted.
func (r *reporter) profiles(selected func(*class.Class) bool) {
	if !r.vm.Events.Wants(event.KindProfile) {
		return
	}
	rules := r.methods.profileRules(r.vm.Classes.LiveClassAt)
	for _, m := range r.methods.methodsOf(selected) {
		if m.Code() != nil {
			r.vm.Events.Emit(describeProfile(m, r.methods.profiles.Freeze(m, &rules)))
		}
	}
}

func describeProfile(m *class.Method, seen jit.Profile) event.Profile {
	counts := profile.CountsOf(m)
	p := event.Profile{Method: jit.Describe(m), Calls: counts.Calls, Loops: counts.Loops}
	code := m.Code().Bytes
	for bci := 0; bci < len(code); {
		in := bytecode.Decode(code, bci)
		p.Instructions = append(p.Instructions, describeInstruction(m, in, seen))
		bci = in.Next
	}
	return p
}

func describeInstruction(m *class.Method, in bytecode.Instruction, seen jit.Profile) event.Instruction {
	text := disasm.Bytecode(m.Code().Bytes, in, m.Pool())
	line := event.Instruction{BCI: in.BCI, Line: jit.LineAt(m, in.BCI), Text: text}
	switch {
	case in.Op.IsIf():
		branch := seen.Branch(in.BCI)
		line.Counts = []uint32{branch.Taken, branch.NotTaken}
	case in.Op.IsSwitch():
		line.Counts = seen.Switch(in.BCI)
	default:
		types := seen.Types(in.BCI)
		line.Others, line.Nulls = types.Other, types.Nulls
		for i, c := range types.Class {
			if c != nil {
				line.Receivers = append(line.Receivers, event.Receiver{Class: c.LogName(), Count: types.Count[i]})
			}
		}
	}
	return line
}
