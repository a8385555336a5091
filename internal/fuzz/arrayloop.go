package fuzz

import (
	"fmt"
	"strings"
)

// An arrayLoop is the kind of loop that is unrolled and vectorised, over arrays that may be the same one.
type arrayLoop struct {
	*generator
	counter string
	stride  int // how many elements a trip moves on in some of its accesses
	arrays  []variable
}

func (g *generator) arrayLoop() *node {
	l := arrayLoop{generator: g, counter: g.name("i"), stride: pick(g, 1, 1, 1, 1, 2, 2, 4)}
	t := g.numericType()
	loop := scopedStmt("")
	for _, element := range []javaType{t, t, pick(g, t, g.numericType())} {
		a := variable{name: g.name("a"), typ: element}
		l.arrays = append(l.arrays, a)
		loop.text += fmt.Sprintf("%s[] %s = #;\n", element, a.name)
		loop.kids = append(loop.kids, pick(g, g.leaf(element.array()), expr(element.array(), "other_"+arrayName(element))))
	}
	body := &node{typ: tBlock}
	for range pick(g, 1, 1, 2, 3) {
		body.kids = append(body.kids, l.statement())
	}
	if a := l.arrays[0]; l.stride == 2 && g.chance(50) {
		pair := strings.NewReplacer("@", a.name, "$", l.counter).Replace("@[2 * $] = #;\n@[2 * $ + 1] = #;")
		body.kids = append(body.kids[1:], stmt(pair, l.value(a.typ, 1), l.value(a.typ, 1)))
	}
	g.spend(3 * arrayLength)
	limit := fmt.Sprintf("Math.min(%s.length, Math.min(%s.length, %s.length)) / %d - %s", l.arrays[0].name, l.arrays[1].name, l.arrays[2].name,
		l.stride, pick(g, "1", "1", "1 + skew", "1 - (tick & 15)"))
	header := pick(g, "int $ = 1; $ < N; $++", "int $ = 1; $ < N; $++", "int $ = 1 + (tick & 3); $ < N; $++", "int $ = 1; $ <= N - 1; $++",
		"int $ = N - 1; $ > 0; $--", "int $ = 1; $ < N; $ += 2")
	loop.text += "for (" + strings.NewReplacer("$", l.counter, "N", limit).Replace(header) + ") {\n#}"
	loop.kids = append(loop.kids, body)
	return loop
}

func (l arrayLoop) element(a variable) string {
	index := l.counter
	if l.chance(8) {
		return a.name + "[" + a.name + ".length - 1 - " + index + "]"
	}
	if l.stride > 1 && l.chance(70) {
		index = fmt.Sprint(l.stride, " * ", l.counter)
	}
	return a.name + "[" + index + pick(l.generator, "", "", "", "", " + 1", " - 1") + "]"
}

func (l arrayLoop) operator(t javaType) string {
	if t.isFloat() {
		return pick(l.generator, "+", "-", "*")
	}
	return pick(l.generator, "+", "+", "-", "*", "&", "|", "^")
}

func (l arrayLoop) statement() *node {
	g := l.generator
	a := pick(g, l.arrays...)
	s := stmt(l.element(a)+" "+pick(g, "=", "=", "+=")+" #;", l.value(a.typ, 2))
	t := pick(g, a.typ, a.typ, tInt, tLong)
	switch v, ok := g.variable(t, true); {
	case ok && g.chance(30):
		s = stmt(v+" "+l.operator(t)+"= #;", l.value(t, 2))
	case ok && g.chance(15):
		s = stmt(fmt.Sprintf(pick(g, "%s = (%s) Math.min(%[1]s, #);", "%s = (%s) Math.max(#, %[1]s);", "%s = (%s) (%[1]s * 31 + #);"), v, t), l.value(t, 1))
	case g.chance(5):
		return stmt("if (#) break;", l.comparison())
	}
	if g.chance(12) {
		return stmt("if (#) {\n#}", l.comparison(), &node{typ: tBlock, kids: []*node{s}})
	}
	return s
}

func (l arrayLoop) comparison() *node {
	t := pick(l.generator, l.arrays...).typ
	return expr(tBoolean, "(# "+pick(l.generator, "<", ">=", "==", "!=", ">")+" #)", l.value(t, 0), l.value(t, 0))
}

// value computes one element from those at about the same index.
func (l arrayLoop) value(t javaType, depth int) *node {
	g := l.generator
	as := func(text string, kids ...*node) *node { return expr(t, "(("+string(t)+") ("+text+"))", kids...) }
	n := g.random.IntN(100)
	if depth == 0 || g.chance(25) {
		switch {
		case n < 25:
			return g.leaf(t)
		case n < 30:
			return as(l.counter)
		}
		return as(l.element(pick(g, l.arrays...)))
	}
	x := l.value(t, depth-1)
	switch {
	case n < 8:
		return as("Math."+pick(g, "min", "max")+"(#, #)", x, l.value(t, depth-1))
	case n < 14:
		return as(pick(g, "Math.abs(#)", "- #"), x)
	case n < 22:
		return as("# ? # : #", l.comparison(), x, l.value(t, depth-1))
	case n < 30:
		return as("#", l.value(g.numericType(), depth-1))
	case n < 34:
		return as("# / (# "+pick(g, "+ 1", "* 2 + 1")+")", x, l.value(t, 0))
	case n < 45 && t.isFloat():
		return as(pick(g, "Math.sqrt(#)", "# / 3", "1 / #"), x)
	case n < 45:
		return as(pick(g, "# << 3", "# >> 2", "# >>> 1", "# >>> skew", "# << tick", "# / 3", "# / -8", "# % 10", "# & 255", "~#"), x)
	}
	return as("# "+l.operator(t)+" #", x, l.value(t, depth-1))
}
