package bytecode

import (
	"bytes"
	"slices"
)

// The analysis of lock pairing is a forward dataflow over value numbers. Every local, operand and held lock
// has a number, and places with equal numbers surely hold the same object. A monitorenter adds its operand's
// number to the held locks, and a monitorexit must find its operand's number among them:
//
//	                 locals  stack  held
//	aload_0          1 2     1
//	dup; astore_1    1 1     1
//	monitorenter     1 1            1
//	aload_1          1 1     1      1
//	monitorexit      1 1
//
// Where paths meet, two places stay equal only if they are so on both. Equalities are only ever lost,
// so the analysis ends.

// Pairing is how well a method's monitorenter and monitorexit instructions match.
type Pairing uint8

const (
	// Unpaired locks may break the rules of structured locking (JVMS 2.11.10). Only the interpreter runs
	// such a method, and it counts the locks of each frame.
	Unpaired Pairing = iota
	// Paired says that every path exits just the monitors that it has entered, in any order. Tier 1 needs that.
	Paired
	// Nested locks are also used as a synchronized statement uses them: the newest is exited first, and one
	// local, the lock's holder, keeps the object from entry to exit. Tier 2 needs that.
	Nested
)

// Locks is the result of the analysis.
type Locks struct {
	Pairing Pairing
	entries []*lockState // by position in Graph.Order; nil for a block that no path reaches
}

// HoldersAt returns the holders of the locks that are held at the start of b, oldest first. It has
// a meaning only for Nested locks. The caller must not change the result.
func (l *Locks) HoldersAt(b *Block) []int {
	if entry := l.entries[b.Order]; entry != nil {
		return entry.holders
	}
	return nil
}

// LocksPair reports whether the locks of a verified method are at least Paired. It is quick for a method with none.
func LocksPair(m Method) bool {
	if !mayLock(m.Code.Bytes) {
		return true
	}
	g, err := NewGraph(m.Code)
	if err != nil {
		return false
	}
	return !g.HasMonitors || AnalyzeLocks(g, m.Pool).Pairing >= Paired
}

// AnalyzeLocks analyses a verified method.
func AnalyzeLocks(g *Graph, pool Pool) *Locks {
	const mostMergedPlaces = 1 << 24
	a := lockAnalysis{
		Locks:   Locks{Pairing: Nested, entries: make([]*lockState, len(g.Order))},
		graph:   g,
		pool:    pool,
		pending: NewBits(len(g.Order)),
		budget:  mostMergedPlaces,
	}
	entry := lockState{locals: make([]int, g.Code.MaxLocals)}
	for i := range entry.locals {
		entry.locals[i] = a.newNumber()
	}
	a.flow(&entry, g.Order[0])
	iterate(a.pending, func(position int) error {
		if a.Pairing != Unpaired {
			a.visit(g.Order[position])
		}
		return nil
	})
	return &a.Locks
}

// lockState holds the value numbers of a frame at one instruction.
type lockState struct {
	locals, stack []int
	held          []int // oldest first
	holders       []int // for each of held, the index of the local that it was taken from
}

func (s *lockState) clone() *lockState {
	return &lockState{slices.Clone(s.locals), slices.Clone(s.stack), slices.Clone(s.held), slices.Clone(s.holders)}
}

type lockAnalysis struct {
	Locks      // its Pairing only ever goes down
	graph      *Graph
	pool       Pool
	pending    Bits // the blocks to visit, by position in Graph.Order
	lastNumber int
	budget     int // how many more places may be merged before the method counts as Unpaired
}

func (a *lockAnalysis) newNumber() int {
	a.lastNumber++
	return a.lastNumber
}

// require lowers the result below a level unless its condition holds.
func (a *lockAnalysis) require(level Pairing, holds bool) {
	if !holds {
		a.Pairing = min(a.Pairing, level-1)
	}
}

func (a *lockAnalysis) visit(b *Block) {
	s := a.entries[b.Order].clone()
	var previous, beforePrevious Instruction
	// The handlers see only the locals and the locks, so they need to hear again only when those change.
	handlersKnow := false
	for in := range a.graph.Instructions(b) {
		if in.Op.MayThrowIfLocksPair() && !handlersKnow {
			a.throw(s, b)
			handlersKnow = true
		}
		popped, push := in.StackEffect(a.pool)
		a.require(Paired, popped <= len(s.stack))
		if a.Pairing == Unpaired {
			return
		}
		switch {
		case in.Op == Monitorenter:
			a.enter(s, previous, beforePrevious)
			handlersKnow = false
		case in.Op == Monitorexit:
			a.exit(s, previous)
			handlersKnow = false
		case in.Op.WritesLocal():
			a.store(s, in)
			handlersKnow = false
		case in.Op.IsReturn():
			a.require(Paired, len(s.held) == 0)
		}
		a.updateStack(s, in, popped, push)
		beforePrevious, previous = previous, in
	}
	for _, to := range b.Succs {
		a.flow(s, to)
	}
}

