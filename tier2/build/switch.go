package build

import (
	"cmp"
	"slices"

	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
)

// switchOn parses a switch. The arms that never ran share one trap.
func (b *Builder) switchOn(key *ssa.Value) {
	if key.Op == ssa.OpConst {
		b.jump(b.switchTarget(key.Aux), b.slots)
		return
	}
	profile := b.profileSwitch()
	arms, cases := b.switchArms(profile)
	if len(arms) == 1 {
		b.jump(arms[0].to, b.slots)
		return
	}
	from := b.block
	from.Kind, from.Control, from.Cases = ssa.BlockSwitch, key, cases
	scale := float32(1)
	if !profile.reliable {
		scale = b.count / profile.total
	}
	for _, a := range arms {
		b.block = b.f.NewBlock()
		b.count = a.count * scale
		from.AddEdge(b.block, max(a.count/profile.total, rarely))
		if a.pruned {
			b.trap(jit.UnstableIf)
		} else {
			b.jump(a.to, b.slots)
		}
	}
}

// switchTarget returns where the current switch goes for a constant key.
func (b *Builder) switchTarget(key int64) *bc.Block {
	for i := range b.in.Extra {
		if k, target := b.in.Case(b.method.code.Bytes, i); int64(k) == key {
			return b.method.graph.BlockAt(target)
		}
	}
	return b.method.graph.BlockAt(b.in.Operand)
}

// switchProfile says how often each target of a switch ran.
type switchProfile struct {
	counts   map[*bc.Block]float32
	total    float32
	reliable bool // if not, each target has been given one run more than was seen
}

func (b *Builder) profileSwitch() switchProfile {
	m := b.method
	p := switchProfile{counts: make(map[*bc.Block]float32, len(b.at.Succs))}
	for i, count := range m.profile.Switch(b.in.BCI) {
		target := b.in.Operand // the default is counted first
		if i > 0 {
			_, target = b.in.Case(m.code.Bytes, i-1)
		}
		p.counts[m.graph.BlockAt(target)] += float32(count)
		p.total += float32(count)
	}
	p.reliable = m.mature && p.total >= minSamples
	if !p.reliable {
		for _, to := range b.at.Succs {
			p.counts[to]++
			p.total++
		}
	}
	return p
}

// switchArms returns the distinct arms of the current switch, the default first, and the keys that lead to the others.
func (b *Builder) switchArms(profile switchProfile) (arms []arm, cases []ssa.Case) {
	prune := profile.reliable && !b.trapped(jit.UnstableIf)
	armIndex := map[*bc.Block]int32{} // the trap is under nil
	armFor := func(target int) int32 {
		to := b.method.graph.BlockAt(target)
		a := arm{to: to, count: profile.counts[to]}
		if prune && a.count == 0 {
			a.pruned = true
			to = nil
		}
		if _, known := armIndex[to]; !known {
			armIndex[to] = int32(len(arms))
			arms = append(arms, a)
		}
		return armIndex[to]
	}
	otherwise := armFor(b.in.Operand)
	for i := range b.in.Extra {
		key, target := b.in.Case(b.method.code.Bytes, i)
		if index := armFor(target); index != otherwise {
			cases = append(cases, ssa.Case{Key: key, Succ: index})
		}
	}
	slices.SortStableFunc(cases, func(x, y ssa.Case) int { return cmp.Compare(x.Key, y.Key) })
	return arms, cases
}
