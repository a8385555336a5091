package signals

import (
	"os/signal"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/host"
)

// Before main runs, Go puts its handler on nearly every signal, and that drops most of them. It keeps to itself whether
// a signal was ignored when the process started. But if its handler gets a signal that it believes it has given up, it
// does what the signal would have done at the start. So the command tells Go to give signals up, and puts the
// handler back behind its back. Such a signal is "delegated".

// actions sets what the kernel does with the signals of the command's process.
type actions struct {
	goHandler host.SignalAction
	delegated [mostSignals]bool
}

const firstRealTime = 35 // Go has left those below to the C library

// restoreInherited undoes Go's choices, where HotSpot leaves a signal as it finds it.
func restoreInherited() *actions {
	a := &actions{goHandler: host.ActionOf(unix.SIGURG)}
	var blocked unix.Sigset_t
	_ = unix.PthreadSigmask(unix.SIG_BLOCK, nil, &blocked) // fails only on a bad argument
	isInit := unix.Getpid() == 1                           // as in a container
	delegate := func(sig unix.Signal) {
		switch {
		case sig == host.WakeSignal:
		case blocked.Val[0]>>(sig-1)&1 != 0:
			// It is as well dropped, and must not strike when a thread unblocks all signals to start a child.
		case isInit:
			install(sig, host.DefaultHandler) // the kernel drops it, where Go would exit on finding that it cannot die
		default:
			signal.Ignore(sig)
			a.goHandler.Install(sig)
			a.delegated[sig] = true
		}
	}
	for _, sig := range [...]unix.Signal{
		unix.SIGQUIT, unix.SIGABRT, unix.SIGUSR1, unix.SIGALRM, unix.SIGTERM,
		unix.SIGXCPU, unix.SIGVTALRM, unix.SIGIO, unix.SIGPWR,
	} {
		delegate(sig)
	}
	for sig := unix.Signal(firstRealTime); sig < mostSignals; sig++ {
		delegate(sig)
	}
	for _, sig := range [...]unix.Signal{unix.SIGSTKFLT, unix.SIGPROF, unix.SIGSYS} { // Go never gives these up
		install(sig, host.DefaultHandler)
	}
	return a
}

func install(sig unix.Signal, handler uintptr) { host.SignalAction{Handler: handler}.Install(sig) }

// settle finds out what a delegated signal does, and has the kernel do that itself.
func (a *actions) settle(sig unix.Signal) {
	if !a.delegated[sig] {
		return
	}
	a.delegated[sig] = false
	if !dumpsCore(sig) && host.Survives(sig) {
		install(sig, host.IgnoreHandler)
	} else {
		install(sig, host.DefaultHandler)
	}
}

func dumpsCore(sig unix.Signal) bool {
	return sig == unix.SIGQUIT || sig == unix.SIGABRT || sig == unix.SIGXCPU
}

// settleNamed lets children inherit the signals that were ignored at the start. Each one costs a process.
func (a *actions) settleNamed() {
	for sig := range unix.Signal(firstRealTime) {
		if !dumpsCore(sig) {
			a.settle(sig)
		}
	}
}

// isIgnored asks about a signal that the program has not touched.
func (a *actions) isIgnored(sig unix.Signal) bool {
	a.settle(sig)
	return host.ActionOf(sig).Handler == host.IgnoreHandler
}

// leaveToKernel has the kernel itself ignore a signal or take its default action, which children then inherit.
// It reports false if the signal has to be caught all the same.
func (a *actions) leaveToKernel(sig unix.Signal, d disposition) bool {
	switch {
	case sig == unix.SIGURG, sig == unix.SIGTRAP, sig == unix.SIGBUS: // Go and the VM need theirs
		return false
	case d == byDefault:
		install(sig, host.DefaultHandler)
		return true
	case d != ignored:
		return false
	case sig == unix.SIGPIPE, sig == unix.SIGCHLD: // children must not inherit the one, or vanish by the other
		return false
	}
	signal.Ignore(sig) // or Go would reset it in a child
	install(sig, host.IgnoreHandler)
	return true
}

// catch follows signal.Notify, which installs the handler only if Go knows that it is gone.
func (a *actions) catch(sig unix.Signal) {
	if !host.ActionOf(sig).HasHandler() {
		a.goHandler.Install(sig)
	}
}

// die takes a signal's default action.
func die(sig unix.Signal) {
	install(sig, host.DefaultHandler)
	unix.Kill(unix.Getpid(), sig)
}
