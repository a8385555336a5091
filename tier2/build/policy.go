package build

import (
	"slices"

	bc "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// The inlining policy. A callee may have MaxTrivialSize bytes at any site, MaxInlineSize at one that is
// not cold, and FreqInlineSize at a hot one. A site's frequency is its runs for each run of its method,
// and its weight those for each run of the compiled method.
const (
	hotFrequency  = 0.25
	hotWeight     = 0.05
	coldFrequency = 0.0085
	coldWeight    = 0.001

	maxValues       = 24000 // in the graph, before only trivial and forced inlining goes on
	maxForcedValues = 60000
	maxForcedDepth  = 100
)

// decision says whether a call is inlined, and why, in the words of HotSpot's log.
type decision struct {
	inline, forced bool
	reason         string
}

func refuse(reason string) decision { return decision{reason: reason} }

func (b *Builder) decide(c *call, target *class.Method) decision {
	switch {
	case target.IsNative():
		return refuse("native method")
	case target.IsAbstract():
		return refuse("abstract method")
	case hasStub(target):
		return refuse("has a stub")
	case target.Class.State() < layout.Linked:
		return refuse("method holder not initialized")
	}
	d := b.weigh(c, target)
	if d.inline && b.analyze(target).refusal != nil {
		return refuse(b.analyze(target).refusal.Error())
	}
	return d
}

func (b *Builder) weigh(c *call, target *class.Method) decision {
	options, hints, directives := b.task.Options, target.Hints(), b.view.Directives(target)
	size, maxRecursion := len(target.Code().Bytes), options.MaxRecursiveInlineLevel
	if size <= options.MaxInlineSize {
		maxRecursion *= 2 // so small a method costs little more than its call
	}
	switch {
	case directives.Exclude:
		return refuse("excluded by CompileCommand")
	case directives.DontInline:
		return refuse("disallowed by CompileCommand")
	case hints.Has(class.DontInline):
		return refuse("don't inline by annotation")
	case hints.Has(class.ChangesThread) && !b.changesThread():
		return refuse("method changes current thread")
	case b.depth >= maxForcedDepth:
		return refuse("MaxForceInlineLevel")
	case b.f.NumValues() > maxForcedValues:
		return refuse("NodeCountInliningCutoff")
	case b.recursions(c, target) > maxRecursion:
		return refuse("recursive inlining is too deep")
	case directives.Inline:
		return decision{true, true, "force inline by CompileCommand"}
	case hints.Has(class.ForceInline):
		return decision{true, true, "force inline by annotation"}
	case !options.Inline:
		return refuse("not inlining")
	case isAccessor(target):
		return decision{true, true, "accessor"}
	case size <= options.MaxTrivialSize:
		return decision{true, true, "inline (hot)"}
	case b.level >= options.MaxInlineLevel:
		return refuse("inlining too deep")
	case b.spentBytes+size > b.budget(size):
		return refuse("size > DesiredMethodLimit")
	case b.f.NumValues() > maxValues:
		return refuse("NodeCountInliningCutoff")
	}
	return b.weighByProfile(c, target, size)
}

// budget is how many bytes the compilation may have inlined, forced inlining apart, after a callee of this
// size at the current site. Sites are met in the code's order, so the cooler ones must leave room for the hottest.
func (b *Builder) budget(size int) int {
	const usual, nearPeak, inLoop = 8000, 0.1, 4
	budget := usual
	if weight := b.weight * b.frequency(); weight < nearPeak*b.peak {
		budget /= 2
	} else if weight >= inLoop {
		budget += usual / 2
	}
	if size <= b.task.Options.MaxInlineSize {
		budget += budget / 4
	}
	return budget
}

// peakFrequency is how often the method's busiest branch runs for each call.
func (m *method) peakFrequency() float32 {
	peak := float32(1)
	for _, block := range m.graph.Order {
		if m.mature && m.graph.HasLoops && bc.Op(m.code.Bytes[block.Last]).IsIf() {
			counts := m.profile.Branch(block.Last)
			peak = max(peak, (float32(counts.Taken)+float32(counts.NotTaken))/m.invocations())
		}
	}
	return peak
}

func (b *Builder) weighByProfile(c *call, target *class.Method, size int) decision {
	options, frequency := b.task.Options, b.frequency()
	weight := b.weight * frequency
	// A new object can only be removed if every method that it is passed to is inlined.
	takesNew := slices.ContainsFunc(c.args, func(v *ssa.Value) bool { return b.origins.of(v).Unrefined().Op == ssa.OpNew })
	hot := b.profiled && (frequency >= hotFrequency && weight >= hotWeight || takesNew && weight >= hotWeight)
	// A callee that is passed a lambda mostly calls it, and on its own cannot know which.
	takesLambda := slices.ContainsFunc(c.args, func(v *ssa.Value) bool {
		likely := b.origins.likelyClass(v)
		return likely != nil && likely.IsHidden()
	})
	sizeLimit, codeLimit := options.FreqInlineSize, options.InlineSmallCode
	if takesLambda {
		sizeLimit, codeLimit = sizeLimit*3/2, codeLimit*4
	} else if takesNew {
		codeLimit *= 2
	}
	switch codeSize := b.view.CodeSize(target); {
	case frequency < coldFrequency || weight < coldWeight:
		return refuse("low call site frequency")
	case hot && size > sizeLimit:
		return refuse("hot method too big")
	case !hot && size > options.MaxInlineSize:
		return refuse("too big")
	case codeSize > codeLimit:
		return refuse("already compiled into a big method")
	case !hot && codeSize > codeLimit/4:
		return refuse("already compiled into a medium method")
	}
	return decision{inline: true, reason: "inline (hot)"}
}

// recursions counts the scopes of target that are being parsed. Adapters that are shared by many handles or
// lambdas are told apart by their first argument, if that is a constant.
func (b *Builder) recursions(c *call, target *class.Method) int {
	var identity *ssa.Value
	if len(c.args) > 0 {
		if v := c.args[0].Unrefined(); v.Op == ssa.OpObjectConst && (target.Hints().Has(class.LambdaForm|class.ForceInline) || target.Class.IsHidden()) {
			identity = v
		}
	}
	if identity == nil && target.Hints().Has(class.LambdaForm) {
		return 0 // a real recursion also passes through an ordinary method
	}
	n := 0
	for s := b.scope; s != nil; s = s.caller {
		if s.method.Method == target && (identity == nil || s.first == identity) {
			n++
		}
	}
	return n
}

// hasStub reports whether a call of m runs a routine that is faster than its bytecode.
func hasStub(m *class.Method) bool {
	_, ok := emit.StubFor(m)
	return ok
}

func isAccessor(m *class.Method) bool {
	code := m.Code().Bytes
	return len(code) == 5 && bc.Op(code[0]) == bc.Aload0 && bc.Op(code[1]) == bc.Getfield && bc.Op(code[4]).IsReturn()
}

// log records a decision for the inlining log.
func (b *Builder) log(c *call, callee *class.Method, inlined bool, reason string) {
	if !b.task.TraceInlining {
		return
	}
	site := event.CallSite{Depth: b.depth, BCI: b.in.BCI, Opcode: uint8(b.in.Op), Callee: jit.Describe(callee), Inlined: inlined, Reason: reason}
	if c.seen != nil {
		site.Receiver, site.Count, site.Total = c.seen.LogName(), int(c.count), int(c.total)
	}
	b.sites = append(b.sites, site)
}

func (b *Builder) logUnloaded(className, name, descriptor string) {
	if b.task.TraceInlining && className != "" {
		callee := event.Method{Class: className, Name: name, Descriptor: descriptor}
		b.sites = append(b.sites, event.CallSite{Depth: b.depth, BCI: b.in.BCI, Opcode: uint8(b.in.Op), Callee: callee, Unloaded: true, Reason: "not inlineable"})
	}
}
