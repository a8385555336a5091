package rt

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/crash"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// haltOnFault halts a VM that cannot go on. The thread stays in the Java state while it reports, which keeps
// the collector away.
func haltOnFault(t *Thread, fault any) {
	vm, status := t.VM, 0
	first := vm.failed.CompareAndSwap(false, true) // what has broken one thread may well break the others
	if first {
		status = reportFault(t, fault)
	}
	t.Block.Anchor = 0 // its frames may be what is broken
	t.Leave()
	if first {
		vm.Halt(status)
	}
	<-vm.halted
}

// reportFault says why the VM ends, and returns its exit status.
func reportFault(t *Thread, fault any) (status int) {
	vm := t.VM
	var missing *class.MissingError
	if err, _ := fault.(error); errors.Is(err, heap.ErrExhausted) || errors.As(err, &missing) {
		fmt.Fprintf(vm.Diagnostics, "Error: %v\n", err)
		return 1
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	path := vm.Options.ErrorFile
	if path == "" && vm.OwnsSignals {
		path = "hs_err_pid%p.log"
	}
	c := crash.Crash{
		Cause:   fault,
		GoStack: debug.Stack(),
		Thread:  t.Thread,
		Name:    t.ThreadName,
		Walker:  &vm.Walker,
		Symbol:  func(pc layout.Addr) string { return vm.C.Describe(pc) },
		Frames:  t.Carrier.Physical,
		VM:      fmt.Sprintf("%s (JDK %s, %v)", Name, vm.Version, vm.Options.Mode),
	}
	if vm.Options.StressCompilers {
		c.VM += fmt.Sprint(", -XX:StressSeed=", vm.Options.StressSeed)
	}
	c.Report(vm.Diagnostics, vm.Host.Path(vm.Events.FileName(path)))
	return 134 // as a shell reports SIGABRT
}

// OnRawMemory adapts a native method that may touch a mapped file, and so a page that the file has lost.
func OnRawMemory(body Native) Native {
	return func(t *Thread, a Args) (result layout.Value) {
		t.TouchRawMemory(func() { result = body(t, a) })
		return result
	}
}

// TouchRawMemory runs access in the Java state. If that meets a page that a mapped file has lost, it is cut short,
// the thread throws, and the result is false.
func (t *Thread) TouchRawMemory(access func()) (survived bool) {
	defer func(before bool) {
		debug.SetPanicOnFault(before)
		if !survived {
			surviveLostPage(t, recover())
		}
	}(debug.SetPanicOnFault(true))
	access()
	return true
}

func surviveLostPage(t *Thread, fault any) {
	if access, ok := fault.(interface{ Addr() uintptr }); !ok || !t.VM.Host.IsMapped(access.Addr()) {
		panic(fault)
	}
	t.ThrowLostPage()
}

// ThrowLostPage throws the error of touching a page that a mapped file has lost.
func (t *Thread) ThrowLostPage() {
	t.Block.LostPage = false
	t.Catch()
	t.Throw(binding.InternalError, "a fault occurred in an unsafe memory access operation")
}
