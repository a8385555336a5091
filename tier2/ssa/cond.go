package ssa

// Cond is the relation that an OpCmp tests: the set of outcomes for which it holds.
type Cond uint8

// The outcomes, and how to compare.
const (
	Less Cond = 1 << iota
	Equal
	Greater
	// Unordered is the outcome if either float is NaN. Floats may have any set of the four outcomes.
	Unordered
	// Unsigned compares integers without their sign.
	Unsigned

	ordered = Less | Equal | Greater
)

// The relations of integers. References have only Eq and Ne. On floats they are all false for NaN.
const (
	Eq      = Equal
	Ne      = Less | Greater
	Lt      = Less
	Le      = Less | Equal
	Gt      = Greater
	Ge      = Greater | Equal
	Below   = Unsigned | Lt
	BelowEq = Unsigned | Le
	Above   = Unsigned | Gt
	AboveEq = Unsigned | Ge
)

// Negated is the relation that holds of two values of type t just when c does not.
func (c Cond) Negated(t Type) Cond {
	if t.IsFloat() {
		return c ^ (ordered | Unordered)
	}
	return c ^ ordered
}

// Swapped is the relation of y to x, if c is that of x to y. The bits Less and Greater change places.
func (c Cond) Swapped() Cond { return (c &^ Ne) | (c&Less)<<2 | (c&Greater)>>2 }

// IsEquality reports whether c is Eq or Ne.
func (c Cond) IsEquality() bool { return c == Eq || c == Ne }

// Outcomes is c without Unsigned.
func (c Cond) Outcomes() Cond { return c &^ Unsigned }

// IsUnsigned reports whether c compares integers without their sign.
func (c Cond) IsUnsigned() bool { return c&Unsigned != 0 }

var condNames = [...]string{"never", "lt", "eq", "le", "gt", "ne", "ge", "ordered"}

func (c Cond) String() string {
	name := condNames[c&ordered]
	if c.IsUnsigned() {
		name = "u" + name
	}
	if c&Unordered != 0 {
		name += "|nan"
	}
	return name
}

// Gap is the least difference between two integers in relation c.
func (c Cond) Gap() int64 {
	if c&Equal == 0 {
		return 1
	}
	return 0
}
