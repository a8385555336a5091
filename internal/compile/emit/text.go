package emit

import "github.com/moka/moka/internal/runtime/layout"

// The stubs here search, compare and convert the arrays behind strings. They read nothing outside an object.

// A sweep visits the elements from at up to end: a vector at a time where it can, and otherwise one by one.
// The last vector may overlap the one before it.
type sweep struct {
	at, end, temp Reg
	perVector     func(size int) int // how many elements a step with vectors of that size takes
	vector        func(size int)
	scalar        func()
	slowly        Label // bound to the scalar loop, if it is not zero
	done          Label
	poll          func() // comes between the strips of a long sweep; nil if none can be long
}

// sweepStrip is how many vectors a sweep takes between polls.
const sweepStrip = 4 << 10

// polling returns a sweep's poll.
func (g *stubGenerator) polling(views ...view) func() { return func() { g.poll(views...) } }

func lanesOf(t Type) func(int) int { return func(size int) int { return size / t.Size() } }

func (g *stubGenerator) sweep(s sweep) {
	// loop takes vectors until at reaches temp.
	loop := func(size int) {
		next := g.Here()
		s.vector(size)
		g.Binary(Add, I64, s.at, s.at, Imm(s.perVector(size)))
		g.Branch(If(I64, R(s.at), Less, R(s.temp)), next)
	}
	short, start := g.NewLabel(), g.Here()
	g.Binary(Sub, I64, s.temp, s.end, R(s.at))
	g.Branch(If(I64, R(s.temp), Less, Imm(s.perVector(16))), short)
	for size := g.VectorSize(); size >= 16; size /= 2 {
		step, smaller := s.perVector(size), g.NewLabel()
		if size > 16 {
			g.Branch(If(I64, R(s.temp), Less, Imm(step)), smaller)
		}
		if size == g.VectorSize() && s.poll != nil {
			g.Branch(If(I64, R(s.temp), Greater, Imm(sweepStrip*step)), g.Later(func() {
				g.Binary(Add, I64, s.temp, s.at, Imm(sweepStrip*step))
				loop(size)
				s.poll()
				g.Jump(start)
			}))
		}
		g.Binary(Sub, I64, s.temp, s.end, Imm(step))
		loop(size)
		g.Move(I64, R(s.at), R(s.temp))
		s.vector(size)
		g.Jump(s.done)
		g.Bind(smaller)
	}
	g.Bind(short)
	if s.slowly != 0 {
		g.Bind(s.slowly)
	}
	g.Branch(If(I64, R(s.at), GreaterEqual, R(s.end)), s.done)
	next := g.Here()
	s.scalar()
	g.Binary(Add, I64, s.at, s.at, Imm(1))
	g.Branch(If(I64, R(s.at), Less, R(s.end)), next)
	g.Jump(s.done)
}

// indexed returns element at of the elements of type t that start at base.
func indexed(t Type, base, at Reg) Operand { return Mem(Addr{base, at, t.Shift(), 0}) }

// elements replaces an array with the address of its element number first, which has type t.
func (g *stubGenerator) elements(t Type, array Reg, first Operand) view {
	offset := int32(layout.ArrayBase(layout.Byte))
	g.Lea(I64, array, g.Field(array, offset))
	if first.IsReg() {
		g.Lea(I64, array, indexed(t, array, first.Reg()).Addr())
	}
	return view{array, offset, first, t.Shift()}
}

// checkRange jumps to fail unless the array, whose own elements have type own, holds count elements of type
// t from first on.
func (g *stubGenerator) checkRange(array Reg, own, t Type, first, count Reg, fail Label) {
	end, length := g.CallTemps[0], g.CallTemps[1]
	g.Branch(IsZero(R(array)), fail)
	g.Move(I32, R(length), g.Length(array))
	if t.Size() > own.Size() {
		g.Binary(Shr, I32, length, length, Imm(1))
	}
	if first != NoReg {
		g.Binary(Add, I64, end, first, R(count)) // a negative int is past every length
		count = end
	}
	g.Branch(If(I64, R(count), Above, R(length)), fail)
}

// foundAt returns a label that adds to at the elements before the byte offset in lane, and goes to found.
func (g *stubGenerator) foundAt(t Type, at, lane Reg, found Label) Label {
	return g.Later(func() {
		g.BinaryShifted(Add, I64, at, at, lane, Shr, t.Shift())
		g.Jump(found)
	})
}

