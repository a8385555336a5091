// Package machine reports facts of the whole machine: its memory, its load and its kernel.
//
// Each call asks the kernel afresh. None heeds a container's limits.
package machine

import "golang.org/x/sys/unix"

// Memory holds sizes in bytes.
type Memory struct {
	Total, Free         uint64
	TotalSwap, FreeSwap uint64
}

// ReadMemory returns how much memory the machine has now.
func ReadMemory() Memory {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only on a bad pointer
	// A 64-bit kernel counts in bytes.
	return Memory{Total: info.Totalram, Free: info.Freeram, TotalSwap: info.Totalswap, FreeSwap: info.Freeswap}
}

// LoadAverages returns how many tasks could run, on average over the last 1, 5 and 15 minutes.
func LoadAverages() (averages [3]float64, err error) {
	var info unix.Sysinfo_t
	err = unix.Sysinfo(&info)
	for i, load := range info.Loads {
		averages[i] = float64(load) / (1 << unix.SI_LOAD_SHIFT)
	}
	return averages, err
}

// Kernel returns what uname -s and uname -r print.
func Kernel() (name, release string) {
	var system unix.Utsname
	_ = unix.Uname(&system) // fails only on a bad pointer
	return unix.ByteSliceToString(system.Sysname[:]), unix.ByteSliceToString(system.Release[:])
}
