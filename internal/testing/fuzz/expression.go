package fuzz

import (
	"fmt"
	"strconv"
)

func (g *generator) numericType() javaType {
	return pick(g, tInt, tInt, tInt, tInt, tLong, tLong, tDouble, tFloat, tByte, tChar, tShort)
}

func (g *generator) anyType() javaType {
	if g.chance(70) {
		return g.numericType()
	}
	return pick(g, tBoolean, tNode, tNode, tShape, tObject, tString, g.numericType().array())
}

func (g *generator) literal(t javaType) *node {
	var text string
	switch t {
	case tInt:
		text = pick(g, "0", "1", "-1", "2", "3", "7", "8", "31", "32", "33", "255", "-128", "65535", "1000",
			"Integer.MIN_VALUE", "Integer.MAX_VALUE",
			strconv.Itoa(int(int32(g.random.Uint32()))),
			strconv.Itoa(g.random.IntN(200)-100))
	case tLong:
		text = pick(g,
			"0L", "1L", "-1L", "3L", "10L", "63L", "64L", "4294967295L", "4294967296L", "2147483648L",
			"-2147483649L", "Long.MIN_VALUE", "Long.MAX_VALUE",
			strconv.FormatInt(int64(g.random.Uint64()), 10)+"L",
		)
	case tFloat:
		text = pick(g, "0f", "-0f", "1f", "-1f", "2f", "0.1f", "0.5f", "3e9f", "-1e19f", "16777217f",
			"Float.NaN", "Float.MIN_VALUE", "Float.MAX_VALUE", "Float.NEGATIVE_INFINITY")
	case tDouble:
		text = pick(g, "0d", "-0d", "1d", "-1d", "4d", "0.1", "-2.5", "2147483647.5", "1e19", "1e-300",
			"Double.NaN", "Double.MIN_VALUE", "Double.MAX_VALUE", "Double.POSITIVE_INFINITY")
	case tString:
		return g.textLiteral()
	case tByte, tChar, tShort:
		return expr(t, "(("+string(t)+") #)", g.literal(tInt))
	default:
		return expr(t, t.plain())
	}
	return expr(t, "("+text+")")
}

// expression returns an expression of exactly type t, or for a reference of a subtype.
func (g *generator) expression(t javaType, depth int) *node {
	g.spend(1)
	if depth <= 0 || g.chance(12) {
		return g.leaf(t)
	}
	depth--
	switch n := g.random.IntN(100); {
	case n < 6:
		return expr(t, "(# ? # : #)", g.condition(depth), g.expression(t, depth), g.expression(t, depth))
	case n < 14:
		if call := g.call(t, depth); call != nil {
			return call
		}
	case n < 17:
		if v, ok := g.variable(t, true); ok {
			return expr(t, "("+v+" = #)", g.expression(t, depth))
		}
	}
	switch {
	case t == tBoolean:
		return g.condition(depth)
	case t == tString:
		return g.facility(t, depth)
	case t == tNode || t == tShape || t == tObject || t.isArray():
		return g.reference(t, depth)
	case g.chance(20):
		place, kids := g.place(t, depth)
		return expr(t, place, kids...)
	case t == tByte || t == tChar || t == tShort || g.chance(12):
		return expr(t, "(("+string(t)+") #)", g.expression(g.numericType(), depth))
	case g.chance(g.facilities):
		return g.facility(t, depth)
	case g.chance(20):
		return g.library(t, depth)
	case !t.isFloat() && g.chance(15):
		return g.idiom(t, depth-1)
	}
	return g.arithmetic(t, depth)
}

func (g *generator) leaf(t javaType) *node {
	if v, ok := g.variable(t, false); ok && g.chance(75) {
		return expr(t, v)
	}
	if t.isArray() && g.chance(40) {
		return expr(t, pick(g, "other_", "final_")+t.plain())
	}
	if t == tShape && g.chance(70) {
		return expr(t, pick(g, "shapes[tick % kinds]", "shapes[phase & 1]", "changing"))
	}
	return g.literal(t)
}

func (g *generator) arithmetic(t javaType, depth int) *node {
	x := g.expression(t, depth)
	if t.isFloat() {
		if g.chance(8) {
			return expr(t, "(- #)", x)
		}
		return expr(t, "(# "+pick(g, "+", "+", "-", "-", "*", "*", "/", "%")+" #)", x, g.expression(t, depth))
	}
	switch n := g.random.IntN(100); {
	case n < 7:
		return expr(t, "("+pick(g, "- ", "~")+"#)", x)
	case n < 22:
		return expr(t, "(# "+pick(g, "<<", ">>", ">>>")+" #)", x, g.expression(pick(g, tInt, tInt, tLong), depth-1))
	case n < 34:
		return expr(t, "(# "+pick(g, "/", "%")+" #)", x, g.divisor(t, depth))
	}
	return expr(t, "(# "+pick(g, "+", "+", "+", "-", "-", "*", "*", "&", "|", "^")+" #)", x, g.expression(t, depth))
}

