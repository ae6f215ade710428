// Package provider asks Prometheus, web servers, Jobs and the gateway about a metric.
package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/rollout/analysis/check"
	"github.com/slipway/slipway/internal/rollout/analysis/plan"
	"github.com/slipway/slipway/internal/rollout/analysis/substitute"
)

// Providers has what is needed to take a measurement.
type Providers struct {
	wiring.Environment
	HTTP Transports
}

// Ask takes one measurement for a run. An error is returned as an answer too.
func (p Providers) Ask(ctx context.Context, run *v1alpha1.AnalysisRun, question plan.Question) plan.Answer {
	args, err := p.readArgs(ctx, run, question.Secrets)
	if err != nil {
		return failure(err)
	}
	c, err := check.Parse(question.Metric, args)
	if err != nil {
		return failure(err)
	}
	switch {
	case c.Prometheus != nil && c.Comparison != nil:
		return p.count(ctx, c.Prometheus, newRedactor(c.Prometheus.Server, args))
	case c.Prometheus != nil:
		result, err := p.query(ctx, c.Prometheus, c.Conditions)
		return newRedactor(c.Prometheus.Server, args).answer(result, err)
	case c.Web != nil:
		result, err := p.fetch(ctx, c.Web, c.Conditions)
		return newRedactor(c.Web.Server, args).answer(result, err)
	case c.Gateway != nil:
		return p.scrape(ctx, run.Namespace, c.Gateway)
	}
	if err := p.ensureJob(ctx, run, question.Job); err != nil {
		return failure(err)
	}
	return plan.Answer{Phase: v1alpha1.AnalysisRunning}
}

func failure(err error) plan.Answer {
	return plan.Answer{Phase: v1alpha1.AnalysisError, Message: err.Error()}
}

// readArgs reads the named secrets, from the run's own namespace.
func (p Providers) readArgs(ctx context.Context, run *v1alpha1.AnalysisRun, secrets []string) (substitute.Args, error) {
	args, err := check.Args(run.Spec.Args)
	if err != nil {
		return nil, err
	}
	for _, arg := range run.Spec.Args {
		if !slices.Contains(secrets, arg.Name) {
			continue
		}
		source := arg.ValueFrom.SecretKeyRef
		key := client.ObjectKey{Namespace: run.Namespace, Name: source.Name}
		secret, err := wiring.Find[corev1.Secret](ctx, p.API.Live, key)
		if err != nil {
			return nil, fmt.Errorf("arg %q: %w", arg.Name, err)
		} else if secret == nil {
			return nil, fmt.Errorf("arg %q: there is no Secret %s", arg.Name, key)
		}
		value, ok := secret.Data[source.Key]
		if !ok {
			return nil, fmt.Errorf("arg %q: Secret %s has no key %q", arg.Name, key, source.Key)
		}
		// A Secret that was created from a file often ends with the file's newline.
		args[arg.Name] = substitute.Arg{Text: strings.TrimRight(string(value), "\r\n"), Secret: true}
	}
	return args, nil
}

func (p Providers) ensureJob(ctx context.Context, run *v1alpha1.AnalysisRun, wanted *batchv1.Job) error {
	existing, err := wiring.Find[batchv1.Job](ctx, p.API.Live, client.ObjectKeyFromObject(wanted))
	switch {
	case err != nil:
		return err
	case existing == nil:
		// Do would treat a second create of the same name as the result of a stale cache.
		if err := client.IgnoreAlreadyExists(p.API.Create(ctx, wanted)); err != nil {
			return fmt.Errorf("trying to create Job %s: %w", wiring.KeyText(client.ObjectKeyFromObject(wanted)), err)
		}
		log.FromContext(ctx).Info("A measurement is due", "job", wanted.Name)
	case !metav1.IsControlledBy(existing, run) || existing.Labels[v1alpha1.AnalysisJobLabel] != "true":
		return fmt.Errorf("the Job %s lacks this run's ownership or label", wanted.Name)
	}
	return nil
}
