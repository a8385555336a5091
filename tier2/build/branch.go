package build

import (
	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
)

// An arm of a branch or a switch that the profile never saw taken is pruned: it becomes an uncommon trap,
// and its code is not parsed. That shrinks the graph, and spares the code after it a merge.
//
//	if (x < 0) x = -x;    Guard (x >= 0) trap=unstable_if
//	return x;             Return x                             with no phi

const (
	// minSamples is how often a site must have run before what it never did counts as a pattern.
	minSamples = 40
	// rarely is the odds of a path that is kept although it is not expected to run.
	rarely = 1e-6
)

// relations follows the order of ifeq to ifle, and of if_icmpeq to if_acmpne.
var relations = [...]ssa.Cond{ssa.Eq, ssa.Ne, ssa.Lt, ssa.Ge, ssa.Gt, ssa.Le}

// condition pops the operands of an if, and returns whether it is taken.
func (b *Builder) condition(op bc.Op) *ssa.Value {
	if op == bc.Ifnull || op == bc.Ifnonnull {
		return b.block.Cmp(relations[op-bc.Ifnull], b.pop(ssa.Ref), b.f.Null())
	}
	relation := relations[int(op-bc.Ifeq)%len(relations)]
	if op <= bc.Ifle {
		return b.block.Cmp(relation, b.pop(ssa.Int), b.f.Int(0))
	}
	y := b.pop(ssa.Int) // or a reference, which is as wide
	x := b.pop(ssa.Int)
	// In "o.getClass() == C.class", comparing the class words saves the loads of the mirrors.
	loadsMirror := x.Type == ssa.Ref && (classBehind(x) != nil || classBehind(y) != nil)
	if loadsMirror && b.isMirror(x) && b.isMirror(y) {
		x, y = b.mirrored(x), b.mirrored(y)
	}
	return b.block.Cmp(relation, x, y)
}

// arm is one way out of an if or a switch.
type arm struct {
	to     *bc.Block
	count  float32
	pruned bool // it is speculated never to be taken
}

// branch parses an if that is taken when cond holds.
func (b *Builder) branch(cond *ssa.Value) {
	taken, next := b.arms()
	switch {
	case cond.IsConst(0):
		b.follow(next, nil, false)
	case cond.Op == ssa.OpConst:
		b.follow(taken, nil, true)
	case taken.pruned && !b.testsLoop(next):
		b.guardArm(b.block.Not(cond), taken)
		b.follow(next, cond, false)
	case next.pruned && !b.testsLoop(taken):
		b.guardArm(cond, next)
		b.follow(taken, cond, true)
	default:
		odds := taken.count / (taken.count + next.count)
		yes, no := b.split(cond, min(max(odds, rarely), 1-rarely))
		b.block = no
		b.follow(next, cond, false)
		b.block = yes
		b.follow(taken, cond, true)
	}
}

// arms weighs the two ways out of the current if.
func (b *Builder) arms() (taken, next arm) {
	m := b.method
	next.to = b.at.Succs[0]
	taken.to = b.at.Succs[len(b.at.Succs)-1]
	counts := m.profile.Branch(b.in.BCI)
	taken.count, next.count = float32(counts.Taken), float32(counts.NotTaken)
	total := taken.count + next.count
	if m.mature && total >= minSamples {
		// The trap is at the arm's first instruction, where the operands and the other arm's locals are dead.
		taken.pruned = taken.count == 0 && !m.profile.Trapped(taken.to.Start, jit.UnstableIf)
		next.pruned = next.count == 0 && !m.profile.Trapped(next.to.Start, jit.UnstableIf)
		return taken, next
	}
	// With so few samples, a guess counts as one more.
	odds := (taken.count + b.guessOdds()) / (total + 1)
	count := max(b.count, rarely)
	if m.mature {
		count = max(total, rarely)
	}
	taken.count = odds * count
	next.count = (1 - odds) * count
	return taken, next
}

// guessOdds returns the odds that the current if is taken, on the assumption that loops go on.
func (b *Builder) guessOdds() float32 {
	switch {
	case b.in.Operand <= b.in.BCI: // a back edge
		return 0.9
	case b.at.LoopHeader: // a loop's exit
		return 0.1
	}
	return 0.5
}

// testsLoop reports whether the current if decides whether a loop goes on. Such a test stays a branch even
// if it never left the loop, so that the optimiser can recognise a counted loop.
func (b *Builder) testsLoop(kept arm) bool { return b.at.LoopHeader || kept.to.Order <= b.at.Order }

// guardArm traps to the start of a pruned arm unless cond holds.
func (b *Builder) guardArm(cond *ssa.Value, a arm) {
	b.guardState(cond, jit.UnstableIf, b.state(a.to, a.to.Start, b.slots, jit.Reexecute))
}

// follow takes an arm, on which cond, if it is not nil, is known to be truth.
func (b *Builder) follow(a arm, cond *ssa.Value, truth bool) {
	if a.pruned {
		b.guardArm(b.f.Bool(false), a)
		return
	}
	slots := b.slots
	if cond == nil {
		a.count = min(a.count, b.count)
	} else if x, facts := ssa.Implied(cond, truth); x != nil {
		slots = b.values.Clone(slots) // the other arm must not learn this
		substitute(slots, b.block.Refine(x, facts))
	}
	b.count = a.count
	b.jump(a.to, slots)
}
