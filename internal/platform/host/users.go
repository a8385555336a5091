package host

import (
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// The fields of a line of /etc/passwd. One of /etc/group has the first two too.
const (
	nameField = 0
	idField   = 2
	homeField = 5
)

// account returns the fields of the user or group that has key in a field, or nil. Package os/user
// would make one up from the environment.
func (h *Host) account(database string, field int, key string) []string {
	text, _ := os.ReadFile("/etc/" + database)
	if entry := findAccount(string(text), field, key); entry != nil {
		return entry
	}
	// Listing a folder asks for the same owner again and again, and each answer takes a process.
	query := [2]string{database, key}
	answer, known := h.accounts.Load(query)
	if !known {
		answer = AskNameServices(h.context, database, database, key)
		h.accounts.Store(query, answer)
		time.AfterFunc(time.Second, func() { h.accounts.Delete(query) }) // accounts come and go
	}
	return findAccount(answer.(string), field, key)
}

func findAccount(text string, field int, key string) []string {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if !strings.Contains(line, key) || strings.IndexAny(line, "#+-") == 0 {
			continue
		}
		if entry := strings.Split(line, ":"); len(entry) > idField && entry[field] == key {
			return entry
		}
	}
	return nil
}

// User returns the name and home directory of a user, or fails with ENOENT.
func (h *Host) User(id uint32) (name, home string, err error) {
	entry := h.account("passwd", idField, strconv.Itoa(int(id)))
	if len(entry) <= homeField {
		return "", "", unix.ENOENT
	}
	return entry[nameField], entry[homeField], nil
}

// Group returns the name of a group, or fails with ENOENT.
func (h *Host) Group(id uint32) (string, error) {
	entry := h.account("group", idField, strconv.Itoa(int(id)))
	if entry == nil {
		return "", unix.ENOENT
	}
	return entry[nameField], nil
}

// UserID returns the number of a user, or -1.
func (h *Host) UserID(name string) int { return idOf(h.account("passwd", nameField, name)) }

// GroupID returns the number of a group, or -1.
func (h *Host) GroupID(name string) int { return idOf(h.account("group", nameField, name)) }

func idOf(entry []string) int {
	if entry == nil {
		return -1
	}
	id, err := strconv.Atoi(entry[idField])
	if err != nil {
		return -1
	}
	return id
}
