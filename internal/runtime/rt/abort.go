package rt

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// A thread whose Caller has cancelled its call is aborted in three steps, none of which starts while it
// runs a class initialiser:
//
//  1. It is interrupted, which ends its waits and lets the JDK's classes leave their shared state in order.
//  2. An Error is thrown at a poll, a failed native method or a contended lock: at once in the program's own code,
//     and after abortPatience in the JDK's. The program's catch clauses never take it, and its finally blocks run.
//     The JDK's may take it, as they are written to survive errors; if it is not passed on, it is thrown again, past them too.
//  3. After abortGrace, the thread's frames are dropped, by a panic with ErrAborted.
//
// Another goroutine only pokes the thread, over and over. The thread decides everything else by itself.
const (
	abortPatience = 2 * time.Millisecond
	abortGrace    = 100 * time.Millisecond
	// abortTick is the most that counts of the time between two checks, so that waiting for a processor uses up no grace.
	abortTick = time.Millisecond
)

// ErrAborted is the panic that drops the frames of a cancelled call. Whoever called Mark recovers it.
var ErrAborted = errors.New("the call was aborted")

// Caller is the Go code whose call a thread is running.
type Caller interface{ Cancelled() bool }

// abort is the progress of aborting one call.
type abort struct {
	initializers    int // those that the call is running
	begun, repeated bool
	elapsed         time.Duration
	checked         time.Time // when elapsed was last brought up to date
	exception       layout.Cell
	lookedAt        time.Duration // when the exception was last known to be on its way
}

// Poke makes the thread ask its Caller, soon, whether to stop. Any goroutine may call it while the thread exists.
func (t *Thread) Poke() {
	t.poked().Store(1)
	t.Arm()
	t.Wake()
	t.VM.Host.Wake(t.id)
}

func (t *Thread) poked() *atomic.Uint32 { return layout.AddrOf(&t.Block.Poked).Atomic32() }

// aborting reports whether the thread's call is to be stopped now. The error for a lost page takes the same way out.
func (t *Thread) aborting() bool { return atomic.LoadUint32(&t.Block.Poked) != 0 && t.isCancelled() }

func (t *Thread) isCancelled() bool {
	if t.Block.LostPage {
		return true
	}
	if t.Caller == nil || t.abort.initializers > 0 || !t.Caller.Cancelled() {
		t.poked().Store(0)
		return false
	}
	a, now := &t.abort, time.Now()
	if a.begun {
		a.elapsed += min(now.Sub(a.checked), abortTick)
	}
	a.begun, a.checked = true, now
	return true
}

// undisturbed initialises a class, which an error that is not its own would spoil for good.
func (t *Thread) undisturbed(initialize func()) {
	lost := t.Block.LostPage
	t.Block.LostPage = false
	t.abort.initializers++
	initialize()
	t.abort.initializers--
	if lost {
		t.Block.LostPage = true
		t.poked().Store(1)
	}
}

// mustNotWait reports whether an abort has to end a wait. A finally block that it has reached may wait, for a while.
func (t *Thread) mustNotWait() bool {
	return t.aborting() && (t.abort.exception == 0 || t.abort.elapsed > abortGrace)
}

// CheckAbort throws, or panics, if the thread's call is cancelled. Objects may move.
func (t *Thread) CheckAbort() {
	if t.aborting() {
		t.advanceAbort(t.Failed())
	}
}

// abortNative is CheckAbort at the end of a native method, and returns its result. Code that is making
// an exception, as the JDK's does once it is interrupted, is about to throw anyway.
func (t *Thread) abortNative(m *class.Method, result layout.Value) layout.Value {
	expected := t.Failed() || m.Name == "fillInStackTrace"
	if m.Result() != layout.Reference {
		t.advanceAbort(expected)
		return result
	}
	kept := t.Handle(result.Ref())
	t.advanceAbort(expected)
	return layout.RefValue(kept.Release())
}

// advanceAbort takes the next step. If the thread is at a point where any code must expect an exception, it does not wait.
func (t *Thread) advanceAbort(expected bool) {
	a := &t.abort
	switch {
	case t.Block.LostPage:
		t.ThrowLostPage()
		return
	case a.elapsed > abortGrace:
		panic(ErrAborted)
	case a.exception == 0:
		if !expected && a.elapsed < abortPatience && t.inJDK() {
			return
		}
		a.exception = t.VM.Heap.Cells.New(t.NewStackless(t.BootClass(binding.Error), "the call was cancelled"))
	case a.elapsed-a.lookedAt < abortPatience || t.holdsAbort():
		return
	default:
		a.repeated = true
	}
	a.lookedAt = a.elapsed
	t.setInterrupted(false) // so that finally blocks can use channels and locks
	t.ThrowObject(*t.Mem.Cell(a.exception))
	t.VM.Compiler.Aborting(t.Thread)
}

