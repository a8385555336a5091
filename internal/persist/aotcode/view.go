package aotcode

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/tiering"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// A reference is something in a method that a compiler asks to have resolved.
type reference struct {
	method  *class.Method
	at      int  // the bci of an instruction, or the index of a Class constant
	isClass bool // which of the two
}

// An observedView stands between a compiler and the engine's view. It brings in the saved profiles, and
// it can note which references are unresolved, or make some seem so.
type observedView struct {
	*tiering.View
	session *Session

	notesUnresolved bool
	unresolved      []reference
	hidden          []reference // these seem unresolved, whatever they are

	profiles map[*class.Method]jit.Profile
	// lackedProfile says that saved level 2 code has kept a method from getting the profile that was asked for.
	lackedProfile bool
}

func (v *observedView) Link(m *class.Method, bci int) (link jit.Link, ok bool) {
	ref := reference{method: m, at: bci}
	if !slices.Contains(v.hidden, ref) {
		link, ok = v.View.Link(m, bci)
	}
	if !ok {
		v.noteUnresolved(ref)
	}
	return link, ok
}

func (v *observedView) ClassAt(m *class.Method, index uint16) (c *class.Class) {
	ref := reference{method: m, at: int(index), isClass: true}
	if !slices.Contains(v.hidden, ref) {
		c = v.View.ClassAt(m, index)
	}
	if c == nil {
		v.noteUnresolved(ref)
	}
	return c
}

func (v *observedView) noteUnresolved(ref reference) {
	if v.notesUnresolved {
		v.unresolved = append(v.unresolved, ref)
	}
}

func (v *observedView) Profile(m *class.Method) jit.Profile {
	if p := v.profiles[m]; p != nil {
		return p
	}
	v.importProfile(m)
	p := v.View.Profile(m)
	if v.profiles == nil {
		v.profiles = map[*class.Method]jit.Profile{}
	}
	v.profiles[m] = p
	if !p.Mature() && m.Block().Level == tiering.LevelCounted && !v.session.expired.Load() {
		v.lackedProfile = true
	}
	return p
}

func (v *observedView) importProfile(m *class.Method) {
	t, s := v.Thread(), v.session
	t.Enter()
	defer t.Leave()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.importProfileLocked(m)
}

// Counters makes m known to the session, so that its profile is saved even if it only ever runs inlined.
func (v *observedView) Counters(m *class.Method) layout.Offset {
	s := v.session
	s.mu.Lock()
	s.methodLocked(m)
	s.mu.Unlock()
	return v.View.Counters(m)
}
