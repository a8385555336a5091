package heap

import "github.com/moka/moka/internal/runtime/layout"

// wideBins has a bin for every size that an array can have.
const wideBins = 4 * (36 - holeShift)

// wideHoles lists holes roughly by address. Between two collections of the old space they are only appended,
// narrowed and emptied, so a search never has to look again at those that an earlier one found too narrow.
type wideHoles struct {
	list []Buffer
	// start holds for each bin an index before which every hole is narrower than the bin's sizes.
	start [wideBins]int
}

// fitting returns the index of a low hole of at least size bytes, or -1.
func (w *wideHoles) fitting(size layout.Addr) int {
	// A hole of the same bin may be too narrow, and there may be many such. Any hole of a higher bin will do.
	const tries = 32
	bin := binOf(max(size, wideHole))
	from := w.firstFrom(bin)
	for i, hole := range w.list[from:min(from+tries, len(w.list))] {
		if hole.Room() >= size {
			return from + i
		}
	}
	if i := w.firstFrom(bin + 1); i < len(w.list) {
		return i
	}
	return -1
}

// firstFrom returns the index of the first hole in that bin or a higher one, or the length of the list.
func (w *wideHoles) firstFrom(bin int) int {
	i := w.start[bin]
	for i < len(w.list) && binOf(max(w.list[i].Room(), minHole)) < bin {
		i++
	}
	w.start[bin] = i
	return i
}
