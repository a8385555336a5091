package jit

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/layout"
)

// The limits that keep a compilation short. See docs/limits.md.
const (
	// QuickCells and OptimizingCells bound, for each compiler, a method's bytes times its slots.
	QuickCells      = 1 << 25
	OptimizingCells = 1 << 22

	// maxSlots is more locals and operands than the stack's red zone has room for when a frame is deoptimized.
	maxSlots = layout.StackRedZone / 2 / 8
	// maxLoops allows a pass to walk the whole method for each of its loops.
	maxLoops = 1000
)

// CheckLimits returns the Refusal of a method that would cost a compiler too much time or memory.
func CheckLimits(g *bytecode.Graph, maxCells int) error {
	// An instruction costs something whatever the slots, and a handler about a quarter of the code that it covers.
	const leastSlots, coveredShare = 32, 4
	slots, loops := g.Code.MaxLocals+g.Code.MaxStack, 0
	for _, b := range g.Order {
		if b.LoopHeader {
			loops++
		}
	}
	bytes := len(g.Code.Bytes) + bytecode.CoveredBytes(g.Code)/coveredShare
	switch {
	case slots > maxSlots:
		return Refusal("frames too large to deoptimize")
	case bytes*max(slots, leastSlots) > maxCells:
		return Refusal("too much code for so many locals and handlers")
	case loops > maxLoops:
		return Refusal("too many loops")
	}
	return nil
}
