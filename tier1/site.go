package tier1

import (
	"slices"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// site is a point at which the frame can be stopped: for the collector, a stack trace or deoptimization.
type site struct {
	scope       *scope
	bci         int
	slots       []value // nil if nothing in the frame is needed again
	resume      jit.Resume
	deoptimizes bool // the interpreter may have to go on from here, so it needs every value and not just references
}

// slowPath is a call of a helper, which is emitted after the method's other code.
type slowPath struct {
	site
	helper      layout.Helper
	args        [2]emit.Operand
	numArgs     int
	entry, pad  emit.Label
	back        emit.Label // zero if the helper always throws
	destination emit.Reg   // of its result, or NoReg
}

// sites holds the slow paths that are yet to be emitted, and the buffers in which record works.
type sites struct {
	slowPaths []slowPath
	encoded   jit.Site
	locations []jit.Location
}

func (s *sites) reset() { s.slowPaths = s.slowPaths[:0] }

// here returns the site of the current instruction. Its slots are valid until the frame state changes.
func (c *Compiler) here(resume jit.Resume) site {
	return site{scope: c.scope, bci: c.in.BCI, slots: c.slots[:c.top], resume: resume, deoptimizes: c.needsFrameStates}
}

// slowPath adds a slow path that calls a helper in the current frame state, and puts its result, if it has
// one, in destination. The caller branches to its entry and binds its way back, before it adds another.
func (c *Compiler) slowPath(h layout.Helper, resume jit.Resume, destination emit.Reg, args ...emit.Operand) *slowPath {
	p := c.addSlowPath(h, c.here(resume), args)
	p.slots = c.snapshot()
	p.back = c.e.NewLabel()
	p.destination = destination
	return p
}

// throwPath returns the label of a slow path that throws.
func (c *Compiler) throwPath(h layout.Helper, args ...emit.Operand) emit.Label {
	p := c.addSlowPath(h, c.here(jit.Reexecute), args)
	p.slots = nil
	if c.isCaught() {
		p.slots = c.snapshots.Clone(c.slots[:c.root.method.code.MaxLocals])
	}
	return p.entry
}

func (c *Compiler) addSlowPath(h layout.Helper, at site, args []emit.Operand) *slowPath {
	p := slowPath{site: at, helper: h, numArgs: len(args), destination: emit.NoReg}
	p.entry = c.e.NewLabel()
	p.pad = c.pad()
	copy(p.args[:], args)
	c.slowPaths = append(c.slowPaths, p)
	return &c.slowPaths[len(c.slowPaths)-1]
}

// slowIf calls a helper that has no result whenever test holds.
func (c *Compiler) slowIf(test emit.Test, p *slowPath) {
	c.e.Branch(test, p.entry)
	c.e.Bind(p.back)
}

func (c *Compiler) poll() {
	c.slowIf(c.e.PollDue(), c.slowPath(layout.HelperPoll, jit.Reexecute, emit.NoReg))
}

func (c *Compiler) emitSlowPaths() {
	e := c.e
	for i := range c.slowPaths {
		p := &c.slowPaths[i]
		e.Bind(p.entry)
		pc := e.CallHelper(p.helper, p.pad, p.args[:p.numArgs]...)
		c.record(pc, p.site)
		if p.destination != emit.NoReg {
			e.Move(emit.I32, emit.R(p.destination), e.HelperResult())
		}
		if p.back != 0 {
			e.Jump(p.back)
		}
	}
}

// record adds a site, whose return address is pc, to the maps.
func (c *Compiler) record(pc int, at site) {
	out := &c.encoded
	out.PC = pc
	out.Resume = at.resume
	out.Refs = appendReferences(out.Refs[:0], at.slots)
	c.locations = c.locations[:0]
	if at.deoptimizes {
		for i, v := range at.slots {
			c.locations = append(c.locations, locate(i, v))
		}
	}
	// Each scope, from the innermost, takes its part off the end of the values. They may stop short of it.
	values := c.locations
	scopes := at.scope.depth + 1
	out.Scopes = slices.Grow(out.Scopes[:0], scopes)[:scopes]
	bci := at.bci
	for s := at.scope; s != nil; s = s.caller {
		locals := min(s.base, len(values))
		stack := min(s.base+s.method.code.MaxLocals, len(values))
		out.Scopes[s.depth] = jit.Scope{
			Method: s.method.Method,
			BCI:    bci,
			Locals: values[locals:stack],
			Stack:  values[stack:],
		}
		values = values[:locals]
		bci = s.callBCI
	}
	c.code.Maps.Add(out)
}

// appendReferences appends every register and home that holds a reference, once each.
func appendReferences(refs []jit.Location, slots []value) []jit.Location {
	var listed emit.RegSet
	for i, v := range slots {
		if v.kind != layout.Reference {
			continue
		}
		if v.inReg() && !listed.Has(v.reg) {
			listed |= 1 << v.reg
			refs = append(refs, jit.Location{Where: jit.InRegister, Kind: v.kind, At: int64(v.reg)})
		}
		if v.is(inHome) {
			refs = append(refs, jit.Location{Where: jit.InFrame, Kind: v.kind, At: int64(slotSize * i)})
		}
	}
	return refs
}

// locate returns where deoptimization finds the value of slot i.
func locate(i int, v value) jit.Location {
	switch {
	case !v.isLive():
		return jit.Location{}
	case v.is(constant) && v.kind == layout.Reference && v.bits != 0:
		return jit.Location{Where: jit.InCell, Kind: v.kind, At: v.bits}
	case v.is(constant):
		return jit.Location{Where: jit.Immediate, Kind: v.kind, At: v.bits}
	case v.is(inHome):
		return jit.Location{Where: jit.InFrame, Kind: v.kind, At: int64(slotSize * i)}
	}
	return jit.Location{Where: jit.InRegister, Kind: v.kind, At: int64(v.reg)}
}
