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
// An island that the boundary passes becomes an old object, and holds the old space's top up. So while there are
// islands or gaps, a wide division lasts until the spare addresses are used up too. It may then give way to one that is
// narrower than usual, in order to leave room above the last of them.
//
// The invariants:
//   - The division changes only at a safepoint, while only islands are young. Nobody keeps Old.End across one.
//   - Nothing of the old space is committed past Old.End, and what changes sides is zero and has clean cards.
//   - Under a wide division the program extends the old space only up to wideReach, and a collection that takes it
//     further narrows the division. Past wideReach lies room for the longest string, which Go code may allocate
//     without collecting, and for all that eden could promote.

const (
	usualEden = 512 << 20
	edenGrain = 64 << 20 // a wide eden is a multiple of this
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

// wideReach returns how far the old space's top may rise beside a wide eden.
func (h *Heap) wideReach() uint64 {
	reach := h.Max - uint64(h.division)*10/3
	if h.gaps > 0 || len(h.islands) > 0 {
		reach += h.Spare
	}
	return reach
}

// reach returns how far the program may raise the old space's top before it collects, whatever the gaps are.
func (h *Heap) reach() uint64 {
	if h.division.isWide() {
		return min(h.OldReach+h.Spare, h.wideReach())
	}
	return h.OldReach + h.Spare
}

// UsualEden returns the size that eden can have however full the old space is.
func (h *Heap) UsualEden() uint64 { return uint64(usualDivision(h.Max) + edenHead) }

// FirstYoung returns the reference below which none is young, until the next safepoint.
func (h *Heap) FirstYoung() layout.Ref { return h.Mem.RefAt(h.Old.End) }

// Young returns the range of the young generation's addresses.
func (h *Heap) Young() (start, end layout.Addr) { return h.Old.End, h.youngEnd }

func (h *Heap) youngSpaces() [3]*Space { return [...]*Space{&h.Survivors[0], &h.Eden, &h.Survivors[1]} }

// divisionFor returns the division for the wanted eden, beside an old space that is to get a large object. It keeps
// the present one unless that must be narrowed or can be widened by much, since a change costs eden's pages.
func (h *Heap) divisionFor(wanted, large uint64) division {
	survivors := h.Survivors[0].Used() + h.IslandBytes()
	extent := h.Old.Used() + large + survivors + survivors/4 + edenGrain // the pause may yet promote them
	free := h.Max - min(extent, h.Max)
	best := usualDivision(h.Max)
	if wide := division(min(layout.AlignUp(wanted, edenGrain), free/4&^(edenGrain-1))); wide.isWide() {
		best = wide
	}
	isTooWide := h.division.isWide() && extent > h.wideReach()
	switch {
	case isTooWide:
		for _, d := range [...]division{best, usualEden, usualEden / 2, usualEden / 4, usualEden / 8} {
			if h.leavesRoom(d) {
				return d
			}
		}
	case best >= h.division+h.division/8 && best != h.refused && h.leavesRoom(best):
		return best
	}
	return h.division
}

// leavesRoom reports whether young collections could go on under a division, with the islands that it would make old.
func (h *Heap) leavesRoom(d division) bool {
	end := h.oldEnd(d)
	top := h.islands.endIn(h.Old.Top, end)
	if d.isWide() && top > h.Old.Top {
		return false
	}
	return top+oldSlack+2*layout.Addr(h.IslandBytes()+h.Survivors[0].Used()) <= end
}

// NeedsDividing reports whether Divide would change anything.
func (h *Heap) NeedsDividing(wanted, large uint64) bool {
	return h.divisionFor(wanted, large) != h.division
}

// Divide gives eden the addresses for the wanted size, as far as the old space can spare them once it has got a large
// object. Only islands are young, and EmptyEden must follow.
func (h *Heap) Divide(wanted, large uint64) {
	if d := h.divisionFor(wanted, large); d != h.division && h.changeDivision(d) {
		h.settleIslands()
	}
}

// changeDivision reports false if the system refuses the memory.
func (h *Heap) changeDivision(d division) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.canSettleIslands(h.oldEnd(d)) || d > h.division && !h.vacateOld(h.oldEnd(d)) {
		h.refused = d
		return false
	}
	start, end := min(h.Old.End, h.oldEnd(d)), h.youngEnd
	if !h.uncommitAroundIslands(start, end) {
		for _, s := range h.youngSpaces() {
			for from, to := range h.islands.around(s.Start, s.area.End()) {
				addrspace.Zero(from, to)
			}
		}
	}
	addrspace.Zero(h.Mem.Card(start), h.Mem.Card(end))
	h.placeYoung(d)
	h.adviseHugePages()
	return true
}

// oldEnd returns where a division ends the old space, which is with a unit of its area.
func (h *Heap) oldEnd(d division) layout.Addr { return (h.youngEnd - d.young()) &^ (oldUnit - 1) }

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
	h.edenDirty = h.Eden.Start
	h.setEdenLimit(h.Eden.Start)
}
