package v1alpha1

// Reason is a one-word explanation of a status, for programs to read.
// +kubebuilder:validation:MaxLength=64
type Reason string

// Reasons that an agent reports on a Work. Other kinds share some of them.
const (
	ReasonHealthy            Reason = "Healthy"            // Every object is applied and healthy. For a Rollout, the current revision is stable.
	ReasonRemoved            Reason = "Removed"            // The placement has been removed from the cluster.
	ReasonRestored           Reason = "Restored"           // The objects that a rejected first release adopted have been restored.
	ReasonReported           Reason = "Reported"           // The apply type is ReportDiff, so the agent changed nothing and reported the differences.
	ReasonDrifted            Reason = "Drifted"            // The cluster is healthy, but an object differs from its manifest. The message says why.
	ReasonWaitingForContent  Reason = "WaitingForContent"  // The release's manifests cannot be read from the hub yet.
	ReasonWaitingForKind     Reason = "WaitingForKind"     // The cluster does not serve an object's kind yet, as when its CRD is missing.
	ReasonWaitingForDeletion Reason = "WaitingForDeletion" // An object is being deleted, and is not gone yet.
	ReasonNotReady           Reason = "NotReady"           // An object is not applied yet, or not healthy yet.
	ReasonScaling            Reason = "Scaling"            // A workload that was healthy is being scaled, and has lost no pod.
	ReasonRetrying           Reason = "Retrying"           // A request failed with an error that may be temporary, and is being retried.
	ReasonConflict           Reason = "Conflict"           // Another placement manages an object. In the gateway, two bindings or consumers conflict.
	ReasonPaused             Reason = "Paused"             // The Inventory has the annotation or label slipway.dev/paused.
	ReasonStaleSequence      Reason = "StaleSequence"      // The cluster is ahead of the hub, as after a restore from a backup. A new release resolves this.
	ReasonContentInvalid     Reason = "ContentInvalid"     // The stored manifests are corrupt or unusable, so the agent changed nothing.
	// The chart cannot be rendered on the cluster. Nothing was changed.
	ReasonRenderFailed Reason = "RenderFailed"
	// The stored render of the chart was deleted from the cluster. Nothing is repaired or pruned until the next release.
	ReasonRenderMissing            Reason = "RenderMissing"
	ReasonApplyRefused             Reason = "ApplyRefused"             // An object cannot be applied, usually because the API server refused it.
	ReasonPruneRefused             Reason = "PruneRefused"             // The API server refused to delete an object.
	ReasonNotOurs                  Reason = "NotOurs"                  // An unmanaged object already exists, and the release may not take it over. See `--adopt`.
	ReasonObjectFailed             Reason = "ObjectFailed"             // An object, such as a Job, reports that it has failed.
	ReasonProgressDeadlineExceeded Reason = "ProgressDeadlineExceeded" // The cluster, or a step of a Rollout, did not finish within its progress deadline.
)

