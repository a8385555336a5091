package vm_test

import (
	"runtime"
	"testing"

	"github.com/moka/moka/vm"
)

// It is not parallel, since it measures the process's Go heap. The compilers' working memory would blur that if
// level 4 ran.
func TestDroppedLoadersLeaveNothing(t *testing.T) {
	m, ctx := start(t, vm.Config{Options: []string{"-Xbatch", "-XX:TieredStopAtLevel=1"}}), t.Context()
	const batch, batches = 500, 12
	settle := func() (goBytes int64, stats vm.Stats) {
		for range batches {
			must[any](t)(m.CallStatic(ctx, "Loaders", "churn", batch))
		}
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return int64(memory.HeapAlloc), must[vm.Stats](t)(m.Stats(ctx))
	}
	goBefore, before := settle()
	goAfter, after := settle()
	for what, growth := range map[string]int64{
		"Go's heap":      goAfter - goBefore,
		"the Java heap":  after.HeapUsed - before.HeapUsed,
		"the code cache": after.CodeSize - before.CodeSize,
	} {
		t.Log(what, growth)
		if each := growth / (batch * batches); each > 64 { // a loader with its class takes kilobytes
			t.Errorf("%s has grown by %d bytes for each loader", what, each)
		}
	}
}
