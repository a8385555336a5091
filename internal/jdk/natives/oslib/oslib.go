// Package oslib gathers the native methods that the JDK's C libraries, and not
// its VM, supply elsewhere: those that reach the operating system.
package oslib

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/files"
	"github.com/moka/moka/internal/jdk/natives/net"
	"github.com/moka/moka/internal/jdk/natives/nio"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/jdk/natives/process"
	"github.com/moka/moka/internal/jdk/natives/properties"
	"github.com/moka/moka/internal/jdk/natives/zip"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/rt"
)

type library struct {
	files    files.Natives
	net      net.Natives
	settings *properties.Natives
	process  process.Natives
	zip      zip.Natives
	encoding string
}

// New returns the native methods of one VM.
func New(vm *rt.VM) rt.Library {
	settings := properties.New(vm.Host)
	return &library{settings: settings, encoding: settings.Encoding()}
}

func (l *library) Native(_ *rt.Thread, method binding.Method, _ *class.Method) rt.Native {
	body := oscall.First(method, l.files.Find, l.zip.Find, nio.Find, l.net.Find, l.settings.Find, l.process.Find)
	return body.Native(l.encoding)
}
