package fuzz

import (
	"fmt"
	"slices"
	"strings"
)

// kernel generates a program that is mostly one loop over arrays, which are long enough for every form of vector loop.
func (g *generator) kernel() *node {
	element := g.numericType()
	ticks, length := 30, 60+g.random.IntN(40)
	if g.chance(10) {
		ticks, length = 20, pick(g, 150, 150, 290, 290, 560, 1100)
	}
	g.enterStep(0)
	loops := block(g.arrayLoop(element))
	if length < 100 && g.chance(10) {
		loops.kids = append(loops.kids, g.arrayLoop(element))
	}
	return g.class(ticks, length, stepMethod(stmt("#return x + y;", loops)))
}

// An arrayLoop is the kind of loop that is predicated, unrolled and vectorised, over arrays that may be the same one.
// In the text of its parts, $ is the counter as an int and @ is a prefix for names.
type arrayLoop struct {
	*generator
	arrays []variable // by the type of their elements
	stride int        // how many elements a trip moves on in some of its accesses
	// reach is how far an access may be from the counter's element.
	reach int
	// before and after declare and use what the loop computes.
	before, after *node
}

func (g *generator) arrayLoop(t javaType) *node {
	l := &arrayLoop{generator: g, stride: pick(g, 1, 1, 1, 1, 1, 1, 2, 2, 3, 4), reach: pick(g, 0, 0, 1, 4), before: block(), after: block()}
	outer, prefix := g.scope, g.name("a")
	for i, element := range []javaType{t, t, pick(g, t, t, g.numericType())} {
		a := variable{name: fmt.Sprint(prefix, "n", i), typ: element}
		l.arrays = append(l.arrays, a)
		l.declare(element.array(), a.name, l.array(element))
	}
	body := block()
	for range pick(g, 1, 1, 1, 2, 2, 3) {
		body.kids = append(body.kids, l.statement())
	}
	loop := l.header(body)
	switch n := g.random.IntN(100); {
	case n < 30:
		loop = stmt("try {\n#} catch (RuntimeException @e) {\nmix(@e);\n}", block(loop))
	case n < 36:
		loop = scopedStmt("for (int @r = 0; @r < 2 + skew % 2; @r++) {\n#\n}", loop)
	}
	g.scope = outer
	whole := scopedStmt("{\n###}", l.before, block(loop), l.after)
	whole.substitute(strings.NewReplacer("$", prefix+"i", "@", prefix))
	return whole
}

func (l *arrayLoop) declare(t javaType, name string, value *node) {
	l.before.kids = append(l.before.kids, declaration(name, fmt.Sprintf("%s %s = #;", t, name), value))
}

// result declares a variable for the loop to change, which is looked at afterwards.
func (l *arrayLoop) result(t javaType, first *node) string {
	name := l.name("r")
	l.declare(t, name, first)
	l.after.kids = append(l.after.kids, stmt("mix("+name+");"))
	return name
}

// array chooses one of the frame's arrays, or one that is another, null or too short in the later phases.
func (l *arrayLoop) array(element javaType) *node {
	name := arrayName(element)
	if l.chance(80) {
		return expr(element.array(), pick(l.generator, name, "other_"+name))
	}
	return expr(element.array(), strings.ReplaceAll(pick(l.generator, "final_A", "(phase > 1 ? A : other_A)", "((tick & 1) == 0 ? A : other_A)",
		"(skew == 3 ? null : A)", "(skew > 4 ? final_A : A)"), "A", name))
}

