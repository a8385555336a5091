package emit

import "github.com/moka/moka/internal/runtime/layout"

// vectorTemp returns one of the float registers that a stub may use.
func vectorTemp(i int) Reg { return FloatResult + layout.FloatArgRegs + Reg(i) }

// argumentVector returns one of the registers for float arguments, for the stub of a method that has none.
func argumentVector(i int) Reg { return FloatResult + Reg(i) }

// repeated loads a constant whose lanes repeat a pattern, and returns its register.
func (g *stubGenerator) repeated(dst Reg, lane Type, pattern ...int64) Reg {
	v := Vector{lane, g.VectorSize()}
	lanes := make([]int64, v.Lanes())
	for i := range lanes {
		lanes[i] = pattern[i%len(pattern)]
	}
	g.VectorConstant(v, dst, lanes)
	return dst
}

// arraycopy copies between arrays whose types need no check of each element in bulk, and between others one by one.
func (g *stubGenerator) arraycopy(method Label) {
	src, srcPos, dst, dstPos, count := g.IntArgs[0], g.IntArgs[1], g.IntArgs[2], g.IntArgs[3], g.IntArgs[4]
	class, from, to, temp := g.CallTemps[0], g.CallTemps[1], g.CallTemps[2], g.CallTemps[3]
	compatible, copy := g.NewLabel(), g.NewLabel()

	g.Branch(IsZero(R(src)), method)
	g.Branch(IsZero(R(dst)), method)
	g.Move(I32, R(class), g.ClassWord(src))
	g.Move(I32, R(to), g.ClassWord(dst))
	shape := Mem(g.Meta(class, classShape))
	g.Branch(If(U8, shape, Below, Imm(layout.ReferenceArray)), method)
	g.Branch(If(U8, Mem(g.Meta(to, classShape)), Below, Imm(layout.ReferenceArray)), method)
	g.Branch(If(I32, R(count), Above, Imm(layout.MaxUnpolledBytes/I64.Size())), method)
	// Added as 64 bits without sign, a negative position is past every length.
	for _, side := range [...][2]Reg{{src, srcPos}, {dst, dstPos}} {
		g.Binary(Add, I64, temp, side[1], R(count))
		g.Move(I32, R(from), g.Length(side[0]))
		g.Branch(If(I64, R(temp), Above, R(from)), method)
	}
	g.Branch(If(I32, R(class), NotEqual, R(to)), g.Later(func() {
		g.Branch(If(U8, shape, NotEqual, Imm(layout.ReferenceArray)), method)
		g.Branch(If(U8, Mem(g.Meta(to, classShape)), NotEqual, Imm(layout.ReferenceArray)), method)
		g.copyChecked(class, to, compatible, method)
	}))

	g.Bind(compatible)
	g.Move(U8, R(temp), Mem(g.Meta(class, classElemShift)))
	g.Move(I32, R(to), Mem(g.Meta(class, classSize)))
	g.Binary(Add, I64, to, to, R(g.Base))
	for _, r := range [...]Reg{srcPos, dstPos, count} {
		g.Binary(Shl, I64, r, r, R(temp))
	}
	g.Lea(I64, from, Addr{to, src, layout.RefShift, 0})
	g.Lea(I64, to, Addr{to, dst, layout.RefShift, 0})
	g.Binary(Add, I64, from, from, R(srcPos))
	g.Binary(Add, I64, to, to, R(dstPos))
	g.Branch(If(U8, shape, NotEqual, Imm(layout.ReferenceArray)), copy)
	mark := g.Here()
	g.markRange(to, count, srcPos, dstPos) // no collection can come between this and the stores
	g.Bind(copy)
	g.copyBytes(to, from, count, srcPos, dstPos, g.Return)

	for _, k := range [...]layout.Kind{layout.Byte, layout.Char, layout.Int, layout.Long, layout.Reference} {
		g.start(copyStub(k))
		g.Lea(I64, from, g.Element(k, src, R(srcPos), from))
		g.Lea(I64, to, g.Element(k, dst, R(dstPos), to))
		g.Binary(Shl, I64, count, count, Imm(k.Shift()))
		if k == layout.Reference {
			g.Jump(mark)
		} else {
			g.Jump(copy)
		}
	}
}

