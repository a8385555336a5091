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
	removed   []*ssa.Value // by their index in site.Objects
}

// addSite records the state of the frame at instruction i, for the return address pc.
// A trap lists no references: its frame is rebuilt before the next safepoint.
func (g *Generator) addSite(i int32, pc int) {
	in, v, w := &g.code.Instrs[i], g.instrs[i].origin, &g.sites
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
		ref.Wide = g.code.Values[r.Value].Size == 8
		s.Refs = append(s.Refs, ref)
	}
	g.describeFrame(v.State)
	for n := 0; n < len(w.removed); n++ { // describing one may find more
		g.describeObject(w.removed[n])
	}
	g.result.Maps.Add(s)
}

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
		if elided := v.Op == ssa.OpVirtual; elided || len(w.site.Locks) > 0 {
			w.site.Locks = append(w.site.Locks, jit.Lock{Object: g.locate(v), Elided: elided})
		}
	}
}

func (g *Generator) describeObject(v *ssa.Value) {
	w := &g.sites
	start := len(w.fields)
	for i, x := range v.Args {
		w.fields = append(w.fields, jit.ObjectField{Offset: v.Slots[i].Offset, Kind: v.Slots[i].Kind, Value: g.locate(x)})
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
			n.object, w.removed = int32(len(w.removed)), append(w.removed, v)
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
		n.listed, g.result.Constants = true, append(g.result.Constants, v.Object())
	}
}
