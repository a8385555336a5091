//go:build linux

package vm_test

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"
	"testing"

	"github.com/moka/moka/vm"
)

// Each of these returns a writer that stalls, and a function that waits until the VM has begun to write.

func stalledWriter(t *testing.T) (io.Writer, func()) {
	r, w := io.Pipe()
	t.Cleanup(func() { r.Close() })
	return w, func() { r.Read(nil) } // which takes nothing, so the write goes on
}

func fullPipe(flags int) func(*testing.T) (io.Writer, func()) {
	return func(t *testing.T) (io.Writer, func()) {
		var ends [2]int
		if err := syscall.Pipe2(ends[:], flags|syscall.O_CLOEXEC); err != nil {
			t.Fatal(err)
		}
		r, w := os.NewFile(uintptr(ends[0]), "r"), os.NewFile(uintptr(ends[1]), "w")
		t.Cleanup(func() { w.Close(); r.Close() })
		return w, func() { r.Read(make([]byte, 1)) }
	}
}

func TestAStalledOutputDoesNotHangClose(t *testing.T) {
	closeDuring := func(t *testing.T, stall func(*testing.T) (io.Writer, func()), way string) {
		t.Parallel()
		out, begun := stall(t)
		config := vm.Config{Stdout: out, Stderr: out}
		if way == "log" {
			config.Options = []string{"-Xlog:gc"}
		}
		m := start(t, config)
		result := make(chan error)
		go func() {
			_, err := m.CallStatic(t.Context(), "Flood", "by", way)
			result <- err
		}()
		begun()
		if err := m.Close(); err != nil {
			t.Error(err)
		}
		if err := <-result; !errors.Is(err, vm.ErrClosed) {
			t.Errorf("the call returned %v", err)
		}
	}
	for _, way := range []string{"print", "channel", "transfer", "child", "log"} {
		t.Run("writer/"+way, func(t *testing.T) { closeDuring(t, stalledWriter, way) })
	}
	for _, way := range []string{"print", "channel", "transfer"} {
		t.Run("blocking pipe/"+way, func(t *testing.T) { closeDuring(t, fullPipe(0), way) })
		t.Run("polled pipe/"+way, func(t *testing.T) { closeDuring(t, fullPipe(syscall.O_NONBLOCK), way) })
	}
}

func TestAStalledWriterHoldsUpNoCallThatMustEnd(t *testing.T) {
	flood := func(t *testing.T, ctx context.Context) (*vm.VM, <-chan error) {
		out, begun := stalledWriter(t)
		m, result := start(t, vm.Config{Stdout: out}), make(chan error)
		go func() {
			_, err := m.CallStatic(ctx, "Flood", "by", "print")
			result <- err
		}()
		begun()
		return m, result
	}
	t.Run("an abort", func(t *testing.T) {
		t.Parallel()
		ctx, cancel := context.WithCancel(t.Context())
		_, result := flood(t, vm.Aborting(ctx))
		cancel()
		if err := <-result; !errors.Is(err, context.Canceled) {
			t.Errorf("the call returned %v", err)
		}
	})
	t.Run("another thread's exit", func(t *testing.T) {
		t.Parallel()
		m, result := flood(t, t.Context())
		m.CallStatic(t.Context(), "java.lang.System", "exit", 3)
		wantError(t, <-result, "exited with status 3")
	})
	t.Run("the end of main", func(t *testing.T) {
		t.Parallel()
		out, begun := stalledWriter(t)
		in, proceed := io.Pipe()
		m := start(t, vm.Config{Stdin: in, Stdout: out})
		go func() {
			begun()
			proceed.Close()
		}()
		gives(t, 0)(m.Run(t.Context(), "Flood"))
	})
}
