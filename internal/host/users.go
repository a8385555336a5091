package host

import (
	"os/user"
	"strconv"

	"golang.org/x/sys/unix"
)

// User returns the name and home directory of a user, or fails with ENOENT.
func User(id uint32) (name, home string, err error) {
	u, err := user.LookupId(strconv.Itoa(int(id)))
	if err != nil {
		return "", "", unix.ENOENT
	}
	return u.Username, u.HomeDir, nil
}

// Group returns the name of a group, or fails with ENOENT.
func Group(id uint32) (string, error) {
	g, err := user.LookupGroupId(strconv.Itoa(int(id)))
	if err != nil {
		return "", unix.ENOENT
	}
	return g.Name, nil
}

// UserID returns the number of a user, or -1.
func UserID(name string) int {
	u, err := user.Lookup(name)
	if err != nil {
		return -1
	}
	id, _ := strconv.Atoi(u.Uid) // always decimal on Linux
	return id
}

// GroupID returns the number of a group, or -1.
func GroupID(name string) int {
	g, err := user.LookupGroup(name)
	if err != nil {
		return -1
	}
	id, _ := strconv.Atoi(g.Gid)
	return id
}
