// Package filesys holds the operations on files that package os lacks, words differently or makes too slowly.
//
// It knows no VM: a name is as the kernel finds it, and a descriptor is the kernel's. An operation on a Path or a
// Descriptor is not repeated after EINTR, and returns a bare errno.Number. Its modes and flags are those of Linux,
// which the class library passes through.
package filesys

import (
	"time"

	"golang.org/x/sys/unix"
)

// MaxPath is the length of the longest name of a file, with its NUL, and MaxName that of one part of it.
const (
	MaxPath = unix.PathMax
	MaxName = unix.NAME_MAX
)

// The flags for opening a file that package os lacks.
const (
	OpenNoFollow   = unix.O_NOFOLLOW
	OpenDataSync   = unix.O_DSYNC
	OpenDirect     = unix.O_DIRECT
	OpenAccessMode = unix.O_ACCMODE // the bits of os.O_RDONLY, O_WRONLY and O_RDWR
)

// The flags of the operations on a Path.
const (
	NoFollow      = unix.AT_SYMLINK_NOFOLLOW
	OnlyDirectory = unix.AT_REMOVEDIR  // for Remove
	DirItself     = unix.AT_EMPTY_PATH // for a Path with no name, whose Dir may then be any file
)

// WorkingDirectory stands for the descriptor of the process's working directory.
const WorkingDirectory Descriptor = unix.AT_FDCWD

// A Path is a name, and the open directory from which it is looked up.
type Path struct {
	Dir  Descriptor
	Name string
}

// At returns the path of a name from the working directory.
func At(name string) Path { return Path{WorkingDirectory, name} }

// CheckAccess returns why the process may not use the file as the bits of access(2) say.
func (p Path) CheckAccess(bits uint32) error { return unix.Faccessat(int(p.Dir), p.Name, bits, 0) }

// CheckWritable returns why the process may not write the file.
func (p Path) CheckWritable() error { return p.CheckAccess(unix.W_OK) }

// MakeDirectory creates a directory.
func (p Path) MakeDirectory(permissions uint32) error {
	return unix.Mkdirat(int(p.Dir), p.Name, permissions)
}

// MakeNode creates a special file.
func (p Path) MakeNode(mode uint32, device int) error {
	return unix.Mknodat(int(p.Dir), p.Name, mode, device)
}

// MakeLink creates a hard link to a file.
func (p Path) MakeLink(to Path) error {
	return unix.Linkat(int(to.Dir), to.Name, int(p.Dir), p.Name, 0)
}

// MakeSymlink creates a symbolic link.
func (p Path) MakeSymlink(target string) error { return unix.Symlinkat(target, int(p.Dir), p.Name) }

// Remove unlinks a file, or with OnlyDirectory an empty directory.
func (p Path) Remove(flags int) error { return unix.Unlinkat(int(p.Dir), p.Name, flags) }

// Rename moves the file, and replaces what it finds.
func (p Path) Rename(to Path) error {
	return unix.Renameat(int(p.Dir), p.Name, int(to.Dir), to.Name)
}

// SetOwner leaves an id that is -1 as it is.
func (p Path) SetOwner(user, group, flags int) error {
	return unix.Fchownat(int(p.Dir), p.Name, user, group, flags)
}

// SetMode sets the permissions.
func (p Path) SetMode(mode uint32, flags int) error {
	return unix.Fchmodat(int(p.Dir), p.Name, mode, flags)
}

// SetTimes sets when the file was last used.
func (p Path) SetTimes(t Times, flags int) error {
	specs := t.specs()
	return unix.UtimesNanoAt(int(p.Dir), p.Name, specs[:], flags)
}

// Times are the times of a file that can be set. A zero time leaves the file's as it is.
type Times struct{ Accessed, Modified time.Time }

func (t Times) specs() [2]unix.Timespec { return [2]unix.Timespec{spec(t.Accessed), spec(t.Modified)} }

func spec(t time.Time) unix.Timespec {
	if t.IsZero() {
		return unix.Timespec{Nsec: unix.UTIME_OMIT}
	}
	return unix.Timespec{Sec: t.Unix(), Nsec: int64(t.Nanosecond())}
}
