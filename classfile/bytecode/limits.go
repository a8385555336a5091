package bytecode

import "github.com/moka/moka/classfile"

// The limits on what is analysed, without which a small file could take gigabytes, or hours. See docs/limits.md.
const (
	// MaxCells bounds the slots in the frames at the starts of all of a method's blocks.
	MaxCells = 1 << 26
	// maxCaughtCells bounds the slots that flow to handlers.
	maxCaughtCells = 1 << 30
	// leastSlots stands for what an edge to a handler costs besides its slots.
	leastSlots = 256
)

// CoveredBytes sums the lengths of the handlers' ranges.
func CoveredBytes(code *classfile.Code) (n int) {
	for _, h := range code.Handlers {
		n += max(0, h.End-h.Start)
	}
	return n
}

// CheckLimits returns the error that NewGraph gives for code that is too large to analyse, and is quick for any other.
func CheckLimits(code *classfile.Code) error {
	if fitsLimits(code, len(code.Bytes)) {
		return nil
	}
	_, err := NewGraph(code)
	return err
}

func fitsLimits(code *classfile.Code, blocks int) bool {
	slots := code.MaxLocals + code.MaxStack
	return blocks*slots <= MaxCells && CoveredBytes(code)*max(slots, leastSlots) <= maxCaughtCells
}
