package fuzz

import (
	"fmt"
	"strings"
)

// A heapUser writes code that allocates objects and lets them out on some paths only. See HeapFrame.java.
//
// The nearest handler of every allocation calls relieve, so one that calls stray never runs. Nothing else allocates,
// so there are no strings and no exceptions. No edit takes an allocation out of its handler.
type heapUser struct {
	*generator
	floods  bool // it keeps no object but the last
	helpers []*node
	index   string // of the enclosing loop along the marks, if there is one
}

// fullHeap generates a program that goes on until the heap is full, or that makes very much garbage in one call.
func (g *generator) fullHeap() *node {
	u := &heapUser{generator: g, floods: g.chance(25)}
	var members []*node
	body := block()
	if u.floods {
		members = append(members, stmt(fmt.Sprintf("int flood() { return %d; }", pick(g, 70_000, 1_200_000))))
		body.kids = append(body.kids, u.handled(block(u.loop(u.allocation))))
	} else {
		for range pick(g, 1, 1, 2) {
			body.kids = append(body.kids, u.statement())
		}
	}
	members = append(members, u.helpers...)
	return g.class("HeapFrame", 50, arrayLength, append(members, stepMethod(stmt("#return y;", body)))...)
}

// statement allocates, with a handler near or far.
func (u *heapUser) statement() *node {
	switch n := u.random.IntN(10); {
	case n < 2 && u.index == "":
		return u.loop(u.statement)
	case n < 4 && u.index == "":
		return u.handled(block(u.loop(u.allocation)))
	case n < 6:
		return u.lateEscape()
	case n < 8 && u.index == "":
		name := u.name(pick(u.generator, "m", "m", "far"))
		body := block(u.wrapped(u.allocation()))
		u.helpers = append(u.helpers, declaration(name, "static long "+name+"(int x, long y) {\n#return y;\n}", body))
		return u.handled(block(stmt("y = " + name + "(x, y);")))
	}
	return u.handled(block(u.wrapped(u.allocation())))
}

func (u *heapUser) handled(body *node) *node {
	caught := pick(u.generator, "OutOfMemoryError", "OutOfMemoryError", "Throwable")
	return scopedStmt("try {\n#} catch ("+caught+" "+u.name("e")+") {\nrelieve();\n}", body)
}

// wrapped may give an error a lock to release or a finally block to run, on its way to the handler.
func (u *heapUser) wrapped(s *node) *node {
	text := pick(u.generator, "{\n#}", "{\n#}", "synchronized (root) {\n#}",
		"depth++;\ntry {\n#} finally {\ndepth--;\n}")
	return stmt(text, block(s))
}

func (u *heapUser) loop(body func() *node) *node {
	u.index = u.name("i")
	header := pick(u.generator, "for (int $ = 0; $ < a$.length; $++) {", "for (int $ = 0; $ < a$.length; $++) {",
		"for (int $ = a$.length - 1; $ >= 0; $--) {", "for (int $ = 0; $ != a$.length; $++) {",
		"for (long l$ = 0; l$ < a$.length; l$++) {\nint $ = (int) l$;")
	loop := scopedStmt(strings.ReplaceAll("byte[] a$ = marks;\n"+header+"\n#}", "$", u.index), block(body()))
	u.index = ""
	return loop
}

// A cargo is a new object. In its texts % is its variable.
type cargo struct {
	class, make, read string
	links             bool // it refers to the hoard
}

func (u *heapUser) cargo() cargo {
	g, link := u.generator, "hoard"
	if u.floods {
		link = "null"
	}
	length := pick(g, 2, 4, 16, 32, 32)
	row := cargo{"long[]", fmt.Sprintf("%% = new long[%d];\n%%[0] = y;\n%%[%d] = ~y;", length, length-1), "%[0]", false}
	if u.floods && g.chance(50) {
		return row // the most bytes for each trip
	}
	return pick(g, row,
		cargo{"Cargo", "% = new Cargo(" + link + ", y);", "%.check", true},
		cargo{"Cargo", "% = new Cargo(new Cargo(" + link + ", x), y);", "((Cargo) %.link).value", true},
		cargo{"Cargo", "% = new Cargo(" + link + ", y).copy();", "%.value", true},
		cargo{"Object[]", "% = new Object[] {" + link + ", new long[] {y, x, ~y}};", "((long[]) %[1])[1]", true},
		cargo{"Long", "% = Long.valueOf(x + 1000L);", "%.longValue()", false},
		cargo{"long[]", "% = new long[2 + (x & 3)];\n%[0] = -1;", "%.length", false})
}

// allocation makes an object and uses it. It needs a handler.
func (u *heapUser) allocation() *node {
	c, name := u.cargo(), u.name("t")
	text := strings.ReplaceAll(c.class+" %;\n"+c.make+"\n#", "%", name)
	return scopedStmt(text, u.uses(c, name))
}

// lateEscape lets an object out only after the handler of its allocation has ended.
func (u *heapUser) lateEscape() *node {
	c, name, label := u.cargo(), u.name("t"), u.name("made")
	text := fmt.Sprintf("%s: {\n%s %%;\ntry {\n%s\n} catch (OutOfMemoryError %s) {\nrelieve();\nbreak %[1]s;\n}\n#}",
		label, c.class, c.make, u.name("e"))
	return scopedStmt(strings.ReplaceAll(text, "%", name), u.uses(c, name))
}

// uses reads an object and lets it out. It needs no handler.
func (u *heapUser) uses(c cargo, name string) *node {
	g, uses := u.generator, block()
	read := "y += " + strings.ReplaceAll(c.read, "%", name) + " & 7;"
	for range pick(g, 0, 1, 1, 2) {
		uses.kids = append(uses.kids, stmt(pick(g, read, read, "s_int++;", "mix(x);", "y ^= farSame(x);")))
	}
	if !u.floods && g.chance(25) { // the object is live, and perhaps not yet made, when the heap is full
		uses.kids = append(uses.kids, u.handled(block(u.allocation())))
	}
	uses.kids = append(uses.kids, u.escape(c, name))
	if g.chance(30) {
		uses.kids = append(uses.kids, stmt(read))
	}
	if g.chance(25) {
		return block(stmt("try {\n#} catch (OutOfMemoryError "+g.name("e")+") {\nstray();\n}", uses))
	}
	return uses
}

func (u *heapUser) escape(c cargo, name string) *node {
	g := u.generator
	place := "shelf[shelved++ & shelf.length - 1]"
	if u.floods {
		place = "last"
	} else if c.links {
		place = "hoard"
	}
	when := pick(g, "(x & 3) == 0", "(x & 7) == 1", "x % 3 == 0", "(x & 1) == 0", "(x & 3) != 0", "yes", "isSqueezed()")
	if u.index != "" {
		when = "a" + u.index + "[" + u.index + "] != 0"
	}
	store := place + " = " + name + ";"
	if c.class != "Long" && g.chance(10) {
		return stmt("synchronized (" + name + ") {\nif (" + when + ") " + store + "\n}")
	}
	return stmt("if (" + when + ") " + store)
}
