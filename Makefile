CONTROLLER_GEN_VERSION := v0.23.0
GOLANGCI_LINT_VERSION := v2.15.0

# A tool's path holds its version, so that raising the version installs it again.
CONTROLLER_GEN := bin/tools/controller-gen-$(CONTROLLER_GEN_VERSION)/controller-gen
GOLANGCI_LINT := bin/tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
HELM := bin/tools/helm-$(shell awk '$$1 == "helm.sh/helm/v4" { print $$2 }' go.mod)/helm

# Kustomize's Go plugins, which Slipway never loads, would keep the linker from dropping any code.
export GOFLAGS += -tags=kustomize_disable_go_plugin_support

CRDS := internal/install/crds
GATEWAY_CRDS := internal/install/gatewayapi
CHART := deploy/chart/generated
DERIVE := go mod download sigs.k8s.io/gateway-api && go run ./internal/install/generate gatewayapi "$$(go list -m -f '{{.Dir}}' sigs.k8s.io/gateway-api)"
# The underscore hides the Go file in it from ./...
FRESH := bin/_generated
PACKAGES ?= ./...
# Those below the node's own package link neither Kubernetes nor its client; its planner starts no goroutine.
RACE_PACKAGES := $(filter-out %/plan/.,$(wildcard ./internal/sandbox/node/*/.)) ./internal/sandbox/demoservice
SEEDS ?= 500
FROM ?= 1
TRAEFIK ?= $(shell command -v traefik)

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
# Asked once, so that an edit during a build cannot give one image two names.
VERSION := $(VERSION)
IMAGE ?= localhost/slipway:$(VERSION)
ARCH ?= $(shell go env GOARCH)
PLATFORMS ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64
# All that is shipped has these flags, so that an image and an archive share their compiled packages.
STATIC := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X github.com/slipway/slipway/internal/version.stamped=$(VERSION)'
PACK := go run ./internal/pack
CLUSTER_TEST := bin/cluster-test
# The context of a separate hub. If it is empty, the cluster is its own hub. `scaled` starts one with two API servers.
HUB ?= $(if $(CLUSTER),second)
OLDEST_KUBERNETES := 1.30.3
# The commit whose stored formats every later one must open.
RELEASED := 2f8370c
RELEASED_BUILD := bin/_released-$(RELEASED)

.PHONY: build bench image dist cluster-test-files test-cluster test-cluster-upgrade test-oldest sandbox test test-sandbox test-guides test-charts test-dashboard test-upgrade race sim sweep planted golden generate check-generated lint

build:
	go build -o bin/ ./cmd/...

image:
	GOOS=linux GOARCH=$(ARCH) $(STATIC) -o bin/linux_$(ARCH)/slipway ./cmd/slipway
	$(PACK) image bin/slipway-image.tar $(IMAGE) $(ARCH) bin/linux_$(ARCH)/slipway

dist:
	rm -rf bin/dist bin/_dist
	for platform in $(PLATFORMS); do \
		folder=bin/_dist/slipway_$(VERSION)_$$platform; \
		GOOS=$${platform%_*} GOARCH=$${platform#*_} $(STATIC) -o $$folder/slipway ./cmd/slipway && cp LICENSE README.md $$folder || exit; \
	done
	$(PACK) archives bin/dist bin/_dist/*

# Everything is built first, since CLUSTER may have no network.
cluster-test-files: image
	go build -o $(CLUSTER_TEST)/slipway ./cmd/slipway
	GOOS=linux GOARCH=$(ARCH) $(STATIC) -o $(CLUSTER_TEST)/shop ./test/cluster/shop
	cd test/conformance && GOOS=linux GOARCH=$(ARCH) $(STATIC) -o ../../$(CLUSTER_TEST)/echo sigs.k8s.io/gateway-api/conformance/echo-basic
	for name in shop echo; do $(PACK) image $(CLUSTER_TEST)/$$name.tar localhost/slipway-test/$$name:1 $(ARCH) $(CLUSTER_TEST)/$$name || exit; done
	for name in podinfo podcli; do cp $(CLUSTER_TEST)/shop $(CLUSTER_TEST)/$$name || exit; done
	$(PACK) image $(CLUSTER_TEST)/podinfo.tar localhost/slipway-test/podinfo:1 $(ARCH) $(CLUSTER_TEST)/podinfo $(CLUSTER_TEST)/podcli
	go test -c -vet=off -tags cluster -o $(CLUSTER_TEST)/cluster.test ./test/cluster
	cd test/conformance && go test -c -vet=off -o ../../$(CLUSTER_TEST)/conformance.test .

# The arguments are the context of a separate hub or nothing, the test's images, and its flags.
cluster-test = $(if $(CLUSTER),SECOND=$(if $(filter second,$(1)),1) $(CLUSTER) --image bin/slipway-image.tar $(foreach name,$(2),--image $(CLUSTER_TEST)/$(name).tar) --) \
	$(if $(filter scaled,$(1)),test/cluster/with-scaled-hub) $(CLUSTER_TEST)/cluster.test -test.v -test.timeout=30m -programs=$(CLUSTER_TEST) -image=$(IMAGE) -hub-context=$(1) \
	-gateway-api="$$(go list -m -f '{{.Dir}}' sigs.k8s.io/gateway-api)" $(3) $(TESTFLAGS)

test-cluster: cluster-test-files
	$(call cluster-test,$(HUB),shop echo podinfo,-test.run=TestSlipway)

test-cluster-upgrade: cluster-test-files $(RELEASED_BUILD)/slipway-sandbox
	cd $(RELEASED_BUILD) && GOOS=linux GOARCH=$(ARCH) $(subst =$(VERSION),=$(RELEASED),$(STATIC)) -mod=mod -o static/slipway ./cmd/slipway
	$(PACK) image $(CLUSTER_TEST)/released.tar localhost/slipway:$(RELEASED) $(ARCH) $(RELEASED_BUILD)/static/slipway
	$(call cluster-test,$(HUB),shop released,-test.run=TestUpgrade -released=$(RELEASED_BUILD) -released-image=localhost/slipway:$(RELEASED))

# The chart is installed, and its cluster joined to itself, on the oldest Kubernetes that it promises to run on.
test-oldest:
	KUBERNETES=$(OLDEST_KUBERNETES) $(MAKE) --no-print-directory test-cluster HUB= TESTFLAGS='-test.run=TestSlipway/the_c[hl]'

sandbox:
	go build -o bin/slipway-sandbox ./cmd/slipway-sandbox

# A package uses a sandbox if its tests import sandboxtest. The longest suites start first.
LIST_IMPORTS = go list -e -f '{{.ImportPath}} {{.TestImports}} {{.XTestImports}}' $(patsubst ./...,./test/fleet ./test/apply ./...,$(PACKAGES))
USES_SANDBOX := \[.*\/sandboxtest
UNIT_PACKAGES = $(shell $(LIST_IMPORTS) | awk '!/$(USES_SANDBOX)/ {print $$1}')
# The sandbox's own suites run only if PACKAGES names them, as test-sandbox does.
OWN_SUITES := $(if $(filter ./...,$(PACKAGES)),%/sandbox/demo %/sandbox/e2e)
SANDBOX_PACKAGES = $(filter-out $(OWN_SUITES),$(shell $(LIST_IMPORTS) | awk '/$(USES_SANDBOX)/ {print $$1}'))
# -vet=off, because vetting would analyse all of Kubernetes first; `make lint` vets.
go-test = $(if $(1),$(2) go test -vet=off -timeout=20m $(3) $(TESTFLAGS) $(1))

# Go's test cache serves the unit tests. It would not notice a new sandbox binary, so the others get -count=1.
# The sandbox's processes inherit GOGC, and trade memory for processor time.
test: sandbox
	$(call go-test,$(UNIT_PACKAGES))
	$(call go-test,$(SANDBOX_PACKAGES),GOGC=400 SLIPWAY_SANDBOX="$(CURDIR)/bin/slipway-sandbox",-count=1 -p 2)
ifeq ($(PACKAGES),./...)
	@$(MAKE) --no-print-directory race
endif
	@go run ./internal/fetch/fetchtest/skipped

test-sandbox:
	@$(MAKE) --no-print-directory test PACKAGES='./internal/sandbox/demo ./internal/sandbox/e2e'

# It runs the commands of the tutorial and the task guides, which need bash, git, kubectl, jq and curl.
test-guides: build
	SLIPWAY_SANDBOX="$(CURDIR)/bin/slipway-sandbox" SLIPWAY_BIN="$(CURDIR)/bin" go test -count=1 -vet=off -parallel 5 $(TESTFLAGS) ./test/guides

# To compare other charts with Helm: TESTFLAGS='-run TestGivenCharts -chart /absolute/path'.
test-charts: build $(HELM)
	GOGC=400 SLIPWAY_SANDBOX="$(CURDIR)/bin/slipway-sandbox" SLIPWAY="$(CURDIR)/bin/slipway" SLIPWAY_HELM="$(CURDIR)/$(HELM)" go test ./test/charts -count=1 -vet=off -timeout=2h $(TESTFLAGS)

# It needs Chromium, Gitea and Prometheus.
test-dashboard: build
	GOGC=400 SLIPWAY_SANDBOX="$(CURDIR)/bin/slipway-sandbox" SLIPWAY="$(CURDIR)/bin/slipway" go test -count=1 -vet=off -parallel 8 $(TESTFLAGS) ./test/dashboard

# With today's go.mod it shares every compiled dependency with today's build, Kubernetes included.
$(RELEASED_BUILD)/slipway-sandbox: go.mod go.sum
	rm -rf $(@D) && mkdir -p $(@D)
	git archive -o $(@D)/source.tar $(RELEASED) && tar -xf $(@D)/source.tar -C $(@D)
	cp go.mod go.sum $(@D) && cd $(@D) && go build -mod=mod -o . ./cmd/...

test-upgrade: build $(RELEASED_BUILD)/slipway-sandbox
	SLIPWAY_SANDBOX="$(CURDIR)/bin/slipway-sandbox" SLIPWAY="$(CURDIR)/bin/slipway" SLIPWAY_RELEASED="$(CURDIR)/$(RELEASED_BUILD)" go test -count=1 -vet=off $(TESTFLAGS) ./test/upgrade

race:
	@if [ "$$(go env CGO_ENABLED)" = 1 ] && command -v $$(go env CC) >/dev/null; then \
		set -x; go test -race -vet=off $(TESTFLAGS) $(RACE_PACKAGES); \
	else echo 'Skipping the race detector, which needs cgo and a C compiler.'; fi

SIM := go test -count=1 -vet=off -timeout=0 ./internal/sim

sim:
	$(SIM) -run TestSeeds -seeds=$(SEEDS) -from=$(FROM) $(if $(filter 1,$(SEEDS)),-v) $(TESTFLAGS)

sweep:
	$(SIM) -run 'TestSweeps/$(ONLY)' -stride=1 $(TESTFLAGS)

golden:
	$(SIM) -run TestScenarios -update

# SAMPLE=1 takes one bug for each part of the product.
planted:
	go test -count=1 -vet=off -timeout=0 -v ./internal/sim/planted -plant $(if $(SAMPLE),-sample) -run 'TestPlantedBugsAreCaught/$(ONLY)' $(TESTFLAGS)

# It measures the program as it is shipped.
bench: sandbox $(if $(BENCH_CHART),$(HELM))
	$(STATIC) -o bin/static/slipway ./cmd/slipway
	go build -o bin/bench ./bench
	SLIPWAY_SANDBOX="$(CURDIR)/bin/slipway-sandbox" bin/bench -slipway bin/static/slipway -only '$(ONLY)' -traefik '$(TRAEFIK)' -argo '$(ARGO)' -argo-crds '$(ARGO_CRDS)' \
		$(if $(BENCH_CHART),-helm '$(HELM)' -chart '$(BENCH_CHART)')

generate: $(CONTROLLER_GEN)
	$(CONTROLLER_GEN) object crd paths=./api/... output:crd:dir=$(CRDS)
	$(DERIVE) $(GATEWAY_CRDS)
	rm -rf $(CHART) && go run ./internal/install/generate chart $(CHART)
	go run ./internal/install/generate reference docs/reference

check-generated: $(CONTROLLER_GEN)
	rm -rf $(FRESH)
	$(CONTROLLER_GEN) object crd paths=./api/... output:crd:dir=$(FRESH)/crds output:object:dir=$(FRESH)
	$(DERIVE) $(FRESH)/gatewayapi
	go run ./internal/install/generate chart $(FRESH)/chart
	go run ./internal/install/generate reference $(FRESH)
	@diff -ru $(CRDS) $(FRESH)/crds && diff -ru $(GATEWAY_CRDS) $(FRESH)/gatewayapi && diff -ru $(CHART) $(FRESH)/chart \
		&& diff -u api/v1alpha1/zz_generated.deepcopy.go $(FRESH)/zz_generated.deepcopy.go \
		&& diff -u docs/reference/api.md $(FRESH)/api.md && diff -u docs/reference/cli.md $(FRESH)/cli.md \
		|| { echo 'The generated files are out of date; run `make generate`.' >&2; exit 1; }

lint: $(GOLANGCI_LINT)
	go vet -tags cluster $(PACKAGES)
	$(GOLANGCI_LINT) run $(PACKAGES)
ifeq ($(PACKAGES),./...)
	cd test/conformance && go vet .
endif

$(CONTROLLER_GEN):
	GOBIN="$(CURDIR)/$(@D)" go install sigs.k8s.io/controller-tools/cmd/controller-gen@$(CONTROLLER_GEN_VERSION)

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

# The version whose engine Slipway links. A copy of go.mod gains what only Helm's command needs, and shares the compiled dependencies.
$(HELM):
	mkdir -p $(@D) && cp go.mod go.sum $(@D)
	go build -mod=mod -modfile=$(@D)/go.mod -o $@ helm.sh/helm/v4/cmd/helm
