package fuzz

import (
	"fmt"
	"strings"
)

// kernel generates a program that is mostly one loop over arrays, which are long enough for every form of vector loop.
func (g *generator) kernel() *node {
	element, nests := pick(g, g.numericType(), g.numericType(), tByte, tShort), g.chance(20)
	ticks, length := 30, 60+g.random.IntN(40)
	var members []*node
	switch {
	case nests:
		ticks = 20
	case g.chance(10):
		ticks, length = 20, pick(g, 150, 150, 290, 290, 560, 1100)
	case g.chance(8):
		members = append(members, stmt("int finale() { return 70_000; }"))
	}
	g.enterStep(0)
	loops := block(g.arrayLoop(element, nests))
	if length < 100 && g.chance(10) {
		loops.kids = append(loops.kids, g.arrayLoop(element, false))
	}
	return g.class("Frame", ticks, length, append(members, stepMethod(stmt("#return x + y;", loops)))...)
}

// An arrayLoop is the kind of loop that is predicated, unrolled and vectorised, over arrays that may be the same one.
// In the text of its parts, $ is the counter as an int and @ is a prefix for names.
type arrayLoop struct {
	*generator
	arrays []variable // by the type of their elements
	stride int        // how many elements a trip moves on in some of its accesses
	// reach is how far an access may be from the counter's element, and lead how much further it may be ahead of it.
	reach, lead int
	// before and after declare and use what the loop computes.
	before, after *node
	// locals are further operands: temporaries, and results that a trip passes to the next.
	locals     []variable
	edges      int    // the percentage of indexes that are clamped or wrap round
	inChannels bool   // every index is that of CHANNEL within the trip's elements
	meets      bool   // a second index, @h, comes down to meet the counter
	inner      string // the counter of an inner loop, which stays below maxInnerTrips
}

func (g *generator) arrayLoop(t javaType, nests bool) *node {
	l := &arrayLoop{
		generator: g,
		stride:    pick(g, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5),
		reach:     pick(g, 0, 0, 1, 4),
		before:    block(),
		after:     block(),
	}
	outer, prefix := g.scope, g.name("a")
	for i, element := range []javaType{t, t, pick(g, t, t, g.numericType())} {
		a := variable{name: fmt.Sprint(prefix, "n", i), typ: element}
		l.arrays = append(l.arrays, a)
		l.declare(element.array(), a.name, l.array(element))
	}
	body := block()
	statements := pick(g, 1, 1, 1, 2, 2, 3)
	l.meets, l.edges = g.chance(7), pick(g, 0, 0, 0, 0, 0, 40)
	if nests {
		l.stride, l.reach, statements = 1, pick(g, 0, maxInnerTrips), pick(g, 0, 0, 0, 1)
		body.kids = append(body.kids, l.nest(t))
	} else if g.chance(12) {
		l.stride, l.reach, statements = 1, 0, pick(g, 0, 0, 0, 1)
		body.kids = append(body.kids, l.shift())
	} else if g.chance(25) {
		body.kids = l.temporary()
	}
	for range statements {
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
	form := pick(l.generator,
		"final_A",
		"(phase > 1 ? A : other_A)",
		"((tick & 1) == 0 ? A : other_A)",
		"(skew == 3 ? null : A)",
		"(skew > 4 ? final_A : A)",
	)
	return expr(element.array(), strings.ReplaceAll(form, "A", name))
}

// header wraps the body in a loop whose counter stays so far from the arrays' ends that, mostly, no access fails.
func (l *arrayLoop) header(body *node) *node {
	g := l.generator
	a, b, c := l.arrays[0].name, l.arrays[1].name, l.arrays[2].name
	limit := fmt.Sprintf("Math.min(%s.length, Math.min(%s.length, %s.length))", a, b, c)
	if g.chance(15) {
		limit = "Math.min(" + limit + ", " + pick(g, "32", "47", "64", "128") + ")"
	}
	if l.stride > 1 {
		limit += fmt.Sprint(" / ", l.stride)
	}
	if l.reach+l.lead > 0 {
		limit += fmt.Sprint(" - ", l.reach+l.lead)
	}
	// The last three run too far or hardly at all, once they are compiled.
	limit += pick(g,
		"", "", "", " - (tick & 7)", " - (tick & 7)", " + skew * 3", " >> skew",
		" - (phase > 1 ? tick * 3 : 0)",
	)
	first := fmt.Sprint(l.reach, pick(g, "", "", "", " + (tick & 3)", " - skew"))
	if l.reach+l.lead == 0 && l.stride == 1 && g.chance(25) {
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
			"for (long @l = F, @n = N; @l < @n; @l++) {\n"+
				"int $ = (int) Objects.checkIndex(@l, (long) "+l.arrays[0].name+".length);\n#}",
			"for (long @l = (1L << 32) - 9 + F, @n = (1L << 32) - 9 + N; @l < @n; @l++) {\nint $ = (int) (@l + 9);\n#}",
			"for (int @n = Math.max(N, 0), @l = Integer.MAX_VALUE - @n + Math.min(F, @n); "+
				"@l < Integer.MAX_VALUE; @l++) {\n"+
				"int $ = @l - (Integer.MAX_VALUE - @n);\n#}",
			"int $ = F - 1;\nfor (int @n = N; ++$ < @n; ) {\n#}\nmix($);",
			"int $ = F, @n = N;\ndo {\n#} while (++$ < @n);\nmix($);")
	}
	if l.meets {
		relation := pick(g, "<", "<", "<=")
		step := pick(g, "--", "--", " -= 2")
		text = "int $ = F, @h = N - 1;\nfor (; $ " + relation + " @h; $++, @h" + step + ") {\n#}\nmix($ - @h);"
	}
	bounds := strings.NewReplacer(" F", " ("+first+")", "(F", "(("+first+")", " N", " ("+limit+")", "(N", "(("+limit+")")
	return scopedStmt(bounds.Replace(text), body)
}

