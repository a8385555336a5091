// Command xslt applies an XSLT 3.0 stylesheet to its standard input, by way of Saxon.
//
//	apt-get install libsaxonhe-java
//	go run ./examples/xslt examples/xslt/totals.xsl < examples/xslt/orders.xml
package main

import (
	"context"
	"flag"
	"io"
	"log"
	"os"

	"github.com/moka/moka/vm"
)

//go:generate -command bind go run ../../cmd/moka bind -cp /usr/share/java/Saxon-HE.jar -o saxon.go
//go:generate bind net.sf.saxon.TransformerFactoryImpl=Factory::new,newTransformer javax.xml.transform.Transformer::transform javax.xml.transform.Source:: javax.xml.transform.Result:: javax.xml.transform.stream.StreamSource::new javax.xml.transform.stream.StreamResult::new

func main() {
	jar := flag.String("jar", "/usr/share/java/Saxon-HE.jar", "the jar of Saxon")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: xslt [-jar file] stylesheet < input")
	}
	if err := run(context.Background(), *jar, flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, jar, stylesheetFile string) error {
	stylesheet, err := os.Open(stylesheetFile)
	if err != nil {
		return err
	}
	defer stylesheet.Close()
	m, err := vm.New(ctx, vm.Config{ClassPath: []string{jar}, Stderr: os.Stderr})
	if err != nil {
		return err
	}
	defer m.Close()
	return transform(ctx, Bind(m), stylesheet, os.Stdin, os.Stdout)
}

func transform(ctx context.Context, java *Classes, stylesheet, in io.Reader, out io.Writer) error {
	factory, err := java.Factory.New(ctx)
	if err != nil {
		return err
	}
	rules, err := java.StreamSource.NewInputStream(ctx, stylesheet)
	if err != nil {
		return err
	}
	transformer, err := factory.NewTransformerSource(ctx, rules.AsSource())
	if err != nil {
		return err
	}
	source, err := java.StreamSource.NewInputStream(ctx, in)
	if err != nil {
		return err
	}
	result, err := java.StreamResult.NewOutputStream(ctx, out)
	if err != nil {
		return err
	}
	return transformer.Transform(ctx, source.AsSource(), result.AsResult())
}
