package aotcache

import (
	"slices"
	"sync/atomic"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// World is the run in which code is to be used again. It takes the questions as it would a compiler's,
// and so comes to hold the code's bets. What Blocks gives it keeps from being unloaded.
type World interface {
	jit.View
	jit.Blocks
}

// FactsHold checks the facts that it has not checked before, and reports whether all of them hold by now.
func (c *Code) FactsHold(mem layout.Memory, w World) bool {
	p := replay{World: w, mem: mem, words: c.facts[c.proved:], subject: c.subject}
	for len(p.words) > 0 && p.fact() {
		c.proved, c.subject = len(c.facts)-len(p.words), p.subject
	}
	return c.proved == len(c.facts)
}

// Replay takes the steps of ripe code. If all lead where they led before, it returns what the code needs to be installed.
func (c *Code) Replay(w World) (cells []Binding, ok bool) {
	p := replay{World: w, words: c.steps, constants: make([]jit.Constant, 0, len(c.cells))}
	for len(p.words) > 0 {
		if !p.step() {
			return nil, false
		}
	}
	return c.bindings(p.constants), true
}

type replay struct {
	World
	words     []uint32
	mem       layout.Memory
	subject   layout.Offset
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

// hasReached reads a block that may never have been filled, which is then in the first state.
func (p *replay) hasReached(block layout.Offset, state layout.ClassState) bool {
	return layout.ClassState(atomic.LoadUint32((*uint32)(&p.mem.Class(block).State))) >= state
}

func (p *replay) subjectClass() *layout.Class { return p.mem.Class(p.mem.Method(p.subject).Class) }

// fact checks the commonest facts in the blocks themselves. What that of a class which has been unloaded
// says does not matter, since a step then fails.
func (p *replay) fact() bool {
	switch q, operand := p.question(); q {
	case isSubject:
		p.subject = layout.Offset(p.word())
		holder := p.mem.Method(p.subject).Class
		return holder != 0 && p.hasReached(holder, layout.Linked)
	case hasReached:
		return p.hasReached(layout.Offset(p.word()), layout.ClassState(operand))
	case sharesLoader: // a block that is not filled names the boot loader, which this is never said of
		return p.mem.Class(layout.Offset(p.word())).Loader == p.subjectClass().Loader
	case resolvesTo:
		if slot := p.mem.At(p.subjectClass().Pool + 4*layout.Offset(operand)).Atomic32().Load(); slot != 0 {
			return slot == p.word()
		}
		m := p.Method(p.subject)
		return m != nil && p.isClass(p.ClassAt(m, uint16(operand)))
	case linksTo, linksLazilyTo:
		m := p.Method(p.subject)
		if m == nil {
			return false
		}
		link, ok := p.Link(m, operand)
		return (ok || q == linksLazilyTo && link.Needs != nil) && p.isClass(link.Class)
	case hasWordsAt:
		m := p.Method(p.subject)
		return m != nil && m.Words() == layout.Offset(p.word())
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
	case heapHasRoom:
		return p.HeapHasRoom()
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
