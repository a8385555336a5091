package files

import (
	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/binding"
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
	attributes.Set(binding.AttributeStMode, oscall.Int(s.Mode))
	attributes.Set(binding.AttributeStIno, oscall.Long(s.Ino))
	attributes.Set(binding.AttributeStDev, oscall.Long(unix.Mkdev(s.Dev_major, s.Dev_minor)))
	attributes.Set(binding.AttributeStRdev, oscall.Long(unix.Mkdev(s.Rdev_major, s.Rdev_minor)))
	attributes.Set(binding.AttributeStNlink, oscall.Int(s.Nlink))
	attributes.Set(binding.AttributeStUid, oscall.Int(s.Uid))
	attributes.Set(binding.AttributeStGid, oscall.Int(s.Gid))
	attributes.Set(binding.AttributeStSize, oscall.Long(s.Size))
	attributes.Set(binding.AttributeStAtimeSec, oscall.Long(s.Atime.Sec))
	attributes.Set(binding.AttributeStAtimeNsec, oscall.Long(s.Atime.Nsec))
	attributes.Set(binding.AttributeStMtimeSec, oscall.Long(s.Mtime.Sec))
	attributes.Set(binding.AttributeStMtimeNsec, oscall.Long(s.Mtime.Nsec))
	attributes.Set(binding.AttributeStCtimeSec, oscall.Long(s.Ctime.Sec))
	attributes.Set(binding.AttributeStCtimeNsec, oscall.Long(s.Ctime.Nsec))
	attributes.Set(binding.AttributeStBirthtimeSec, oscall.Long(s.Btime.Sec))
	attributes.Set(binding.AttributeStBirthtimeNsec, oscall.Long(s.Btime.Nsec))
	attributes.Set(binding.AttributeBirthtimeAvailable, layout.BoolValue(s.Mask&unix.STATX_BTIME != 0))
	return nil
}

func statFileSystem(c oscall.Call) (layout.Value, error) {
	var s unix.Statfs_t
	if err := c.Uninterrupted(func() error { return unix.Statfs(pathAt(c, 0), &s) }); err != nil {
		return 0, err
	}
	attributes := c.Object(1)
	attributes.Set(binding.StoreFFrsize, oscall.Long(s.Frsize))
	attributes.Set(binding.StoreFBlocks, oscall.Long(s.Blocks))
	attributes.Set(binding.StoreFBfree, oscall.Long(s.Bfree))
	attributes.Set(binding.StoreFBavail, oscall.Long(s.Bavail))
	return 0, nil
}