// header wraps the body in a loop whose counter stays so far from the arrays' ends that, mostly, no access fails.
func (l *arrayLoop) header(body *node) *node {
	g := l.generator
	limit := fmt.Sprintf("Math.min(%s.length, Math.min(%s.length, %s.length))", l.arrays[0].name, l.arrays[1].name, l.arrays[2].name)
	if g.chance(15) {
		limit = "Math.min(" + limit + ", " + pick(g, "32", "47", "64", "128") + ")"
	}
	if l.stride > 1 {
		limit += fmt.Sprint(" / ", l.stride)
	}
	if l.reach > 0 {
		limit += fmt.Sprint(" - ", l.reach)
	}
	// The last three run too far or hardly at all, once they are compiled.
	limit += pick(g, "", "", "", " - (tick & 7)", " - (tick & 7)", " + skew * 3", " >> skew", " - (phase > 1 ? tick * 3 : 0)")
	first := fmt.Sprint(l.reach, pick(g, "", "", "", " + (tick & 3)", " - skew"))
	if l.reach == 0 && l.stride == 1 && g.chance(25) {
		limit = l.arrays[0].name + ".length - " + pick(g, "0", "16", "16") // the others may be shorter
	}
	text := pick(g, "for (int $ = F; $ < N; $++) {\n#}", "for (int $ = F, @n = N; $ < @n; $++) {\n#}")
	if g.chance(50) {
		text = pick(g,
			"for (int $ = F, @n = N; $ <= @n - 1; $++) {\n#}",
			"for (int $ = N - 1, @n = F; $ >= @n; $--) {\n#}",
			"for (int $ = N, @n = F; --$ >= @n; ) {\n#}",
			"for (int $ = F, @n = N; $ < @n; $ += "+pick(g, "2", "2", "3", "4", "1 + (phase & 1)")+") {\n#}",
			"for (int $ = N - 1, @n = F; $ > @n; $ -= 2) {\n#}",
			"for (int $ = F, @n = Math.max($, N); $ != @n; $++) {\n#}",
			"for (int $ = F, @k = N - $; @k > 0; @k--, $++) {\n#}",
			"for (long @l = F, @n = N; @l < @n; @l++) {\nint $ = (int) @l;\n#}",
			"for (long @l = F, @n = N; @l < @n; @l++) {\nint $ = (int) Objects.checkIndex(@l, (long) "+l.arrays[0].name+".length);\n#}",
			"for (long @l = (1L << 32) - 9 + F, @n = (1L << 32) - 9 + N; @l < @n; @l++) {\nint $ = (int) (@l + 9);\n#}",
			"for (int @n = Math.max(N, 0), @l = Integer.MAX_VALUE - @n + Math.min(F, @n); @l < Integer.MAX_VALUE; @l++) {\nint $ = @l - (Integer.MAX_VALUE - @n);\n#}",
			"int $ = F - 1;\nfor (int @n = N; ++$ < @n; ) {\n#}\nmix($);",
			"int $ = F, @n = N;\ndo {\n#} while (++$ < @n);\nmix($);")
	}
	return scopedStmt(strings.NewReplacer(" F", " ("+first+")", "(F", "(("+first+")", " N", " ("+limit+")", "(N", "(("+limit+")").Replace(text), body)
}

func (l *arrayLoop) index(a variable) string {
	g, index := l.generator, "$"
	switch n := g.random.IntN(100); {
	case n < 6:
		return a.name + ".length - 1 - $"
	case n < 8:
		return pick(g, "3", "tick & 7", "$ >> 1", "$ & 15")
	case n < 9:
		return "$ * (1 + (phase & 1)) / 2"
	case n < 11:
		return "(int) " + pick(g, l.arrays...).name + "[$] & 15"
	case l.stride > 1 && g.chance(75):
		index = fmt.Sprint(l.stride, " * $ + ", g.random.IntN(l.stride))
	}
	switch {
	case l.reach == 0 || g.chance(40):
		return index
	case l.reach > 1 && g.chance(25):
		distance := l.name("d")
		l.declare(tInt, distance, expr(tInt, pick(g, "(tick % 9 - 4)", "(phase - 1)", "(4 - skew)")))
		return index + " + " + distance
	}
	return fmt.Sprint(index, pick(g, " + ", " - "), 1+g.random.IntN(l.reach))
}

