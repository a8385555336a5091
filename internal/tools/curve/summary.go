package curve

import (
	"math/rand/v2"
	"slices"
)

// A Summary is what the curves of one benchmark say together.
type Summary struct {
	Class  Class   `json:"class"`
	Steady *Steady `json:"steady"` // nil if no curve has a steady state
}

// Steady describes the steady states of the curves that have one.
type Steady struct {
	Curves int     `json:"forks"`
	Mean   float64 `json:"mean"`
	Low    float64 `json:"low"` // the 99% interval of the mean
	High   float64 `json:"high"`
	// Iterations and Time are what it took to get there.
	Iterations Spread `json:"iterations_to_reach"`
	Time       Spread `json:"time_to_reach"`
}

// A Spread is a figure's 5th, 50th and 95th percentile over the curves.
type Spread struct {
	Low    float64 `json:"low"`
	Median float64 `json:"median"`
	High   float64 `json:"high"`
}

// Differs reports whether two intervals are apart.
func (s *Steady) Differs(other *Steady) bool { return s.High < other.Low || other.High < s.Low }

// Summarize sums up one or more curves. The same curves always give the same result.
func Summarize(curves []*Curve) Summary {
	class := curves[0].Class
	for _, c := range curves {
		if c.Class != class && isGood(c.Class) && isGood(class) {
			class = GoodInconsistent
		} else if c.Class != class {
			class = BadInconsistent
		}
	}
	steady := slices.DeleteFunc(slices.Clone(curves), func(c *Curve) bool { return c.steady == nil })
	if len(steady) == 0 {
		return Summary{Class: class}
	}
	return Summary{class, measure(steady)}
}

func isGood(c Class) bool { return c == Flat || c == Warmup || c == GoodInconsistent }

func measure(curves []*Curve) *Steady {
	const resamples = 100_000
	s, random := &Steady{Curves: len(curves)}, rand.NewPCG(1, 1)
	var iterations, times, means []float64
	for _, c := range curves {
		start := c.steady[0].Start
		before := momentsOf(c.Times[:start])
		iterations, times = append(iterations, before.count), append(times, before.count*before.mean)
		mean, count := c.Steady()
		s.Mean += mean / float64(len(curves))
		// Each resample is of one process, so the interval takes in how processes differ.
		for range resamples/len(curves) + 1 {
			means = append(means, resampledSum(c.steady, random)/float64(count))
		}
	}
	slices.Sort(means)
	s.Low, s.High = percentile(means, 0.5), percentile(means, 99.5)
	s.Iterations, s.Time = spreadOf(iterations), spreadOf(times)
	return s
}

func resampledSum(segments []Segment, random *rand.PCG) (sum float64) {
	for _, s := range segments {
		for range s.times {
			sum += s.times[random.Uint64()>>32*uint64(len(s.times))>>32]
		}
	}
	return sum
}

func spreadOf(values []float64) Spread {
	slices.Sort(values)
	return Spread{percentile(values, 5), percentile(values, 50), percentile(values, 95)}
}
