package emit

import (
	"hash/crc32"

	"github.com/moka/moka/internal/runtime/layout"
)

// The stubs here do arithmetic that takes less time than a call to Go, or for which Go has no vector code.

// BitFields is what only the Machine for amd64 has, with AVX2.
type BitFields interface {
	// MoveBits is Long.compress or, with spread, Long.expand.
	MoveBits(t Type, dst, x, mask Reg, spread bool)
}

func moveBits(t Type, spread bool) func(*stubGenerator, Label) {
	return func(g *stubGenerator, method Label) {
		if m, ok := g.Machine.(BitFields); ok && g.Target.AVX >= 2 {
			m.MoveBits(t, IntResult, g.IntArgs[0], g.IntArgs[1], spread)
			g.Return()
		} else {
			g.Jump(method)
		}
	}
}

// crcOfByte is CRC32.update(crc, byte). Each bit that leaves the sum adds a constant of its own, so no table is needed.
func (g *stubGenerator) crcOfByte(Label) {
	sum, leaving, term := g.IntArgs[0], g.IntArgs[1], g.CallTemps[0]
	g.Unary(Not, I32, sum, sum)
	g.Binary(Xor, I32, leaving, leaving, R(sum))
	g.Binary(Shr, I32, sum, sum, Imm(8))
	for bit := range 8 {
		g.Binary(Shl, I32, term, leaving, Imm(31-bit))
		g.Binary(Sar, I32, term, term, Imm(31))
		g.Binary(And, I32, term, term, Imm(int32(crc32.IEEETable[1<<bit])))
		g.Binary(Xor, I32, sum, sum, R(term))
	}
	g.Unary(Not, I32, IntResult, sum)
	g.Return()
}

const adlerModulus = 65521

// adlerOfByte is Adler32.update(sums, byte). Both sums are under the modulus.
func (g *stubGenerator) adlerOfByte(Label) {
	low, term, high, less := g.IntArgs[0], g.IntArgs[1], g.CallTemps[0], g.CallTemps[1]
	g.Binary(Shr, I32, high, low, Imm(16))
	g.Binary(And, I32, low, low, Imm(0xffff))
	g.Binary(And, I32, term, term, Imm(0xff))
	for _, step := range [...][2]Reg{{low, term}, {high, low}} {
		sum := step[0]
		g.Binary(Add, I32, sum, sum, R(step[1]))
		g.Binary(Sub, I32, less, sum, Imm(adlerModulus))
		g.Select(I32, sum, If(I32, R(less), Less, Imm(0)), R(sum), R(less))
	}
	g.BinaryShifted(Or, I32, IntResult, low, high, Shl, 16)
	g.Return()
}

