package thread

import (
	"runtime"

	"github.com/moka/moka/internal/runtime/layout"
)

// C may block for any time, so it runs *detached* (lend.go): Go takes the goroutine to be in a system call, and can give
// its P away. Detaching costs more than a call of C, so a thread stays detached when C returns, and runs Java's code
// that way until it needs Go:
//
//	generated code                          runDiverted
//	a native's stub finds Block.Env zero    HelperEnterC: binds the kernel thread if need be, and detaches
//	it calls C, many times
//	C calls a function of JNI's             HelperFromC: takes a P, runs the function, and detaches again
//	compiled code calls a helper            takes a P, and goes on as for any thread that is diverted
//
// The invariants:
//   - Block.Env is zero unless the thread is detached for C. Its goroutine is then locked to that Env's kernel thread.
//   - C runs outside the Java state, but in a critical downcall.

// A CBinding lets one goroutine run C for a thread.
type CBinding struct {
	Env layout.Addr
	// Resume is the stub that returns to C from the CFrame at the stack pointer.
	Resume layout.Addr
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

// CallC runs a stub that calls C, with the stack pointer at frame. The goroutine is bound, and outside the Java state.
func (t *Thread) CallC(stub layout.Addr, frame *layout.CFrame) {
	t.resumeForC(stub, layout.AddrOf(frame))
	t.runDiverted()
}

// ServeC answers the call of a thread that C has started, and those that follow, until Serve reports false.
// The goroutine is bound, and outside the Java state.
func (t *Thread) ServeC(frame *layout.CFrame) {
	b := t.Block
	layout.AddrOf(&b.G).Atomic64().Store(uint64(currentG()))
	b.Helper, b.JavaSP, b.Suspended = layout.HelperFromC, layout.AddrOf(frame), true
	t.runDiverted()
}

// goOnWithC does what code that is suspended at sp wants, if that concerns C. Otherwise it reports false.
func (t *Thread) goOnWithC(sp layout.Addr) bool {
	switch b := t.Block; b.Helper {
	case layout.HelperFromC:
		if t.c.Serve(sp.CFrame()) {
			t.resumeForC(t.c.Resume, sp)
		}
	case layout.HelperEnterC:
		if t.BoundEnv() == 0 {
			t.helper(b)
		}
		if t.BoundEnv() == 0 { // it has thrown
			fromGo(t.helper, b, sp)
		} else {
			t.resumeForC(0, sp)
		}
	default:
		return false
	}
	return true
}

// resumeForC runs a stub detached, or with none the code that is suspended at sp.
func (t *Thread) resumeForC(stub, sp layout.Addr) {
	b := t.Block
	guard := uint64(0)
	if t.mustStop() || b.LostPage {
		guard = stackPreempt
	}
	t.World.raceRelease()
	b.ToGo, b.Env, b.JavaSP = b.Suspend, t.c.Env, sp
	runAsSystemCall(b, stub, guard)
	b.Env = 0
	t.World.raceAcquire()
}