// CopyElements is System.arraycopy for arrays of k, once all its checks have passed. It takes
// the same arguments and keeps no register, as a call does, but needs no site. It does not poll.
func (e *Emitter) CopyElements(k layout.Kind) { e.CallTo(e.stub(copyStub(k))) }

func copyStub(k layout.Kind) layout.Stub {
	if k == layout.Reference {
		return stubCopyReferences
	}
	return stubCopyPrimitives + layout.Stub(k.Shift())
}

// copyChecked goes to compatible, with class intact, if arraycopy's source can hold only what suits the destination.
// Otherwise it stores each reference that it has checked, since another thread may be changing the source, and returns.
// At one that does not suit it goes to fail, where the copy can start again: arrays of two classes cannot overlap.
func (g *stubGenerator) copyChecked(class, dstClass Reg, compatible, fail Label) {
	src, srcPos, dst, dstPos, count := g.IntArgs[0], g.IntArgs[1], g.IntArgs[2], g.IntArgs[3], g.IntArgs[4]
	index, element, temp := g.CallTemps[1], g.CallTemps[3], g.IntArgs[5]
	each, store := g.NewLabel(), g.NewLabel()
	slot := func(array, first Reg) Operand {
		g.Binary(Add, I32, temp, first, R(index))
		return Mem(g.Element(layout.Reference, array, R(temp), g.Scratch))
	}
	g.EnterFrame(callFrame)
	g.CheckSubtype(class, dstClass, each)
	g.Jump(g.leaveTo(compatible))

	g.Bind(each)
	g.Branch(If(I32, R(count), Above, Imm(layout.MaxUnpolledChecks)), g.leaveTo(fail))
	g.Move(I32, R(dstClass), Mem(g.Meta(dstClass, classElement)))
	g.Lea(I64, temp, g.Element(layout.Reference, dst, R(dstPos), temp))
	g.Binary(Shl, I64, element, count, Imm(layout.Reference.Shift()))
	g.markRange(temp, element, class, index)
	g.Move(I32, R(index), Imm(0))
	next := g.Here()
	g.Branch(If(I32, R(index), Equal, R(count)), g.leaveTo(g.Later(g.Return)))
	g.Move(I32, R(element), slot(src, srcPos))
	g.Branch(IsZero(R(element)), store)
	g.Move(I32, R(class), g.ClassWord(element))
	g.CheckSubtype(class, dstClass, g.leaveTo(fail))
	g.Bind(store)
	g.Move(I32, slot(dst, dstPos), R(element))
	g.Binary(Add, I32, index, index, Imm(1))
	g.Jump(next)
}

// fillReferences is Arrays.fill for a whole array of references.
func (g *stubGenerator) fillReferences(method Label) {
	array, value, at, count, temp := g.IntArgs[0], g.IntArgs[1], g.IntArgs[2], g.IntArgs[3], g.CallTemps[0]
	g.Branch(IsZero(R(array)), method)
	g.Branch(If(I32, g.Length(array), Above, Imm(layout.MaxUnpolledBytes/layout.RefSize)), method)
	g.EnterFrame(callFrame)
	g.CheckArrayStore(array, value, at, count, g.leaveTo(method))
	g.LeaveFrame(callFrame)
	g.Move(I32, R(count), g.Length(array))
	g.elements(I32, array, Imm(0))
	g.Binary(Shl, I64, at, count, Imm(layout.Reference.Shift()))
	g.markRange(array, at, temp, g.CallTemps[1])
	g.fill(I32, array, at, count, value)
}

