package fuzz

import (
	"fmt"
	"strings"
	"testing"
)

// A monster is a method that is extreme in one way. It takes (int, long, double) like a tangle, and has about so
// many bytes.
type monster struct {
	name string
	body func(bytes int) (stack, locals int, code string)
}

// repeat writes n copies of a piece of a listing, whose lines end in commas. $ stands for the number of
// the copy, ^ for the next number, ~ for the number counted from the end, and @ for a local of its own.
func repeat(n int, piece string) string {
	var out strings.Builder
	for i := range n {
		names := strings.NewReplacer(
			"$", fmt.Sprint(i), "^", fmt.Sprint(i+1), "@", fmt.Sprint(firstFree+i), "~", fmt.Sprint(n-1-i),
			",", "\n",
		)
		names.WriteString(&out, piece+",")
	}
	return out.String()
}

func once(piece string) string { return repeat(1, piece) }

const (
	firstFree = 7
	// Local 5 is the result, and local 6 is fuel for loops.
	prologue = "iload_0\nistore 5\nbipush 20\nistore 6\n"
	epilogue = "iload 5\ni2l\nlreturn\n"
	newNode  = "new Node,dup,iload 5,aconst_null,invokespecial Node <init> (ILNode;)V"
)

// setLocals and sumLocals keep n locals alive between them, in 12 bytes for each.
func setLocals(n int) string { return repeat(n, "iload_0,istore @") }
func sumLocals(n int) string { return once("iload 5") + repeat(n, "iload @,iadd") + once("istore 5") }

func monsters() []monster {
	simple := func(name string, size int, piece string) monster {
		return monster{name, func(bytes int) (int, int, string) { return 6, firstFree, repeat(bytes/size, piece) }}
	}
	withLocals := func(name string, size int, middle func(n int) string) monster {
		return monster{name, func(bytes int) (int, int, string) {
			n := bytes / (size + 12)
			return 6, firstFree + n, setLocals(n) + middle(n) + sumLocals(n)
		}}
	}
	nest := func(n int, inner string) string {
		const tail = "iinc 6 -1,iload 6,iload_0,iconst_3,iand,if_icmple out$,goto_w head~,out$:"
		return repeat(n, "head$:,"+inner) + repeat(n, tail)
	}
	return []monster{
		simple("chain", 8, "iload 5,iconst_3,imul,iload_0,ixor,istore 5"),
		simple("branches", 14, "iload_0,sipush $,iand,ifeq skip$,iinc 5 3,skip$:,iinc 5 1"),
		simple("comparisons", 14, "iload 5,iload_0,if_icmplt skip$,iinc 5 -7,skip$:,iinc 0 -1"),
		simple("exits", 14, "iload 5,sipush $,if_icmpne skip$,lload_1,lreturn,skip$:,iinc 5 2"),
		simple("loops", 17, "iconst_0,istore 6,head$:,iinc 5 1,iinc 6 1,iload 6,iconst_3,if_icmplt head$"),
		simple("array loops", 26, "iconst_0,istore 6,head$:,getstatic Frame ints [I,iload "+
			"6,dup2,iaload,iload_0,iadd,iastore,iinc 6 1,iload 6,getstatic Frame kinds I,if_icmplt head$"),
		simple("elements", 16, "getstatic Frame ints [I,iinc 5 1,iload 5,iconst_3,iand,dup2,iaload,iload_0,iadd,iastore"),
		simple("calls", 6, "iload 5,i2l,invokestatic Frame mix (J)V"),
		simple("caught calls", 12, "from$:,invokestatic Frame farUpset ()I,to$:,goto next$,catch from$ "+
			"to$,pop,iload_0,next$:,istore 5"),
		{"nested loops", func(bytes int) (int, int, string) { return 6, firstFree, nest(bytes/20, "iinc 5 1") }},
		withLocals("nested loops with locals", 23, func(n int) string { return nest(n, "iinc @ 1") }),
		withLocals("branches with locals", 14, func(n int) string {
			return repeat(n, "iload_0,sipush $,iand,ifeq skip$,iinc @ 3,skip$:")
		}),
		withLocals("calls with locals", 4, func(n int) string { return repeat(n, "invokestatic Frame farLitter ()I,pop") }),
		withLocals("switch with locals", 15, func(n int) string {
			return once("again:,iinc 6 -1,iload 6,ifgt more,goto_w done,more:,iload_0,iload 6,imul") + "tableswitch again" +
				strings.ReplaceAll(repeat(n, " case$"), "\n", "") + "\n" + repeat(n, "case$:,iinc @ 1,goto_w again") + once("done:")
		}),
		withLocals("ladder", 26, func(n int) string { // irreducible: each block leads to both of its neighbours
			entry := "iload_0,iconst_1,iand,ifeq rung0,goto_w rung" + fmt.Sprint(n)
			return once(entry+",rung0:,iinc 6 -1,iload 6,ifgt rung1,goto_w done") +
				repeat(n, "rung^:,iinc @ 1,iinc 6 -1,iload 6,ifle up$,iload 6,iconst_1,iand,ifeq rung$,up$:") + once("done:")
		}),
		withLocals("nested handlers", 14, func(n int) string {
			n = min(n, 300)
			calls := repeat(n, "from$:,invokestatic Frame farUpset ()I,istore @")
			handlers := repeat(n, "catch from~ to,pop,goto_w done")
			return calls + once("to:,goto_w done") + handlers + once("done:")
		}),
		{"stacked handlers", func(bytes int) (int, int, string) {
			calls := repeat(bytes/10, "iload_0,ifeq skip$,invokestatic Frame farUpset ()I,istore 5,skip$:")
			return 6, firstFree, once("from:") + calls +
				once("to:,goto done") + repeat(4_000_000/bytes, "catch from to") + once("pop,done:")
		}},
		{"deep stack", func(bytes int) (int, int, string) {
			n := bytes / 16
			pushes := repeat(n, "iload 5,iload_0,sipush $,iand,ifeq skip$,iinc 5 3,skip$:")
			return n + 6, firstFree, pushes + once("iconst_0") + repeat(n, "iadd") + once("istore 5")
		}},
		{"most locals", func(bytes int) (int, int, string) {
			calls := repeat(min(bytes/64, 450), "iload_0,ifeq skip$,invokestatic Frame farLitter ()I,pop,skip$:")
			return 6, 65535, once("getstatic Frame root LNode;,astore 65534") + calls +
				once("aload 65534,getfield Node f_int I,istore 5")
		}},
		{"objects", func(bytes int) (int, int, string) {
			n := bytes / 38
			return 6, firstFree + n, repeat(n, newNode+",astore @,iload_0,sipush $,iand,ifeq skip$,iinc 5 3,skip$:") +
				once("iload 5") + repeat(n, "aload @,getfield Node f_int I,iadd") + once("istore 5")
		}},
	}
}

