// Package files holds the native methods of java.io, sun.nio.fs and java.util.prefs.
package files

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/host"
)

// Natives holds what one VM has open.
type Natives struct {
	buffers     bufferPool
	directories host.Handles[host.Directory]
	mountTables host.Handles[mountTable]
}

// Find returns the native method, or nil.
func (n *Natives) Find(method binding.Method) oscall.Func {
	body := oscall.First(method, n.streamMethod, descriptorMethod, fileMethod, consoleMethod, preferencesMethod)
	if body != nil {
		return body
	}
	return withUnixException(oscall.First(method, n.unixMethod, n.linuxMethod, watchMethod))
}

// withUnixException makes a method throw the kernel's errors as sun.nio.fs expects them.
func withUnixException(f oscall.Func) oscall.Func {
	return f.MapErrors(func(c oscall.Call, number errno.Number) error {
		c.Thread.ThrowObject(c.Thread.New(binding.NewUnixException, oscall.Int(number)))
		return c.Thread.Err()
	})
}
