// Package reflection holds the native methods through which a program looks at classes and stacks.
//
// A native method here first loads every class that it needs, which may move objects, and only then
// builds its result, which moves none.
package reflection

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

const (
	illegalArgument = "java/lang/IllegalArgumentException"
	typeMismatch    = "argument type mismatch"
)

type library struct{ walks walkTable }

// New returns the natives of java.lang.Class, java.lang.reflect, jdk.internal.reflect and StackWalker.
func New(*rt.VM) rt.Library { return new(library) }

func (l *library) Native(t *rt.Thread, m *class.Method) rt.Native {
	switch m.Class.Name {
	case "java/lang/Class":
		return classNative(m.Name)
	case "java/lang/reflect/Array":
		return arrayNative(m)
	case "jdk/internal/reflect/ConstantPool":
		return poolNative(m.Name)
	}
	switch m.Class.Name + "." + m.Name {
	case "java/lang/reflect/Executable.getParameters0":
		return getParameters
	case "java/lang/reflect/Executable.getTypeAnnotationBytes0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			m := MethodOf(t, a.Ref(0))
			return layout.RefValue(attributeBytes(t, m.Class, m.Member().Attributes(), typeAnnotations))
		}
	case "java/lang/reflect/Field.getTypeAnnotationBytes0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			f := FieldOf(t, a.Ref(0))
			return layout.RefValue(attributeBytes(t, f.Class, f.Member().Attributes(), typeAnnotations))
		}
	case "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor.invoke0":
		return invoke
	case "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor.newInstance0":
		return newInstance
	case "jdk/internal/reflect/Reflection.getCallerClass":
		return getCallerClass
	case "jdk/internal/reflect/Reflection.getClassAccessFlags":
		return rt.OnClass(0, rawAccessFlags)
	case "jdk/internal/reflect/Reflection.areNestMates":
		return rt.OnClass(0, func(t *rt.Thread, c *class.Class, a rt.Args) layout.Value {
			mates, err := c.IsNestmate(t, t.VM.Classes.Mirrored(a.Ref(1)))
			t.Fail(err)
			return layout.BoolValue(mates)
		})
	case "java/io/ObjectStreamClass.initNative":
		return rt.Nothing
	case "java/io/ObjectStreamClass.hasStaticInitializer":
		return rt.OnClass(0, func(t *rt.Thread, c *class.Class, _ rt.Args) layout.Value {
			return layout.BoolValue(t.Initialize(c) && c.Method("<clinit>", "()V") != nil)
		})
	case "java/lang/StackStreamFactory.checkStackWalkModes":
		return checkWalkModes
	case "java/lang/StackStreamFactory$AbstractStackWalker.callStackWalk":
		return l.walks.start
	case "java/lang/StackStreamFactory$AbstractStackWalker.fetchStackFrames":
		return l.walks.fetch
	case "java/lang/StackStreamFactory$AbstractStackWalker.setContinuation":
		return l.walks.goOn
	case "java/lang/StackFrameInfo.expandStackFrameInfo":
		return expandFrameInfo
	case "java/lang/StackTraceElement.initStackTraceElement":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.SetStackTraceElement(a.Ref(0), frameOf(t, a.Ref(1)))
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

func (o object) set(name string, value layout.Ref) { o.t.Mem.StoreRef(o.t.Field(o.ref, name), value) }
func (o object) setInt(name string, value int)     { *o.t.Field(o.ref, name).Int32() = int32(value) }

// initialized returns an initialised boot class, or nil if an exception is pending.
func initialized(t *rt.Thread, name string) *class.Class {
	if c := t.BootClass(name); !t.Failed() && t.Initialize(c) {
		return c
	}
	return nil
}
