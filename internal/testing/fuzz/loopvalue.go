package fuzz

import "slices"

func (l *arrayLoop) comparison() *node {
	g := l.generator
	a := pick(g, l.arrays...)
	test := expr(tBoolean, "("+l.element(a)+" "+pick(g, "<", "<=", ">", ">=", "==", "!=")+" #)", l.value(a.typ, 0))
	switch n := g.random.IntN(100); {
	case n < 12:
		return expr(tBoolean, "(# "+pick(g, "&&", "||", "&", "|", "^")+" #)", test, l.comparison())
	case n < 17:
		return expr(tBoolean, "(!#)", test)
	case n < 27:
		return expr(tBoolean, "((# & "+pick(g, "1", "3", "128")+") == 0)", l.value(pick(g, tInt, tInt, tLong), 0))
	case n < 31:
		relation := pick(g, "<", ">=", ">")
		return expr(tBoolean, "(Integer.compareUnsigned(#, #) "+relation+" 0)", l.value(tInt, 0), l.value(tInt, 0))
	case n < 40:
		return expr(tBoolean, "("+l.element(a)+pick(g, " > 50", " < 0", " >= 200", " <= -40000")+")")
	}
	return test
}

func cast(t javaType, text string, kids ...*node) *node {
	return expr(t, "(("+string(t)+") ("+text+"))", kids...)
}

// operand is an element, the counter, or something that the loop does not change.
func (l *arrayLoop) operand(t javaType) *node {
	g := l.generator
	a := pick(g, l.arrays...)
	switch n := g.random.IntN(100); {
	case len(l.locals) > 0 && g.chance(40):
		return cast(t, pick(g, l.locals...).name)
	case n < 18:
		return g.leaf(t)
	case n < 24:
		return cast(t, pick(g, "$", "$", "3 * $ + x"))
	case n < 26:
		source := pick(g,
			"LATIN.charAt($)",
			"WIDE.charAt($)",
			"(int) INT_VIEW.get(bytes, $)",
			"root.f_int",
			"booleans[$ % 40] ? 1 : 0",
		)
		return cast(t, source)
	case n < 36 && !a.typ.isFloat():
		return cast(t, l.element(a)+pick(g, " & 0xff", " & 0xff", " & 0xffff", " & 0xffffffffL"))
	}
	return cast(t, l.element(a))
}

// value computes one element from those at about the same index.
func (l *arrayLoop) value(t javaType, depth int) *node {
	g := l.generator
	if depth == 0 || g.chance(15) {
		return l.operand(t)
	}
	if !t.isFloat() && !l.arrays[0].typ.isFloat() && g.chance(25) {
		return cast(t, "#", l.pixel(depth+g.random.IntN(2)))
	}
	x := l.value(t, depth-1)
	switch n := g.random.IntN(100); {
	case n < 8:
		return cast(t, "Math."+pick(g, "min", "max")+"(#, #)", x, l.value(t, depth-1))
	case n < 14:
		return cast(t, pick(g, "Math.abs(#)", "- #"), x)
	case n < 17:
		return cast(t, pick(g, "Math.abs(# - #)", "(# + # + 1) / 2", "Math.max(0, Math.min(255, # + #))"), x, l.operand(t))
	case n < 25:
		return cast(t, "# ? # : #", l.comparison(), x, l.value(t, depth-1))
	case n < 32:
		return cast(t, "#", l.value(g.numericType(), depth-1))
	case n < 37:
		return cast(t, "# "+pick(g, "/", "/", "%")+" (# "+pick(g, "+ 1", "* 2 + 1")+")", x, l.operand(t))
	case n < 40 && t.isFloat():
		return cast(t, "Math.fma(#, #, #)", x, l.operand(t), l.operand(t))
	case n < 52 && t.isFloat():
		form := pick(g,
			"Math.sqrt(#)", "# / 3", "1 / #", "Math.floor(#)", "Math.ceil(#)", "Math.rint(#)",
			"Math.round(#)", "Math.signum(#)", "StrictMath.exp(# / 64)", "StrictMath.log(#)",
			"StrictMath.pow(#, 1.5)",
		)
		return cast(t, form, x)
	case n < 40:
		form := pick(g, "# << #", "# >> #", "# >>> #", "Math.addExact(# >> 1, # >> 1 - (skew & 1))")
		return cast(t, form, x, l.operand(tInt))
	case n < 52:
		form := pick(g,
			"# << 3", "# >> 2", "# >> 9", "# >>> 1", "# >>> skew", "# << tick", "# / 3", "# / 16", "# / -8",
			"# % 10", "# % 4", "# & 255", "~#", "# * 77",
		)
		return cast(t, form, x)
	case n < 56 && slices.Contains([]javaType{tInt, tLong}, t):
		call := pick(g,
			"rotateLeft(#, 5)", "rotateRight(#, tick)", "bitCount(#)", "reverseBytes(#)",
			"numberOfLeadingZeros(#)", "signum(#)",
		)
		return cast(t, boxOf(t)+"."+call, x)
	}
	return cast(t, "# "+l.operator(t)+" #", x, l.value(t, depth-1))
}

// pixel computes in ints with elements that need few bits, so that lanes may be narrower than their type.
func (l *arrayLoop) pixel(depth int) *node {
	g := l.generator
	if depth == 0 {
		element := l.element(pick(g, l.arrays...))
		return cast(tInt, "(int) "+element+pick(g, "", "", " & 255", " & 255", " & 15", " & 0xffff", " >> 4"))
	}
	x := l.pixel(depth - 1)
	if g.chance(45) {
		form := pick(g,
			"(# * 77)", "(# * 257)", "(# * -3)", "(# + 128)", "(255 - #)", "(# >> 1)", "(# >> 8)",
			"(# >>> 7)", "(# << 4)", "(# << 8)", "(# / 3)", "(# / 255)", "(# % 7)", "(# & 0x3ff)",
			"(# ^ 0x80)", "(- #)", "Math.abs(#)", "Math.min(#, 255)", "Math.max(#, 0)", "Math.min(#, 32767)",
			"Math.max(#, -128)", "((int) (byte) #)", "((int) (char) #)", "Integer.bitCount(#)",
		)
		return expr(tInt, form, x)
	}
	if g.chance(15) {
		relation := pick(g, "<", ">=", "==", ">")
		otherwise := pick(g, "0", "255", "-1", "256")
		threshold := pick(g, l.pixel(0), expr(tInt, pick(g, "97", "127", "128", "256", "-129")))
		return expr(tInt, "(# "+relation+" # ? # : "+otherwise+")", x, threshold, l.pixel(0))
	}
	form := pick(g,
		"(# + #)", "(# + #)", "(# - #)", "(# * #)", "(# * #)", "(# | #)", "(# ^ #)", "(# & #)",
		"Math.abs(# - #)", "(# + # + 1 >> 1)", "Math.min(#, #)", "Math.max(#, #)",
	)
	return expr(tInt, form, x, l.pixel(g.random.IntN(depth)))
}
