package jdk

import (
	"archive/zip"
	"os"
	"path"
	"slices"
	"testing"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/jimage"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/testing/javatest"
)

// absent lists the native methods of the core modules that have no body, as patterns on Class.method, and why.
var absent = map[string][]string{
	"there is no class data archive": {
		"LambdaProxyClassArchive.*",
		"CDS.defineArchivedModules",
		"CDS.dump*",
		"CDS.logLambdaFormInvoker",
	},
	"the fallback linker is for processors that the JDK has no other for": {"LibFallback.*"},
	"bootstrap methods always get their arguments resolved":               {"MethodHandleNatives.copyOutBootstrapArguments"},
	"no flushing of cache lines is announced":                             {"Unsafe.writeback*"},
	"HotSpot's tools cannot attach": {
		"Perf.attach0",
		"Perf.detach",
		"VMSupport.*",
		"Unsafe.getUncompressedObject",
	},
	"the JDK does not call it on Linux without GNOME or InfiniBand": {
		"SdpSupport.*",
		"DefaultProxySelector.getSystemProxies",
		"IOUtil.randomBytes",
	},

	"it is for Windows": {"NTSystem.*"},
	"there are no diagnostic commands or heap dumps": {"DiagnosticCommandImpl.*", "HotSpotDiagnostic.dumpHeap0"},
	"no flag is announced as writable":               {"Flag.set*"},
	"redefining classes is not announced":            {"InstrumentationImpl.redefine*", "InstrumentationImpl.*Prefixes"},
	"no pool announces thresholds":                   {"MemoryPoolImpl.set*"},
	"only HotSpot's internal beans ask": {
		"HotspotThread.*", "VMManagementImpl.getClass*Time", "VMManagementImpl.get*Size",
		"VMManagementImpl.get*Safepoint*",
		"VMManagementImpl.getInitializedClassCount", "VMManagementImpl.getTotalApplicationNonStoppedTime",
	},
}

// coreModules are those whose native methods are written in Go.
var coreModules = []string{
	"java.base", "java.management", "jdk.management", "java.instrument", "jdk.net", "java.prefs",
	"java.rmi", "jdk.security.auth",
}

// The JDK's updates add and rename native methods, so this is worth running with each as JAVA_HOME.
func TestEveryNativeOfTheCoreModules(t *testing.T) {
	memory, err := heap.New(64 << 20)
	if err != nil {
		t.Fatal(err)
	}
	defer memory.Close()
	system, err := host.New(host.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer system.Close()
	image, options := javatest.Image(t), flags.Default()
	names := classesWithNatives(t, image, options)
	vm, err := rt.New(rt.Config{Heap: memory, Image: image, Options: options, Host: system, Diagnostics: t.Output()})
	if err != nil {
		t.Fatal(err)
	}
	defer vm.Close()
	vm.Libraries = Libraries(vm)
	thread, err := vm.NewThread(0)
	if err != nil {
		t.Fatal(err)
	}
	var missing []string
	err = thread.Run(func() {
		for _, name := range names {
			methods := thread.BootClass(name).Methods
			for i := range methods {
				m := &methods[i]
				switch {
				case !m.IsNative() || class.PolymorphicKind(name, m.Name) != class.NotPolymorphic:
				case m.Binding(binding.Native) == binding.None:
					missing = append(missing, m.Class.String()+"."+m.Name)
				case thread.FindNative(m) == nil:
					t.Errorf("%v is in the table of bindings, but no package of natives has a case for it", m)
				}
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	for reason, patterns := range absent {
		for _, pattern := range patterns {
			before := len(missing)
			missing = slices.DeleteFunc(missing, func(name string) bool {
				matched, _ := path.Match("*[.$]"+pattern, name)
				return matched
			})
			if len(missing) == before {
				t.Errorf("nothing matches %s, which is listed because %s", pattern, reason)
			}
		}
	}
	slices.Sort(missing)
	for _, name := range missing {
		t.Errorf("%s has neither a row in the table of bindings nor a reason", name)
	}
}

// classesWithNatives lists those of the core modules. A VM that has not booted knows only java.base,
// so the classes of the others are patched into that.
func classesWithNatives(t *testing.T, image *jimage.Image, options *flags.Options) (names []string) {
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.Create(t.TempDir() + "/modules.jar")
	check(err)
	defer file.Close()
	jar := zip.NewWriter(file)
	for module, name := range image.Classes() {
		if !slices.Contains(coreModules, module) {
			continue
		}
		data, err := image.Class(module, name)
		check(err)
		parsed, err := classfile.Parse(data)
		check(err)
		isNative := func(m classfile.Member) bool {
			replaced := binding.RowsOf(name).Find(m.Name(), m.Descriptor(), binding.Replaced) != binding.None
			return replaced || m.Access.Has(classfile.Native)
		}
		if slices.ContainsFunc(parsed.Methods, isNative) {
			names = append(names, name)
		}
		if module != "java.base" {
			entry, err := jar.CreateHeader(&zip.FileHeader{Name: name + ".class"})
			check(err)
			entry.Write(data)
		}
	}
	check(jar.Close())
	options.SetProperty("jdk.module.patch.0", "java.base="+file.Name())
	return names
}
