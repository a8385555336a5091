package ssa_test

import (
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/ssa/ssatest"
)

func parse(t *testing.T, body string) *ssa.Func {
	const entry = "entry:; x = Param int; o = Param ref aux=1; goto start; start:; "
	return ssatest.Parse(t, strings.ReplaceAll(entry+body, "; ", "\n"))
}

func TestCheckFindsFaults(t *testing.T) {
	for body, want := range map[string]string{
		"Return x": "",
		"a = Add int b 1; b = Add int x 1; Return a":                       "does not come before it",
		"if x l r; l:; a = Neg int x; goto r; r:; Return a":                "does not come before it",
		"if x l r; l:; goto r; r:; p = Phi int x; Return p":                "there are 2 predecessors",
		"if x l l; l:; Return":                                             "doubled",
		"if o l r; l:; Return; r:; Return":                                 "the control is not an int",
		"a = Add int x 1L; Return a":                                       "wrong types",
		"a = Neg int x x; Return a":                                        "want 1 arguments",
		"Guard x; Return":                                                  "no state",
		"s = State; Return s":                                              "has no result",
		"a = Neg int x":                                                    "the last value completes",
		"Return; Return":                                                   "not at the end",
		"s = State; c = Call int state=s; try n h; n:; Return; h:; Return": "does not start with Catch",
		"s = State; c = Call int state=s; try n h; n:; Return; h:; e = Catch ref; Return c": "may have thrown",
	} {
		err := ssa.Check(parse(t, body))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", body, err, want)
		}
	}
}

func TestCheckFindsUnprotectedAccesses(t *testing.T) {
	const present, safe = "s = State; c = Cmp int o null cond=ne; ", "p = Proof o facts=A,nonnull; "
	const load = "y = Load int o field=A.x:I proof=p; Return y"
	const merge = "s = State; n = New ref class=A state=s; if x l r; l:; goto m; r:; goto m; m: from l r; "
	const equal = "e = Cmp int o q cond=eq; "
	const whileEqual = "goto h; h: from h start; " + equal + "if e h out; out:; Throw o"
	for body, want := range map[string]string{
		present + "Guard c state=s; " + safe + load:                              "",
		present + "if c l r; r:; Return 0; l:; " + safe + load:                   "",
		present + "if c l r; l:; Return 0; r:; " + safe + load:                   "may be null",
		present + safe + "Guard c state=s; " + load:                              "may be null",
		present + "if x l r; l:; Guard c state=s; goto r; r:; " + safe + load:    "may be null",
		present + "if c l r; l:; " + safe + "goto r; r:; " + load:                "does not come before it",
		present + "Guard c state=s; p = Proof o facts=B,nonnull; " + load:        "no proof",
		present + "Guard c state=s; p = Proof o facts=A; " + load:                "no proof",
		"p = Proof object:8:A facts=A,nonnull; " + load:                          "no proof",
		"p = Proof o x facts=[I,nonnull; StoreElem o 1 x kind=I proof=p; Return": "no proof",
		"p = Proof o x facts=[B,nonnull; StoreElem o x x kind=I proof=p; Return": "no proof",
		"Throw o": "may be null",

		merge + "q = Phi ref n object:8:A; Throw q":                                          "",
		merge + "q = Phi ref n o; Throw q":                                                   "may be null",
		merge + "q = Phi ref n o facts=?,nonnull; Return q":                                  "may be null",
		present + "q = Select ref c o object:8:A; Throw q":                                   "",
		present + "q = Select ref c object:8:A o; Throw q":                                   "may be null",
		"s = State; c = Cmp int o object:8:A cond=eq; Guard c state=s; Throw o":              "",
		"s = State; c = InstanceOf int o class=A; Guard c state=s; Throw o":                  "",
		"s = State; c = InstanceOf int o class=A flags=nullpasses; Guard c state=s; Throw o": "may be null",

		present + "Guard c state=s; goto h; h: from start h; q = Phi ref o n; n = Load ref q field=A.n:L; " +
			"d = Cmp int n null cond=ne; if d h out; out:; Return": "",
		present + "Guard c state=s; goto h; h: from start h; q = Phi ref o n; n = Load ref q field=A.n:L; " +
			"if x h out; out:; Return": "may be null",

		// A reference that equals a select, by a guard or by a branch.
		present + "q = Select ref c o object:8:A; " + equal + "Guard e state=s; Throw o":          "",
		present + "q = Select ref c o object:8:A; " + equal + "if e l r; r:; Return; l:; Throw o": "",
		present + "q = Select ref c object:8:A o; " + equal + "Guard e state=s; Throw o":          "may be null",
		present + "q = Select ref c object:8:A o; " + equal + "if e l r; r:; Return; l:; Throw o": "may be null",

		// Two references that vouch for each other round a loop.
		present + "q = LoadStatic ref field=A.s:L; Guard c state=s; " +
			"d = Cmp int q null cond=ne; Guard d state=s; " + whileEqual: "",
		present + "q = LoadStatic ref field=A.s:L; " + whileEqual: "may be null",
	} {
		f := parse(t, body)
		err := ssa.Check(f)
		if err == nil {
			err = ssa.CheckNullTests(f)
		}
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", body, err, want)
		}
	}
}

