package thread

import (
	"os"
	"runtime"

	"github.com/moka/moka/internal/platform/osproc"
)

// LockEndingThread is runtime.LockOSThread for a kernel thread that can end with the goroutine. The process's first
// cannot: Go parks it for good, and C's destructors of thread-local values would never run.
func LockEndingThread() {
	const attempts = 8 // a goroutine that is locked there already cannot leave
	moved := make(chan struct{})
	defer close(moved)

	runtime.LockOSThread()
	for range attempts {
		if osproc.ThreadID() != os.Getpid() {
			return
		}
		runtime.UnlockOSThread()
		occupyKernelThread(moved)
		runtime.LockOSThread()
	}
}

// occupyKernelThread has another goroutine take a kernel thread for a while. That is nearly always the caller's,
// since a new goroutine runs next where it was made.
func occupyKernelThread(until <-chan struct{}) {
	occupied := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		close(occupied)
		<-until
	}()
	<-occupied
}
