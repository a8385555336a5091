package host

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/osproc"
)

// Wait waits for a child to end, and returns its status as a shell would: 128 plus the signal that killed it.
// Unless reap is set the child stays a zombie, and its status is 0. The wait holds no system thread.
func (h *Host) Wait(c Caller, pid int, reap bool) (status int, err error) {
	check := func() (err error) {
		status, err = checkChild(pid, reap)
		return err
	}
	err = check()
	if err == unix.EAGAIN {
		err = errno.Restart(func() error {
			if err := h.awaitExit(c, pid); err != nil {
				return err
			}
			return h.Retry(c, check)
		})
	}
	if err == unix.ECANCELED {
		return 0, err
	}
	if reap {
		h.children.Delete(pid)
	}
	h.Flush(c.Stopping)
	return status, err
}

// awaitExit returns at once if the kernel gives no descriptor for the process.
func (h *Host) awaitExit(c Caller, pid int) error {
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(process)
	_, err = h.Poll(c, []unix.PollFd{{Fd: int32(process), Events: unix.POLLIN}}, Forever)
	return err
}

// checkChild fails with EAGAIN while the child runs.
func checkChild(pid int, reap bool) (int, error) {
	var info unix.Siginfo
	if err := unix.Waitid(unix.P_PID, pid, &info, unix.WEXITED|unix.WNOWAIT|unix.WNOHANG, nil); err != nil {
		return 0, err
	}
	if info.Signo == 0 {
		return 0, unix.EAGAIN
	}
	if !reap {
		return 0, nil
	}
	var status unix.WaitStatus
	_, err := unix.Wait4(pid, &status, unix.WNOHANG, nil)
	return osproc.ShellStatus(syscall.WaitStatus(status)), err
}

// reapOrphans looks after the children that outlive the VM, whether or not a Java thread had begun to wait for them.
func (h *Host) reapOrphans() {
	for pid := range h.children.Range {
		h.children.Delete(pid)
		go reapOrphan(pid.(int))
	}
}

func reapOrphan(pid int) {
	for pause := time.Millisecond; ; pause = min(2*pause, time.Second) {
		if _, err := checkChild(pid, true); err != unix.EAGAIN {
			return
		}
		time.Sleep(pause)
	}
}
