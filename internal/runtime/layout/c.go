package layout

// Env is what a JNIEnv points to. It belongs to one kernel thread, and is bound to the Java thread that runs there.
type Env struct {
	Functions Addr // JNI's table
	Thread    Addr // the thread block, or zero while no Java thread is bound
	Base      Memory
	JavaVM    Addr
	Errno     Addr // the kernel thread's errno

	// C has a stack of its own. StackPointer is where the next call of C starts.
	StackPointer, StackLow, StackHigh Addr
	StackLimit                        Addr // below which C may not call Java

	// A local reference is the address of a Ref between LocalStart and LocalTop. LocalLimit is how far those may grow.
	LocalStart, LocalTop, LocalLimit Addr

	// Pins holds the address of the first element of each array that C has in a critical region. An entry is added
	// only in the Java state, but may be removed outside it.
	PinCount uint64
	Pins     [MaxPins]Addr

	Next Addr // the VM's next Env, for the signal handler
}

// MaxPins is the number of critical regions that generated code can open. Go keeps any others.
const MaxPins = 14

// Env returns the block at a.
func (a Addr) Env() *Env { return (*Env)(a.Pointer()) }

// JavaVM is what JNI's type of that name points to. It outlives its VM, since a library may keep it.
type JavaVM struct {
	Functions Addr
	Key       uint32 // of the thread-specific value that holds a kernel thread's Env
	Closed    uint32
	Older     Addr // the next in the list that JNI_GetCreatedJavaVMs searches

	DirectBufferClass Offset // java.nio.DirectByteBuffer
	BufferAddress     uint32 // the offset of its field
}

// JavaVM returns the block at a.
func (a Addr) JavaVM() *JavaVM { return (*JavaVM)(a.Pointer()) }

// A CFunction numbers the functions of the VM's that C can call. The first are those of JNIEnv, by their places in
// its table.
type CFunction uint32

// EnvFunctions is how many functions take a JNIEnv first: those of the table, and those of the JDK's C libraries.
const EnvFunctions = 288

// The other functions.
const (
	CDestroyVM CFunction = EnvFunctions + iota
	CAttach
	CAttachDaemon
	CDetach
	CThreadExit  // the destructor of JavaVM.Key
	CUpcallThrew // an upcall has ended with an exception
	CFirstUpcall // the foreign function API's upcalls have this number and those after it
)

// CFrame is a call between C and Go, and lies on C's stack. Its registers are in the order of the C calling convention.
type CFrame struct {
	Ints   [9]Value // on arm64, the last is the address of a result in memory
	Floats [8]Value // the low 64 bits of each
	Stack  Addr     // the first argument that has no register

	IntResults   [2]Value
	FloatResults [4]Value

	Function CFunction // that C has called
	Target   Addr      // that Go calls, or the Upcall that C has
	JavaVM   Addr      // set if the caller may have no Env

	// Generated code keeps these while it calls a method for JNI.
	Cursor     Cursor
	ResultKind Value

	Buffer    [8]Value  // where an upcall leaves a result that takes several registers
	Preserved [19]Value // the registers that C expects to find unchanged
}

// A Cursor is how far variadic arguments have been read: first the saved registers of their class, and then memory.
type Cursor struct {
	Int, IntEnd, Float, FloatEnd, Memory Addr
	FloatStep                            Addr // zero in an array of jvalue
}

// An Upcall is what generated code knows of one of the foreign function API's.
type Upcall struct {
	JavaVM Addr
	Handle Addr // a global reference to its MethodHandle, or zero if Go must make the call
	// Moves end with one that is zero.
	Moves [IntArgRegs + FloatArgRegs]UpcallMove
}

// An UpcallMove copies an argument from an offset in a CFrame to one in a thread block.
type UpcallMove struct {
	From, To uint16
	Mask     Value
}

// Upcall returns the block at a.
func (a Addr) Upcall() *Upcall { return (*Upcall)(a.Pointer()) }

// CFrame returns the frame at a.
func (a Addr) CFrame() *CFrame { return (*CFrame)(a.Pointer()) }

// SetResult sets the result of a function that returns one value, of any kind.
func (f *CFrame) SetResult(v Value) { f.IntResults[0], f.FloatResults[0] = v, v }
