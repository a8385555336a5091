package class

import "testing"

// selected returns the name of the class whose method a call of holder.m() runs, or the error that it throws.
func selected(receiver, holder *Class) string {
	m, err := receiver.Select(holder.Method("m", "()V"))
	if err != nil {
		return outcome(err)
	}
	return m.Class.Name
}

func TestVTableSlots(t *testing.T) {
	vm := newTestVM(t)
	inherited := len(vm.registry.Object.VTable)
	a := vm.define("class A", "public m ()V", "private p ()V", "static s ()V", "public final f ()V")
	b := vm.define("class B extends A", "public m ()V", "public m (I)V")
	if len(a.VTable) != inherited+1 || len(b.VTable) != inherited+2 {
		t.Errorf("A adds %d slots and B %d, want one each", len(a.VTable)-inherited, len(b.VTable)-len(a.VTable))
	}
	if slot := a.Methods[0].slot(); b.Methods[0].slot() != slot || b.vtableSlots()[slot] != b.Methods[0].Offset {
		t.Error("the override is not in the slot of the overridden method")
	}
	for i := 1; i < len(a.Methods); i++ {
		if !a.Methods[i].IsDirect() {
			t.Errorf("%v is dispatched", &a.Methods[i])
		}
	}
}

// A package-private method is overridden only from its own package, or by way of an override that is visible.
func TestOverridingAcrossPackages(t *testing.T) {
	vm := newTestVM(t)
	a := vm.define("class p/A", "m ()V")
	stranger := vm.define("class q/Stranger extends p/A", "public m ()V")
	back := vm.define("class p/Back extends q/Stranger", "public m ()V")
	vm.define("class p/Opener extends p/A", "public m ()V")
	throughOpener := vm.define("class q/Through extends p/Opener", "public m ()V")
	otherLoader := vm.defineIn(vm.newLoader("'other'", vm.app), "class p/Other extends p/A", "public m ()V")
	for _, test := range []struct {
		receiver, holder *Class
		want             string
	}{
		{stranger, a, "p/A"},
		{stranger, stranger, "q/Stranger"},
		{back, a, "p/Back"},
		{back, stranger, "p/Back"},
		{throughOpener, a, "q/Through"},
		{otherLoader, a, "p/A"},
	} {
		if got := selected(test.receiver, test.holder); got != test.want {
			t.Errorf("%v.m on a %v runs that of %s, want %s", test.holder, test.receiver, got, test.want)
		}
	}
}

func TestInterfaceSelection(t *testing.T) {
	vm := newTestVM(t)
	face := vm.define("interface I", "public m ()V")
	vm.define("interface Refined implements I", "public m ()V")
	vm.define("interface Reabstracted implements I", "public abstract m ()V")
	vm.define("interface Rival", "public m ()V")
	vm.define("interface Bare", "public abstract m ()V")
	vm.define("class Public", "public m ()V")
	vm.define("class Protected", "protected m ()V")
	vm.define("class Private", "private m ()V")
	for header, want := range map[string]string{
		"class A implements I":                   "I",
		"class B implements I Refined":           "Refined",
		"class C implements I Bare":              "I",
		"class D implements I Rival":             "IncompatibleClassChangeError",
		"class E implements Reabstracted":        "AbstractMethodError",
		"class F extends Public implements I":    "Public",
		"class G extends Protected implements I": "IllegalAccessError",
		"class H extends Private implements I":   "I",
		"class J extends Public":                 "IncompatibleClassChangeError",
	} {
		if got := selected(vm.define(header), face); got != want {
			t.Errorf("%s: got %s, want %s", header, got, want)
		}
	}
}

// A call through an interface that inherits the method must test the receiver for that interface.
func TestAliasChecksTheNamedInterface(t *testing.T) {
	vm := newTestVM(t)
	m := &vm.define("interface I", "public m ()V").Methods[0]
	alias := vm.define("interface J implements I").alias(m)
	if alias.Offset == m.Offset || vm.registry.MethodAt(alias.Offset) != alias {
		t.Fatal("the alias has no block of its own")
	}
	_, err := vm.define("class HasJ implements J").Select(alias)
	vm.expect("a receiver with J", err, "ok")
	_, err = vm.define("class HasI implements I").Select(alias)
	vm.expect("a receiver with I alone", err, "IncompatibleClassChangeError")
}
