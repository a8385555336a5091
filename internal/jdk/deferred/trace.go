package deferred

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// The trace learns what each initialiser depends on by watching the template run. An instruction that reads a setting
// or needs a class is kept unlinked, so that the interpreter reports it every time. The report is charged to the
// innermost initialiser that is running: a setting becomes a premise of it, and a class one that it uses. What the
// Rules do not account for is a fault, and no snapshot is written if there is any.

// An instruction is one that the trace keeps unlinked, so that it sees it each time that it runs.
type instruction struct {
	method *class.Method
	bci    int
}

// An initializer is what the trace knows of one that has run in the warm-up.
type initializer struct {
	class    *class.Class
	uses     map[*class.Class]bool
	premises map[string]premise // by the name of the property or the field
}

type phase uint8

const (
	booting phase = iota
	warmingUp
	finishing // each run repeats the code, but not the initialisers that it brings about
)

// Trace watches a template VM, whose only thread interprets. It is an rt.Tracer.
type Trace struct {
	rules         Rules
	unlinked      map[instruction]*class.Class // with the class that each needs, if any
	phase         phase
	readByBooting map[string]bool // the names of properties
	running       []*initializer  // the innermost last
	initializers  map[*class.Class]*initializer
	fingerprints  map[*class.Field]uint64
	faults        map[string]bool
}

// StartTrace traces a template that is about to boot.
func StartTrace(vm *rt.VM, rules Rules) *Trace {
	trace := &Trace{
		rules:         rules,
		unlinked:      map[instruction]*class.Class{},
		initializers:  map[*class.Class]*initializer{},
		fingerprints:  map[*class.Field]uint64{},
		readByBooting: map[string]bool{},
		faults:        map[string]bool{},
	}
	vm.Tracer = trace
	return trace
}

// WarmUp traces run, once the VM has come as far as a cold start does before main. It returns all that the rules do
// not account for.
func (trace *Trace) WarmUp(t *rt.Thread, run func()) error {
	booted := t.Handle(*systemProperties(t))
	defer booted.Release()
	trace.hideOptions(t)
	for c := range t.VM.Classes.Classes {
		if c.IsInitialized() {
			trace.takeFingerprints(t, c)
		}
	}
	trace.phase = warmingUp
	run()
	trace.phase = finishing
	trace.audit(t)
	if !t.Failed() {
		trace.completePremises(t)
	}
	t.Mem.StoreRef(t.Static(binding.SystemPropertyTable), booted.Ref())
	return trace.err()
}

func (trace *Trace) err() error {
	var faults []error
	for _, fault := range slices.Sorted(maps.Keys(trace.faults)) {
		faults = append(faults, errors.New(fault))
	}
	return errors.Join(faults...)
}

func systemProperties(t *rt.Thread) *layout.Ref { return t.Static(binding.SystemPropertyTable).Ref() }

// hideOptions replaces the system properties by a copy, without those of the options that booting has not read. One may
// name a class of the program's, or ask for output. So the warm-up is the same for all, and such a premise never holds.
func (trace *Trace) hideOptions(t *rt.Thread) {
	copied := t.CallMethod(binding.PropertiesClone, layout.RefValue(*systemProperties(t)))
	t.Mem.StoreRef(t.Static(binding.SystemPropertyTable), copied.Ref())
	for _, p := range t.VM.Options.Properties {
		if !trace.readByBooting[p.Key] {
			name := layout.RefValue(t.NewString(p.Key))
			t.CallMethod(binding.PropertiesRemove, layout.RefValue(*systemProperties(t)), name)
		}
	}
}

func (trace *Trace) fault(format string, args ...any) {
	trace.faults[fmt.Sprintf(format, args...)] = true
}

// innermost returns the initialiser that is running, or nil.
func (trace *Trace) innermost() *initializer {
	if len(trace.running) == 0 {
		return nil
	}
	return trace.running[len(trace.running)-1]
}

// Initializing begins the record of c's initialiser.
func (trace *Trace) Initializing(t *rt.Thread, c *class.Class) {
	if trace.phase == booting || !c.Loader.IsPrivileged() {
		return
	}
	record := &initializer{class: c, uses: map[*class.Class]bool{}, premises: map[string]premise{}}
	trace.initializers[c] = record
	trace.running = append(trace.running, record)
	if !c.IsInterface() {
		trace.Using(c.Super)
	}
	for _, name := range trace.rules.CachesRelyOn(c) {
		trace.Using(t.BootClass(name))
	}
}

