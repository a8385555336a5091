package bulk

import (
	"math"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Ints are partitioned until a part fits the cache, and that is sorted by its digits. The JDK's own code still
// merges input that consists of a few runs, and shares the parts of a parallel sort among its pool's threads.

const (
	maxMerged  = 4 // more runs are quicker to sort than to merge
	sampleSize = 15
	minSampled = 1 << 10
	minForked  = 16 << 10 // a smaller part is not worth a task

	// The JDK adds this to its argument "bits" for each level of partitions, and sets the lowest bit below the top.
	depthStep = 6
	// From this depth on the samples have proved misleading, and each partition halves the range of values instead.
	maxSampledDepth = 32 * depthStep
)

// ints is a part of an array of ints.
type ints = part[int32]

// sortInts is DualPivotQuicksort.sort(Sorter sorter, int[] array, int bits, int low, int high).
func (l *library) sortInts(c *class.Class) rt.Native {
	tryMergeRuns := c.KnownMethod(binding.QuicksortTryMergeRuns)
	return func(t *rt.Thread, a rt.Args) layout.Value {
		p, depth := partOf[int32](t, a, layout.Int), int(a.Int(2))
		if sortRunInStrips(p) {
			return 0
		}
		if depth == 0 && p.length() >= minSampled && hasFewRuns(p) {
			merged := t.Call(tryMergeRuns, a.Value(0), a.Value(1), a.Value(3), layout.IntValue(int32(p.length())))
			if t.Failed() || merged.Bool() {
				return 0
			}
		}
		l.sort(p, depth)
		return 0
	}
}

// sortRunInStrips is sortRun for a part of any length.
func sortRunInStrips(p *ints) bool {
	a := p.elements()
	if len(a) <= elementsPerStrip {
		return sortRun(a)
	}
	descends := a[0] > a[len(a)-1]
	for start, end := range p.t.Strips(p.length()-1, elementsPerStrip) {
		strip := p.elements()[start : end+1] // with the first of the next
		length, stripDescends := firstRun(strip)
		isFlat := strip[0] == strip[len(strip)-1]
		if length < len(strip) || stripDescends != descends && !isFlat {
			return false
		}
	}
	if descends {
		reverse(p)
	}
	return true
}

func reverse(p *ints) {
	for start, end := range p.t.Strips(p.length()/2, elementsPerStrip) {
		a := p.elements()
		for i, j := start, len(a)-1-start; i < end; i, j = i+1, j-1 {
			a[i], a[j] = a[j], a[i]
		}
	}
}

// hasFewRuns reports whether p has at most maxMerged runs that ascend or descend. It misses an end between strips.
func hasFewRuns(p *ints) bool {
	runs := 1
	for start, end := range p.t.Strips(p.length(), elementsPerStrip) {
		for a := p.elements()[start:end]; ; runs++ {
			if runs > maxMerged {
				return false
			}
			length, _ := firstRun(a)
			if length == len(a) {
				break
			}
			a = a[length:]
		}
	}
	return true
}

// sort uses up p.
func (l *library) sort(p *ints, depth int) {
	isParallel, largest := p.args.Ref(0) != 0, maxForDigits
	if isParallel {
		largest = minForked
	}
	for p.length() >= minSampled {
		isSampled := depth < maxSampledDepth
		pivot, copies := sampleMedian(p.elements())
		// A value that fills much of the part is quicker to set aside than to count.
		if p.length() <= largest && (copies < sampleSize/3 || !isSampled) {
			break
		}
		var lower, upper int
		if isSampled {
			lower, upper = partitionAt(p, pivot, copies > 1)
		} else {
			lower, upper = halveRange(p)
		}
		depth += depthStep
		if isParallel && p.length() > largest {
			fork(p.from(upper), depth)
		} else {
			p.t.Safepoint()
			l.sort(p.from(upper), depth)
		}
		if p.t.Failed() {
			return
		}
		p.high = p.low + lower
	}
	l.sortByDigits(p.elements())
}

func fork(p *ints, depth int) {
	value := func(n int) layout.Value { return layout.IntValue(int32(n)) }
	p.t.CallMethod(binding.SorterForkSorter, p.args.Value(0), value(depth|1), value(p.low), value(p.high))
}

// sampleMedian returns the median of a sample of a, and how often it occurs in the sample.
func sampleMedian(a []int32) (median int32, copies int) {
	var sample [sampleSize]int32
	for i := range sample {
		// The places are scattered, since evenly spaced ones can all meet the same phase of a periodic input.
		sample[i] = a[uint64(uint32(i+1)*0x9e3779b9)*uint64(len(a))>>32]
	}
	sortShort(sample[:])
	median = sample[sampleSize/2]
	for _, x := range sample {
		copies += count(x == median)
	}
	return median, copies
}

// partitionAt leaves lesser elements than the pivot before lower, and its equals from there to upper if they are
// to be set aside. What is left on either side is shorter than p, even if another thread changes the elements.
func partitionAt(p *ints, pivot int32, setAside bool) (lower, upper int) {
	lower = min(p.gatherBelow(pivot), p.length()-1)
	if lower > 0 && !setAside {
		return lower, lower
	}
	return lower, lower + max(p.from(lower).gatherUpTo(pivot), 1)
}

// halveRange is partitionAt for the middle of the range of values, which can be halved only 32 times.
func halveRange(p *ints) (lower, upper int) {
	least, most := int32(math.MaxInt32), int32(math.MinInt32)
	for start, end := range p.t.Strips(p.length(), elementsPerStrip) {
		low, high := bounds(p.elements()[start:end])
		least, most = min(least, low), max(most, high)
	}
	if least == most {
		return 0, p.length()
	}
	lower = min(max(p.gatherUpTo(least+int32(uint32(most-least)/2)), 1), p.length()-1)
	return lower, lower
}

// bounds returns the least and the greatest element of a, which is not empty.
func bounds(a []int32) (least, most int32) {
	least, most = a[0], a[0]
	for _, x := range a {
		least, most = min(least, x), max(most, x)
	}
	return least, most
}
