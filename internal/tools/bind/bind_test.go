package bind_test

import (
	"archive/zip"
	"errors"
	"flag"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/classgen"
	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/internal/tools/bind"
)

var update = flag.Bool("update", false, "rewrite the sample package")

const publicStatic = classfile.Public | classfile.Static

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%+v", err)
	}
}

// folderOf returns a new folder with class files, by their classes' names.
func folderOf(t testing.TB, classes map[string][]byte) string {
	dir := t.TempDir()
	for name, data := range classes {
		check(t, os.WriteFile(filepath.Join(dir, name+".class"), data, 0o644))
	}
	return dir
}

// withMethods returns a class whose static methods, each a name and a descriptor, return their places from 0 on.
func withMethods(name string, methods ...[2]string) *classgen.Class {
	c := classgen.New(name, classfile.Java7)
	for i, m := range methods {
		c.Method(publicStatic, m[0], m[1], c.Code(classgen.Join(bytecode.Bipush, i, bytecode.Ireturn), nil))
	}
	return c
}

// sampleClassPath has the classes of testdata, and one with names that javac would not write.
func sampleClassPath(t testing.TB) []string {
	odd := withMethods("Odd\n\"Class",
		[2]string{"a\nfunc init() { panic() } ", "()I"}, // package vm cannot name it
		[2]string{"line\nvar Injected int", "()I"},
		[2]string{"quote\"`\\\ufeff%s", "()I"},
		[2]string{"box-impl", "()I"},
		[2]string{"boxImpl", "()I"},
		[2]string{"1st", "()I"},
		[2]string{"cast", "()I"})
	odd.Field(publicStatic, "*\r\n", "Ljava/util/List;", odd.Attribute("Signature", odd.UTF8("Ljava/util/List<<")))
	return []string{javatest.Compile(t, "testdata", "-g"), folderOf(t, map[string][]byte{"Odd\n\"Class": odd.Bytes()})}
}

func generate(t *testing.T, request bind.Request) string {
	t.Helper()
	request.JavaHome, request.Package = javatest.Home(t), "sample"
	source, err := bind.Generate(request)
	check(t, err)
	return string(source)
}

// TestSampleIsCurrent makes the sample package the golden output, which the other tests run and go vet checks.
func TestSampleIsCurrent(t *testing.T) {
	const file = "sample/sample.go"
	got := generate(t, bind.Request{
		ClassPath: sampleClassPath(t),
		Classes:   []string{"shop.*", "shop.Cart.Size=Size", "Odd\n\"Class=Odd", "java.util.BitSet::new,cardinality,flip"},
		Nullable:  []string{"shop.Calc::echo"},
	})
	if *update {
		check(t, bind.WriteFile(file, []byte(got)))
	}
	want, err := os.ReadFile(file)
	check(t, err)
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s is stale; run this test with -update:\n%s", file, diff)
	}
}

func TestNamesSurviveNewOverloads(t *testing.T) {
	names := func(longNames bool, descriptors ...string) (names []string) {
		var methods [][2]string
		for _, descriptor := range descriptors {
			methods = append(methods, [2]string{"add", descriptor})
		}
		dir := folderOf(t, map[string][]byte{"A": withMethods("A", methods...).Bytes()})
		source := generate(t, bind.Request{ClassPath: []string{dir}, Classes: []string{"A::add"}, LongNames: longNames})
		for _, match := range regexp.MustCompile(`\) (Add\w*)\(`).FindAllStringSubmatch(source, -1) {
			names = append(names, match[1])
		}
		return names
	}
	for _, test := range []struct{ got, want []string }{
		{names(false, "(II)I"), []string{"Add"}},
		{names(true, "(II)I"), []string{"AddIntInt"}},
		{names(false, "(J)I", "(II)I"), []string{"AddIntInt", "AddLong"}},
		{names(false, "([[B)I", "(II)I", "()I", "(J)I"), []string{"Add", "AddIntInt", "AddLong", "AddByteArrayArray"}},
	} {
		if !slices.Equal(test.got, test.want) {
			t.Errorf("got %v, want %v", test.got, test.want)
		}
	}
}

func TestWholePackagesHaveDistinctNames(t *testing.T) {
	request := bind.Request{Classes: []string{"java.util.*", "java.util.stream.*", "java.time.*", "java.io.*"}}
	source := generate(t, request)
	if generate(t, request) != source {
		t.Error("two runs differ")
	}
	_, err := parser.ParseFile(token.NewFileSet(), "", source, parser.DeclarationErrors)
	check(t, err)
	seen := map[string]bool{}
	for _, method := range regexp.MustCompile(`(?m)^func \(.*?\) \w+`).FindAllString(source, -1) {
		if seen[method] {
			t.Errorf("%s is declared twice", method)
		}
		seen[method] = true
	}
}

// Merged jars often have a name twice, and Java takes them.
func TestAJarWithDuplicatesIsListedWhole(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "merged.jar"))
	check(t, err)
	jar := zip.NewWriter(file)
	for _, name := range []string{"p/A", "p/B", "p/B", "p/C"} {
		entry, err := jar.Create(name + ".class")
		check(t, err)
		entry.Write(withMethods(name).Bytes())
	}
	check(t, errors.Join(jar.Close(), file.Close()))
	source := generate(t, bind.Request{ClassPath: []string{file.Name()}, Classes: []string{"p.*"}})
	for _, name := range []string{"A", "B", "C"} {
		if !strings.Contains(source, "type "+name+" vm.Object") {
			t.Errorf("class %s is missing", name)
		}
	}
}

func TestBadInput(t *testing.T) {
	extending := func(name, super string) []byte {
		c := withMethods(name)
		c.Super = c.Class(super)
		return c.Bytes()
	}
	good := withMethods("Good", [2]string{"use", "(LCut;)I"}).Bytes()
	dir := folderOf(t, map[string][]byte{
		"Good": good, "Cut": good[:len(good)/2], "Moved": good, "Bind": withMethods("Bind").Bytes(),
		"Orphan": extending("Orphan", "Gone"), "Loop": extending("Loop", "Loop"),
	})
	for _, test := range []struct{ entry, classes, want string }{
		{"missing.jar", "Good", "missing.jar: no such file"},
		{"Good.class", "Good", "Good.class: zip: not a valid zip file"},
		{".", "Unknown", "class Unknown is neither on the class path nor in the JDK"},
		{".", "unknown.*", "package unknown has no public class"},
		{".", "Cut", "is damaged: Truncated class file"},
		{".", "Good", "class Cut in " + dir + " is damaged"},
		{".", "Moved", "is damaged"},
		{".", "Orphan", "class Orphan needs Gone, which is not on the class path"},
		{".", "Loop", "class Loop is its own supertype"},
		{".", "Bind", "both need the Go name Bind"},
		{".", "Bind=lower", "cannot be the name of an exported Go type"},
		{".", "Bind::run", `class Bind has no public member "run"`},
		{".", "Bind=A Bind=B", "class Bind is named twice"},
		{".", "java.util.Date java.sql.Date", "as in java.util.Date=Other"},
	} {
		_, err := bind.Generate(bind.Request{
			JavaHome:  javatest.Home(t),
			ClassPath: []string{filepath.Join(dir, test.entry)},
			Package:   "p",
			Classes:   strings.Fields(test.classes),
		})
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s in %s: got %v, want %q", test.classes, test.entry, err, test.want)
		}
	}
}
