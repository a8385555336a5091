// Package threaddump says what every thread is doing and who waits for whom, for SIGQUIT and for the management beans.
package threaddump

import (
	"iter"
	"slices"
	"sync"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
)

// Thread is a thread at one moment. Its references are valid until objects next move.
type Thread struct {
	Object        layout.Ref
	ID            int64
	Status        uint32
	Blocks, Waits rt.Delay
	Frames        []stack.Frame // without hidden ones
	Held          []Monitor     // the newest first

	// Awaited is the monitor that the thread is blocked on or waits on, or what it is parked for.
	Awaited layout.Ref
	Owner   *Thread // of Awaited

	Carried *Thread    // the virtual thread that runs on this one, which counts as waiting for it
	Carrier layout.Ref // of a virtual thread that is mounted
}

// Monitor is a monitor that a thread holds, and the index of the frame that entered it, or -1.
type Monitor struct {
	Object layout.Ref
	Depth  int
	// Released is set while Object.wait has let go of it. Dumps list it all the same.
	Released bool
}

// Blocked reports whether the thread waits to enter a monitor.
func (s *Thread) Blocked() bool { return s.Status == rt.StatusBlocked }

// Parked reports whether the thread is in LockSupport.park.
func (s *Thread) Parked() bool {
	return s.Status == rt.StatusParked || s.Status == rt.StatusTimedParked
}

// ownerOf returns the function that gives the thread that owns an object, if that is a lock such as a ReentrantLock's.
func ownerOf(t *rt.Thread) func(layout.Ref) layout.Ref {
	synchronizer := t.BootClass(binding.AbstractOwnableSynchronizer)
	field := t.FieldOffset(binding.AbstractOwnableSynchronizerExclusiveOwnerThread)
	return func(object layout.Ref) layout.Ref {
		if object == 0 || !t.ClassOf(object).IsSubtypeOf(synchronizer) {
			return 0
		}
		return *t.Mem.Field(object, field).Ref()
	}
}

// Synchronizers returns the locks in the old space by the thread that owns them. It runs within Snapshot.
func Synchronizers(t *rt.Thread) map[layout.Ref][]layout.Ref {
	owned, owner := map[layout.Ref][]layout.Ref{}, ownerOf(t)
	for object := range t.VM.GC.Objects {
		if thread := owner(object); thread != 0 {
			owned[thread] = append(owned[thread], object)
		}
	}
	return owned
}

// Snapshot stops the world and passes every platform thread to use, which may allocate but not run Java code.
func Snapshot(t *rt.Thread, use func([]*Thread)) {
	owner := ownerOf(t)
	t.StopWorld(func() {
		var threads []*Thread
		byObject, byMonitor := map[layout.Ref]*Thread{}, map[layout.Ref]*Thread{}
		for _, other := range t.VM.Threads() {
			s := capture(other)
			for threads = append(threads, s); s != nil; s = s.Carried {
				byObject[s.Object] = s
				for _, m := range s.Held {
					if !m.Released {
						byMonitor[m.Object] = s
					}
				}
			}
		}
		for _, s := range threads {
			s.Owner = byMonitor[s.Awaited]
			if s.Parked() {
				s.Owner = byObject[owner(s.Awaited)]
			} else if s.Carried != nil {
				s.Owner = s.Carried
			}
		}
		use(threads)
	})
}

// SnapshotOf is Snapshot for the threads that have those IDs, with nil for one that is not alive.
// It walks the stacks of only those and of their Owners, which have no Owner themselves.
func SnapshotOf(t *rt.Thread, ids []int64, use func([]*Thread)) {
	owner := ownerOf(t)
	t.StopWorld(func() {
		threads := make([]*Thread, len(ids))
		holder := sync.OnceValue(func() map[layout.Ref]layout.Ref { return monitorHolders(t) })
		captured := map[layout.Ref]*Thread{0: nil}
		of := func(object layout.Ref) *Thread {
			if _, known := captured[object]; !known {
				captured[object] = Of(t, object)
			}
			return captured[object]
		}
		for i, other := range t.VM.ThreadsByID(ids) {
			if other == nil {
				continue
			}
			s := capture(other)
			switch {
			case s.Parked():
				s.Owner = of(owner(s.Awaited))
			case s.Carried != nil:
				s.Owner = s.Carried
			case s.Awaited != 0:
				s.Owner = of(holder()[s.Awaited])
			}
			threads[i] = s
		}
		use(threads)
	})
}

