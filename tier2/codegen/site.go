package codegen

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

// siteWriter holds the memory that one site after another is described in.
type siteWriter struct {
	site      jit.Site
	locations []jit.Location
	fields    []jit.ObjectField
	removed   []*ssa.Value // the OpVirtual of each scalar-replaced object, by its index in site.Objects
}

// addSite records the state of the frame at instruction i, for the return address pc.
// A trap lists no references: its frame is rebuilt before the next safepoint.
func (g *Generator) addSite(i int32, pc int) {
	in, v := &g.code.Instrs[i], g.instrs[i].origin
	w := &g.sites
	for _, o := range g.observed(i) {
		g.virtuals[o.Value].at = g.code.Location(o)
	}
	s := &w.site
	*s = jit.Site{
		PC: pc, Resume: v.State.Frame.Resume, Trap: v.Trap,
		Refs: s.Refs[:0], Scopes: s.Scopes[:0], Objects: s.Objects[:0], Locks: s.Locks[:0],
	}
	w.locations, w.fields, w.removed = w.locations[:0], w.fields[:0], w.removed[:0]
	for _, r := range regalloc.Of(g.code.Roots, in.Roots) {
		ref := g.place(r.At, layout.Reference)
		ref.Wide = g.code.Values[r.Value].Size == 8 // a decoded pointer
		s.Refs = append(s.Refs, ref)
	}
	g.describeFrame(v.State)
	for n := 0; n < len(w.removed); n++ { // describing one may find more
		g.describeObject(w.removed[n])
	}
	g.result.Maps.Add(s)
}

// describeFrame adds the scopes of a frame state to the site, outermost first.
func (g *Generator) describeFrame(state *ssa.Value) {
	if state.State != nil {
		g.describeFrame(state.State)
	}
	w, frame := &g.sites, state.Frame
	start := len(w.locations)
	for _, v := range state.Args[:frame.Locals+frame.Stack] {
		w.locations = append(w.locations, g.locate(v))
	}
	slots := w.locations[start:]
	w.site.Scopes = append(w.site.Scopes, jit.Scope{
		Method: frame.Method, BCI: int(frame.BCI), Locals: slots[:frame.Locals], Stack: slots[frame.Locals:],
	})
	for _, v := range state.Locks() {
		// The thread's own stack of locks is right up to the first that was elided.
		if elided := v.Op == ssa.OpVirtual; elided || len(w.site.Locks) > 0 {
			w.site.Locks = append(w.site.Locks, jit.Lock{Object: g.locate(v), Elided: elided})
		}
	}
}

// describeObject adds what deoptimization needs to materialise the object of an OpVirtual.
func (g *Generator) describeObject(v *ssa.Value) {
	w := &g.sites
	start := len(w.fields)
	for i, x := range v.Args {
		slot := v.Slots[i]
		w.fields = append(w.fields, jit.ObjectField{Offset: slot.Offset, Kind: slot.Kind, Value: g.locate(x)})
	}
	w.site.Objects = append(w.site.Objects, jit.Object{
		Class: v.Class, Length: int(v.Aux), Box: v.Flags&ssa.Boxed != 0, Fields: w.fields[start:],
	})
}

// locate says where a value of a state is.
func (g *Generator) locate(v *ssa.Value) jit.Location {
	switch v.Op {
	case ssa.OpDead:
		return jit.Location{}
	case ssa.OpObjectConst:
		g.useConstant(v)
		return jit.Location{Where: jit.InCell, Kind: layout.Reference, At: int64(v.Object())}
	case ssa.OpVirtual:
		w, n := &g.sites, &g.nodes[v.ID]
		if int(n.object) >= len(w.removed) || w.removed[n.object] != v {
			n.object = int32(len(w.removed))
			w.removed = append(w.removed, v)
		}
		return jit.Location{Where: jit.Removed, Kind: layout.Reference, At: int64(n.object)}
	}
	if n, ok := bitsOf(v); ok {
		return jit.Location{Where: jit.Immediate, Kind: v.Type.Kind(), At: int64(v.Type.Unsigned(n))}
	}
	v, addend := g.asOffset(v)
	l := g.place(g.virtuals[g.nodes[v.ID].value].at, v.Type.Kind())
	l.Addend = addend
	return l
}

func (g *Generator) place(l regalloc.Location, k layout.Kind) jit.Location {
	if l.IsReg() {
		return jit.Location{Where: jit.InRegister, Kind: k, At: int64(l.Reg())}
	}
	return jit.Location{Where: jit.InFrame, Kind: k, At: int64(l.Offset())}
}

// useConstant notes that the code or its maps name the cell of an object.
func (g *Generator) useConstant(v *ssa.Value) {
	if n := &g.nodes[v.ID]; !n.listed {
		n.listed = true
		g.result.Constants = append(g.result.Constants, v.Object())
	}
}

// observe makes the instruction that is being added keep alive all that a frame state names, each value once.
func (g *Generator) observe(state *ssa.Value) {
	mark := int32(len(g.instrs)) + 1
	for ; state != nil; state = state.State {
		for _, v := range state.Args {
			v, _ = g.asOffset(v)
			n := &g.nodes[v.ID]
			if n.observed == mark || v.Op.IsConstant() {
				continue
			}
			n.observed = mark
			if v.Op == ssa.OpVirtual {
				g.observe(v)
			} else {
				g.need(g.value(v), regalloc.Observed)
			}
		}
	}
}

// countStateUses finds how many of the uses of each value are by frame states.
func (g *Generator) countStateUses() {
	for _, b := range g.f.Blocks {
		for _, v := range b.Values {
			if v.Op.IsDeoptInfo() {
				for _, arg := range v.Args {
					g.nodes[arg.ID].stateUses++
				}
			}
		}
	}
}

// asOffset splits a constant off an int that only frame states use, so that deoptimization does the addition.
func (g *Generator) asOffset(v *ssa.Value) (x *ssa.Value, addend int32) {
	n, ok := v.ConstOperand(ssa.OpAdd)
	if !ok || v.Type != ssa.Int || v.Uses != g.nodes[v.ID].stateUses || v.Args[0].Op.IsConstant() {
		return v, 0
	}
	return v.Args[0], int32(n)
}

// observed returns the operands that instruction i has for its state.
func (g *Generator) observed(i int32) []regalloc.Operand {
	list := regalloc.Of(g.code.Operands, g.code.Instrs[i].Operands)
	for len(list) > 0 && list[0].Use != regalloc.Observed {
		list = list[1:]
	}
	return list
}
