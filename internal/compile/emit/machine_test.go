package emit

import (
	"cmp"
	"math"
	"math/bits"
	"testing"

	"github.com/moka/moka/internal/compile/arith"
)

func integerResult(op Op, t Type, x, y uint64) uint64 {
	width := 8 * t.Size()
	sx, sy, count := signed(t, x), signed(t, y), int(y)&(width-1)
	switch op {
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x * y
	case Div:
		return uint64(arith.Div(sx, sy))
	case Rem:
		return uint64(arith.Rem(sx, sy))
	case UDiv:
		return x / y
	case URem:
		return x % y
	case MulHigh:
		high, _ := bits.Mul64(x, y)
		return high - uint64(sx>>63)&y - uint64(sy>>63)&x
	case UMulHigh:
		high, _ := bits.Mul64(x, y)
		return high
	case And:
		return x & y
	case Or:
		return x | y
	case Xor:
		return x ^ y
	case Shl:
		return x << count
	case Shr:
		return x >> count
	case Sar:
		return uint64(sx >> count)
	case Ror:
		return x>>count | x<<(width-count)
	case Min:
		return uint64(min(sx, sy))
	case Max:
		return uint64(max(sx, sy))
	case Neg:
		return -x
	case Abs:
		return uint64(max(sx, -sx))
	case Not:
		return ^x
	case LeadingZeros:
		return uint64(width - bits.Len64(x))
	case TrailingZeros:
		return uint64(min(width, bits.TrailingZeros64(x)))
	case BitCount:
		return uint64(bits.OnesCount64(x))
	}
	return bits.ReverseBytes64(x) >> (64 - width)
}

// floatResult may work in double precision: rounding these results again to single is exact.
func floatResult(op Op, t Type, xBits, yBits uint64) uint64 {
	x, y := toFloat(t, xBits), toFloat(t, yBits)
	return fromFloat(t, map[Op]float64{
		Add: x + y, Sub: x - y, Mul: x * y, Div: x / y, Min: min(x, y), Max: max(x, y), Neg: -x, Abs: math.Abs(x),
		Sqrt: math.Sqrt(x), Floor: math.Floor(x), Ceil: math.Ceil(x), Rint: math.RoundToEven(x),
	}[op])
}

func TestIntegerArithmetic(t *testing.T) {
	runTrials(t, 6000, func(tr *trial) {
		op, typ := Op(tr.IntN(int(ReverseBytes)+1)), oneOf(tr, I32, I64)
		if op == MulHigh || op == UMulHigh {
			typ = I64
		}
		dst := tr.anyReg(typ)
		x, xv := tr.source(typ)
		y, yv := tr.operand(typ, true)
		switch {
		case op >= Div && op <= URem && yv == 0:
			return
		case op >= Neg:
			tr.Unary(op, typ, dst, x)
		default:
			tr.Binary(op, typ, dst, x, y)
		}
		tr.expect(typ, dst, integerResult(op, typ, xv, yv), "op ", op, " of ", xv, yv)
	})
}

func TestShiftedOperand(t *testing.T) {
	runTrials(t, 500, func(tr *trial) {
		op, shift, typ := oneOf(tr, Add, Sub, And, Or, Xor), oneOf(tr, Shl, Shr, Sar), oneOf(tr, I32, I64)
		dst, count := tr.anyReg(typ), uint64(tr.IntN(oneOf(tr, 4, 8*typ.Size())))
		x, xv := tr.source(typ)
		y, yv := tr.source(typ)
		tr.BinaryShifted(op, typ, dst, x, y, shift, uint8(count))
		tr.expect(typ, dst, integerResult(op, typ, xv, integerResult(shift, typ, yv, count)), "op ", op, shift)
	})
}

func TestDivideByConstant(t *testing.T) {
	runTrials(t, 3000, func(tr *trial) {
		op, typ := oneOf(tr, Div, Rem), oneOf(tr, I32, I64)
		dst, temp, d := tr.anyReg(typ), tr.CallTemps[0], tr.value(typ)
		x, xv := tr.source(typ)
		if d == 0 || temp == x || temp == dst {
			return
		}
		DivideByConstant(tr.Machine, op, typ, dst, x, signed(typ, d), temp)
		tr.Move(I64, R(temp), Imm(0))
		tr.expect(I64, temp, 0)
		tr.expect(typ, dst, integerResult(op, typ, xv, d), signed(typ, xv), " by ", signed(typ, d))
	})
}

func TestDivideNatural(t *testing.T) {
	runTrials(t, 3000, func(tr *trial) {
		dst, d := tr.anyReg(I64), int64(tr.value(I64)>>oneOf(tr, 1, 20, 33, 50, 60))
		x, xv := tr.source(I64)
		unused := oneOf(tr, 1, 2, 17, 32, 33, 34, 48, 63)
		if d&(d-1) == 0 {
			return
		}
		tr.Binary(Shr, I64, dst, x, Imm(unused))
		DivideNatural(tr.Machine, dst, dst, 64-unused, d)
		tr.expect(I64, dst, xv>>unused/uint64(d), xv>>unused, " by ", d)
	})
}

