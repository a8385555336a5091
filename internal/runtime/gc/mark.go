package gc

import (
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
)

// The marker traces the old space with an explicit work stack, for a full collection and for a cycle alike.
//
// An item on the stack is an object that has been reached, or the number of a card whose marked objects are to be
// scanned. Card numbers lie below every reference. An object is marked when it is popped and not when it is pushed, so
// that its header and its mark can be prefetched together; it may therefore be on the stack more than once. A long
// array is pushed as its cards.
//
// The invariants:
//   - The marker that sets an object's first mark bit scans it and counts it.
//   - References to young objects are ignored.
//   - The program may run only while there is one marker, which then needs no atomic instruction.

// longArray is the length from which a reference array is scanned by cards, so that the work can be shared and
// interrupted.
const longArray = 1 << 10

// A marker is one thread's part of a marking.
type marker struct {
	*Collector
	marks
	mem       layout.Memory
	clearSoft bool
	shared    bool      // other markers may be at work
	deadline  time.Time // at which trace gives up, unless it is zero

	work         []layout.Ref
	deferred     []layout.Ref         // work that the deadline has put off
	found        []layout.Ref         // for Collector.discovered
	anchors      []layout.Ref         // the marked objects that a group of cells may be waiting for
	youngMirrors map[layout.Cell]bool // of the classes of marked objects: no card would tell of their promotion
	marked       liveStats
	_            [64]byte // markers must not share a cache line
}

// liveStats counts the marked objects.
type liveStats struct{ objects, bytes uint64 }

func (m *marker) mark(r layout.Ref) {
	if m.isUnmarked(r) {
		m.work = append(m.work, r)
	}
}

func (m *marker) keep(slot layout.Addr)     { m.mark(*slot.Ref()) }
func (m *marker) markCell(cell layout.Cell) { m.mark(*m.mem.Cell(cell)) }

func (m *marker) pastDeadline() bool { return !m.deadline.IsZero() && time.Now().After(m.deadline) }

// trace does the work and all that comes of it, or as much as the deadline allows. The world is stopped.
func (m *marker) trace() {
	if len(m.work) == 0 || m.pastDeadline() {
		return
	}
	var g gang
	var helpers []*marker
	m.run(&g, func() {
		m.shared = m.helpers > 0
		for range m.helpers {
			helper := m.newHelper()
			helpers = append(helpers, helper)
			g.recruit(func() { helper.run(&g, nil) })
		}
	})
	m.shared = false
	if m.deferred != nil {
		m.work = m.deferred
		m.deferred = nil
	}
	for _, helper := range helpers {
		m.merge(helper)
	}
}

func (m *marker) newHelper() *marker {
	return &marker{
		Collector: m.Collector, marks: m.marks, mem: m.mem, clearSoft: m.clearSoft, shared: true, deadline: m.deadline,
	}
}

// merge takes over what a helper has found and has left undone.
func (m *marker) merge(helper *marker) {
	m.work = append(m.work, helper.deferred...)
	m.found = append(m.found, helper.found...)
	m.anchors = append(m.anchors, helper.anchors...)
	m.marked.objects += helper.marked.objects
	m.marked.bytes += helper.marked.bytes
	for cell := range helper.youngMirrors {
		m.noteYoungMirror(cell)
	}
}

// run marks until the gang is out of work, and calls recruit, unless it is nil, once the work has proved large.
func (m *marker) run(g *gang, recruit func()) {
	const readClockEvery = 8
	scanned := 0
	for iteration := 1; len(m.work) > 0 || g.take(&m.work); iteration++ {
		scanned += m.scanSome()
		if scanned > parallelObjects && recruit != nil {
			recruit()
			recruit = nil
		}
		if m.deferred != nil || iteration%readClockEvery == 0 && m.pastDeadline() {
			m.deferred = append(m.work, m.deferred...)
			m.work = nil
		}
		g.share(&m.work)
	}
}

// scanSome does a little of the work, and returns how many items. It prefetches one batch while it scans another.
func (m *marker) scanSome() (scanned int) {
	const batchSize, enough = 16, 256
	var batches [2][batchSize]layout.Ref
	var fetched []layout.Ref
	for turn := 0; scanned < enough && len(fetched)+len(m.work) > 0; turn++ {
		rest := max(0, len(m.work)-batchSize)
		next := batches[turn&1][:len(m.work)-rest]
		for i := range next {
			next[i] = m.work[rest+i]
		}
		m.work = m.work[:rest]
		if len(next) > 0 {
			prefetchObjects(m.mem, &m.live[0], &next[0], len(next))
		}
		m.scanBatch(fetched)
		scanned += len(fetched)
		fetched = next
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
		object := mem.Object(r)
		for refs := class.RefMap; refs != 0; refs &= refs - 1 {
			if target := *firstSlot(object, refs).Ref(); m.isOld(target) { // its mark is tested once it is prefetched
				m.work = append(m.work, target)
			}
		}
	}
}

// claim marks the words of an object, and reports false if that had been done. The bits in the first card decide.
func (m *marker) claim(r layout.Ref, size uint64) bool {
	const allBits = ^uint64(0)
	first := uint64(r % cardWords)
	count := min(size, cardWords-first)
	mask := allBits >> ((cardWords - count) % cardWords) << first // the remainder spares the shift a range check
	marks := &m.live[cardOf(r)]
	switch {
	case *marks&mask != 0:
		return false
	case !m.shared:
		*marks |= mask
	case atomic.OrUint64(marks, mask)&mask != 0:
		return false
	}
	for at := cardOf(r) + 1; size > count; at++ {
		size -= count
		count = min(size, cardWords)
		mask = allBits >> (cardWords - count)
		if m.shared && count < cardWords { // another object may start in this card
			atomic.OrUint64(&m.live[at], mask)
		} else {
			m.live[at] |= mask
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
	switch class.Shape {
	case layout.PrimitiveArray:
	case layout.ReferenceArray:
		start, end := elementsOf(m.mem, r)
		if end-start < layout.RefSize*longArray {
			m.scanElements(start, end)
			return
		}
		for at := cardOf(m.mem.RefAt(end - 1)); at >= cardOf(r); at-- {
			m.work = append(m.work, layout.Ref(at))
		}
	default:
		eachSlot(m.mem, m.mem.Object(r), m.keep)
		if isReference(class) {
			m.scanReferent(r, class.Shape)
		}
	}
}

// scanReferent marks the referent of a java.lang.ref.Reference, or else discovers the reference.
func (m *marker) scanReferent(r layout.Ref, shape layout.Shape) {
	referent := *m.mem.Field(r, m.References.Referent).Ref()
	switch {
	case !m.isUnmarked(referent):
	case m.isWeak(m.mem.Object(r), shape, m.clearSoft):
		m.found = append(m.found, r)
	default:
		m.mark(referent)
	}
}

func (m *marker) scanElements(slot, end layout.Addr) {
	for ; slot < end; slot += layout.RefSize {
		m.mark(*slot.Ref())
	}
}

// firstMarked returns the first marked object that lies in a card or after it, or end.
func (m *marker) firstMarked(at card, end layout.Ref) layout.Ref {
	// One read decides, since another marker may be setting the bits of the covering object.
	// It sets the card's first bit along with the others.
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
	for r := m.firstMarked(at, end); r < end; {
		if class := m.mem.Class(m.mem.ClassOf(r)); class.Shape == layout.ReferenceArray {
			m.scanElements(elementsIn(m.mem, r, at))
		} else {
			m.scan(r, class)
		}
		r = m.nextLive(r+words(m.mem.SizeOf(r)), end)
	}
}
