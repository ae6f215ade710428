package fleet_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/cli/local"
	"github.com/slipway/slipway/internal/convert"
	"github.com/slipway/slipway/internal/source/manifest"
)

func TestWhatIsImportedIsAccepted(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("../../internal/convert/testdata/*.yaml")
	must(t, err)
	same(t, "the number of inputs", len(paths), 6)
	for _, path := range paths {
		importsOrNames(t, path)
	}
	// A note is no loss.
	const rollout = `{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: a}, spec: {workloadRef: {apiVersion: apps/v1, kind: Deployment, name: a}, strategy: {canary: {}}}}`
	slipwayReading(t, rollout, "import", "-f", "-").exits(cli.ExitDone, "apiVersion: slipway.dev/v1alpha1", "Note: standard input:1: Rollout a")
}

func TestPublishedExamplesAreImportedOrWhatIsLostIsNamed(t *testing.T) {
	t.Parallel()
	// One converter serves the single files, since the command would read the CRDs anew for each.
	converter, err := convert.New()
	must(t, err)
	for _, tool := range []string{"argo-rollouts", "kubefleet", "kong"} {
		paths, err := filepath.Glob(filepath.Join(published(t, tool), "*"))
		must(t, err)
		for _, path := range paths {
			source, err := local.Gather([]string{path}, nil, nil)
			must(t, err)
			result, err := converter.Convert(t.Context(), source.Documents, v1alpha1.DefaultTenant, nil)
			must(t, err)
			isAccepted(t, path, result.YAML, slices.ContainsFunc(result.Findings, func(f convert.Finding) bool { return f.Lost }))
		}
		// Together, the files fold into each other.
		importsOrNames(t, published(t, tool))
	}
}

func importsOrNames(t *testing.T, path string) {
	t.Helper()
	imported := slipway(t, "import", "-f", path)
	<-imported.ended
	namesALoss := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(path) + `[^:]*:\d+: .* is not carried: `).MatchString(imported.errOut.String())
	imported.exits(map[bool]int{false: cli.ExitDone, true: cli.ExitFailed}[namesALoss])
	isAccepted(t, path, []byte(imported.out.String()), namesALoss)
}

// isAccepted tries on the API servers all that a path was converted to.
func isAccepted(t *testing.T, path string, converted []byte, namesALoss bool) {
	t.Helper()
	documents, err := manifest.Parse(path+" (imported)", converted)
	must(t, err)
	if len(documents) == 0 && !namesALoss {
		t.Errorf("%s gave nothing, and no reason", path)
	}
	for _, document := range documents {
		object, kind := document.Object, document.Object.GroupVersionKind()
		if strings.HasSuffix(kind.Group, ".istio.io") { // These pass through, and the sandbox lacks their CRDs.
			continue
		}
		cluster := staging
		if kind.Group == v1alpha1.Group && slices.Contains([]string{"Placement", "Source", "Envelope", "MemberCluster"}, kind.Kind) {
			cluster = hub
		}
		// A dry run makes no namespace, so all go to one that is there.
		object.SetNamespace(metav1.NamespaceDefault)
		if err := admin[cluster].Create(t.Context(), object, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict)); err != nil {
			t.Errorf("%s: %v", document.Position(""), err)
		}
	}
}

func TestImportRefusesBadInputAndPrintsNothing(t *testing.T) {
	t.Parallel()
	good := file(t, "good.yaml", plain("v1"))
	for want, args := range map[string][]string{
		"-f PATH":                   nil,
		"absent.yaml: no such file": {"-f", good, "-f", "absent.yaml"},
		"bad.yaml:1: the object has no metadata.name": {"-f", good, "-f", file(t, "bad.yaml", "{apiVersion: argoproj.io/v1alpha1, kind: Rollout}")},
		"cannot be the name of a tenant":              {"-f", good, "--tenant", "A"},
	} {
		same(t, "the output", slipway(t, append([]string{"import"}, args...)...).exits(cli.ExitBadInput, want).out.String(), "")
	}
}
