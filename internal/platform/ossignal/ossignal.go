// Package ossignal names signals, and sets what the kernel does with them where package os/signal cannot.
//
// Actions belong to the whole process, and Go's runtime does not learn of a change. Masks belong to a system thread.
package ossignal

import (
	"math"

	"golang.org/x/sys/unix"
)

// A Signal is an os.Signal.
type Signal = unix.Signal

// The signals that the VM treats in a way of its own.
const (
	SIGBUS  = unix.SIGBUS
	SIGFPE  = unix.SIGFPE
	SIGHUP  = unix.SIGHUP
	SIGILL  = unix.SIGILL
	SIGINT  = unix.SIGINT
	SIGKILL = unix.SIGKILL
	SIGPIPE = unix.SIGPIPE
	SIGPROF = unix.SIGPROF
	SIGQUIT = unix.SIGQUIT
	SIGSEGV = unix.SIGSEGV
	SIGSTOP = unix.SIGSTOP
	SIGTERM = unix.SIGTERM
	SIGTRAP = unix.SIGTRAP
	SIGURG  = unix.SIGURG
	SIGUSR2 = unix.SIGUSR2
	SIGXFSZ = unix.SIGXFSZ
)

const (
	// Wake ends a system call that waits. It is SIGRTMAX - 2, as in the JDK.
	Wake Signal = 62
	// Limit is above every signal.
	Limit = 65
)

// Faults returns the signals that an instruction can raise.
func Faults() [5]Signal { return [...]Signal{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP} }

// Name returns a name such as "SIGHUP", or "".
func Name(sig Signal) string { return unix.SignalName(sig) }

// Named returns the signal of a name such as "SIGHUP", or 0.
func Named(name string) Signal {
	switch name {
	case "SIGCLD":
		return unix.SIGCHLD
	case "SIGPOLL":
		return unix.SIGIO
	}
	return unix.SignalNum(name)
}

// A Mask is a set of signals.
type Mask uint64

// All holds every signal.
const All Mask = math.MaxUint64

func (m Mask) has(sig Signal) bool { return m>>(sig-1)&1 != 0 }

// SetMask sets the signals that the calling system thread blocks, and returns those that it blocked before.
func SetMask(m Mask) (old Mask) { return changeMask(unix.SIG_SETMASK, m) }

func blocked() Mask { return changeMask(unix.SIG_BLOCK, 0) }

func changeMask(how int, m Mask) Mask {
	var set, old unix.Sigset_t
	set.Val[0] = uint64(m)
	_ = unix.PthreadSigmask(how, &set, &old) // fails only on a bad argument
	return Mask(old.Val[0])
}
