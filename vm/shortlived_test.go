//go:build linux

package vm_test

import (
	"context"
	"log"
	"os"
	"os/exec"
	"testing"

	"github.com/moka/moka/vm"
)

const shortLivedVariable = "MOKA_TEST_SHORT_LIVED"

// With that variable, the test's program is a host that exits as soon as it has a VM.
func init() {
	if os.Getenv(shortLivedVariable) == "" {
		return
	}
	if _, err := vm.New(context.Background(), vm.Config{}); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

func TestAShortLivedHostGetsASnapshot(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for range 2 {
		host := exec.Command(must[string](t)(os.Executable()))
		host.Env = append(os.Environ(), shortLivedVariable+"=1")
		if out, err := host.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	config := vm.Config{OnMissingSnapshot: func() { t.Error("two runs have left no snapshot") }}
	must[*vm.VM](t)(vm.New(t.Context(), config)).Close()
}
