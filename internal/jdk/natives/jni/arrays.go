package jni

import (
	"fmt"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Every function here but those that make an array takes one first.

func getArrayLength(c call) layout.Value { return layout.Value(c.Mem.Length(c.object(1))) }

// newObjectArray takes a length, the elements' class and their first value.
func newObjectArray(c call) layout.Value {
	element := c.class(2)
	if !c.Initialize(element.Bottom()) {
		return 0
	}
	array := c.AllocateArray(element.ArrayClass(), int(c.int(1)))
	if value := c.object(3); array != 0 && value != 0 {
		for i := range int(c.int(1)) {
			c.SetElement(array, i, value)
		}
	}
	return c.local(array)
}

func newPrimitiveArray(c call, k layout.Kind) layout.Value {
	return c.local(c.AllocateArray(c.VM.Classes.Primitive(k).ArrayClass(), int(c.int(1))))
}

// hasIndex reports whether the array has the index that follows it. Otherwise it throws.
func (c call) hasIndex() bool {
	index, length := c.int(2), int32(c.Mem.Length(c.object(1)))
	if uint32(index) >= uint32(length) {
		c.ThrowIndex(index, length)
	}
	return !c.Failed()
}

func getObjectArrayElement(c call) layout.Value {
	if !c.hasIndex() {
		return 0
	}
	return c.local(c.Mem.Refs(c.object(1))[c.int(2)])
}

func setObjectArrayElement(c call) layout.Value {
	if !c.hasIndex() {
		return 0
	}
	array, value := c.object(1), c.object(3)
	if of := c.ClassOf(array); value != 0 && !c.ClassOf(value).IsSubtypeOf(of.Element) {
		inner := strings.Repeat("[]", classfile.Dimensions(of.Name)-1)
		return c.Throw(binding.ArrayStoreException,
			fmt.Sprintf("type mismatch: can not store %v to %v[%d]%s", c.ClassOf(value), of.Bottom(), c.int(2), inner))
	}
	c.SetElement(array, int(c.int(2)), value)
	return 0
}

// A direction is that of a copy.
type direction bool

const fromArray, toArray direction = false, true

// copyElements copies between the array and C's memory. Objects may move.
func (c call) copyElements(k layout.Kind, start, length int, buffer layout.Addr, d direction) {
	size := length << k.Shift()
	for from, to := range c.Strips(size, rt.StripBytes) {
		inArray := c.Mem.Element(c.object(1), k, start).Bytes(size)[from:to]
		if d == toArray {
			copy(inArray, buffer.Bytes(size)[from:])
		} else {
			copy(buffer.Bytes(size)[from:], inArray)
		}
	}
}

func getArrayElements(c call, k layout.Kind) layout.Value {
	length := c.Mem.Length(c.object(1))
	at := c.jni.allocate(c.Env, length<<k.Shift())
	if at != 0 {
		c.copyElements(k, 0, length, at, fromArray)
		c.sayIfCopy(2, length > 0)
	}
	return layout.Value(at)
}

// The modes of a release, besides zero, which copies back and frees.
const (
	releaseCommit = 1 // only copies back
	releaseAbort  = 2 // only frees
)

// releaseArrayElements takes the copy and a mode.
func releaseArrayElements(c call, k layout.Kind) layout.Value {
	at, mode := c.address(2), c.int(3)
	if mode == 0 || mode == releaseCommit {
		c.copyElements(k, 0, c.Mem.Length(c.object(1)), at, toArray)
	}
	if at != 0 && (mode == 0 || mode == releaseAbort) {
		c.jni.copies.Free(at)
	}
	return 0
}

func getArrayRegion(c call, k layout.Kind) layout.Value { return c.copyRegion(k, fromArray) }
func setArrayRegion(c call, k layout.Kind) layout.Value { return c.copyRegion(k, toArray) }

// copyRegion takes a start, a length and a buffer.
func (c call) copyRegion(k layout.Kind, d direction) layout.Value {
	start, length, arrayLength := int(c.int(2)), int(c.int(3)), c.Mem.Length(c.object(1))
	switch {
	case length < 0:
		c.Throw(binding.ArrayIndexOutOfBoundsException, fmt.Sprintf("Length %d is negative", length))
	case start < 0 || start+length > arrayLength:
		c.Throw(binding.ArrayIndexOutOfBoundsException,
			fmt.Sprintf("Array region %d..%d out of bounds for length %d", start, start+length, arrayLength))
	default:
		c.copyElements(k, start, length, c.address(4), d)
	}
	return 0
}

func getPrimitiveArrayCritical(c call) layout.Value {
	if element := c.ClassOf(c.object(1)).Element; element == nil || !element.IsPrimitive() {
		c.fatal("GetPrimitiveArrayCritical was not given an array of primitives")
	}
	c.sayIfCopy(2, false)
	return layout.Value(c.Pin(c.object(1)))
}

// releasePrimitiveArrayCritical takes the elements and a mode, which means nothing since they are no copy. Like
// HotSpot, it goes by the array if C has moved its pointer on.
func releasePrimitiveArrayCritical(c call) layout.Value {
	if array := c.object(1); !c.Unpin(c.address(2)) && array != 0 {
		c.Unpin(c.Mem.Element(array, c.ClassOf(array).Element.Kind, 0))
	}
	return 0
}
