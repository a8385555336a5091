package gc

import (
	"cmp"
	"time"

	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
)

// The sizing policy has two halves.
//
// Eden follows the time that young collections take. Only part of a pause would be spared by a larger eden: the cost
// of stopping, and the copying of objects that were about to die. Eden doubles while that avoidable time is more than
// growShare of all time, and halves while it is less than shrinkShare. The bounds on its growth are for two processors,
// and rise with the number of those that allocate: they fill eden sooner, and a pause stops them all.
//
// The old space follows what is live. After each marking it gets a goal, the size at which it should next have been
// collected. If a mark-compact would then be quick, the goal is twice what is live. Otherwise it is 1.6 times, and a
// cycle starts at a trigger that lies enough below the goal for the marking to end in time. For example, with 500 MB
// live and 100 MB promoted during the last cycle, the goal is 800 MB and the trigger 650 MB.

const (
	firstEden = heap.FirstEden
	// Up to moderateEden, eden grows readily. Beyond it, only while most objects die young.
	moderateEden = 32 << 20
	amplestEden  = 512 << 20
	firstOld     = 16 << 20

	maxTenuringThreshold = 6
	// eagerCollections is how many young collections promote at once, when ageing has proved useless.
	eagerCollections = 8

	growShare   = 0.03
	shrinkShare = 0.002
	// Eden grows only after this much avoidable time for each megabyte that it has, so a short program stays small.
	pricePerMegabyte = 3 * time.Millisecond
	stopCost         = 300 * time.Microsecond

	// A mark-compact takes as long for each object as for objectCost bytes. Up to quickCompaction bytes, which take
	// about 20 ms, it beats a cycle.
	objectCost      = 96
	quickCompaction = 128 << 20
)

// sizes is the state of the sizing policy.
type sizes struct {
	eden              uint64
	fixed             uint64 // eden's size, if the user chose it
	processors        int
	minOld            uint64
	tenuringThreshold uint32        // the age at which an object is promoted
	eager             int           // the young collections that are yet to promote at once
	avoidableShare    float64       // of recent time, which a larger eden would have spared
	avoidableTotal    time.Duration // since eden last grew
	lastEnd           time.Time     // of the last young collection
	last              survival
	shortLived        float64 // the share of eden's survivors that have lately died before the next collection

	youngCount  int     // young collections since the last marking
	turnover    float64 // the share of the old space that died for each of those before it
	live        uint64  // at the last marking
	peak        uint64  // what the old space held before it
	goal        uint64  // the bytes at which the old space should next have been collected
	isQuick     bool    // a mark-compact would then be quick
	compacts    bool    // it is to be a full collection, and not a cycle
	trigger     uint64  // the bytes at which the cycle starts
	cycleGrowth uint64  // how much the old space grew during the last cycle
	discarded   uint64  // the bytes of holes that the last sweep gave to the system
}

func (s *sizes) init(h *heap.Heap, options *flags.Options) {
	*s = sizes{
		eden:              firstEden,
		processors:        options.Parallelism(),
		minOld:            max(firstOld, options.InitialHeap*2/3),
		tenuringThreshold: maxTenuringThreshold,
		shortLived:        0.5,
		lastEnd:           time.Now(),
	}
	if options.NewSize != 0 {
		s.fixed = max(options.NewSize*2/3, 1)
		s.eden = s.fixed
	}
	h.OldReach = h.Max - minEden(h)
	s.afterMarking(h, liveStats{bytes: h.Occupied}, 0)
	h.OldLimit = s.oldLimit(h, false, 0)
	h.Divide(s.wantedEden(), 0)
	h.EmptyEden(s.cappedEden(h, h.Occupied), 0)
}

// wantedEden returns the size that eden would have if there were room.
func (s *sizes) wantedEden() uint64 { return cmp.Or(s.fixed, s.eden) }

