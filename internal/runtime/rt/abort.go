package rt

import (
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// A thread whose Caller says so is aborted in three steps, none of which starts while it loads or initialises a class:
//
//  1. It is interrupted, which ends its waits and lets the JDK's classes leave their shared state in order.
//  2. An Error is thrown at a poll, a failed native method or a contended lock: at once in the program's own code,
//     and after abortPatience in the JDK's. The program's catch clauses never take it, and its finally blocks run.
//     The JDK's may take it, as they are written to survive errors. If one swallows it, it is thrown again, past
//     them too.
//  3. After abortGrace, the thread's frames are dropped, by a panic with ErrAborted.
//
// Another goroutine only pokes the thread, over and over. The thread decides everything else by itself.
const (
	abortPatience = 2 * time.Millisecond
	abortGrace    = 100 * time.Millisecond
	// abortTick is the most that counts of the time between two checks, so waiting for a processor uses up no grace.
	abortTick = time.Millisecond
)

// ErrAborted is the panic that drops the frames of a cancelled call. Whoever called Mark recovers it.
var ErrAborted = errors.New("the call was aborted")

// Caller is the Go code whose call a thread is running.
type Caller interface {
	// IsAborting reports whether the innermost call is to be aborted.
	IsAborting() bool
	// StandIn returns the class that a caller-sensitive method takes Go for, or nil if it throws. Objects may move.
	StandIn() *class.Class
}

// An Aborter ends a thread's call from Go, once its Caller has cancelled that.
type Aborter struct {
	t            *Thread
	interruption interruption
	inLoader     atomic.Bool // when the thread last checked
	abortProgress
}

// abortProgress is how far the abort of one call has come.
type abortProgress struct {
	initializers int  // the class initialisers and loaders that the VM is running for the call
	begun        bool // the thread has noticed that the call is cancelled
	repeated     bool // the error has been swallowed once
	elapsed      time.Duration
	checked      time.Time     // when elapsed was last brought up to date
	exception    layout.Cell   // the error, once it is made
	confirmedAt  time.Duration // when the error was last known to be on its way
}

// Poke makes the thread ask its Caller, soon, whether to stop. Any goroutine may call it while the thread exists.
func (a *Aborter) Poke() {
	t := a.t
	a.poked().Swap(1)
	t.Arm()
	t.Wake()
	t.VM.Host.Wake(t.id)
}

func (a *Aborter) poked() *atomic.Uint32 { return layout.AddrOf(&a.t.Block.Poked).Atomic32() }

// isDue reports whether the thread's call is to be stopped now. The error for a lost page takes the same way out.
func (a *Aborter) isDue() bool { return atomic.LoadUint32(&a.t.Block.Poked) != 0 && a.isCancelled() }

func (a *Aborter) isCancelled() bool {
	t := a.t
	if t.Block.LostPage {
		return true
	}
	isWanted := t.Caller != nil && a.initializers == 0 && t.Caller.IsAborting()
	a.inLoader.Store(isWanted && a.isInLoader())
	if !isWanted || a.inLoader.Load() {
		a.poked().Store(0)
		return false
	}
	now := time.Now()
	if a.begun {
		a.elapsed += min(now.Sub(a.checked), abortTick)
	}
	a.begun = true
	a.checked = now
	return true
}

// IsHeldOff reports whether an abort must wait for a class's initialiser or a loader. Any goroutine may ask.
func (a *Aborter) IsHeldOff() bool {
	i := &a.interruption
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.shields > 0 || a.inLoader.Load()
}

// HasBegun reports whether the thread's call is being aborted.
func (a *Aborter) HasBegun() bool { return a.begun }

// hasThrown reports whether the abort has come to its second step.
func (a *Aborter) hasThrown() bool { return a.exception != 0 }

// isInLoader reports whether a class loader is at work. An error there can make it forget a jar.
func (a *Aborter) isInLoader() bool {
	t := a.t
	if !t.InJava() {
		t.Enter()
		defer t.Leave()
	}
	loader := t.BootClass(binding.ClassLoader)
	for f := range t.Frames {
		c := f.Method.Class
		isLoading := f.Method.Name == binding.ClassLoaderLoadClassName && c.IsSubtypeOf(loader)
		if isLoading || strings.HasPrefix(c.Name, binding.InternalLoaderPackage) {
			return true
		}
	}
	return false
}

// suspendDuring holds off an abort or an interruption while a class is loaded or initialised, since a foreign error
// would spoil the class for good.
func (a *Aborter) suspendDuring(initialize func()) {
	t := a.t
	lost := t.Block.LostPage
	t.Block.LostPage = false
	a.initializers++
	hidden := a.hideInterrupt()
	initialize()
	a.showInterrupt(hidden)
	a.initializers--
	if lost {
		t.Block.LostPage = true
		a.poked().Store(1)
	}
}

// endsWait reports whether an abort has to end a wait. A finally block that it has reached may wait, for a while.
func (a *Aborter) endsWait() bool {
	return a.isDue() && (a.exception == 0 || a.elapsed > abortGrace)
}

// Check throws, or panics, if the thread's call is cancelled. Objects may move.
func (a *Aborter) Check() {
	if a.isDue() {
		a.advance(a.t.Failed())
	}
}

// advance takes the next step. It shows no patience at a point where any code must expect an exception.
func (a *Aborter) advance(expected bool) {
	t := a.t
	switch {
	case t.Block.LostPage:
		t.ThrowLostPage()
		return
	case a.elapsed > abortGrace:
		panic(ErrAborted)
	case a.exception == 0:
		if !expected && a.elapsed < abortPatience && a.inJDK() {
			return
		}
		exception := t.NewStackless(t.BootClass(binding.Error), "the call was cancelled")
		a.exception = t.VM.Heap.Cells.New(exception)
	case a.elapsed-a.confirmedAt < abortPatience || a.isInFlight():
		return
	default:
		a.repeated = true
	}
	a.confirmedAt = a.elapsed
	t.setInterrupted(false) // so that finally blocks can use channels and locks
	t.ThrowObject(*t.Mem.Cell(a.exception))
	t.VM.Compiler.Aborting(t.Thread)
}

func (a *Aborter) inJDK() bool {
	for f := range a.t.Frames {
		return f.Method.Class.Trusted
	}
	return false
}

// isInFlight reports whether the abort's exception is pending or in a frame, as it is during a finally block.
func (a *Aborter) isInFlight() (held bool) {
	t := a.t
	t.StopWorld(func() {
		held = a.IsError(t.Block.Exception)
		t.VM.Walker.VisitRoots(t.Thread, func(r *layout.Ref) { held = held || a.IsError(*r) })
	})
	a.confirmedAt = a.elapsed
	return held
}

// IsError reports whether object is the exception by which the thread's call is being aborted.
func (a *Aborter) IsError(object layout.Ref) bool {
	return a.exception != 0 && object == *a.t.Mem.Cell(a.exception)
}

// MayCatch reports whether a handler of m that matches the abort's error may have it.
func (a *Aborter) MayCatch(m *class.Method, bci int, h classfile.Handler) bool {
	locks := a.t.Locks()
	if bci == 0 && m.IsSynchronized() && len(locks) > 0 && a.IsError(locks[len(locks)-1].Object) {
		return false // the method never got its lock
	}
	isFinally := h.CatchType == 0
	return isFinally || m.Class.Trusted && !a.repeated || closesResource(m, h.Target)
}

// closesResource recognises the handlers of try-with-resources, which is a finally block in all but its bytecode.
func closesResource(m *class.Method, bci int) bool {
	code := m.Code().Bytes
	const longest = 12 // instructions up to the call
	for range longest {
		in := bytecode.Decode(code, bci)
		if in.Op == bytecode.Invokevirtual {
			if _, name, _ := m.Pool().Member(uint16(in.Operand)); name == binding.ThrowableAddSuppressedName {
				return true
			}
		}
		bci = in.Next
		if bci == len(code) || in.Op == bytecode.Athrow {
			break
		}
	}
	return false
}

// A Mark is the state of a thread before a call from Go that may be aborted.
type Mark struct {
	anchor                  layout.Anchor
	handles, locks, upcalls int
	callsFromC              int32
	outer                   *abortProgress // of the call that this one is nested in, unless that is all zero
}

// Mark records the thread's state in mark. Restore must follow. It is inlined in each call from Go.
func (a *Aborter) Mark(mark *Mark) {
	*mark = Mark{anchor: a.t.Block.Anchor, handles: a.t.HandleMark(), locks: len(a.t.Locks()), upcalls: a.t.Upcalls}
	mark.callsFromC = a.t.Block.CallsFromC
	if mark.anchor != 0 && a.abortProgress != (abortProgress{}) {
		mark.outer = new(a.abortProgress)
		a.abortProgress = abortProgress{}
	}
}

// Restore ends the call that began at mark, however it ended, and reports whether it was being aborted.
func (a *Aborter) Restore(mark *Mark) (aborted bool) {
	aborted = a.begun
	if aborted || a.t.Block.Anchor != mark.anchor {
		a.dropFrames(mark)
	}
	if mark.outer != nil {
		a.abortProgress = *mark.outer
	}
	a.t.ReleaseHandles(mark.handles)
	return aborted
}

func (a *Aborter) dropFrames(mark *Mark) {
	t := a.t
	t.Block.Anchor = mark.anchor
	t.Block.Exception = 0
	t.Upcalls, t.Block.CallsFromC = mark.upcalls, mark.callsFromC
	t.Carrier.dropMounts(mark.anchor)
	for sp := range t.Swapped {
		if mark.anchor == 0 || sp < mark.anchor.Addr() {
			delete(t.Swapped, sp)
		}
	}
	for len(t.Locks()) > mark.locks {
		t.UnlockTop()
	}
	if a.exception != 0 {
		t.VM.Heap.Cells.Free(a.exception)
	}
	a.abortProgress = abortProgress{}
	t.setInterrupted(false)
	t.SetStatus(StatusRunnable)
}
