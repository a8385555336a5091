package emit

import (
	"unsafe"

	"github.com/moka/moka/internal/runtime/layout"
)

// The offsets of what generated code reads and writes in the thread block.
const (
	threadAllocTop    = int32(unsafe.Offsetof(layout.Thread{}.AllocTop))
	threadAllocEnd    = int32(unsafe.Offsetof(layout.Thread{}.AllocEnd))
	threadStackLimit  = int32(unsafe.Offsetof(layout.Thread{}.StackLimit))
	threadLockTop     = int32(unsafe.Offsetof(layout.Thread{}.LockTop))
	threadLockLimit   = int32(unsafe.Offsetof(layout.Thread{}.LockLimit))
	threadException   = int32(unsafe.Offsetof(layout.Thread{}.Exception))
	threadObject      = int32(unsafe.Offsetof(layout.Thread{}.Object))
	threadCurrent     = int32(unsafe.Offsetof(layout.Thread{}.Current))
	threadState       = int32(unsafe.Offsetof(layout.Thread{}.State))
	threadExit        = int32(unsafe.Offsetof(layout.Thread{}.Exit))
	threadAnchor      = int32(unsafe.Offsetof(layout.Thread{}.Anchor))
	threadHelper      = int32(unsafe.Offsetof(layout.Thread{}.Helper))
	threadCallee      = int32(unsafe.Offsetof(layout.Thread{}.Callee))
	threadTarget      = int32(unsafe.Offsetof(layout.Thread{}.Target))
	threadArgs        = int32(unsafe.Offsetof(layout.Thread{}.Args))
	threadResult      = int32(unsafe.Offsetof(layout.Thread{}.Result))
	threadFloatResult = int32(unsafe.Offsetof(layout.Thread{}.FloatResult))
	threadIntArgs     = int32(unsafe.Offsetof(layout.Thread{}.IntArgs))
	threadFloatArgs   = int32(unsafe.Offsetof(layout.Thread{}.FloatArgs))
	threadLeave       = int32(unsafe.Offsetof(layout.Thread{}.Leave))
	threadToGo        = int32(unsafe.Offsetof(layout.Thread{}.ToGo))
	threadBase        = int32(unsafe.Offsetof(layout.Thread{}.Base))
	threadSpill       = int32(unsafe.Offsetof(layout.Thread{}.Spill))
)

// The same for class blocks, method blocks and the globals.
const (
	classSize        = int32(unsafe.Offsetof(layout.Class{}.Size))
	classShape       = int32(unsafe.Offsetof(layout.Class{}.Shape))
	classElemShift   = int32(unsafe.Offsetof(layout.Class{}.ElemShift))
	classFlags       = int32(unsafe.Offsetof(layout.Class{}.Flags))
	classCheckOffset = int32(unsafe.Offsetof(layout.Class{}.CheckOffset))
	classLookupTable = int32(unsafe.Offsetof(layout.Class{}.LookupTable))
	classLookupMask  = int32(unsafe.Offsetof(layout.Class{}.LookupMask))
	classMirror      = int32(unsafe.Offsetof(layout.Class{}.Mirror))
	classElement     = int32(unsafe.Offsetof(layout.Class{}.Element))
	classSuper       = int32(unsafe.Offsetof(layout.Class{}.Super))
	classState       = int32(unsafe.Offsetof(layout.Class{}.State))
	classArray       = int32(unsafe.Offsetof(layout.Class{}.Array))

	lookupValue = int32(unsafe.Offsetof(layout.LookupEntry{}.Value))
	lookupSize  = int32(unsafe.Sizeof(layout.LookupEntry{}))
	lockNested  = int32(unsafe.Offsetof(layout.LockEntry{}.Nested))
	lockSize    = int32(unsafe.Sizeof(layout.LockEntry{}))

	methodEntry    = int32(unsafe.Offsetof(layout.Method{}.Entry))
	methodDispatch = int32(unsafe.Offsetof(layout.Method{}.Dispatch))

	globalStubs       = int32(unsafe.Offsetof(layout.Globals{}.Stubs))
	globalFields      = layout.GlobalsStart + layout.Offset(unsafe.Offsetof(layout.Globals{}.Fields))
	globalMirrorClass = globalFields + layout.Offset(unsafe.Offsetof(layout.KnownFields{}.MirrorClass))
)

// Global returns the address of a cell, a static field or a piece of metadata.
func (r *Registers) Global(o layout.Offset) Addr { return At(r.Base, int32(o)) }

// Meta returns the address disp bytes into the block or cell whose Offset a register holds.
func (r *Registers) Meta(block Reg, disp int32) Addr { return Addr{r.Base, block, 0, disp} }

// Field returns the address offset bytes into the object that a register refers to.
func (r *Registers) Field(object Reg, offset int32) Addr {
	return Addr{r.Base, object, layout.RefShift, offset}
}

// ClassWord returns the class word of an object.
func (r *Registers) ClassWord(object Reg) Operand { return Mem(r.Field(object, layout.ClassOffset)) }

// Length returns the length of an array.
func (r *Registers) Length(array Reg) Operand { return Mem(r.Field(array, layout.LengthOffset)) }

// Spill returns the address of a slot of Thread.Spill.
func (r *Registers) Spill(slot int) Addr { return At(r.Thread, threadSpill+8*int32(slot)) }

// CurrentThread returns the reference to the running java.lang.Thread.
func (r *Registers) CurrentThread() Operand { return r.inThread(threadCurrent) }

// CarrierThread returns the reference to the running platform thread.
func (r *Registers) CarrierThread() Operand { return r.inThread(threadObject) }

// HelperResult returns where a helper leaves its result, until the next helper or safepoint.
func (r *Registers) HelperResult() Operand { return r.inThread(threadResult) }

// Exception returns the exception in flight.
func (r *Registers) Exception() Operand { return r.inThread(threadException) }

func (r *Registers) inThread(offset int32) Operand { return Mem(At(r.Thread, offset)) }

func (r *Registers) helperArg(i int) Operand { return r.inThread(threadArgs + 8*int32(i)) }

// stub returns the memory that holds the address of s.
func (r *Registers) stub(s layout.Stub) Operand {
	return Mem(r.Globals.Plus(globalStubs + 8*int32(s)))
}
