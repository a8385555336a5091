package jdk

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/deferred"
	"github.com/moka/moka/internal/jdk/natives/lang"
	"github.com/moka/moka/internal/jdk/natives/properties"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A snapshot is valid for runs that agree on everything that booting and warming up can have read. The
// rest is replaced here.

// perRunProperties are those of the JDK's that do not decide which snapshot a run gets.
var perRunProperties = [...]string{
	"java.class.path",
	"sun.java.command",
	"java.io.tmpdir",
	"user.home",
	"user.timezone",
}

// IsBootProperty reports whether a system property may have been read by then.
func IsBootProperty(key string) bool {
	if slices.Contains(perRunProperties[:], key) {
		return false
	}
	prefix, _, _ := strings.Cut(key, ".")
	switch prefix {
	case "java", "javax", "jdk", "sun", "user", "file", "line", "path", "os", "native", "stdin", "stdout", "stderr":
		return true
	}
	return false
}

// CanResume reports whether the options allow a snapshot: booting must read no file but the JDK's, and log nothing.
func CanResume(o *flags.Options) bool {
	readsFiles := func(p flags.Property) bool {
		return strings.HasPrefix(p.Key, "jdk.module.patch.") ||
			slices.Contains([]string{"jdk.module.path", "jdk.module.upgrade.path", "java.system.class.loader"}, p.Key)
	}
	addsClasses := len(o.Agents) > 0 || len(o.BootClassPath) > 0
	return o.UseSharedSpaces && !addsClasses && !slices.ContainsFunc(o.Properties, readsFiles)
}

// IsPerRun reports whether f is a final static field that resuming changes, and that saved code must not fold.
func IsPerRun(f *class.Field) bool {
	return slices.ContainsFunc([]binding.Field{
		binding.ImmutableCollectionsSalt32l,
		binding.ImmutableCollectionsReverse,
		binding.ThreadIdentifiersNextTidOffset,
		binding.StaticPropertyUserDir,
		binding.StaticPropertyUserHome,
		binding.StaticPropertyJavaIoTmpdir,
	}, f.Is)
}

// resume takes the place of booting in a VM that has been restored from a snapshot.
func resume(t *rt.Thread) error {
	relocate(t, t.VM.Snapshot)
	t.VM.Deferred = deferred.Restore(&t.VM.Snapshot.Reader)
	isPortable := t.VM.Snapshot.Bool()
	rt.AdoptMain(t)
	salt := rand.Uint32()
	*t.Static(binding.ImmutableCollectionsSalt32l).Int64() = int64(salt)
	*t.Static(binding.ImmutableCollectionsReverse).Uint8() = uint8(^salt & 1)
	if _, given := t.VM.Options.Property("sun.nio.MaxDirectMemorySize"); !given {
		*t.Static(binding.VMDirectMemory).Uint64() = cmp.Or(t.VM.Options.MaxDirectMemorySize, t.VM.Heap.Max)
	}
	if isPortable {
		takeMachine(t)
	}
	if !t.Failed() {
		takeSurroundings(t)
	}
	if !t.Failed() {
		rt.StartSaved(t)
	}
	if t.Failed() {
		return bootError(t)
	}
	return nil
}

// takeSurroundings gives the class library this run's directory, properties, streams and signals.
func takeSurroundings(t *rt.Thread) {
	for _, step := range [...]func(*rt.Thread){resumeDirectory, resumeProperties, resumeStreams, resumeSignals} {
		step(t)
		if t.Failed() {
			return
		}
	}
}

// relocate adjusts the few absolute addresses that Java objects hold.
func relocate(t *rt.Thread, f *snapshot.File) {
	moved := [2]layout.Addr{layout.Addr(t.Mem - f.Base), imageAddress(t) - layout.Addr(f.Uint64())}
	address := t.FieldOffset(binding.BufferAddress)
	for _, b := range snapshot.ReadSlice[nativeBuffer](&f.Reader) {
		*t.Mem.Field(b.object, address).Addr() += moved[b.inImage]
	}
	*t.Static(binding.ThreadIdentifiersNextTidOffset).Addr() += moved[0]
}

