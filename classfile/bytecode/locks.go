package bytecode

import (
	"bytes"
	"slices"
)

// LocksPair reports whether a verified method provably exits just the monitors that it has entered,
// on every path. Such a method needs no check of its locking at run time.
func LocksPair(m Method) bool {
	if !mayLock(m.Code.Bytes) {
		return true
	}
	g, err := NewGraph(m.Code)
	if err != nil || !g.HasMonitors {
		return err == nil
	}
	p := lockProof{Method: m, entries: make([]*aliases, len(g.Order)), pending: NewBits(len(g.Order)), budget: 1 << 24}
	entry := aliases{locals: make([]int, m.Code.MaxLocals)}
	for i := range entry.locals {
		entry.locals[i] = p.fresh()
	}
	p.flow(&entry, g.Order[0])
	iterate(p.pending, func(position int) error {
		if !p.failed {
			p.visit(g.Order[position])
		}
		return nil
	})
	return !p.failed
}

// aliases numbers what a frame holds. Places with equal numbers surely hold the same value.
type aliases struct{ locals, stack, held []int }

func (a *aliases) clone() *aliases {
	return &aliases{slices.Clone(a.locals), slices.Clone(a.stack), slices.Clone(a.held)}
}

type lockProof struct {
	Method
	entries []*aliases // by position in Graph.Order
	pending Bits
	last    int // the newest number
	budget  int // of places to merge
	failed  bool
}

func (p *lockProof) fresh() int {
	p.last++
	return p.last
}

func (p *lockProof) visit(b *Block) {
	a := p.entries[b.Order].clone()
	for bci := b.Start; bci < b.End && !p.failed; {
		in := Decode(p.Code.Bytes, bci)
		if in.Op.MayThrow() && in.Op != Monitorexit && !in.Op.IsReturn() { // those two cannot throw if the locks pair
			p.throw(a, b)
		}
		p.step(a, in)
		bci = in.Next
	}
	for _, to := range b.Succs {
		p.flow(a, to)
	}
}

func (p *lockProof) throw(a *aliases, b *Block) {
	for _, c := range b.Catches {
		p.flow(&aliases{a.locals, []int{p.fresh()}, a.held}, c.Block)
		if c.CatchType == 0 {
			return
		}
	}
	p.failed = p.failed || len(a.held) > 0
}

func (p *lockProof) step(a *aliases, in Instruction) {
	popped, push := in.StackEffect(p.Pool)
	rest := len(a.stack) - popped
	switch {
	case rest < 0 || in.Op.IsReturn() && len(a.held) > 0:
		p.failed = true
		return
	case in.Op.Shuffles():
		a.stack = Shuffle(in.Op, a.stack)
		return
	case in.Op == Checkcast:
		return
	case in.Op == Aload:
		a.stack = append(a.stack, a.locals[in.Operand])
		return
	case in.Op == Astore:
		a.locals[in.Operand] = a.stack[rest]
	case in.Op.WritesLocal():
		for i := range in.Op.LocalSlots() {
			a.locals[in.Operand+i] = p.fresh()
		}
	case in.Op == Monitorenter:
		a.held = append(a.held, a.stack[rest])
	case in.Op == Monitorexit:
		if i := slices.Index(a.held, a.stack[rest]); i >= 0 {
			a.held = slices.Delete(a.held, i, i+1)
		} else {
			p.failed = true
		}
	}
	a.stack = a.stack[:rest]
	for range Slots(push) {
		a.stack = append(a.stack, p.fresh())
	}
}

// flow keeps, at the start of a block, only the equalities that also hold in from.
func (p *lockProof) flow(from *aliases, to *Block) {
	entry := p.entries[to.Order]
	p.budget -= 1 + len(from.locals) + len(from.stack)
	switch {
	case p.budget < 0 || entry != nil && (len(entry.held) != len(from.held) || len(entry.stack) != len(from.stack)):
		p.failed = true
		return
	case entry == nil:
		p.entries[to.Order] = from.clone()
		p.pending.Add(to.Order)
		return
	}
	partner, split := map[int]int{}, map[[2]int]int{}
	for _, places := range [...][2][]int{{entry.locals, from.locals}, {entry.stack, from.stack}, {entry.held, from.held}} {
		for i, old := range places[0] {
			pair := [2]int{old, places[1][i]}
			if first, seen := partner[old]; !seen {
				partner[old] = pair[1]
			} else if first != pair[1] {
				if split[pair] == 0 {
					split[pair] = p.fresh()
				}
				places[0][i] = split[pair]
				p.pending.Add(to.Order)
			}
		}
	}
}

// mayLock reports false for nearly all code without monitors, at far less cost than a graph.
func mayLock(code []byte) bool {
	if bytes.IndexByte(code, byte(Monitorenter)) < 0 && bytes.IndexByte(code, byte(Monitorexit)) < 0 {
		return false
	}
	for bci := 0; bci < len(code); { // in a long method, those bytes are mostly operands
		in, err := DecodeChecked(code, bci)
		if err != nil || in.Op == Monitorenter || in.Op == Monitorexit {
			return true
		}
		bci = in.Next
	}
	return false
}
