package stack

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/classgen"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
	"github.com/moka/moka/internal/testing/javatest"
)

// The references in the tests' frames. They lead nowhere, since nothing here reads an object.
const (
	outerLocal layout.Ref = layout.HeapStart>>layout.RefShift + iota
	outerOperand
	compiledSlot
	compiledWideSlot
	innerLocal
	lockedObject
)

const (
	frameSize = 48
	sitePC    = 8 // the return address of the compiled method's one call
	callBCI   = 2
)

// A fixture has a class whose methods outer and inner are interpreted. Its method compiled has code, in which
// the method inlined is inlined. No code runs: the tests lay out the frames themselves.
type fixture struct {
	*Walker
	t      *testing.T
	world  *thread.World
	holder *class.Class
	code   *codecache.Code
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t *testing.T) *fixture {
	h, err := heap.New(16 << 20)
	must(t, err)
	t.Cleanup(func() { h.Close() })
	cache, err := codecache.New(h.Mem, 1<<20)
	must(t, err)
	t.Cleanup(func() { cache.Close() })
	stubs, err := cache.AddStubs(make([]byte, 64))
	must(t, err)
	h.Mem.Globals().Stubs[layout.StubReturned] = stubs
	h.Mem.Globals().Stubs[layout.StubDeoptimized] = stubs + 16
	classes := class.NewRegistry(h, javatest.Image(t), flags.Default(), nil)
	must(t, classes.Bootstrap())

	f := &fixture{Walker: &Walker{Mem: h.Mem, Classes: classes, Code: cache}, t: t}
	f.world, err = thread.NewWorld(h.Mem)
	must(t, err)
	t.Cleanup(func() { f.world.Close() })
	f.holder, err = classes.Boot.Define(nil, class.Definition{Bytes: holderClass()})
	must(t, err)
	f.compile()
	return f
}

// holderClass gives each method the parameters (Object, int). Each stands in a call at callBCI with one operand left.
func holderClass() []byte {
	c := classgen.New("Holder", classfile.Java25)
	callee := c.Ref(classfile.TagMethodref, "Holder", "callee", "(Ljava/lang/Object;)V")
	code := classgen.Join(bytecode.Aload0, bytecode.Aload0, bytecode.Invokestatic, callee, bytecode.Athrow)
	for _, name := range []string{"outer", "compiled", "inlined", "inner"} {
		c.Method(classfile.Static, name, "(Ljava/lang/Object;I)V", c.Code(code, nil))
	}
	return c.Bytes()
}

func (f *fixture) method(name string) *class.Method {
	return f.holder.Method(name, "(Ljava/lang/Object;I)V")
}

func (f *fixture) compile() {
	narrow := jit.Location{Where: jit.InFrame, Kind: layout.Reference, At: 8}
	wide := jit.Location{Where: jit.InFrame, Kind: layout.Reference, At: 16, Wide: true}
	var maps jit.Maps
	maps.Add(&jit.Site{PC: sitePC, Refs: []jit.Location{narrow, wide}, Scopes: []jit.Scope{
		{Method: f.method("compiled"), BCI: callBCI, Locals: []jit.Location{narrow}},
		{Method: f.method("inlined"), BCI: callBCI, Locals: []jit.Location{wide}},
	}})
	f.code = &codecache.Code{Method: f.method("compiled"), Level: 4, OSR: jit.NoOSR, FrameSize: frameSize}
	f.code.Maps = maps.Clone()
	must(f.t, f.Code.Add(f.code, make([]byte, 32)))
}

func (f *fixture) newThread() *thread.Thread {
	t, err := f.world.NewThread(64 << 10)
	must(f.t, err)
	f.t.Cleanup(t.Exit)
	return t
}

// baseOf returns where a thread's first call from Go is marked.
func baseOf(t *thread.Thread) layout.Addr { return (t.StackTop - layout.FrameSize) &^ 15 }

// mixedStack returns a thread on which Go has called outer, which has called compiled, which has called inner.
// It also returns the compiled frame's stack pointer.
func (f *fixture) mixedStack() (t *thread.Thread, sp layout.Addr) {
	t = f.newThread()
	MarkCall(t.Block, baseOf(t))
	looksLikeRef := layout.RefValue(lockedObject) // in the int parameter
	locals := []layout.Value{layout.RefValue(outerLocal), looksLikeRef}
	operands := []layout.Value{layout.RefValue(outerOperand)}
	outer := Push(f.Mem, t.Block.Anchor, f.method("outer"), callBCI, locals, operands)

	stubSP := (Below(outer) - 16) &^ 15
	*stubSP.Addr() = layout.Addr(outer)
	*returnAddress(stubSP) = f.Mem.Stub(layout.StubReturned)
	sp = stubSP - frameSize
	*(sp + 8).Ref() = compiledSlot
	*(sp + 16).Addr() = f.Mem.Object(compiledWideSlot)
	*returnAddress(sp) = f.code.Start + sitePC

	locals = []layout.Value{layout.RefValue(innerLocal), looksLikeRef}
	t.Block.Anchor = Push(f.Mem, layout.Anchor(sp)|layout.AnchorCall, f.method("inner"), 0, locals, nil)
	return t, sp
}

