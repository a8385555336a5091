// Package loader holds the native methods of class loaders and modules.
package loader

import (
	"maps"
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/properties"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

type library struct{}

// New returns the natives of ClassLoader, Module and jdk.internal.loader.
func New(*rt.VM) rt.Library { return library{} }

func (library) Native(_ *rt.Thread, method binding.Method, _ *class.Method) rt.Native {
	switch method {
	case binding.DefineByLookup:
		return defineByLookup
	case binding.DefineFromArray:
		return defineFromArray
	case binding.DefineFromBuffer:
		return defineFromBuffer
	case binding.UnsafeDefineClass:
		return defineByUnsafe
	case binding.ClassLoaderFindBootstrapClass:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			c, err := t.VM.Classes.Boot.TryLoad(t, internalName(t, a.Ref(0)))
			t.Fail(err)
			return c.MirrorValue()
		}
	case binding.ClassLoaderFindLoadedClass:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return t.VM.Classes.LoaderOf(a.Ref(0)).Find(internalName(t, a.Ref(1))).MirrorValue()
		}
	case binding.ClassLoaderRetrieveDirectives:
		return assertionDirectives

	case binding.ModuleDefineModule:
		return defineModule
	case binding.ModuleAddReads:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			module(t, a.Ref(0)).AddReads(module(t, a.Ref(1)))
			return 0
		}
	case binding.ModuleAddExports:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return t.Fail(module(t, a.Ref(0)).Export(internalName(t, a.Ref(1)), module(t, a.Ref(2))))
		}
	case binding.ModuleAddExportsToAll:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return t.Fail(module(t, a.Ref(0)).Export(internalName(t, a.Ref(1)), nil))
		}
	case binding.ModuleAddExportsToAllUnnamed:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return t.Fail(module(t, a.Ref(0)).ExportToUnnamed(internalName(t, a.Ref(1))))
		}

	case binding.BootLoaderSetUnnamedModule:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.VM.Classes.Boot.Unnamed.Bind(a.Ref(0))
			return 0
		}
	case binding.BootLoaderGetSystemPackageNames:
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			return layout.RefValue(t.NewStrings(slices.Sorted(maps.Keys(t.VM.Classes.BootPackages()))))
		}
	case binding.BootLoaderGetSystemPackageLocation:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if location, ok := t.VM.Classes.BootPackages()[t.Name(a.Ref(0))]; ok {
				return layout.RefValue(properties.Argument(t, location))
			}
			return 0
		}
	case binding.NativeImageBufferGetNativeMap:
		return imageBuffer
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
		Name:     t.Name(*t.Field(object, binding.ModuleName).Ref()),
		Loader:   classes.LoaderOf(*t.Field(object, binding.ModuleLoader).Ref()),
		Open:     a.Bool(1),
		Version:  t.Name(a.Ref(2)),
		Location: t.Name(a.Ref(3)),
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
	directives, assertions := t.New(binding.NewAssertionStatusDirectives), &t.VM.Options.Assertions
	if directives == 0 {
		return 0
	}
	setRules := func(namesField, enabledField binding.Field, rules []flags.AssertionRule) {
		names, enabled := make([]string, len(rules)), t.NewPrimitiveArray(layout.Boolean, len(rules))
		for i, rule := range rules {
			names[i], t.Mem.Bytes(enabled)[i] = rule.Name, byte(layout.BoolValue(rule.Enabled))
		}
		t.Mem.StoreRef(t.Field(directives, namesField), t.NewStrings(names))
		t.Mem.StoreRef(t.Field(directives, enabledField), enabled)
	}
	setRules(binding.DirectivesClasses, binding.DirectivesClassEnabled, assertions.Classes)
	setRules(binding.DirectivesPackages, binding.DirectivesPackageEnabled, assertions.Packages)
	t.Mem.Store(t.Field(directives, binding.DirectivesDeflt), layout.Boolean, layout.BoolValue(assertions.User))
	return layout.RefValue(directives)
}
