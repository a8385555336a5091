// Package misc holds the native methods of jdk.internal.misc and of the JDK's small questions about the VM.
package misc

import (
	"encoding/binary"
	"os"
	"slices"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/properties"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/malloc"
	"github.com/moka/moka/internal/runtime/rt"
)

type library struct {
	memory *malloc.Arena
}

// New returns the natives of Unsafe, VM, CDS, Perf and their neighbours.
func New(vm *rt.VM) rt.Library { return &library{malloc.NewArena(vm.Options.ActiveProcessorCount)} }

// Close frees the native memory that the program has not.
func (l *library) Trim()        { l.memory.Trim() }
func (l *library) Close() error { return l.memory.Close() }

func (l *library) Native(_ *rt.Thread, method binding.Method, m *class.Method) rt.Native {
	switch method {
	case binding.AskClassArchive:
		return rt.Nothing // there is no archive, in use or being written
	case binding.VectorSupportGetMaxLaneCount: // the Vector API runs as plain Java
		return func(*rt.Thread, rt.Args) layout.Value { return layout.IntValue(-1) }
	case binding.VectorSupportGetCPUFeatures:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.RefValue(t.NewString("")) }
	case binding.PreviewFeaturesIsPreviewEnabled:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.BoolValue(t.VM.Options.EnablePreview) }
	case binding.ObjectInit:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.RegisterFinalizer(a.Ref(0))
			return 0
		}
	case binding.VMLatestUserDefinedLoader:
		return latestUserLoader
	case binding.GCMaxObjectInspectionAge:
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			return layout.LongValue(min(time.Since(t.VM.GC.Full.Last.End()), time.Since(t.VM.Started)).Milliseconds())
		}
	case binding.VMGetuid:
		return identity(os.Getuid)
	case binding.VMGeteuid:
		return identity(os.Geteuid)
	case binding.VMGetgid:
		return identity(os.Getgid)
	case binding.VMGetegid:
		return identity(os.Getegid)
	case binding.VMGetNanoTimeAdjustment:
		return nanoTimeAdjustment
	case binding.VMGetRuntimeArguments:
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			return layout.RefValue(properties.Arguments(t, t.VM.Options.InputArguments()))
		}
	case binding.ScopedMemoryAccessCloseScope:
		return closeScope
	case binding.PerfCreateLong:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return newCounter(t, binary.NativeEndian.AppendUint64(nil, uint64(a.Long(4))), 8)
		}
	case binding.PerfCreateByteArray:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if a.Ref(4) == 0 {
				return t.ThrowNullPointer()
			}
			return newCounter(t, t.Mem.Bytes(a.Ref(4)), int(a.Int(5)))
		}
	case binding.PerfHighResCounter:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.Value(time.Since(t.VM.Started)) }
	case binding.PerfHighResFrequency:
		return func(*rt.Thread, rt.Args) layout.Value { return layout.Value(time.Second) }
	}
	return l.unsafeNative(method, m)
}

func identity(get func() int) rt.Native {
	return func(*rt.Thread, rt.Args) layout.Value { return layout.Value(get()) }
}

func latestUserLoader(t *rt.Thread, _ rt.Args) layout.Value {
	for f := range t.Frames {
		if l := f.Method.Class.Loader; !l.IsPrivileged() {
			return layout.RefValue(*t.Mem.Cell(l.Object))
		}
	}
	return 0
}

// nanoTimeAdjustment returns the nanoseconds since a second of the epoch, or -1 if that is too far away.
func nanoTimeAdjustment(_ *rt.Thread, a rt.Args) layout.Value {
	const farthest = 1 << 32
	now := time.Now()
	seconds := now.Unix() - a.Long(0)
	if seconds >= farthest || seconds <= -farthest {
		return layout.LongValue(-1)
	}
	return layout.LongValue(seconds*int64(time.Second) + int64(now.Nanosecond()))
}

// newCounter returns a buffer for one of the class library's own statistics.
func newCounter(t *rt.Thread, initial []byte, size int) layout.Value {
	block := t.Mem.At(t.VM.Classes.Object.Alloc(max(size, 0), 8)) // so that a snapshot keeps it
	copy(block.Bytes(max(size, 0)), initial)
	return layout.RefValue(t.NewDirectBuffer(block, max(size, 0)))
}

// closeScope waits until no thread can still touch the memory of a shared arena that has just been marked
// closed. An access checks the mark inside a @Scoped method, so it is enough to see every thread outside those.
// Optimised code may have checked it once for a whole loop, so each running frame goes back to the interpreter.
func closeScope(t *rt.Thread, _ rt.Args) layout.Value {
	waiting := t.VM.Threads()
	for len(waiting) > 0 && !t.Stopping() {
		t.StopWorld(func() {
			live := t.VM.Threads()
			waiting = slices.DeleteFunc(waiting, func(other *rt.Thread) bool {
				if !slices.Contains(live, other) {
					return true
				}
				t.VM.Compiler.Surprised(other.Thread)
				return !inScopedAccess(other)
			})
		})
	}
	return 0
}

func inScopedAccess(t *rt.Thread) bool {
	const deepest = 10 // an access calls little
	depth := 0
	for f := range t.Frames {
		depth++
		if depth > deepest || f.Method.Hints().Has(class.Scoped) {
			return depth <= deepest
		}
	}
	return false
}
