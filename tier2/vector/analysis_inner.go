package vector

import (
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// Outer-loop vectorisation gives each lane an iteration of an outer loop, and the lanes run the inner loops together:
//
//	for (i ...) {                     lanes: i
//		for (k = 0; k < n; k++)       k is uniform, so the inner loop's test is scalar
//			c[i] += a[k] * b[k][i];   c[i] stays in a vector, and is stored once
//	}
//
// If the inner loop's test varies, the loop goes on while any lane would, and a select keeps the phis of the others.
// Nothing is stored within an inner loop, since a later check may still fail. So an element that it writes must be
// the same in all its iterations, and is promoted to one more phi.

// convertInnerLoop adds l to the body's inner loops.
func (c *ifConverter) convertInnerLoop(l *ssa.Loop) error {
	inner := &innerLoop{Loop: l}
	c.inner = append(c.inner, inner)
	starts, err := c.values.exprs(loop.PhiInputs(l, ssa.EntryEdge))
	if err != nil {
		return err
	}
	promoted, err := c.elementsStoredIn(l)
	if err != nil {
		return err
	}
	var promotedStarts []*expr
	for _, a := range promoted {
		promotedStarts = append(promotedStarts, c.load(a))
	}

	c.exprs.current = l
	for i, value := range l.Header.Phis {
		if value.Type == ssa.Ref {
			return errReference
		}
		phi := inner.addPhi(c.exprs, value, starts[i])
		if starts[i].isAffine() && !c.varyingPhis[value] {
			phi.variation, phi.stride = starts[i].variation, starts[i].stride
		}
	}
	for i, a := range promoted {
		store := *a
		c.memory.store(&store, inner.addPhi(c.exprs, nil, promotedStarts[i]))
	}
	if err := c.convertBlocks(l); err != nil {
		return err
	}
	if err := c.convertBackEdge(inner, promoted); err != nil {
		return err
	}
	c.exprs.current = l.Parent
	return nil
}

func (l *innerLoop) addPhi(g *graph, value *ssa.Value, start *expr) *expr {
	phi := g.newPhi(start.typ, value)
	phi.args[0], phi.opaque = start, true
	l.phis = append(l.phis, phi)
	return phi
}

// convertBackEdge finds when an inner loop goes on, and with which values.
func (c *ifConverter) convertBackEdge(l *innerLoop, promoted []*access) error {
	l.continues = c.paths.toBlock(l.Latch())
	// All lanes wait for the slowest, and a search for a divisor is over at once for most numbers.
	if !l.continues.isUniform() && dividesByVariable(l.Loop) {
		return errUnevenSearch
	}
	for i, phi := range l.phis {
		if phi.value == nil {
			phi.next = c.load(promoted[i-len(l.Header.Phis)])
		} else {
			next, err := c.values.expr(phi.value.Args[ssa.BackEdge])
			if err != nil {
				return err
			}
			phi.next = next
		}
		if !l.continues.isUniform() {
			phi.next = c.exprs.choose(l.continues, phi.next, phi)
		}
		if phi.variation != varying && (!phi.next.isAffine() || phi.next.stride != phi.stride) {
			c.varyingPhis[phi.value] = true
		}
	}
	return nil
}

func dividesByVariable(l *ssa.Loop) bool {
	for v := range valuesOf(l) {
		if isDivision(v.Op) && v.Type.IsInteger() && !v.IsSpeculatable() {
			return true
		}
	}
	return false
}

// elementsStoredIn returns the elements that an inner loop writes. Every lane must write each of them.
func (c *ifConverter) elementsStoredIn(l *ssa.Loop) ([]*access, error) {
	var elements []*access
	for v := range valuesOf(l) {
		if !v.Op.IsStore() {
			continue
		}
		if v.Op != ssa.OpStoreElem || !loop.AreInvariant(l, v.Address()) || !c.paths.alwaysReaches(c.Header, v.Block) {
			return nil, errInnerStore
		}
		a, err := c.accessOf(v)
		if err != nil {
			return nil, err
		}
		elements = append(elements, a)
	}
	return elements, nil
}
