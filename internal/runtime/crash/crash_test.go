package crash_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/vm"
)

// The command's reports are tested by its script crash.txtar.
func TestAnEmbeddedVMEndsAlone(t *testing.T) {
	classes := javatest.Compile(t, "../../../cmd/moka/testdata/scripts")
	dir := t.TempDir()
	var stderr strings.Builder
	config := vm.Config{ClassPath: []string{classes}, Options: []string{"-Xint", "-Xshare:off"}, Dir: dir, Stderr: &stderr}
	m, err := vm.New(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	status, err := m.Run(t.Context(), "Crash", "0")
	closed := m.Close()
	if status != 134 || err != nil || closed != nil {
		t.Errorf("status %d, error %v, and %v from Close", status, err, closed)
	}
	if !regexp.MustCompile(`(?s)address 0x1230.*Crash\.peek.*Go frames`).MatchString(stderr.String()) {
		t.Errorf("Stderr lacks the report:\n%s", &stderr)
	}
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("the VM left %v", files)
	}
}
