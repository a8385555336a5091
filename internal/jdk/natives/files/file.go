package files

import (
	"os"
	"path"
	"strings"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/filesys"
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
		return fromStatus(func(s filesys.Status) layout.Value { return oscall.Long(s.Modified.UnixMilli()) })
	case binding.FileGetLength:
		return fromStatus(func(s filesys.Status) layout.Value { return oscall.Long(s.Size) })
	case binding.FileCheckAccess:
		return func(c oscall.Call) (layout.Value, error) {
			access := uint32(c.Int(2)) // Java's bits are those of access(2)
			return succeeds(c, func(file string) error { return c.Host().CheckAccess(filesys.At(file), access) })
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
			times := filesys.Times{Modified: time.UnixMilli(c.Long(2))}
			return succeeds(c, func(file string) error { return filesys.At(file).SetTimes(times, 0) })
		}
	case binding.FileCreateDirectory:
		return func(c oscall.Call) (layout.Value, error) {
			return succeeds(c, func(file string) error { return filesys.At(file).MakeDirectory(0o777) })
		}
	case binding.FileDelete:
		return func(c oscall.Call) (layout.Value, error) { return succeeds(c, os.Remove) }
	case binding.FileRename:
		return func(c oscall.Call) (layout.Value, error) {
			to, err := fileName(c, 2)
			if err != nil {
				return 0, err
			}
			target := filesys.At(c.Host().Path(to))
			return succeeds(c, func(file string) error { return filesys.At(file).Rename(target) })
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

func fromStatus(pick func(filesys.Status) layout.Value) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		var status filesys.Status
		found, err := succeeds(c, func(file string) (err error) {
			status, err = c.Host().Status(filesys.At(file), 0)
			return err
		})
		if !found.Bool() {
			return 0, err
		}
		return pick(status), nil
	}
}

func booleanAttributes(status filesys.Status) layout.Value {
	const exists, regular, directory = 1, 2, 4
	switch status.Kind() {
	case filesys.Regular:
		return exists | regular
	case filesys.Directory:
		return exists | directory
	}
	return exists
}

func setPermissions(c oscall.Call, bits uint32, on bool) (layout.Value, error) {
	return succeeds(c, func(file string) error {
		status, err := filesys.At(file).Status(0)
		if err != nil {
			return err
		}
		if on {
			return filesys.At(file).SetMode(status.Mode|bits, 0)
		}
		return filesys.At(file).SetMode(status.Mode&^bits, 0)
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
	if len(name) > filesys.MaxPath {
		return "", errno.ENAMETOOLONG
	}
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
		resolved, err := h.RealPath(name[:end])
		switch {
		case err == nil && len(resolved)+len(name[end:]) >= filesys.MaxPath:
			return "", errno.ENAMETOOLONG
		case err == nil:
			return path.Join(resolved, name[end:]), nil
		case end < len(name) && err != errno.ENOENT && err != errno.ENOTDIR && err != errno.EACCES:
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
		fd, _, err := c.Host().Open(c.Thread, filesys.At(name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		return c.Host().CloseFD(fd)
	})
	if err == errno.EEXIST || name == "/" {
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
	name, err := fileName(c, 1)
	if err != nil {
		return 0, err
	}
	volume, _ := volumeAt(c, c.Host().Path(name)) // a failure gives no space
	blocks := [...]uint64{volume.TotalBlocks, volume.FreeBlocks, volume.UsableBlocks}
	return oscall.Long(int64(blocks[c.Int(2)]) * volume.BlockSize), nil
}

func longestName(c oscall.Call) (layout.Value, error) {
	if c.Ref(1) != 0 {
		name, err := c.Encode(c.Ref(1))
		if err != nil {
			return 0, err
		}
		if volume, err := volumeAt(c, c.Host().Path(name)); err == nil {
			return oscall.Long(volume.MaxName), nil
		}
	}
	return oscall.Long(filesys.MaxName), nil
}
