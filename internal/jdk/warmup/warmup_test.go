package warmup

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/moka/moka/internal/testing/javatest"
)

func TestClassesMatchTheSource(t *testing.T) {
	dir := t.TempDir()
	javac := exec.Command(filepath.Join(javatest.Home(t), "bin", "javac"), "-g:none", "-d", dir, "WarmUp.java")
	if out, err := javac.CombinedOutput(); err != nil {
		t.Fatalf("javac: %v\n%s", err, out)
	}
	fresh, _ := os.ReadDir(dir)
	if committed, _ := classes.ReadDir("classes"); len(committed) != len(fresh) {
		t.Fatalf("there are %d classes, want %d: run go generate", len(committed), len(fresh))
	}
	for _, entry := range fresh {
		want, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		if got, _ := fs.ReadFile(classes, "classes/"+entry.Name()); !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run go generate", entry.Name())
		}
	}
}
