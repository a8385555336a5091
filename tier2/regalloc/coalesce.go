package regalloc

import (
	"cmp"
	"slices"
)

// link is the wish that a phi and an argument be in one place, which saves a move as often as freq.
type link struct {
	phi, arg Value
	freq     float32
}

// coalescePhis puts phis in groups with their arguments, most frequent edges first.
// No two values of a group are live at once, so they can share a slot and a register.
func (a *Allocator) coalescePhis() {
	f := a.f
	a.links = a.links[:0]
	for _, block := range f.Blocks {
		for _, phi := range Of(f.Phis, block.Phis) {
			if len(a.lifetime[phi.Def]) == 0 {
				continue // nothing uses it
			}
			for i, p := range Of(f.Edges, block.Preds) {
				if arg := f.PhiArgs[int(phi.Args)+i]; !f.Values[arg].Constant {
					a.links = append(a.links, link{phi.Def, arg, f.Blocks[p].Freq})
				}
			}
		}
	}
	slices.SortStableFunc(a.links, func(x, y link) int { return cmp.Compare(y.freq, x.freq) })
	for _, l := range a.links {
		a.join(a.findGroup(l.phi), a.findGroup(l.arg))
	}
	for v := range a.values {
		s := &a.values[v]
		s.group = a.findGroup(Value(v))
		s.leader = a.findGroup(s.leader)
	}
}

// findGroup is the find of a union-find, with path halving.
func (a *Allocator) findGroup(v Value) Value {
	for a.values[v].group != v {
		s := &a.values[v]
		s.group = a.values[s.group].group
		v = s.group
	}
	return v
}

// join merges the group y into x, unless they interfere.
func (a *Allocator) join(x, y Value) {
	const maxRanges = 400 // keeps the work linear when thousands of phis are linked
	p, q := a.lifetime[x], a.lifetime[y]
	if x == y || len(p)+len(q) > maxRanges || a.f.Values[x].slotSize() != a.f.Values[y].slotSize() {
		return
	}
	if !a.mergeRanges(p, q) {
		return
	}
	a.lifetime[x], a.merged = a.merged, a.lifetime[x]
	group, other := &a.values[x], &a.values[y]
	other.group = x
	group.hull = Span{min(group.hull.Start, other.hull.Start), max(group.hull.End, other.hull.End)}
	if group.preferred == noReg {
		group.preferred = other.preferred
	}
}

// mergeRanges merges two lists of live ranges, latest first, into a.merged. It reports false if any two overlap.
func (a *Allocator) mergeRanges(p, q []Span) bool {
	a.merged = a.merged[:0]
	for len(p) > 0 && len(q) > 0 {
		if p[0].Start < q[0].Start {
			p, q = q, p
		}
		if q[0].End > p[0].Start {
			return false
		}
		a.merged = append(a.merged, p[0])
		p = p[1:]
	}
	a.merged = append(a.merged, p...)
	a.merged = append(a.merged, q...)
	return true
}
