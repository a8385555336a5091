package opt

import (
	"slices"

	"github.com/moka/moka/internal/jit"
	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/tier2/ssa"
)

// vectorUnit is what a processor can do with vectors.
type vectorUnit struct {
	bytes int // in a register
	// wide marks AVX2, which has masked stores, and lanes enough to pay for building a product or a quotient out of other operations.
	wide bool
}

func vectorUnitOf(t jit.Target) (vectorUnit, bool) {
	if t.Arch == jit.ARM64 {
		return vectorUnit{bytes: 16}, true
	}
	return vectorUnit{bytes: 32, wide: true}, t.AVX >= 2
}

// vectorizeLoops puts fast loops on vectors in front of the counted loops over arrays.
//
// Each lane does one round. A branch within the loop becomes a mask. If any lane would leave the loop early or fail
// a guard, the fast loop stops before it stores anything, and the counted loop goes on from there. So exceptions and
// exits happen in the counted loop alone, at the right round. A fast loop has no poll.
func (o *Optimizer) vectorizeLoops() (changed bool) {
	unit, ok := vectorUnitOf(o.options.Target)
	if !ok || o.f.Irreducible {
		return false
	}
	const sizeLimit = 160
	for _, l := range o.f.Loops {
		c, counted := asCounted(l)
		if !counted || l.HasInner || c.counter.Type != ssa.Int || !isHot(l, 10) || codeSize(l.Blocks...) > sizeLimit {
			continue
		}
		if p := planVectors(c, unit); p != nil {
			changed = p.apply(o) || changed
		}
	}
	return changed
}

// vectorPlan is how a loop can run on vectors.
type vectorPlan struct {
	countedLoop
	vectorUnit
	count int         // of lanes
	ints  layout.Kind // the lane of an int: narrower than Int if only its low bits matter

	stores     []*ssa.Value
	guards     []*ssa.Value
	exits      []*ssa.Block // besides the loop's test
	reductions []*reduction // for each phi of the header, if it is one
	terms      []*ssa.Value // for each phi of the header, if it is an ordered sum
	carriers   map[*ssa.Value]*ssa.Value

	// The trial finds these.
	loads   []*ssa.Value
	strides map[*ssa.Value]int64 // of each access, in elements
	anchors map[*ssa.Value]int64 // the least constant that any index adds to each base
	size    int                  // of one vector's worth of code
}

func planVectors(c countedLoop, unit vectorUnit) *vectorPlan {
	p := &vectorPlan{countedLoop: c, vectorUnit: unit}
	if !p.findEffects() || !p.findReductions() {
		return nil
	}
	// The widest type sets the number of lanes, so the narrowest choice that works is the best.
	for _, choice := range [...]struct {
		ints  layout.Kind
		count int
	}{{layout.Byte, p.bytes}, {layout.Short, p.bytes / 2}, {layout.Int, p.bytes / 4}, {layout.Int, p.bytes / 8}} {
		if p.ints, p.count = choice.ints, choice.count; p.Trips >= float32(p.count) && p.try() {
			return p
		}
	}
	return nil
}

func (p *vectorPlan) findEffects() bool {
	for _, b := range p.Blocks {
		for _, v := range b.Values {
			switch {
			case v.Op == ssa.OpGuard:
				p.guards = append(p.guards, v)
			case v.Op == ssa.OpStoreElem && v.Order == ssa.Plain:
				p.stores = append(p.stores, v)
			case v.Op != ssa.OpPoll && (v.HasEffect() || v.Op.NeedsState()):
				return false
			}
		}
		if b.Kind != ssa.BlockGoto && b.Kind != ssa.BlockIf {
			return false
		}
		if b != p.block && leaves(p.Loop, b) {
			p.exits = append(p.exits, b)
		}
	}
	return true
}

func (p *vectorPlan) mayStop() bool { return len(p.guards)+len(p.exits) > 0 }

// try builds one round in a block that leads nowhere, and reports whether everything had a vector form.
func (p *vectorPlan) try() bool {
	p.loads, p.strides, p.anchors = nil, map[*ssa.Value]int64{}, map[*ssa.Value]int64{}
	nowhere := p.Header.Func.NewBlock()
	w := p.newWriter(nowhere, nowhere, p.Header.Phis)
	w.trial = true
	for i, r := range p.reductions {
		if r != nil {
			w.combine(r, []*ssa.Value{w.advance(r, w.startValue(r, p.Header.Phis[i], true), 1)})
		} else if term := p.terms[i]; term != nil {
			w.addInOrder(p.Header.Phis[i], term)
		}
	}
	w.stopMask()
	w.store()
	p.size = len(nowhere.Values)
	return !w.failed
}

