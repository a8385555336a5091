// Package reflection holds the native methods through which a program looks at classes and stacks.
//
// A native method here first loads every class that it needs, which may move objects, and only then
// builds its result, which moves none.
package reflection

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

const (
	typeMismatch = "argument type mismatch"
)

type library struct{ walks walkTable }

// New returns the natives of java.lang.Class, java.lang.reflect, jdk.internal.reflect and StackWalker.
func New(*rt.VM) rt.Library { return new(library) }

func (l *library) Native(t *rt.Thread, method binding.Method, m *class.Method) rt.Native {
	if body := rt.First(method, classNative, poolNative); body != nil {
		return body
	}
	if body := arrayNative(method, m); body != nil {
		return body
	}
	switch method {
	case binding.ExecutableGetParameters:
		return getParameters
	case binding.ExecutableGetTypeAnnotationBytes:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			m := MethodOf(t, a.Ref(0))
			return layout.RefValue(attributeBytes(t, m.Class, m.Member().Attributes(), typeAnnotations))
		}
	case binding.ReflectFieldGetTypeAnnotationBytes:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			f := FieldOf(t, a.Ref(0))
			return layout.RefValue(attributeBytes(t, f.Class, f.Member().Attributes(), typeAnnotations))
		}
	case binding.ReflectInvoke:
		return invoke
	case binding.ReflectNewInstance:
		return newInstance
	case binding.ReflectionGetCallerClass:
		return getCallerClass
	case binding.ReflectionGetClassAccessFlags:
		return rt.OnClass(0, rawAccessFlags)
	case binding.ReflectionAreNestMates:
		return rt.OnClass(0, func(t *rt.Thread, c *class.Class, a rt.Args) layout.Value {
			mates, err := c.IsNestmate(t, t.VM.Classes.Mirrored(a.Ref(1)))
			t.Fail(err)
			return layout.BoolValue(mates)
		})
	case binding.ObjectStreamClassHasStaticInitializer:
		return rt.OnClass(0, func(t *rt.Thread, c *class.Class, _ rt.Args) layout.Value {
			return layout.BoolValue(t.Initialize(c) && c.Method("<clinit>", "()V") != nil)
		})
	case binding.StackStreamFactoryCheckStackWalkModes:
		return checkWalkModes
	case binding.AbstractStackWalkerCallStackWalk:
		return l.walks.start
	case binding.AbstractStackWalkerFetchStackFrames:
		return l.walks.fetch
	case binding.AbstractStackWalkerSetContinuation:
		return l.walks.goOn
	case binding.StackFrameInfoExpand:
		return expandFrameInfo
	case binding.InitStackTraceElement:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Traces.FillElement(a.Ref(0), frameOf(t, a.Ref(1)))
			return 0
		}
	}
	return nil
}

// mirrorOrFail returns the outcome of loading a class from a native method.
func mirrorOrFail(t *rt.Thread, c *class.Class, err error) layout.Value {
	if err != nil {
		return t.Fail(err)
	}
	return c.MirrorValue()
}

func mirrors(t *rt.Thread, classes []*class.Class) layout.Ref {
	array := t.NewArray(t.VM.Classes.Class.ArrayClass(), len(classes))
	for i, c := range classes {
		t.SetElement(array, i, c.Mirror())
	}
	return array
}

// optionalName returns a Java string for text in modified UTF-8, or null if that is empty.
func optionalName(t *rt.Thread, text string) layout.Ref {
	if text == "" {
		return 0
	}
	return t.NewName(text)
}

// An object is an instance of one of the JDK's classes whose fields are being set by name.
type object struct {
	t   *rt.Thread
	ref layout.Ref
}

func (o object) set(f binding.Field, value layout.Ref) { o.t.Mem.StoreRef(o.t.Field(o.ref, f), value) }
func (o object) setInt(f binding.Field, value int)     { *o.t.Field(o.ref, f).Int32() = int32(value) }

// initialized returns an initialised boot class, or nil if an exception is pending.
func initialized(t *rt.Thread, name string) *class.Class {
	if c := t.BootClass(name); !t.Failed() && t.Initialize(c) {
		return c
	}
	return nil
}
