package fuzz

import (
	"fmt"
	"slices"
	"strings"
)

func (l *arrayLoop) statement() *node {
	g := l.generator
	switch n := g.random.IntN(100); {
	case n < 12:
		return stmt("if (#) {\n#}", l.comparison(), block(l.effect()))
	case n < 16:
		return stmt("if (#) {\n#} else {\n#}", l.comparison(), block(l.effect()), block(l.effect()))
	case n < 19:
		invariant := pick(g, "(tick & 1) == 0", "x > 5", "skew == 0")
		return stmt("if ("+invariant+") {\n#} else {\n#}", block(l.effect()), block(l.effect()))
	case n < 21:
		return stmt("if (#) continue;", l.comparison())
	case n < 31:
		return l.exit()
	case n < 38:
		return l.extreme()
	case n < 40:
		keys := pick(g, "1", "7, 2", "5, 6")
		text := "switch (# & 7) {\ncase 0, 3 -> {\n#}\ncase " + keys + " -> {\n#}\ndefault -> {\n#}\n}"
		s := stmt(text, l.value(tInt, 0))
		s.kids = append(s.kids, block(l.effect()), pick(g, block(), block(l.effect())), pick(g, block(), block(l.effect())))
		return s
	case n < 47:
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
	name := arrayName(a.typ)
	sought := pick(l.generator, name+"[20 + tick % 20]", "other_"+name+"[39 - (tick & 7)]", "(("+string(a.typ)+") 0)")
	l.declare(a.typ, key, expr(a.typ, sought))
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
	if g.chance(40) { // of a computed value, and with something else that the winner leaves
		other := pick(g, l.arrays...).typ
		function := pick(g, "min", "max")
		update := pick(g,
			"if (C R B) {\nB = C;\nW = $;\nO = #;\n}",
			"if (B R C) {\nW = $;\nO = #;\nB = C;\n}",
			"if (C R B) O = #;\nB = (T) Math."+function+"(B, C);",
		)
		candidate := g.name("t")
		payload := l.result(other, l.leaf(other))
		names := strings.NewReplacer("C", candidate, "R", relation, "B", best, "W", where, "O", payload, "T", string(a.typ))
		return scopedStmt(names.Replace("T C = #;\n"+update), l.value(a.typ, 1), l.value(other, 0))
	}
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
		return l.channels(a)
	case n < 43:
		const swap = "{\n%s @t = %s;\n%[2]s = (%[1]s) %[3]s;\n%[3]s = (%[4]s) @t;\n}"
		return stmt(fmt.Sprintf(swap, a.typ, l.element(a), l.element(b), b.typ))
	case n < 46:
		element := l.element(a)
		result := l.result(a.typ, l.leaf(a.typ))
		return stmt(element+" = ("+string(a.typ)+") ("+result+" "+pick(g, "+=", "=")+" #);", l.value(a.typ, 1))
	case n < 50 && l.reach > 0:
		direction := pick(g, "-", "-", "+")
		text := fmt.Sprintf("%s[$] = (%s) (%[1]s[$ %[3]s 1] %s #);", a.name, a.typ, direction, l.operator(a.typ))
		return stmt(text, l.value(a.typ, 0))
	case n < 52:
		return stmt("booleans[$ % 40] = #;", l.comparison())
	case n < 54:
		return stmt(pick(g, "objects[$ & 7] = nodes[$ & 15];", "nodes[$ & 15].f_int += $;", "grid[tick & 7][$ % 24] ^= $;"))
	}
	return stmt(l.element(a)+" "+pick(g, "=", "=", l.operator(a.typ)+"=")+" #;", l.value(a.typ, pick(g, 0, 1, 2, 2)))
}

// channels stores to all of a trip's elements, and mostly does the same to each.
func (l *arrayLoop) channels(a variable) *node {
	l.inChannels = true
	alike := stmt(l.element(a)+" "+pick(l.generator, "=", "+=")+" #;", l.value(a.typ, pick(l.generator, 1, 2)))
	l.inChannels = false
	stores := block()
	for _, i := range l.random.Perm(l.stride) {
		s := alike.clone()
		if l.chance(25) {
			s.kids[0] = l.value(a.typ, 1)
		}
		s.substitute(strings.NewReplacer("CHANNEL", fmt.Sprint(i)))
		stores.kids = append(stores.kids, s)
	}
	return stmt("{\n#}", stores)
}

// reduction adds to a result, whose running value other statements may look at.
func (l *arrayLoop) reduction(t javaType) *node {
	g := l.generator
	r := pick(g, "s_", "root.f_") + string(t)
	if g.chance(88) {
		r = l.result(t, l.leaf(t))
	}
	s, a := l.accumulation(r, t), pick(g, l.arrays...)
	switch n := g.random.IntN(100); {
	case n < 10:
		l.locals = append(l.locals, variable{name: r, typ: t})
	case n < 20:
		steps := block(s, stmt(fmt.Sprintf("%s = (%s) %s;", l.element(a), a.typ, r)))
		if g.chance(50) {
			slices.Reverse(steps.kids)
		}
		return stmt("{\n#}", steps)
	}
	return s
}

