// Package arith holds Java's arithmetic rules where a Go operator would give another answer, or one
// that depends on the platform. The interpreter and the constant folder both use it, so they agree.
package arith

import (
	"math"
	"math/bits"
)

// Integer is a Java int or long.
type Integer interface{ int32 | int64 }

// Float is a Java float or double.
type Float interface{ float32 | float64 }

// Div divides by a y that is not zero. Go too wraps the least value divided by -1.
func Div[T Integer](x, y T) T { return x / y }

// Rem is the remainder of Div.
func Rem[T Integer](x, y T) T { return x % y }

// Shl32 is ishl: only the low five bits of the count matter.
func Shl32(x, count int32) int32 { return x << (count & 31) }

// Shr32 is ishr.
func Shr32(x, count int32) int32 { return x >> (count & 31) }

// Ushr32 is iushr.
func Ushr32(x, count int32) int32 { return int32(uint32(x) >> (count & 31)) }

// Shl64 is lshl: only the low six bits of the count matter.
func Shl64(x int64, count int32) int64 { return x << (count & 63) }

// Shr64 is lshr.
func Shr64(x int64, count int32) int64 { return x >> (count & 63) }

// Ushr64 is lushr.
func Ushr64(x int64, count int32) int64 { return int64(uint64(x) >> (count & 63)) }

// ToInt32 is f2i and d2i: it truncates, saturates, and turns NaN into 0.
func ToInt32[T Float](x T) int32 {
	switch {
	case x >= 1<<31:
		return math.MaxInt32
	case x > -(1 << 31):
		return int32(x)
	case x < 0:
		return math.MinInt32
	}
	return 0
}

// ToInt64 is f2l and d2l.
func ToInt64[T Float](x T) int64 {
	switch {
	case x >= 1<<63:
		return math.MaxInt64
	case x > -(1 << 63):
		return int64(x)
	case x < 0:
		return math.MinInt64
	}
	return 0
}

// Compare is lcmp: -1, 0 or 1.
func Compare[T Integer](x, y T) int32 {
	switch {
	case x < y:
		return -1
	case x > y:
		return 1
	}
	return 0
}

// CompareL is fcmpl and dcmpl: a NaN gives -1.
func CompareL[T Float](x, y T) int32 {
	switch {
	case x > y:
		return 1
	case x == y:
		return 0
	}
	return -1
}

// CompareG is fcmpg and dcmpg: a NaN gives 1.
func CompareG[T Float](x, y T) int32 {
	switch {
	case x < y:
		return -1
	case x == y:
		return 0
	}
	return 1
}

// Mul multiplies and rounds. The conversion stops Go from fusing the product into a later sum.
func Mul[T Float](x, y T) T { return T(x * y) }

// FloatRem is frem and drem: the exact remainder of a truncating division, with x's sign.
func FloatRem[T Float](x, y T) T { return T(remainder(float64(x), float64(y))) }

// remainder divides the significands as integers, 63 bits at a step where math.Mod takes one.
func remainder(x, y float64) float64 {
	if math.Abs(x) < math.Abs(y) {
		return x
	}
	if y == 0 || math.IsInf(x, 0) || x != x || y != y {
		return math.NaN()
	}
	rest, high := significand(x)
	divisor, low := significand(y)
	rest %= divisor
	for high > low && rest != 0 {
		step := min(high-low, 63)
		_, rest = bits.Div64(rest>>(64-step), rest<<step, divisor)
		high -= step
	}
	return math.Copysign(math.Ldexp(float64(rest), low), x)
}

// significand returns the integer m and the exponent e for which a finite x is ±m * 2^e.
func significand(x float64) (m uint64, e int) {
	const fractionBits, leastExponent = 52, -1074
	b := math.Float64bits(math.Abs(x))
	scale := max(int(b>>fractionBits)-1, 0)
	return b - uint64(scale)<<fractionBits, scale + leastExponent
}

// Min is Math.min: a NaN wins, unchanged, and -0 is less than 0.
func Min[T Float](x, y T) T {
	switch {
	case x != x:
		return x
	case y != y:
		return y
	}
	return min(x, y)
}

// Max is Math.max.
func Max[T Float](x, y T) T {
	switch {
	case x != x:
		return x
	case y != y:
		return y
	}
	return max(x, y)
}

// FMA32 returns x*y + z, rounded once.
func FMA32(x, y, z float32) float32 {
	product, addend := Mul(float64(x), float64(y)), float64(z) // exact
	sum := product + addend
	// Knuth's TwoSum gives what the addition has rounded away, or NaN if the sum is not finite.
	part := sum - product
	lost := (product - (sum - part)) + (addend - part)
	inexact := lost < 0 || lost > 0
	// Rounding an inexact sum to an odd last bit keeps the second rounding from seeing a false tie.
	if inexact && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return float32(sum)
}
