package vector

import (
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// scope is where the code of one loop goes: a chain of blocks, each of which may branch to the side exit.
type scope struct {
	*simd.Builder
	// failed is the lanes that have failed a check for which no branch has been emitted yet.
	failed simd.Mask
}

// scopes holds the blocks of one vector loop.
type scopes struct {
	entry    *scope // runs once, before the loop
	sideExit *ssa.Block
	// blocks are those within the loop. The Freq of each is how often it runs in one trip.
	blocks []*ssa.Block
	opened map[*ssa.Loop]*scope // by the scalar loop that each stands for
}

func newScopes(unit simd.Unit, entry *ssa.Block) *scopes {
	return &scopes{
		entry:    &scope{Builder: simd.NewBuilder(unit, entry)},
		sideExit: entry.Func.NewBlock(),
		opened:   map[*ssa.Loop]*scope{},
	}
}

func (s *scopes) newBlock(freq float32) *ssa.Block {
	b := s.sideExit.Func.NewBlock()
	b.Freq = freq
	s.blocks = append(s.blocks, b)
	return b
}

// open starts the scope of l, in a new block for its header.
func (s *scopes) open(l *ssa.Loop, freq float32) *scope {
	s.opened[l] = &scope{Builder: s.entry.At(s.newBlock(freq))}
	return s.opened[l]
}

// close ends the scope of an inner loop. What is asked of it later is computed after it, from its last values.
func (s *scopes) close(l *ssa.Loop) { delete(s.opened, l) }

// of returns the scope for what changes in l, which is nil for an invariant.
func (s *scopes) of(l *ssa.Loop) *scope {
	for ; l != nil; l = l.Parent {
		if in := s.opened[l]; in != nil {
			return in
		}
	}
	return s.entry
}

// exitUnless takes the side exit from a scope unless the scalar cond holds.
func (s *scopes) exitUnless(in *scope, cond *ssa.Value) {
	const likely = 0.999
	if cond.IsConst(1) {
		return
	}
	next := s.newBlock(in.Block.Freq)
	in.Block.If(cond, next, s.sideExit, likely)
	in.Block = next
}
