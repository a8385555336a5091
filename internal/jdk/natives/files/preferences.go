package files

import (
	"os"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

// preferencesMethod serves java.util.prefs, which takes errors as numbers.
func preferencesMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.PreferencesLockFile:
		return lockPreferences
	case binding.PreferencesUnlockFile:
		return func(c oscall.Call) (layout.Value, error) { return oscall.Int(errno.Of(c.Close(c.FD(0)))), nil }
	case binding.PreferencesChmod:
		return func(c oscall.Call) (layout.Value, error) {
			name, err := c.Encode(c.Ref(0))
			if err != nil {
				return 0, err
			}
			permissions := uint32(c.Int(1))
			err = c.Uninterrupted(func() error { return filesys.At(c.Host().Path(name)).SetMode(permissions, 0) })
			return oscall.Int(errno.Of(err)), nil
		}
	}
	return nil
}

// lockPreferences returns the descriptor that holds the lock, or 0, and the error number.
func lockPreferences(c oscall.Call) (layout.Value, error) {
	name, err := c.Encode(c.Ref(0))
	if err != nil {
		return 0, err
	}
	permissions, flags, kind := uint32(c.Int(1)), os.O_WRONLY, host.Exclusive
	if shared := c.Bool(2); shared {
		flags, kind = os.O_RDONLY, host.Shared
	}
	var holder host.FD
	err = c.Block(func() error {
		fd, _, err := c.Host().Open(c.Thread, filesys.At(name), flags, 0)
		if err == errno.ENOENT && kind == host.Exclusive {
			fd, _, err = c.Host().Open(c.Thread, filesys.At(name), flags|os.O_CREATE, permissions)
			// Whatever the umask, other users must be able to take the lock.
			_ = c.Hold(fd).Descriptor().SetMode(permissions)
		}
		if err != nil {
			return err
		}
		if err := c.Hold(fd).TryLock(kind, host.Region{}); err != nil {
			c.Host().CloseFD(fd)
			return err
		}
		holder = fd
		return nil
	})
	return c.NewInts(int32(holder), int32(errno.Of(err))), nil
}
