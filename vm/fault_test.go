//go:build linux

package vm_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"

	"github.com/moka/moka/vm"
)

func TestAMappedFileThatShrinksIsAnError(t *testing.T) {
	const lostPage = "java.lang.InternalError: a fault occurred in an unsafe memory access"
	for _, tier := range []string{"-Xint", "-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation"} {
		t.Run(tier, func(t *testing.T) {
			ctx := t.Context()
			m := start(t, vm.Config{Options: []string{tier, "-Xbatch"}, Stdout: new(strings.Builder)})
			must[any](t)(m.CallStatic(ctx, "Shrinking", "map", filepath.Join(t.TempDir(), "data")))
			for range 500 {
				must[any](t)(m.CallStatic(ctx, "Shrinking", "sum"))
			}
			must[any](t)(m.CallStatic(ctx, "Shrinking", "resize", 0))
			for range 3 {
				_, err := m.CallStatic(ctx, "Shrinking", "sum")
				wantError(t, err, lostPage)
			}
			for _, user := range strings.Fields("CRC32 CRC32C Adler32 dictionary defineClass mismatch load Inflater Deflater") {
				_, err := m.CallStatic(ctx, "Shrinking", "pass", user)
				wantError(t, err, lostPage)
			}
			_, err := m.CallStatic(ctx, "Shrinking", "pass", "stdout")
			wantError(t, err, "java.io.IOException: Bad address")

			must[any](t)(m.CallStatic(ctx, "Shrinking", "resize", 1<<16))
			must[any](t)(m.CallStatic(ctx, "Shrinking", "sum"))
		})
	}
}

// A short method has no poll after the access, and a call from Go returns by another way than one from Java.
func TestALostPageFailsTheCallThatTouchedIt(t *testing.T) {
	for _, ctx := range []context.Context{t.Context(), context.Background()} {
		m := start(t, vm.Config{Options: []string{"-Xbatch", "-XX:-TieredCompilation"}})
		must[any](t)(m.CallStatic(ctx, "Shrinking", "map", filepath.Join(t.TempDir(), "data")))
		for range 30_000 {
			must[int64](t)(vm.InvokeStatic[int64](ctx, m, "Shrinking", "first"))
		}
		must[any](t)(m.CallStatic(ctx, "Shrinking", "resize", 0))
		_, err := vm.InvokeStatic[int64](ctx, m, "Shrinking", "first")
		wantError(t, err, "java.lang.InternalError")
		_, err = m.CallStatic(ctx, "Shrinking", "first")
		wantError(t, err, "java.lang.InternalError")
	}
}

func TestTheHostsFaultsAreStillGos(t *testing.T) {
	start(t, vm.Config{})
	file := must[*os.File](t)(os.Create(filepath.Join(t.TempDir(), "empty")))
	defer file.Close()
	lost := must[[]byte](t)(syscall.Mmap(int(file.Fd()), 0, 1, syscall.PROT_READ, syscall.MAP_SHARED))
	defer syscall.Munmap(lost)
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for name, place := range map[string]*byte{"nil": nil, "a lost page": &lost[0]} {
		func() {
			defer func() {
				if _, ok := recover().(runtime.Error); !ok {
					t.Errorf("reading %s did not panic", name)
				}
			}()
			t.Log(*place)
		}()
	}
}
