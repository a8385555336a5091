package explain

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/json"
	"slices"

	"github.com/moka/moka/internal/compile/disasm"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/observe/event"
)

// codeBudget bounds the machine code that a page lists. It goes to the methods that matter most.
const codeBudget = 2 << 20

// A detail is all that the page knows of one method.
type detail struct {
	History      []happening         `json:"history,omitempty"`
	Source       []sourceLine        `json:"source,omitempty"`
	Bytecode     []event.Instruction `json:"bytecode,omitempty"`
	Loops        uint32              `json:"loops"`
	Hosts        []int               `json:"hosts,omitempty"`
	Compilations []codeDetail        `json:"compilations,omitempty"`
}

type codeDetail struct {
	ID          int           `json:"id"`
	Name        string        `json:"name"`
	Level       int           `json:"level"`
	Inlining    []decision    `json:"inlining,omitempty"`
	Bets        []bet         `json:"bets,omitempty"`
	Assumptions []string      `json:"assumptions,omitempty"`
	Graphs      []event.Graph `json:"graphs,omitempty"`
	// Places name their methods as the page does.
	Places []event.Place `json:"places,omitempty"`
	Blocks []block       `json:"blocks,omitempty"`
}

type decision struct {
	At       spot   `json:"at"`
	Depth    int    `json:"depth"`
	Callee   int    `json:"callee"`
	Bytes    int    `json:"bytes"`
	Inlined  bool   `json:"inlined"`
	Reason   string `json:"reason"`
	Receiver string `json:"receiver,omitempty"`
	Percent  int    `json:"percent,omitempty"`
}

type bet struct {
	At     spot   `json:"at"`
	Reason string `json:"reason"`
	Lost   int    `json:"lost"`
}

// A block is the machine instructions that come from one place.
type block struct {
	Place   int      `json:"place"`
	Offsets []int    `json:"offsets"`
	Lines   []string `json:"lines"`
}

// packDetails returns each method's detail, as deflated JSON.
func (r *run) packDetails(sources *sources) [][]byte {
	rank := func(m *method) int {
		switch {
		case r.options.Commands.For(m.Class, m.Name, m.Descriptor).LogGraphs:
			return 0
		case m.self > 0 || m.total > 0 && !m.JDK:
			return 1
		case !m.JDK:
			return 2
		}
		return 3
	}
	packed, budget := make([][]byte, len(r.methods)), codeBudget
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	for _, m := range slices.SortedStableFunc(slices.Values(r.methods), func(a, b *method) int {
		return cmp.Or(
			rank(a)-rank(b),
			cmp.Compare(b.self, a.self),
			b.traps-a.traps,
			b.level()-a.level(),
			cmp.Compare(b.total, a.total),
		)
	}) {
		d := detail{
			History:  m.history,
			Source:   sources.of(m),
			Bytecode: m.profile.Instructions,
			Loops:    m.profile.Loops,
			Hosts:    m.hosts,
		}
		listed := budget > 0 || rank(m) == 0
		for _, c := range m.compilations {
			if c.installed {
				d.Compilations, budget = append(d.Compilations, r.describe(c, listed)), budget-len(c.code.Bytes)
			}
		}
		var out bytes.Buffer
		deflater.Reset(&out)
		json.NewEncoder(deflater).Encode(d) // neither can fail on a buffer
		deflater.Close()
		packed[m.index] = out.Bytes()
	}
	return packed
}

func (r *run) describe(c *compilation, listed bool) codeDetail {
	d := codeDetail{
		ID:          c.ID,
		Name:        codeName(c.Compilation),
		Level:       c.Level,
		Assumptions: c.code.Assumptions,
		Graphs:      c.graphs,
		Bets:        r.bets(c),
	}
	r.callSites(c, func(at place, site event.CallSite) {
		d.Inlining = append(d.Inlining, decision{at.spot(), site.Depth, r.method(site.Callee).index, site.Callee.Bytes,
			site.Inlined, site.Reason, event.Dotted(site.Receiver), 100 * site.Count / max(1, site.Total)})
	})
	if listed {
		for _, p := range c.code.Places {
			p.Method = r.method(c.code.Methods[p.Method]).index
			d.Places = append(d.Places, p)
		}
		d.Blocks = disassemble(&c.code)
	}
	return d
}

// bets lists the traps in a compilation's code, those that fired first.
func (r *run) bets(c *compilation) (list []bet) {
	seen := map[trapKey]bool{}
	for _, site := range c.code.Sites {
		if site.Trap == "" {
			continue
		}
		p := c.code.Places[site.Place]
		if key := (trapKey{place{r.method(c.code.Methods[p.Method]), p.BCI}, site.Trap}); !seen[key] {
			seen[key] = true
			list = append(list, bet{spot{key.method.index, p.BCI, p.Line}, site.Trap, c.lost[key]})
		}
	}
	slices.SortStableFunc(list, func(a, b bet) int { return b.Lost - a.Lost })
	return list
}

// disassemble splits code by where it came from. A call or a trap knows its place better than the range around it does.
func disassemble(code *event.Code) (blocks []block) {
	list := disasm.Decode(jit.HostTarget(0).Arch, code.Bytes)
	ranges, sites, current := code.Ranges, code.Sites, event.NoPlace
	for i, in := range list {
		for ; len(ranges) > 0 && ranges[0].Offset <= in.Offset; ranges = ranges[1:] {
			current = ranges[0].Place
		}
		place, end := current, len(code.Bytes)
		if i+1 < len(list) {
			end = list[i+1].Offset
		}
		for ; len(sites) > 0 && sites[0].Offset <= end; sites = sites[1:] {
			if sites[0].Place != event.NoPlace {
				place = sites[0].Place
			}
			if sites[0].Trap != "" {
				in.Text += "  ; trap: " + sites[0].Trap
			}
		}
		if len(blocks) == 0 || blocks[len(blocks)-1].Place != place {
			blocks = append(blocks, block{Place: place})
		}
		b := &blocks[len(blocks)-1]
		b.Offsets, b.Lines = append(b.Offsets, in.Offset), append(b.Lines, in.Text)
	}
	return blocks
}
