package codegen

import (
	"math"
	"slices"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/ssa"
)

// A switch is lowered to a search among runs of keys: a tree of comparisons that is weighted by the profile,
// whose leaves may be jump tables.

// minTableRuns is where one indirect jump starts to cost less than a tree of comparisons, which is easier to predict.
const minTableRuns = 12

// run is a range of keys that go to one successor of a switch.
type run struct {
	low, high int32
	succ      int32
	weight    float32
}

// runsOf divides all ints among the successors of a switch. Every run has some weight, so that a tree of them
// stays shallow.
func runsOf(b *ssa.Block) (runs []run) {
	add := func(low, high int64, succ int32) {
		switch n := len(runs); {
		case low > high:
		case n > 0 && runs[n-1].succ == succ:
			runs[n-1].high = int32(high)
		default:
			runs = append(runs, run{low: int32(low), high: int32(high), succ: succ})
		}
	}
	next := int64(math.MinInt32)
	for _, c := range b.Cases {
		add(next, int64(c.Key)-1, 0)
		add(int64(c.Key), int64(c.Key), c.Succ)
		next = int64(c.Key) + 1
	}
	add(next, math.MaxInt32, 0)

	sharing := make([]float32, len(b.Succs))
	for _, r := range runs {
		sharing[r.succ]++
	}
	for i, r := range runs {
		runs[i].weight = b.Odds[r.succ]/sharing[r.succ] + 0.05/float32(len(runs))
	}
	return runs
}

// dispatcher emits the branches of one switch.
type dispatcher struct {
	*Generator
	block     *ssa.Block
	key, temp emit.Reg
	next      emit.Label // what follows the code that is being emitted
}

func (g *Generator) writeSwitch(b *ssa.Block, key, temp emit.Reg, next emit.Label) {
	dispatcher{g, b, key, temp, next}.search(runsOf(b))
}

func (d dispatcher) target(r run) emit.Label { return d.labelOf(d.block.Succs[r.succ]) }

func (d dispatcher) branch(c emit.Cond, key int32, l emit.Label) {
	d.asm.Branch(emit.If(emit.I32, emit.R(d.key), c, emit.Imm(key)), l)
}

// search emits the choice among runs, one of which has the key. It tests for a key that has
// most of the weight, uses a table for many runs that lie close, and otherwise halves the weight.
func (d dispatcher) search(runs []run) {
	if len(runs) == 1 {
		if d.target(runs[0]) != d.next {
			d.asm.Jump(d.target(runs[0]))
		}
		return
	}
	if oneKeyDiffers := len(runs) == 3 && isIsolated(runs, 1) && runs[1].isOneKey(); oneKeyDiffers {
		if d.target(runs[1]) == d.next {
			d.branch(emit.NotEqual, runs[1].low, d.target(runs[0]))
		} else {
			d.singleOut(runs, 1)
		}
		return
	}
	total, heaviest := float32(0), 0
	for i, r := range runs {
		total += r.weight
		if r.weight > runs[heaviest].weight {
			heaviest = i
		}
	}
	// An isolated key takes a tree two more tests to single out.
	share := float32(0.5)
	if len(runs) < minTableRuns && isIsolated(runs, heaviest) {
		share = 0.2
	}
	switch r := runs[heaviest]; {
	case r.isOneKey() && r.weight > share*total:
		d.singleOut(runs, heaviest)
	case suitsTable(runs):
		d.table(runs)
	default:
		d.halve(runs, total)
	}
}

func (r run) isOneKey() bool { return r.low == r.high }

// isIsolated reports whether run i lies between two that go to the same successor.
func isIsolated(runs []run, i int) bool {
	return i > 0 && i < len(runs)-1 && runs[i-1].succ == runs[i+1].succ
}

func suitsTable(runs []run) bool {
	const maxEntriesPerRun = 8
	n := len(runs)
	entries := int64(runs[n-1].low) - int64(runs[0].high)
	return n >= minTableRuns && entries <= maxEntriesPerRun*int64(n)
}

// singleOut tests for the one key of run i, and then searches the others.
func (d dispatcher) singleOut(runs []run, i int) {
	d.branch(emit.Equal, runs[i].low, d.target(runs[i]))
	d.search(without(runs, i))
}

// halve splits runs of a total weight in the middle of that weight. The heavier part falls through.
func (d dispatcher) halve(runs []run, total float32) {
	half, lower := 1, runs[0].weight
	for half < len(runs)-1 && 2*lower+runs[half].weight < total {
		lower += runs[half].weight
		half++
	}
	if 2*lower > total {
		d.split(emit.GreaterEqual, runs[half].low, runs[half:], runs[:half])
	} else {
		d.split(emit.Less, runs[half].low, runs[:half], runs[half:])
	}
}

// without gives the key of run i, which has been ruled out, to a neighbour.
func without(runs []run, i int) []run {
	runs = slices.Delete(slices.Clone(runs), i, i+1)
	if i == 0 || i == len(runs) {
		return runs
	}
	runs[i-1].high++
	if runs[i-1].succ != runs[i].succ {
		return runs
	}
	runs[i-1].high = runs[i].high
	runs[i-1].weight += runs[i].weight
	return slices.Delete(runs, i, i+1)
}

// split chooses among the runs of taken if the key has relation c to pivot, and otherwise among the rest.
func (d dispatcher) split(c emit.Cond, pivot int32, taken, rest []run) {
	switch {
	case len(taken) == 1 && (len(rest) > 1 || d.target(taken[0]) != d.next || d.target(rest[0]) == d.next):
		d.branch(c, pivot, d.target(taken[0]))
		d.search(rest)
	case len(rest) == 1:
		opposite := emit.Less
		if c == emit.Less {
			opposite = emit.GreaterEqual
		}
		d.split(opposite, pivot, rest, taken)
	default:
		l := d.asm.NewLabel()
		d.branch(c, pivot, l)
		dispatcher{d.Generator, d.block, d.key, d.temp, l}.search(rest)
		d.asm.Bind(l)
		d.search(taken)
	}
}

// table jumps through a table of all runs but the first and the last, which may be long.
func (d dispatcher) table(runs []run) {
	below, inner, above := runs[0], runs[1:len(runs)-1], runs[len(runs)-1]
	low := inner[0].low
	var table []emit.Label
	for _, r := range inner {
		table = append(table, slices.Repeat([]emit.Label{d.target(r)}, int(r.high-r.low)+1)...)
	}
	if below.succ != above.succ {
		d.branch(emit.Less, low, d.target(below))
	}
	if low == 0 {
		d.asm.Move(emit.I32, emit.R(d.temp), emit.R(d.key))
	} else {
		d.asm.Binary(emit.Sub, emit.I32, d.temp, d.key, emit.Imm(low))
	}
	d.asm.Branch(emit.If(emit.I32, emit.R(d.temp), emit.AboveEqual, emit.Imm(len(table))), d.target(above))
	d.asm.JumpTable(d.temp, table)
}
