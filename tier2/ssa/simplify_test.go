package ssa_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/ssa/ssatest"
)

// Each case is some values, of which the last is simplified, and how that prints.
func TestSimplify(t *testing.T) {
	for in, want := range map[string]string{
		"Add int 2147483647 1":                         "-2147483648",
		"Div int -2147483648 -1":                       "-2147483648",
		"Rem long -7L 2L":                              "-1L",
		"UDiv int -1 2":                                "2147483647",
		"Ushr int -1 33":                               "2147483647",
		"Shr long -8L 65":                              "-4L",
		"RotateRight int 1 1":                          "-2147483648",
		"MulHigh long -1L 1L":                          "-1L",
		"UMulHigh long -1L 2L":                         "1L",
		"LeadingZeros int 1L":                          "63",
		"TrailingZeros int 0":                          "32",
		"ReverseBytes int 128":                         "-2147483648",
		"Abs int -2147483648":                          "-2147483648",
		"Convert int +NaND":                            "0",
		"Convert long +1e30F":                          "9223372036854775807L",
		"Convert float 9007199791611905L":              "+9.0072e+15F",
		"Narrow int -1 kind=C":                         "65535",
		"Min double +0D -0D":                           "-0D",
		"Bitcast int -0F":                              "-2147483648",
		"Cmp3 int +NaNF +1F aux=1":                     "1",
		"Cmp3 int -1 1 cond=ult":                       "1",
		"Overflows int 4294967296L 2147483648L op=Mul": "1",
		"Overflows int -2147483647 1 op=Sub":           "0",

		"Div int 1 0":        "Div int 1 0",
		"Div double +0D +0D": "Div double +0D +0D",
		"Div double d +3D":   "Div double v2 +3D",
		"Div double d +4D":   "Mul double v2 +0.25D",
		"Mul int 8 i":        "Shl int v0 3",
		"a = Cmp3 int d d aux=-1; Cmp int a 0 cond=le":       "Cmp int v2 v2 cond=le|nan",
		"a = Shl int i 5; b = Ushr int i 27; Or int a b":     "RotateRight int v0 27",
		"a = Rem int i 8; Cmp int a 0 cond=eq":               "Cmp int v4 0 cond=eq",
		"InstanceOf int o class=Object":                      "Cmp int v1 null cond=ne",
		"InstanceOf int o class=A flags=nullpasses":          "1",
		"InstanceOf int o class=Other":                       "0",
		"InstanceOf int o class=B":                           "InstanceOf int v1 class=B",
		"a = New ref class=A; Cmp int a o cond=eq":           "0",
		"a = NewArray ref i class:[I class=[I; Length int a": "Param int",
	} {
		lines := strings.Split(in, "; ")
		const entry = "class B A\nentry:\ni = Param int\no = Param ref facts=A\nd = Param double\ngoto b\nb:\n"
		f := ssatest.Parse(t, entry+strings.Join(lines, "\n"))
		b := f.Blocks[1]
		v := b.Last()
		b.Values = b.Values[:len(b.Values)-1]
		v = b.Emit(v)
		if !v.Op.IsConstant() {
			ssatest.Print(f)
		}
		got := v.String()
		if !v.Op.IsConstant() {
			_, got, _ = strings.Cut(v.Definition(), " = ")
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", in, got, want)
		}
	}
}

// expression makes the same random expression over whatever inputs it is given.
type expression struct {
	*rand.Rand
	b    *ssa.Block
	made []*ssa.Value
}

var edgeValues = [...]int64{
	0, 1, -1, 2, 3, 8, 16, 24, 31, 32, 56, 63, 255, 65535, -256,
	math.MaxInt32, math.MinInt32, math.MaxUint32, math.MaxInt64, math.MinInt64,
}

func edgeValue(f *ssa.Func, r *rand.Rand, t ssa.Type) *ssa.Value {
	n := edgeValues[r.IntN(len(edgeValues))]
	if t == ssa.Double {
		return f.Double([...]float64{float64(n), math.Copysign(0, -1), math.NaN(), 0.5}[r.IntN(4)])
	}
	return f.Const(t, n)
}

