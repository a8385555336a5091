package thread

import (
	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

// Go's handler cannot deal with a fault in generated code, which runs on a stack that Go does not know.
// Ours stands in front of it, and takes only those. It runs on the signal stack, so it must not grow
// the stack, allocate or write a pointer.

// siginfo is the start of the kernel's struct of that name, for a fault.
type siginfo struct {
	signal, _, code int32
	address         layout.Addr
}

// busNoPage is BUS_ADRERR: the address is mapped, but its file has no such page.
const busNoPage = 2

// CatchFaults installs the handler for the whole process, unless that has been done.
func CatchFaults() {
	handler, previous := faultHandler()
	for _, signal := range [...]unix.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGILL, unix.SIGFPE, unix.SIGTRAP} {
		if action := host.ActionOf(signal); action.Handler != handler {
			previous[signal], action.Handler = action.Handler, handler
			action.Install(signal)
		}
	}
}

// faultHandler returns the handler's address, and the handlers to which it passes on what is not its own.
func faultHandler() (handler uintptr, previous *[32]uintptr)

// takeFault reports whether the fault was in generated code, and if so changes how the thread goes on.
//
// An access to a page that a mapped file has lost is skipped, as HotSpot does, and the thread is told to throw
// at its next poll. Anything else is fatal, and leaves for Go as HelperFault.
//
//lint:ignore U1000 only the assembly uses it
//go:nosplit
//go:norace
//go:nocheckptr
func takeFault(info *siginfo, context *signalContext, g layout.Addr) bool {
	sent := info.code <= 0 // by a process
	if sp := context.sp(); sent || g == 0 || *(g + gStackLo).Addr() <= sp && sp <= *(g + gStackHi).Addr() {
		return false
	}
	b := context.block()
	inCode := context.pc-layout.Addr(b.Base)-layout.CodeStart < layout.HeapStart-layout.CodeStart
	inVM := info.address-layout.Addr(b.Base) < layout.HeapStart
	if info.signal == int32(unix.SIGBUS) && info.code == busNoPage && inCode && !inVM && context.skipAccess() {
		b.LostPage, b.Poked = true, 1
		*(g + gStackGuard).Uint64() = stackPreempt
		return true
	}
	f := b.Fault()
	f.Signal, f.Code, f.Address, f.PC, f.SP = info.signal, info.code, info.address, context.pc, context.sp()
	context.saveRegisters(f)
	b.Helper, context.pc = layout.HelperFault, b.ToGo
	context.setSP(b.StackLimit) // the code's own may be what is wrong
	return true
}