// monitorHolders returns the java.lang.Thread that holds each monitor, unless that is a virtual thread with no carrier.
func monitorHolders(t *rt.Thread) map[layout.Ref]layout.Ref {
	holders := map[layout.Ref]layout.Ref{}
	for _, base := range t.World.Threads() {
		other, ok := base.Owner.(*rt.Thread)
		if !ok || len(base.Locks()) == 0 {
			continue
		}
		virtual, first := other.Carrier.Carried()
		for i, lock := range other.Locks() {
			switch {
			case lock.Object == other.Waiting: // Object.wait has let go of it
			case virtual != 0 && i >= first:
				holders[lock.Object] = virtual
			default:
				holders[lock.Object] = other.Block.Object
			}
		}
	}
	return holders
}

// Of returns a platform or a virtual thread, without Owner, or nil if it is not alive. The world is stopped.
func Of(t *rt.Thread, object layout.Ref) *Thread {
	if platform := t.ThreadOf(object); platform != nil {
		return capture(platform)
	}
	if carrier := rt.CarrierOf(t, object); carrier != nil {
		return capture(carrier).Carried
	}
	status, continuation := rt.Unmounted(t, object)
	if continuation == 0 {
		return nil
	}
	frames, locks, awaited := rt.FrozenFrames(t, continuation)
	return newThread(t, object, status, awaited, slices.Values(frames), locks)
}

func capture(t *rt.Thread) (s *Thread) {
	if virtual, first := t.Carrier.Carried(); virtual == 0 {
		s = newThread(t, t.Block.Object, t.Status(), t.Waiting, t.Frames, t.Locks())
	} else {
		s = newThread(t, t.Block.Object, rt.StatusWaiting, virtual, t.Carrier.PlatformFrames, t.Locks()[:first])
		s.Carried = newThread(t, virtual, t.Status(), t.Waiting, t.Frames, t.Locks()[first:])
		s.Carried.Carrier = s.Object
	}
	s.Blocks, s.Waits = t.Delays.Totals()
	return s
}

func newThread(
	t *rt.Thread, object layout.Ref, status uint32, monitor layout.Ref,
	frames iter.Seq[stack.Frame], locks []layout.LockEntry,
) *Thread {
	s := &Thread{Object: object, ID: *t.Mem.Field(object, t.VM.Known.TID).Int64(), Status: status, Awaited: monitor}
	if s.Parked() {
		s.Awaited = *t.Field(object, binding.ThreadParkBlocker).Ref()
	}
	claim := func(count, depth int) {
		for ; count > 0 && len(locks) > 0; count, locks = count-1, locks[:len(locks)-1] {
			if lock := locks[len(locks)-1].Object; lock != 0 {
				s.Held = append(s.Held, Monitor{lock, depth, lock == monitor})
			}
		}
	}
	for f := range frames {
		if t.VM.HidesFramesOf(f.Method) {
			continue
		}
		entered := monitorsEntered(f)
		if len(s.Frames) == 0 && s.Blocked() && followsEntry(f) {
			entered--
		}
		claim(entered, len(s.Frames))
		s.Frames = append(s.Frames, f)
	}
	claim(len(locks), -1)
	return s
}

// followsEntry reports whether a frame that is blocked stands just inside the monitor that it wants.
func followsEntry(f stack.Frame) bool {
	if f.BCI == 0 {
		return f.Method.IsSynchronized()
	}
	code := f.Method.Code().Bytes
	return bytecode.Op(code[f.BCI-1]) == bytecode.Monitorenter && bytecode.Op(code[f.BCI]) != bytecode.Monitorenter
}

// monitorsEntered estimates how many monitors a frame holds. Frames do not record them, but compilers
// of Java give each synchronized block a handler that stores the exception, loads the monitor and exits it.
func monitorsEntered(f stack.Frame) (count int) {
	if f.Method.IsSynchronized() {
		count++
	}
	code := f.Method.Code()
	if code == nil {
		return count
	}
	for _, h := range code.Handlers {
		if h.CatchType != 0 || f.BCI < h.Start || f.BCI >= h.End {
			continue
		}
		for bci, i := h.Target, 0; bci < len(code.Bytes) && i < 3; i++ {
			in := bytecode.Decode(code.Bytes, bci)
			bci = in.Next
			if in.Op == bytecode.Monitorexit {
				count++
			}
		}
	}
	return count
}

// Deadlocks returns the cycles of threads that wait for each other: for monitors, and if asked for locks too.
func Deadlocks(threads []*Thread, withLocks bool) (cycles [][]*Thread) {
	seen := map[*Thread]bool{}
	for _, s := range threads {
		var path []*Thread
		for ; s != nil && !seen[s] && (s.Blocked() || withLocks && s.Parked()); s = s.Owner {
			seen[s], path = true, append(path, s)
		}
		if start := slices.Index(path, s); start >= 0 {
			cycles = append(cycles, path[start:])
		}
	}
	return cycles
}
