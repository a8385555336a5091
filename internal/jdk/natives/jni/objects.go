package jni

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/ccall"
	"github.com/moka/moka/internal/runtime/layout"
)

func getVersion(call) layout.Value { return ccall.LatestVersion }

func getJavaVM(c call) layout.Value {
	*c.address(1).Addr() = c.jni.JavaVM()
	return ok
}

func allocObject(c call) layout.Value    { return c.local(c.AllocateInstance(c.class(1))) }
func getObjectClass(c call) layout.Value { return c.mirror(c.ClassOf(c.object(1))) }
func isSameObject(c call) layout.Value   { return layout.BoolValue(c.object(1) == c.object(2)) }

func isInstanceOf(c call) layout.Value {
	return layout.BoolValue(c.object(1) == 0 || c.ClassOf(c.object(1)).IsSubtypeOf(c.class(2)))
}

func isVirtualThread(c call) layout.Value {
	return layout.BoolValue(c.IsInstance(c.object(1), binding.BaseVirtualThread))
}

func monitorEnter(c call) layout.Value {
	if c.object(1) == 0 {
		c.ThrowNullPointer()
		return failed
	}
	c.Lock(c.object(1))
	c.MakeLockOldest()
	return ok
}

func monitorExit(c call) layout.Value {
	switch {
	case c.object(1) == 0:
		c.ThrowNullPointer()
	case !c.UnlockOldest(c.object(1)):
		c.ThrowNotOwner()
	default:
		return ok
	}
	return failed
}

// newDirectByteBuffer takes an address and a capacity.
func newDirectByteBuffer(c call) layout.Value {
	return c.local(c.NewDirectBuffer(c.address(1), int(c.address(2))))
}

func getDirectBufferAddress(c call) layout.Value {
	if !c.IsInstance(c.object(1), binding.DirectBuffer) {
		return 0
	}
	return *c.Field(c.object(1), binding.BufferAddress).Value()
}

func getDirectBufferCapacity(c call) layout.Value {
	if !c.IsInstance(c.object(1), binding.DirectBuffer) {
		return layout.LongValue(-1)
	}
	return layout.Value(*c.Field(c.object(1), binding.BufferCapacity).Int32())
}
