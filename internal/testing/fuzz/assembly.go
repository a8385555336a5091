package fuzz

import (
	"fmt"
	"strconv"
	"strings"
)

// The generated method takes the number of the call, a long and a double, and keeps those in locals 0, 1 and 3.
const (
	fuelLocal    = 5
	arrayLocal   = 6
	returnLocal  = 7 // of a subroutine
	scratchLocal = 8 // and the three after it: they hold values of every kind by turns
	asmLocals    = 12
	asmStack     = 40
)

// A kind is the first letter of the opcodes for a type.
type kind byte

func (g *generator) kind() kind { return pick[kind](g, 'i', 'i', 'l', 'f', 'd') }

func (k kind) op(name string) string { return string(k) + name }
func (k kind) wide() bool            { return k == 'l' || k == 'd' }

// to converts the top of the stack.
func (k kind) to(other kind) string {
	if k == other {
		return ""
	}
	return string(k) + "2" + string(other) + "\n"
}

// assembly generates a program whose loops are irreducible, keep operands on the stack,
// reuse locals for other types, call subroutines, and catch exceptions anywhere.
func (g *generator) assembly() *node { return listing(asmStack, asmLocals, g.tangle()) }

// listing returns the program whose step calls a static method with the given body.
func listing(stack, locals int, body *node) *node {
	const start = `method <clinit> ()V 2 0
new PROGRAM
dup
invokespecial PROGRAM <init> ()V
putstatic Frame program LFrame;
return
method <init> ()V 4 1
aload_0
bipush 50
bipush 8
iconst_0
invokespecial Frame <init> (III)V
return
method step (IJD)J 5 6
getstatic Frame clock I
getstatic Frame sum J
dload 4
invokestatic PROGRAM tangle (IJD)J
lreturn
method tangle (IJD)J %d %d
#`
	return stmt(fmt.Sprintf(start, stack, locals), body)
}

// tangle makes a method body whose blocks may all jump to each other. Each block burns fuel,
// and starts and ends with the same kinds on the stack.
func (g *generator) tangle() *node {
	var stack []kind
	var fill, drain string
	for range g.random.IntN(4) {
		k := g.kind()
		stack = append(stack, k)
		fill += g.push(k, 0)
		drain = fold(k) + drain
	}
	blocks := 2 + g.random.IntN(4)
	label := func() string { return "b" + strconv.Itoa(g.random.IntN(blocks)) }
	fuel := pick(g, 5, 10, 30)
	const prologue = "bipush %d\nistore %d\nbipush 8\nnewarray 10\nastore %d\n%s"
	body := stmt(fmt.Sprintf(prologue, fuel, fuelLocal, arrayLocal, fill))
	add := func(text string, length int, step func() string) {
		steps := block()
		for range g.random.IntN(length) {
			steps.kids = append(steps.kids, stmt(step()))
		}
		body.text, body.kids = body.text+text, append(body.kids, steps)
	}
	for i := range blocks {
		b := strconv.Itoa(i)
		header := fmt.Sprintf("b%s:\niinc %d -1\niload %[2]d\nifle done\nfrom%[1]s:\nnop\n#to%[1]s:\n", b, fuelLocal)
		add(header, 4, func() string {
			if g.chance(12) {
				return "jsr subroutine"
			}
			return g.step(stack)
		})
		add("#", 3, func() string {
			switch g.random.IntN(4) {
			case 0:
				return "iload 0\nsipush " + strconv.Itoa(70+g.random.IntN(150)) + "\nif_icmpgt " + label()
			case 1:
				k := pick[kind](g, 'l', 'f', 'd')
				compare := k.op(pick(g, "cmpl", "cmpg"))
				if k == 'l' {
					compare = "lcmp"
				}
				return g.push(k, 1) + g.push(k, 1) + compare + "\n" + pick(g, "iflt ", "ifge ", "ifeq ", "ifgt ") + label()
			}
			return g.push('i', 2) + "iconst_3\niand\n" + pick(g, "ifeq ", "ifne ") + label()
		})
		body.text += "goto " + label() + "\n"
		handler := fmt.Sprintf("catch from%s to%[1]s\n%s\n#%sgoto %s\n", b, pick(g, "pop", "astore 9"), fill, label())
		add(handler, 3, func() string { return g.safeStep() })
	}
	body.text += "done:\n" + drain + "dload 3\n" + fold('d') +
		"aload 6\niconst_3\niaload\n" + fold('i') + "lload 1\nlreturn\n"
	add(fmt.Sprintf("subroutine:\nastore %d\n#ret %[1]d\n", returnLocal), 3, func() string { return g.safeStep() })
	return body
}

