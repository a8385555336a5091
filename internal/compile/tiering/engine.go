package tiering

import (
	"github.com/moka/moka/internal/compile/deopt"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// Engine is the rt.Compiler of one VM. It hands each call to the part whose job that is.
type Engine struct {
	vm          *rt.VM
	methods     *methodTable
	space       *codeSpace
	scheduler   *scheduler
	driver      *driver
	traps       *trapHandler
	invalidator *invalidator
	reporter    *reporter
	services    *Services
}

// New returns an engine for a VM whose stubs are installed, and sets the interpreter's report intervals.
// It starts no goroutine until there is something to compile; they end when the VM halts.
func New(vm *rt.VM) *Engine {
	methods := newMethodTable(vm)
	dependencies := newDependencyTable(vm.Mem)
	space := &codeSpace{cache: vm.Code, flushing: vm.Options.UseCodeCacheFlushing}
	compilers := new(compilerPool)
	queue := newCompileQueue(vm, compilers)
	views := &viewSource{vm: vm, methods: methods, dependencies: dependencies}
	reporter := &reporter{vm: vm, methods: methods}
	installer := &installer{vm: vm, methods: methods, dependencies: dependencies, space: space}
	sweeper := &sweeper{vm: vm, methods: methods, dependencies: dependencies, space: space, installer: installer}
	driver := &driver{
		vm: vm, target: jit.HostTarget(vm.Options.UseAVX), methods: methods, queue: queue, compilers: compilers,
		views: views, installer: installer, sweeper: sweeper, reporter: reporter,
	}
	scheduler := &scheduler{vm: vm, policy: &methods.policy, methods: methods, queue: queue, space: space, driver: driver}
	queue.run = scheduler.run

	e := &Engine{vm: vm, methods: methods, space: space, scheduler: scheduler, driver: driver, reporter: reporter}
	e.traps = &trapHandler{vm: vm, methods: methods, installer: installer}
	e.invalidator = &invalidator{
		vm: vm, methods: methods, dependencies: dependencies, queue: queue, compilers: compilers,
		sweeper: sweeper, reporter: reporter,
	}
	e.services = &Services{vm: vm, target: driver.target, methods: methods, views: views, installer: installer}
	e.setArchive(noArchive{})

	enterThroughStubs(vm.Classes.Object, vm.Mem)
	enterThroughStubs(vm.Classes.Class, vm.Mem)
	scheduler.start()
	if vm.Options.DeoptimizeALot {
		startThread(vm, sweeper.deoptimizeALot)
	}
	return e
}

// Services returns what those who save and restore code may ask of the engine.
func (e *Engine) Services() *Services { return e.services }

// UseArchive makes the engine take code from an archive, and show it what is compiled. No Java code has run.
func (e *Engine) UseArchive(archive Archive) {
	e.setArchive(archive)
	// Level 2 code must report as usual, since the archive may have better.
	e.scheduler.favoursCountedCode.Store(false)
}

func (e *Engine) setArchive(archive Archive) {
	e.scheduler.archive = archive
	e.driver.archive = archive
	e.traps.archive = archive
	e.invalidator.archive = archive
}

// Invoked says that m's invocation counter is due.
func (e *Engine) Invoked(t *thread.Thread, m *class.Method) { e.scheduler.invoked(owner(t), m) }

// Looped says that an interpreted frame of m is at a loop header with its back-edge counter due.
// It returns the code to move the frame to, or zero.
func (e *Engine) Looped(t *thread.Thread, m *class.Method, bci int) layout.Addr {
	if code := e.scheduler.looped(owner(t), m, bci, LevelInterpreted); code != nil {
		return code.Start
	}
	return 0
}

// LoopedInCode is Looped for the compiled frame at t's anchor.
func (e *Engine) LoopedInCode(t *thread.Thread, m *class.Method, bci int) {
	e.scheduler.loopedInCode(owner(t), m, bci)
}

// Deoptimize replaces the compiled frame at t's anchor by interpreter frames, and leaves the anchor at the newest.
func (e *Engine) Deoptimize(t *thread.Thread) { e.traps.deoptimize(owner(t)) }

// Aborting has the interpreter take over the frames that might catch an Error, and those that have no
// handler for a poll.
func (e *Engine) Aborting(t *thread.Thread) {
	e.vm.Walker.Physical(t, func(frame stack.Physical) bool {
		if code := frame.Code; code != nil && (isOptimized(code) || code.Method.CatchesErrors()) {
			deopt.Mark(t, frame)
		}
		return true
	})
}

// Surprised leaves an exception to the interpreter if the frame is of level 4, which compiles no handlers for it.
func (e *Engine) Surprised(t *thread.Thread) {
	if frame := newestFrame(e.vm, t); frame.Code != nil && isOptimized(frame.Code) {
		deopt.Mark(t, frame)
	}
}

// Threw says that an exception has reached bci in an interpreted frame of m.
func (e *Engine) Threw(m *class.Method, bci int) {
	if e.methods.policy.highest == LevelOptimized {
		e.methods.profiles.Threw(m, bci)
	}
}

// Linking says that c is about to be usable, so the code that depends on there being no such class must go.
func (e *Engine) Linking(t *thread.Thread, c *class.Class) { e.invalidator.linking(t, c) }

// CallSiteChanged says that a call site has a new target.
func (e *Engine) CallSiteChanged(t *thread.Thread, site layout.Ref) {
	e.invalidator.callSiteChanged(t, site)
}

// HeapExhausted says that a collection has left no room, so the code whose allocations cannot fail must go.
func (e *Engine) HeapExhausted(t *thread.Thread) { e.invalidator.heapExhausted(t) }

// FreeRetired frees the code that can no longer run, whose constants would outlive a collection. The world is stopped.
func (e *Engine) FreeRetired() { e.invalidator.sweeper.freeRetired() }

// Unloading drops all that names a dead class. The world is stopped, and no frame runs such code.
func (e *Engine) Unloading() { e.invalidator.unloading() }

// ReportProfiles emits the profile of each method that has been warm. The VM has halted.
func (e *Engine) ReportProfiles() {
	e.reporter.profiles(func(*class.Class) bool { return true })
}

// CodeCacheUsage describes the code cache as it is now.
func (e *Engine) CodeCacheUsage() event.CodeCacheUsage { return e.space.usage() }

func owner(t *thread.Thread) *rt.Thread { return t.Owner.(*rt.Thread) }

func newestFrame(vm *rt.VM, t *thread.Thread) (newest stack.Physical) {
	vm.Walker.Physical(t, func(frame stack.Physical) bool {
		newest = frame
		return false
	})
	return newest
}

// startThread runs body on a thread that Java code does not see, and reports whether there could be one.
func startThread(vm *rt.VM, body func(*rt.Thread)) bool {
	const smallestStack = 1 // it never holds a Java frame
	t, err := vm.NewThread(smallestStack)
	if err != nil {
		return false
	}
	go t.Run(func() { body(t) })
	return true
}
