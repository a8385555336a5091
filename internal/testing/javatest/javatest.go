// Package javatest gives tests the JDK, and Java sources compiled by its javac.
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
	key := sha256.New()
	fmt.Fprintln(key, strings.Join(append([]string{javac}, options...), " "))
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintln(key, filepath.Base(source), len(text))
		key.Write(text)
	}
	classes := filepath.Join(os.TempDir(), fmt.Sprintf("moka-classes-%d-%x", os.Getuid(), key.Sum(nil)[:8]))
	if _, err := os.Stat(classes); err == nil {
		return classes
	}
	partial := filepath.Join(t.TempDir(), "classes")
	common := []string{"-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-nowarn", "-d", partial}
	args := slices.Concat(common, options, sources)
	if out, err := exec.Command(javac, args...).CombinedOutput(); err != nil {
		t.Fatalf("javac: %v\n%s", err, out)
	}
	if err := os.Rename(partial, classes); err != nil && !os.IsExist(err) { // another test may have won
		t.Fatal(err)
	}
	return classes
}

// Cache returns the folder that stands in for the user's cache folder, where boot snapshots go.
func Cache() string { return filepath.Join(os.TempDir(), fmt.Sprint("moka-cache-", os.Getuid())) }
