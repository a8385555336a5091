package jdk

import (
	"path"
	"slices"
	"testing"

	"github.com/moka/moka/internal/class"
	"github.com/moka/moka/internal/flags"
	"github.com/moka/moka/internal/heap"
	"github.com/moka/moka/internal/host"
	"github.com/moka/moka/internal/javatest"
	"github.com/moka/moka/internal/rt"
)

// absent lists the native methods of java.base that have no body, as patterns on Class.method, and why.
var absent = map[string][]string{
	"there is no class data archive":                                {"LambdaProxyClassArchive.*", "CDS.defineArchivedModules", "CDS.dump*", "CDS.logLambdaFormInvoker"},
	"native libraries cannot be loaded or called":                   {"abi.*", "MethodHandle.linkToNative", "RawNativeLibraries.unload0"},
	"bootstrap methods always get their arguments resolved":         {"MethodHandleNatives.copyOutBootstrapArguments"},
	"no flushing of cache lines is announced":                       {"Unsafe.writeback*"},
	"HotSpot's tools cannot attach":                                 {"Perf.attach0", "Perf.detach", "VMSupport.*", "Unsafe.getUncompressedObject"},
	"the JDK does not call it on Linux without GNOME or InfiniBand": {"SdpSupport.*", "DefaultProxySelector.getSystemProxies", "IOUtil.randomBytes"},
}

func TestEveryNativeOfTheBaseModule(t *testing.T) {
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
	vm, err := rt.New(rt.Config{Heap: memory, Image: javatest.Image(t), Options: flags.Default(), Host: system})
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
		for module, name := range vm.Image.Classes() {
			if module != "java.base" {
				continue
			}
			methods := thread.BootClass(name).Methods
			for i := range methods {
				if m := &methods[i]; m.IsNative() && class.PolymorphicKind(name, m.Name) == class.NotPolymorphic && thread.FindNative(m) == nil {
					missing = append(missing, m.Class.String()+"."+m.Name)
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
		t.Errorf("%s has neither a body nor a reason", name)
	}
}
