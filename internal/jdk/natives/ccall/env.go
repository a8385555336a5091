package ccall

import (
	"github.com/moka/moka/internal/compile/cstub"
	"github.com/moka/moka/internal/jdk/natives/threaddump"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// An Env is Go's side of a JNIEnv. Its methods are for the goroutine of its Thread, in the Java state.
type Env struct {
	*rt.Thread // nil while none is bound
	Runtime    *Runtime
	// Arguments is room for those of a call of Java, which Thread.Call has read before any other function runs.
	Arguments []layout.Value
	Checked   CheckState

	block      *layout.Env
	memory     growing // of the block and the local references
	localState localState
	morePins   []layout.Addr
	stack      addrspace.Region // if it has ever needed one of its own
	displaced  *Env
	foreign    *foreignThread // nil unless C has started the thread
}

// CheckState is what -Xcheck:jni remembers between a thread's calls.
type CheckState struct {
	CriticalRegions int
	// Unasked is there from a call of Java, by the named function, until C asks whether that has thrown.
	Unasked      Note
	UnaskedAfter string
}

// Addr returns the JNIEnv.
func (e *Env) Addr() layout.Addr { return layout.AddrOf(e.block) }

// CallC calls a function whose arguments and result are integers or pointers, outside the Java state. It may call back.
// The local references that it makes end with it.
func (e *Env) CallC(function layout.Addr, args ...layout.Addr) layout.Addr {
	p, top := e.Runtime.process, e.block.LocalTop
	frame := (e.block.StackPointer - layout.Addr(cstub.CFrameSize)).CFrame()
	frame.Target = function
	for i, arg := range args {
		frame.Ints[i] = layout.Value(arg)
	}
	e.Blocking(func() { e.RunC(p.entry(p.entries.Call), frame) })
	e.block.LocalTop = min(e.block.LocalTop, top)
	return layout.Addr(frame.IntResults[0])
}

// serve runs the function that C has called, and reports whether C is to go on.
func (e *Env) serve(f *layout.CFrame) (resume bool) {
	t, outer := e.Thread, e.block.StackPointer
	e.block.StackPointer = layout.AddrOf(f) - 16    // below the helper's return address
	defer func() { e.block.StackPointer = outer }() // an abort may drop C's frames
	if e.foreign != nil {
		e.foreign.last = f
	}
	t.Enter()
	mark := t.HandleMark()
	t.Mutator.CatchUp()
	resume = true
	switch {
	case f.Function < layout.EnvFunctions:
		e.Runtime.Function(e, f)
	case f.Function >= layout.CUpcallThrew:
		e.Runtime.Upcall(e, f)
	default:
		resume = e.invocationFunction(f)
	}
	t.ReleaseHandles(mark)
	t.Leave()
	return resume
}

// HasStack reports whether C's stack has room for Java to call C again. Otherwise it throws.
func (e *Env) HasStack() bool {
	if e.block.StackPointer < e.block.StackLimit && e.block.StackPointer > e.block.StackLow {
		e.ThrowStackOverflow()
		return false
	}
	return true
}

// FatalPrefix starts the message for a misuse of JNI.
const FatalPrefix = "FATAL ERROR in native method: "

// Fatal prints a message and the thread's stack, and ends the VM as an abort would. It does not return.
func (e *Env) Fatal(message string) {
	const aborted = 134
	e.Report(message)
	e.Halt(aborted)
}

// Report prints a message and the thread's stack.
func (e *Env) Report(message string) {
	text := message + "\n"
	for f := range e.Frames {
		text += threaddump.Line(f)
	}
	e.VM.Host.Print(e.Thread, text)
}
