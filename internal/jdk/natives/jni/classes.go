package jni

import (
	"slices"
	"strings"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/loader"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// defineClass takes a name, a loader, the bytes and their number.
func defineClass(c call) layout.Value {
	d := class.Definition{Name: c.text(1), Bytes: slices.Clone(c.address(3).Bytes(max(int(c.int(4)), 0)))}
	return c.mirror(loader.Define(c.Thread, c.VM.Classes.LoaderOf(c.object(2)), d))
}

func (c call) mirror(of *class.Class) layout.Value { return c.local(of.MirrorValue().Ref()) }

func findClass(c call) layout.Value {
	if c.address(1) == 0 {
		return c.Throw(class.NoClassDefFoundError, "No class name given")
	}
	return c.mirror(c.loadClass(c.text(1)))
}

// loadClass returns the initialised class that a name means to the caller, or throws and returns nil.
func (c call) loadClass(name string) *class.Class {
	if strings.HasPrefix(name, "L") && strings.HasSuffix(name, ";") { // HotSpot takes a descriptor too
		name = name[1 : len(name)-1]
	}
	callers := c.callersLoader()
	if c.Failed() {
		return nil
	}
	found, err := callers.Load(c.Thread, name)
	if err != nil {
		c.Fail(err)
		return nil
	}
	if !c.Initialize(found) {
		return nil
	}
	return found
}

// callersLoader returns the loader of the native method's class. In JNI_OnLoad it is that of the class which loads the
// library, and on a thread with no frames the system's.
func (c call) callersLoader() *class.Loader {
	var caller *class.Class
	for f := range c.Frames {
		if !f.Method.IsReflective() && !f.Method.Hints().Has(class.LambdaForm) {
			caller = f.Method.Class
			break
		}
	}
	classes := c.VM.Classes
	if caller == nil {
		return classes.LoaderOf(c.SystemLoader())
	}
	if caller.Loader.IsBoot() && caller.Name == binding.NativeLibraries {
		from := c.CallStatic(binding.NativeLibrariesGetFromClass).Ref()
		if from == 0 {
			return classes.LoaderOf(c.SystemLoader())
		}
		caller = classes.Mirrored(from)
	}
	return caller.Loader
}

func getSuperclass(c call) layout.Value {
	if c.class(1).IsInterface() {
		return 0
	}
	return c.mirror(c.class(1).Super)
}

func isAssignableFrom(c call) layout.Value {
	return layout.BoolValue(c.class(1).IsSubtypeOf(c.class(2)))
}

func getModule(c call) layout.Value {
	switch mirror := c.object(1); {
	case mirror == 0:
		return c.Throw(binding.NullPointerException, "class is null")
	case c.ClassOf(mirror) != c.VM.Classes.Class:
		return c.Throw(binding.IllegalArgumentException, "Invalid class")
	default:
		return c.local(*c.Field(mirror, binding.MirrorModule).Ref())
	}
}
