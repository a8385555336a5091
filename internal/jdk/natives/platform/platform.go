// Package platform holds the native methods that describe the machine and its
// settings: system properties, the user, the locale and the time zone.
package platform

import (
	"cmp"
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Natives holds what the environment of one VM says of its user.
type Natives struct {
	messages, characters localeName
	encoding             string
	host                 *host.Host
}

// New reads the locales from a VM's environment.
func New(h *host.Host) *Natives {
	messages, characters, encoding := chooseLocales(h.Getenv, localeRoot)
	return &Natives{messages, characters, encoding, h}
}

// Encoding returns the character set of file names, arguments and the environment.
func (n *Natives) Encoding() string { return n.encoding }

// Find returns the native method, or nil.
func (n *Natives) Find(class, name string) oscall.Func {
	switch class + "." + name {
	case rawProperties + ".platformProperties":
		return n.properties
	case "com/sun/security/auth/module/UnixSystem.getUnixInfo":
		return identity
	case "java/util/TimeZone.getSystemTimeZoneID":
		return func(c oscall.Call) (layout.Value, error) {
			var id string
			c.Thread.Blocking(func() { id = systemZoneFiles().id(c.Host().Getenv("TZ")) })
			if id == "" {
				return 0, nil
			}
			return c.Decode(id)
		}
	case "java/util/TimeZone.getSystemGMTOffsetID":
		return func(c oscall.Call) (layout.Value, error) {
			return c.NewText(systemZoneFiles().offsetID(c.Host().Getenv("TZ"), time.Now())), nil
		}
	}
	return nil
}

// identity fills in the UnixSystem that JAAS logs in from.
func identity(c oscall.Call) (layout.Value, error) {
	groups, err := unix.Getgroups()
	if err != nil {
		return 0, err
	}
	if name, _, err := c.Host().User(uint32(unix.Getuid())); err == nil {
		decoded, err := c.Decode(name)
		if err != nil {
			return 0, err
		}
		c.Object(0).Set("username", decoded)
	}
	array := c.Thread.NewPrimitiveArray(layout.Long, len(groups))
	for i, group := range groups {
		c.Thread.Mem.Longs(array)[i] = int64(group)
	}
	c.Object(0).Set("groups", layout.RefValue(array))
	c.Object(0).Set("uid", oscall.Long(unix.Getuid()))
	c.Object(0).Set("gid", oscall.Long(unix.Getgid()))
	return 0, nil
}

const rawProperties = "jdk/internal/util/SystemProps$Raw"

// Property is a system property that the machine decides, under the name that SystemProps.Raw has for it.
type Property struct{ Name, Value string }

// Properties returns all of them but the working directory.
func (n *Natives) Properties() []Property {
	user, home, _ := n.host.User(uint32(unix.Getuid()))
	if len(home) < 2 { // a service's account may have "/"
		home = n.host.Getenv("HOME")
	}
	var system unix.Utsname
	_ = unix.Uname(&system) // fails only for a bad address
	arch := runtime.GOARCH
	if arch == "arm64" {
		arch = "aarch64"
	}
	display, format := n.messages.locale(), n.characters.locale()
	return []Property{
		{"display_language", display.language},
		{"display_country", display.country},
		{"display_script", display.script},
		{"display_variant", display.variant},
		{"format_language", format.language},
		{"format_country", format.country},
		{"format_script", format.script},
		{"format_variant", format.variant},
		{"native_encoding", n.Encoding()},
		{"sun_jnu_encoding", n.Encoding()},
		{"file_separator", "/"},
		{"line_separator", "\n"},
		{"path_separator", ":"},
		{"java_io_tmpdir", "/tmp"},
		{"os_arch", arch},
		{"os_name", unix.ByteSliceToString(system.Sysname[:])},
		{"os_version", unix.ByteSliceToString(system.Release[:])},
		{"sun_arch_data_model", "64"},
		{"sun_cpu_endian", "little"},
		{"sun_io_unicode_encoding", "UnicodeLittle"},
		{"user_home", cmp.Or(home, "?")},
		{"user_name", cmp.Or(user, "?")},
	}
}

// WorkingDirectory returns the value of user.dir, given the encoding of file names, or throws.
func WorkingDirectory(t *rt.Thread, encoding string) layout.Ref {
	return oscall.Func(workingDirectory).Native(encoding)(t, 0).Ref()
}

func workingDirectory(c oscall.Call) (layout.Value, error) {
	dir, err := c.Host().Getwd()
	if err != nil {
		return 0, oscall.Exception{Class: "java/lang/Error", Message: "Properties init: Could not determine current working directory."}
	}
	return c.Decode(dir)
}

// properties fills an array whose layout is given by constants of the calling class.
func (n *Natives) properties(c oscall.Call) (layout.Value, error) {
	t := c.Thread
	slot := func(constant string) int { return int(*t.Static(rawProperties, constant).Int32()) }
	array := t.Handle(t.NewArray(t.VM.Classes.String.ArrayClass(), slot("FIXED_LENGTH")))
	for _, p := range n.Properties() {
		if p.Value == "" {
			continue
		}
		value, err := c.Decode(p.Value)
		if err != nil {
			return 0, err
		}
		t.SetElement(array.Ref(), slot("_"+p.Name+"_NDX"), value.Ref())
	}
	dir, err := workingDirectory(c)
	t.SetElement(array.Ref(), slot("_user_dir_NDX"), dir.Ref())
	return layout.RefValue(array.Ref()), err
}
