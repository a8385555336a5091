package management

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/threaddump"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// The ordinals of ThreadSnapshot.BlockerLockType.
const (
	parkedFor = iota
	waitingToLock
	waitingOn
)

// createSnapshot is ThreadSnapshot.create, from which the JDK writes the dumps that list virtual threads.
func createSnapshot(t *rt.Thread, a rt.Args) layout.Value {
	lock := t.BootClass(binding.ThreadLock)
	if !t.Initialize(t.BootClass(binding.StackTraceElement)) || !t.Initialize(lock) {
		return 0
	}
	snapshot := t.Handle(0)
	t.StopWorld(func() {
		s := threaddump.Of(t, a.Ref(0))
		if s == nil {
			return
		}
		snapshot.Set(t.NewObject(t.BootClass(binding.ThreadSnapshot)))
		set := func(field binding.Field, value layout.Ref) { t.Mem.StoreRef(t.Field(snapshot.Ref(), field), value) }
		set(binding.ThreadSnapshotName, *t.Mem.Field(s.Object, t.VM.Known.ThreadName).Ref())
		set(binding.ThreadSnapshotCarrierThread, s.Carrier)
		set(binding.ThreadSnapshotStackTrace, t.Traces.NewElements(s.Frames))
		*t.Field(snapshot.Ref(), binding.ThreadSnapshotThreadStatus).Uint32() = s.Status

		locks := make([]layout.Ref, len(s.Held))
		for i, m := range s.Held {
			locks[i] = t.NewObject(lock)
			t.Mem.StoreRef(t.Field(locks[i], binding.ThreadLockObj), m.Object)
			*t.Field(locks[i], binding.ThreadLockDepth).Int32() = int32(m.Depth)
		}
		set(binding.ThreadSnapshotLocks, t.NewRefs(lock, locks...))

		set(binding.ThreadSnapshotBlockerObject, s.Awaited)
		switch how := t.Field(snapshot.Ref(), binding.ThreadSnapshotBlockerTypeOrdinal).Int32(); {
		case s.Parked():
			*how = parkedFor
		case s.Blocked():
			*how = waitingToLock
		default:
			*how = waitingOn
		}
	})
	if snapshot.Ref() != 0 { // this decides how each element prints
		trace := t.Field(snapshot.Ref(), binding.ThreadSnapshotStackTrace).Load(layout.Reference)
		t.CallStatic(binding.StackTraceElementOf, trace)
	}
	return layout.RefValue(snapshot.Ref())
}
