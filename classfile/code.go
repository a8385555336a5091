package classfile

import "slices"

// Code is the body of a method.
type Code struct {
	MaxStack, MaxLocals int
	Bytes               []byte
	Handlers            []Handler // in the order in which they are tried
	Attributes          Attributes
	// Lines takes the place of the line tables among the attributes in code that has been rewritten.
	Lines []Line
}

// A Handler catches exceptions that the instructions in [Start, End) throw.
type Handler struct {
	Start, End, Target int
	CatchType          uint16 // a Class constant, or 0 for any exception
}

// A Line says that a source line begins at the bytecode index Start.
type Line struct {
	Start, Number int
}

// A Local names the variable that Slot holds for the instructions in [Start, End).
type Local struct {
	Start, End, Slot int
	Name, Descriptor string
}

// CodeOutline returns a method's frame sizes and bytecode without allocating.
// The bytecode is nil if the method is abstract or native.
func (m *Member) CodeOutline() (maxStack, maxLocals int, bytes []byte) {
	r := m.Attributes().open("Code")
	return r.codeOutline()
}

func (r *reader) codeOutline() (maxStack, maxLocals int, bytes []byte) {
	return int(r.u16()), int(r.u16()), r.bytes(int(r.u32()))
}

// Code decodes a method's body afresh. It returns nil if the method is abstract or native.
func (m *Member) Code() *Code {
	if r := m.Attributes().open("Code"); r.data != nil {
		return r.code(m.pool)
	}
	return nil
}

func (r *reader) code(pool *Pool) *Code {
	c := new(Code)
	c.MaxStack, c.MaxLocals, c.Bytes = r.codeOutline()
	if n := r.count(8); n > 0 {
		c.Handlers = make([]Handler, n)
	}
	for i := range c.Handlers {
		c.Handlers[i] = Handler{Start: int(r.u16()), End: int(r.u16()), Target: int(r.u16()), CatchType: r.u16()}
	}
	c.Attributes = r.attributes(pool)
	return c
}

// eachLine yields the lines in the file's order, which need not be sorted.
func (c *Code) eachLine(yield func(Line) bool) {
	if c.Lines != nil {
		slices.Values(c.Lines)(yield)
		return
	}
	for name, body := range c.Attributes.All() {
		if name != "LineNumberTable" {
			continue
		}
		r := reader{data: body}
		for range r.count(4) {
			if !yield(Line{Start: int(r.u16()), Number: int(r.u16())}) {
				return
			}
		}
	}
}

// LineAt returns the source line of the instruction at bci, or -1 if it is not known.
func (c *Code) LineAt(bci int) int {
	best := Line{Number: -1}
	for l := range c.eachLine {
		if l.Start == bci {
			return l.Number
		}
		if l.Start < bci && l.Start >= best.Start {
			best = l
		}
	}
	return best.Number
}

// Locals decodes the local variable tables, which compilers write only when asked to.
func (c *Code) Locals() []Local { return slices.Collect(c.EachLocal) }

// EachLocal yields what Locals returns.
func (c *Code) EachLocal(yield func(Local) bool) {
	pool := c.Attributes.pool
	for name, body := range c.Attributes.All() {
		if name != "LocalVariableTable" {
			continue
		}
		r := reader{data: body}
		for range r.count(10) {
			start := int(r.u16())
			if !yield(Local{
				Start: start, End: start + int(r.u16()),
				Name: pool.UTF8(r.u16()), Descriptor: pool.UTF8(r.u16()), Slot: int(r.u16()),
			}) {
				return
			}
		}
	}
}
