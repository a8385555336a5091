package gc

import (
	"time"

	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
)

const (
	firstEden        = heap.FirstEden
	roomyEden        = 32 << 20
	firstOld         = 16 << 20
	maxTenure        = 6
	hastyCollections = 8
	// Eden doubles while what a larger one would spare takes more than growShare of the time, and halves below shrinkShare.
	growShare   = 0.03
	shrinkShare = 0.002
	// It first waits for that to have cost this much for each megabyte, so that a short program stays small.
	pricePerMegabyte = 3 * time.Millisecond
	stopCost         = 300 * time.Microsecond

	// Sliding takes as long for each object as for objectEffort of its bytes. Up to quickSlide, about 20 ms, it beats a cycle.
	objectEffort = 96
	quickSlide   = 128 << 20
)

// sizes decides how large the generations are: eden by the time spent on it, the old space by what is live.
type sizes struct {
	eden     uint64
	fixed    bool // the user chose eden's size
	leastOld uint64
	tenure   uint32
	hasty    int           // the young collections that are yet to promote at once
	share    float64       // of recent time that a larger eden would have spared
	spent    time.Duration // the same, since eden last grew
	lastEnd  time.Time
	last     survival
	vain     float64 // the share of eden's survivors that have lately died before the next collection

	youngs    int     // collections since the last marking
	turnover  float64 // the share of the old space that died for each of those before it
	live      uint64  // at the last marking
	peak      uint64  // what the old space held before it
	goal      uint64  // the bytes at which the old space should next have been collected
	slides    bool    // that is to be a full collection, and not a cycle
	trigger   uint64  // the bytes at which the cycle starts
	runway    uint64  // how much the old space grew during the last cycle
	discarded uint64  // the bytes of holes that the last sweep gave to the system
}

func (s *sizes) init(h *heap.Heap, options *flags.Options) {
	*s = sizes{eden: firstEden, leastOld: max(firstOld, options.InitialHeap*2/3), tenure: maxTenure, vain: 0.5, lastEnd: time.Now()}
	if options.NewSize != 0 {
		s.eden, s.fixed = options.NewSize*2/3, true
	}
	h.OldReach = h.Max - leastEden(h)
	s.afterMarking(h, census{bytes: h.Occupied}, 0)
	h.OldLimit = s.oldLimit(h, false, 0)
	h.EmptyEden(s.fitEden(h, h.Occupied), 0)
}

// rest starts eden afresh.
func (s *sizes) rest() {
	if !s.fixed {
		s.eden, s.spent = firstEden, 0
	}
}

// survivor is the most that a survivor space may take.
func (s *sizes) survivor() uint64 { return s.eden / 4 }

// age promotes sooner while the survivor space is crowded, and at once while most objects live on.
// If much survives and nearly all of that survives again, it promotes at once for a while, and then looks again.
func (s *sizes) age(h *heap.Heap) {
	last := s.last
	s.hasty = max(s.hasty-1, 0)
	if last.aged > s.eden/32 && last.agedKept > last.aged/8*7 && last.freshKept > s.eden/32 {
		s.hasty = hastyCollections
	}
	switch {
	case last.isMost() || s.hasty > 0:
		s.tenure = 0
	case h.Survivors[0].Used() > s.survivor()/2:
		s.tenure = 1
	default:
		s.tenure = min(s.tenure+1, maxTenure)
	}
}

// leastEden is the smallest eden worth running with. The live set may have the rest of the heap.
func leastEden(h *heap.Heap) uint64 { return min(max(h.Max/64, heap.LeastEden), firstEden) }

// fitEden returns as much of the wanted eden as the heap's limit leaves beside old bytes.
func (s *sizes) fitEden(h *heap.Heap, old uint64) uint64 {
	if old > h.Max+min(h.Max/8, 64<<20) {
		return 0 // the program has gone on allocating through one OutOfMemoryError after another
	}
	s.eden = min(s.eden, uint64(h.Eden.End-h.Eden.Start))
	return max(min(s.eden, (h.Max-min(old, h.Max))*4/5), leastEden(h))
}

