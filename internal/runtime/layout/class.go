package layout

import (
	"sync/atomic"
	"unsafe"
)

// Shape tells the collector how to scan an object.
type Shape uint8

// The shapes. The four kinds of java.lang.ref.Reference leave their referent out of the reference map.
const (
	Instance Shape = iota
	SoftInstance
	WeakInstance
	FinalInstance
	PhantomInstance
	ReferenceArray
	PrimitiveArray
)

// IsArray reports whether objects have a length.
func (s Shape) IsArray() bool { return s >= ReferenceArray }

// ClassState is how far a class has come.
type ClassState uint32

// The states, in order.
const (
	Loaded ClassState = iota
	Linked
	Initializing
	Erroneous
	Initialized
)

// ClassFlags are properties that generated code tests.
type ClassFlags uint8

// The class flags.
const (
	ClassInterface ClassFlags = 1 << iota
	ClassPrimitive
	ClassCloneable
	ClassFinalizable // Object.<init> registers its instances
	ClassHidden
	ClassConcrete   // Unsafe may make instances: it is not abstract, an array class or java.lang.Class
	ClassUnloadable // an instance keeps its mirror alive
	ClassAnchor     // java.lang.Class or a loader: reaching an instance may keep classes alive
)

// DisplaySize is the depth of inheritance that one compare can check.
const DisplaySize = 8

// Class is a class block. The class's vtable follows it, one method block Offset per slot.
type Class struct {
	Size      uint32 // of an instance in bytes; for an array, the offset of its first element
	Shape     Shape
	ElemShift uint8
	Flags     ClassFlags
	// CheckOffset is where in a subtype's block this class's Offset stands: an entry of Display.
	// It is zero for interfaces, their arrays and deep classes, which Lookup answers for.
	CheckOffset uint8
	RefMap      uint64 // bit i is set if the word at HeaderSize+4*i is a reference

	// The look-up table is open-addressed and filled on demand. It maps an interface method's block
	// to the selected method's block, and a class block with no CheckOffset to IsSubtype or
	// NotSubtype. One 64-bit store replaces both words.
	LookupTable Offset
	LookupMask  uint32 // the size of the table in bytes, less 8

	Mirror  Cell   // the java.lang.Class
	Element Offset // an array's component class
	Display [DisplaySize]Offset

	MoreRefs Offset // the zero-terminated offsets of reference fields past RefMap's reach
	State    ClassState
	ID       uint32
	Loader   uint32
	Super    Offset
	Array    Offset // the class of arrays of this class, once made
	Methods  Offset // the first of the declared methods' consecutive blocks
	Pool     Offset // one Offset per constant: what it has resolved to, or the cell or slot of its value
}

// VTableOffset is the offset of the first vtable slot in a class block.
const VTableOffset = uint32(unsafe.Sizeof(Class{}))

// LookupOffset is the offset of LookupTable and LookupMask in a class block.
const LookupOffset = Addr(unsafe.Offsetof(Class{}.LookupTable))

// Class returns the class block at o.
func (m Memory) Class(o Offset) *Class { return (*Class)(m.At(o).Pointer()) }

// ArraySize returns the size in bytes of an array of this class.
func (c *Class) ArraySize(length int) uint64 {
	return (uint64(c.Size) + uint64(length)<<(c.ElemShift&3) + ObjectAlign - 1) &^ (ObjectAlign - 1)
}

// LookupEntry is a slot of a look-up table. One 64-bit store fills it, once. A zero key ends a probe.
type LookupEntry struct {
	Key   Offset
	Value Offset
}

// The values of a look-up whose key is a class.
const (
	IsSubtype  Offset = 1
	NotSubtype Offset = 2
)

// LookupHash, masked by LookupMask, is the byte offset of the first slot to probe for key.
// The probe goes on with the next slot, and wraps.
func LookupHash(key Offset) uint32 { return uint32(key) >> (BlockShift - 3) }

// Lookup returns what the class's table holds for key, or zero.
func (m Memory) Lookup(class, key Offset) Offset {
	table := atomic.LoadUint64((*uint64)(unsafe.Pointer(&m.Class(class).LookupTable)))
	for at := LookupHash(key); ; at += 8 {
		entry := *m.At(Offset(table) + Offset(at&uint32(table>>32))).Uint64()
		if Offset(entry) == key || entry == 0 {
			return Offset(entry >> 32)
		}
	}
}

