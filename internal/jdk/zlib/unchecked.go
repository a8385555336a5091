package zlib

import "unsafe"

// unchecked is a buffer without bounds checks, for the two innermost loops,
// which check their margins once a turn. Words are little-endian and need no
// alignment, as on both of moka's targets.
type unchecked struct{ start unsafe.Pointer }

func uncheckedOf(p []byte) unchecked { return unchecked{unsafe.Pointer(unsafe.SliceData(p))} }

func (u unchecked) load8(i int) byte        { return *(*byte)(unsafe.Add(u.start, i)) }
func (u unchecked) load16(i int) uint16     { return *(*uint16)(unsafe.Add(u.start, i)) }
func (u unchecked) load64(i int) uint64     { return *(*uint64)(unsafe.Add(u.start, i)) }
func (u unchecked) store8(i int, v byte)    { *(*byte)(unsafe.Add(u.start, i)) = v }
func (u unchecked) store64(i int, v uint64) { *(*uint64)(unsafe.Add(u.start, i)) = v }
