package structure

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const architecturePage = "docs/architecture.md"

// project is the root of the repository.
func project() fs.FS { return os.DirFS("../../..") }

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(project(), name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// filesEnding lists the project's files with a suffix, leaving out test data and what builds leave behind.
func filesEnding(t *testing.T, suffix string) (names []string) {
	t.Helper()
	err := fs.WalkDir(project(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{".git", ".jdk", "build", "dist"}, name) && entry.IsDir(), entry.Name() == "testdata":
			return fs.SkipDir
		case strings.HasSuffix(name, suffix):
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

// sources parses the Go files that are not tests, of every architecture.
func sources(t *testing.T) map[string]*ast.File {
	files := map[string]*ast.File{}
	for _, name := range filesEnding(t, ".go") {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, read(t, name), parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = file
	}
	return files
}

func textOf(literal *ast.BasicLit) string {
	text, _ := strconv.Unquote(literal.Value)
	return text
}

func isUnder(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// listedPackages returns the packages in the order of the architecture page's tables.
func listedPackages(t *testing.T) (packages []string) {
	_, tables, _ := strings.Cut(read(t, architecturePage), "\n## Packages\n")
	tables, _, _ = strings.Cut(tables, "\n## ")
	for _, row := range regexp.MustCompile("(?m)^\\| `([^`]+)` \\|").FindAllStringSubmatch(tables, -1) {
		packages = append(packages, row[1])
	}
	return packages
}

func TestArchitecturePageNamesEveryPackage(t *testing.T) {
	listed, present := listedPackages(t), map[string]bool{}
	for name := range sources(t) {
		present[path.Dir(name)] = true
	}
	for pkg := range present {
		if !slices.Contains(listed, pkg) {
			t.Errorf("%s needs a row in %s, above the packages that it imports", pkg, architecturePage)
		}
	}
	for _, pkg := range listed {
		if !present[pkg] {
			t.Errorf("%s lists %s, which does not exist", architecturePage, pkg)
		}
	}
}

func TestImportsPointDown(t *testing.T) {
	listed := listedPackages(t)
	module := strings.Fields(read(t, "go.mod"))[1] + "/"
	for name, file := range sources(t) {
		above := listed[:max(0, slices.Index(listed, path.Dir(name)))]
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(textOf(spec.Path), module)
			if ours && slices.Contains(above, imported) {
				t.Errorf("%s imports %s, which stands above it in %s", name, imported, architecturePage)
			}
		}
	}
}

func TestOnlyThePlatformLayerMakesSystemCalls(t *testing.T) {
	for name, file := range sources(t) {
		for _, spec := range file.Imports {
			imported := textOf(spec.Path)
			isRaw := imported == "syscall" || imported == "golang.org/x/sys/unix"
			if isRaw && !isUnder(name, "internal/platform/", "internal/testing/") {
				t.Errorf("%s imports %s: add an operation to a package under internal/platform", name, imported)
			}
		}
	}
}

func TestOnlyTheBindingsNameTheJDK(t *testing.T) {
	className := regexp.MustCompile(`^\[*L?(java|javax|jdk|sun|com/sun)/([a-z0-9]+/)*[A-Z]`)
	exempt := []string{
		"internal/jdk/binding/",
		"internal/jdk/rules.go", // which classes the boot snapshot may initialise
		// These name only the classes that the JVM specification does.
		"classfile/", "internal/runtime/verify/", "internal/runtime/classgen/",
		// These are users of the VM.
		"examples/", "internal/testing/",
	}
	for name, file := range sources(t) {
		if isUnder(name, exempt...) {
			continue
		}
		for node := range ast.Preorder(file) {
			literal, ok := node.(*ast.BasicLit)
			if ok && literal.Kind == token.STRING && className.MatchString(textOf(literal)) {
				t.Errorf("%s names %s: use a symbol of internal/jdk/binding/bindings.txt", name, literal.Value)
			}
		}
	}
}
