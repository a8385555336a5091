package shuffle

import (
	"math"
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// A profile is a distorted jit.Profile. Like a true one, it gives one answer to each question.
type profile struct {
	truth jit.Profile
	view  *view
	key   key
	types map[int]jit.Types // the answers so far, by bci
}

func (p *profile) Mature() bool { return p.fact(p.truth.Mature(), "mature") }

func (p *profile) Trapped(bci int, reason jit.Reason) bool {
	return p.fact(p.truth.Trapped(bci, reason), "trapped", bci, reason)
}

func (p *profile) Threw(bci int) bool { return p.fact(p.truth.Threw(bci), "threw", bci) }

// fact invents something that has not happened, or forgets something that has.
func (p *profile) fact(happened bool, question ...any) bool {
	d := p.key.with(question...).dice()
	if happened {
		return !d.chance(p.view.misleadOdds)
	}
	return d.chance(p.view.blurOdds)
}

func (p *profile) Invocations() uint32 {
	d := p.key.with("invocations").dice()
	if d.chance(p.view.blurOdds) {
		return anyCount(d)
	}
	return p.boosted(p.truth.Invocations())
}

func (p *profile) Branch(bci int) layout.BranchProfile {
	truth := p.truth.Branch(bci)
	counts := p.counts(p.key.with(bci).dice(), truth.Taken, truth.NotTaken)
	return layout.BranchProfile{Taken: counts[0], NotTaken: counts[1]}
}

func (p *profile) Switch(bci int) []uint32 {
	return p.counts(p.key.with(bci).dice(), p.truth.Switch(bci)...)
}

func (p *profile) Types(bci int) jit.Types {
	types, asked := p.types[bci]
	if !asked {
		types = p.distortTypes(p.key.with(bci).dice(), p.truth.Types(bci))
		p.types[bci] = types
	}
	return types
}

// distortTypes changes the counts, and may name a class that some other site has seen.
func (p *profile) distortTypes(d dice, truth jit.Types) jit.Types {
	counts := p.counts(d, truth.Count[0], truth.Count[1], truth.Other, truth.Nulls)
	types := jit.Types{Other: counts[2], Nulls: counts[3]}
	rows := 0
	for i, c := range truth.Class {
		if c != nil {
			p.view.classes = append(p.view.classes, c)
		}
		if len(p.view.classes) > 0 && (c == nil || d.chance(p.view.misleadOdds)) {
			c = pick(d, p.view.classes...)
		}
		if counts[i] > 0 && !slices.Contains(types.Class[:], c) {
			types.Class[rows], types.Count[rows] = c, counts[i]
			rows++
		}
	}
	if types.Count[1] > types.Count[0] {
		slices.Reverse(types.Class[:])
		slices.Reverse(types.Count[:])
	}
	return types
}

// counts distorts how often a site had each of its outcomes.
func (p *profile) counts(d dice, truth ...uint32) []uint32 {
	counts := make([]uint32, len(truth))
	for i, n := range truth {
		counts[i] = p.boosted(n)
	}
	switch {
	case d.chance(p.view.misleadOdds):
		counts[d.IntN(len(counts))] = 0
	case d.chance(p.view.misleadOdds / 4):
		d.Shuffle(len(counts), func(i, j int) { counts[i], counts[j] = counts[j], counts[i] })
	case d.chance(p.view.blurOdds / 4):
		clear(counts)
	case d.chance(p.view.blurOdds):
		for i := range counts {
			if counts[i] > 0 || d.chance(0.7) {
				counts[i] = max(1, anyCount(d))
			}
		}
	}
	return counts
}

func (p *profile) boosted(count uint32) uint32 {
	return uint32(min(uint64(count)*uint64(p.view.boost), math.MaxUint32))
}

// anyCount is mostly of a usual size, and now and then at a counter's limits.
func anyCount(d dice) uint32 {
	if d.chance(0.05) {
		return pick[uint32](d, 0, math.MaxInt32, math.MaxUint32)
	}
	return 1 << d.IntN(14)
}
