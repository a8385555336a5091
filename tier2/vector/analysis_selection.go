package vector

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// A selection is a set of carried values that are overwritten together, in the iterations where one condition holds.
// After the loop they have the values of the last such iteration. There are two forms:
//
//	find last            if (a[i] == x) where = i;
//	min/max with index   if (a[i] < least) { least = a[i]; where = i; }
//
// In the first, the condition does not depend on the values. In the second it compares a candidate with the key: the
// member that holds the best candidate so far.

type selection struct {
	condition *expr
	members   []*carried
	// key is nil for the first form. Otherwise the condition is "key.term cond key.phi".
	key  *carried
	cond ssa.Cond
}

// laneSize returns the size of the lanes in which all the members are kept, so that one mask serves them all.
func (s *selection) laneSize() int {
	size := 4
	for _, c := range s.members {
		size = max(size, c.phi.fullSize())
	}
	return size
}

// matchSelection makes c a member of a known selection, or else of a new one that hasForm accepts.
func matchSelection(b *body, c *carried, hasForm func(*graph, *selection) bool) bool {
	condition, value := conditionalUpdate(b.exprs, c.phi)
	if condition == nil || value.everDependsOn(c.phi) {
		return false
	}
	c.term = value

	s := selectionBy(b, condition)
	if s != nil {
		s.members = append(s.members, c)
	} else {
		s = &selection{condition: condition, members: []*carried{c}}
		if !hasForm(b.exprs, s) {
			return false
		}
	}
	for _, member := range s.members {
		member.kind, member.selection = selected, s
	}
	return true
}

// selectionBy returns the known selection with a condition, or nil.
func selectionBy(b *body, condition *expr) *selection {
	for _, c := range b.carried {
		if c.selection != nil && c.selection.condition == condition {
			return c.selection
		}
	}
	return nil
}

func isFindLast(_ *graph, s *selection) bool { return !s.condition.everDependsOn(s.members[0].phi) }

// findKey reports whether s is a min/max with index, and if so makes the key a member.
func findKey(g *graph, s *selection) bool {
	if s.condition.op != ssa.OpCmp {
		return false
	}
	isCarriedPhi := func(e *expr) bool { return e.op == ssa.OpPhi && e.carried != nil }
	cond, candidate, key := s.condition.cond, s.condition.args[0], s.condition.args[1]
	if !isCarriedPhi(key) {
		cond, candidate, key = cond.Swapped(), key, candidate
	}
	isSignedOrdering := cond == ssa.Lt || cond == ssa.Le || cond == ssa.Gt || cond == ssa.Ge
	if !isCarriedPhi(key) || key.carried.selection != nil || !isSignedOrdering {
		return false
	}

	// The key must become the candidate under the same condition. For integers that has been turned into a min or max.
	when, value := conditionalUpdate(g, key)
	next := key.next
	isExtremum := key.typ.IsInteger() && next.op == extremumOf(cond) &&
		slices.Contains(next.operands(), key) && slices.Contains(next.operands(), candidate)
	if !isExtremum && (when != s.condition || value != candidate) || candidate.everDependsOn(key) {
		return false
	}

	s.key, s.cond = key.carried, cond
	s.key.term = candidate
	if !slices.Contains(s.members, s.key) {
		s.members = append(s.members, s.key)
	}
	return true
}
