package shuffle

import (
	"slices"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
)

// busyProfile is that of a method in which everything has happened but one arm of each branch.
type busyProfile struct {
	jit.Profile
	seen [2]*class.Class
}

func (busyProfile) Trapped(int, jit.Reason) bool    { return true }
func (busyProfile) Branch(int) layout.BranchProfile { return layout.BranchProfile{Taken: 100} }
func (p busyProfile) Types(int) jit.Types           { return jit.Types{Class: p.seen, Count: [2]uint32{9, 5}} }

func TestProfilesMisleadOnlyAtFirst(t *testing.T) {
	truth := busyProfile{seen: [2]*class.Class{{Name: "A"}, {Name: "B"}}}
	for recompiles := range misledCompilations + 1 {
		lies := 0
		for k := range key(100) {
			p := &profile{truth: truth, view: newView(nil, k, recompiles), key: k, types: map[int]jit.Types{}}
			for bci := range 50 {
				branch, types := p.Branch(bci), p.Types(bci)
				if branch != p.Branch(bci) || types != p.Types(bci) {
					t.Fatalf("key %d: two answers at bci %d", k, bci)
				}
				if types.Count[0] < types.Count[1] || types.Class[1] != nil && types.Class[0] == types.Class[1] ||
					(types.Class[0] == nil) != (types.Count[0] == 0) ||
					(types.Class[1] == nil) != (types.Count[1] == 0) {
					t.Fatalf("key %d: malformed types %+v", k, types)
				}
				hidesArm := branch.Taken == 0 && branch.NotTaken > 0
				hidesClass := types.Class[0] != nil && types.Class[1] == nil
				if hidesArm || hidesClass || !p.Trapped(bci, jit.NullCheck) {
					lies++
				}
			}
		}
		if misled := recompiles < misledCompilations; misled != (lies > 0) {
			t.Errorf("after %d recompilations, %d sites hide what they have done", recompiles, lies)
		}
	}
}

func TestOptionsOfTheUserStay(t *testing.T) {
	given, err := flags.Parse([]string{"-XX:MaxInlineSize=33", "-XX:DisablePasses=hoist"})
	if err != nil {
		t.Fatal(err)
	}
	varied, skipped := false, false
	for k := range key(50) {
		o := shuffledOptions(given, k.dice())
		if o.MaxInlineSize != 33 || !slices.Contains(o.DisablePasses, "hoist") {
			t.Fatalf("key %d: MaxInlineSize is %d, and DisablePasses %v", k, o.MaxInlineSize, o.DisablePasses)
		}
		varied = varied || o.FreqInlineSize != given.FreqInlineSize
		skipped = skipped || slices.Contains(o.DisablePasses, "escape")
	}
	if !varied || !skipped || len(given.DisablePasses) != 1 {
		t.Errorf("varied: %v, skipped: %v, and the VM's own DisablePasses is %v", varied, skipped, given.DisablePasses)
	}
}