// divisor is seldom zero, and mostly not before the code is compiled.
func (g *generator) divisor(t javaType, depth int) *node {
	switch g.random.IntN(5) {
	case 0:
		return expr(t, "(# | 1)", g.expression(t, depth))
	case 1:
		return expr(t, "(("+string(t)+") (7 - skew))")
	case 2:
		return expr(t, "(# | "+pick(g, "2", "-1", "16")+")", g.literal(t))
	}
	divisor := pick(g, "1", "-1", "2", "3", "-3", "4", "5", "7", "-8", "10", "64", "1000", "65537", "Integer.MIN_VALUE")
	return expr(t, "(("+string(t)+") "+divisor+")")
}

// library calls a method that a compiler may treat as an intrinsic, boxes a value, or makes a virtual call.
func (g *generator) library(t javaType, depth int) *node {
	e := func(t javaType) *node { return g.expression(t, depth) }
	box := boxOf(t)
	switch n := g.random.IntN(10); {
	case n == 0:
		return expr(t, "Math."+pick(g, "min", "max")+"(#, #)", e(t), e(t))
	case n == 1:
		return expr(t, "Math.abs(#)", e(t))
	case n == 2:
		return expr(t, box+".valueOf(#)."+string(t)+"Value()", e(t))
	case t == tDouble:
		return expr(t, "Math."+pick(g, "sqrt", "floor", "ceil", "rint", "signum")+"(#)", e(t))
	case t == tFloat:
		return expr(t, "Math.copySign(#, (float) #)", e(t), e(tInt))
	case n == 3:
		return expr(t, box+"."+pick(g, "reverseBytes", "lowestOneBit", "highestOneBit")+"(#)", e(t))
	case n == 4:
		return expr(t, box+"."+pick(g, "rotateLeft", "rotateRight")+"(#, #)", e(t), e(tInt))
	case t == tLong:
		if n == 5 {
			return expr(t, "Double.doubleToLongBits(#)", e(tDouble))
		}
		if n == 6 {
			return expr(t, "Math."+pick(g, "multiplyHigh", "unsignedMultiplyHigh")+"(#, #)", e(t), e(t))
		}
		return expr(t, "#.weigh(#)", e(tShape), e(t))
	case n == 5:
		of := pick(g, tInt, tLong)
		method := pick(g, "bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros", "signum")
		return expr(t, boxOf(of)+"."+method+"(#)", e(of))
	case n == 6:
		of := pick(g, tInt, tLong, tFloat, tDouble)
		if !of.isFloat() && g.chance(50) {
			return expr(t, boxOf(of)+".compareUnsigned(#, #)", e(of), e(of))
		}
		return expr(t, boxOf(of)+".compare(#, #)", e(of), e(of))
	case n == 7:
		return expr(t, "#.length", e(g.numericType().array()))
	case g.inVirtual:
		return expr(t, "Float.floatToIntBits(#)", e(tFloat))
	}
	g.spend(virtualBudget)
	return expr(t, "#.apply(#)", e(pick(g, tShape, tNode)), e(t))
}

func boxOf(t javaType) string {
	switch t {
	case tInt:
		return "Integer"
	case tLong:
		return "Long"
	case tFloat:
		return "Float"
	}
	return "Double"
}

func (g *generator) condition(depth int) *node {
	relation := pick(g, "==", "!=", "<", "<=", ">", ">=")
	switch n := g.random.IntN(100); {
	case n < 20:
		return g.rare()
	case g.chance(20):
		return g.related()
	case g.chance(g.facilities):
		return g.facility(tBoolean, depth-1)
	case n < 24:
		return g.leaf(tBoolean)
	case n < 26:
		return expr(tBoolean, pick(g, "s_boolean", "root.flag", "booleans[tick & 7]"))
	case n < 38 && depth > 0:
		return expr(tBoolean, "(# "+pick(g, "&&", "||", "&", "^")+" #)", g.condition(depth-1), g.condition(depth-1))
	case n < 42 && depth > 0:
		return expr(tBoolean, "(!#)", g.condition(depth-1))
	case n < 49:
		tested := pick(g, "Node", "Sub", "Leaf", "Frame", "Shape", "int[]", "Object[]", "Integer")
		return expr(tBoolean, "((Object) # instanceof "+tested+")",
			g.expression(pick(g, tObject, tShape, tNode), depth))
	case n < 53:
		return expr(tBoolean, "(# "+pick(g, "==", "!=")+" null)", g.expression(tNode, depth))
	case n < 56:
		return expr(tBoolean, "(# "+pick(g, "==", "!=")+" (Node) #)", g.leaf(tNode), g.expression(tNode, depth))
	case n < 68:
		text := fmt.Sprintf("((# & %d) %s %d)", pick(g, 1, 3, 7), relation, g.random.IntN(3))
		return expr(tBoolean, text, g.expression(tInt, depth))
	}
	t := g.numericType()
	return expr(tBoolean, "(# "+relation+" #)", g.expression(t, depth), g.expression(t, depth))
}

