package ccall

import (
	"slices"

	"github.com/moka/moka/internal/compile/cstub"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// A jobject is the address of a Ref that the collector keeps up to date, or zero. The Ref is an argument in a native
// method's frame, a class's cell, or a slot here or in a Table.
//
// An Env's local references are a stack of slots, in frames. A frame starts with a native method, whose stub cuts the
// stack back to there, or with PushLocalFrame. Deleting any slot but the newest leaves a hole. When the stack is at
// its limit, the frame that a hole lies in may fill it. A newer frame may not, or its reference would outlive it.

// A slot may hold a mark. No object has such a reference.
const (
	frameMark layout.Ref = 1 + iota // where PushLocalFrame was called
	noteMark                        // see Note
)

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

// localState is what Go knows of the stack of local references. Generated code cuts that back unseen, so any entry may
// be out of date.
type localState struct {
	holes  []layout.Addr // in rising order
	frames []layout.Addr // the slots that have been given a frameMark
}

const leastLocals = 512 * layout.RefSize

func (e *Env) startLocals(at layout.Addr) {
	e.block.LocalStart, e.block.LocalTop, e.block.LocalLimit = at, at, at+leastLocals
}

func (e *Env) locals() []layout.Ref {
	return layout.Slice[layout.Ref](e.block.LocalStart, int(e.block.LocalTop-e.block.LocalStart)/layout.RefSize)
}

func (e *Env) visitLocals(visit func(*layout.Ref)) {
	locals := e.locals()
	for i, object := range locals {
		if object > noteMark {
			visit(&locals[i])
		}
	}
}

// NewLocal returns a local reference to an object, and zero for null. Objects may move only if it throws.
func (e *Env) NewLocal(object layout.Ref) layout.Addr {
	if object == 0 {
		return 0
	}
	if e.block.LocalTop >= e.block.LocalLimit {
		if hole := e.makeRoom(); hole != 0 {
			*hole.Ref() = object
			return hole
		}
	}
	return e.pushLocal(object)
}

// pushLocal may pass the limit.
func (e *Env) pushLocal(object layout.Ref) layout.Addr {
	b := e.block
	slot := b.LocalTop
	if slot >= b.LocalLimit && !e.memory.reaches(slot+layout.RefSize) {
		e.ThrowOutOfMemory("too many local references")
		return 0
	}
	*slot.Ref() = object
	b.LocalTop += layout.RefSize
	return slot
}

// makeRoom returns a hole in the newest frame, or moves the limit and returns zero.
func (e *Env) makeRoom() (hole layout.Addr) {
	b, s, floor := e.block, &e.localState, e.frameStart()
	if hole := e.takeHole(floor); hole != 0 {
		return hole
	}
	isSmall := b.LocalTop-floor <= floor-b.LocalStart
	if len(s.holes) == 0 || !isSmall {
		e.listHoles()
		older, _ := slices.BinarySearch(s.holes, floor)
		enough := len(e.locals())/8 + 1 // to pay for the search
		if len(s.holes)-older >= enough {
			return e.takeHole(floor)
		}
		if older < enough || !isSmall {
			s.holes = s.holes[:0]
		}
	}
	if len(s.holes) > 0 {
		b.LocalLimit = floor // so the older frame comes here next, before it can grow the stack
		return 0
	}
	if doubled := min(b.LocalTop+max(b.LocalTop-b.LocalStart, leastLocals), e.memory.End()); e.memory.reaches(doubled) {
		b.LocalLimit = doubled
	}
	return 0
}

func (e *Env) listHoles() {
	locals, s := e.locals(), &e.localState
	s.holes = s.holes[:0]
	for i, object := range locals {
		if object == 0 {
			s.holes = append(s.holes, layout.AddrOf(&locals[i]))
		}
	}
}

// takeHole returns a hole that is not below floor, or zero.
func (e *Env) takeHole(floor layout.Addr) layout.Addr {
	s := &e.localState
	for last := len(s.holes) - 1; last >= 0 && s.holes[last] >= floor; last-- {
		hole := s.holes[last]
		s.holes = s.holes[:last]
		if e.holds(hole, 0) {
			return hole
		}
	}
	return 0
}

func (e *Env) holds(slot layout.Addr, content layout.Ref) bool {
	return e.IsLocal(slot) && *slot.Ref() == content
}

// methodStart returns the first slot of the native method that is running, or of the stack.
func (e *Env) methodStart() layout.Addr {
	if top := e.Block.Anchor; top != 0 && top.Kind() == layout.AnchorInterpreted {
		if e.Mem.Method(top.Addr().Frame().Method).CFunction != 0 {
			return min(max(cstub.LocalsAtEntry(top.Addr()), e.block.LocalStart), e.block.LocalTop)
		}
	}
	return e.block.LocalStart
}

// newestMark returns the slot of the newest frameMark, or zero.
func (e *Env) newestMark() layout.Addr {
	s := &e.localState
	for last := len(s.frames) - 1; last >= 0; last-- {
		if e.holds(s.frames[last], frameMark) {
			return s.frames[last]
		}
		s.frames = s.frames[:last]
	}
	return 0
}

func (e *Env) frameStart() layout.Addr { return max(e.methodStart(), e.newestMark()) }

// IsLocal reports whether a jobject is on the stack of local references.
func (e *Env) IsLocal(object layout.Addr) bool {
	return e.block.LocalStart <= object && object < e.block.LocalTop
}

// IsLiveLocal is IsLocal for one that has not been deleted.
func (e *Env) IsLiveLocal(object layout.Addr) bool {
	return e.IsLocal(object) && *object.Ref() > noteMark
}

// DeleteLocal frees a local reference, and ignores any other.
func (e *Env) DeleteLocal(object layout.Addr) {
	e.ClearLocal(object)
	e.cutLocals(e.block.LocalTop)
}

// ClearLocal is DeleteLocal, but leaves a hole even at the top, so the slot is not used again soon.
func (e *Env) ClearLocal(object layout.Addr) {
	if e.IsLocal(object) {
		*object.Ref() = 0
	}
}

// cutLocals ends the stack at top, or below any holes that lead up to that.
func (e *Env) cutLocals(top layout.Addr) {
	for e.holds(top-layout.RefSize, 0) {
		top -= layout.RefSize
	}
	e.block.LocalTop = top
}

// PushLocalFrame reports false if it has thrown.
func (e *Env) PushLocalFrame() bool {
	e.newestMark() // forgets the frames that have ended
	mark := e.pushLocal(frameMark)
	if mark != 0 {
		e.localState.frames = append(e.localState.frames, mark)
	}
	return mark != 0
}

// PopLocalFrame frees the local references that have been made since the native method last called PushLocalFrame.
func (e *Env) PopLocalFrame() {
	if mark := e.newestMark(); mark >= e.methodStart() {
		e.cutLocals(mark)
	}
}

// A Note tells whether the frame in which it was made has ended.
type Note layout.Addr

// NewNote returns zero if it throws.
func (e *Env) NewNote() Note { return Note(e.NewLocal(noteMark)) }

// TakeNote deletes a note, and reports whether it was still there.
func (e *Env) TakeNote(n Note) bool {
	isThere := e.holds(layout.Addr(n), noteMark)
	if isThere {
		e.ClearLocal(layout.Addr(n))
	}
	return isThere
}
