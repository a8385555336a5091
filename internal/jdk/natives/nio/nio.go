// Package nio holds the native methods of sun.nio.ch and java.nio that are not
// particular to the network: reading and writing, file channels, mappings and selectors.
//
// To close a descriptor that is in use, the library first puts a dead socket in its place
// and then signals the threads that wait on it. A signal here is host.Wake.
package nio

import (
	"github.com/moka/moka/internal/jdk/natives/oscall"
)

// Find returns the native method, or nil.
func Find(class, name string) oscall.Func {
	switch class {
	case "sun/nio/ch/UnixFileDispatcherImpl", "sun/nio/ch/FileDispatcherImpl", "sun/nio/ch/FileKey":
		return fileMethod(name)
	case "sun/nio/ch/SocketDispatcher":
		return socketMethod(name)
	case "sun/nio/ch/DatagramDispatcher":
		return datagramMethod(name)
	case "sun/nio/ch/UnixDispatcher", "sun/nio/ch/NativeThread":
		return closingMethod(name)
	case "sun/nio/ch/IOUtil":
		return utilityMethod(name)
	case "sun/nio/ch/EPoll", "sun/nio/ch/EventFD", "sun/nio/ch/PollSelectorImpl":
		return selectorMethod(name)
	case "java/nio/MappedMemoryUtils":
		return mappedMethod(name)
	}
	return nil
}