func TestAnalyze(t *testing.T) {
	for _, test := range []struct{ name, body, want string }{
		{
			"nested loops get their preheaders and latches, and an exit goes after its loop",
			"goto outer; outer:; if x done inner odds=0.25; done:; Return; inner:; if x inner outer odds=0.5",
			"1 1 [4 3 [6 3] 3] 1",
		},
		{"two back edges share a latch",
			"goto head; head:; if x a b; a:; if x head done; b:; goto head; done:; Return", "1 1 1 [4 2 2 3] 1"},
		{"a cycle with two entries is no loop",
			"if x a b; a:; goto b; b:; if x a done; done:; Return", "irreducible 1 1 0.5 0.75 0.25"},
	} {
		f := parse(t, test.body)
		if err := ssa.Check(f); err != nil {
			t.Fatalf("%s: %v", test.name, err)
		}
		var got []string
		if f.Irreducible {
			got = append(got, "irreducible")
		}
		for _, b := range f.Blocks {
			text := fmt.Sprintf("%.3g", b.Freq)
			if b.IsHeader() {
				text = "[" + text
			}
			if b.Loop != nil && b == b.Loop.Latch() {
				text += "]"
			}
			got = append(got, text)
		}
		if text := strings.Join(got, " "); text != test.want {
			t.Errorf("%s: the frequencies are %s, want %s", test.name, text, test.want)
		}
	}
}

func TestClean(t *testing.T) {
	f := parse(t, "unused = Neg int x; if 0 never join; never:; goto join; join: from never start; p = Phi int 1 0; "+
		"if p other loop; other:; Return 1; loop: from join loop; q = Phi int x q; if q loop done; done:; Return q")
	f.Clean()
	const want = "b0:; v0 = Param int; goto b1;b1:; goto b2;b2: from b1 b3; if v0 b3 b4;b3:; goto b2;b4:; Return v0;"
	if got := strings.NewReplacer("\n  ", "; ", "\n", ";").Replace(ssatest.Print(f)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTextParsesBack(t *testing.T) {
	text := ssatest.Print(parse(t, "v = Virtual ref x class=A flags=boxed slot=8:I; outer = State o _ at=A.m@4 stack=1; "+
		"s = State v +1.5F o at=A.n@2 locks=1 resume=1 state=outer; y = Load long o field=A.y:J order=volatile; "+
		"c = Cmp int y -1L cond=ule; Guard c trap=range_check state=s; "+
		"r = Call ref o class:A method=A.m dispatch=virtual facts=A,exact state=s; "+
		"try ok failed; failed:; e = Catch ref; Throw e; "+
		"ok:; switch x other one 1=one 5=one; other:; Return null; one:; Return r"))
	if again := ssatest.Print(ssatest.Parse(t, text)); again != text {
		t.Errorf("got\n%s\nwant\n%s", again, text)
	}
}

// A compilation's time and memory grow with the size of a value.
func TestValueSize(t *testing.T) {
	if size := unsafe.Sizeof(ssa.Value{}); size > 168 {
		t.Errorf("a Value takes %d bytes", size)
	}
}

func TestWhatFollowsAVeryLongLoopIsNotRare(t *testing.T) {
	f := ssatest.Parse(t, `
entry:
  x = Param int
  goto loop
loop:
  if x done loop odds=1e-07
done:
  Return`)
	f.Analyze()
	if freq := f.Blocks[len(f.Blocks)-1].Freq; freq < 0.99 || freq > 1.01 {
		t.Errorf("the return runs %v times for each call", freq)
	}
}