func (l *arrayLoop) element(a variable) string { return a.name + "[" + l.index(a) + "]" }

func (l *arrayLoop) operator(t javaType) string {
	if t.isFloat() {
		return pick(l.generator, "+", "+", "-", "*")
	}
	return pick(l.generator, "+", "+", "+", "-", "*", "&", "|", "^")
}

func (l *arrayLoop) statement() *node {
	g := l.generator
	switch n := g.random.IntN(100); {
	case n < 12:
		return stmt("if (#) {\n#}", l.comparison(), block(l.effect()))
	case n < 16:
		return stmt("if (#) {\n#} else {\n#}", l.comparison(), block(l.effect()), block(l.effect()))
	case n < 19:
		return stmt("if ("+pick(g, "(tick & 1) == 0", "x > 5", "skew == 0")+") {\n#} else {\n#}", block(l.effect()), block(l.effect()))
	case n < 21:
		return stmt("if (#) continue;", l.comparison())
	case n < 31:
		return l.exit()
	case n < 38:
		return l.extreme()
	case n < 41:
		return stmt("if (#) {\n#}", l.seldom(), block(l.generator.simpleStatement()))
	}
	return l.effect()
}

// seldom is a condition that mostly holds for an element or two, near the end.
func (l *arrayLoop) seldom() *node {
	a, key := pick(l.generator, l.arrays...), l.name("k")
	if l.chance(20) {
		l.declare(tInt, key, expr(tInt, "(20 + tick)"))
		return expr(tBoolean, "($ "+pick(l.generator, "==", "==", ">")+" "+key+")")
	}
	l.declare(a.typ, key, expr(a.typ, pick(l.generator, arrayName(a.typ)+"[20 + tick % 20]", "other_"+arrayName(a.typ)+"[39 - (tick & 7)]", "(("+string(a.typ)+") 0)")))
	return expr(tBoolean, "("+l.element(a)+" == "+key+")")
}

func (l *arrayLoop) exit() *node {
	g := l.generator
	leave := pick(g, "break;", "break;", l.result(tInt, expr(tInt, "-1"))+" = $;\nbreak;", "throw FAILURE;")
	if g.result == tLong && g.chance(25) {
		leave = "return $;"
	}
	condition := l.seldom()
	if g.chance(20) {
		condition = l.comparison()
	}
	return stmt("if (#) {\n"+leave+"\n}", condition)
}

// extreme looks for the least or the greatest element and its index.
func (l *arrayLoop) extreme() *node {
	g := l.generator
	a := pick(g, l.arrays...)
	where, relation := l.result(tInt, expr(tInt, "1")), pick(g, "<", "<=", ">", ">=")
	if g.chance(25) {
		return stmt(fmt.Sprintf("if (%s[$] %s %[1]s[%[3]s]) %[3]s = $;", a.name, relation, where))
	}
	best := l.result(a.typ, expr(a.typ, arrayName(a.typ)+"[1]"))
	return stmt(fmt.Sprintf("if (%s %s %s) {\n%[3]s = %[1]s;\n%[4]s = $;\n}", l.element(a), relation, best, where))
}

