package processors

import (
	"testing"
	"testing/fstest"
)

func TestQuota(t *testing.T) {
	const (
		unified   = "30 25 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
		cpuset    = "31 25 0:27 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
		hostCPU   = "32 25 0:28 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
		dockerCPU = "32 25 0:28 /docker/f00 /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpuacct,cpu\n"
	)
	for _, c := range []struct {
		name, groups, mounts string
		files                map[string]string
		want                 int
	}{
		{"no groups", "", "", nil, 8},
		{"no limit", "0::/a\n", unified, map[string]string{"a/cpu.max": "max 100000\n"}, 8},
		{"half a processor", "0::/\n", unified, map[string]string{"cpu.max": "50000 100000\n"}, 1},
		{"rounded up", "0::/a\n", unified, map[string]string{"a/cpu.max": "250000 100000\n"}, 3},
		{"above the affinity", "0::/a\n", unified, map[string]string{"a/cpu.max": "900000 100000\n"}, 8},
		{"a lower parent", "0::/a/b\n", unified,
			map[string]string{"a/cpu.max": "200000 100000\n", "a/b/cpu.max": "400000 100000\n"}, 2},
		{"version 1 beside 2", "3:cpuset:/\n2:cpu,cpuacct:/a\n0::/\n", unified + cpuset + hostCPU,
			map[string]string{"cpu/a/cpu.cfs_quota_us": "300\n", "cpu/a/cpu.cfs_period_us": "100\n"}, 3},
		{"version 1 without a limit", "2:cpu:/\n", hostCPU,
			map[string]string{"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100\n"}, 8},
		{"a container's own group", "2:cpu:/docker/f00\n", dockerCPU,
			map[string]string{"cpu/cpu.cfs_quota_us": "100\n", "cpu/cpu.cfs_period_us": "100\n"}, 1},
		{"a group under another name", "2:cpu:/\n", dockerCPU,
			map[string]string{"cpu/cpu.cfs_quota_us": "200\n", "cpu/cpu.cfs_period_us": "100\n"}, 2},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.groups)}, "proc/self/mountinfo": {Data: []byte(c.mounts)}}
		for name, text := range c.files {
			root["sys/fs/cgroup/"+name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := withinQuota(8, root); got != c.want {
			t.Errorf("%s: %d processors, want %d", c.name, got, c.want)
		}
	}
}
