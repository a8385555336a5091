package libc

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/runtime/layout"
)

// The flags of dlopen.
const (
	Lazily   = 0x1
	Globally = 0x100 // every later library sees its symbols, and so does dlsym with no handle
)

// LoadImage loads a library that is in no file, for good. It must have no constructors. The name is only for the
// kernel's list of mappings.
func (c *Library) LoadImage(name string, image []byte, flags layout.Addr) error {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return fmt.Errorf("create a memory file: %w", err)
	}
	file := os.NewFile(uintptr(fd), name)
	defer file.Close()
	if _, err := file.Write(image); err != nil {
		return err
	}
	// The loader knows a library by its path from now on, and the descriptor will name other files.
	// So each image gets a spelling that nothing else uses.
	path := fmt.Sprintf("/proc/self/fd/%s%d", strings.Repeat("./", int(c.images.Add(1))), fd)
	text := c.Allocate(len(path) + 1)
	if text == 0 {
		return unix.ENOMEM
	}
	defer c.call(c.Free, text)
	copy(text.Bytes(len(path)), path)
	runtime.LockOSThread() // dlerror answers for its thread
	defer runtime.UnlockOSThread()
	if c.call(c.Dlopen, text, flags) == 0 {
		return errors.New(String(c.call(c.Dlerror)))
	}
	return nil
}
