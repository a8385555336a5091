package fuzz

import (
	"fmt"
	"strconv"
	"strings"
)

func (g *generator) block(length, depth int) *node {
	b := block()
	for range 1 + g.random.IntN(length) {
		b.kids = append(b.kids, g.statement(depth))
	}
	return b
}

// statement never ends abruptly on all paths, so what follows it is reachable whatever is removed.
func (g *generator) statement(depth int) *node {
	if depth <= 0 || !g.affords(8) {
		return g.simpleStatement()
	}
	depth--
	switch n := g.random.IntN(100); {
	case n < 10:
		return stmt("if (#) {\n#}", g.condition(2), g.block(3, depth))
	case n < 16:
		return stmt("if (#) {\n#} else {\n#}", g.condition(2), g.block(2, depth), g.block(2, depth))
	case n < 34 && g.affords(100):
		return g.loop(depth)
	case n < 38 && g.affords(300):
		g.spend(8 * arrayLength)
		return g.arrayLoop(g.numericType(), false)
	case n < 50:
		return g.try(depth)
	case n < 54:
		return stmt("synchronized (#) {\n#}", g.expression(tNode, 1), g.block(3, depth))
	case n < 56:
		return g.twoLocks()
	case n < 59:
		return g.switchStatement(depth)
	case n < 64:
		return g.temporaryObject(depth)
	case n < 70:
		return g.neighbours()
	case n < 78:
		return g.temporaryObjects(depth)
	case n < 81 && g.affords(100):
		return g.search()
	case n < 82:
		text := "switch ((Object) #) {\ncase null -> {\n#}\n" +
			"case Sub " + g.name("s") + " when (tick & 1) == 0 -> {\n#}\n" +
			"case Node " + g.name("s") + " -> {\n#}\n" +
			"default -> {\n#}\n}"
		return stmt(text,
			g.expression(tObject, 2), g.block(1, 0), g.block(1, 0), g.block(1, 0), g.block(1, 0))
	case n < 84 && g.affords(200):
		return g.bareLoop()
	case n < 86 && g.affords(guardedCost):
		g.spend(guardedCost)
		return g.guardedLoops()
	}
	return g.simpleStatement()
}

func (g *generator) simpleStatement() *node {
	t := g.numericType()
	operator := pick(g, "=", "=", "+=", "+=", "-=", "*=")
	if !t.isFloat() && g.chance(25) {
		operator = pick(g, "^=", "|=", "&=")
	}
	switch n := g.random.IntN(100); {
	case n < 8:
		return g.jump()
	case len(g.changes) > 0 && g.chance(35):
		return g.change()
	case g.chance(g.facilities / 2):
		return g.facility(tStatement, 1)
	case n < 18:
		return stmt("mix(#);", g.expression(t, 3))
	case n < 36:
		place, kids := g.place(t, 2)
		return stmt(place+" "+operator+" #;", append(kids, g.expression(t, 3))...)
	case n < 42:
		return g.referenceStore()
	case g.hasLate && g.chance(25):
		return g.surprise()
	case n < 45:
		g.spend(8)
		from, fromIndex := g.leaf(t.array()), g.index(1)
		to, toIndex := g.leaf(t.array()), g.index(1)
		return stmt("System.arraycopy(#, #, #, #, # & 3);", from, fromIndex, to, toIndex, g.leaf(tInt))
	case n < 52:
		if call := g.call(t, 3); call != nil {
			return stmt("mix(#);", call)
		}
	case n < 54:
		return g.surprise()
	case n < 58:
		return stmt("mix(farLitter());")
	case n < 60:
		return stmt(pick(g, "s_boolean", "root.flag", "booleans[tick & 7]")+pick(g, " = #;", " ^= #;"), g.condition(1))
	case n < 68:
		t, operator = g.anyType(), "="
	}
	if v, ok := g.variable(t, true); ok {
		return stmt(v+" "+operator+" #;", g.expression(t, 3))
	}
	v, _ := g.variable(tInt, true)
	return stmt(v + pick(g, "++", "--", " += 200") + ";")
}

// surprise makes a call that breaks the speculations of the code around it.
func (g *generator) surprise() *node {
	if g.hasLate {
		const text = "mix(own.scale(#) + farUpset() + own.scale(tick) + (# ? Late.count : 0));"
		return stmt(text, g.expression(tInt, 1), g.rare())
	}
	return stmt("mix(throughHandle(#, 5) + farUpset() + throughHandle(tick, 7));", g.expression(tInt, 1))
}

