package jit

// Maps holds the sites of one piece of code, compactly encoded.
type Maps struct{}

// Add encodes s, which the caller may then reuse. Sites may come in any order.
func (m *Maps) Add(s *Site) {}
