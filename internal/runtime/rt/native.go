package rt

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
)

// Native is the body of a native method. It runs in the Java state, and must leave it, by Blocking, to wait
// for anything.
type Native func(t *Thread, a Args) layout.Value

// Library is a set of native methods of one VM. If it is an io.Closer, it is closed with the VM.
type Library interface {
	// Native returns the body of m, whose symbol is method, or nil. It is asked once, when m is first called,
	// so it may look up the fields that the body needs. It must not run Java code.
	Native(t *Thread, method binding.Method, m *class.Method) Native
}

// First returns the first body that one of the finders has for a method, or nil.
func First(method binding.Method, finders ...func(binding.Method) Native) Native {
	for _, find := range finders {
		if body := find(method); body != nil {
			return body
		}
	}
	return nil
}

// Nothing is the body of a native method for which this VM has nothing to do.
func Nothing(*Thread, Args) layout.Value { return 0 }

// OnClass adapts a native method whose argument i is a java.lang.Class, which must not be null.
func OnClass(i int, body func(*Thread, *class.Class, Args) layout.Value) Native {
	return func(t *Thread, a Args) layout.Value {
		if a.Ref(i) == 0 {
			return t.ThrowNullPointer()
		}
		return body(t, t.VM.Classes.Mirrored(a.Ref(i)), a)
	}
}

// Args are the arguments of a native method, by position: the receiver is 0, and a long takes one.
// They lie in the method's frame, so a reference is current whenever it is read.
type Args layout.Addr

// Rest returns the arguments after the first.
func (a Args) Rest() Args { return a - 8 }

func (a Args) Value(i int) layout.Value { return *(layout.Addr(a) - layout.Addr(8*i)).Value() }
func (a Args) Ref(i int) layout.Ref     { return a.Value(i).Ref() }
func (a Args) Bool(i int) bool          { return a.Value(i).Bool() }
func (a Args) Int(i int) int32          { return a.Value(i).Int() }
func (a Args) Long(i int) int64         { return a.Value(i).Long() }
func (a Args) Float(i int) float32      { return a.Value(i).Float() }
func (a Args) Double(i int) float64     { return a.Value(i).Double() }

// nativeTable holds the bound natives by the number in their method block.
type nativeTable struct {
	mu    sync.Mutex
	bound atomic.Pointer[[]boundNative]
}

// boundNative has at hand all that a call from compiled code needs.
type boundNative struct {
	body   Native
	method *class.Method
	plain  bool // it is not synchronized, and compiled code passes every argument in an integer register
}

// FindNative returns the body that the VM's libraries have for m, or nil.
func (t *Thread) FindNative(m *class.Method) Native {
	method := m.Binding(binding.Native)
	switch method {
	case binding.None:
		return nil
	case binding.Nothing:
		return Nothing
	}
	for _, library := range t.VM.Libraries {
		if body := library.Native(t, method, m); body != nil {
			return body
		}
	}
	return nil
}

// Bind makes body the implementation of the native method m.
func (vm *VM) Bind(m *class.Method, body Native) {
	table, params := &vm.natives, vm.Signature(m).Params()
	table.mu.Lock()
	defer table.mu.Unlock()
	plain := !m.IsSynchronized() && len(params) <= layout.IntArgRegs && !slices.ContainsFunc(params, layout.Kind.IsFloat)
	bound := append(table.all(), boundNative{body, m, plain})
	table.bound.Store(&bound)
	atomic.StoreUint32(&m.Block().Native, uint32(len(bound)))
}

func (table *nativeTable) all() []boundNative {
	if bound := table.bound.Load(); bound != nil {
		return *bound
	}
	return nil
}

// of returns what is bound to the native method of a block, or nil.
func (table *nativeTable) of(block *layout.Method) *boundNative {
	if number := atomic.LoadUint32(&block.Native); number != 0 {
		return &table.all()[number-1]
	}
	return nil
}

// bindNative finds the body of m, or throws UnsatisfiedLinkError. A method that calls C has no body.
func (t *Thread) bindNative(m *class.Method) Native {
	body := t.FindNative(m)
	if class.PolymorphicKind(m.Class.Name, m.Name) != class.NotPolymorphic {
		subject := "MethodHandle." + m.Name
		if m.Class.Name == binding.VarHandle {
			subject = "VarHandle access mode methods"
		}
		t.Throw(binding.UnsupportedOperationException, subject+" cannot be invoked reflectively")
		return nil
	}
	switch {
	case body != nil:
		t.VM.Bind(m, body)
	case !t.VM.C.Link(t, m) && !t.Failed():
		t.Throw(binding.UnsatisfiedLinkError, "'"+classfile.SourceMethod(m.Class.Name, m.Name, m.Descriptor)+"'")
	}
	return body
}

