package codegen

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// findSharing looks for signs that other threads write what this code writes, where moving cache lines between
// processors costs more than all else. Locks and atomics make the write barrier test a card before it marks it,
// and an object that is nearly always locked some blocks after it is loaded gets a prefetch.
func (g *Generator) findSharing() {
	const rare, mostly = 0.01, 0.75
	g.asm.SharesCards, g.soonLocked = false, g.soonLocked[:0]
	for _, b := range g.f.Blocks {
		if b.Freq < rare {
			continue
		}
		for _, v := range b.Values {
			switch v.Op {
			case ssa.OpLock:
				g.asm.SharesCards = true
				if object := v.Args[0]; object.Block != b && b.Freq >= mostly*object.Block.Freq {
					g.soonLocked = append(g.soonLocked, object)
				}
			case ssa.OpCompareAndSet, ssa.OpCompareAndExchange, ssa.OpGetAndAdd, ssa.OpGetAndSet:
				g.asm.SharesCards = true
			case ssa.OpStore, ssa.OpStoreRaw:
				g.asm.SharesCards = g.asm.SharesCards || v.Order != ssa.Plain
			}
		}
	}
}

// prefetchIfLocked prefetches for writing an object that has just been loaded, and that is read and then locked.
// Otherwise its cache line would come twice: to be read, and to be written.
func (g *Generator) prefetchIfLocked(object *ssa.Value) {
	if slices.Contains(g.soonLocked, object) {
		g.addEffect(instr{kind: prefetch}, g.field(object, 0))
	}
}
