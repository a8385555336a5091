package tier1

import (
	"slices"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// site is a moment at which the frame can be stopped.
type site struct {
	scope  *scope
	bci    int
	slots  []value // nil if nothing in the frame is needed again
	resume jit.Resume
	values bool // the interpreter may have to go on from here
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

type sites struct {
	slowPaths []slowPath
	encoded   jit.Site
	locations []jit.Location
}

func (s *sites) reset() { s.slowPaths = s.slowPaths[:0] }

// here returns the site of the current instruction, with a picture that is valid until the frame changes.
func (c *Compiler) here(resume jit.Resume) site {
	return site{c.scope, c.in.BCI, c.slots[:c.top], resume, c.keepsValues}
}

// slow adds a slow path that calls a helper with the frame as it is now, and puts its result, if it has
// one, in destination. The caller branches to its entry and binds its way back, before it adds another.
func (c *Compiler) slow(h layout.Helper, resume jit.Resume, destination emit.Reg, args ...emit.Operand) *slowPath {
	p := c.addSlowPath(h, c.here(resume), args)
	p.slots, p.back, p.destination = c.pictures.clone(p.slots), c.e.NewLabel(), destination
	return p
}

// failure returns the label of a slow path that throws.
func (c *Compiler) failure(h layout.Helper, args ...emit.Operand) emit.Label {
	p := c.addSlowPath(h, c.here(jit.Reexecute), args)
	p.slots = nil
	if c.isCaught() {
		p.slots = c.pictures.clone(c.slots[:c.root.method.code.MaxLocals])
	}
	return p.entry
}

func (c *Compiler) addSlowPath(h layout.Helper, at site, args []emit.Operand) *slowPath {
	p := slowPath{site: at, helper: h, numArgs: len(args), entry: c.e.NewLabel(), pad: c.pad(), destination: emit.NoReg}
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
	c.slowIf(c.e.PollDue(), c.slow(layout.HelperPoll, jit.Reexecute, emit.NoReg))
}

func (c *Compiler) emitSlowPaths() {
	e := c.e
	for i := range c.slowPaths {
		p := &c.slowPaths[i]
		e.Bind(p.entry)
		c.record(e.CallHelper(p.helper, p.pad, p.args[:p.numArgs]...), p.site)
		if p.destination != emit.NoReg {
			e.Move(emit.I32, emit.R(p.destination), e.HelperResult())
		}
		if p.back != 0 {
			e.Jump(p.back)
		}
	}
}

// record adds a site to the maps.
func (c *Compiler) record(pc int, at site) {
	out := &c.encoded
	out.PC, out.Resume, out.Refs = pc, at.resume, out.Refs[:0]
	var listed emit.RegSet
	for i, v := range at.slots {
		if v.kind != layout.Reference {
			continue
		}
		if v.inReg() && !listed.Has(v.reg) {
			listed |= 1 << v.reg
			out.Refs = append(out.Refs, jit.Location{Where: jit.InRegister, Kind: v.kind, At: int64(v.reg)})
		}
		if v.is(inHome) {
			out.Refs = append(out.Refs, jit.Location{Where: jit.InFrame, Kind: v.kind, At: int64(slotSize * i)})
		}
	}
	values := c.locations[:0]
	if at.values {
		for i, v := range at.slots {
			values = append(values, locate(i, v))
		}
		c.locations = values
	}
	out.Scopes = slices.Grow(out.Scopes[:0], at.scope.depth+1)[:at.scope.depth+1]
	for s, bci := at.scope, at.bci; s != nil; s, bci = s.caller, s.callBCI {
		locals, stack := min(s.base, len(values)), min(s.base+s.method.code.MaxLocals, len(values))
		out.Scopes[s.depth] = jit.Scope{Method: s.method.Method, BCI: bci, Locals: values[locals:stack], Stack: values[stack:]}
		values = values[:locals]
	}
	c.code.Maps.Add(out)
}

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
