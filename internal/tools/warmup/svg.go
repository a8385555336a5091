package warmup

import (
	"fmt"
	"strings"

	"github.com/moka/moka/internal/observe/markup"
)

// The picture's width, and the edges of the plot within it.
const (
	svgWidth                                 = 880
	plotLeft, plotRight, plotTop, plotBottom = 72, 864, 62, 340
	legendRow                                = 20
)

// The colours read on white and on black, so that the picture suits a page of either.
const svgStyle = `.plot text{font:12px system-ui,sans-serif;fill:#7d8590}.plot .grid{stroke:#7d8590;opacity:.25}` +
	`.plot .curve{fill:none;stroke-width:1.6;stroke-linejoin:round}.plot .other{opacity:.22;stroke-width:1}` +
	`.plot .mean{stroke:#7d8590;stroke-width:2;stroke-dasharray:5 3}` +
	`.plot .event text{fill:#fff;font-weight:600;font-size:11px}`

func colour(configuration int) string {
	colours := [...]string{"#2f81f7", "#d9822b", "#2da44e", "#a371f7", "#d6569b", "#1b9aaa"}
	return colours[configuration%len(colours)]
}

// A drawing is an SVG plot in the making.
type drawing struct {
	strings.Builder
	axes axes
}

func (d *drawing) x(iteration int) float64 {
	return plotLeft + d.axes.x(iteration)*(plotRight-plotLeft)
}

func (d *drawing) y(time float64) float64 { return plotBottom - d.axes.y(time)*(plotBottom-plotTop) }

// newDrawing draws the axes for some forks, and leaves room for rows of legend.
func (r *Report) newDrawing(forks []*Fork, legends int) *drawing {
	d := &drawing{axes: axesOf(forks)}
	fmt.Fprintf(d, `<svg xmlns="http://www.w3.org/2000/svg" class="plot" role="img" viewBox="0 0 %d %d" `+
		`aria-label="The time of each iteration of %s">`+
		"\n<style>%s</style>\n", svgWidth, plotBottom+48+legends*legendRow, markup.Escape(r.Benchmark), svgStyle)
	for _, time := range d.axes.timeTicks() {
		fmt.Fprintf(d, `<path class="grid" d="M%d %.1fH%d"/><text x="%d" y="%.1f" text-anchor="end">%s</text>`+"\n",
			plotLeft, d.y(time), plotRight, plotLeft-8, d.y(time)+4, duration(time))
	}
	for _, tick := range d.axes.iterationTicks(r.First) {
		fmt.Fprintf(d, `<path class="grid" d="M%.1f %dV%d"/><text x="%.1[1]f" y="%[4]d" text-anchor="middle">%d</text>`+"\n",
			d.x(tick), plotTop, plotBottom+4, plotBottom+18, r.First+tick)
	}
	fmt.Fprintf(d, `<text x="%d" y="%d" text-anchor="end">iteration</text>`, plotRight, plotBottom+38)
	fmt.Fprintf(d, `<text x="%d" y="%d">%s</text>`+"\n", plotLeft, plotBottom+38, symbolKey)
	return d
}

// curve draws each iteration as a tread.
func (d *drawing) curve(f *Fork, configuration int, class string) {
	fmt.Fprintf(d, `<path class="%s" stroke="%s" d="M%d %.1f`, class, colour(configuration), plotLeft, d.y(f.Times[0]))
	for i, time := range f.Times {
		fmt.Fprintf(d, "V%.1fH%.1f", d.y(time), d.x(i+1))
	}
	d.WriteString("\"/>\n")
}

// events puts a badge above each event, in the first row that has room.
func (d *drawing) events(events []*Event, first int) {
	const radius = 8
	var taken [3]float64 // how far each row is filled
	for _, e := range distinct(events) {
		x := (d.x(e.Iteration) + d.x(e.Iteration+1)) / 2
		fill := map[string]string{compilation: "#57606a", collection: "#8c959f"}[e.Kind]
		if fill == "" {
			fill = "#cf222e"
		} else if e.Level == 4 {
			fill = "#1a7f37"
		}
		for row, edge := range taken {
			if x-radius < edge {
				continue
			}
			taken[row] = x + radius
			y := plotTop - radius - 2 - row*(2*radius+1)
			fmt.Fprintf(d, `<g class="event"><title>%d: %s</title>`, first+e.Iteration, markup.Escape(e.Text))
			fmt.Fprintf(d, `<path d="M%.1f %dV%d" stroke="%s" opacity=".5" stroke-dasharray="2 3"/>`,
				x, plotTop-2, plotBottom, fill)
			fmt.Fprintf(d, `<circle cx="%.1f" cy="%d" r="%d" fill="%s"/>`, x, y, radius, fill)
			fmt.Fprintf(d, `<text x="%.1f" y="%d" text-anchor="middle">%c</text></g>`+"\n", x, y+4, e.symbol())
			break
		}
	}
}

// mostOnPage is how many events of a fork a picture or a page shows.
const mostOnPage = 60

// SVG returns one plot of all the forks, with the typical one of each configuration in front.
func SVG(r *Report) []byte {
	var all []*Fork
	for _, result := range r.Results {
		all = append(all, result.Forks...)
	}
	d := r.newDrawing(all, len(r.Results))
	for i, result := range r.Results {
		for _, f := range result.Forks {
			d.curve(f, i, "curve other")
		}
	}
	for i, result := range r.Results {
		d.curve(result.Forks[result.typical()], i, "curve")
		legend := fmt.Sprintf("%s: %s", result.Name, result.Class)
		if result.Steady != nil {
			legend += ", steady at " + duration(result.Steady.Mean)
		}
		y := plotBottom + 38 + (i+1)*legendRow
		fmt.Fprintf(d, `<path d="M%d %dh20" stroke="%s" stroke-width="3"/><text x="%d" y="%d">%s</text>`+"\n",
			plotLeft, y-4, colour(i), plotLeft+28, y, markup.Escape(legend))
	}
	base := r.Results[0]
	d.events(base.Forks[base.typical()].highlights(mostOnPage), r.First)
	return []byte(d.String() + "</svg>\n")
}

// forkPlot returns a plot of one fork with the mean of each step, and its outliers ringed.
func (r *Report) forkPlot(f *Fork, configuration int, events []*Event) string {
	d := r.newDrawing([]*Fork{f}, 0)
	d.curve(f, configuration, "curve")
	for i, step := range f.Steps {
		end := len(f.Times)
		if i+1 < len(f.Steps) {
			end = f.Steps[i+1].Iteration
		}
		fmt.Fprintf(d, `<path class="mean" d="M%.1f %.1fH%.1f"/>`+"\n", d.x(step.Iteration), d.y(step.Mean), d.x(end))
	}
	for _, i := range f.Outliers {
		fmt.Fprintf(d, `<circle cx="%.1f" cy="%.1f" r="3" fill="none" stroke="#7d8590"/>`+"\n", d.x(i), d.y(f.Times[i]))
	}
	d.events(events, r.First)
	return d.String() + "</svg>\n"
}
