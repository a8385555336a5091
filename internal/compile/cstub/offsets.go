package cstub

import (
	"unsafe"

	"github.com/moka/moka/internal/runtime/layout"
)

// The offsets of what the stubs read and write in the blocks of package layout.
const (
	threadStackLimit = int32(unsafe.Offsetof(layout.Thread{}.StackLimit))
	threadException  = int32(unsafe.Offsetof(layout.Thread{}.Exception))
	threadState      = int32(unsafe.Offsetof(layout.Thread{}.State))
	threadAlerted    = int32(unsafe.Offsetof(layout.Thread{}.Alerted))
	threadAnchor     = int32(unsafe.Offsetof(layout.Thread{}.Anchor))
	threadLeave      = int32(unsafe.Offsetof(layout.Thread{}.Leave))
	threadG          = int32(unsafe.Offsetof(layout.Thread{}.G))
	threadCallee     = int32(unsafe.Offsetof(layout.Thread{}.Callee))
	threadTarget     = int32(unsafe.Offsetof(layout.Thread{}.Target))
	threadIntArgs    = int32(unsafe.Offsetof(layout.Thread{}.IntArgs))
	threadFloatArgs  = int32(unsafe.Offsetof(layout.Thread{}.FloatArgs))
	threadCallsFromC = int32(unsafe.Offsetof(layout.Thread{}.CallsFromC))
	threadEnv        = int32(unsafe.Offsetof(layout.Thread{}.Env))

	frameCaller = int32(unsafe.Offsetof(layout.Frame{}.Caller))
	frameLocals = int32(unsafe.Offsetof(layout.Frame{}.Locals))
	framePC     = int32(unsafe.Offsetof(layout.Frame{}.PC))
	frameSP     = int32(unsafe.Offsetof(layout.Frame{}.SP))
	frameMethod = int32(unsafe.Offsetof(layout.Frame{}.Method))

	methodEntry     = int32(unsafe.Offsetof(layout.Method{}.Entry))
	methodSignature = int32(unsafe.Offsetof(layout.Method{}.Signature))
	methodCallsC    = int32(unsafe.Offsetof(layout.Method{}.CallsC))
	methodClass     = int32(unsafe.Offsetof(layout.Method{}.Class))
	methodCFunction = int32(unsafe.Offsetof(layout.Method{}.CFunction))

	primitiveArrays = layout.GlobalsStart + int32(unsafe.Offsetof(layout.Globals{}.PrimitiveArrays))

	knownFields  = layout.GlobalsStart + int32(unsafe.Offsetof(layout.Globals{}.Fields))
	handleForm   = knownFields + int32(unsafe.Offsetof(layout.KnownFields{}.HandleForm))
	formEntry    = knownFields + int32(unsafe.Offsetof(layout.KnownFields{}.FormEntry))
	memberTarget = knownFields + int32(unsafe.Offsetof(layout.KnownFields{}.MemberTarget))

	classState  = int32(unsafe.Offsetof(layout.Class{}.State))
	classSize   = int32(unsafe.Offsetof(layout.Class{}.Size))
	classShape  = int32(unsafe.Offsetof(layout.Class{}.Shape))
	classMirror = int32(unsafe.Offsetof(layout.Class{}.Mirror))

	envThread       = int32(unsafe.Offsetof(layout.Env{}.Thread))
	envBase         = int32(unsafe.Offsetof(layout.Env{}.Base))
	envJavaVM       = int32(unsafe.Offsetof(layout.Env{}.JavaVM))
	envErrno        = int32(unsafe.Offsetof(layout.Env{}.Errno))
	envStackPointer = int32(unsafe.Offsetof(layout.Env{}.StackPointer))
	envStackLimit   = int32(unsafe.Offsetof(layout.Env{}.StackLimit))
	envLocalStart   = int32(unsafe.Offsetof(layout.Env{}.LocalStart))
	envLocalTop     = int32(unsafe.Offsetof(layout.Env{}.LocalTop))
	envLocalLimit   = int32(unsafe.Offsetof(layout.Env{}.LocalLimit))
	envPinCount     = int32(unsafe.Offsetof(layout.Env{}.PinCount))
	envPins         = int32(unsafe.Offsetof(layout.Env{}.Pins))

	javaVMKey               = int32(unsafe.Offsetof(layout.JavaVM{}.Key))
	javaVMClosed            = int32(unsafe.Offsetof(layout.JavaVM{}.Closed))
	javaVMOlder             = int32(unsafe.Offsetof(layout.JavaVM{}.Older))
	javaVMDirectBufferClass = int32(unsafe.Offsetof(layout.JavaVM{}.DirectBufferClass))
	javaVMBufferAddress     = int32(unsafe.Offsetof(layout.JavaVM{}.BufferAddress))

	upcallJavaVM = int32(unsafe.Offsetof(layout.Upcall{}.JavaVM))
	upcallHandle = int32(unsafe.Offsetof(layout.Upcall{}.Handle))
	upcallMoves  = int32(unsafe.Offsetof(layout.Upcall{}.Moves))
	moveFrom     = int32(unsafe.Offsetof(layout.UpcallMove{}.From))
	moveTo       = int32(unsafe.Offsetof(layout.UpcallMove{}.To))
	moveMask     = int32(unsafe.Offsetof(layout.UpcallMove{}.Mask))
	moveSize     = int32(unsafe.Sizeof(layout.UpcallMove{}))

	cursor          = int32(unsafe.Offsetof(layout.CFrame{}.Cursor))
	cursorInt       = cursor + int32(unsafe.Offsetof(layout.Cursor{}.Int))
	cursorIntEnd    = cursor + int32(unsafe.Offsetof(layout.Cursor{}.IntEnd))
	cursorFloat     = cursor + int32(unsafe.Offsetof(layout.Cursor{}.Float))
	cursorFloatEnd  = cursor + int32(unsafe.Offsetof(layout.Cursor{}.FloatEnd))
	cursorMemory    = cursor + int32(unsafe.Offsetof(layout.Cursor{}.Memory))
	cursorFloatStep = cursor + int32(unsafe.Offsetof(layout.Cursor{}.FloatStep))

	cResultKind   = int32(unsafe.Offsetof(layout.CFrame{}.ResultKind))
	cInts         = int32(unsafe.Offsetof(layout.CFrame{}.Ints))
	cFloats       = int32(unsafe.Offsetof(layout.CFrame{}.Floats))
	cStack        = int32(unsafe.Offsetof(layout.CFrame{}.Stack))
	cIntResults   = int32(unsafe.Offsetof(layout.CFrame{}.IntResults))
	cFloatResults = int32(unsafe.Offsetof(layout.CFrame{}.FloatResults))
	cFunction     = int32(unsafe.Offsetof(layout.CFrame{}.Function))
	cTarget       = int32(unsafe.Offsetof(layout.CFrame{}.Target))
	cJavaVM       = int32(unsafe.Offsetof(layout.CFrame{}.JavaVM))
	cPreserved    = int32(unsafe.Offsetof(layout.CFrame{}.Preserved))
)

// UpcallSize is that of a layout.Upcall.
const UpcallSize = int(unsafe.Sizeof(layout.Upcall{}))

// CFrameSize is the room that a layout.CFrame takes on a stack.
const CFrameSize = (int32(unsafe.Sizeof(layout.CFrame{})) + 15) &^ 15
