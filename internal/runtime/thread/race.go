//go:build race

package thread

import (
	"runtime"
	"unsafe"

	"github.com/moka/moka/internal/runtime/layout"
)

// The race detector does not see atomics in mapped memory, which is where thread states and Java's own locks
// lie. So it is told that whatever precedes leaving the Java state, or entering generated code, happens
// before what follows a later entry, return or safepoint.

func (w *World) raceRelease() { runtime.RaceReleaseMerge(unsafe.Pointer(w)) }
func (w *World) raceAcquire() { runtime.RaceAcquire(unsafe.Pointer(w)) }

func (w *World) raceOrdered(h Helper) Helper {
	return func(b *layout.Thread) {
		w.raceAcquire()
		h(b)
		w.raceRelease()
	}
}
