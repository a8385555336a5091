// Package loader holds the native methods of class loaders, modules and native libraries.
package loader

import (
	"maps"
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/natives/platform"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

type library struct{}

// New returns the natives of ClassLoader, Module and jdk.internal.loader.
func New(*rt.VM) rt.Library { return library{} }

func (library) Native(_ *rt.Thread, m *class.Method) rt.Native {
	switch m.Class.Name + "." + m.Name {
	case "java/lang/ClassLoader.registerNatives":
		return rt.Nothing
	case "java/lang/ClassLoader.defineClass0":
		return defineByLookup
	case "java/lang/ClassLoader.defineClass1":
		return defineFromArray
	case "java/lang/ClassLoader.defineClass2":
		return defineFromBuffer
	case "jdk/internal/misc/Unsafe.defineClass0":
		return defineByUnsafe
	case "java/lang/ClassLoader.findBootstrapClass":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			c, err := t.VM.Classes.Boot.TryLoad(t, internalName(t, a.Ref(0)))
			t.Fail(err)
			return c.MirrorValue()
		}
	case "java/lang/ClassLoader.findLoadedClass0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return t.VM.Classes.LoaderOf(a.Ref(0)).Find(internalName(t, a.Ref(1))).MirrorValue()
		}
	case "java/lang/ClassLoader.retrieveDirectives":
		return assertionDirectives

	case "java/lang/Module.defineModule0":
		return defineModule
	case "java/lang/Module.addReads0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			module(t, a.Ref(0)).AddReads(module(t, a.Ref(1)))
			return 0
		}
	case "java/lang/Module.addExports0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return t.Fail(module(t, a.Ref(0)).Export(internalName(t, a.Ref(1)), module(t, a.Ref(2))))
		}
	case "java/lang/Module.addExportsToAll0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return t.Fail(module(t, a.Ref(0)).Export(internalName(t, a.Ref(1)), nil))
		}
	case "java/lang/Module.addExportsToAllUnnamed0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return t.Fail(module(t, a.Ref(0)).ExportToUnnamed(internalName(t, a.Ref(1))))
		}

	case "jdk/internal/loader/BootLoader.setBootLoaderUnnamedModule0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.VM.Classes.Boot.Unnamed.Bind(a.Ref(0))
			return 0
		}
	case "jdk/internal/loader/BootLoader.getSystemPackageNames":
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			return layout.RefValue(t.NewStrings(slices.Sorted(maps.Keys(t.VM.Classes.BootPackages()))))
		}
	case "jdk/internal/loader/BootLoader.getSystemPackageLocation":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if location, ok := t.VM.Classes.BootPackages()[t.Name(a.Ref(0))]; ok {
				return layout.RefValue(platform.Argument(t, location))
			}
			return 0
		}
	case "jdk/internal/jimage/NativeImageBuffer.getNativeMap":
		return imageBuffer

	case "java/lang/System.mapLibraryName":
		return mapLibraryName
	case "jdk/internal/loader/NativeLibraries.findBuiltinLib":
		return findBuiltin
	case "jdk/internal/loader/NativeLibraries.load":
		return loadLibrary
	case "jdk/internal/loader/NativeLibraries.unload", "jdk/internal/loader/NativeLibrary.findEntry0":
		return rt.Nothing // only built-in libraries load, and they have no symbols
	case "jdk/internal/loader/RawNativeLibraries.load0":
		return func(t *rt.Thread, a rt.Args) layout.Value { return refuseLibrary(t, a.Ref(1)) }
	}
	return nil
}

// internalName returns a Java string that names a class or a package, with slashes; "" for null.
func internalName(t *rt.Thread, name layout.Ref) string { return classfile.InternalName(t.Name(name)) }

func module(t *rt.Thread, object layout.Ref) *class.Module {
	if object == 0 {
		return nil
	}
	return t.VM.Classes.ModuleOf(object)
}

// defineModule is defineModule0(module, isOpen, version, location, packages).
func defineModule(t *rt.Thread, a rt.Args) layout.Value {
	classes, object := t.VM.Classes, a.Ref(0)
	var packages []string
	if a.Ref(4) != 0 {
		packages = make([]string, t.Mem.Length(a.Ref(4)))
		for i, name := range t.Mem.Refs(a.Ref(4)) {
			packages[i] = internalName(t, name)
		}
	}
	return t.Fail(classes.DefineModule(object, class.Module{
		Name: t.Name(*t.Field(object, "name").Ref()), Loader: classes.LoaderOf(*t.Field(object, "loader").Ref()),
		Open: a.Bool(1), Version: t.Name(a.Ref(2)), Location: t.Name(a.Ref(3)),
	}, packages))
}

// imageBuffer gives the class library the VM's own mapping of the run-time image, or null for another file.
// The classes that it defines from there need no copy and no checks.
func imageBuffer(t *rt.Thread, a rt.Args) layout.Value {
	if t.GoString(a.Ref(0)) != t.VM.JavaHome+"/lib/modules" {
		return 0
	}
	image := t.VM.Image.Bytes()
	return layout.RefValue(t.NewDirectBuffer(layout.AddrOf(&image[0]), len(image)))
}

func assertionDirectives(t *rt.Thread, _ rt.Args) layout.Value {
	directives, assertions := t.New("java/lang/AssertionStatusDirectives", "()V"), &t.VM.Options.Assertions
	if directives == 0 {
		return 0
	}
	setRules := func(namesField, enabledField string, rules []flags.AssertionRule) {
		names, enabled := make([]string, len(rules)), t.NewPrimitiveArray(layout.Boolean, len(rules))
		for i, rule := range rules {
			names[i], t.Mem.Bytes(enabled)[i] = rule.Name, byte(layout.BoolValue(rule.Enabled))
		}
		t.Mem.StoreRef(t.Field(directives, namesField), t.NewStrings(names))
		t.Mem.StoreRef(t.Field(directives, enabledField), enabled)
	}
	setRules("classes", "classEnabled", assertions.Classes)
	setRules("packages", "packageEnabled", assertions.Packages)
	t.Mem.Store(t.Field(directives, "deflt"), layout.Boolean, layout.BoolValue(assertions.User))
	return layout.RefValue(directives)
}
