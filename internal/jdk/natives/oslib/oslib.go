// Package oslib gathers the native methods that the JDK's C libraries, and not
// its VM, supply elsewhere: those that reach the operating system.
package oslib

import (
	"strings"

	"github.com/moka/moka/internal/jdk/natives/files"
	"github.com/moka/moka/internal/jdk/natives/net"
	"github.com/moka/moka/internal/jdk/natives/nio"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/jdk/natives/platform"
	"github.com/moka/moka/internal/jdk/natives/process"
	"github.com/moka/moka/internal/jdk/natives/zip"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/rt"
)

type library struct {
	files    files.Natives
	net      net.Natives
	platform *platform.Natives
	process  process.Natives
	zip      zip.Natives
	encoding string
}

// New returns the native methods of one VM.
func New(vm *rt.VM) rt.Library {
	settings := platform.New(vm.Host)
	return &library{platform: settings, encoding: settings.Encoding()}
}

func (l *library) Native(_ *rt.Thread, m *class.Method) rt.Native {
	if preparesDrawing(m) {
		return rt.Nothing
	}
	for _, find := range [...]func(class, name string) oscall.Func{l.files.Find, l.zip.Find, nio.Find, l.net.Find, l.platform.Find, l.process.Find} {
		if body := find(m.Class.Name, m.Name); body != nil {
			return body.Native(l.encoding)
		}
	}
	return nil
}

// preparesDrawing reports whether m only looks up fields for AWT's C code. Skipping it lets
// programs use colours, shapes and images as data; the methods that draw stay unlinked.
func preparesDrawing(m *class.Method) bool {
	name := m.Class.Name
	return m.Name == "initIDs" && m.Descriptor == "()V" && (strings.HasPrefix(name, "java/awt/") || strings.HasPrefix(name, "sun/awt/") || strings.HasPrefix(name, "sun/java2d/"))
}
