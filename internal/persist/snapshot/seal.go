package snapshot

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// A seal says that a file's checksum was right when it had this inode and this time of change, which every write moves
// and nobody can set. That spares later runs from reading the whole file. It is the target of a link beside the file.

func sealPath(file string) string {
	return filepath.Join(filepath.Dir(file), "."+filepath.Base(file)+".seal")
}

func sealOf(stat *unix.Stat_t) string {
	return fmt.Sprint(stat.Dev, stat.Ino, stat.Size, stat.Ctim.Nano())
}

// verify checks the checksum of an open file, unless the file is sealed, and seals it if it can.
func verify(file *os.File) error {
	var stat unix.Stat_t
	if err := unix.Fstat(int(file.Fd()), &stat); err != nil {
		return err
	}
	path, seal := sealPath(file.Name()), sealOf(&stat)
	if found, _ := os.Readlink(path); found == seal {
		return nil
	}
	// A write within the same tick of the file system's clock would leave the time of change as it is.
	const tick = 20 * time.Millisecond
	settled := stat.Ctim.Nsec != 0 && time.Since(time.Unix(stat.Ctim.Unix())) > tick
	err := checkSum(file)
	if err == nil && settled { // if this fails, the next run only reads the file again
		os.Remove(path)
		os.Symlink(seal, path)
	}
	return err
}
