package files

import (
	"os"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/runtime/layout"
)

// linuxMethod serves the mount table and Files.copy.
func (n *Natives) linuxMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.LinuxSetmntent:
		return n.openMountTable
	case binding.LinuxGetmntent:
		return n.nextMount
	case binding.LinuxEndmntent:
		return func(c oscall.Call) (layout.Value, error) {
			n.mountTables.Remove(c.Long(0))
			return 0, nil
		}
	case binding.LinuxPosixFadvise:
		return func(c oscall.Call) (layout.Value, error) {
			return oscall.Int(errno.Of(c.Descriptor(0).Advise(c.Long(1), c.Long(2), int(c.Int(3))))), nil
		}
	case binding.LinuxDirectCopy:
		return copyDirectly
	case binding.LinuxBufferedCopy:
		return copyThroughBuffer
	}
	return nil
}

func (n *Natives) openMountTable(c oscall.Call) (layout.Value, error) {
	var text []byte
	err := c.Block(func() (err error) {
		text, err = os.ReadFile(nameAt(c, 0))
		return err
	})
	if err != nil {
		return 0, errno.Of(err)
	}
	return oscall.Long(n.mountTables.Add(newMountTable(string(text)))), nil
}

func (n *Natives) nextMount(c oscall.Call) (layout.Value, error) {
	m, ok := n.mountTables.Get(c.Long(0)).mount()
	if !ok {
		return oscall.Int(endOfStream), nil
	}
	fields := [...]binding.Field{binding.MountName, binding.MountDir, binding.MountFstype, binding.MountOpts}
	for i, field := range fields {
		c.Object(1).Set(field, c.NewBytes(m[i]))
	}
	return 0, nil
}

// copyAll repeats a step until it copies nothing, or the int at cancel is set.
func copyAll(c oscall.Call, cancel layout.Addr, step func() (int, error)) (total int, err error) {
	err = c.Uninterrupted(func() error {
		for cancel == 0 || cancel.Atomic32().Load() == 0 {
			n, err := step()
			if err != nil || n == 0 {
				return err
			}
			total += n
		}
		return errno.ECANCELED
	})
	return total, err
}

func copyDirectly(c oscall.Call) (layout.Value, error) {
	const mostAtOnce = 8 << 20
	to, from := c.Descriptor(0), c.Descriptor(1)
	total, err := copyAll(c, c.Address(2), func() (int, error) {
		return to.CopyFrom(from, nil, mostAtOnce)
	})
	// Some files, as in /proc, look empty to the kernel's copy.
	if err == nil && total == 0 || filesys.CannotCopy(err) {
		return oscall.Int(oscall.UnsupportedCase), nil
	}
	return 0, err
}

func copyThroughBuffer(c oscall.Call) (layout.Value, error) {
	to, from, buffer := c.Hold(c.FD(0)), c.Hold(c.FD(1)), c.Buffer(2)
	_, err := copyAll(c, c.Address(4), func() (int, error) {
		n, err := from.Read(c.Thread, buffer)
		if err != nil {
			return 0, err
		}
		return n, to.WriteAll(c.Thread, buffer[:n])
	})
	return 0, err
}
