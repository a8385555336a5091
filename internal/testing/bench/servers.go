package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	serverWarmUp = 30 * time.Second
	serverWindow = 10 * time.Second
	connections  = 64
	requestPath  = "/items?from=120&count=5"
)

// serverJars are those of Debian's libnetty-java and libtomcat10-embed-java.
var serverJars = []string{
	"netty-buffer", "netty-codec", "netty-codec-http", "netty-common", "netty-resolver", "netty-transport",
	"jctools-core", "tomcat10-embed-core", "jakarta-annotation-api",
}

// A load is what one run of wrk has measured.
type load struct {
	requests int
	tail     time.Duration // the 99th percentile
	cpu      time.Duration // the server's, with the kernel's work for it
}

func (l load) cpuPerRequest() float64 { return l.cpu.Seconds() * 1e6 / float64(l.requests) }

// servers prints how warm HTTP servers do under all the load that wrk can give them.
func (b *bench) servers() error {
	if _, err := exec.LookPath("wrk"); err != nil {
		return fmt.Errorf("%w: install wrk, libnetty-java and libtomcat10-embed-java", err)
	}
	for _, jar := range serverJars {
		b.classPath += string(filepath.ListSeparator) + "/usr/share/java/" + jar + ".jar"
	}
	columns := []string{"CPU for a request, µs", "99th percentile, ms", "Thousands of requests a second"}
	return b.tableOf("servers", columns, b.server)
}

func (b *bench) server(name string) ([]pair[float64], error) {
	var pages pair[string]
	figures := make([]pair[float64], 3)
	for side := range pages {
		page, loads, err := b.serve(side, name)
		if err != nil {
			return nil, err
		}
		slices.SortFunc(loads, func(x, y load) int { return cmp.Compare(x.cpuPerRequest(), y.cpuPerRequest()) })
		median := loads[len(loads)/2]
		pages[side] = page
		figures[0][side] = median.cpuPerRequest()
		figures[1][side] = median.tail.Seconds() * 1e3
		figures[2][side] = float64(median.requests) / serverWindow.Seconds() / 1e3
	}
	if pages[moka] != pages[hotSpot] {
		return nil, fmt.Errorf("moka served %q, and HotSpot %q", pages[moka], pages[hotSpot])
	}
	return figures, nil
}

// serve starts a server, which prints its port. It returns what the server answers once warm, and a load for each round.
func (b *bench) serve(side int, name string) (page string, loads []load, err error) {
	cmd := exec.Command(b.vms[side][0], slices.Concat(b.vms[side][1:], []string{"-cp", b.classPath, name})...)
	cmd.Dir = b.scratch
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		return "", nil, err
	}
	defer func() {
		cmd.Process.Kill()
		cmd.Wait()
		if err != nil {
			err = fmt.Errorf("%w\n%s", err, stderr.String())
		}
	}()
	var port int
	if _, err := fmt.Fscan(stdout, &port); err != nil {
		return "", nil, fmt.Errorf("the server printed no port: %w", err)
	}
	url := fmt.Sprint("http://127.0.0.1:", port, requestPath)
	if _, err := drive(url, cmd.Process.Pid, serverWarmUp); err != nil {
		return "", nil, err
	}
	loads = make([]load, *rounds)
	for i := range loads {
		loads[i], err = drive(url, cmd.Process.Pid, serverWindow)
		if err != nil {
			return "", nil, err
		}
	}
	page, err = fetch(url)
	return page, loads, err
}

var wrkReport = regexp.MustCompile(`(?s) 99% +(\S+)\s+(\d+) requests in`)

// drive runs wrk against a server's process.
func drive(url string, pid int, duration time.Duration) (l load, err error) {
	before, err := processTime(pid)
	if err != nil {
		return l, err
	}
	r, err := execute("wrk", "--latency", "-t1", fmt.Sprint("-c", connections), fmt.Sprint("-d", duration.Seconds()), url)
	if err != nil {
		return l, err
	}
	report := wrkReport.FindStringSubmatch(r.stdout)
	if report == nil || strings.Contains(r.stdout, "Non-2xx") || strings.Contains(r.stdout, "Socket errors") {
		return l, fmt.Errorf("requests failed:\n%s", r.stdout)
	}
	after, timeErr := processTime(pid)
	l.cpu = after - before
	l.tail, err = time.ParseDuration(report[1])
	l.requests, _ = strconv.Atoi(report[2]) // it is all digits
	return l, errors.Join(timeErr, err)
}

// processTime returns the CPU time that another process has used.
func processTime(pid int) (time.Duration, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	const tick = 10 * time.Millisecond // USER_HZ
	afterName := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	var user, system time.Duration
	_, err = fmt.Sscan(afterName[11]+" "+afterName[12], &user, &system)
	return (user + system) * tick, err
}

func fetch(url string) (string, error) {
	response, err := http.Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}
