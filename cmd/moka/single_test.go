package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/moka/moka/internal/testing/javatest"
)

// TestSingleBinary embeds what "moka runtime" writes in another program. With no JDK and no folder to write in,
// that starts from the snapshot and knows the locales.
func TestSingleBinary(t *testing.T) {
	if testing.Short() {
		t.Skip("it links a runtime and a program")
	}
	t.Parallel()
	run := func(cmd *exec.Cmd) string {
		t.Helper()
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", cmd, err, out)
		}
		return string(out)
	}
	dir := t.TempDir()
	runtime, overlay, single := filepath.Join(dir, "runtime"), filepath.Join(dir, "overlay"), filepath.Join(dir, "single")
	run(exec.Command("moka", "runtime", "--java-home", javatest.Home(t), runtime))

	files := map[string]string{}
	err := filepath.WalkDir(runtime, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files["testdata/single"+strings.TrimPrefix(path, dir)] = path
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(map[string]any{"Replace": files})
	if err := os.WriteFile(overlay, text, 0o666); err != nil {
		t.Fatal(err)
	}
	run(exec.Command("go", "build", "-overlay", overlay, "-o", single, "./testdata/single"))

	program := exec.Command(single)
	program.Env = []string{"TMPDIR=/nonexistent", "XDG_CACHE_HOME=" + filepath.Join(dir, "cache")}
	if got := run(program); got != "1.234,5 <nil>\n" {
		t.Errorf("it printed %q", got)
	}
}
