package warmup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/moka/moka/internal/observe/event"
)

// An Event is something that the VM did during an iteration.
type Event struct {
	Iteration int           `json:"iteration"`
	Uptime    time.Duration `json:"uptime"`
	Kind      string        `json:"kind"`
	Level     int           `json:"level,omitempty"`
	Method    string        `json:"method,omitempty"`
	Text      string        `json:"text"`
	// Step is the index of the step that it may have caused, or zero.
	Step int `json:"step,omitempty"`

	own  bool
	size int
}

// The kinds of Event.
const (
	compilation    = "compilation"
	deoptimization = "deoptimization"
	invalidation   = "invalidation"
	collection     = "collection"
)

// symbol returns what marks the event on a plot.
func (e *Event) symbol() rune {
	switch e.Kind {
	case compilation:
		return rune('0' + e.Level)
	case collection:
		return 'G'
	}
	return 'D'
}

// An eventLog gathers what the tool needs of one fork's events.
type eventLog struct {
	nanoTime int64
	events   []Event
	printed  printedTimings
}

func (l *eventLog) add(uptime time.Duration, e event.Event) {
	switch e := e.(type) {
	case event.Started:
		l.nanoTime = e.NanoTime
	case event.Output:
		l.printed.add(uptime, e.Text)
	case event.Installed:
		text := fmt.Sprintf("level %d: %v", e.Level, e.Method)
		if e.OSR {
			text += fmt.Sprintf(", the loop @ %d", e.BCI)
		}
		l.note(e.Method, Event{Uptime: uptime, Kind: compilation, Level: e.Level, Text: text, size: e.CodeBytes})
	case event.Deoptimization:
		about := e.Check.Method
		if isOwn(e.Method) {
			about = e.Method
		}
		text := fmt.Sprintf("deoptimization: %s in %v", e.Reason, e.Check)
		l.note(about, Event{Uptime: uptime, Kind: deoptimization, Level: e.Level, Text: text})
	case event.MadeNotEntrant:
		if e.Reason == event.BrokenAssumption {
			const format = "deoptimization: a new class or call site target ends the level %d code of %v"
			text := fmt.Sprintf(format, e.Level, e.Method)
			l.note(e.Method, Event{Uptime: uptime, Kind: invalidation, Level: e.Level, Text: text})
		}
	case event.Collection:
		text := fmt.Sprintf("collection: %s, for %s", e.Cause, duration(float64(e.Pause)))
		l.events = append(l.events, Event{Uptime: uptime, Kind: collection, Text: text})
	}
}

func (l *eventLog) note(about event.Method, e Event) {
	if about.Class != harnessClass {
		e.Method, e.own = about.String(), isOwn(about)
		l.events = append(l.events, e)
	}
}

// isOwn reports whether a method is the program's, and not the JDK's, the harness's or a hidden class's.
func isOwn(m event.Method) bool {
	return !m.JDK && m.Class != harnessClass && !strings.Contains(m.Class, "/0x")
}

// place keeps the events from start to the end of the last iteration, and gives each its iteration and step.
func (f *Fork) place(events []Event, start time.Duration, timings []timing) {
	f.Events = []Event{}
	for _, e := range events {
		e.Iteration, _ = slices.BinarySearchFunc(timings, e.Uptime, func(t timing, at time.Duration) int {
			return cmp.Compare(t.end, at)
		})
		if e.Uptime >= start && e.Iteration < len(timings) {
			e.Step = f.stepAfter(e.Iteration)
			f.Events = append(f.Events, e)
		}
	}
}

// stepAfter returns the step that something in an iteration may have caused. New code counts from the next
// call and a segment has two iterations at least, so a step can be a little off. A brief speed is part of a slope.
func (f *Fork) stepAfter(iteration int) int {
	const slack, brief = 2, 10
	for i := 1; i < len(f.Steps); i++ {
		from, at := f.Steps[i-1].Iteration, f.Steps[i].Iteration
		if at-from > brief {
			from = at - slack
		}
		next := i + 1
		lasts := next == len(f.Steps) || f.Steps[next].Iteration-at > brief
		if from <= iteration && (iteration < at || iteration < at+slack && lasts) {
			return i
		}
	}
	return 0
}

// importance is zero for an event that is not worth a reader's time.
func (f *Fork) importance(e *Event) int {
	spike := f.IsOutlier(e.Iteration)
	weight := map[string]int{compilation: e.Level, deoptimization: 5, invalidation: 5}[e.Kind]
	switch {
	case e.own:
		return 10 + weight
	case e.Kind == collection && spike:
		return 1
	case e.Step != 0 || spike && e.Kind != compilation:
		return weight
	}
	return 0
}

// highlights returns the most important events in their order, without repeats. A step that
// the program's own methods do not explain gets a few of the JDK's.
func (f *Fork) highlights(most int) []*Event {
	const fewPerStep = 3
	var events []*Event
	for i := range f.Events {
		if e := &f.Events[i]; f.importance(e) > 0 {
			events = append(events, e)
		}
	}
	slices.SortStableFunc(events, func(a, b *Event) int { return cmp.Or(f.importance(b)-f.importance(a), b.size-a.size) })
	type key struct {
		iteration int
		text      string
	}
	seen, others := map[key]bool{}, map[int]int{}
	for _, e := range events {
		if e.own && e.Step != 0 {
			others[e.Step] = fewPerStep
		}
	}
	events = slices.DeleteFunc(events, func(e *Event) bool {
		repeated := seen[key{e.Iteration, e.Text}]
		seen[key{e.Iteration, e.Text}] = true
		if !repeated && !e.own {
			others[e.Step]++
		}
		return repeated || !e.own && others[e.Step] > fewPerStep
	})
	events = events[:min(most, len(events))]
	slices.SortFunc(events, func(a, b *Event) int { return cmp.Compare(a.Uptime, b.Uptime) })
	return events
}

// A moment is a line of a fork's story: a step, or else an event.
type moment struct {
	iteration int
	text      string
	event     *Event
}

// story returns the steps, each after the events that led to it. It passes over
// a small step that none of the events explains, which is likely the machine's doing.
func (f *Fork) story(events []*Event) (moments []moment) {
	const small, none = 1.5, 1.01
	all, last := events, f.Steps[0].Mean
	moments = []moment{{text: duration(f.Times[0]) + " at first, and a mean of " + duration(last)}}
	for i, step := range f.Steps[1:] {
		explained := slices.ContainsFunc(all, func(e *Event) bool { return e.Step == i+1 })
		if ratio := max(step.Mean/last, last/step.Mean); ratio < none || ratio < small && !explained && i+2 < len(f.Steps) {
			continue
		}
		for ; len(events) > 0 && events[0].Iteration <= step.Iteration; events = events[1:] {
			moments = append(moments, f.momentOf(events[0]))
		}
		text := duration(step.Mean) + ", " + comparison(step.Mean, last)
		moments = append(moments, moment{iteration: step.Iteration, text: text})
		last = step.Mean
	}
	for _, e := range events {
		moments = append(moments, f.momentOf(e))
	}
	return moments
}

func (f *Fork) momentOf(e *Event) moment {
	if f.IsOutlier(e.Iteration) && e.Kind != compilation {
		return moment{e.Iteration, e.Text + "; the iteration took " + duration(f.Times[e.Iteration]), e}
	}
	return moment{e.Iteration, e.Text, e}
}