// resetEden takes eden back to its first size.
func (s *sizes) resetEden() {
	if s.fixed == 0 {
		s.eden = firstEden
		s.avoidableTotal = 0
	}
}

// survivor is the most that a survivor space may take.
func (s *sizes) survivor() uint64 { return s.eden / 4 }

// minEden is the smallest eden worth running with. The live set may have the rest of the heap.
func minEden(h *heap.Heap) uint64 { return min(max(h.Max/64, heap.LeastEden), firstEden) }

// cappedEden returns as much of the wanted eden as the heap's limit leaves beside old bytes and the islands.
func (s *sizes) cappedEden(h *heap.Heap, old uint64) uint64 {
	old += h.IslandBytes()
	overdraftLimit := min(h.Max/8, 64<<20)
	if old > h.Max+overdraftLimit {
		return 0 // the program has gone on allocating through one OutOfMemoryError after another
	}
	s.eden = min(s.wantedEden(), uint64(h.Eden.End-h.Eden.Start))
	free := h.Max - min(old, h.Max)
	return max(min(s.eden, free*4/5), minEden(h)) // a fifth is for the survivor space
}

// afterYoung follows the scavenge that began at start, and chooses eden's next size.
func (s *sizes) afterYoung(h *heap.Heap, start time.Time, survived survival) {
	now := time.Now()
	pause := now.Sub(start)
	period := float64(now.Sub(s.lastEnd) + 1)
	s.lastEnd = now
	s.youngCount++
	s.noteSurvival(survived)
	s.adjustTenuring(h)

	avoidable := s.avoidablePart(pause)
	s.avoidableTotal += avoidable
	s.avoidableShare = (s.avoidableShare + float64(avoidable)/period) / 2
	switch {
	case s.fixed != 0:
	case s.shouldGrowEden(h):
		s.eden *= 2
		s.avoidableTotal = 0
		s.avoidableShare /= 2
	case s.shouldShrinkEden(float64(pause) / period):
		s.eden /= 2
		s.avoidableShare *= 2
	}
}

// noteSurvival updates the running average of how many of eden's survivors die soon after.
func (s *sizes) noteSurvival(survived survival) {
	if sample := min(survived.aged, s.last.edenCopied); sample > 0 {
		died := survived.aged - survived.agedCopied
		s.shortLived = (s.shortLived + min(float64(died)/float64(sample), 1)) / 2
	} else if survived.mostSurvived() {
		s.shortLived /= 2
	}
	s.last = survived
}

// adjustTenuring promotes sooner while the survivor space is crowded, and at once while most objects live on.
// If much survives and nearly all of that survives again, it promotes at once for a while, and then looks again.
func (s *sizes) adjustTenuring(h *heap.Heap) {
	last := s.last
	s.eager = max(s.eager-1, 0)
	muchSurvives := last.aged > s.eden/32 && last.edenCopied > s.eden/32
	if muchSurvives && last.agedCopied > last.aged/8*7 {
		s.eager = eagerCollections
	}
	switch {
	case last.mostSurvived() || s.eager > 0:
		s.tenuringThreshold = 0
	case h.Survivors[0].Used() > s.survivor()/2:
		s.tenuringThreshold = 1
	default:
		s.tenuringThreshold = min(s.tenuringThreshold+1, maxTenuringThreshold)
	}
}

// avoidablePart estimates how much of a pause a larger eden would have spared.
func (s *sizes) avoidablePart(pause time.Duration) time.Duration {
	stopping := min(pause, stopCost)
	copying := pause - stopping
	wastedShare := max(s.shortLived, s.turnover/2)
	avoidable := stopping + time.Duration(float64(copying)*wastedShare)
	if s.eden < moderateEden {
		return max(avoidable, pause/4) // it would also spare much of the work on cards
	}
	return avoidable
}

