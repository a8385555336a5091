//go:build linux

package native_test

import (
	"os"
	"strings"
	"testing"

	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/vm"
	_ "github.com/moka/moka/vm/native"
)

func startPainter(t *testing.T, javaHome string) *vm.VM {
	m, err := vm.New(t.Context(), vm.Config{
		JavaHome: javaHome, ClassPath: []string{javatest.Compile(t, "testdata")},
		Options: []string{"-Djava.awt.headless=true", "--enable-native-access=ALL-UNNAMED"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func newPainter(t *testing.T, javaHome string) *vm.VM {
	m := startPainter(t, javaHome)
	t.Cleanup(func() { m.Close() })
	return m
}

// paint calls a method that is to succeed or, if a cause is given, to throw an UnsatisfiedLinkError with that.
func paint(t *testing.T, m *vm.VM, cause, method string, args ...any) {
	t.Helper()
	done, err := vm.CallStatic[bool](t.Context(), m, "Painter", method, args...)
	switch {
	case cause == "" && !done:
		t.Errorf("%s%v fails: %v", method, args, err)
	case cause == "":
	case err == nil || !strings.Contains(err.Error(), "UnsatisfiedLinkError") || !strings.Contains(err.Error(), cause):
		t.Errorf("%s%v gives %v, want an UnsatisfiedLinkError that says %q", method, args, err, cause)
	}
}

func checkCannotDraw(t *testing.T, m *vm.VM, cause string) {
	t.Helper()
	paint(t, m, "", "write", "png")
	paint(t, m, cause, "write", "jpeg")
	paint(t, m, cause, "draw")
}

// firstPainter is never closed: libawt.so serves it for the life of the process, in which tests may be repeated.
var firstPainter *vm.VM

func TestOnlyTheFirstVMDraws(t *testing.T) {
	if firstPainter == nil {
		firstPainter = startPainter(t, javatest.Home(t))
	}
	paint(t, firstPainter, "", "draw")
	checkCannotDraw(t, newPainter(t, javatest.Home(t)), "already loaded by another VM")
	paint(t, firstPainter, "", "write", "jpeg")
}

func TestHomeWithoutLibraries(t *testing.T) {
	home := t.TempDir()
	if err := os.Mkdir(home+"/lib", 0o777); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"/release", "/conf", "/lib/modules", "/lib/tzdb.dat"} {
		if err := os.Symlink(javatest.Home(t)+name, home+name); err != nil {
			t.Fatal(err)
		}
	}
	checkCannotDraw(t, newPainter(t, home), "libawt.so is not on disk")
}

func TestCFindsTheVMOfItsThread(t *testing.T) {
	created := func(m *vm.VM) int64 {
		address, err := vm.CallStatic[int64](t.Context(), m, "Painter", "createdVM")
		if address == 0 {
			t.Fatalf("no VM is found: %v", err)
		}
		return address
	}
	first, second := newPainter(t, javatest.Home(t)), newPainter(t, javatest.Home(t))
	if own, other, again := created(first), created(second), created(first); own == other || own != again {
		t.Errorf("the first VM finds %#x and then %#x, and the second %#x", own, again, other)
	}
}
