package opt

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "mergechecks" is range check smearing. Of the range checks in one block whose indices differ by small
// constants, it tests only the least index and the greatest, in place of the first check.
//
//	guard(i   <u n); a[i]   = x            guard(i <u n); guard(i+2 <u n)
//	guard(i+1 <u n); a[i+1] = y            a[i] = x; a[i+1] = y; a[i+2] = z
//	guard(i+2 <u n); a[i+2] = z
//
// That may fail before the effects which the program puts between the checks, and the interpreter then does those.
// The next compilation has no guard at the first check's bytecode, and so no such group.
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

// checkGroup is the range checks in one block of one base, plus small constants, against one length.
type checkGroup struct {
	base, length *ssa.Value // the base of constant indices is nil
	offsets      ssa.Interval
	guards       []*ssa.Value
}

// findCheckGroups appends to groups those that have more checks than ends.
func findCheckGroups(b *ssa.Block, groups []checkGroup) []checkGroup {
	const nearby, maxGroups = 1 << 16, 16
	for _, v := range b.Values {
		index, length, ok := asRangeCheck(v)
		if !ok {
			continue
		}
		base, offset := index.SplitOffset()
		if offset > nearby || offset < -nearby || base == nil && offset < 0 {
			continue
		}
		i := slices.IndexFunc(groups, func(g checkGroup) bool { return g.base == base && g.length == length })
		if i >= 0 {
			g := &groups[i]
			g.offsets = g.offsets.Union(ssa.Exactly(offset))
			g.guards = append(g.guards, v)
		} else if len(groups) < maxGroups {
			groups = append(groups, checkGroup{base, length, ssa.Exactly(offset), []*ssa.Value{v}})
		}
	}
	return slices.DeleteFunc(groups, func(g checkGroup) bool { return len(g.guards) <= g.ends() })
}

// asRangeCheck matches a guard that an index is within the length of an array.
func asRangeCheck(v *ssa.Value) (index, length *ssa.Value, ok bool) {
	if v.Op != ssa.OpGuard || v.Trap.Reason != jit.RangeCheck || v.Args[0].Op != ssa.OpCmp {
		return nil, nil, false
	}
	test := v.Args[0]
	cond, index, length := lesserFirst(test.Cond, test.Args[0], test.Args[1])
	return index, length, cond == ssa.Below && length.Op == ssa.OpLength
}

// ends is the number of checks that checkEnds makes. The least of some constant indices is known not to be negative.
func (g checkGroup) ends() int {
	if g.base == nil {
		return 1
	}
	return 2
}

func (g checkGroup) checkEnds(b *ssa.Block) {
	first := g.guards[0]
	check := func(index *ssa.Value) { b.Guard(b.Cmp(ssa.Below, index, g.length), first.State, first.Trap) }
	if g.base == nil {
		check(b.Func.Const(ssa.Int, g.offsets.Hi))
		return
	}
	check(b.BinaryConst(ssa.OpAdd, g.base, g.offsets.Lo))
	check(b.BinaryConst(ssa.OpAdd, g.base, g.offsets.Hi))
}
