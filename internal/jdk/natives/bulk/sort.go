package bulk

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// These are the two steps of DualPivotQuicksort that depend on the data, written without branches for
// the processor to mispredict. The JDK has put NaN and -0.0 aside by then.

type element interface {
	int32 | int64 | float32 | float64
}

// A part is a range of the array that is argument 1. Its methods work in strips, so objects may move in each.
type part[T element] struct {
	t         *rt.Thread
	args      rt.Args
	kind      layout.Kind
	low, high int
}

// elementsPerStrip suits the largest element.
const elementsPerStrip = rt.StripBytes / 8

func partOf[T element](t *rt.Thread, a rt.Args, k layout.Kind) *part[T] {
	return &part[T]{t, a, k, int(a.Int(3)), int(a.Int(4))}
}

// elements returns a view, which is valid until objects next move.
func (p *part[T]) elements() []T {
	mem, array := p.t.Mem, p.args.Ref(1)
	return layout.Slice[T](mem.Element(array, p.kind, 0), mem.Length(array))[p.low:p.high]
}

func (p *part[T]) length() int { return p.high - p.low }

// slice returns the elements from start up to end as a part.
func (p *part[T]) slice(start, end int) *part[T] {
	return &part[T]{p.t, p.args, p.kind, p.low + start, p.low + end}
}

// from returns the elements from start on as a part.
func (p *part[T]) from(start int) *part[T] { return p.slice(start, p.length()) }

// quicksortStep is sort or partition(Class, array, long, int low, int high, ...), for any array but one of ints.
func quicksortStep(partitions bool) rt.Native {
	return func(t *rt.Thread, a rt.Args) layout.Value {
		switch k := t.ClassOf(a.Ref(1)).Element.Kind; k {
		case layout.Long:
			return step[int64](t, a, k, partitions)
		case layout.Float:
			return step[float32](t, a, k, partitions)
		default:
			return step[float64](t, a, k, partitions)
		}
	}
}

func step[T element](t *rt.Thread, a rt.Args, k layout.Kind, partitions bool) layout.Value {
	p := partOf[T](t, a, k)
	if !partitions {
		if short := p.elements(); !sortRun(short) {
			sortShort(short)
		}
		return 0
	}
	var lower, upper int
	if first, second := int(a.Int(5))-p.low, int(a.Int(6))-p.low; first == second {
		lower, upper = p.partitionAround(p.elements()[first])
	} else {
		lower, upper = p.partitionBetween(first, second)
	}
	bounds := t.NewPrimitiveArray(layout.Int, 2)
	copy(t.Mem.Ints(bounds), []int32{int32(p.low + lower), int32(p.low + upper)})
	return layout.RefValue(bounds)
}

// firstRun returns how many elements at the start of a ascend, or else descend.
func firstRun[T element](a []T) (length int, descends bool) {
	length = min(len(a), 1)
	for length < len(a) && a[length-1] <= a[length] {
		length++
	}
	if length == len(a) || a[0] != a[length-1] {
		return length, false
	}
	for length < len(a) && a[length-1] >= a[length] {
		length++
	}
	return length, true
}

// sortRun sorts a if it is one run, and reports whether it is.
func sortRun[T element](a []T) bool {
	length, descends := firstRun(a)
	if length < len(a) {
		return false
	}
	if descends {
		slices.Reverse(a)
	}
	return true
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// gatherBelow moves the elements less than pivot to the front, and returns how many they are.
// The first n are such elements already, and the others before start are not.
func gatherBelow[T element](a []T, n, start int, pivot T) int {
	for i := max(start, 0); i < len(a); i++ {
		x := a[i]
		a[i], a[n] = a[n], x
		n += count(x < pivot)
	}
	return n
}

// gatherUpTo is gatherBelow with the pivot's equals.
func gatherUpTo[T element](a []T, n, start int, pivot T) int {
	for i := max(start, 0); i < len(a); i++ {
		x := a[i]
		a[i], a[n] = a[n], x
		n += count(x <= pivot)
	}
	return n
}

func (p *part[T]) gatherBelow(pivot T) (n int) {
	for start, end := range p.t.Strips(p.length(), elementsPerStrip) {
		n = gatherBelow(p.elements()[:end], n, start, pivot)
	}
	return n
}

func (p *part[T]) gatherUpTo(pivot T) (n int) {
	for start, end := range p.t.Strips(p.length(), elementsPerStrip) {
		n = gatherUpTo(p.elements()[:end], n, start, pivot)
	}
	return n
}

// partitionAround leaves the pivot's equals from lower up to upper, between the lesser elements and the greater.
func (p *part[T]) partitionAround(pivot T) (lower, upper int) {
	lower = p.gatherBelow(pivot)
	return lower, lower + p.from(lower).gatherUpTo(pivot)
}

// partitionBetween moves two inner elements, of which the first is less, to their sorted places, and returns those.
func (p *part[T]) partitionBetween(first, second int) (lower, upper int) {
	a := p.elements()
	last := len(a) - 1
	a[0], a[first] = a[first], a[0]
	a[last], a[second] = a[second], a[last]
	lesser, greater := a[0], a[last]
	lower = p.slice(1, last).gatherBelow(lesser)
	upper = lower + 1 + p.slice(lower+1, last).gatherUpTo(greater)
	a = p.elements()
	a[0], a[lower] = a[lower], a[0]
	a[last], a[upper] = a[upper], a[last]
	return lower, upper
}

// sortShort sorts the few hundred elements, at most, that the JDK leaves to an insertion sort.
func sortShort[T element](a []T) {
	const maxInserted = 16
	for len(a) > maxInserted {
		x, y, z := a[len(a)/4], a[len(a)/2], a[len(a)*3/4]
		pivot := max(min(x, y), min(max(x, y), z))
		if n := gatherBelow(a, 0, 0, pivot); n > 0 {
			sortShort(a[:n])
			a = a[n:]
		} else {
			a = a[max(gatherUpTo(a, 0, 0, pivot), 1):] // it finds none only if another thread has stored a NaN
		}
	}
	for i := 1; i < len(a); i++ {
		x := a[i]
		for j := i; j > 0; j-- {
			a[j], x = max(a[j-1], x), min(a[j-1], x)
		}
		a[0] = x
	}
}