func (p *vectorPlan) apply(o *Optimizer) bool {
	conditions, possible := p.conditions()
	if !possible {
		return false
	}
	const sizeLimit = 64
	parts := 1
	for parts < 4 && 2*parts*p.size <= sizeLimit && p.Trips >= float32(8*parts*p.count) && (len(p.stores) == 0 || !p.mayStop()) {
		parts *= 2
	}
	if headerPoll(p.Loop) != nil && !slices.ContainsFunc(slices.Concat(p.loads, p.stores), func(v *ssa.Value) bool { return p.strides[v] != 0 }) {
		p.buildInStrips(parts, conditions)
		return true
	}
	p.align(o)
	if parts > 1 {
		p.build(newFastLoop(p.countedLoop, int64(parts*p.count), p.repeats(p.Preheader()), conditions...))
	}
	p.build(newLastFastLoop(p.countedLoop, int64(p.count), conditions...))
	return true
}

// buildInStrips is for a loop that no array bounds. The fast loop stops now and then, for one round
// of the counted loop and its poll, whose back edge leads to the fast loop again.
func (p *vectorPlan) buildInStrips(parts int, conditions []*ssa.Value) {
	const strip = 1 << 14
	outer, latch := p.Preheader().SplitEdge(0), p.Latch()
	for _, phi := range p.Header.Phis {
		phi.Args[ssa.EntryEdge] = outer.NewPhi(phi.Type, phi.Args[ssa.EntryEdge])
	}
	repeats, most := p.repeats(outer), outer.Func.Int(strip)
	p.build(newFastLoop(p.countedLoop, int64(parts*p.count), outer.Select(outer.Cmp(ssa.Below, repeats, most), repeats, most), conditions...))
	moveEdge(latch, p.Header, outer)
}

// align runs the first few rounds of a long loop apart, so that no vector of one access straddles a cache line. It prefers a store.
func (p *vectorPlan) align(o *Optimizer) {
	const leastVectors = 64
	accesses := slices.Concat(p.stores, p.loads)
	i := slices.IndexFunc(accesses, func(v *ssa.Value) bool { return p.strides[v] == 1 && int(v.Kind.Size())*p.count == p.bytes })
	trips := p.Trips
	if i < 0 || len(p.Blocks) != 2 || trips < float32(leastVectors*p.count) {
		return
	}
	b, access := p.Preheader(), accesses[i]
	shift := int64(access.Kind.Shift())
	first, _ := progression(p.Loop, b, access.Args[1])
	array := b.BinaryConst(ssa.OpShl, b.Unary(ssa.OpBitcast, ssa.Int, access.Args[0]), layout.RefShift-shift)
	position := b.BinaryConst(ssa.OpAdd, b.Binary(ssa.OpAdd, array, first), int64(layout.ArrayBase(access.Kind))>>shift)
	rounds, repeats := b.BinaryConst(ssa.OpAnd, b.Unary(ssa.OpNeg, ssa.Int, position), int64(p.count-1)), p.repeats(b)
	p.Trips = float32(p.count) / 2
	o.unroll(newFastLoop(p.countedLoop, 1, b.Select(b.Cmp(ssa.Below, rounds, repeats), rounds, repeats)))
	p.Trips = trips
}

// conditions emits into the preheader what must hold for the fast loops to run.
func (p *vectorPlan) conditions() (list []*ssa.Value, possible bool) {
	b, accesses := p.Preheader(), slices.Concat(p.loads, p.stores)
	repeats := asUnsigned(b, p.repeats(b), ssa.Long)
	for i, v := range accesses {
		// A lane may come to an access that its round never would.
		if p.mayStop() || !runsEveryRound(p.Loop, v.Block) {
			list = append(list, p.alwaysHolds(ssa.Below, v.Args[1], b.Unary(ssa.OpLength, ssa.Int, v.Args[0]), repeats)...)
		}
		if v.Op == ssa.OpStoreElem {
			for _, other := range accesses[:i] {
				list = append(list, p.independent(other, v))
			}
		}
	}
	return list, !slices.ContainsFunc(list, func(cond *ssa.Value) bool { return cond.IsConst(0) })
}

