package snapshot

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/moka/moka/internal/persist/store"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/memfs"
	"github.com/moka/moka/internal/runtime/layout"
)

// A bundled snapshot lies in the runtime that it was made from, and is trusted as far as that runtime's classes are.
// A list beside it has its digest, and those of the files that the template has read. It is used only if all are right.

const (
	bundleName  = "lib/moka.snapshot"
	digestsName = "lib/moka.digests"
	bundleMagic = "moka bundle\n"
)

func digestedNames() []string { return []string{bundleName, "lib/modules", "lib/tzdb.dat"} }

// WriteBundle saves a state in the runtime in dir, and replaces any that is there.
func WriteBundle(dir, key string, s *State) error {
	header := make([]byte, store.HeaderSize)
	copy(header, bundleMagic)
	if err := os.WriteFile(filepath.Join(dir, bundleName), append(header, encode(key, s)...), 0o666); err != nil {
		return err
	}
	var digests []byte
	for _, name := range digestedNames() {
		contents, err := memfs.Read(os.DirFS(dir), name)
		if err != nil {
			return err
		}
		digests = fmt.Appendf(digests, "%x %s\n", contents.Digest(), name)
	}
	return os.WriteFile(filepath.Join(dir, digestsName), digests, 0o666)
}

// OpenBundle returns the snapshot of the runtime that is the folder dir of a tree.
func OpenBundle(files *memfs.Tree, dir, key string) (*File, error) {
	if err := checkDigests(files, dir); err != nil {
		return nil, err
	}
	bundle, err := files.Find(dir + "/" + bundleName)
	if err != nil {
		return nil, err
	}
	data := bundle.Data
	if len(data) < store.HeaderSize+4 || string(data[:len(bundleMagic)]) != bundleMagic {
		return nil, store.ErrDamaged
	}
	source := &inMemory{data: data}
	f := &File{file: source, head: data[:binary.LittleEndian.Uint32(data[store.HeaderSize:])]}
	if err := f.readHead(key); err != nil {
		return nil, err
	}
	source.copyCode(f.positionOf(f.textIndex()), f.TextSize())
	return f, nil
}

func checkDigests(files *memfs.Tree, dir string) error {
	list, err := files.Find(dir + "/" + digestsName)
	if err != nil {
		return err
	}
	lines := strings.NewReader(string(list.Data))
	for _, name := range digestedNames() {
		var digest []byte
		if _, err := fmt.Fscanf(lines, "%x "+name+"\n", &digest); err != nil || len(digest) != len(memfs.Digest{}) {
			return store.ErrDamaged
		}
		if f, err := files.Find(dir + "/" + name); err != nil || !f.Has(memfs.Digest(digest)) {
			return errors.New(name + " has changed since the snapshot was made")
		}
	}
	return nil
}

// inMemory is a whole file. The linker does not put one on a page boundary, so its ranges cannot be mapped.
type inMemory struct {
	data []byte

	copying sync.WaitGroup
	code    *os.File // a memory file, or nil with the cause in codeErr
	codeErr error
}

// copyCode starts to copy the machine code, so that it is ready when the other ranges have been copied.
func (m *inMemory) copyCode(position, size int) {
	m.copying.Go(func() {
		var fd int
		fd, m.codeErr = filesys.NewMemoryFile("moka-boot-code", m.data[position:][:size])
		if m.codeErr == nil {
			m.code = os.NewFile(uintptr(fd), "boot code")
		}
	})
}

func (m *inMemory) MapData(at layout.Addr, position, size int) error {
	return addrspace.Between(at, at+layout.Addr(size)).OverlayCopy(m.data[position:][:size])
}

func (m *inMemory) MapCode(at layout.Addr, _, size int) error {
	m.copying.Wait()
	if m.codeErr != nil {
		return m.codeErr
	}
	return addrspace.Between(at, at+layout.Addr(size)).Overlay(m.code, 0, addrspace.Executable())
}

func (m *inMemory) Close() {
	m.copying.Wait()
	if m.code != nil {
		m.code.Close()
		m.code = nil
	}
}
