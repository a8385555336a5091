package layout

import "unsafe"

// The calling convention passes this many arguments in registers, on every architecture.
// The others go through Thread.Spill, in order.
const (
	IntArgRegs   = 6
	FloatArgRegs = 8
)

// ResultReg is the number of the integer and of the floating-point result register.
const ResultReg = 0

// PollOffset is where Go's g has the stack guard, which is negative when the thread must poll.
const PollOffset = 16

// SpillSlots bounds the locals of a method that is entered by OSR.
const SpillSlots = 1024

// The states of a thread. Only a thread in the Java state may touch the heap.
const (
	StateOutside = 0
	StateJava    = 1
)

// StackRedZone is the space below Thread.StackLimit. It takes one compiled frame of up to
// MaxUncheckedFrame bytes, the stubs' frames, and what deoptimization adds.
const (
	StackRedZone      = 96 << 10
	MaxUncheckedFrame = 16 << 10
	// StackReserve is the top of the red zone, in which the interpreter finishes the JDK's critical sections.
	StackReserve = 8 << 10
)

// AllocBufferSize is the size of a busy thread's thread-local allocation buffer (TLAB), which stays in the
// first-level cache between being zeroed and being used.
const AllocBufferSize = 32 << 10

// Thread is a thread block.
type Thread struct {
	// The TLAB, in the units of a Ref. It is already zeroed.
	AllocTop, AllocEnd uint64
	ClaimEnd           uint64 // how far the TLAB can grow
	StackLimit         Addr

	// The lock stack grows up. LockTop is past the last LockEntry, and an entry for no object lies below the first.
	LockTop, LockLimit Addr

	Exception Ref    // in flight; a landing pad takes it and stores zero
	Object    Ref    // the java.lang.Thread, a platform thread
	State     uint32 // StateJava or StateOutside
	Alerted   uint32 // not zero if Go must see the next entry into the Java state
	Exit      Exit   // why a stub left to Go
	Anchor    Anchor // the newest frame, while Go code runs

	Helper Helper
	Callee Offset   // a method block
	Target Addr     // where StubCall and StubJump go
	Args   [4]Value // of a helper; only the low half of a 32-bit argument counts
	Result Value    // of a helper, a native method or an interpreted method; the integer result of StubCall
	// FloatResult is the floating-point result of StubCall.
	FloatResult Value

	IntArgs   [IntArgRegs]Value
	FloatArgs [FloatArgRegs]Value

	// The transition. A stub jumps to Leave to return to the interpreter's loop, and calls ToGo to run
	// Helper. Both destroy every register but the thread's, the base, g and (ToGo) the stack pointer.
	Leave, ToGo      Addr
	Base             Memory
	JavaSP           Addr // the stack pointer that a stub starts with
	GoSP, GoFP, GoLR Addr
	G                Addr
	// Env is zero unless generated code may call C as it is. A helper sets NextEnv to bring that about as it returns.
	Env, NextEnv Addr

	Current          Ref   // Object, or the virtual thread that it carries
	Pins             int32 // how often the newest continuation has asked not to be frozen
	ScopedValueCache Ref   // what Thread.setScopedValueCache stores

	CallsFromC int32 // the calls of Java under way that C has made with no Go in between

	// Waits counts the beginnings and ends of waits, so it is odd during one. Only the thread itself writes it.
	Waits uint32

	ClaimSize uint64 // of the last run of eden that the thread has claimed for its TLAB, in bytes

	// Taken is the bytes that the thread has taken from the heap, less what it has left of earlier TLABs.
	Taken uint64

	// Poked is not zero while the thread may have to throw at its polls: LostPage is set, or its call is cancelled.
	Poked uint32
	// LostPage says that generated code has skipped an access to a page that a mapped file has lost.
	LostPage bool
	// Suspended says that ToGo has returned to Go in place of running the helper. The code resumes at JavaSP.
	Suspended bool

	// Spill carries the arguments that have no register, the locals of an OSR entry (local i in slot i; a long
	// or double in its first), and the lengths of HelperNewMultiArray. The callee reads it before any other Java
	// code runs.
	Spill [SpillSlots]Value
}

// LockEntry is one acquisition of a lock.
type LockEntry struct {
	Object Ref
	Nested uint32 // 1 if the thread already held the lock, so that leaving does not release it
}

// Anchor names a frame: an address that is a multiple of 8, and its kind in the low bits.
type Anchor Addr

// The kinds of anchor. The zero Anchor is the end of the stack.
const (
	// AnchorInterpreted is the address of a Frame.
	AnchorInterpreted Anchor = 1
	// AnchorCall is the stack pointer of a compiled frame that made a call. The return address is at -8.
	AnchorCall Anchor = 2
	// AnchorSaved is as AnchorCall, with the frame's registers at -SavedRegsDistance.
	AnchorSaved Anchor = 3
)

// Kind returns AnchorInterpreted, AnchorCall, AnchorSaved or zero.
func (a Anchor) Kind() Anchor { return a & 7 }

// Addr returns the address without its kind.
func (a Anchor) Addr() Addr { return Addr(a &^ 7) }

// SavedRegs holds registers by their hardware number, and the low 64 bits of the floating-point ones.
type SavedRegs struct {
	Int, Float [32]Value
}

// SavedRegsDistance is how far below a compiled frame's stack pointer a stub saves the registers.
const SavedRegsDistance = 16 + Addr(unsafe.Sizeof(SavedRegs{}))

// SavedRegs returns the registers of an AnchorSaved frame.
func (a Anchor) SavedRegs() *SavedRegs { return (*SavedRegs)((a.Addr() - SavedRegsDistance).Pointer()) }

// Frame is the frame of an interpreted or native method, or marks where Go called Java.
//
// Local i is at Locals-8*i, and the operand stack grows down from the frame. A long or a double is in the
// first of its two locals, which is the first of its two stack slots to be pushed. A native method has one
// local per parameter.
type Frame struct {
	Caller Anchor
	Locals Addr
	PC     Addr   // the current instruction's first word; zero before the first, when only the arguments count
	SP     Addr   // the top operand, or the frame itself; the arguments of a running call are popped
	Method Offset // zero in the frame that marks a call from Go
	Step   uint8  // the length in bytes of the words of a running call
	Awaits Kind   // the result of a running call of compiled code
	Locks  uint16 // how many it holds, if its method is Unpaired
}

// Local returns the address of local variable i.
func (f *Frame) Local(i int) Addr { return f.Locals - Addr(SlotSize*i) }

// Operand returns the address of slot i of the operand stack, counted from the bottom.
func (f *Frame) Operand(i int) Addr { return AddrOf(f) - Addr(SlotSize*(i+1)) }

// MarksGoCall reports whether f is no method's frame, but marks a call from Go.
func (f *Frame) MarksGoCall() bool { return f.Method == 0 }

// FrameSize is the size of a Frame.
const FrameSize = Addr(unsafe.Sizeof(Frame{}))

// Frame returns the frame at a.
func (a Addr) Frame() *Frame { return (*Frame)(a.Pointer()) }

// Thread returns the thread block at a.
func (a Addr) Thread() *Thread { return (*Thread)(a.Pointer()) }