func setProperty(t *rt.Thread, key string, value layout.Ref) {
	held, name := t.Handle(value), t.Handle(properties.Argument(t, key))
	for _, table := range propertyTables(t) {
		t.CallMethod(binding.MapPut,
			layout.RefValue(*table.Ref()), layout.RefValue(name.Ref()), layout.RefValue(held.Ref()))
	}
	held.Release()
}

func removeProperty(t *rt.Thread, key string) {
	name := t.Handle(t.NewString(key))
	for _, table := range propertyTables(t) {
		t.CallMethod(binding.MapRemove, layout.RefValue(*table.Ref()), layout.RefValue(name.Ref()))
	}
	name.Release()
}

func propertyTables(t *rt.Thread) [2]layout.Addr {
	return [...]layout.Addr{t.Static(binding.SystemPropertyTable), t.Static(binding.VMSavedProps)}
}

func resumeDirectory(t *rt.Thread) {
	saved := t.Static(binding.StaticPropertyUserDir).Ref()
	if _, given := t.VM.Options.Property("user.dir"); !given {
		*saved = properties.WorkingDirectory(t, t.GoString(*t.Static(binding.StaticPropertySunJnuEncoding).Ref()))
		if t.Failed() {
			return
		}
		setProperty(t, "user.dir", *saved)
	}
	t.Mem.StoreRef(t.Field(*t.Static(binding.FileFs).Ref(), binding.UnixFileSystemUserDir), *saved)
	provider := *t.Static(binding.DefaultFileSystemProviderInstance).Ref()
	constructor := t.BootMethod(binding.NewUnixFileSystem)
	fileSystem := *t.Field(provider, binding.UnixFileSystemProviderTheFileSystem).Ref()
	t.Call(constructor, layout.RefValue(fileSystem), layout.RefValue(provider), layout.RefValue(*saved))
}

func resumeProperties(t *rt.Thread) {
	options := t.VM.Options
	setProperty(t, "java.vm.info", t.NewString(options.Mode.String()))
	if options.Mode != flags.Interpreted {
		setProperty(t, "sun.management.compiler", t.NewString(lang.CompilerName))
	}
	for _, p := range options.Properties {
		if !IsBootProperty(p.Key) {
			setProperty(t, p.Key, properties.Argument(t, p.Value))
		}
	}
	if home, given := options.Property("user.home"); given {
		*t.Static(binding.StaticPropertyUserHome).Ref() = properties.Argument(t, home)
	}
	if name, given := options.Property("java.io.tmpdir"); given {
		dir := properties.Argument(t, name)
		*t.Static(binding.StaticPropertyJavaIoTmpdir).Ref(), *t.Static(binding.SystemPropsCustomTmpdir).Ref() = dir, dir
	}
	classPath, _ := options.Property("java.class.path")
	setProperty(t, "java.class.path", properties.Argument(t, classPath))
	text := properties.Argument(t, classPath)
	if _, modular := options.Property("jdk.module.main"); modular && classPath == "" {
		text = 0 // no class path at all, where an empty one is the working directory
	}
	if path := newClassPath(t, text); path != 0 {
		t.Mem.StoreRef(t.Field(t.SystemLoader(), binding.BuiltinClassLoaderUcp), path)
	}
}

func resumeStreams(t *rt.Thread) {
	for fd, stream := range [...]binding.Field{binding.DescriptorIn, binding.DescriptorOut, binding.DescriptorErr} {
		appends := t.CallStatic(binding.DescriptorGetAppend, layout.Value(fd))
		t.Mem.Store(t.Field(*t.Static(stream).Ref(), binding.DescriptorAppend), layout.Boolean, appends)
	}
	if t.CallStatic(binding.SystemPropsIsBadIoTmpdir).Bool() {
		t.CallMethod(binding.PrintStreamPrintln,
			layout.RefValue(*t.Static(binding.SystemErr).Ref()),
			layout.RefValue(t.NewString("WARNING: java.io.tmpdir directory does not exist")))
	}
}

func resumeSignals(t *rt.Thread) {
	*t.Static(binding.TerminatorHandler).Ref() = 0
	t.CallStatic(binding.TerminatorSetup)
}
