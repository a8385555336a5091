package fuzz

import (
	"strconv"
	"strings"
)

// weak generates a program whose references and finalizable objects are made in a hot method and seldom leave it.
func (g *generator) weak() *node {
	g.enterStep(stepBudget)
	var watches []watch
	var starts, ends string
	for i := range pick(g, 1, 1, 2, 3) {
		w := g.watch(i)
		watches = append(watches, w)
		starts, ends = starts+w.start+"\n", ends+w.end+"\n"
	}
	body := block()
	for range pick(g, 1, 1, 2) {
		for _, w := range watches {
			if g.chance(60) {
				body.kids = append(body.kids, stmt(w.drop))
			}
		}
		body.kids = append(body.kids, g.watchStatement(watches, 2), g.collection(), g.watchStatement(watches, 1))
		for _, w := range watches {
			body.kids = append(body.kids, stmt(pick(g, w.looks...)))
		}
	}
	// The starts and the ends are part of the text, since no edit may remove them.
	text := starts + pick(g, "#"+ends, "try {\n#} finally {\n"+ends+"}\n") + "return x;"
	return g.class("WeakFrame", 50, arrayLength, stepMethod(scopedStmt(text, body)))
}

// A watch is an object and a way to see whether it has died.
//
// Between the object's drop and the next collection either answer is right. So the program notes when it was dropped,
// and looks count only before that or after the collection. They stay right in any order, and with any left out.
type watch struct {
	start, end string   // the object is held from the one to the other, unless it is dropped
	drop       string   // lets go of it
	looks      []string // mix what can be known
	actions    []string // change the reference, or let it out
}

// watch makes the nth watch of a program. In its texts @ is a prefix for names.
func (g *generator) watch(n int) watch {
	w, object := g.referenceWatch()
	if g.chance(15) {
		w, object = finalizerWatch()
	}
	// The holder is a local, a field or an element of a local's object, or part of the shared heap.
	declaration, holder := "Object @h;", "@h"
	switch g.random.IntN(6) {
	case 0:
		declaration, holder = "Object[] @h = new Object[2];", "@h[1]"
	case 1:
		declaration, holder = "Holder @h = new Holder();", "@h.object"
	case 2, 3:
		declaration, holder = "Object[] @h = holders;", "@h["+strconv.Itoa(n)+"]"
	}
	w.start = declaration + "\nint @dropped = HELD;\n" + strings.Replace(w.start, "HOLD", holder+" = "+object+";", 1)
	w.end = "Reference.reachabilityFence(@h);"
	w.drop = w.end + "\n" + holder + " = null;\n@dropped = Math.min(@dropped, collections);"

	names := []string{"OBJECT", holder, "ALIVE", "@dropped == HELD", "GONE", "collections > @dropped"}
	prefix := g.name("w")
	fill := func(texts ...string) []string { return fillIn(fillIn(texts, names...), "@", prefix) }
	parts := fill(w.start, w.end, w.drop)
	return watch{parts[0], parts[1], parts[2], fill(w.looks...), fill(w.actions...)}
}

// referenceWatch returns the parts of a watch that depend on its reference, and an expression that makes the object.
// HOLD makes the object and OBJECT reads it. ALIVE says that it is held, and GONE that a collection has
// followed its drop.
func (g *generator) referenceWatch() (w watch, object string) {
	class := pick(g, "WeakReference<>", "WeakReference<>", "Tagged", "PhantomReference<>", "SoftReference<>")
	known, queued := "(ALIVE | GONE)", class == "PhantomReference<>" || g.chance(40)
	if class == "SoftReference<>" {
		known, queued = "(ALIVE)", false // a collection may leave it as it is
	}
	queue := "null"
	if queued {
		queue = "new ReferenceQueue<>()"
	}
	w.start = "HOLD\nReferenceQueue<Object> @q = " + queue + ";\n" +
		"var @r = new " + class + "(OBJECT, @q);\nboolean @awaited = true;"
	w.looks = []string{
		"mix(@r.refersTo(null) & " + known + ");",
		"mix(@r.refersTo(OBJECT) & " + known + ");",
		"mix(@r.get() != null & " + known + ");",
		"if (" + known + " && @r.get() == OBJECT) mix(tick);",
	}
	w.actions = []string{
		"if (skew == 2) {\n@r.clear();\n@awaited = false;\n}",
		"if (skew > 4) published = @r;",
		"Reference.reachabilityFence(@r);",
	}
	if class == "Tagged" {
		w.actions = append(w.actions, "mix(@r.tag++);")
	}
	if queued {
		arrival := "if (@awaited & GONE) {\n@awaited = false;\nmix(@r.refersTo(null) && farNext(@q) == @r);\n}"
		w.looks = append(w.looks, arrival, arrival, arrival, "if (ALIVE) mix(@q.poll() == null);")
		w.actions = append(w.actions,
			"if (ALIVE & (tick & 7) == 1) {\n@awaited = false;\nmix(@r.enqueue());\nmix(@q.poll() == @r);\n}")
	}
	return w, pick(g, "new Object()", "new Node(x, root)", "new int[3]", "new long[40 + tick]",
		"new StringBuilder()", "adder(x)", "root.copy()")
}

// finalizerWatch is referenceWatch for an object that has a finalizer.
func finalizerWatch() (w watch, object string) {
	w.start = "Will @will = new Will();\nHOLD"
	w.looks = []string{"if (ALIVE) mix(@will.getCount());\nif (GONE) mix(@will.farRead());"}
	w.actions = []string{"if (ALIVE) mix(OBJECT instanceof Mortal);"}
	return w, "new Mortal(@will, x)"
}

// collection collects in a few calls. The compiler may or may not see which.
func (g *generator) collection() *node {
	return stmt(pick(g, "farCollect();", "farCollect();", "if (due()) farCollect();"))
}

func (g *generator) watchStatement(watches []watch, depth int) *node {
	w := pick(g, watches...)
	body := func() *node { return block(g.watchStatement(watches, depth-1), g.watchStatement(watches, depth-1)) }
	switch n := g.random.IntN(100); {
	case n < 15 && depth > 0:
		return stmt("if (#) {\n#}", g.condition(1), body())
	case n < 30 && depth > 0:
		const loop = "for (int $ = 0; $ < 2 + (tick & 3); $++) {\n#}"
		return scopedStmt(strings.ReplaceAll(loop, "$", g.name("i")), body())
	case n < 35 && depth > 0:
		return stmt("synchronized (root) {\n#}", body())
	case n < 45:
		return stmt(w.drop)
	case n < 55:
		return g.collection()
	case n < 72:
		return stmt(pick(g, w.actions...))
	case n < 80:
		return g.simpleStatement()
	}
	return stmt(pick(g, w.looks...))
}
