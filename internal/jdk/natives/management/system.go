package management

import (
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/platform/clock"
	"github.com/moka/moka/internal/platform/machine"
	"github.com/moka/moka/internal/platform/rlimit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

const nanosPerTick = 1e9 / 100 // the kernel reports to user space in hundredths of a second

func (l *loads) systemNative(method binding.Method) rt.Native {
	switch method {
	case binding.SystemBeanIsUseContainerSupport:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.BoolValue(t.VM.Options.UseContainerSupport) }
	case binding.SystemBeanIsContainerized:
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			return layout.BoolValue(t.VM.Options.PhysicalMemory() < machine.ReadMemory().Total)
		}
	case binding.SystemBeanGetTotalMemorySize:
		return number(func(*rt.VM) uint64 { return machine.ReadMemory().Total })
	case binding.SystemBeanGetFreeMemorySize:
		return number(func(*rt.VM) uint64 { return machine.ReadMemory().Free })
	case binding.SystemBeanGetTotalSwapSpaceSize, binding.SystemBeanGetTotalSwapSize:
		return number(func(*rt.VM) uint64 { return machine.ReadMemory().TotalSwap })
	case binding.SystemBeanGetFreeSwapSpaceSize:
		return number(func(*rt.VM) uint64 { return machine.ReadMemory().FreeSwap })
	case binding.SystemBeanGetCommittedVirtualMemorySize:
		return number(virtualMemory)
	case binding.SystemBeanGetOpenFileDescriptorCount:
		return number(openDescriptors)
	case binding.SystemBeanGetMaxFileDescriptorCount:
		return number(func(*rt.VM) uint64 { return rlimit.Descriptors.Soft() })
	case binding.SystemBeanGetProcessCpuTime:
		return number(func(*rt.VM) int64 { return int64(clock.ProcessTime()) })
	case binding.SystemBeanGetHostConfiguredCpuCount, binding.SystemBeanGetHostOnlineCpuCount:
		return number(func(*rt.VM) int { return max(len(cpuTimes())-1, 0) })
	case binding.SystemBeanGetHostTotalCpuTicks:
		return number(func(*rt.VM) int64 { return cpuTimes()["cpu"].total })
	case binding.SystemBeanGetCpuLoad:
		return func(*rt.Thread, rt.Args) layout.Value { return l.since("cpu", cpuTimes()["cpu"]) }
	case binding.SystemBeanGetSingleCpuLoad:
		return func(_ *rt.Thread, a rt.Args) layout.Value {
			cpu := "cpu" + strconv.Itoa(int(a.Int(1)))
			return l.since(cpu, cpuTimes()[cpu])
		}
	case binding.SystemBeanGetProcessCpuLoad:
		return func(*rt.Thread, rt.Args) layout.Value {
			return l.since("process", times{int64(clock.ProcessTime()), cpuTimes()["cpu"].total})
		}
	}
	return nil
}

// The beans take -1 for a figure that is not to be had.

func virtualMemory(*rt.VM) int64 {
	statm, _ := os.ReadFile("/proc/self/statm")
	size, _, _ := strings.Cut(string(statm), " ")
	pages, err := strconv.ParseInt(size, 10, 64)
	if err != nil {
		return -1
	}
	return pages * int64(os.Getpagesize())
}

func openDescriptors(*rt.VM) int {
	entries, _ := os.ReadDir("/proc/self/fd")
	return len(entries) - 1 // that of the folder itself
}

// times are nanoseconds since the machine started.
type times struct{ busy, total int64 }

// cpuTimes returns the times of "cpu0" and the others, and of "cpu", which is their sum.
func cpuTimes() map[string]times {
	stat, _ := os.ReadFile("/proc/stat")
	all := map[string]times{}
	for line := range strings.Lines(string(stat)) {
		fields := strings.Fields(line)
		const idle, ioWait, counted = 3, 4, 8 // the later columns repeat time that these count
		if len(fields) <= counted || !strings.HasPrefix(line, "cpu") {
			continue
		}
		var sum times
		for i, field := range fields[1 : 1+counted] {
			ticks, _ := strconv.ParseInt(field, 10, 64)
			sum.total += ticks * nanosPerTick
			if i != idle && i != ioWait {
				sum.busy += ticks * nanosPerTick
			}
		}
		all[fields[0]] = sum
	}
	return all
}

// loads remembers the last reading of each load, as a load is an average since then.
type loads struct {
	mu   sync.Mutex
	last map[string]times
}

func (l *loads) since(what string, now times) layout.Value {
	if now.total == 0 {
		return layout.DoubleValue(-1)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.last == nil {
		l.last = map[string]times{}
	}
	last := l.last[what]
	l.last[what] = now
	busy, total := now.busy-last.busy, max(now.total-last.total, nanosPerTick)
	return layout.DoubleValue(min(max(float64(busy)/float64(total), 0), 1))
}
