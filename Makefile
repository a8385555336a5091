# make build   write bin/moka
# make run     show an example climbing the tiers and deoptimizing
# make test    run the tests; TESTFLAGS=-short runs each Java program in one mode only
# make test-arm64  run the arm64 subset, under qemu on other machines; make test includes it
# make test-processors  run the replaced methods on older amd64 processors, under qemu; make test includes it
# make test-race   run the concurrent tests of package vm under the race detector, which needs a C compiler
# make test-other-go  run the short tests with each supported Go release but the installed one, which go downloads
# make fuzz    compare every tier with HotSpot on PROGRAMS generated programs, from SEED on
# make fuzz-arm64     the same under qemu
# make fuzz-coverage  the same, and print the share of the compilers' statements that ran
# make bench   time moka beside HotSpot; BENCHFLAGS=-h lists the choices
# make lint    gofmt, go vet and staticcheck, and build the Go API for macOS and Windows
# make dist    write an archive for amd64 and one for arm64 under dist/, each with the command and its static build

export CGO_ENABLED = 0

# The folders in which to look for JDK 25. If none has it, run and test install one.
JDK_SEARCH ?= "$(JAVA_HOME)" "$(dir $(realpath $(shell command -v java))).." /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/*
WITH_JDK = JAVA_HOME="$$(internal/jdk/jdkhome/install.sh $(JDK_SEARCH))" && export JAVA_HOME &&

GO_BUILD = go build -trimpath

.PHONY: build run test qemu test-arm64 test-processors test-race test-other-go fuzz fuzz-arm64 fuzz-coverage bench lint dist clean

build:
	$(GO_BUILD) -o bin/moka ./cmd/moka

run: build
	@$(WITH_JDK) "$$JAVA_HOME/bin/javac" -d build/examples examples/tiers/Checkout.java && set -x && \
	bin/moka -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand='PrintCompilation,Checkout*::*' -cp build/examples Checkout

test:
	@internal/testing/browsertest/install.sh
	@vm/jdbc/testdata/install.sh
	@$(call need,gcc,gcc libc6-dev)
	@$(WITH_JDK) go test -timeout 20m $(TESTFLAGS) ./...
	@$(MAKE) --no-print-directory test-arm64 test-processors

test-race:
	@$(WITH_JDK) CGO_ENABLED=1 go test -race -run 'ManyGoroutines|CloseEndsCalls|OneCall|RunsOn|MovesOff|Interrupting|Abandoned|WithThread' ./vm

QEMU = qemu-aarch64-static
# With GLib's own allocator, a child that qemu forks may deadlock.
export G_SLICE = always-malloc
# Debian's cross compiler brings the C library that the command for arm64 is linked with.
ARM64_CC = aarch64-linux-gnu-gcc
ARM64_QEMU = $(QEMU) -L /usr/aarch64-linux-gnu

# $(call need,COMMAND,PACKAGES) installs Debian's packages if the command is missing.
need = command -v $(1) >/dev/null || \
	{ [ "$$(id -u)" = 0 ] && apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $(2); } || \
	{ echo "These tests need $(1): install $(2)."; exit 1; }
qemu:
	@$(call need,$(QEMU),qemu-user-static)

test-processors:
ifeq ($(shell go env GOHOSTARCH),amd64)
	@$(MAKE) --no-print-directory qemu
	@$(WITH_JDK) go test ./cmd/moka -timeout 20m -run TestOtherProcessors -amd64-emulator qemu-x86_64-static
endif

GO_RELEASES = go1.26.8 go1.27.3
OTHER_GO = $(filter-out $(basename $(shell go env GOVERSION)).%,$(GO_RELEASES))
test-other-go:
	@for release in $(OTHER_GO); do echo "With $$release:"; GOTOOLCHAIN=$$release $(MAKE) --no-print-directory test TESTFLAGS=-short || exit; done

# On an arm64 machine the ordinary tests have done all this.
test-arm64:
ifneq ($(shell go env GOHOSTARCH),arm64)
	@$(MAKE) --no-print-directory qemu
	@$(call need,$(ARM64_CC),gcc-aarch64-linux-gnu libc6-dev-arm64-cross)
	GOARCH=arm64 go test -exec $(QEMU) ./internal/compile/emit ./codecache
	GOARCH=arm64 go build -o build/arm64/moka ./cmd/moka
	@$(WITH_JDK) go test ./cmd/moka -timeout 60m -run TestEmulated -emulated "$(ARM64_QEMU) $(CURDIR)/build/arm64/moka" $(TESTFLAGS)
endif

SEED ?= $(shell date +%s)
PROGRAMS ?= 1000
FUZZ = $(WITH_JDK) go test ./internal/testing/fuzz -run Differential -v -timeout 0 -count 1 -seed $(SEED) -programs $(PROGRAMS) -corpus "$(CORPUS)" -keep "$(CURDIR)/build/fuzz"
fuzz:
	@$(FUZZ) $(TESTFLAGS)

fuzz-arm64:
	GOARCH=arm64 $(GO_BUILD) -tags static -o build/arm64/moka ./cmd/moka
	@$(FUZZ) -moka "$(QEMU) $(CURDIR)/build/arm64/moka -Xmx256m" -patience 2m $(TESTFLAGS)

# Only a program whose main package is instrumented writes its counters.
COVER = $(CURDIR)/build/cover
fuzz-coverage:
	rm -rf "$(COVER)" && mkdir -p "$(COVER)/counters"
	$(GO_BUILD) -cover -coverpkg ./cmd/moka,./tier1/...,./tier2/... -o "$(COVER)/moka" ./cmd/moka
	@$(FUZZ) -moka "env GOCOVERDIR=$(COVER)/counters $(COVER)/moka" $(TESTFLAGS)
	@go tool covdata percent -i "$(COVER)/counters" -pkg "$$(go list -m)/tier..."
	@go tool covdata textfmt -i "$(COVER)/counters" -pkg "$$(go list -m)/tier..." -o "$(COVER)/profile"
	@go tool cover -func "$(COVER)/profile" | tail -1

bench: build
	@$(WITH_JDK) go run ./internal/testing/bench $(BENCHFLAGS)

PORTABLE = ./vm/... ./internal/tools/bind/sample
lint:
	@unformatted="$$(gofmt -l $$(go list -f '{{.Dir}}' ./...))"; [ -z "$$unformatted" ] || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	go tool staticcheck ./...
	GOOS=darwin GOARCH=arm64 go build $(PORTABLE)
	GOOS=windows GOARCH=amd64 go build $(PORTABLE)

dist: dist-amd64 dist-arm64

dist-%:
	rm -rf dist/moka-linux-$*
	GOARCH=$* $(GO_BUILD) -ldflags=-s -o dist/moka-linux-$*/bin/moka ./cmd/moka
	GOARCH=$* $(GO_BUILD) -ldflags=-s -tags static -o dist/moka-linux-$*/bin/moka-static ./cmd/moka
	cp -r README.md CHANGELOG.md docs examples dist/moka-linux-$*
	tar -C dist -czf dist/moka-linux-$*.tar.gz moka-linux-$*

clean:
	rm -rf bin build dist
