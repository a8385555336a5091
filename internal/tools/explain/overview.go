package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/flags"
)

// An overview is the page's data.
type overview struct {
	Title        string                   `json:"title"`
	Command      string                   `json:"command"`
	Status       int                      `json:"status"`
	Ended        bool                     `json:"ended"`
	Uptime       time.Duration            `json:"uptime"`
	CPU          map[string]time.Duration `json:"cpu"`
	Samples      int                      `json:"samples"`
	Compilations [topLevel + 1]int        `json:"compilations"`
	Methods      []methodRow              `json:"methods"`

	Stuck       []finding `json:"stuck"`
	Traps       []finding `json:"traps"`
	NotInlined  []finding `json:"notInlined"`
	Megamorphic []finding `json:"megamorphic"`
}

type methodRow struct {
	Class        string        `json:"class"`
	Name         string        `json:"name"`
	Parameters   string        `json:"parameters"`
	File         string        `json:"file,omitempty"`
	JDK          bool          `json:"jdk,omitempty"`
	Native       bool          `json:"native,omitempty"`
	Level        int           `json:"level"`
	Inlined      bool          `json:"inlined,omitempty"` // at level 4
	Compilations int           `json:"compilations"`
	Traps        int           `json:"traps"`
	Calls        uint32        `json:"calls"`
	Self         time.Duration `json:"self"`
	Total        time.Duration `json:"total"`
	Detail       []byte        `json:"detail"` // JSON, deflated
}

// A finding is something worth a look.
type finding struct {
	At     spot          `json:"at"`
	Callee int           `json:"callee"` // only of a call that was not inlined
	CPU    time.Duration `json:"cpu"`
	Count  int           `json:"count"`
	Text   string        `json:"text"`
}

// worstFirst sorts findings, and keeps as many as anyone would read.
func worstFirst(list []finding) []finding {
	const most = 200
	slices.SortFunc(list, func(a, b finding) int {
		return cmp.Or(
			cmp.Compare(b.CPU, a.CPU),
			b.Count-a.Count,
			a.At.Method-b.At.Method,
			a.At.BCI-b.At.BCI,
			cmp.Compare(a.Text, b.Text),
		)
	})
	return append([]finding{}, list[:min(most, len(list))]...)
}

func (r *run) overview(title, command string, status int, sources *sources) *overview {
	o := &overview{
		Title:       title,
		Command:     command,
		Status:      status,
		Ended:       r.ended,
		Uptime:      r.uptime,
		CPU:         r.cpu,
		Samples:     r.samples,
		Methods:     []methodRow{},
		Stuck:       worstFirst(r.stuck()),
		Traps:       worstFirst(r.repeatedTraps()),
		NotInlined:  worstFirst(r.notInlined()),
		Megamorphic: worstFirst(r.megamorphic()),
	}
	for _, c := range r.compilations {
		if c.installed {
			o.Compilations[c.Level]++
			for _, m := range c.code.Methods {
				r.method(m) // each needs its row before any detail names it
			}
		}
	}
	for i, detail := range r.packDetails(sources) {
		m := r.methods[i]
		o.Methods = append(o.Methods, methodRow{
			Class:        event.Dotted(m.Class),
			Name:         m.Name,
			Parameters:   classfile.SourceParams(m.Descriptor),
			File:         m.File,
			JDK:          m.JDK,
			Native:       m.Native,
			Level:        m.level(),
			Inlined:      len(m.hosts) > 0,
			Compilations: len(m.compilations),
			Traps:        m.traps,
			Calls:        m.profile.Calls,
			Self:         m.self,
			Total:        m.total,
			Detail:       detail,
		})
	}
	return o
}

// stuck finds the methods that spent time below level 4 and did not end up there, and those that it refused.
func (r *run) stuck() (list []finding) {
	const chance = 2 // this many samples may find any method
	for _, m := range r.methods {
		var below time.Duration
		for _, cpu := range m.framed[:topLevel] {
			below += cpu
		}
		last := m.lastOptimized()
		arrived := last != nil && last.installed && (last.fate == "" || m.framed[topLevel] >= below)
		refused := m.refusal != "" || last != nil && !last.installed && last.fate != ""
		if !m.Native && (refused || !arrived && m.caught > chance) {
			list = append(list, finding{At: spot{Method: m.index}, CPU: below, Count: int(m.profile.Calls), Text: r.whyStuck(m)})
		}
	}
	return list
}