// rawAddress adds the object in argument i and the offset after it, in place.
// With a null object the offset is an address.
func (g *stubGenerator) rawAddress(i int) view {
	object, start := g.IntArgs[i], g.CallTemps[0]
	g.Lea(I64, start, g.Field(object, 0))
	g.Select(I64, object, IsZero(R(object)), R(object), R(start))
	g.Binary(Add, I64, object, object, R(g.IntArgs[i+1]))
	return view{address: object, first: R(g.IntArgs[i+1])}
}

func (g *stubGenerator) copyMemory(method Label) {
	bytes := g.IntArgs[5]
	g.Branch(If(I64, R(bytes), Above, Imm(layout.MaxUnpolledBytes)), method)
	from, to := g.rawAddress(1).address, g.rawAddress(3).address
	g.copyBytes(to, from, bytes, g.CallTemps[0], g.CallTemps[1], g.Return)
}

func (g *stubGenerator) setMemory(method Label) {
	bytes, value, at := g.IntArgs[3], g.IntArgs[4], g.IntArgs[5]
	g.Branch(If(I64, R(bytes), Above, Imm(layout.MaxUnpolledBytes)), method)
	g.Branch(If(I64, R(bytes), Below, Imm(16)), method) // aligned words must be stored whole
	to := g.rawAddress(1).address
	g.fill(U8, to, at, bytes, value)
}

// fill stores value in count elements, and returns.
func (g *stubGenerator) fill(t Type, to, at, count, value Reg) {
	g.Broadcast(Vector{t, g.VectorSize()}, vectorTemp(0), R(value))
	g.Move(I64, R(at), Imm(0))
	g.sweep(sweep{at: at, end: count, temp: g.CallTemps[0], perVector: lanesOf(t), done: g.Later(g.Return),
		vector: func(size int) { g.VectorMove(size, indexed(t, to, at), R(vectorTemp(0))) },
		scalar: func() { g.Move(t, indexed(t, to, at), R(value)) }})
}

// leaveTo returns a label that gives up a stub's frame and goes to l.
func (g *stubGenerator) leaveTo(l Label) Label {
	return g.Later(func() {
		g.LeaveFrame(callFrame)
		g.Jump(l)
	})
}

// markRange is the write barrier for the bytes at start. It may dirty one card too many.
func (g *stubGenerator) markRange(start, bytes, card, last Reg) {
	g.Move(I64, R(card), R(start))
	g.Binary(Add, I64, last, start, R(bytes))
	g.cardOf(card)
	g.cardOf(last)
	next := g.Here()
	g.dirtyCard(card)
	g.Binary(Add, I64, card, card, Imm(1))
	g.Branch(If(I64, R(card), BelowEqual, R(last)), next)
}

// copyBytes copies between ranges that may overlap, and calls done to emit each of its ends.
//
// It covers a length with pieces from both ends, and reads them all before it writes: 11 bytes are
// bytes 0 to 7 and 3 to 10. Every piece is a multiple of any element size that divides the length,
// so no element is torn.
func (g *stubGenerator) copyBytes(to, from, bytes, temp1, temp2 Reg, done func()) {
	c := byteCopy{stubGenerator: g, to: to, from: from, bytes: bytes, temp1: temp1, temp2: temp2}
	tiny, large := g.NewLabel(), g.NewLabel()
	g.Branch(If(I64, R(bytes), Below, Imm(16)), tiny)
	g.Branch(If(I64, R(bytes), Above, Imm(2*g.VectorSize())), large)
	for size := g.VectorSize(); size > 0; size /= 2 {
		smaller := tiny
		if size != 16 {
			smaller = g.NewLabel()
		}
		g.Branch(If(I64, R(bytes), Below, Imm(size)), smaller)
		c.twoPieces(size)
		done()
		g.Bind(smaller)
	}
	done() // there is nothing to copy

	g.Bind(large)
	c.manyVectors()
	done()
}

