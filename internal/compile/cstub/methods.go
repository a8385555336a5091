package cstub

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// JNI's functions that call a Java method are direct calls (direct.go), whose arguments follow the method's signature.

// An ArgumentForm is how C gives those arguments.
type ArgumentForm uint8

// The forms, in the order of JNI's table.
const (
	InLine  ArgumentForm = iota // as the function's own, variadic ones
	InList                      // in a va_list
	InArray                     // in an array of jvalue
	ArgumentForms
)

// The places in JNI's table of the first function of each family that calls a method. Each result has three forms.
const (
	callMethod           = 34
	callNonvirtualMethod = 64
	callStaticMethod     = 114
	resultKinds          = 10
)

// methodCalls emits the fast entries of those functions.
func (g *entryGenerator) methodCalls() {
	const step = layout.CFunction(ArgumentForms)
	d := g.newDirectCall()
	passArguments := g.NewLabel()
	for _, first := range [...]layout.CFunction{callMethod, callNonvirtualMethod, callStaticMethod} {
		for form := range ArgumentForms {
			body := g.NewLabel()
			for f := first + layout.CFunction(form); f < first+resultKinds*step; f += step {
				g.out.Fast[f] = g.start()
				g.enter(f, body)
			}
			g.Bind(body)
			g.saveFrame()
			d.begin(g.c.IntArgs[0])
			d.chooseMethod(first, form)
			d.Jump(passArguments)
		}
	}
	g.Bind(passArguments)
	d.passArguments()
	d.call()
	d.referToResult()
	d.end()
}

// savedInt returns one of the function's own arguments.
func (d directCall) savedInt(i int) emit.Operand { return at(d.SP, cInts+layout.SlotSize*int32(i)) }

// chooseMethod sets Thread.Callee and Thread.Target, and passes any receiver. It leaves the number of arguments that
// it has passed in y, and the CFrame's Cursor at the others.
func (d directCall) chooseMethod(family layout.CFunction, form ArgumentForm) {
	method, methodAt := d.Method, 2
	if family == callNonvirtualMethod {
		methodAt = 3
	}
	d.load(method, d.savedInt(methodAt))
	d.Move(emit.I32, at(d.Thread, threadCallee), emit.R(method))
	target := emit.Mem(d.Meta(method, methodEntry))
	if family == callMethod {
		target = d.DispatchStub()
	}
	d.Move(emit.I64, at(d.Thread, threadTarget), target)
	d.startCursor(methodAt+1, form)

	if family == callStaticMethod {
		d.Move(emit.I32, emit.R(d.x), emit.Mem(d.Meta(method, methodClass)))
		d.Load(emit.I32, d.x, d.Meta(d.x, classState), emit.Ordered)
		d.giveUpIf(emit.If(emit.I32, emit.R(d.x), emit.NotEqual, emit.Imm(layout.Initialized)))
		d.load(d.y, emit.Imm(0))
		return
	}
	d.load(d.x, d.savedInt(1))
	d.giveUpIf(isNull(emit.R(d.x)))
	d.Move(emit.I32, emit.R(d.x), at(d.x, 0))
	d.giveUpIf(emit.IsZero(emit.R(d.x)))
	d.store(at(d.Thread, threadIntArgs), d.x)
	d.load(d.y, emit.Imm(1))
}

