package cstub

import (
	"strings"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/runtime/layout"
)

// A fast function does the usual case of one of JNI's in generated code. In any other case, or if a safepoint is near,
// it jumps to the plain entry with its arguments intact. It uses no register that C preserves.

// The places in JNI's table of the functions that have a fast path. Where there is one for each primitive type,
// this is the first, and the rest follow in the order of Primitives.
const (
	exceptionOccurred             = 15
	deleteLocalRef                = 23
	isSameObject                  = 24
	newLocalRef                   = 25
	getObjectClass                = 31
	getObjectField                = 95
	getPrimitiveField             = 96
	setPrimitiveField             = 105
	getArrayLength                = 171
	getObjectArrayElement         = 173
	newPrimitiveArray             = 175
	getArrayRegion                = 199
	setArrayRegion                = 207
	getPrimitiveArrayCritical     = 222
	releasePrimitiveArrayCritical = 223
	exceptionCheck                = 228
	getDirectBufferAddress        = 230
)

// Primitives are the primitive kinds, in the order of JNI's table.
const Primitives = "ZBCSIJFD"

type fastPath struct {
	*entryGenerator
	slow emit.Label

	env, thread, x, y emit.Reg // the last two are temporaries
}

// fast emits one function. Its body starts outside the Java state.
func (g *entryGenerator) fast(f layout.CFunction, body func(*fastPath)) {
	p := &fastPath{g, g.Later(func() { g.enter(f, g.withEnv) }), g.c.IntArgs[0], g.c.temps[1], g.c.temps[0], g.c.temps[2]}
	g.out.Fast[f] = g.start()
	body(p)
}

func (g *entryGenerator) fastFunctions() {
	g.fast(exceptionOccurred, (*fastPath).noException)
	g.fast(exceptionCheck, (*fastPath).noException)
	g.fast(deleteLocalRef, (*fastPath).deleteLocalRef)
	g.fast(isSameObject, (*fastPath).isSameObject)
	g.fast(newLocalRef, (*fastPath).newLocalRef)
	g.fast(getObjectClass, (*fastPath).getObjectClass)
	g.fast(getObjectField, (*fastPath).getObjectField)
	g.fast(getArrayLength, (*fastPath).getArrayLength)
	g.fast(getObjectArrayElement, (*fastPath).getObjectArrayElement)
	g.fast(getPrimitiveArrayCritical, (*fastPath).pin)
	g.fast(releasePrimitiveArrayCritical, (*fastPath).unpin)
	g.fast(getDirectBufferAddress, (*fastPath).getDirectBufferAddress)
	for i, k := range []layout.Kind(Primitives) {
		n := layout.CFunction(i)
		g.fast(getPrimitiveField+n, func(p *fastPath) { p.getField(k) })
		g.fast(setPrimitiveField+n, func(p *fastPath) { p.setField(k) })
		g.fast(newPrimitiveArray+n, func(p *fastPath) { p.newArray(k) })
		g.fast(getArrayRegion+n, func(p *fastPath) { p.copyRegion(k, false) })
		g.fast(setArrayRegion+n, func(p *fastPath) { p.copyRegion(k, true) })
	}
}

func (p *fastPath) arg(i int) emit.Reg { return p.c.IntArgs[i] }

// intArg returns the register of a 32-bit argument, whose upper half C has left undefined.
func (p *fastPath) intArg(i int) emit.Reg {
	p.Convert(emit.I32, p.arg(i), emit.I64, p.arg(i))
	return p.arg(i)
}

func (p *fastPath) slowIf(test emit.Test) { p.Branch(test, p.slow) }

func (p *fastPath) enterJavaState() {
	p.load(p.thread, at(p.env, envThread))
	p.enterJava(p.thread, p.x, p.slow)
}

