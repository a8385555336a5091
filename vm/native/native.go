// Package native lets the VMs of a program load C libraries, through JNI and the foreign function API.
// Import it for that effect:
//
//	import _ "github.com/moka/moka/vm/native"
//
// It needs no cgo and no C compiler, but the program is then linked dynamically, and needs glibc to start.
// On systems other than Linux it does nothing.
package native
