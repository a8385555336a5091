package codegen

import (
	"slices"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

func sitesOf(t *testing.T, text string) (sites []*jit.Site) {
	for s := range generate(t, text, jit.Target{Arch: jit.AMD64}).Maps.All {
		sites = append(sites, s.Decode())
	}
	return sites
}

func TestACallKeepsItsStateInTheFrame(t *testing.T) {
	site := sitesOf(t, `
entry:
  kept = Param ref
  passed = Param ref
  n = Param long
  i = Param int
  goto start
start:
  next = Add int i -2
  outer = State kept 7 i next at=T.outer@3
  inner = State n at=T.inner@5 resume=1 state=outer
  Call passed method=T.callee state=inner
  Return`)[0]
	outer, inner := site.Scopes[0], site.Scopes[1]
	kept := outer.Locals[0]
	if kept.Where != jit.InFrame || !slices.Equal(site.Refs, []jit.Location{kept}) {
		t.Errorf("the live reference is at %v, and the map lists %v", kept, site.Refs)
	}
	if want := (jit.Location{Where: jit.Immediate, Kind: layout.Int, At: 7}); outer.Locals[1] != want {
		t.Errorf("the constant is at %v", outer.Locals[1])
	}
	if n := inner.Locals[0]; n.Where != jit.InFrame || n.Kind != layout.Long || n.At == kept.At {
		t.Errorf("the long is at %v", n)
	}
	if i, next := outer.Locals[2], outer.Locals[3]; next.At != i.At || next.Addend != -2 {
		t.Errorf("an int is at %v, and that less 2 at %v", i, next)
	}
	if outer.BCI != 3 || inner.BCI != 5 || site.Resume != jit.After {
		t.Errorf("the site is %+v", site)
	}
}

func TestAPollListsADecodedReference(t *testing.T) {
	site := sitesOf(t, `
entry:
  array = Param ref
  goto loop
loop: from entry loop
  i = Phi int 0 next
  s = State i
  Poll state=s
  StoreElem array i i kind=I
  next = Add int i 1
  goto loop`)[0]
	if len(site.Refs) != 1 || !site.Refs[0].Wide || site.Refs[0].Where != jit.InRegister {
		t.Errorf("the map lists %v", site.Refs)
	}
}

func TestATrapDescribesRemovedObjectsOnce(t *testing.T) {
	site := sitesOf(t, `
entry:
  x = Param int
  goto start
start:
  leaf = Virtual ref x class=Leaf slot=8:I
  root = Virtual ref leaf leaf class=Root slot=8:L slot=12:L
  s = State root root at=T.m@0 locks=1
  Trap state=s trap=unreached`)[0]
	if len(site.Objects) != 2 {
		t.Fatalf("the objects are %+v", site.Objects)
	}
	root := site.Objects[site.Scopes[0].Locals[0].At]
	leaf := site.Objects[root.Fields[0].Value.At]
	sharesLeaf := root.Fields[0].Value == root.Fields[1].Value
	if !sharesLeaf || leaf.Class.Name != "Leaf" || leaf.Fields[0].Value.Where != jit.InRegister {
		t.Errorf("the objects are %+v", site.Objects)
	}
	if want := []jit.Lock{{Object: site.Scopes[0].Locals[0], Elided: true}}; !slices.Equal(site.Locks, want) {
		t.Errorf("the locks are %+v", site.Locks)
	}
}
