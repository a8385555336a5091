// Command pdf prints the text of a PDF document, by way of Apache PDFBox 2.
//
//	apt-get install libpdfbox2-java
//	go run ./examples/pdf < report.pdf
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/moka/moka/vm"
)

//go:generate -command bind go run ../../cmd/moka bind -cp /usr/share/java/pdfbox2.jar -o pdfbox.go
//go:generate bind org.apache.pdfbox.pdmodel.PDDocument::load,close org.apache.pdfbox.text.PDFTextStripper::new,getText

const debianJars = "/usr/share/java/pdfbox2.jar:/usr/share/java/fontbox2.jar:/usr/share/java/commons-logging.jar"

func main() {
	classPath := flag.String("cp", debianJars, "the jars of PDFBox, FontBox and Commons Logging")
	flag.Parse()
	if err := run(context.Background(), filepath.SplitList(*classPath)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, classPath []string) error {
	m, err := vm.New(ctx, vm.Config{ClassPath: classPath, Stderr: os.Stderr})
	if err != nil {
		return err
	}
	defer m.Close()
	text, err := extractText(ctx, Bind(m), os.Stdin)
	fmt.Print(text)
	return err
}

func extractText(ctx context.Context, java *Classes, pdf io.Reader) (text string, err error) {
	stripper, err := java.PDFTextStripper.New(ctx)
	if err != nil {
		return "", err
	}
	document, err := java.PDDocument.LoadInputStream(ctx, pdf)
	if err != nil {
		return "", err
	}
	text, err = stripper.GetText(ctx, document)
	return text, errors.Join(err, document.Close(ctx))
}
