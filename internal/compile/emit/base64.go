package emit

import "github.com/moka/moka/internal/runtime/layout"

// The stubs here do the whole vectors of java.util.Base64's blocks. Each 16 characters stand for 12 bytes.

const base64Bytes, base64Chars = 12, 16

// forAlphabet emits code for each of the two alphabets, given its last two characters.
// The argument after the sixth chooses.
func (g *stubGenerator) forAlphabet(emit func(last2, last int64)) {
	url, done := g.NewLabel(), g.NewLabel()
	g.Branch(IsZero(Mem(g.Spill(0))).Not(), url)
	emit('+', '/')
	g.Jump(done)
	g.Bind(url)
	emit('-', '_')
	g.Bind(done)
}

// base64Speller loads the first three constants, and returns what emits the characters of the digits in x.
// That changes temp.
func (g *stubGenerator) base64Speller() func(dst, x, temp Reg) {
	size, offsets := g.VectorSize(), argumentVector(0)
	lastUpper, lastLower := g.repeated(argumentVector(1), I8, 25), g.repeated(argumentVector(2), I8, 51)
	g.forAlphabet(func(last2, last int64) {
		const digit = '0' - 52
		g.repeated(offsets, I8, 'A', 'a'-26,
			digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
			last2-62, last-63, 0, 0)
	})
	return func(dst, x, temp Reg) {
		// Capitals are class 0, small letters class 1, and each later digit a class of its own.
		v := Vector{I8, size}
		g.VectorBinary(Max, v, temp, x, R(lastLower))
		g.VectorBinary(Sub, v, temp, temp, R(lastLower))
		g.VectorCompare(v, dst, x, IsGreater, R(lastUpper))
		g.VectorBinary(Sub, v, temp, temp, R(dst))
		g.VectorShuffle(size, dst, offsets, R(temp))
		g.VectorBinary(Add, v, dst, dst, R(x))
	}
}

// startBase64 checks the arguments (this, source, position, end, destination, position), and returns a register with
// the last position from which a step of so many bytes can read. It leaves to the method what has no room for one step.
func (g *stubGenerator) startBase64(reach int, method Label) (last Reg) {
	src, at, end, dst, to := g.IntArgs[1], g.IntArgs[2], g.IntArgs[3], g.IntArgs[4], g.IntArgs[5]
	last = g.CallTemps[3]
	g.Branch(If(I32, R(src), Equal, R(dst)), method)
	g.checkRange(src, U8, U8, NoReg, end, method)
	g.checkRange(dst, U8, U8, NoReg, to, method)
	g.Binary(Sub, I64, last, end, Imm(reach))
	g.Branch(If(I64, R(at), Greater, R(last)), method)
	return last
}

// needRoom jumps to full unless the destination has so many more bytes.
// It returns their address, in the first call temporary.
func (g *stubGenerator) needRoom(bytes int, full Label) Addr {
	dst, to, temp := g.IntArgs[4], g.IntArgs[5], g.CallTemps[0]
	g.Binary(Add, I32, temp, to, Imm(bytes))
	g.Branch(If(I32, R(temp), Above, g.Length(dst)), full)
	return g.Element(layout.Byte, dst, R(to), temp)
}

// encodeBase64 leaves the last bytes to the method.
func (g *stubGenerator) encodeBase64(method Label) {
	src, at, to := g.IntArgs[1], g.IntArgs[2], g.IntArgs[5]
	size, blocks := g.VectorSize(), g.VectorSize()/base64Chars
	last := g.startBase64((blocks-1)*base64Bytes+16, method)
	spell := g.base64Speller()
	bigEndian := g.repeated(argumentVector(3), I8, 2, 1, 0, -1, 5, 4, 3, -1, 8, 7, 6, -1, 11, 10, 9, -1)
	for digit := range 3 {
		g.repeated(argumentVector(4+digit), I32, 0x3f00<<(8*digit))
	}
	v, x, digits, part := Vector{I32, size}, vectorTemp(0), vectorTemp(1), vectorTemp(2)

	next := g.Here()
	out := g.needRoom(size, method)
	in := g.Element(layout.Byte, src, R(at), g.CallTemps[1])
	if blocks > 1 {
		g.Machine.(WideLanes).VectorLoadHalves(x, in, base64Bytes)
	} else {
		g.VectorMove(size, R(x), Mem(in))
	}
	g.VectorShuffle(size, x, x, R(bigEndian))
	g.VectorBinary(Shr, v, digits, x, Imm(18))
	for digit, shift := range [...]struct {
		op    Op
		count int
	}{{Shr, 4}, {Shl, 10}, {Shl, 24}} {
		g.VectorBinary(shift.op, v, part, x, Imm(shift.count))
		g.VectorBinary(And, v, part, part, R(argumentVector(4+digit)))
		g.VectorBinary(Or, v, digits, digits, R(part))
	}
	spell(x, digits, part)
	g.VectorMove(size, Mem(out), R(x))
	g.Binary(Add, I32, at, at, Imm(blocks*base64Bytes))
	g.Binary(Add, I32, to, to, Imm(size))
	g.poll()
	g.Branch(If(I64, R(at), LessEqual, R(last)), next)
	g.Jump(method)
}

