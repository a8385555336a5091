package vm_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/moka/moka/vm"
)

func TestAOTCacheIsWrittenAtCloseAndServesTheNextVM(t *testing.T) {
	dir := t.TempDir()
	run := func() string {
		var log bytes.Buffer
		options := []string{"-XX:AOTCache=app.aot", "-Xbatch", "-XX:+PrintCompilation"}
		m := start(t, vm.Config{Dir: dir, Stdout: &log, Options: options})
		for n := range 10_000 {
			if half := must[any](t)(m.CallStatic(t.Context(), "Hot", "half", n)); half != float64(n)/2 {
				t.Fatalf("half of %d is %v", n, half)
			}
		}
		if err := m.Close(); err != nil {
			t.Fatal(err)
		}
		return log.String()
	}
	cached := regexp.MustCompile(` 4 +Hot::half .*from the AOT cache`)
	if log := run(); cached.MatchString(log) {
		t.Errorf("the first VM had cached code:\n%s", log)
	}
	if _, err := os.Stat(filepath.Join(dir, "app.aot")); err != nil {
		t.Fatal(err)
	}
	if log := run(); !cached.MatchString(log) {
		t.Errorf("the second VM had no cached code:\n%s", log)
	}
}