// findMismatch goes to found with at on the first of count elements in which two sequences differ, or else to same.
// It uses the first three call temporaries, and at is the first.
func (g *stubGenerator) findMismatch(t Type, left, right view, count Reg, found, same Label) {
	x, y := left.address, right.address
	at, temp, lane := g.CallTemps[0], g.CallTemps[1], g.CallTemps[2]
	inVector := g.foundAt(t, at, lane, found)
	g.Move(I64, R(at), Imm(0))
	g.sweep(sweep{at: at, end: count, temp: temp, perVector: lanesOf(t), done: same, poll: g.polling(left, right),
		vector: func(size int) {
			g.VectorMove(size, R(vectorTemp(0)), indexed(t, x, at))
			g.VectorMove(size, R(vectorTemp(1)), indexed(t, y, at))
			// The first byte that differs lies in the first such element, and SSE2 cannot compare longs.
			g.VectorFind(Vector{U8, size}, lane, vectorTemp(0), NotEqual, vectorTemp(1), inVector)
		},
		scalar: func() {
			g.Move(t, R(temp), indexed(t, x, at))
			g.Move(t, R(lane), indexed(t, y, at))
			g.Branch(If(I32, R(temp), NotEqual, R(lane)), found)
		}})
}

func (g *stubGenerator) returning(value Operand) Label { return g.Later(func() { g.result(value) }) }

// bytesEqual compares whole words, from the lengths to the padding, which is zero.
func (g *stubGenerator) bytesEqual(method Label) {
	const shortest = 16 - layout.LengthOffset - 4 // the elements in the first word
	x, y, words, word := g.IntArgs[0], g.IntArgs[1], g.IntArgs[2], g.IntArgs[3]
	no, yes := g.returning(Imm(0)), g.NewLabel()
	g.Branch(IsZero(R(x)), method)
	g.Branch(IsZero(R(y)), method)
	g.Move(I64, R(word), Mem(g.Field(x, layout.LengthOffset)))
	g.Branch(If(I64, R(word), NotEqual, Mem(g.Field(y, layout.LengthOffset))), no)
	g.Binary(Add, I32, words, word, Imm(7-shortest))
	g.Binary(Shr, I32, words, words, Imm(3))
	left, right := view{x, 16, Imm(0), 0}, view{y, 16, Imm(0), 0}
	g.Lea(I64, x, g.Field(x, left.offset))
	g.Lea(I64, y, g.Field(y, right.offset))
	g.Branch(If(I32, R(words), Above, Imm(4)), g.Later(func() { g.findMismatch(I64, left, right, words, no, yes) }))
	g.Branch(IsZero(R(words)), yes)
	next := g.Here()
	g.Binary(Sub, I32, words, words, Imm(1))
	g.Move(I64, R(word), indexed(I64, x, words))
	g.Branch(If(I64, R(word), NotEqual, indexed(I64, y, words)), no)
	g.Branch(IsZero(R(words)).Not(), next)
	g.Bind(yes)
	g.result(Imm(1))
}

// compareStrings is compareTo for two strings whose characters have type t.
func (g *stubGenerator) compareStrings(t Type, method Label) {
	x, y, count, longer, at := g.IntArgs[0], g.IntArgs[1], g.IntArgs[2], g.IntArgs[3], g.CallTemps[0]
	g.Branch(IsZero(R(x)), method)
	g.Branch(IsZero(R(y)), method)
	g.Move(I32, R(count), g.Length(x))
	g.Binary(Sub, I32, longer, count, g.Length(y))
	g.Binary(Min, I32, count, count, g.Length(y))
	if t == U16 {
		g.Binary(Sar, I32, longer, longer, Imm(1))
		g.Binary(Shr, I32, count, count, Imm(1))
	}
	left, right := g.elements(t, x, Imm(0)), g.elements(t, y, Imm(0))
	found := g.NewLabel()
	g.findMismatch(t, left, right, count, found, g.returning(R(longer)))
	g.Bind(found)
	g.Move(t, R(x), indexed(t, x, at))
	g.Move(t, R(y), indexed(t, y, at))
	g.Binary(Sub, I32, IntResult, x, R(y))
	g.Return()
}

func (g *stubGenerator) compareLatin1(method Label) { g.compareStrings(U8, method) }
func (g *stubGenerator) compareUTF16(method Label)  { g.compareStrings(U16, method) }

// mismatch is vectorizedMismatch, which leaves no tail to its caller.
func (g *stubGenerator) mismatch(Label) {
	bytes, shift := g.IntArgs[4], g.IntArgs[5]
	x, y := g.rawAddress(0), g.rawAddress(2)
	g.Convert(I64, bytes, I32, bytes)
	g.Binary(Shl, I64, bytes, bytes, R(shift))
	found := g.NewLabel()
	g.findMismatch(U8, x, y, bytes, found, g.returning(Imm(-1)))
	g.Bind(found)
	g.Binary(Shr, I64, IntResult, g.CallTemps[0], R(shift))
	g.Return()
}

