package thread

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/layout"
)

// Go's handler cannot deal with a fault in generated code, which runs on a stack that Go does not know.
// Ours stands in front of it, and takes only those. It runs on the signal stack, so it must not grow
// the stack, allocate or write a pointer.

// sigaction is the kernel's struct of that name.
type sigaction struct{ handler, flags, restorer, mask uintptr }

// siginfo is the start of the kernel's struct of that name, for a fault.
type siginfo struct {
	signal, _, code int32
	address         layout.Addr
}

// busNoPage is BUS_ADRERR: the address is mapped, but its file has no such page.
const busNoPage = 2

// CatchFaults installs the handler for the whole process, unless that has been done.
func CatchFaults() error {
	handler, previous := faultHandler()
	for _, signal := range [...]unix.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGILL, unix.SIGFPE, unix.SIGTRAP} {
		var action sigaction
		err := swapAction(signal, nil, &action)
		if err == nil && action.handler != handler {
			previous[signal], action.handler = action.handler, handler
			err = swapAction(signal, &action, nil)
		}
		if err != nil {
			return fmt.Errorf("handle %s: %w", unix.SignalName(signal), err)
		}
	}
	return nil
}

func swapAction(signal unix.Signal, action, old *sigaction) error {
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(action)), uintptr(unsafe.Pointer(old)), unsafe.Sizeof(action.mask), 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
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
