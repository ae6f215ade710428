// Package conformance_test runs Gateway API's conformance suite against the
// GatewayClass slipway of the cluster in KUBECONFIG. It is a module of its own,
// so that the suite's requirements do not become the product's.
package conformance_test

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/gateway-api/conformance"
	"sigs.k8s.io/gateway-api/conformance/tests"
	"sigs.k8s.io/gateway-api/conformance/utils/suite"
	"sigs.k8s.io/gateway-api/pkg/features"
)

const echoImage = "localhost/slipway-test/echo:1"

// extended are the features beyond the core that docs/concepts/gateway.md claims.
var extended = []features.FeatureName{
	features.SupportGatewayPort8080,
	features.SupportGatewayHTTPListenerIsolation,
	features.SupportHTTPRouteQueryParamMatching,
	features.SupportHTTPRouteMethodMatching,
	features.SupportHTTPRouteResponseHeaderModification,
	features.SupportHTTPRouteBackendRequestHeaderModification,
	features.SupportHTTPRoutePortRedirect,
	features.SupportHTTPRouteSchemeRedirect,
	features.SupportHTTPRoutePathRedirect,
	features.SupportHTTPRoute303RedirectStatusCode,
	features.SupportHTTPRoute307RedirectStatusCode,
	features.SupportHTTPRoute308RedirectStatusCode,
	features.SupportHTTPRouteHostRewrite,
	features.SupportHTTPRoutePathRewrite,
	features.SupportHTTPRouteRequestTimeout,
	features.SupportHTTPRouteBackendTimeout,
	features.SupportHTTPRouteParentRefPort,
	features.SupportHTTPRouteDestinationPortMatching,
	features.SupportHTTPRouteNamedRouteRule,
	features.SupportHTTPRouteBackendProtocolWebSocket,
	features.SupportHTTPRouteBackendProtocolH2C,
	features.SupportHTTPRouteRequestMirror,
	features.SupportHTTPRouteRequestMultipleMirrors,
	features.SupportHTTPRouteRequestPercentageMirror,
	features.SupportGRPCRouteNamedRouteRule,
}

func TestConformance(t *testing.T) {
	options := conformance.DefaultOptions(t)
	options.GatewayClassName = "slipway"
	options.ConformanceProfiles = []suite.ConformanceProfileName{suite.GatewayHTTPConformanceProfileName, suite.GatewayGRPCConformanceProfileName}
	options.SupportedFeatures = extended
	options.ManifestFS = []fs.FS{localManifests(t)}
	options.RestConfig.QPS = -1

	var mu sync.Mutex
	passed := map[string]bool{}
	options.Hook = func(t *testing.T, test suite.ConformanceTest, _ *suite.ConformanceTestSuite) {
		mu.Lock()
		defer mu.Unlock()
		passed[test.ShortName] = !t.Failed() && !t.Skipped()
	}
	// A cleanup runs after the parallel tests too.
	t.Cleanup(func() {
		core := suite.GatewayHTTPConformanceProfile.CoreFeatures.Union(suite.GatewayGRPCConformanceProfile.CoreFeatures)
		var corePassed, coreAll, extendedPassed int
		for _, test := range tests.ConformanceTests {
			switch isCore := core.HasAll(test.Features...); {
			case isCore && passed[test.ShortName]:
				corePassed, coreAll = corePassed+1, coreAll+1
			case isCore:
				coreAll++
				t.Errorf("the core test %s did not pass", test.ShortName)
			case passed[test.ShortName]:
				extendedPassed++
			}
		}
		t.Logf("Conformance: %d of %d core tests passed, and %d extended", corePassed, coreAll, extendedPassed)
	})
	conformance.RunConformanceWithOptions(t, options)
}

// localManifests are the suite's, with the echo server's image as it is built
// here, and without the backends for other protocols, which none of these tests calls.
func localManifests(t *testing.T) fs.FS {
	image := regexp.MustCompile(`registry\.k8s\.io/gateway-api/echo-basic:\S+`)
	otherProtocol := regexp.MustCompile(`(?m)^  name: (coredns|tcp-backend|tls-backend.*)$`)
	local := fstest.MapFS{}
	err := fs.WalkDir(&conformance.Manifests, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := conformance.Manifests.ReadFile(path)
		documents := strings.Split(image.ReplaceAllString(string(data), echoImage), "\n---\n")
		if path == "base/manifests.yaml" {
			documents = slices.DeleteFunc(documents, otherProtocol.MatchString)
		}
		local[path] = &fstest.MapFile{Data: []byte(strings.Join(documents, "\n---\n"))}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return local
}
