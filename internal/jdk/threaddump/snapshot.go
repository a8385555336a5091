// Package threaddump says what every thread is doing and who waits for whom, for SIGQUIT and for the management beans.
package threaddump

import (
	"slices"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/class"
	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/internal/rt"
	"github.com/moka/moka/internal/stack"
)

// Thread is a platform thread at one moment. Its references are valid until objects next move.
type Thread struct {
	Object        layout.Ref
	ID            int64
	Status        uint32
	Blocks, Waits int64         // how often it has done each
	Frames        []stack.Frame // without hidden ones
	Held          []Monitor     // the newest first

	// Awaited is the monitor that the thread is blocked on or waits on, or what it is parked for.
	Awaited layout.Ref
	Owner   *Thread // of Awaited
}

// Monitor is a monitor that a thread holds, and the index of the frame that entered it, or -1.
type Monitor struct {
	Object layout.Ref
	Depth  int
}

// Blocked reports whether the thread waits to enter a monitor.
func (s *Thread) Blocked() bool { return s.Status == rt.StatusBlocked }

// Parked reports whether the thread is in LockSupport.park.
func (s *Thread) Parked() bool {
	return s.Status == rt.StatusParked || s.Status == rt.StatusTimedParked
}

const ownable = "java/util/concurrent/locks/AbstractOwnableSynchronizer"

// ownerOf returns the function that gives the thread that owns an object, if that is a lock such as a ReentrantLock's.
func ownerOf(t *rt.Thread) func(layout.Ref) layout.Ref {
	synchronizer, field := t.BootClass(ownable), t.FieldOffset(ownable, "exclusiveOwnerThread")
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
			threads, byObject[s.Object] = append(threads, s), s
			for _, m := range s.Held {
				byMonitor[m.Object] = s
			}
		}
		for _, s := range threads {
			if s.Owner = byMonitor[s.Awaited]; s.Parked() {
				s.Owner = byObject[owner(s.Awaited)]
			}
		}
		use(threads)
	})
}

func capture(t *rt.Thread) *Thread {
	object := t.Block.Object
	s := &Thread{Object: object, ID: *t.Mem.Field(object, t.VM.Known.TID).Int64(), Status: t.Status(), Awaited: t.Waiting}
	s.Blocks, s.Waits = t.Blocks, t.Waits
	if s.Parked() {
		s.Awaited = *t.Field(object, "parkBlocker").Ref()
	}
	locks := t.Locks()
	claim := func(count, depth int) {
		for ; count > 0 && len(locks) > 0; count, locks = count-1, locks[:len(locks)-1] {
			if lock := locks[len(locks)-1].Object; lock != t.Waiting { // Object.wait has let go of it
				s.Held = append(s.Held, Monitor{lock, depth})
			}
		}
	}
	for f := range t.Frames {
		if f.Method.Hints().Has(class.Hidden) {
			continue
		}
		entered := monitorsEntered(f)
		if len(s.Frames) == 0 && s.Blocked() && f.Method.IsSynchronized() && f.BCI == 0 {
			entered--
		}
		claim(entered, len(s.Frames))
		s.Frames = append(s.Frames, f)
	}
	claim(len(locks), -1)
	return s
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
			if bci = in.Next; in.Op == bytecode.Monitorexit {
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