func TestOverflow(t *testing.T) {
	runTrials(t, 1000, func(tr *trial) {
		op, typ := oneOf(tr, Add, Sub, Mul), oneOf(tr, I32, I64)
		dst, done := tr.anyReg(typ), tr.NewLabel()
		x, xv := tr.source(typ)
		y, yv := tr.operand(typ, true)
		tr.BranchOverflow(op, typ, dst, x, y, tr.Later(func() {
			tr.Move(typ, R(dst), Imm(-7))
			tr.Jump(done)
		}))
		tr.Bind(done)
		want := signed(typ, integerResult(op, typ, xv, yv))
		wideX, wideY := fromFloat(F64, float64(signed(typ, xv))), fromFloat(F64, float64(signed(typ, yv)))
		exact := toFloat(F64, floatResult(op, F64, wideX, wideY))
		if math.Abs(exact-float64(want)) > math.Ldexp(1, 8*typ.Size()-2) { // wrapping is far more than rounding
			want = -7
		}
		tr.expect(typ, dst, uint64(want), "op ", op, " of ", xv, yv)
	})
}

func TestFloatArithmetic(t *testing.T) {
	runTrials(t, 3000, func(tr *trial) {
		op, typ := oneOf(tr, Add, Sub, Mul, Div, Min, Max, Neg, Abs, Sqrt, Floor, Ceil, Rint), oneOf(tr, F32, F64)
		dst := tr.anyReg(typ)
		x, xv := tr.source(typ)
		y, yv := tr.operand(typ, true)
		want := floatResult(op, typ, xv, yv)
		switch {
		case op == Add && typ == F64 && y.IsReg() && tr.HasFusedMulAdd():
			z, zv := tr.source(typ)
			tr.FusedMulAdd(typ, dst, x, y.Reg(), z)
			want = fromFloat(typ, math.FMA(toFloat(typ, xv), toFloat(typ, yv), toFloat(typ, zv)))
		case op >= Neg:
			tr.Unary(op, typ, dst, x)
		default:
			tr.Binary(op, typ, dst, x, y)
		}
		tr.expect(typ, dst, want, "op ", op, " of ", toFloat(typ, xv), toFloat(typ, yv))
	})
}

func TestConvert(t *testing.T) {
	runTrials(t, 2000, func(tr *trial) {
		from, to := oneOf(tr, I32, I64, F32, F64), Type(tr.IntN(8))
		if from == to || from.IsFloat() && to < I32 {
			return
		}
		dst := tr.anyReg(to)
		x, v := tr.source(from)
		tr.Convert(to, dst, from, x)
		var want uint64
		switch f := toFloat(from, v); {
		case from.IsFloat() && to.IsFloat():
			want = fromFloat(to, f)
		case from.IsFloat() && to == I32:
			want = uint64(arith.ToInt32(f))
		case from.IsFloat():
			want = uint64(arith.ToInt64(f))
		case to == F32:
			want = uint64(math.Float32bits(float32(signed(from, v))))
		case to == F64:
			want = math.Float64bits(float64(signed(from, v)))
		default:
			want = uint64(signed(to, uint64(signed(from, v))))
		}
		tr.expect(to, dst, want, "type ", from, " to ", to, " of ", v)
	})
}

// order compares two values, and reports whether either is NaN.
func order(t Type, x, y uint64) (sign int, unordered bool) {
	if fx, fy := toFloat(t, x), toFloat(t, y); t.IsFloat() {
		return cmp.Compare(fx, fy), fx != fx || fy != fy
	}
	return cmp.Compare(signed(t, x), signed(t, y)), false
}

func (tr *trial) test() (test Test, holds bool) {
	test.Type, test.Cond = oneOf(tr, I32, I64, F32, F64), Cond(tr.IntN(int(BelowEqual)+1))
	if !test.Type.IsFloat() && tr.IntN(6) == 0 {
		test.Cond = oneOf(tr, NoBits, SomeBits)
	}
	var x, y uint64
	test.X, x = tr.operand(test.Type, true)
	if test.X.IsImm() {
		r, v := tr.source(test.Type)
		test.Y, y = R(r), v
	} else {
		test.Y, y = tr.operand(test.Type, !test.X.IsMem())
	}
	sign, unordered := order(test.Type, x, y)
	if test.Cond >= Below && !test.Type.IsFloat() {
		sign = cmp.Compare(x, y)
	}
	holds = [...]bool{sign == 0, sign != 0, sign < 0, sign >= 0, sign > 0, sign <= 0,
		sign < 0, sign >= 0, sign > 0, sign <= 0, x&y == 0, x&y != 0}[test.Cond]
	if unordered {
		holds = test.Cond == NotEqual || test.Cond >= Below
	}
	if tr.IntN(3) == 0 {
		return test.Not(), !holds
	}
	return test, holds
}