// throw follows an exception from b. It must not leave the method while a lock is held.
func (a *lockAnalysis) throw(s *lockState, b *Block) {
	for _, c := range b.Catches {
		caught := *s
		caught.stack = []int{a.newNumber()}
		a.flow(&caught, c.Block)
		if c.CatchType == 0 {
			return
		}
	}
	a.require(Paired, len(s.held) == 0)
}

// enter applies a monitorenter. Its object has a holder if it comes from "aload n" or "dup; astore n".
func (a *lockAnalysis) enter(s *lockState, previous, beforePrevious Instruction) {
	a.require(Nested, previous.Op == Aload || previous.Op == Astore && beforePrevious.Op == Dup)
	s.held = append(s.held, s.stack[len(s.stack)-1])
	s.holders = append(s.holders, previous.Operand)
}

// exit applies a monitorexit. Of an object that is locked several times, it releases the newest entry.
func (a *lockAnalysis) exit(s *lockState, previous Instruction) {
	object := s.stack[len(s.stack)-1]
	newest := len(s.held) - 1
	i := newest
	for i >= 0 && s.held[i] != object {
		i--
	}
	if i < 0 {
		a.Pairing = Unpaired
		return
	}
	a.require(Nested, i == newest && previous.Op == Aload && previous.Operand == s.holders[i])
	s.held = slices.Delete(s.held, i, i+1)
	s.holders = slices.Delete(s.holders, i, i+1)
}

func (a *lockAnalysis) store(s *lockState, in Instruction) {
	for i := range in.Op.LocalSlots() {
		local := in.Operand + i
		a.require(Nested, !slices.Contains(s.holders, local))
		if in.Op == Astore {
			s.locals[local] = s.stack[len(s.stack)-1]
		} else {
			s.locals[local] = a.newNumber()
		}
	}
}

func (a *lockAnalysis) updateStack(s *lockState, in Instruction, popped int, push string) {
	switch {
	case in.Op == Checkcast: // leaves the same object
	case in.Op == Aload:
		s.stack = append(s.stack, s.locals[in.Operand])
	case in.Op.Shuffles():
		s.stack = Shuffle(in.Op, s.stack)
	default:
		s.stack = s.stack[:len(s.stack)-popped]
		for range Slots(push) {
			s.stack = append(s.stack, a.newNumber())
		}
	}
}

// flow follows an edge, and has its target visited if that brings news.
func (a *lockAnalysis) flow(from *lockState, to *Block) {
	entry := a.entries[to.Order]
	a.budget -= 1 + len(from.locals) + len(from.stack)
	switch {
	case a.budget < 0:
		a.Pairing = Unpaired
	case entry == nil:
		a.entries[to.Order] = from.clone()
		a.pending.Add(to.Order)
	case len(entry.held) != len(from.held) || len(entry.stack) != len(from.stack):
		a.Pairing = Unpaired
	default:
		a.require(Nested, slices.Equal(entry.holders, from.holders))
		if a.merge(entry, from) {
			a.pending.Add(to.Order)
		}
	}
}

// merge keeps in entry only the equalities that also hold in from, and reports whether any was lost.
// Of the places that share a number, those that agree with the first in from keep it. Each other group gets a new one.
func (a *lockAnalysis) merge(entry, from *lockState) (changed bool) {
	type pair struct{ old, incoming int }
	firstIncoming := map[int]int{}
	renumbered := map[pair]int{}
	mergePlaces := func(places, incoming []int) {
		for i, old := range places {
			first, seen := firstIncoming[old]
			if !seen {
				firstIncoming[old] = incoming[i]
			} else if first != incoming[i] {
				group := pair{old, incoming[i]}
				if renumbered[group] == 0 {
					renumbered[group] = a.newNumber()
				}
				places[i] = renumbered[group]
				changed = true
			}
		}
	}
	mergePlaces(entry.locals, from.locals)
	mergePlaces(entry.stack, from.stack)
	mergePlaces(entry.held, from.held)
	return changed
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
