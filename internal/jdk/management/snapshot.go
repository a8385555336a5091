package management

import (
	"slices"

	"github.com/moka/moka/internal/jdk/threaddump"
	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/internal/rt"
)

const threadSnapshot = "jdk/internal/vm/ThreadSnapshot"

// The ordinals of ThreadSnapshot.BlockerLockType.
const (
	parkBlocker = iota
	waitingToLock
	waitingOn
)

// snapshotThread is ThreadSnapshot.create, from which HotSpotDiagnosticMXBean.dumpThreads writes its file.
// A virtual thread's has no locks.
func snapshotThread(t *rt.Thread, a rt.Args) layout.Value {
	if !t.Initialize(t.BootClass("java/lang/StackTraceElement")) || !t.Initialize(t.BootClass(threadSnapshot+"$ThreadLock")) {
		return 0
	}
	if !t.IsInstance(a.Ref(0), "java/lang/VirtualThread") {
		result := t.Handle(0)
		threaddump.Snapshot(t, func(threads []*threaddump.Thread) {
			if i := slices.IndexFunc(threads, func(s *threaddump.Thread) bool { return s.Object == a.Ref(0) }); i >= 0 {
				result.Set(newSnapshot(t, threads[i]))
			}
		})
		return layout.RefValue(result.Ref())
	}
	state := t.CallMethod("java/lang/Thread", "threadState", "()Ljava/lang/Thread$State;", a.Value(0)).Ref()
	if t.Failed() {
		return 0
	}
	// By the ordinals of Thread.State. A thread that is new or has ended has no snapshot.
	status := [...]uint32{0, rt.StatusRunnable, rt.StatusBlocked, rt.StatusParked, rt.StatusTimedParked, 0}[*t.Field(state, "ordinal").Int32()]
	if status == 0 {
		return 0
	}
	trace := t.CallMethod("java/lang/Thread", "getStackTrace", "()[Ljava/lang/StackTraceElement;", a.Value(0)).Ref()
	if t.Failed() {
		return 0
	}
	s := &threaddump.Thread{Object: a.Ref(0), Status: status}
	if s.Parked() {
		s.Awaited = *t.Field(s.Object, "parkBlocker").Ref()
	}
	snapshot := newSnapshot(t, s)
	t.Mem.StoreRef(t.Field(snapshot, "stackTrace"), trace)
	t.Mem.StoreRef(t.Field(snapshot, "carrierThread"), *t.Field(s.Object, "carrierThread").Ref())
	return layout.RefValue(snapshot)
}

func newSnapshot(t *rt.Thread, s *threaddump.Thread) layout.Ref {
	mem, snapshot, lockClass := t.Mem, t.NewObject(t.BootClass(threadSnapshot)), t.BootClass(threadSnapshot+"$ThreadLock")
	locks := make([]layout.Ref, len(s.Held))
	for i, held := range s.Held {
		locks[i] = t.NewObject(lockClass)
		*t.Field(locks[i], "depth").Int32() = int32(held.Depth)
		mem.StoreRef(t.Field(locks[i], "obj"), held.Object)
	}
	blocker := int32(waitingOn)
	if s.Blocked() {
		blocker = waitingToLock
	} else if s.Parked() {
		blocker = parkBlocker
	}
	*t.Field(snapshot, "threadStatus").Uint32(), *t.Field(snapshot, "blockerTypeOrdinal").Int32() = s.Status, blocker
	mem.StoreRef(t.Field(snapshot, "name"), *mem.Field(s.Object, t.VM.Known.ThreadName).Ref())
	mem.StoreRef(t.Field(snapshot, "stackTrace"), t.NewStackTrace(s.Frames))
	mem.StoreRef(t.Field(snapshot, "locks"), t.NewRefs(lockClass, locks...))
	mem.StoreRef(t.Field(snapshot, "blockerObject"), s.Awaited)
	return snapshot
}
