package opt

import (
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "emptyloops" is loop deletion. A counted loop without effects runs only its last iteration, if that needs
// nothing but linear values from those before it. Their closed forms become its first values.
//
//	do { s += 3 } while (++i < n)          k = the count of back edges; s += 3*k; i += k
//	                                       s += 3; ++i
//
// It speculates that the counter does not wrap. Removing a loop may empty the one around it, so the pass repeats.
func (o *Optimizer) removeEmptyLoops() (changed bool) {
	const most = 32 // since each costs a few walks of the whole graph
	for range most {
		removed := o.removeOneEmptyLoop()
		if !removed {
			break
		}
		changed = true
		o.f.Clean()
		// The test in front of a rotated loop is left, and a select of its results may be linear in the outer loop.
		converted := o.convertBranches()
		if converted {
			o.f.Clean()
		}
	}
	return changed
}

func (o *Optimizer) removeOneEmptyLoop() (removed bool) {
	for _, l := range o.f.Loops {
		c, counted := loop.AsCounted(l)
		if !counted || l.HasInner || o.f.Irreducible || !isIdle(c) || !o.needsOnlyLinearPhis(l) {
			continue
		}
		s := speculator{loop: l}
		ends := s.speculate(safeSpeculation, c.CannotWrap(l.Preheader()))
		if ends {
			skipToLastIteration(c)
			return true
		}
	}
	return false
}

func skipToLastIteration(c loop.Counted) {
	l, b := c.Loop, c.Preheader()
	backEdges := c.BackEdgeCount(b)
	for _, phi := range l.Header.Phis {
		if loop.IsLinear(l, phi, 1) {
			first, stride := loop.Progression(l, b, phi)
			distance := b.Binary(ssa.OpMul, b.AsUnsigned(backEdges, phi.Type), stride)
			phi.Args[ssa.EntryEdge] = b.Binary(ssa.OpAdd, first, distance)
		}
	}
	if poll := loop.HeaderPoll(l); poll != nil {
		poll.Remove()
	}
	c.Block.KeepOnly(c.ExitEdge())
}

// isIdle reports whether the loop has no effect but its poll, and no exit but its test.
func isIdle(c loop.Counted) bool {
	poll := loop.HeaderPoll(c.Loop)
	isObservable := func(v *ssa.Value) bool { return v != poll && (v.HasEffect() || v.Op.NeedsState()) }
	return !anyValue(c.Blocks, isObservable) && !c.EndsEarly()
}

// needsOnlyLinearPhis reports whether the loop's branches and the code after it depend on no other phi of its header.
func (o *Optimizer) needsOnlyLinearPhis(l *ssa.Loop) bool {
	o.marks.reset(o.f.NumValues())
	linear := true
	var need func(v *ssa.Value)
	needOperands := func(v *ssa.Value) {
		for _, a := range v.Args {
			need(a)
		}
		need(v.State)
	}
	need = func(v *ssa.Value) {
		if v == nil || loop.IsInvariant(l, v) || o.marks[v.ID] {
			return
		}
		o.marks[v.ID] = true
		if loop.IsHeaderPhi(l, v) {
			linear = linear && loop.IsLinear(l, v, 1)
		} else {
			needOperands(v)
		}
	}
	for _, b := range o.f.Blocks {
		need(b.Control)
		if !l.Contains(b) {
			for v := range b.All {
				needOperands(v)
			}
		}
	}
	return linear
}
