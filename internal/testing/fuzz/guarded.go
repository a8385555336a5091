package fuzz

import (
	"fmt"
	"strings"
)

// guarded generates a program that is mostly loops over values which must be tested before they are used.
func (g *generator) guarded() *node {
	g.enterStep(stepBudget)
	return g.class("Frame", 50, arrayLength, stepMethod(stmt("#return x + y;", block(g.guardedLoops()))))
}

// A guardedLoop tests its subjects before, within and between loops, and uses each only where a test has made that
// safe. A compiler that moves a use above its test reads through null, or reads a field that the object lacks.
type guardedLoop struct {
	*generator
	subjects []subject
	total    string   // the variable that gets what is read
	indexes  []string // of the enclosing loops
}

// guardedLoops makes a statement for the method step, whose parameters it names.
func (g *generator) guardedLoops() *node {
	l := &guardedLoop{generator: g, total: g.name("r")}
	declarations, body := block(), block()
	for range pick(g, 1, 1, 1, 2, 2, 3) {
		s := pick(g, g.referenceSubject, g.referenceSubject, g.referenceSubject, g.referenceSubject, g.numberSubject)()
		l.subjects = append(l.subjects, s)
		declarations.kids = append(declarations.kids, s.declarations...)
	}
	for range pick(g, 1, 1, 1, 2) {
		for range pick(g, 0, 1, 1, 2) {
			body.kids = append(body.kids, l.prelude())
		}
		body.kids = append(body.kids, l.loop())
	}
	if g.chance(30) {
		body.kids = append(body.kids, l.statement(1))
	}
	return scopedStmt(fmt.Sprintf("{\nint %s = 0;\n##mix(%[1]s);\n}", l.total), declarations, body)
}

func (l *guardedLoop) subject() subject { return pick(l.generator, l.subjects...) }

// test is one of a subject's tests, now and then within a larger condition that implies it.
func (l *guardedLoop) test(s subject) string {
	test := pick(l.generator, s.tests...)
	switch l.random.IntN(20) {
	case 0:
		return "(" + test + " && " + pick(l.generator, l.subject().tests...) + ")"
	case 1:
		return "(" + pick(l.generator, l.subject().tests...) + " & " + test + ")"
	case 2:
		return "((" + l.index() + " & 3) != 2 && " + test + ")"
	}
	return test
}

func (l *guardedLoop) index() string {
	if len(l.indexes) == 0 {
		return "tick"
	}
	return pick(l.generator, l.indexes...)
}

func (l *guardedLoop) read(s subject) string {
	return strings.ReplaceAll(pick(l.generator, s.reads...), "$", l.index())
}

// use is a statement that is safe only after one of the subject's tests.
func (l *guardedLoop) use(s subject) string {
	if len(s.writes) > 0 && l.chance(20) {
		return strings.ReplaceAll(pick(l.generator, s.writes...), "$", l.index())
	}
	return l.total + pick(l.generator, " += ", " += ", " ^= ", " += "+l.index()+" * ") + l.read(s) + ";"
}

// trifle is a statement that needs no test.
func (l *guardedLoop) trifle() string {
	return pick(l.generator, "s_int++;", l.total+" -= 3;", "s_long += "+l.index()+";", "root.f_int ^= "+l.total+";")
}

// prelude tells the compiler something of a subject, on one path or on both, before a loop does.
func (l *guardedLoop) prelude() *node {
	s := l.subject()
	switch l.random.IntN(8) {
	case 0:
		return l.statement(1)
	case 1:
		return stmt("if (" + l.test(s) + ") " + l.use(s))
	case 2:
		return stmt("if (!" + l.test(s) + " && (tick & 1) == 0) return " + l.total + ";")
	}
	return stmt("if (" + pick(l.generator, "", "", "!") + l.test(s) + ") " + l.trifle())
}

