package heap

import (
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// The addresses that 32-bit references reach cannot hold both the largest old space and a large eden. So the two share
// one range, which is divided at Old.End. The usual division gives eden up to usualEden. A wide one gives it up to a
// quarter of what the old space has left, and is narrowed as that fills. For example, with a limit of 28 GB:
//
//	usual                   | old 29.5 GB                          |S| eden 0.5 GB |S|
//	wide, with 12 GB in use | old 24.25 GB             |  S  |    eden 4 GB    |  S  |
//
// The invariants:
//   - The division changes only at a safepoint, while the young generation is empty. Nobody keeps Old.End across one.
//   - Nothing of the old space is committed past Old.End, and what changes sides is zero and has clean cards.
//   - Under a wide division the program extends the old space only up to wideReach, and a collection that takes it
//     further narrows the division. Past wideReach lies room for wideSlack, and for all that eden could promote.

const (
	usualEden = 512 << 20
	edenGrain = 64 << 20 // a wide eden is a multiple of this

	// wideSlack is oldSlack under a wide division. It takes the longest string.
	wideSlack = 4*usualEden + oldSlack
)

// A division is the addresses that eden has, without its head. Each survivor space has a quarter as many.
type division layout.Addr

func usualDivision(maxSize uint64) division {
	return division(layout.AlignUp(min(maxSize/3, usualEden), hugePage))
}

func (d division) survivor() layout.Addr { return layout.AlignUp(layout.Addr(d)/4, hugePage) }

// young returns the addresses that the young generation has.
func (d division) young() layout.Addr { return layout.Addr(d) + hugePage + 2*d.survivor() }

func (d division) isWide() bool { return d > usualEden }

// wideReach returns the extent up to which the old space may grow beside a wide eden.
func (h *Heap) wideReach() uint64 { return h.Max - uint64(h.division)*10/3 }

// reach returns the extent up to which the program may take the old space before it collects.
func (h *Heap) reach() uint64 {
	if h.division.isWide() {
		return min(h.OldReach, h.wideReach())
	}
	return h.OldReach
}

// overdraftReach returns the extent up to which an allocation that cannot collect may take the old space.
// What is left must take a young generation that survives whole, and the gaps between copiers.
func (h *Heap) overdraftReach() uint64 {
	if h.division.isWide() {
		return min(h.Max+oldSlack, h.wideReach()+wideSlack)
	}
	return h.Max + oldSlack
}

// UsualEden returns the size that eden can have however full the old space is.
func (h *Heap) UsualEden() uint64 { return uint64(usualDivision(h.Max) + edenHead) }

// FirstYoung returns the reference below which none is young, until the next safepoint.
func (h *Heap) FirstYoung() layout.Ref { return h.Mem.RefAt(h.Old.End) }

// divisionFor returns the division for the wanted eden, beside an old space that is to get a large object. It keeps
// the present one unless that must be narrowed or can be widened by much, since a change costs eden's pages.
func (h *Heap) divisionFor(wanted, large uint64) division {
	survivors := h.Survivors[0].Used()
	extent := h.Old.Used() + large + survivors + survivors/4 + edenGrain // the pause may yet promote them
	free := h.Max - min(extent, h.Max)
	best := usualDivision(h.Max)
	if wide := division(min(layout.AlignUp(wanted, edenGrain), free/4&^(edenGrain-1))); wide.isWide() {
		best = wide
	}
	isTooWide := h.division.isWide() && extent > h.wideReach()
	if isTooWide || best >= h.division+h.division/8 && best != h.refused {
		return best
	}
	return h.division
}

// NeedsDividing reports whether Divide would change anything.
func (h *Heap) NeedsDividing(wanted, large uint64) bool {
	return h.divisionFor(wanted, large) != h.division
}

// Divide gives eden the addresses for the wanted size, as far as the old space can spare them once it has got a large
// object. The young generation is empty, and EmptyEden must follow.
func (h *Heap) Divide(wanted, large uint64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	d := h.divisionFor(wanted, large)
	if d == h.division {
		return
	}
	if d > h.division && !h.vacateOld(h.oldEnd(d)) {
		h.refused = d
		return
	}
	start, end := min(h.Old.End, h.oldEnd(d)), h.youngEnd
	if !addrspace.Between(start, end).Uncommit() {
		addrspace.Zero(h.Eden.Start, max(h.edenDirty, h.Eden.Top))
		for _, survivor := range h.Survivors {
			addrspace.Zero(survivor.Start, survivor.area.End())
		}
	}
	addrspace.Zero(h.Mem.Card(start), h.Mem.Card(end))
	h.placeYoung(d)
	h.adviseHugePages()
}

// oldEnd returns where a division ends the old space. A wide one ends it with a unit of its area.
func (h *Heap) oldEnd(d division) layout.Addr {
	end := h.youngEnd - d.young()
	if d.isWide() {
		end &^= oldUnit - 1
	}
	return end
}

// vacateOld gives up the old space's memory from end on, which holds no object, and commits the cards for a young
// generation there. It reports false if the system refuses either.
func (h *Heap) vacateOld(end layout.Addr) bool {
	cards, cardsEnd := h.tables[0], h.Mem.Card(h.Old.End)
	missing := cardsEnd - min(cards.End(), cardsEnd)
	if !(addrspace.ForProgram + addrspace.Headroom(missing)).IsLeft() {
		return false
	}
	if !cards.Grow(cardsEnd, addrspace.ForVM) {
		panic(exhausted("the heap"))
	}
	h.oldDirty = release(end, h.oldDirty)
	h.Old.area.Shrink(end)
	return h.Old.area.End() <= end
}

// placeYoung lays out an empty young generation, of which nothing is committed.
func (h *Heap) placeYoung(d division) {
	h.division = d
	h.Old.End = h.oldEnd(d)
	h.Survivors[0] = newSpace(h.Old.End, d.survivor()+hugePage-edenHead, tableUnit)
	h.Eden = newSpace(h.Survivors[0].End, layout.Addr(d)+edenHead, hugePage)
	h.Survivors[1] = newSpace(h.Eden.End, d.survivor(), tableUnit)
	h.EdenLimit, h.edenDirty = h.Eden.Start, h.Eden.Start
}
