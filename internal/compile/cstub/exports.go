package cstub

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// Other libraries import functions from HotSpot's libjvm.so and the JDK's libjava.so. This is the code of the stand-ins
// for those two. It runs wherever it is mapped, and needs no Java thread except where it jumps to an entry.

// StandInImports are the addresses that the stand-ins' code uses.
type StandInImports struct {
	GetSpecific, Fprintf, Vfprintf, Vsnprintf layout.Addr // of the C library
	GetEnv                                    layout.Addr // the entry
	// NewestVM is a word that holds the first of a list of JavaVMs.
	NewestVM layout.Addr
}

// Exports are C functions by name.
type Exports struct {
	Code      []byte
	Functions map[string]int // offsets into it
}

type exportGenerator struct {
	entryGenerator
	uses      StandInImports
	functions map[string]int
}

// JVMExports generates the functions of libjvm.so.
func JVMExports(target jit.Target, imports StandInImports) (Exports, error) {
	const exists = -5 // JNI_EEXIST
	return generateExports(target, imports, func(g *exportGenerator) {
		g.export("JNI_GetCreatedJavaVMs", g.getCreatedJavaVMs)
		g.export("JNI_CreateJavaVM", func() { g.returnInt(exists) }) // C runs only once a VM has been created
		g.export("JVM_IsStaticallyLinked", func() { g.returnInt(0) })
	})
}

// JavaExports generates the functions of libjava.so. Those that take a JNIEnv are entries, which are given by name.
func JavaExports(target jit.Target, imports StandInImports, entries map[string]layout.Addr) (Exports, error) {
	return generateExports(target, imports, func(g *exportGenerator) {
		g.export("JNU_GetEnv", g.envOrNull)
		for name, entry := range entries {
			g.forward(name, entry)
		}
	})
}

// generateExports adds the functions that both libraries have.
func generateExports(target jit.Target, imports StandInImports, own func(*exportGenerator)) (Exports, error) {
	base, err := newGenerator(target)
	if err != nil {
		return Exports{}, err
	}
	entries := entryGenerator{generator: base, imports: Imports{GetSpecific: imports.GetSpecific}}
	g := &exportGenerator{entries, imports, map[string]int{}}
	own(g)
	g.forward("jio_fprintf", imports.Fprintf)
	g.forward("jio_vfprintf", imports.Vfprintf)
	withList := g.NewLabel()
	g.export("jio_vsnprintf", func() {
		g.Bind(withList)
		g.formatToBuffer()
	})
	g.export("jio_snprintf", func() { g.callWithList(3, withList) })
	code, err := g.Finish()
	return Exports{code, g.functions}, err
}

func (g *exportGenerator) export(name string, body func()) {
	g.functions[name] = g.start()
	body()
}

func (g *exportGenerator) forward(name string, to layout.Addr) {
	g.export(name, func() { g.JumpTo(emit.Imm(int64(to))) })
}

func (g *exportGenerator) returnInt(value int) {
	g.Move(emit.I32, emit.R(g.c.IntResults[0]), emit.Imm(value))
	g.Return()
}

// openFrame makes room for slots from the stack pointer on. The size is a multiple of 16.
func (g *exportGenerator) openFrame(size int32) {
	g.EnterFrame(returnFrame)
	g.Lea(emit.I64, g.SP, emit.At(g.SP, -size))
}

func (g *exportGenerator) closeFrame(size int32) {
	g.Lea(emit.I64, g.SP, emit.At(g.SP, size))
	g.LeaveFrame(returnFrame)
}

// envOrNull emits JNU_GetEnv(vm, version).
func (g *exportGenerator) envOrNull() {
	const frame = 16
	g.openFrame(frame)
	g.load(g.c.IntArgs[2], emit.R(g.c.IntArgs[1]))
	g.Lea(emit.I64, g.c.IntArgs[1], emit.At(g.SP, 0))
	g.callImport(g.uses.GetEnv)
	g.load(g.c.IntResults[0], at(g.SP, 0))
	g.closeFrame(frame)
	g.Return()
}

