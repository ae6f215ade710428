package explain

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// plainWord needs no quotes in a shell.
var plainWord = regexp.MustCompile(`^[-a-zA-Z0-9_./:@=]+$`)

// Invocation is how the user runs the program, so that advice can be pasted as it is.
type Invocation struct {
	// Program is "slipway" or "kubectl slipway".
	Program string
	// HubFlags are those that chose the hub.
	HubFlags []string
}

// follow advises the remedies of one of the hub's causes. Those of a member cluster are never followed.
func (e *explainer) follow(cause v1alpha1.Cause) {
	for _, command := range conditions.Commands(cause) {
		e.slipway(command.Effect, command.Args...)
	}
}

// remedy advises a command on the release that is being explained.
func (e *explainer) remedy(action v1alpha1.RemedyAction) {
	e.follow(v1alpha1.Cause{Remedy: v1alpha1.Remedy{Action: action, Name: e.Name, Release: e.Release}})
}

// inspect advises a look at the most specific thing that a cluster's cause names.
// After a rollback, only an AnalysisRun and a hook's Job are still there to look at.
func (e *explainer) inspect(cluster string, cause v1alpha1.Cause, isRolledBack bool) {
	object, pod, run := cause.Object, cause.Pod, cause.AnalysisRun
	if run.Namespace != "" { // The run is a stage's, so the cause names no object.
		object = v1alpha1.ObjectReference{Namespace: run.Namespace, Name: run.Name}
	}
	kind := strings.ToLower(object.Kind)
	if object.Name == "" || slices.ContainsFunc([]string{kind, object.Namespace, object.Name, pod.Name, pod.Container, run.Name}, isNoName) {
		return
	}
	look := func(effect string, args ...string) {
		if object.Namespace != "" {
			args = append(args, "-n", object.Namespace)
		}
		e.onMember(cluster, effect, args...)
	}
	hasFailed := cause.Reason == v1alpha1.ReasonObjectFailed
	switch {
	case run.Name != "":
		look("see its measurements", "describe", "analysisruns.slipway.dev", run.Name)
	case isRolledBack && cause.Hook == "":
		if kind == "job" {
			e.Notes = append(e.Notes, "The rollback deleted that Job, with its logs. A rollback keeps a Job that is a hook, and onFailure: Halt keeps everything")
		}
	case pod.Reason == v1alpha1.PodCrashLoopBackOff, pod.Reason == v1alpha1.PodRestarting:
		look("see why it ended", "logs", pod.Name, "-c", pod.Container, "--previous")
	case pod.Reason == v1alpha1.PodReadinessProbeFailing, pod.Reason == v1alpha1.PodStartupProbeFailing:
		look("see what the probe got", "describe", "pod", pod.Name)
		look("see what the container says", "logs", pod.Name, "-c", pod.Container)
	case pod.Name != "":
		look("see its events", "describe", "pod", pod.Name)
	case cause.Reason == v1alpha1.ReasonApplyRefused:
		look("see the object", "describe", kind, object.Name)
	case kind == "job", kind == "pod" && hasFailed:
		look("see its logs", "logs", kind+"/"+object.Name, "--all-containers")
	case slices.Contains([]string{"rollout", "deployment", "statefulset", "daemonset"}, kind):
		look("see its pods", "get", "pods")
	default:
		look("see the object", "describe", kind, object.Name)
	}
}

// isNoName is true of text from a member cluster that kubectl could take for more than a name, such as a flag.
func isNoName(text string) bool { return text != "" && len(validation.IsDNS1123Subdomain(text)) > 0 }

func (e *explainer) slipway(effect string, args ...string) {
	if e.Tenant != v1alpha1.DefaultTenant {
		args = append(args, "--tenant", e.Tenant)
	}
	e.advise(effect, slices.Concat(strings.Fields(e.invocation.Program), args, e.invocation.HubFlags))
}

func (e *explainer) onHub(effect string, args ...string) {
	e.advise(effect, slices.Concat([]string{"kubectl"}, args, e.invocation.HubFlags))
}

// onMember assumes that the user's context for a cluster has the cluster's name.
func (e *explainer) onMember(cluster, effect string, args ...string) {
	e.advise(effect, slices.Concat([]string{"kubectl"}, args, []string{"--context", cluster}))
}

func (e *explainer) advise(effect string, words []string) {
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	if command := strings.Join(words, " "); !slices.ContainsFunc(e.Next, func(given Advice) bool { return given.Command == command }) {
		e.Next = append(e.Next, Advice{Command: command, Effect: effect})
	}
}
