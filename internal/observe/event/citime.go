package event

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// compilerTimes adds up the compilers' work for -XX:+CITime.
type compilerTimes struct {
	out    io.Writer
	levels [5]compilerWork // the first is the total
}

type compilerWork struct {
	methods, loops, skipped int
	bytecode, code          int
	time, longest           time.Duration
}

func (c *compilerTimes) listen(_ time.Duration, e Event) {
	switch e := e.(type) {
	case Installed:
		if e.Cached {
			return
		}
		c.levels[0].addCode(e)
		c.levels[e.Level].addCode(e)
	case CompileSkipped:
		c.levels[0].addFailure(e)
		c.levels[e.Level].addFailure(e)
	default:
		c.print()
	}
}

func (w *compilerWork) addCode(e Installed) {
	if e.OSR {
		w.loops++
	} else {
		w.methods++
	}
	w.bytecode += e.Method.Bytes + e.InlinedBytes
	w.code += e.CodeBytes
	w.time, w.longest = w.time+e.Elapsed, max(w.longest, e.Elapsed)
}

func (w *compilerWork) addFailure(e CompileSkipped) {
	w.skipped++
	w.time, w.longest = w.time+e.Elapsed, max(w.longest, e.Elapsed)
}

func (c *compilerTimes) print() {
	var out strings.Builder
	out.WriteString("Accumulated compiler times\n")
	out.WriteString("         methods    OSR  skipped  bytecode      code    time (s)  longest (s)\n")
	row := func(name string, w compilerWork) {
		fmt.Fprintf(&out, "%-8s %7d %6d %8d %9d %9d %11.3f %12.3f\n",
			name, w.methods, w.loops, w.skipped, w.bytecode, w.code, w.time.Seconds(), w.longest.Seconds())
	}
	for i, w := range c.levels[1:] {
		row(fmt.Sprint("Level ", i+1), w)
	}
	row("Total", c.levels[0])
	io.WriteString(c.out, out.String())
}
