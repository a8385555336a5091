// Package rt is the core of the runtime, which every tier and every native method shares.
//
// A [Thread] has what nearly every native method needs: allocating, strings, throwing, handles, calling and blocking.
// Its other jobs belong to its parts, each of which is a small type with its own state:
//
//	t.Mutator   [Mutator]      collections that the thread starts, and allocation past the heap's limit
//	t.Carrier   [Carrier]      continuations and virtual threads
//	t.Traces    [Backtraces]   stack traces
//	t.Abort     [Aborter]      cancelling a call from Go
//	t.Delays    [Delays]       time spent blocked or waiting
//
// Two packages lie above this one: linkage resolves instructions and constants, and helpers has the slow paths of
// compiled code.
//
// The invariants:
//   - The methods of a Thread and of its parts are called by its own goroutine, in the Java state, unless they say
//     otherwise.
//   - A Java exception is a pending value, never a Go panic. What can throw returns zero, and Failed tells.
//   - Objects move only in what runs Java code or blocks: Call and its kin, Throw, Blocking, Lock, Instantiate,
//     AllocateArray, and loading or initialising a class. Allocating from Go never moves them.
package rt

import (
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/jdk/jimage"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/gc"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/intern"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// Compiler is what the runtime tells the tiering policy. Every method but Threw may reach a safepoint.
type Compiler interface {
	// Invoked says that m's invocation counter is due.
	Invoked(t *thread.Thread, m *class.Method)
	// Looped says that an interpreted frame of m has reached the loop header bci with its back-edge counter
	// due. It returns the OSR entry to move the frame to, or zero; no safepoint follows choosing it.
	Looped(t *thread.Thread, m *class.Method, bci int) layout.Addr
	// LoopedInCode is Looped for the compiled frame at t's anchor.
	LoopedInCode(t *thread.Thread, m *class.Method, bci int)
	// Deoptimize replaces the compiled frame at t's anchor by interpreter frames, and leaves the anchor at
	// the newest. It leaves an exception pending if that frame is to throw it.
	Deoptimize(t *thread.Thread)
	// Surprised says that a poll or an allocation has thrown in the compiled frame at t's anchor, which may have no
	// handler for that.
	Surprised(t *thread.Thread)
	// Aborting says that the exception pending in t must pass the program's catch clauses, which only the
	// interpreter can see to.
	Aborting(t *thread.Thread)
	// Threw says that an exception has reached bci in an interpreted frame of m.
	Threw(m *class.Method, bci int)
	// Linking says that c is about to be usable, so that code which assumes that it is not must go.
	Linking(t *thread.Thread, c *class.Class)
	// HeapExhausted says that a collection has left no room, so that code whose allocations cannot fail must go.
	HeapExhausted(t *thread.Thread)
	// FreeRetired frees, with the world stopped, the code that can no longer run, and so lets go of its constants.
	FreeRetired()
	// Unloading says, with the world stopped, that the classes for which IsDead holds are about to go.
	Unloading()
	// CallSiteChanged says that a call site has a new target.
	CallSiteChanged(t *thread.Thread, site layout.Ref)
}

// Agents is what the runtime asks of the Java agents. Objects may move.
type Agents interface {
	// Start runs the agents that the options name, once the class library is up.
	Start(t *Thread) error
	// Transform lets them replace the bytes of a class that a loader other than the boot loader is about to
	// define.
	Transform(t *Thread, loader *class.Loader, d *class.Definition)
}

// CLinker connects a VM with C libraries.
type CLinker interface {
	// Link looks for the C function of a native method, and reports whether the method now calls C. Objects may move.
	Link(t *Thread, m *class.Method) bool
	// Bind lets the calling goroutine run C for t, or throws.
	Bind(t *Thread)
	// Describe names the library and the symbol at an address.
	Describe(pc layout.Addr) string
	// HasThreadsInC reports whether any thread may be running C, which nothing can stop. Any goroutine may call it.
	HasThreadsInC() bool
}

// Counters sum up the compilers' work.
type Counters struct {
	Compilations, CompileTime, Traps atomic.Int64 // the time is in nanoseconds
}

// The VM's names for itself.
const (
	Name   = "moka 64-Bit VM"
	Vendor = "The moka authors"
)

// Config is what a VM is made of.
type Config struct {
	JavaHome string
	Version  string // the JDK's
	Options  *flags.Options
	Events   *event.Stream
	Logs     *event.Logs
	Image    *jimage.Image
	Host     *host.Host
	// Snapshot, if not nil, is what the heap has been restored from.
	Snapshot *snapshot.File
	// Template says that the VM is to be saved. It starts no thread, and leaves that to those restored from it.
	Template bool
	Heap     *heap.Heap
	Code     *codecache.Cache // with the stubs installed
	// Interpret runs a method for Thread.Call.
	Interpret func(t *Thread, m *class.Method, args []layout.Value) layout.Value
	// Resume runs the frames of a continuation that have thawed.
	Resume func(t *Thread, inCall bool, result layout.Kind)
	// RunHelper runs the slow path that compiled code has asked for in the thread's block.
	RunHelper func(t *Thread)
	// Diagnostics takes what the VM itself has to say when it cannot go on.
	Diagnostics io.Writer
	// Output takes what it prints on request, such as a thread dump.
	Output io.Writer
	// OwnsSignals lets Java code handle the process's signals.
	OwnsSignals bool
}

// VM is the state that all threads share.
type VM struct {
	Config
	Mem      layout.Memory
	Classes  *class.Registry
	World    *thread.World
	GC       *gc.Collector
	Walker   stack.Walker
	Started  time.Time
	Known    Known
	Counters Counters

	// Compiler and Libraries are set before the first thread runs.
	Compiler  Compiler
	Libraries []Library
	Agents    Agents
	C         CLinker
	// Tracer is set only in a template, and Deferred only in a VM that has been restored from one.
	Tracer   Tracer
	Deferred Deferred
	// BeforeCollection runs in the stopped world. A thorough collection is one that the program asked for, or a last
	// resort.
	BeforeCollection func(thorough bool)
	// MainGroup holds the thread group of the first thread, which the threads that Go makes join.
	MainGroup layout.Cell

	threads    threadTable
	natives    nativeTable
	interned   intern.Table
	processors processorCount
	// collections counts collections, so that threads that find the heap full together collect once.
	collections  atomic.Uint64
	heapFull     atomic.Bool // the last collection left no room even for a small object
	watchingIdle atomic.Bool
	spareError   layout.Cell
	// metadataLimit is how large the unloadable classes may grow, beyond a fixed allowance, before they cause a
	// collection.
	metadataLimit atomic.Uint64
	unstarted     []layout.Cell // the threads that a template has asked for

	failed   atomic.Bool // a thread has met a fault that ends the VM
	haltOnce sync.Once
	halted   chan struct{}
	status   int
}

// New returns a VM whose first classes are loaded. No Java code has run.
func New(config Config) (*VM, error) {
	vm := &VM{Config: config, Mem: config.Heap.Mem, Started: time.Now(), halted: make(chan struct{})}
	var err error
	vm.World, err = thread.NewWorld(vm.Mem)
	if err != nil {
		return nil, err
	}
	vm.World.Supervise(&vm.Host.Procs)
	vm.threads.init()
	vm.interned.Init(vm.stringParts, vm.Heap.FirstYoung)
	vm.processors.count = vm.Options.ActiveProcessorCount
	vm.GC = gc.New(vm.Heap, roots{vm}, vm.Options, vm.Events)
	vm.GC.Unloader = roots{vm}
	vm.Classes = class.NewRegistry(vm.Heap, vm.Image, vm.Options, vm.Events)
	vm.Walker = stack.Walker{Mem: vm.Mem, Classes: vm.Classes, Code: vm.Code}
	if vm.Snapshot != nil {
		vm.restore(&vm.Snapshot.Reader)
		return vm, nil
	}
	if err := vm.Classes.Bootstrap(); err != nil {
		return nil, err
	}
	*vm.Mem.At(layout.GlobalsStart + layout.ClassOffset).Offset() = vm.Classes.Object.Offset
	return vm, nil
}

// StaticBase is the object from which Unsafe reaches a static field, at its Offset less layout.GlobalsStart.
const StaticBase = layout.Ref(layout.GlobalsStart >> layout.RefShift)

// Halt ends the VM with an exit status: no thread runs Java code again. The caller is outside the Java state.
func (vm *VM) Halt(status int) {
	vm.haltOnce.Do(func() {
		vm.World.Halt()
		vm.status = status
		close(vm.halted)
		vm.Host.Shutdown()
		for _, t := range vm.World.Threads() {
			t.Wake()
		}
	})
}

// Halt is VM.Halt for a thread in the Java state. It does not return.
func (t *Thread) Halt(status int) { t.Blocking(func() { t.VM.Halt(status) }) }

// Halted is closed once the VM has halted.
func (vm *VM) Halted() <-chan struct{} { return vm.halted }

// ExitStatus returns the status of a VM that has halted.
func (vm *VM) ExitStatus() int { return vm.status }

// Close halts the VM, waits for its threads to unwind, and frees their stacks and what the native methods hold.
func (vm *VM) Close() error {
	vm.Halt(0)
	vm.threads.awaitAll()
	vm.GC.Close()
	vm.Classes.Close()
	err := vm.World.Close()
	for _, library := range vm.Libraries {
		if closer, ok := library.(io.Closer); ok {
			err = errors.Join(err, closer.Close())
		}
	}
	return err
}

// After calls f after a delay, unless the VM halts first. The VM's memory stays mapped meanwhile.
func (vm *VM) After(delay time.Duration, f func()) {
	vm.threads.alive.Go(func() {
		select {
		case <-time.After(delay):
			f()
		case <-vm.halted:
		}
	})
}
