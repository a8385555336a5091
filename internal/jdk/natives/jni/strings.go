package jni

import (
	"math"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/platform/libc"
	"github.com/moka/moka/internal/runtime/layout"
)

// newString takes UTF-16 units and their number.
func newString(c call) layout.Value {
	return c.made(c.NewStringUTF16(layout.Slice[uint16](c.address(1), max(int(c.int(2)), 0))))
}

func newStringUTF(c call) layout.Value {
	if c.address(1) == 0 {
		return 0
	}
	return c.made(c.NewName(libc.View(c.address(1))))
}

func getStringLength(c call) layout.Value { return layout.Value(c.StringLength(c.object(1))) }

func getStringUTFLength(c call) layout.Value {
	return min(getStringUTFLengthAsLong(c), math.MaxInt32-1)
}

func getStringUTFLengthAsLong(c call) layout.Value { return layout.Value(len(c.ViewName(c.object(1)))) }

// getStringChars takes a string and isCopy. As on HotSpot, a zero follows the units.
func getStringChars(c call) layout.Value {
	length := c.StringLength(c.object(1))
	at := c.jni.allocate(c.Env, 2*(length+1))
	if at != 0 {
		units := layout.Slice[uint16](at, length+1)
		c.CopyUnits(units[:length], c.object(1), 0)
		units[length] = 0
		c.sayIfCopy(2, true)
	}
	return layout.Value(at)
}

func getStringUTFChars(c call) layout.Value {
	if c.object(1) == 0 {
		return 0
	}
	c.sayIfCopy(2, true)
	return layout.Value(c.jni.newString(c.Env, c.ViewName(c.object(1))))
}

// releaseCopy takes a string and the copy of it.
func releaseCopy(c call) layout.Value {
	if at := c.address(2); at != 0 {
		c.jni.copies.Free(at)
	}
	return 0
}

// stringRegion takes a string, a start and a length. It returns those two, unless it throws.
func (c call) stringRegion() (start, length int, inBounds bool) {
	start, length = int(c.int(2)), int(c.int(3))
	if start < 0 || length < 0 || start+length > c.StringLength(c.object(1)) {
		c.Throw(binding.StringIndexOutOfBoundsException, "")
		return 0, 0, false
	}
	return start, length, true
}

func getStringRegion(c call) layout.Value {
	if start, length, inBounds := c.stringRegion(); inBounds && length > 0 {
		c.CopyUnits(layout.Slice[uint16](c.address(4), length), c.object(1), start)
	}
	return 0
}

// getStringUTFRegion ends the text with a zero, as HotSpot does.
func getStringUTFRegion(c call) layout.Value {
	start, length, inBounds := c.stringRegion()
	if !inBounds || c.address(4) == 0 {
		return 0
	}
	units := make([]uint16, length)
	c.CopyUnits(units, c.object(1), start)
	text := classfile.EncodeUTF16(units) + "\x00"
	copy(c.address(4).Bytes(len(text)), text)
	return 0
}
