package warmup

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/moka/moka/internal/tools/curve"
)

// A Pattern picks a time out of a line that a program prints. The zero Pattern takes a number
// that a unit follows, or else the last of a line of bare numbers, as nanoseconds.
type Pattern struct {
	before, after string
	unit          time.Duration
}

// ParsePattern reads a pattern such as "took {ms}": a unit in braces stands for the number, between the text next
// to it.
func ParsePattern(text string) (Pattern, bool) {
	before, rest, _ := strings.Cut(text, "{")
	unit, after, closed := strings.Cut(rest, "}")
	p := Pattern{strings.TrimSpace(before), strings.TrimSpace(after), unitOf(unit)}
	return p, closed && p.unit != 0
}

func unitOf(word string) time.Duration {
	switch strings.ToLower(word) {
	case "ns", "nanos", "nanosecond", "nanoseconds":
		return time.Nanosecond
	case "us", "µs", "μs", "micros", "microsecond", "microseconds":
		return time.Microsecond
	case "ms", "millis", "millisecond", "milliseconds":
		return time.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	}
	return 0
}

// A number is one that stands in a line, with the text on each side of it.
type number struct {
	value         float64
	before, after string
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func numbersIn(line string) (numbers []number) {
	for at := 0; ; {
		skip := strings.IndexFunc(line[at:], isDigit)
		if skip < 0 {
			return numbers
		}
		start := at + skip
		at = endOfNumber(line, start)
		if value, err := strconv.ParseFloat(line[start:at], 64); err == nil {
			numbers = append(numbers, number{value, strings.TrimSpace(line[:start]), strings.TrimSpace(line[at:])})
		}
	}
}

// endOfNumber takes in a fraction and an exponent, as Java prints them.
func endOfNumber(line string, start int) int {
	end := len(line) - len(strings.TrimLeftFunc(line[start:], isDigit))
	for _, mark := range [...]string{".", "E-", "E"} {
		rest, marked := strings.CutPrefix(line[end:], mark)
		if tail := strings.TrimLeftFunc(rest, isDigit); marked && len(tail) < len(rest) {
			end = len(line) - len(tail)
		}
	}
	return end
}

// find returns which of a line's numbers is the time, and its unit. The unit is zero if none is.
func (p Pattern) find(line string, numbers []number) (int, time.Duration) {
	if p.unit != 0 {
		for i, n := range slices.Backward(numbers) {
			if strings.HasSuffix(n.before, p.before) && strings.HasPrefix(n.after, p.after) {
				return i, p.unit
			}
		}
		return 0, 0
	}
	for i, n := range numbers {
		if unit := unitOf(strings.TrimSuffix(n.after, strings.TrimLeftFunc(n.after, unicode.IsLetter))); unit != 0 {
			return i, unit
		}
	}
	if len(numbers) > 0 && !strings.ContainsFunc(line, unicode.IsLetter) {
		return len(numbers) - 1, time.Nanosecond
	}
	return 0, 0
}

// A series is the timings of the lines that start with the same words.
type series struct {
	words   string
	timings []timing
	rounds  []float64 // the numbers that come first in those lines
}

// printedTimings finds the timings in a program's output, which comes in pieces.
// Only the longest series counts, so that a total at the end is not taken for an iteration.
type printedTimings struct {
	pattern Pattern
	line    strings.Builder
	began   time.Duration // when the line did
	series  map[string]*series
}

func (p *printedTimings) add(uptime time.Duration, text string) {
	for piece := range strings.Lines(text) {
		if p.line.Len() == 0 {
			p.began = uptime
		}
		p.line.WriteString(piece)
		if strings.HasSuffix(piece, "\n") {
			p.endLine()
		}
	}
}

func (p *printedTimings) endLine() {
	line := p.line.String()
	p.line.Reset()
	numbers := numbersIn(line)
	i, unit := p.pattern.find(line, numbers)
	if unit == 0 || numbers[i].value*float64(unit) >= math.MaxInt64 {
		return
	}
	if p.series == nil {
		p.series = map[string]*series{}
	}
	words := numbers[0].before
	if p.series[words] == nil {
		p.series[words] = &series{words: words}
	}
	s := p.series[words]
	s.timings = append(s.timings, timing{math.Round(numbers[i].value * float64(unit)), p.began})
	s.rounds = append(s.rounds, numbers[0].value)
}

// finish returns the timings, and the program's number for the first of them.
func (p *printedTimings) finish() (timings []timing, first int, err error) {
	p.endLine()
	best := &series{}
	for _, s := range p.series {
		if cmp.Or(cmp.Compare(len(s.timings), len(best.timings)), cmp.Compare(best.words, s.words)) > 0 {
			best = s
		}
	}
	switch n := len(best.timings); {
	case n < curve.MinIterations:
		return nil, 0, fmt.Errorf("the program printed %s, and a curve needs %d; "+
			"name a method as Class::method, or say what a timing looks like, as in --timings 'took {ms}'",
			count(n, "timing"), curve.MinIterations)
	case n > curve.MaxIterations:
		return nil, 0, fmt.Errorf("the program printed %d timings, and the most is %d", n, curve.MaxIterations)
	}
	for i, round := range best.rounds {
		if round != best.rounds[0]+float64(i) {
			return best.timings, 0, nil
		}
	}
	return best.timings, int(best.rounds[0]), nil
}
