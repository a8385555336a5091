package curve

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var fivePercent = Tolerance{Share: 0.05}

// A shape lists where each speed starts, in thousandths of the run, and its time in milliseconds.
type shape [][2]float64

// draw returns n times with 2% noise, and the outliers that it has planted: one in every hundred iterations after
// the first.
func (s shape) draw(n int, seed uint64) (times []float64, outliers []int) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		var ms float64
		for _, part := range s {
			if float64(i)*1000 >= part[0]*float64(n) {
				ms = part[1]
			}
		}
		if i > 100 && i%100 == 61+int(seed%10) {
			ms, outliers = ms*(20+20*random.Float64()), append(outliers, i)
		}
		times = append(times, math.Round(ms*1e6*(1+0.02*random.NormFloat64())))
	}
	return times, outliers
}

func TestClasses(t *testing.T) {
	for name, c := range map[string]struct {
		shape  shape
		class  Class
		steady int // where it starts
		steps  int
	}{
		"flat":                   {shape{{0, 2}}, Flat, 0, 1},
		"a step within the band": {shape{{0, 2.06}, {400, 2}}, Flat, 0, 1},
		"three tiers":            {shape{{0, 80}, {3, 6}, {40, 2}}, Warmup, 40, 3},
		"late warm-up":           {shape{{0, 3}, {700, 2}}, Warmup, 700, 2},
		"slowdown":               {shape{{0, 2}, {300, 2.6}}, Slowdown, 300, 2},
		"warm, then slower":      {shape{{0, 30}, {10, 2}, {500, 3}}, Slowdown, 500, 3},
		"a dip long ago":         {shape{{0, 3}, {100, 1}, {200, 3}, {400, 2}}, Slowdown, 400, 4},
		"a change near the end":  {shape{{0, 3}, {800, 2}}, NoSteadyState, 0, 2},
		"back and forth":         {shape{{0, 2}, {200, 3}, {400, 2}, {600, 3}, {900, 2}}, NoSteadyState, 0, 5},
	} {
		for seed := range uint64(10) {
			times, planted := c.shape.draw(1000, seed)
			got := Classify(times, fivePercent)
			if got.Class != c.class || len(got.Steps) != c.steps {
				t.Fatalf("%s, seed %d: %s with steps %v, want %s with %d", name, seed, got.Class, got.Steps, c.class, c.steps)
			}
			if !slices.Equal(got.Outliers, planted) {
				t.Errorf("%s, seed %d: outliers %v, want %v", name, seed, got.Outliers, planted)
			}
			if c.class != NoSteadyState && got.steady[0].Start != c.steady {
				t.Errorf("%s, seed %d: steady from %d, want %d", name, seed, got.steady[0].Start, c.steady)
			}
		}
	}
}

func TestShortAndCoarseCurves(t *testing.T) {
	for _, c := range []struct {
		times []float64
		want  Class
	}{
		{[]float64{0, 0, 0, 0}, Flat},
		{[]float64{9100, 2900, 2010, 1990, 2020, 2000, 1980, 2030, 2001, 1995}, Warmup},
		{slices.Repeat([]float64{3e6, 3e6, 3e6, 3e6, 4e6, 4e6, 4e6}, 50), Flat}, // a clock that ticks in milliseconds
	} {
		if got := Classify(c.times, fivePercent); got.Class != c.want {
			t.Errorf("%v: %s, want %s", c.times, got.Class, c.want)
		}
	}
}

func TestAbsoluteTolerance(t *testing.T) {
	times, _ := shape{{0, 2.8}, {100, 2}}.draw(400, 1)
	if got := Classify(times, Tolerance{Nanoseconds: 1e6}); got.Class != Flat {
		t.Errorf("a step of 0.8 ms with a tolerance of 1 ms: %s", got.Class)
	}
}

func summarize(shapes ...shape) Summary {
	var curves []*Curve
	for seed, s := range shapes {
		times, _ := s.draw(200, uint64(seed))
		c := Classify(times, fivePercent)
		curves = append(curves, &c)
	}
	return Summarize(curves)
}

func TestSummary(t *testing.T) {
	flat, warm, slow, unsteady := shape{{0, 2}}, shape{{0, 10}, {50, 2}}, shape{{0, 2}, {300, 3}}, shape{{0, 3}, {900, 2}}
	mixed := summarize(flat, warm, flat)
	warmed := summarize(warm, warm, warm)
	slowed := summarize(slow)
	never := summarize(unsteady)
	got := []Class{mixed.Class, warmed.Class, slowed.Class, never.Class, summarize(flat, warm, unsteady, flat).Class}
	if want := []Class{GoodInconsistent, Warmup, Slowdown, NoSteadyState, BadInconsistent}; !slices.Equal(got, want) {
		t.Errorf("classes %v, want %v", got, want)
	}
	s := warmed.Steady
	isTight := s.Low <= 2e6 && s.High >= 2e6 && s.High-s.Low <= 0.04e6
	if !isTight || s.Iterations.Median != 10 || math.Abs(s.Time.Median-100e6) > 2e6 {
		t.Errorf("2 ms after ten iterations of 10 ms: %+v", s)
	}
	if never.Steady != nil || s.Differs(mixed.Steady) || !s.Differs(slowed.Steady) {
		t.Errorf("wrong comparison of %+v with %+v, %+v or %+v", s, never.Steady, mixed.Steady, slowed.Steady)
	}
}
