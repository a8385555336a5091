package opt

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "escape" is partial escape analysis with scalar replacement, after Stadler, Würthinger and Mössenböck.
//
// A new object starts out virtual: it is only a list of the values in its slots, which are its fields or elements.
// Loads, stores, locks and type tests of a virtual object are done on that list, and vanish. At the first use on a path
// that needs a real object, it is materialised: allocated and filled. A frame state needs no real object, and gets an
// OpVirtual from which deoptimization can make one.
//
//	p = new Point(x, y)
//	if (rare) log(p)                if (rare) { p = new Point(x, y); log(p) }
//	return p.x + 1                  return x + 1
//
// The analysis walks the blocks in order, and merges the objects' states where paths meet (escape_merge.go). It is
// optimistic: it assumes that a loop neither changes an object nor lets it escape. Where an assumption proves wrong, or
// an object would be allocated about as often anyway, it retracts the assumption and walks again. A last walk, which
// makes the same choices, rewrites the graph. The pass needs a reducible graph, and gives up after a few walks.
//
// A materialised object is a moved allocation. An error from it would come under the wrong handlers, and after effects
// that it should have prevented. So it has no frame state and never fails, and the code speculates that the heap has
// room. Later passes must leave a poll soon after it; see isMoved.

// escapeAnalysis is the state of the pass.
type escapeAnalysis struct {
	*Optimizer
	liveness
	retracted map[assumption]bool
	mustRetry bool // this walk has retracted an assumption
	rewriting bool // this is the last walk
	unmovable bool // an object that would be materialised must stay where it is allocated

	// What one walk finds.
	replacements table[*ssa.Value] // what a removed load or phi equals
	exits        table[heap]       // at the end of each block
	entries      table[heap]       // at the start of each loop header
	objects      []*object
	slab         []*ssa.Value // backs the slots
	states       stateWriter

	// Counters, of which only differences matter.
	materializations int
	calls            int
}

// An assumption is that a loop, named by its header, leaves a slot of an object as it is. If slot is wholeObject,
// it is that the object can be virtual at the start of a block or, in its own block, at its allocation.
type assumption struct {
	block, origin ssa.ID
	slot          int
}

const wholeObject = -1

func (e *escapeAnalysis) assumes(b *ssa.Block, origin *ssa.Value, slot int) bool {
	return !e.retracted[assumption{b.ID, origin.ID, slot}]
}

func (e *escapeAnalysis) retract(b *ssa.Block, origin *ssa.Value, slot int) {
	if e.assumes(b, origin, slot) {
		e.retracted[assumption{b.ID, origin.ID, slot}] = true
		e.mustRetry = true
	}
}

// giveUp makes the next walks leave an object as it is.
func (e *escapeAnalysis) giveUp(obj *object) { e.retract(obj.origin.Block, obj.origin, wholeObject) }

// follows reports whether the analysis has not given up on the object that origin makes.
func (e *escapeAnalysis) follows(origin *ssa.Value) bool {
	return e.assumes(origin.Block, origin, wholeObject)
}

// replaceScalars removes or delays allocations, with their loads, stores and locks.
func (o *Optimizer) replaceScalars() (changed bool) {
	e := &o.escapes
	e.Optimizer = o
	if o.f.Irreducible {
		return false
	}
	e.findCandidates(o.f)
	if len(e.candidates) == 0 {
		return false
	}
	o.f.SplitCriticalEdges() // so that an object can be materialised on one edge into a merge
	e.findLiveness(o.f)
	settled := e.analyze()
	if !settled {
		return false
	}
	e.rewriting = true
	e.walk()
	o.f.ProtectNew() // the stores that fill objects
	return true
}

// analyze walks until all assumptions hold. It reports whether that came soon enough, and with something to gain.
func (e *escapeAnalysis) analyze() (settled bool) {
	const maxWalks = 12
	e.retracted, e.rewriting, e.unmovable = map[assumption]bool{}, false, false
	for range maxWalks {
		before := e.materializations
		e.walk()
		if !slices.ContainsFunc(e.objects, func(obj *object) bool { return e.follows(obj.origin) }) {
			return false
		}
		if e.mustRetry {
			continue
		}
		movesAllocations := e.materializations > before
		if !movesAllocations || e.options.HeapHasRoom == nil || e.options.HeapHasRoom() {
			return true
		}
		e.unmovable = true
	}
	return false
}

func (e *escapeAnalysis) walk() {
	// leastGain is the share of an object's allocations that must go for it to be moved.
	const leastGain = 0.2
	f := e.f
	e.replacements.reset(f.NumValues())
	e.exits.reset(f.NumBlocks())
	e.entries.reset(f.NumBlocks())
	e.states.reset()
	e.objects, e.slab, e.mustRetry = e.objects[:0], e.slab[:0], false
	for _, b := range f.Blocks[1:] {
		e.walkBlock(b)
	}
	for _, obj := range e.objects {
		if obj.cost > (1-leastGain)*obj.origin.Block.Freq && !obj.savesBarriers {
			e.giveUp(obj)
		}
	}
}

func (e *escapeAnalysis) walkBlock(b *ssa.Block) {
	at := point{e, b, e.enter(b)}
	e.states.forget()
	values := b.Values
	if e.rewriting {
		values = e.takeValues(b)
	}
	for _, v := range values {
		removed := at.virtualize(v)
		if !removed {
			at.keep(v)
		}
	}
	e.exits[b.ID] = at.heap
	if b.Loop != nil && b == b.Loop.Latch() {
		at.closeLoop(b.Loop)
	}
}

// resolve returns the value, or the object's origin, that v stands for.
func (e *escapeAnalysis) resolve(v *ssa.Value) *ssa.Value {
	if w := e.replacements.get(v.ID); w != nil {
		return w
	}
	return v
}

// isRemovable reports whether v makes an object that may be kept virtual. The collector must see a
// java.lang.ref.Reference, to clear it and to queue it.
func isRemovable(v *ssa.Value) bool {
	if v.Op == ssa.OpNew {
		return v.Class.Block.Shape == layout.Instance
	}
	return v.Op == ssa.OpBox || isSmallAllocation(v)
}

// isMoved reports whether v is an allocation that escape analysis has moved. It cannot start a collection,
// and may overdraw the heap until the next poll does.
func isMoved(v *ssa.Value) bool { return v.State == nil && (v.IsAllocation() || v.Op == ssa.OpBox) }