func (r *run) whyStuck(m *method) string {
	o, last := r.options, m.lastOptimized()
	directives := o.Commands.For(m.Class, m.Name, m.Descriptor)
	calls, loops := int(m.profile.Calls), int(m.profile.Loops)
	scale := o.CompileThresholdScaling * directives.ThresholdScaling
	reached := func(count, threshold int) bool { return float64(count) >= float64(threshold)*scale }
	switch {
	case o.Mode == flags.Interpreted || scale == 0:
		return "the options allow only the interpreter"
	case m.refusal != "":
		return "barred: " + m.refusal
	case directives.NotSelected:
		return "a compileonly command leaves it out"
	case o.DontCompileHugeMethods && m.Bytes > flags.HugeMethod:
		return fmt.Sprintf("too large to compile: %d bytes of bytecode, and the limit is %d; "+
			"split it, or give -XX:-DontCompileHugeMethods", m.Bytes, flags.HugeMethod)
	case o.TieredCompilation && o.TieredStopAtLevel < topLevel:
		return fmt.Sprint("-XX:TieredStopAtLevel=", o.TieredStopAtLevel)
	case last != nil && last.installed:
		return "lost its level 4 code (" + last.fate + "), and had not got it back by the end"
	case last != nil && last.fate != "":
		return "level 4 gave up: " + last.fate
	case last != nil:
		return "level 4 was compiling it when the program ended"
	case m.level() == 1:
		return "trivial, so level 1 is as good"
	case len(m.hosts) > 0:
		return "level 4 inlined it into its callers, and too few other calls were left"
	case r.cacheFilled:
		return "the code cache filled up"
	case m.profile.Instructions == nil:
		return "it ran too seldom to be compiled"
	case reached(calls, o.Tier4InvocationThreshold) || reached(loops, o.Tier4BackEdgeThreshold) ||
		reached(calls, o.Tier4MinInvocationThreshold) && reached(calls+loops, o.Tier4CompileThreshold):
		const format = "hot enough (calls: %d, loop trips: %d), but its turn at level 4 did not come before the end"
		return fmt.Sprintf(format, calls, loops)
	}
	return fmt.Sprintf("not hot enough (calls: %d, loop trips: %d)", calls, loops)
}

func (r *run) repeatedTraps() (list []finding) {
	for key, t := range r.traps {
		text := key.reason
		if len(t.hosts) > 1 {
			text += fmt.Sprintf(", in %d compilations", len(t.hosts))
		}
		list = append(list, finding{At: spot{key.method.index, key.bci, t.line}, Count: t.count, Text: text})
	}
	return list
}

// hotCount is how often a call must have been counted to be worth a look, if no sample has caught it.
const hotCount = 1000

func callsAt(in event.Instruction) int {
	total := int(in.Others)
	for _, receiver := range in.Receivers {
		total += int(receiver.Count)
	}
	return total
}

// notInlined finds the hot calls that the newest level 4 code still makes.
func (r *run) notInlined() (list []finding) {
	seen := map[place]bool{}
	for _, m := range r.methods {
		last := m.lastOptimized()
		if last == nil {
			continue
		}
		r.callSites(last, func(at place, site event.CallSite) {
			count := callsAt(at.method.instruction(at.bci))
			cold := site.Reason == "never executed" || site.Reason == "low call site frequency"
			callee := r.method(site.Callee)
			if count == 0 && !cold { // a static call has no counter of its own
				count = int(min(callee.profile.Calls, at.method.profile.Calls+at.method.profile.Loops))
			}
			if !site.Inlined && !seen[at] && (r.calls[at] > 0 || count >= hotCount && !cold) {
				seen[at] = true
				list = append(list, finding{at.spot(), callee.index, r.calls[at], count, site.Reason})
			}
		})
	}
	return list
}

// megamorphic finds the hot calls that have seen more classes than a profile keeps.
func (r *run) megamorphic() (list []finding) {
	for _, m := range r.methods {
		for _, in := range m.profile.Instructions {
			at, total := place{m, in.BCI}, callsAt(in)
			callee, isCall := strings.CutPrefix(in.Text, "invoke")
			if !isCall || in.Others == 0 || total < hotCount && r.calls[at] == 0 {
				continue
			}
			_, text, _ := strings.Cut(callee, " ")
			text += " on "
			for _, receiver := range in.Receivers {
				name := strings.TrimPrefix(receiver.Class, event.PackagePrefix(receiver.Class))
				text += fmt.Sprintf("%s %d%%, ", name, 100*int(receiver.Count)/total)
			}
			text += fmt.Sprintf("others %d%%", 100*int(in.Others)/total)
			list = append(list, finding{At: at.spot(), CPU: r.calls[at], Count: total, Text: text})
		}
	}
	return list
}
