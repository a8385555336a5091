package class

import (
	"strings"
	"testing"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/classgen"
)

// A testVM defines made-up classes in loaders that have no Java object. It is the Context of its one thread.
type testVM struct {
	t        *testing.T
	registry *Registry
	app      *Loader
	files    map[loaderName][]byte

	initialized []string             // the classes whose initialisers have begun, in order
	initializer func(c *Class) error // the body of every initialiser, if not nil
}

func newTestVM(t *testing.T) *testVM {
	registry, _ := newRegistry(t)
	vm := &testVM{t: t, registry: registry, files: map[loaderName][]byte{}}
	vm.app = vm.newLoader("'app'", registry.Boot)
	return vm
}

func (vm *testVM) newLoader(name string, parent *Loader) *Loader {
	l := vm.registry.newLoader(0, name, 0, nil)
	l.parent = parent
	return l
}

// LoadClass looks at the loader's own files before it asks the parent.
func (vm *testVM) LoadClass(l *Loader, name string) (*Class, error) {
	if file := vm.files[loaderName{l, name}]; file != nil {
		return l.Define(vm, Definition{Name: name, Bytes: file, Source: "test"})
	}
	return l.parent.TryLoad(vm, name)
}

func (vm *testVM) RunInitializer(c *Class) error {
	if c.Loader.IsBoot() {
		return nil
	}
	vm.initialized = append(vm.initialized, c.Name)
	if vm.initializer == nil {
		return nil
	}
	return vm.initializer(c)
}

func (*testVM) InitializationFailed(_ *Class, err error) (now, cause error) { return err, err }
func (*testVM) SetConstantFields(*Class)                                    {}
func (*testVM) Linking(*Class)                                              {}
func (*testVM) Await(wait func())                                           { wait() }

// write starts a class file from a line such as "abstract class p/B extends p/A implements p/I".
// A type is public unless the line has the word "package".
func write(header string) *classgen.Class {
	var c *classgen.Class
	access := classfile.Public
	keyword := ""
	for word := range strings.FieldsSeq(header) {
		switch {
		case word == "class" || word == "extends" || word == "implements":
			keyword = word
		case word == "interface":
			access |= classfile.Interface | classfile.Abstract
		case word == "package":
			access &^= classfile.Public
		case modifier(word) != 0:
			access |= modifier(word)
		case c == nil:
			c = classgen.New(word, classfile.Java25)
			c.Access = access
		case keyword == "extends":
			c.Super = c.Class(word)
		default:
			c.Interfaces = append(c.Interfaces, classgen.Join(c.Class(word)))
		}
	}
	return c
}

func modifier(word string) classfile.Flags {
	return map[string]classfile.Flags{
		"public": classfile.Public, "protected": classfile.Protected, "private": classfile.Private,
		"static": classfile.Static, "final": classfile.Final, "abstract": classfile.Abstract,
	}[word]
}

// addMembers takes lines such as "private static x I" and "public m ()V". Methods return at once.
func addMembers(c *classgen.Class, members []string) {
	for _, member := range members {
		words := strings.Fields(member)
		name, descriptor := words[len(words)-2], words[len(words)-1]
		var access classfile.Flags
		for _, word := range words[:len(words)-2] {
			access |= modifier(word)
		}
		switch {
		case descriptor[0] != '(':
			c.Field(access, name, descriptor)
		case access.Has(classfile.Abstract):
			c.Method(access, name, descriptor)
		default:
			c.Method(access, name, descriptor, c.Code(classgen.Join(bytecode.Return), nil))
		}
	}
}

// offer lets a loader find a class file, and returns the class's name.
func (vm *testVM) offer(l *Loader, c *classgen.Class) string {
	file, err := classfile.Parse(c.Bytes())
	vm.succeeds(err)
	vm.files[loaderName{l, file.Name()}] = c.Bytes()
	return file.Name()
}

func (vm *testVM) load(l *Loader, c *classgen.Class) *Class {
	vm.t.Helper()
	loaded, err := l.Load(vm, vm.offer(l, c))
	vm.succeeds(err)
	return loaded
}

func (vm *testVM) defineIn(l *Loader, header string, members ...string) *Class {
	vm.t.Helper()
	c := write(header)
	addMembers(c, members)
	return vm.load(l, c)
}

func (vm *testVM) define(header string, members ...string) *Class {
	vm.t.Helper()
	return vm.defineIn(vm.app, header, members...)
}

func (vm *testVM) succeeds(err error) {
	vm.t.Helper()
	if err != nil {
		vm.t.Fatal(err)
	}
}

// outcome returns the simple name of the Java exception that err stands for, or "ok".
func outcome(err error) string {
	if err == nil {
		return "ok"
	}
	if e, ok := err.(*Error); ok {
		return strings.TrimPrefix(e.Class, "java/lang/")
	}
	return err.Error()
}

func (vm *testVM) expect(what string, err error, want string) {
	vm.t.Helper()
	if outcome(err) != want {
		vm.t.Errorf("%s: got %v, want %s", what, err, want)
	}
}
