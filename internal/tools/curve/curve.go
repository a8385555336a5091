// Package curve classifies warm-up curves by the method of Barrett et al., "Virtual Machine Warmup Blows Hot and Cold".
//
// Times are in nanoseconds. Iterations are counted from zero, and outliers keep their numbers.
package curve

import "slices"

// The lengths of curve that Classify takes. Finding the changes in a curve that has none takes quadratic time.
const (
	MinIterations = 4
	MaxIterations = 20_000
)

// A Class is the shape of a curve, or of all the curves of a benchmark.
type Class string

// The classes. The last two are only for benchmarks.
const (
	Flat             Class = "flat"
	Warmup           Class = "warm-up"
	Slowdown         Class = "slowdown"
	NoSteadyState    Class = "no steady state"
	GoodInconsistent Class = "good inconsistent"
	BadInconsistent  Class = "bad inconsistent"
)

// A Tolerance is the least difference in speed that counts: a time, or a share of the final time.
type Tolerance struct{ Nanoseconds, Share float64 }

// A Segment is a stretch of iterations with one mean and one variance.
type Segment struct {
	Start    int     `json:"start"`
	End      int     `json:"end"` // the first iteration after it
	Mean     float64 `json:"mean"`
	Variance float64 `json:"variance"`

	times []float64 // without the outliers
}

// A Curve is the classified times of one process.
type Curve struct {
	Class    Class     `json:"class"`
	Times    []float64 `json:"times"`
	Outliers []int     `json:"outliers"`
	Segments []Segment `json:"segments"`
	// Steps are the places where the speed changes by more than the tolerance. The first is the start.
	Steps []Step `json:"steps"`

	steady []Segment
}

// A Step is the start of a new speed.
type Step struct {
	Iteration int     `json:"iteration"`
	Mean      float64 `json:"mean"`
}

// Classify finds the shape of from MinIterations to MaxIterations times.
func Classify(times []float64, tolerance Tolerance) Curve {
	c := Curve{Times: times, Outliers: findOutliers(times)}
	var kept []float64
	var iterations []int
	for i, t := range times {
		if !c.IsOutlier(i) {
			kept, iterations = append(kept, t), append(iterations, i)
		}
	}
	iterations = append(iterations, len(times))
	iterations[0] = 0
	start := 0
	for _, end := range findChanges(kept) {
		m := momentsOf(kept[start:end])
		c.Segments = append(c.Segments, Segment{iterations[start], iterations[end], m.mean, m.variance(), kept[start:end]})
		start = end
	}
	c.judge(tolerance)
	c.findSteps(tolerance)
	return c
}

// IsOutlier reports whether an iteration was left out of the segments.
func (c *Curve) IsOutlier(iteration int) bool {
	_, found := slices.BinarySearch(c.Outliers, iteration)
	return found
}

// compare returns the sign of s's time less the reference's, or zero if they are equivalent.
func (t Tolerance) compare(s, reference Segment) int {
	const perSecond = 1e9 // the method takes a variance in square seconds as a width in seconds
	reach := max(reference.Variance/perSecond, t.Nanoseconds, t.Share*reference.Mean) + s.Variance/perSecond
	switch {
	case s.Mean > reference.Mean+reach:
		return 1
	case s.Mean < reference.Mean-reach:
		return -1
	}
	return 0
}

func (c *Curve) judge(tolerance Tolerance) {
	n, last := len(c.Times), c.Segments[len(c.Segments)-1]
	c.Class, c.steady = Flat, c.Segments
	for i, s := range slices.Backward(c.Segments) {
		side := tolerance.compare(s, last)
		if side == 0 {
			continue
		}
		if s.End > n-n/4 {
			c.Class, c.steady = NoSteadyState, nil
			return
		}
		if c.Class == Flat {
			c.Class, c.steady = Warmup, c.Segments[i+1:]
		}
		if side < 0 {
			c.Class = Slowdown
			return
		}
	}
}

// findSteps works back from the end, so that the last step is where the steady state starts.
func (c *Curve) findSteps(tolerance Tolerance) {
	for end := len(c.Segments); end > 0; {
		start := end - 1
		for start > 0 && tolerance.compare(c.Segments[start-1], c.Segments[end-1]) == 0 {
			start--
		}
		mean, _ := meanOf(c.Segments[start:end])
		c.Steps, end = append(c.Steps, Step{c.Segments[start].Start, mean}), start
	}
	slices.Reverse(c.Steps)
}

// Steady returns the mean time of the steady state, and of how many iterations that is: none if there is no steady
// state.
func (c *Curve) Steady() (mean float64, count int) { return meanOf(c.steady) }

func meanOf(segments []Segment) (mean float64, count int) {
	for _, s := range segments {
		mean, count = mean+s.Mean*float64(len(s.times)), count+len(s.times)
	}
	return mean / float64(max(1, count)), count
}
