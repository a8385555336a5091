package emit

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// A libraryStub does the work of a method of the JDK, with no frame. It is called as the method is. What it cannot do
// it leaves to the method itself. If it may run long, it either polls or leaves that case to the method too.
type libraryStub struct {
	symbol binding.Method
	// generate emits the stub, which may jump to method with the arguments and the Method register intact.
	generate func(g *stubGenerator, method Label)
}

var libraryStubs = [...]libraryStub{
	{binding.SystemArraycopy, (*stubGenerator).arraycopy},
	{binding.ObjectHashCode, (*stubGenerator).identityHash},
	{binding.SystemIdentityHashCode, (*stubGenerator).identityHash},
	{binding.ObjectClone, (*stubGenerator).clone},
	{binding.ClassIsInstance, (*stubGenerator).isInstance},
	{binding.ClassIsAssignableFrom, (*stubGenerator).isAssignableFrom},
	{binding.ReflectArrayNew, (*stubGenerator).newArray},
	{binding.SystemNanoTime, (*stubGenerator).nanoTime},
	{binding.ClassGetSuperclass, (*stubGenerator).superclass},
	{binding.UnsafeAllocateInstance, (*stubGenerator).allocateInstance},
	{binding.UnsafeCopyMemory, (*stubGenerator).copyMemory},
	{binding.UnsafeSetMemory, (*stubGenerator).setMemory},

	{binding.Latin1Equals, (*stubGenerator).bytesEqual},
	{binding.ArraysEquals, (*stubGenerator).bytesEqual},
	{binding.ArraysFill, (*stubGenerator).fillReferences},
	{binding.Latin1CompareTo, (*stubGenerator).compareLatin1},
	{binding.UTF16CompareTo, (*stubGenerator).compareUTF16},
	{binding.Latin1IndexOfChar, (*stubGenerator).indexOfLatin1Char},
	{binding.UTF16IndexOfChar, (*stubGenerator).indexOfUTF16Char},
	{binding.Latin1IndexOf, indexOfText(U8, U8)},
	{binding.UTF16IndexOfUnsafe, indexOfText(U16, U16)},
	{binding.UTF16IndexOfLatin1Unsafe, indexOfText(U16, U8)},
	{binding.Latin1InflateToChars, needingSSE4((*stubGenerator).inflateToChars)},
	{binding.Latin1InflateToBytes, needingSSE4((*stubGenerator).inflateToBytes)},
	{binding.UTF16CompressChars, (*stubGenerator).compressChars},
	{binding.UTF16CompressBytes, (*stubGenerator).compressBytes},
	{binding.CodingCountPositives, (*stubGenerator).countPositives},
	{binding.CodingEncodeISOArray, (*stubGenerator).compressBytes},
	{binding.CodingEncodeAsciiArray, (*stubGenerator).compressASCII},
	{binding.ISOEncoderEncodeISOArray, (*stubGenerator).compressChars},
	{binding.ArraysVectorizedMismatch, (*stubGenerator).mismatch},
	{binding.ArraysVectorizedHashCode, needingSSE4((*stubGenerator).hashElements)},
	{binding.Base64EncodeBlock, needingSSE4((*stubGenerator).encodeBase64)},
	{binding.Base64DecodeBlock, needingSSE4((*stubGenerator).decodeBase64)},

	{binding.IntegerCompress, moveBits(I32, false)},
	{binding.IntegerExpand, moveBits(I32, true)},
	{binding.LongCompress, moveBits(I64, false)},
	{binding.LongExpand, moveBits(I64, true)},
	{binding.CRC32UpdateByte, (*stubGenerator).crcOfByte},
	{binding.Adler32UpdateBytes, needingSSE4((*stubGenerator).adler)},
	{binding.Adler32UpdateByte, (*stubGenerator).adlerOfByte},
	{binding.ChaCha20Block, needingSSE4((*stubGenerator).chaCha)},
	{binding.BigMultiply, (*stubGenerator).multiplyShort},
}

// needingSSE4 marks a stub that widens, shuffles or multiplies lanes, which SSE2 cannot do.
func needingSSE4(generate func(*stubGenerator, Label)) func(*stubGenerator, Label) {
	return func(g *stubGenerator, method Label) {
		if g.Target.OnlySSE2 {
			g.Jump(method)
		} else {
			generate(g, method)
		}
	}
}

// StubFor returns the stub that CallDirect calls in place of m. A compiler should not inline such a method.
func StubFor(m *class.Method) (layout.Stub, bool) {
	if symbol := m.Binding(binding.Stub); symbol != binding.None {
		for i := range libraryStubs {
			if libraryStubs[i].symbol == symbol {
				return firstLibraryStub + layout.Stub(i), true
			}
		}
	}
	return 0, false
}

func (g *stubGenerator) library() {
	for i, s := range libraryStubs {
		stub := firstLibraryStub + layout.Stub(i)
		g.start(stub)
		s.generate(g, g.Later(func() {
			entry := g.CallTemps[0]
			g.Move(I64, R(entry), g.entryOf(g.Method))
			// The stub may be a native method's own entry.
			g.Select(I64, entry, If(I64, R(entry), Equal, g.stub(stub)), g.stub(layout.StubNative), R(entry))
			g.JumpTo(R(entry))
		}))
	}
}

func (g *stubGenerator) identityHash(method Label) {
	object, hash := g.IntArgs[0], g.CallTemps[0]
	g.Branch(IsZero(R(object)), method)
	g.EnterFrame(callFrame)
	g.IdentityHash(hash, object)
	g.LeaveFrame(callFrame)
	g.result(R(hash))
}

