package layout

import "unsafe"

// FullFence orders every access before it with every access after it.
func FullFence()

// PublishFence orders the stores that initialise an object before the one that shares it.
func PublishFence()

// Publish32 is PublishFence and then a store. It makes no call, so it suits the interpreter's inner loop.
func (a Addr) Publish32(v uint32) { a.Atomic32().Store(v) }

// AcquireWords orders a test of Plain or Translated before the loads of what they guard. It makes no call:
// it reads the word that holds both flags again, with an instruction that acquires.
func (m *Method) AcquireWords() { (AddrOf(m) + Addr(unsafe.Offsetof(m.Plain)&^3)).Atomic32().Load() }
