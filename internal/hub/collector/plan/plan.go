// Package plan decides which of a namespace's content Secrets to collect. It is
// pure. Package content says why this cannot race an upload.
package plan

import (
	"cmp"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/planning"
)

// Observed is one tenant's content, and all that names any.
type Observed struct {
	// Secrets need their data only if they are not chunks.
	Secrets []corev1.Secret
	// Named are the digests in the tenant's Placements, Sources, Releases and Works.
	Named sets.Set[v1alpha1.Digest]
}

// Plan marks what nothing names, unmarks what something does, and deletes what
// has stayed marked.
func Plan(observed Observed, now time.Time) planning.Plan {
	var plan planning.Plan
	needed, certain := neededSecrets(observed)
	if !certain {
		return plan
	}
	secrets := slices.SortedFunc(slices.Values(observed.Secrets), func(a, b corev1.Secret) int { return cmp.Compare(a.Name, b.Name) })
	var actions []planning.Action
	for i := range secrets {
		secret := &secrets[i]
		since, err := time.Parse(time.RFC3339, secret.Annotations[content.UnusedAnnotation])
		marked := err == nil
		if !marked {
			since = secret.CreationTimestamp.Time // An upload has time to be named before it is even marked.
		}
		switch due := since.Add(content.Grace); {
		case needed.Has(secret.Name) && marked:
			actions = append(actions, planning.EditMetadata(secret, "", func(edited *corev1.Secret) {
				delete(edited.Annotations, content.UnusedAnnotation)
			}))
		case needed.Has(secret.Name):
		case now.Before(due):
			plan.WakeBy(due)
		case marked:
			actions = append(actions, planning.Action{Verb: planning.Delete, Object: secret, Reason: "Nothing names this content"})
		default:
			actions = append(actions, planning.EditMetadata(secret, "", func(edited *corev1.Secret) {
				metav1.SetMetaDataAnnotation(&edited.ObjectMeta, content.UnusedAnnotation, now.UTC().Format(time.RFC3339))
			}))
		}
	}
	plan.Then(actions...)
	return plan
}

// MayDelete reports whether any Secret has been marked for long enough.
func MayDelete(observed Observed, now time.Time) bool {
	return slices.ContainsFunc(observed.Secrets, func(secret corev1.Secret) bool {
		since, err := time.Parse(time.RFC3339, secret.Annotations[content.UnusedAnnotation])
		return err == nil && !now.Before(since.Add(content.Grace))
	})
}

// neededSecrets is not certain if a named index or pins Secret cannot be decoded, as when a later
// version wrote it: any chunk may then belong to it.
func neededSecrets(observed Observed) (needed sets.Set[string], certain bool) {
	named := observed.Named.Clone()
	for i := range observed.Secrets {
		secret := &observed.Secrets[i]
		if digest, _ := content.DigestOfSecret(secret.Name); observed.Named.Has(digest) && secret.Labels[content.RoleLabel] == content.RolePins {
			pins, err := content.OpenPins(secret)
			if err != nil {
				return nil, false
			}
			named.Insert(slices.Collect(maps.Values(pins.Clusters))...)
		}
	}
	needed = sets.New[string]()
	for i := range observed.Secrets {
		secret := &observed.Secrets[i]
		digest, isContent := content.DigestOfSecret(secret.Name)
		if isContent && !named.Has(digest) {
			continue
		}
		needed.Insert(secret.Name)
		if !isContent || secret.Labels[content.RoleLabel] != content.RoleIndex {
			continue
		}
		index, err := content.OpenIndex(secret)
		if err != nil {
			return nil, false
		}
		for _, chunk := range index.Chunks {
			needed.Insert(content.SecretName(chunk))
		}
	}
	return needed, true
}
