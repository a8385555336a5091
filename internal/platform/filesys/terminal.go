package filesys

import "golang.org/x/sys/unix"

// IsTerminal reports whether an open file is a terminal.
func (d Descriptor) IsTerminal() bool {
	_, err := unix.IoctlGetTermios(int(d), unix.TCGETS)
	return err == nil
}

// SetEcho says whether a terminal shows what is typed, and returns whether it did.
func (d Descriptor) SetEcho(on bool) (was bool, err error) {
	settings, err := unix.IoctlGetTermios(int(d), unix.TCGETS)
	if err != nil {
		return false, err
	}
	was = settings.Lflag&unix.ECHO != 0
	settings.Lflag &^= unix.ECHO
	if on {
		settings.Lflag |= unix.ECHO
	}
	return was, unix.IoctlSetTermios(int(d), unix.TCSETS, settings)
}