// PushNative makes the frame of a native method, whose count arguments are at locals and below, the newest.
func (t *Thread) PushNative(m *class.Method, locals layout.Addr, count int) {
	pushNative(t.Block, m.Offset, locals, count)
}

func pushNative(b *layout.Thread, method layout.Offset, locals layout.Addr, count int) {
	at := locals + 8 - layout.Addr(8*count) - layout.FrameSize
	f := at.Frame()
	f.Caller = b.Anchor
	f.Locals = locals
	f.PC = 0
	f.SP = at
	f.Method = method
	b.Anchor = layout.Anchor(at) | layout.AnchorInterpreted
}

// RunNative runs the native method m, whose frame is the newest, and pops the frame.
func (t *Thread) RunNative(m *class.Method) layout.Value {
	if t.VM.Tracer != nil {
		t.VM.Tracer.CallingNative(m)
	}
	if m.Block().CallsC {
		return t.callThroughStub(m)
	}
	if bound := t.VM.natives.of(m.Block()); bound != nil {
		return t.runNative(m, bound.body)
	}
	body := t.bindNative(m)
	if body == nil && !t.Failed() {
		return t.callThroughStub(m)
	}
	return t.runNative(m, body)
}

// callThroughStub is RunNative for a method that calls C. Its stub makes a frame of its own.
func (t *Thread) callThroughStub(m *class.Method) layout.Value {
	frame := t.Block.Anchor.Addr().Frame()
	args := make([]layout.Value, len(t.VM.Signature(m).Params()))
	for i := range args {
		args[i] = Args(frame.Locals).Value(i)
	}
	t.Block.Anchor = frame.Caller
	return t.Call(m, args...)
}

// runNative has no body if an exception is pending.
func (t *Thread) runNative(m *class.Method, body Native) (result layout.Value) {
	frame := t.Block.Anchor.Addr().Frame()
	t.Mutator.CatchUp()
	if !t.Failed() {
		mark := t.HandleMark()
		if m.IsSynchronized() {
			t.LockMethod(m, frame)
			if !t.Failed() {
				result = body(t, Args(frame.Locals))
			}
			t.UnlockTop()
		} else {
			result = body(t, Args(frame.Locals))
		}
		t.ReleaseHandles(mark)
		if t.mustFinishNative(t.Block) {
			result = t.finishNative(m, result)
		}
	}
	t.Block.Anchor = frame.Caller
	return result
}

// LockMethod enters the monitor of a synchronized method whose frame is the newest.
func (t *Thread) LockMethod(m *class.Method, frame *layout.Frame) {
	object := frame.Locals.Value().Ref()
	if m.IsStatic() {
		object = m.Class.Mirror()
	}
	if !t.EnterMonitor(object) {
		t.fakeLock()
	}
}

// nativeFromCompiled runs the native method that StubNative has been called for.
func (t *Thread) nativeFromCompiled() layout.Value {
	b := t.Block
	m, locals := t.VM.Classes.MethodAt(b.Callee), stack.Below(b.Anchor)-8
	params, regs := t.VM.Signature(m).Params(), ArgumentCursor{Block: b}
	for i, k := range params {
		*(locals - layout.Addr(8*i)).Value() = *regs.Next(k)
	}
	t.PushNative(m, locals, len(params))
	return t.RunNative(m)
}

// ArgumentCursor steps through the places of a compiled call's arguments in a thread block.
type ArgumentCursor struct {
	Block                *layout.Thread
	ints, floats, spills int
}

// Next returns the place of the next argument, which is of kind k.
func (c *ArgumentCursor) Next(k layout.Kind) *layout.Value {
	switch {
	case k.IsFloat() && c.floats < layout.FloatArgRegs:
		c.floats++
		return &c.Block.FloatArgs[c.floats-1]
	case !k.IsFloat() && c.ints < layout.IntArgRegs:
		c.ints++
		return &c.Block.IntArgs[c.ints-1]
	}
	c.spills++
	return &c.Block.Spill[c.spills-1]
}
