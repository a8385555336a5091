// Package nio holds the native methods of sun.nio.ch and java.nio that are not
// particular to the network: reading and writing, file channels, mappings and selectors.
//
// To close a descriptor that is in use, the library first puts a dead socket in its place
// and then signals the threads that wait on it. A signal here is host.Wake.
package nio

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
)

// Find returns the native method, or nil.
func Find(method binding.Method) oscall.Func {
	return oscall.First(method, transferMethod, fileMethod, closingMethod, utilityMethod, selectorMethod, mappedMethod)
}
