package host

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/memfs"
)

// This file shows a VM the files of Config.Files as if they were on a read-only disk. Only opening one reaches the
// kernel: it gets a memory file with a copy, so all that can be done with a descriptor works as it is.

// findInMemory returns the file that a path leads to. Both results are nil if the path is the kernel's.
func (h *Host) findInMemory(p filesys.Path) (*memfs.File, error) {
	if h.files == nil {
		return nil, nil
	}
	name := p.Name
	if p.Dir != filesys.WorkingDirectory && !strings.HasPrefix(name, "/") {
		dir := h.descriptors.get(FD(p.Dir))
		if dir == nil || dir.inMemory == nil {
			return nil, nil
		}
		if name == "" {
			return dir.inMemory, nil
		}
		name = dir.inMemory.Name + "/" + name
	}
	if !h.files.Covers(name) {
		return nil, nil
	}
	return h.files.Find(name)
}

// Status is p.Status for a path of the VM's.
func (h *Host) Status(p filesys.Path, flags int) (filesys.Status, error) {
	return h.status(p, flags, filesys.Path.Status)
}

// FullStatus is p.FullStatus for a path of the VM's.
func (h *Host) FullStatus(p filesys.Path, flags int) (filesys.Status, error) {
	return h.status(p, flags, filesys.Path.FullStatus)
}

type statusCall func(p filesys.Path, flags int) (filesys.Status, error)

func (h *Host) status(p filesys.Path, flags int, askKernel statusCall) (filesys.Status, error) {
	f, err := h.findInMemory(p)
	if err != nil {
		return filesys.Status{}, err
	}
	if f == nil {
		return askKernel(p, flags)
	}
	made := h.files.Made
	return filesys.Status{
		Mode: modeOf(f), Links: 1, User: uint32(os.Geteuid()), Group: uint32(os.Getegid()),
		Inode: f.Number, Size: int64(len(f.Data)), Accessed: made, Modified: made, Changed: made,
	}, nil
}

func modeOf(f *memfs.File) uint32 {
	if f.IsDir {
		return unix.S_IFDIR | 0o755
	}
	return unix.S_IFREG | 0o644
}

// CheckAccess is p.CheckAccess for a path of the VM's.
func (h *Host) CheckAccess(p filesys.Path, bits uint32) error {
	switch f, err := h.findInMemory(p); {
	case err != nil:
		return err
	case f == nil:
		return p.CheckAccess(bits)
	case bits&unix.W_OK != 0:
		return unix.EROFS
	case bits&unix.X_OK != 0 && !f.IsDir:
		return unix.EACCES
	}
	return nil
}

func (h *Host) openInMemory(f *memfs.File, flags int) (FD, filesys.Kind, error) {
	switch {
	case flags&unix.O_EXCL != 0:
		return Closed, 0, unix.EEXIST
	case flags&unix.O_ACCMODE != unix.O_RDONLY:
		return Closed, 0, unix.EROFS
	case flags&unix.O_DIRECTORY != 0 && !f.IsDir:
		return Closed, 0, unix.ENOTDIR
	}
	raw, err := filesys.NewMemoryFile("moka-file", f.Data)
	fd, err := h.own(&File{raw: raw, positioned: !f.IsDir, inMemory: f}, err)
	return fd, filesys.Kind(modeOf(f) & unix.S_IFMT), err
}

// isFolderInMemory reports whether f is a folder, though the kernel takes it for an empty file.
func (f *File) isFolderInMemory() bool { return f.inMemory != nil && f.inMemory.IsDir }

// NewDirectory starts to list a directory that is open.
func (h *Host) NewDirectory(fd FD) *Directory {
	if f := h.descriptors.get(fd); f != nil && f.inMemory != nil {
		return &Directory{FD: fd, names: f.inMemory.Names, hasAllNames: true}
	}
	return &Directory{FD: fd}
}
