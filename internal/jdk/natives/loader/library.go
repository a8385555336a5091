package loader

import (
	"strings"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

const (
	libraryPrefix, librarySuffix = "lib", ".so"

	maxLibraryName = 240
	jniVersion     = 0x10008 // the least that the JDK accepts of a built-in library
)

// isBuiltin reports whether one of the JDK's C libraries is replaced by Go code. Loading it touches no file.
func isBuiltin(name string) bool {
	switch name {
	case "java", "jimage", "zip", "nio", "net", "extnet",
		"management", "management_ext", "instrument", "prefs", "jaas", "rmi",
		"awt", "awt_headless", "awt_xawt":
		return true
	}
	return false
}

func mapLibraryName(t *rt.Thread, a rt.Args) layout.Value {
	if a.Ref(0) == 0 {
		return t.ThrowNullPointer()
	}
	if len(t.UTF16(a.Ref(0))) > maxLibraryName {
		return t.Throw(binding.IllegalArgumentException, "name too long")
	}
	return layout.RefValue(t.NewName(libraryPrefix + t.Name(a.Ref(0)) + librarySuffix))
}

func findBuiltin(t *rt.Thread, a rt.Args) layout.Value {
	file := t.GoString(a.Ref(0))
	name := strings.TrimSuffix(strings.TrimPrefix(file, libraryPrefix), librarySuffix)
	if isBuiltin(name) && file == libraryPrefix+name+librarySuffix {
		return layout.RefValue(t.NewString(name))
	}
	return 0
}

// loadLibrary is load(library, name, isBuiltin, throwIfFail).
func loadLibrary(t *rt.Thread, a rt.Args) layout.Value {
	switch {
	case a.Bool(2):
		*t.Field(a.Ref(0), binding.LibraryHandle).Int64() = -1 // anything but zero, which means not loaded
		*t.Field(a.Ref(0), binding.LibraryJniVersion).Int32() = jniVersion
		return layout.BoolValue(true)
	case a.Bool(3):
		return refuseLibrary(t, a.Ref(1))
	}
	return layout.BoolValue(false)
}

func refuseLibrary(t *rt.Thread, path layout.Ref) layout.Value {
	return t.Throw(binding.UnsatisfiedLinkError, t.Name(path)+": moka cannot load native libraries")
}
