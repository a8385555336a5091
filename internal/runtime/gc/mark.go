package gc

import (
	"math/bits"
	"slices"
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
//   - A marker that works alone needs no atomic instruction, since the program never touches the marks. Several set
//     atomically the marks of each card that two objects may share.
//   - An object's marks in one card are set by one store, the first card's first. Whoever sees one of them thus finds
//     the object's start, by the bits or by heap.Covering.
//   - While the program runs, a marker reads each slot once and writes nothing in the heap. What it misses of a store,
//     the store's card tells after the next pause. It reads an object only through a reference or a mark that it has
//     loaded, which orders the reads on arm64 too: the program fences a new object before it publishes it.
//   - A trace that gives up has finished each object that it marked, and leaves the rest on the first marker's stack.

// longArray is the length from which a reference array is scanned by cards, so that the work can be shared and
// interrupted.
const longArray = 1 << 10

// A marker is one thread's part of a marking.
type marker struct {
	*Collector
	marks
	mem       layout.Memory
	clearSoft bool
	shared    bool // other markers may be at work
	limit     limit

	work         []layout.Ref
	deferred     []layout.Ref         // work that the limit has put off
	found        []layout.Ref         // for Collector.discovered
	anchors      []layout.Ref         // the marked objects that a group of cells may be waiting for
	youngMirrors map[layout.Cell]bool // of the classes of marked objects: no card would tell of their promotion
	marked       liveStats
	_            [64]byte // markers must not share a cache line
}

// A limit says when a trace gives up. The zero value says never.
type limit struct {
	deadline    time.Time    // in a pause
	pauseWanted *atomic.Bool // between pauses
}

func (l *limit) isConcurrent() bool  { return l.pauseWanted != nil }
func (l *limit) isInterrupted() bool { return l.isConcurrent() && l.pauseWanted.Load() }

func (l *limit) isReached() bool {
	return l.isInterrupted() || !l.deadline.IsZero() && time.Now().After(l.deadline)
}

// liveStats counts the marked objects.
type liveStats struct{ objects, bytes uint64 }

func (m *marker) mark(r layout.Ref) {
	if m.isUnmarked(r) {
		m.work = append(m.work, r)
	}
}

func (m *marker) keep(slot layout.Addr)     { m.mark(*slot.Ref()) }
func (m *marker) markRoot(root *layout.Ref) { m.mark(*root) }
func (m *marker) markCell(cell layout.Cell) { m.mark(*m.mem.Cell(cell)) }

// trace does the work and all that comes of it, or as much as the limit allows.
func (m *marker) trace() {
	if len(m.work) == 0 || m.limit.isReached() {
		return
	}
	g := gang{crowded: m.oversubscribed || m.limit.isConcurrent()}
	most := m.helpers
	if m.limit.isConcurrent() {
		most = m.concurrentHelpers
	}
	var helpers []*marker
	m.run(&g, func() {
		for wanted := moreHelpers(len(helpers), most); len(helpers) < wanted; {
			m.shared = true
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
		Collector: m.Collector, marks: m.marks, mem: m.mem, clearSoft: m.clearSoft, shared: true, limit: m.limit,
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

// run marks until the gang is out of work. It calls recruit, unless that is nil, whenever the work has proved larger.
func (m *marker) run(g *gang, recruit func()) {
	const readClockEvery = 8
	scanned := 0
	var turn turn
	for iteration := 1; len(m.work) > 0 || g.take(&m.work); iteration++ {
		scanned += m.scanSome()
		if scanned > parallelObjects && recruit != nil {
			recruit()
			scanned = 0
		}
		if m.deferred != nil || m.limit.isInterrupted() || iteration%readClockEvery == 0 && m.limit.isReached() {
			m.deferred = append(m.work, m.deferred...)
			m.work = nil
		}
		g.share(&m.work)
		if iteration%readClockEvery == 0 && m.limit.isConcurrent() {
			turn.yieldIfOver()
		}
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
		m.work = slices.Grow(m.work, int(end-start)/cardSize+2)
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
		// A long array gets its class once it has been cleared, so its elements must not be read any earlier.
		block := layout.Offset(m.mem.Field(r, layout.ClassOffset).Atomic32().Load())
		if class := m.mem.Class(block); class.Shape == layout.ReferenceArray {
			m.scanElements(elementsIn(m.mem, r, at))
		} else {
			m.scan(r, class)
		}
		r = m.nextLive(r+words(m.mem.SizeOf(r)), end)
	}
}