// referenceStore keeps null out of the heap, where it would make most later statements throw.
func (g *generator) referenceStore() *node {
	switch g.random.IntN(4) {
	case 0:
		return stmt("nodes[#] = orRoot(#);", g.index(1), g.expression(tNode, 2))
	case 1:
		return stmt("(skew == 5 ? subs : objects)[# & 7] = #;", g.leaf(tInt), g.expression(tObject, 2))
	case 2:
		return stmt("escaped = #;", g.expression(tNode, 2))
	}
	return stmt("#.next = orRoot(#);", g.expression(tNode, 1), g.expression(tNode, 2))
}

func (g *generator) jump() *node {
	switch n := g.random.IntN(10); {
	case n < 6 && len(g.labels) > 0:
		return stmt("if (#) "+pick(g, "break ", "continue ")+pick(g, g.labels...)+";", g.condition(2))
	case n < 8:
		return stmt("if (#) return #;", g.condition(2), g.expression(g.result, 2))
	}
	return stmt("if (#) throw "+pick(g, "new Failure()", "FAILURE")+";", g.rare())
}

// loop makes a loop of a few iterations, whose counter nothing else assigns.
func (g *generator) loop(depth int) *node {
	trips := min(pick(g, 2, 3, 5, 7, 7, 17, 33), g.budget/g.repeats/12)
	i, label := g.name("i"), g.name("loop")
	typ, open, end := tInt, "", "}"
	var kids []*node
	indexes := trips < 8
	switch g.random.IntN(12) {
	case 0, 1, 2:
		open = "@: for (int $ = 0; $ < N; $++) {"
	case 3:
		open = "@: for (int $ = N; $ > 0; $--) {"
	case 4:
		open = "@: for (int $ = 1, end$ = Math.min(#, N); $ <= end$; $ += " + pick(g, "1", "2", "3") + ") {"
		kids = []*node{g.expression(tInt, 1)}
	case 5:
		open = "@: for (int $ = 0; $ < N + skew * 2; $++) {"
	case 6:
		open, indexes = pick(g,
			"@: for (int $ = Integer.MAX_VALUE - N; $ > 0; $ += "+pick(g, "1", "3")+") {",
			"@: for (int $ = Integer.MAX_VALUE - N; $ < Integer.MAX_VALUE; $++) {",
			"@: for (int $ = Integer.MIN_VALUE + N; $ < 0; $ -= 2) {",
			"@: for (int $ = -3; $ != N - 3; $++) {",
			"@: for (int $ = N + skew; $ != -3; $--) {"), false
	case 7:
		typ, indexes = tLong, false
		open = "@: for (long $ = " + pick(g, "0", "Integer.MAX_VALUE - 2", "-2") + ", end$ = $ + N; $ < end$; $++) {"
	case 8:
		typ, indexes = tByte, false
		open = "@: for (byte $ = (byte) (128 - N); $ > 0; $++) {"
	case 9:
		open, end = "int $ = 0;\n@: do {", "} while (++$ < N);"
	case 10:
		open, kids = "int $ = N;\n@: while (# && --$ > 0) {", []*node{g.condition(1)}
	default:
		open = "@: for (int $ = 1; $ < N; $ += $) {"
	}
	outer := g.scope
	g.variables = append(g.variables, variable{i, typ, false})
	if indexes {
		g.counters = append(g.counters, i)
	}
	g.labels = append(g.labels, label)
	g.repeats *= max(trips, 1)
	kids = append(kids, g.block(3, depth))
	g.scope = outer
	header := strings.NewReplacer("@", label, "$", i, " N", " "+strconv.Itoa(trips))
	return scopedStmt(header.Replace(open+"\n#"+end), kids...)
}

func (g *generator) try(depth int) *node {
	s := stmt("try {\n#}", g.block(3, depth))
	if g.chance(85) {
		e := g.name("e")
		caught := pick(g,
			"RuntimeException",
			"RuntimeException",
			"RuntimeException",
			"ArithmeticException",
			"IndexOutOfBoundsException",
			"NullPointerException | ClassCastException",
			"Failure",
		)
		s.text += fmt.Sprintf(" catch (%s %s) {\nmix(%[2]s);\n#}", caught, e)
		s.kids = append(s.kids, g.block(2, depth))
		if g.chance(75) {
			return s
		}
	}
	s.text += " finally {\n#}"
	s.kids = append(s.kids, g.block(2, 0))
	return s
}

