package management

import (
	"github.com/moka/moka/internal/jdk/natives/threaddump"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

const threadSnapshot = "jdk/internal/vm/ThreadSnapshot"

// The ordinals of ThreadSnapshot.BlockerLockType.
const (
	parkedFor = iota
	waitingToLock
	waitingOn
)

// createSnapshot is ThreadSnapshot.create, from which the JDK writes the dumps that list virtual threads.
func createSnapshot(t *rt.Thread, a rt.Args) layout.Value {
	lock := t.BootClass(threadSnapshot + "$ThreadLock")
	if !t.Initialize(t.BootClass("java/lang/StackTraceElement")) || !t.Initialize(lock) {
		return 0
	}
	snapshot := t.Handle(0)
	t.StopWorld(func() {
		s := threaddump.Of(t, a.Ref(0))
		if s == nil {
			return
		}
		snapshot.Set(t.NewObject(t.BootClass(threadSnapshot)))
		set := func(name string, value layout.Ref) { t.Mem.StoreRef(t.Field(snapshot.Ref(), name), value) }
		set("name", *t.Mem.Field(s.Object, t.VM.Known.ThreadName).Ref())
		set("carrierThread", s.Carrier)
		set("stackTrace", t.NewStackTrace(s.Frames))
		*t.Field(snapshot.Ref(), "threadStatus").Uint32() = s.Status

		locks := make([]layout.Ref, len(s.Held))
		for i, m := range s.Held {
			locks[i] = t.NewObject(lock)
			t.Mem.StoreRef(t.Field(locks[i], "obj"), m.Object)
			*t.Field(locks[i], "depth").Int32() = int32(m.Depth)
		}
		set("locks", t.NewRefs(lock, locks...))

		set("blockerObject", s.Awaited)
		switch how := t.Field(snapshot.Ref(), "blockerTypeOrdinal").Int32(); {
		case s.Parked():
			*how = parkedFor
		case s.Blocked():
			*how = waitingToLock
		default:
			*how = waitingOn
		}
	})
	if snapshot.Ref() != 0 { // this decides how each element prints
		const trace = "[Ljava/lang/StackTraceElement;"
		t.CallStatic("java/lang/StackTraceElement", "of", "("+trace+")"+trace, t.Field(snapshot.Ref(), "stackTrace").Load(layout.Reference))
	}
	return layout.RefValue(snapshot.Ref())
}
