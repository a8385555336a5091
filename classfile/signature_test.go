package classfile_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/moka/moka/classfile"
)

func TestSignatures(t *testing.T) {
	type typ = classfile.TypeSignature
	const text = "<K::La/Key;:La/Other;V:TK;>(I[[TV;La/Map<TK;[J>.Entry<*+TV;-La/B;>;)V^TK;^La/E;"
	array := func(t typ) typ { return typ{Element: &t} }
	want := classfile.MethodSignature{
		TypeParams: []classfile.TypeParameter{
			{Name: "K", Bound: typ{Class: "a/Key"}}, {Name: "V", Bound: typ{Variable: "K"}},
		},
		Params: []typ{
			{Primitive: 'I'},
			array(array(typ{Variable: "V"})),
			{Class: "a/Map$Entry", Args: []typ{
				{Wildcard: '*'}, {Wildcard: '+', Variable: "V"}, {Wildcard: '-', Class: "a/B"},
			}},
		},
		Result: typ{Primitive: 'V'},
	}
	got, _ := classfile.ParseMethodSignature(text)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
	for i, want := range []string{"I", "", "La/Map$Entry;"} {
		if erasure := got.Params[i].Erasure(); erasure != want {
			t.Errorf("parameter %d is erased to %q", i, erasure)
		}
	}
	for end := range len(text) - len("^TK;^La/E;") {
		if _, ok := classfile.ParseMethodSignature(text[:end]); ok {
			t.Errorf("%q is taken as well formed", text[:end])
		}
	}
	for _, bad := range []string{"", "I", "[V", "L;", "La<I>;", "La<<", "La;;", "La.;", "T;"} {
		if _, ok := classfile.ParseFieldSignature(bad); ok {
			t.Errorf("%q is taken as well formed", bad)
		}
	}
	class, _ := classfile.ParseClassSignature("<T:La;>Lb<TT;>;Lc;")
	if len(class.TypeParams) != 1 || len(class.Supertypes) != 2 {
		t.Errorf("got %+v", class)
	}
}
