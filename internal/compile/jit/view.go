package jit

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
)

// Constant is a Java object known at compile time: a cell that code loads it from. Zero is null.
// Within one View, equal objects are equal Constants.
type Constant = layout.Cell

// Link is what an instruction's constant pool entry resolves to.
type Link struct {
	// Class is the class of new, checkcast and instanceof; the array class of newarray, anewarray and
	// multianewarray; and the class that a field or method reference names.
	Class *class.Class
	Field *class.Field
	// Method is the resolved method; for invokespecial the selected one. For invokedynamic and
	// class.Generic calls it is the static method to call with Appendix as one more argument.
	Method   *class.Method
	Appendix Constant
	// Receiver is an interface that a call must first test its receiver for, or nil.
	Receiver *class.Class
	// Value is what ldc pushes, of any kind of constant. A reference is a Constant.
	Value layout.Value
	// Needs is set, although Link reports false, if the rest is known and only this class's initialisation is missing.
	Needs *class.Class
}

// View is a compiler's window on the VM. It never loads or initialises a class.
type View interface {
	// Link resolves the instruction at bci. It reports false if that would run Java code or throw, or if
	// the instruction needs a class initialised that may not be. Such an instruction needs HelperLink or a trap.
	Link(m *class.Method, bci int) (Link, bool)
	// ClassAt resolves a Class constant of m, such as a catch type, or returns nil.
	ClassAt(m *class.Method, index uint16) *class.Class
	// FindClass returns the class that from's loader knows by that name or array descriptor, or nil.
	// A nil from means the boot loader.
	FindClass(from *class.Class, name string) *class.Class
	// ArrayOf returns the class of arrays of c.
	ArrayOf(c *class.Class) *class.Class
	IsInitialized(c *class.Class) bool
	KnownFields() layout.KnownFields

	// Select returns the method that a virtual or interface call of m runs for that exact receiver,
	// or nil if the call throws.
	Select(receiver *class.Class, m *class.Method) *class.Method

	// The next two are class hierarchy analysis (CHA). Each answer records a dependency: the code is
	// invalidated before a class that breaks it can be used.

	// UniqueTarget returns the one method that a call of m can run on any instance of receiver, or nil.
	// If receiver is an interface, the caller must still check that the object is a subtype of the target's class.
	UniqueTarget(receiver *class.Class, m *class.Method) *class.Method
	// UniqueSubtype returns the one class that every instance of c has, or nil.
	UniqueSubtype(c *class.Class) *class.Class
	// HeapHasRoom records a dependency on the heap not running out: the code is invalidated when it does, before
	// the error is thrown. It reports false from then until the heap has emptied. Only code with that
	// dependency may use a Force helper.
	HeapHasRoom() bool

	// ClassOf returns the class of an object.
	ClassOf(object Constant) *class.Class
	Mirror(c *class.Class) Constant
	// Mirrored returns the class that a java.lang.Class stands for, or nil if the object is not one.
	Mirrored(object Constant) *class.Class
	ArrayLength(array Constant) int
	// FieldValue folds a field of an object, or a static field if object is zero. It reports false unless the
	// value is constant: a trusted final, a @Stable field that is set, or a call site's target, which is a dependency.
	// A reference comes back as a Constant.
	FieldValue(object Constant, f *class.Field) (layout.Value, bool)
	// Element reads an array that the caller knows to be @Stable.
	Element(array Constant, index int) layout.Value
	// MemberTarget returns the method of a MemberName; HandleTarget the one that invokeBasic calls for a handle.
	MemberTarget(memberName Constant) *class.Method
	HandleTarget(handle Constant) *class.Method
	// SharedException returns the stackless instance of one of the five implicit exception classes, or zero.
	SharedException(className string) Constant

	// Profile returns what was known of m when the compilation first asked.
	Profile(m *class.Method) Profile
	// Counters makes sure that m has a profile, for level 3 code to count in, and returns its offset.
	// An instruction's counters are at CounterOffset from it.
	Counters(m *class.Method) layout.Offset
	CounterOffset(m *class.Method, bci int) layout.Offset
	// ReportMasks returns the masks of the two counters for this task's level.
	ReportMasks() (invocations, backEdges uint32)
	Directives(m *class.Method) flags.Directives
	// CodeSize returns the size of m's level 4 code, or zero.
	CodeSize(m *class.Method) int
}

// Profile is a frozen profile of one method.
type Profile interface {
	// Mature reports whether the counts are worth speculating on. It is false under -Xcomp.
	Mature() bool
	// Invocations counts the calls since profiling began.
	Invocations() uint32
	Branch(bci int) layout.BranchProfile
	// Switch returns the count of the default, and then of each case.
	Switch(bci int) []uint32
	Types(bci int) Types
	// Trapped reports whether a speculation of that kind has failed at bci, or too often in the method.
	Trapped(bci int, reason Reason) bool
	// Threw reports whether an exception has been raised at bci, or has come out of the call there, in the interpreter.
	Threw(bci int) bool
}

// Types is what a call or a type check has seen. The more frequent class comes first.
type Types struct {
	Class [2]*class.Class
	Count [2]uint32
	Other uint32
	Nulls uint32
}
