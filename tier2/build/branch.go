package build

import (
	"slices"

	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
)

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
	if op >= bc.Ifnull {
		return b.block.Cmp(relations[op-bc.Ifnull], b.pop(ssa.Ref), b.f.Null())
	}
	relation := relations[int(op-bc.Ifeq)%len(relations)]
	if op < bc.IfIcmpeq {
		return b.block.Cmp(relation, b.pop(ssa.Int), b.f.Int(0))
	}
	y, x := b.pop(ssa.Int), b.pop(ssa.Int)
	if x.Type == ssa.Ref && (classBehind(x) != nil || classBehind(y) != nil) && b.isMirror(x) && b.isMirror(y) {
		x, y = b.mirrored(x), b.mirrored(y)
	}
	return b.block.Cmp(relation, x, y)
}

// arm is one way out of an if.
type arm struct {
	to     *bc.Block
	count  float32
	pruned bool // a bet that it is never taken
}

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
	taken.to, next.to = b.at.Succs[len(b.at.Succs)-1], b.at.Succs[0]
	counts := b.method.profile.Branch(b.in.BCI)
	taken.count, next.count = float32(counts.Taken), float32(counts.NotTaken)
	total := taken.count + next.count
	if b.method.mature && total >= minSamples {
		// The trap is at the arm's first instruction, where the operands and the other arm's locals are dead.
		taken.pruned = taken.count == 0 && !b.method.profile.Trapped(taken.to.Start, jit.UnstableIf)
		next.pruned = next.count == 0 && !b.method.profile.Trapped(next.to.Start, jit.UnstableIf)
		return taken, next
	}
	guess := float32(0.5)
	if b.in.Operand <= b.in.BCI {
		guess = 0.9
	} else if b.at.LoopHeader {
		guess = 0.1
	}
	odds, count := (taken.count+guess)/(total+1), max(b.count, rarely)
	if b.method.mature {
		count = max(total, rarely)
	}
	taken.count, next.count = odds*count, (1-odds)*count
	return taken, next
}

// testsLoop reports whether the current if decides if a loop goes on. That stays a branch, so that the loop can be counted.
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
		slots = b.values.take(len(slots))
		copy(slots, b.slots)
		substitute(slots, b.block.Refine(x, facts))
	}
	b.count = a.count
	b.jump(a.to, slots)
}

// switchOn parses a switch. The arms that never ran share one trap.
func (b *Builder) switchOn(key *ssa.Value) {
	in, graph, code := b.in, b.method.graph, b.method.code.Bytes
	if key.Op == ssa.OpConst {
		target := in.Operand
		for i := range in.Extra {
			if k, t := in.Case(code, i); int64(k) == key.Aux {
				target = t
			}
		}
		b.jump(graph.BlockAt(target), b.slots)
		return
	}
	weights, total, prune := b.switchWeights()
	from, scale := b.block, b.count/total
	var arms []arm
	successors := map[*bc.Block]int32{} // the trap is under nil
	successorFor := func(target int) int32 {
		to := graph.BlockAt(target)
		a := arm{to, weights[to], prune && weights[to] == 0}
		if a.pruned {
			to = nil
		}
		if _, ok := successors[to]; !ok {
			successors[to] = int32(len(arms))
			arms = append(arms, a)
		}
		return successors[to]
	}
	successorFor(in.Operand)
	var cases []ssa.Case
	for i := range in.Extra {
		if k, target := in.Case(code, i); successorFor(target) != 0 {
			cases = append(cases, ssa.Case{Key: k, Succ: successorFor(target)})
		}
	}
	if len(arms) == 1 {
		b.jump(arms[0].to, b.slots)
		return
	}
	slices.SortStableFunc(cases, func(x, y ssa.Case) int { return int(x.Key) - int(y.Key) })
	from.Kind, from.Control, from.Cases = ssa.BlockSwitch, key, cases
	if b.method.mature && total >= minSamples {
		scale = 1
	}
	for _, a := range arms {
		b.block, b.count = b.f.NewBlock(), a.count*scale
		from.AddEdge(b.block, max(a.count/total, rarely))
		if a.pruned {
			b.trap(jit.UnstableIf)
		} else {
			b.jump(a.to, b.slots)
		}
	}
}

// switchWeights returns how often each target of the current switch ran, and whether to bet on that.
func (b *Builder) switchWeights() (weights map[*bc.Block]float32, total float32, prune bool) {
	weights = make(map[*bc.Block]float32, len(b.at.Succs))
	for i, count := range b.method.profile.Switch(b.in.BCI) {
		target := b.in.Target(b.method.code.Bytes, (i+b.in.Extra)%(b.in.Extra+1)) // the default is counted first
		weights[b.method.graph.BlockAt(target)] += float32(count)
		total += float32(count)
	}
	if b.method.mature && total >= minSamples {
		return weights, total, !b.trapped(jit.UnstableIf)
	}
	for _, to := range b.at.Succs {
		weights[to]++
		total++
	}
	return weights, total, false
}
