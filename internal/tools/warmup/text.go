package warmup

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/moka/moka/internal/tools/curve"
)

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// threeDigits formats a number that is not negative.
func threeDigits(x float64) string {
	decimals := 2
	for limit := 9.995; x >= limit && decimals > 0; limit *= 10 {
		decimals--
	}
	return fmt.Sprintf("%.*f", decimals, x)
}

func duration(nanoseconds float64) string {
	for _, unit := range [...]string{"ns", "µs", "ms"} {
		if nanoseconds < 999.5 {
			return threeDigits(nanoseconds) + " " + unit
		}
		nanoseconds /= 1000
	}
	return threeDigits(nanoseconds) + " s"
}

func comparison(time, reference float64) string {
	time, reference = max(1, time), max(1, reference)
	if time > reference {
		return threeDigits(time/reference) + "× slower"
	}
	return threeDigits(reference/time) + "× faster"
}

// A finding is a line of a result's summary.
type finding struct{ name, text string }

func (r *Report) findings(result *Result) []finding {
	counts, classes := result.classCounts(), []string{}
	for _, class := range slices.Sorted(maps.Keys(counts)) {
		classes = append(classes, fmt.Sprintf("%s in %d", class, counts[class]))
	}
	shape := fmt.Sprintf("%s, in %s", result.Class, count(len(result.Forks), "fork"))
	if len(classes) > 1 {
		shape += ": " + strings.Join(classes, ", ")
	}
	list, s := []finding{{"shape", shape}}, result.Steady
	if s == nil {
		const advice = "the speed was still changing: try more iterations, a quieter machine or a wider --tolerance"
		return append(list, finding{"advice", advice})
	}
	time := fmt.Sprintf("%s (99%% interval %s to %s)", duration(s.Mean), duration(s.Low), duration(s.High))
	if s.Curves < len(result.Forks) {
		time += fmt.Sprintf(", from the %s with a steady state", count(s.Curves, "fork"))
	}
	list = append(list, finding{"steady time", time}, finding{"steady after", reaching(s)})
	if base := r.Results[0]; result != base && base.Steady != nil {
		verdict := "no difference: the intervals overlap"
		if s.Differs(base.Steady) {
			verdict = comparison(s.Mean, base.Steady.Mean)
		}
		list = append(list, finding{"against " + base.Name, verdict})
	}
	if s.Mean < 1000 {
		const advice = "so short a time is largely that of reading the clock: do more work in an iteration"
		list = append(list, finding{"advice", advice})
	}
	return list
}

func reaching(s *curve.Steady) string {
	text := count(int(math.Round(s.Iterations.Median)), "iteration")
	if s.Iterations.High == 0 {
		return text
	}
	text += " and " + duration(s.Time.Median)
	if s.Curves > 1 {
		iterations := fmt.Sprintf("%.0f to %.0f", s.Iterations.Low, s.Iterations.High)
		text += fmt.Sprintf(" (5%% to 95%%: %s, %s to %s)", iterations, duration(s.Time.Low), duration(s.Time.High))
	}
	return text
}

// text returns the report for a terminal.
func (r *Report) text() string {
	const mostEvents = 20
	var b strings.Builder
	base := r.Results[0].Forks[r.Results[0].typical()]
	fmt.Fprintf(&b, "\n%s, time for each iteration\n\n%s", r.Benchmark, r.terminalPlot(base.highlights(mostEvents)))
	for i, result := range r.Results {
		fmt.Fprintf(&b, "\n%c %s\n", glyph(i), result.Name)
		for _, f := range r.findings(result) {
			fmt.Fprintf(&b, "  %-13s %s\n", f.name, f.text)
		}
		fork := result.Forks[result.typical()]
		fmt.Fprintf(&b, "\n  iteration   fork %d\n", result.typical()+1)
		shown := fork.highlights(mostEvents)
		for _, m := range fork.story(shown) {
			if m.event != nil {
				m.text = "  " + printable(m.text)
			}
			fmt.Fprintf(&b, "  %9d   %s\n", r.First+m.iteration, m.text)
		}
		if rest := len(fork.Events) - len(shown); rest > 0 {
			fmt.Fprintf(&b, "%14s(--json has %s)\n", "", count(rest, "more event"))
		}
	}
	return b.String()
}

// printable keeps a Java name from steering the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
