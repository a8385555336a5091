package ossignal

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// An Action is the kernel's struct sigaction, which package unix does not offer.
type Action struct {
	Handler               uintptr
	flags, restorer, mask uintptr
}

// The handlers that are not addresses.
const (
	DefaultHandler uintptr = 0
	IgnoreHandler  uintptr = 1
)

// restartCalls is SA_RESTART.
const restartCalls = 0x10000000

// ActionOf returns what a signal does now.
func ActionOf(sig Signal) (action Action) {
	swapAction(sig, nil, &action)
	return action
}

// HasHandler reports whether the signal runs code.
func (a Action) HasHandler() bool { return a.Handler > IgnoreHandler }

// Install makes a the action of a signal that can be caught.
func (a Action) Install(sig Signal) { swapAction(sig, &a, nil) }

// swapAction can fail only for a bad number or address.
func swapAction(sig Signal, action, old *Action) {
	unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(action)), uintptr(unsafe.Pointer(old)),
		unsafe.Sizeof(action.mask), 0, 0)
}

// RestartsCalls reports whether the kernel repeats a system call that the handler has cut short.
func (a Action) RestartsCalls() bool { return a.flags&restartCalls != 0 }

// WithRestarts returns the action with RestartsCalls changed.
func (a Action) WithRestarts(restarts bool) Action {
	a.flags &^= restartCalls
	if restarts {
		a.flags |= restartCalls
	}
	return a
}
