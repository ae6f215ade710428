CONTROLLER_GEN_VERSION := v0.23.0
GOLANGCI_LINT_VERSION := v2.15.0

# A tool's path holds its version, so that raising the version installs it again.
CONTROLLER_GEN := bin/tools/controller-gen-$(CONTROLLER_GEN_VERSION)/controller-gen
GOLANGCI_LINT := bin/tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

CRDS := internal/install/crds
GATEWAY_CRDS := internal/install/gatewayapi
DERIVE := go mod download sigs.k8s.io/gateway-api && go run ./internal/install/derive "$$(go list -m -f '{{.Dir}}' sigs.k8s.io/gateway-api)"
# The underscore hides the Go file in it from ./...
FRESH := bin/_generated
PACKAGES ?= ./...
# Those below the node's own package link neither Kubernetes nor its client; its planner starts no goroutine.
RACE_PACKAGES := $(filter-out %/plan/.,$(wildcard ./internal/sandbox/node/*/.)) ./internal/sandbox/demoservice
SEEDS ?= 500
FROM ?= 1

.PHONY: build sandbox test race sim sweep planted golden generate check-generated lint

build:
	go build -o bin/ ./cmd/...

sandbox:
	go build -o bin/slipway-sandbox ./cmd/slipway-sandbox

# -count=1, because the test cache does not notice a new sandbox binary.
# -vet=off, because vetting would analyse all of Kubernetes first; `make lint` vets.
test: sandbox
	SLIPWAY_SANDBOX="$(CURDIR)/bin/slipway-sandbox" go test -count=1 -vet=off -timeout=20m $(TESTFLAGS) $(PACKAGES)
ifeq ($(PACKAGES),./...)
	@$(MAKE) --no-print-directory race
endif

race:
	@if [ "$$(go env CGO_ENABLED)" = 1 ] && command -v $$(go env CC) >/dev/null; then \
		set -x; go test -race -count=1 -vet=off $(TESTFLAGS) $(RACE_PACKAGES); \
	else echo 'Skipping the race detector, which needs cgo and a C compiler.'; fi

SIM := go test -count=1 -vet=off -timeout=0 ./internal/sim

sim:
	$(SIM) -run TestSeeds -seeds=$(SEEDS) -from=$(FROM) $(if $(filter 1,$(SEEDS)),-v) $(TESTFLAGS)

sweep:
	$(SIM) -run 'TestSweeps/$(ONLY)' -stride=1 $(TESTFLAGS)

golden:
	$(SIM) -run TestScenarios -update

planted:
	go test -count=1 -vet=off -timeout=0 -v ./internal/sim/planted -plant $(TESTFLAGS)

generate: $(CONTROLLER_GEN)
	$(CONTROLLER_GEN) object crd paths=./api/... output:crd:dir=$(CRDS)
	$(DERIVE) $(GATEWAY_CRDS)

check-generated: $(CONTROLLER_GEN)
	rm -rf $(FRESH)
	$(CONTROLLER_GEN) object crd paths=./api/... output:crd:dir=$(FRESH)/crds output:object:dir=$(FRESH)
	$(DERIVE) $(FRESH)/gatewayapi
	@diff -ru $(CRDS) $(FRESH)/crds && diff -ru $(GATEWAY_CRDS) $(FRESH)/gatewayapi \
		&& diff -u api/v1alpha1/zz_generated.deepcopy.go $(FRESH)/zz_generated.deepcopy.go \
		|| { echo 'The generated files are out of date; run `make generate`.' >&2; exit 1; }

lint: $(GOLANGCI_LINT)
	go vet $(PACKAGES)
	$(GOLANGCI_LINT) run $(PACKAGES)

$(CONTROLLER_GEN):
	GOBIN="$(CURDIR)/$(@D)" go install sigs.k8s.io/controller-tools/cmd/controller-gen@$(CONTROLLER_GEN_VERSION)

$(GOLANGCI_LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
