package class

import (
	"strings"
	"testing"

	"github.com/moka/moka/classfile"
)

// resolve defines a class with one reference, given as "holder name descriptor", and resolves that.
// It returns the class that declares the member.
func (vm *testVM) resolve(l *Loader, header, reference string) (*Class, error) {
	vm.t.Helper()
	words := strings.Fields(reference)
	file := write(header)
	if words[2][0] != '(' {
		index := file.Ref(classfile.TagFieldref, words[0], words[1], words[2])
		f, err := vm.load(l, file).ResolveField(vm, index)
		if err != nil {
			return nil, err
		}
		return f.Class, nil
	}
	index := file.Ref(classfile.TagMethodref, words[0], words[1], words[2])
	m, err := vm.load(l, file).ResolveMethod(vm, index)
	if err != nil {
		return nil, err
	}
	return m.Class, nil
}

func TestAccess(t *testing.T) {
	vm := newTestVM(t)
	vm.define("class p/A", "public open I", "protected guarded I", "protected static shared I", "local I",
		"private secret ()V", "public <init> (I)V")
	vm.define("class p/Sibling extends p/A")
	vm.define("package class p/Hidden", "public open I")
	vm.define("interface Face", "public m ()V")
	for _, test := range []struct{ caller, reference, want string }{
		{"class q/C1", "p/A open I", "ok"},
		{"class q/C2", "p/A guarded I", "IllegalAccessError"},
		{"class q/C3 extends p/A", "p/A guarded I", "ok"},
		{"class q/C4 extends p/A", "p/Sibling guarded I", "IllegalAccessError"},
		{"class q/C5 extends p/A", "p/Sibling shared I", "ok"},
		{"class q/C6 extends p/A", "p/A local I", "IllegalAccessError"},
		{"class p/C7", "p/A local I", "ok"},
		{"class p/C8", "p/A secret ()V", "IllegalAccessError"},
		{"class q/C9", "p/Hidden open I", "IllegalAccessError"},
		{"class C10", "p/A open J", "NoSuchFieldError"},
		{"class C11", "p/A missing ()V", "NoSuchMethodError"},
		{"class C12", "p/Sibling <init> (I)V", "NoSuchMethodError"},
		{"class C13", "Face m ()V", "IncompatibleClassChangeError"},
		{"class C14", "Missing open I", "NoClassDefFoundError"},
	} {
		_, err := vm.resolve(vm.app, test.caller, test.reference)
		vm.expect(test.caller+" uses "+test.reference, err, test.want)
	}
	_, err := vm.resolve(vm.newLoader("'other'", vm.app), "class p/C15", "p/A local I")
	vm.expect("the same package in another loader", err, "IllegalAccessError")
}

// A field is sought in the interfaces before the superclass, and a method after it.
func TestLookupOrder(t *testing.T) {
	vm := newTestVM(t)
	face := vm.define("interface Face", "public static final x I", "public m ()V")
	super := vm.define("class Super", "public static x I", "public m ()V")
	vm.define("class Both extends Super implements Face")
	if got, err := vm.resolve(vm.app, "class A", "Both x I"); got != face {
		t.Errorf("the field is found in %v: %v", got, err)
	}
	if got, err := vm.resolve(vm.app, "class B", "Both m ()V"); got != super {
		t.Errorf("the method is found in %v: %v", got, err)
	}
}

func TestFirstResolutionStands(t *testing.T) {
	vm := newTestVM(t)
	file := write("class Caller")
	failing, working := file.Class("Late"), file.Class("Late")
	c := vm.load(vm.app, file)
	if _, err := c.ResolveClass(nil, failing); err != ErrUnresolved {
		t.Errorf("a question without side effects gives %v", err)
	}
	_, err := c.ResolveClass(vm, failing)
	vm.expect("before the class exists", err, "NoClassDefFoundError")
	vm.define("class Late")
	_, err = c.ResolveClass(vm, failing)
	vm.expect("the same constant afterwards", err, "NoClassDefFoundError")
	_, err = c.ResolveClass(vm, working)
	vm.expect("another constant", err, "ok")
}

func TestLoaderConstraints(t *testing.T) {
	const use = "Service take (LValue;)V"
	setUp := func() (vm *testVM, child *Loader) {
		vm = newTestVM(t)
		vm.define("class Service", "public take (LValue;)V")
		vm.offer(vm.app, write("class Value"))
		return vm, vm.newLoader("'child'", vm.app)
	}

	vm, child := setUp()
	vm.define("class Value")
	vm.defineIn(child, "class Value")
	_, err := vm.resolve(child, "class Caller", use)
	vm.expect("a call when the loaders already disagree", err, "LinkageError")
	err = vm.defineIn(child, "class Sub extends Service", "public take (LValue;)V").Link(vm)
	vm.expect("an override when they disagree", err, "LinkageError")

	vm, child = setUp()
	_, err = vm.resolve(child, "class Caller", use)
	vm.expect("a call before either has loaded the class", err, "ok")
	vm.defineIn(child, "class Value")
	_, err = vm.app.Load(vm, "Value")
	vm.expect("a definition that breaks the constraint", err, "LinkageError")

	vm, child = setUp()
	sibling := vm.newLoader("'sibling'", vm.app)
	for _, l := range []*Loader{child, sibling} {
		_, err = vm.resolve(l, "class Caller", use)
		vm.succeeds(err)
	}
	_, err = child.Load(vm, "Value")
	vm.expect("delegation that keeps the constraint", err, "ok")
	_, err = sibling.Load(vm, vm.offer(sibling, write("class Value")))
	vm.expect("a third loader under the same constraint", err, "LinkageError")
}
