package host

import (
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/memfs"
)

// Readlink returns the target of a symbolic link.
func (h *Host) Readlink(name string) (string, error) {
	if f, err := h.findInMemory(filesys.At(name)); err != nil {
		return "", err
	} else if f != nil {
		return "", unix.EINVAL
	}
	var target [unix.PathMax]byte
	n, err := unix.Readlink(h.Path(name), target[:])
	if err != nil {
		return "", err
	}
	return string(target[:n]), nil
}

// RealPath is realpath(3): the absolute name of an existing file, through no link.
// filepath.EvalSymlinks would hide the kernel's errors, which Java reports.
func (h *Host) RealPath(name string) (resolved string, err error) {
	const mostLinks = 40
	if name == "" {
		return "", unix.ENOENT
	}
	resolved = "/"
	if h.files.Covers(name) { // the folders above need not exist
		resolved, name = memfs.Root, name[len(memfs.Root):]
	} else if name[0] != '/' {
		resolved, err = h.Getwd()
		if err != nil {
			return "", err
		}
	}
	for links := 0; name != ""; {
		part, rest, more := strings.Cut(name, "/")
		name = rest
		if part == "" {
			continue
		}
		// The kernel checks that even "." and ".." are looked up in a directory.
		target, err := h.Readlink(strings.TrimSuffix(resolved, "/") + "/" + part)
		switch {
		case err == unix.EINVAL: // not a link
			resolved = path.Join(resolved, part)
			if more && name == "" {
				name = "."
			}
			continue
		case err != nil:
			return "", err
		}
		links++
		if links > mostLinks {
			return "", unix.ELOOP
		}
		if path.IsAbs(target) {
			resolved = "/"
		}
		name = target
		if more {
			name += "/" + rest
		}
	}
	return resolved, nil
}

// A Directory lists the names in an open directory, without "." and "..".
type Directory struct {
	FD          FD
	names       []string
	hasAllNames bool
}

// OpenDirectory starts to list a directory. The caller closes its descriptor.
func (h *Host) OpenDirectory(name string) (*Directory, error) {
	fd, _, err := h.Open(nil, filesys.At(name), unix.O_RDONLY|unix.O_DIRECTORY, 0)
	return h.NewDirectory(fd), err
}

// Next returns the next name of a directory, or "" after the last.
func (h *Host) Next(d *Directory) (string, error) {
	for len(d.names) == 0 {
		if d.hasAllNames {
			return "", nil
		}
		var entries [8192]byte
		f := h.Hold(d.FD)
		n, err := unix.Getdents(f.Raw(), entries[:])
		f.Release()
		if err == unix.EINTR {
			continue
		}
		if n <= 0 {
			if err == unix.ENOENT { // the directory has been removed
				err = nil
			}
			return "", err
		}
		_, _, d.names = unix.ParseDirent(entries[:n], -1, nil)
	}
	name := d.names[0]
	d.names = d.names[1:]
	return name, nil
}

// List returns the names in a directory, in the kernel's order.
func (h *Host) List(name string) (names []string, err error) {
	d, err := h.OpenDirectory(name)
	if err != nil {
		return nil, err
	}
	defer h.CloseFD(d.FD)
	for {
		entry, err := h.Next(d)
		if entry == "" {
			return names, err
		}
		names = append(names, entry)
	}
}
