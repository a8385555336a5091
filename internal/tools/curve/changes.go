package curve

import (
	"math"
	"slices"
)

// findOutliers returns the iterations that lie far outside a window of a tenth of the run around them.
// The first half window is exempt, since that is where a VM warms up.
func findOutliers(times []float64) []int {
	outliers, half := []int{}, len(times)/20
	window := slices.Sorted(slices.Values(times[:2*half]))
	for i := half; i < len(times); i++ {
		if i+half < len(times) {
			at, _ := slices.BinarySearch(window, times[i+half])
			window = slices.Insert(window, at, times[i+half])
		}
		if math.Abs(times[i]-percentile(window, 50)) > 3*(percentile(window, 90)-percentile(window, 10)) {
			outliers = append(outliers, i)
		}
		at, _ := slices.BinarySearch(window, times[i-half])
		window = slices.Delete(window, at, at+1)
	}
	return outliers
}

func percentile(sorted []float64, p float64) float64 {
	rank, part := math.Modf(p / 100 * float64(len(sorted)-1))
	low, high := sorted[int(rank)], sorted[min(int(rank)+1, len(sorted)-1)]
	return low + part*(high-low)
}

// moments are kept as Welford does, because a first iteration can be so slow that it would swamp a sum of squares.
type moments struct{ count, mean, squares float64 }

func momentsOf(times []float64) (m moments) {
	for _, t := range times {
		m.add(t)
	}
	return m
}

func (m *moments) add(x float64) {
	m.count++
	distance := x - m.mean
	m.mean += distance / m.count
	m.squares += distance * (x - m.mean)
}

func (m *moments) variance() float64 { return m.squares / m.count }

// findChanges splits times where their mean or variance changes, and returns the end of each part.
// It is PELT (Killick et al.) with a normal likelihood.
func findChanges(times []float64) (ends []int) {
	const shortest = 2
	type candidate struct {
		moments
		start int
		cost  float64 // of the best split whose last part starts here
	}
	n := len(times)
	penalty, floor := 15*math.Log(float64(n)), leastVariance(times)
	best, lastStart := make([]float64, n+1), make([]int, n+1)
	var candidates []candidate
	for end := 1; end <= n; end++ {
		if start := end - 1; start == 0 || start >= shortest {
			candidates = append(candidates, candidate{start: start})
		}
		best[end] = math.Inf(1)
		for i := range candidates {
			c := &candidates[i]
			c.add(times[end-1])
			c.cost = math.Inf(-1)
			if c.count < shortest {
				continue
			}
			c.cost = best[c.start] + c.count*math.Log(c.variance()+floor)
			if c.cost+penalty < best[end] {
				best[end], lastStart[end] = c.cost+penalty, c.start
			}
		}
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.cost > best[end] })
	}
	for end := n; end > 0; end = lastStart[end] {
		ends = append(ends, end)
	}
	slices.Reverse(ends)
	return ends
}

// leastVariance returns the variance that rounding to the clock's tick hides.
// Without it, two equal times would make a segment of infinite likelihood.
func leastVariance(times []float64) float64 {
	tick := int64(0)
	for _, t := range times {
		for rest := int64(t); rest != 0; {
			tick, rest = rest, tick%rest
		}
	}
	return math.Pow(float64(max(1, tick)), 2) / 12
}
