package filesys

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A Kind is the type of a file, as the bits of its mode.
type Kind uint32

// The kinds that hold data or names. There are also devices, pipes and sockets.
const (
	Regular   Kind = unix.S_IFREG
	Directory Kind = unix.S_IFDIR
	Symlink   Kind = unix.S_IFLNK
)

// A Status is what the file system knows of a file.
type Status struct {
	Mode          uint32
	Links         uint32
	User, Group   uint32
	Device, Inode uint64
	SpecialDevice uint64 // the one that a special file stands for
	Size          int64

	Accessed, Modified, Changed time.Time
	Born                        time.Time // zero unless FullStatus has learnt it
}

// Kind returns the type of the file.
func (s Status) Kind() Kind { return Kind(s.Mode & unix.S_IFMT) }

// IsPrivate reports whether only this user can write the file.
func (s Status) IsPrivate() bool { return int(s.User) == os.Geteuid() && s.Mode&0o022 == 0 }

func newStatus(s *unix.Stat_t) Status {
	return Status{
		Mode:          s.Mode,
		Links:         uint32(s.Nlink),
		User:          s.Uid,
		Group:         s.Gid,
		Device:        s.Dev,
		Inode:         s.Ino,
		SpecialDevice: s.Rdev,
		Size:          s.Size,
		Accessed:      time.Unix(s.Atim.Unix()),
		Modified:      time.Unix(s.Mtim.Unix()),
		Changed:       time.Unix(s.Ctim.Unix()),
	}
}

// Status describes the file.
func (d Descriptor) Status() (Status, error) {
	var s unix.Stat_t
	err := unix.Fstat(int(d), &s)
	return newStatus(&s), err
}

// Status describes the file.
func (p Path) Status(flags int) (Status, error) {
	var s unix.Stat_t
	err := unix.Fstatat(int(p.Dir), p.Name, &s, flags)
	return newStatus(&s), err
}

// FullStatus is Status with the time of birth. Old kernels cannot tell that, and old containers forbid them to.
func (p Path) FullStatus(flags int) (Status, error) {
	var s unix.Statx_t
	err := unix.Statx(int(p.Dir), p.Name, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &s)
	if err == unix.ENOSYS || err == unix.EPERM {
		return p.Status(flags)
	}
	status := Status{
		Mode:          uint32(s.Mode),
		Links:         s.Nlink,
		User:          s.Uid,
		Group:         s.Gid,
		Device:        unix.Mkdev(s.Dev_major, s.Dev_minor),
		Inode:         s.Ino,
		SpecialDevice: unix.Mkdev(s.Rdev_major, s.Rdev_minor),
		Size:          int64(s.Size),
		Accessed:      timeOf(s.Atime),
		Modified:      timeOf(s.Mtime),
		Changed:       timeOf(s.Ctime),
	}
	if s.Mask&unix.STATX_BTIME != 0 {
		status.Born = timeOf(s.Btime)
	}
	return status, err
}

func timeOf(t unix.StatxTimestamp) time.Time { return time.Unix(t.Sec, int64(t.Nsec)) }

// A Volume describes a mounted file system.
type Volume struct {
	BlockSize int64
	// Usable blocks are the free ones that are not kept for the administrator.
	TotalBlocks, FreeBlocks, UsableBlocks uint64
	MaxName                               int64
}

func newVolume(s *unix.Statfs_t) Volume {
	return Volume{
		BlockSize:    s.Frsize,
		TotalBlocks:  s.Blocks,
		FreeBlocks:   s.Bfree,
		UsableBlocks: s.Bavail,
		MaxName:      s.Namelen,
	}
}

// VolumeAt describes the file system that holds the file of a name. After a failure the result is zero.
func VolumeAt(name string) (Volume, error) {
	var s unix.Statfs_t
	err := unix.Statfs(name, &s)
	return newVolume(&s), err
}

// Volume is VolumeAt for an open file.
func (d Descriptor) Volume() (Volume, error) {
	var s unix.Statfs_t
	err := unix.Fstatfs(int(d), &s)
	return newVolume(&s), err
}
