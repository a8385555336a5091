package rt

import (
	"sync"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// An interruption is the interrupt that Go sends to a call that it has given up on. Unlike one from Java, it is
// kept from the code that loads and initialises classes.
type interruption struct {
	mu      sync.Mutex // never held across a safepoint
	shields int
	sent    bool
}

// InterruptCall does what Thread.interrupt does to another thread, unless it reports that now is no time for that.
// ForgetInterrupt must follow on that thread.
func (t *Thread) InterruptCall(other *Thread) bool {
	if !other.Abort.raiseFlag() {
		return false
	}
	other.Unpark()
	other.Wake()
	blocker := t.Handle(t.Field(other.Block.Current, binding.ThreadNioBlocker).LoadVolatile(layout.Reference).Ref())
	if blocker.Ref() != 0 {
		t.CallMethod(binding.InterruptibleInterrupt, layout.RefValue(blocker.Ref()), layout.RefValue(other.Block.Current))
		t.Catch()
		t.CallMethod(binding.InterruptiblePostInterrupt, layout.RefValue(blocker.Ref()))
		t.Catch()
	}
	blocker.Release()
	return true
}

func (a *Aborter) raiseFlag() bool {
	i := &a.interruption
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.shields > 0 {
		return false
	}
	i.sent = true
	a.t.setBothInterrupted(true)
	return true
}

// ForgetInterrupt keeps the interrupt of a call that has ended from reaching the next.
func (t *Thread) ForgetInterrupt() {
	i := &t.Abort.interruption
	i.mu.Lock()
	defer i.mu.Unlock()
	i.sent = false
	t.setBothInterrupted(false)
}

// hideInterrupt reports whether it has cleared the thread's flag. showInterrupt must follow.
func (a *Aborter) hideInterrupt() (hidden bool) {
	i := &a.interruption
	i.mu.Lock()
	defer i.mu.Unlock()
	i.shields++
	hidden = (i.sent || a.begun) && a.t.hasInterruptFlag()
	if hidden {
		a.t.setBothInterrupted(false)
	}
	return hidden
}

func (a *Aborter) showInterrupt(hidden bool) {
	i := &a.interruption
	i.mu.Lock()
	defer i.mu.Unlock()
	i.shields--
	switch {
	case hidden && i.sent:
		a.t.setBothInterrupted(true)
	case hidden: // an abort sets only this one
		a.t.setInterrupted(true)
	}
}

// setBothInterrupted sets the flags of the thread and of any virtual thread that it carries, as the JDK does.
func (t *Thread) setBothInterrupted(on bool) {
	t.Mem.StoreVolatile(t.Mem.Field(t.Block.Current, t.VM.Known.Interrupted), layout.Boolean, layout.BoolValue(on))
	t.setInterrupted(on)
}