func (l *arrayLoop) index(a variable) string {
	g, index := l.generator, "$"
	switch n := g.random.IntN(100); {
	case l.inChannels:
		return fmt.Sprint(l.stride, " * $ + CHANNEL")
	case g.chance(l.edges):
		index := pick(g,
			"Math.min($ + 1, N - 1)",
			"Math.max($ - 2, 0)",
			"Math.max(0, Math.min($ + tick % 9 - 4, N - 1))",
			"($ + 1) % N",
			"($ + N - 1) % N",
			"($ + tick) % N",
			"($ - skew) % 40",
			"Math.floorMod($ - 1, N)",
			"$ + 3 & 31",
			"$ == 0 ? N - 1 : $ - 1",
			"$ + 1 == N ? 0 : $ + 1",
			"$ > 1 ? $ - 2 : 1 - $",
			"$ + 5 >= N ? $ + 5 - N : $ + 5",
			"$ / 50 + $ % 50",
			"Math.abs($ - 2)",
		)
		return strings.ReplaceAll(index, "N", a.name+".length")
	case l.meets && g.chance(45):
		return "@h"
	case l.inner != "" && n < 40:
		return l.inner
	case l.inner != "" && n < 80 && l.reach > 0:
		return "$" + pick(g, " + ", " - ") + l.inner
	case n < 6:
		return fmt.Sprint(a.name, ".length - 1 - ", l.stride, " * $")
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
	return fmt.Sprint(index, pick(g, " + ", " - "), 1+g.random.IntN(min(l.reach, 4)))
}

func (l *arrayLoop) element(a variable) string { return a.name + "[" + l.index(a) + "]" }

func (l *arrayLoop) operator(t javaType) string {
	if t.isFloat() {
		return pick(l.generator, "+", "+", "-", "*")
	}
	return pick(l.generator, "+", "+", "+", "-", "*", "&", "|", "^")
}
