package lang

import (
	"fmt"
	"path/filepath"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/properties"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

func systemNative(method binding.Method) rt.Native {
	setStream := func(field binding.Field) rt.Native {
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Mem.StoreRef(t.Static(field), a.Ref(0))
			return 0
		}
	}
	switch method {
	case binding.SystemSetIn:
		return setStream(binding.SystemIn)
	case binding.SystemSetOut:
		return setStream(binding.SystemOut)
	case binding.SystemSetErr:
		return setStream(binding.SystemErr)
	case binding.SystemCurrentTimeMillis:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.LongValue(t.CurrentTimeMillis()) }
	case binding.SystemNanoTime:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.LongValue(t.VM.NanoTime()) }
	case binding.SystemIdentityHashCode:
		return identityHashCode
	case binding.SystemArraycopy:
		return arraycopy
	}
	return nil
}

// CompilerName is that of the compilation bean, which a VM that only interprets lacks.
const CompilerName = "moka 64-Bit Tiered Compilers"

func vmProperties(t *rt.Thread, _ rt.Args) layout.Value {
	vm := t.VM
	pairs := []string{
		"java.home", vm.JavaHome,
		"java.library.path", flags.SystemLibraryPath,
		"java.class.path", "",
		"java.vm.name", rt.Name,
		"java.vm.vendor", rt.Vendor,
		"java.vm.version", vm.Version,
		"java.vm.info", vm.Options.Mode.String(),
		"java.vm.compressedOopsMode", "Non-zero based",
		"java.vm.specification.name", "Java Virtual Machine Specification",
		"java.vm.specification.vendor", "Oracle Corporation",
		"java.vm.specification.version", "25",
		"jdk.debug", "release",
	}
	if vm.Options.Mode != flags.Interpreted {
		pairs = append(pairs, "sun.management.compiler", CompilerName)
	}
	for _, p := range vm.Options.Properties { // a later value of a key wins
		pairs = append(pairs, p.Key, p.Value)
	}
	added, _ := vm.Options.Property(flags.BootLibraryPath)
	pairs = append(pairs, flags.BootLibraryPath, filepath.Join(vm.JavaHome, "lib")+added)
	return layout.RefValue(properties.Arguments(t, pairs))
}

func arraycopy(t *rt.Thread, a rt.Args) layout.Value {
	mem := t.Mem
	src, from, dst, to, count := a.Ref(0), int(a.Int(1)), a.Ref(2), int(a.Int(3)), int(a.Int(4))
	if src == 0 || dst == 0 {
		return t.ThrowNullPointer()
	}
	source, target := t.ClassOf(src), t.ClassOf(dst)
	switch {
	case !source.IsArray():
		return t.Throw(binding.ArrayStoreException, fmt.Sprintf("arraycopy: source type %v is not an array", source))
	case !target.IsArray():
		return t.Throw(binding.ArrayStoreException, fmt.Sprintf("arraycopy: destination type %v is not an array", target))
	case source.Element.Kind != target.Element.Kind:
		const format = "arraycopy: type mismatch: can not copy %s[] into %s[]"
		return t.Throw(binding.ArrayStoreException, fmt.Sprintf(format, elementWord(source), elementWord(target)))
	case from|to|count < 0 || from+count > mem.Length(src) || to+count > mem.Length(dst):
		fault := rangeFault(elementWord(source), from, mem.Length(src), to, mem.Length(dst), count)
		return t.Throw(binding.ArrayIndexOutOfBoundsException, "arraycopy: "+fault)
	}
	k := source.Element.Kind
	if k != layout.Reference || rt.IsSubtype(source, target) {
		for start, end := range t.StripsEitherWay(count, rt.StripBytes>>k.Shift(), src == dst && from < to) {
			t.Prefault(a.Ref(2), k, to+start, end-start)
			t.CopyElements(k, a.Ref(2), to+start, a.Ref(0), from+start, end-start)
		}
		return 0
	}
	for start, end := range t.Strips(count, layout.MaxUnpolledChecks) {
		t.Prefault(a.Ref(2), k, to+start, end-start)
		slots := mem.Refs(a.Ref(2))[to+start : to+end]
		fitting := copyInstancesOf(t, target.Element, slots, mem.Refs(a.Ref(0))[from+start:])
		t.VM.GC.NoteCopy(slots[:fitting])
		if fitting < len(slots) {
			return throwElementMismatch(t, source, target)
		}
	}
	return 0
}

func throwElementMismatch(t *rt.Thread, source, target *class.Class) layout.Value {
	if target.Element.IsSubtypeOf(source.Element) {
		const format = "arraycopy: element type mismatch: " +
			"can not cast one of the elements of %v[] to the type of the destination array, %v"
		return t.Throw(binding.ArrayStoreException, fmt.Sprintf(format, source.Element, target.Element))
	}
	message := fmt.Sprintf("arraycopy: type mismatch: can not copy %v[] into %v[]", source.Element, target.Element)
	return t.Throw(binding.ArrayStoreException, message)
}

// copyInstancesOf fills dst up to the first reference that is not an instance of c, and returns how many it has copied.
// It reads each only once, since another thread may be changing src.
func copyInstancesOf(t *rt.Thread, c *class.Class, dst, src []layout.Ref) int {
	layout.PublishFence()
	const prime = 13
	var passed [prime]layout.Offset // a cache of the classes that are subtypes of c
	for i, r := range src[:len(dst)] {
		if r != 0 {
			word := t.Mem.ClassOf(r)
			cached := &passed[word%prime]
			if *cached != word && !t.ClassOf(r).IsSubtypeOf(c) {
				return i
			}
			*cached = word
		}
		dst[i] = r
	}
	return len(dst)
}

func elementWord(array *class.Class) string {
	if array.Element.IsPrimitive() {
		return array.Element.Name
	}
	return "object array"
}

func rangeFault(element string, from, srcLength, to, dstLength, count int) string {
	outside := func(what string, index, length int) string {
		return fmt.Sprintf("%s index %d out of bounds for %s[%d]", what, index, element, length)
	}
	switch {
	case from < 0:
		return outside("source", from, srcLength)
	case to < 0:
		return outside("destination", to, dstLength)
	case count < 0:
		return fmt.Sprintf("length %d is negative", count)
	case from+count > srcLength:
		return outside("last source", from+count, srcLength)
	}
	return outside("last destination", to+count, dstLength)
}