// adler is Adler32.updateBytes(sums, bytes, offset, count).
func (g *stubGenerator) adler(method Label) {
	const run = 4096 // no sum of a run overflows
	low, data, first, left := g.IntArgs[0], g.IntArgs[1], g.IntArgs[2], g.IntArgs[3]
	high, end := g.IntArgs[4], g.IntArgs[5]
	temp, count := g.CallTemps[0], g.CallTemps[1]
	g.Branch(If(I32, R(left), Above, Imm(layout.MaxUnpolledBytes)), method)
	g.checkRange(data, U8, U8, first, left, method)
	g.elements(U8, data, R(first))
	g.Binary(Shr, I32, high, low, Imm(16))
	g.Binary(And, I32, low, low, Imm(0xffff))

	// Each lane sums its bytes, those sums after each step, and its bytes weighted by their distance from
	// the step's end.
	shorts, ints := Vector{I16, g.VectorSize()}, Vector{I32, g.VectorSize()}
	step, distances := shorts.Lanes(), make([]int64, shorts.Lanes())
	for i := range distances {
		distances[i] = int64(step - i)
	}
	x, y, sums, history, weighted := vectorTemp(0), vectorTemp(1), vectorTemp(2), vectorTemp(3), vectorTemp(4)
	ones, weights := g.repeated(vectorTemp(5), I16, 1), g.repeated(vectorTemp(6), I16, distances...)
	reduce := func() {
		for _, sum := range [...]Reg{low, high} {
			g.Binary(URem, I32, sum, sum, Imm(adlerModulus))
		}
	}
	tail, nextRun := g.NewLabel(), g.Here()
	g.Binary(Min, I32, count, left, Imm(run))
	g.Binary(And, I32, count, count, Imm(-step))
	g.Branch(IsZero(R(count)), tail)
	g.Binary(Sub, I32, left, left, R(count))
	g.Binary(Add, I64, end, data, R(count))
	for _, r := range [...]Reg{sums, history, weighted} {
		g.VectorMove(ints.Size, R(r), Imm(0))
	}
	next := g.Here()
	g.VectorLoadWidening(shorts, x, U8, At(data, 0))
	g.VectorBinary(Add, ints, history, history, R(sums))
	g.VectorDot(ints.Size, y, x, R(ones))
	g.VectorDot(ints.Size, x, x, R(weights))
	g.VectorBinary(Add, ints, sums, sums, R(y))
	g.VectorBinary(Add, ints, weighted, weighted, R(x))
	g.Binary(Add, I64, data, data, Imm(step))
	g.Branch(If(I64, R(data), Below, R(end)), next)
	g.Binary(Mul, I32, count, count, R(low))
	g.Binary(Add, I32, high, high, R(count))
	g.VectorReduce(Add, ints, temp, history)
	g.Binary(Mul, I32, temp, temp, Imm(step))
	for _, part := range [...][2]Reg{{weighted, high}, {sums, low}} {
		g.VectorReduce(Add, ints, count, part[0])
		g.Binary(Add, I32, part[1], part[1], R(count))
	}
	g.Binary(Add, I32, high, high, R(temp))
	reduce()
	g.Jump(nextRun)

	done := g.NewLabel()
	g.Bind(tail)
	g.Branch(IsZero(R(left)), done)
	g.Move(U8, R(temp), Mem(At(data, 0)))
	g.Binary(Add, I32, low, low, R(temp))
	g.Binary(Add, I32, high, high, R(low))
	g.Binary(Add, I64, data, data, Imm(1))
	g.Binary(Sub, I32, left, left, Imm(1))
	g.Jump(tail)
	g.Bind(done)
	reduce()
	g.BinaryShifted(Or, I32, IntResult, low, high, Shl, 16)
	g.Return()
}

// multiplyShort is BigInteger.implMultiplyToLen(x, xlen, y, ylen, z), for factors too short for 64-bit words to pay.
func (g *stubGenerator) multiplyShort(method Label) {
	const mostProducts = 128
	x, i, y, length, z, digit := g.IntArgs[0], g.IntArgs[1], g.IntArgs[2], g.IntArgs[3], g.IntArgs[4], g.IntArgs[5]
	j, carry, temp, row := g.CallTemps[0], g.CallTemps[1], g.CallTemps[2], g.CallTemps[3]
	g.Binary(Mul, I64, temp, i, R(length))
	g.Binary(Sub, I64, temp, temp, Imm(1))
	g.Branch(If(I64, R(temp), AboveEqual, Imm(mostProducts)), method)
	g.checkRange(x, I32, I32, NoReg, i, method)
	g.checkRange(y, I32, I32, NoReg, length, method)
	g.checkRange(z, I32, I32, i, length, method)
	g.elements(I32, x, Imm(0))
	g.elements(I32, y, Imm(0))
	g.Lea(I64, row, g.Element(layout.Int, z, R(i), row))

	// The most significant int comes first. Row i adds x[i]*y to the ints from z[i+1] on, and carries into z[i].
	multiplyRow := func(adds bool) {
		g.Binary(Sub, I32, i, i, Imm(1))
		g.Move(I32, R(digit), indexed(I32, x, i))
		g.Move(I32, R(j), R(length))
		g.Move(I64, R(carry), Imm(0))
		next := g.Here()
		g.Binary(Sub, I32, j, j, Imm(1))
		g.Move(I32, R(temp), indexed(I32, y, j))
		g.Binary(Mul, I64, temp, temp, R(digit))
		g.Binary(Add, I64, carry, carry, R(temp))
		if adds {
			g.Move(I32, R(temp), indexed(I32, row, j))
			g.Binary(Add, I64, carry, carry, R(temp))
		}
		g.Move(I32, indexed(I32, row, j), R(carry))
		g.Binary(Shr, I64, carry, carry, Imm(32))
		g.Branch(IsZero(R(j)).Not(), next)
		g.Binary(Sub, I64, row, row, Imm(I32.Size()))
		g.Move(I32, Mem(At(row, 0)), R(carry))
	}
	multiplyRow(false)
	nextRow := g.Here()
	g.Branch(IsZero(R(i)), g.returning(R(z)))
	multiplyRow(true)
	g.Jump(nextRow)
}

