package tiering

import (
	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/rt"
)

// An Archive keeps compiled code from one run for the next. The engine holds none of its locks when it calls one,
// so the archive may use the engine's Services.
type Archive interface {
	// Supply may install saved code for an entry of m, whose counter has reported. It returns true if the policy
	// should leave the entry alone this time. The thread is in the Java state, and may reach a safepoint.
	Supply(t *rt.Thread, m *class.Method, osr int) (handled bool)
	// Observe says that a task is about to be compiled, with the thread outside the Java state.
	// The archive may put a view of its own in the task, around the given one.
	Observe(task *jit.Task, view *View) Observer
	// IgnoresTrap reports whether a trap should leave no mark on its code or its profile.
	IgnoresTrap(code *codecache.Code) bool
	// Invalidated says, with the world stopped, that a dependency of the code has broken.
	Invalidated(code *codecache.Code)
	// Unloading says, with the world stopped, that the classes for which IsDead holds are about to go.
	Unloading()
}

// An Observer follows one compilation for an Archive.
type Observer interface {
	// Compiled gets the result, or nil if the compiler has failed. The thread is outside the Java state.
	Compiled(result *jit.Code)
	// Installed follows if the code is in use. The thread is in the Java state, and must reach no safepoint.
	Installed(code *codecache.Code)
}

// noArchive is the Archive, and the Observer, of a run that keeps nothing.
type noArchive struct{}

func (noArchive) Supply(*rt.Thread, *class.Method, int) bool { return false }
func (noArchive) Observe(*jit.Task, *View) Observer          { return noArchive{} }
func (noArchive) IgnoresTrap(*codecache.Code) bool           { return false }
func (noArchive) Invalidated(*codecache.Code)                {}
func (noArchive) Unloading()                                 {}
func (noArchive) Compiled(*jit.Code)                         {}
func (noArchive) Installed(*codecache.Code)                  {}
