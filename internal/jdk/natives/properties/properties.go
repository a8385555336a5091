// Package properties holds the native methods that describe the machine and its
// settings: system properties, the user, the locale and the time zone.
package properties

import (
	"cmp"
	"os"
	"runtime"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/platform/machine"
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
func (n *Natives) Find(method binding.Method) oscall.Func {
	switch method {
	case binding.PlatformProperties:
		return n.properties
	case binding.UnixSystemGetUnixInfo:
		return identity
	case binding.TimeZoneGetSystemTimeZoneID:
		return func(c oscall.Call) (layout.Value, error) {
			var id string
			c.Thread.Blocking(func() { id = systemZoneFiles().id(c.Host().Getenv("TZ")) })
			if id == "" {
				return 0, nil
			}
			return c.Decode(id)
		}
	case binding.TimeZoneGetSystemGMTOffsetID:
		return func(c oscall.Call) (layout.Value, error) {
			return c.NewText(systemZoneFiles().offsetID(c.Host().Getenv("TZ"), time.Now())), nil
		}
	}
	return nil
}

// identity fills in the UnixSystem that JAAS logs in from.
func identity(c oscall.Call) (layout.Value, error) {
	groups, err := os.Getgroups()
	if err != nil {
		return 0, err
	}
	if name, _, err := c.Host().User(uint32(os.Getuid())); err == nil {
		decoded, err := c.Decode(name)
		if err != nil {
			return 0, err
		}
		c.Object(0).Set(binding.UnixSystemUsername, decoded)
	}
	array := c.Thread.NewPrimitiveArray(layout.Long, len(groups))
	for i, group := range groups {
		c.Thread.Mem.Longs(array)[i] = int64(group)
	}
	c.Object(0).Set(binding.UnixSystemGroups, layout.RefValue(array))
	c.Object(0).Set(binding.UnixSystemUid, oscall.Long(os.Getuid()))
	c.Object(0).Set(binding.UnixSystemGid, oscall.Long(os.Getgid()))
	return 0, nil
}

// Property is a system property that the machine decides.
type Property struct {
	Slot  binding.Field // the constant of SystemProps.Raw that gives its place
	Value string
}

// Properties returns all of them but the working directory.
func (n *Natives) Properties() []Property {
	user, home, _ := n.host.User(uint32(os.Getuid()))
	if len(home) < 2 { // a service's account may have "/"
		home = n.host.Getenv("HOME")
	}
	system, release := machine.Kernel()
	arch := runtime.GOARCH
	if arch == "arm64" {
		arch = "aarch64"
	}
	display, format := n.messages.locale(), n.characters.locale()
	return []Property{
		{binding.PropertyDisplayLanguage, display.language},
		{binding.PropertyDisplayCountry, display.country},
		{binding.PropertyDisplayScript, display.script},
		{binding.PropertyDisplayVariant, display.variant},
		{binding.PropertyFormatLanguage, format.language},
		{binding.PropertyFormatCountry, format.country},
		{binding.PropertyFormatScript, format.script},
		{binding.PropertyFormatVariant, format.variant},
		{binding.PropertyNativeEncoding, n.Encoding()},
		{binding.PropertySunJnuEncoding, n.Encoding()},
		{binding.PropertyFileSeparator, "/"},
		{binding.PropertyLineSeparator, "\n"},
		{binding.PropertyPathSeparator, ":"},
		{binding.PropertyJavaIoTmpdir, "/tmp"},
		{binding.PropertyOsArch, arch},
		{binding.PropertyOsName, system},
		{binding.PropertyOsVersion, release},
		{binding.PropertySunArchDataModel, "64"},
		{binding.PropertySunCpuEndian, "little"},
		{binding.PropertySunIoUnicodeEncoding, "UnicodeLittle"},
		{binding.PropertyUserHome, cmp.Or(home, "?")},
		{binding.PropertyUserName, cmp.Or(user, "?")},
	}
}

// WorkingDirectory returns the value of user.dir, given the encoding of file names, or throws.
func WorkingDirectory(t *rt.Thread, encoding string) layout.Ref {
	return oscall.Func(workingDirectory).Native(encoding)(t, 0).Ref()
}

// Decode returns the value of a Property as a Java string, or throws.
func (n *Natives) Decode(t *rt.Thread, value string) layout.Ref {
	decode := oscall.Func(func(c oscall.Call) (layout.Value, error) { return c.Decode(value) })
	return decode.Native(n.encoding)(t, 0).Ref()
}

// IsCommonEncoding reports whether an encoding is that of the C locale, or UTF-8.
func IsCommonEncoding(name string) bool { return name == asciiEncoding || name == "UTF-8" }

func workingDirectory(c oscall.Call) (layout.Value, error) {
	dir, err := c.Host().Getwd()
	if err != nil {
		const message = "Properties init: Could not determine current working directory."
		return 0, oscall.Exception{Class: binding.Error, Message: message}
	}
	return c.Decode(dir)
}

// properties fills an array whose layout is given by constants of the calling class.
func (n *Natives) properties(c oscall.Call) (layout.Value, error) {
	t := c.Thread
	slot := func(constant binding.Field) int { return int(*t.Static(constant).Int32()) }
	array := t.Handle(t.NewArray(t.VM.Classes.String.ArrayClass(), slot(binding.PropertyCount)))
	for _, p := range n.Properties() {
		if p.Value == "" {
			continue
		}
		value, err := c.Decode(p.Value)
		if err != nil {
			return 0, err
		}
		t.SetElement(array.Ref(), slot(p.Slot), value.Ref())
	}
	dir, err := workingDirectory(c)
	t.SetElement(array.Ref(), slot(binding.PropertyUserDir), dir.Ref())
	return layout.RefValue(array.Ref()), err
}
