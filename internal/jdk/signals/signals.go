// Package signals implements jdk.internal.misc.Signal, and the thread dump on SIGQUIT.
//
// Signals belong to the process. A VM that does not own them keeps its handlers, which only Signal.raise then reaches.
package signals

import (
	"io"
	"os"
	"os/signal"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/class"
	"github.com/moka/moka/internal/jdk/threaddump"
	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/internal/rt"
)

const signalClass = "jdk/internal/misc/Signal"

// A disposition is what a signal does, in the numbers of Signal.handle0.
type disposition int64

const (
	refused disposition = iota - 1
	byDefault
	ignored
	handled
)

type library struct {
	vm       *rt.VM
	incoming chan os.Signal

	mu           sync.Mutex
	dispositions [65]disposition
}

// New returns the natives of one VM.
func New(vm *rt.VM) rt.Library { return &library{vm: vm} }

func (l *library) Native(_ *rt.Thread, m *class.Method) rt.Native {
	if m.Class.Name != signalClass {
		return nil
	}
	switch m.Name {
	case "findSignal0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if number := unix.SignalNum("SIG" + t.GoString(a.Ref(0))); number != 0 {
				return layout.IntValue(int32(number))
			}
			return layout.IntValue(-1)
		}
	case "handle0":
		return func(_ *rt.Thread, a rt.Args) layout.Value {
			return layout.LongValue(int64(l.handle(unix.Signal(a.Int(0)), disposition(a.Long(1)))))
		}
	case "raise0":
		return func(t *rt.Thread, a rt.Args) layout.Value { return dispatch(t, unix.Signal(a.Int(0))) }
	}
	return nil
}

// handle gives a signal a new disposition, and returns the old one.
func (l *library) handle(sig unix.Signal, d disposition) (old disposition) {
	switch sig {
	case unix.SIGKILL, unix.SIGSTOP, unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL, unix.SIGQUIT, unix.SIGURG:
		return refused // the kernel's, the Go runtime's and ours
	case unix.SIGHUP, unix.SIGINT, unix.SIGTERM:
		if l.vm.Options.ReduceSignalUsage {
			return refused
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	old = l.dispositions[sig]
	if old == byDefault && signal.Ignored(sig) { // as under nohup
		return ignored
	}
	l.dispositions[sig] = d
	switch {
	case !l.vm.OwnsSignals:
	case d == byDefault:
		signal.Reset(sig)
	default:
		l.listen(sig) // one that is ignored has no handler to reach
	}
	return old
}

func (l *library) listen(sig unix.Signal) {
	if l.incoming == nil {
		l.incoming = make(chan os.Signal, 16)
		if !l.vm.Options.ReduceSignalUsage {
			signal.Notify(l.incoming, unix.SIGQUIT)
		}
		go l.serve()
	}
	signal.Notify(l.incoming, sig)
}

func (l *library) serve() {
	for {
		select {
		case <-l.vm.Halted():
			signal.Stop(l.incoming)
			return
		case sig := <-l.incoming:
			_ = l.vm.RunAttached("Signal Dispatcher", true, func(t *rt.Thread) { // fails only once the VM has halted
				if sig != unix.SIGQUIT {
					dispatch(t, sig.(unix.Signal))
					return
				}
				text := threaddump.Text(t)
				t.Blocking(func() { io.WriteString(l.vm.Output, text) })
			})
		}
	}
}

func dispatch(t *rt.Thread, sig unix.Signal) layout.Value {
	return t.CallStatic(signalClass, "dispatch", "(I)V", layout.IntValue(int32(sig)))
}
