package codegen

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/compile/disasm"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/ssa/ssatest"
)

var rewrite = flag.Bool("update", false, "rewrite what the golden tests want")

func targetNamed(name string) (jit.Target, bool) {
	target, ok := map[string]jit.Target{
		"amd64":     {Arch: jit.AMD64, AVX: 2},
		"arm64":     {Arch: jit.ARM64, LSE: true},
		"arm64 8.0": {Arch: jit.ARM64},
	}[name]
	return target, ok
}

// generate compiles a graph as the body of a static method that takes its parameters.
func generate(t *testing.T, text string, target jit.Target) *jit.Code {
	t.Helper()
	f, descriptor := ssatest.Parse(t, text), "("
	var params int64
	for _, v := range f.Entry.Values {
		if v.Op == ssa.OpParam {
			v.Aux, params = params, params+1
			descriptor += strings.Replace(string(v.Type.Kind()), "L", "LT;", 1)
		}
	}
	f.Clean()
	if err := ssa.Check(f); err != nil {
		t.Fatal(err)
	}
	options := flags.Default()
	options.VerifyIR = true
	method := &class.Method{Descriptor: descriptor + ")V", Access: classfile.Static}
	code, err := new(Generator).Generate(f, &jit.Task{Method: method, OSR: jit.NoOSR, Target: target, Options: options})
	if err != nil {
		t.Fatal(err)
	}
	return code
}

// steady leaves out what other packages decide: the places of stubs and of the thread's fields, and the final data.
func steady(listing string) string {
	listing = regexp.MustCompile(`(r15\+|r12\+0x10|x26,#|x16, \[x17,#)\w+`).ReplaceAllString(listing, "$1…")
	return regexp.MustCompile(`(?s) *\w+: (int3|brk).*`).ReplaceAllString(listing, "")
}

// Each case of an archive is a graph, followed by files that are named for a target and hold its code.
func TestGolden(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var graph txtar.File
		for i, file := range archive.Files {
			target, isListing := targetNamed(file.Name)
			if !isListing {
				graph = file
				continue
			}
			t.Run(graph.Name+"/"+file.Name, func(t *testing.T) {
				got := steady(disasm.Listing(target.Arch, generate(t, string(graph.Data), target)))
				if *rewrite {
					archive.Files[i].Data = []byte(got)
				} else if diff := cmp.Diff(string(file.Data), got); diff != "" {
					t.Errorf("-want +got:\n%s", diff)
				}
			})
		}
		if *rewrite {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}