// findElement goes to found with at on the first element before end for which element c wanted holds.
func (g *stubGenerator) findElement(t Type, in view, at, end Reg, c Cond, wanted Reg, found, absent Label) {
	base, temp, lane := in.address, g.CallTemps[0], g.CallTemps[1]
	inVector := g.foundAt(t, at, lane, found)
	g.Broadcast(Vector{t, g.VectorSize()}, vectorTemp(1), R(wanted))
	g.sweep(sweep{at: at, end: end, temp: temp, perVector: lanesOf(t), done: absent, poll: g.polling(in),
		vector: func(size int) {
			g.VectorMove(size, R(vectorTemp(0)), indexed(t, base, at))
			g.VectorFind(Vector{t, size}, lane, vectorTemp(0), c, vectorTemp(1), inVector)
		},
		scalar: func() {
			g.Move(t, R(temp), indexed(t, base, at))
			g.Branch(If(I32, R(temp), c, R(wanted)), found)
		}})
}

func (g *stubGenerator) indexOfChar(t Type, method Label) {
	text, char, at, end := g.IntArgs[0], g.IntArgs[1], g.IntArgs[2], g.IntArgs[3]
	g.checkRange(text, U8, t, NoReg, end, method)
	g.Branch(If(I32, R(at), Less, Imm(0)), method)
	g.Branch(If(I32, R(char), AboveEqual, Imm(1<<(8*t.Size()))), method)
	g.findElement(t, g.elements(t, text, Imm(0)), at, end, Equal, char, g.returning(R(at)), g.returning(Imm(-1)))
}

func (g *stubGenerator) indexOfLatin1Char(method Label) { g.indexOfChar(U8, method) }
func (g *stubGenerator) indexOfUTF16Char(method Label)  { g.indexOfChar(U16, method) }

func (g *stubGenerator) countPositives(method Label) {
	bytes, first, count, at, zero := g.IntArgs[0], g.IntArgs[1], g.IntArgs[2], g.IntArgs[3], g.IntArgs[4]
	g.checkRange(bytes, U8, U8, first, count, method)
	in := g.elements(U8, bytes, R(first))
	g.Move(I64, R(at), Imm(0))
	g.Move(I64, R(zero), Imm(0))
	g.findElement(I8, in, at, count, Less, zero, g.returning(R(at)), g.returning(R(count)))
}

func indexOfText(t, p Type) func(*stubGenerator, Label) {
	return func(g *stubGenerator, method Label) { g.indexOfText(t, p, method) }
}

// indexOfText looks, among characters of type t, for the places where both the first and the last of a pattern's,
// which have type p, match. It checks only those.
func (g *stubGenerator) indexOfText(t, p Type, method Label) {
	const longestPattern = 1 << 20 // checking one place does not poll
	text, end, pattern, last, at := g.IntArgs[0], g.IntArgs[1], g.IntArgs[2], g.IntArgs[3], g.IntArgs[4]
	tail := g.IntArgs[5] // the text, moved on by the pattern's length less one
	temp, lane, i := g.CallTemps[0], g.CallTemps[1], g.CallTemps[2]
	firsts, lasts, zeros := vectorTemp(2), vectorTemp(3), vectorTemp(4)
	g.checkRange(text, U8, t, NoReg, end, method)
	g.checkRange(pattern, U8, p, NoReg, last, method)
	g.Branch(IsZero(R(last)), method)
	g.Branch(If(I32, R(last), Above, Imm(longestPattern)), method)
	g.Branch(If(I32, R(at), Less, Imm(0)), method)
	views := []view{g.elements(t, text, Imm(0)), g.elements(p, pattern, Imm(0))}
	findTail := func() { g.Lea(I64, tail, indexed(t, text, last).Addr()) }
	poll := func() {
		g.poll(views...)
		findTail()
	}
	g.Binary(Sub, I64, last, last, Imm(1))
	g.Binary(Sub, I64, end, end, R(last))
	findTail()
	whole := Vector{t, g.VectorSize()}
	g.Move(p, R(temp), Mem(At(pattern, 0)))
	g.Broadcast(whole, firsts, R(temp))
	g.Move(p, R(temp), indexed(p, pattern, last))
	g.Broadcast(whole, lasts, R(temp))
	g.VectorMove(whole.Size, R(zeros), Imm(0))

	candidate, search := g.NewLabel(), g.Here()
	inVector := g.foundAt(t, at, lane, candidate)
	g.sweep(sweep{at: at, end: end, temp: temp, perVector: lanesOf(t), done: g.returning(Imm(-1)), poll: poll,
		vector: func(size int) {
			v, x, y := Vector{t, size}, vectorTemp(0), vectorTemp(1)
			g.VectorBinary(Xor, v, x, firsts, indexed(t, text, at))
			g.VectorBinary(Xor, v, y, lasts, indexed(t, tail, at))
			g.VectorBinary(Or, v, x, x, R(y))
			g.VectorFind(v, lane, x, Equal, zeros, inVector)
		},
		scalar: func() {
			g.Move(t, R(temp), indexed(t, tail, at))
			g.Move(p, R(lane), indexed(p, pattern, last))
			g.Branch(If(I32, R(temp), Equal, R(lane)), candidate)
		}})

	g.Bind(candidate)
	start := g.CallTemps[3]
	g.Lea(I64, start, indexed(t, text, at).Addr())
	g.Move(I64, R(i), R(last))
	next := g.Here()
	g.Branch(IsZero(R(i)), g.returning(R(at)))
	g.Binary(Sub, I32, i, i, Imm(1))
	g.Move(t, R(temp), indexed(t, start, i))
	g.Move(p, R(lane), indexed(p, pattern, i))
	g.Branch(If(I32, R(temp), Equal, R(lane)), next)
	g.Binary(Add, I64, at, at, Imm(1))
	poll() // near misses may keep the sweep from ever ending a strip
	g.Jump(search)
}

