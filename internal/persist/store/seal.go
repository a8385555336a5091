package store

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// A seal says that a file's checksum was right when the file had a certain inode and time of change, which every
// write moves and nobody can set. That spares later runs from reading the whole file. The seal is the target
// of a link beside the file, so one system call reads it.

func sealPath(file string) string {
	return filepath.Join(filepath.Dir(file), "."+filepath.Base(file)+".seal")
}

func (f *File) sealText() string {
	s := &f.status
	return fmt.Sprint(s.Device, s.Inode, s.Size, s.Changed.UnixNano())
}

func (f *File) isSealed() bool {
	found, _ := os.Readlink(sealPath(f.file.Name()))
	return found == f.sealText()
}

// isSettled reports whether a write from now on would move the time of change. One in the same tick of the
// file system's clock would not, and a time in whole seconds may mean that the ticks are that long.
func (f *File) isSettled() bool {
	const tick = 20 * time.Millisecond
	return f.status.Changed.Nanosecond() != 0 && time.Since(f.status.Changed) > tick
}

// seal may fail, and the next run then only reads the file again.
func (f *File) seal() {
	path := sealPath(f.file.Name())
	os.Remove(path)
	os.Symlink(f.sealText(), path)
}
