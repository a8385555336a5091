// Package lang implements the native methods of java.lang that concern objects, threads, exceptions and references.
package lang

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

type library struct{ vm *rt.VM }

// New returns the natives of one VM.
func New(vm *rt.VM) rt.Library { return library{vm} }

func (l library) Native(t *rt.Thread, m *class.Method) rt.Native {
	switch m.Class.Name {
	case "java/lang/Object":
		return objectNative(m.Name)
	case "java/lang/System":
		return systemNative(m.Name)
	case "java/lang/Runtime", "java/lang/Shutdown":
		return runtimeNative(m.Name)
	case "java/lang/Thread":
		return threadNative(t, m.Name)
	case "java/lang/Throwable", "java/lang/StackTraceElement", "java/lang/NullPointerException":
		return throwableNative(m.Name)
	case "java/lang/ref/Reference", "java/lang/ref/PhantomReference", "java/lang/ref/Finalizer":
		return referenceNative(m.Name)
	case "java/lang/Float", "java/lang/Double": // a value is its bits
		return func(_ *rt.Thread, a rt.Args) layout.Value { return a.Value(0).Narrow(m.Result()) }
	case "java/lang/String":
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.RefValue(t.Intern(a.Ref(0))) }
	case "java/lang/VirtualThread":
		return virtualThreadNative(m.Name)
	case "jdk/internal/vm/Continuation", "jdk/internal/vm/ContinuationSupport":
		return continuationNative(m.Name)
	case "jdk/internal/util/SystemProps$Raw":
		if m.Name == "vmProperties" {
			return vmProperties
		}
	}
	return nil
}

func objectNative(name string) rt.Native {
	switch name {
	case "getClass":
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.RefValue(t.ClassOf(a.Ref(0)).Mirror()) }
	case "hashCode":
		return identityHashCode
	case "clone":
		return clone
	case "notify", "notifyAll":
		all := name == "notifyAll"
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if !t.Holds(a.Ref(0)) {
				return t.ThrowNotOwner()
			}
			t.Notify(a.Ref(0), all)
			return 0
		}
	case "wait0":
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
		return t.Throw("java/lang/CloneNotSupportedException", c.String())
	}
	return layout.RefValue(t.Clone(a.Ref(0)))
}

func wait(t *rt.Thread, a rt.Args) layout.Value {
	millis := a.Long(1)
	if millis < 0 {
		return t.Throw("java/lang/IllegalArgumentException", "timeout value is negative")
	}
	t.Wait(a.Ref(0), millis)
	return 0
}

func referenceNative(name string) rt.Native {
	referent := func(t *rt.Thread, a rt.Args) *layout.Ref {
		return t.Mem.Field(a.Ref(0), t.VM.GC.References.Referent).Ref()
	}
	pending := func(t *rt.Thread) *layout.Ref { return t.Mem.Cell(t.VM.GC.Pending) }
	switch name {
	case "refersTo0":
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.BoolValue(*referent(t, a) == a.Ref(1)) }
	case "clear0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			*referent(t, a) = 0
			return 0
		}
	case "getAndClearReferencePendingList":
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			list := *pending(t)
			*pending(t) = 0
			return layout.RefValue(list)
		}
	case "hasReferencePendingList":
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.BoolValue(*pending(t) != 0) }
	case "waitForReferencePendingList":
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			t.AwaitPendingReferences()
			return 0
		}
	case "isFinalizationEnabled":
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.BoolValue(t.VM.Options.Finalization) }
	case "reportComplete": // to the flight recorder
		return rt.Nothing
	}
	return nil
}

func runtimeNative(name string) rt.Native {
	bytes := func(of func(vm *rt.VM) uint64) rt.Native {
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.Value(of(t.VM)) }
	}
	total := func(vm *rt.VM) uint64 { return min(vm.Heap.Usage().Capacity(), vm.Heap.Max) }
	switch name {
	case "availableProcessors":
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			return layout.IntValue(int32(t.VM.AvailableProcessors()))
		}
	case "maxMemory":
		return bytes(func(vm *rt.VM) uint64 { return vm.Heap.Max })
	case "totalMemory":
		return bytes(total)
	case "freeMemory":
		return bytes(func(vm *rt.VM) uint64 {
			all := total(vm)
			return all - min(all, vm.Heap.Usage().Used())
		})
	case "gc":
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			if !t.VM.Options.DisableExplicitGC {
				t.Collect("System.gc()")
			}
			return 0
		}
	case "beforeHalt": // for the flight recorder
		return rt.Nothing
	case "halt0":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Halt(int(a.Int(0)))
			return 0
		}
	}
	return nil
}
