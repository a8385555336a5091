package gc

import (
	"time"

	"github.com/moka/moka/internal/flags"
	"github.com/moka/moka/internal/heap"
	"github.com/moka/moka/internal/layout"
)

const (
	firstEden = 4 << 20
	roomyEden = 32 << 20
	firstOld  = 16 << 20
	maxTenure = 6
	// Eden doubles while young collections take more than growShare of the time, and halves below shrinkShare.
	growShare   = 0.03
	shrinkShare = 0.002
	// It first waits for them to have cost this much for each megabyte, so that a short program stays small.
	pricePerMegabyte = 3 * time.Millisecond
)

// sizes decides how large the generations are: eden by the time spent on it, the old space by what is live.
type sizes struct {
	eden     uint64
	fixed    bool // the user chose eden's size
	leastOld uint64
	tenure   uint32
	share    float64       // of recent time that went to young collections
	spent    time.Duration // on young collections since eden last grew
	lastEnd  time.Time
}

func (s *sizes) init(h *heap.Heap, options *flags.Options) {
	*s = sizes{eden: firstEden, leastOld: max(firstOld, options.InitialHeap*2/3), tenure: maxTenure, lastEnd: time.Now()}
	if options.NewSize != 0 {
		s.eden, s.fixed = options.NewSize*2/3, true
	}
	limit, eden, _ := s.afterFull(h, h.Old.Used(), 0)
	h.ShrinkOld(h.Old.Top, h.Old.Start+layout.Addr(limit))
	h.EmptyEden(eden)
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
func (s *sizes) age(h *heap.Heap, mostSurvive bool) {
	switch {
	case mostSurvive:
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
func (s *sizes) afterYoung(h *heap.Heap, start time.Time, filled, survived uint64) uint64 {
	now := time.Now()
	s.share = (s.share + float64(now.Sub(start))/float64(now.Sub(s.lastEnd)+1)) / 2
	s.lastEnd, s.spent = now, s.spent+now.Sub(start)
	mostSurvive := survived > filled/3*2
	s.age(h, mostSurvive)
	switch {
	case s.fixed:
	case s.share > growShare && s.spent < time.Duration((s.eden-firstEden)>>20)*pricePerMegabyte:
	// A larger eden saves little once it dwarfs what survives, and it is not worth much more memory than the
	// old space has. While most objects live on, it would only make each pause longer.
	case s.share > growShare && s.eden < 16*survived+h.Old.Used() && 2*s.eden <= max(roomyEden, uint64(h.OldLimit-h.Old.Start)/2) &&
		(!mostSurvive || 2*s.eden <= roomyEden):
		s.eden, s.spent = 2*s.eden, 0
		s.share /= 2
	case s.share < shrinkShare && s.eden > firstEden:
		s.eden /= 2
		s.share *= 2
	}
	return s.fitEden(h, h.Old.Used())
}

// afterFull returns the sizes of the old space and of eden, and whether a large object of need bytes fits.
func (s *sizes) afterFull(h *heap.Heap, live, need uint64) (old, eden uint64, fits bool) {
	most := h.Max - leastEden(h)
	if fits = live+need <= most; !fits {
		need = 0
	}
	old = min(max(2*live+need, s.leastOld), most)
	return old, s.fitEden(h, live+need), fits
}