// afterYoung returns eden's next size.
func (s *sizes) afterYoung(h *heap.Heap, start time.Time, last survival) uint64 {
	now := time.Now()
	pause := now.Sub(start)
	if sample := min(last.aged, s.last.freshKept); sample > 0 {
		s.vain = (s.vain + min(float64(last.aged-last.agedKept)/float64(sample), 1)) / 2
	} else if last.isMost() {
		s.vain /= 2
	}
	// A larger eden would spare the cost of stopping, and the copying of what was about to die.
	avoidable := min(pause, stopCost) + time.Duration(float64(max(pause-stopCost, 0))*max(s.vain, s.turnover/2))
	if s.eden < roomyEden {
		avoidable = max(avoidable, pause/4) // and much of the work on cards
	}
	period := float64(now.Sub(s.lastEnd) + 1)
	s.share = (s.share + float64(avoidable)/period) / 2
	s.lastEnd, s.spent, s.last = now, s.spent+avoidable, last
	s.youngs++
	s.age(h)
	switch {
	case s.fixed:
	case s.deservesMore(h):
		s.eden, s.spent = 2*s.eden, 0
		s.share /= 2
	case s.share < shrinkShare && s.eden > firstEden && (s.eden > roomyEden || float64(pause)/period < growShare):
		s.eden /= 2
		s.share *= 2
	}
	return s.fitEden(h, h.Old.Used())
}

// deservesMore reports whether eden should double. That saves little once it dwarfs what survives, and
// while most objects live on it would only make each pause longer.
func (s *sizes) deservesMore(h *heap.Heap) bool {
	price := time.Duration((s.eden-min(s.eden, firstEden))>>20) * pricePerMegabyte
	if s.share <= growShare || s.spent < price || s.eden >= 16*s.last.kept()+h.Occupied {
		return false
	}
	return 2*s.eden <= roomyEden || !s.last.isMost() && 2*s.eden <= max(4*roomyEden, s.goal/4)
}

// afterMarking plans the next collection of the old space, which is about to get a large object of need bytes.
// A slide lets it double. A cycle costs the program less, so it comes sooner.
func (s *sizes) afterMarking(h *heap.Heap, live census, need uint64) {
	dead := h.Occupied - live.bytes
	s.turnover = min(float64(dead)/float64(live.bytes+1)/float64(max(s.youngs, 1)), 1)
	s.live, s.peak, s.discarded, s.youngs = live.bytes, h.Occupied, 0, 0
	least, growth := s.live+need, s.live
	if dead > s.live/2 && s.eden >= roomyEden {
		growth = max(growth, s.eden) // or what lives for a few young collections would soon cause the next
	}
	s.goal = min(max(least+growth, s.leastOld), h.OldReach)
	// Near the heap's limit a cycle could not end in time, and eden would have no room beside the holes.
	cycleGoal := min(max(least+s.live*3/5, s.leastOld), h.OldReach-min(s.eden*5/4, h.OldReach/4))
	s.slides = objectEffort*live.objects+s.goal <= quickSlide || cycleGoal < least+s.live/4
	if s.slides {
		return
	}
	room := cycleGoal - least
	s.goal, s.trigger = cycleGoal, cycleGoal-min(max(s.runway*3/2, room/4), room*2/3)
}

// usesCycles reports whether the old space is next to be marked while the program runs. It is not if it is too fragmented.
func (s *sizes) usesCycles(h *heap.Heap) bool {
	return !s.slides && h.Old.Used() <= max(s.goal, s.peak)+s.live*3/4+s.discarded
}

// isBehind reports whether a cycle that has marked so many bytes, while the old space grew from before to now,
// is set to miss the goal, which lies above both. The background has the first third of the way to itself.
func (s *sizes) isBehind(before, now, marked uint64) bool {
	due := (float64(now-before)/float64(s.goal-before) - 1.0/3) * 1.5
	return float64(marked) < due*float64(min(before, s.live+s.live/8))
}

// oldLimit returns the bytes of the old space at which the collector must run again.
// If there are more already, or would be with a large object, it is time for a full collection.
func (s *sizes) oldLimit(h *heap.Heap, marking bool, large uint64) uint64 {
	step := max(s.goal-min(s.live, s.goal), firstOld) / 16
	switch {
	case !marking && !s.usesCycles(h):
		return s.goal
	case !marking:
		return max(s.trigger, h.Occupied+large+step)
	}
	return h.Occupied + large + step
}
