package rt

import (
	"iter"
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
)

// Frames yields the frames of the current thread, which may be virtual: the newest first, inlined and hidden ones
// included. The thread is the caller's own, or the world is stopped. Some of the frames may lie in the heap, so
// yield must not reach a safepoint.
func (t *Thread) Frames(yield func(stack.Frame) bool) {
	t.Carrier.framesFrom(t.Block.Anchor, t.Carrier.mounts, yield)
}

// FramesWithin is Frames, but ends with the newest continuation of a scope, if there is one.
// The sequence stays the same for as long as the newest frame lasts.
func (c *Carrier) FramesWithin(scope layout.Ref) iter.Seq[stack.Frame] {
	from, mounts := c.t.Block.Anchor, c.mounts
	for i, m := range slices.Backward(mounts) {
		if c.scopeOf(&m) == scope {
			mounts = slices.Clone(mounts[i:])
			mounts[0].virtual = true // which ends the frames
			break
		}
	}
	return func(yield func(stack.Frame) bool) { c.framesFrom(from, mounts, yield) }
}

// PlatformFrames is Frames for the thread itself, whichever virtual thread it carries.
func (c *Carrier) PlatformFrames(yield func(stack.Frame) bool) {
	if i := c.virtualMount(); i >= 0 {
		c.framesFrom(c.mounts[i].anchor.Addr().Frame().Caller, c.mounts[:i], yield)
	} else {
		c.t.Frames(yield)
	}
}

// framesFrom leaves out the frames of enterSpecial, and ends with the oldest frame of a virtual thread.
func (c *Carrier) framesFrom(from layout.Anchor, mounts []mount, yield func(stack.Frame) bool) {
	t, w := c.t, &c.t.VM.Walker
	each := func(p stack.Physical) bool { return w.Activations(p, yield) }
	for i := len(mounts) - 1; i >= 0; i-- {
		m := &mounts[i]
		if !c.walkMount(from, m, each) || m.virtual {
			return
		}
		from = m.anchor.Addr().Frame().Caller
	}
	w.Walk(t.Thread, from, 0, each)
}

// Physical yields all the frames of the thread and of what it carries, the newest first, frozen ones included.
// The conditions are those of Frames.
func (c *Carrier) Physical(yield func(stack.Physical) bool) {
	from := c.t.Block.Anchor
	for _, m := range slices.Backward(c.mounts) {
		if !c.walkMount(from, &m, yield) {
			return
		}
		from = m.anchor
	}
	c.t.VM.Walker.Walk(c.t.Thread, from, 0, yield)
}

// walkMount yields the frames of a running continuation from one on, and reports whether yield wanted them all.
func (c *Carrier) walkMount(from layout.Anchor, m *mount, yield func(stack.Physical) bool) bool {
	w := &c.t.VM.Walker
	return w.Walk(c.t.Thread, from, m.anchor, yield) && w.WalkFrozen(c.stillFrozen(m), yield)
}

// stillFrozen returns the frames of a running continuation that have yet to thaw.
func (c *Carrier) stillFrozen(m *mount) stack.Frozen {
	return frozenPart(c.t, m.continuation(), chunkRunning)
}

// FindLocal returns the reference in a local of the caller's newest activation that matches and still has it, or null.
func (c *Carrier) FindLocal(local int, matches func(*class.Method) bool) layout.Ref {
	t, from := c.t, c.t.Block.Anchor
	for _, m := range slices.Backward(c.mounts) {
		if found := t.VM.Walker.FindLocal(t.Thread, from, m.anchor, local, matches); found != 0 {
			return found
		}
		if found := c.freezer.FindLocal(c.stillFrozen(&m), local, matches); found != 0 {
			return found
		}
		from = m.anchor
	}
	return t.VM.Walker.FindLocal(t.Thread, from, 0, local, matches)
}

// FrozenFrames returns the frames and the locks of a continuation that has yielded and cannot go on meanwhile,
// and the object whose monitor it waits for, if any.
func FrozenFrames(
	t *Thread, continuation layout.Ref,
) (frames []stack.Frame, locks []layout.LockEntry, awaited layout.Ref) {
	frozen := frozenPart(t, continuation, chunkYielded)
	if frozen.Size() == 0 {
		return nil, nil, 0
	}
	note, w := frozen.Note(), &t.VM.Walker
	if note.Waiter != 0 {
		awaited = t.World.Waiters.ByID(note.Waiter).Object()
	}
	if note.Native != 0 {
		frames = append(frames, stack.Frame{Method: t.VM.Classes.MethodAt(note.Native)})
	}
	w.WalkFrozen(frozen, func(p stack.Physical) bool {
		return w.Activations(p, func(f stack.Frame) bool {
			frames = append(frames, f)
			return true
		})
	})
	return frames, slices.Collect(frozen.Locks), awaited
}

// FramesOf returns the frames of a java.lang.Thread, or nil if it has ended or is not mounted. The world is stopped.
func FramesOf(t *Thread, object layout.Ref) iter.Seq[stack.Frame] {
	if platform := t.ThreadOf(object); platform != nil {
		return platform.Carrier.PlatformFrames
	}
	if carrier := CarrierOf(t, object); carrier != nil {
		return carrier.Frames
	}
	return nil
}

// CarrierOf returns the thread on whose stack a virtual thread's frames are, or nil. The world is stopped.
func CarrierOf(t *Thread, object layout.Ref) *Thread {
	if !t.IsInstance(object, binding.VirtualThread) || *t.Field(object, binding.VirtualThreadCarrierThread).Ref() == 0 {
		return nil
	}
	carrier := t.ThreadOf(*t.Field(object, binding.VirtualThreadCarrierThread).Ref())
	if carried, _ := carrier.Carrier.Carried(); carried != object {
		return nil
	}
	return carrier
}

// Unmounted returns the status and the continuation of a virtual thread that has no carrier.
// They are zero for any other thread that is not alive. The world is stopped.
func Unmounted(t *Thread, object layout.Ref) (status uint32, continuation layout.Ref) {
	if !t.IsInstance(object, binding.VirtualThread) {
		return 0, 0
	}
	switch *t.Mem.Field(object, knownVirtual(t).state).Uint32() &^ virtualSuspended {
	case virtualNew, virtualTerminated:
		return 0, 0
	case virtualParked:
		status = StatusParked
	case virtualTimedParked:
		status = StatusTimedParked
	case virtualBlocking, virtualBlocked:
		status = StatusBlocked
	case virtualWait:
		status = StatusWaiting
	case virtualTimedWait:
		status = StatusTimedWaiting
	default:
		status = StatusRunnable
	}
	return status, *t.Field(object, binding.VirtualThreadCont).Ref()
}

// Carried returns the virtual thread whose frames are on the stack, or null, and where its entries start in the lock
// stack. The thread is the caller's own, or the world is stopped.
func (c *Carrier) Carried() (virtual layout.Ref, firstLock int) {
	if i := c.virtualMount(); i >= 0 {
		return c.t.Block.Current, min(c.mounts[i].locks, len(c.t.Locks()))
	}
	return 0, 0
}
