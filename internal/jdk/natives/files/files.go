// Package files holds the native methods of java.io, sun.nio.fs and java.util.prefs.
package files

import (
	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/host"
)

// Natives holds what one VM has open.
type Natives struct {
	buffers     bufferPool
	directories host.Handles[host.Directory]
	mountTables host.Handles[mountTable]
}

// Find returns the native method, or nil.
func (n *Natives) Find(class, name string) oscall.Func {
	switch class {
	case "java/io/FileInputStream", "java/io/FileOutputStream", "java/io/RandomAccessFile":
		return n.streamMethod(class, name)
	case "java/io/FileDescriptor", "java/io/FileCleanable":
		return descriptorMethod(name)
	case "java/io/Console", "jdk/internal/io/JdkConsoleImpl":
		return consoleMethod(name)
	case "java/io/UnixFileSystem":
		return fileMethod(name)
	case "java/util/prefs/FileSystemPreferences":
		return preferencesMethod(name)
	case "sun/nio/fs/UnixNativeDispatcher":
		return withUnixException(n.unixMethod(name))
	case "sun/nio/fs/LinuxNativeDispatcher", "sun/nio/fs/UnixFileSystem":
		return withUnixException(n.linuxMethod(name))
	case "sun/nio/fs/LinuxWatchService":
		return withUnixException(watchMethod(name))
	}
	return nil
}

// withUnixException makes a method throw the kernel's errors as sun.nio.fs expects them.
func withUnixException(f oscall.Func) oscall.Func {
	return f.MapErrors(func(c oscall.Call, errno unix.Errno) error {
		c.Thread.ThrowObject(c.Thread.New("sun/nio/fs/UnixException", "(I)V", oscall.Int(errno)))
		return c.Thread.Err()
	})
}
