// Package processors counts the processors that the process may use, as HotSpot does.
//
// That is not GOMAXPROCS, which a variable or the host program may set, and which a quota never takes below two.
package processors

import (
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Available returns the number of processors in the process's affinity mask. With heedQuota, that is lowered to what
// the process's control group may keep busy, rounded up.
func Available(heedQuota bool) int {
	count := runtime.NumCPU()
	var mask unix.CPUSet
	if unix.SchedGetaffinity(os.Getpid(), &mask) == nil { // it fails beyond 1024 processors
		count = mask.Count()
	}
	if heedQuota && count > 1 {
		return withinQuota(count, os.DirFS("/"))
	}
	return count
}

// withinQuota lowers count to the quota of the process's control group, and to those of the groups above it.
func withinQuota(count int, root fs.FS) int {
	group, version1 := cpuGroup(root)
	mountPoint, below := findMount(root, group, version1)
	if mountPoint == "" {
		return count
	}
	for ; ; below = path.Dir(below) {
		if quota, period := readQuota(root, path.Join(mountPoint, below), version1); quota > 0 && period > 0 {
			count = min(count, (quota+period-1)/period)
		}
		if below == "/" {
			return count
		}
	}
}

func read(root fs.FS, name string) string {
	data, _ := fs.ReadFile(root, strings.TrimPrefix(name, "/")) // what is missing sets no limit
	return strings.TrimSpace(string(data))
}

func listsCPU(controllers string) bool {
	return slices.Contains(strings.Split(controllers, ","), "cpu")
}

// cpuGroup returns the process's group in the hierarchy that has the cpu controller. Version 1 has it if it names it.
func cpuGroup(root fs.FS) (group string, version1 bool) {
	for line := range strings.SplitSeq(read(root, "/proc/self/cgroup"), "\n") {
		switch fields := strings.SplitN(line, ":", 3); {
		case len(fields) < 3:
		case listsCPU(fields[1]):
			return fields[2], true
		case fields[0] == "0":
			group = fields[2]
		}
	}
	return group, false
}

// findMount returns where the hierarchy is mounted, and the group's absolute path from there. A container may be
// shown only its own group, under a name that it cannot see.
func findMount(root fs.FS, group string, version1 bool) (mountPoint, below string) {
	for line := range strings.SplitSeq(read(root, "/proc/self/mountinfo"), "\n") {
		mount, fileSystem, _ := strings.Cut(line, " - ")
		if !strings.HasPrefix(fileSystem, "cgroup") {
			continue
		}
		place, kind := strings.Fields(mount), strings.Fields(fileSystem)
		if len(place) < 5 || version1 != (kind[0] == "cgroup") || version1 && !listsCPU(kind[len(kind)-1]) {
			continue
		}
		shown := strings.TrimSuffix(place[3], "/") + "/"
		if rest, isShown := strings.CutPrefix(group+"/", shown); isShown {
			return place[4], path.Join("/", rest)
		}
		mountPoint = place[4]
	}
	return mountPoint, "/"
}

// readQuota returns how much processor time a group may use in each period. Neither is positive if there is no limit.
func readQuota(root fs.FS, dir string, version1 bool) (quota, period int) {
	number := func(text string) int {
		n, _ := strconv.Atoi(text) // "max" is no number
		return n
	}
	if version1 {
		return number(read(root, dir+"/cpu.cfs_quota_us")), number(read(root, dir+"/cpu.cfs_period_us"))
	}
	first, second, _ := strings.Cut(read(root, dir+"/cpu.max"), " ")
	return number(first), number(second)
}
