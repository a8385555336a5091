package build

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// The intrinsics of Thread and Continuation, which are loads and stores in the thread block.

// changesThread reports whether the compiled method mounts or unmounts a virtual thread.
// In any other, the current thread stays the same, though its carrier may change in any call.
func (b *Builder) changesThread() bool { return b.task.Method.Hints().Has(class.ChangesThread) }

func (x *expansion) thread() (*ssa.Value, bool) {
	thread := func(offset int64, changes bool) (*ssa.Value, bool) {
		v := x.loadThread(layout.Reference, ssa.Ref, offset)
		v.Facts = ssa.Facts{Class: x.callee.Class, NonNull: true}
		if !changes {
			v.Alias = ssa.Immutable
		}
		return v, true
	}
	switch x.symbol {
	case binding.ThreadCurrent:
		return thread(threadCurrent, x.changesThread())
	case binding.ThreadCurrentCarrier:
		return thread(threadObject, true)
	case binding.ThreadSetCurrent:
		x.storeThread(layout.Reference, threadCurrent, x.args[1])
		return nil, true
	case binding.ThreadOnSpinWait: // the loop around it waits for a change, even of a field that is not volatile
		return x.fence(ssa.Acquire)
	case binding.ThreadScopedValueCache:
		return x.loadThread(layout.Reference, ssa.Ref, threadScopedValues), true
	case binding.ThreadSetScopedValueCache:
		x.storeThread(layout.Reference, threadScopedValues, x.args[0])
		return nil, true
	}
	return nil, false
}

func (x *expansion) virtualThread() (*ssa.Value, bool) {
	pin := func(change int64) (*ssa.Value, bool) {
		pins := x.loadThread(layout.Int, ssa.Int, threadPins)
		x.storeThread(layout.Int, threadPins, x.block.BinaryConst(ssa.OpAdd, pins, change))
		return nil, true
	}
	switch x.symbol {
	case binding.ContinuationPin:
		return pin(1)
	case binding.ContinuationUnpin:
		return pin(-1)
	case binding.VirtualThreadNotifyDebugger: // there is none to tell
		return nil, true
	}
	return nil, false
}

func (x *expansion) loadThread(k layout.Kind, t ssa.Type, offset int64) *ssa.Value {
	v := x.block.Add(ssa.OpLoadThread, t)
	v.Kind, v.Aux, v.Alias = k, offset, ssa.ThreadMemory
	return v
}

func (x *expansion) storeThread(k layout.Kind, offset int64, value *ssa.Value) {
	v := x.block.Add(ssa.OpStoreThread, ssa.Void, value)
	v.Kind, v.Aux, v.Alias = k, offset, ssa.ThreadMemory
}
