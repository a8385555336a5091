package bulk

import (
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

// An intSort is one call of DualPivotQuicksort.sort(Sorter sorter, int[] array, int bits, int low, int high).
type intSort struct {
	*library
	t    *rt.Thread
	args rt.Args
}

func (l *library) sortInts(c *class.Class) rt.Native {
	tryMergeRuns := c.KnownMethod(binding.QuicksortTryMergeRuns)
	return func(t *rt.Thread, a rt.Args) layout.Value {
		s := intSort{l, t, a}
		depth, low, high := int(a.Int(2)), int(a.Int(3)), int(a.Int(4))
		part := s.part(low, high)
		if sortRun(part) {
			return 0
		}
		if depth == 0 && len(part) >= minSampled && hasFewRuns(part) {
			merged := t.Call(tryMergeRuns, a.Value(0), a.Value(1), a.Value(3), layout.IntValue(int32(high-low)))
			if t.Failed() || merged.Bool() {
				return 0
			}
		}
		s.sort(depth, low, high)
		return 0
	}
}

// part returns elements of the array, which are valid until objects next move.
func (s intSort) part(low, high int) []int32 { return s.t.Mem.Ints(s.args.Ref(1))[low:high] }

// hasFewRuns reports whether a has at most maxMerged runs that ascend or descend.
func hasFewRuns(a []int32) bool {
	for range maxMerged {
		length, _ := firstRun(a)
		a = a[length:]
	}
	return len(a) == 0
}

func (s intSort) sort(depth, low, high int) {
	isParallel, largest := s.args.Ref(0) != 0, maxForDigits
	if isParallel {
		largest = minForked
	}
	for high-low >= minSampled {
		part, isSampled := s.part(low, high), depth < maxSampledDepth
		pivot, copies := sampleMedian(part)
		// A value that fills much of the part is quicker to set aside than to count.
		if len(part) <= largest && (copies < sampleSize/3 || !isSampled) {
			break
		}
		var lower, upper int
		if isSampled {
			lower, upper = partitionAt(part, pivot, copies > 1)
		} else {
			lower, upper = halveRange(part)
		}
		depth += depthStep
		if isParallel && len(part) > largest {
			s.fork(depth, low+upper, high)
		} else {
			s.t.Safepoint()
			s.sort(depth, low+upper, high)
		}
		if s.t.Failed() {
			return
		}
		high = low + lower
	}
	s.sortByDigits(s.part(low, high))
}

func (s intSort) fork(depth, low, high int) {
	value := func(n int) layout.Value { return layout.IntValue(int32(n)) }
	s.t.CallMethod(binding.SorterForkSorter,
		s.args.Value(0), value(depth|1), value(low), value(high))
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
// to be set aside. Both a[:lower] and a[upper:] are shorter than a, even if another thread changes the elements.
func partitionAt(a []int32, pivot int32, setAside bool) (lower, upper int) {
	lower = min(gatherBelow(a, pivot), len(a)-1)
	if lower > 0 && !setAside {
		return lower, lower
	}
	return lower, lower + max(gatherUpTo(a[lower:], pivot), 1)
}

// halveRange is partitionAt for the middle of the range of values, which can be halved only 32 times.
func halveRange(a []int32) (lower, upper int) {
	least, most := bounds(a)
	if least == most {
		return 0, len(a)
	}
	lower = min(max(gatherUpTo(a, least+int32(uint32(most-least)/2)), 1), len(a)-1)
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
