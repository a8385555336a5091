package rt

import (
	"fmt"
	"runtime"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// RunUnattached runs body on a new thread, on the calling goroutine. The thread has no java.lang.Thread, so it needs
// no room in the heap, and cannot run Java code. It is the VM's own, so it gets a stack even if the program has used up
// its share of memory: that must still be able to end, and to hear a signal.
func (vm *VM) RunUnattached(body func(*Thread)) error {
	t, err := vm.newThread(0, addrspace.ForVM)
	if err != nil {
		return err
	}
	return t.Run(func() { body(t) })
}

// RunAttached runs body on a new Java thread, on the calling goroutine. What it leaves pending is uncaught.
func (vm *VM) RunAttached(name string, daemon bool, body func(*Thread)) error {
	return vm.RunUnattached(func(t *Thread) {
		t.Attach(name, daemon)
		if t.Failed() { // a Thread that is half made has no handler for uncaught exceptions
			fmt.Fprintf(vm.Diagnostics, "The thread %q could not start: %s\n", name, t.Describe(t.Catch()))
		} else {
			body(t)
		}
		t.Detach()
	})
}

// Adopt makes object the thread's java.lang.Thread, and alive. The caller, in the Java state, may be another thread.
func (t *Thread) Adopt(object layout.Ref, daemon bool) {
	table := &t.VM.threads
	table.mu.Lock()
	defer table.mu.Unlock()
	table.lastID++
	t.id = table.lastID
	t.daemon = daemon
	t.Block.Object, t.Block.Current = object, object
	table.byID[t.id] = t
	table.count(t, 1)
	t.Mem.Field(object, t.VM.Known.Eetop).Atomic64().Store(uint64(t.id))
	t.SetStatus(StatusRunnable)
}

// Disown returns the java.lang.Thread of a thread that has no frames, and leaves it with none. To Java that stays
// alive, and Readopt can give it to any thread.
func (t *Thread) Disown() layout.Ref {
	object := t.Block.Object
	t.VM.threads.remove(t)
	t.Abort.interruption.shields = 0 // a callback may have ended its goroutine within an initialiser
	t.Block.Object, t.Block.Current, t.Block.ScopedValueCache = 0, 0, 0
	return object
}

// Readopt is Adopt for what Disown has returned.
func (t *Thread) Readopt(object layout.Ref) {
	t.Adopt(object, true)
	t.permit.Store(true) // an unpark may have been lost meanwhile, and a park may return for no reason
}

// Attach gives a thread that Go made a new java.lang.Thread, in the main thread group.
func (t *Thread) Attach(name string, daemon bool) {
	t.AttachTo(0, t.NewString(name), daemon)
	t.Mem.StoreRef(t.Field(t.Block.Object, binding.ThreadContextClassLoader), t.SystemLoader())
}

// AttachTo is Attach with a thread group and a name, either of which may be null. It sets no context loader.
func (t *Thread) AttachTo(group, name layout.Ref, daemon bool) {
	if group == 0 {
		group = *t.Mem.Cell(t.VM.MainGroup)
	}
	object := t.NewObject(t.BootClass(binding.Thread))
	t.Adopt(object, daemon)
	constructor := binding.NewThread
	if name == 0 {
		constructor = binding.NewNumberedThread // whose last parameter is a task
	}
	t.Call(t.BootMethod(constructor), layout.RefValue(object), layout.RefValue(group), layout.RefValue(name))
	if holder := t.holder(t.Block.Object); holder != 0 {
		t.Mem.Store(t.Mem.Field(holder, t.VM.Known.Daemon), layout.Boolean, layout.BoolValue(daemon))
	}
	t.SetStatus(StatusRunnable)
}

// Start runs a java.lang.Thread on a new goroutine.
func (t *Thread) Start(object layout.Ref) { t.start(object, 0) }

// start makes the thread alive at once, and runs it after a delay.
func (t *Thread) start(object layout.Ref, delay time.Duration) {
	mem, known := t.Mem, &t.VM.Known
	if t.VM.Template {
		t.VM.unstarted = append(t.VM.unstarted, t.VM.Heap.Cells.New(object))
		return
	}
	holder := t.holder(object)
	size := *mem.Field(holder, known.StackSize).Int64()
	daemon := *mem.Field(holder, known.Daemon).Uint8() != 0
	child, err := t.VM.NewThread(uint64(max(size, 0)))
	if err != nil {
		t.ThrowOutOfMemory("unable to create native thread: possibly out of memory or process/resource limits reached")
		return
	}
	child.Adopt(object, daemon)
	backlog := t.VM.threads.starting.Add(1)
	go child.Run(func() {
		t.VM.threads.starting.Add(-1)
		if delay > 0 {
			child.Sleep(time.Now().Add(delay))
		}
		child.CallMethod(binding.ThreadRun, layout.RefValue(child.Block.Object))
		child.Detach()
	})
	// Letting the backlog run means that short tasks hand their stacks on, and no new ones have to be mapped.
	if backlog > thread.WarmStacks/2 {
		t.Blocking(runtime.Gosched)
	}
}

// Detach ends the thread's java.lang.Thread: it reports a pending exception as uncaught, and wakes those who join.
func (t *Thread) Detach() {
	self := func() layout.Value { return layout.RefValue(t.Block.Object) }
	exception := t.Catch()
	if exception != 0 {
		t.CallMethod(binding.ThreadDispatchUncaughtException, self(), layout.RefValue(exception))
		again := t.Catch()
		if again != 0 {
			name := t.GoString(*t.Mem.Field(t.Block.Object, t.VM.Known.ThreadName).Ref())
			fmt.Fprintf(t.VM.Diagnostics, "\nException: %v thrown from the UncaughtExceptionHandler in thread %q\n",
				t.ClassOf(again), name)
		}
	}
	t.CallMethod(binding.ThreadExit, self())
	t.Catch()
	for len(t.Locks()) > 0 {
		t.UnlockTop()
	}
	t.Lock(t.Block.Object)
	t.VM.threads.remove(t) // first, so that whoever joins it finds it gone
	t.SetStatus(StatusTerminated)
	t.Mem.Field(t.Block.Object, t.VM.Known.Eetop).Atomic64().Store(0)
	t.Notify(t.Block.Object, true)
	t.UnlockTop()
}