// Reasons that the hub reports on Placements, Releases, MemberClusters and Tenants.
const (
	ReasonSucceeded               Reason = "Succeeded"               // The release has passed every stage. For an AnalysisRun, every metric has passed.
	ReasonLeaseHeld               Reason = "LeaseHeld"               // The cluster is reachable: its agent is renewing its Lease.
	ReasonAccepted                Reason = "Accepted"                // The Tenant, GatewayPlugin or KonnectControlPlane is valid.
	ReasonWaitingForAgent         Reason = "WaitingForAgent"         // The cluster's agent has not connected to the hub yet.
	ReasonClusterUnreachable      Reason = "ClusterUnreachable"      // A cluster's agent has stopped renewing its Lease.
	ReasonWaitingForCluster       Reason = "WaitingForCluster"       // The release is waiting for clusters to become healthy.
	ReasonNoClusters              Reason = "NoClusters"              // No cluster is chosen or in a stage, or a stage has lost all its clusters.
	ReasonNoContent               Reason = "NoContent"               // Nothing has been released, the content is not stored, or resourceSelectors match nothing.
	ReasonSoaking                 Reason = "Soaking"                 // A stage's clusters are healthy, and its soak time has not passed yet.
	ReasonRollingBack             Reason = "RollingBack"             // The release was rejected, and clusters are rolling back.
	ReasonRemoving                Reason = "Removing"                // The Placement or Rollout is being deleted.
	ReasonNoTenant                Reason = "NoTenant"                // The Placement's namespace has no Tenant.
	ReasonInvalidSpec             Reason = "InvalidSpec"             // The object's spec cannot be used. The message says why.
	ReasonClusterFailed           Reason = "ClusterFailed"           // A cluster has failed to apply or remove the placement's objects.
	ReasonRolledBack              Reason = "RolledBack"              // The release was rejected, and its clusters have rolled back.
	ReasonHalted                  Reason = "Halted"                  // The release was rejected, and was not rolled back because onFailure is Halt.
	ReasonNoStableRelease         Reason = "NoWayBack"               // The release was rejected, and there is no stable release to roll back to.
	ReasonRollbackFailed          Reason = "RollbackFailed"          // The release was rejected, and the rollback failed on a cluster.
	ReasonSuperseded              Reason = "Superseded"              // A later release replaced this one before it finished.
	ReasonQueued                  Reason = "Queued"                  // The release waits for a stage that another release still has.
	ReasonBlocked                 Reason = "Blocked"                 // Another release was rejected, and this one probably has the same fault.
	ReasonOutsideWindow           Reason = "OutsideWindow"           // No window of the stage is open.
	ReasonFrozen                  Reason = "Frozen"                  // A Freeze keeps the clusters from starting.
	ReasonWaitingForDependency    Reason = "WaitingForDependency"    // A Placement that this one depends on is not healthy on a cluster yet.
	ReasonWaitingForDependent     Reason = "WaitingForDependent"     // The Placement is not removed from a cluster while one that depends on it is still there.
	ReasonDependencyCycle         Reason = "DependencyCycle"         // Placements depend on each other.
	ReasonDependencyNotPlaced     Reason = "DependencyNotPlaced"     // A Placement that this one depends on does not exist, or will never run on one of its clusters.
	ReasonHeld                    Reason = "Held"                    // After `slipway rollback`, no new release is made until `slipway resume`.
	ReasonWaitingForApproval      Reason = "WaitingForApproval"      // A stage, or a policy change that removes many clusters, needs `slipway approve`.
	ReasonWaitingForPruneApproval Reason = "WaitingForPruneApproval" // The release would prune most objects, and needs `slipway approve --prune`.
	ReasonStableContentMissing    Reason = "StableContentMissing"    // The release does not start, because the content needed for a rollback is missing.
	ReasonSuspended               Reason = "Suspended"               // A release or stage does not start, because spec.suspend is true.
	ReasonCollectingEdits         Reason = "CollectingEdits"         // The selected hub objects were just edited. The hub waits briefly for more edits.
	ReasonScheduled               Reason = "Scheduled"               // The policy has found all the clusters that it asks for.
	ReasonNotEnoughClusters       Reason = "NotEnoughClusters"       // The policy has found fewer clusters than it asks for.
	ReasonMoving                  Reason = "Moving"                  // The workloads have not been removed yet from a cluster that is no longer chosen.
	ReasonMinAvailable            Reason = "MinAvailable"            // Draining a cluster would leave fewer healthy clusters than minAvailable.
)

// Reasons that the hub reports on Sources, and on the Placements that use them.
const (
	ReasonFetched              Reason = "Fetched"              // The Source's current revision has been fetched and built.
	ReasonWaitingForSource     Reason = "WaitingForSource"     // The Source does not exist, or has not built the Placement's spec.source yet.
	ReasonSourceUnreachable    Reason = "SourceUnreachable"    // The server is down, timed out, or answered with an error. The hub tries again.
	ReasonRateLimited          Reason = "RateLimited"          // The server asked for fewer requests. The hub waits as long as it was told to.
	ReasonBuilderUnavailable   Reason = "BuilderUnavailable"   // The hub cannot reach its builder, the process that fetches and builds.
	ReasonSecretInvalid        Reason = "SecretInvalid"        // A Secret that the Source names is missing, or lacks a usable key.
	ReasonAuthenticationFailed Reason = "AuthenticationFailed" // The server refused the credentials, or requires some.
	ReasonServerNotTrusted     Reason = "ServerNotTrusted"     // The server's certificate or SSH host key is unknown, or has changed.
	ReasonAddressRefused       Reason = "AddressRefused"       // The Source may not connect to an address. See the Tenant's allowPrivateSources.
	ReasonRevisionNotFound     Reason = "RevisionNotFound"     // The repository, branch, tag, commit or chart version does not exist.
	ReasonVerificationFailed   Reason = "VerificationFailed"   // The revision has no signature by a trusted key.
	ReasonSourceTooLarge       Reason = "SourceTooLarge"       // The revision exceeds a limit on size, files, memory or Placements.
	ReasonDecryptionFailed     Reason = "DecryptionFailed"     // A SOPS file cannot be decrypted, or was edited after it was encrypted.
	ReasonBuildFailed          Reason = "BuildFailed"          // A path is missing or empty, or its files are not valid. Nothing is released or pruned.
	ReasonApplyingPlacements   Reason = "ApplyingPlacements"   // The folder of spec.placements has changed, and its objects are being applied.
	ReasonPlacementsRefused    Reason = "PlacementsRefused"    // The folder of spec.placements is missing or empty, or cannot be applied. Nothing is pruned.
)

