package rt

import (
	"runtime/debug"
	"sync/atomic"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/thread"
)

// Handle is a reference that survives collections.
type Handle = thread.Handle

// Thread is a platform thread.
type Thread struct {
	*thread.Thread
	VM *VM
	// Caller, if not nil, can cancel what the thread runs.
	Caller Caller
	// Files are those that its native methods are using.
	Files host.Holds
	// Upcalls counts the nested calls from Go to Java.
	Upcalls int

	Mutator Mutator
	Carrier Carrier
	Traces  Backtraces
	Abort   Aborter
	Delays  Delays

	id          int64 // what Thread.eetop holds
	daemon      bool
	permit      atomic.Bool   // of LockSupport.park
	serialLoads []loadRequest // those under way in loaders that are not parallel capable
	clock       wallClock
}

// NewThread returns a thread with no java.lang.Thread yet, outside the Java state. A zero size asks for the default
// stack. Run must follow.
func (vm *VM) NewThread(stackSize uint64) (*Thread, error) {
	return vm.newThread(stackSize, addrspace.ForProgram)
}

func (vm *VM) newThread(stackSize uint64, headroom addrspace.Headroom) (*Thread, error) {
	if stackSize == 0 {
		stackSize = vm.Options.StackSize
	}
	const minStack, maxStack = 128 << 10, 8 << 30
	vm.threads.mu.RLock() // so that Close sees this thread, or it sees that the VM has halted
	defer vm.threads.mu.RUnlock()
	base, err := vm.World.NewThreadFor(min(max(stackSize, minStack), maxStack), headroom)
	if err != nil {
		return nil, err
	}
	t := &Thread{Thread: base, VM: vm}
	t.Mutator.t, t.Carrier.t, t.Traces.t, t.Abort.t, t.Delays.t = t, t, t, t, t
	t.Owner = t
	t.SetHelper(t.newHelper())
	vm.threads.alive.Add(1)
	return t, nil
}

// Run runs body in the Java state, on the calling goroutine, and then frees the thread. It returns
// thread.ErrHalted if the VM halts first. A fault of the VM's own is reported, and halts it.
func (t *Thread) Run(body func()) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = t.Survive(fault)
		}
		t.Free()
	}()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	t.Enter()
	t.KeepGoroutine()
	body()
	return nil
}

// Survive takes a panic that has unwound the thread, after which the VM has halted. It returns thread.ErrHalted.
// With Enter and Free, it is for a thread that outlives one Run.
func (t *Thread) Survive(fault any) error {
	if fault == thread.ErrHalted {
		t.Leave()
	} else {
		haltOnFault(t, fault)
	}
	return thread.ErrHalted
}

// Free frees the thread, which is in the Java state unless the VM has halted.
func (t *Thread) Free() {
	t.Exit()
	t.VM.threads.alive.Done()
}

// JavaID returns what Thread.threadId does. The caller is in the Java state, or the world is stopped.
func (t *Thread) JavaID() int64 { return *t.Mem.Field(t.Block.Object, t.VM.Known.TID).Int64() }

// WakeID names the thread to the host.
func (t *Thread) WakeID() int64 { return t.id }

// Stopping reports whether the thread must not wait for the host.
func (t *Thread) Stopping() bool {
	select {
	case <-t.VM.halted:
		return true
	default:
		return t.Abort.endsWait()
	}
}

// ThreadName returns the name of the thread's java.lang.Thread, if it has one yet.
func (t *Thread) ThreadName() string {
	if t.Block.Object == 0 {
		return ""
	}
	return t.Name(*t.Mem.Field(t.Block.Object, t.VM.Known.ThreadName).Ref())
}
