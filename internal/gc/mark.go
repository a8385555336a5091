package gc

import (
	"math/bits"
	"sync/atomic"

	"github.com/moka/moka/internal/layout"
)

// A marker finds live old objects. It sets one bit for every word of each, the first when it is reached
// and the others when it is scanned.
type marker struct {
	*Collector
	first, span layout.Ref // the old space
	live        []uint64
	clearSoft   bool
	shared      bool // other markers may be at work

	work  []layout.Ref // reached, and yet to be scanned
	found []layout.Ref // for Collector.discovered
	_     [64]byte     // markers must not share a cache line
}

func (m *marker) survivor(r layout.Ref) layout.Ref {
	if i := r - m.first; i < m.span && m.live[i/64]>>(i%64)&1 == 0 {
		return 0
	}
	return r
}

func (m *marker) mark(r layout.Ref) {
	if i := r - m.first; i < m.span && m.live[i/64]>>(i%64)&1 == 0 {
		m.reach(i)
	}
}

func (m *marker) reach(i layout.Ref) {
	group, bit := &m.live[i/64], uint64(1)<<(i%64)
	if !m.shared {
		*group |= bit
	} else if atomic.OrUint64(group, bit)&bit != 0 {
		return
	}
	m.work = append(m.work, m.first+i)
}

func (m *marker) keep(slot layout.Addr)     { m.mark(*slot.Ref()) }
func (m *marker) markCell(cell layout.Cell) { m.mark(*m.mem.Cell(cell)) }

// trace marks all that the marked objects refer to.
func (m *marker) trace() {
	if len(m.work) == 0 {
		return
	}
	var c crew
	markers := []*marker{m}
	m.run(&c, func() {
		m.shared = m.helpers > 0
		for range m.helpers {
			helper := &marker{Collector: m.Collector, first: m.first, span: m.span, live: m.live, clearSoft: m.clearSoft, shared: true}
			markers = append(markers, helper)
			c.recruit(func() { helper.run(&c, nil) })
		}
	})
	m.shared = false
	for _, other := range markers {
		m.discovered, other.found = append(m.discovered, other.found...), other.found[:0]
	}
}

// run marks until the crew is out of work, and calls recruit, unless it is nil, once the work has proved large.
func (m *marker) run(c *crew, recruit func()) {
	for scanned := 0; len(m.work) > 0 || c.take(&m.work); c.share(&m.work) {
		if scanned += m.scanSome(); scanned > manyObjects && recruit != nil {
			recruit()
			recruit = nil
		}
	}
}

// scanSome scans a few reached objects, and returns how many. It reads all their headers first,
// so that the processor waits for the cache misses together.
func (m *marker) scanSome() int {
	var objects [16]layout.Ref
	var classes [len(objects)]layout.Offset
	n := copy(objects[:], m.work[max(0, len(m.work)-len(objects)):])
	m.work = m.work[:len(m.work)-n]
	for i, r := range objects[:n] {
		classes[i] = m.mem.ClassOf(r)
	}
	for i, r := range objects[:n] {
		m.scan(r, m.mem.Class(classes[i]))
	}
	return n
}

func (m *marker) scan(r layout.Ref, class *layout.Class) {
	object, size := m.mem.Object(r), layout.Addr(class.Size)
	if class.Shape == layout.Instance && class.MoreRefs == 0 {
		for refs := class.RefMap; refs != 0; refs &= refs - 1 {
			m.mark(*(object + layout.HeaderSize + 4*layout.Addr(bits.TrailingZeros64(refs))).Ref())
		}
	} else {
		_, size = eachSlot(m.mem, object, m.keep)
	}
	m.setLive(uint64(r-m.first)+1, uint64(size>>layout.RefShift)-1)
	if class.Flags&layout.ClassUnloadable != 0 {
		m.markCell(class.Mirror)
	}
	if !isReference(class) {
		return
	}
	referent := object + layout.Addr(m.References.Referent)
	if *referent.Ref() != 0 && m.isWeak(object, class.Shape, m.clearSoft) {
		m.found = append(m.found, r)
	} else {
		m.keep(referent)
	}
}

func (m *marker) setLive(start, words uint64) {
	for words > 0 {
		n := min(words, 64-start%64)
		if group, run := &m.live[start/64], ^uint64(0)>>(64-n)<<(start%64); m.shared && n < 64 {
			atomic.OrUint64(group, run)
		} else {
			*group |= run
		}
		start, words = start+n, words-n
	}
}
