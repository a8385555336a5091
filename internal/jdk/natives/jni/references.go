package jni

import "github.com/moka/moka/internal/runtime/layout"

// maxCapacity is the most local references that HotSpot promises in advance. Any number can be made.
const maxCapacity = 1 << 16

func ensureLocalCapacity(c call) layout.Value {
	if capacity := c.int(1); capacity < 0 || capacity > maxCapacity {
		return failed
	}
	return ok
}

func pushLocalFrame(c call) layout.Value {
	if ensureLocalCapacity(c) != ok || !c.PushLocalFrame() {
		return failed
	}
	return ok
}

func popLocalFrame(c call) layout.Value {
	result := c.object(1)
	c.PopLocalFrame()
	return c.local(result)
}

func newLocalRef(c call) layout.Value  { return c.local(c.object(1)) }
func newGlobalRef(c call) layout.Value { return layout.Value(c.jni.Globals.New(c.object(1))) }

func newWeakGlobalRef(c call) layout.Value {
	weak := c.jni.Weaks.New(c.object(1))
	if weak == 0 && c.object(1) != 0 {
		c.ThrowOutOfMemory("C heap space")
	}
	return layout.Value(weak)
}

func deleteLocalRef(c call) layout.Value {
	c.DeleteLocal(c.address(1))
	return 0
}

func deleteGlobalRef(c call) layout.Value {
	c.jni.Globals.Delete(c.address(1))
	return 0
}

func deleteWeakGlobalRef(c call) layout.Value {
	c.jni.Weaks.Delete(c.address(1))
	return 0
}

// The values of jobjectRefType.
const (
	invalidRef = iota
	localRef
	globalRef
	weakGlobalRef
)

func getObjectRefType(c call) layout.Value { return c.refType(c.address(1)) }

func (c call) refType(object layout.Addr) layout.Value {
	switch {
	case c.jni.Globals.Has(object):
		return globalRef
	case c.jni.Weaks.Has(object):
		return weakGlobalRef
	case c.IsLocal(object) || c.isArgument(object):
		return localRef
	}
	return invalidRef
}

// isArgument reports whether a jobject may be one that a native method's stub has passed.
func (c call) isArgument(object layout.Addr) bool {
	inFrame := c.Block.StackLimit-layout.StackRedZone <= object && object < c.StackTop
	isClassCell := c.Mem.At(layout.CellsStart) <= object && object < c.Mem.At(layout.StaticsStart)
	return inFrame || isClassCell
}
