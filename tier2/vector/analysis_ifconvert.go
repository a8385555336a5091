package vector

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// If-conversion turns the blocks of an iteration into exprs that every lane computes, whichever path it would take:
//
//	if (x < 0) throw ...;             check  x >= 0
//	if (x > 9) { y = x; a[i] = 1; }   y = x > 9 ? x : y
//	                                  store  a[i] = 1  where x > 9
//
// It visits the blocks in order, and looks only at what has an effect or reads memory: guards, exits, loads and
// stores. A translator makes the exprs of their operands on demand, so what only a deoptimization state uses is
// never looked at. An inner loop stays a loop, with phis of its own.
//
// The invariant: when a block is visited, the loads and the branch conditions of all earlier blocks have their exprs.

// ifConverter fills in a body from the blocks of its loop.
type ifConverter struct {
	*body
	paths  *paths
	values translator
	// checkedIn lists the blocks that have added to the checks.
	checkedIn []*ssa.Block
	// varyingPhis holds those phis of inner loops that start affine, but have proved not to stay so.
	varyingPhis map[*ssa.Value]bool
}

// ifConvert hopes that each phi of an inner loop varies as its value on entry does, so that a counter is one scalar
// for all lanes. If that proves wrong of some, it starts again.
func ifConvert(l loop.Counted, unit simd.Unit) (*ifConverter, error) {
	varyingPhis := map[*ssa.Value]bool{}
	for {
		known := len(varyingPhis)
		c := newIfConverter(l, unit, varyingPhis)
		if err := c.convertHeaderPhis(); err != nil {
			return nil, err
		}
		if err := c.convertBlocks(l.Loop); err != nil {
			return nil, err
		}
		if len(varyingPhis) == known {
			return c, nil
		}
	}
}

func newIfConverter(l loop.Counted, unit simd.Unit, varyingPhis map[*ssa.Value]bool) *ifConverter {
	g := newGraph(l.Loop, unit)
	paths := newPaths(g)
	return &ifConverter{
		body:        &body{Counted: l, exprs: g, memory: &memory{exprs: g, paths: paths}},
		paths:       paths,
		values:      translator{g, paths},
		varyingPhis: varyingPhis,
	}
}

// convertHeaderPhis tells the induction variables from the carried values.
func (c *ifConverter) convertHeaderPhis() error {
	for i, phi := range c.Header.Phis {
		if phi.Type == ssa.Ref {
			return errReference
		}
		e := c.exprs.newPhi(phi.Type, phi)
		c.phis = append(c.phis, e)
		if step := loop.ConstantStep(phi); step != 0 {
			e.variation, e.stride = linear, step
		} else if !loop.IsLinear(c.Loop, phi, 1) {
			e.interval = intervalOfValue(phi.Args[ssa.EntryEdge]).Union(intervalOfValue(phi.Args[ssa.BackEdge]))
			c.addCarried(e, i)
		}
	}
	return nil
}

func (c *ifConverter) addCarried(phi *expr, index int) {
	phi.opaque = true
	phi.carried = &carried{phi: phi, index: index}
	c.carried = append(c.carried, phi.carried)
}

