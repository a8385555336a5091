package opt

import (
	"math"
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "propagate" does in one walk down the dominator tree the optimisations that feed on each other:
//
//   - constant folding and algebraic rules (ssa.Block.Simplify, and reduce.go for those that need context),
//   - global value numbering, or GVN (gvn.go),
//   - redundant load elimination and store-to-load forwarding (loads.go),
//   - conditional elimination: guards and branches are decided (decide.go) from the intervals, relations and
//     classes that the tests above them imply (knowledge.go). This is what removes most null and range checks.
//
// It needs no iteration, since the walk meets a block after all its predecessors but those that close a cycle.
// Of those it assumes the worst, except for what induction.go can show. It skips the blocks that no live edge reaches.
// It leaves no OpRefine, and a constant as the condition of each branch that it has decided.
//
//	if (i >= 0 && i < a.length) {          if (i >= 0 && i < a.length) {
//	    guard(i <u a.length)
//	    a[i] = x                               a[i] = x
//	    guard(i <u a.length)
//	    return a[i] + 0                        return x
//	}                                      }

// propagator is the state of the walk.
type propagator struct {
	*Optimizer
	knowledge
	numbers numbering
	memory  memory
	reached table[bool]   // by block
	merged  table[belief] // of each phi, over the edges met so far
	// last allows the rewrites that would hide something from a later pass.
	last bool
}

func (o *Optimizer) propagate() bool { return o.propagator.run(o, false) }

// propagateLast is the pass "finish".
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
	case from.Index >= to.Index: // the walk has yet to come to from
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

// isReached reports whether a live edge, other than a back edge, leads to b.
func (p *propagator) isReached(b *ssa.Block) bool {
	return slices.ContainsFunc(b.Preds, func(pred *ssa.Block) bool { return p.isLive(pred, b) && !b.Dominates(pred) })
}

// visit optimises b and the blocks that it dominates, and then forgets what held only there.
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

// visitPhi replaces a phi that has one live input or equals another phi, and otherwise notes what is known of it.
func (p *propagator) visitPhi(phi *ssa.Value) {
	phi.ResolveArgs()
	same, cyclic := p.onlyLiveInput(phi)
	if same == nil {
		same = p.numbers.find(phi, phi.Block)
	}
	switch merged := *p.merged.at(phi.ID); {
	case same != nil:
		phi.ReplaceWith(same)
	case cyclic: // of what the back edge brings, only its static type is known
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

// onlyLiveInput returns the one value, other than itself, that a phi gets along its live edges, or nil.
// It also reports whether any such input comes along an edge that closes a cycle.
func (p *propagator) onlyLiveInput(phi *ssa.Value) (only *ssa.Value, cyclic bool) {
	b := phi.Block
	several, entered := false, false
	for i, a := range phi.Args {
		if a == phi || !p.isLive(b.Preds[i], b) {
			continue
		}
		if b.Preds[i].Index < b.Index {
			entered = true
		} else {
			cyclic = true
		}
		several = several || only != nil && a != only
		only = a
	}
	if several || !entered {
		return nil, cyclic
	}
	return only, cyclic
}

func (p *propagator) visitValues(b *ssa.Block) {
	for _, v := range p.takeValues(b) {
		p.visitValue(b, v)
		if v.Op == ssa.OpTrap { // the rest of the block is dead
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
	p.substituteConstants(v)
	end := len(b.Values)
	if w := p.simpler(b, v); w != nil {
		p.revisitFrom(b, end)
		v.ReplaceWith(w.Resolved())
		return
	}
	if v.Op.IsStore() && p.storesWhatIsThere(v) {
		return
	}
	b.AppendSafe(v)
	p.memory.record(v)
	// The checks of these have passed, or they would not run.
	switch v.Op {
	case ssa.OpLoadElem, ssa.OpStoreElem:
		p.narrow(v.Args[1], ssa.Between(0, math.MaxInt32))
	case ssa.OpNewArray:
		p.narrow(v.Args[0], ssa.Between(0, layout.MaxArrayLength))
	}
}

// substituteConstants gives v a constant for each argument that can have only one value here.
// An object that v dereferences stays: if that is null, v never runs.
func (p *propagator) substituteConstants(v *ssa.Value) {
	for i, a := range v.Args {
		if r := p.interval(a); r.IsOneValue() && a.Op != ssa.OpConst && !v.Dereferences(i) {
			v.Args[i] = p.f.Const(a.Type, r.Lo)
		}
	}
}

// revisitFrom optimises in turn the values that a rewrite has appended to b, from a place on.
func (p *propagator) revisitFrom(b *ssa.Block, place int) {
	var buffer [4]*ssa.Value
	fresh := append(buffer[:0], b.Values[place:]...)
	b.Values = b.Values[:place]
	for _, v := range fresh {
		p.visitValue(b, v)
	}
}

// visitGuard drops a guard that always passes, and makes a trap of one that never does.
func (p *propagator) visitGuard(b *ssa.Block, guard *ssa.Value) {
	switch holds, known := p.decide(guard.Args[0]); {
	case !known:
		p.learn(guard.Args[0], true)
	case holds:
		return
	default:
		turnIntoTrap(guard)
	}
	b.Append(guard)
}

// simpler returns a value to use for v, and appends to b what that value needs. If there is none, it notes
// what is known of v and returns nil.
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

// storesWhatIsThere reports whether memory is known to hold the stored value already.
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

// visitEnding decides b's branch if it can, and tells the phis of its successors what they get from b.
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
		input := *p.belief(phi.Args[edge].Resolved())
		merged := p.merged.at(phi.ID)
		if !merged.set {
			*merged = input
			continue
		}
		if phi.Type == ssa.Ref {
			merged.facts = joinFacts(*merged, input)
		}
		merged.interval = merged.interval.Union(input.interval)
	}
	p.forget(learned)
}

// joinFacts returns what holds of either of two references. Null takes nothing from the class of the other.
func joinFacts(a, b belief) ssa.Facts {
	switch {
	case a.isNull():
		b.facts.NonNull = false
		return b.facts
	case b.isNull():
		a.facts.NonNull = false
		return a.facts
	}
	return a.facts.Or(b.facts)
}
