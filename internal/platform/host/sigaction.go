package host

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// A SignalAction is the kernel's struct sigaction, which package unix does not offer.
type SignalAction struct {
	Handler, Flags, restorer, mask uintptr
}

// The handlers that are not addresses.
const (
	DefaultHandler uintptr = 0
	IgnoreHandler  uintptr = 1
)

// restartCalls is SA_RESTART.
const restartCalls = 0x10000000

// ActionOf returns what a signal does now.
func ActionOf(sig unix.Signal) (action SignalAction) {
	swapAction(sig, nil, &action)
	return action
}

// HasHandler reports whether the signal runs code.
func (a SignalAction) HasHandler() bool { return a.Handler > IgnoreHandler }

// Install makes a the action of a signal that can be caught.
func (a SignalAction) Install(sig unix.Signal) { swapAction(sig, &a, nil) }

// swapAction can fail only for a bad number or address.
func swapAction(sig unix.Signal, action, old *SignalAction) {
	unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(action)), uintptr(unsafe.Pointer(old)),
		unsafe.Sizeof(action.mask), 0, 0)
}

// setSignalMask sets the signals that the calling system thread blocks, and returns those that it blocked before.
func setSignalMask(mask unix.Sigset_t) (old unix.Sigset_t) {
	_ = unix.PthreadSigmask(unix.SIG_SETMASK, &mask, &old) // fails only on a bad argument
	return old
}
