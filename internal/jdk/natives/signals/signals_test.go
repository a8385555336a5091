package signals_test

import (
	"os"
	"os/signal"
	"syscall"
	"testing"

	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/vm"
)

func TestTheHostKeepsASignalThatJavaGivesUp(t *testing.T) {
	heard := make(chan os.Signal, 1)
	signal.Notify(heard, syscall.SIGUSR1)
	defer signal.Stop(heard)
	m, err := vm.New(t.Context(), vm.Config{
		ClassPath: []string{javatest.Compile(t, "testdata")}, Options: []string{"-Xshare:off"}, HandleSignals: true,
	})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	if _, err := m.CallStatic(t.Context(), "Signals", "handleAndRestore", "USR1"); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(os.Getpid(), syscall.SIGUSR1); err != nil {
		t.Fatal(err)
	}
	if sig := <-heard; sig != syscall.SIGUSR1 {
		t.Errorf("heard %v", sig)
	}
}
