version: "2"

run:
  tests: true
  build-tags: [cluster]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - exhaustive
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - intrange
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign

  settings:
    depguard:
      rules:
        hub:
          files: ["**/internal/hub/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/slipway/slipway/internal/hub
            - github.com/slipway/slipway/internal/builder$
            - github.com/slipway/slipway/internal/fetch/dial
            - github.com/slipway/slipway/internal/content
            - github.com/slipway/slipway/internal/controller
            - github.com/slipway/slipway/internal/evidence
            - github.com/slipway/slipway/internal/objects
            - github.com/slipway/slipway/internal/phrase
          deny:
            - pkg: github.com/slipway/slipway/internal
              desc: hub, agent, rollout and gateway meet only through the API and the shared packages
        agent:
          files: ["**/internal/agent/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/slipway/slipway/internal/agent
            - github.com/slipway/slipway/internal/charts
            - github.com/slipway/slipway/internal/content
            - github.com/slipway/slipway/internal/controller
            - github.com/slipway/slipway/internal/evidence
            - github.com/slipway/slipway/internal/objects
            - github.com/slipway/slipway/internal/phrase
          deny:
            - pkg: github.com/slipway/slipway/internal
              desc: hub, agent, rollout and gateway meet only through the API and the shared packages
        rollout:
          files: ["**/internal/rollout/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/slipway/slipway/internal/rollout
            - github.com/slipway/slipway/internal/content
            - github.com/slipway/slipway/internal/controller
            - github.com/slipway/slipway/internal/evidence
            - github.com/slipway/slipway/internal/objects
            - github.com/slipway/slipway/internal/phrase
          deny:
            - pkg: github.com/slipway/slipway/internal
              desc: hub, agent, rollout and gateway meet only through the API and the shared packages
        gateway:
          files: ["**/internal/gateway/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/slipway/slipway/internal/gateway
            - github.com/slipway/slipway/internal/content
            - github.com/slipway/slipway/internal/controller
            - github.com/slipway/slipway/internal/evidence
            - github.com/slipway/slipway/internal/objects
            - github.com/slipway/slipway/internal/phrase
          deny:
            - pkg: github.com/slipway/slipway/internal
              desc: hub, agent, rollout and gateway meet only through the API and the shared packages
        shared:
          files: ["**/api/v1alpha1/**", "**/internal/content/**", "**/internal/controller/**", "**/internal/evidence/**", "**/internal/objects/**", "**/internal/phrase/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/slipway/slipway/internal/content
            - github.com/slipway/slipway/internal/controller
            - github.com/slipway/slipway/internal/evidence
            - github.com/slipway/slipway/internal/objects
            - github.com/slipway/slipway/internal/phrase
          deny:
            - pkg: github.com/slipway/slipway/internal
              desc: a shared package depends on no part that uses it
        charts:
          files: ["**/internal/charts/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/slipway/slipway/internal/content
            - github.com/slipway/slipway/internal/limited
            - github.com/slipway/slipway/internal/objects
            - github.com/slipway/slipway/internal/phrase
            - github.com/slipway/slipway/internal/source/manifest
          deny:
            - pkg: github.com/slipway/slipway/internal
              desc: the agent and the command line share it, so it depends on neither
        plan:
          files: ["**/plan/**", "**/internal/evidence/**", "!$test"]
          deny:
            - {pkg: k8s.io/client-go, desc: a plan has no client}
            - {pkg: sigs.k8s.io/controller-runtime, desc: a plan has no client}
            - {pkg: github.com/slipway/slipway/internal/controller/wiring, desc: a plan has no client}
            - {pkg: net/http, desc: a plan has no client}
            - {pkg: os, desc: a plan does no I/O}
            - {pkg: k8s.io/utils/clock, desc: a plan is given the time}
            - {pkg: log, desc: a plan returns its reasons}
            - {pkg: github.com/go-logr, desc: a plan returns its reasons}
            - {pkg: k8s.io/klog, desc: a plan returns its reasons}
        source:
          files: ["**/internal/source/**", "!$test"]
          deny:
            - {pkg: os, desc: a source reads only the fs.FS that it is given; internal/cli/local has the disk and processes}
            - {pkg: net, desc: a source reads only the fs.FS that it is given; internal/cli/local has the network}
            - {pkg: syscall, desc: a source reads only the fs.FS that it is given}
            - {pkg: helm.sh/helm/v4/pkg/registry, desc: the caller pulls charts}
            - {pkg: github.com/slipway/slipway/internal/limited, desc: a source starts no process}
            - {pkg: github.com/slipway/slipway/internal/charts, desc: a source runs no template}
        requests:
          files: ["**/internal/placement/**", "**/internal/membercluster/**", "**/internal/rolloutctl/**", "!$test"]
          deny:
            - {pkg: github.com/slipway/slipway/internal/web, desc: what a person can ask knows no front end}
            - {pkg: github.com/spf13, desc: flags belong in internal/cli}
            - {pkg: net/http, desc: HTTP belongs in internal/web}
        web:
          files: ["**/internal/web/**", "!$test"]
          deny:
            - {pkg: github.com/spf13, desc: flags belong in internal/cli}
        cli:
          files: ["!**/internal/cli/**", "!**/cmd/**", "!**/internal/sandbox/**", "!**/internal/install/generate/**", "!$test"]
          deny:
            - {pkg: github.com/slipway/slipway/internal/cli, desc: "only cmd, the sandbox, the reference generator and tests import the command line"}
        kubernetes:
          files: ["!**/internal/sandbox/**"]
          deny:
            - {pkg: k8s.io/kubernetes, desc: only the sandbox links Kubernetes itself}
        control-plane:
          files: ["!**/internal/sandbox/kube/**", "!**/cmd/slipway-sandbox/**"]
          deny:
            - pkg: github.com/slipway/slipway/internal/sandbox/kube
              desc: it links Kubernetes itself; run the built program, as sandboxtest does
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)|v1\.(Now|NowMicro))$
          msg: a plan is given the time
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    generated: strict
    rules:
      - linters: [forbidigo]
        path-except: /plan/
      - linters: [forbidigo]
        path: _test\.go$

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