// effect stores to an array, or adds to a result.
func (l *arrayLoop) effect() *node {
	g := l.generator
	a, b := pick(g, l.arrays...), pick(g, l.arrays...)
	switch n := g.random.IntN(100); {
	case n < 40:
		return l.reduction(pick(g, a.typ, a.typ, tInt, tInt, tLong, tDouble))
	case l.stride > 1 && n < 70:
		s, same := stmt(""), l.value(a.typ, 1)
		for _, i := range g.random.Perm(l.stride) {
			s.text += fmt.Sprintf("%s[%d * $ + %d] %s #;\n", a.name, l.stride, i, pick(g, "=", "+=", "+="))
			s.kids = append(s.kids, pick(g, same.clone(), l.value(a.typ, 1)))
		}
		return s
	case n < 43:
		return stmt(fmt.Sprintf("{\n%s @t = %s;\n%[2]s = (%[1]s) %[3]s;\n%[3]s = (%[4]s) @t;\n}", a.typ, l.element(a), l.element(b), b.typ))
	case n < 46:
		return stmt(l.element(a)+" = ("+string(a.typ)+") ("+l.result(a.typ, l.leaf(a.typ))+" "+pick(g, "+=", "=")+" #);", l.value(a.typ, 1))
	case n < 48:
		return stmt("booleans[$ % 40] = #;", l.comparison())
	case n < 50:
		return stmt(pick(g, "objects[$ & 7] = nodes[$ & 15];", "nodes[$ & 15].f_int += $;", "grid[tick & 7][$ % 24] ^= $;"))
	}
	return stmt(l.element(a)+" "+pick(g, "=", "=", l.operator(a.typ)+"=")+" #;", l.value(a.typ, pick(g, 0, 1, 2, 2)))
}

func (l *arrayLoop) reduction(t javaType) *node {
	g := l.generator
	r := pick(g, "s_", "root.f_") + string(t)
	if g.chance(88) {
		r = l.result(t, l.leaf(t))
	}
	form := "R " + l.operator(t) + "= #;"
	switch n := g.random.IntN(100); {
	case n < 20:
		form = pick(g, "R = (T) Math.min(R, #);", "R = (T) Math.max(#, R);")
	case n < 26:
		return stmt(r+" += # ? 1 : 0;", l.comparison())
	case n < 30:
		return stmt(r + "++;")
	case n < 35:
		form = pick(g, "R = #;", "R = (T) (# - R);")
	case n < 55 && !t.isFloat():
		form = pick(g, "R = (T) (31 * R + #);", "R = (T) (R * -1640531535 - #);", "R = (T) ((R << 5) + R + #);", "R = (T) ((R << 5) - R + #);",
			"R = (T) ((R + #) * 33);", "R = (T) ((R ^ #) * 16777619);", "R = (T) (R * x + #);", "R = (T) (R << 1 | # & 1);")
	}
	return stmt(strings.NewReplacer("R", r, "T", string(t)).Replace(form), l.value(t, pick(g, 0, 1, 1, 2)))
}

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
		return expr(tBoolean, "(Integer.compareUnsigned(#, #) "+pick(g, "<", ">=", ">")+" 0)", l.value(tInt, 0), l.value(tInt, 0))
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
	case n < 18:
		return g.leaf(t)
	case n < 24:
		return cast(t, pick(g, "$", "$", "3 * $ + x"))
	case n < 26:
		return cast(t, pick(g, "LATIN.charAt($)", "WIDE.charAt($)", "(int) INT_VIEW.get(bytes, $)", "root.f_int", "booleans[$ % 40] ? 1 : 0"))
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
		return cast(t, pick(g, "Math.sqrt(#)", "# / 3", "1 / #", "Math.floor(#)", "Math.ceil(#)", "Math.rint(#)", "Math.round(#)", "Math.signum(#)"), x)
	case n < 40:
		return cast(t, pick(g, "# << #", "# >> #", "# >>> #", "Math.addExact(# >> 1, # >> 1 - (skew & 1))"), x, l.operand(tInt))
	case n < 52:
		return cast(t, pick(g, "# << 3", "# >> 2", "# >> 9", "# >>> 1", "# >>> skew", "# << tick", "# / 3", "# / 16", "# / -8", "# % 10", "# % 4", "# & 255", "~#", "# * 77"), x)
	case n < 56 && slices.Contains([]javaType{tInt, tLong}, t):
		return cast(t, boxOf(t)+"."+pick(g, "rotateLeft(#, 5)", "rotateRight(#, tick)", "bitCount(#)", "reverseBytes(#)", "numberOfLeadingZeros(#)", "signum(#)"), x)
	}
	return cast(t, "# "+l.operator(t)+" #", x, l.value(t, depth-1))
}