func describe(frames []Frame) string {
	var names []string
	for _, frame := range frames {
		names = append(names, fmt.Sprint(frame.Method.Name, "@", frame.BCI))
	}
	return strings.Join(names, " ")
}

// describe names the activations that some frames stand for.
func (f *fixture) describe(frames iter.Seq[Physical]) string {
	var all []Frame
	for p := range frames {
		all = slices.AppendSeq(all, func(yield func(Frame) bool) { f.Activations(p, yield) })
	}
	return describe(all)
}

const mixedFrames = "inner@0 inlined@2 compiled@2 outer@2"

// checkMixed requires the frames of mixedStack, whose references have each moved by a distance.
func (f *fixture) checkMixed(t *thread.Thread, moved layout.Ref) {
	f.t.Helper()
	if got := f.describe(func(yield func(Physical) bool) { f.Physical(t, yield) }); got != mixedFrames {
		f.t.Errorf("the frames are %s, want %s", got, mixedFrames)
	}
	var roots []layout.Ref
	f.VisitRoots(t, func(root *layout.Ref) { roots = append(roots, *root-moved) })
	want := []layout.Ref{innerLocal, compiledSlot, compiledWideSlot, outerLocal, outerOperand}
	if !slices.Equal(roots, want) {
		f.t.Errorf("the roots are %#x, want %#x", roots, want)
	}
}

func TestWalksMixedFrames(t *testing.T) {
	f := newFixture(t)
	self, _ := f.mixedStack()
	f.checkMixed(self, 0)
	var kinds []string
	f.Physical(self, func(p Physical) bool {
		switch {
		case p.Code != nil:
			kinds = append(kinds, "compiled")
		case p.Interpreted() != nil:
			kinds = append(kinds, "interpreted")
		default:
			kinds = append(kinds, "Go")
		}
		return true
	})
	if got := strings.Join(kinds, " "); got != "interpreted compiled interpreted Go" {
		t.Errorf("the physical frames are %s", got)
	}
}

func TestWalkStopsWithinInlinedFrames(t *testing.T) {
	f := newFixture(t)
	self, _ := f.mixedStack()
	var seen []Frame
	wantedAll := f.Walk(self, self.Block.Anchor, 0, func(p Physical) bool {
		return f.Activations(p, func(frame Frame) bool {
			seen = append(seen, frame)
			return frame.Method.Name != "inlined"
		})
	})
	if got := describe(seen); wantedAll || got != "inner@0 inlined@2" {
		t.Errorf("the walk has yielded %s, and reports %v", got, wantedAll)
	}
}

func TestRootsCanBeMoved(t *testing.T) {
	f := newFixture(t)
	self, sp := f.mixedStack()
	f.VisitRoots(self, func(root *layout.Ref) { *root += 100 })
	f.checkMixed(self, 100)
	if wide := *(sp + 16).Addr(); wide != f.Mem.Object(compiledWideSlot+100) {
		t.Errorf("the wide slot holds %#x, which is not the object's address", wide)
	}
}

func TestWalksPastAMarkedFrame(t *testing.T) {
	f := newFixture(t)
	self, sp := f.mixedStack()
	Mark(self, sp, f.code.Start+sitePC)
	if *returnAddress(sp) != f.Mem.Stub(layout.StubDeoptimized) {
		t.Error("the marked frame does not return to the stub")
	}
	f.checkMixed(self, 0)
	Unmark(self, sp)
	if *returnAddress(sp) != f.code.Start+sitePC || len(self.Swapped) != 0 {
		t.Error("the frame has not got its return address back")
	}
}

func TestFindLocal(t *testing.T) {
	f := newFixture(t)
	self, _ := f.mixedStack()
	for name, want := range map[string]layout.Ref{
		"inner": innerLocal, "inlined": compiledWideSlot, "compiled": compiledSlot, "outer": outerLocal, "none": 0,
	} {
		matches := func(m *class.Method) bool { return m.Name == name }
		if got := f.FindLocal(self, self.Block.Anchor, 0, 0, matches); got != want {
			t.Errorf("local 0 of %s is %#x, want %#x", name, got, want)
		}
		if got := f.FindLocal(self, self.Block.Anchor, 0, 1, matches); got != 0 {
			t.Errorf("the int of %s is taken for the reference %#x", name, got)
		}
	}
}