// startCursor sets the CFrame's Cursor to the arguments that start at number i.
func (d directCall) startCursor(i int, form ArgumentForm) {
	const vectorSize = 16
	set := func(field int32, base emit.Reg, offset int32) {
		d.Lea(emit.I64, d.z, emit.At(base, offset))
		d.store(at(d.SP, field), d.z)
	}
	setSum := func(field int32, base emit.Reg, offset emit.Operand) {
		d.Move(emit.I32, emit.R(d.z), offset)
		d.Convert(emit.I64, d.z, emit.I32, d.z)
		d.Binary(emit.Add, emit.I64, d.z, d.z, emit.R(base))
		d.store(at(d.SP, field), d.z)
	}
	intBytes, floatStep := int32(layout.SlotSize*len(d.c.IntArgs)), int32(vectorSize)
	list, area := d.x, d.y
	d.load(list, d.savedInt(i))
	switch {
	case form == InArray:
		for _, field := range [...]int32{cursorInt, cursorIntEnd, cursorFloat, cursorFloatEnd} {
			d.Move(emit.I64, at(d.SP, field), emit.Imm(0))
		}
		d.store(at(d.SP, cursorMemory), list)
		floatStep = 0
	case form == InLine:
		set(cursorInt, d.SP, cInts+layout.SlotSize*int32(i))
		set(cursorIntEnd, d.SP, cInts+intBytes)
		set(cursorFloat, d.SP, cFloats)
		set(cursorFloatEnd, d.SP, cFloats+layout.SlotSize*int32(FloatArgs))
		d.Move(emit.I64, at(d.SP, cursorMemory), at(d.SP, cStack))
		floatStep = layout.SlotSize
	case d.Target.Arch == jit.ARM64:
		const memory, intEnd, floatEnd, intOffset, floatOffset = 0, 8, 16, 24, 28
		d.Move(emit.I64, at(d.SP, cursorMemory), at(list, memory))
		d.load(area, at(list, intEnd))
		set(cursorIntEnd, area, 0)
		setSum(cursorInt, area, at(list, intOffset))
		d.load(area, at(list, floatEnd))
		set(cursorFloatEnd, area, 0)
		setSum(cursorFloat, area, at(list, floatOffset))
	default:
		const intOffset, floatOffset, memory, registers = 0, 4, 8, 16
		d.Move(emit.I64, at(d.SP, cursorMemory), at(list, memory))
		d.load(area, at(list, registers))
		set(cursorIntEnd, area, intBytes)
		setSum(cursorInt, area, at(list, intOffset))
		set(cursorFloatEnd, area, intBytes+vectorSize*int32(FloatArgs))
		setSum(cursorFloat, area, at(list, floatOffset))
	}
	d.Move(emit.I64, at(d.SP, cursorFloatStep), emit.Imm(floatStep))
}

