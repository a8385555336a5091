package opt

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
)

// checkGroup is the range checks in one block of indices that differ by small constants.
type checkGroup struct {
	base, length *ssa.Value // the base of constants is nil
	offsets      ssa.Interval
	guards       []*ssa.Value
}

// mergeRangeChecks tests only the two ends of each group, in place of its first check. Where that fails early,
// the next compilation has no guard at the first check's bytecode, and so no such group.
func (o *Optimizer) mergeRangeChecks() (changed bool) {
	var groups []checkGroup
	for _, b := range o.f.Blocks {
		groups = findCheckGroups(b, groups[:0])
		if len(groups) == 0 {
			continue
		}
		for _, g := range groups {
			for _, guard := range g.guards[1:] {
				guard.Remove()
			}
		}
		for _, v := range o.takeValues(b) {
			if i := slices.IndexFunc(groups, func(g checkGroup) bool { return g.guards[0] == v }); i >= 0 {
				groups[i].checkEnds(b)
			} else {
				b.Append(v)
			}
		}
		changed = true
	}
	return changed
}

// findCheckGroups returns the groups that have more checks than ends.
func findCheckGroups(b *ssa.Block, groups []checkGroup) []checkGroup {
	const nearby, limit = 1 << 16, 16
	for _, v := range b.Values {
		if v.Op != ssa.OpGuard || v.Trap.Reason != jit.RangeCheck || v.Args[0].Op != ssa.OpCmp {
			continue
		}
		cmp := v.Args[0]
		index, length := cmp.Args[0], cmp.Args[1]
		if cmp.Cond == ssa.Above {
			index, length = length, index
		} else if cmp.Cond != ssa.Below {
			continue
		}
		base, offset := index.SplitOffset()
		if length.Op != ssa.OpLength || offset > nearby || offset < -nearby || base == nil && offset < 0 {
			continue
		}
		if i := slices.IndexFunc(groups, func(g checkGroup) bool { return g.base == base && g.length == length }); i >= 0 {
			groups[i].offsets, groups[i].guards = groups[i].offsets.Union(ssa.Exactly(offset)), append(groups[i].guards, v)
		} else if len(groups) < limit {
			groups = append(groups, checkGroup{base, length, ssa.Exactly(offset), []*ssa.Value{v}})
		}
	}
	return slices.DeleteFunc(groups, func(g checkGroup) bool { return len(g.guards) < 2 || len(g.guards) < 3 && g.base != nil })
}

func (g checkGroup) checkEnds(b *ssa.Block) {
	check := func(index *ssa.Value) {
		b.Guard(b.Cmp(ssa.Below, index, g.length), g.guards[0].State, g.guards[0].Trap)
	}
	if g.base == nil {
		check(b.Func.Const(ssa.Int, g.offsets.Hi))
		return
	}
	check(b.BinaryConst(ssa.OpAdd, g.base, g.offsets.Lo))
	check(b.BinaryConst(ssa.OpAdd, g.base, g.offsets.Hi))
}
