package layout

import (
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// LoadsPassReleases is set on a CPU whose ldar can overtake an earlier stlr, so that a volatile store needs a fence
// after it. The architecture forbids that, but qemu on an amd64 host does it. Implementer 0 is reserved for CPUs made
// of software.
var LoadsPassReleases = cpu.ARM64.HasCPUID && mainID()>>24&0xff == 0

// mainID reads MIDR_EL1.
func mainID() uint64

// FullFence orders every access before it with every access after it.
func FullFence()

// PublishFence orders the stores that initialise an object before the one that shares it.
func PublishFence()

// Publish32 is PublishFence and then a store. It makes no call, so it suits the interpreter's inner loop.
func (a Addr) Publish32(v uint32) { a.Atomic32().Store(v) }

// Acquire32 orders a plain load of the word at a, which has been done, before later accesses. It makes no call:
// it reads the word again, with an instruction that acquires.
func (a Addr) Acquire32() { atomic.LoadUint32((*uint32)(unsafe.Add(nil, a))) }

// AcquireWords orders a test of Plain or Translated before the loads of what they guard. It makes no call.
func (m *Method) AcquireWords() { (AddrOf(m) + Addr(unsafe.Offsetof(m.Plain)&^3)).Acquire32() }
