package vector

import (
	"slices"

	"github.com/moka/moka/tier2/vector/simd"
)

// schedule says which loops carry out a plan. They run in this order, and the scalar loop after them:
//
//	pre loop    scalar, until one access is aligned
//	main loop   a multiple of VF iterations at a time
//	post loop   VF iterations at a time, for what an unrolled main loop leaves
type schedule struct {
	aligned *access // what the pre loop aligns; nil if there is none
	main    stage
	post    stage // its width is zero if there is none
	// overlaps lets the last vector overlap the one before it, so that nothing is left for the scalar loop.
	// That is subject to idempotenceTest.
	overlaps bool
}

// stage is one vector loop.
type stage struct {
	plan
	width int     // the iterations that it does at a time
	trips float32 // the iterations that are likely to be left for it
}

func (s schedule) hasPostLoop() bool { return s.post.width != 0 }

// last returns the last of the vector loops.
func (s schedule) last() stage {
	if s.hasPostLoop() {
		return s.post
	}
	return s.main
}

func (p plan) schedule() schedule {
	s := schedule{
		aligned: p.accessToAlign(),
		main:    stage{plan: p, width: p.mainWidth(), trips: p.Trips},
	}
	if p.isSparse() {
		return s
	}
	// With few lanes and a small body, the scalar iterations are quicker than one more vector.
	const manyLanes, largeBody = 8, 16
	s.overlaps = idempotenceTest(p.body) != p.exprs.never && (p.vf() >= manyLanes || p.size >= largeBody)

	post := p
	if !s.overlaps && p.narrowest < 4 { // wider lanes leave fewer iterations to the scalar loop
		if wider, err := tryPlan(p.body, 4); err == nil {
			post = wider
		}
	}
	if s.main.width > post.vf() {
		s.post = stage{plan: post, width: post.vf(), trips: float32(s.main.width+post.vf()) / 2}
	}
	return s
}

// mainWidth returns how many iterations the main loop does at a time: VF times an unroll factor.
func (p plan) mainWidth() int {
	const maxUnroll, maxWidth, maxRegisters = 4, 128, 8
	unit := p.exprs.unit
	// The loop should run leastTrips times, or too much is left over.
	sizeLimit, leastTrips := 64, 6
	if p.isSparse() {
		const bitsOfLong = 64
		if unit.BitsPerMaskByte() == 1 && p.Trips >= float32(leastTrips*bitsOfLong) {
			return bitsOfLong
		}
		return p.vf()
	}
	if len(p.inner) > 0 { // only more registers hide the latency of an inner loop
		sizeLimit, leastTrips = maxLoopSize, 2
	}

	suits := func(unroll int) bool {
		width := unroll * p.vf()
		fits := unroll*p.size <= sizeLimit && width <= maxWidth && p.heldBytes()*width <= maxRegisters*unit.Bytes
		return fits && p.Trips >= float32(leastTrips*width) && p.dependencesAllow(width)
	}
	unroll := 1
	for unroll < maxUnroll && suits(2*unroll) {
		unroll *= 2
	}
	return unroll * p.vf()
}

// heldBytes returns what each iteration keeps in registers until the last check has passed.
func (p plan) heldBytes() (bytes int) {
	if !p.hasSideExit() {
		return 0
	}
	for _, s := range p.memory.stores {
		bytes += max(p.narrowest, simd.SizeOf(s.kind))
	}
	for _, l := range p.inner {
		inPhis := 0
		for _, phi := range l.phis {
			if phi.variation == varying && phi.demandedBits > 0 {
				inPhis += phi.fullSize()
			}
		}
		bytes = max(bytes, inPhis)
	}
	return bytes
}

// accessToAlign returns the access, a store if possible, whose vectors a pre loop should keep from straddling cache
// lines. It returns nil unless the loop is long, and simple enough to copy.
func (p plan) accessToAlign() *access {
	const leastVectors = 64
	if p.hasEdges || len(p.Blocks) != 2 {
		return nil
	}
	for _, a := range slices.Concat(p.memory.stores, p.memory.accesses) {
		if !a.affine || a.index.stride != 1 || simd.SizeOf(a.kind) < p.narrowest {
			continue
		}
		// With narrow elements the pre loop is longer, and takes more vectors to pay for.
		lanes := p.exprs.unit.Lanes(simd.SizeOf(a.kind))
		if p.Trips < float32(leastVectors*lanes*max(1, lanes/8)) {
			return nil
		}
		return a
	}
	return nil
}
