// Package management implements the native methods of java.lang.management and com.sun.management.
//
// The beans report as unsupported what the VM does not measure: thresholds on memory pools.
// Heap dumps and HotSpot's internal counters have no natives.
package management

import (
	"os"
	"strings"
	"time"

	"github.com/moka/moka/internal/jdk/natives/platform"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

type library struct {
	memory memory
	loads  loads
	usage  threadUsage
}

// New returns the natives of one VM.
func New(*rt.VM) rt.Library { return new(library) }

const (
	standard = "sun/management/"
	extended = "com/sun/management/internal/"
)

func (l *library) Native(_ *rt.Thread, m *class.Method) rt.Native {
	if body := l.usage.native(m.Name); body != nil && strings.HasPrefix(m.Class.Name, standard) {
		return body
	}
	switch m.Class.Name {
	case threadSnapshot:
		return createSnapshot
	case standard + "VMManagementImpl":
		return runtimeNative(m.Name)
	case standard + "ClassLoadingImpl":
		return setVerbose("class,load", 0)
	case standard + "ThreadImpl":
		return threadNative(m.Name)
	case standard + "MemoryImpl", standard + "MemoryManagerImpl", standard + "MemoryPoolImpl":
		return l.memory.native(m)
	case standard + "GarbageCollectorImpl", extended + "GarbageCollectorExtImpl", extended + "GcInfoBuilder":
		return l.memory.collectorNative(m.Name)
	case extended + "OperatingSystemImpl", "jdk/internal/platform/CgroupMetrics":
		return l.loads.systemNative(m.Name)
	case extended + "Flag":
		return flagNative(m.Name)
	}
	return nil
}

// number is a native that returns an int or a long.
func number[N int | int64 | uint64](of func(*rt.VM) N) rt.Native {
	return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.Value(of(t.VM)) }
}

func runtimeNative(name string) rt.Native {
	switch name {
	case "getVersion0": // of the JDK's interface to the VM
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.RefValue(t.NewString("4.0")) }
	case "initOptionalSupportFields":
		return declareSupport
	case "getVerboseClass":
		return getVerbose("class,load")
	case "getVerboseGC":
		return getVerbose("gc")
	case "getVmArguments0":
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			return layout.RefValue(platform.Arguments(t, t.VM.Options.InputArguments()))
		}
	case "getProcessId":
		return number(func(*rt.VM) int { return os.Getpid() })
	case "getStartupTime":
		return number(func(vm *rt.VM) int64 { return vm.Started.UnixMilli() })
	case "getUptime0":
		return number(func(vm *rt.VM) int64 { return time.Since(vm.Started).Milliseconds() })
	case "getAvailableProcessors":
		return number((*rt.VM).AvailableProcessors)
	case "getTotalCompileTime":
		return number(func(vm *rt.VM) int64 { return time.Duration(vm.Counters.CompileTime.Load()).Milliseconds() })
	case "getTotalClassCount":
		return number(func(vm *rt.VM) int { return vm.Classes.Count() })
	case "getUnloadedClassCount":
		return number(func(vm *rt.VM) int { return vm.Classes.Unloaded() })
	case "getTotalThreadCount":
		return number(func(vm *rt.VM) int { return vm.ThreadCounts().Started })
	case "getLiveThreadCount":
		return number(func(vm *rt.VM) int { return vm.ThreadCounts().Live })
	case "getPeakThreadCount":
		return number(func(vm *rt.VM) int { return vm.ThreadCounts().Peak })
	case "getDaemonThreadCount":
		return number(func(vm *rt.VM) int { return vm.ThreadCounts().Daemons })
	}
	return nil
}

func declareSupport(t *rt.Thread, _ rt.Args) layout.Value {
	for _, field := range []string{"compTimeMonitoringSupport", "objectMonitorUsageSupport", "synchronizerUsageSupport", "gcNotificationSupport",
		"threadContentionMonitoringSupport", "currentThreadCpuTimeSupport", "otherThreadCpuTimeSupport", "threadAllocatedMemorySupport"} {
		*t.Static(standard+"VMManagementImpl", field).Uint8() = 1
	}
	return 0
}

func getVerbose(tags string) rt.Native {
	return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.BoolValue(t.VM.Logs.OnStdout(tags).On()) }
}

// setVerbose is a native whose argument at that position switches a log on or off.
func setVerbose(tags string, position int) rt.Native {
	return func(t *rt.Thread, a rt.Args) layout.Value {
		log, on := t.VM.Logs.OnStdout(tags), a.Bool(position)
		t.Blocking(func() { log.Set(on) }) // a listener may hold the stream's lock while it writes
		return 0
	}
}

// construct is Thread.New for a list of constructions. It keeps the object in a handle, and does nothing once one has failed.
func construct(t *rt.Thread, className, descriptor string, args ...layout.Value) rt.Handle {
	if t.Failed() {
		return t.Handle(0)
	}
	return t.Handle(t.New(className, descriptor, args...))
}

// array returns an array of a boot class that holds the objects of some handles.
func array(t *rt.Thread, element string, handles []rt.Handle) layout.Value {
	refs := make([]layout.Ref, len(handles))
	for i, h := range handles {
		refs[i] = h.Ref()
	}
	return layout.RefValue(t.NewRefs(t.BootClass(element), refs...))
}
