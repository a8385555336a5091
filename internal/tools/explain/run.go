package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/flags"
)

const topLevel = 4

// A run is what the events say, arranged by method.
type run struct {
	options      *flags.Options
	methods      []*method
	byName       map[methodName]*method
	compilations map[int]*compilation
	traps        map[trapKey]*trap
	calls        map[place]time.Duration // the time of the frames that the call at each place had made
	cpu          map[string]time.Duration
	samples      int // of Java threads
	uptime       time.Duration
	ended        bool // the VM has sent its last event
	cacheFilled  bool
}

// Classes of one name in different loaders are taken as one.
type methodName struct{ class, name, descriptor string }

type method struct {
	event.Method
	index        int
	profile      event.Profile
	history      []happening
	compilations []*compilation
	hosts        []int  // the methods that level 4 has inlined it into
	refusal      string // why level 4 will not take it
	traps        int

	self, total time.Duration
	// framed is the time of its own frames and all that was inlined into them, by level.
	framed [topLevel + 1]time.Duration
	caught int // how many samples found one of those frames below level 4
}

type compilation struct {
	event.Installed
	installed bool
	fate      string // why it has no code, or has it no more
	sites     []event.CallSite
	code      event.Code
	graphs    []event.Graph
	lost      map[trapKey]int
}

type place struct {
	method *method
	bci    int
}

type trapKey struct {
	place
	reason string
}

// A trap is all the deoptimizations for one reason at one place.
type trap struct {
	line, count int
	hosts       []int // the compilations
}

// A happening is a line of a method's history.
type happening struct {
	Uptime      time.Duration `json:"uptime"`
	Compilation int           `json:"compilation,omitempty"`
	Text        string        `json:"text"`
	Bad         bool          `json:"bad,omitempty"`
	At          *spot         `json:"at,omitempty"`
	Times       int           `json:"times"`
}

// A spot is a place as the page has it.
type spot struct {
	Method int `json:"method"`
	BCI    int `json:"bci"`
	Line   int `json:"line"`
}

func newRun(options *flags.Options) *run {
	return &run{options: options, byName: map[methodName]*method{}, compilations: map[int]*compilation{},
		traps: map[trapKey]*trap{}, calls: map[place]time.Duration{}, cpu: map[string]time.Duration{}}
}

func (r *run) method(about event.Method) *method {
	name := methodName{about.Class, about.Name, about.Descriptor}
	m := r.byName[name]
	if m == nil {
		m = &method{Method: about, index: len(r.methods)}
		r.byName[name], r.methods = m, append(r.methods, m)
	}
	return m
}

func (r *run) compilation(id int) *compilation {
	c := r.compilations[id]
	if c == nil {
		c = &compilation{}
		r.compilations[id] = c
	}
	return c
}

// note adds to the history. A trap may fire thousands of times in a row.
func (m *method) note(h happening) {
	if n := len(m.history); n > 0 {
		last := &m.history[n-1]
		if last.Text == h.Text && last.Compilation == h.Compilation && (h.At == nil || *h.At == *last.At) {
			last.Times++
			return
		}
	}
	h.Times = 1
	m.history = append(m.history, h)
}

func codeName(c event.Compilation) string {
	if c.OSR {
		return fmt.Sprintf("level %d for the loop @ %d", c.Level, c.BCI)
	}
	return fmt.Sprint("level ", c.Level)
}

func (r *run) add(uptime time.Duration, e event.Event) {
	r.uptime = uptime
	switch e := e.(type) {
	case event.CompileStarted:
		c, m := r.compilation(e.ID), r.method(e.Method)
		c.Compilation, m.compilations = e.Compilation, append(m.compilations, c)
	case event.Inlining:
		r.addInlining(e)
	case event.Code:
		r.compilation(e.ID).code = e
	case event.Graph:
		c := r.compilation(e.ID)
		c.graphs = append(c.graphs, e)
	case event.Installed:
		c := r.compilation(e.ID)
		c.Installed, c.installed = e, true
		milliseconds := e.Elapsed.Seconds() * 1000
		text := fmt.Sprintf("compiled at %s: %d bytes in %.2f ms", codeName(e.Compilation), e.CodeBytes, milliseconds)
		r.method(e.Method).note(happening{Uptime: uptime, Compilation: e.ID, Text: text})
	case event.CompileSkipped:
		r.compilation(e.ID).fate = e.Reason
		text := "not compiled at " + codeName(e.Compilation) + ": " + e.Reason
		r.method(e.Method).note(happening{Uptime: uptime, Text: text, Bad: true})
	case event.MadeNotEntrant:
		r.compilation(e.ID).fate = e.Reason
		text := codeName(e.Compilation) + " made not entrant: " + e.Reason
		r.method(e.Method).note(happening{Uptime: uptime, Compilation: e.ID, Text: text})
	case event.NotCompilable:
		m := r.method(e.Method)
		m.refusal = e.Reason
		if e.Excluded {
			m.refusal = "excluded by CompileCommand"
		}
		m.note(happening{Uptime: uptime, Text: fmt.Sprintf("barred from level %d: %s", e.Level, m.refusal), Bad: true})
	case event.Deoptimization:
		r.addTrap(uptime, e)
	case event.Profile:
		r.method(e.Method).profile = e
	case event.Samples:
		for _, stack := range e.Stacks {
			r.addStack(stack, e.Frames)
		}
	case event.CodeCacheFull:
		r.cacheFilled = true
	case event.CodeCacheSummary:
		r.ended = true
	}
}

