package flags

import (
	"slices"
	"strconv"
	"strings"
)

// A Property is a Java system property.
type Property struct{ Key, Value string }

func (o *Options) propertyIndex(key string) int {
	return slices.IndexFunc(o.Properties, func(p Property) bool { return p.Key == key })
}

// Property returns the value that the options give to a system property.
func (o *Options) Property(key string) (string, bool) {
	if i := o.propertyIndex(key); i >= 0 {
		return o.Properties[i].Value, true
	}
	return "", false
}

// SetProperty adds a system property, or replaces its value.
func (o *Options) SetProperty(key, value string) {
	if i := o.propertyIndex(key); i >= 0 {
		o.Properties[i].Value = value
		return
	}
	o.Properties = append(o.Properties, Property{key, value})
}

// BootLibraryPath is the property that -D can only add to. Options holds what is added, from its first colon on.
const BootLibraryPath = "sun.boot.library.path"

// SystemLibraryPath is the default of java.library.path, after the folders of LD_LIBRARY_PATH.
const SystemLibraryPath = "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"

// DefaultLibraryPath sets java.library.path from an environment, unless an option has set it.
func (o *Options) DefaultLibraryPath(env []string) {
	for _, entry := range env {
		folders, found := strings.CutPrefix(entry, "LD_LIBRARY_PATH=")
		if found && o.propertyIndex("java.library.path") < 0 {
			o.SetProperty("java.library.path", folders+":"+SystemLibraryPath)
		}
	}
}

func (p *parser) defineProperty(text string) *Error {
	key, value, _ := strings.Cut(text, "=")
	switch {
	case describesVM(key):
	case isModuleProperty(key):
		p.warn("Ignoring system property options whose names match the '-Djdk.module.*'." +
			" names that are reserved for internal use.")
	case key == "java.ext.dirs" && value != "" && value != `""`:
		return refuse("-Djava.ext.dirs=%s is not supported.  Use -classpath instead.", value)
	case key == "java.endorsed.dirs" && value != "" && value != `""`:
		return refuse("-Djava.endorsed.dirs=%s is not supported. Endorsed standards and standalone APIs\n"+
			"in modular form will be supported via the concept of upgradeable modules.", value)
	case key == BootLibraryPath:
		earlier, _ := p.Property(key)
		p.SetProperty(key, earlier+":"+value)
	case key == "java.compiler":
		advice := "."
		if value == "" || strings.EqualFold(value, "NONE") {
			advice = ", use -Xint"
		}
		p.warn("The java.compiler system property is obsolete and no longer supported%s", advice)
		fallthrough
	default:
		p.SetProperty(key, value)
	}
	return nil
}

// describesVM reports whether a property states a fact about the VM, which -D cannot change.
func describesVM(key string) bool {
	switch key {
	case "java.vm.name", "java.vm.vendor", "java.vm.version", "java.vm.info", "java.vm.compressedOopsMode",
		"java.vm.specification.name", "java.vm.specification.vendor", "java.vm.specification.version",
		"jdk.debug", "jdk.boot.class.path.append", "sun.management.compiler", "sun.nio.MaxDirectMemorySize":
		return true
	}
	return false
}

// isModuleProperty reports whether only a module option may set a property.
func isModuleProperty(key string) bool {
	for _, m := range moduleOptions {
		if strings.HasPrefix(key+".", strings.TrimSuffix(m.key, ".")+".") {
			return true
		}
	}
	return false
}

// moduleOptions reach the JDK as properties. A key that ends in a dot is numbered from 0.
var moduleOptions = [...]struct{ option, key string }{
	{"--module-path", "jdk.module.path"},
	{"--upgrade-module-path", "jdk.module.upgrade.path"},
	{"--limit-modules", "jdk.module.limitmods"},
	{"--illegal-native-access", "jdk.module.illegal.native.access"},
	{"--add-modules", "jdk.module.addmods."},
	{"--add-opens", "jdk.module.addopens."},
	{"--add-exports", "jdk.module.addexports."},
	{"--add-reads", "jdk.module.addreads."},
	{"--patch-module", "jdk.module.patch."},
	{"--enable-native-access", "jdk.module.enable.native.access."},
}

// IsModuleOption reports whether name, such as "--add-opens", is a module option that takes a value.
func IsModuleOption(name string) bool { return moduleKey(name) != "" }

func moduleKey(name string) string {
	for _, m := range moduleOptions {
		if m.option == name {
			return m.key
		}
	}
	return ""
}

// moduleOption applies arg if it is a module option, and reports whether it is.
func (p *parser) moduleOption(arg string) bool {
	name, value, assigned := strings.Cut(arg, "=")
	key := moduleKey(name)
	if key == "" || !assigned {
		return false
	}
	if strings.HasSuffix(key, ".") {
		p.numbered[name]++
		key += strconv.Itoa(p.numbered[name] - 1)
	}
	p.SetProperty(key, value)
	return true
}

// patchesOf counts the --patch-module options for a module.
func (o *Options) patchesOf(module string) (n int) {
	for _, p := range o.Properties {
		if strings.HasPrefix(p.Key, moduleKey("--patch-module")) && strings.HasPrefix(p.Value, module+"=") {
			n++
		}
	}
	return n
}

// InputArguments returns the options as given, without the properties by which the launcher describes the program.
func (o *Options) InputArguments() []string {
	return slices.DeleteFunc(slices.Clone(o.arguments), func(arg string) bool {
		key, _, _ := strings.Cut(arg, "=")
		return key == "-Djava.class.path" || key == "-Dsun.java.command" || key == "-Dsun.java.launcher"
	})
}
