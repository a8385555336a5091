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

func elements[T element](mem layout.Memory, array layout.Ref, k layout.Kind) []T {
	return layout.Slice[T](mem.Element(array, k, 0), mem.Length(array))
}

// quicksortStep is sort or partition(Class, array, long, int low, int high, ...), for any array but one of ints.
func quicksortStep(partitions bool) rt.Native {
	return func(t *rt.Thread, a rt.Args) layout.Value {
		switch k := t.ClassOf(a.Ref(1)).Element.Kind; k {
		case layout.Long:
			return step(t, a, elements[int64](t.Mem, a.Ref(1), k), partitions)
		case layout.Float:
			return step(t, a, elements[float32](t.Mem, a.Ref(1), k), partitions)
		default:
			return step(t, a, elements[float64](t.Mem, a.Ref(1), k), partitions)
		}
	}
}

func step[T element](t *rt.Thread, a rt.Args, all []T, partitions bool) layout.Value {
	low := int(a.Int(3))
	part := all[low:a.Int(4)]
	if !partitions {
		if !sortRun(part) {
			sortShort(part)
		}
		return 0
	}
	var lower, upper int
	if first, second := int(a.Int(5))-low, int(a.Int(6))-low; first == second {
		lower, upper = partitionAround(part, part[first])
	} else {
		lower, upper = partitionBetween(part, first, second)
	}
	bounds := t.NewPrimitiveArray(layout.Int, 2)
	copy(t.Mem.Ints(bounds), []int32{int32(low + lower), int32(low + upper)})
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
func gatherBelow[T element](a []T, pivot T) (n int) {
	for i, x := range a {
		a[i], a[n] = a[n], x
		n += count(x < pivot)
	}
	return n
}

// gatherUpTo is gatherBelow with the pivot's equals.
func gatherUpTo[T element](a []T, pivot T) (n int) {
	for i, x := range a {
		a[i], a[n] = a[n], x
		n += count(x <= pivot)
	}
	return n
}

// partitionAround leaves the pivot's equals in a[lower:upper], between the lesser elements and the greater.
func partitionAround[T element](a []T, pivot T) (lower, upper int) {
	lower = gatherBelow(a, pivot)
	return lower, lower + gatherUpTo(a[lower:], pivot)
}

// partitionBetween moves two inner elements, of which the first is less, to their sorted places, and returns those.
func partitionBetween[T element](a []T, first, second int) (lower, upper int) {
	last := len(a) - 1
	a[0], a[first] = a[first], a[0]
	a[last], a[second] = a[second], a[last]
	lower = gatherBelow(a[1:last], a[0])
	upper = lower + 1 + gatherUpTo(a[lower+1:last], a[last])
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
		if n := gatherBelow(a, pivot); n > 0 {
			sortShort(a[:n])
			a = a[n:]
		} else {
			a = a[max(gatherUpTo(a, pivot), 1):] // it finds none only if another thread has stored a NaN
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
