package jni

import (
	"bytes"
	"strings"

	"github.com/moka/moka/internal/runtime/layout"
)

// Under -Xcheck:jni, C gets a second copy of whatever a function lends it, between two guards. Releasing that checks
// the guards, and passes the contents on to the function's own memory.

const (
	guardSize = 32
	guardByte = 0xab
	freedByte = 0xba
)

// A loan is such a copy.
type loan struct {
	what     string // the name of the function, without its Get
	original layout.Addr
	size     int
}

func guardsOf(at layout.Addr, size int) [2][]byte {
	return [...][]byte{(at - guardSize).Bytes(guardSize), (at + layout.Addr(size)).Bytes(guardSize)}
}

func fill(memory []byte, with byte) {
	for i := range memory {
		memory[i] = with
	}
}

// lend runs a function that returns so many bytes.
func (c call) lend(what string, sizeOf func(call) int, get func(call) layout.Value) layout.Value {
	size := sizeOf(c)
	block := c.jni.allocate(c.Env, size+2*guardSize)
	if block == 0 {
		return 0
	}
	original, at := layout.Addr(get(c)), block+guardSize
	if original == 0 {
		c.jni.copies.Free(block)
		return 0
	}
	copy(at.Bytes(size), original.Bytes(size))
	for _, guard := range guardsOf(at, size) {
		fill(guard, guardByte)
	}
	c.jni.loans.Store(at, loan{what, original, size})
	return layout.Value(at)
}

// takeBack runs the function that releases them.
func (c call) takeBack(what string, release func(call) layout.Value) layout.Value {
	at, name, isString := c.address(2), "Release"+what, strings.HasPrefix(what, "String")
	if at == 0 && isString {
		return 0
	}
	c.require(at != 0, "Elements vector null")
	found, _ := c.jni.loans.Load(at)
	l, _ := found.(loan)
	c.require(l.what == what, name+" called on something not allocated by Get"+what)
	for _, guard := range guardsOf(at, l.size) {
		if bytes.Count(guard, []byte{guardByte}) == guardSize {
			continue
		}
		c.require(!isString, name+": release chars failed bounds check.")
		c.fatal(name + ": failed bounds check")
	}

	mode := int32(releaseAbort)
	if !isString {
		mode = c.int(3)
		c.require(0 <= mode && mode <= releaseAbort, "Unrecognized array release mode")
		c.require(c.arrayBytes() == l.size, name+" called on the elements of another array")
	}
	if mode != releaseAbort {
		copy(l.original.Bytes(l.size), at.Bytes(l.size))
	}
	if mode != releaseCommit || strings.HasSuffix(what, "Critical") {
		c.jni.loans.Delete(at)
		fill(at.Bytes(l.size), freedByte)
		c.jni.copies.Free(at - guardSize)
	}
	c.frame.Ints[2] = layout.Value(l.original)
	return release(c)
}

// arrayBytes returns the size of the elements of the first argument.
func (c call) arrayBytes() int {
	return c.Mem.Length(c.object(1)) << c.ClassOf(c.object(1)).Element.Kind.Shift()
}
