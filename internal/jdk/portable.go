package jdk

import (
	"cmp"
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/properties"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A portable snapshot is made on one machine and runs on others. So each run replaces more than it does in any other
// snapshot: the user, the kernel's version, the number of processors, the library path, the locale and the encoding.
// The template has the C locale.

// PortableEnvironment is the environment of a portable template.
func PortableEnvironment() []string { return []string{"LC_ALL=C"} }

// LibraryPath is the one boot property that a run from a portable snapshot may set.
const LibraryPath = "java.library.path"

// A localePart is the language, say, of the three default locales.
type localePart struct {
	key                     string
	displaySlot, formatSlot binding.Field
	base, display, format   binding.Field // of StaticProperty
}

var localeParts = [...]localePart{
	{"user.language", binding.PropertyDisplayLanguage, binding.PropertyFormatLanguage, binding.StaticPropertyUserLanguage,
		binding.StaticPropertyUserLanguageDisplay, binding.StaticPropertyUserLanguageFormat},
	{"user.script", binding.PropertyDisplayScript, binding.PropertyFormatScript, binding.StaticPropertyUserScript,
		binding.StaticPropertyUserScriptDisplay, binding.StaticPropertyUserScriptFormat},
	{"user.country", binding.PropertyDisplayCountry, binding.PropertyFormatCountry, binding.StaticPropertyUserCountry,
		binding.StaticPropertyUserCountryDisplay, binding.StaticPropertyUserCountryFormat},
	{"user.variant", binding.PropertyDisplayVariant, binding.PropertyFormatVariant, binding.StaticPropertyUserVariant,
		binding.StaticPropertyUserVariantDisplay, binding.StaticPropertyUserVariantFormat},
}

// IsReplaceable reports whether a run from a portable snapshot gets its own value of a property of the machine.
func IsReplaceable(p properties.Property) bool {
	switch p.Slot {
	case binding.PropertyUserName, binding.PropertyUserHome, binding.PropertyOsVersion:
		return true
	case binding.PropertyNativeEncoding, binding.PropertySunJnuEncoding:
		return properties.IsCommonEncoding(p.Value) // another may be missing from the runtime, which booting reports
	}
	return slices.ContainsFunc(localeParts[:], func(part localePart) bool {
		return p.Slot == part.displaySlot || p.Slot == part.formatSlot
	})
}

// IsPerMachine is IsPerRun for a portable snapshot.
func IsPerMachine(f *class.Field) bool {
	fields := []binding.Field{
		binding.StaticPropertyUserName, binding.StaticPropertyOsVersion, binding.ConcurrentHashMapProcessors,
		binding.StaticPropertyJavaLibraryPath, binding.LibraryPathsOfUser,
		binding.StaticPropertyNativeEncoding, binding.StaticPropertySunJnuEncoding, binding.FileNameCharset,
		binding.SystemInitialErr,
	}
	for _, part := range localeParts {
		fields = append(fields, part.base, part.display, part.format)
	}
	return IsPerRun(f) || slices.ContainsFunc(fields, f.Is)
}

// portableRules also have an initialiser that counts the processors run again in each run.
type portableRules struct{ templateRules }

func (portableRules) AsksTheMachine(m *class.Method) bool { return m.Name == "availableProcessors" }

// A machine gives its properties to a VM that has been restored from a portable snapshot.
type machine struct {
	t       *rt.Thread
	natives *properties.Natives
	values  map[binding.Field]string // by slot
}

func takeMachine(t *rt.Thread) {
	m := machine{t, properties.New(t.VM.Host), map[binding.Field]string{}}
	for _, p := range m.natives.Properties() {
		m.values[p.Slot] = p.Value
	}
	*t.Static(binding.ConcurrentHashMapProcessors).Int32() = int32(t.VM.AvailableProcessors())
	for _, step := range [...]func(){m.takeEncoding, m.takeUser, m.takeLocale, m.takeLibraryPath} {
		if !t.Failed() {
			step()
		}
	}
}

// set replaces a system property, and the static fields that hold it. An empty value removes it.
func (m machine) set(key, value string, fields ...binding.Field) {
	t := m.t
	text := m.natives.Decode(t, value)
	if t.Failed() {
		return
	}
	for _, f := range fields {
		*t.Static(f).Ref() = text
	}
	if value == "" {
		removeProperty(t, key)
	} else {
		setProperty(t, key, text)
	}
}

func (m machine) holds(f binding.Field, value string) bool {
	return m.t.GoString(*m.t.Static(f).Ref()) == value
}

func (m machine) takeUser() {
	m.set("user.name", m.values[binding.PropertyUserName], binding.StaticPropertyUserName)
	m.set("user.home", m.values[binding.PropertyUserHome], binding.StaticPropertyUserHome)
	m.set("os.version", m.values[binding.PropertyOsVersion], binding.StaticPropertyOsVersion)
}

func (m machine) takeEncoding() {
	t, encoding := m.t, m.natives.Encoding()
	if m.holds(binding.StaticPropertyNativeEncoding, encoding) {
		return
	}
	m.set("native.encoding", encoding, binding.StaticPropertyNativeEncoding)
	m.set("sun.jnu.encoding", encoding, binding.StaticPropertySunJnuEncoding)
	for _, key := range [...]string{"stdin.encoding", "stdout.encoding", "stderr.encoding"} {
		m.set(key, encoding)
	}
	name := func() layout.Value { return layout.RefValue(*t.Static(binding.StaticPropertyNativeEncoding).Ref()) }
	charset := t.CallStatic(binding.CharsetForName, name(), 0)
	*t.Static(binding.FileNameCharset).Ref() = charset.Ref()
	newStream := func(descriptor binding.Field) layout.Ref {
		out := t.New(binding.NewSystemOut, layout.RefValue(*t.Static(descriptor).Ref()))
		return t.CallStatic(binding.SystemNewPrintStream, layout.RefValue(out), name()).Ref()
	}
	out := newStream(binding.DescriptorOut)
	*t.Static(binding.SystemOut).Ref() = out
	err := newStream(binding.DescriptorErr)
	*t.Static(binding.SystemErr).Ref(), *t.Static(binding.SystemInitialErr).Ref() = err, err
}

// takeLocale is like a call of Locale.setDefault before all else, which package deferred makes count.
func (m machine) takeLocale() {
	t, changed := m.t, false
	for _, part := range localeParts {
		display := m.values[part.displaySlot]
		format := cmp.Or(m.values[part.formatSlot], display)
		if !m.holds(part.base, display) {
			m.set(part.key, display, part.base, part.display, part.format)
			changed = true
		}
		if format != display {
			m.set(part.key+".format", format, part.format)
			changed = true
		}
	}
	if changed {
		locale := t.CallStatic(binding.LocaleInitDefault)
		*t.Static(binding.LocaleDefault).Ref() = locale.Ref()
		*t.Static(binding.LocaleDefaultDisplay).Ref(), *t.Static(binding.LocaleDefaultFormat).Ref() = 0, 0
	}
}

func (m machine) takeLibraryPath() {
	t := m.t
	path, given := t.VM.Options.Property(LibraryPath)
	if !given {
		return
	}
	saved := t.Static(binding.StaticPropertyJavaLibraryPath).Ref()
	*saved = properties.Argument(t, path)
	setProperty(t, LibraryPath, *saved)
	folders := t.CallStatic(binding.ClassLoaderHelperParsePath, layout.RefValue(*saved))
	*t.Static(binding.LibraryPathsOfUser).Ref() = folders.Ref()
}