// rare is a condition that does not hold while the first profile is taken.
func (g *generator) rare() *node {
	text := pick(g,
		"(skew != 0)", "(skew == 7)", "(skew < 0)", "(phase > 0)", "(phase == 2)",
		"(phase == 3 && skew != 0)",
	)
	return expr(tBoolean, text)
}

func (g *generator) reference(t javaType, depth int) *node {
	if g.chance(4) {
		return expr(t, "(skew == 3 ? null : #)", g.expression(t, depth))
	}
	if t.isArray() {
		element := t[:len(t)-2]
		switch g.random.IntN(6) {
		case 0:
			g.spend(arrayLength)
			return expr(t, fmt.Sprintf("(new %s[%s])", element, pick(g, "8", "9", "40", "(16 + skew * 4)", "(8 + (tick & 31))")))
		case 1:
			text := "(new " + string(t) + " {#, #, 2, 3, 4, 5, 6, 7})"
			return expr(t, text, g.expression(element, depth), g.expression(element, depth))
		case 2:
			g.spend(arrayLength)
			return expr(t, "#.clone()", g.expression(t, depth))
		}
		return g.leaf(t)
	}
	switch n := g.random.IntN(10); {
	case t == tObject:
		if n < 2 {
			return expr(t, "((Object) Integer.valueOf(#))", g.expression(tInt, depth))
		}
		if n < 3 {
			return expr(t, "((Object) "+pick(g, "objects[tick & 7]", "nodes", "texts[tick & 7]")+")")
		}
		return expr(t, "((Object) #)", g.expression(pick(g, tNode, tShape, tInt.array()), depth))
	case t == tShape && n < 5:
		return g.leaf(t)
	case t == tShape:
		return expr(t, "((Shape) #)", g.expression(tNode, depth))
	case n < 4:
		class := pick(g, "Node", "Node", "Sub", "Leaf")
		return expr(t, "((Node) new "+class+"(#, #))", g.expression(tInt, depth), g.expression(tNode, depth-1))
	case n < 6:
		return expr(t, "#.next", g.expression(tNode, depth))
	case n < 7:
		return expr(t, "nodes[#]", g.index(depth))
	case n < 8:
		return expr(t, pick(g, "((Node) changing)", "root.copy()", "new Leaf(tick, root).copy()"))
	}
	return g.leaf(t)
}

// place returns the text and the children of a field or an array element of a numeric type.
func (g *generator) place(t javaType, depth int) (string, []*node) {
	switch n := g.random.IntN(10); {
	case n < 2:
		return pick(g, "s", "s", "s", "volatile") + "_" + string(t), nil
	case n < 5:
		return "#.f_" + string(t), []*node{g.expression(tNode, depth-1)}
	case g.chance(10): // near the end of an array whose length is known
		offset := pick(g, "4", "final_"+arrayName(t)+".length - 8")
		return fmt.Sprintf("final_%s[# + %s]", arrayName(t), offset), []*node{g.narrow(1)}
	case n < 6 && t == tInt:
		return "grid[#][#]", []*node{g.index(depth - 1), g.index(depth - 1)}
	}
	return "#[#]", []*node{g.expression(t.array(), depth-2), g.index(depth)}
}

// index is mostly in bounds: every array that a program keeps has at least eight elements.
func (g *generator) index(depth int) *node {
	switch n := g.random.IntN(20); {
	case n < 9 && len(g.counters) > 0:
		counter := pick(g, g.counters...)
		change := pick(g, "", "", "", " + 1", " - 1", " + skew", " * 2", " >> 1", " & 7")
		return expr(tInt, "("+counter+change+")")
	case n < 11:
		return expr(tInt, strconv.Itoa(g.random.IntN(8)))
	case n < 13:
		return expr(tInt, "((# & 7) + skew * 9)", g.expression(tInt, depth-1))
	}
	return expr(tInt, "(# & 7)", g.expression(tInt, depth-1))
}

// call returns a call of an earlier method that returns t and fits the budget, or nil.
func (g *generator) call(t javaType, depth int) *node {
	for _, i := range g.random.Perm(len(g.methods)) {
		m := g.methods[i]
		if m.result != t || !g.affords(m.cost) {
			continue
		}
		g.spend(m.cost)
		return g.invoke(m, depth)
	}
	return nil
}

func (g *generator) invoke(m method, depth int) *node {
	call := expr(m.result, m.name+"(")
	for i, p := range m.params {
		if i > 0 {
			call.text += ", "
		}
		call.text += "#"
		call.kids = append(call.kids, g.expression(p, depth-1))
	}
	call.text += ")"
	return call
}
