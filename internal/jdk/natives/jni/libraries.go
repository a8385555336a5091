package jni

import (
	"fmt"
	"slices"
	"strings"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/ccall"
	"github.com/moka/moka/internal/platform/libc"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

const (
	libraryPrefix, librarySuffix = "lib", ".so"

	maxLibraryName = 240
	builtinHandle  = ^layout.Addr(0)   // anything but zero, which means not loaded
	systemHandle   = builtinHandle - 1 // that of systemLookup
	builtinVersion = 0x10008           // the least that the JDK accepts of a built-in library
	defaultVersion = 0x10001           // of a library with no JNI_OnLoad
)

// systemLookup is the library behind the linker's default lookup. The JDK's own is empty, and only names those of C.
const systemLookup = "syslookup"

// isBuiltin reports whether one of the JDK's C libraries is replaced by Go code. Loading it touches no file.
func isBuiltin(name string) bool {
	switch name {
	case "java", "jimage", "zip", "nio", "net", "extnet",
		"management", "management_ext", "instrument", "prefs", "jaas", "rmi", systemLookup:
		return true
	}
	return false
}

// IsReplaced is isBuiltin for the name of a library's file.
func IsReplaced(file string) bool { return isBuiltin(libraryIn(file)) }

// libraryIn undoes System.mapLibraryName, or returns "".
func libraryIn(file string) string {
	name, hasPrefix := strings.CutPrefix(file, libraryPrefix)
	if name, hasSuffix := strings.CutSuffix(name, librarySuffix); hasPrefix && hasSuffix {
		return name
	}
	return ""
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

// findBuiltin is NativeLibraries.findBuiltinLib(file). What it names is loaded by that name, and not by a path.
func (l *Library) findBuiltin(t *rt.Thread, a rt.Args) layout.Value {
	name := libraryIn(t.GoString(a.Ref(0)))
	if isBuiltin(name) || name == awtLibrary || needsAWT(name) && l.cannotDraw.Load() != nil {
		return layout.RefValue(t.NewString(name))
	}
	return 0
}

// load is NativeLibraries.load(library, path, isBuiltin, throwIfFail).
func (l *Library) load(t *rt.Thread, a rt.Args) layout.Value {
	handle, version, failure := builtinHandle, int32(builtinVersion), ""
	switch path := t.GoString(a.Ref(1)); {
	case !a.Bool(2):
		handle, failure = l.openClaimed(t, path)
		if handle != 0 {
			version, failure = l.initialize(l.envOf(t), handle, path)
		} else if !a.Bool(3) {
			return layout.BoolValue(false)
		}
	case path == systemLookup && libc.IsLinked():
		handle = systemHandle
	case path == awtLibrary:
		handle, version, failure = l.loadAWT(t)
	case needsAWT(path):
		failure = libraryPrefix + path + librarySuffix + " needs AWT: " + *l.cannotDraw.Load()
	}
	if failure != "" {
		t.Throw(binding.UnsatisfiedLinkError, failure)
	}
	if t.Failed() {
		return 0
	}
	*t.Field(a.Ref(0), binding.LibraryHandle).Addr() = handle
	*t.Field(a.Ref(0), binding.LibraryJniVersion).Int32() = version
	return layout.BoolValue(true)
}

// open returns a library's handle, or zero and why there is none, unless it has thrown.
func (l *Library) open(t *rt.Thread, path string) (handle layout.Addr, failure string) {
	if err := l.prepare(t); err != nil {
		return 0, fmt.Sprintf("%s: %v", path, err)
	}
	e := l.envOf(t)
	if e == nil {
		return 0, ""
	}
	file := path
	if strings.Contains(path, "/") { // any other name is for the loader to look for
		file = l.VM.Host.Path(path)
		if standIn, exists := ccall.StandInFor(file); exists {
			file = standIn
		}
	}
	l.withString(e, file, func(name layout.Addr) { handle = e.CallC(l.Libc().Dlopen, name, libc.Lazily) })
	if handle == 0 && !t.Failed() {
		failure = path + ": " + libc.String(e.CallC(l.Libc().Dlerror))
	}
	return handle, failure
}

// prepare does what must come before the VM's first dlopen.
func (l *Library) prepare(t *rt.Thread) error {
	if err := l.Start(t); err != nil {
		return err
	}
	l.start()
	t.Blocking(func() {
		l.standIns.once.Do(func() { l.standIns.err = l.LoadStandIns(l.functions.helpers()) })
	})
	return l.standIns.err
}

// openClaimed is open for a JNI library, which serves only one VM.
func (l *Library) openClaimed(t *rt.Thread, path string) (handle layout.Addr, failure string) {
	handle, failure = l.open(t, path)
	if handle != 0 && !l.Claim(handle) {
		l.envOf(t).CallC(l.Libc().Dlclose, handle)
		return 0, "Native Library " + path + " already loaded by another VM of this process"
	}
	return handle, failure
}

// initialize runs a library's JNI_OnLoad. If that fails or throws, the library is closed.
func (l *Library) initialize(e *ccall.Env, handle layout.Addr, path string) (version int32, failure string) {
	version = defaultVersion
	if onLoad := l.symbol(e, handle, "JNI_OnLoad"); onLoad != 0 {
		version = int32(e.CallC(onLoad, l.JavaVM(), 0))
	}
	if !e.Failed() && !slices.Contains(ccall.Versions(), version) {
		failure = fmt.Sprintf("unsupported JNI version 0x%08X required by %s", uint32(version), path)
	}
	if e.Failed() || failure != "" {
		l.close(e, handle)
	}
	return version, failure
}

func (l *Library) close(e *ccall.Env, handle layout.Addr) {
	l.Disclaim(handle)
	e.CallC(l.Libc().Dlclose, handle)
}

// unload is NativeLibraries.unload(path, isBuiltin, handle), for a library whose loader has died.
func (l *Library) unload(t *rt.Thread, a rt.Args) layout.Value {
	if a.Bool(1) {
		return 0
	}
	if e, handle := l.envOf(t), layout.Addr(a.Long(2)); e != nil {
		if onUnload := l.symbol(e, handle, "JNI_OnUnload"); onUnload != 0 {
			e.CallC(onUnload, l.JavaVM(), 0)
		}
		l.close(e, handle)
	}
	return 0
}

// findEntry is NativeLibrary.findEntry0(handle, name).
func (l *Library) findEntry(t *rt.Thread, a rt.Args) layout.Value {
	handle := layout.Addr(a.Long(0))
	if handle == builtinHandle {
		return 0
	}
	e := l.envOf(t)
	if e == nil {
		return 0
	}
	if handle == systemHandle {
		return layout.Value(l.systemSymbol(e, t.Name(a.Ref(1))))
	}
	return layout.Value(l.symbol(e, handle, t.Name(a.Ref(1))))
}

func (l *Library) systemSymbol(e *ccall.Env, name string) (address layout.Addr) {
	for _, library := range [...]string{"libc.so.6", "libm.so.6", "libdl.so.2"} {
		if handle, _ := l.open(e.Thread, library); handle != 0 { // which stays open
			address = l.symbol(e, handle, name)
		}
		if address != 0 {
			break
		}
	}
	return address
}

func (l *Library) symbol(e *ccall.Env, handle layout.Addr, name string) (address layout.Addr) {
	l.withString(e, name, func(name layout.Addr) { address = e.CallC(l.Libc().Dlsym, handle, name) })
	return address
}

// loadRaw is RawNativeLibraries.load0(library, name), for the foreign function API. It runs no JNI_OnLoad.
func (l *Library) loadRaw(t *rt.Thread, a rt.Args) layout.Value {
	handle, failure := l.open(t, t.GoString(a.Ref(1)))
	if !libc.IsLinked() { // the JDK would throw the same, without the cause
		return t.Throw(binding.IllegalArgumentException, "Cannot open library: "+failure)
	}
	*t.Field(a.Ref(0), binding.RawLibraryHandle).Addr() = handle
	return layout.BoolValue(handle != 0)
}

// unloadRaw is RawNativeLibraries.unload0(name, handle).
func (l *Library) unloadRaw(t *rt.Thread, a rt.Args) layout.Value {
	if e := l.envOf(t); e != nil {
		e.CallC(l.Libc().Dlclose, layout.Addr(a.Long(1)))
	}
	return 0
}

// withString lends f a C string, or throws.
func (l *Library) withString(e *ccall.Env, s string, f func(layout.Addr)) {
	if at := l.newString(e, s); at != 0 {
		defer l.copies.Free(at)
		f(at)
	}
}

// newString returns a C string among the copies, or throws and returns zero.
func (l *Library) newString(e *ccall.Env, s string) layout.Addr {
	at := l.allocate(e, len(s)+1)
	if at != 0 {
		at.Bytes(len(s) + 1)[copy(at.Bytes(len(s)), s)] = 0
	}
	return at
}

// allocate returns memory among the copies, or throws and returns zero.
func (l *Library) allocate(e *ccall.Env, size int) layout.Addr {
	at := l.copies.Allocate(size, e.WakeID())
	if at == 0 {
		e.ThrowOutOfMemory("C heap space")
	}
	return at
}
