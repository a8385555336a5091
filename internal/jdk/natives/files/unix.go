package files

import (
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

// unixMethod serves UnixNativeDispatcher, whose methods are C's functions of the same
// names. Strings and buffers are in native memory, so most run outside the Java state whole.
func (n *Natives) unixMethod(method binding.Method) oscall.Func {
	if call := systemCall(method); call != nil {
		return func(c oscall.Call) (layout.Value, error) { return 0, c.Uninterrupted(func() error { return call(c) }) }
	}
	if call := countingCall(method); call != nil {
		return func(c oscall.Call) (layout.Value, error) {
			var count int
			err := c.Uninterrupted(func() (err error) {
				count, err = call(c)
				return err
			})
			return oscall.Int(count), err
		}
	}
	if call := n.namingCall(method); call != nil {
		return func(c oscall.Call) (layout.Value, error) {
			var text string
			err := c.Uninterrupted(func() (err error) {
				text, err = call(c)
				return err
			})
			if err != nil || text == "" {
				return 0, err
			}
			return c.NewBytes(text), nil
		}
	}
	switch method {
	case binding.UnixInit:
		const openat, extendedAttributes, birthTime = 1 << 1, 1 << 3, 1 << 16
		return oscall.Constant(openat | extendedAttributes | birthTime)
	case binding.UnixFchmodatNoFollowSupported: // Linux gives links no permissions
		return oscall.Constant(layout.BoolValue(false))
	case binding.UnixOpen:
		return func(c oscall.Call) (layout.Value, error) { return openAt(c, filesys.WorkingDirectory, 0) }
	case binding.UnixOpenat:
		return func(c oscall.Call) (layout.Value, error) { return openAt(c, c.Descriptor(0), 1) }
	case binding.UnixAccess:
		return func(c oscall.Call) (layout.Value, error) {
			err := c.Uninterrupted(func() error { return c.Host().CheckAccess(pathAt(c, 0), uint32(c.Int(1))) })
			return oscall.Int(errno.Of(err)), nil
		}
	case binding.UnixStat:
		return func(c oscall.Call) (layout.Value, error) {
			return oscall.Int(errno.Of(stat(c, pathAt(c, 0), 0, 1))), nil
		}
	case binding.UnixLstat:
		return func(c oscall.Call) (layout.Value, error) {
			return 0, stat(c, pathAt(c, 0), filesys.NoFollow, 1)
		}
	case binding.UnixFstat:
		return func(c oscall.Call) (layout.Value, error) {
			return 0, stat(c, filesys.Path{Dir: c.Descriptor(0)}, filesys.DirItself, 1)
		}
	case binding.UnixFstatat:
		return func(c oscall.Call) (layout.Value, error) {
			return 0, stat(c, pathFrom(c, 0), int(c.Int(2)), 3)
		}
	case binding.UnixStatvfs:
		return statFileSystem
	case binding.UnixOpendir:
		return n.openDirectory
	case binding.UnixFdopendir:
		return n.adoptDirectory
	case binding.UnixClosedir:
		return func(c oscall.Call) (layout.Value, error) { return 0, c.Close(n.directories.Remove(c.Long(0)).FD) }
	case binding.UnixRewind:
		return func(c oscall.Call) (layout.Value, error) {
			n.mountTables.Get(c.Long(0)).next = 0
			return 0, nil
		}
	case binding.UnixGetlinelen:
		return func(c oscall.Call) (layout.Value, error) {
			if line, ok := n.mountTables.Get(c.Long(0)).line(); ok {
				return oscall.Int(len(line)), nil
			}
			return oscall.Int(endOfStream), nil
		}
	}
	return nil
}

// nameAt returns the kernel's name for the file that argument i names.
func nameAt(c oscall.Call, i int) string { return c.Host().Path(c.CString(i)) }

func pathAt(c oscall.Call, i int) filesys.Path { return filesys.At(nameAt(c, i)) }

// pathFrom returns the file that argument i+1 names, from the directory that is argument i.
func pathFrom(c oscall.Call, i int) filesys.Path {
	if dir := c.Descriptor(i); dir != filesys.WorkingDirectory {
		return filesys.Path{Dir: dir, Name: c.CString(i + 1)}
	}
	return pathAt(c, i+1)
}

// systemCall returns a method that has no result.
func systemCall(method binding.Method) func(oscall.Call) error {
	switch method {
	case binding.UnixClose:
		return func(c oscall.Call) error { return c.Host().CloseFD(c.FD(0)) }
	case binding.UnixLink:
		return func(c oscall.Call) error { return pathAt(c, 1).MakeLink(pathAt(c, 0)) }
	case binding.UnixSymlink:
		return func(c oscall.Call) error { return pathAt(c, 1).MakeSymlink(c.CString(0)) }
	case binding.UnixUnlink:
		return func(c oscall.Call) error { return pathAt(c, 0).Remove(0) }
	case binding.UnixUnlinkat:
		return func(c oscall.Call) error { return pathFrom(c, 0).Remove(int(c.Int(2))) }
	case binding.UnixMknod:
		return func(c oscall.Call) error { return pathAt(c, 0).MakeNode(uint32(c.Int(1)), int(c.Long(2))) }
	case binding.UnixRename:
		return func(c oscall.Call) error { return pathAt(c, 0).Rename(pathAt(c, 1)) }
	case binding.UnixRenameat:
		return func(c oscall.Call) error { return pathFrom(c, 0).Rename(pathFrom(c, 2)) }
	case binding.UnixMkdir:
		return func(c oscall.Call) error { return pathAt(c, 0).MakeDirectory(uint32(c.Int(1))) }
	case binding.UnixRmdir:
		return func(c oscall.Call) error { return pathAt(c, 0).Remove(filesys.OnlyDirectory) }
	case binding.UnixChown:
		return func(c oscall.Call) error { return pathAt(c, 0).SetOwner(int(c.Int(1)), int(c.Int(2)), 0) }
	case binding.UnixLchown:
		return func(c oscall.Call) error {
			return pathAt(c, 0).SetOwner(int(c.Int(1)), int(c.Int(2)), filesys.NoFollow)
		}
	case binding.UnixFchown:
		return func(c oscall.Call) error { return c.Descriptor(0).SetOwner(int(c.Int(1)), int(c.Int(2))) }
	case binding.UnixChmod:
		return func(c oscall.Call) error { return pathAt(c, 0).SetMode(uint32(c.Int(1)), 0) }
	case binding.UnixFchmod:
		return func(c oscall.Call) error { return c.Descriptor(0).SetMode(uint32(c.Int(1))) }
	case binding.UnixFchmodat:
		return func(c oscall.Call) error {
			return pathFrom(c, 0).SetMode(uint32(c.Int(2)), int(c.Int(3)))
		}
	case binding.UnixFutimens:
		return func(c oscall.Call) error { return c.Descriptor(0).SetTimes(timesAt(c, 1)) }
	case binding.UnixUtimensat:
		return func(c oscall.Call) error {
			return pathFrom(c, 0).SetTimes(timesAt(c, 2), int(c.Int(4)))
		}
	case binding.UnixFsetxattr:
		return func(c oscall.Call) error { return c.Descriptor(0).SetAttribute(c.CString(1), c.Buffer(2)) }
	case binding.UnixFremovexattr:
		return func(c oscall.Call) error { return c.Descriptor(0).RemoveAttribute(c.CString(1)) }
	}
	return nil
}

// countingCall returns a method whose result is an int.
func countingCall(method binding.Method) func(oscall.Call) (int, error) {
	switch method {
	case binding.UnixDup:
		return func(c oscall.Call) (int, error) {
			fd, err := c.Hold(c.FD(0)).Dup()
			return int(fd), err
		}
	case binding.UnixRead:
		return func(c oscall.Call) (int, error) { return c.Hold(c.FD(0)).Read(c.Thread, c.Buffer(1)) }
	case binding.UnixWrite:
		return func(c oscall.Call) (int, error) { return c.Hold(c.FD(0)).Write(c.Thread, c.Buffer(1)) }
	case binding.UnixFgetxattr:
		return func(c oscall.Call) (int, error) { return c.Descriptor(0).Attribute(c.CString(1), c.Buffer(2)) }
	case binding.UnixFlistxattr:
		return func(c oscall.Call) (int, error) { return c.Descriptor(0).ListAttributes(c.Buffer(1)) }
	case binding.UnixGetpwnam:
		return func(c oscall.Call) (int, error) { return c.Host().UserID(c.CString(0)), nil }
	case binding.UnixGetgrnam:
		return func(c oscall.Call) (int, error) { return c.Host().GroupID(c.CString(0)), nil }
	}
	return nil
}

// namingCall returns a method whose result is a byte array, or null for "".
func (n *Natives) namingCall(method binding.Method) func(oscall.Call) (string, error) {
	switch method {
	case binding.UnixGetcwd:
		return func(c oscall.Call) (string, error) { return c.Host().Getwd() }
	case binding.UnixReadlink:
		return func(c oscall.Call) (string, error) { return c.Host().Readlink(c.CString(0)) }
	case binding.UnixRealpath:
		return func(c oscall.Call) (string, error) { return c.Host().RealPath(c.CString(0)) }
	case binding.UnixReaddir:
		return func(c oscall.Call) (string, error) { return c.Host().Next(n.directories.Get(c.Long(0))) }
	case binding.UnixStrerror:
		return func(c oscall.Call) (string, error) { return errno.Describe(errno.Number(c.Int(0))), nil }
	case binding.UnixGetpwuid:
		return func(c oscall.Call) (string, error) {
			name, _, err := c.Host().User(uint32(c.Int(0)))
			return name, err
		}
	case binding.UnixGetgrgid:
		return func(c oscall.Call) (string, error) { return c.Host().Group(uint32(c.Int(0))) }
	}
	return nil
}

// timesAt returns the access and modification times that start at argument i.
func timesAt(c oscall.Call, i int) filesys.Times {
	return filesys.Times{Accessed: time.Unix(0, c.Long(i)), Modified: time.Unix(0, c.Long(i+1))}
}

// openAt takes the name, flags and permissions from argument i on.
func openAt(c oscall.Call, dir filesys.Descriptor, i int) (layout.Value, error) {
	var fd host.FD
	err := c.Block(func() (err error) {
		path := filesys.Path{Dir: dir, Name: c.CString(i)}
		fd, _, err = c.Host().Open(c.Thread, path, kernelFlags(int(c.Int(i+1))), uint32(c.Int(i+2)))
		return err
	})
	return oscall.Int(fd), err
}

// kernelFlags translates the flags of open. Two differ between x86-64 and arm64, and the
// library has those of the machine that it was built for. The four values are all different,
// and the library never passes the flags that they stand for on the other machine.
func kernelFlags(flags int) int {
	const noFollow, direct = 0x20000 | 0x8000, 0x4000 | 0x10000
	translated := flags &^ (noFollow | direct)
	if flags&noFollow != 0 {
		translated |= filesys.OpenNoFollow
	}
	if flags&direct != 0 {
		translated |= filesys.OpenDirect
	}
	return translated
}

func (n *Natives) openDirectory(c oscall.Call) (layout.Value, error) {
	var directory *host.Directory
	err := c.Block(func() (err error) {
		directory, err = c.Host().OpenDirectory(c.CString(0))
		return err
	})
	if err != nil {
		return 0, err
	}
	return oscall.Long(n.directories.Add(directory)), nil
}

func (n *Natives) adoptDirectory(c oscall.Call) (layout.Value, error) {
	status, err := c.Host().Status(filesys.Path{Dir: c.Descriptor(0)}, filesys.DirItself)
	if err != nil {
		return 0, err
	}
	if status.Kind() != filesys.Directory {
		return 0, errno.ENOTDIR
	}
	return oscall.Long(n.directories.Add(c.Host().NewDirectory(c.FD(0)))), nil
}
