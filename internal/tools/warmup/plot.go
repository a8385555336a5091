package warmup

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Axes map iterations and times to the range from 0 to 1. Both are logarithmic: a VM's
// first iterations are few and may be a hundred times as slow as the rest.
type axes struct {
	iterations int
	low, high  float64
}

func axesOf(forks []*Fork) axes {
	a := axes{low: math.Inf(1)}
	for _, f := range forks {
		a = axes{max(a.iterations, len(f.Times)), min(a.low, slices.Min(f.Times)), max(a.high, slices.Max(f.Times))}
	}
	const margin = 1.1
	return axes{a.iterations, max(1, a.low) / margin, max(1, a.high) * margin}
}

// x returns where an iteration starts, which is where the one before it ends.
func (a axes) x(iteration int) float64 {
	return math.Log1p(float64(iteration)) / math.Log1p(float64(a.iterations))
}

func (a axes) y(time float64) float64 { return math.Log(max(1, time)/a.low) / math.Log(a.high/a.low) }

func (a axes) timeAt(y float64) float64 { return a.low * math.Pow(a.high/a.low, y) }

// iterationTicks returns the first iteration and those that have round numbers when the first has that one.
func (a axes) iterationTicks(first int) []int {
	ticks := []int{0}
	for _, n := range roundNumbers(float64(first+1), float64(first+a.iterations-1), 1, 3) {
		ticks = append(ticks, int(n)-first)
	}
	return ticks
}

func (a axes) timeTicks() []float64 {
	for _, digits := range [][]float64{{1}, {1, 2, 5}, {1, 1.5, 2, 3, 5, 7}} {
		if ticks := roundNumbers(a.low, a.high, digits...); len(ticks) >= 4 {
			return ticks
		}
	}
	return []float64{a.timeAt(0), a.timeAt(1.0 / 3), a.timeAt(2.0 / 3), a.timeAt(1)}
}

// roundNumbers returns those from low to high that are one of the digits times a power of ten.
func roundNumbers(low, high float64, digits ...float64) (numbers []float64) {
	for power := 1.0; power <= high; power *= 10 {
		for _, d := range digits {
			if n := d * power; low <= n && n <= high {
				numbers = append(numbers, n)
			}
		}
	}
	return numbers
}

// glyph returns what draws a configuration in the terminal.
func glyph(configuration int) rune {
	glyphs := []rune("●○×+■△")
	return glyphs[configuration%len(glyphs)]
}

const (
	plotColumns = 68
	plotRows    = 14
)

// terminalPlot draws the typical fork of each configuration, and marks events under the axis.
func (r *Report) terminalPlot(events []*Event) string {
	var forks []*Fork
	for _, result := range r.Results {
		forks = append(forks, result.Forks[result.typical()])
	}
	a := axesOf(forks)
	column := func(iteration int) int { return min(int(a.x(iteration)*plotColumns), plotColumns-1) }
	blank := func() []rune { return slices.Repeat([]rune{' '}, plotColumns+8) }
	var grid [plotRows][]rune
	for row := range grid {
		grid[row] = blank()
	}
	draw := func(col int, time float64, g rune) { grid[int(math.Round(a.y(time)*(plotRows-1)))][col] = g }
	for i, f := range slices.Backward(forks) {
		var cells [plotColumns][]float64
		for iteration, time := range f.Times {
			for col := column(iteration); col == column(iteration) || col < column(iteration+1); col++ {
				cells[col] = append(cells[col], time)
			}
		}
		for col, times := range cells {
			slices.Sort(times)
			if len(times) > 0 {
				draw(col, times[len(times)-1], '·')
				draw(col, times[(len(times)-1)/2], glyph(i))
			}
		}
	}

	var b strings.Builder
	line := func(margin string, cells []rune) {
		b.WriteString(strings.TrimRight(fmt.Sprintf("%10s%s", margin, string(cells)), " ") + "\n")
	}
	for row, cells := range slices.Backward(grid[:]) {
		if row%3 == (plotRows-1)%3 {
			line(duration(a.timeAt(float64(row)/(plotRows-1)))+" ┤", cells)
		} else {
			line("│", cells)
		}
	}
	rule, labels, marks := slices.Repeat([]rune{'─'}, plotColumns), blank(), blank()
	for _, tick := range a.iterationTicks(r.First) {
		if col := column(tick); col == 0 || labels[col-1] == ' ' {
			rule[col] = '┬'
			copy(labels[col:], []rune(fmt.Sprint(r.First+tick)))
		}
	}
	line("└", rule)
	line("", labels)
	for _, e := range distinct(events) {
		if free := slices.Index(marks[column(e.Iteration):], ' '); free >= 0 {
			marks[column(e.Iteration)+free] = e.symbol()
		}
	}
	if len(events) > 0 {
		line("events ", marks)
		fmt.Fprintf(&b, "%10s(%s)\n", "", symbolKey)
	}
	return b.String()
}

const symbolKey = "1 to 4: compiled at that level; D: deoptimization; G: collection"

// distinct returns the first event of each symbol in each iteration.
func distinct(events []*Event) (list []*Event) {
	for _, e := range events {
		isAlike := func(other *Event) bool { return other.Iteration == e.Iteration && other.symbol() == e.symbol() }
		if !slices.ContainsFunc(list, isAlike) {
			list = append(list, e)
		}
	}
	return list
}
