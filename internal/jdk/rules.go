package jdk

import (
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// templateRules is what package deferred needs to be told of the JDK. When a change to the warm-up or to the JDK
// makes "moka -Xshare:dump" complain of a property, a field or a method, read the JDK's source to see where it belongs.
type templateRules struct{}

func (templateRules) CoversBootProperty(name string) bool {
	return IsBootProperty(name) || slices.Contains(perRunProperties[:], name)
}

func (templateRules) IsReadLazily(name string) bool {
	// They go into ReflectionFactory.config.
	return name == "jdk.reflect.useNativeAccessorOnly" || name == "jdk.disableSerialConstructorChecks"
}

func (templateRules) IsPerRun(f *class.Field) bool { return IsPerRun(f) }

func (templateRules) IsTimeless(m *class.Method) bool {
	switch m.Class.Package() {
	case "java/lang/invoke", "java/lang/ref", "java/lang/reflect", "jdk/internal/reflect", "jdk/internal/loader":
		return true
	}
	switch m.Class.String() {
	case "java.lang.Object", "java.lang.Class", "java.lang.ClassLoader", "java.lang.Module", "java.lang.String",
		"java.lang.Float", "java.lang.Double", "java.lang.Throwable", "jdk.internal.misc.Unsafe", "jdk.internal.misc.CDS",
		"java.math.BigInteger", "jdk.internal.perf.Perf", "jdk.internal.misc.PreviewFeatures":
		return true
	}
	switch m.Name {
	case "registerNatives", "initIDs", "init", "init0", "iovMax", "writevMax",
		"arraycopy", "identityHashCode", "mapLibraryName", "currentThread", "setPriority0":
		return true
	case "availableProcessors": // it decides which snapshot a run gets
		return true
	case "start0", "getNativeMap", "getcwd": // resume starts the thread, moves the buffer and resets the file system
		return true
	}
	return false
}

func (templateRules) AsksTheMachine(*class.Method) bool { return false }

func (templateRules) IsSetting(f *class.Field) bool {
	switch f.String() {
	case "java.util.Locale.defaultLocale", "java.util.Locale.defaultFormatLocale", "java.util.Locale.defaultDisplayLocale":
		return true
	}
	return false
}

func (templateRules) IsMemo(f *class.Field) bool {
	switch f.Name {
	case "hash", "hashCodeValue", "languageTag", "keySet", "entrySet", "values":
		return !f.IsFinal()
	}
	return false
}

func (templateRules) CachesRelyOn(c *class.Class) []string {
	if c.Name != "sun/util/locale/provider/LocaleProviderAdapter" {
		return nil
	}
	return []string{
		"sun/util/locale/provider/LocaleResources", "sun/util/resources/Bundles",
		"jdk/internal/module/SystemModuleFinders$SystemImage",
	}
}

// StandsAlone holds for the two classes that read the switches for tuning and tracing method handles and lambdas.
// Their users cannot be initialised again, since every saved call site relies on their tables.
func (templateRules) StandsAlone(c *class.Class) bool {
	return c.Name == "java/lang/invoke/MethodHandleStatics" || c.Name == "java/lang/invoke/InnerClassLambdaMetafactory"
}

func (templateRules) IsNeutral(f *class.Field) bool {
	isForgotten := slices.ContainsFunc(forgottenCaches[:], f.Is)
	return isForgotten || isNeutralPackage(f.Class.Package()) || isNeutralClass(f.Class) || isNeutralField(f)
}

// isNeutralPackage holds for the tables of method handles, and for those of the character sets.
func isNeutralPackage(name string) bool { return name == "java/lang/invoke" || name == "sun/nio/cs" }

// isNeutralClass lists the classes whose static fields are all neutral.
func isNeutralClass(c *class.Class) bool {
	switch c.String() {
	case "jdk.internal.access.SharedSecrets", // each is set once, by the class that it opens up
		"sun.launcher.LauncherHelper",                                          // the launcher sets each before it reads it
		"java.lang.Thread$ThreadIdentifiers", "java.util.ImmutableCollections", // an address, and the order of Set.of
		// The libraries that have been loaded, all of them the VM's own.
		"jdk.internal.loader.NativeLibraries", "jdk.internal.loader.NativeLibraries$NativeLibraryContext",
		// The run-time image, which is open.
		"jdk.internal.jimage.ImageReaderFactory", "jdk.internal.jimage.ImageReader$SharedImageReader",
		"jdk.internal.module.SystemModuleFinders$SystemImage",
		// What the locale providers have answered. It goes when they are chosen again, since these are deferred.
		"sun.util.locale.provider.LocaleProviderAdapter", "sun.util.cldr.CLDRLocaleProviderAdapter":
		return true
	}
	return false
}

func isNeutralField(f *class.Field) bool {
	switch f.String() {
	// Caches of functions of their keys alone, and objects that remember their own names.
	case "java.lang.Runtime.version",
		"java.nio.charset.Charset.cache1", "java.nio.charset.Charset.cache2", "java.nio.charset.Charset.defaultCharset",
		"java.time.ZoneOffset.ID_CACHE", "java.time.ZoneOffset.QUARTER_CACHE", "java.util.Scanner.linePattern",
		"java.util.Locale$LocaleCache.LOCALE_CACHE", "sun.util.locale.BaseLocale$1InterningCache.CACHE",
		"java.util.ResourceBundle$Control.CANDIDATES_CACHE", "sun.util.resources.LocaleData.CANDIDATES_MAP",
		"sun.util.resources.Bundles.cacheList",
		"java.net.URL.handlers": // only of file and jrt, for which no property is read
		return true
	// Fields that are set once, to what nothing decides.
	case "java.lang.Class.reflectionFactory", "java.nio.Bits.UNALIGNED", "jdk.internal.perf.Perf.instance",
		"jdk.internal.constant.ConstantUtils.CD_Object_array", "sun.util.locale.BaseLocale.constantBaseLocales",
		"jdk.internal.misc.VM.initLevel", "jdk.internal.misc.VM.javaLangInvokeInited", "java.lang.ClassLoader.scl",
		"jdk.internal.ref.CleanerImpl.cleanerImplAccess", "sun.security.util.Debug.args",
		"java.util.concurrent.ConcurrentHashMap.NCPU":
		return true
	// Registries that initialisers add themselves to.
	case "jdk.internal.reflect.Reflection.fieldFilterMap", "jdk.internal.reflect.Reflection.methodFilterMap",
		"jdk.internal.loader.BootLoader.NATIVE_LIBS", "jdk.internal.util.ClassFileDumper.DUMPER_MAP",
		"jdk.internal.vm.ThreadContainers.CONTAINER_REGISTRY", "jdk.internal.ref.CleanerFactory.commonCleaner":
		return true
	// Counters that only spread hashes and age soft references.
	case "java.lang.ClassValue.nextHashCode", "java.lang.ThreadLocal.nextHashCode", "java.lang.ref.SoftReference.clock":
		return true
	// Tables and buffers that are empty again.
	case "java.util.zip.ZipFile$Source.files", "java.lang.System.out":
		return true
	case "java.lang.System.props": // each property is a premise of its own
		return true
	case "jdk.internal.misc.VM.directMemory": // Bits reads it again before its first reservation
		return true
	case "jdk.internal.util.StaticProperty.USER_DIR": // resumeDirectory updates the two file systems
		return true
	}
	return false
}

// forgottenCaches hold what depends on a property, and would answer without asking the class that has read it.
var forgottenCaches = [...]binding.Field{
	binding.ReflectionFactoryConfig,
	binding.FormatterDfs,
	binding.DateTimeTextProviderCache,
	binding.LocaleServiceProviderPoolPoolOfPools,
}

// forgetCaches empties those that are maps, and makes the others null.
func forgetCaches(t *rt.Thread) {
	for _, cache := range forgottenCaches {
		f := t.BootField(cache)
		switch place := f.StaticAddr().Ref(); {
		case *place == 0:
		case f.IsFinal():
			t.CallMethod(binding.MapClear, layout.RefValue(*place))
		default:
			*place = 0
		}
	}
}