// independent emits the test that it makes no difference to do an access, for all lanes, before a store.
func (p *vectorPlan) independent(access, store *ssa.Value) *ssa.Value {
	b, f := p.Preheader(), p.Header.Func
	if access.Alias != store.Alias || f.Distinct(access.Args[0], store.Args[0]) {
		return f.Bool(true)
	}
	differ, stride := b.Cmp(ssa.Ne, access.Args[0], store.Args[0]), p.strides[store]
	if p.strides[access] != stride {
		return differ
	}
	// The access comes to what the store writes after so many rounds, which must not be within a vector.
	x, m := splitOffset(store.Args[1])
	y, n := splitOffset(access.Args[1])
	distance := f.Const(ssa.Int, m-n)
	if x != y {
		storeFirst, _ := progression(p.Loop, b, x)
		accessFirst, _ := progression(p.Loop, b, y)
		distance = b.Binary(ssa.OpAdd, b.Binary(ssa.OpSub, storeFirst, accessFirst), distance)
	}
	if stride == 2 { // only the rounds of one of the two kinds of element can meet
		if distance.Op != ssa.OpConst {
			return differ
		}
		if distance.Aux%2 != 0 {
			return f.Bool(true)
		}
		distance, stride = f.Const(ssa.Int, distance.Aux/2), 1
	}
	nearest := int64(0)
	if comesBefore(access, store) {
		nearest = 1
	}
	lag := b.BinaryConst(ssa.OpSub, b.BinaryConst(ssa.OpMul, distance, stride), nearest)
	apart := b.Cmp(ssa.AboveEq, lag, f.Const(ssa.Int, int64(p.count)-nearest))
	if apart.IsConst(1) || differ.IsConst(0) {
		return apart
	}
	return differ
}

func comesBefore(v, w *ssa.Value) bool {
	if v.Block != w.Block {
		return v.Block.Index < w.Block.Index
	}
	return slices.Index(v.Block.Values, v) < slices.Index(v.Block.Values, w)
}

// build fills a fast loop, which may do several vectors at a time.
func (p *vectorPlan) build(fast *fastLoop) {
	f, parts := p.Header.Func, int(fast.width)/p.count
	w := p.newWriter(fast.entry, fast.header, fast.phis)

	// Each part has its own sums, so that they do not wait for each other.
	var sums, nextSums []*ssa.Value
	var stop mask
	next := slices.Clone(fast.phis)
	for part := range parts {
		w.startPart(part)
		for i, r := range p.reductions {
			if r != nil {
				sum := fast.header.NewPhi(ssa.Vector, w.startValue(r, fast.phis[i].Args[ssa.EntryEdge], part == parts-1))
				sum.Shape = w.shapeOf(r.phi.Type)
				sum.Args = append(sum.Args, w.advance(r, sum, parts))
				sums, nextSums = append(sums, sum), append(nextSums, sum.Args[ssa.BackEdge])
			} else if term := p.terms[i]; term != nil {
				next[i] = w.addInOrder(next[i], term)
			}
		}
		if !p.mayStop() {
			w.store()
		} else if part == 0 {
			stop = w.stopMask()
		} else {
			stop = w.either(stop, w.stopMask())
		}
	}
	if p.mayStop() {
		const unlikely = 0.01
		stopped, onward := f.NewBlock(), f.NewBlock()
		w.b.If(w.add(ssa.OpAnyLane, ssa.Int, stop.bits.Shape, w.plain(stop)), stopped, onward, unlikely)
		w.b = stopped
		fast.leave(stopped, w.results(fast.phis, sums))
		w.b = onward
		w.store()
	}

	for i, phi := range p.Header.Phis {
		if p.carriers[phi] == nil {
			next[i] = w.b.Binary(ssa.OpAdd, next[i], fast.entry.BinaryConst(ssa.OpMul, invariantStep(p.Loop, phi), fast.width))
		}
	}
	w.b = fast.close(w.b, next)
	fast.finish(w.b, w.results(next, nextSums))
	if w.failed {
		panic("opt: a loop that passed its trial has no vector form")
	}
}
