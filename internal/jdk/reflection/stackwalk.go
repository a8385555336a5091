package reflection

import (
	"slices"
	"sync"

	"github.com/moka/moka/internal/class"
	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/internal/rt"
	"github.com/moka/moka/internal/stack"
)

func getCallerClass(t *rt.Thread, _ rt.Args) layout.Value {
	const own = 2 // this method's frame, and that of the method which asks
	depth := 0
	for f := range t.Frames {
		if depth++; depth > own && !f.Method.IsReflective() {
			return f.Method.Class.MirrorValue()
		}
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
	o := object{t, t.NewObject(t.BootClass("java/lang/invoke/ResolvedMethodName"))}
	o.set("vmholder", m.Class.Mirror())
	*t.VM.Classes.Injected(o.ref) = m.Offset
	return o.ref
}

// The mode bits of a walk.
const (
	classInfoOnly    = 0x2
	showHiddenFrames = 0x20
	fillLiveFrames   = 0x100
)

func checkWalkModes(t *rt.Thread, _ rt.Args) layout.Value {
	mode := func(name string) int32 { return *t.Static("java/lang/StackStreamFactory", name).Int32() }
	return layout.BoolValue(mode("CLASS_INFO_ONLY") == classInfoOnly && mode("SHOW_HIDDEN_FRAMES") == showHiddenFrames &&
		mode("FILL_LIVE_STACK_FRAMES") == fillLiveFrames)
}

// A walkTable holds the frames that each running StackWalker has not fetched yet, by its anchor.
type walkTable struct {
	mu     sync.Mutex
	last   int64
	frames map[int64]*[]stack.Frame
}

const abstractWalker = "java/lang/StackStreamFactory$AbstractStackWalker"

func isWalker(c *class.Class) bool {
	return c.Name == "java/lang/StackWalker" || c.Name == abstractWalker || c.Super != nil && c.Super.Name == abstractWalker
}

// start is callStackWalk(mode, skip, scope, continuation, bufferSize, startIndex, buffer).
func (w *walkTable) start(t *rt.Thread, a rt.Args) layout.Value {
	mode, skip, start := a.Int(1), a.Int(2), a.Int(6)
	if mode&fillLiveFrames != 0 {
		return t.Throw("java/lang/UnsupportedOperationException", "moka does not show the locals and operands of a frame")
	}
	var frames []stack.Frame
	if continuation := a.Ref(4); continuation != 0 {
		frames, _, _ = t.FrozenFrames(continuation)
	} else {
		frames = slices.Collect(t.FramesWithin(a.Ref(3)))
	}
	for len(frames) > 0 && isWalker(frames[0].Method.Class) {
		frames = frames[1:]
	}
	frames = frames[min(int(skip), len(frames)):]
	count := fill(t, &frames, mode, a.Ref(7), start, a.Int(5))

	w.mu.Lock()
	if w.last++; w.frames == nil {
		w.frames = map[int64]*[]stack.Frame{}
	}
	anchor := w.last
	w.frames[anchor] = &frames
	w.mu.Unlock()
	defer func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.frames, anchor)
	}()
	return t.CallMethod(abstractWalker, "doStackWalk", "(JIIII)Ljava/lang/Object;", a.Value(0), layout.LongValue(anchor),
		layout.IntValue(skip), layout.IntValue(count), layout.IntValue(start), layout.IntValue(start+count))
}

// fetch is fetchStackFrames(mode, anchor, lastCount, bufferSize, startIndex, buffer).
func (w *walkTable) fetch(t *rt.Thread, a rt.Args) layout.Value {
	if frames := w.unfetched(t, a.Long(2)); frames != nil {
		return layout.IntValue(fill(t, frames, a.Int(1), a.Ref(6), a.Int(5), a.Int(4)))
	}
	return 0
}

// goOn is setContinuation(anchor, buffer, continuation), by which a walk passes on to an outer continuation.
func (w *walkTable) goOn(t *rt.Thread, a rt.Args) layout.Value {
	if frames := w.unfetched(t, a.Long(1)); frames != nil {
		*frames, _, _ = t.FrozenFrames(a.Ref(3))
	}
	return 0
}

// unfetched returns the frames of a walk, or throws and returns nil.
func (w *walkTable) unfetched(t *rt.Thread, anchor int64) *[]stack.Frame {
	w.mu.Lock()
	frames := w.frames[anchor]
	w.mu.Unlock()
	if frames == nil {
		t.Throw("java/lang/InternalError", "doStackWalk: corrupted buffers")
	}
	return frames
}

// fill moves frames into the ClassFrameInfo objects from start to end of a buffer, and returns how many.
func fill(t *rt.Thread, frames *[]stack.Frame, mode int32, buffer layout.Ref, start, end int32) (count int32) {
	for ; len(*frames) > 0 && start+count < end; *frames = (*frames)[1:] {
		f := (*frames)[0]
		if mode&showHiddenFrames == 0 && f.Method.Hints().Has(class.Hidden) {
			continue
		}
		const memberBits = 0xFFFFFF // the walker keeps its own flags above these
		info := object{t, t.Mem.Refs(buffer)[start+count]}
		flags := t.Field(info.ref, "flags").Int32()
		*flags = *flags&^memberBits | MethodFlags(f.Method)
		if count++; mode&classInfoOnly != 0 {
			info.set("classOrMemberName", f.Method.Class.Mirror())
		} else {
			info.set("classOrMemberName", NewResolvedMethod(t, f.Method))
			info.setInt("bci", f.BCI)
		}
	}
	return count
}

// frameOf returns the frame that a StackFrameInfo describes.
func frameOf(t *rt.Thread, info layout.Ref) stack.Frame {
	classes := t.VM.Classes
	return stack.Frame{
		Method: classes.MethodAt(*classes.Injected(*t.Field(info, "classOrMemberName").Ref())),
		BCI:    int(*t.Field(info, "bci").Int32()),
	}
}

func expandFrameInfo(t *rt.Thread, a rt.Args) layout.Value {
	info, m := object{t, a.Ref(0)}, frameOf(t, a.Ref(0)).Method
	info.set("name", t.InternName(m.Name))
	if *t.Field(info.ref, "type").Ref() == 0 {
		info.set("type", t.NewName(m.Descriptor))
	}
	return 0
}