// getCreatedJavaVMs emits JNI_GetCreatedJavaVMs(buffer, length, count). Callers expect at most one VM, so it gives
// the calling thread's, or else the newest that is open.
func (g *exportGenerator) getCreatedJavaVMs() {
	const frame, keptBuffer, keptLength, keptCount, cursor, chosen = 48, 0, 8, 16, 24, 32
	vm, pointer := g.c.temps[1], g.c.IntArgs[0]
	test, next, done, counted, stored := g.NewLabel(), g.NewLabel(), g.NewLabel(), g.NewLabel(), g.NewLabel()
	g.openFrame(frame)
	for i, slot := range []int32{keptBuffer, keptLength, keptCount} {
		g.store(at(g.SP, slot), g.c.IntArgs[i])
	}
	g.Move(emit.I64, at(g.SP, chosen), emit.Imm(0))
	g.load(vm, emit.Imm(int64(g.uses.NewestVM)))
	g.Load(emit.I64, vm, emit.At(vm, 0), emit.Ordered)

	g.Bind(test)
	g.Branch(isNull(emit.R(vm)), done)
	g.store(at(g.SP, cursor), vm)
	g.Branch(emit.IsZero(at(vm, javaVMClosed)).Not(), next)
	hasChosen := g.NewLabel()
	g.Branch(isNull(at(g.SP, chosen)).Not(), hasChosen)
	g.store(at(g.SP, chosen), vm)
	g.Bind(hasChosen)
	g.lookUpEnv(vm, next)
	g.load(vm, at(g.SP, cursor))
	g.store(at(g.SP, chosen), vm)
	g.Jump(done)

	g.Bind(next)
	g.load(vm, at(g.SP, cursor))
	g.load(vm, at(vm, javaVMOlder))
	g.Jump(test)

	g.Bind(done)
	g.load(vm, at(g.SP, chosen))
	g.load(pointer, at(g.SP, keptCount))
	g.Branch(isNull(emit.R(pointer)), counted)
	g.Set(g.c.IntArgs[1], isNull(emit.R(vm)).Not())
	g.Move(emit.I32, at(pointer, 0), emit.R(g.c.IntArgs[1]))
	g.Bind(counted)
	g.Branch(isNull(emit.R(vm)), stored)
	g.Branch(emit.If(emit.I32, at(g.SP, keptLength), emit.LessEqual, emit.Imm(0)), stored)
	g.load(pointer, at(g.SP, keptBuffer))
	g.store(at(pointer, 0), vm)
	g.Bind(stored)
	g.closeFrame(frame)
	g.returnInt(OK)
}

// formatToBuffer emits jio_vsnprintf(buffer, size, format, list). Unlike vsnprintf, it fails if the text does not fit.
func (g *exportGenerator) formatToBuffer() {
	const frame = 16
	size, length := g.c.IntArgs[1], g.c.IntResults[0]
	fail := g.Later(func() { g.returnInt(-1) })
	g.Branch(emit.If(emit.I64, emit.R(size), emit.LessEqual, emit.Imm(0)), fail)
	g.openFrame(frame)
	g.store(at(g.SP, 0), size)
	g.callImport(g.uses.Vsnprintf)
	g.load(size, at(g.SP, 0))
	g.closeFrame(frame)
	g.Convert(emit.I64, g.c.temps[1], emit.I32, length)
	g.Branch(emit.If(emit.I64, emit.R(g.c.temps[1]), emit.AboveEqual, emit.R(size)), fail)
	g.Return()
}

// callWithList emits a variadic function with so many fixed arguments, all integers or pointers. It passes those on,
// and then a va_list of the rest.
func (g *exportGenerator) callWithList(fixed int, callee emit.Label) {
	const listSize, vectorSize = 32, 16
	intSize, floatSize := int32(len(g.c.IntArgs))*layout.SlotSize, int32(FloatArgs)*vectorSize
	ints, floats, frame := int32(listSize), listSize+intSize, listSize+intSize+floatSize
	used := int32(fixed) * layout.SlotSize
	g.openFrame(frame)
	g.eachIn(ints, g.c.IntArgs, func(r emit.Reg, slot emit.Operand) { g.store(slot, r) })
	for i, r := range floatRegs(FloatArgs) {
		g.store(at(g.SP, floats+int32(i)*vectorSize), r)
	}
	setAddress := func(field, offset int32) {
		g.Lea(emit.I64, g.c.temps[1], emit.At(g.SP, offset))
		g.store(at(g.SP, field), g.c.temps[1])
	}
	setOffset := func(field, offset int32) { g.Move(emit.I32, at(g.SP, field), emit.Imm(offset)) }
	if g.Target.Arch == jit.ARM64 {
		const memory, intEnd, floatEnd, intOffset, floatOffset = 0, 8, 16, 24, 28
		setAddress(memory, frame+returnFrame)
		setAddress(intEnd, floats)
		setAddress(floatEnd, frame)
		setOffset(intOffset, used-intSize)
		setOffset(floatOffset, -floatSize)
	} else {
		const intOffset, floatOffset, memory, registers = 0, 4, 8, 16
		setOffset(intOffset, used)
		setOffset(floatOffset, intSize)
		setAddress(memory, frame+returnFrame)
		setAddress(registers, ints)
	}
	g.Lea(emit.I64, g.c.IntArgs[fixed], emit.At(g.SP, 0))
	g.Call(callee)
	g.closeFrame(frame)
	g.Return()
}
