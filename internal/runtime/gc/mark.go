package gc

import (
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// longArray is the length from which a reference array is scanned card by card, so that the work can be shared and interrupted.
const longArray = 1 << 10

// A marker marks live old objects and scans them. It ignores references to young ones, and while it
// is the only marker the program may run.
type marker struct {
	*Collector
	marks
	mem       layout.Memory
	clearSoft bool
	shared    bool      // other markers may be at work
	deadline  time.Time // at which trace gives up, unless it is zero

	work         []layout.Ref         // objects that have been reached, and the numbers of cards whose marked objects are to be scanned
	left         []layout.Ref         // work that the deadline has put off
	found        []layout.Ref         // for Collector.discovered
	anchors      []layout.Ref         // the marked objects that a group of cells may be waiting for
	youngMirrors map[layout.Cell]bool // of the classes of marked objects: no card would tell of their promotion
	marked       census
	_            [64]byte // markers must not share a cache line
}

// A census counts objects.
type census struct{ objects, bytes uint64 }

func (m *marker) mark(r layout.Ref) {
	if m.lacks(r) {
		m.work = append(m.work, r)
	}
}

func (m *marker) keep(slot layout.Addr)     { m.mark(*slot.Ref()) }
func (m *marker) markCell(cell layout.Cell) { m.mark(*m.mem.Cell(cell)) }

func (m *marker) isLate() bool { return !m.deadline.IsZero() && time.Now().After(m.deadline) }

// trace does the work and all that comes of it, or as much as the deadline allows. The world is stopped.
func (m *marker) trace() {
	if len(m.work) == 0 || m.isLate() {
		return
	}
	var c crew
	var helpers []*marker
	m.run(&c, func() {
		m.shared = m.helpers > 0
		for range m.helpers {
			helper := &marker{Collector: m.Collector, marks: m.marks, mem: m.mem, clearSoft: m.clearSoft, shared: true, deadline: m.deadline}
			helpers = append(helpers, helper)
			c.recruit(func() { helper.run(&c, nil) })
		}
	})
	m.shared = false
	if m.left != nil {
		m.work, m.left = m.left, nil
	}
	for _, h := range helpers {
		m.work, m.found = append(m.work, h.left...), append(m.found, h.found...)
		m.anchors = append(m.anchors, h.anchors...)
		m.marked = census{m.marked.objects + h.marked.objects, m.marked.bytes + h.marked.bytes}
		for cell := range h.youngMirrors {
			m.noteYoungMirror(cell)
		}
	}
}

// run marks until the crew is out of work, and calls recruit, unless it is nil, once the work has proved large.
func (m *marker) run(c *crew, recruit func()) {
	for scanned, rounds := 0, 0; len(m.work) > 0 || c.take(&m.work); c.share(&m.work) {
		scanned += m.scanSome()
		if scanned > manyObjects && recruit != nil {
			recruit()
			recruit = nil
		}
		rounds++
		if m.left != nil || rounds%8 == 0 && m.isLate() {
			m.left, m.work = append(m.work, m.left...), nil
		}
	}
}

// scanSome does a little of the work, and returns how many items. It fetches one batch while it scans another.
func (m *marker) scanSome() (scanned int) {
	var batches [2][16]layout.Ref
	var fetched []layout.Ref
	for turn := 0; scanned < 256 && len(fetched)+len(m.work) > 0; turn++ {
		rest := max(0, len(m.work)-len(batches[0]))
		next := batches[turn&1][:len(m.work)-rest]
		for i := range next {
			next[i] = m.work[rest+i]
		}
		m.work = m.work[:rest]
		if len(next) > 0 {
			prefetchObjects(m.mem, &m.live[0], &next[0], len(next))
		}
		m.scanBatch(fetched)
		scanned, fetched = scanned+len(fetched), next
	}
	m.work = append(m.work, fetched...)
	return scanned
}

func (m *marker) scanBatch(items []layout.Ref) {
	mem := m.mem
	for _, r := range items {
		if r < firstOldRef {
			m.scanCard(card(r))
			continue
		}
		class := mem.Class(mem.ClassOf(r))
		size := uint64(class.Size)
		if class.Shape.IsArray() {
			size = class.ArraySize(mem.Length(r))
		}
		if !m.claim(r, size>>layout.RefShift) {
			continue
		}
		m.marked.objects++
		m.marked.bytes += size
		if class.Flags&(layout.ClassUnloadable|layout.ClassAnchor) != 0 {
			m.keepClasses(r, class)
		}
		if !isPlain(class) {
			m.scan(r, class)
			continue
		}
		for object, refs := mem.Object(r), class.RefMap; refs != 0; refs &= refs - 1 {
			if r := *firstSlot(object, refs).Ref(); m.isOld(r) { // its mark is better tested once it has been fetched
				m.work = append(m.work, r)
			}
		}
	}
}

// claim marks the words of an object, and reports false if that had been done.
func (m *marker) claim(r layout.Ref, words uint64) bool {
	shift := uint64(r % cardWords)
	n := min(words, cardWords-shift)
	group, run := &m.live[cardOf(r)], ^uint64(0)>>((cardWords-n)%cardWords)<<shift
	switch {
	case *group&run != 0:
		return false
	case !m.shared:
		*group |= run
	case atomic.OrUint64(group, run)&run != 0:
		return false
	}
	for at := cardOf(r) + 1; words > n; at++ {
		words -= n
		n = min(words, cardWords)
		if run := ^uint64(0) >> (cardWords - n); m.shared && n < cardWords {
			atomic.OrUint64(&m.live[at], run)
		} else {
			m.live[at] |= run
		}
	}
	return true
}

// keepClasses notes the classes that a marked object keeps alive: its own, and those that it is the anchor of.
func (m *marker) keepClasses(r layout.Ref, class *layout.Class) {
	if class.Flags&layout.ClassUnloadable != 0 {
		m.markMirror(class.Mirror)
	}
	if class.Flags&layout.ClassAnchor != 0 {
		m.anchors = append(m.anchors, r)
	}
}

func (m *marker) markMirror(cell layout.Cell) {
	if mirror := *m.mem.Cell(cell); m.isOld(mirror) {
		m.mark(mirror)
	} else {
		m.noteYoungMirror(cell)
	}
}

func (m *marker) noteYoungMirror(cell layout.Cell) {
	if m.youngMirrors == nil {
		m.youngMirrors = map[layout.Cell]bool{}
	}
	m.youngMirrors[cell] = true
}

func (m *marker) scan(r layout.Ref, class *layout.Class) {
	object := m.mem.Object(r)
	switch {
	case class.Shape == layout.PrimitiveArray:
	case class.Shape == layout.ReferenceArray:
		start := object + elements
		end := start + 4*layout.Addr(m.mem.Length(r))
		if end-start < 4*longArray {
			m.scanElements(start, end)
			return
		}
		for at := cardOf(m.mem.RefAt(end - 1)); at >= cardOf(r); at-- {
			m.work = append(m.work, layout.Ref(at))
		}
	default:
		eachSlot(m.mem, object, m.keep)
		if !isReference(class) {
			return
		}
		switch referent := *(object + layout.Addr(m.References.Referent)).Ref(); {
		case !m.lacks(referent):
		case m.isWeak(object, class.Shape, m.clearSoft):
			m.found = append(m.found, r)
		default:
			m.mark(referent)
		}
	}
}

func (m *marker) scanElements(slot, end layout.Addr) {
	for ; slot < end; slot += 4 {
		m.mark(*slot.Ref())
	}
}

// firstMarked returns the first marked object that lies in a card or after it, or end.
func (m *marker) firstMarked(at card, end layout.Ref) layout.Ref {
	// One read decides, since another marker may be setting the bits of the covering object. It sets the card's first.
	switch group := atomic.LoadUint64(&m.live[at]); {
	case group&1 != 0:
		return m.covering(at)
	case group != 0:
		return at.start() + layout.Ref(bits.TrailingZeros64(group))
	}
	return m.nextLive((at + 1).start(), end)
}

// scanCard scans the marked objects in a card, but of an array only what lies in it.
func (m *marker) scanCard(at card) {
	end := (at + 1).start()
	for r := m.firstMarked(at, end); r < end; r = m.nextLive(r+layout.Ref(m.mem.SizeOf(r)>>layout.RefShift), end) {
		if class := m.mem.Class(m.mem.ClassOf(r)); class.Shape == layout.ReferenceArray {
			m.scanElements(elementsIn(m.mem, r, at))
		} else {
			m.scan(r, class)
		}
	}
}
