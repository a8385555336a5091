package thread

import (
	"runtime"

	"github.com/moka/moka/internal/runtime/layout"
)

// C may block for any time, so it runs *detached* (lend.go): Go takes the goroutine to be in a system call, and can
// give its P away. Detaching costs more than a call of C, so a thread stays detached when C returns, and runs Java's
// code that way until it needs Go:
//
//	generated code                          the way into Go and back
//	a native's stub finds Block.Env zero    HelperEnterC: binds the kernel thread if need be, and detaches
//	it calls C, many times
//	C calls a function of JNI's             HelperFromC: takes a P, runs the function, and detaches again
//	compiled code calls a helper            takes a P, and keeps it
//
// The invariants:
//   - Block.Env is zero unless the thread is detached for C. Its goroutine is then locked to that Env's kernel thread.
//   - C runs outside the Java state, but in a critical downcall.

// A CBinding lets one goroutine run C for a thread.
type CBinding struct {
	Env layout.Addr
	// Serve runs a function that C has called, outside the Java state. If it reports false, C is not resumed.
	Serve func(*layout.CFrame) (resume bool)
	// Release ends the binding. It is told whether its own goroutine is the caller.
	Release func(byOwner bool)

	g     layout.Addr
	outer *CBinding // that of a goroutine which waits for this one
}

// BindC gives the calling goroutine, which is locked to its kernel thread, a binding.
func (t *Thread) BindC(c *CBinding) {
	c.g, c.outer = currentG(), t.c
	t.c = c
}

// BoundEnv returns the Env of the calling goroutine's binding, or zero.
func (t *Thread) BoundEnv() layout.Addr {
	if t.c == nil || t.c.g != currentG() {
		return 0
	}
	return t.c.Env
}

// IsKeeper reports whether the calling goroutine is the one of KeepGoroutine.
func (t *Thread) IsKeeper() bool { return t.keeper == currentG() }

// KeepKernelThread has the keeper's kernel thread end with it, so that C sees a thread end when Java's does.
func (t *Thread) KeepKernelThread() {
	runtime.LockOSThread()
	t.UseKernelClock()
}

// UseKernelClock is for a keeper that has its kernel thread anyway. A stopwatch would count the time for which C waits.
func (t *Thread) UseKernelClock() {
	if t.clock.tid == 0 {
		t.startKernelClock()
	}
}

// UnbindC says that the calling goroutine has only borrowed the thread, and is done with it.
func (t *Thread) UnbindC() {
	if t.c != nil && t.BoundEnv() != 0 {
		t.releaseBinding()
	}
}

func (t *Thread) releaseBinding() {
	c := t.c
	t.c = c.outer
	c.Release(c.g == currentG())
}

// RunC is Run for a stub that deals with C, and has a CFrame at its stack pointer. The goroutine is bound, and outside
// the Java state.
func (t *Thread) RunC(stub layout.Addr, frame *layout.CFrame) {
	b := t.Block
	b.JavaSP = layout.AddrOf(frame)
	t.World.raceRelease()
	enter(t.helper, b, stub)
	t.runDiverted()
	t.World.raceAcquire()
}

// EnterC is HelperEnterC. It reports false if the goroutine has yet to be bound.
func (t *Thread) EnterC() bool {
	t.Block.NextEnv = t.BoundEnv()
	return t.Block.NextEnv != 0
}

// ServeC is HelperFromC.
func (t *Thread) ServeC() {
	b, c := t.Block, t.c
	if c.Serve(layout.Addr(b.Args[0]).CFrame()) {
		b.NextEnv = c.Env
	}
}
