package emit

import "slices"

// A parallel move reads all its sources before it writes any destination. It is made in order: a move goes
// once no other still reads its destination. What is then left are cycles, which a scratch register breaks:
//
//	r1, r2, r3 = r2, r1, r1    r3 = r1; scratch = r2; r2 = r1; r1 = scratch

type move struct {
	t        Type
	dst, src Operand
}

// AddMove adds a move to the set that FlushMoves will make. Destinations differ, and memory is
// addressed from the fixed registers, with equal operands for the same place.
func (e *Emitter) AddMove(t Type, dst, src Operand) {
	if dst != src {
		e.moves = append(e.moves, move{t, dst, src})
	}
}

// HasMoves reports whether FlushMoves has anything to do.
func (e *Emitter) HasMoves() bool { return len(e.moves) > 0 }

// DropMoves forgets the added moves.
func (e *Emitter) DropMoves() { e.moves = e.moves[:0] }

// FlushMoves makes the added moves as if all at once.
func (e *Emitter) FlushMoves() {
	pending := e.moves
	for len(pending) > 0 {
		before := len(pending)
		for i := 0; i < len(pending); i++ {
			if m := pending[i]; !isRead(pending, m.dst) {
				e.Move(m.t, m.dst, m.src)
				pending[i] = pending[len(pending)-1]
				pending = pending[:len(pending)-1]
				i--
			}
		}
		if len(pending) == before {
			e.breakCycle(pending)
		}
	}
	e.moves = pending
}

func isRead(moves []move, o Operand) bool {
	for i := range moves {
		if moves[i].src == o {
			return true
		}
	}
	return false
}

// breakCycle moves one source to a scratch register. All of the moves lie on cycles, so that one unwinds whole.
func (e *Emitter) breakCycle(moves []move) {
	first, temp := &moves[0], e.Scratch
	withinMemory := func(m move) bool { return m.src.IsMem() && m.dst.IsMem() }
	if first.t.IsFloat() || slices.ContainsFunc(moves, withinMemory) {
		temp = e.FloatScratch // a move within memory needs the other
	}
	e.Move(first.t, R(temp), first.src)
	first.src = R(temp)
}