func (r *run) addInlining(e event.Inlining) {
	r.compilation(e.ID).sites = e.Sites
	host := r.method(e.Method)
	for _, site := range e.Sites {
		callee := r.method(site.Callee)
		if site.Inlined && e.Level == topLevel && callee != host && !slices.Contains(callee.hosts, host.index) {
			callee.hosts = append(callee.hosts, host.index)
		}
	}
}

func (r *run) addTrap(uptime time.Duration, e event.Deoptimization) {
	frame := e.Check
	host, inner, c := r.method(e.Method), r.method(frame.Method), r.compilation(e.ID)
	key := trapKey{place{inner, frame.BCI}, e.Reason}
	if r.traps[key] == nil {
		r.traps[key] = &trap{line: frame.Line}
	}
	t := r.traps[key]
	t.count++
	if !slices.Contains(t.hosts, e.ID) {
		t.hosts = append(t.hosts, e.ID)
	}
	if c.lost == nil {
		c.lost = map[trapKey]int{}
	}
	c.lost[key]++
	host.traps++
	at := &spot{inner.index, frame.BCI, frame.Line}
	host.note(happening{Uptime: uptime, Compilation: e.ID, Text: "deoptimized: " + e.Reason, Bad: true, At: at})
	if inner != host {
		text := fmt.Sprintf("deoptimized within %v: %s", e.Method, e.Reason)
		inner.note(happening{Uptime: uptime, Text: text, Bad: true, At: at})
	}
}

func (r *run) addStack(stack event.Stack, frames []event.SampledFrame) {
	if len(stack.Frames) == 0 {
		r.cpu[stack.Activity] += stack.CPU
		return
	}
	r.samples += stack.Count
	newest := frames[stack.Frames[0]]
	r.cpu[fmt.Sprint("level ", newest.Level)] += stack.CPU
	r.method(newest.Method).self += stack.CPU
	counted, inNewest := map[*method]bool{}, true
	for depth, i := range stack.Frames {
		m := r.method(frames[i].Method)
		if !counted[m] {
			counted[m], m.total = true, m.total+stack.CPU
		}
		if !inNewest || frames[i].Inlined {
			continue
		}
		inNewest = false
		m.framed[newest.Level] += stack.CPU
		if newest.Level < topLevel {
			m.caught += stack.Count
		}
		if depth+1 < len(stack.Frames) {
			caller := frames[stack.Frames[depth+1]]
			r.calls[place{r.method(caller.Method), caller.BCI}] += stack.CPU
		}
	}
}

// level returns the best level at which the method has had code.
func (m *method) level() (level int) {
	for _, c := range m.compilations {
		if c.installed && level != topLevel {
			level = c.Level
		}
	}
	return level
}

// lastOptimized returns the method's newest level 4 compilation, or nil.
func (m *method) lastOptimized() *compilation {
	for _, c := range slices.Backward(m.compilations) {
		if c.Level == topLevel {
			return c
		}
	}
	return nil
}

// instruction returns the bytecode at bci, or a blank if the method's profile is missing.
func (m *method) instruction(bci int) event.Instruction {
	list := m.profile.Instructions
	if i, ok := slices.BinarySearchFunc(list, bci, func(in event.Instruction, bci int) int { return in.BCI - bci }); ok {
		return list[i]
	}
	return event.Instruction{}
}

func (p place) spot() spot { return spot{p.method.index, p.bci, p.method.instruction(p.bci).Line} }

// callSites yields a compilation's inlining decisions with their places.
func (r *run) callSites(c *compilation, yield func(place, event.CallSite)) {
	callers := []*method{r.method(c.Method)}
	for _, site := range c.sites {
		callers = callers[:min(len(callers), site.Depth+1)]
		yield(place{callers[len(callers)-1], site.BCI}, site)
		callers = append(callers, r.method(site.Callee))
	}
}