func (l *arrayLoop) accumulation(r string, t javaType) *node {
	g := l.generator
	form := "R " + l.operator(t) + "= #;"
	switch n := g.random.IntN(100); {
	case n < 20:
		form = pick(g, "R = (T) Math.min(R, #);", "R = (T) Math.max(#, R);")
	case n < 26:
		return stmt(r+" += # ? 1 : 0;", l.comparison())
	case n < 29:
		return stmt(r + "++;")
	case n < 38 && !t.isFloat():
		return stmt(r + " += " + l.element(l.arrays[0]) + " * " + l.element(pick(g, l.arrays...)) + ";")
	case n < 42:
		form = pick(g, "R = #;", "R = (T) (# - R);")
	case n < 62 && !t.isFloat():
		form = pick(g,
			"R = (T) (31 * R + #);",
			"R = (T) (R * -1640531535 - #);",
			"R = (T) ((R << 5) + R + #);",
			"R = (T) ((R << 5) - R + #);",
			"R = (T) ((R + #) * 33);",
			"R = (T) ((R ^ #) * 16777619);",
			"R = (T) (R * x + #);",
			"R = (T) (R + # & 0xffff);",
			"R = (T) ((R ^ #) & 127);",
			"R = (T) (R * 31 + # & 0x7fffffff);",
			"R = (T) (R << 1 | # & 1);",
		)
	}
	return stmt(strings.NewReplacer("R", r, "T", string(t)).Replace(form), l.value(t, pick(g, 0, 1, 1, 2)))
}

// temporary declares a value that later statements may use several times, and perhaps the one that it had a trip
// earlier.
func (l *arrayLoop) temporary() []*node {
	g := l.generator
	v := variable{name: g.name("t"), typ: pick(g, l.arrays[0].typ, tInt)}
	s := declaration(v.name, fmt.Sprintf("%s %s = #;", v.typ, v.name), l.value(v.typ, pick(g, 0, 1)))
	l.locals = append(l.locals, v)
	if g.chance(60) {
		return []*node{s}
	}
	last, previous := l.result(v.typ, l.leaf(v.typ)), g.name("t")
	l.locals = append(l.locals, variable{name: previous, typ: v.typ})
	remember := declaration(previous, fmt.Sprintf("%s %s = %s;", v.typ, previous, last))
	return []*node{s, remember, stmt(last + " = " + v.name + ";")}
}

// shift moves elements along an array, or to one that may be the same, by about the width of a vector.
func (l *arrayLoop) shift() *node {
	g := l.generator
	to, from := l.arrays[0], pick(g, l.arrays[:2]...)
	l.lead = pick(g, 4, 8, 16)
	if to.typ == tByte && l.arrays[2].typ == tByte {
		l.lead *= pick(g, 2, 4)
	}
	distance := fmt.Sprint(l.lead - pick(g, 0, 1, 1))
	if g.chance(60) {
		distance = g.name("d")
		l.declare(tInt, distance, expr(tInt, fmt.Sprintf("(clock %% %d)", l.lead+1)))
	}
	indexes := []string{"$ + " + distance, "$"}
	if g.chance(30) {
		slices.Reverse(indexes)
	}
	operator := l.operator(to.typ)
	text := fmt.Sprintf("%s[%s] = (%s) (%s[%s] %s #);", to.name, indexes[0], to.typ, from.name, indexes[1], operator)
	return stmt(text, g.leaf(to.typ))
}

const maxInnerTrips = 11

// nest makes an inner loop that computes one value for each trip of the outer one: a convolution, a product of
// matrices, or an iteration.
func (l *arrayLoop) nest(t javaType) *node {
	g := l.generator
	t = pick(g, t, t, tInt)
	sum, j, a := g.name("t"), g.name("j"), pick(g, l.arrays...)
	first, locals := l.value(t, 0), l.locals
	trips := pick(g, "3", "9", "11", "(kinds + 6)", "(kinds + 6)", "(7 - skew)", "($ & 7)", "((int) "+a.name+"[$] & 7)")
	l.inner = j
	l.locals = append(l.locals, variable{name: j, typ: tInt})
	term := l.value(t, pick(g, 0, 1, 1, 2))
	if g.chance(40) {
		rows := g.name("m")
		row := pick(g, a.name, "other_"+arrayName(a.typ))
		l.declare(a.typ.array().array(), rows, expr(a.typ.array().array(), "farRows("+row+")"))
		term = cast(t, rows+pick(g, "[$]["+j+"]", "["+j+"][$]")+" * #", term)
	}
	body := block(stmt(sum+" "+pick(g, "+", l.operator(t))+"= #;", term))
	l.locals = append(l.locals, variable{name: sum, typ: t}, variable{name: sum, typ: t})
	switch g.random.IntN(8) {
	case 0:
		body.kids = append(body.kids, stmt("if ("+sum+pick(g, " > ", " < ")+"#) break;", l.value(t, 0)))
	case 1:
		exit := stmt("if (" + sum + pick(g, " > 4000", " == 1", " < 0") + ") break;")
		body.kids = []*node{exit, stmt(sum+" = #;", l.value(t, 2))}
	case 2:
		body.kids = []*node{stmt("if (#) {\n#}", l.comparison(), block(body.kids...))}
	case 3:
		body.kids = []*node{stmt(a.name+"[$] += #;", term)}
	case 4:
		body.kids = []*node{scopedStmt("for (int @u = 0; @u < kinds; @u++) {\n#}", block(body.kids[0], stmt(sum+" += @u;")))}
	}
	l.inner, l.locals = "", locals
	result := l.result(t, l.leaf(t))
	use := pick(g,
		a.name+"[$] = ("+string(a.typ)+") ("+sum+" + "+j+");",
		a.name+"[$] = ("+string(a.typ)+") "+sum+";",
		result+" += "+sum+";",
	)
	text := fmt.Sprintf("%s %s = #;\nint %s = 0;\nfor (; %[3]s < %s; %[3]s++) {\n#}\n%[5]s", t, sum, j, trips, use)
	return scopedStmt(text, first, body)
}