// Reasons why a policy did or did not choose a cluster, in a Schedule and in `slipway clusters NAME`.
const (
	ReasonChosen      Reason = "Chosen"      // The policy chose the cluster.
	ReasonDrained     Reason = "Drained"     // The cluster is drained.
	ReasonNotNamed    Reason = "NotNamed"    // The cluster is not in clusterNames.
	ReasonTainted     Reason = "Tainted"     // The cluster has a taint that the policy does not tolerate.
	ReasonNoMatch     Reason = "NoMatch"     // The cluster does not meet the required affinity.
	ReasonUnreachable Reason = "Unreachable" // The cluster is unreachable, and PickN adds only reachable clusters.
	ReasonSpread      Reason = "Spread"      // Choosing the cluster would exceed a maxSkew.
	ReasonNotNeeded   Reason = "NotNeeded"   // The cluster qualifies, but PickN has chosen enough others.
)

// IsSettled reports whether nothing more is needed.
func (r Reason) IsSettled() bool {
	switch r {
	case ReasonHealthy, ReasonRemoved, ReasonRestored, ReasonReported, ReasonDrifted, ReasonScheduled, ReasonSucceeded,
		ReasonLeaseHeld, ReasonProgrammed, ReasonRestricted, ReasonAccepted, ReasonFetched:
		return true
	default:
		return false
	}
}

// IsInProgress reports whether the reason is a wait, which ends by itself, by a timer or by a command.
func (r Reason) IsInProgress() bool {
	switch r {
	case ReasonWaitingForContent, ReasonWaitingForKind, ReasonWaitingForDeletion, ReasonNotReady, ReasonScaling, ReasonRetrying,
		ReasonConflict, ReasonPaused, ReasonStaleSequence, ReasonWaitingForAgent, ReasonClusterUnreachable,
		ReasonWaitingForCluster, ReasonNoClusters, ReasonNoContent, ReasonSoaking, ReasonWaitingForApproval,
		ReasonWaitingForPruneApproval, ReasonSuspended, ReasonCollectingEdits, ReasonNotEnoughClusters, ReasonMoving,
		ReasonMinAvailable, ReasonRollingBack, ReasonPending, ReasonInUse, ReasonRefNotFound, ReasonRefNotPermitted,
		ReasonRefNotValid, ReasonRefusedByKonnect, ReasonWaitingForPods, ReasonWaitingForTraffic, ReasonWaitingForInput,
		ReasonRestarting, ReasonRolloutPaused, ReasonPausedForTime, ReasonWaitingForPromotion, ReasonWaitingForJudgement,
		ReasonMeasuring, ReasonRemoving, ReasonQueued, ReasonOutsideWindow, ReasonFrozen, ReasonWaitingForDependency,
		ReasonWaitingForDependent, ReasonAnalysisNotStarted,
		ReasonWaitingForSource, ReasonSourceUnreachable, ReasonRateLimited, ReasonBuilderUnavailable, ReasonApplyingPlacements:
		return true
	default:
		return false
	}
}

// IsTerminal reports whether the reason lasts until someone changes something. An unknown
// reason is terminal, so that nothing waits for ever on a word that it does not know.
func (r Reason) IsTerminal() bool { return !r.IsSettled() && !r.IsInProgress() }
