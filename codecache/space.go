package codecache

import (
	"cmp"
	"slices"
)

// An extent is a run of granules.
type extent struct{ start, length uint32 }

func (e extent) end() uint32 { return e.start + e.length }

// A space hands out extents, the lowest that fits first, so that live code stays on few pages.
type space struct {
	size, top uint32   // nothing at or above top is in use
	holes     []extent // below top, in order, and never touching each other or top
	used      uint32
	maxUsed   uint32
}

func (s *space) allocate(length uint32) (extent, bool) {
	e := extent{s.top, length}
	switch i := slices.IndexFunc(s.holes, func(h extent) bool { return h.length >= length }); {
	case i >= 0:
		hole := &s.holes[i]
		e.start = hole.start
		*hole = extent{e.end(), hole.length - length}
		if hole.length == 0 {
			s.holes = slices.Delete(s.holes, i, i+1)
		}
	case length <= s.size-s.top:
		s.top += length
	default:
		return extent{}, false
	}
	s.used += length
	s.maxUsed = max(s.maxUsed, s.used)
	return e, true
}

// free takes e back and returns the whole free run that it is now part of, as far as that was ever in use.
func (s *space) free(e extent) extent {
	s.used -= e.length
	// e is merged with the holes from first up to last, of which there are at most two.
	first, _ := slices.BinarySearchFunc(s.holes, e.start, func(h extent, start uint32) int {
		return cmp.Compare(h.start, start)
	})
	last := first
	if last < len(s.holes) && s.holes[last].start == e.end() {
		e.length += s.holes[last].length
		last++
	}
	if first > 0 && s.holes[first-1].end() == e.start {
		first--
		e = extent{s.holes[first].start, s.holes[first].length + e.length}
	}
	if e.end() == s.top {
		s.top = e.start
		s.holes = s.holes[:first]
	} else {
		s.holes = slices.Replace(s.holes, first, last, e)
	}
	return e
}
