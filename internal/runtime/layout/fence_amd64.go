package layout

import "sync/atomic"

// FullFence orders every access before it with every access after it, as any atomic update does here.
func FullFence() { new(atomic.Uint32).Add(0) }

// LoadsPassReleases is false: a volatile store is an exchange here.
const LoadsPassReleases = false

// On amd64 stores are seen in order and loads are done in order, so the rest add nothing.

// PublishFence orders the stores that initialise an object before the one that shares it.
func PublishFence() {}

// Publish32 is PublishFence and then a store. It makes no call, so it suits the interpreter's inner loop.
func (a Addr) Publish32(v uint32) { *a.Uint32() = v }

// Acquire32 orders a plain load of the word at a, which has been done, before later accesses. It makes no call.
func (a Addr) Acquire32() {}

// AcquireWords orders a test of Plain or Translated before the loads of what they guard. It makes no call.
func (m *Method) AcquireWords() {}
