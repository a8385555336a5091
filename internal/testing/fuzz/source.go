package fuzz

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	// arrayLength is the least length of the frame's arrays, in a program that is no kernel.
	arrayLength = 40
	// The budgets count the expressions that one call may evaluate.
	virtualBudget = 20
	helperBudget  = 150
	stepBudget    = 900
	guardedCost   = 400 // only step can afford it
)

type variable struct {
	name       string
	typ        javaType
	assignable bool
}

type method struct {
	name   string
	result javaType
	params []javaType
	cost   int
}

// A scope is what a statement may name, and how often it runs in one call.
type scope struct {
	variables []variable
	counters  []string // loop counters that are valid indexes
	labels    []string
	changes   []string // statements that change temporary objects
	repeats   int
}

type generator struct {
	random  *rand.Rand
	methods []method // a method calls only those before it, so nothing recurses
	names   int
	// facilities is the percentage of expressions that use the class library.
	facilities int
	fields     []variable // what every method may name
	hasLate    bool       // the program has lateClass

	scope
	result    javaType
	budget    int
	inVirtual bool // a virtual method makes no virtual call, for the same reason
}

func pick[T any](g *generator, choices ...T) T { return choices[g.random.IntN(len(choices))] }

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }
func (g *generator) spend(cost int)          { g.budget -= cost * g.repeats }
func (g *generator) affords(cost int) bool   { return g.budget >= cost*g.repeats }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) variable(t javaType, assignable bool) (name string, ok bool) {
	seen := 0
	for _, v := range g.variables {
		if v.typ == t && (v.assignable || !assignable) {
			seen++
			if g.random.IntN(seen) == 0 {
				name = v.name
			}
		}
	}
	return name, seen > 0
}

// class returns a subclass of a frame with the given members. See Frame.java for ticks and length.
func (g *generator) class(frame string, ticks, length int, members ...*node) *node {
	const format = "class PROGRAM extends %s {\nstatic { program = new PROGRAM(); }\n" +
		"PROGRAM() { super(%d, %d, %d); }\n#}"
	return stmt(fmt.Sprintf(format, frame, ticks, length, g.random.IntN(1000)), block(members...))
}

// lateClass overrides a method when compiled code may assume that nothing does.
const lateClass = `static PROGRAM own = (PROGRAM) program;
int scale(int x) { return x * 3; }
void arrive() { own = Late.make(); }
static class Late extends PROGRAM {
static int count = 5;
static PROGRAM make() { return new Late(); }
int scale(int x) { return x - count; }
}`

// earlyRun has the program compiled while its class is being initialised, and then run again.
const earlyRun = `static long early;
static { early = program.run(); }`

// brokenClass cannot be initialised.
const brokenClass = `static class Broken {
static int value = 1 / (skew - skew);
}`

// source generates a program of any statements.
func (g *generator) source() *node {
	var members []*node
	g.facilities, g.hasLate = pick(g, 0, 0, 5, 20), g.chance(15)
	if g.hasLate {
		members = append(members, declaration("own", lateClass))
	}
	if g.chance(3) {
		members = append(members, declaration("early", earlyRun))
		g.fields = append(g.fields, variable{"early", tLong, true})
	}
	if g.chance(3) {
		members = append(members, declaration("Broken", brokenClass))
		g.fields = append(g.fields, variable{"(skew == 2 ? Broken.value : tick)", tInt, false})
	}
	if g.chance(15) {
		g.inVirtual = true
		g.enter(tInt, virtualBudget, variable{"x", tInt, true})
		members = append(members, declaration("", "public int apply(int x) {\n#\n}", g.body(1, 2, 1)))
		g.inVirtual = false
	}
	for range pick(g, 0, 0, 1, 1, 2) {
		members = append(members, g.helper())
	}
	g.enterStep(stepBudget)
	step := stepMethod(g.body(pick(g, 1, 2, 3, 5, 16), pick(g, 3, 3, 5), pick(g, 2, 3, 3)))
	return g.class("Frame", 50, arrayLength, append(members, step)...)
}

func (g *generator) enterStep(budget int) {
	g.enter(
		tLong, budget, variable{"x", tInt, true}, variable{"y", tLong, true},
		variable{"z", tDouble, true}, variable{"tick", tInt, false},
	)
}

func stepMethod(body *node) *node {
	return declaration("step", "// step is what the frame calls.\nlong step(int x, long y, double z) {\n#\n}", body)
}

func (g *generator) enter(result javaType, budget int, params ...variable) {
	g.scope, g.result, g.budget = scope{variables: slices.Concat(g.fields, params), repeats: 1}, result, budget
}

// helper makes a method for later ones to call. The modes inline none whose name starts with "far".
func (g *generator) helper() *node {
	result, depth := g.anyType(), pick(g, 0, 1, 1, 2)
	m := method{name: g.name(pick(g, "m", "m", "far")), result: result}
	var params []variable
	var declared []string
	for range pick(g, 1, 2, 2, 3, 4, 12) {
		p := variable{g.name("p"), g.anyType(), true}
		params, m.params = append(params, p), append(m.params, p.typ)
		declared = append(declared, string(p.typ)+" "+p.name)
	}
	g.enter(result, helperBudget, params...)
	body := g.body(1, 2, depth)
	m.cost = helperBudget - g.budget
	g.methods = append(g.methods, m)
	modifier := pick(g, "", "", "", "", "", "synchronized ")
	text := fmt.Sprintf("static %s%s %s(%s) {\n#\n}", modifier, result, m.name, strings.Join(declared, ", "))
	return declaration(m.name, text, body)
}

// body declares the locals, runs statements, and mixes some of the locals into the result.
func (g *generator) body(locals, length, depth int) *node {
	declarations, results := block(), block()
	for i := range locals {
		v := variable{g.name("v"), tInt, true}
		if i > 0 {
			v.typ = g.anyType()
		}
		initial := g.expression(v.typ, pick(g, 0, 1))
		text := fmt.Sprintf("%s %s = #;", v.typ, v.name)
		declarations.kids = append(declarations.kids, declaration(v.name, text, initial))
		g.variables = append(g.variables, v)
		if g.chance(60) {
			results.kids = append(results.kids, stmt("mix("+v.name+");"))
		}
	}
	statements := g.block(length, depth)
	if depth > 1 {
		statements.kids = append(statements.kids, g.statement(depth))
	}
	if n := len(g.methods); n > 0 {
		call := stmt("mix(#);", g.invoke(g.methods[n-1], 2))
		statements.kids = slices.Insert(statements.kids, g.random.IntN(len(statements.kids)+1), call)
	}
	return stmt("###return #;", declarations, statements, results, g.expression(g.result, 2))
}
