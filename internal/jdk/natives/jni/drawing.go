package jni

import (
	"os"
	"path/filepath"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/platform/libc"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// The class library loads libawt.so even for colours, shapes and images that are only data. So loading it always
// succeeds: the JDK is told that it is built in, and gets the real one if that can be had. Otherwise the VM cannot
// draw: the initIDs methods, which only look up fields for C, do nothing, and whatever needs C throws and says why.

const (
	awtLibrary    = "awt"
	desktopModule = "java.desktop"
)

// needsAWT reports whether a library of the JDK's works only together with libawt.so.
func needsAWT(name string) bool {
	switch name {
	case "awt_headless", "awt_xawt", "jawt", "fontmanager", "javajpeg", "lcms", "mlib_image":
		return true
	}
	return false
}

// loadAWT opens and initialises libawt.so. It fails only if that library's own code does.
func (l *Library) loadAWT(t *rt.Thread) (handle layout.Addr, version int32, failure string) {
	path := filepath.Join(l.VM.JavaHome, "lib", libraryPrefix+awtLibrary+librarySuffix)
	handle, cause := l.openClaimed(t, path)
	if handle != 0 {
		version, failure = l.initialize(l.envOf(t), handle, path)
		return handle, version, failure
	}
	if _, err := os.Stat(path); err != nil && libc.IsLinked() {
		cause = path + " is not on disk: drawing needs a Java home with the JDK's C libraries"
	}
	if !t.Failed() {
		l.cannotDraw.Store(&cause)
	}
	return builtinHandle, builtinVersion, ""
}

// initDrawingIDs returns the body of an initIDs method, or nil if C has it.
func (l *Library) initDrawingIDs() rt.Native {
	if l.cannotDraw.Load() != nil {
		return rt.Nothing
	}
	return nil
}

// explainUnlinked throws, if a native method has no function because the VM cannot draw.
func (l *Library) explainUnlinked(t *rt.Thread, m *class.Method) {
	if cause := l.cannotDraw.Load(); cause != nil && m.Class.Loader.IsBoot() && m.Class.Module.Name == desktopModule {
		method := classfile.SourceMethod(m.Class.Name, m.Name, m.Descriptor)
		t.Throw(binding.UnsatisfiedLinkError, "'"+method+"': "+*cause)
	}
}
