package rt

import (
	"iter"
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
)

// Frames yields the frames of the current thread, which may be virtual: the newest first, inlined and hidden ones
// included. The thread is the caller's own, or the world is stopped.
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
	t := c.t
	for _, m := range slices.Backward(mounts) {
		if !t.VM.Walker.Frames(t.Thread, from, m.anchor, yield) || m.virtual {
			return
		}
		from = m.anchor.Addr().Frame().Caller
	}
	t.VM.Walker.Frames(t.Thread, from, 0, yield)
}

// FrozenFrames returns the frames and the locks of a continuation that has yielded and cannot go on meanwhile,
// and the object whose monitor it waits for, if any.
func FrozenFrames(
	t *Thread, continuation layout.Ref,
) (frames []stack.Frame, locks []layout.LockEntry, awaited layout.Ref) {
	known := knownVirtual(t)
	chunk := *t.Mem.Field(continuation, known.tail).Ref()
	if chunk == 0 || *t.Mem.Field(chunk, known.chunkBottom).Int32() == 0 {
		return nil, nil, 0
	}
	frozen := frozenIn(t, chunk)
	if id := frozen.Note().Waiter; id != 0 {
		awaited = t.World.Waiters.ByID(id).Object()
	}
	frames, locks = t.VM.Walker.Describe(frozen)
	return frames, locks, awaited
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
