package stack

import (
	"fmt"
	"slices"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// VisitRoots passes each reference in t's frames to visit. The world is stopped.
func (w *Walker) VisitRoots(t *thread.Thread, visit func(*layout.Ref)) {
	w.Physical(t, func(p Physical) bool {
		if p.Code != nil {
			w.visitCompiled(p, visit)
		} else if f := p.Anchor.Addr().Frame(); f.Method != 0 {
			w.visitInterpreted(f, f.SP, visit)
		}
		return true
	})
}

func (w *Walker) visitCompiled(p Physical, visit func(*layout.Ref)) {
	for at := range p.Site().Refs {
		place := p.Place(at)
		if !at.Wide {
			visit(place.Ref())
			continue
		}
		// The slot itself holds the narrow form meanwhile.
		*place.Value() = layout.RefValue(w.Mem.RefAt(*place.Addr()))
		visit(place.Ref())
		*place.Addr() = w.Mem.Object(*place.Ref())
	}
}

// visitInterpreted leaves out the operands below lowest.
func (w *Walker) visitInterpreted(f *layout.Frame, lowest layout.Addr, visit func(*layout.Ref)) {
	m := w.Classes.MethodAt(f.Method)
	if f.PC == 0 {
		slot := f.Locals
		for k := range m.Params() {
			if k == layout.Reference {
				visit(slot.Ref())
			}
			slot -= 8
			if k.Slots() == 2 && !m.IsNative() {
				slot -= 8
			}
		}
		return
	}
	refs := w.refMap(m, f)
	for i := refs.Locals.Next(0); i >= 0; i = refs.Locals.Next(i + 1) {
		visit((f.Locals - layout.Addr(8*i)).Ref())
	}
	for i, isRef := range refs.Stack {
		if slot := layout.AddrOf(f) - layout.Addr(8*(i+1)); isRef && slot >= lowest {
			visit(slot.Ref())
		}
	}
}

// ForgetMaps is called, with the world stopped, before instruction words are freed.
func (w *Walker) ForgetMaps() {
	w.refMaps = nil
	w.Leases.generation++
}

func (w *Walker) refMap(m *class.Method, f *layout.Frame) bytecode.RefMap {
	refs, ok := w.refMaps[f.PC]
	if ok {
		return refs
	}
	maps, err := m.RefMaps()
	if err != nil {
		panic(fmt.Sprintf("%v has no reference maps: %v", m, err))
	}
	refs, _ = maps.At(BCI(w.Mem, f))
	const mostCached = 4096
	if w.refMaps == nil || len(w.refMaps) == mostCached {
		w.refMaps = map[layout.Addr]bytecode.RefMap{}
	}
	w.refMaps[f.PC] = refs
	return refs
}

// FindLocal returns the reference in a local of the newest activation that matches and still has it, or null.
func (w *Walker) FindLocal(t *thread.Thread, local int, matches func(*class.Method) bool) (found layout.Ref) {
	w.Physical(t, func(p Physical) bool {
		if p.Code == nil {
			if f := p.Anchor.Addr().Frame(); f.Method != 0 && f.PC != 0 && matches(w.Classes.MethodAt(f.Method)) {
				maps, _ := w.Classes.MethodAt(f.Method).RefMaps()
				if refs, _ := maps.At(BCI(w.Mem, f)); refs.Locals.Has(local) {
					found = *(f.Locals - layout.Addr(8*local)).Ref()
				}
			}
			return found == 0
		}
		for _, scope := range slices.Backward(p.Site().Decode().Scopes) {
			if found == 0 && matches(scope.Method) && local < len(scope.Locals) {
				found = w.readRef(p, scope.Locals[local])
			}
		}
		return found == 0
	})
	return found
}

func (w *Walker) readRef(p Physical, at jit.Location) layout.Ref {
	switch {
	case at.Where == jit.InCell:
		return *w.Mem.Cell(layout.Cell(at.At))
	case at.Where != jit.InFrame && at.Where != jit.InRegister:
		return 0
	case at.Wide:
		return w.Mem.RefAt(*p.Place(at).Addr())
	}
	return *p.Place(at).Ref()
}