var inputTypes = [...]ssa.Type{ssa.Int, ssa.Long, ssa.Double}

func (e *expression) of(t ssa.Type, depth int) *ssa.Value {
	if depth == 0 || t == ssa.Double {
		if i := e.IntN(len(e.made)); e.made[i].Type == t {
			return e.made[i]
		}
		return edgeValue(e.b.Func, e.Rand, t)
	}
	v := e.operation(t, depth-1)
	e.made = append(e.made, v)
	return v
}

func (e *expression) operation(t ssa.Type, depth int) *ssa.Value {
	b, other := e.b, inputTypes[e.IntN(len(inputTypes))]
	switch n := e.IntN(12); {
	case n == 0:
		return b.Unary(ssa.OpConvert, t, e.of(other, depth))
	case n == 1:
		return b.Unary(ssa.OpNeg, t, e.of(t, depth))
	case n == 2:
		return b.Select(e.of(ssa.Int, depth), e.of(t, 0), e.of(t, 0))
	case n == 3:
		return b.Binary(ssa.OpShl+ssa.Op(e.IntN(4)), e.of(t, depth), e.of(ssa.Int, e.IntN(2)*depth))
	case n == 4:
		divisors := [...]int64{1, -1, 2, 8, 7, math.MinInt32}
		return b.BinaryConst(ssa.OpDiv+ssa.Op(e.IntN(4)), e.of(t, depth), divisors[e.IntN(len(divisors))])
	case n == 5 && t == ssa.Long:
		return b.Unary(ssa.OpZeroExtend, t, e.of(ssa.Int, depth))
	case n == 5:
		return b.Narrow([...]layout.Kind{layout.Byte, layout.Char, layout.Short}[e.IntN(3)], e.of(t, depth))
	case n == 6 && t == ssa.Int:
		v := b.Func.NewValue(ssa.OpCmp3, t, e.of(other, depth), e.of(other, 0))
		v.Cond, v.Aux = ssa.Lt, 1-2*e.Int64N(2)
		return b.Emit(v)
	case n <= 8 && t == ssa.Int:
		c := ssa.Cond(1 + e.IntN(6))
		if other != ssa.Double && c != ssa.Eq && c != ssa.Ne && e.IntN(3) == 0 {
			c |= ssa.Unsigned
		}
		return b.Cmp(c, e.of(other, depth), e.of(other, 0))
	}
	op := [...]ssa.Op{ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpMin, ssa.OpMax}[e.IntN(8)]
	return b.Binary(op, e.of(t, depth), e.of(t, e.IntN(2)*depth))
}

// Simplifying and then folding must agree with folding alone.
func TestSimplifyKeepsValues(t *testing.T) {
	var f ssa.Func
	for seed := range uint64(100_000) {
		f.Reset("random", nil)
		b, r := f.NewBlock(), rand.New(rand.NewPCG(seed, 0))
		var params, constants []*ssa.Value
		for i := range 2 * len(inputTypes) {
			params = append(params, f.Entry.Add(ssa.OpParam, inputTypes[i%3]))
			constants = append(constants, edgeValue(&f, r, inputTypes[i%3]))
		}
		build := func(inputs []*ssa.Value) *ssa.Value {
			e := expression{Rand: rand.New(rand.NewPCG(seed, 1)), b: b, made: inputs[:len(inputs):len(inputs)]}
			return e.of(inputTypes[seed%2], 3)
		}
		want, got := build(constants), build(params)
		for i, p := range params {
			p.ReplaceWith(constants[i])
		}
		for _, v := range b.Values {
			v.ResolveArgs()
			v.ReplaceWith(b.Simplify(v))
		}
		if got.Resolved() != want {
			t.Fatalf("seed %d gives %v, want %v", seed, got.Resolved(), want)
		}
	}
}
