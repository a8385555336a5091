package store

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"

	"github.com/moka/moka/internal/platform/filesys"
)

// File is an open file of some Format, which only this user can have written. Its contents can be
// trusted once ReadAll or Verify has succeeded.
type File struct {
	file     *os.File
	format   Format
	status   filesys.Status
	checksum uint32 // as the header has it
}

// Open returns the file at path. It fails, with a message for the user, if something else is there.
func (f Format) Open(path string) (*File, error) {
	file, err := filesys.OpenForReading(path)
	if err != nil {
		return nil, err
	}
	opened, err := f.inspect(file)
	if err != nil {
		file.Close()
	}
	return opened, err
}

// inspect reads the header of a file, which may be damaged but must be ours.
func (f Format) inspect(file *os.File) (*File, error) {
	s, err := filesys.Stat(file)
	if err != nil {
		return nil, err
	}
	if s.Kind() != filesys.Regular {
		return nil, fmt.Errorf("%s is not a regular file", file.Name())
	}
	var header [HeaderSize]byte
	n, err := file.ReadAt(header[:], 0)
	if err != nil && err != io.EOF {
		return nil, err
	}
	if err := f.checkMagic(file.Name(), header[:n]); err != nil {
		return nil, err
	}
	if !s.IsPrivate() {
		return nil, notPrivate(file.Name())
	}
	return &File{file: file, format: f, status: s, checksum: binary.LittleEndian.Uint32(header[MagicSize:])}, nil
}

func notPrivate(path string) error { return fmt.Errorf("another user can write %s", path) }

// Close gives up the file's descriptor. Its mappings stay. It may be called again.
func (f *File) Close() { f.file.Close() }

func (f *File) hasPlausibleSize() bool {
	return f.size() > HeaderSize && f.format.allowsSize(f.size())
}

// ReadAll returns the contents, in a buffer that it gets from allocate. Unlike a mapping, such a copy
// cannot be changed or cut off under a running VM.
func (f *File) ReadAll(allocate func(size int) []byte) ([]byte, error) {
	if !f.hasPlausibleSize() {
		return nil, ErrDamaged
	}
	contents := allocate(f.size() - HeaderSize)
	if _, err := f.file.ReadAt(contents, int64(HeaderSize)); err != nil {
		return nil, err
	}
	if addToChecksum(0, contents) != f.checksum {
		return nil, ErrDamaged
	}
	return contents, nil
}

// Verify checks the contents of a file that is to be mapped.
func (f *File) Verify() error {
	if !f.format.Sealed {
		return f.scan()
	}
	if f.isSealed() {
		return nil
	}
	settled := f.isSettled() // before the scan, so that no write during it can go unseen
	err := f.scan()
	if err == nil && settled {
		f.seal()
	}
	return err
}

// scan compares the contents with the checksum, and keeps none of them.
func (f *File) scan() error {
	if !f.hasPlausibleSize() {
		return ErrDamaged
	}
	buffer := make([]byte, 64<<10)
	var sum uint32
	for position := HeaderSize; position < f.size(); position += len(buffer) {
		piece := buffer[:min(len(buffer), f.size()-position)]
		if _, err := f.file.ReadAt(piece, int64(position)); err != nil {
			return err
		}
		sum = addToChecksum(sum, piece)
	}
	if sum != f.checksum {
		return ErrDamaged
	}
	return nil
}

// ReadAt fills data from a position. In it and in the mappings, positions count from the start of the header.
func (f *File) ReadAt(data []byte, position int) error {
	_, err := f.file.ReadAt(data, int64(position))
	return err
}

func (f *File) size() int { return int(f.status.Size) }
