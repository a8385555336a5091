package aotcache

import (
	"slices"

	"github.com/moka/moka/internal/class"
	"github.com/moka/moka/internal/jit"
	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/internal/snapshot"
)

// World is the run in which code is to be used again. It takes the questions as it would a compiler's,
// and so comes to hold the code's bets. What Blocks gives it keeps from being unloaded.
type World interface {
	jit.View
	jit.Blocks
}

// Ripe checks the facts that it has not checked before, and reports whether all of them hold by now.
func (c *Code) Ripe(w World) bool {
	p := replay{World: w}
	if c.subject != 0 && c.proved < len(c.facts) {
		if p.subject = w.Method(c.subject); p.subject == nil {
			return false
		}
	}
	for p.words = c.facts[c.proved:]; len(p.words) > 0 && p.fact(); c.proved = len(c.facts) - len(p.words) {
		if p.subject != nil {
			c.subject = p.subject.Offset
		}
	}
	return c.proved == len(c.facts)
}

// Replay takes the steps of ripe code. If all lead where they led before, it returns what the code needs to be installed.
func (c *Code) Replay(w World) (maps jit.Maps, cells []Binding, ok bool) {
	p := replay{World: w, words: c.steps, constants: make([]jit.Constant, 0, len(c.cells))}
	for len(p.words) > 0 {
		if !p.step() {
			return maps, nil, false
		}
	}
	maps, ok = jit.RestoreMaps(snapshot.NewReader(c.maps), w)
	return maps, c.bindings(p.constants), ok
}

type replay struct {
	World
	words     []uint32
	subject   *class.Method
	constants []jit.Constant
}

func (p *replay) word() uint32 {
	w := p.words[0]
	p.words = p.words[1:]
	return w
}

func (p *replay) question() (q question, operand int) {
	w := p.word()
	return question(w), int(w >> 8)
}

// The next three read an operand.

func (p *replay) class() *class.Class   { return p.Class(layout.Offset(p.word())) }
func (p *replay) method() *class.Method { return p.Method(layout.Offset(p.word())) }

func (p *replay) constant() jit.Constant {
	if number := p.word(); number != 0 {
		return p.constants[number-1]
	}
	return 0
}

// The next four read an answer, and compare it with the present one.

func (p *replay) isClass(c *class.Class) bool {
	before := layout.Offset(p.word())
	return c == nil && before == 0 || c != nil && c.Offset == before
}

func (p *replay) isMethod(m *class.Method) bool {
	return m != nil && m.Offset == layout.Offset(p.word())
}

// isConstant also requires that objects which were the same are the same, and that those which were not are not.
func (p *replay) isConstant(c jit.Constant) bool {
	if int(p.words[0]) <= len(p.constants) {
		return p.constant() == c
	}
	isNew := c != 0 && !slices.Contains(p.constants, c)
	p.words, p.constants = p.words[1:], append(p.constants, c)
	return isNew
}

func (p *replay) isValue(v layout.Value, kind layout.Kind) bool {
	if kind == layout.Reference {
		return p.isConstant(jit.Constant(v))
	}
	return p.word() == uint32(v) && p.word() == uint32(v>>32)
}

func (p *replay) fact() bool {
	switch q, operand := p.question(); q {
	case isSubject:
		p.subject = p.method()
		return p.subject != nil && p.subject.Class.State() != layout.Loaded
	case linksTo, linksLazilyTo:
		link, ok := p.Link(p.subject, operand)
		return (ok || q == linksLazilyTo && link.Needs != nil) && p.isClass(link.Class)
	case resolvesTo:
		return p.isClass(p.ClassAt(p.subject, uint16(operand)))
	case hasWordsAt:
		return p.subject.Words() == layout.Offset(p.word())
	case isLinked:
		c := p.class()
		return c != nil && c.State() != layout.Loaded
	case isInitialized:
		c := p.class()
		return c != nil && p.IsInitialized(c)
	case isFoundBy:
		c, asker := p.class(), layout.Offset(p.word())
		if c == nil || asker == 0 {
			return c != nil && p.FindClass(nil, c.Name) == c
		}
		from := p.Class(asker)
		return from != nil && p.FindClass(from, c.Name) == c
	case isArrayOf:
		array, element := layout.Offset(p.word()), p.class()
		return element != nil && p.ArrayOf(element).Offset == array
	case selects:
		receiver, m := p.class(), p.method()
		return receiver != nil && m != nil && p.isMethod(p.Select(receiver, m))
	case hasKnownFields:
		return p.KnownFields() == layout.KnownFields{MirrorClass: p.word(), HandleForm: p.word(), FormEntry: p.word(), MemberTarget: p.word()}
	}
	return false
}

func (p *replay) step() bool {
	switch q, operand := p.question(); q {
	case isHeld:
		return p.class() != nil
	case loadsValue, loadsObject, callsWithAppendix:
		return p.linkStep(q, operand)
	case hasUniqueTarget:
		receiver, m := p.class(), p.method()
		return receiver != nil && m != nil && p.isMethod(p.UniqueTarget(receiver, m))
	case hasUniqueSubtype:
		c := p.class()
		return c != nil && p.isClass(p.UniqueSubtype(c))
	case hasClass:
		return p.isClass(p.ClassOf(p.constant()))
	case hasMirror:
		c := p.class()
		return c != nil && p.isConstant(p.Mirror(c))
	case mirrors:
		return p.isClass(p.Mirrored(p.constant()))
	case hasLength:
		return p.ArrayLength(p.constant()) == int(p.word())
	case hasField:
		object, c := p.constant(), p.class()
		if c == nil {
			return false
		}
		v, ok := p.FieldValue(object, &c.Fields[operand])
		return ok && p.isValue(v, c.Fields[operand].Kind)
	case hasElement:
		array := p.constant()
		return p.isValue(p.Element(array, int(p.word())), p.ClassOf(array).Element.Kind)
	case memberCalls:
		return p.isMethod(p.MemberTarget(p.constant()))
	case handleCalls:
		return p.isMethod(p.HandleTarget(p.constant()))
	case sharesException:
		c := p.class()
		return c != nil && p.isConstant(p.SharedException(c.Name))
	}
	return false
}

func (p *replay) linkStep(q question, bci int) bool {
	m := p.method()
	if m == nil || m.Class.State() == layout.Loaded {
		return false
	}
	switch link, ok := p.Link(m, bci); {
	case !ok:
		return false
	case q == loadsValue:
		return p.isValue(link.Value, layout.Long)
	case q == loadsObject:
		return p.isValue(link.Value, layout.Reference)
	default:
		return p.isMethod(link.Method) && p.isConstant(link.Appendix)
	}
}
