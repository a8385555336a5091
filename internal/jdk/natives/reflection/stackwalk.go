package reflection

import (
	"iter"
	"slices"
	"sync"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
)

func getCallerClass(t *rt.Thread, _ rt.Args) layout.Value {
	const own = 2 // this method's frame, and that of the method which asks
	depth := 0
	for f := range t.Frames {
		depth++
		if depth > own && !f.Method.IsReflective() {
			return f.Method.Class.MirrorValue()
		}
	}
	if t.Caller == nil {
		return 0
	}
	if c := t.Caller.StandIn(); c != nil {
		return c.MirrorValue()
	}
	return 0
}

// The bits of MemberName.flags that describe a method beyond its modifiers.
const (
	callerSensitive = 0x100000
	hiddenMember    = 0x400000
)

// MethodFlags returns m's modifiers and annotations, as MemberName and StackFrameInfo hold them.
func MethodFlags(m *class.Method) int32 {
	flags := int32(m.Member().Access) // the VM may have made it native
	if m.Hints().Has(class.CallerSensitive) {
		flags |= callerSensitive
	}
	if m.Hints().Has(class.Hidden) {
		flags |= hiddenMember
	}
	return flags
}

// NewResolvedMethod returns a java.lang.invoke.ResolvedMethodName for m. Objects do not move.
func NewResolvedMethod(t *rt.Thread, m *class.Method) layout.Ref {
	c := t.BootClass(binding.ResolvedMethodName)
	return newResolvedMethod(t, m, c, c.KnownField(binding.ResolvedMethodNameVmholder).Offset)
}

func newResolvedMethod(t *rt.Thread, m *class.Method, c *class.Class, holder uint32) layout.Ref {
	name := t.NewObject(c)
	t.Mem.StoreRef(t.Mem.Field(name, holder), m.Class.Mirror())
	*t.VM.Classes.Injected(name) = m.Offset
	return name
}

// The mode bits of a walk.
const (
	classInfoOnly    = 0x2
	showHiddenFrames = 0x20
	fillLiveFrames   = 0x100
)

func checkWalkModes(t *rt.Thread, _ rt.Args) layout.Value {
	mode := func(constant binding.Field) int32 { return *t.Static(constant).Int32() }
	return layout.BoolValue(mode(binding.WalkClassInfoOnly) == classInfoOnly &&
		mode(binding.WalkShowHiddenFrames) == showHiddenFrames &&
		mode(binding.WalkFillLiveStackFrames) == fillLiveFrames)
}

// A walk is the frames that a StackWalker has yet to fetch. It reads the stack bit by bit, since most walks end early.
type walk struct {
	all     iter.Seq[stack.Frame] // nil once all have been read
	read    int
	pending []stack.Frame
	room    []stack.Frame // for pending; it serves later walks too
}

// peek returns the next frame, if there is one.
func (w *walk) peek() (f stack.Frame, ok bool) {
	if len(w.pending) == 0 && w.all != nil {
		const first = 16
		all, seen := w.all, 0
		wanted := first + 3*w.read
		w.room = slices.Grow(w.room[:0], wanted)
		w.all, w.pending = nil, w.room
		for f := range all {
			seen++
			if seen <= w.read {
				continue
			}
			w.pending = append(w.pending, f)
			if len(w.pending) == wanted {
				w.all = all
				break
			}
		}
		w.read = seen
	}
	if len(w.pending) == 0 {
		return f, false
	}
	return w.pending[0], true
}

// skipWhile drops frames for as long as unwanted says so.
func (w *walk) skipWhile(unwanted func(stack.Frame) bool) {
	for f, ok := w.peek(); ok && unwanted(f); f, ok = w.peek() {
		w.pending = w.pending[1:]
	}
}

func frozenWalk(t *rt.Thread, continuation layout.Ref) walk {
	frames, _, _ := rt.FrozenFrames(t, continuation)
	return walk{pending: frames}
}

// A walkTable holds the running walks by their anchors, and what they use of the JDK.
type walkTable struct {
	mu    sync.Mutex
	last  int64
	walks map[int64]*walk
	spare sync.Pool // of *walk

	find                       sync.Once
	consume                    *class.Method
	resolved                   *class.Class
	flags, member, bci, holder uint32
}

func (w *walkTable) prepare(t *rt.Thread) {
	w.spare.New = func() any { return new(walk) }
	w.walks, w.resolved = map[int64]*walk{}, t.BootClass(binding.ResolvedMethodName)
	w.consume = t.BootMethod(binding.AbstractStackWalkerDoStackWalk)
	w.flags, w.member = t.FieldOffset(binding.ClassFrameInfoFlags), t.FieldOffset(binding.ClassFrameInfoClassOrMemberName)
	w.bci, w.holder = t.FieldOffset(binding.StackFrameInfoBci), t.FieldOffset(binding.ResolvedMethodNameVmholder)
}

