package files

import (
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

func TestMountTable(t *testing.T) {
	table := newMountTable("# comment\n\n/dev/a  /mnt/my\\040disk\text4 rw,noatime 0 0\ntmpfs /back\\134slash")
	var got []mount
	for m, ok := table.mount(); ok; m, ok = table.mount() {
		got = append(got, m)
	}
	want := []mount{{"/dev/a", "/mnt/my disk", "ext4", "rw,noatime"}, {"tmpfs", `/back\slash`}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKernelFlagsTakeEitherLibrary(t *testing.T) {
	const others = unix.O_RDWR | unix.O_CREAT | unix.O_SYNC
	translations := map[int]int{
		0:       0,
		0x20000: unix.O_NOFOLLOW, 0x8000: unix.O_NOFOLLOW,
		0x4000: unix.O_DIRECT, 0x10000: unix.O_DIRECT,
	}
	for flag, want := range translations {
		if got := kernelFlags(others | flag); got != others|want {
			t.Errorf("%#x becomes %#x, want %#x", flag, got&^others, want)
		}
	}
}