// Method is a method block.
type Method struct {
	// Entry is where compiled callers go: the method's code, StubInterpret, StubNative or a stub that calls C.
	Entry Addr
	// Words is the method's instruction words, one per byte of bytecode; see LinkWord.
	Words   Offset
	Profile Offset // zero until profiling starts
	// The counters wrap. The interpreter and levels 2 and 3 add one and report when the masked sum is zero.
	Invocations uint32
	BackEdges   uint32
	// Dispatch is how a virtual or interface call of this method finds its target: DispatchDirect,
	// DispatchLookup, or the offset of its vtable slot in the receiver's class block.
	Dispatch   uint32
	Class      Offset
	MaxLocals  uint16
	MaxStack   uint16
	ArgSlots   uint8  // with the receiver
	Level      uint8  // of the code at Entry; zero if there is none
	Plain      bool   // translated, and entered with no more than a new frame
	Translated bool   // the interpreter has written its words
	Signature  Offset // the runtime's list of argument kinds, once made
	Native     uint32 // the runtime's number for the bound body
	Unpaired   bool   // its locks may not pair, so its frames count them
	CallsC     bool   // it is native, and Entry is a stub that calls C
	CFunction  Addr   // what that stub calls for JNI
}

// The values of Method.Dispatch that are no vtable slot.
const (
	DispatchDirect = 0
	DispatchLookup = 1
)

// Method returns the method block at o.
func (m Memory) Method(o Offset) *Method { return (*Method)(m.At(o).Pointer()) }

// The instruction at bci owns the 32-bit words from bci to the next instruction. The first is the
// interpreter's own. These are the others, by their distance from it.
const (
	// LinkWord is zero until the instruction is resolved and needs no class to be initialised.
	// HelperLink returns its value, and stores it when that holds for good. By instruction:
	//
	//	getfield, putfield        the field's offset in the object, and LinkVolatile
	//	getstatic, putstatic      the Offset of the field, and LinkVolatile
	//	new, checkcast,
	//	instanceof                the class block
	//	anewarray, multianewarray the array's class block
	//	ldc of a reference        the Cell
	//	ldc of a dynamic constant the Cell, or the Offset of the primitive Value
	//	invoke*                   the method block; a virtual or interface call obeys its Dispatch
	//
	// invokeBasic and linkTo* are never linked: callers recognise them by name.
	LinkWord = 1
	// ProfileWord is the offset of the instruction's counters in the method's profile. Conditional
	// branches have a BranchProfile; switches a uint32 for the default and then one for each case,
	// in bytecode order; checkcast, instanceof, invokeinterface and invokevirtual a TypeProfile.
	ProfileWord = 2
	// AppendixWord takes the place of ProfileWord in invokedynamic and in calls of a signature
	// polymorphic method. It is the Cell of the last argument to the linked method, which is static.
	AppendixWord = 2
	// ReceiverWord is, in an invokeinterface, the class block of its class.Target.Receiver, or zero.
	// It is stored before the link word.
	ReceiverWord = 3
)

// LinkVolatile is set in the link word of a volatile field.
const LinkVolatile = 1 << 31

// BranchProfile counts the outcomes of a conditional branch.
type BranchProfile struct{ Taken, NotTaken uint32 }

// TypeProfile counts the classes seen by a call or a type check. The first two get a row each.
type TypeProfile struct {
	Class [2]Offset
	Count [2]uint32
	Other uint32
	Nulls uint32
}

// The blocks at an address, for the interpreter's inner loop.

func (a Addr) Class() *Class                 { return (*Class)(a.Pointer()) }
func (a Addr) Method() *Method               { return (*Method)(a.Pointer()) }
func (a Addr) Globals() *Globals             { return (*Globals)(a.Pointer()) }
func (a Addr) BranchProfile() *BranchProfile { return (*BranchProfile)(a.Pointer()) }
func (a Addr) TypeProfile() *TypeProfile     { return (*TypeProfile)(a.Pointer()) }
