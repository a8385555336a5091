package aotcache

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// A file is the magic, the checksum of the contents, and the contents.
const (
	magic       = "moka AOT cache\n\x00"
	headSize    = len(magic) + 4
	maxFileSize = 128 << 20

	hotSpotMagic = "\xa2\xab\x0b\xf0"
)

// checkOurs returns an error unless an open file is a cache, or the start of one, that only this user can have written.
func checkOurs(f *os.File) (size int64, err error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	if !info.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is not a regular file", f.Name())
	}
	var head [len(magic)]byte
	n, err := f.ReadAt(head[:], 0)
	switch start := string(head[:n]); {
	case err != nil && err != io.EOF:
		return 0, err
	case strings.HasPrefix(start, hotSpotMagic):
		return 0, fmt.Errorf("%s is HotSpot's cache: give moka a file of its own", f.Name())
	case !strings.HasPrefix(magic, start):
		return 0, fmt.Errorf("%s is not a moka cache: remove it or name another file", f.Name())
	}
	return info.Size(), snapshot.CheckPrivate(int(f.Fd()), f.Name())
}

// openOurs returns neither a file nor an error if there is none.
func openOurs(path string) (f *os.File, size int64, err error) {
	f, err = os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	} else if err != nil {
		return nil, 0, err
	}
	size, err = checkOurs(f)
	if err != nil {
		f.Close()
		return nil, 0, err
	}
	return f, size, nil
}

// readFile returns the contents of a cache, or nil if it is missing or damaged. Unlike a mapping, a copy
// cannot be changed or cut off under the running VM.
func readFile(path string) ([]byte, error) {
	f, size, err := openOurs(path)
	if f == nil {
		return nil, err
	}
	defer f.Close()
	if size <= int64(headSize) || size > maxFileSize {
		return nil, nil
	}
	data := make([]byte, size)
	preferHugePages(layout.AddrOf(&data[0]), len(data))
	if _, err := f.ReadAt(data, 0); err != nil || crc32.ChecksumIEEE(data[headSize:]) != binary.LittleEndian.Uint32(data[len(magic):]) {
		return nil, nil
	}
	return data[headSize:], nil
}

// preferHugePages spares memory that is about to be filled a fault for every small page.
func preferHugePages(at layout.Addr, size int) {
	const hugePage = 2 << 20
	if start, end := layout.AlignUp(at, hugePage), (at+layout.Addr(size))&^(hugePage-1); start < end {
		addrspace.Between(start, end).Advise(unix.MADV_HUGEPAGE)
	}
}

// errBusy says that another run is writing the file.
var errBusy = errors.New("busy")

// A draft is the file that is to take a cache's place. Writers take turns at it, so what a killed one left is simply overwritten.
type draft struct {
	*os.File
	target string
}

func newDraft(target string) (draft, error) {
	f, err := os.OpenFile(target+".moka-draft", os.O_RDWR|os.O_CREATE|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0o600)
	if err != nil {
		return draft{}, err
	}
	d := draft{f, target}
	err = d.lock()
	if err == nil {
		_, err = checkOurs(f)
	}
	if err != nil {
		f.Close()
	}
	return d, err
}

func (d draft) lock() error {
	if err := unix.Flock(int(d.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == unix.EWOULDBLOCK {
		return errBusy
	} else if err != nil {
		return fmt.Errorf("lock %s: %w", d.Name(), err)
	}
	// The last writer may have made this very file the cache since it was opened.
	opened, err := d.Stat()
	if named, _ := os.Lstat(d.Name()); err == nil && !os.SameFile(opened, named) {
		return errBusy
	}
	return err
}

// publish makes the draft the cache, or else removes it. It does not wait for the disk: the checksum shows what a crash has lost.
func (d draft) publish(contents [][]byte) error {
	defer d.Close()
	err := d.fill(contents)
	if err == nil {
		var old *os.File
		old, _, err = openOurs(d.target)
		if old != nil { // something else may have got that name during the run
			old.Close()
		}
	}
	if err == nil {
		err = os.Rename(d.Name(), d.target)
	}
	if err != nil {
		os.Remove(d.Name())
	}
	return err
}

func (d draft) fill(contents [][]byte) error {
	size, sum := headSize, uint32(0)
	for _, piece := range contents {
		size, sum = size+len(piece), crc32.Update(sum, crc32.IEEETable, piece)
	}
	if size > maxFileSize {
		return fmt.Errorf("%s would be larger than %d MB", d.target, maxFileSize>>20)
	}
	err := d.Truncate(0)
	for _, piece := range append([][]byte{binary.LittleEndian.AppendUint32([]byte(magic), sum)}, contents...) {
		if err == nil {
			_, err = d.Write(piece)
		}
	}
	return err
}
