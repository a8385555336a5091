// Package instrument starts Java agents and implements sun.instrument.InstrumentationImpl.
//
// Transformers see each class that a loader other than the boot loader defines: loading a boot class
// must not run Java code. No loaded class is modifiable.
package instrument

import (
	"slices"
	"sync"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Agents is the agents of one VM, and their native methods.
type Agents struct {
	mu           sync.Mutex
	list         []*agent // Java knows each by its index
	transforming map[*rt.Thread]bool
}

type agent struct {
	jar             string
	instrumentation layout.Cell
	mayRetransform  bool
	transformers    [2]bool // whether it has plain ones, and ones that may retransform
}

// New returns the natives of one VM.
func New(vm *rt.VM) *Agents {
	as := &Agents{transforming: map[*rt.Thread]bool{}}
	vm.Agents = as
	return as
}

// Native implements rt.Library.
func (as *Agents) Native(_ *rt.Thread, method binding.Method, _ *class.Method) rt.Native {
	switch method {
	case binding.InstrumentationLoadAgent:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			as.startLauncherAgent(t, t.GoString(a.Ref(0)))
			return 0
		}
	case binding.InstrumentationJarFile:
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.RefValue(t.NewString(as.of(a).jar)) }
	case binding.InstrumentationIsRetransformClassesSupported:
		return func(_ *rt.Thread, a rt.Args) layout.Value { return layout.BoolValue(as.of(a).mayRetransform) }
	case binding.InstrumentationSetHasTransformers:
		return as.setHas(0)
	case binding.InstrumentationSetHasRetransformableTransformers:
		return as.setHas(1)
	case binding.InstrumentationIsModifiableClass:
		return func(*rt.Thread, rt.Args) layout.Value { return layout.BoolValue(false) }
	case binding.InstrumentationRetransformClasses:
		return refuseRetransform
	case binding.InstrumentationGetObjectSize:
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.Value(t.Mem.SizeOf(a.Ref(2))) }
	case binding.InstrumentationGetAllLoadedClasses:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return mirrors(t, func(*class.Class) bool { return true }) }
	case binding.InstrumentationGetInitiatedClasses:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			loader := t.VM.Classes.LoaderOf(a.Ref(2))
			return mirrors(t, func(c *class.Class) bool {
				return c.Bottom().IsPrimitive() || loader.Find(c.Bottom().Name) == c.Bottom()
			})
		}
	case binding.InstrumentationAppendToClassLoaderSearch:
		return appendToSearch
	}
	return nil
}

// of returns the agent that a native method's first parameter names.
func (as *Agents) of(a rt.Args) *agent {
	as.mu.Lock()
	defer as.mu.Unlock()
	return as.list[a.Long(1)]
}

func (as *Agents) setHas(kind int) rt.Native {
	return func(_ *rt.Thread, a rt.Args) layout.Value {
		agent := as.of(a)
		as.mu.Lock()
		defer as.mu.Unlock()
		agent.transformers[kind] = a.Bool(2)
		return 0
	}
}

func refuseRetransform(t *rt.Thread, _ rt.Args) layout.Value {
	return t.Throw(binding.UnmodifiableClassException, "moka does not change a class once it is loaded")
}

func mirrors(t *rt.Thread, wanted func(*class.Class) bool) layout.Value {
	var refs []layout.Ref
	for c := range t.VM.Classes.Classes {
		if !c.IsPrimitive() && wanted(c) {
			refs = append(refs, c.Mirror())
		}
	}
	return layout.RefValue(t.NewRefs(t.VM.Classes.Class, refs...))
}

func appendToSearch(t *rt.Thread, a rt.Args) layout.Value {
	if path := t.GoString(a.Ref(2)); !a.Bool(3) {
		appendToClassPath(t, path)
	} else if err := t.VM.Classes.AppendBootPath(path); err != nil {
		t.Throw(binding.IllegalArgumentException, err.Error())
	}
	return 0
}

func appendToClassPath(t *rt.Thread, path string) {
	loader, wanted := t.SystemLoader(), binding.AppendToClassPath.Members()[0] // any loader may declare it
	method := t.ClassOf(loader).FindMethod(wanted.Name, wanted.Descriptor)
	if method == nil {
		t.Throw(binding.UnsupportedOperationException, "the system class loader has no appendToClassPathForInstrumentation")
		return
	}
	t.Call(method, layout.RefValue(loader), layout.RefValue(t.NewString(path)))
}

// A pass is one group of one agent's transformers.
type pass struct {
	instrumentation layout.Cell
	retransformers  bool
}

// begin returns the passes that a class goes through, and if there are any, marks t as running them.
// The classes that a transformer itself needs are left as they are.
func (as *Agents) begin(t *rt.Thread) (passes []pass) {
	as.mu.Lock()
	defer as.mu.Unlock()
	if as.transforming[t] {
		return nil
	}
	for kind := range 2 {
		for _, agent := range as.list {
			if agent.transformers[kind] {
				passes = append(passes, pass{agent.instrumentation, kind == 1})
			}
		}
	}
	if passes != nil {
		as.transforming[t] = true
	}
	return passes
}

func (as *Agents) end(t *rt.Thread) {
	as.mu.Lock()
	defer as.mu.Unlock()
	delete(as.transforming, t)
}

// Transform implements rt.Agents.
func (as *Agents) Transform(t *rt.Thread, loader *class.Loader, d *class.Definition) {
	passes := as.begin(t)
	if passes == nil {
		return
	}
	defer as.end(t)
	module := loader.ModuleOfClass(d.Name)
	cell := func(c layout.Cell) layout.Value { return layout.RefValue(*t.Mem.Cell(c)) }
	for _, p := range passes {
		var name, domain layout.Ref
		if d.Name != "" {
			name = t.NewName(d.Name)
		}
		if d.Domain != nil {
			domain = d.Domain()
		}
		changed := t.CallMethod(
			binding.InstrumentationTransform,
			cell(p.instrumentation),
			cell(module.Object),
			cell(loader.Object),
			layout.RefValue(name),
			0,
			layout.RefValue(domain),
			layout.RefValue(t.NewBytes(d.Bytes)),
			layout.BoolValue(p.retransformers),
		).Ref()
		if changed != 0 {
			d.Bytes = slices.Clone(t.Mem.Bytes(changed))
			if module.Name != "" { // the new code may call the agent's
				t.CallStatic(binding.ModulesTransformedByAgent, cell(module.Object))
			}
		}
		if t.Failed() {
			return
		}
	}
}
