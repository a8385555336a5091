package osproc

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestSurvives(t *testing.T) {
	if !Survives(unix.SIGWINCH) || Survives(unix.SIGKILL) {
		t.Error("a process outlives SIGWINCH, and not SIGKILL")
	}
}
