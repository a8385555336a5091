package jni

import (
	"github.com/moka/moka/internal/compile/cstub"
	"github.com/moka/moka/internal/jdk/natives/ccall"
	"github.com/moka/moka/internal/platform/libc"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// A call is one of a function of JNIEnv's. Its arguments are numbered as C has them, so the JNIEnv is 0.
type call struct {
	*ccall.Env
	jni   *Library
	frame *layout.CFrame
}

// The results of the functions that return a status.
const (
	ok     = layout.Value(cstub.OK)
	failed = layout.Value(cstub.Failed & (1<<32 - 1))
)

func (l *Library) serve(e *ccall.Env, frame *layout.CFrame) {
	l.start() // a library of the foreign function API's may have found the VM by itself
	f, c := &(*l.functions)[frame.Function], call{e, l, frame}
	if f.check != nil {
		frame.SetResult(c.runChecked(f))
	} else {
		frame.SetResult(c.run(f))
	}
}

func (c call) run(f *function) layout.Value {
	if !c.Failed() || f.seesException {
		return f.body(c)
	}
	pending := c.Handle(c.Catch())
	result := f.body(c)
	if !c.Failed() {
		c.ThrowObject(pending.Ref())
	}
	return result
}

func (c call) int(i int) int32           { return c.frame.Ints[i].Int() }
func (c call) address(i int) layout.Addr { return layout.Addr(c.frame.Ints[i]) }
func (c call) text(i int) string         { return libc.String(c.address(i)) }

// object returns the present reference to the object that a jobject refers to.
func (c call) object(i int) layout.Ref { return ccall.Resolve(c.address(i)) }

func (c call) class(i int) *class.Class   { return c.VM.Classes.Mirrored(c.object(i)) }
func (c call) method(i int) *class.Method { return c.VM.Classes.MethodAt(layout.Offset(c.address(i))) }

// value returns an argument of any kind, which is the function's last.
func (c call) value(i int, k layout.Kind) layout.Value {
	switch {
	case k.IsFloat():
		return c.frame.Floats[0]
	case k == layout.Reference:
		return layout.RefValue(c.object(i))
	}
	return c.frame.Ints[i]
}

// local returns an object as a function's result: a new local reference, or NULL if the function has thrown.
func (c call) local(object layout.Ref) layout.Value {
	if c.Failed() {
		return 0
	}
	return layout.Value(c.NewLocal(object))
}

// made is local for an object that Go has allocated, perhaps past the heap's limit.
func (c call) made(object layout.Ref) layout.Value {
	kept := c.Handle(object)
	c.Mutator.Settle()
	return c.local(kept.Ref())
}

// result returns a value of any kind as a function's result.
func (c call) result(v layout.Value, k layout.Kind) layout.Value {
	if k == layout.Reference {
		return c.local(v.Ref())
	}
	return v
}

// sayIfCopy answers an argument isCopy, which may be NULL.
func (c call) sayIfCopy(i int, isCopy bool) {
	if at := c.address(i); at != 0 {
		*at.Uint8() = uint8(layout.BoolValue(isCopy))
	}
}
