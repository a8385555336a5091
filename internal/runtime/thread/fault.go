package thread

import (
	"github.com/moka/moka/internal/platform/ossignal"
	"github.com/moka/moka/internal/runtime/layout"
)

// Go's signal handler cannot deal with a fault in generated code, which runs on a stack that Go does not know.
// Ours stands in front of it, takes only those faults, and passes on the rest.
//
// The handler runs on the signal stack, at any instruction and without Go's runtime knowing. So takeFault and all
// that it calls obey these rules:
//   - They do not grow the stack: each is go:nosplit, and the linker checks that their frames fit.
//   - They do not allocate, write a Go pointer, panic or use a map.
//   - They do not call the race detector or the pointer checker: each is go:norace and go:nocheckptr, or is small
//     enough to be inlined in one that is.

// siginfo is the start of the kernel's struct of that name, for a fault.
type siginfo struct {
	signal, _, code int32
	address         layout.Addr
}

// busNoPage is BUS_ADRERR: the address is mapped, but its file has no such page.
const busNoPage = 2

// installFaultHandler is called only once, since a handler that the host installs later may pass faults on to ours.
func installFaultHandler() {
	handler, previous := faultHandler()
	for _, signal := range ossignal.Faults() {
		action := ossignal.ActionOf(signal)
		previous[signal] = action.Handler
		action.Handler = handler
		action.Install(signal)
	}
}

// faultHandler returns the handler's address, and the handlers to which it passes on what is not its own.
func faultHandler() (handler uintptr, previous *[32]uintptr)

// takeFault reports whether the fault was in generated code or in C that it has called, and if so changes how
// the thread goes on.
//
// An access to a page that a mapped file has lost is skipped, as HotSpot does, and the thread is told to throw
// at its next poll. Anything else is fatal, and leaves for Go as HelperFault.
//
//lint:ignore U1000 only the assembly uses it
//go:nosplit
//go:norace
//go:nocheckptr
func takeFault(info *siginfo, context *signalContext, g layout.Addr) bool {
	sentByProcess := info.code <= 0
	if sentByProcess {
		return false
	}
	if b := threadInC(context.sp()); b != nil && b.Env != 0 {
		leaveWithFault(b, info, context)
		b.Fault().InC, b.Fault().InJava = true, b.State == layout.StateJava
		context.setFixed(b)
		return true
	}
	if !isOurs(context, g) {
		return false
	}
	b := context.block()
	base := layout.Addr(b.Base)
	lostPage := info.signal == int32(ossignal.SIGBUS) && info.code == busNoPage
	touchesVM := base <= info.address && info.address < base+layout.HeapStart
	if lostPage && inCodeCache(base, context.pc) && !touchesVM && context.skipAccess() {
		b.LostPage = true
		b.Poked = 1
		*(g + gStackGuard).Uint64() = stackPreempt
		return true
	}
	leaveWithFault(b, info, context)
	return true
}

//go:nosplit
//go:norace
//go:nocheckptr
func leaveWithFault(b *layout.Thread, info *siginfo, context *signalContext) {
	f := b.Fault()
	f.InC = false
	f.Signal, f.Code, f.Address = info.signal, info.code, info.address
	f.PC, f.SP = context.pc, context.sp()
	context.saveRegisters(f)
	b.Helper = layout.HelperFault
	context.pc = b.ToGo
	context.setSP(b.StackLimit) // the code's own stack pointer may be what is wrong
}
