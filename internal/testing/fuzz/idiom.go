package fuzz

import (
	"fmt"
	"strconv"
	"strings"
)

// idiom makes an integer expression whose operands repeat, as simplification and value numbering look for.
// In its forms A and B are two expressions, K and L are constants, and N is a shift count.
func (g *generator) idiom(t javaType, depth int) *node {
	form := pick(g,
		"(A << N | A >>> -N)",
		"(A >>> N ^ A << W - N)",
		"(A << B | A >>> -B)",
		"(A << N >>> N)",
		"(A << N >> N)",
		"(A >> N << N)",
		"(A >>> N >>> 31)",
		"(A - A / (B | 1) * (B | 1))",
		"(A / (B | 1) + A % (B | 1))",
		"(A + (B << 2) + K)",
		"(A * K + A * L)",
		"(A * B - A)",
		"(A + B - A)",
		"(A - (A - B))",
		"((A + K) * L)",
		"((A & K) & L)",
		"((A | K) & L)",
		"((A ^ K) ^ L)",
		"(K - (A + L))",
		"(A ^ B ^ A)",
		"(A & A - 1)",
		"(A & -A)",
		"(A & ~B)",
		"(~A + 1)",
		"(-A * -B)",
		"(A < B ? A : B)",
		"(A >= B ? A : B)",
		"(A < 0 ? -A : A)",
		"(A == K ? K : A)",
		"(A < B ? -1 : A > B ? 1 : 0)",
		"((A ^ A >> W - 1) - (A >> W - 1))",
		"(A > K ? A - K : A + L)",
		"((byte) A + (char) A - (short) A)",
		"((int) (A + B) >> N)",
		"(A * (long) B >>> 32)",
		"((A & 0xffffffffl) * (B & 0xffffffffl) >> N)",
		"Math.min(Math.max(A, K), L)",
		"Math.addExact(K, L >> 1 - (skew & 1))",
		"Math.multiplyHigh(K, L)",
	)
	width := "32"
	if t == tLong {
		width = "64"
	}
	form = strings.NewReplacer("W", width, "N", pick(g, "1", "3", "8", "16", "24", "31", "32", "56")).Replace(form)
	return g.fillForm(t, "(("+string(t)+") "+form+")", g.expression(t, depth), g.leaf(t), g.literal(t), g.literal(t))
}

// fillForm puts a copy of an operand in the place of each A, B, K and L.
func (g *generator) fillForm(t javaType, form string, operands ...*node) *node {
	n := expr(t, "")
	for _, r := range form {
		if i := strings.IndexRune("ABKL", r); i >= 0 {
			n.text, n.kids = n.text+"#", append(n.kids, operands[i].clone())
			g.spend(1)
		} else {
			n.text += string(r)
		}
	}
	return n
}

// narrow makes an int with few values, so that a compiler can know its interval, and a comparison may be at the
// very end of that.
func (g *generator) narrow(depth int) *node {
	small := strconv.Itoa(1 + g.random.IntN(7))
	if depth > 0 && g.chance(70) {
		x := g.narrow(depth - 1)
		if g.chance(40) {
			form := pick(g,
				"(# + #)", "(# - #)", "(# * #)", "(# & #)", "(# | #)", "(# ^ #)", "Math.min(#, #)",
				"Math.max(#, #)", "(# >> #)", "((tick & 1) == 0 ? # : #)",
			)
			return expr(tInt, form, x, g.narrow(depth-1))
		}
		form := pick(g,
			"(# + S)", "(# - S)", "(S - #)", "(# * -S)", "(# / S)", "(# / -S)", "(# % S)", "(# >> 1)",
			"(# << 1)", "(- #)", "(~#)", "Math.abs(#)", "((int) (byte) (# + 125))",
			"(# + Integer.MAX_VALUE - S >> 29)", "((int) ((long) # + S))",
		)
		return expr(tInt, strings.ReplaceAll(form, "S", small), x)
	}
	if len(g.counters) > 0 && g.chance(40) {
		return expr(tInt, pick(g, g.counters...))
	}
	form := pick(g,
		"(# & "+small+")", "(# % "+small+")", "(# >>> 30)", "(# >> 30)", "((byte) # >> 5)",
		"Integer.signum(#)", "Integer.numberOfLeadingZeros(# | 1 << 28)",
	)
	return expr(tInt, form,
		pick(g, g.leaf(tInt), expr(tInt, "clock"), expr(tInt, "ints[tick & 31]")))
}

// related makes a condition of comparisons that say something about each other.
func (g *generator) related() *node {
	relation := func() string { return pick(g, " == ", " != ", " < ", " <= ", " > ", " >= ") }
	if g.chance(50) {
		return expr(tBoolean, fmt.Sprintf("(#%s%d)", relation(), g.random.IntN(13)-4), g.narrow(2))
	}
	comparison := func() string {
		return "(" + pick(g, "A", "A", "A", "A + 1", "A - 1") + relation() + pick(g, "B", "B", "B", "B - 1", "K") + ")"
	}
	t := pick(g, tInt, tInt, tInt, tLong, tDouble, tFloat)
	a, b := g.leaf(t), g.leaf(t)
	if t == tInt && g.chance(50) {
		a, b = g.narrow(1), g.narrow(0)
	}
	form := "(" + pick(g, "", "", "!") + comparison() + pick(g, " && ", " || ", " & ", " | ", " == ") + comparison() + ")"
	return g.fillForm(tBoolean, form, a, b, g.literal(t))
}
