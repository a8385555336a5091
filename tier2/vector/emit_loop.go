package vector

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// One trip of a vector loop does these in turn, for width iterations:
//
//  1. The inner loops.
//  2. The checks, any of which may take the side exit.
//  3. For each batch of iterations, the updates of the carried values and then the stores.
//
// Each of them asks for the exprs that it needs, which are emitted on demand, in one of three forms: as vectors by a
// widener, as masks by a masker, or as the scalar of one lane by a scalarizer. These call each other for operands, and
// a checker for preconditions. What has no vector form panics with a simd.Refusal, which ends the plan's trial.
//
// The invariant: an expr is emitted once in each form, in the scope of the innermost loop in which it changes.

// vectorLoop is one loop on vectors while it is being emitted.
type vectorLoop struct {
	*body
	emitters
	header *ssa.Block
	// inductions holds, for each phi of the scalar header, this loop's own if it is an induction variable, or else nil.
	inductions []*ssa.Value
	loopPhis   *loopPhis
	results    map[*carried]result
	// atSparseExit holds the values of the header's phis at the side exit of a sparse loop, which is amid a vector.
	atSparseExit []*ssa.Value
}

// emitters are what turn the exprs of one vector loop into values.
type emitters struct {
	geometry
	scopes  *scopes
	scalars *scalarizer
	vectors *widener
	masks   *masker
	checker *checker
}

func newEmitters(b *body, geo geometry, entry *ssa.Block) emitters {
	scopes := newScopes(geo.unit, entry)
	scalars := &scalarizer{geometry: geo, scopes: scopes, known: map[laneKey]*ssa.Value{}}
	masks := &masker{geometry: geo, scopes: scopes, scalars: scalars, known: map[registerKey]simd.Mask{}}
	checker := &checker{
		geometry: geo,
		exprs:    b.exprs,
		scopes:   scopes,
		scalars:  scalars,
		masks:    masks,
		done:     map[*expr]bool{},
	}
	vectors := &widener{
		geometry: geo,
		scopes:   scopes,
		scalars:  scalars,
		masks:    masks,
		loads:    loadEmitter{geo.unit, b.memory, scalars, checker},
		known:    map[registerKey]*ssa.Value{},
		running:  map[*carried]runningValue{},
	}
	// An operand may be needed in another form than its user, so the emitters refer to each other.
	scalars.vectors, scalars.checker = vectors, checker
	masks.vectors = vectors
	return emitters{geo, scopes, scalars, vectors, masks, checker}
}

// emitTrial emits a loop of VF iterations in blocks that nothing leads to.
func emitTrial(p plan) (l *vectorLoop, err error) {
	err = simd.Try(func() {
		l = emitVectorLoop(p, p.vf(), p.exprs.f.NewBlock(), loop.PhiInputs(p.Loop, ssa.EntryEdge))
		l.valuesAfter(l.scopes.of(p.Loop).Block)
	})
	return l, err
}

// emitVectorLoop emits all but the branches into and around a loop that does width iterations at a time.
// Its invariants go to entry, where the header's phis have the values in start.
func emitVectorLoop(p plan, width int, entry *ssa.Block, start []*ssa.Value) *vectorLoop {
	l := &vectorLoop{
		body:       p.body,
		emitters:   newEmitters(p.body, geometry{unit: p.exprs.unit, narrowest: p.narrowest, width: width}, entry),
		inductions: make([]*ssa.Value, len(start)),
		results:    map[*carried]result{},
	}
	l.header = l.scopes.open(p.Loop, 1).Block
	l.loopPhis = &loopPhis{unit: l.unit, header: l.header}
	for i, phi := range p.phis {
		if phi.isInduction() {
			l.inductions[i] = l.header.NewPhi(phi.typ, start[i])
			l.scalars.define(phi, l.inductions[i])
		}
	}
	if p.isSparse() {
		l.emitSparse(start)
	} else {
		l.emitDense(start, p.batch(width))
	}
	return l
}

func (l *vectorLoop) emitDense(start []*ssa.Value, batch int) {
	main := l.scopes.of(l.Loop)
	context := &carryContext{
		geometry:    l.geometry,
		exprs:       l.exprs,
		hasSideExit: l.hasSideExit(),
		entry:       l.scopes.entry.Builder,
		main:        main.Builder,
		phis:        l.loopPhis,
		vectors:     l.vectors,
		masks:       l.masks,
		selectors:   map[*selection]*selector{},
	}
	var accumulators []accumulator
	for _, c := range l.carried {
		a := context.newAccumulator(c, l.startOf(c, start))
		accumulators = append(accumulators, a)
		l.results[c] = a
	}

	nestEmitter{l.body, l.emitters}.emitInnerLoopsAndChecks(l.Loop)

	stores := storeEmitter{l.geometry, l.memory, main, l.scalars, l.vectors, l.masks}
	for from := 0; from < l.width; from += batch {
		iterations := span{from, from + batch}
		for _, a := range accumulators {
			a.advance(iterations)
		}
		pending := stores.prepare(iterations)
		l.checker.exitIfAnyFailed(main)
		for _, s := range pending {
			main.Store(s)
		}
		main.Forget()
	}
}

// startOf returns what a carried value is on entry, given what the header's phis are.
func (l *vectorLoop) startOf(c *carried, start []*ssa.Value) *ssa.Value {
	if c.index != noHeaderPhi {
		return start[c.index]
	}
	entry := l.scopes.entry.Block
	var onEntry func(e *expr) *ssa.Value
	onEntry = func(e *expr) *ssa.Value {
		switch {
		case e.isInvariant():
			return e.value
		case e.op == ssa.OpPhi:
			return start[slices.Index(l.phis, e)]
		}
		return e.emit(entry, e.mapOperands(onEntry)...)
	}
	a := c.phi.access
	return entry.LoadElem(a.kind, a.array.value, onEntry(a.index))
}

// close ends a loop that does count iterations in all, and returns the block after it. odds are those of its back edge.
func (l *vectorLoop) close(count *ssa.Value, odds float32) *ssa.Block {
	f := l.exprs.f
	entry, latch, after := l.scopes.entry.Block, l.scopes.of(l.Loop).Block, f.NewBlock()
	var continues *ssa.Value
	for i, own := range l.inductions {
		if own == nil {
			continue
		}
		phi := l.phis[i]
		next := advanceInduction(latch, phi, own, f.Int(int32(l.width)))
		own.Args = append(own.Args, next)
		if phi.value == l.Counter {
			end := advanceInduction(entry, phi, own.Args[ssa.EntryEdge], count)
			continues = latch.Cmp(ssa.Ne, next, end)
		}
	}
	l.loopPhis.close()
	entry.Goto(l.header)
	latch.If(continues, l.header, after, odds)
	return after
}

// valuesAfter emits into b, after the loop, the carried values among the header's phis. The caller sets the others.
func (l *vectorLoop) valuesAfter(b *ssa.Block) []*ssa.Value { return l.valuesAt(b, afterTrip) }

// valuesAtSideExit emits the values of the header's phis in the first iteration that the side exit leaves undone.
func (l *vectorLoop) valuesAtSideExit() []*ssa.Value {
	if l.isSparse() {
		return l.atSparseExit
	}
	return l.valuesAt(l.scopes.sideExit, beforeTrip)
}

func (l *vectorLoop) valuesAt(block *ssa.Block, when moment) []*ssa.Value {
	b := l.scopes.entry.At(block)
	values := slices.Clone(l.inductions)
	for i, phi := range l.phis {
		if phi.carried != nil {
			values[i] = l.results[phi.carried].emitResult(b, when)
		}
	}
	return values
}
