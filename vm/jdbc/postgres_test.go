//go:build linux

package jdbc_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// startPostgres starts a server on loopback that ends with the test, and returns its URL.
func startPostgres(t *testing.T) string {
	found := must(filepath.Glob("/usr/lib/postgresql/*/bin/initdb"))
	if len(found) == 0 {
		t.Fatal("there is no PostgreSQL: run testdata/install.sh")
	}
	bin := filepath.Dir(found[len(found)-1])

	dir := must(os.MkdirTemp("", "moka-postgres-")) // another user cannot reach a t.TempDir
	t.Cleanup(func() { os.RemoveAll(dir) })
	var owner *syscall.Credential
	if os.Getuid() == 0 { // PostgreSQL refuses to run as root
		nobody := must(user.Lookup("nobody"))
		uid, gid := must(strconv.Atoi(nobody.Uid)), must(strconv.Atoi(nobody.Gid))
		check(os.Chown(dir, uid, gid))
		owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, name), args...)
		cmd.Dir, cmd.Env = dir, []string{"LC_ALL=C"}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: owner, Pdeathsig: syscall.SIGQUIT}
		return cmd
	}

	passwordFile := filepath.Join(dir, "password")
	check(os.WriteFile(passwordFile, []byte(credentials["password"]), 0o644))
	initdb := command("initdb", "-D", "data", "-U", credentials["user"], "-A", "password", "--pwfile", passwordFile,
		"-E", "UTF8", "--no-sync")
	if out, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}

	port := freePort()
	server := command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F")
	log := must(server.StderrPipe())
	check(server.Start())
	t.Cleanup(func() {
		server.Process.Signal(syscall.SIGQUIT)
		server.Wait()
	})
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), "ready to accept connections") {
			go io.Copy(io.Discard, log)
			return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?sslmode=disable"
		}
		fmt.Fprintln(&said, lines.Text())
	}
	t.Fatalf("postgres has not started:\n%s", &said)
	return ""
}

func freePort() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
