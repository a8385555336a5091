package tier1

import (
	"cmp"
	"sort"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/arena"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Planning walks the invoke instructions of the compiled method, and of each callee that it inlines, before any
// code is emitted. The result is a tree of scopes. It fixes the size of the frame, and tells a loop header
// whether its loop makes calls. For "int f() { return g() + h(); }" with a small g:
//
//	scope f
//	    call at 1: target g, inlined as scope g
//	    call at 5: target h

const (
	maxInlinedBytes = 2000 // in one compilation; past it only trivial methods are inlined
	maxForcedSize   = 100  // of a method that an annotation wants inlined
	maxInlinedSlots = 64   // what inlining may add to the frame
)

// plan is what is settled before any code is emitted.
type plan struct {
	root         *scope
	maxSlots     int // no frame state has more
	inlinedBytes int
	makesCalls   bool
	// needsFrameStates says that every site must describe the interpreter's frames, and not just the references.
	needsFrameStates bool

	scopePool arena.Arena[scope]
	callPool  arena.Arena[call]
}

// scope is one activation of the compiled method or of an inlined one.
type scope struct {
	method    *method
	caller    *scope
	depth     int
	calls     []call // one for each of method.invokes
	slotLimit int    // the most slots that the frame can have while this scope is the innermost

	// The rest is set as the scope is compiled.
	base    int // the slot of local 0
	callBCI int // in the caller
	block   *bytecode.Block
	targets []target // by block
	exit    target   // where returns go, if it is inlined
}

// position returns an instruction of the scope, and the calls that lead to it.
func (s *scope) position(bci int) *jit.Origin {
	if s == nil {
		return nil
	}
	return &jit.Origin{Method: s.method.Method, BCI: bci, Caller: s.caller.position(s.callBCI)}
}

// call is how an invoke instruction is to be compiled.
type call struct {
	bci    int
	link   jit.Link
	linked bool
	// target is the method that the call is known to run, or nil. At most one of the next two is set.
	target    *class.Method
	intrinsic intrinsic
	inlined   *scope
}

func (s *scope) callAt(bci int) *call {
	return &s.calls[sort.Search(len(s.calls), func(i int) bool { return s.calls[i].bci >= bci })]
}

func (c *Compiler) makePlan(m *method) *scope {
	c.scopePool.Reset()
	c.callPool.Reset()
	c.maxSlots, c.inlinedBytes, c.makesCalls = 0, 0, false
	// A cancelled call gets past the handlers of errors by deoptimizing.
	c.needsFrameStates = c.task.Options.DeoptimizeALot || m.CatchesErrors()
	return c.planScope(m, nil, 0)
}

// planScope plans a method whose locals start at slot base, or below it.
func (c *Compiler) planScope(m *method, caller *scope, base int) *scope {
	s := c.scopePool.New()
	*s = scope{method: m, caller: caller, calls: c.callPool.Take(len(m.invokes))}
	if caller == nil {
		c.root = s
	} else {
		s.depth = caller.depth + 1
	}
	s.slotLimit = base + m.code.MaxLocals + m.code.MaxStack
	c.maxSlots = max(c.maxSlots, s.slotLimit)
	// The runtime reads the bindings of scoped values from these frames.
	c.needsFrameStates = c.needsFrameStates || m.Is(binding.RunWithScopedValues)
	for i, in := range m.invokes {
		site := &s.calls[i]
		site.bci = in.BCI
		reason := c.planCall(s, in, site)
		if site.intrinsic.expand != nil {
			reason = "intrinsic"
		}
		c.logCall(s, in, site, reason)
		if site.inlined != nil {
			callee := site.inlined.method
			c.inlinedBytes += len(callee.code.Bytes)
			site.inlined = c.planScope(callee, s, s.slotLimit-int(callee.Block().ArgSlots))
		} else if site.intrinsic.expand == nil {
			c.makesCalls = true
		}
	}
	return s
}

// planCall fills in site, and returns the reason for the inlining log. An inlined scope has only its method so far.
func (c *Compiler) planCall(s *scope, in invoke, site *call) (reason string) {
	site.link, site.linked = c.view.Link(s.method.Method, in.BCI)
	if !site.linked {
		return "not inlineable"
	}
	m := site.link.Method
	dispatches := in.Op == bytecode.Invokevirtual || in.Op == bytecode.Invokeinterface
	if !dispatches || m.IsStatic() || m.IsDirect() {
		site.target = m
	} else if in.Op == bytecode.Invokevirtual {
		site.target = c.bindByCHA(s, in, site.link)
	}
	if site.target == nil {
		return "no static binding"
	}
	site.intrinsic = c.intrinsicFor(site.target)
	if site.intrinsic.expand != nil {
		return ""
	}
	// A call that the JDK links goes to a static adapter, whose arguments are not just those on the stack.
	if in.Op == bytecode.Invokedynamic || site.link.Appendix != 0 || m.IsStatic() != (in.Op == bytecode.Invokestatic) {
		return "not inlineable"
	}
	callee, reason := c.inlinable(s, in, site.target)
	if callee != nil {
		site.inlined = c.scopePool.New()
		site.inlined.method = callee
	}
	return reason
}

// bindByCHA returns the one method that a virtual call can run, or nil. A new subclass may then cost a
// recompilation, so it speculates only where that is likely to allow inlining.
func (c *Compiler) bindByCHA(s *scope, in invoke, link jit.Link) *class.Method {
	if link.Class.IsLeaf() {
		return c.view.Select(link.Class, link.Method)
	}
	if link.Method.IsAbstract() {
		if c.task.Level >= levelCounted { // such code is soon replaced
			return nil
		}
	} else if callee, _ := c.inlinable(s, in, link.Method); callee == nil {
		return nil
	}
	c.needsFrameStates = true // even an answer of nil may record a dependency
	return c.view.UniqueTarget(link.Class, link.Method)
}

// inlinable returns m's analysis if m is to be inlined, and in either case the reason, in HotSpot's words.
func (c *Compiler) inlinable(s *scope, in invoke, m *class.Method) (*method, string) {
	options := c.task.Options
	switch {
	case m.IsNative():
		return nil, "native method"
	case m.IsAbstract() || m.Class.State() < layout.Linked:
		return nil, "callee's klass not linked yet"
	}
	code, directives := m.Code(), c.view.Directives(m)
	limit, reason := options.C1MaxInlineSize, "inline"
	for range s.depth { // a tenth less at each depth
		limit = limit * 9 / 10
	}
	switch {
	case directives.Inline:
		limit, reason = len(code.Bytes), "force inline by CompileCommand"
	case !options.Inline:
		return nil, "not inlineable"
	case in.throws || c.inlinedBytes > maxInlinedBytes:
		limit = 0
	case m.Hints().Has(class.ForceInline):
		limit, reason = maxForcedSize, "force inline by annotation"
	case c.task.OSR != jit.NoOSR && c.task.Level >= levelCounted:
		// This code is a stopgap, and its callees must count for themselves to reach level 4.
		return nil, "callee is profiled apart"
	}
	switch {
	case directives.Exclude || directives.DontInline:
		return nil, "disallowed by CompileCommand"
	case m.Hints().Has(class.DontInline):
		return nil, "don't inline by annotation"
	case len(code.Bytes) > max(limit, options.C1MaxTrivialSize):
		return nil, "callee is too large"
	case s.depth >= options.C1MaxInlineLevel:
		return nil, "inlining too deep"
	case s.recursionDepth(m) > options.MaxRecursiveInlineLevel:
		return nil, "recursive inlining too deep"
	case s.slotLimit+code.MaxLocals+code.MaxStack > c.root.slotLimit+maxInlinedSlots:
		return nil, "callee uses too much stack"
	case m.IsConstructor() && isThrowable(m.Class):
		return nil, "don't inline Throwable constructors"
	}
	callee := c.analyzeIfSimple(m)
	if callee == nil {
		return nil, "not inlineable"
	}
	return callee, reason
}

// analyzeIfSimple returns m's analysis, or nil if a stub replaces m or it has handlers, locks or loops.
// Only the outermost scope may have those.
func (c *Compiler) analyzeIfSimple(m *class.Method) *method {
	if _, replaced := emit.StubFor(m); replaced || len(m.Code().Handlers) > 0 || m.IsSynchronized() {
		return nil
	}
	callee := c.analyzeSmall(m)
	if callee == nil || callee.graph.HasLoops || callee.graph.HasMonitors {
		return nil
	}
	return callee
}

// recursionDepth counts the scopes of m from s outwards.
func (s *scope) recursionDepth(m *class.Method) (n int) {
	for ; s != nil; s = s.caller {
		if s.method.Method == m {
			n++
		}
	}
	return n
}

func isThrowable(c *class.Class) bool {
	for c != nil && c.Name != binding.Throwable {
		c = c.Super
	}
	return c != nil
}

func (c *Compiler) logCall(s *scope, in invoke, site *call, reason string) {
	if !c.task.TraceInlining || !site.linked && in.Op == bytecode.Invokedynamic {
		return
	}
	line := event.CallSite{Depth: s.depth, BCI: in.BCI, Opcode: uint8(in.Op), Reason: reason, Unloaded: !site.linked,
		Inlined: site.inlined != nil || site.intrinsic.expand != nil}
	if site.linked {
		line.Callee = jit.Describe(cmp.Or(site.target, site.link.Method))
	} else {
		line.Callee.Class, line.Callee.Name, line.Callee.Descriptor = s.method.Pool().Member(in.PoolIndex())
	}
	c.code.Inlining = append(c.code.Inlining, line)
}
