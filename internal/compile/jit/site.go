package jit

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Reg is a register: 0 to 31 are the general ones by hardware number, and 32 to 63 the floating-point ones.
type Reg uint8

// FirstFloatReg is floating-point register 0.
const FirstFloatReg Reg = 32

// IsFloat reports whether r is a floating-point register.
func (r Reg) IsFloat() bool { return r >= FirstFloatReg }

// Where says which kind of place holds a value.
type Where uint8

// The places. Registers may be named only where a stub has saved them: at helpers and traps, not at calls.
const (
	Dead       Where = iota
	InRegister       // At is a Reg
	InFrame          // At is a byte offset from the frame's stack pointer
	Immediate        // At is the value's bits; null is zero
	InCell           // At is a Constant
	Removed          // At indexes Site.Objects
)

// Location is where a value is, and how many of its bits count.
type Location struct {
	Where Where
	// Kind is Int, Long, Float, Double or Reference.
	Kind layout.Kind
	// Wide marks a reference that is held as the 64-bit address of its object, and is not null.
	Wide bool
	// Addend is what must be added to an Int in a register or in the frame.
	Addend int32
	At     int64
}

// Resume is how the interpreter goes on in a site's innermost scope. The outer scopes are all in
// calls, with the arguments popped.
type Resume uint8

// The ways to resume. With an exception in flight, any of them becomes Rethrow.
const (
	// Reexecute runs the instruction at BCI, with its operands on the stack. A helper's result is dropped.
	Reexecute Resume = iota
	// After goes on after the instruction at BCI, whose operands are popped.
	// If it is a call, its result is pushed first.
	After
	// Rethrow raises the exception, the only value on the stack, at BCI.
	Rethrow
)

// Scope is the state of one method, inlined or not.
type Scope struct {
	Method *class.Method
	BCI    int
	// A long or a double is in the first of its two slots, and the second is Dead. Both lists may be
	// left out in code that is never deoptimized at this site.
	Locals, Stack []Location
}

// Object is an allocation that the compiler removed.
type Object struct {
	Class  *class.Class
	Length int  // of an array
	Box    bool // made by valueOf, so that a cached box must be used where there is one
	Fields []ObjectField
}

// ObjectField is a field or an element of an Object that may not be zero.
type ObjectField struct {
	Offset uint32
	Kind   layout.Kind // as declared
	Value  Location
}

// Lock is a monitor that a compiled frame has entered.
type Lock struct {
	Object Location // needed only if Elided
	Elided bool
}

// Site describes a compiled frame that is stopped at a return address: in a call, a helper or a trap.
type Site struct {
	PC int // the return address, from the start of the code
	// Refs lists every place that holds a live reference, those that Scopes name included, once each.
	Refs    []Location
	Scopes  []Scope // the outermost first
	Resume  Resume
	Objects []Object
	// Locks lists, oldest first, the monitors entered since the first elided one. Synchronized methods count.
	Locks []Lock
	Trap  Trap
}

// Trap describes an uncommon trap: the speculation that has failed when it is reached, and what becomes of the code.
type Trap struct {
	Reason Reason
	Action Action
}

// Reason is a kind of speculation.
type Reason uint8

// The reasons, named in logs as HotSpot names them.
const (
	NoTrap           Reason = iota
	NullCheck               // a reference is not null
	DivZeroCheck            // a divisor is not zero
	ClassCheck              // a cast passes, or a receiver has the one class that is expected
	BimorphicCheck          // a receiver has one of two classes, or a tested object or an array has one
	ArrayCheck              // an array can hold the reference that is stored in it
	RangeCheck              // an index is within its array, or a length is not negative
	Predicate               // a guard that was hoisted out of a loop holds
	ProfilePredicate        // the same, for a guard that not every iteration reaches
	UnstableIf              // an arm of a branch is never taken
	Unreached               // a call never throws
	Unloaded                // an instruction that is not resolved never runs
	Uninitialized           // a class has not finished its initialisation
	Intrinsic               // an intrinsic gets only the arguments that it handles
	LoopLimitCheck          // a loop is short enough to do without its poll
	NumReasons
)

func (r Reason) String() string {
	return [NumReasons]string{"none", "null_check", "div0_check", "class_check", "bimorphic_or_optimized_type_check",
		"array_check", "range_check", "predicate", "profile_predicate", "unstable_if", "unreached", "unloaded",
		"uninitialized", "intrinsic_or_type_checked_inlining", "loop_limit_check"}[r]
}

// Action is what a trap does to its code.
type Action uint8

// The actions.
const (
	Keep           Action = iota
	MaybeRecompile        // discard it if the trap repeats
	MakeNotEntrant        // discard it
	Reinterpret           // discard it, and profile afresh
)

func (a Action) String() string {
	return [...]string{"none", "maybe_recompile", "make_not_entrant", "reinterpret"}[a]
}
