package fuzz

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

// frame is the source around the generated methods; see node for the meaning of #.
//
//go:embed frame.java.txt
var frame string

const (
	arrayLength = 40
	// The budgets count the expressions that one call may evaluate.
	virtualBudget = 60
	methodBudget  = 2500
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
	repeats   int
}

type generator struct {
	random  *rand.Rand
	methods []method // a method calls only those before it, so nothing recurses
	names   int
	// facilities is the percentage of expressions that use the class library.
	facilities int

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
			if seen++; g.random.IntN(seen) == 0 {
				name = v.name
			}
		}
	}
	return name, seen > 0
}

// source generates a program in Java.
func (g *generator) source() *node {
	program := stmt(frame)
	g.facilities, g.inVirtual = pick(g, 0, 5, 20), true
	for range strings.Count(frame, "apply(int x) {\n#") {
		g.enter(tInt, virtualBudget, variable{"x", tInt, true})
		program.kids = append(program.kids, g.body(1, 2, 1))
	}
	g.inVirtual = false

	methods := &node{typ: tBlock}
	count := 3 + g.random.IntN(5)
	for i := range count {
		if i < count/2 {
			methods.kids = append(methods.kids, g.method(g.anyType(), 50, 1))
		} else {
			methods.kids = append(methods.kids, g.method(g.numericType(), methodBudget, 3))
		}
	}
	calls := &node{typ: tBlock}
	for _, m := range g.methods[count/2:] {
		g.enter(m.result, 0, variable{"x", tInt, false}, variable{"tick", tInt, false}, variable{"y", tLong, false}, variable{"z", tDouble, false})
		calls.kids = append(calls.kids, stmt("try { mix(#); } catch (RuntimeException e) { mix(e); }", g.invoke(m, 2)))
	}
	program.kids = append(program.kids, methods, calls)
	return program
}

func (g *generator) enter(result javaType, budget int, params ...variable) {
	g.scope, g.result, g.budget = scope{variables: params, repeats: 1}, result, budget
}

func (g *generator) method(result javaType, budget, depth int) *node {
	m := method{name: g.name("m"), result: result}
	var params []variable
	var declared []string
	for range pick(g, 1, 2, 2, 3, 4, 12) {
		p := variable{g.name("p"), g.anyType(), true}
		params, m.params = append(params, p), append(m.params, p.typ)
		declared = append(declared, string(p.typ)+" "+p.name)
	}
	g.enter(result, budget, params...)
	body := g.body(pick(g, 1, 2, 2, 6)*depth, 2*depth, depth)
	m.cost = budget - g.budget
	g.methods = append(g.methods, m)
	modifier := pick(g, "", "", "", "", "", "synchronized ")
	return declaration(m.name, fmt.Sprintf("static %s%s %s(%s) {\n#\n}", modifier, result, m.name, strings.Join(declared, ", ")), body)
}

// body declares the locals, runs statements, and mixes some of the locals into the result.
func (g *generator) body(locals, length, depth int) *node {
	declarations, results := &node{typ: tBlock}, &node{typ: tBlock}
	for i := range locals {
		v := variable{g.name("v"), tInt, true}
		if i > 0 {
			v.typ = g.anyType()
		}
		declarations.kids = append(declarations.kids, declaration(v.name, fmt.Sprintf("%s %s = #;", v.typ, v.name), g.expression(v.typ, 1)))
		g.variables = append(g.variables, v)
		if g.chance(60) {
			results.kids = append(results.kids, stmt("mix("+v.name+");"))
		}
	}
	return stmt("###return #;", declarations, g.block(length, depth), results, g.expression(g.result, 2))
}
