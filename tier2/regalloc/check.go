package regalloc

import (
	"fmt"
	"maps"
	"slices"
)

// contents says which values each location is known to hold. The lists are never changed in place.
type contents map[Location][]Value

// Check proves an allocation right by running it on the names of values: every operand and every root must be
// found where the allocator says, on every path, and in a register of its class. It is slow, and meant for tests.
func Check(f *Func) error {
	entry := make([]contents, len(f.Blocks))
	entry[0] = contents{}
	for again := true; again; {
		again = false
		for b := range int32(len(f.Blocks)) {
			c := checker{f, maps.Clone(entry[b]), nil}
			c.block(b)
			if c.err != nil {
				return fmt.Errorf("register allocation: block %d: %w", b, c.err)
			}
			for _, s := range Of(f.Edges, f.Blocks[b].Succs) {
				after := c.across(b, s)
				if entry[s] == nil {
					entry[s] = after
					continue
				}
				changed := entry[s].intersect(after)
				again = again || changed && s <= b
			}
		}
	}
	return nil
}

// intersect keeps only what other holds too.
func (c contents) intersect(other contents) (changed bool) {
	for l, list := range c {
		kept := slices.DeleteFunc(slices.Clone(list), func(v Value) bool { return !slices.Contains(other[l], v) })
		changed = changed || len(kept) != len(list)
		c[l] = kept
	}
	return changed
}

// forget removes the old instances of a value that is defined again.
func (c contents) forget(v Value) {
	for l, list := range c {
		if i := slices.Index(list, v); i >= 0 {
			c[l] = slices.Delete(slices.Clone(list), i, i+1)
		}
	}
}

type checker struct {
	f    *Func
	held contents
	err  error
}

// read returns what a location holds, and notes an error unless v is among that.
func (c *checker) read(v Value, l Location, at int32) []Value {
	if l == Remade && c.f.Values[v].Constant {
		return []Value{v}
	}
	if l.IsReg() && l.Reg().IsFloat() != c.f.Values[v].Float && c.err == nil {
		c.err = fmt.Errorf("instruction %d has value %d in register %d, which is of the other class", at, v, l)
	}
	if !slices.Contains(c.held[l], v) && c.err == nil {
		c.err = fmt.Errorf("instruction %d expects value %d in location %d, which holds %v", at, v, l, c.held[l])
	}
	return c.held[l]
}

func (c *checker) block(b int32) {
	f, block := c.f, &c.f.Blocks[b]
	for i := block.Instrs.Start; i < block.Instrs.End; i++ {
		for _, m := range Of(f.Moves, f.Instrs[i].Moves) {
			c.held[m.To] = c.read(m.Value, m.From, i)
		}
		c.instr(i)
	}
	written := contents{}
	for _, m := range Of(f.Moves, block.EdgeMoves) {
		if written[m.To] != nil && c.err == nil {
			c.err = fmt.Errorf("two moves write location %d at once", m.To)
		}
		written[m.To] = c.read(m.Value, m.From, block.Instrs.End-1)
	}
	maps.Copy(c.held, written)
}

func (c *checker) instr(i int32) {
	f, in := c.f, &c.f.Instrs[i]
	operands := Of(f.Operands, in.Operands)
	for _, o := range operands {
		if o.isTemp() {
			delete(c.held, Location(o.Reg))
		}
	}
	if in.Def != 0 && in.keepsInputs() {
		delete(c.held, Location(in.Reg))
	}
	for _, o := range operands {
		if o.Use == InRegister && o.Reg == noReg {
			c.err = fmt.Errorf("instruction %d has no register for value %d", i, o.Value)
		} else if o.Use <= Anywhere {
			c.read(o.Value, f.Location(o), i)
		}
	}
	maps.DeleteFunc(c.held, func(l Location, list []Value) bool {
		isWide := len(list) > 0 && f.Values[list[0]].isWide()
		return l.IsReg() && (in.Flags&Call != 0 || in.Flags&Safepoint != 0 && isWide)
	})
	if in.Flags&Safepoint != 0 {
		c.collect(i)
	}
	for _, o := range operands {
		if o.Use == Observed {
			c.read(o.Value, f.Location(o), i)
		}
	}
	if in.Def != 0 {
		c.held.forget(in.Def)
		c.held[Location(in.Reg)] = []Value{in.Def}
	}
}

// collect spoils the traced values that are not among the roots.
func (c *checker) collect(i int32) {
	roots := Of(c.f.Roots, c.f.Instrs[i].Roots)
	for _, r := range roots {
		c.read(r.Value, r.At, i)
	}
	maps.DeleteFunc(c.held, func(l Location, list []Value) bool {
		isTraced := len(list) > 0 && c.f.Values[list[0]].Traced
		return isTraced && !slices.ContainsFunc(roots, func(r Root) bool { return r.At == l })
	})
}

// across returns the contents after the edge to s, where the arguments of its phis take their names.
func (c *checker) across(b, s int32) contents {
	after := maps.Clone(c.held)
	phis, edge := Of(c.f.Phis, c.f.Blocks[s].Phis), c.f.edgeNumber(b, s)
	for _, phi := range phis {
		after.forget(phi.Def)
	}
	for _, phi := range phis {
		for l, list := range c.held {
			if slices.Contains(list, c.f.PhiArgs[phi.Args+edge]) {
				after[l] = append(slices.Clip(after[l]), phi.Def)
			}
		}
	}
	return after
}
