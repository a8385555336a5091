package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/moka/moka/internal/testing/javatest"
)

// replacedMethods reads, from the source, the names that the compilers and the class loader look for,
// and each row of the table of stubs as its class, name and descriptor.
func replacedMethods(t *testing.T) (names, stubs []string) {
	paths, err := filepath.Glob("../../tier2/build/intrinsic*.go")
	if err != nil {
		t.Fatal(err)
	}
	texts := func(expressions ...ast.Expr) (list []string) {
		for _, e := range expressions {
			if literal, ok := e.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value)
				list = append(list, text)
			}
		}
		return list
	}
	for _, path := range append(paths, "../../tier1/intrinsic.go", "../../internal/runtime/class/replaced.go", "../../internal/compile/emit/library.go") {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			switch n := node.(type) {
			case *ast.CaseClause:
				names = append(names, texts(n.List...)...)
			case *ast.BinaryExpr:
				if n.Op == token.EQL || n.Op == token.NEQ {
					names = append(names, texts(n.Y)...)
				}
			case *ast.CompositeLit:
				if row := texts(n.Elts...); len(row) == 3 {
					names, stubs = append(names, row[1]), append(stubs, strings.Join(row, " "))
				}
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return strings.ContainsAny(name, "/(") }), stubs
}

func TestIntrinsics(t *testing.T) {
	t.Parallel()
	testIntrinsics(t, "moka", "-Xint", "-XX:TieredStopAtLevel=1", "-XX:TieredStopAtLevel=1 -XX:UseAVX=0",
		"-XX:UseAVX=0", "-XX:UseAVX=1", "-XX:UseAVX=2", "-XX:UseAVX=3")
}

// testIntrinsics compares what the replaced methods do under each set of flags with what their Java bodies do.
func testIntrinsics(t *testing.T, vm string, flagSets ...string) {
	names, stubs := replacedMethods(t)
	p := program{name: "Cases", classes: javatest.Compile(t, "testdata/intrinsics"), directives: map[string][]string{"args": names}}
	lines := func(t *testing.T, vm, flags string) []string {
		const access = "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED "
		return strings.Split(p.run(t, vm, strings.Fields(access+flags)), "\n")
	}
	want := lines(t, javatest.Tool(t, "java"), "-XX:+UnlockDiagnosticVMOptions -XX:-UseLibmIntrinsic -Xint")
	for _, method := range append(stubs, names...) {
		if !slices.ContainsFunc(want, func(line string) bool { return strings.Contains(" "+line, " "+method+" ") }) {
			t.Errorf("testdata/intrinsics/Cases.java has no case for %s", method)
		}
	}
	// A case has a few hundred calls, so the callers must be compiled, and report their counts, much sooner than usual.
	const soon = "-Xbatch -XX:Tier3InvokeNotifyFreqLog=4 -XX:+VerifyIR -XX:+AbortVMOnCompilationFailure -XX:CompileCommand=quiet " +
		"-XX:CompileCommand=CompileThresholdScaling,*Caller*::apply,0.004 -XX:CompileCommand=CompileThresholdScaling,Cases::lambda$objects*,0.01 "
	for _, flags := range flagSets {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			if diff := cmp.Diff(want, lines(t, vm, soon+flags)); diff != "" {
				t.Errorf("digests differ (-Java +moka):\n%s", diff)
			}
		})
	}
}
