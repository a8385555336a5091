// Package management implements the native methods of java.lang.management and com.sun.management.
//
// The beans report as unsupported what the VM does not measure: thresholds on memory pools.
// Heap dumps and HotSpot's internal counters have no natives.
package management

import (
	"os"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/properties"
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

func (l *library) Native(_ *rt.Thread, method binding.Method, _ *class.Method) rt.Native {
	switch method {
	case binding.ThreadSnapshotCreate:
		return createSnapshot
	case binding.RuntimeBeanSetVerboseClass:
		return setVerbose("class,load", 0)
	}
	return rt.First(method, runtimeNative, threadNative, flagNative,
		l.usage.native, l.memory.native, l.memory.collectorNative, l.loads.systemNative)
}

// number is a native that returns an int or a long.
func number[N int | int64 | uint64](of func(*rt.VM) N) rt.Native {
	return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.Value(of(t.VM)) }
}

func runtimeNative(method binding.Method) rt.Native {
	switch method {
	case binding.RuntimeBeanGetVersion: // of the JDK's interface to the VM
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.RefValue(t.NewString("4.0")) }
	case binding.RuntimeBeanInitOptionalSupportFields:
		return declareSupport
	case binding.RuntimeBeanGetVerboseClass:
		return getVerbose("class,load")
	case binding.RuntimeBeanGetVerboseGC:
		return getVerbose("gc")
	case binding.RuntimeBeanGetVmArguments:
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			return layout.RefValue(properties.Arguments(t, t.VM.Options.InputArguments()))
		}
	case binding.RuntimeBeanGetProcessId:
		return number(func(*rt.VM) int { return os.Getpid() })
	case binding.RuntimeBeanGetStartupTime:
		return number(func(vm *rt.VM) int64 { return vm.Started.UnixMilli() })
	case binding.RuntimeBeanGetUptime:
		return number(func(vm *rt.VM) int64 { return time.Since(vm.Started).Milliseconds() })
	case binding.RuntimeBeanGetAvailableProcessors:
		return number((*rt.VM).AvailableProcessors)
	case binding.RuntimeBeanGetTotalCompileTime:
		return number(func(vm *rt.VM) int64 { return time.Duration(vm.Counters.CompileTime.Load()).Milliseconds() })
	case binding.RuntimeBeanGetTotalClassCount:
		return number(func(vm *rt.VM) int { return vm.Classes.Count() })
	case binding.RuntimeBeanGetUnloadedClassCount:
		return number(func(vm *rt.VM) int { return vm.Classes.Unloaded() })
	case binding.RuntimeBeanGetTotalThreadCount:
		return number(func(vm *rt.VM) int { return vm.ThreadCounts().Started })
	case binding.RuntimeBeanGetLiveThreadCount:
		return number(func(vm *rt.VM) int { return vm.ThreadCounts().Live })
	case binding.RuntimeBeanGetPeakThreadCount:
		return number(func(vm *rt.VM) int { return vm.ThreadCounts().Peak })
	case binding.RuntimeBeanGetDaemonThreadCount:
		return number(func(vm *rt.VM) int { return vm.ThreadCounts().Daemons })
	}
	return nil
}

func declareSupport(t *rt.Thread, _ rt.Args) layout.Value {
	supported := [...]binding.Field{
		binding.CompTimeMonitoringSupport,
		binding.ObjectMonitorUsageSupport,
		binding.SynchronizerUsageSupport,
		binding.GcNotificationSupport,
		binding.ThreadContentionMonitoringSupport,
		binding.CurrentThreadCpuTimeSupport,
		binding.OtherThreadCpuTimeSupport,
		binding.ThreadAllocatedMemorySupport,
	}
	for _, field := range supported {
		*t.Static(field).Uint8() = 1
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

// construct is Thread.New for a list of constructions.
// It keeps the object in a handle, and does nothing once one has failed.
func construct(t *rt.Thread, constructor binding.Method, args ...layout.Value) rt.Handle {
	if t.Failed() {
		return t.Handle(0)
	}
	return t.Handle(t.New(constructor, args...))
}

// array returns an array of a boot class that holds the objects of some handles.
func array(t *rt.Thread, element string, handles []rt.Handle) layout.Value {
	refs := make([]layout.Ref, len(handles))
	for i, h := range handles {
		refs[i] = h.Ref()
	}
	return layout.RefValue(t.NewRefs(t.BootClass(element), refs...))
}