func (g *generator) switchStatement(depth int) *node {
	step, first := pick(g, 1, 1, 1, 1000), pick(g, 0, 0, -2, 1<<31-1-6000)
	if g.chance(25) { // one that is large enough for a table
		v, _ := g.variable(tInt, true)
		s := stmt("switch (# % 19) {\n", g.expression(tInt, 1))
		for key := -2; key < 17; key += pick(g, 1, 1, 1, 2) {
			s.text += fmt.Sprintf("case %d: %s += %d;%s\n", key, v, 3*key, pick(g, " break;", " break;", ""))
		}
		s.text += "}"
		return s
	}
	s := stmt(fmt.Sprintf("switch (((# + phase) & 7) * %d + %d) {\n", step, first), g.expression(tInt, 2))
	for i := range 1 + g.random.IntN(3) {
		s.text += fmt.Sprintf("case %d: {\n#%s}\n", first+i*step, pick(g, "break;\n", "break;\n", ""))
		s.kids = append(s.kids, g.block(1, depth-1))
	}
	s.text += "default: {\n#}\n}"
	s.kids = append(s.kids, g.block(1, 0))
	return s
}

// twoLocks releases a lock and at once takes one, which may be the same.
func (g *generator) twoLocks() *node {
	second := pick(g, "@a", "@b")
	action := pick(g, "mix(Thread.holdsLock(@b));", "mix(Thread.holdsLock(@a));", "if (@a == @b) @a.notify();")
	text := "Node @a = #, @b = #;\nmix(@a.f_int + @b.f_int);\nsynchronized (@a) {\n@a.f_int++;\n}\n" +
		"synchronized (" + second + ") {\n#" +
		action + "\n}"
	text = strings.ReplaceAll(text, "@", g.name("n"))
	return scopedStmt(text, g.expression(tNode, 1), expr(tNode, "nodes[tick & 7]"), g.block(1, 0))
}

// neighbours reads and writes close together: adjacent elements near an array's ends, and objects that may be the same.
func (g *generator) neighbours() *node {
	t := g.numericType()
	text, owner := "Node @a = #, @b = #;\n", tNode
	places := []string{"@a.f_" + string(t), "@b.f_" + string(t)}
	if g.chance(60) {
		owner = t.array()
		index := pick(g, "@a.length - 3 + skew", "1 - skew", "1 + (tick & 3)")
		text = string(owner) + " @a = #, @b = #;\nint @i = " + index + ";\n"
		places = []string{"@a[@i - 1]", "@a[@i]", "@a[@i + 1]", "@a[@i + 2]", "@b[1]", "@b[@i & 7]"}
	}
	name, accesses := g.name("n"), block()
	for range 4 + g.random.IntN(3) {
		place := strings.ReplaceAll(pick(g, places...), "@", name)
		accesses.kids = append(accesses.kids, pick(g, stmt("mix("+place+");"), stmt(place+" += #;", g.leaf(t))))
	}
	return scopedStmt(strings.ReplaceAll(text, "@", name)+"#", g.expression(owner, 1), g.expression(owner, 1), accesses)
}

// temporaryObject allocates an object that escapes seldom or never, and may hold its lock across traps.
func (g *generator) temporaryObject(depth int) *node {
	v := g.name("t")
	kids := []*node{g.expression(tInt, 2), g.expression(tNode, 1)}
	outer := g.scope
	for range 3 {
		g.variables = append(g.variables, variable{v, tNode, false})
		t := g.numericType()
		g.variables = append(g.variables, variable{v + ".f_" + string(t), t, true})
	}
	kids = append(kids, g.block(3, depth), g.rare())
	g.scope = outer
	text := "Node $ = new " + pick(g, "Node", "Sub") + "(#, #);\n" +
		pick(g, "", "synchronized ($) ") + "{\n#if (#) escaped = $;\n}\n" +
		"mix($.f_int + $.f_long + $.f_byte);"
	return scopedStmt(strings.ReplaceAll(text, "$", v), kids...)
}