// resolve puts in dst the reference that an argument refers to, unless the argument is null.
func (p *fastPath) resolve(dst emit.Reg, i int) {
	p.slowIf(isNull(emit.R(p.arg(i))))
	p.Move(emit.I32, emit.R(dst), at(p.arg(i), 0))
}

// enterWithObject enters the Java state, and leaves the address of the first argument's object in x and the base in y.
func (p *fastPath) enterWithObject() {
	p.enterJavaState()
	p.resolve(p.x, 1)
	p.slowIf(emit.IsZero(emit.R(p.x)))
	p.load(p.y, at(p.env, envBase))
	p.Lea(emit.I64, p.x, emit.Addr{Base: p.y, Index: p.x, Shift: layout.RefShift})
}

// finish leaves the Java state, and returns what a general register holds.
func (p *fastPath) finish(result emit.Reg) {
	p.leaveJava(p.thread)
	p.load(p.c.IntResults[0], emit.R(result))
	p.Return()
}

// finishWithLocal returns a new local reference for the reference in x.
func (p *fastPath) finishWithLocal() {
	p.Branch(emit.IsZero(emit.R(p.x)), p.Later(func() { p.finish(p.x) }))
	p.load(p.y, at(p.env, envLocalTop))
	p.slowIf(emit.If(emit.I64, emit.R(p.y), emit.AboveEqual, at(p.env, envLocalLimit)))
	p.Move(emit.I32, at(p.y, 0), emit.R(p.x))
	p.Lea(emit.I64, p.x, emit.At(p.y, layout.RefSize))
	p.store(at(p.env, envLocalTop), p.x)
	p.finish(p.y)
}

// noException returns zero if none is pending. A collection changes the reference, but never to null or from it.
func (p *fastPath) noException() {
	p.load(p.thread, at(p.env, envThread))
	p.slowIf(emit.IsZero(at(p.thread, threadException)).Not())
	p.load(p.c.IntResults[0], emit.Imm(0))
	p.Return()
}

func (p *fastPath) deleteLocalRef() {
	local, notNewest, notLocal := p.arg(1), p.NewLabel(), p.Later(p.Return)
	p.Branch(emit.If(emit.I64, emit.R(local), emit.Below, at(p.env, envLocalStart)), notLocal)
	p.Branch(emit.If(emit.I64, emit.R(local), emit.AboveEqual, at(p.env, envLocalTop)), notLocal)
	p.enterJavaState()
	p.Move(emit.I32, at(local, 0), emit.Imm(0))
	p.Lea(emit.I64, p.x, emit.At(local, layout.RefSize))
	p.Branch(emit.If(emit.I64, emit.R(p.x), emit.NotEqual, at(p.env, envLocalTop)), notNewest)
	lower := p.Here() // past the holes that lie below it
	p.store(at(p.env, envLocalTop), local)
	p.Lea(emit.I64, local, emit.At(local, -layout.RefSize))
	p.Branch(emit.If(emit.I64, emit.R(local), emit.Below, at(p.env, envLocalStart)), notNewest)
	p.Branch(emit.IsZero(at(local, 0)), lower)
	p.Bind(notNewest)
	p.finish(p.x)
}

func (p *fastPath) isSameObject() {
	resolveOrNull := func(dst emit.Reg, i int) {
		done := p.NewLabel()
		p.load(dst, emit.R(p.arg(i)))
		p.Branch(isNull(emit.R(dst)), done)
		p.Move(emit.I32, emit.R(dst), at(dst, 0))
		p.Bind(done)
	}
	p.enterJavaState()
	resolveOrNull(p.x, 1)
	resolveOrNull(p.y, 2)
	p.Set(p.x, emit.If(emit.I32, emit.R(p.x), emit.Equal, emit.R(p.y)))
	p.finish(p.x)
}

func (p *fastPath) newLocalRef() {
	p.enterJavaState()
	p.resolve(p.x, 1)
	p.finishWithLocal()
}