// fold pops a value into local 1.
func fold(k kind) string { return k.to('l') + "lload 1\nbipush 33\ni2l\nlmul\nladd\nlstore 1\n" }

// push pushes a value without throwing.
func (g *generator) push(k kind, depth int) string {
	if depth > 0 && g.chance(70) {
		operator := pick(g, "add", "sub", "mul")
		if (k == 'i' || k == 'l') && g.chance(40) {
			operator = pick(g, "xor", "and", "or")
		}
		return g.push(k, depth-1) + g.push(k, depth-1) + k.op(operator) + "\n"
	}
	switch g.random.IntN(6) {
	case 0:
		return "iload 0\n" + kind('i').to(k)
	case 1:
		return "lload 1\nbipush 20\nlshr\nl2i\ni2s\n" + kind('i').to(k)
	case 2:
		return "lload 1\n" + kind('l').to(k)
	case 3:
		return "dload 3\n" + kind('d').to(k)
	case 4:
		return "iload 5\n" + kind('i').to(k)
	}
	return "sipush " + strconv.Itoa(g.random.IntN(20)-5) + "\n" + kind('i').to(k)
}

// safeStep leaves the stack alone and never throws.
func (g *generator) safeStep() string {
	k := g.kind()
	switch g.random.IntN(6) {
	case 3:
		return g.narrowStore()
	case 0:
		return g.push('i', 1) + "i2d\ndstore 3"
	case 1:
		scratch := " " + strconv.Itoa(scratchLocal+g.random.IntN(3)) + "\n"
		return g.push(k, 1) + k.op("store") + scratch + g.push(k, 1) + k.op("load") + scratch + k.op("sub\n") + fold(k)
	case 2:
		return "bipush 8\nnewarray 10\ndup\nastore " + strconv.Itoa(scratchLocal+g.random.IntN(4)) + "\nastore 6"
	}
	return g.push(k, 2) + fold(k)
}

// narrowStore adds to a field or an element without the conversion that javac would put first, perhaps in a loop.
func (g *generator) narrowStore() string {
	t := pick(g, tBoolean, tByte, tChar, tShort)
	descriptor := map[javaType]string{tBoolean: "Z", tByte: "B", tChar: "C", tShort: "S"}[t]
	field := fmt.Sprintf("static Frame s_%s %s\n", t, descriptor)
	place, load, store := "", "get"+field, "put"+field
	if g.chance(40) {
		element := string(t[:1])
		place = fmt.Sprintf("getstatic Frame %s [%s\niconst_1\n", arrayName(t), descriptor)
		load, store = element+"aload\n", element+"astore\n"
	}
	text := place + load + fold('i') + place + place + load + g.push('i', 1) + "iadd\n" + store
	if label := g.name("again"); g.chance(50) {
		const loop = "iconst_0\nistore %d\n%s:\n%siinc %[1]d 1\niload %[1]d\nbipush 12\nif_icmplt %[2]s\n"
		text = fmt.Sprintf(loop, scratchLocal, label, text)
	}
	return text + place + load + fold('i')
}

// step may throw, and may change the values that the block keeps on the stack.
func (g *generator) step(stack []kind) string {
	switch n := g.random.IntN(10); {
	case n == 0:
		dividend := g.push('i', 1)
		divisor := "iload 0\nsipush 130\nisub\n" + g.push('i', 0) + "iand\n"
		return dividend + divisor + pick(g, "idiv\n", "irem\n") + fold('i')
	case n == 1:
		index := g.push('i', 1) + "bipush 7\niand\niload 0\nbipush 7\nishr\niadd\n"
		return "aload 6\n" + index + "dup2\niaload\n" + g.push('i', 1) + "iadd\niastore"
	case n < 5 && len(stack) > 0:
		top := stack[len(stack)-1]
		return g.push(top, 1) + top.op(pick(g, "add", "sub"))
	case n < 8 && len(stack) > 0:
		// Tuck a new value under the top one, and drop the two above it: the stack's top is replaced.
		top := stack[len(stack)-1]
		if top.wide() {
			return g.push(top, 1) + "dup2_x2\npop2\n" + fold(top)
		}
		return g.push(top, 1) + pick(g, "dup_x1\npop\n", "swap\n") + fold(top)
	case n < 9 && len(stack) > 0:
		// Copy a value of the other size under the top one, and bring it back up.
		top := stack[len(stack)-1]
		if top.wide() {
			return g.push('i', 1) + "dup_x2\npop\ndup2_x1\npop2\n" + fold('i')
		}
		return g.push('l', 1) + "dup2_x1\npop2\ndup_x2\npop\n" + fold('l')
	}
	return strings.TrimSuffix(g.safeStep(), "\n")
}
