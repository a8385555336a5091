// Package jni loads C libraries, links native methods to their functions, and has the bodies of JNIEnv's functions.
//
// A jobject is described in package ccall. A jmethodID is the Offset of a method block. A jfieldID is a field's offset:
// in its object or, for a static one, from the base. The commonest functions also have a fast path in package cstub.
package jni

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/compile/cstub"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/ccall"
	"github.com/moka/moka/internal/jdk/natives/properties"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/malloc"
	"github.com/moka/moka/internal/runtime/rt"
)

// A Library is a VM's JNI. It is also its rt.CLinker.
type Library struct {
	ccall.Runtime

	started   sync.Once
	functions *functionTable
	encoding  func() string // the platform's
	copies    *malloc.Arena // of the arrays and strings that C has been given
	loans     sync.Map      // under -Xcheck:jni, from the address of each to its loan

	standIns struct {
		once sync.Once
		err  error
	}
	cannotDraw atomic.Pointer[string] // why libawt.so has not been loaded

	mu    sync.Mutex
	stubs map[cstub.Shape]layout.Addr
}

// New returns the natives that load libraries, and makes them the VM's way to C.
func New(vm *rt.VM) *Library {
	l := new(Library)
	l.VM, l.Function = vm, l.serve
	vm.C = l
	return l
}

// Native implements rt.Library.
func (l *Library) Native(_ *rt.Thread, method binding.Method, _ *class.Method) rt.Native {
	switch method {
	case binding.SystemMapLibraryName:
		return mapLibraryName
	case binding.NativeLibrariesFindBuiltinLib:
		return l.findBuiltin
	case binding.NativeLibrariesLoad:
		return l.load
	case binding.NativeLibrariesUnload:
		return l.unload
	case binding.NativeLibraryFindEntry:
		return l.findEntry
	case binding.RawNativeLibrariesLoad:
		return l.loadRaw
	case binding.RawNativeLibrariesUnload:
		return l.unloadRaw
	case binding.InitDrawingIDs:
		return l.initDrawingIDs()
	}
	return nil
}

// envOf returns the thread's Env, ready for JNI's functions, or throws and returns nil.
func (l *Library) envOf(t *rt.Thread) *ccall.Env {
	l.start()
	return l.EnvOf(t)
}

func (l *Library) start() {
	l.started.Do(func() {
		l.functions = newFunctionTable()
		if l.VM.Options.CheckJNICalls {
			l.functions.addChecks()
		}
		l.copies = malloc.NewArena(l.VM.AvailableProcessors())
		l.encoding = sync.OnceValue(func() string { return properties.New(l.VM.Host).Encoding() })
		l.stubs = map[cstub.Shape]layout.Addr{}
	})
}

// Close implements io.Closer.
func (l *Library) Close() error {
	err := l.Runtime.Close()
	if l.copies != nil {
		err = errors.Join(err, l.copies.Close())
	}
	return err
}
