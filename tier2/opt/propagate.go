package opt

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// propagator does in one walk down the dominator tree all that feeds on what came before: simplifying, value
// numbering, load elimination, and deciding guards and branches from intervals, relations and classes.
// The walk meets a block after all its predecessors but those that close a cycle.
type propagator struct {
	*Optimizer
	knowledge
	numbers numbering
	memory  memory
	reached table[bool]
	merged  table[belief] // of each phi, over the edges met so far
	// last allows the rewrites that would hide something from a later pass.
	last bool
}

func (o *Optimizer) propagate() bool     { return o.propagator.run(o, false) }
func (o *Optimizer) propagateLast() bool { return o.propagator.run(o, true) }

func (p *propagator) run(o *Optimizer, last bool) bool {
	f := o.f
	p.Optimizer, p.last = o, last
	p.knowledge.reset(f)
	p.numbers.reset(f.NumValues())
	p.memory.reset(f)
	p.reached.reset(f.NumBlocks())
	p.merged.reset(f.NumValues())
	p.visit(f.Entry)
	return true
}

// isLive reports whether control may take an edge, as far as the walk has come.
func (p *propagator) isLive(from, to *ssa.Block) bool {
	switch c := from.Control; {
	case from.Index >= to.Index:
		return true
	case !p.reached[from.ID]:
		return false
	case c == nil || c.Op != ssa.OpConst:
		return true
	case from.Kind == ssa.BlockSwitch:
		return from.Succs[from.SuccFor(int32(c.Aux))] == to
	default:
		return (c.Aux != 0) == (from.Succs[0] == to)
	}
}

func (p *propagator) isReached(b *ssa.Block) bool {
	return slices.ContainsFunc(b.Preds, func(pred *ssa.Block) bool { return p.isLive(pred, b) && !b.Dominates(pred) })
}

func (p *propagator) visit(b *ssa.Block) {
	p.reached[b.ID] = true
	learned, accessed := p.mark(), p.memory.mark()
	if len(b.Preds) == 1 && b.Preds[0].Index < b.Index {
		p.learnEdge(b.Preds[0], b)
	}
	p.memory.enter(b)
	for _, phi := range b.Phis {
		p.visitPhi(phi)
	}
	if b.IsHeader() && len(b.Preds) == 2 {
		p.learnInductions(b.Loop)
		p.learnNonNull(b.Loop)
	}
	if b != p.f.Entry {
		p.visitValues(b)
	}
	p.visitEnding(b)
	for _, child := range b.Children {
		if p.isReached(child) {
			p.visit(child)
		}
	}
	p.forget(learned)
	p.memory.forget(accessed)
}

func (p *propagator) visitPhi(phi *ssa.Value) {
	b := phi.Block
	phi.ResolveArgs()
	var only *ssa.Value
	inputs, cyclic, entered := 0, false, false
	for i, a := range phi.Args {
		if p.isLive(b.Preds[i], b) && a != phi {
			forward := b.Preds[i].Index < b.Index
			cyclic, entered = cyclic || !forward, entered || forward
			if a != only {
				only, inputs = a, inputs+1
			}
		}
	}
	if inputs != 1 || !entered {
		only = p.numbers.find(phi, b)
	}
	switch merged := *p.merged.at(phi.ID); {
	case only != nil:
		phi.ReplaceWith(only)
	case cyclic:
		if phi.Type == ssa.Ref {
			phi.Facts = phi.Facts.And(ssa.MergedFacts(phi.Args))
			p.belief(phi).facts = phi.Facts
		}
	case merged.set:
		phi.Facts = phi.Facts.And(merged.facts)
		known := p.belief(phi)
		known.interval, known.facts = merged.interval, phi.Facts
	}
}

func (p *propagator) visitValues(b *ssa.Block) {
	for _, v := range p.takeValues(b) {
		p.visitValue(b, v)
		if v.Op == ssa.OpTrap {
			b.Detach()
			b.Exit()
			return
		}
	}
}

