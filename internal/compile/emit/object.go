package emit

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// A thread allocates from its own buffer (TLAB), which is zeroed already. AllocTop and AllocEnd count in the units
// of a reference, so the old top is the new object's reference:
//
//	object = AllocTop
//	if object + size > AllocEnd goto slow
//	AllocTop = object + size
//
// The write barrier marks the card of the object, or for an array that of the element.

// NewObject allocates an instance of c, which is initialised. The slow path is HelperNewInstance.
func (e *Emitter) NewObject(dst Reg, c *class.Class, slow Label) {
	e.bump(dst, Imm(c.Block.Size>>layout.RefShift), slow)
	e.Move(I32, e.ClassWord(dst), Imm(c.Offset))
	e.publishHeader()
}

// publishHeader keeps another thread from finding a new object before it finds the object's class.
func (e *Emitter) publishHeader() {
	if !e.CallerFencesNew {
		e.Fence(StoreStoreFence)
	}
}

// NewInstance is NewObject for the class block in another register.
func (e *Emitter) NewInstance(dst, class Reg, slow Label) {
	e.Move(I32, R(dst), Mem(e.Meta(class, classSize)))
	e.allocate(dst, dst, class, slow)
	e.publishHeader()
}

// IsFinalizable returns the test that holds if an object's class has a finalizer. It changes temp.
func (e *Emitter) IsFinalizable(object, temp Reg) Test {
	e.Move(I32, R(temp), e.ClassWord(object))
	return If(U8, Mem(e.Meta(temp, classFlags)), SomeBits, Imm(layout.ClassFinalizable))
}

// allocate makes an object whose size is known only at run time.
func (e *Emitter) allocate(dst, bytes, class Reg, slow Label) {
	e.Binary(Add, I64, e.Scratch, bytes, Imm(layout.ObjectAlign-1))
	e.Binary(Shr, I64, e.Scratch, e.Scratch, Imm(layout.RefShift))
	e.bump(dst, R(e.Scratch), slow)
	e.Move(I32, e.ClassWord(dst), R(class))
}

// NewArray allocates an array of element, given its class block and its length, which may be
// negative. Each is a constant or a register other than dst. The slow path is HelperNewArray.
func (e *Emitter) NewArray(dst Reg, element layout.Kind, class, length Operand, slow Label) {
	padded := int64(layout.ArrayBase(element)) + layout.ObjectAlign - 1 // the header, and what rounds the size up
	shift := element.Shift()
	if length.IsImm() {
		bytes := padded + int64(uint32(length.Imm()))<<shift
		e.bump(dst, Imm(bytes>>layout.RefShift), slow)
	} else {
		// Read without its sign, a negative length asks for more than any buffer holds.
		e.Lea(I64, e.Scratch, At(length.Reg(), int32(padded>>shift)))
		if shift != layout.RefShift {
			e.Binary(Shr, I64, e.Scratch, e.Scratch, Imm(layout.RefShift-shift))
		}
		e.bump(dst, R(e.Scratch), slow)
	}
	e.Move(I32, e.ClassWord(dst), class)
	e.Move(I32, e.Length(dst), length)
	e.publishHeader()
}

// bump takes zeroed memory from the TLAB. The size, in the units of a Ref, is a constant or Scratch.
func (e *Emitter) bump(dst Reg, size Operand, slow Label) {
	e.reserve(dst, size, slow)
	e.Prefetch(e.Field(dst, AllocationLookAhead))
}

// AllocationLookAhead is how far past a new object to prefetch. A busy thread's buffer grows by what follows it, and
// fetching that bit by bit spares zeroing it the wait for memory. One cache line less than a buffer is a displacement
// that every machine can encode.
const AllocationLookAhead = layout.AllocBufferSize - 64

// ReserveObject is NewObject without the prefetch and the store of the class word, which the caller does on both paths.
func (e *Emitter) ReserveObject(dst Reg, c *class.Class, slow Label) {
	e.reserve(dst, Imm(c.Block.Size>>layout.RefShift), slow)
}

func (e *Emitter) reserve(dst Reg, size Operand, slow Label) {
	end := e.inThread(threadAllocEnd)
	e.Move(I64, R(dst), e.inThread(threadAllocTop))
	if e.Spare != NoReg { // the two loads make a pair
		e.Move(I64, R(e.Spare), end)
		end = R(e.Spare)
	}
	e.Binary(Add, I64, e.Scratch, dst, size)
	e.Branch(If(I64, R(e.Scratch), Above, end), slow)
	e.Move(I64, e.inThread(threadAllocTop), R(e.Scratch))
}

// Element returns the address of an element, for an index that is a register or a constant and
// is within bounds. It may compute part of it in temp, which may be array or Scratch.
func (e *Emitter) Element(k layout.Kind, array Reg, index Operand, temp Reg) Addr {
	first := int32(layout.ArrayBase(k))
	if index.IsImm() {
		offset := int64(first) + index.signed(I32)<<k.Shift()
		if fitsInt32(offset) {
			return e.Field(array, int32(offset))
		}
		e.Lea(I64, temp, e.Field(array, 0))
		e.Binary(Add, I64, temp, temp, Imm(offset))
		return At(temp, 0)
	}
	e.Lea(I64, temp, e.Field(array, 0))
	return Addr{temp, index.Reg(), k.Shift(), first}
}

// MarkObject is the write barrier for a store to a field of an instance.
func (e *Emitter) MarkObject(object Reg) {
	e.Binary(Shr, I32, e.Scratch, object, Imm(layout.CardShift-layout.RefShift))
	e.dirtyCard(e.Scratch)
}

// MarkSlot is the write barrier for a store to slot, which lies in an object.
func (e *Emitter) MarkSlot(slot Addr) {
	e.Lea(I64, e.Scratch, slot)
	e.cardOf(e.Scratch)
	e.dirtyCard(e.Scratch)
}

// cardOf turns an address in the heap into the number of its card.
func (e *Emitter) cardOf(r Reg) {
	e.Binary(Sub, I64, r, r, R(e.Base))
	e.Binary(Shr, I64, r, r, Imm(layout.CardShift))
}

func (e *Emitter) dirtyCard(card Reg) {
	at, done := Mem(Addr{e.Cards.Base, card, 0, e.Cards.Disp}), e.NewLabel()
	if e.SharesCards {
		e.Branch(If(U8, at, Equal, Imm(layout.CardDirty)), done)
	}
	e.Move(U8, at, Imm(layout.CardDirty))
	e.Bind(done)
}

// LoadMirror puts the java.lang.Class of an object in dst.
func (e *Emitter) LoadMirror(dst, object Reg) {
	e.Move(I32, R(dst), e.ClassWord(object))
	e.mirrorOf(dst, dst)
}

func (e *Emitter) mirrorOf(dst, class Reg) {
	e.Move(I32, R(dst), Mem(e.Meta(class, classMirror)))
	e.Move(I32, R(dst), Mem(e.Meta(dst, 0)))
}

// IdentityHash puts the identity hash of an object that is not null in dst, which is another register.
func (e *Emitter) IdentityHash(dst, object Reg) {
	done := e.NewLabel()
	e.Move(I32, R(dst), Mem(e.Field(object, layout.MarkOffset)))
	e.Binary(Shr, I32, dst, dst, Imm(layout.MarkHashShift))
	e.Branch(IsZero(R(dst)), e.Later(func() {
		e.CallLeaf(layout.HelperIdentityHash, R(object))
		e.Move(I32, R(dst), e.HelperResult())
		e.Jump(done)
	}))
	e.Bind(done)
}
