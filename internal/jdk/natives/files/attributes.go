package files

import (
	"cmp"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/runtime/layout"
)

// stat fills in the UnixFileAttributes that is argument i.
func stat(c oscall.Call, path filesys.Path, flags, i int) error {
	var s filesys.Status
	err := c.Uninterrupted(func() (err error) {
		s, err = c.Host().FullStatus(path, flags)
		return err
	})
	if err != nil {
		return err
	}
	attributes := c.Object(i)
	attributes.Set(binding.AttributeStMode, oscall.Int(s.Mode))
	attributes.Set(binding.AttributeStIno, oscall.Long(s.Inode))
	attributes.Set(binding.AttributeStDev, oscall.Long(s.Device))
	attributes.Set(binding.AttributeStRdev, oscall.Long(s.SpecialDevice))
	attributes.Set(binding.AttributeStNlink, oscall.Int(s.Links))
	attributes.Set(binding.AttributeStUid, oscall.Int(s.User))
	attributes.Set(binding.AttributeStGid, oscall.Int(s.Group))
	attributes.Set(binding.AttributeStSize, oscall.Long(s.Size))
	setTime := func(seconds, nanoseconds binding.Field, t time.Time) {
		attributes.Set(seconds, oscall.Long(t.Unix()))
		attributes.Set(nanoseconds, oscall.Long(t.Nanosecond()))
	}
	setTime(binding.AttributeStAtimeSec, binding.AttributeStAtimeNsec, s.Accessed)
	setTime(binding.AttributeStMtimeSec, binding.AttributeStMtimeNsec, s.Modified)
	setTime(binding.AttributeStCtimeSec, binding.AttributeStCtimeNsec, s.Changed)
	setTime(binding.AttributeStBirthtimeSec, binding.AttributeStBirthtimeNsec, cmp.Or(s.Born, time.Unix(0, 0)))
	attributes.Set(binding.AttributeBirthtimeAvailable, layout.BoolValue(!s.Born.IsZero()))
	return nil
}

func volumeAt(c oscall.Call, name string) (volume filesys.Volume, err error) {
	err = c.Uninterrupted(func() (err error) {
		volume, err = filesys.VolumeAt(name)
		return err
	})
	return volume, err
}

func statFileSystem(c oscall.Call) (layout.Value, error) {
	s, err := volumeAt(c, nameAt(c, 0))
	if err != nil {
		return 0, err
	}
	attributes := c.Object(1)
	attributes.Set(binding.StoreFFrsize, oscall.Long(s.BlockSize))
	attributes.Set(binding.StoreFBlocks, oscall.Long(s.TotalBlocks))
	attributes.Set(binding.StoreFBfree, oscall.Long(s.FreeBlocks))
	attributes.Set(binding.StoreFBavail, oscall.Long(s.UsableBlocks))
	return 0, nil
}
