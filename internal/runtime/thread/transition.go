package thread

import (
	"fmt"
	"runtime"
	"time"
	_ "unsafe" // for go:linkname

	"github.com/moka/moka/internal/runtime/layout"
)

// This file, fault.go, goroutine.go and their assembly are all that knows the Go runtime's internals.
// They rely on these:
//   - The first three words of g, and the meaning of stackPreempt, which checkRuntime tries out.
//   - g holding the goroutine's id, which Goroutines looks for.
//   - The register ABI, by which callGo calls a closure: the context, the first argument, g, and X15 as zero.
//   - A preemption signal doing nothing while the stack pointer is outside the goroutine's stack.
//   - entersyscall, entersyscallblock, exitsyscall and nanotime, which the runtime promises to keep for programs that
//     link to them.
//   - Go reading nothing of a goroutine in a system call but its frames from the caller of entersyscall upward.
//     detach has returned by then, but its frame stays as it was, since only frames of the same size take its place.
const (
	gStackLo     = 0
	gStackHi     = 8
	gStackGuard  = layout.PollOffset
	stackPreempt = ^uint64(1313) // what the scheduler stores in the guard to make a goroutine yield
)

// Run switches to the Java stack at sp and jumps to the stub. It returns when generated code leaves.
func (t *Thread) Run(stub layout.Stub, sp layout.Addr) {
	b := t.Block
	b.JavaSP = sp
	t.World.raceRelease()
	enter(t.helper, b, b.Base.Stub(stub))
	if b.Suspended {
		t.runDiverted()
	}
	t.World.raceAcquire()
}

// RunBriefly is Run for a goroutine that must not be held up. It reports false where the code first needs a helper
// that may take long. Any goroutine can then take the thread over, in the Java state, and call GoOn.
func (t *Thread) RunBriefly(stub layout.Stub, sp layout.Addr) (left bool) {
	b := t.Block
	b.JavaSP, b.ToGo = sp, t.suspend
	t.World.raceRelease()
	enter(t.helper, b, b.Base.Stub(stub))
	const mostHelpers = 64 // each may swallow a request to poll
	for n := 0; b.Suspended && b.Helper.IsBrief() && n < mostHelpers; n++ {
		sp := b.JavaSP
		b.Suspended = false
		t.helper(b)
		b.ToGo = t.suspend // a nested call may have changed it back
		fromGo(t.helper, b, sp)
	}
	t.World.raceAcquire()
	return !b.Suspended
}

// GoOn does the rest of a RunBriefly, if there is any.
func (t *Thread) GoOn() {
	layout.AddrOf(&t.Block.G).Atomic64().Store(uint64(currentG()))
	t.runDiverted()
	t.World.raceAcquire()
}

// resumeDetached resumes suspended code with no P, and takes one again when that returns to Go.
// It returns how long it has waited for that P.
//
//go:nosplit
//go:norace
func resumeDetached(b *layout.Thread, sp layout.Addr) (waited time.Duration) {
	entersyscallblock()
	storeGuard(b.G, 0) // it has been set to catch a stack check, and would trip every poll
	fromGo(nil, b, sp)
	returned := nanotime()
	exitsyscall()
	return time.Duration(nanotime() - returned)
}

// nanotime is Go's monotonic clock. Unlike time.Now it has no stack check, which is fatal with no P.
//
//go:linkname nanotime runtime.nanotime
func nanotime() int64

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

// isArmed reports whether the calling goroutine's poll is tripped. It has no stack check, which would reset that.
//
//go:nosplit
//go:norace
func isArmed() bool {
	_, _, _, guard := stackBounds()
	return uint64(guard) == stackPreempt
}

// A Helper runs the slow path that generated code has asked for, and is its one way into Go. The assembly calls it
// as Go calls a closure, with the argument in a register. It must not be a leaf, so that it has a stack check, at
// which it obeys the scheduler.
type Helper func(*layout.Thread)

// SetHelper must come before Run.
func (t *Thread) SetHelper(h Helper) { t.helper = t.World.raceOrdered(h) }

// Arm trips the poll of t's generated code.
func (t *Thread) Arm() {
	if g := layout.Addr(layout.AddrOf(&t.Block.G).Atomic64().Load()); g != 0 {
		storeGuard(g, stackPreempt)
	}
}

func currentG() layout.Addr

// wordOfG reads a word of a g. Go never frees those.
func wordOfG(gp layout.Addr, offset uintptr) uint64

// currentGAndWord is both of those in one call.
func currentGAndWord(offset uintptr) (gp layout.Addr, word uint64)

// checkRuntime refuses a Go release whose goroutines do not behave as the poll assumes.
func checkRuntime() error {
	if !obeysGuard(stackPreempt) {
		return fmt.Errorf("moka cannot poll the goroutines of %s: build it with Go 1.26 or 1.27", runtime.Version())
	}
	return nil
}

// obeysGuard reports whether the running goroutine's g starts with its stack's bounds and a guard between them, and
// whether the scheduler takes request in that guard for its own request to yield. It then puts the guard back, while
// any other value that trips the stack check makes it double the stack.
func obeysGuard(request uint64) bool {
	checkStack() // now, if the stack has to grow for it
	sp, lo, hi, guard := stackBounds()
	onStack := lo < sp && sp < hi
	guardIsValid := uint64(guard) == request || lo < guard && guard < hi
	if !onStack || !guardIsValid {
		return false
	}
	// The scheduler may ask for itself just as the guard has been put back, but not time after time.
	for range 100 {
		storeGuard(currentG(), request)
		checkStack()
		if _, newLo, newHi, guard := stackBounds(); uint64(guard) != request {
			return newHi-newLo <= hi-lo && newLo < guard && guard < newHi
		}
	}
	return false
}

// checkStack does nothing, but it is not a leaf, so it begins with Go's stack check.
//
//go:noinline
func checkStack() { keep(nil) }

//go:noescape
func enter(h Helper, block *layout.Thread, pc layout.Addr)

// callGo stands in for enter on the goroutine's stack, so it takes its arguments. Go never calls it.
//
//lint:ignore U1000 only the assembly uses it
func callGo(h Helper, block *layout.Thread, pc layout.Addr)

// fromGo is enter for code that has called ToGo, and returns from that call. The last argument is the stack pointer.
//
//go:noescape
func fromGo(h Helper, block *layout.Thread, pc layout.Addr)

// detach is fromGo for a helper that has set NextEnv: it first tells Go that the goroutine is in a system call.
// The next way into Go ends that, through one of the other two, which then stand in for enter or callGo.
//
//go:noescape
func detach(h Helper, block *layout.Thread, pc layout.Addr)

//lint:ignore U1000 only the assembly uses it
func attachToLeave(h Helper, block *layout.Thread, pc layout.Addr)

//lint:ignore U1000 only the assembly uses it
func attachToCall(h Helper, block *layout.Thread, pc layout.Addr)

func transitions() (leave, toGo, suspend layout.Addr)

// GoroutineFromC returns the address of a C function that returns the kernel thread's g: zero if Go does not know it.
func GoroutineFromC() layout.Addr

func storeGuard(gp layout.Addr, value uint64)
func stackBounds() (sp, lo, hi, guard layout.Addr)

// The assembly reads the thread block through this type, since it sees only its own package's.
//
//lint:ignore U1000 only the assembly uses it
type block layout.Thread
