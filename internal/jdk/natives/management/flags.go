package management

import (
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// fixedFlags are those by which libraries estimate the size of objects,
// and learn that a monitor pins no virtual thread.
var fixedFlags = [...]struct{ name, value string }{
	{"UseCompressedOops", "true"}, {"UseCompressedClassPointers", "true"}, {"UseCompactObjectHeaders", "true"},
	{"ObjectAlignmentInBytes", "8"}, {"CompactStrings", "true"}, {"LockingMode", "2"},
}

func flagNames(vm *rt.VM) []string {
	names := vm.Options.Names()
	for _, fact := range fixedFlags {
		names = append(names, fact.name)
	}
	return names
}

func flagValue(vm *rt.VM, name string) (string, bool) {
	for _, fact := range fixedFlags {
		if fact.name == name {
			return fact.value, true
		}
	}
	return vm.Options.Value(name)
}

// flagNative has no setters, which the JDK calls only for a flag that says it is writable.
func flagNative(method binding.Method) rt.Native {
	switch method {
	case binding.VMFlagGetInternalFlagCount:
		return number(func(vm *rt.VM) int { return len(flagNames(vm)) })
	case binding.VMFlagGetAllFlagNames:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.RefValue(t.NewStrings(flagNames(t.VM))) }
	case binding.VMFlagGetFlags:
		return getFlags
	}
	return nil
}

// getFlags is getFlags(names, flags, count). Null names mean all.
func getFlags(t *rt.Thread, a rt.Args) layout.Value {
	if !t.Initialize(t.BootClass(binding.OptionOrigin)) {
		return 0
	}
	names := flagNames(t.VM)
	if a.Ref(0) != 0 {
		if slices.Contains(t.Mem.Refs(a.Ref(0)), 0) {
			return t.ThrowNullPointer()
		}
		names = nil
		for _, name := range t.Mem.Refs(a.Ref(0)) {
			names = append(names, t.GoString(name))
		}
	}
	found := 0
	for _, name := range names {
		value, ok := flagValue(t.VM, name)
		if !ok {
			continue
		}
		source := binding.OptionOriginDefault
		if t.VM.Options.IsSet(name) {
			source = binding.OptionOriginVmCreation
		}
		const writable, external = 0, 0
		flag := construct(t, binding.NewVMFlag, layout.RefValue(t.NewString(name)),
			layout.RefValue(t.NewString(value)), writable, external, layout.RefValue(*t.Static(source).Ref()))
		t.SetElement(a.Ref(1), found, flag.Ref())
		found++
	}
	return layout.Value(found)
}