// decodeBase64 returns how many bytes it wrote, which may be fewer than the method would.
// Its caller comes back for more.
func (g *stubGenerator) decodeBase64(method Label) {
	src, at, to, first := g.IntArgs[1], g.IntArgs[2], g.IntArgs[5], g.CallTemps[2]
	size, blocks := g.VectorSize(), g.VectorSize()/base64Chars
	last := g.startBase64(size, method)
	spell := g.base64Speller()
	offsets, lastChar, lastFix := argumentVector(3), argumentVector(4), argumentVector(5)
	g.forAlphabet(func(last2, last int64) { // the upper half of a character gives its offset, except for the last
		byHalf := [16]int64{2: 62 - last2, 52 - '0', -'A', -'A', 26 - 'a', 26 - 'a'}
		g.repeated(offsets, I8, byHalf[:]...)
		g.repeated(lastChar, I8, last)
		g.repeated(lastFix, I8, 63-last-byHalf[last>>4])
	})
	nibble, digit := g.repeated(argumentVector(6), I8, 15), g.repeated(argumentVector(7), I8, 63)
	weights := g.repeated(vectorTemp(4), I16, 1<<12, 1)
	packed := g.repeated(vectorTemp(5), I8, 2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1)
	bytes, pairs := Vector{I8, size}, Vector{U16, size}
	chars, x, y, z := vectorTemp(0), vectorTemp(1), vectorTemp(2), vectorTemp(3)
	g.Move(I32, R(first), R(to))

	stop, next := g.NewLabel(), g.Here()
	g.VectorMove(size, R(chars), Mem(g.Element(layout.Byte, src, R(at), g.CallTemps[1])))
	g.VectorBinary(Shr, pairs, y, chars, Imm(4))
	g.VectorBinary(And, bytes, y, y, R(nibble))
	g.VectorShuffle(size, x, offsets, R(y))
	g.VectorCompare(bytes, y, chars, IsEqual, R(lastChar))
	g.VectorBinary(And, bytes, y, y, R(lastFix))
	g.VectorBinary(Add, bytes, x, x, R(chars))
	g.VectorBinary(Add, bytes, x, x, R(y))
	g.VectorBinary(And, bytes, x, x, R(digit))

	// x has the digits. Only a character of the alphabet comes back when they are spelt again.
	spell(y, x, z)
	g.VectorFind(bytes, g.CallTemps[1], y, NotEqual, chars, stop)

	// Join the digits of 6 bits into 12 and then 24, and gather the three bytes of each four.
	g.VectorBinary(Shl, pairs, y, x, Imm(8))
	g.VectorBinary(Shr, pairs, y, y, Imm(2))
	g.VectorBinary(Shr, pairs, x, x, Imm(8))
	g.VectorBinary(Or, pairs, x, x, R(y))
	g.VectorDot(size, x, x, R(weights))
	g.VectorShuffle(size, x, x, R(packed))
	out := g.needRoom(blocks*base64Bytes, stop)
	for block := range int32(blocks) {
		for _, piece := range [...]struct {
			t  Type
			at int32
		}{{F64, 0}, {F32, 8}} {
			g.VectorLane(Vector{piece.t, size}, y, x, int(block*base64Chars+piece.at)/piece.t.Size())
			g.Move(piece.t, Mem(out.Plus(block*base64Bytes+piece.at)), R(y))
		}
	}
	g.Binary(Add, I32, at, at, Imm(size))
	g.Binary(Add, I32, to, to, Imm(blocks*base64Bytes))
	g.poll()
	g.Branch(If(I64, R(at), LessEqual, R(last)), next)
	g.Bind(stop)
	g.Branch(If(I32, R(to), Equal, R(first)), method)
	g.Binary(Sub, I32, to, to, R(first))
	g.result(R(to))
}
