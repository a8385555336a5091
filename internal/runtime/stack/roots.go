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

// ForWorker returns the walker with which one of the collector's workers may call VisitRoots beside the others.
// Each has its own cache of reference maps. The world is stopped.
func (w *Walker) ForWorker(worker int) *Walker {
	if worker == 0 {
		return w
	}
	for len(w.helpers) < worker {
		w.helpers = append(w.helpers, &Walker{Mem: w.Mem, Classes: w.Classes, Code: w.Code})
	}
	return w.helpers[worker-1]
}

// VisitRoots passes each reference in t's frames to visit. The world is stopped.
func (w *Walker) VisitRoots(t *thread.Thread, visit func(*layout.Ref)) {
	w.Physical(t, func(p Physical) bool {
		if p.Code != nil {
			w.visitCompiled(p, visit)
		} else if f := p.Interpreted(); f != nil {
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
		// A wide slot holds the object's address. It holds the compressed reference while it is visited.
		*place.Value() = layout.RefValue(w.Mem.RefAt(*place.Addr()))
		visit(place.Ref())
		*place.Addr() = w.Mem.Object(*place.Ref())
	}
}

// visitInterpreted leaves out the operands below lowest.
func (w *Walker) visitInterpreted(f *layout.Frame, lowest layout.Addr, visit func(*layout.Ref)) {
	m := w.Classes.MethodAt(f.Method)
	if f.PC == 0 {
		visitArguments(m, f, visit)
		return
	}
	refs := w.refMap(m, f)
	for i := refs.Locals.Next(0); i >= 0; i = refs.Locals.Next(i + 1) {
		visit(f.Local(i).Ref())
	}
	for i, isRef := range refs.Stack {
		if slot := f.Operand(i); isRef && slot >= lowest {
			visit(slot.Ref())
		}
	}
}

// visitArguments is for a native method, or one that has yet to run its first instruction.
func visitArguments(m *class.Method, f *layout.Frame, visit func(*layout.Ref)) {
	local := 0
	for k := range m.Params() {
		if k == layout.Reference {
			visit(f.Local(local).Ref())
		}
		if m.IsNative() {
			local++
		} else {
			local += k.Slots()
		}
	}
}

// ForgetMaps is called, with the world stopped, before instruction words are freed.
func (w *Walker) ForgetMaps() {
	w.refMaps, w.helpers = nil, nil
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
	const maxCached = 4096
	if w.refMaps == nil || len(w.refMaps) == maxCached {
		w.refMaps = map[layout.Addr]bytecode.RefMap{}
	}
	w.refMaps[f.PC] = refs
	return refs
}

// FindLocal returns the reference in a local of the newest activation that matches and still has it, or null.
// It looks at the frames that Walk yields.
func (w *Walker) FindLocal(
	t *thread.Thread, from, end layout.Anchor, local int, matches func(*class.Method) bool,
) layout.Ref {
	return w.findLocal(from, end, t.Swapped, local, matches)
}

func (w *Walker) findLocal(
	from, end layout.Anchor, swapped swappedReturns, local int, matches func(*class.Method) bool,
) (found layout.Ref) {
	w.walk(from, end, swapped, func(p Physical) bool {
		if p.Code != nil {
			found = w.compiledLocal(p, local, matches)
		} else if f := p.Interpreted(); f != nil {
			found = w.interpretedLocal(f, local, matches)
		}
		return found == 0
	})
	return found
}

func (w *Walker) interpretedLocal(f *layout.Frame, local int, matches func(*class.Method) bool) layout.Ref {
	m := w.Classes.MethodAt(f.Method)
	if f.PC == 0 || !matches(m) {
		return 0
	}
	maps, _ := m.RefMaps()
	refs, _ := maps.At(BCI(w.Mem, f))
	if !refs.Locals.Has(local) {
		return 0
	}
	return *f.Local(local).Ref()
}

func (w *Walker) compiledLocal(p Physical, local int, matches func(*class.Method) bool) layout.Ref {
	for _, scope := range slices.Backward(p.Site().Decode().Scopes) {
		if !matches(scope.Method) || local >= len(scope.Locals) {
			continue
		}
		if r := w.readRef(p, scope.Locals[local]); r != 0 {
			return r
		}
	}
	return 0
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
