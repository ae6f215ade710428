package conditions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Command is a remedy as a person would type it.
type Command struct {
	// Args follow the program's name.
	Args []string
	// Effect completes "Run it to".
	Effect string
}

// Commands are a cause's remedies. They leave out an action that only a later version knows.
func Commands(cause v1alpha1.Cause) []Command {
	var commands []Command
	for _, remedy := range []v1alpha1.Remedy{cause.Remedy, cause.Alternative} {
		if command := CommandFor(remedy); command.Args != nil {
			commands = append(commands, command)
		}
	}
	return commands
}

// CommandFor is zero for an unknown action.
func CommandFor(remedy v1alpha1.Remedy) Command {
	words, known := map[v1alpha1.RemedyAction]struct{ verb, flags, effect string }{
		v1alpha1.RemedyRelease:             {"release", "-f PATH", "release the manifests"},
		v1alpha1.RemedyApprove:             {"approve", "", "let it continue"},
		v1alpha1.RemedyApprovePrune:        {"approve", "--prune", "let it prune"},
		v1alpha1.RemedyExpedite:            {"approve", "--expedite REASON", "skip its windows, soaks and approvals"},
		v1alpha1.RemedyPassFreeze:          {"approve", "--reason REASON", "let it pass the Freeze"},
		v1alpha1.RemedySkipUnreachable:     {"approve", "--skip-unreachable", "go on without the unreachable clusters"},
		v1alpha1.RemedyPromote:             {"promote", "", "let it continue"},
		v1alpha1.RemedyAbort:               {"abort", "", "reject the release and roll it back"},
		v1alpha1.RemedyRetry:               {"retry", "", "try the same release again"},
		v1alpha1.RemedyRollback:            {"rollback", "", "try the rollback again"},
		v1alpha1.RemedyResume:              {"resume", "", "allow releases again"},
		v1alpha1.RemedyRemove:              {"remove", "", "delete what was placed"},
		v1alpha1.RemedyOrphan:              {"remove", "--orphan", "stop waiting and leave the workloads running"},
		v1alpha1.RemedyListClusters:        {"clusters", "", "see why each cluster is or is not chosen"},
		v1alpha1.RemedyUncordon:            {"uncordon", "", "keep using that cluster"},
		v1alpha1.RemedyPromoteRollout:      {"rollout promote", "", "let it continue"},
		v1alpha1.RemedyPromoteRolloutFully: {"rollout promote", "--full", "skip the remaining steps"},
		v1alpha1.RemedyAbortRollout:        {"rollout abort", "", "reject the revision"},
		v1alpha1.RemedyRetryRollout:        {"rollout retry", "", "try the same revision again"},
	}[remedy.Action]
	if !known {
		return Command{}
	}
	return Command{Effect: words.effect, Args: slices.Concat(
		strings.Fields(words.verb), present(remedy.Name, remedy.Stage), flag("--freeze", remedy.Freeze), strings.Fields(words.flags),
		flag("-n", remedy.Namespace), flag("--revision", remedy.Revision),
		flag("--release", remedy.Release), flag("--schedule", remedy.Schedule),
	)}
}

// flag is nil for the zero value.
func flag[T string | int64](name string, value T) []string {
	if value == *new(T) {
		return nil
	}
	return []string{name, fmt.Sprint(value)}
}
