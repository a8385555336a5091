// Package signals implements jdk.internal.misc.Signal, and the thread dump on SIGQUIT.
//
// Signals belong to the process. A VM that does not own them keeps its handlers, which only Signal.raise then reaches.
// One that owns them inside a Go program asks package signal for those it handles. The command also has
// every other signal do what it would to HotSpot.
package signals

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/threaddump"
	"github.com/moka/moka/internal/platform/ossignal"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A disposition is what a signal does, in the numbers of Signal.handle0.
type disposition int64

const (
	refused disposition = iota - 1
	byDefault
	ignored
	handled
	byVM // stands for the address of one of HotSpot's own handlers
)

type library struct {
	vm     *rt.VM
	kernel *ossignal.Command // nil unless the VM is the command

	mu           sync.Mutex
	dispositions map[ossignal.Signal]disposition // of those that have been set
	// incoming has a channel for each signal, as signal.Reset would also end the host program's use of one.
	incoming [ossignal.Limit]chan os.Signal
}

// New returns the natives of one VM.
func New(vm *rt.VM) rt.Library {
	l := &library{vm: vm, dispositions: map[ossignal.Signal]disposition{
		ossignal.SIGPIPE: byVM, ossignal.SIGXFSZ: byVM, ossignal.SIGUSR2: byVM,
		ossignal.SIGSEGV: byVM, ossignal.SIGBUS: byVM, ossignal.SIGILL: byVM, ossignal.SIGFPE: byVM,
	}}
	if !vm.OwnsSignals {
		return l
	}
	if vm.Host.IsCommand() {
		l.kernel = ossignal.RestoreInherited()
		// Of these, Go passes on only the ones that a process has sent.
		for _, sig := range ossignal.Faults() {
			l.listen(sig)
		}
	}
	if !vm.Options.ReduceSignalUsage {
		l.replace(ossignal.SIGQUIT, byVM)
	} else if l.kernel != nil {
		for _, sig := range [...]ossignal.Signal{ossignal.SIGHUP, ossignal.SIGINT, ossignal.SIGTERM} {
			l.replace(sig, l.current(sig))
		}
	}
	return l
}

func (l *library) Native(_ *rt.Thread, method binding.Method, _ *class.Method) rt.Native {
	switch method {
	case binding.ProcessInit:
		return l.prepareForChildren
	case binding.SignalFind:
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.IntValue(number(t.GoString(a.Ref(0)))) }
	case binding.SignalHandle:
		return func(_ *rt.Thread, a rt.Args) layout.Value {
			return layout.LongValue(int64(l.handle(ossignal.Signal(a.Int(0)), disposition(a.Long(1)))))
		}
	case binding.SignalRaise:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			sig := ossignal.Signal(a.Int(0))
			t.Blocking(func() { l.deliver(sig) })
			return 0
		}
	}
	return nil
}

func (l *library) prepareForChildren(*rt.Thread, rt.Args) layout.Value {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.kernel != nil {
		l.kernel.SettleNamed()
	}
	return 0
}

// number returns -1 for a name that is no signal's.
func number(name string) int32 { return int32(cmp.Or(ossignal.Named("SIG"+name), -1)) }

// handle gives a signal a new disposition, and returns the old one.
func (l *library) handle(sig ossignal.Signal, d disposition) (old disposition) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch sig {
	case ossignal.SIGKILL, ossignal.SIGSTOP, ossignal.SIGSEGV, ossignal.SIGFPE, ossignal.SIGILL, ossignal.SIGQUIT:
		return refused
	case ossignal.SIGURG, ossignal.SIGPROF:
		if d == handled { // Go sends the one to itself, and passes the other to nobody
			return refused
		}
	case ossignal.SIGHUP, ossignal.SIGINT, ossignal.SIGTERM:
		if l.vm.Options.ReduceSignalUsage {
			return refused
		}
		if l.current(sig) == ignored { // as under nohup
			return ignored
		}
	}
	return l.replace(sig, d)
}

func (l *library) current(sig ossignal.Signal) disposition {
	if d, set := l.dispositions[sig]; set {
		return d
	}
	if l.kernel != nil && l.kernel.IsIgnored(sig) || l.kernel == nil && signal.Ignored(sig) {
		return ignored
	}
	return byDefault
}

func (l *library) replace(sig ossignal.Signal, d disposition) (old disposition) {
	old = l.current(sig)
	l.dispositions[sig] = d
	switch {
	case !l.vm.OwnsSignals, sig == ossignal.SIGURG:
	case l.kernel == nil && d == byDefault:
		signal.Stop(l.incoming[sig])
	case l.kernel == nil:
		l.listen(sig)
	case !l.leaveToKernel(sig, d):
		l.listen(sig)
		l.kernel.Catch(sig)
	}
	return old
}

// leaveToKernel reports false if the signal has to be caught.
func (l *library) leaveToKernel(sig ossignal.Signal, d disposition) bool {
	switch d {
	case byDefault:
		return l.kernel.UseDefault(sig)
	case ignored:
		return l.kernel.Ignore(sig)
	}
	return false
}

func (l *library) listen(sig ossignal.Signal) {
	if l.incoming[sig] == nil {
		const backlog = 16
		l.incoming[sig] = make(chan os.Signal, backlog)
		go l.serve(l.incoming[sig])
	}
	signal.Notify(l.incoming[sig], sig)
}

func (l *library) serve(incoming chan os.Signal) {
	for {
		select {
		case <-l.vm.Halted():
			signal.Stop(incoming)
			return
		case sig := <-incoming:
			l.deliver(sig.(ossignal.Signal))
		}
	}
}

// deliver does what a signal that has been caught calls for. The caller is outside the Java state.
func (l *library) deliver(sig ossignal.Signal) {
	l.mu.Lock()
	d := l.dispositions[sig]
	l.mu.Unlock()
	// Running a thread fails only once the VM has halted.
	switch {
	case d == handled:
		_ = l.vm.RunAttached("Signal Dispatcher", true, func(t *rt.Thread) {
			t.CallStatic(binding.SignalDispatch, layout.IntValue(int32(sig)))
		})
	case d == byVM && sig == ossignal.SIGQUIT:
		_ = l.vm.RunUnattached(l.dumpThreads) // which works when the heap is full
	case d == byVM && isCrash(sig):
		// The panic becomes a crash report.
		_ = l.vm.RunUnattached(func(*rt.Thread) { panic(fmt.Errorf("%s was sent by a process", ossignal.Name(sig))) })
	case d == byDefault && l.kernel != nil && (sig == ossignal.SIGTRAP || sig == ossignal.SIGBUS):
		ossignal.Die(sig)
	}
}

func isCrash(sig ossignal.Signal) bool {
	return sig == ossignal.SIGSEGV || sig == ossignal.SIGBUS || sig == ossignal.SIGILL || sig == ossignal.SIGFPE
}

func (l *library) dumpThreads(t *rt.Thread) {
	text := threaddump.Text(t)
	t.Blocking(func() { io.WriteString(l.vm.Output, text) })
}
