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

// The inlining policy decides at each call, as the parse meets it. It asks three questions in turn:
//
//  1. decide: can the callee be inlined at all?
//  2. weigh: does a directive, an annotation or a limit on the compilation settle it?
//  3. weighByProfile: is the site hot enough for the callee's size?
//
// A callee may have MaxTrivialSize bytes at any site, MaxInlineSize at one that is not cold, and FreqInlineSize
// at a hot one, where its assertions do not count. A site's frequency is its runs for each run of its method, and its
// weight those for each run of the compiled method. If f calls g ten times, and g calls h on one run in five, then in
// a compilation of f the call of h has a frequency of 0.2 and a weight of 2.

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
	inline bool
	forced bool // it counts against neither the budget nor the limit on depth
	reason string
}

func refuse(reason string) decision { return decision{reason: reason} }
func force(reason string) decision  { return decision{inline: true, forced: true, reason: reason} }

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
	if d.inline {
		if refusal := b.analyze(target).refusal; refusal != nil {
			return refuse(refusal.Error())
		}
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
		return force("force inline by CompileCommand")
	case hints.Has(class.ForceInline):
		return force("force inline by annotation")
	case !options.Inline:
		return refuse("not inlining")
	case isAccessor(target):
		return force("accessor")
	case size <= options.MaxTrivialSize:
		return force("inline (hot)")
	case b.unforcedDepth >= options.MaxInlineLevel:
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
	const (
		usual    = 8000
		nearPeak = 0.1 // of the frequency of the method's hottest code
		inLoop   = 4   // a weight
	)
	budget := usual
	weight := b.weight * b.frequency()
	if weight < nearPeak*b.peak {
		budget /= 2
	} else if weight >= inLoop {
		budget += usual / 2
	}
	if size <= b.task.Options.MaxInlineSize {
		budget += budget / 4
	}
	return budget
}

// peakFrequency is how often the method's busiest branch runs for each call, and at least 1.
func (m *method) peakFrequency() float32 {
	peak := float32(1)
	if !m.mature || !m.graph.HasLoops {
		return peak
	}
	for _, block := range m.graph.Order {
		if bc.Op(m.code.Bytes[block.Last]).IsIf() {
			peak = max(peak, m.branchCount(block.Last)/m.invocations())
		}
	}
	return peak
}

func (b *Builder) weighByProfile(c *call, target *class.Method, size int) decision {
	options, frequency := b.task.Options, b.frequency()
	weight := b.weight * frequency
	// A new object can only be removed if every method that it is passed to is inlined.
	takesNew := slices.ContainsFunc(c.args, func(v *ssa.Value) bool {
		return b.hints.of(v).Unrefined().Op == ssa.OpNew
	})
	hot := b.profiled && weight >= hotWeight && (frequency >= hotFrequency || takesNew)
	// A callee that is passed a lambda mostly calls it, and on its own cannot know which.
	takesLambda := slices.ContainsFunc(c.args, func(v *ssa.Value) bool {
		likely := b.hints.likelyClass(v)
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
	case hot && size > sizeLimit && size-assertionBytes(target) > sizeLimit:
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

// assertionBytes returns the length of m's assert statements, which compile to nothing unless they are enabled.
// Each starts by reading a field that the Java compiler has added, and ends by throwing.
func assertionBytes(m *class.Method) (total int) {
	const guardField = "$assertionsDisabled"
	code, start := m.Code().Bytes, -1
	for bci := 0; bci < len(code); {
		in := bc.Decode(code, bci)
		switch {
		case in.Op == bc.Getstatic:
			if _, name, _ := m.Pool().Member(in.PoolIndex()); name == guardField {
				start = bci
			}
		case in.Op == bc.Athrow && start >= 0:
			total += in.Next - start
			start = -1
		}
		bci = in.Next
	}
	return total
}

// recursions counts the scopes of target that are being parsed. Adapters that are shared by many handles or
// lambdas are told apart by their first argument, if that is a constant.
func (b *Builder) recursions(c *call, target *class.Method) int {
	isAdapter := target.Hints().Has(class.LambdaForm|class.ForceInline) || target.Class.IsHidden()
	var identity *ssa.Value
	if isAdapter && len(c.args) > 0 && c.args[0].Unrefined().Op == ssa.OpObjectConst {
		identity = c.args[0].Unrefined()
	}
	if identity == nil && target.Hints().Has(class.LambdaForm) {
		return 0 // a real recursion also passes through an ordinary method
	}
	n := 0
	for s := b.scope; s != nil; s = s.caller {
		if s.method.Method == target && (identity == nil || s.firstArg == identity) {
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
	site := b.callSite(jit.Describe(callee), reason)
	site.Inlined = inlined
	if c.seen != nil {
		site.Receiver = c.seen.LogName()
		site.Count, site.Total = int(c.count), int(c.total)
	}
	b.inliningLog = append(b.inliningLog, site)
}

// logUnloaded records a call that is not resolved. className is empty for invokedynamic, which is not logged.
func (b *Builder) logUnloaded(className, name, descriptor string) {
	if !b.task.TraceInlining || className == "" {
		return
	}
	site := b.callSite(event.Method{Class: className, Name: name, Descriptor: descriptor}, "not inlineable")
	site.Unloaded = true
	b.inliningLog = append(b.inliningLog, site)
}

func (b *Builder) callSite(callee event.Method, reason string) event.CallSite {
	return event.CallSite{Depth: b.depth, BCI: b.in.BCI, Opcode: uint8(b.in.Op), Callee: callee, Reason: reason}
}