// Initialized ends it.
func (trace *Trace) Initialized(t *rt.Thread, c *class.Class) {
	if trace.initializers[c] != nil {
		trace.running = trace.running[:len(trace.running)-1]
		trace.takeFingerprints(t, c)
	}
}

// Using records that c would be initialised now, if it were not yet.
func (trace *Trace) Using(c *class.Class) {
	if record := trace.innermost(); record != nil && !trace.rules.StandsAlone(c) {
		record.uses[c] = true
	}
}

// Watches records an instruction that is about to run, and reports whether it must stay unlinked.
func (trace *Trace) Watches(t *rt.Thread, m *class.Method, in bytecode.Instruction, target class.Target) bool {
	f := target.Field
	switch {
	case in.Op == bytecode.Getfield && f.Is(binding.PropertiesMap):
		trace.readsProperties(t, m)
	case in.Op == bytecode.Getstatic && f.Is(binding.VMSavedProps):
		trace.readsBootProperties(t, m)
	case in.Op == bytecode.Getstatic && (!f.IsFinal() || f.Class.Name == binding.System || trace.rules.IsPerRun(f)):
		trace.readsVariable(f)
	case target.Needs == nil:
		return false
	}
	trace.unlinked[instruction{m, in.BCI}] = target.Needs
	return true
}

// argument returns an argument of the method that t is interpreting. No argument before it is a long or a double.
func argument(t *rt.Thread, index int) layout.Ref {
	return rt.Args(t.Block.Anchor.Addr().Frame().Locals).Ref(index)
}

// readsProperties records that m is about to get at the contents of a Properties, as all its methods do by one field.
func (trace *Trace) readsProperties(t *rt.Thread, m *class.Method) {
	receiver := *t.Block.Anchor.Addr().Frame().SP.Ref()
	if receiver != *systemProperties(t) {
		return
	}
	if m.Name != binding.PropertiesGetPropertyName {
		if trace.phase == warmingUp {
			trace.fault("the warm-up calls %v on the system properties", m)
		}
		return
	}
	name := t.GoString(argument(t, 1))
	switch record := trace.innermost(); {
	case trace.phase == booting:
		trace.readByBooting[name] = true
		trace.checkBootProperty(name)
	case trace.rules.IsReadLazily(name), record == nil && trace.phase == finishing:
	case record == nil:
		trace.fault("the warm-up reads the property %s outside an initialiser", name)
	case trace.phase == finishing:
		trace.fault("the initialiser of %v reads the property %s, and would run before main", record.class, name)
	default:
		record.premises[name] = premise{isProperty: 1}
	}
}

// readsBootProperties records that m is about to read the JDK's private copy of the properties that it booted with.
func (trace *Trace) readsBootProperties(t *rt.Thread, m *class.Method) {
	if m.Name == binding.VMGetSavedPropertyName {
		trace.checkBootProperty(t.GoString(argument(t, 0)))
	} else if trace.phase == warmingUp {
		trace.fault("the warm-up calls %v", m)
	}
}

func (trace *Trace) checkBootProperty(name string) {
	if !trace.rules.CoversBootProperty(name) {
		trace.fault("booting reads the property %s, on which the choice of a snapshot does not depend", name)
	}
}

// CallingNative records a call that may bring in something of the template's own run, such as the time.
func (trace *Trace) CallingNative(m *class.Method) {
	switch record := trace.innermost(); {
	case record == nil:
	case trace.rules.AsksTheMachine(m) && trace.phase == warmingUp:
		record.premises[m.String()] = premise{neverHolds: 1}
	case trace.rules.AsksTheMachine(m) || !trace.rules.IsTimeless(m):
		trace.fault("the initialiser of %v calls %v, whose result can differ between runs", record.class, m)
	}
}

// readsVariable records the read of a static field that can change.
func (trace *Trace) readsVariable(f *class.Field) {
	record := trace.innermost()
	switch {
	case record == nil || record.class == f.Class || trace.rules.IsNeutral(f):
	case trace.rules.IsSetting(f) && trace.phase == warmingUp:
		record.premises[f.String()] = premise{setting: layout.Cell(f.Offset)}
	default:
		trace.fault("the initialiser of %v reads %v, which can change", record.class, f)
	}
}