func (p *fastPath) getObjectClass() {
	p.enterWithObject()
	p.Move(emit.I32, emit.R(p.x), at(p.x, layout.ClassOffset))
	p.Move(emit.I32, emit.R(p.x), emit.Mem(emit.Addr{Base: p.y, Index: p.x, Disp: classMirror}))
	p.Move(emit.I32, emit.R(p.x), emit.Mem(emit.Addr{Base: p.y, Index: p.x}))
	p.finishWithLocal()
}

// field is the place that the object in x and the jfieldID, which is an offset, name.
func (p *fastPath) field() emit.Operand { return emit.Mem(emit.Addr{Base: p.x, Index: p.arg(2)}) }

func (p *fastPath) getObjectField() {
	p.enterWithObject()
	p.Move(emit.I32, emit.R(p.x), p.field())
	p.finishWithLocal()
}

func (p *fastPath) getField(k layout.Kind) {
	p.enterWithObject()
	if k.IsFloat() {
		p.Move(emit.TypeOf(k), emit.R(emit.FloatResult), p.field())
	} else {
		p.Move(emit.TypeOf(k), emit.R(p.x), p.field())
	}
	p.finish(p.x)
}

func (p *fastPath) setField(k layout.Kind) {
	p.enterWithObject()
	value := p.arg(3)
	if k.IsFloat() {
		value = emit.FloatResult
	} else if k == layout.Boolean {
		p.Binary(emit.And, emit.I32, value, value, emit.Imm(1))
	}
	p.Move(emit.TypeOf(k), p.field(), emit.R(value))
	p.finish(p.x)
}

func (p *fastPath) getArrayLength() {
	p.enterWithObject()
	p.Move(emit.I32, emit.R(p.x), at(p.x, layout.LengthOffset))
	p.finish(p.x)
}

func (p *fastPath) getObjectArrayElement() {
	p.enterWithObject()
	index := p.intArg(2)
	p.slowIf(emit.If(emit.I32, emit.R(index), emit.AboveEqual, at(p.x, layout.LengthOffset)))
	element := emit.Addr{Base: p.x, Index: index, Shift: 2, Disp: int32(layout.ArrayBase(layout.Reference))}
	p.Move(emit.I32, emit.R(p.x), emit.Mem(element))
	p.finishWithLocal()
}

// newArray emits New<Type>Array(length), for an array that fits the thread's allocation buffer.
func (p *fastPath) newArray(k layout.Kind) {
	const firstCode, byCode = 4, "ZCFDBSIJ" // as newarray numbers them
	code := int32(firstCode + strings.IndexByte(byCode, byte(k)))
	class := p.arg(2)
	p.enterJavaState()
	p.load(p.y, at(p.env, envBase))
	p.Move(emit.I32, emit.R(class), at(p.y, primitiveArrays+4*code))
	java := emit.Emitter{Machine: p.Machine, Registers: p.Registers}
	java.Base, java.Thread, java.Scratch = p.y, p.thread, p.arg(3)
	java.NewArray(p.x, k, emit.R(class), emit.R(p.intArg(1)), p.slow)
	p.finishWithLocal()
}

// copyRegion emits Get<Type>ArrayRegion(array, start, length, buffer), or its twin that sets.
func (p *fastPath) copyRegion(k layout.Kind, toArray bool) {
	const mostBytes = 256 << 10 // a safepoint waits meanwhile
	p.enterWithObject()
	start, length, buffer := p.intArg(2), p.intArg(3), p.arg(4)
	p.slowIf(emit.If(emit.I32, emit.R(length), emit.Above, emit.Imm(mostBytes>>k.Shift())))
	p.Move(emit.I32, emit.R(p.y), at(p.x, layout.LengthOffset))
	p.Binary(emit.Sub, emit.I64, p.y, p.y, emit.R(length))
	p.slowIf(emit.If(emit.I64, emit.R(start), emit.Greater, emit.R(p.y))) // a negative one has become huge

	p.Lea(emit.I64, p.x, emit.Addr{Base: p.x, Index: start, Shift: k.Shift(), Disp: int32(layout.ArrayBase(k))})
	to, from := buffer, p.x
	if toArray {
		to, from = from, to
	}
	p.load(p.arg(0), emit.R(to))
	p.load(p.arg(1), emit.R(from))
	p.Binary(emit.Shl, emit.I64, p.arg(2), length, emit.Imm(k.Shift()))
	p.EnterFrame(returnFrame)
	p.store(at(p.SP, 0), p.thread)
	p.callImport(p.imports.Memcpy)
	p.load(p.thread, at(p.SP, 0))
	p.LeaveFrame(returnFrame)
	p.finish(p.x)
}