func (l *guardedLoop) loop() *node {
	g, s, i := l.generator, l.subject(), l.name("i")
	limit := pick(g, "ints.length", "12 + (tick & 3)", "20", "9", "(clock & 15)", "(skew == 2 ? 0 : 11)")
	if len(l.indexes) > 0 {
		limit = pick(g, "3", "2 + (tick & 3)", "(clock & 3)")
	}
	open, end, first := "for (int $ = 0; $ < LIMIT; $++) {", "}", block()
	outer := l.indexes
	l.indexes = append(l.indexes, i)
	switch n := g.random.IntN(14); {
	case n < 3 && len(outer) == 0:
		open = "for (int $ : " + pick(g, "ints", "final_ints", "chars") + ") {"
	case n == 3:
		open = "for (int $ = LIMIT; $ > 0; $--) {"
	case n == 4:
		open, end = "int $ = 0;\ndo {", "} while (++$ < LIMIT);"
	case n == 5:
		open, first = "for (int $ = 0; $ < LIMIT && "+l.test(s)+"; $++) {", block(stmt(l.use(s)))
	case n == 6: // only the number of trips protects the use
		open = "for (int $ = 0, end$ = " + pick(g, s.tests...) + " ? LIMIT : 0; $ < end$; $++) {"
		first = block(stmt(l.use(s)))
	}
	body := l.block(2)
	l.indexes = outer
	header := strings.NewReplacer("$", i, "LIMIT", limit)
	return scopedStmt(header.Replace(open+"\n##"+end), first, body)
}

func (l *guardedLoop) block(depth int) *node {
	b := block()
	for range pick(l.generator, 1, 1, 1, 2, 2, 3) {
		b.kids = append(b.kids, l.statement(depth))
	}
	return b
}

func (l *guardedLoop) statement(depth int) *node {
	g, s := l.generator, l.subject()
	switch n := g.random.IntN(100); {
	case n < 8:
		return stmt(fmt.Sprintf("%s += %s ? %s : %s;", l.total, l.test(s), l.read(s), l.index()))
	case n < 16 && len(l.indexes) > 0:
		leave := pick(g, "continue;", "continue;", "break;", "return "+l.total+";")
		return stmt(fmt.Sprintf("if (!%s) %s\n%s", l.test(s), leave, l.use(s)))
	case n < 22 && s.class != "":
		return l.pattern(s)
	case n < 26: // the check that Java requires is the test
		return stmt(fmt.Sprintf("try {\n%s\n} catch (RuntimeException %s) {\n%s\n}", l.use(s), g.name("e"), l.trifle()))
	case n < 33 && len(l.indexes) > 0:
		when := pick(g, "("+l.index()+" & 7) == 5", "skew > 3", l.total+" == 7")
		return stmt("if (" + when + ") {\n" + pick(g, s.changes...) + "\n}")
	case n < 41 && len(l.indexes) == 1 && depth > 0:
		return l.loop()
	case n < 50 && depth > 0:
		text := "if (" + l.test(s) + ") {\n" + pick(g, "", l.use(s)) + "\n#} else {\n#}"
		return scopedStmt(text, l.block(depth-1), l.block(0))
	case n < 53:
		return stmt("if (" + l.index() + " == 3) mix(farLitter());")
	case n < 56:
		return g.simpleStatement()
	case n < 62 && len(s.always) > 0:
		return stmt(strings.NewReplacer("$", l.index(), "@", l.total).Replace(pick(g, s.always...)))
	case n < 80:
		return stmt("if (" + l.test(s) + ") " + l.use(s) + "\nelse " + l.trifle())
	}
	return stmt("if (" + l.test(s) + ") " + l.use(s))
}

// pattern tests a subject and names it in one step.
func (l *guardedLoop) pattern(s subject) *node {
	bound := l.name("s")
	use := strings.ReplaceAll(l.use(s), s.cast(), bound)
	if l.chance(75) { // linking a switch on patterns is slow
		return stmt(fmt.Sprintf("if ((Object) %s instanceof %s %s) %s", s.name, s.class, bound, use))
	}
	when := pick(l.generator, "", " when (s_int & 3) != 1")
	const text = "switch ((Object) %s) {\ncase %s %s%s -> {\n%s\n}\ncase null -> {\n%s\n}\ndefault -> {\n%s\n}\n}"
	return stmt(fmt.Sprintf(text, s.name, s.class, bound, when, use, l.trifle(), l.trifle()))
}
