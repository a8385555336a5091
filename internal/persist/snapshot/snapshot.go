// Package snapshot is the file format of a saved VM, and the encoding of all that moka saves.
//
// A VM's reservation holds only offsets, so most of its state is saved as it lies, in ranges that a later run maps
// back copy-on-write. What Go holds beside that goes in a stream, which each part of the VM reads in the order in
// which it was written. After the store's header, a file is
//
//	the head    its own size, the key, the reservation's address, the list of ranges, and the two streams
//	the ranges  each on a page boundary; the machine code is the last
//
// A file that ends after its key says that the key cannot have a snapshot, which spares later runs from trying,
// or that a run has begun to make one.
// A file is used only if its key is equal. Package store sees to the rest of its safety.
package snapshot

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"

	"github.com/moka/moka/internal/persist/store"
	"github.com/moka/moka/internal/runtime/layout"
)

// Range is a part of a VM's reservation. Its start is aligned to a page.
type Range struct {
	Start layout.Offset
	Size  uint32
}

// State is a VM that is being saved.
type State struct {
	Writer
	Mem    layout.Memory
	Ranges []Range
	Text   Text
}

// Text is the machine code at the start of the code cache, and a stream that describes it.
type Text struct {
	Writer
	Size uint32 // in whole pages
}

// ErrRefused says that an earlier attempt has found that the key cannot have a snapshot.
var ErrRefused = errors.New("these options cannot have a snapshot")

// ErrUnfinished says that a run has begun to make the snapshot. Unless that run is still at it, it has ended too soon.
var ErrUnfinished = errors.New("the snapshot has not been finished")

// An outcome follows the key in a file.
type outcome uint32

const (
	refused outcome = iota
	saved
	begun
)

var errOtherKey = errors.New("the snapshot is another's")

func pageAligned(position int) int { return layout.AlignUp(position, os.Getpagesize()) }

// encode returns the contents of a file. A nil state says that the key cannot have a snapshot.
func encode(key string, s *State) []byte {
	if s == nil {
		return encodeAs(refused, key, nil)
	}
	return encodeAs(saved, key, s)
}

func encodeAs(kind outcome, key string, s *State) []byte {
	var w Writer
	position := func() int { return store.HeaderSize + w.Len() }
	w.Int(0) // the end of the head, once that is known
	w.String(key)
	w.Uint32(uint32(kind))
	var ranges []Range
	if s != nil {
		ranges = append(slices.Clone(s.Ranges), Range{layout.CodeStart, s.Text.Size})
		w.Uint64(uint64(s.Mem))
		WriteSlice(&w, ranges)
		w.Bytes(s.Text.data)
		w.Bytes(s.data)
	}
	binary.LittleEndian.PutUint32(w.data, uint32(position()))
	for _, r := range ranges {
		w.pad(pageAligned(position()) - position())
		w.data = append(w.data, s.Mem.At(r.Start).Bytes(int(r.Size))...)
	}
	return w.data
}

// File is a snapshot that has been checked. The strings that its Reader gives live until Close.
type File struct {
	Reader
	// Base is where the reservation was. A VM that gets the same addresses has nothing to relocate.
	Base layout.Memory
	// Text describes the machine code.
	Text Reader

	file         pages
	head         []byte // from the start of the file
	headIsMapped bool
	ranges       []Range
}

// pages are where the ranges come from: a store.File, or a file in memory.
type pages interface {
	MapData(at layout.Addr, position, size int) error
	MapCode(at layout.Addr, position, size int) error
	Close()
}

// load checks an open file and maps its head.
func load(file *store.File, key string) (*File, error) {
	if err := file.Verify(); err != nil {
		return nil, err
	}
	var headEnd [4]byte
	if err := file.ReadAt(headEnd[:], store.HeaderSize); err != nil {
		return nil, err
	}
	head, err := file.MapStart(int(binary.LittleEndian.Uint32(headEnd[:])))
	if err != nil {
		return nil, err
	}
	f := &File{file: file, head: head, headIsMapped: true}
	if err := f.readHead(key); err != nil {
		return nil, errors.Join(err, store.Unmap(head))
	}
	return f, nil
}

func (f *File) readHead(key string) error {
	in := NewReader(f.head[store.HeaderSize:])
	in.Int() // the end of the head
	savedKey := in.String()
	if savedKey != key {
		return errOtherKey
	}
	switch outcome(in.Uint32()) {
	case refused:
		return ErrRefused
	case begun:
		return ErrUnfinished
	}
	f.Base = layout.Memory(in.Uint64())
	f.ranges = ReadSlice[Range](in)
	f.Text = in.Nested()
	f.Reader = in.Nested()
	return nil
}

// Map puts the saved ranges in a reservation, copy-on-write, all but the machine code.
func (f *File) Map(mem layout.Memory) error {
	for i, r := range f.ranges[:f.textIndex()] {
		if err := f.file.MapData(mem.At(r.Start), f.positionOf(i), int(r.Size)); err != nil {
			return err
		}
	}
	return nil
}

// TextSize returns the size of the machine code.
func (f *File) TextSize() int { return int(f.ranges[f.textIndex()].Size) }

// MapText puts the machine code at an address.
func (f *File) MapText(at layout.Addr) error {
	return f.file.MapCode(at, f.positionOf(f.textIndex()), f.TextSize())
}

func (f *File) textIndex() int { return len(f.ranges) - 1 }

// positionOf returns where a range lies in the file.
func (f *File) positionOf(index int) int {
	position := pageAligned(len(f.head))
	for _, r := range f.ranges[:index] {
		position += pageAligned(int(r.Size))
	}
	return position
}

// Own returns a slice that was read from f as one that may be written.
func Own[T any](f *File, values []T) []T {
	if f.headIsMapped { // writing copies the page
		return values
	}
	return slices.Clone(values)
}

// EndMapping gives up the file's descriptor.
func (f *File) EndMapping() { f.file.Close() }

// Close releases the head. The ranges go with their reservation.
func (f *File) Close() error {
	f.EndMapping()
	if !f.headIsMapped {
		return nil
	}
	return store.Unmap(f.head)
}
