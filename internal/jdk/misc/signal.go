package misc

import (
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/internal/rt"
)

// A signalTable holds what the program wants done with each signal, as Signal.handle0 codes it.
type signalTable [65]atomic.Int64

func findSignal(t *rt.Thread, a rt.Args) layout.Value {
	if number := unix.SignalNum("SIG" + t.GoString(a.Ref(0))); number != 0 {
		return layout.Value(number)
	}
	return layout.IntValue(-1)
}

// handle is handle0(number, handler). It returns the old handler, or -1 for a signal that the VM keeps.
func (s *signalTable) handle(_ *rt.Thread, a rt.Args) layout.Value {
	switch number := unix.Signal(a.Int(0)); number {
	case unix.SIGQUIT, unix.SIGFPE, unix.SIGILL, unix.SIGSEGV, unix.SIGKILL, unix.SIGSTOP:
		return layout.LongValue(-1)
	default:
		return layout.LongValue(s[number].Swap(a.Long(1)))
	}
}