func (g *stubGenerator) nanoTime(Label) {
	g.EnterFrame(callFrame)
	g.CallLeaf(layout.HelperNanoTime)
	g.load(IntResult, g.HelperResult())
	g.LeaveFrame(callFrame)
	g.Return()
}

// result returns a 32-bit value.
func (g *stubGenerator) result(value Operand) {
	g.Move(I32, R(IntResult), value)
	g.Return()
}

// mirrored loads the class block of a java.lang.Class. The registers differ.
func (g *stubGenerator) mirrored(dst, mirror Reg) {
	g.Move(I32, R(dst), Mem(g.Global(globalMirrorClass)))
	g.BinaryShifted(Add, I64, dst, dst, mirror, Shl, layout.RefShift)
	g.Move(I32, R(dst), Mem(g.Meta(dst, 0)))
}

func (g *stubGenerator) isInstance(Label) {
	object, sub := g.IntArgs[1], g.CallTemps[0]
	g.Branch(IsZero(R(object)), g.returning(Imm(0)))
	g.Move(I32, R(sub), g.ClassWord(object))
	g.returnIsSubtype(sub)
}

func (g *stubGenerator) isAssignableFrom(method Label) {
	other, sub := g.IntArgs[1], g.CallTemps[0]
	g.Branch(IsZero(R(other)), method)
	g.mirrored(sub, other)
	g.returnIsSubtype(sub)
}

// returnIsSubtype returns whether sub is a subtype of the class whose mirror is the receiver.
func (g *stubGenerator) returnIsSubtype(sub Reg) {
	super := g.CallTemps[1]
	answer := func(v int) {
		g.LeaveFrame(callFrame)
		g.result(Imm(v))
	}
	g.mirrored(super, g.IntArgs[0])
	g.EnterFrame(callFrame)
	g.CheckSubtype(sub, super, g.Later(func() { answer(0) }))
	answer(1)
}

func (g *stubGenerator) superclass(Label) {
	class, null := g.CallTemps[0], g.returning(Imm(0))
	g.mirrored(class, g.IntArgs[0])
	g.Branch(If(U8, Mem(g.Meta(class, classFlags)), SomeBits, Imm(layout.ClassInterface)), null)
	g.Move(I32, R(class), Mem(g.Meta(class, classSuper)))
	g.Branch(IsZero(R(class)), null)
	g.mirrorOf(IntResult, class)
	g.Return()
}

func (g *stubGenerator) allocateInstance(method Label) {
	mirror, class, object := g.IntArgs[1], g.CallTemps[0], g.CallTemps[1]
	g.Branch(IsZero(R(mirror)), method)
	g.mirrored(class, mirror)
	g.Branch(If(U8, Mem(g.Meta(class, classFlags)), NoBits, Imm(layout.ClassConcrete)), method)
	g.Load(I32, object, g.Meta(class, classState), Ordered)
	g.Branch(If(I32, R(object), NotEqual, Imm(layout.Initialized)), method)
	g.NewInstance(object, class, method)
	g.result(R(object))
}

func (g *stubGenerator) newArray(method Label) {
	element, length, class, array := g.IntArgs[0], g.IntArgs[1], g.CallTemps[0], g.CallTemps[1]
	g.Branch(IsZero(R(element)), method)
	g.mirrored(class, element)
	g.Load(I32, class, g.Meta(class, classArray), Ordered)
	g.Branch(IsZero(R(class)), method)
	g.arrayBytes(array, class, R(length))
	g.allocate(array, array, class, method)
	g.Move(I32, g.Length(array), R(length))
	g.Fence(StoreStoreFence)
	g.result(R(array))
}

// arrayBytes computes the size of an array, not rounded up.
func (g *stubGenerator) arrayBytes(dst, class Reg, length Operand) {
	shift := g.CallTemps[3]
	g.Move(I32, R(dst), length)
	g.Move(U8, R(shift), Mem(g.Meta(class, classElemShift)))
	g.Binary(Shl, I64, dst, dst, R(shift))
	g.Move(I32, R(shift), Mem(g.Meta(class, classSize)))
	g.Binary(Add, I64, dst, dst, R(shift))
}

// clone needs no write barrier, since the copy is young.
func (g *stubGenerator) clone(method Label) {
	object, class, bytes, twin := g.IntArgs[0], g.CallTemps[0], g.IntArgs[1], g.CallTemps[2]
	sized := g.NewLabel()
	g.Move(I32, R(class), g.ClassWord(object))
	shape, flags := Mem(g.Meta(class, classShape)), Mem(g.Meta(class, classFlags))
	g.Branch(If(U8, shape, Below, Imm(layout.ReferenceArray)), g.Later(func() {
		g.Branch(If(U8, shape, NotEqual, Imm(layout.Instance)), method)
		g.Branch(If(U8, flags, NoBits, Imm(layout.ClassCloneable)), method)
		g.Branch(If(U8, flags, SomeBits, Imm(layout.ClassFinalizable)), method)
		g.Move(I32, R(bytes), Mem(g.Meta(class, classSize)))
		g.Jump(sized)
	}))
	g.arrayBytes(bytes, class, g.Length(object))
	g.Bind(sized)
	g.allocate(twin, bytes, class, method)
	from, to := g.CallTemps[0], g.CallTemps[1]
	g.Lea(I64, from, g.Field(object, layout.HeaderSize))
	g.Lea(I64, to, g.Field(twin, layout.HeaderSize))
	g.Binary(Sub, I64, bytes, bytes, Imm(layout.HeaderSize))
	g.copyBytes(to, from, bytes, g.IntArgs[2], g.IntArgs[3], func() {
		g.Fence(StoreStoreFence)
		g.result(R(twin))
	})
}
