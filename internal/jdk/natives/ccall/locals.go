package ccall

import (
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// A jobject is the address of a Ref that the collector keeps up to date, or zero. The Ref is an argument in a native
// method's frame, a class's cell, or a slot here or in a Table.
//
// An Env's local references are a stack of slots. A native method's stub cuts it back to where it was. Deleting any but
// the newest leaves a hole, which is filled only when the stack has reached its limit.

// frameMark stands in a slot where PushLocalFrame was called. No object has that reference.
const frameMark layout.Ref = 1

// Resolve returns the object that a jobject refers to. The caller is in the Java state.
func Resolve(object layout.Addr) layout.Ref {
	if object == 0 {
		return 0
	}
	return *object.Ref()
}

// growing is a reservation that is committed as it fills. References into it must never move.
type growing struct {
	addrspace.Region
	committed *addrspace.Area
}

const growthUnit = 64 << 10

func (g *growing) reserve() (err error) {
	size := uintptr(256 << 20)
	if _, limited := addrspace.Limit(); limited {
		size = 4 << 20
	}
	g.Region, err = addrspace.Reserve(0, size)
	if err != nil {
		return err
	}
	g.Advise(addrspace.SmallPages)
	g.committed = addrspace.NewArea(g.Start, g.End(), growthUnit)
	if !g.reaches(g.Start + growthUnit) {
		_ = g.Unmap() // the refusal says more
		return addrspace.Refusal("JNI's references")
	}
	return nil
}

// reaches commits the memory up to end, and reports whether it could.
func (g *growing) reaches(end layout.Addr) bool {
	return end <= g.End() && g.committed.Grow(end, addrspace.ForProgram)
}

// A holeSearch goes round the stack of local references.
type holeSearch struct {
	next  int
	found int // in this round
}

func (e *Env) startLocals(at layout.Addr) {
	const first = 512
	e.block.LocalStart, e.block.LocalTop, e.block.LocalLimit = at, at, at+first*layout.RefSize
}

func (e *Env) locals() []layout.Ref {
	return layout.Slice[layout.Ref](e.block.LocalStart, int(e.block.LocalTop-e.block.LocalStart)/layout.RefSize)
}

func (e *Env) visitLocals(visit func(*layout.Ref)) {
	locals := e.locals()
	for i, object := range locals {
		if object > frameMark {
			visit(&locals[i])
		}
	}
}

// NewLocal returns a local reference to an object, and zero for null. Objects may move only if it throws.
func (e *Env) NewLocal(object layout.Ref) layout.Addr {
	if object == 0 {
		return 0
	}
	if e.block.LocalTop == e.block.LocalLimit {
		if hole := e.findHole(); hole != nil {
			*hole = object
			return layout.AddrOf(hole)
		}
	}
	return e.pushLocal(object)
}

func (e *Env) pushLocal(object layout.Ref) layout.Addr {
	b := e.block
	if b.LocalTop == b.LocalLimit {
		doubled := min(2*b.LocalLimit-b.LocalStart, e.memory.End())
		if doubled == b.LocalLimit || !e.memory.reaches(doubled) {
			e.ThrowOutOfMemory("too many local references")
			return 0
		}
		b.LocalLimit = doubled
	}
	slot := b.LocalTop
	*slot.Ref() = object
	b.LocalTop += layout.RefSize
	return slot
}

// findHole returns nil if there are too few for the search to pay.
func (e *Env) findHole() *layout.Ref {
	locals, s := e.locals(), &e.holes
	for {
		for ; s.next < len(locals); s.next++ {
			if locals[s.next] == 0 {
				s.found++
				return &locals[s.next]
			}
		}
		plenty := s.found >= len(locals)/4
		*s = holeSearch{}
		if !plenty {
			return nil
		}
	}
}

// IsLocal reports whether a jobject is on the stack of local references.
func (e *Env) IsLocal(object layout.Addr) bool {
	return e.block.LocalStart <= object && object < e.block.LocalTop
}

// DeleteLocal frees a local reference, and ignores any other.
func (e *Env) DeleteLocal(object layout.Addr) {
	if !e.IsLocal(object) {
		return
	}
	*object.Ref() = 0
	if object+layout.RefSize == e.block.LocalTop {
		e.block.LocalTop = object
	}
}

// PushLocalFrame reports false if it has thrown.
func (e *Env) PushLocalFrame() bool { return e.pushLocal(frameMark) != 0 }

// PopLocalFrame frees the local references that have been made since PushLocalFrame.
func (e *Env) PopLocalFrame() {
	locals := e.locals()
	for i := len(locals) - 1; i >= 0; i-- {
		if locals[i] == frameMark {
			e.block.LocalTop = layout.AddrOf(&locals[i])
			return
		}
	}
}
