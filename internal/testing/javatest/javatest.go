// Package javatest gives tests the JDK, Java sources compiled by its javac, and C sources compiled as libraries.
package javatest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/moka/moka/internal/jdk/jdkhome"
)

// Home returns the folder of JDK 25. It fails the test if there is none.
func Home(t testing.TB) string {
	t.Helper()
	home, err := jdkhome.Find("")
	if err != nil {
		t.Fatalf("%v\n\tor run the tests with make test", err)
	}
	return home.Dir
}

// Tool returns the path of one of the JDK's commands.
func Tool(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(Home(t), "bin", name)
}

// Sources returns the Java files in dir, and fails the test if there are none.
func Sources(t testing.TB, dir string) []string {
	t.Helper()
	sources, _ := filepath.Glob(filepath.Join(dir, "*.java"))
	if len(sources) == 0 {
		t.Fatalf("no Java sources in %s", dir)
	}
	return sources
}

// Compile compiles the Java files in dir together, and returns the folder of their classes.
// The folder is kept for later runs with the same sources, so tests must not change it.
func Compile(t testing.TB, dir string, options ...string) string {
	t.Helper()
	sources, javac := Sources(t, dir), Tool(t, "javac")
	return cached(t, "classes", append([]string{javac}, options...), sources, func(classes string) {
		common := []string{"-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-nowarn", "-d", classes}
		run(t, javac, slices.Concat(common, options, sources)...)
	})
}

// CompileC makes libName.so of each Name.c in dir, and returns their folder, which is kept as that of Compile is.
// It returns "" if there are none. The compiler is gcc, or one that takes its options.
func CompileC(t testing.TB, dir, compiler string) string {
	t.Helper()
	sources, _ := filepath.Glob(filepath.Join(dir, "*.c"))
	if len(sources) == 0 {
		return ""
	}
	headers, _ := filepath.Glob(filepath.Join(dir, "*.h"))
	include := filepath.Join(Home(t), "include")
	options := []string{"-shared", "-fPIC", "-O1", "-pthread", "-I", include, "-I", filepath.Join(include, "linux")}
	return cached(t, "libraries", append([]string{compiler}, options...), append(headers, sources...), func(out string) {
		for _, source := range sources {
			library := filepath.Join(out, "lib"+strings.TrimSuffix(filepath.Base(source), ".c")+".so")
			run(t, compiler, slices.Concat(options, []string{"-o", library, source})...)
		}
	})
}

// cached returns the folder that build fills, which it calls only for a new command or new sources.
func cached(t testing.TB, kind string, command, sources []string, build func(folder string)) string {
	t.Helper()
	key := sha256.New()
	fmt.Fprintln(key, strings.Join(command, " "))
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintln(key, filepath.Base(source), len(text))
		key.Write(text)
	}
	folder := filepath.Join(os.TempDir(), fmt.Sprintf("moka-%s-%d-%x", kind, os.Getuid(), key.Sum(nil)[:8]))
	if _, err := os.Stat(folder); err == nil {
		return folder
	}
	partial := t.TempDir()
	build(partial)
	if err := os.Rename(partial, folder); err != nil && !os.IsExist(err) { // another test may have won
		t.Fatal(err)
	}
	return folder
}

func run(t testing.TB, command string, args ...string) {
	t.Helper()
	if out, err := exec.Command(command, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", filepath.Base(command), err, out)
	}
}

// Cache returns the folder that stands in for the user's cache folder, where boot snapshots go.
func Cache() string { return filepath.Join(os.TempDir(), fmt.Sprint("moka-cache-", os.Getuid())) }
