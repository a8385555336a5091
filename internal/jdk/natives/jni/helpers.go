package jni

import (
	"fmt"
	"path"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// The helpers are the functions of libjava.so that take a JNIEnv, and that the JDK's optional libraries use.
// They follow JNI's own functions in the table, and the stand-in for that library exports them.

// firstHelper is the length of JNINativeInterface.
const firstHelper = 236

func (t *functionTable) addHelpers() {
	t.add("JNU_ThrowByName", func(c call) layout.Value { return c.throwByName(c.text(1), c.address(2)) })
	for _, thrown := range [...]string{
		binding.ArrayIndexOutOfBoundsException, binding.IllegalArgumentException, binding.InternalError,
		binding.IOException, binding.NullPointerException, binding.OutOfMemoryError,
	} {
		t.add("JNU_Throw"+path.Base(thrown), func(c call) layout.Value { return c.throwByName(thrown, c.address(1)) })
	}
	t.add("JNU_ThrowByNameWithLastError", func(c call) layout.Value { return c.throwLastError(c.text(1), 2) })
	t.add("JNU_ThrowIOExceptionWithLastError", func(c call) layout.Value {
		return c.throwLastError(binding.IOException, 1)
	})
	t.add("JNU_ThrowByNameWithMessageAndLastError", throwWithMessageAndLastError)

	t.add("JNU_NewStringPlatform", newPlatformString)
	t.add("JNU_GetStringPlatformChars", getPlatformChars)
	t.add("GetStringPlatformChars", getPlatformChars)
	t.add("JNU_ReleaseStringPlatformChars", releaseCopy)

	t.add("JNU_NewObjectByName", newObjectByName)
	t.add("JNU_IsInstanceOfByName", isInstanceOfByName)
	t.add("JNU_CallMethodByName", tellingFailure(callMethodByName))
	t.add("JNU_CallStaticMethodByName", tellingFailure(callStaticMethodByName))
	t.add("JNU_GetStaticFieldByName", tellingFailure(getStaticFieldByName))
	t.add("JNU_SetFieldByName", tellingFailure(setFieldByName))
}

// helpers returns their numbers by name.
func (t functionTable) helpers() map[string]layout.CFunction {
	numbers := map[string]layout.CFunction{}
	for i := firstHelper; i < len(t); i++ {
		numbers[t[i].name] = layout.CFunction(i)
	}
	return numbers
}

func (c call) throwByName(name string, message layout.Addr) layout.Value {
	if thrown := c.loadClass(name); thrown != nil {
		c.throwWith(thrown, message)
	}
	return 0
}

func (c call) throwTextByName(name, message string) layout.Value {
	c.jni.withString(c.Env, message, func(at layout.Addr) { c.throwByName(name, at) })
	return 0
}

// lastError returns C's errno.
func (c call) lastError() errno.Number { return errno.Number(*c.Addr().Env().Errno.Int32()) }

// throwLastError takes the message from errno or, if that is zero, from argument i.
func (c call) throwLastError(name string, i int) layout.Value {
	if number := c.lastError(); number != 0 {
		return c.throwTextByName(name, errno.Describe(number))
	}
	return c.throwByName(name, c.address(i))
}

// throwWithMessageAndLastError takes a class's name, and what has been tried.
func throwWithMessageAndLastError(c call) layout.Value {
	if number, attempt := c.lastError(), c.text(2); number != 0 && attempt != "" {
		return c.throwTextByName(c.text(1), fmt.Sprintf("%s (%s)", errno.Describe(number), attempt))
	}
	return c.throwLastError(c.text(1), 2)
}

// inPlatformEncoding runs f as the natives that reach the operating system are run.
func (c call) inPlatformEncoding(f oscall.Func) layout.Value {
	return f.Native(c.jni.encoding())(c.Thread, 0)
}

func newPlatformString(c call) layout.Value {
	decoded := c.inPlatformEncoding(func(system oscall.Call) (layout.Value, error) { return system.Decode(c.text(1)) })
	return c.made(decoded.Ref())
}

// getPlatformChars takes a string and isCopy.
func getPlatformChars(c call) layout.Value {
	return c.inPlatformEncoding(func(system oscall.Call) (layout.Value, error) {
		encoded, err := system.Encode(c.object(1))
		if err != nil {
			return 0, err
		}
		c.sayIfCopy(2, true)
		return layout.Value(c.jni.newString(c.Env, encoded)), nil
	})
}

// newObjectByName takes a class's name, a constructor's descriptor and the arguments.
func newObjectByName(c call) layout.Value {
	if instantiated := c.loadClass(c.text(1)); instantiated != nil {
		if constructor := c.findMethod(instantiated, "<init>", c.text(2), false); constructor != nil {
			return c.construct(instantiated, constructor, c.arguments(3, inLine))
		}
	}
	return 0
}

// isInstanceOfByName takes an object and a class's name.
func isInstanceOfByName(c call) layout.Value {
	super := c.loadClass(c.text(2))
	if super == nil {
		return failed
	}
	return layout.BoolValue(c.object(1) == 0 || c.ClassOf(c.object(1)).IsSubtypeOf(super))
}

// The rest take a place that says whether they have thrown, an object or a class's name, a member's name and
// descriptor, and then any arguments or new value. A result is a jvalue.

const firstByNameArgument = 5

func tellingFailure(body func(call) layout.Value) func(call) layout.Value {
	return func(c call) layout.Value {
		result := body(c)
		if at := c.address(1); at != 0 {
			*at.Uint8() = uint8(layout.BoolValue(c.Failed()))
		}
		return result
	}
}

// receiversClass returns the class of the object, or throws and returns nil.
func (c call) receiversClass() *class.Class {
	if c.object(2) == 0 {
		c.ThrowNullPointer()
		return nil
	}
	return c.ClassOf(c.object(2))
}

func callMethodByName(c call) layout.Value {
	holder := c.receiversClass()
	if holder == nil {
		return 0
	}
	declared := c.findMethod(holder, c.text(3), c.text(4), false)
	if declared == nil {
		return 0
	}
	m, err := holder.SelectVirtual(declared)
	if err != nil {
		return c.Fail(err)
	}
	return c.invoke(m, c.object(2), c.arguments(firstByNameArgument, inLine))
}

func callStaticMethodByName(c call) layout.Value {
	if holder := c.loadClass(c.text(2)); holder != nil {
		if m := c.findMethod(holder, c.text(3), c.text(4), true); m != nil {
			return c.invoke(m, 0, c.arguments(firstByNameArgument, inLine))
		}
	}
	return 0
}

func getStaticFieldByName(c call) layout.Value {
	if holder := c.loadClass(c.text(2)); holder != nil {
		if f := c.findField(holder, c.text(3), c.text(4), true); f != nil {
			return c.result(c.Mem.At(layout.Offset(f.Offset)).Load(f.Kind), f.Kind)
		}
	}
	return 0
}

func setFieldByName(c call) layout.Value {
	if holder := c.receiversClass(); holder != nil {
		if f := c.findField(holder, c.text(3), c.text(4), false); f != nil {
			value := c.arguments(firstByNameArgument, inLine)
			c.Mem.Store(c.Mem.Field(c.object(2), f.Offset), f.Kind, value.next(f.Kind))
		}
	}
	return 0
}
