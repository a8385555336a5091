// Package lang implements the native methods of java.lang that concern objects, threads, exceptions and references.
package lang

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

type library struct{ vm *rt.VM }

// New returns the natives of one VM.
func New(vm *rt.VM) rt.Library { return library{vm} }

func (l library) Native(t *rt.Thread, method binding.Method, m *class.Method) rt.Native {
	switch method {
	case binding.BitCast: // a value is its bits
		return func(_ *rt.Thread, a rt.Args) layout.Value { return a.Value(0).Narrow(m.Result()) }
	case binding.StringIntern:
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.RefValue(t.Intern(a.Ref(0))) }
	case binding.VMProperties:
		return vmProperties
	}
	if body := threadNative(t, method); body != nil {
		return body
	}
	return rt.First(method,
		objectNative, systemNative, runtimeNative, throwableNative, referenceNative, virtualThreadNative)
}

func objectNative(method binding.Method) rt.Native {
	switch method {
	case binding.ObjectGetClass:
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.RefValue(t.ClassOf(a.Ref(0)).Mirror()) }
	case binding.ObjectHashCode:
		return identityHashCode
	case binding.ObjectClone:
		return clone
	case binding.ObjectNotify, binding.ObjectNotifyAll:
		all := method == binding.ObjectNotifyAll
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if !t.Holds(a.Ref(0)) {
				return t.ThrowNotOwner()
			}
			t.Notify(a.Ref(0), all)
			return 0
		}
	case binding.ObjectWait:
		return wait
	}
	return nil
}

func identityHashCode(t *rt.Thread, a rt.Args) layout.Value {
	if a.Ref(0) == 0 {
		return 0
	}
	return layout.IntValue(t.IdentityHash(a.Ref(0)))
}

func clone(t *rt.Thread, a rt.Args) layout.Value {
	c := t.ClassOf(a.Ref(0))
	if shape := c.Block.Shape; !shape.IsArray() && (shape != layout.Instance || c.Block.Flags&layout.ClassCloneable == 0) {
		return t.Throw(binding.CloneNotSupportedException, c.String())
	}
	return layout.RefValue(t.Clone(a.Ref(0)))
}

func wait(t *rt.Thread, a rt.Args) layout.Value {
	millis := a.Long(1)
	if millis < 0 {
		return t.Throw(binding.IllegalArgumentException, "timeout value is negative")
	}
	t.Wait(a.Ref(0), millis)
	return 0
}

func referenceNative(method binding.Method) rt.Native {
	referent := func(t *rt.Thread, a rt.Args) *layout.Ref {
		return t.Mem.Field(a.Ref(0), t.VM.GC.References.Referent).Ref()
	}
	pending := func(t *rt.Thread) *layout.Ref { return t.Mem.Cell(t.VM.GC.Pending) }
	switch method {
	case binding.ReferenceRefersTo:
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.BoolValue(*referent(t, a) == a.Ref(1)) }
	case binding.ReferenceClear:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			*referent(t, a) = 0
			return 0
		}
	case binding.ReferenceTakePending:
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			list := *pending(t)
			*pending(t) = 0
			return layout.RefValue(list)
		}
	case binding.ReferenceHasPending:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.BoolValue(*pending(t) != 0) }
	case binding.ReferenceWaitForPending:
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			t.Mutator.AwaitPendingReferences()
			return 0
		}
	case binding.FinalizerIsEnabled:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.BoolValue(t.VM.Options.Finalization) }
	case binding.FinalizerReportComplete: // to the flight recorder
		return rt.Nothing
	}
	return nil
}

func runtimeNative(method binding.Method) rt.Native {
	bytes := func(of func(vm *rt.VM) uint64) rt.Native {
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.Value(of(t.VM)) }
	}
	total := func(vm *rt.VM) uint64 { return min(vm.Heap.Usage().Capacity(), vm.Heap.Max) }
	switch method {
	case binding.RuntimeAvailableProcessors:
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			return layout.IntValue(int32(t.VM.AvailableProcessors()))
		}
	case binding.RuntimeMaxMemory:
		return bytes(func(vm *rt.VM) uint64 { return vm.Heap.Max })
	case binding.RuntimeTotalMemory:
		return bytes(total)
	case binding.RuntimeFreeMemory:
		return bytes(func(vm *rt.VM) uint64 {
			all := total(vm)
			return all - min(all, vm.Heap.Usage().Used())
		})
	case binding.RuntimeGC:
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			t.Mutator.CollectExplicitly()
			return 0
		}
	case binding.ShutdownBeforeHalt: // for the flight recorder
		return rt.Nothing
	case binding.ShutdownHalt:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Halt(int(a.Int(0)))
			return 0
		}
	}
	return nil
}
