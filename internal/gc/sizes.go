package gc

import (
	"time"

	"github.com/moka/moka/internal/flags"
	"github.com/moka/moka/internal/heap"
)

const (
	firstEden        = 4 << 20
	roomyEden        = 32 << 20
	firstOld         = 16 << 20
	maxTenure        = 6
	hastyCollections = 8
	// Eden doubles while young collections take more than growShare of the time, and halves below shrinkShare.
	growShare   = 0.03
	shrinkShare = 0.002
	// It first waits for them to have cost this much for each megabyte, so that a short program stays small.
	pricePerMegabyte = 3 * time.Millisecond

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
	share    float64       // of recent time that went to young collections
	spent    time.Duration // on young collections since eden last grew
	lastEnd  time.Time
	survived uint64 // the last young collection

	live      uint64 // at the last marking
	goal      uint64 // the bytes at which the old space should next have been collected
	slides    bool   // that is to be a full collection, and not a cycle
	trigger   uint64 // the bytes at which the cycle starts
	runway    uint64 // how much the old space grew during the last cycle
	discarded uint64 // the bytes of holes that the last sweep gave to the system
}

func (s *sizes) init(h *heap.Heap, options *flags.Options) {
	*s = sizes{eden: firstEden, leastOld: max(firstOld, options.InitialHeap*2/3), tenure: maxTenure, lastEnd: time.Now()}
	if options.NewSize != 0 {
		s.eden, s.fixed = options.NewSize*2/3, true
	}
	h.OldReach = h.Max - leastEden(h)
	s.afterMarking(h, census{bytes: h.Occupied}, 0)
	h.OldLimit = s.oldLimit(h, false, 0)
	h.EmptyEden(s.fitEden(h, h.Occupied))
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
func (s *sizes) age(h *heap.Heap, last survival, mostSurvive bool) {
	if s.hasty = max(s.hasty-1, 0); last.aged > s.eden/32 && last.agedKept > last.aged/8*7 && last.freshKept > s.eden/32 {
		s.hasty = hastyCollections
	}
	switch {
	case mostSurvive || s.hasty > 0:
		s.tenure = 0
	case h.Survivors[0].Used() > s.survivor()/2:
		s.tenure = 1
	default:
		s.tenure = min(s.tenure+1, maxTenure)
	}
}

// leastEden is the smallest eden worth running with. The live set may have the rest of the heap.
func leastEden(h *heap.Heap) uint64 { return min(max(h.Max/64, 512<<10), firstEden) }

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
	now, survived := time.Now(), last.kept()
	s.share = (s.share + float64(now.Sub(start))/float64(now.Sub(s.lastEnd)+1)) / 2
	s.lastEnd, s.spent, s.survived = now, s.spent+now.Sub(start), survived
	mostSurvive := survived > (last.fresh+last.aged)/3*2
	s.age(h, last, mostSurvive)
	switch {
	case s.fixed:
	case s.share > growShare && s.spent < time.Duration((s.eden-firstEden)>>20)*pricePerMegabyte:
	// A larger eden saves little once it dwarfs what survives, and it is not worth much more memory than the
	// old space has. While most objects live on, it would only make each pause longer.
	case s.share > growShare && s.eden < 16*survived+h.Occupied && 2*s.eden <= max(roomyEden, s.goal/8) &&
		(!mostSurvive || 2*s.eden <= roomyEden):
		s.eden, s.spent = 2*s.eden, 0
		s.share /= 2
	case s.share < shrinkShare && s.eden > firstEden:
		s.eden /= 2
		s.share *= 2
	}
	return s.fitEden(h, h.Old.Used())
}

// afterMarking plans the next collection of the old space, which is about to get a large object of need bytes.
// A slide lets it double. A cycle costs the program less, so it comes sooner.
func (s *sizes) afterMarking(h *heap.Heap, live census, need uint64) {
	s.live, s.discarded = live.bytes, 0
	least := s.live + need
	s.goal = min(max(least+s.live, s.leastOld), h.OldReach)
	// Near the heap's limit a cycle could not end in time, and eden would have no room beside the holes.
	cycleGoal := min(max(least+s.live*3/5, s.leastOld), h.OldReach-min(s.eden*5/4, h.OldReach/4))
	if s.slides = objectEffort*live.objects+s.goal <= quickSlide || cycleGoal < least+s.live/4; s.slides {
		return
	}
	room := cycleGoal - least
	s.goal, s.trigger = cycleGoal, cycleGoal-min(max(s.runway*3/2, room/4), room*2/3)
}

// isFragmented reports whether the holes are too many to be worth keeping.
func (s *sizes) isFragmented(h *heap.Heap) bool { return h.Old.Used() > 2*s.goal+s.discarded }

func (s *sizes) wantsCycle(h *heap.Heap, large uint64) bool {
	return !s.slides && !s.isFragmented(h) && h.Occupied+large > s.trigger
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
	case !marking && (s.slides || s.isFragmented(h)):
		return s.goal
	case !marking:
		return max(s.trigger, h.Occupied+large+step)
	}
	return h.Occupied + large + step
}
