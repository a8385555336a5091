package main

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/jdkhome"
	"github.com/moka/moka/internal/testing/javatest"
)

func readTable(t *testing.T) []class {
	text, err := os.ReadFile("../" + tableFile)
	if err != nil {
		t.Fatal(err)
	}
	classes, err := parse(string(text))
	if err != nil {
		t.Fatal(err)
	}
	return classes
}

func TestGeneratedFileIsCurrent(t *testing.T) {
	want, err := generate(readTable(t))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile("../" + generatedFile); !slices.Equal(got, want) {
		t.Error("the table has changed: run go generate ./internal/jdk/binding")
	}
}

// The JDK's updates add and rename members, so this is worth running with each as JAVA_HOME.
func TestTableMatchesTheJDK(t *testing.T) {
	image := javatest.Image(t)
	release, err := jdkhome.Check(os.DirFS(javatest.Home(t)))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range readTable(t) {
		if c.isPackage() {
			if image.ModuleOf(strings.TrimSuffix(c.name, "/")) == "" {
				t.Errorf("JDK %s has no package %s", release, c.name)
			}
			continue
		}
		members := slices.DeleteFunc(slices.Clone(c.members), func(m member) bool { return !isIn(release, m) })
		if len(members) == 0 && len(c.members) > 0 {
			continue
		}
		data, err := image.Class(image.ModuleOf(classfile.PackageOf(c.name)), c.name)
		if data == nil {
			t.Errorf("JDK %s has no class %s (%v)", release, c.name, err)
			continue
		}
		file, err := classfile.Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range members {
			if problem := mismatch(file, m); problem != "" {
				t.Errorf("in JDK %s, %v %s", release, m, problem)
			}
		}
	}
}

func mismatch(file *classfile.File, m member) string {
	declared := slices.Concat(file.Fields, file.Methods)
	i := slices.IndexFunc(declared, func(d classfile.Member) bool {
		return d.Name() == m.name && d.Descriptor() == m.descriptor
	})
	switch {
	case i < 0:
		return "does not exist"
	case m.has("native") && !declared[i].Access.Has(classfile.Native):
		return "is not native: its role should be replaced"
	case m.has("replaced") && declared[i].Access.Has(classfile.Native):
		return "has no bytecode: its role should be native"
	}
	return ""
}

// isIn reports whether a release lies within a row's bounds. A bound such as 25 takes in all of that release's updates.
func isIn(release string, m member) bool {
	compare := func(bound string) int {
		want := versionNumbers(bound)
		have := append(versionNumbers(release), 0, 0, 0)
		return slices.Compare(have[:len(want)], want)
	}
	return compare(m.since) >= 0 && compare(m.until) <= 0
}

func versionNumbers(version string) (numbers []int) {
	for _, part := range strings.FieldsFunc(version, func(r rune) bool { return r == '.' }) {
		n, _ := strconv.Atoi(part)
		numbers = append(numbers, n)
	}
	return numbers
}

func TestReleaseBounds(t *testing.T) {
	for _, c := range []struct {
		release, since, until string
		want                  bool
	}{
		{"25.0.3", "", "", true},
		{"25.0.3", "", "25", true},
		{"25.0.3", "", "25.0.2", false},
		{"25", "25.0.2", "", false},
		{"25.0.10", "25.0.2", "", true},
		{"21.0.8", "22", "", false},
	} {
		if got := isIn(c.release, member{since: c.since, until: c.until}); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	const class = "java/lang/Object\n"
	for table, want := range map[string]string{
		"\tHash native hashCode ()I":                   "1: want a symbol, roles, a name and a descriptor",
		"java.lang.Object":                             "1: want a class with slashes",
		class + "\tHash native hashCode()I":            "2: want a symbol, roles, a name and a descriptor",
		class + "\thash native hashCode ()I":           `2: the symbol "hash" is not an exported Go name`,
		class + "\tHash field hashCode ()I":            `2: "field" is not a role of a method`,
		class + "\tHash native hashCode ()I from=21":   `2: "from=21" follows the descriptor`,
		class + "\tA field a I\r\n\n\tA known a ()I":   "4: the symbol A is already that of a field",
		class + "\tA known a ()I\n  B called a ()I #.": "3: java/lang/Object.a ()I is in the table twice",
	} {
		if _, err := parse(table); err == nil || !strings.Contains(err.Error(), tableFile+":"+want) {
			t.Errorf("%q: got %v, want %s", table, err, want)
		}
	}
}