func (t *Thread) inJDK() bool {
	for f := range t.Frames {
		return f.Method.Class.Trusted
	}
	return false
}

// holdsAbort reports whether the abort's exception is pending or in a frame, as it is during a finally block.
func (t *Thread) holdsAbort() (held bool) {
	t.StopWorld(func() {
		held = t.IsAbort(t.Block.Exception)
		t.VM.Walker.VisitRoots(t.Thread, func(r *layout.Ref) { held = held || t.IsAbort(*r) })
	})
	t.abort.lookedAt = t.abort.elapsed
	return held
}

// IsAbort reports whether object is the exception by which the thread's call is being aborted.
func (t *Thread) IsAbort(object layout.Ref) bool {
	return t.abort.exception != 0 && object == *t.Mem.Cell(t.abort.exception)
}

// TakesAbort reports whether a handler of m that matches an abort's exception may have it.
func (t *Thread) TakesAbort(m *class.Method, bci int, h classfile.Handler) bool {
	if locks := t.Locks(); bci == 0 && m.IsSynchronized() && len(locks) > 0 && t.IsAbort(locks[len(locks)-1].Object) {
		return false // the method never got its lock
	}
	return h.CatchType == 0 || m.Class.Trusted && !t.abort.repeated || closesResource(m, h.Target)
}

// closesResource recognises the handlers of try-with-resources, which is a finally block in all but its bytecode.
func closesResource(m *class.Method, bci int) bool {
	code := m.Code().Bytes
	const longest = 12 // instructions up to the call
	for range longest {
		in := bytecode.Decode(code, bci)
		if in.Op == bytecode.Invokevirtual {
			if _, name, _ := m.Pool().Member(uint16(in.Operand)); name == "addSuppressed" {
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

// EnterMonitor is Lock for bytecode. If an abort ends the wait, it throws and reports false.
// Unless the newest frame is a native method's, UnmountIfQueued must follow.
func (t *Thread) EnterMonitor(object layout.Ref) bool {
	if t.TryLock(object) {
		return true
	}
	if t.canUnmount() && !t.inNative() {
		var hasRoom bool
		object, hasRoom = t.hasRoomToUnmount(object)
		if hasRoom {
			t.lockOrQueue(object)
			return true
		}
	}
	if t.lock(object, t.mustNotWait) {
		return true
	}
	t.advanceAbort(true)
	return false
}

// enterMonitorFromCode is EnterMonitor for the compiled frame at the anchor.
func (t *Thread) enterMonitorFromCode(object layout.Ref) {
	if !t.EnterMonitor(object) && t.Swapped[t.Block.Anchor.Addr()] != 0 { // it will be interpreted as if it had the lock
		t.fakeLock()
	}
	t.UnmountIfQueued()
}

// fakeLock stands in for a lock that an abort kept the thread from taking, in a frame that will release one.
func (t *Thread) fakeLock() { t.PushLock(layout.LockEntry{Object: t.Block.Exception, Nested: 1}) }

// A Mark is the state of a thread before a call from Go that may be aborted.
type Mark struct {
	anchor                  layout.Anchor
	handles, locks, upcalls int
	outer                   *abort // of the call that this one is nested in, unless that is all zero
}

// Mark records the thread's state in mark. Restore must follow.
func (t *Thread) Mark(mark *Mark) {
	mark.anchor, mark.handles, mark.locks, mark.upcalls = t.Block.Anchor, t.HandleMark(), len(t.Locks()), t.upcalls
	if mark.anchor != 0 && t.abort != (abort{}) {
		mark.outer, t.abort = new(t.abort), abort{}
	}
}

// Restore ends the call that began at mark, however it ended, and reports whether it was being aborted.
func (t *Thread) Restore(mark *Mark) (aborted bool) {
	aborted = t.abort.begun
	if aborted || t.Block.Anchor != mark.anchor {
		t.dropFrames(mark)
	}
	if mark.outer != nil {
		t.abort = *mark.outer
	}
	t.ReleaseHandles(mark.handles)
	return aborted
}

func (t *Thread) dropFrames(mark *Mark) {
	t.Block.Anchor, t.Block.Exception, t.upcalls = mark.anchor, 0, mark.upcalls
	for sp := range t.Swapped {
		if mark.anchor == 0 || sp < mark.anchor.Addr() {
			delete(t.Swapped, sp)
		}
	}
	for len(t.Locks()) > mark.locks {
		t.UnlockTop()
	}
	if t.abort.exception != 0 {
		t.VM.Heap.Cells.Free(t.abort.exception)
	}
	t.abort = abort{}
	t.setInterrupted(false)
	t.SetStatus(StatusRunnable)
}
