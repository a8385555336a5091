package aotcache

import (
	"slices"
	"sync/atomic"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// World is the run in which code is to be used again. It takes the questions as it would a compiler's,
// and so comes to hold the code's dependencies. What Blocks gives, it keeps from being unloaded.
type World interface {
	jit.View
	jit.Blocks
}

// FactsHold checks the facts that it has not proved before, and reports whether all of them hold by now.
func (c *Code) FactsHold(mem layout.Memory, w World) bool {
	p := replay{World: w, mem: mem, words: c.facts[c.proved:], subject: c.subject}
	for len(p.words) > 0 {
		if !p.checkFact() {
			return false
		}
		c.proved = len(c.facts) - len(p.words)
		c.subject = p.subject
	}
	return true
}

// Replay takes the steps of code whose facts hold. If all lead where they led before, it returns the cells to fill.
func (c *Code) Replay(w World) (cells []Binding, same bool) {
	p := replay{World: w, words: c.steps, constants: make([]jit.Constant, 0, len(c.cells))}
	for len(p.words) > 0 {
		if !p.takeStep() {
			return nil, false
		}
	}
	return bind(c.cells, p.constants), true
}

// A replay reads a list of questions and asks them again. After the first wrong answer it is of no more use,
// since that may leave the rest of an entry unread.
type replay struct {
	World
	words     []uint32 // that are left
	mem       layout.Memory
	subject   layout.Offset
	constants []jit.Constant // this run's, by number
}

func (p *replay) nextWord() uint32 {
	w := p.words[0]
	p.words = p.words[1:]
	return w
}

func (p *replay) nextOffset() layout.Offset { return layout.Offset(p.nextWord()) }

// nextClass and nextMethod return nil for what this run does not have.
func (p *replay) nextClass() *class.Class   { return p.Class(p.nextOffset()) }
func (p *replay) nextMethod() *class.Method { return p.Method(p.nextOffset()) }

func (p *replay) nextConstant() jit.Constant {
	number := p.nextWord()
	if number == 0 {
		return 0
	}
	return p.constants[number-1]
}

// The next four read the recorded answer, and compare this run's with it.

func (p *replay) matchClass(c *class.Class) bool {
	recorded := p.nextOffset()
	if c == nil {
		return recorded == 0
	}
	return c.Offset == recorded
}

func (p *replay) matchMethod(m *class.Method) bool {
	recorded := p.nextOffset()
	return m != nil && m.Offset == recorded
}

// matchConstant requires that objects which were the same are the same, and that those which were not are not.
func (p *replay) matchConstant(c jit.Constant) bool {
	isKnown := int(p.words[0]) <= len(p.constants)
	if isKnown {
		return p.nextConstant() == c
	}
	p.nextWord()
	isNew := c != 0 && !slices.Contains(p.constants, c)
	p.constants = append(p.constants, c)
	return isNew
}

func (p *replay) matchValue(v layout.Value, kind layout.Kind) bool {
	if kind == layout.Reference {
		return p.matchConstant(jit.Constant(v))
	}
	low := p.nextWord()
	high := p.nextWord()
	return low == uint32(v) && high == uint32(v>>32)
}

// checkFact checks the commonest facts in the blocks themselves, which is much quicker than asking. What the
// block of a class that has been unloaded says does not matter, since a step then fails.
func (p *replay) checkFact() bool {
	q, operand := splitQuestion(p.nextWord())
	switch q {
	case isSubject:
		p.subject = p.nextOffset()
		holder := p.mem.Method(p.subject).Class
		return holder != 0 && p.hasReached(holder, layout.Linked)
	case hasReached:
		return p.hasReached(p.nextOffset(), layout.ClassState(operand))
	case sharesLoader: // a block that is not filled names the boot loader, which this is never said of
		return p.mem.Class(p.nextOffset()).Loader == p.subjectClass().Loader
	case resolvesTo:
		return p.checkResolution(operand)
	case linksTo, linksLazilyTo:
		return p.checkLink(operand, q == linksLazilyTo)
	case hasWordsAt:
		m := p.Method(p.subject)
		return m != nil && m.Words() == p.nextOffset()
	case isFoundBy:
		return p.checkLookup()
	case isArrayOf:
		array := p.nextOffset()
		element := p.nextClass()
		return element != nil && p.ArrayOf(element).Offset == array
	case selects:
		return p.matchTarget(p.Select)
	case hasKnownFields:
		var recorded layout.KnownFields
		recorded.MirrorClass = p.nextWord()
		recorded.HandleForm = p.nextWord()
		recorded.FormEntry = p.nextWord()
		recorded.MemberTarget = p.nextWord()
		return p.KnownFields() == recorded
	}
	return false
}

// hasReached reads a block that may never have been filled, which is then in the first state.
func (p *replay) hasReached(block layout.Offset, state layout.ClassState) bool {
	present := atomic.LoadUint32((*uint32)(&p.mem.Class(block).State))
	return layout.ClassState(present) >= state
}

func (p *replay) subjectClass() *layout.Class { return p.mem.Class(p.mem.Method(p.subject).Class) }

func (p *replay) checkResolution(index int) bool {
	slot := p.mem.At(p.subjectClass().Pool + 4*layout.Offset(index))
	if resolved := slot.Atomic32().Load(); resolved != 0 {
		return resolved == p.nextWord()
	}
	m := p.Method(p.subject)
	return m != nil && p.matchClass(p.ClassAt(m, uint16(index)))
}

func (p *replay) checkLink(bci int, mayNeedInitialization bool) bool {
	m := p.Method(p.subject)
	if m == nil {
		return false
	}
	link, linked := p.Link(m, bci)
	enough := linked || mayNeedInitialization && link.Needs != nil
	return enough && p.matchClass(link.Class)
}

func (p *replay) checkLookup() bool {
	c := p.nextClass()
	asker := p.nextOffset()
	if c == nil {
		return false
	}
	if asker == 0 {
		return p.FindClass(nil, c.Name) == c
	}
	from := p.Class(asker)
	return from != nil && p.FindClass(from, c.Name) == c
}

// matchTarget reads a receiver, a method and the target that ask gave for them.
func (p *replay) matchTarget(ask func(*class.Class, *class.Method) *class.Method) bool {
	receiver := p.nextClass()
	m := p.nextMethod()
	return receiver != nil && m != nil && p.matchMethod(ask(receiver, m))
}

// takeStep asks about a constant only once an earlier step has matched its class, so the question makes sense.
func (p *replay) takeStep() bool {
	q, operand := splitQuestion(p.nextWord())
	switch q {
	case isAlive:
		return p.nextClass() != nil
	case loadsValue, loadsObject, callsWithAppendix:
		return p.takeLinkStep(q, operand)
	case hasUniqueTarget:
		return p.matchTarget(p.UniqueTarget)
	case hasUniqueSubtype:
		c := p.nextClass()
		return c != nil && p.matchClass(p.UniqueSubtype(c))
	case heapHasRoom:
		return p.HeapHasRoom()
	case hasClass:
		return p.matchClass(p.ClassOf(p.nextConstant()))
	case hasMirror:
		c := p.nextClass()
		return c != nil && p.matchConstant(p.Mirror(c))
	case mirrors:
		return p.matchClass(p.Mirrored(p.nextConstant()))
	case hasLength:
		length := p.ArrayLength(p.nextConstant())
		return length == int(p.nextWord())
	case hasField:
		return p.takeFieldStep(operand)
	case hasElement:
		array := p.nextConstant()
		element := p.Element(array, int(p.nextWord()))
		return p.matchValue(element, p.ClassOf(array).Element.Kind)
	case memberCalls:
		return p.matchMethod(p.MemberTarget(p.nextConstant()))
	case handleCalls:
		return p.matchMethod(p.HandleTarget(p.nextConstant()))
	}
	return false
}

func (p *replay) takeFieldStep(index int) bool {
	object := p.nextConstant()
	holder := p.nextClass()
	if holder == nil {
		return false
	}
	field := &holder.Fields[index]
	value, isConstant := p.FieldValue(object, field)
	return isConstant && p.matchValue(value, field.Kind)
}

func (p *replay) takeLinkStep(q question, bci int) bool {
	m := p.nextMethod()
	if m == nil || m.Class.State() == layout.Loaded {
		return false
	}
	link, linked := p.Link(m, bci)
	switch {
	case !linked:
		return false
	case q == loadsValue:
		return p.matchValue(link.Value, layout.Long)
	case q == loadsObject:
		return p.matchValue(link.Value, layout.Reference)
	}
	return p.matchMethod(link.Method) && p.matchConstant(link.Appendix)
}
