package sim

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/rollout/analysis"
	"github.com/slipway/slipway/internal/rollout/analysis/provider"
	"github.com/slipway/slipway/internal/sim/engine"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

const analysisRole role = "analysis"

// analysisSite is what a member has for the analysis of stages, and what the rules remember of it.
type analysisSite struct {
	// metrics are by the version of web.
	metrics map[string]metrics
	// hasOldAgent is set while its agent is from before stages had analysis.
	hasOldAgent bool
	// runs has the latest run of each name.
	runs map[string]*pastRun
}

func (f *fleet) analysisCommands() map[string]command {
	return map[string]command{
		"analyse":   {usage: "CLUSTER...", run: f.addAnalysis},
		"templates": {usage: "CLUSTER", run: f.onSite(f.addTemplates)},
		"measure": {usage: "CLUSTER VERSION good|bad|silent|down", run: f.onSite(func(s *site, args []string) error {
			s.analysis.metrics[args[0]] = metrics(args[1])
			return nil
		})},
		"agent": {usage: "CLUSTER old|new", run: f.onSite(func(s *site, args []string) error {
			s.analysis.hasOldAgent = args[0] == "old"
			f.crash(f.program(s.Name))
			return nil
		})},
		"forget-runs": {usage: "CLUSTER", run: f.onSite(f.forgetRuns)},
	}
}

// addAnalysis gives members the templates, a Prometheus, and the analysis controller as the program CLUSTER.analysis.
func (f *fleet) addAnalysis(names []string) error {
	for _, name := range names {
		s := f.site(name)
		if s == nil {
			return fmt.Errorf("there is no cluster %s", name)
		}
		prometheus := func(request *http.Request) (*http.Response, error) {
			var version string
			if web := s.part("web"); web != nil {
				version = partOf(web).Version
			}
			return s.analysis.metrics[version].answer(request), nil
		}
		f.launch(analysisRole, s, s.host(name+".analysis", func(p *engine.Process) []wiring.Controller {
			return []wiring.Controller{analysis.Controller(environment(p, wiring.Member), provider.Transports{Verified: store.Transport(prometheus)})}
		}))
		f.ensureNamespace(s, world.Namespace)
		f.Fail(f.addTemplates(s, nil))
	}
	return nil
}

func (f *fleet) addTemplates(s *site, _ []string) error {
	for _, template := range world.StageTemplates() {
		if err := client.IgnoreAlreadyExists(s.person.Create(f.ctx, template)); err != nil {
			return err
		}
	}
	return nil
}

func (f *fleet) forgetRuns(s *site, _ []string) error {
	for _, run := range every[v1alpha1.AnalysisRun](s) {
		if err := s.person.Delete(f.ctx, run.DeepCopy()); err != nil {
			return err
		}
	}
	return nil
}

// stageAnalysis reads "once" or "once+endless".
func stageAnalysis(templates string) *v1alpha1.StageAnalysis {
	analysis := &v1alpha1.StageAnalysis{}
	for name := range strings.SplitSeq(templates, "+") {
		analysis.Templates = append(analysis.Templates, v1alpha1.AnalysisTemplateReference{TemplateName: name})
	}
	return analysis
}

// hubOfAgent is the hub as a member's agent sees it.
func (s *site) hubOfAgent(p *engine.Process) wiring.API {
	hub := p.API(wiring.Hub)
	if s.analysis.hasOldAgent {
		hub.Client = withoutAnalysis{hub.Client}
	}
	return hub
}

// withoutAnalysis reads Works as an agent does whose types lack those fields.
type withoutAnalysis struct{ client.Client }

func (c withoutAnalysis) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	err := c.Client.Get(ctx, key, object, options...)
	if work, ok := object.(*v1alpha1.Work); ok {
		work.Spec.Analysis, work.Status.Analysis = nil, nil
	}
	return err
}

// stageRunSummary leaves out the hash at the end of the run's name.
func stageRunSummary(run *v1alpha1.AnalysisRun) summary {
	g := summary{subject: "analysis " + run.Name[:max(0, strings.LastIndex(run.Name, "-"))], state: cmp.Or(string(run.Status.Phase), "made")}
	if run.Spec.Conclude && !run.Status.Phase.Ended() {
		g.state = "concluded"
	}
	return g
}