// startConversion checks the arguments (source, position, destination, position, count), and turns the
// arrays into addresses.
func (g *stubGenerator) startConversion(
	fromOwn, from, toOwn, to Type, method Label,
) (src, dst, count, at Reg, poll func()) {
	src, dst, count, at = g.IntArgs[0], g.IntArgs[2], g.IntArgs[4], g.IntArgs[5]
	g.Branch(If(I32, R(src), Equal, R(dst)), method)
	g.checkRange(src, fromOwn, from, g.IntArgs[1], count, method)
	g.checkRange(dst, toOwn, to, g.IntArgs[3], count, method)
	poll = g.polling(g.elements(from, src, R(g.IntArgs[1])), g.elements(to, dst, R(g.IntArgs[3])))
	g.Move(I64, R(at), Imm(0))
	return src, dst, count, at, poll
}

// inflate widens bytes into chars, in an array whose own elements have type own.
func (g *stubGenerator) inflate(own Type, method Label) {
	src, dst, count, at, poll := g.startConversion(U8, U8, own, U16, method)
	temp := g.CallTemps[0]
	g.sweep(sweep{at: at, end: count, temp: temp, perVector: lanesOf(U16), done: g.Later(g.Return), poll: poll,
		vector: func(size int) {
			g.VectorLoadWidening(Vector{U16, size}, vectorTemp(0), U8, indexed(U8, src, at).Addr())
			g.VectorMove(size, indexed(U16, dst, at), R(vectorTemp(0)))
		},
		scalar: func() {
			g.Move(U8, R(temp), indexed(U8, src, at))
			g.Move(U16, indexed(U16, dst, at), R(temp))
		}})
}

func (g *stubGenerator) inflateToChars(method Label) { g.inflate(U16, method) }
func (g *stubGenerator) inflateToBytes(method Label) { g.inflate(U8, method) }

// compress narrows chars into bytes up to the first that has a bit of tooHigh, and returns how many it did.
func (g *stubGenerator) compress(own Type, tooHigh int, method Label) {
	src, dst, count, at, poll := g.startConversion(own, U16, U8, U8, method)
	temp, lane, slowly := g.CallTemps[0], g.CallTemps[1], g.NewLabel()
	low, high, both, mask, zeros := vectorTemp(0), vectorTemp(1), vectorTemp(2), vectorTemp(3), vectorTemp(4)
	g.Move(I32, R(temp), Imm(tooHigh))
	g.Broadcast(Vector{U16, g.VectorSize()}, mask, R(temp))
	g.VectorMove(g.VectorSize(), R(zeros), Imm(0))
	g.sweep(sweep{at: at, end: count, temp: temp, perVector: lanesOf(U8), slowly: slowly, done: g.returning(R(count)),
		poll: poll,
		vector: func(size int) {
			v, chars := Vector{U16, size}, indexed(U16, src, at).Addr()
			g.VectorMove(size, R(low), Mem(chars))
			g.VectorMove(size, R(high), Mem(chars.Plus(int32(size))))
			g.VectorBinary(Or, v, both, low, R(high))
			g.VectorBinary(And, v, both, both, R(mask))
			g.VectorFind(v, lane, both, NotEqual, zeros, slowly)
			g.VectorNarrow(Vector{U8, size}, low, U16, low, high)
			g.VectorMove(size, indexed(U8, dst, at), R(low))
		},
		scalar: func() {
			g.Move(U16, R(temp), indexed(U16, src, at))
			g.Branch(If(I32, R(temp), SomeBits, Imm(tooHigh)), g.returning(R(at)))
			g.Move(U8, indexed(U8, dst, at), R(temp))
		}})
}

