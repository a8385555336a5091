package bytecode

// iterate visits the blocks whose positions in Graph.Order are in pending, sweeping forwards,
// until the visits add no more.
func iterate(pending Bits, visit func(position int) error) error {
	for at := pending.Next(0); at >= 0; {
		pending.Remove(at)
		if err := visit(at); err != nil {
			return err
		}
		at = pending.Next(at + 1)
		if at < 0 {
			at = pending.Next(0)
		}
	}
	return nil
}

// Problem is a forward dataflow problem whose state at one point in the code is an S.
type Problem[S any] interface {
	// Copy makes dst equal to src, sharing no storage. dst may be the zero S.
	Copy(dst, src *S)
	// Step changes s from the state before an instruction to the state after it.
	Step(s *S, in Instruction) error
	// Catch changes s to the state in which a handler is entered.
	Catch(s *S, c Catch) error
	// Merge joins from into the entry state of b, and reports whether that changed.
	Merge(entry, from *S, b *Block) (changed bool, err error)
}

// Solution holds the fixed point of a Problem.
type Solution[S any] struct {
	graph   *Graph
	problem Problem[S]
	entries []S // by position in Graph.Order
}

// Solve iterates p to a fixed point, from the state at the method's entry. The state before each
// instruction flows to the handlers that cover it. They see only the locals, which nothing may
// change but a store, an allocation or the call of a constructor.
func Solve[S any](g *Graph, p Problem[S], entry *S) (*Solution[S], error) {
	entries := make([]S, len(g.Order))
	reached, pending := NewBits(len(g.Order)), NewBits(len(g.Order))
	flow := func(s *S, to *Block) (err error) {
		changed := true
		if reached.Has(to.Order) {
			changed, err = p.Merge(&entries[to.Order], s, to)
		} else {
			reached.Add(to.Order)
			p.Copy(&entries[to.Order], s)
		}
		if changed {
			pending.Add(to.Order)
		}
		return err
	}
	if err := flow(entry, g.Order[0]); err != nil {
		return nil, err
	}
	var state, caught S
	err := iterate(pending, func(position int) error {
		b := g.Order[position]
		p.Copy(&state, &entries[position])
		for bci, catches := b.Start, b.Catches; bci < b.End; {
			for _, c := range catches {
				p.Copy(&caught, &state)
				if err := p.Catch(&caught, c); err != nil {
					return err
				}
				if err := flow(&caught, c.Block); err != nil {
					return err
				}
			}
			in := Decode(g.Code.Bytes, bci)
			if err := p.Step(&state, in); err != nil {
				return err
			}
			bci, catches = in.Next, nil
			if in.Op.WritesLocal() || in.Op == New || in.Op == Invokespecial {
				catches = b.Catches
			}
		}
		for _, to := range b.Succs {
			if err := flow(&state, to); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Solution[S]{g, p, entries}, nil
}

// Before sets dst to the state before the instruction at bci, and reports whether that is reachable.
func (s *Solution[S]) Before(bci int, dst *S) bool {
	b := s.graph.BlockAt(bci)
	if b.Order < 0 {
		return false
	}
	s.problem.Copy(dst, &s.entries[b.Order])
	for at := b.Start; at < bci; {
		in := Decode(s.graph.Code.Bytes, at)
		if s.problem.Step(dst, in) != nil {
			return false
		}
		at = in.Next
	}
	return true
}
