# make build   write bin/moka
# make run     show an example climbing the tiers and deoptimizing
# make test    run the tests; TESTFLAGS=-short runs each Java program in one mode only
# make fuzz    compare every tier with HotSpot on PROGRAMS generated programs, from SEED on
# make bench   time moka beside HotSpot; BENCHFLAGS=-h lists the choices
# make lint    gofmt, go vet and staticcheck
# make dist    write an archive for this machine, or for GOARCH=..., under dist/

export CGO_ENABLED = 0

# The folders in which to look for JDK 25. If none has it, run and test install one.
JDK_SEARCH ?= "$(JAVA_HOME)" "$(dir $(realpath $(shell command -v java))).." /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/*
WITH_JDK = JAVA_HOME="$$(internal/jdkhome/install.sh $(JDK_SEARCH))" && export JAVA_HOME &&

GO_BUILD = go build -trimpath
DIST = moka-linux-$(shell go env GOARCH)

.PHONY: build run test fuzz bench lint dist clean

build:
	$(GO_BUILD) -o bin/moka ./cmd/moka

run: build
	@$(WITH_JDK) "$$JAVA_HOME/bin/javac" -d build/examples examples/tiers/Checkout.java && set -x && \
	bin/moka -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand='PrintCompilation,Checkout*::*' -cp build/examples Checkout

test:
	@$(WITH_JDK) go test -timeout 20m $(TESTFLAGS) ./...

SEED ?= $(shell date +%s)
PROGRAMS ?= 1000
fuzz:
	@$(WITH_JDK) go test ./internal/fuzz -run Differential -v -timeout 0 -seed $(SEED) -programs $(PROGRAMS) -keep "$(CURDIR)/build/fuzz" $(TESTFLAGS)

bench: build
	@$(WITH_JDK) go run ./internal/bench $(BENCHFLAGS)

lint:
	@unformatted="$$(gofmt -l $$(go list -f '{{.Dir}}' ./...))"; [ -z "$$unformatted" ] || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	go tool staticcheck ./...

dist:
	rm -rf dist/$(DIST)
	$(GO_BUILD) -ldflags=-s -o dist/$(DIST)/bin/moka ./cmd/moka
	cp -r README.md CHANGELOG.md docs dist/$(DIST)
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST)

clean:
	rm -rf bin build dist