// shouldGrowEden reports whether eden should double. That saves little once it dwarfs what survives, and
// while most objects live on it would only make each pause longer.
func (s *sizes) shouldGrowEden(h *heap.Heap) bool {
	pairs := uint64(max(min(s.processors, h.Allocators())/2, 1))
	megabytesGained := (s.eden - min(s.eden, firstEden)) >> 20
	price := time.Duration(megabytesGained) * pricePerMegabyte / time.Duration(pairs)
	dwarfsSurvivors := s.eden >= 16*s.last.copied()+h.Occupied+(pairs-1)*moderateEden
	if s.avoidableShare <= growShare || s.avoidableTotal < price || dwarfsSurvivors {
		return false
	}
	limit := pairs * moderateEden
	if !s.last.mostSurvived() {
		limit = max(4*limit, s.goal/4)
	}
	return 2*s.eden <= limit && s.eden < pairs*amplestEden
}

// shouldShrinkEden reports whether eden should halve, when the last pause took that share of the time.
func (s *sizes) shouldShrinkEden(pauseShare float64) bool {
	if s.avoidableShare >= shrinkShare || s.eden <= firstEden {
		return false
	}
	return s.eden > moderateEden || pauseShare < growShare
}

// afterMarking plans the next collection of the old space, which is about to get a large object of need bytes.
// A cycle costs the program less than a compaction, so it comes sooner.
func (s *sizes) afterMarking(h *heap.Heap, live liveStats, need uint64) {
	dead := h.Occupied - live.bytes
	s.turnover = min(float64(dead)/float64(live.bytes+1)/float64(max(s.youngCount, 1)), 1)
	s.live = live.bytes
	s.peak = h.Occupied
	s.discarded = 0
	s.youngCount = 0

	needed := s.live + need
	growth := s.live
	if dead > s.live/2 && s.eden >= moderateEden {
		growth = max(growth, s.eden) // or what lives for a few young collections would soon cause the next
	}
	s.goal = min(max(needed+growth, s.minOld), h.OldReach)

	// Near the heap's limit a cycle could not end in time, and eden would have no room beside the holes.
	cycleLimit := h.OldReach - min(min(s.eden, h.UsualEden())*5/4, h.OldReach/4)
	cycleGoal := min(max(needed+s.live*3/5, s.minOld), cycleLimit)
	s.isQuick = objectCost*live.objects+s.goal <= quickCompaction
	isCramped := cycleGoal < needed+s.live/4
	s.compacts = s.isQuick || isCramped
	if s.compacts {
		return
	}
	room := cycleGoal - needed
	headStart := min(max(s.cycleGrowth*3/2, room/4), room*2/3)
	s.goal = cycleGoal
	s.trigger = cycleGoal - headStart
}

// usesCycles reports whether the old space is next to be marked concurrently. It is not if it is too fragmented.
func (s *sizes) usesCycles(h *heap.Heap) bool {
	allowedExtent := max(s.goal, s.peak) + s.live*3/4 + s.discarded
	return !s.compacts && h.Extent() <= allowedExtent
}

// isBehind reports whether a cycle that has marked so many bytes, while the old space grew from before to now,
// is set to miss the goal, which lies above both. The background has the first third of the way to itself.
func (s *sizes) isBehind(before, now, marked uint64) bool {
	progress := float64(now-before) / float64(s.goal-before)
	dueShare := (progress - 1.0/3) * 1.5
	expectedLive := min(before, s.live+s.live/8)
	return float64(marked) < dueShare*float64(expectedLive)
}

// oldLimit returns the bytes of the old space at which the collector must run again.
// If there are more already, or would be with a large object, it is time for a full collection.
func (s *sizes) oldLimit(h *heap.Heap, marking bool, large uint64) uint64 {
	room := s.goal - min(s.live, s.goal)
	nextStep := h.Occupied + large + max(room, firstOld)/16
	switch {
	case marking:
		return nextStep
	case s.usesCycles(h):
		return max(s.trigger, nextStep)
	}
	return s.goal
}
