//go:build linux

package vm

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/layout"
)

func isRecord(c *javaClass) bool { return c.File != nil && c.File.IsRecord() }

// A direction is that of a conversion.
type direction bool

const (
	toJava direction = true
	toGo   direction = false
)

// A match pairs a record's component with a struct's field.
type match struct {
	name, descriptor, signature string
	field                       int // -1 if there is none
}

// matchFields returns a match for each component. A field's name is its tag "java", or else its own in any case.
// Every exported field that is not tagged "-" needs a component. Toward Java, every component needs a field too.
func matchFields(t reflect.Type, c *javaClass, d direction) ([]match, error) {
	if !isRecord(c) {
		return nil, fmt.Errorf("%v is no record", c)
	}
	var matches []match
	for _, component := range c.File.RecordComponents() {
		name, descriptor := c.File.Pool.UTF8(component.Name), c.File.Pool.UTF8(component.Descriptor)
		matches = append(matches, match{name, descriptor, component.Attributes.Signature(), -1})
	}
	for field := range t.Fields() {
		tag := field.Tag.Get("java")
		if !field.IsExported() || tag == "-" {
			continue
		}
		i := slices.IndexFunc(matches, func(m match) bool {
			name := classfile.ToUTF8(m.name)
			return m.field < 0 && (name == tag || tag == "" && strings.EqualFold(name, field.Name))
		})
		if i < 0 {
			return nil, fmt.Errorf("%v has no component for the field %s of %v", c, field.Name, t)
		}
		matches[i].field = field.Index[0]
	}
	if i := slices.IndexFunc(matches, func(m match) bool { return m.field < 0 }); i >= 0 && d == toJava {
		return nil, fmt.Errorf("%v has no field for the component %s of %v", t, matches[i].name, c)
	}
	return matches, nil
}

// A recordKey finds the recordPlan of a struct and a record.
type recordKey struct {
	goType reflect.Type
	class  *javaClass
	direction
}

type recordPlan struct {
	matches []match
	err     error
}

// matchesOf is matchFields, remembered.
func (w *worker) matchesOf(t reflect.Type, c *javaClass, d direction) ([]match, error) {
	key := recordKey{t, c, d}
	plan, known := w.records[key]
	if !known {
		plan.matches, plan.err = matchFields(t, c, d)
		remember(&w.records, key, plan)
	}
	return plan.matches, plan.err
}

// newRecord calls the canonical constructor.
func (w *worker) newRecord(v reflect.Value, t javaType) (layout.Value, error) {
	matches, _ := w.matchesOf(v.Type(), t.javaClass, toJava) // which has been costed
	constructor, err := w.canonicalConstructor(t, matches)
	if err != nil {
		return 0, err
	}
	w.nesting++
	if w.nesting > maxNesting {
		return 0, errTooDeep
	}
	first, firstSlice, made := len(w.args), len(w.slices), w.Handle(0)
	for i, m := range matches {
		value, err := w.toJava(v.Field(m.field), constructor.params[i])
		if err != nil {
			return 0, within(err, "field %s", v.Type().Field(m.field).Name)
		}
		w.push(value, constructor.params[i])
	}
	w.nesting--
	record, err := w.runStaged(constructor, first)
	made.Set(record.Ref())
	return layout.RefValue(w.release(made, firstSlice)), err
}

func (w *worker) canonicalConstructor(t javaType, matches []match) (*overload, error) {
	c, key := t.javaClass, specializationOf(nil, t)
	if known := w.specialized[key]; known != nil {
		return known, nil
	}
	descriptor := "("
	for _, m := range matches {
		descriptor += m.descriptor
	}
	method := c.Method(constructorName, descriptor+")V")
	if method == nil {
		return nil, fmt.Errorf("%v has no canonical constructor", c)
	}
	b := &overload{method: method, result: rawType(c)}
	w.runTask(func() {
		if w.Initialize(c) {
			variables := w.variablesIn(t, c)
			for _, m := range matches {
				b.params = append(b.params, w.loadFieldType(c.Loader, m.descriptor, m.signature, variables))
			}
		}
	})
	if w.Failed() {
		return nil, errThrown
	}
	remember(&w.specialized, key, b)
	return b, nil
}

// storeRecord calls the accessors.
func (w *worker) storeRecord(object layout.Ref, to reflect.Value, depth int) error {
	c := w.ClassOf(object)
	matches, err := w.matchesOf(to.Type(), c, toGo)
	if err != nil {
		return err
	}
	record := w.Handle(object)
	for _, m := range matches {
		if m.field < 0 {
			continue
		}
		accessor := c.Method(m.name, "()"+m.descriptor)
		if accessor == nil || accessor.IsStatic() {
			return fmt.Errorf("%v has no accessor for %s", c, m.name)
		}
		if err := w.storeAnswer(record.Ref(), accessor, to.Field(m.field), depth); err != nil {
			return within(err, "component %s", m.name)
		}
	}
	record.Release()
	return nil
}