// byteCopy holds the registers of copyBytes.
type byteCopy struct {
	*stubGenerator
	to, from, bytes, temp1, temp2 Reg
}

// atEnd returns the last size bytes of the source or the destination.
func (c byteCopy) atEnd(base Reg, size int) Operand { return Mem(Addr{base, c.bytes, 0, -int32(size)}) }

// twoPieces copies from size to twice size bytes.
func (c byteCopy) twoPieces(size int) {
	head, tail := c.temp1, c.temp2
	move := func(dst, src Operand) { c.Move([...]Type{1: U8, 2: U16, 4: I32, 8: I64}[size], dst, src) }
	if size > 8 {
		head, tail = vectorTemp(0), vectorTemp(1)
		move = func(dst, src Operand) { c.VectorMove(size, dst, src) }
	}
	move(R(head), Mem(At(c.from, 0)))
	move(R(tail), c.atEnd(c.from, size))
	move(Mem(At(c.to, 0)), R(head))
	move(c.atEnd(c.to, size), R(tail))
}

// manyVectors copies more than two vectors. The first two and the last two wait in registers while a loop
// does what lies between, with aligned stores.
func (c byteCopy) manyVectors() {
	vector := c.VectorSize()
	finish := c.NewLabel()
	for i, edge := range c.edges(c.from) {
		c.VectorMove(vector, R(vectorTemp(i)), edge)
	}
	c.Branch(If(I64, R(c.bytes), BelowEqual, Imm(4*vector)), finish)
	c.Binary(Sub, I64, c.temp1, c.to, R(c.from))
	startsInSource := If(I64, R(c.temp1), Below, R(c.bytes))
	c.Branch(startsInSource, c.Later(func() {
		c.backwards()
		c.Jump(finish)
	}))
	c.forwards()
	c.Bind(finish)
	for i, edge := range c.edges(c.to) {
		c.VectorMove(vector, edge, R(vectorTemp(i)))
	}
}

// edges returns the first two vectors and the last two of the source or the destination.
func (c byteCopy) edges(base Reg) [4]Operand {
	vector := c.VectorSize()
	return [...]Operand{Mem(At(base, 0)), Mem(At(base, int32(vector))), c.atEnd(base, 2*vector), c.atEnd(base, vector)}
}

func (c byteCopy) forwards() {
	at, end, vector := c.temp1, c.temp2, c.VectorSize()
	c.Unary(Neg, I64, at, c.to)
	c.Binary(And, I64, at, at, Imm(vector-1))
	c.Binary(Add, I64, at, at, Imm(vector))
	c.Binary(Sub, I64, end, c.bytes, Imm(2*vector))
	next := c.Here()
	c.twoVectors(at)
	c.Binary(Add, I64, at, at, Imm(2*vector))
	c.Branch(If(I64, R(at), Below, R(end)), next)
}

func (c byteCopy) backwards() {
	at, unaligned, vector := c.temp1, c.temp2, c.VectorSize()
	c.Binary(Add, I64, unaligned, c.to, R(c.bytes))
	c.Binary(And, I64, unaligned, unaligned, Imm(vector-1))
	c.Binary(Sub, I64, at, c.bytes, R(unaligned))
	c.Binary(Sub, I64, at, at, Imm(vector))
	next := c.Here()
	c.Binary(Sub, I64, at, at, Imm(2*vector))
	c.twoVectors(at)
	c.Branch(If(I64, R(at), Above, Imm(2*vector)), next)
}

// twoVectors copies from the offset in at, through the registers that the edges leave free.
func (c byteCopy) twoVectors(at Reg) {
	vector := c.VectorSize()
	for i := range 2 {
		c.VectorMove(vector, R(vectorTemp(4+i)), Mem(Addr{c.from, at, 0, int32(i * vector)}))
	}
	for i := range 2 {
		c.VectorMove(vector, Mem(Addr{c.to, at, 0, int32(i * vector)}), R(vectorTemp(4+i)))
	}
}
