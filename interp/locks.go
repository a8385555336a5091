package interp

import (
	"math"
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Most methods need no check of structured locking, since bytecode.AnalyzeLocks proves it. The frame of any
// other counts the entries that it has on top of the thread's lock stack. It may exit only those, and must end
// with none but its method's own.

func (x *interpreter) monitorEnter(f *layout.Frame, m *class.Method, object layout.Ref) {
	counted := m.Block().Unpaired
	switch {
	case object == 0:
		x.ThrowNullPointer()
	case counted && f.Locks == math.MaxUint16:
		x.ThrowStackOverflow()
	case x.EnterMonitor(object) && counted:
		f.Locks++
	}
}

func (x *interpreter) monitorExit(f *layout.Frame, m *class.Method, object layout.Ref) {
	counted := m.Block().Unpaired
	switch {
	case object == 0:
		x.ThrowNullPointer()
	case counted && !x.frameHolds(f, object):
		x.Throw(binding.IllegalMonitorStateException, "")
	case !x.Unlock(object):
		x.ThrowNotOwner()
	case counted:
		f.Locks--
	}
}

// frameHolds reports whether the newest frame, which counts its locks, has entered an object's monitor.
func (x *interpreter) frameHolds(f *layout.Frame, object layout.Ref) bool {
	locks := x.Locks()
	own := locks[len(locks)-int(f.Locks):]
	return slices.ContainsFunc(own, func(e layout.LockEntry) bool { return e.Object == object })
}

// methodLocks returns how many locks a frame of m starts and ends with.
func methodLocks(m *class.Method) uint16 {
	if m.IsSynchronized() {
		return 1
	}
	return 0
}

// mayEnd reports whether f holds just the locks that it started with.
func mayEnd(f *layout.Frame, m *class.Method) bool {
	return !m.Block().Unpaired || f.Locks == methodLocks(m)
}

// abandonLocks releases the locks of a frame that an exception ends too soon, and throws another in its place.
func (x *interpreter) abandonLocks(f *layout.Frame) {
	for ; f.Locks > 0; f.Locks-- {
		x.UnlockTop()
	}
	if !x.Abort.IsError(x.Block.Exception) {
		x.Catch()
		x.Throw(binding.IllegalMonitorStateException, "")
	}
}