// temporaryObjects keeps new objects, boxes or small arrays in two variables that later statements may swap and
// replace.
func (g *generator) temporaryObjects(depth int) *node {
	a, b := g.name("t"), g.name("t")
	t := tNode
	fresh := "new " + pick(g, "Node", "Sub") + "(#, " + pick(g, "null", "root") + ")"
	field := pick(g, ".f_int", ".f_int", ".next.f_int")
	switch g.random.IntN(6) {
	case 0:
		t, fresh, field = "int[]", "new int[] {#, 2, 3}", pick(g, "[0]", "[1]", "[2 + skew / 7]", "[tick & 1]")
	case 2:
		t, fresh, field = "Pair", "new Pair(#, tick)", ".first()"
	case 1:
		t, fresh, field = "Integer", "Integer.valueOf(#)", ".intValue()"
	}
	names := strings.NewReplacer("$", a, "@", b, "NEW", fresh)
	text := names.Replace(string(t) + " $ = NEW, @ = NEW;\n#mix($" + field + " - @" + field + ");")
	whole := scopedStmt(text, g.expression(tInt, 1), g.leaf(tInt))
	outer := g.scope
	for _, v := range []string{a, b, a, b} {
		g.variables = append(g.variables, variable{v + field, tInt, !strings.HasSuffix(field, ")")})
	}
	g.changes = []string{
		"$ = @;", "@ = NEW;", "$ = NEW;", "objects[tick & 7] = skew > 2 ? $ : root;",
		"mix($ == @ && yes);", "if (skew > 0) mix($);",
	}
	if t == tNode {
		g.changes = append(g.changes, "$.next = @;", "@ = $.next;", "$ = root;")
	}
	for i, change := range g.changes {
		g.changes[i] = names.Replace(change)
	}
	whole.kids = append(whole.kids, block(g.statement(depth), g.change(), g.statement(depth), g.change()))
	g.scope = outer
	return whole
}

// change replaces, links or lets out one of the temporary objects.
func (g *generator) change() *node {
	s := stmt(pick(g, g.changes...))
	if strings.Contains(s.text, "#") {
		s.kids = append(s.kids, g.leaf(tInt))
	}
	if g.chance(50) {
		return stmt("if (#) {\n#}", g.condition(1), block(s))
	}
	return s
}

// bareLoop has no array to bound it, so its vector form needs a poll. Its body may be dead.
func (g *generator) bareLoop() *node {
	g.spend(200)
	t := pick(g, tInt, tInt, tLong)
	counter := pick(g, "int", "int", "long")
	first := pick(g, "0", "-tick")
	assignment := pick(g, "+=", "+=", "^=", "=")
	term := pick(g, "$", "3", "$ * $", "$ * clock >> 2", "$ % 3 == 0 ? $ : 1", "$ / 7 ^ tick")
	use := pick(g, "mix(@);", "mix(@);", "if (skew == 2) mix(@);")
	header := "for (" + counter + " $ = " + first + ", end$ = 40 + (clock & 15); $ < end$; $++)"
	text := "{\nT @ = #;\n" + header + " @ " + assignment + " (T) (" + term + ");\n" + use + "\n}"
	return scopedStmt(strings.NewReplacer("T", string(t), "@", g.name("r"), "$", g.name("i")).Replace(text), g.leaf(t))
}

// search walks down a tree or halves a range, or runs a machine whose next state is known in each arm of its switch.
func (g *generator) search() *node {
	g.spend(100)
	text := pick(g,
		"int $ = 0, @ = ints.length - 1 + skew;\nwhile ($ <= @) {\nint m$ = $ + @ >>> 1;\n"+
			"if (ints[m$] < key$) $ = m$ + 1;\nelse if (ints[m$] > key$) @ = m$ - 1;\nelse break;\n}\nmix($ - 3 * @);",
		"int $ = 1;\nwhile ($ < ints.length) $ = key$ < ints[$] ? 2 * $ : 2 * $ + 1;\nmix($);",
		"Node @ = nodes[tick & 7];\nfor (int $ = 0; $ < 6 && @ != null; $++) {\nif (@.f_int == key$) break;\n"+
			"@ = (key$ + $ & 1) < (@.f_int & 3) ? @.next : skew == 3 ? null : nodes[$];\n}\nmix(@);",
		"int @ = key$ & 3;\nfor (int $ = 0; $ < 9; $++) {\nswitch (@) {\ncase 0 -> @ = ints[$] > 0 ? 1 : 2;\n"+
			"case 1 -> @ = 3 + skew;\ncase 2 -> @ = 0;\ndefault -> @ = $ & 3;\n}\nif (@ == 3) mix($);\n}\nmix(@);")
	names := strings.NewReplacer("@", g.name("r"), "$", g.name("i"))
	key := pick(g, g.expression(tInt, 1), expr(tInt, "other_ints[tick & 31]"))
	return scopedStmt(names.Replace("int key$ = #;\n"+text), key)
}
