package files

import (
	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/runtime/layout"
)

// statx is needed only for the time of birth. Old kernels lack it, and old containers forbid it.
func statx(dir int, name string, flags int, s *unix.Statx_t) error {
	err := unix.Statx(dir, name, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, s)
	if err != unix.ENOSYS && err != unix.EPERM {
		return err
	}
	var basic unix.Stat_t
	err = unix.Fstatat(dir, name, &basic, flags)
	stamp := func(t unix.Timespec) unix.StatxTimestamp {
		return unix.StatxTimestamp{Sec: t.Sec, Nsec: uint32(t.Nsec)}
	}
	*s = unix.Statx_t{
		Mode: uint16(basic.Mode), Ino: basic.Ino, Nlink: uint32(basic.Nlink), Size: uint64(basic.Size),
		Uid: basic.Uid, Gid: basic.Gid,
		Dev_major: unix.Major(basic.Dev), Dev_minor: unix.Minor(basic.Dev),
		Rdev_major: unix.Major(basic.Rdev), Rdev_minor: unix.Minor(basic.Rdev),
		Atime: stamp(basic.Atim), Mtime: stamp(basic.Mtim), Ctime: stamp(basic.Ctim),
	}
	return err
}

// stat fills in the UnixFileAttributes that is argument i.
func stat(c oscall.Call, dir int, name string, flags, i int) error {
	var s unix.Statx_t
	if err := c.Uninterrupted(func() error { return statx(dir, name, flags, &s) }); err != nil {
		return err
	}
	attributes := c.Object(i)
	attributes.Set("st_mode", oscall.Int(s.Mode))
	attributes.Set("st_ino", oscall.Long(s.Ino))
	attributes.Set("st_dev", oscall.Long(unix.Mkdev(s.Dev_major, s.Dev_minor)))
	attributes.Set("st_rdev", oscall.Long(unix.Mkdev(s.Rdev_major, s.Rdev_minor)))
	attributes.Set("st_nlink", oscall.Int(s.Nlink))
	attributes.Set("st_uid", oscall.Int(s.Uid))
	attributes.Set("st_gid", oscall.Int(s.Gid))
	attributes.Set("st_size", oscall.Long(s.Size))
	attributes.Set("st_atime_sec", oscall.Long(s.Atime.Sec))
	attributes.Set("st_atime_nsec", oscall.Long(s.Atime.Nsec))
	attributes.Set("st_mtime_sec", oscall.Long(s.Mtime.Sec))
	attributes.Set("st_mtime_nsec", oscall.Long(s.Mtime.Nsec))
	attributes.Set("st_ctime_sec", oscall.Long(s.Ctime.Sec))
	attributes.Set("st_ctime_nsec", oscall.Long(s.Ctime.Nsec))
	attributes.Set("st_birthtime_sec", oscall.Long(s.Btime.Sec))
	attributes.Set("st_birthtime_nsec", oscall.Long(s.Btime.Nsec))
	attributes.Set("birthtime_available", layout.BoolValue(s.Mask&unix.STATX_BTIME != 0))
	return nil
}

func statFileSystem(c oscall.Call) (layout.Value, error) {
	var s unix.Statfs_t
	if err := c.Uninterrupted(func() error { return unix.Statfs(pathAt(c, 0), &s) }); err != nil {
		return 0, err
	}
	attributes := c.Object(1)
	attributes.Set("f_frsize", oscall.Long(s.Frsize))
	attributes.Set("f_blocks", oscall.Long(s.Blocks))
	attributes.Set("f_bfree", oscall.Long(s.Bfree))
	attributes.Set("f_bavail", oscall.Long(s.Bavail))
	return 0, nil
}