// passArguments moves the arguments at the CFrame's Cursor to the thread block, as the method's signature says.
func (d directCall) passArguments() {
	ints, floats, kinds, end := d.y, d.IntArgs[1], d.z, d.IntArgs[2]
	kind, slot, value := d.IntArgs[3], d.IntArgs[4], d.x
	d.giveUpIf(emit.If(emit.I64, at(d.env, envLocalTop), emit.AboveEqual, d.loaded(d.x, at(d.env, envLocalLimit))))
	d.Load(emit.I32, kinds, d.Meta(d.Method, methodSignature), emit.Ordered)
	d.giveUpIf(emit.IsZero(emit.R(kinds))) // Go has yet to make it
	d.Lea(emit.I64, kinds, d.Meta(kinds, 0))
	d.Move(emit.U8, emit.R(kind), at(kinds, 1))
	d.store(at(d.SP, cResultKind), kind)
	d.Move(emit.U8, emit.R(end), at(kinds, 0))
	d.Lea(emit.I64, end, emit.Addr{Base: kinds, Index: end, Disp: 2})
	d.Lea(emit.I64, kinds, emit.Addr{Base: kinds, Index: ints, Disp: 2})
	d.load(floats, emit.Imm(0))

	done, isFloat, passInt := d.NewLabel(), d.NewLabel(), d.NewLabel()
	is := func(k layout.Kind) emit.Test { return emit.If(emit.I32, emit.R(kind), emit.Equal, emit.Imm(uint8(k))) }
	next := d.Here()
	d.Branch(emit.If(emit.I64, emit.R(kinds), emit.AboveEqual, emit.R(end)), done)
	d.Move(emit.U8, emit.R(kind), at(kinds, 0))
	d.Binary(emit.Add, emit.I64, kinds, kinds, emit.Imm(1))
	d.Branch(is(layout.Float), isFloat)
	d.Branch(is(layout.Double), isFloat)

	d.giveUpIf(emit.If(emit.I64, emit.R(ints), emit.AboveEqual, emit.Imm(layout.IntArgRegs)))
	d.nextSlot(slot, cursorInt, cursorIntEnd, emit.Imm(layout.SlotSize))
	for _, k := range [...]layout.Kind{layout.Int, layout.Long, layout.Byte, layout.Char, layout.Short} {
		d.Move(emit.TypeOf(k), emit.R(value), at(slot, 0))
		d.Branch(is(k), passInt)
	}
	d.Set(value, emit.If(emit.U8, at(slot, 0), emit.NotEqual, emit.Imm(0)))
	d.Branch(is(layout.Boolean), passInt)
	d.load(value, at(slot, 0))
	d.Branch(isNull(emit.R(value)), passInt)
	d.Move(emit.I32, emit.R(value), at(value, 0))
	d.Bind(passInt)
	d.store(emit.Mem(emit.Addr{Base: d.Thread, Index: ints, Shift: 3, Disp: threadIntArgs}), value)
	d.Binary(emit.Add, emit.I64, ints, ints, emit.Imm(1))
	d.Jump(next)

	passFloat := d.NewLabel()
	d.Bind(isFloat)
	d.giveUpIf(emit.If(emit.I64, emit.R(floats), emit.AboveEqual, emit.Imm(layout.FloatArgRegs)))
	d.nextSlot(slot, cursorFloat, cursorFloatEnd, at(d.SP, cursorFloatStep))
	d.load(emit.FloatResult, at(slot, 0))
	d.Branch(is(layout.Double), passFloat)
	d.Branch(isNull(at(d.SP, cursorFloatStep)), passFloat) // in an array, a float has not become a double
	d.Convert(emit.F32, emit.FloatResult, emit.F64, emit.FloatResult)
	d.Bind(passFloat)
	d.store(emit.Mem(emit.Addr{Base: d.Thread, Index: floats, Shift: 3, Disp: threadFloatArgs}), emit.FloatResult)
	d.Binary(emit.Add, emit.I64, floats, floats, emit.Imm(1))
	d.Jump(next)
	d.Bind(done)
}

func (d directCall) loaded(r emit.Reg, from emit.Operand) emit.Operand {
	d.load(r, from)
	return emit.R(r)
}

// nextSlot leaves in slot the place of the next argument: a saved register of a run, or else one in memory.
func (d directCall) nextSlot(slot emit.Reg, run, runEnd int32, step emit.Operand) {
	found := d.NewLabel()
	d.load(slot, at(d.SP, run))
	d.Branch(emit.If(emit.I64, emit.R(slot), emit.AboveEqual, at(d.SP, runEnd)), d.Later(func() {
		d.load(slot, at(d.SP, cursorMemory))
		d.Update(emit.Add, emit.I64, emit.At(d.SP, cursorMemory), emit.Imm(layout.SlotSize))
		d.Jump(found)
	}))
	d.Update(emit.Add, emit.I64, emit.At(d.SP, run), step)
	d.Bind(found)
}

// referToResult makes a local reference of a result that is an object, for which there is room. The result of a method
// that has thrown is zero.
func (d directCall) referToResult() {
	const result = emit.IntResult
	done := d.NewLabel()
	d.Branch(emit.IsZero(d.Exception()).Not(), d.Later(func() {
		d.load(result, emit.Imm(0))
		d.Move(emit.F64, emit.R(emit.FloatResult), emit.Imm(0))
		d.Jump(done)
	}))
	d.Branch(emit.If(emit.U8, at(d.SP, cResultKind), emit.NotEqual, emit.Imm(uint8(layout.Reference))), done)
	d.Convert(emit.I32, result, emit.I64, result)
	d.Branch(isNull(emit.R(result)), done)
	d.load(d.x, at(d.env, envLocalTop))
	d.Move(emit.I32, at(d.x, 0), emit.R(result))
	d.Update(emit.Add, emit.I64, emit.At(d.env, envLocalTop), emit.Imm(layout.RefSize))
	d.load(result, emit.R(d.x))
	d.Bind(done)
}
