package vector

import (
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// findDemands notes which bits of each expr matter (see expr_width.go), starting from all that an iteration leaves
// behind. A reduction demands only its term, so if its phi is demanded too, the loop uses its partial results.
func findDemands(b *body) error {
	for _, s := range b.memory.stores {
		s.value.demand(8 * simd.SizeOf(s.kind))
		s.when.demand(allBits)
	}
	for _, test := range b.exprs.checks {
		test.demand(allBits)
	}
	for _, l := range b.inner {
		l.continues.demand(allBits)
	}
	for _, c := range b.carried {
		if c.kind == recurrence {
			c.phi.next.demand(allBits)
			continue
		}
		if c.kind == selected && c.selection.key == nil {
			c.selection.condition.demand(allBits)
		}
		c.term.demand(allBits)
	}
	for _, c := range b.carried {
		if err := settleKind(b, c); err != nil {
			return err
		}
	}
	return nil
}

// settleKind finishes the classification of c, now that its users are known.
func settleKind(b *body, c *carried) error {
	if c.kind != recurrence && c.phi.demandedBits > 0 {
		if !canScan(c) {
			return errPartialResult
		}
		c.kind = scan
		c.phi.next.carried = c
		c.phi.next.demand(allBits)
	}
	switch {
	case (c.kind == recurrence || c.kind == scan) && len(b.inner) > 0:
		return errScanInNest
	case c.truncation != nil && b.hasSideExit(): // an exit before the first iteration must not truncate the start value
		return errTruncatedSum
	case c.kind == reduction:
		splitLongSum(b.exprs, c)
		c.term.demand(allBits)
		if c.highTerm != nil {
			c.highTerm.demand(allBits)
		}
	}
	return nil
}

func canScan(c *carried) bool {
	if c.kind != reduction || c.isPolynomial() || c.truncation != nil || c.op == ssa.OpMul {
		return false
	}
	next := c.phi.next
	return next.op != ssa.OpPhi && next.carried == nil // it will stand for this scan alone
}