// visitValue appends v to b, or replaces it.
func (p *propagator) visitValue(b *ssa.Block, v *ssa.Value) {
	v.ResolveArgs()
	switch v.Op {
	case ssa.OpState, ssa.OpVirtual:
		b.Append(v)
		return
	case ssa.OpRefine:
		p.learnFacts(v.Args[0], v.Facts)
		v.ReplaceWith(v.Args[0])
		return
	case ssa.OpGuard:
		p.visitGuard(b, v)
		return
	}
	for i, a := range v.Args {
		if r := p.interval(a); r.IsOneValue() && a.Op != ssa.OpConst && !v.Dereferences(i) {
			v.Args[i] = p.f.Const(a.Type, r.Lo)
		}
	}
	before := len(b.Values)
	if w := p.simpler(b, v); w != nil {
		var buffer [4]*ssa.Value
		fresh := append(buffer[:0], b.Values[before:]...)
		b.Values = b.Values[:before]
		for _, needed := range fresh {
			p.visitValue(b, needed)
		}
		v.ReplaceWith(w.Resolved())
		return
	}
	if v.Op.IsStore() && p.storesWhatIsThere(v) {
		return
	}
	b.AppendSafe(v)
	p.memory.record(v)
	switch v.Op {
	case ssa.OpLoadElem, ssa.OpStoreElem:
		p.narrow(v.Args[1], ssa.Between(0, ssa.IntervalOf(ssa.Int).Hi))
	case ssa.OpNewArray:
		p.narrow(v.Args[0], ssa.Between(0, layout.MaxArrayLength))
	}
}

func (p *propagator) visitGuard(b *ssa.Block, guard *ssa.Value) {
	switch holds, known := p.decide(guard.Args[0]); {
	case !known:
		p.learn(guard.Args[0], true)
	case holds:
		return
	default:
		guard.Op, guard.Args = ssa.OpTrap, nil
	}
	b.Append(guard)
}

// simpler returns a value to use for v, or nil. It appends to b what that value needs.
func (p *propagator) simpler(b *ssa.Block, v *ssa.Value) *ssa.Value {
	if w := b.Simplify(v); w != nil {
		return w
	}
	if w := p.reduce(b, v); w != nil {
		return w
	}
	if v.IsPlainAccess() && v.Op.IsLoad() {
		if earlier := p.memory.lastAccess(p.f, v); earlier != nil {
			if earlier.Op.IsStore() {
				return b.Narrow(v.Kind, earlier.StoredValue())
			}
			return earlier
		}
	}
	r := ssa.IntervalOf(v.Type)
	if v.Type.IsInteger() {
		r = p.evaluate(v)
		if r.IsOneValue() && !v.HasEffect() {
			return p.f.Const(v.Type, r.Lo)
		}
	}
	if isNumbered(v) {
		if w := p.numbers.find(v, b); w != nil {
			p.narrow(w, r)
			return w
		}
	}
	*p.of.at(v.ID) = belief{interval: r, facts: v.Facts, set: true}
	return nil
}

func (p *propagator) storesWhatIsThere(store *ssa.Value) bool {
	if !store.IsPlainAccess() {
		return false
	}
	earlier := p.memory.lastAccess(p.f, store)
	if earlier != nil && earlier.Op.IsStore() {
		earlier = earlier.StoredValue()
	}
	return earlier == store.StoredValue()
}

func (p *propagator) visitEnding(b *ssa.Block) {
	if b.Control != nil {
		b.Control = b.Control.Resolved()
	}
	switch b.Kind {
	case ssa.BlockIf:
		if holds, known := p.decide(b.Control); known {
			b.Control = p.f.Bool(holds)
		}
	case ssa.BlockSwitch:
		if r := p.interval(b.Control); r.IsOneValue() {
			b.Control = p.f.Const(ssa.Int, r.Lo)
		}
	}
	for _, s := range b.Succs {
		if len(s.Phis) > 0 && s.Index > b.Index && p.isLive(b, s) {
			p.mergeInto(s, b)
		}
	}
}

// mergeInto widens what is known of the phis of to by what comes along one edge.
func (p *propagator) mergeInto(to, from *ssa.Block) {
	learned, edge := p.mark(), to.PredIndex(from)
	p.learnEdge(from, to)
	for _, phi := range to.Phis {
		input, merged := *p.belief(phi.Args[edge].Resolved()), p.merged.at(phi.ID)
		null := ssa.Exactly(0)
		switch {
		case !merged.set:
			*merged = input
		case phi.Type != ssa.Ref:
		case merged.interval == null:
			merged.facts = input.facts
			fallthrough
		case input.interval == null:
			merged.facts.NonNull = false
		default:
			merged.facts = merged.facts.Or(input.facts)
		}
		merged.interval = merged.interval.Union(input.interval)
	}
	p.forget(learned)
}
