package tier1

import (
	"unsafe"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// The offsets of the counters in a method block, a type profile and a branch profile.
const (
	invocations   = layout.Offset(unsafe.Offsetof(layout.Method{}.Invocations))
	backEdges     = layout.Offset(unsafe.Offsetof(layout.Method{}.BackEdges))
	nulls         = layout.Offset(unsafe.Offsetof(layout.TypeProfile{}.Nulls))
	takenCount    = layout.Offset(unsafe.Offsetof(layout.BranchProfile{}.Taken))
	notTakenCount = layout.Offset(unsafe.Offsetof(layout.BranchProfile{}.NotTaken))
)

// countCall counts an invocation of the compiled method, and reports to the policy now and then.
func (c *Compiler) countCall() {
	m := c.root.method
	if c.task.Level == levelProfiled {
		c.view.Counters(m.Method)
	}
	mask, _ := c.view.ReportMasks()
	report := c.slowPath(layout.HelperInvoked, jit.Reexecute, emit.NoReg, emit.Imm(m.Offset))
	c.slowIf(c.e.CountAndTest(m.Offset+invocations, mask), report)
}

// countBackEdge does the same for a loop, which may then move to better code by way of the interpreter.
func (c *Compiler) countBackEdge() {
	m := c.root.method
	_, mask := c.view.ReportMasks()
	report := c.slowPath(layout.HelperLooped, jit.Reexecute, emit.NoReg, emit.Imm(m.Offset), emit.Imm(c.in.BCI))
	report.deoptimizes = true
	c.slowIf(c.e.CountAndTest(m.Offset+backEdges, mask), report)
}

// countInlinedCall counts an invocation of the current scope, by which tier 2 weighs its other counts.
func (c *Compiler) countInlinedCall() {
	const accessorSize = 5 // bytes of aload_0, getfield and a return
	m := c.scope.method
	size := len(m.code.Bytes)
	hasNoCounters := size == 1 || size <= accessorSize && len(m.invokes) == 0
	if c.task.Level == levelProfiled && !hasNoCounters {
		c.view.Counters(m.Method)
		c.e.Count(m.Offset + invocations)
	}
}

// counters returns where the current instruction is profiled, or zero at the levels that do not profile.
func (c *Compiler) counters() layout.Offset {
	if c.task.Level != levelProfiled {
		return 0
	}
	m := c.scope.method.Method
	return c.view.Counters(m) + c.view.CounterOffset(m, c.in.BCI)
}

// count adds one to a counter, if there is one.
func (c *Compiler) count(counter layout.Offset) {
	if counter != 0 {
		c.e.Count(counter)
	}
}

func (c *Compiler) countClass(object emit.Reg) {
	if profile := c.counters(); profile != 0 {
		c.e.CountClass(object, profile)
	}
}

// countNullThen returns where a null should go so that it is counted on its way to next.
func (c *Compiler) countNullThen(next emit.Label) emit.Label {
	profile := c.counters()
	if profile == 0 {
		return next
	}
	return c.countThen(profile+nulls, next)
}

// countThen returns the label of code, out of line, that increments a counter and goes on to next.
func (c *Compiler) countThen(counter layout.Offset, next emit.Label) emit.Label {
	return c.e.Later(func() {
		c.e.Count(counter)
		c.e.Jump(next)
	})
}
