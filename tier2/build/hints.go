package build

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/tier2/ssa"
)

// fieldHints guesses which value a load of a reference field gives: the one last seen stored there.
//
//	Wrapper w = new Wrapper(new Circle());    stores a Circle in w.shape
//	w.shape.area();                           so test for Circle, whatever the profile says
//
// The guess ignores control flow and aliases, so it only guides inlining and chooses the class that a call
// tests for. That sees through wrappers and captured variables, whose profiles mix all their users.
// The passes remove the test if they can prove it.
type fieldHints struct {
	stored map[fieldOf]*ssa.Value
	loaded map[*ssa.Value]*ssa.Value // the guess for each load
}

type fieldOf struct {
	object *ssa.Value
	field  *class.Field
}

func (h *fieldHints) reset() {
	if h.stored == nil {
		h.stored, h.loaded = map[fieldOf]*ssa.Value{}, map[*ssa.Value]*ssa.Value{}
	}
	clear(h.stored)
	clear(h.loaded)
}

// of returns the value that v is likely to be, which may be v.
func (h *fieldHints) of(v *ssa.Value) *ssa.Value {
	if load := v.Unrefined(); load.Op == ssa.OpLoad && h.loaded[load] != nil {
		return h.loaded[load]
	}
	return v
}

// store notes a write to a field. Only those of new objects are likely to last.
func (h *fieldHints) store(object *ssa.Value, field *class.Field, value *ssa.Value) {
	object = h.of(object).Unrefined()
	if object.Op == ssa.OpNew && value.Type == ssa.Ref {
		h.stored[fieldOf{object, field}] = h.of(value)
	}
}

// load notes the result of a read of a field.
func (h *fieldHints) load(object *ssa.Value, field *class.Field, result *ssa.Value) {
	object = h.of(object).Unrefined()
	if object.Op == ssa.OpNew && result.Type == ssa.Ref {
		if value := h.stored[fieldOf{object, field}]; value != nil {
			h.loaded[result] = value
		}
	}
}

// likelyClass returns the class that v is likely to have, or nil.
func (h *fieldHints) likelyClass(v *ssa.Value) *class.Class {
	if facts := h.of(v).Facts; facts.Exact && v.Facts.MayHaveClass(facts.Class) {
		return facts.Class
	}
	return nil
}
