// Command service is an HTTP service that cleans untrusted HTML with jsoup, a Java library.
//
//	go run ./examples/service -jsoup /usr/share/java/jsoup.jar
//	curl -d '<b onclick="steal()">hello</b><script>evil()</script>' localhost:8080/clean
package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"log"
	"net/http"
	"time"

	"github.com/moka/moka/vm"
)

func main() {
	jar := flag.String("jsoup", "/usr/share/java/jsoup.jar", "jsoup's jar, from Debian's libjsoup-java or from jsoup.org")
	address := flag.String("listen", "localhost:8080", "where to serve")
	flag.Parse()
	log.Fatal(serve(context.Background(), *jar, *address))
}

func serve(ctx context.Context, jar, address string) error {
	m, err := vm.New(ctx, vm.Config{ClassPath: []string{jar}, MaxHeap: 256 << 20})
	if err != nil {
		return err
	}
	defer m.Close()
	safelist, err := vm.CallStatic[*vm.Object](ctx, m, "org.jsoup.safety.Safelist", "basic")
	if err != nil {
		return err
	}
	clean, err := vm.Func2[string, *vm.Object, string](ctx, m, "org.jsoup.Jsoup", "clean")
	if err != nil {
		return err
	}

	// Each request calls Java on its own goroutine. One that is slow, or whose client leaves, is aborted.
	// That is safe here, since requests share nothing that they change.
	http.HandleFunc("POST /clean", func(w http.ResponseWriter, r *http.Request) {
		html, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 8<<20))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
		defer cancel()
		switch cleaned, err := clean(vm.Aborting(ctx), string(html), safelist); {
		case errors.Is(err, context.DeadlineExceeded):
			http.Error(w, "the page took too long", http.StatusServiceUnavailable)
		case err != nil:
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		default:
			io.WriteString(w, cleaned+"\n")
		}
	})
	log.Print("listening on ", address)
	return http.ListenAndServe(address, nil)
}