func TestConditions(t *testing.T) {
	runTrials(t, 6000, func(tr *trial) {
		test, holds := tr.test()
		typ, choices := I32, map[bool]uint64{true: 1}
		dst := tr.anyReg(typ)
		switch tr.IntN(3) {
		case 0:
			tr.Set(dst, test)
		case 1:
			done := tr.NewLabel()
			tr.Branch(test, tr.Later(func() {
				tr.Move(I32, R(dst), Imm(1))
				tr.Jump(done)
			}))
			tr.Move(I32, R(dst), Imm(0))
			tr.Bind(done)
		default:
			var yes, no Operand
			typ = oneOf(tr, I32, I64, F32, F64)
			dst = tr.anyReg(typ)
			yes, choices[true] = tr.operand(typ, true)
			no, choices[false] = tr.operand(typ, true)
			tr.Select(typ, dst, test, yes, no)
		}
		tr.expect(typ, dst, choices[holds], test)
	})
}

func TestThreeWayCompare(t *testing.T) {
	runTrials(t, 1000, func(tr *trial) {
		typ, dst, ifNaN := oneOf(tr, I32, I64, F32, F64), tr.anyReg(I32), oneOf(tr, -1, 1)
		x, xv := tr.source(typ)
		y, yv := tr.operand(typ, true)
		tr.Compare(typ, dst, x, y, ifNaN)
		want, unordered := order(typ, xv, yv)
		if unordered {
			want = ifNaN
		}
		tr.expect(I32, dst, uint64(want), "type ", typ, " of ", xv, yv)
	})
}

func TestMemory(t *testing.T) {
	runTrials(t, 2000, func(tr *trial) {
		typ, order := Type(tr.IntN(8)), oneOf(tr, Plain, Ordered, Volatile)
		at, place := tr.word(typ)
		old := cut(typ, tr.before[place])
		src, v := tr.operand(max(typ, I32), typ >= I32)
		switch op := oneOf(tr, Add, Sub, And, Or, Xor); tr.IntN(3) {
		case 0:
			dst := tr.anyReg(typ)
			tr.Load(typ, dst, at, order)
			tr.expect(typ, dst, uint64(signed(typ, old)), "load of type ", typ)
		case 1:
			tr.Store(typ, at, src, order)
			tr.expectStored(typ, place, v)
		default:
			if !typ.IsFloat() {
				tr.Update(op, typ, at, src)
				tr.expectStored(typ, place, integerResult(op, typ, old, v))
			}
		}
	})
}

func TestAtomics(t *testing.T) {
	runTrials(t, 2000, func(tr *trial) {
		typ, dst := oneOf(tr, I32, I64), tr.anyReg(I32)
		at, place := tr.word(typ)
		expected, ev := tr.source(typ)
		value, stored := tr.source(typ)
		if tr.IntN(2) == 0 {
			tr.give(place, ev)
		}
		old := cut(typ, tr.before[place])
		want, choice := old, tr.IntN(4)
		if choice < 2 && old != ev {
			stored = old
		}
		switch choice {
		case 0:
			tr.CompareExchange(typ, dst, at, expected, value)
		case 1:
			tr.CompareAndSet(typ, dst, at, expected, value)
			want = map[bool]uint64{true: 1}[old == ev]
		case 2:
			tr.FetchAdd(typ, dst, at, R(value))
			stored += old
		default:
			tr.Exchange(typ, dst, at, R(value))
		}
		tr.expectStored(typ, place, stored)
		tr.expect(typ, dst, want, "atomic ", choice)
	})
}

func TestJumpTable(t *testing.T) {
	runTrials(t, 50, func(tr *trial) {
		index, done, targets := tr.anyReg(I32), tr.NewLabel(), make([]Label, 1+tr.IntN(9))
		for i := range targets {
			targets[i] = tr.Later(func() {
				tr.Move(I32, R(index), Imm(100+i))
				tr.Jump(done)
			})
		}
		tr.give(int(index), uint64(tr.IntN(len(targets))))
		tr.JumpTable(index, targets)
		tr.Bind(done)
		tr.expect(I32, index, 100+tr.before[index])
	})
}

func TestParallelMoves(t *testing.T) {
	runTrials(t, 1000, func(tr *trial) {
		typ := oneOf(tr, I64, F64)
		var places []int
		for len(places) < 8 {
			place := oneOf(tr, int(tr.anyReg(typ)), 64+tr.IntN(memoryWords))
			places = append(places, place)
		}
		operand := func(place int) Operand {
			if place < 64 {
				return R(Reg(place))
			}
			return Mem(tr.Spill(place))
		}
		written := map[int]bool{}
		for i, from := range tr.Perm(len(places)) {
			src, v := operand(places[from]), tr.before[places[from]]
			if tr.IntN(8) == 0 {
				v = tr.value(typ)
				src = Imm(int64(v))
			}
			if dst := places[i]; !written[dst] {
				written[dst], tr.after[dst] = true, v
				tr.AddMove(typ, operand(dst), src)
			}
		}
		tr.FlushMoves()
	})
}
