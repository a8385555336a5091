package ossignal

import (
	"os/signal"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/osproc"
)

// Before main runs, Go puts its handler on nearly every signal, and that drops most of them. It keeps to itself whether
// a signal was ignored when the process started. But if its handler gets a signal that it believes it has given up, it
// does what the signal would have done at the start. So the command tells Go to give signals up, and puts the
// handler back behind its back. Such a signal is "delegated".

// A Command sets what the kernel does with the signals of a process that exists only to run one VM.
type Command struct {
	goHandler Action
	delegated [Limit]bool
}

const firstRealTime = 35 // Go has left those below to the C library

// RestoreInherited undoes Go's choices, where HotSpot leaves a signal as it finds it.
func RestoreInherited() *Command {
	c := &Command{goHandler: ActionOf(unix.SIGURG)}
	inheritedMask := blocked()
	isInit := unix.Getpid() == 1 // as in a container
	delegate := func(sig Signal) {
		switch {
		case sig == Wake:
		case inheritedMask.has(sig):
			// It is as well dropped, and must not strike when a thread unblocks all signals to start a child.
		case isInit:
			install(sig, DefaultHandler) // the kernel drops it, where Go would exit on finding that it cannot die
		default:
			signal.Ignore(sig)
			c.goHandler.Install(sig)
			c.delegated[sig] = true
		}
	}
	for _, sig := range [...]Signal{
		unix.SIGQUIT, unix.SIGABRT, unix.SIGUSR1, unix.SIGALRM, unix.SIGTERM,
		unix.SIGXCPU, unix.SIGVTALRM, unix.SIGIO, unix.SIGPWR,
	} {
		delegate(sig)
	}
	for sig := Signal(firstRealTime); sig < Limit; sig++ {
		delegate(sig)
	}
	for _, sig := range [...]Signal{unix.SIGSTKFLT, unix.SIGPROF, unix.SIGSYS} { // Go never gives these up
		install(sig, DefaultHandler)
	}
	return c
}

func install(sig Signal, handler uintptr) { Action{Handler: handler}.Install(sig) }

// settle finds out what a delegated signal does, and has the kernel do that itself.
func (c *Command) settle(sig Signal) {
	if !c.delegated[sig] {
		return
	}
	c.delegated[sig] = false
	if !dumpsCore(sig) && osproc.Survives(sig) {
		install(sig, IgnoreHandler)
	} else {
		install(sig, DefaultHandler)
	}
}

func dumpsCore(sig Signal) bool {
	return sig == unix.SIGQUIT || sig == unix.SIGABRT || sig == unix.SIGXCPU
}

// SettleNamed lets children inherit the signals that were ignored at the start. Each one costs a process.
func (c *Command) SettleNamed() {
	for sig := range Signal(firstRealTime) {
		if !dumpsCore(sig) {
			c.settle(sig)
		}
	}
}

// IsIgnored asks about a signal that the program has not touched.
func (c *Command) IsIgnored(sig Signal) bool {
	c.settle(sig)
	return ActionOf(sig).Handler == IgnoreHandler
}

// UseDefault has the kernel itself take a signal's default action, as children then do.
// It reports false if the signal has to be caught all the same.
func (c *Command) UseDefault(sig Signal) bool {
	if isNeeded(sig) {
		return false
	}
	install(sig, DefaultHandler)
	return true
}

// Ignore is UseDefault for ignoring the signal.
func (c *Command) Ignore(sig Signal) bool {
	// Children must not inherit an ignored SIGPIPE, nor vanish by an ignored SIGCHLD.
	if isNeeded(sig) || sig == unix.SIGPIPE || sig == unix.SIGCHLD {
		return false
	}
	signal.Ignore(sig) // or Go would reset it in a child
	install(sig, IgnoreHandler)
	return true
}

// isNeeded reports whether Go or the VM cannot do without the signal's handler.
func isNeeded(sig Signal) bool {
	return sig == unix.SIGURG || sig == unix.SIGTRAP || sig == unix.SIGBUS
}

// Catch follows signal.Notify, which installs the handler only if Go knows that it is gone.
func (c *Command) Catch(sig Signal) {
	if !ActionOf(sig).HasHandler() {
		c.goHandler.Install(sig)
	}
}

// Die takes a signal's default action.
func Die(sig Signal) {
	install(sig, DefaultHandler)
	unix.Kill(unix.Getpid(), sig)
}
