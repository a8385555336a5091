package cstub

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// A Shape is all that the stub of a JNI method depends on. The stub finds the function in the method's block.
type Shape struct {
	Params               string // a layout.Kind for each, the receiver first
	Result               layout.Kind
	Static, Synchronized bool
}

// JNI generates the stub for the native methods of a shape.
func JNI(target jit.Target, s Shape) ([]byte, error) {
	c, err := newCaller(target, []layout.Kind(s.Params))
	if err != nil {
		return nil, err
	}
	end := c.NewLabel()
	c.checkStack()
	c.storeArguments()
	c.publishFrame()
	if s.Synchronized {
		c.lockReceiver(s.Static, end)
	}
	c.loadEnv(func() {}, end)
	c.Move(emit.I64, at(c.SP, keptLocalTop), at(c.env, envLocalTop))
	c.callJNI(s.Static)
	c.reenterJava(s.Result)
	c.narrowResult(s.Result)
	if s.Result == layout.Reference {
		c.resolveResult()
	}
	c.dropLocals()
	c.Bind(end)
	if s.Synchronized {
		c.UnlockNewest(c.c.kept[0], c.c.kept[1], c.c.kept[2])
	}
	return c.finish()
}

// loadMirrorCell puts in dst the cell of the mirror of the method's class.
func (c *caller) loadMirrorCell(dst, sp emit.Reg) {
	c.Move(emit.I32, emit.R(dst), at(sp, frameAt+frameMethod))
	c.Move(emit.I32, emit.R(dst), emit.Mem(c.Meta(dst, methodClass)))
	c.Move(emit.I32, emit.R(dst), emit.Mem(c.Meta(dst, classMirror)))
}

func (c *caller) lockReceiver(static bool, failed emit.Label) {
	object, locked := c.temp, c.NewLabel()
	if static {
		c.loadMirrorCell(object, c.SP)
		c.Move(emit.I32, emit.R(object), emit.Mem(c.Meta(object, 0)))
	} else {
		c.Move(emit.I32, emit.R(object), at(c.SP, c.slot(0)))
	}
	c.Lock(object, c.c.kept[0], c.c.kept[1], c.Later(func() {
		c.CallGo(layout.HelperLockNative)
		c.Branch(emit.IsZero(c.Exception()), locked)
		c.Jump(failed)
	}))
	c.Bind(locked)
}

// callJNI calls the method's function outside the Java state, with the Env, any class, and the arguments.
func (c *caller) callJNI(static bool) {
	free := places{ints: c.c.IntArgs}
	envPlace := free.next(layout.Long)
	var classPlace Place
	if static {
		classPlace = free.next(layout.Reference)
	}
	to := make([]Place, len(c.params))
	for i, k := range c.params {
		to[i] = free.next(k)
	}

	c.switchToC(free.stack)
	c.load(envPlace.Reg, emit.R(c.env))
	if static {
		c.loadMirrorCell(classPlace.Reg, c.javaSP)
		c.Lea(emit.I64, classPlace.Reg, c.Meta(classPlace.Reg, 0))
	}
	for i, k := range c.params {
		if k == layout.Reference {
			c.pass(to[i], func(dst emit.Reg) { c.referTo(dst, c.argument(i)) })
		} else {
			c.passArgument(to[i], i)
		}
	}
	c.Move(emit.I32, emit.R(c.temp), at(c.javaSP, frameAt+frameMethod))
	c.leaveJava(c.Thread)
	c.LeaveVectors()
	c.CallTo(emit.Mem(c.Meta(c.temp, methodCFunction)))
	c.switchToJava()
}

// referTo puts in dst the jobject for the reference in a slot: its address, or zero for null.
func (c *caller) referTo(dst emit.Reg, slot emit.Operand) {
	done := c.NewLabel()
	c.Move(emit.I32, emit.R(dst), slot)
	c.Branch(emit.IsZero(emit.R(dst)), done)
	c.Lea(emit.I64, dst, slot.Addr())
	c.Bind(done)
}

// resolveResult turns the jobject that C has returned into a reference. With an exception pending, it may be anything.
func (c *caller) resolveResult() {
	const r = emit.IntResult
	done := c.NewLabel()
	c.Branch(emit.IsZero(c.Exception()).Not(), done)
	c.Branch(isNull(emit.R(r)), done)
	c.Move(emit.I32, emit.R(r), at(r, 0))
	c.Bind(done)
}

// LocalsAtEntry returns where the local references ended when the JNI method of a frame was called.
func LocalsAtEntry(frame layout.Addr) layout.Addr { return *(frame - frameAt + keptLocalTop).Addr() }

// dropLocals frees the local references that the call has made. It may have deleted older ones, which stay so.
func (c *caller) dropLocals() {
	done := c.NewLabel()
	c.load(c.temp, at(c.SP, keptLocalTop))
	c.Branch(emit.If(emit.I64, emit.R(c.temp), emit.AboveEqual, at(c.env, envLocalTop)), done)
	c.store(at(c.env, envLocalTop), c.temp)
	c.Bind(done)
}
