package vm_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/vm"
)

// Each benchmark's context can be cancelled.

// BenchmarkNew times starting a VM from its snapshot, and a first call.
func BenchmarkNew(b *testing.B) {
	config := vm.Config{ClassPath: []string{javatest.Compile(b, "testdata")}}
	must[string](b)(vm.BuildSnapshot(config))
	for b.Loop() {
		m := must[*vm.VM](b)(vm.New(b.Context(), config))
		must[any](b)(m.CallStatic(b.Context(), "Values", "add", 1, 2))
		b.StopTimer()
		m.Close()
		b.StartTimer()
	}
}

func BenchmarkCallIn(b *testing.B) {
	m, ctx := start(b, vm.Config{}), b.Context()
	type adder = func(context.Context, int32, int32) (int32, error)
	add := must[adder](b)(vm.Func2[int32, int32, int32](ctx, m, "Values", "add"))
	b.Run("typed", func(b *testing.B) {
		for b.Loop() {
			add(ctx, 1, 2)
		}
	})
	b.Run("by name", func(b *testing.B) {
		for b.Loop() {
			m.CallStatic(ctx, "Values", "add", 1, 2)
		}
	})
	b.Run("by name, overloaded", func(b *testing.B) {
		for b.Loop() {
			vm.CallStatic[int](ctx, m, "java.lang.Math", "max", 1, 2)
		}
	})
	b.Run("by name, needing Go", func(b *testing.B) {
		for b.Loop() {
			vm.CallStatic[vm.Void](ctx, m, "java.lang.Thread", "holdsLock", "")
		}
	})
	b.Run("from a new goroutine", func(b *testing.B) {
		done := make(chan bool)
		for b.Loop() {
			go func() {
				add(ctx, 1, 2)
				done <- true
			}()
			<-done
		}
	})
}

func BenchmarkCallOut(b *testing.B) {
	m := start(b, vm.Config{})
	setNative(b, m, "Host", "add", vm.Callback2(func(_ context.Context, a, b int32) (int32, error) { return a + b, nil }))
	must[any](b)(m.CallStatic(b.Context(), "Host", "sum", 1_000_000))
	b.ResetTimer()
	must[any](b)(m.CallStatic(b.Context(), "Host", "sum", b.N))
}

func BenchmarkRoundTrip(b *testing.B) {
	m := start(b, vm.Config{})
	for _, size := range []int{16, 16 << 20} {
		roundTrip(b, m, "text", strings.Repeat("x", size))
		roundTrip(b, m, "bytes", make([]byte, size))
	}
}

func roundTrip[T string | []byte](b *testing.B, m *vm.VM, method string, value T) {
	b.Run(fmt.Sprint(method, "/", len(value)), func(b *testing.B) {
		ctx := b.Context()
		same := must[func(context.Context, T) (T, error)](b)(vm.Func1[T, T](ctx, m, "Values", method))
		for b.Loop() {
			same(ctx, value)
		}
	})
}

// BenchmarkAbort reports the time from the end of a context to the end of its call.
func BenchmarkAbort(b *testing.B) {
	m := start(b, vm.Config{})
	must[any](b)(m.CallStatic(b.Context(), "Stubborn", "occupy"))
	for _, how := range waysToBlock {
		b.Run(how, func(b *testing.B) {
			var total time.Duration
			for b.Loop() {
				ctx, cancelled := cancelOnceStarted(b, m, 10*time.Millisecond)
				m.CallStatic(vm.Aborting(ctx), "Stubborn", "run", how)
				total += time.Since(<-cancelled)
			}
			b.ReportMetric(float64(total)/float64(b.N), "ns/op")
		})
	}
}
