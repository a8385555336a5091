package arith

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestFloatRemIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := rapid.Float64().Draw(t, "x"), rapid.Float64().Draw(t, "y")
		if got, want := FloatRem(x, y), math.Mod(x, y); math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%v %% %v = %v, want %v", x, y, got, want)
		}
	})
}

func TestEdges(t *testing.T) {
	nan, inf, negativeZero := math.NaN(), math.Inf(1), math.Copysign(0, -1)
	bits := func(x float64) int64 { return int64(math.Float64bits(x)) }
	for _, c := range []struct {
		name      string
		got, want int64
	}{
		{"MIN / -1", int64(Div[int32](math.MinInt32, -1)), math.MinInt32},
		{"MIN % -1", Rem[int64](math.MinInt64, -1), 0},
		{"1 << 33", int64(Shl32(1, 33)), 2},
		{"-1 >>> -1", int64(Ushr32(-1, -1)), 1},
		{"-8L >> 65", Shr64(-8, 65), -4},
		{"(int) NaN", int64(ToInt32(nan)), 0},
		{"(int) 2^31f", int64(ToInt32(float32(1 << 31))), math.MaxInt32},
		{"(int) -2147483647.9", int64(ToInt32(-2147483647.9)), -math.MaxInt32},
		{"(long) -Infinity", ToInt64(-inf), math.MinInt64},
		{"(long) 2^63", ToInt64(float64(1 << 63)), math.MaxInt64},
		{"dcmpl NaN", int64(CompareL(nan, 0)), -1},
		{"dcmpg NaN", int64(CompareG(0, nan)), 1},
		{"dcmpl zeros", int64(CompareL(negativeZero, 0)), 0},
		{"-4.0 % 2", bits(FloatRem(-4.0, 2)), bits(negativeZero)},
		{"5.5 % Infinity", bits(FloatRem(5.5, inf)), bits(5.5)},
		{"min of zeros", bits(Min(0, negativeZero)), bits(negativeZero)},
		{"max of zeros", bits(Max(negativeZero, 0)), 0},
		{"max with NaN", bits(Max(inf, nan)), bits(nan)},
	} {
		if c.got != c.want {
			t.Errorf("%s = %d, want %d", c.name, c.got, c.want)
		}
	}
}

func TestFMA32RoundsOnce(t *testing.T) {
	// The exact result lies just under a tie of float32, and rounds to the tie as a float64.
	x, y, z := float32(1+0x1p-23), float32(0x1p-24*(1-0x1p-23)), float32(1+0x1p-23)
	if got := FMA32(x, y, z); got != z {
		t.Errorf("FMA32 = %x, want %x", got, z)
	}
	if got := FMA32(3, 4, float32(math.Inf(-1))); !math.IsInf(float64(got), -1) {
		t.Errorf("FMA32 with an infinite addend = %v", got)
	}
}
