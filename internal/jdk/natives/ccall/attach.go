package ccall

import (
	"errors"
	"fmt"
	"slices"

	"github.com/moka/moka/internal/compile/cstub"
	"github.com/moka/moka/internal/platform/libc"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A thread that C has started is attached by JNI's functions, or by its first upcall. From then on a callback of Go's
// stays open for it, as package cstub describes, and is the goroutine of its Java thread.

var errClosed = errors.New("the VM is closed")

// A foreignThread is such a thread.
type foreignThread struct {
	last      *layout.CFrame // its newest call
	exitRound int
}

// attachArguments is JavaVMAttachArgs.
type attachArguments struct {
	version     int32
	name, group layout.Addr
}

// serveThread is Go's callback. It answers a thread's calls from the given one up to the one that detaches it, and
// returns the frame of that.
func (p *process) serveThread(first layout.Addr) (last layout.Addr) {
	f := &foreignThread{last: first.CFrame()}
	var err error
	if r, open := p.runtimes.Load(f.last.JavaVM); open {
		err = r.(*Runtime).attach(f)
	} else {
		err = errClosed
	}
	mayFail := f.last.Function >= layout.CDestroyVM && f.last.Function <= layout.CThreadExit
	switch {
	case err == nil || f.last.Function == layout.CDetach:
		f.last.SetResult(cstub.OK)
	case mayFail:
		f.last.SetResult(layout.IntValue(cstub.Failed))
	default:
		select {} // as on HotSpot, a thread that calls a VM which has ended never returns
	}
	return layout.AddrOf(f.last)
}

func (r *Runtime) attach(f *foreignThread) error {
	t, err := r.VM.NewThread(0)
	if err != nil {
		return r.refuse(f, err)
	}
	halted := t.Run(func() {
		err = r.bindForeignThread(t, f)
		if err != nil {
			return
		}
		t.Blocking(func() { t.RunC(r.process.entry(r.process.entries.Serve), f.last) })
		t.Detach()
	})
	if halted != nil {
		return halted
	}
	if err == nil && f.last.Function == layout.CDestroyVM {
		<-r.VM.Halted() // whoever has started the VM ends it, once no other thread keeps it alive
	}
	return r.refuse(f, err)
}

// refuse ends the VM if an upcall cannot be made, since that has no way to fail.
func (r *Runtime) refuse(f *foreignThread, err error) error {
	if err != nil && f.last.Function >= layout.CFirstUpcall {
		fmt.Fprintf(r.VM.Diagnostics, "Error: a native thread could not be attached for an upcall: %v\n", err)
		r.VM.Halt(1)
	}
	return err
}

func (r *Runtime) bindForeignThread(t *rt.Thread, f *foreignThread) error {
	low, high, err := r.Libc().Stack()
	if err != nil {
		return err
	}
	e, err := r.kernelThreadsEnv()
	if err != nil {
		return err
	}
	e.foreign = f
	e.useStack(low, high)
	e.block.StackPointer = layout.AddrOf(f.last)
	t.UseKernelClock()
	e.bind(t, func(bool) {
		e.foreign = nil
		e.leaveKernelThread(true)
	})

	var name, group layout.Ref
	function := f.last.Function
	if function < layout.EnvFunctions { // only -Xcheck:jni brings such a call here
		e.Fatal(FatalPrefix + "Using JNIEnv in non-Java thread")
	}
	if at := layout.Addr(f.last.Ints[2]); at != 0 && (function == layout.CAttach || function == layout.CAttachDaemon) {
		if args := (*attachArguments)(at.Pointer()); slices.Contains(Versions(), args.version) {
			group = Resolve(args.group)
			if args.name != 0 {
				name = t.NewName(libc.String(args.name))
			}
		}
	}
	t.AttachTo(group, name, function != layout.CAttach)
	if t.Failed() {
		err = errors.New(t.Describe(t.Catch()))
		t.Detach()
	}
	return err
}

// invocationFunction runs one of JavaVM's functions on a thread that is attached, and reports whether it stays so.
func (e *Env) invocationFunction(f *layout.CFrame) (attached bool) {
	f.SetResult(cstub.OK)
	mayDetach := e.foreign != nil && e.Block.Anchor == 0
	switch f.Function {
	case layout.CAttach, layout.CAttachDaemon:
		*layout.Addr(f.Ints[1]).Addr() = e.Addr()
		return true
	case layout.CThreadExit:
		return !mayDetach || e.putOffExit()
	}
	if !mayDetach {
		f.SetResult(layout.IntValue(cstub.Failed))
	}
	return !mayDetach
}

// putOffExit has the thread's exit call again, after the destructors of the libraries' own keys, which may still use
// the Env. It reports false once they have had their turns.
func (e *Env) putOffExit() bool {
	const rounds = 3 // of the four that POSIX promises
	e.foreign.exitRound++
	return e.foreign.exitRound < rounds && e.Runtime.Libc().SetSpecific(e.Runtime.key(), e.Addr()) == nil
}
