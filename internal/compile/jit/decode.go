package jit

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// EncodedSite is a site in a Maps. Only Decode allocates.
type EncodedSite struct {
	maps *Maps
	indexEntry
}

// Find returns the site whose return address is pc bytes from the start of the code.
func (m *Maps) Find(pc int) (EncodedSite, bool) {
	i, ok := m.search(pc)
	if !ok {
		return EncodedSite{}, false
	}
	return EncodedSite{m, m.index[i]}, true
}

// All yields the sites in the order of their addresses.
func (m *Maps) All(yield func(EncodedSite) bool) {
	for _, e := range m.index {
		if !yield(EncodedSite{m, e}) {
			return
		}
	}
}

// header reads the start of the site's record, and returns a reader for the rest.
func (s EncodedSite) header() (refs, scope int, rest reader) {
	rest = s.maps.data[s.site:]
	refs = rest.int()
	scope = rest.int()
	return refs, scope, rest
}

// Refs yields Site.Refs.
func (s EncodedSite) Refs(yield func(Location) bool) {
	refs, _, _ := s.header()
	r := reader(s.maps.data[refs:])
	for range r.int() {
		if !yield(r.location()) {
			return
		}
	}
}

// Frames yields the method and the bci of each scope, the innermost first.
func (s EncodedSite) Frames(yield func(*class.Method, int) bool) {
	_, scope, _ := s.header()
	for scope != 0 {
		r := reader(s.maps.data[scope:])
		scope = r.int()
		method := s.maps.methods[r.int()]
		bci := r.int()
		if !yield(method, bci) {
			return
		}
	}
}

// Decode returns the site as it was added.
func (s EncodedSite) Decode() *Site {
	refs, scope, r := s.header()
	site := &Site{PC: int(s.pc), Scopes: s.maps.scopes(scope)}
	refsRecord := reader(s.maps.data[refs:])
	site.Refs = refsRecord.locations()
	resumeAndAction := r.int()
	site.Resume = Resume(resumeAndAction & (1<<actionShift - 1))
	site.Trap.Action = Action(resumeAndAction >> actionShift)
	site.Trap.Reason = Reason(r.int())
	for range r.int() {
		elided := r.int() != 0
		site.Locks = append(site.Locks, Lock{Elided: elided, Object: r.location()})
	}
	for range r.int() {
		site.Objects = append(site.Objects, s.maps.object(&r))
	}
	return site
}

func (m *Maps) object(r *reader) (o Object) {
	o.Class = m.classes[r.int()]
	o.Length = r.int()
	o.Box = r.int() != 0
	for range r.int() {
		var field ObjectField
		field.Offset = uint32(r.int())
		field.Kind = layout.Kind(r.int())
		field.Value = r.location()
		o.Fields = append(o.Fields, field)
	}
	return o
}

// scopes returns the scope at a position, after those of its callers.
func (m *Maps) scopes(at int) []Scope {
	if at == 0 {
		return nil
	}
	r := reader(m.data[at:])
	callers := m.scopes(r.int())
	var scope Scope
	scope.Method = m.methods[r.int()]
	scope.BCI = r.int()
	scope.Locals = r.locations()
	scope.Stack = r.locations()
	return append(callers, scope)
}

// reader holds the rest of a record. Its methods consume what they return.
type reader []byte

func (r *reader) int() int {
	v := 0
	for shift := uint(0); ; shift += 7 { // short enough to be inlined, since every stack trace comes through here
		b := (*r)[0]
		*r = (*r)[1:]
		v |= int(b&0x7f) << (shift & 63)
		if b < 0x80 {
			return v
		}
	}
}

func (r *reader) location() Location {
	head := r.int()
	if head == 0 {
		return Location{}
	}
	kind := layout.Kind(locationKinds[head>>kindShift&fieldMask])
	l := Location{Where: Where(head & fieldMask), Kind: kind, At: int64(r.int())}
	switch { // only a reference is wide, so for an int that bit announces an addend
	case head>>wideShift == 0:
	case l.Kind == layout.Reference:
		l.Wide = true
	default:
		l.Addend = int32(r.int())
	}
	return l
}

func (r *reader) locations() []Location {
	n := r.int()
	if n == 0 {
		return nil
	}
	list := make([]Location, n)
	for i := range list {
		list[i] = r.location()
	}
	return list
}
