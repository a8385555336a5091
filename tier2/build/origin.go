package build

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/tier2/ssa"
)

// origins guesses which value a load of a reference field gives: the one last seen stored there.
//
// The guess ignores control flow and aliases, so it only chooses the class that a call tests for. That sees
// through wrappers and captured variables where a shared profile cannot. The passes remove the test if they can prove it.
type origins struct {
	stored map[fieldOf]*ssa.Value
	loaded map[*ssa.Value]*ssa.Value
}

type fieldOf struct {
	object *ssa.Value
	field  *class.Field
}

func (o *origins) reset() {
	if o.stored == nil {
		o.stored, o.loaded = map[fieldOf]*ssa.Value{}, map[*ssa.Value]*ssa.Value{}
	}
	clear(o.stored)
	clear(o.loaded)
}

// of returns the value that v is likely to be, which may be v.
func (o *origins) of(v *ssa.Value) *ssa.Value {
	if load := v.Unrefined(); load.Op == ssa.OpLoad && o.loaded[load] != nil {
		return o.loaded[load]
	}
	return v
}

// store notes a write to a field. Only those of new objects are likely to last.
func (o *origins) store(object *ssa.Value, field *class.Field, value *ssa.Value) {
	object = o.of(object).Unrefined()
	if object.Op == ssa.OpNew && value.Type == ssa.Ref {
		o.stored[fieldOf{object, field}] = o.of(value)
	}
}

// load notes the result of a read of a field.
func (o *origins) load(object *ssa.Value, field *class.Field, result *ssa.Value) {
	object = o.of(object).Unrefined()
	if object.Op == ssa.OpNew && result.Type == ssa.Ref {
		if value := o.stored[fieldOf{object, field}]; value != nil {
			o.loaded[result] = value
		}
	}
}

// likelyClass returns the class that v is likely to have, or nil.
func (o *origins) likelyClass(v *ssa.Value) *class.Class {
	if facts := o.of(v).Facts; facts.Exact && v.Facts.MayHaveClass(facts.Class) {
		return facts.Class
	}
	return nil
}