// chaCha is ChaCha20Cipher.implChaCha20Block(state, stream), which may make several blocks, and returns their bytes.
// A register holds one row of a block in each 16 bytes, and two sets of rows are mixed by turns.
func (g *stubGenerator) chaCha(method Label) {
	const rowSize, blockSize, sets, doubleRounds = 16, 64, 2, 10
	state, stream, left := g.IntArgs[0], g.IntArgs[1], g.IntArgs[2]
	v := Vector{I32, g.VectorSize()}
	blocks := v.Size / rowSize
	g.Move(I32, R(left), Imm(blockSize/I32.Size()))
	g.checkRange(state, I32, I32, NoReg, left, method)
	g.Move(I32, R(left), Imm(sets*blocks*blockSize))
	g.checkRange(stream, U8, U8, NoReg, left, method)
	g.elements(I32, state, Imm(0))
	g.elements(U8, stream, Imm(0))
	row := func(set, n int) Reg { return argumentVector(4*set + n) }
	eachRow := func(do func(set, n int)) {
		for i := range 4 * sets {
			do(i/4, i%4)
		}
	}
	temp, steps := vectorTemp(0), vectorTemp(1)
	firstRow := func(dst Reg, set, n int) {
		if at := At(state, int32(n*rowSize)); blocks > 1 {
			g.Machine.(WideLanes).VectorLoadHalves(dst, at, 0)
		} else {
			g.VectorMove(v.Size, R(dst), Mem(at))
		}
		if n == 3 { // it starts with the number of the block
			block := int64(set * blocks)
			g.repeated(steps, I32, block, 0, 0, 0, block+1, 0, 0, 0)
			g.VectorBinary(Add, v, dst, dst, R(steps))
		}
	}
	// rotation loads the picks that turn each group of so many bytes left.
	rotation := func(dst Reg, group, bytes int) Reg {
		picks := make([]int64, rowSize)
		for i := range picks {
			picks[i] = int64(i&-group | (i-bytes)&(group-1))
		}
		return g.repeated(dst, I8, picks...)
	}
	byBytes := [...]Reg{1: rotation(vectorTemp(2), 4, 1), 2: rotation(vectorTemp(3), 4, 2)}
	byLanes := [...]Reg{
		1: rotation(vectorTemp(4), rowSize, -4),
		2: rotation(vectorTemp(5), rowSize, 8),
		3: rotation(vectorTemp(6), rowSize, 4),
	}
	eachRow(func(set, n int) { firstRow(row(set, n), set, n) })

	g.Move(I32, R(left), Imm(doubleRounds))
	next := g.Here()
	for _, turn := range [...]int{1, 3} { // columns become diagonals, and then columns again
		for step, bits := range [...]int{16, 12, 8, 7} {
			for set := range sets {
				// The steps of a quarter round are "a += b; d ^= a; rotate d" and "c += d; b ^= c; rotate b" by turns.
				sum, term, mixed := row(set, 0), row(set, 1), row(set, 3)
				if step%2 == 1 {
					sum, term, mixed = row(set, 2), row(set, 3), row(set, 1)
				}
				g.VectorBinary(Add, v, sum, sum, R(term))
				g.VectorBinary(Xor, v, mixed, mixed, R(sum))
				if bits%8 == 0 {
					g.VectorShuffle(v.Size, mixed, mixed, R(byBytes[bits/8]))
					continue
				}
				g.VectorBinary(Shr, v, temp, mixed, Imm(32-bits))
				g.VectorBinary(Shl, v, mixed, mixed, Imm(bits))
				g.VectorBinary(Or, v, mixed, mixed, R(temp))
			}
		}
		eachRow(func(set, n int) {
			if n > 0 {
				g.VectorShuffle(v.Size, row(set, n), row(set, n), R(byLanes[n*turn%4]))
			}
		})
	}
	g.Binary(Sub, I32, left, left, Imm(1))
	g.Branch(IsZero(R(left)).Not(), next)

	eachRow(func(set, n int) {
		firstRow(temp, set, n)
		g.VectorBinary(Add, v, temp, temp, R(row(set, n)))
		if at := At(stream, int32(set*blocks*blockSize+n*rowSize)); blocks > 1 {
			g.Machine.(WideLanes).VectorStoreHalves(at, temp, blockSize)
		} else {
			g.VectorMove(v.Size, Mem(at), R(temp))
		}
	})
	g.result(Imm(sets * blocks * blockSize))
}