func (p *fastPath) pins(index emit.Reg) emit.Operand {
	return emit.Mem(emit.Addr{Base: p.env, Index: index, Shift: 3, Disp: envPins})
}

// pin emits GetPrimitiveArrayCritical(array, isCopy).
func (p *fastPath) pin() {
	isCopy, class, count, answered := p.arg(2), p.arg(3), p.y, p.NewLabel()
	p.enterWithObject()
	p.Move(emit.I32, emit.R(class), at(p.x, layout.ClassOffset))
	p.Binary(emit.Add, emit.I64, class, class, emit.R(p.y))
	p.slowIf(emit.If(emit.U8, at(class, classShape), emit.NotEqual, emit.Imm(layout.PrimitiveArray)))
	p.Move(emit.I32, emit.R(p.y), at(class, classSize))
	p.Binary(emit.Add, emit.I64, p.x, p.x, emit.R(p.y))

	p.load(count, at(p.env, envPinCount))
	p.slowIf(emit.If(emit.I64, emit.R(count), emit.AboveEqual, emit.Imm(layout.MaxPins)))
	p.store(p.pins(count), p.x)
	p.Binary(emit.Add, emit.I64, count, count, emit.Imm(1))
	p.store(at(p.env, envPinCount), count)
	p.Branch(isNull(emit.R(isCopy)), answered)
	p.Move(emit.U8, at(isCopy, 0), emit.Imm(0))
	p.Bind(answered)
	p.finish(p.x)
}

// unpin emits ReleasePrimitiveArrayCritical(array, elements, mode), which stays outside the Java state. The last entry
// fills the gap before the count falls, so a collection that reads the count first finds every other array.
func (p *fastPath) unpin() {
	elements, last, i := p.arg(2), p.y, p.x
	p.load(last, at(p.env, envPinCount))
	p.load(i, emit.R(last))
	next := p.Here()
	p.slowIf(isNull(emit.R(i)))
	p.Binary(emit.Sub, emit.I64, i, i, emit.Imm(1))
	p.Branch(emit.If(emit.I64, p.pins(i), emit.NotEqual, emit.R(elements)), next)
	p.Binary(emit.Sub, emit.I64, last, last, emit.Imm(1))
	p.load(elements, p.pins(last))
	p.Store(emit.I64, p.pins(i).Addr(), emit.R(elements), emit.Ordered) // after what C has written to the array
	p.Store(emit.I64, emit.At(p.env, envPinCount), emit.R(last), emit.Ordered)
	p.Return()
}

func (p *fastPath) getDirectBufferAddress() {
	javaVM := p.y
	p.enterWithObject()
	p.load(javaVM, at(p.env, envJavaVM))
	p.Move(emit.I32, emit.R(p.arg(2)), at(p.x, layout.ClassOffset))
	p.slowIf(emit.If(emit.I32, emit.R(p.arg(2)), emit.NotEqual, at(javaVM, javaVMDirectBufferClass)))
	p.Move(emit.I32, emit.R(p.arg(2)), at(javaVM, javaVMBufferAddress))
	p.load(p.x, p.field())
	p.finish(p.x)
}
