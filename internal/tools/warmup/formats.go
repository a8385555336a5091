package warmup

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
	"unicode"

	"github.com/moka/moka/internal/observe/markup"
	"github.com/moka/moka/internal/tools/page"
)

// JSON returns all of the report.
func JSON(r *Report) []byte {
	data, _ := json.Marshal(r) // its numbers are finite
	return append(data, '\n')
}

// CSV returns a row for each iteration. No cell starts with a Java name, which a spreadsheet might take for a formula.
func CSV(r *Report) []byte {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	w.Write([]string{"configuration", "fork", "iteration", "nanoseconds", "outlier", "events"})
	for _, result := range r.Results {
		for n, f := range result.Forks {
			events := map[int][]string{}
			for _, e := range f.Events {
				events[e.Iteration] = append(events[e.Iteration], e.Text)
			}
			for i, time := range f.Times {
				w.Write([]string{result.Name, strconv.Itoa(n + 1), strconv.Itoa(r.First + i), fmt.Sprintf("%.0f", time),
					strconv.FormatBool(f.IsOutlier(i)), strings.Join(events[i], "; ")})
			}
		}
	}
	w.Flush()
	return out.Bytes()
}

// Benchstat returns a line in Go's benchmark format for each fork that has a steady state.
func Benchstat(r *Report) []byte {
	word := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == '/' || unicode.IsSpace(r) }), "_")
	}
	name := word(strings.Replace(r.Benchmark, "::", ".", 1))
	if strings.IndexFunc(name, unicode.IsLower) == 0 { // as go test wants
		name = "_" + name
	}
	out := fmt.Appendf(nil, "goos: %s\ngoarch: %s\n", runtime.GOOS, runtime.GOARCH)
	for _, result := range r.Results {
		for _, f := range result.Forks {
			if mean, count := f.Steady(); count > 0 {
				out = fmt.Appendf(out, "Benchmark%s/vm=%s\t%d\t%.1f ns/op\n", name, word(result.Name), count, mean)
			}
		}
	}
	return out
}

const pageStyle = `body { max-width: 62rem; }
svg { display: block; width: 100%; margin: .6rem 0; }
details { border-bottom: 1px solid var(--rule); }
details table { margin-bottom: 1rem; }
td { overflow-wrap: anywhere; }
h2 + table { margin-bottom: .8rem; }
.step { font-weight: 600; }
.event { padding-left: 1.2rem; }
`

// HTML returns a page with every fork. It has no script.
func HTML(r *Report) []byte {
	var b strings.Builder
	text := markup.Escape
	fmt.Fprintf(&b, "<h1>How %s warms up</h1>\n<p class=faint><code>%s</code></p>\n", text(r.Benchmark), text(r.Command))
	if r.Stopped != "" {
		fmt.Fprintf(&b, "<p class=bad>Incomplete: %s.</p>\n", text(r.Stopped))
	}
	b.WriteString("<table><tr><th>Configuration<th>Shape<th class=number>Steady time<th>Steady after\n")
	for i, result := range r.Results {
		time, after := "", ""
		if s := result.Steady; s != nil {
			time, after = duration(s.Mean), count(int(math.Round(s.Iterations.Median)), "iteration")
		}
		const row = "<tr><td><a href=#c%d>%s</a><td>%s<td class=number>%s<td>%s\n"
		fmt.Fprintf(&b, row, i, text(result.Name), result.Class, time, after)
	}
	fmt.Fprintf(&b, "</table>\n%s", SVG(r))
	for i, result := range r.Results {
		fmt.Fprintf(&b, "<h2 id=c%d><span style=color:%s>●</span> %s</h2>\n<table>\n", i, colour(i), text(result.Name))
		for _, f := range r.findings(result) {
			fmt.Fprintf(&b, "<tr><th>%s<td>%s\n", text(f.name), text(f.text))
		}
		b.WriteString("</table>\n")
		for n := range result.Forks {
			r.writeFork(&b, i, n)
		}
	}
	return page.Build("Warm-up of "+r.Benchmark, pageStyle, b.String())
}

func (r *Report) writeFork(b *strings.Builder, configuration, n int) {
	result := r.Results[configuration]
	f, open := result.Forks[n], ""
	if n == result.typical() {
		open = " open"
	}
	events := f.highlights(mostOnPage)
	fmt.Fprintf(b, "<details%s><summary>Fork %d: %s "+
		"<span class=faint>(%s, ringed; the dashes are each step's mean)</span></summary>\n%s",
		open, n+1, f.Class, count(len(f.Outliers), "outlier"), r.forkPlot(f, configuration, events))
	b.WriteString("<table><tr><th class=number>Iteration<th>What happened\n")
	for _, m := range f.story(events) {
		class := "step"
		if m.event != nil && m.event.symbol() == 'D' {
			class = "event bad"
		} else if m.event != nil {
			class = "event"
		}
		fmt.Fprintf(b, "<tr><td class=number>%d<td class=%q>%s\n", r.First+m.iteration, class, markup.Escape(m.text))
	}
	b.WriteString("</table></details>\n")
}
