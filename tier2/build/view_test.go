package build

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/testing/javatest"
)

// linker is the class.Context of a VM that runs no Java code.
type linker struct{}

func (linker) LoadClass(*class.Loader, string) (*class.Class, error)             { return nil, class.ErrUnresolved }
func (linker) RunInitializer(*class.Class) error                                 { return nil }
func (linker) Await(f func())                                                    { f() }
func (linker) Linking(*class.Class)                                              {}
func (linker) SetConstantFields(*class.Class)                                    {}
func (linker) InitializationFailed(_ *class.Class, err error) (now, cause error) { return err, nil }

func isClassSource(file txtar.File) bool {
	return strings.HasSuffix(file.Name, ".java") || strings.HasSuffix(file.Name, ".jasm")
}

// compileClasses returns the folders with the classes of the archives.
func compileClasses(t *testing.T, archives []*txtar.Archive) []string {
	dir := t.TempDir()
	for _, archive := range archives {
		for _, file := range archive.Files {
			if name, ok := strings.CutSuffix(file.Name, ".jasm"); ok {
				file = txtar.File{Name: name + ".class", Data: assemble(t, name, string(file.Data))}
			} else if !isClassSource(file) {
				continue
			}
			if err := os.WriteFile(filepath.Join(dir, file.Name), file.Data, 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	return []string{javatest.Compile(t, dir), dir}
}

// loadClasses loads and links the classes of the archives. They count as a program's, although the boot loader
// defines them. Only a class whose name starts with Trusted may use the JDK's annotations,
// and one whose name starts with Unlinked is just loaded.
func loadClasses(t *testing.T, archives []*txtar.Archive) *class.Registry {
	h, err := heap.New(64 << 20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	options := flags.Default()
	dirs := compileClasses(t, archives)
	// Until modules are defined, the boot loader looks only in java.base.
	options.SetProperty("jdk.module.patch.0", "java.base="+strings.Join(dirs, string(filepath.ListSeparator)))
	classes := class.NewRegistry(h, javatest.Image(t), options, nil)
	if err := classes.Bootstrap(); err != nil {
		t.Fatal(err)
	}
	var loaded []*class.Class
	for _, dir := range dirs {
		files, _ := filepath.Glob(filepath.Join(dir, "*.class"))
		for _, file := range files {
			c, err := classes.Boot.Load(linker{}, strings.TrimSuffix(filepath.Base(file), ".class"))
			if err != nil {
				t.Fatal(err)
			}
			c.Trusted = strings.HasPrefix(c.Name, "Trusted")
			loaded = append(loaded, c)
		}
	}
	for _, c := range loaded {
		if strings.HasPrefix(c.Name, "Unlinked") {
			continue
		}
		if err := c.Link(linker{}); err != nil {
			t.Fatal(err)
		}
	}
	return classes
}

// site is an instruction.
type site struct {
	method *class.Method
	bci    int
}

type trap struct {
	site
	reason jit.Reason
}

// testView is a jit.View whose answers come from a case's script. Every class counts as initialised.
type testView struct {
	jit.View // no case asks the rest
	classes  *class.Registry
	options  *flags.Options

	mature    bool
	counts    map[site][]uint32 // of branches and switches
	types     map[site]jit.Types
	threw     map[site]bool
	trapped   map[trap]bool
	unloaded  map[*class.Class]bool
	codeSizes map[*class.Method]int

	objects      []*class.Class // the class of each constant, from 1 on; there is one constant for each class
	dependencies []string       // what CHA has answered
}

func newView(classes *class.Registry) *testView {
	return &testView{
		classes:   classes,
		options:   flags.Default(),
		counts:    map[site][]uint32{},
		types:     map[site]jit.Types{},
		threw:     map[site]bool{},
		trapped:   map[trap]bool{},
		unloaded:  map[*class.Class]bool{},
		codeSizes: map[*class.Method]int{},
	}
}

func (v *testView) Link(m *class.Method, bci int) (jit.Link, bool) {
	in := bytecode.Decode(m.Code().Bytes, bci)
	switch in.Op {
	case bytecode.Ldc, bytecode.Ldc2W:
		tag := m.Pool().Tag(in.PoolIndex())
		if tag < classfile.TagInteger || tag > classfile.TagDouble {
			return jit.Link{}, false
		}
		return jit.Link{Value: layout.Value(m.Pool().Bits(in.PoolIndex()))}, true
	case bytecode.Invokedynamic:
		return jit.Link{}, false
	}
	target, err := m.Target(linker{}, in)
	if err != nil || v.unloaded[target.Class] {
		return jit.Link{}, false
	}
	return jit.Link{Class: target.Class, Field: target.Field, Method: target.Method, Receiver: target.Receiver}, true
}

func (v *testView) ifLoaded(c *class.Class, err error) *class.Class {
	if err != nil || v.unloaded[c] {
		return nil
	}
	return c
}

func (v *testView) ClassAt(m *class.Method, index uint16) *class.Class {
	return v.ifLoaded(m.Class.ResolveClass(linker{}, index))
}

func (v *testView) FindClass(_ *class.Class, name string) *class.Class {
	return v.ifLoaded(v.classes.Boot.Load(linker{}, name))
}

func (v *testView) Select(receiver *class.Class, m *class.Method) *class.Method {
	target, _ := receiver.Select(m)
	return target
}

// concreteSubtypes appends the loaded classes that an instance of c can have.
func (v *testView) concreteSubtypes(list []*class.Class, c *class.Class) []*class.Class {
	if v.unloaded[c] || slices.Contains(list, c) {
		return list
	}
	if !c.IsAbstract() {
		list = append(list, c)
	}
	for sub := range c.Subclasses {
		list = v.concreteSubtypes(list, sub)
	}
	return list
}

func (v *testView) UniqueTarget(receiver *class.Class, m *class.Method) *class.Method {
	var only *class.Method
	for _, c := range v.concreteSubtypes(nil, receiver) {
		target := v.Select(c, m)
		if only != nil && target != only {
			return nil
		}
		only = target
	}
	if only != nil {
		v.depend("%s.%s is the only target for %s", only.Class.Name, only.Name, receiver.Name)
	}
	return only
}

func (v *testView) UniqueSubtype(c *class.Class) *class.Class {
	subtypes := v.concreteSubtypes(nil, c)
	if len(subtypes) != 1 {
		return nil
	}
	v.depend("%s is the only subtype of %s", subtypes[0].Name, c.Name)
	return subtypes[0]
}

func (v *testView) depend(format string, args ...any) {
	v.dependencies = append(v.dependencies, "dependency: "+fmt.Sprintf(format, args...)+"\n")
}

func (v *testView) instanceOf(c *class.Class) jit.Constant {
	if !slices.Contains(v.objects, c) {
		v.objects = append(v.objects, c)
	}
	return jit.Constant(1 + slices.Index(v.objects, c))
}

func (v *testView) ClassOf(object jit.Constant) *class.Class { return v.objects[object-1] }
func (v *testView) Mirror(*class.Class) jit.Constant         { return v.instanceOf(v.classes.Class) }
func (v *testView) SharedException(name string) jit.Constant {
	return v.instanceOf(v.FindClass(nil, name))
}
func (v *testView) CodeSize(m *class.Method) int        { return v.codeSizes[m] }
func (v *testView) Profile(m *class.Method) jit.Profile { return testProfile{v, m} }
func (*testView) IsInitialized(*class.Class) bool       { return true }

func (*testView) FieldValue(jit.Constant, *class.Field) (layout.Value, bool) { return 0, false }

func (v *testView) Directives(m *class.Method) flags.Directives {
	return v.options.Commands.For(m.Class.Name, m.Name, m.Descriptor)
}

// testProfile is the part of a testView that is about one method.
type testProfile struct {
	view   *testView
	method *class.Method
}

func (p testProfile) Mature() bool            { return p.view.mature }
func (p testProfile) Invocations() uint32     { return 1000 }
func (p testProfile) Switch(bci int) []uint32 { return p.view.counts[site{p.method, bci}] }
func (p testProfile) Types(bci int) jit.Types { return p.view.types[site{p.method, bci}] }
func (p testProfile) Threw(bci int) bool      { return p.view.threw[site{p.method, bci}] }

func (p testProfile) Branch(bci int) layout.BranchProfile {
	counts := p.view.counts[site{p.method, bci}]
	if counts == nil {
		return layout.BranchProfile{}
	}
	return layout.BranchProfile{Taken: counts[0], NotTaken: counts[1]}
}

func (p testProfile) Trapped(bci int, reason jit.Reason) bool {
	return p.view.trapped[trap{site{p.method, bci}, reason}]
}
