package layout

import "unsafe"

// Stub indexes Globals.Stubs. These are the stubs that the runtime knows; the emitter has more.
type Stub uint8

// Go enters the first six with the stack pointer at Thread.JavaSP, a multiple of 16.
const (
	// StubCall loads the argument registers and the method register from the thread and calls
	// Thread.Target. The word at the stack pointer is the Anchor of the caller.
	StubCall Stub = iota
	// StubJump is as StubCall, but jumps: the return address is already at JavaSP-8.
	StubJump
	// StubResume returns Thread.Result, in both result registers, to the address at JavaSP-8.
	StubResume
	// StubResumeThrow goes to the landing pad of the address at JavaSP-8.
	StubResumeThrow
	// StubThawed returns Thread.Result and Thread.FloatResult to the address at JavaSP-8. It jumps, which keeps
	// the processor's record of calls in step for frames that will be frozen again at the same depth.
	StubThawed
	// StubRestore ends a helper for the AnchorSaved frame whose registers lie at JavaSP.
	StubRestore
	// StubReturned is the return address of StubCall. It stores both results and leaves with
	// ExitReturn, as does its landing pad.
	StubReturned
	// StubCallForC is StubCall for generated code. When the callee returns or throws, to StubReturnedToC, it goes on at
	// the address above the Anchor, with the results in their registers.
	StubCallForC
	StubReturnedToC
	// StubInterpret is the entry of a method without code. It stores the argument registers,
	// Callee and an AnchorCall, and leaves with ExitCall.
	StubInterpret
	// StubNative is the entry of a native method. It stores the same, runs HelperNative and
	// returns as StubResume does, or as StubResumeThrow if there is an exception.
	StubNative
	// StubDeoptimized replaces the return address into a frame that must not go on. It and its
	// landing pad save the registers, store an AnchorSaved and leave with ExitDeoptimized.
	// The runtime puts the real return address back.
	StubDeoptimized
	// FirstEmitterStub starts the numbers that only generated code uses.
	FirstEmitterStub
)

// Exit is why generated code left to the interpreter's loop.
type Exit uint32

// The exits.
const (
	ExitReturn      Exit = iota // the callee of StubCall returned, or threw Thread.Exception
	ExitCall                    // run Callee
	ExitSelect                  // as ExitCall, but Callee is an interface method that the receiver's look-up table lacks
	ExitTrap                    // an uncommon trap, with an AnchorSaved
	ExitDeoptimized             // see StubDeoptimized
)

// Helper is a slow path in Go. Its stub saves all registers, stores an AnchorSaved, calls
// Thread.ToGo, restores the registers and returns, to the landing pad if there is an exception.
// Vector registers keep only their low 64 bits.
type Helper uint32

// The helpers, with Thread.Args and Thread.Result.
const (
	// Leaf helpers never throw or reach a safepoint, so they need no site and no landing pad.

	HelperIsSubtype    Helper = iota // class block, class block of the supertype -> 0 or 1
	HelperIdentityHash               // object -> hash
	HelperUnlockTop                  // releases the newest lock; the end of a synchronized method
	HelperWakeBlocked                // object whose lock has just been released, with the contended bit set
	HelperFloatRem                   // x, y -> x % y
	HelperDoubleRem                  // x, y -> x % y
	HelperNanoTime                   // -> System.nanoTime
	// These two allocate past the heap's limit if they must, and leave the collection to the next poll.
	// See jit.View.HeapHasRoom.
	HelperForceInstance // class block of an initialised class -> object
	HelperForceArray    // array class block, small length -> array
	FirstSafepointHelper

	// The others need a site. If the frame is deoptimized meanwhile, it goes on as the site says.

	// HelperPoll's stub stores StateOutside once the frame is published, before it calls Go.
	HelperPoll
	HelperNewInstance   // class block of an initialised class -> object
	HelperNewArray      // array class block, length (may be negative) -> array
	HelperNewMultiArray // array class block, dimensions; the lengths are in Spill -> array
	HelperLink          // method block, bci -> link word
	HelperResolveClass  // method block, constant index -> class block; for catch types
	HelperCheckReceiver // object, class block of the interface that an invokeinterface names
	HelperLock          // object, not null; the lock is held when it returns
	HelperUnlock        // object, not null
	HelperFinalizable   // object; all that Object.<init> does
	HelperInvoked       // method block; its invocation counter is due
	HelperLooped        // method block, bci of the loop header; the runtime does the OSR, by deoptimizing

	// These always throw.

	HelperThrowNullPointer
	HelperThrowDivideByZero
	HelperThrowIndex      // index, length
	HelperThrowClassCast  // object, class block
	HelperThrowArrayStore // object
	// HelperThrowSpecialReceiver takes the receiver of an invokespecial, and the calling interface that it lacks.
	HelperThrowSpecialReceiver
	// HelperThrowStackOverflow runs in place of a method that has no frame yet, with an AnchorCall for its caller.
	HelperThrowStackOverflow

	HelperNative // see StubNative
	// HelperPollInStub is the poll of a library method's stub, with an AnchorCall for its caller. It takes the method
	// and the arguments as HelperNative does, and those are roots meanwhile. It never throws.
	HelperPollInStub
	HelperFault // has no stub: the signal handler sends a thread here, with its Fault

	// The stubs that call C use these, with a native method's Frame as the anchor.

	HelperEnterC     // sets Thread.Env, or throws
	HelperFromC      // C has called a function; its CFrame is the argument, and Thread.Env is zero if C is not to go on
	HelperEnterJava  // enters the Java state, from outside it
	HelperLockNative // enters the monitor of the synchronized method
)

// Globals is the block at GlobalsStart.
type Globals struct {
	// StaticBase is an object that never moves, for Unsafe to reach static fields from.
	StaticBase [2]uint32
	// EmptyLookup is the look-up table that every class starts with.
	EmptyLookup LookupEntry
	// The interpreter reports a counter when it has no bit in its mask.
	InvocationMask, BackEdgeMask uint32
	// NextThreadID is the counter from which java.lang.Thread takes its ids.
	NextThreadID int64
	Fields       KnownFields
	// PrimitiveArrays holds the array class blocks by the operand of newarray.
	PrimitiveArrays [12]Offset
	Stubs           Stubs
}

// Stubs holds the address of each Stub.
type Stubs [128]Addr

// GlobalsSize is the size of Globals.
const GlobalsSize = uint32(unsafe.Sizeof(Globals{}))

// KnownFields are the offsets of the fields that generated code reads in the JDK's objects.
type KnownFields struct {
	MirrorClass  uint32 // java.lang.Class: the Offset of its class block
	HandleForm   uint32 // MethodHandle.form
	FormEntry    uint32 // LambdaForm.vmentry
	MemberTarget uint32 // MemberName: the Offset of its method block
}

// Globals returns the VM's globals.
func (m Memory) Globals() *Globals { return (*Globals)(m.At(GlobalsStart).Pointer()) }

// Stub returns the address of a stub.
func (m Memory) Stub(s Stub) Addr { return m.Globals().Stubs[s] }

// IsBrief reports whether h runs none of the program's code, and waits for nothing but a collection.
func (h Helper) IsBrief() bool {
	switch h {
	case HelperIsSubtype, HelperIdentityHash, HelperUnlockTop, HelperFloatRem, HelperDoubleRem, HelperNanoTime,
		HelperForceInstance, HelperForceArray, HelperNewInstance, HelperNewArray:
		return true
	}
	return false
}
