package oslib_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/vm"
)

// openFiles lists what the process's descriptors name.
func openFiles() (names []string) {
	links, _ := filepath.Glob("/proc/self/fd/*")
	for _, link := range links {
		if name, err := os.Readlink(link); err == nil {
			names = append(names, name)
		}
	}
	return names
}

func TestEachVMHasItsOwnSurroundings(t *testing.T) {
	classes, home := javatest.Compile(t, "testdata"), javatest.Home(t)
	before := openFiles()
	for name, zone := range map[string]string{"first": "Asia/Tokyo", "second": "America/Lima"} {
		dir, err := filepath.EvalSymlinks(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		m, err := vm.New(t.Context(), vm.Config{
			JavaHome: home, ClassPath: []string{classes}, Dir: dir, Env: []string{"NAME=" + name, "TZ=" + zone},
			Stdin: strings.NewReader("for " + name), Stdout: &out, Stderr: &out,
			Options: []string{"-Xshare:off"}, // a snapshot being built in the background would hold descriptors
		})
		if err != nil {
			t.Fatal(err)
		}
		status, err := m.Run(t.Context(), "Surroundings")
		if closeErr := m.Close(); status != 0 || err != nil || closeErr != nil {
			t.Errorf("status %d, error %v, then %v", status, err, closeErr)
		}
		want := "for " + name + " [input]\n" + dir + " " + name + " " + zone + "\n" + name + " input\n"
		if out.String() != want {
			t.Errorf("got\n%swant\n%s", &out, want)
		}
		if maps, _ := os.ReadFile("/proc/self/maps"); bytes.Contains(maps, []byte(dir)) {
			t.Error("a file is still mapped")
		}
	}
	if after := openFiles(); len(after) > len(before) {
		t.Errorf("open before: %q\nand after: %q", before, after)
	}
}