func isWalker(f stack.Frame) bool {
	c := f.Method.Class
	isTraverser := c.Name == binding.AbstractStackWalker || c.Super != nil && c.Super.Name == binding.AbstractStackWalker
	return isTraverser || c.Name == binding.StackWalker
}

// start is callStackWalk(mode, skip, scope, continuation, bufferSize, startIndex, buffer).
func (w *walkTable) start(t *rt.Thread, a rt.Args) layout.Value {
	mode, skip, start := a.Int(1), a.Int(2), a.Int(6)
	if mode&fillLiveFrames != 0 {
		return t.Throw(binding.UnsupportedOperationException, "moka does not show the locals and operands of a frame")
	}
	w.find.Do(func() { w.prepare(t) })
	frames, skipped := w.spare.Get().(*walk), int32(0)
	defer w.spare.Put(frames)
	*frames = walk{all: t.Carrier.FramesWithin(a.Ref(3)), room: frames.room}
	if continuation := a.Ref(4); continuation != 0 {
		*frames = frozenWalk(t, continuation)
	}
	frames.skipWhile(isWalker)
	frames.skipWhile(func(stack.Frame) bool { skipped++; return skipped <= skip })
	count := w.fill(t, frames, mode, a.Ref(7), start, a.Int(5))

	w.mu.Lock()
	w.last++
	anchor := w.last
	w.walks[anchor] = frames
	w.mu.Unlock()
	defer func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.walks, anchor)
	}()
	return t.Call(w.consume, a.Value(0), layout.LongValue(anchor),
		layout.IntValue(skip), layout.IntValue(count), layout.IntValue(start), layout.IntValue(start+count))
}

// fetch is fetchStackFrames(mode, anchor, lastCount, bufferSize, startIndex, buffer).
func (w *walkTable) fetch(t *rt.Thread, a rt.Args) layout.Value {
	if frames := w.at(t, a.Long(2)); frames != nil {
		return layout.IntValue(w.fill(t, frames, a.Int(1), a.Ref(6), a.Int(5), a.Int(4)))
	}
	return 0
}

// goOn is setContinuation(anchor, buffer, continuation), by which a walk passes on to an outer continuation.
func (w *walkTable) goOn(t *rt.Thread, a rt.Args) layout.Value {
	if frames := w.at(t, a.Long(1)); frames != nil {
		*frames = frozenWalk(t, a.Ref(3))
	}
	return 0
}

// at returns a running walk, or throws and returns nil.
func (w *walkTable) at(t *rt.Thread, anchor int64) *walk {
	w.mu.Lock()
	frames := w.walks[anchor]
	w.mu.Unlock()
	if frames == nil {
		t.Throw(binding.InternalError, "doStackWalk: corrupted buffers")
	}
	return frames
}

// fill moves frames into the ClassFrameInfo objects from start to end of a buffer, and returns how many.
func (w *walkTable) fill(t *rt.Thread, frames *walk, mode int32, buffer layout.Ref, start, end int32) (count int32) {
	mem := t.Mem
	frames.skipWhile(func(f stack.Frame) bool {
		if start+count >= end {
			return false
		}
		if mode&showHiddenFrames == 0 && t.VM.HidesFramesOf(f.Method) {
			return true
		}
		const memberBits = 0xFFFFFF // the walker keeps its own flags above these
		info, member := mem.Refs(buffer)[start+count], f.Method.Class.Mirror()
		flags := mem.Field(info, w.flags).Int32()
		*flags = *flags&^memberBits | MethodFlags(f.Method)
		count++
		if mode&classInfoOnly == 0 {
			member = newResolvedMethod(t, f.Method, w.resolved, w.holder)
			*mem.Field(info, w.bci).Int32() = int32(f.BCI)
		}
		mem.StoreRef(mem.Field(info, w.member), member)
		return true
	})
	return count
}

// frameOf returns the frame that a StackFrameInfo describes.
func frameOf(t *rt.Thread, info layout.Ref) stack.Frame {
	classes := t.VM.Classes
	return stack.Frame{
		Method: classes.MethodAt(*classes.Injected(*t.Field(info, binding.ClassFrameInfoClassOrMemberName).Ref())),
		BCI:    int(*t.Field(info, binding.StackFrameInfoBci).Int32()),
	}
}

func expandFrameInfo(t *rt.Thread, a rt.Args) layout.Value {
	info, m := object{t, a.Ref(0)}, frameOf(t, a.Ref(0)).Method
	info.set(binding.StackFrameInfoName, t.InternName(m.Name))
	if *t.Field(info.ref, binding.StackFrameInfoType).Ref() == 0 {
		info.set(binding.StackFrameInfoType, t.NewName(m.Descriptor))
	}
	return 0
}
