// Package layout defines every memory layout that Go code and generated code share.
//
// The invariants:
//   - Mapped memory holds no Go pointer. It names Go values by id and Java values by offset.
//   - Every block is a Go struct without pointers, so generated code finds fields by unsafe.Offsetof.
//   - Fresh memory is zero, and zero is a valid initial state of every block.
package layout

import (
	"sync/atomic"
	"unsafe"
)

// The regions of a VM's reservation, as offsets from its base. The first 64 KiB are never mapped.
const (
	GlobalsStart = 64 << 10
	CellsStart   = 1 << 20  // reference cells: the collector's roots outside the stacks
	StaticsStart = 32 << 20 // static fields of primitive type
	CardsStart   = 64 << 20
	MetaStart    = 128 << 20 // class blocks, method blocks, instruction words, profiles
	CodeStart    = 1 << 30
	HeapStart    = 3 << 29
	Limit        = 32 << 30 // what a Ref can reach
)

// BlockAlign is the alignment of class and method blocks. It lets 24 bits name any of them.
const (
	BlockShift = 6
	BlockAlign = 1 << BlockShift
)

// The card table has a byte for each card, which is 1<<CardShift bytes of the reservation. The write barrier follows
// each store of a reference. It writes CardDirty for the card of the slot or, for a field of an instance, for the
// card of the object's first byte.
const (
	CardShift = 9
	CardDirty = 1
)

// Offset is a distance in bytes from the base to something below the heap. It is under 2 GiB,
// so it fits a displacement or an immediate. Zero names nothing.
type Offset uint32

// Cell is the offset of a Ref that the collector keeps up to date. Storing to one needs no barrier.
type Cell Offset

// Ref is a raw reference: the object's distance from the base, divided by 8. Zero is null.
// A collection invalidates every Ref that is not in a frame, a handle or a cell.
type Ref uint32

// RefShift converts between a Ref and a distance in bytes.
const RefShift = 3

// RefSize is the size in bytes of a Ref in a field, an array or a cell.
const RefSize = 4

// Memory is the base address of one VM's reservation.
type Memory Addr

// At returns the address of an offset.
func (m Memory) At(o Offset) Addr { return Addr(m) + Addr(o) }

// Object returns the address of the object's header.
func (m Memory) Object(r Ref) Addr { return Addr(m) + Addr(r)<<RefShift }

// Field returns the address offset bytes into the object.
func (m Memory) Field(r Ref, offset uint32) Addr { return m.Object(r) + Addr(offset) }

// RefAt returns the reference to the object at address a.
func (m Memory) RefAt(a Addr) Ref { return Ref((a - Addr(m)) >> RefShift) }

// Cell returns the reference that c holds.
func (m Memory) Cell(c Cell) *Ref { return m.At(Offset(c)).Ref() }

// Card returns the address of the card that covers a.
func (m Memory) Card(a Addr) Addr { return Addr(m) + CardsStart + (a-Addr(m))>>CardShift }

// MarkCard records that a reference was stored at slot, which lies in an object.
func (m Memory) MarkCard(slot Addr) {
	if card := m.Card(slot).Uint8(); *card != CardDirty { // its cache line may be shared
		*card = CardDirty
	}
}

// StoreRef stores value at slot, which lies in an object, with the write barrier.
// It releases, so another thread that finds value also finds its header and its final fields.
func (m Memory) StoreRef(slot Addr, value Ref) {
	slot.Publish32(uint32(value))
	m.MarkCard(slot)
}

// Addr is an absolute address outside the Go heap.
type Addr uintptr

// Pointer returns a as a pointer that Go's collector ignores.
func (a Addr) Pointer() unsafe.Pointer { return unsafe.Add(nil, a) }

// The typed views of the memory at an address.

func (a Addr) Int8() *int8       { return (*int8)(a.Pointer()) }
func (a Addr) Uint8() *uint8     { return (*uint8)(a.Pointer()) }
func (a Addr) Int16() *int16     { return (*int16)(a.Pointer()) }
func (a Addr) Uint16() *uint16   { return (*uint16)(a.Pointer()) }
func (a Addr) Int32() *int32     { return (*int32)(a.Pointer()) }
func (a Addr) Uint32() *uint32   { return (*uint32)(a.Pointer()) }
func (a Addr) Int64() *int64     { return (*int64)(a.Pointer()) }
func (a Addr) Uint64() *uint64   { return (*uint64)(a.Pointer()) }
func (a Addr) Float32() *float32 { return (*float32)(a.Pointer()) }
func (a Addr) Float64() *float64 { return (*float64)(a.Pointer()) }
func (a Addr) Ref() *Ref         { return (*Ref)(a.Pointer()) }
func (a Addr) Offset() *Offset   { return (*Offset)(a.Pointer()) }
func (a Addr) Addr() *Addr       { return (*Addr)(a.Pointer()) }
func (a Addr) Value() *Value     { return (*Value)(a.Pointer()) }

func (a Addr) Atomic32() *atomic.Uint32 { return (*atomic.Uint32)(a.Pointer()) }
func (a Addr) Atomic64() *atomic.Uint64 { return (*atomic.Uint64)(a.Pointer()) }

// Bytes views the n bytes at a.
func (a Addr) Bytes(n int) []byte { return Slice[byte](a, n) }

// Slice views the n values at a. T holds no pointer.
func Slice[T any](a Addr, n int) []T { return unsafe.Slice((*T)(a.Pointer()), n) }

// Text views bytes that do not change as a string.
func Text(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// AddrOf returns the address of p, which points outside the Go heap.
func AddrOf[T any](p *T) Addr { return Addr(unsafe.Pointer(p)) }

// AlignUp rounds n up to a multiple of align, a power of two.
func AlignUp[T ~int | ~uint32 | ~uint64 | ~uintptr](n, align T) T {
	return (n + align - 1) &^ (align - 1)
}
