package emit

import "slices"

// pool collects the constants and the jump tables that follow the code.
type pool struct {
	constants []poolConstant
	tables    []poolTable
	targets   []Label // of all tables
}

type poolConstant struct {
	label Label
	bits  int64
}

type poolTable struct {
	label      Label
	start, end int // in targets
}

func (p *pool) reset() {
	p.constants, p.tables, p.targets = p.constants[:0], p.tables[:0], p.targets[:0]
}

// constant returns the label of 64 bits.
func (p *pool) constant(c Control, bits int64) Label {
	// Repeats are usually close together, and a bounded search keeps huge methods linear.
	const window = 32
	for _, known := range p.constants[max(0, len(p.constants)-window):] {
		if known.bits == bits {
			return known.label
		}
	}
	l := c.NewLabel()
	p.constants = append(p.constants, poolConstant{l, bits})
	return l
}

// words returns the label of several constants in a row.
func (p *pool) words(c Control, words []int64) Label {
	for _, bits := range words {
		p.constants = append(p.constants, poolConstant{c.NewLabel(), bits})
	}
	return p.constants[len(p.constants)-len(words)].label
}

// table returns the label of the 32-bit distances from that label to the targets.
func (p *pool) table(c Control, targets []Label) Label {
	if n := len(p.tables); n > 0 && slices.Equal(p.targets[p.tables[n-1].start:], targets) {
		return p.tables[n-1].label
	}
	l := c.NewLabel()
	start := len(p.targets)
	p.targets = append(p.targets, targets...)
	p.tables = append(p.tables, poolTable{label: l, start: start, end: len(p.targets)})
	return l
}

// assembler is what the encoders have in common.
type assembler[L ~int32] interface {
	Len() int
	Align(n int)
	Bind(L)
	Data64(uint64)
	Distance(l L, origin int)
	Finish() ([]byte, error)
}

// finish returns the code, followed by the pool.
func finish[L ~int32](a assembler[L], p *pool) ([]byte, error) {
	if len(p.constants)+len(p.tables) > 0 {
		a.Align(8)
	}
	for _, c := range p.constants {
		a.Bind(L(c.label))
		a.Data64(uint64(c.bits))
	}
	for _, t := range p.tables {
		a.Bind(L(t.label))
		origin := a.Len()
		for _, l := range p.targets[t.start:t.end] {
			a.Distance(L(l), origin)
		}
	}
	return a.Finish()
}