// convertBlocks converts the blocks of l, which is the vectorised loop or an inner one.
func (c *ifConverter) convertBlocks(l *ssa.Loop) error {
	for _, b := range l.Blocks {
		var err error
		switch {
		case b.Loop == l:
			err = c.convertBlock(b)
		case b.IsHeader() && b.Loop.Parent == l:
			err = c.convertInnerLoop(b.Loop)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *ifConverter) convertBlock(b *ssa.Block) error {
	known := len(c.exprs.checks)
	for _, v := range b.Values {
		if err := c.convertValue(v); err != nil {
			return err
		}
	}
	if err := c.convertBranch(b); err != nil {
		return err
	}
	if len(c.exprs.checks) > known {
		c.checkedIn = append(c.checkedIn, b)
	}
	return nil
}

func (c *ifConverter) convertValue(v *ssa.Value) error {
	if v.IsAccess() && v.Field == nil && !isArrayOnEveryPath(c.Loop, v) {
		return errArrayUnproven
	}
	switch {
	case v.Op == ssa.OpGuard:
		return c.convertGuard(v)
	case v.Op.IsStore() && v.Field != nil:
		return c.convertFieldStore(v)
	case v.Op.IsStore():
		return c.convertStore(v)
	case v.Op.IsLoad():
		a, err := c.accessOf(v)
		if err != nil {
			return err
		}
		c.exprs.ofValue[v] = c.load(a)
	}
	return nil
}

// convertGuard makes a check of a guard. It need hold only in the lanes that come to it, unless it protects a load:
// every lane does that, whichever path it takes.
func (c *ifConverter) convertGuard(guard *ssa.Value) error {
	g := c.exprs
	test, err := c.values.predicate(guard.Args[0])
	if err != nil {
		return err
	}
	switch guard.Trap.Reason {
	case jit.RangeCheck:
		if test.cond == ssa.Below {
			test = g.compare(ssa.Below, c.index(test.args[0]), test.args[1])
		}
	case jit.NullCheck:
	default:
		test = g.or(g.not(c.paths.toBlock(guard.Block)), test)
	}
	g.require(test)
	return nil
}

// convertBranch makes a check of each exit from b, other than by the loop's own test.
func (c *ifConverter) convertBranch(b *ssa.Block) error {
	if b.Control == nil || b == c.Test.Block {
		return nil
	}
	if _, err := c.values.predicate(b.Control); err != nil {
		return err
	}
	for _, succ := range b.Succs {
		if !c.Contains(succ) {
			c.exprs.require(c.exprs.not(c.paths.alongEdge(c.Header, b, succ)))
		}
	}
	return nil
}

// convertFieldStore accepts what the hoist pass leaves of "this.sum += a[i]": a store that nothing in the loop reads.
func (c *ifConverter) convertFieldStore(store *ssa.Value) error {
	isUnobserved := store.Block == c.Test.Block && loop.IsOnlyPlace(c.Loop, store) && loop.IsOnlyAccess(c.Loop, store)
	if !isUnobserved || loop.PhiFedBy(c.Loop, store.StoredValue()) == nil {
		return errFieldStore
	}
	c.fieldStores = append(c.fieldStores, store)
	return nil
}

func (c *ifConverter) convertStore(store *ssa.Value) error {
	a, err := c.accessOf(store)
	if err != nil {
		return err
	}
	value, err := c.values.expr(store.StoredValue())
	if err != nil {
		return err
	}
	c.memory.store(a, value)
	return nil
}

// accessOf describes where a load or a store goes.
func (c *ifConverter) accessOf(v *ssa.Value) (*access, error) {
	indexValue, ok := elementIndex(v)
	if !ok {
		return nil, errNotAnElement
	}
	array, err := c.values.expr(v.Args[0])
	if err != nil {
		return nil, err
	}
	index, err := c.values.expr(indexValue)
	if err != nil {
		return nil, err
	}
	return newAccess(c.exprs, v, array, c.index(index))
}

// index returns an index in the form that suits vectors best.
func (c *ifConverter) index(e *expr) *expr {
	if straight := linearBetweenEdges(c.exprs, e); straight != nil {
		c.hasEdges = true
		return straight
	}
	return e
}

// load returns what a load gives. If the last iteration has stored that, it becomes a carried value.
func (c *ifConverter) load(a *access) *expr {
	if !c.memory.readsLastStore(a) {
		return c.memory.load(a)
	}
	phi := c.exprs.newPhi(ssa.TypeOf(a.kind), nil)
	phi.interval = ssa.IntervalOfKind(a.kind, phi.typ)
	c.addCarried(phi, noHeaderPhi)
	return c.memory.forward(a, phi)
}