func (g *stubGenerator) compressChars(method Label) { g.compress(U16, 0xff00, method) }
func (g *stubGenerator) compressBytes(method Label) { g.compress(U8, 0xff00, method) }
func (g *stubGenerator) compressASCII(method Label) { g.compress(U16, 0xff80, method) }

// hashElements is vectorizedHashCode.
// Its last argument names the type as newarray does, with boolean for unsigned bytes.
func (g *stubGenerator) hashElements(method Label) {
	for _, kind := range [...]struct {
		code int
		t    Type
	}{{4, U8}, {5, U16}, {8, I8}, {9, I16}, {10, I32}} {
		other := g.NewLabel()
		g.Branch(If(I32, R(g.IntArgs[4]), NotEqual, Imm(kind.code)), other)
		g.hash(kind.t)
		g.Bind(other)
	}
	g.Jump(method)
}

// hash computes h = 31*h + element. Each lane sums the elements of its own position, and is weighted at the end.
func (g *stubGenerator) hash(t Type) {
	data, first, left, h, temp := g.IntArgs[0], g.IntArgs[1], g.IntArgs[2], g.IntArgs[3], g.CallTemps[0]
	v, tail, done := Vector{I32, g.VectorSize()}, g.NewLabel(), g.NewLabel()
	rest := g.elements(t, data, R(first))
	g.Branch(If(I32, R(left), GreaterEqual, Imm(2*v.Lanes())), g.Later(func() {
		sums, part, second, factor, square := vectorTemp(0), vectorTemp(1), vectorTemp(2), vectorTemp(3), vectorTemp(4)
		weights, power := g.helperArg(0).Addr(), int32(1)
		for lane := v.Lanes() - 1; lane >= 0; lane-- {
			g.Move(I32, Mem(weights.Plus(4*int32(lane))), Imm(power))
			power *= 31
		}
		g.Broadcast(v, factor, Imm(power))
		g.Broadcast(v, square, Imm(power*power))
		g.VectorMove(v.Size, R(sums), Imm(0))
		load := func(dst Reg, nth int32) {
			if at := At(data, nth*int32(v.Lanes()*t.Size())); t == I32 {
				g.VectorMove(v.Size, R(dst), Mem(at))
			} else {
				g.VectorLoadWidening(v, dst, t, at)
			}
		}
		// Two vectors in each iteration halve the chain of multiplications that each must wait for.
		next := g.Here()
		load(part, 0)
		load(second, 1)
		g.VectorBinary(Mul, v, part, part, R(factor))
		g.VectorBinary(Add, v, part, part, R(second))
		g.VectorBinary(Mul, v, sums, sums, R(square))
		g.VectorBinary(Add, v, sums, sums, R(part))
		g.Binary(Mul, I32, h, h, Imm(power*power))
		g.Binary(Add, I64, data, data, Imm(2*v.Lanes()*t.Size()))
		g.Binary(Add, I32, first, first, Imm(2*v.Lanes()))
		g.Binary(Sub, I32, left, left, Imm(2*v.Lanes()))
		g.poll(rest)
		g.Branch(If(I32, R(left), GreaterEqual, Imm(2*v.Lanes())), next)
		g.VectorBinary(Mul, v, sums, sums, Mem(weights))
		g.VectorReduce(Add, v, temp, sums)
		g.Binary(Add, I32, h, h, R(temp))
		g.Jump(tail)
	}))
	g.Bind(tail)
	g.Branch(If(I32, R(left), LessEqual, Imm(0)), done)
	next := g.Here()
	g.Move(t, R(temp), Mem(At(data, 0)))
	g.Binary(Sub, I32, temp, temp, R(h))
	g.BinaryShifted(Add, I32, h, temp, h, Shl, 5)
	g.Binary(Add, I64, data, data, Imm(t.Size()))
	g.Binary(Sub, I32, left, left, Imm(1))
	g.Branch(IsZero(R(left)).Not(), next)
	g.Bind(done)
	g.result(R(h))
}
