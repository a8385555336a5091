package deferred

import (
	"cmp"
	"maps"
	"slices"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/interp"
)

// Finish ends the trace. It defers the classes that need it, and links the instructions that need none of them.
func (trace *Trace) Finish(t *rt.Thread) (*Table, error) {
	if err := trace.err(); err != nil {
		return nil, err
	}
	closures := map[*class.Class][]*class.Class{}
	for c := range trace.initializers {
		if closure := trace.closure(c); len(closure) > 0 {
			closures[c] = closure
		}
	}
	table := trace.table(closures)
	t.VM.Tracer = nil
	for in, needs := range trace.unlinked {
		if closures[needs] == nil {
			interp.Quicken(t, in.method, in.bci)
		}
	}
	for c := range closures {
		c.Uninitialize()
	}
	return table, nil
}

// closure returns c and the classes that its initialiser has used, directly or not, as far as they lead to a premise.
func (trace *Trace) closure(c *class.Class) []*class.Class {
	return slices.DeleteFunc(trace.reachable(c), func(used *class.Class) bool {
		return !slices.ContainsFunc(trace.reachable(used), trace.hasPremises)
	})
}

func (trace *Trace) hasPremises(c *class.Class) bool { return len(trace.initializers[c].premises) > 0 }

// reachable returns c and the classes that its initialiser has used, directly or not, of those that booting left alone.
func (trace *Trace) reachable(c *class.Class) []*class.Class {
	found, seen := []*class.Class{c}, map[*class.Class]bool{c: true}
	for i := 0; i < len(found); i++ {
		for used := range trace.initializers[found[i]].uses {
			if !seen[used] && trace.initializers[used] != nil {
				found, seen[used] = append(found, used), true
			}
		}
	}
	return found
}

func byBlock(a, b *class.Class) int { return cmp.Compare(a.Offset, b.Offset) }

func (trace *Trace) table(closures map[*class.Class][]*class.Class) *Table {
	table, classes := &Table{}, slices.SortedFunc(maps.Keys(closures), byBlock)
	for _, c := range classes {
		e := entry{class: c.Offset}
		e.premises.start, e.closure.start = uint32(len(table.premises)), uint32(len(table.closures))
		premises := trace.initializers[c].premises
		for _, name := range slices.Sorted(maps.Keys(premises)) {
			table.premises = append(table.premises, premises[name])
		}
		for _, used := range slices.SortedFunc(slices.Values(closures[c]), byBlock) {
			table.closures = append(table.closures, uint32(slices.Index(classes, used)))
		}
		e.premises.end, e.closure.end = uint32(len(table.premises)), uint32(len(table.closures))
		table.entries = append(table.entries, e)
	}
	return table
}

// completePremises fills in the values. The warm-up changes no setting, so each still is what the initialisers found.
func (trace *Trace) completePremises(t *rt.Thread) {
	for _, c := range slices.SortedFunc(maps.Keys(trace.initializers), byBlock) {
		premises := trace.initializers[c].premises
		for _, name := range slices.Sorted(maps.Keys(premises)) {
			p := premises[name]
			if p.neverHolds != 0 {
				continue
			}
			if p.isProperty != 0 {
				p.setting = t.VM.Heap.Cells.New(t.InternName(name))
			}
			p.value = t.VM.Heap.Cells.New(p.current(t))
			premises[name] = p
		}
	}
}
