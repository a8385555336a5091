package files

import (
	"os"
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

// fileMethod serves java.io.File, most of whose methods report a failure as false or 0.
func fileMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.FileCanonicalize:
		return canonicalize
	case binding.FileGetBooleanAttributes:
		return fromStatus(booleanAttributes)
	case binding.FileGetLastModifiedTime:
		return fromStatus(func(s *unix.Stat_t) layout.Value { return oscall.Long(s.Mtim.Sec*1000 + s.Mtim.Nsec/1e6) })
	case binding.FileGetLength:
		return fromStatus(func(s *unix.Stat_t) layout.Value { return oscall.Long(s.Size) })
	case binding.FileCheckAccess:
		return func(c oscall.Call) (layout.Value, error) {
			access := uint32(c.Int(2)) // Java's bits are those of access(2)
			return succeeds(c, func(file string) error { return unix.Access(file, access) })
		}
	case binding.FileSetPermission:
		return func(c oscall.Call) (layout.Value, error) {
			bits := uint32(c.Int(2)) * 0o111
			if ownerOnly := c.Bool(4); ownerOnly {
				bits &= 0o700
			}
			return setPermissions(c, bits, c.Bool(3))
		}
	case binding.FileSetReadOnly:
		return func(c oscall.Call) (layout.Value, error) { return setPermissions(c, 0o222, false) }
	case binding.FileSetLastModifiedTime:
		return func(c oscall.Call) (layout.Value, error) {
			millis := c.Long(2)
			times := []unix.Timespec{{Nsec: unix.UTIME_OMIT}, {Sec: millis / 1000, Nsec: millis % 1000 * 1e6}}
			return succeeds(c, func(file string) error { return unix.UtimesNano(file, times) })
		}
	case binding.FileCreateDirectory:
		return func(c oscall.Call) (layout.Value, error) {
			return succeeds(c, func(file string) error { return unix.Mkdir(file, 0o777) })
		}
	case binding.FileDelete:
		return func(c oscall.Call) (layout.Value, error) { return succeeds(c, os.Remove) }
	case binding.FileRename:
		return func(c oscall.Call) (layout.Value, error) {
			to, err := fileName(c, 2)
			if err != nil {
				return 0, err
			}
			return succeeds(c, func(file string) error { return unix.Rename(file, c.Host().Path(to)) })
		}
	case binding.FileCreateFileExclusively:
		return createExclusively
	case binding.FileList:
		return list
	case binding.FileGetSpace:
		return space
	case binding.FileGetNameMax:
		return longestName
	}
	return nil
}

// fileName returns the name in the File that is argument i.
func fileName(c oscall.Call, i int) (string, error) {
	if c.Ref(i) == 0 {
		return "", oscall.Exception{Class: binding.NullPointerException}
	}
	return c.Encode(c.Object(i).Get(binding.FilePath).Ref())
}

// succeeds reports whether an operation works on the File that is the first argument.
func succeeds(c oscall.Call, operation func(file string) error) (layout.Value, error) {
	name, err := fileName(c, 1)
	if err != nil {
		return 0, err
	}
	return layout.BoolValue(c.Uninterrupted(func() error { return operation(c.Host().Path(name)) }) == nil), nil
}

func fromStatus(pick func(*unix.Stat_t) layout.Value) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		var status unix.Stat_t
		if found, err := succeeds(c, func(file string) error { return unix.Stat(file, &status) }); !found.Bool() {
			return 0, err
		}
		return pick(&status), nil
	}
}

func booleanAttributes(status *unix.Stat_t) layout.Value {
	const exists, regular, directory = 1, 2, 4
	switch status.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return exists | regular
	case unix.S_IFDIR:
		return exists | directory
	}
	return exists
}

func setPermissions(c oscall.Call, bits uint32, on bool) (layout.Value, error) {
	return succeeds(c, func(file string) error {
		var status unix.Stat_t
		if err := unix.Stat(file, &status); err != nil {
			return err
		}
		if on {
			return unix.Chmod(file, status.Mode|bits)
		}
		return unix.Chmod(file, status.Mode&^bits)
	})
}

func canonicalize(c oscall.Call) (layout.Value, error) {
	name, err := c.Encode(c.Ref(1))
	if err == nil {
		err = c.Block(func() (err error) {
			name, err = canonical(c.Host(), name)
			return err
		})
	}
	if err != nil {
		return 0, err
	}
	return c.Decode(name)
}

// canonical resolves the longest part of a name that exists, and tidies the rest.
func canonical(h *host.Host, name string) (string, error) {
	if len(name) > unix.PathMax {
		return "", unix.ENAMETOOLONG
	}
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
		resolved, err := h.RealPath(name[:end])
		switch {
		case err == nil && len(resolved)+len(name[end:]) >= unix.PathMax:
			return "", unix.ENAMETOOLONG
		case err == nil:
			return path.Join(resolved, name[end:]), nil
		case end < len(name) && err != unix.ENOENT && err != unix.ENOTDIR && err != unix.EACCES:
			return "", err // the last part may be anything, but the folders above must only be missing
		}
	}
	return path.Clean(name), nil
}

func createExclusively(c oscall.Call) (layout.Value, error) {
	name, err := c.Encode(c.Ref(1))
	if err != nil {
		return 0, err
	}
	err = c.Block(func() error {
		fd, _, err := c.Host().Open(c.Thread, unix.AT_FDCWD, name, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		return c.Host().CloseFD(fd)
	})
	if err == unix.EEXIST || name == "/" {
		return layout.BoolValue(false), nil
	}
	return layout.BoolValue(true), err
}

func list(c oscall.Call) (layout.Value, error) {
	var names []string
	listed, err := succeeds(c, func(file string) (err error) {
		names, err = c.Host().List(file)
		return err
	})
	if !listed.Bool() {
		return 0, err
	}
	return c.DecodeAll(names)
}

func space(c oscall.Call) (layout.Value, error) {
	var status unix.Statfs_t
	_, err := succeeds(c, func(file string) error { return unix.Statfs(file, &status) })
	blocks := [...]uint64{status.Blocks, status.Bfree, status.Bavail} // total, free, usable
	return oscall.Long(int64(blocks[c.Int(2)]) * status.Frsize), err
}

func longestName(c oscall.Call) (layout.Value, error) {
	status := unix.Statfs_t{Namelen: unix.NAME_MAX}
	if c.Ref(1) != 0 {
		name, err := c.Encode(c.Ref(1))
		if err != nil {
			return 0, err
		}
		c.Uninterrupted(func() error { return unix.Statfs(c.Host().Path(name), &status) }) // a failure leaves the default
	}
	return oscall.Long(status.Namelen), nil
}
