// Gohost runs a Java program in an embedded VM, as a Go program with default settings would. Meanwhile its goroutines
// time round trips on a loopback socket, and it ends by printing their median in microseconds.
//
//	gohost [-ping] -cp PATH CLASS [ARGUMENT...]
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/moka/moka/vm"
)

var (
	classPath = flag.String("cp", ".", "the class path")
	pings     = flag.Bool("ping", false, "time round trips between two goroutines")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	ctx, stopPings := context.WithCancel(context.Background())
	m, err := vm.New(ctx, vm.Config{ClassPath: filepath.SplitList(*classPath), Stdout: os.Stdout, Stderr: os.Stderr})
	check(err)
	median := make(chan time.Duration)
	if *pings {
		go func() { median <- ping(ctx) }()
	}
	status, err := m.Run(ctx, flag.Arg(0), flag.Args()[1:]...)
	check(err)
	stopPings()
	if *pings {
		fmt.Fprintln(os.Stderr, "ping", (<-median).Seconds()*1e6)
	}
	os.Exit(status)
}

// ping returns the median of the round trips that it makes until ctx ends.
func ping(ctx context.Context) time.Duration {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	client, err := net.Dial("tcp", listener.Addr().String())
	check(err)
	peer, err := listener.Accept()
	check(err)
	go io.Copy(peer, struct{ io.Reader }{peer}) // the wrapper keeps the kernel from doing the copying

	var times []time.Duration
	for len(times) == 0 || ctx.Err() == nil {
		time.Sleep(2 * time.Millisecond)
		start := time.Now()
		message := []byte{7}
		_, err := client.Write(message)
		check(err)
		_, err = client.Read(message)
		check(err)
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times[len(times)/2]
}

func check(err error) {
	if err != nil {
		log.Fatal("gohost: ", err)
	}
}
