package ssa

import (
	"math"

	"github.com/moka/moka/internal/runtime/layout"
)

// Type is what a value holds.
type Type uint8

// The types. Booleans, bytes, chars and shorts are Int, as are the Offsets of class and method blocks.
const (
	Void Type = iota
	Int
	Long
	Float
	Double
	Ref
	Vector
	NumTypes
)

var typeNames = [...]string{"void", "int", "long", "float", "double", "ref", "vector"}

func (t Type) String() string { return typeNames[t] }

// TypeOf returns the type of a value of kind k.
func TypeOf(k layout.Kind) Type {
	switch k {
	case layout.Void:
		return Void
	case layout.Long:
		return Long
	case layout.Float:
		return Float
	case layout.Double:
		return Double
	case layout.Reference:
		return Ref
	}
	return Int
}

// Kind returns the kind that fills t.
func (t Type) Kind() layout.Kind { return layout.Kind("VIJFDL"[t]) }

// IsInteger reports whether t is Int or Long.
func (t Type) IsInteger() bool { return t == Int || t == Long }

// IsFloat reports whether t is Float or Double.
func (t Type) IsFloat() bool { return t == Float || t == Double }

// Bits is the width of t.
func (t Type) Bits() int {
	if t == Long || t == Double {
		return 64
	}
	return 32
}

// Unsigned returns the bits of n that fit t.
func (t Type) Unsigned(n int64) uint64 { return uint64(n) & (math.MaxUint64 >> (64 - t.Bits())) }
