package shuffle

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
)

const (
	// misledCompilations is how many times a method may lose its code before it is no longer misled.
	misledCompilations = 2
	// largestForced is the most bytecode that is inlined by force.
	largestForced = 150
)

// A view passes on the facts of one compilation, and distorts the advice.
type view struct {
	jit.View
	key key

	forceOdds, forbidOdds float64 // that a callee is always inlined, or never
	// blurOdds is that a site seems to have done more than it has, or nothing. That makes for less speculation.
	blurOdds float64
	// misleadOdds is that a site hides something that it has done. A speculation on that will fail.
	misleadOdds float64
	// boost multiplies the counts, so that a young profile is trusted like an old one.
	boost uint32

	profiles map[*class.Method]*profile
	classes  []*class.Class // that the profiles have named so far
}

func newView(truth jit.View, k key, recompiles int) *view {
	d := k.with("view").dice()
	v := &view{
		View:        truth,
		key:         k,
		forceOdds:   pick(d, 0, 0, 0.05, 0.2),
		forbidOdds:  pick(d, 0, 0, 0.05, 0.3),
		blurOdds:    pick(d, 0, 0.02, 0.1, 0.5),
		misleadOdds: pick(d, 0, 0, 0.02, 0.2),
		boost:       pick[uint32](d, 1, 8, 64),
		profiles:    map[*class.Method]*profile{},
	}
	if recompiles >= misledCompilations {
		v.misleadOdds = 0
	}
	return v
}

// Directives forces or forbids the inlining of some methods that no compile command speaks of.
func (v *view) Directives(m *class.Method) flags.Directives {
	directives := v.View.Directives(m)
	if directives.Inline || directives.DontInline || m.Code() == nil {
		return directives
	}
	d := v.key.method(m).with("inlining").dice()
	directives.DontInline = d.chance(v.forbidOdds)
	directives.Inline = !directives.DontInline && len(m.Code().Bytes) <= largestForced && d.chance(v.forceOdds)
	return directives
}

func (v *view) Profile(m *class.Method) jit.Profile {
	if v.profiles[m] == nil {
		truth := v.View.Profile(m)
		v.profiles[m] = &profile{truth: truth, view: v, key: v.key.method(m), types: map[int]jit.Types{}}
	}
	return v.profiles[m]
}
