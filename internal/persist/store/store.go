// Package store reads and writes the files in which moka saves its work: boot snapshots and AOT caches.
// They hold machine code and are parsed without checks, so this package alone decides whether one can be trusted.
//
// A file is a magic string, the checksum of its contents, and the contents. It has a name that the user gave, or
// lies under a key in a Folder of bounded size. The invariants:
//   - A file is used only if its checksum is right and no other user could have written it.
//   - A file appears whole, by the rename of a draft, and never changes afterwards. So readers take no lock.
//   - Writers take turns by file locks, which end with their process. What a killed one has left is overwritten.
//   - Outside a Folder, nothing is overwritten that is not a file of the same format.
//
// Say that two runs end together. Each opens app.aot.moka-draft, and one gets its lock. The other gets ErrBusy and
// saves nothing. The first fills the draft and renames it to app.aot, while a third run reads on in the old file.
package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
)

// Format is a kind of file.
type Format struct {
	// Magic is the first MagicSize bytes of each file.
	Magic string
	// MaxSize, unless it is zero, bounds a file. A larger one is neither written nor read.
	MaxSize int
	// Sealed spares File.Verify from reading the whole file each time. Writing must then wait for the disk.
	Sealed bool
}

const (
	// MagicSize is the length of a Format's Magic.
	MagicSize = 16
	// HeaderSize is where the contents start in a file.
	HeaderSize = MagicSize + 4
)

var (
	// ErrDamaged says that a file is cut off, too large, or not what its checksum says.
	ErrDamaged = errors.New("the file is damaged")
	// ErrBusy says that another process or goroutine is writing.
	ErrBusy = errors.New("another run is writing")
)

func (f Format) allowsSize(size int) bool { return f.MaxSize == 0 || size <= f.MaxSize }

// header returns what goes in front of contents that come in pieces.
func (f Format) header(contents [][]byte) []byte {
	var sum uint32
	for _, piece := range contents {
		sum = addToChecksum(sum, piece)
	}
	return binary.LittleEndian.AppendUint32([]byte(f.Magic), sum)
}

func addToChecksum(sum uint32, data []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, data) }

// checkMagic returns an error unless a file that starts with these bytes is of the format, or is the start of one.
func (f Format) checkMagic(path string, start []byte) error {
	const hotSpotMagic = "\xa2\xab\x0b\xf0"
	magic := string(start[:min(len(start), MagicSize)])
	switch {
	case strings.HasPrefix(magic, hotSpotMagic):
		return fmt.Errorf("%s is HotSpot's cache: give moka a file of its own", path)
	case !strings.HasPrefix(f.Magic, magic):
		return fmt.Errorf("%s is not a moka cache: remove it or name another file", path)
	}
	return nil
}
