package jdk

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/moka/moka/internal/jdk/deferred"
	"github.com/moka/moka/internal/jdk/natives/lang"
	"github.com/moka/moka/internal/jdk/natives/platform"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A snapshot is valid for runs that agree on everything that booting and warming up can have read. The
// rest is replaced here.

// perRunProperties are those of the JDK's that do not decide which snapshot a run gets.
var perRunProperties = [...]string{"java.class.path", "sun.java.command", "java.io.tmpdir", "user.home", "user.timezone"}

// IsBootProperty reports whether a system property may have been read by then.
func IsBootProperty(key string) bool {
	if slices.Contains(perRunProperties[:], key) {
		return false
	}
	prefix, _, _ := strings.Cut(key, ".")
	return slices.Contains([]string{"java", "javax", "jdk", "sun", "user", "file", "line", "path", "os", "native", "stdin", "stdout", "stderr"}, prefix)
}

// CanResume reports whether the options allow a snapshot: booting must read no file but the JDK's, and log nothing.
func CanResume(o *flags.Options) bool {
	readsFiles := func(p flags.Property) bool {
		return strings.HasPrefix(p.Key, "jdk.module.patch.") ||
			slices.Contains([]string{"jdk.module.path", "jdk.module.upgrade.path", "java.system.class.loader"}, p.Key)
	}
	return o.UseSharedSpaces && len(o.Agents) == 0 && len(o.BootClassPath) == 0 && !slices.ContainsFunc(o.Properties, readsFiles)
}

const (
	immutableCollections = "java/util/ImmutableCollections"
	threadIdentifiers    = "java/lang/Thread$ThreadIdentifiers"
	systemProps          = "jdk/internal/util/SystemProps"
	staticProperty       = "jdk/internal/util/StaticProperty"
)

// IsPerRun reports whether f is one of the final static fields that resuming changes, and that saved code must not fold.
func IsPerRun(f *class.Field) bool {
	switch f.Class.Name {
	case immutableCollections:
		return f.Name == "SALT32L" || f.Name == "REVERSE"
	case threadIdentifiers:
		return f.Name == "NEXT_TID_OFFSET"
	}
	return f.Class.Name == staticProperty && (f.Name == "USER_DIR" || f.Name == "USER_HOME" || f.Name == "JAVA_IO_TMPDIR")
}

// resume takes the place of booting in a VM that has been restored from a snapshot.
func resume(t *rt.Thread) error {
	relocate(t, t.VM.Snapshot)
	t.VM.Deferred = deferred.Restore(&t.VM.Snapshot.Reader)
	t.AdoptMain()
	salt := rand.Uint32()
	*t.Static(immutableCollections, "SALT32L").Int64() = int64(salt)
	*t.Static(immutableCollections, "REVERSE").Uint8() = uint8(^salt & 1)
	if _, given := t.VM.Options.Property("sun.nio.MaxDirectMemorySize"); !given {
		*t.Static("jdk/internal/misc/VM", "directMemory").Uint64() = cmp.Or(t.VM.Options.MaxDirectMemorySize, t.VM.Heap.Max)
	}
	takeSurroundings(t)
	if !t.Failed() {
		t.StartSaved()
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

// relocate mends the few absolute addresses that Java objects hold.
func relocate(t *rt.Thread, f *snapshot.File) {
	moved := [2]layout.Addr{layout.Addr(t.Mem - f.Base), imageAddress(t) - layout.Addr(f.Uint64())}
	address := t.FieldOffset("java/nio/Buffer", "address")
	for _, b := range snapshot.ReadSlice[nativeBuffer](&f.Reader) {
		*t.Mem.Field(b.object, address).Addr() += moved[b.inImage]
	}
	*t.Static(threadIdentifiers, "NEXT_TID_OFFSET").Addr() += moved[0]
}

func setProperty(t *rt.Thread, key string, value layout.Ref) {
	held, name := t.Handle(value), t.Handle(platform.Argument(t, key))
	for _, table := range [...]layout.Addr{t.Static(system, "props"), t.Static("jdk/internal/misc/VM", "savedProps")} {
		t.CallMethod("java/util/Map", "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
			layout.RefValue(*table.Ref()), layout.RefValue(name.Ref()), layout.RefValue(held.Ref()))
	}
	held.Release()
}

func resumeDirectory(t *rt.Thread) {
	saved := t.Static(staticProperty, "USER_DIR").Ref()
	if _, given := t.VM.Options.Property("user.dir"); !given {
		*saved = platform.WorkingDirectory(t, t.GoString(*t.Static(staticProperty, "SUN_JNU_ENCODING").Ref()))
		if t.Failed() {
			return
		}
		setProperty(t, "user.dir", *saved)
	}
	t.Mem.StoreRef(t.Field(*t.Static("java/io/File", "FS").Ref(), "userDir"), *saved)
	const unixFileSystem = "sun/nio/fs/UnixFileSystem"
	provider := *t.Static("sun/nio/fs/DefaultFileSystemProvider", "INSTANCE").Ref()
	t.Call(rt.MustMethod(t.BootClass(unixFileSystem), "<init>", "(L"+unixFileSystem+"Provider;Ljava/lang/String;)V"),
		layout.RefValue(*t.Field(provider, "theFileSystem").Ref()), layout.RefValue(provider), layout.RefValue(*saved))
}

func resumeProperties(t *rt.Thread) {
	options := t.VM.Options
	setProperty(t, "java.vm.info", t.NewString(options.Mode.String()))
	if options.Mode != flags.Interpreted {
		setProperty(t, "sun.management.compiler", t.NewString(lang.CompilerName))
	}
	for _, p := range options.Properties {
		if !IsBootProperty(p.Key) {
			setProperty(t, p.Key, platform.Argument(t, p.Value))
		}
	}
	if home, given := options.Property("user.home"); given {
		*t.Static(staticProperty, "USER_HOME").Ref() = platform.Argument(t, home)
	}
	if name, given := options.Property("java.io.tmpdir"); given {
		dir := platform.Argument(t, name)
		*t.Static(staticProperty, "JAVA_IO_TMPDIR").Ref(), *t.Static(systemProps, "customTmpdir").Ref() = dir, dir
	}
	classPath, _ := options.Property("java.class.path")
	setProperty(t, "java.class.path", platform.Argument(t, classPath))
	text := platform.Argument(t, classPath)
	if _, modular := options.Property("jdk.module.main"); modular && classPath == "" {
		text = 0 // no class path at all, where an empty one is the working directory
	}
	if path := newClassPath(t, text); path != 0 {
		t.Mem.StoreRef(t.Field(t.SystemLoader(), "ucp"), path)
	}
}

func resumeStreams(t *rt.Thread) {
	const descriptor = "java/io/FileDescriptor"
	for fd, name := range [...]string{"in", "out", "err"} {
		appends := t.CallStatic(descriptor, "getAppend", "(I)Z", layout.Value(fd))
		t.Mem.Store(t.Field(*t.Static(descriptor, name).Ref(), "append"), layout.Boolean, appends)
	}
	if t.CallStatic(systemProps, "isBadIoTmpdir", "()Z").Bool() {
		t.CallMethod("java/io/PrintStream", "println", "(Ljava/lang/String;)V",
			layout.RefValue(*t.Static(system, "err").Ref()), layout.RefValue(t.NewString("WARNING: java.io.tmpdir directory does not exist")))
	}
}

func resumeSignals(t *rt.Thread) {
	*t.Static("java/lang/Terminator", "handler").Ref() = 0
	t.CallStatic("java/lang/Terminator", "setup", "()V")
}
