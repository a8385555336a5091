package deopt

import (
	"fmt"
	"slices"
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
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
	"github.com/moka/moka/internal/testing/javatest"
)

// Each method of the class Subject has four locals, and this bytecode:
//
//	0  invokestatic callee()R
//	3  iconst_0
//	4  pop
//	5  aconst_null
//	6  athrow
//
// The method is named after the descriptor R of that call's result. No code runs: the tests fill in the frames.
const (
	callBCI      = 0
	afterCallBCI = 3
	popBCI       = 4
	maxLocals    = 4
	frameSize    = 64
)

const (
	callsVoid   = "V"
	callsInt    = "I"
	callsLong   = "J"
	callsDouble = "D"
)

// A fixture is a thread whose newest frame is compiled, and stopped with its registers saved.
type fixture struct {
	t       *testing.T
	heap    *heap.Heap
	mem     layout.Memory
	classes *class.Registry
	world   *thread.World
	thread  *thread.Thread
	subject *class.Class
	frame   stack.Physical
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
	f := &fixture{t: t, heap: h, mem: h.Mem, classes: class.NewRegistry(h, javatest.Image(t), flags.Default(), nil)}
	must(t, f.classes.Bootstrap())
	f.subject = f.define(subjectClass("Subject", maxLocals))
	f.world, err = thread.NewWorld(h.Mem)
	must(t, err)
	t.Cleanup(func() { f.world.Close() })
	f.thread = f.newThread()

	sp := f.thread.StackTop - 2*frameSize
	code := &codecache.Code{Method: f.method(callsVoid), Level: 4, FrameSize: frameSize}
	f.frame = stack.Physical{Anchor: layout.Anchor(sp) | layout.AnchorSaved, Code: code}
	f.thread.Block.Anchor = f.frame.Anchor
	return f
}

func subjectClass(name string, slots uint16) *classgen.Class {
	c := classgen.New(name, classfile.Java25)
	c.Slots = slots
	c.Field(0, "next", "Ljava/lang/Object;")
	c.Field(0, "small", "B")
	c.Field(0, "large", "J")
	for _, result := range []string{callsVoid, callsInt, callsLong, callsDouble} {
		callee := c.Ref(classfile.TagMethodref, name, "callee", "()"+result)
		code := classgen.Join(bytecode.Invokestatic, callee,
			bytecode.Iconst0, bytecode.Pop, bytecode.AconstNull, bytecode.Athrow)
		c.Method(classfile.Static, result, "()V", c.Code(code, nil))
	}
	return c
}

func (f *fixture) define(c *classgen.Class) *class.Class {
	defined, err := f.classes.Boot.Define(nil, class.Definition{Bytes: c.Bytes()})
	must(f.t, err)
	return defined
}

func (f *fixture) load(name string) *class.Class {
	c, err := f.classes.Boot.Load(inertContext{}, name)
	must(f.t, err)
	return c
}

// inertContext loads and initialises the JDK's classes without running their code.
type inertContext struct{ class.Context }

func (inertContext) SetConstantFields(*class.Class)    {}
func (inertContext) RunInitializer(*class.Class) error { return nil }
func (inertContext) Linking(*class.Class)              {}

func (f *fixture) newThread() *thread.Thread {
	t, err := f.world.NewThread(64 << 10)
	must(f.t, err)
	t.Enter()
	f.t.Cleanup(t.Exit)
	return t
}

func (f *fixture) method(name string) *class.Method { return f.subject.Method(name, "()V") }

func (f *fixture) NewObject(c *class.Class) layout.Ref { return f.allocate(c, uint64(c.Block.Size)) }

func (f *fixture) NewArray(c *class.Class, length int) layout.Ref {
	array := f.allocate(c, c.Block.ArraySize(length))
	*f.mem.Field(array, layout.LengthOffset).Int32() = int32(length)
	return array
}

func (f *fixture) allocate(c *class.Class, size uint64) layout.Ref {
	object := f.heap.AllocateOld(size)
	*f.mem.Field(object, layout.ClassOffset).Offset() = c.Offset
	return object
}

// inFrame puts a value in the compiled frame, and returns its location. So do the next two, elsewhere.
func (f *fixture) inFrame(offset int64, kind layout.Kind, bits layout.Value) jit.Location {
	*(f.frame.Anchor.Addr() + layout.Addr(offset)).Value() = bits
	return jit.Location{Where: jit.InFrame, Kind: kind, At: offset}
}

func (f *fixture) inRegister(number int64, kind layout.Kind, bits layout.Value) jit.Location {
	registers := f.frame.Anchor.SavedRegs()
	if kind.IsFloat() {
		registers.Float[number] = bits
		number += int64(jit.FirstFloatReg)
	} else {
		registers.Int[number] = bits
	}
	return jit.Location{Where: jit.InRegister, Kind: kind, At: number}
}

func (f *fixture) inCell(object layout.Ref) jit.Location {
	return jit.Location{Where: jit.InCell, Kind: layout.Reference, At: int64(f.heap.Cells.New(object))}
}

func immediate(kind layout.Kind, bits int64) jit.Location {
	return jit.Location{Where: jit.Immediate, Kind: kind, At: bits}
}

func virtual(index int64) jit.Location {
	return jit.Location{Where: jit.Removed, Kind: layout.Reference, At: index}
}

// scope returns one that is about to run the call.
func (f *fixture) scope(locals ...jit.Location) []jit.Scope {
	return []jit.Scope{{Method: f.method(callsVoid), BCI: callBCI, Locals: locals}}
}

// An activation is what an interpreter frame holds.
type activation struct {
	method   string
	bci      int
	locals   [maxLocals]layout.Value
	operands []layout.Value
}

// rebuild deoptimizes the frame at a site, which first goes through its encoding. It returns the new
// frames, the outermost first.
func (f *fixture) rebuild(site jit.Site) (frames []activation) {
	var encoded jit.Maps
	encoded.Add(&site)
	found, _ := encoded.Find(site.PC)
	Rebuild(f.thread, f.frame, found.Decode(), f)

	for anchor := f.thread.Block.Anchor; anchor != f.frame.Caller(); anchor = anchor.Addr().Frame().Caller {
		if anchor.Kind() != layout.AnchorInterpreted {
			f.t.Fatal("the new frames do not lead to the old one's caller")
		}
		frames = slices.Insert(frames, 0, f.read(anchor.Addr()))
	}
	return frames
}

func (f *fixture) read(at layout.Addr) activation {
	frame := at.Frame()
	a := activation{method: f.classes.MethodAt(frame.Method).Name, bci: stack.BCI(f.mem, frame)}
	for i := range a.locals {
		a.locals[i] = *(frame.Locals - layout.Addr(slotSize*i)).Value()
	}
	for slot := at - slotSize; slot >= frame.SP; slot -= slotSize {
		a.operands = append(a.operands, *slot.Value())
	}
	return a
}

func (f *fixture) wantFrames(got []activation, want ...activation) {
	f.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.t.Errorf("the frames are\n%+v, want\n%+v", got, want)
	}
}