func (m monster) program(bytes int) Program {
	stack, locals, code := m.body(bytes)
	const assemblySeed = 7
	return Program{Seed: assemblySeed, tree: listing(stack, locals, stmt(prologue+code+epilogue))}
}

// TestLimits has the compilers take each monster at the most bytes that they take by default, and at the most that
// a method has.
func TestLimits(t *testing.T) {
	const (
		code   = "too much code for so many locals and handlers"
		loops  = "too many loops"
		frames = "frames too large to deoptimize"
	)
	h := newHarness(t)
	h.Oracle.Flags = append(h.Oracle.Flags, "-Xverify:none") // its verifier of old classes is slow on these
	mode := Mode{Name: "comp", Flags: []string{
		"-Xcomp",
		"-XX:CompileOnly=F*::*,*Arrays*::*",
		"-XX:-DontCompileHugeMethods",
		"-XX:+AbortVMOnCompilationFailure",
		"-XX:CompileCommand=quiet",
		"-XX:CompileCommand=dontinline,F*::*",
		"-XX:CompileCommand=PrintCompilation,Fuzz*::tangle",
	}}
	for bytes, refusals := range map[int]map[string]string{
		7900: {"nested handlers": code, "stacked handlers": code, "most locals": frames},
		64000: {
			"loops":                    loops,
			"array loops":              loops,
			"nested loops":             loops,
			"nested loops with locals": code,
			"branches with locals":     code,
			"calls with locals":        code,
			"switch with locals":       code,
			"ladder":                   code,
			"nested handlers":          code,
			"stacked handlers":         code,
			"deep stack":               code,
			"most locals":              frames,
			"objects":                  code,
		},
	} {
		var programs []Program
		for _, m := range monsters() {
			programs = append(programs, m.program(bytes))
		}
		b, err := h.Oracle.Prepare(t.TempDir(), programs)
		if err != nil {
			t.Fatal(err)
		}
		o := h.Run(b, mode, len(programs))
		for i, m := range monsters() {
			if got, _, _ := strings.Cut(o.Refused[i], " ("); !o.Optimized[i] || got != refusals[m.name] {
				t.Errorf("%s, %d bytes: tier 2 tried: %v, and refused with %q, want %q",
					m.name, bytes, o.Optimized[i], got, refusals[m.name])
			}
			for _, f := range o.Failures {
				if f.Program == programs[i] {
					t.Errorf("%s, %d bytes: got %s, want %s", m.name, bytes, f.Got, f.Want)
				}
			}
		}
	}
}
