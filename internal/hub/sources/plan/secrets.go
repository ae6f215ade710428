package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
)

// Secrets are Secrets of the tenant's secrets namespace, by name. One that does not exist is nil.
type Secrets map[string]*corev1.Secret

// secretsOf has the names of a Source's credentials, certificates, verification keys and decryption keys. Any may be empty.
func secretsOf(spec v1alpha1.SourceSpec) (names [4]string) {
	if spec.SecretRef != nil {
		names[0] = spec.SecretRef.Name
	}
	if spec.CertSecretRef != nil {
		names[1] = spec.CertSecretRef.Name
	}
	if spec.Verify != nil {
		names[2] = spec.Verify.SecretRef.Name
	}
	if spec.Decryption != nil {
		names[3] = spec.Decryption.SecretRef.Name
	}
	return names
}

// SecretNames lists the Secrets that a poll may need: those of the Source, and of the Sources that have its charts' values.
func SecretNames(observed Observed) []string {
	own := secretsOf(observed.Source.Spec)
	names := own[:]
	users, _ := observed.users()
	for _, placement := range users {
		if values := observed.source(string(placement.Spec.Source.ValuesSource())); values != nil {
			theirs := secretsOf(values.Spec)
			names = append(names, theirs[:]...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// Connect returns all that the builder needs to read a Source, or the failure that a Secret is missing.
func Connect(source *v1alpha1.Source, tenant *v1alpha1.Tenant, secrets Secrets) (builder.Source, *builder.Failure) {
	var data [4]map[string][]byte
	for i, name := range secretsOf(source.Spec) {
		if secret := secrets[name]; secret != nil {
			data[i] = secret.Data
		} else if name != "" {
			return builder.Source{}, builder.Failf(v1alpha1.ReasonSecretInvalid, "there is no Secret %s in namespace %s", name, v1alpha1.SecretsNamespace(tenant.Name))
		}
	}
	return builder.Source{
		Tenant: tenant.Name, Name: source.Name, Spec: source.Spec, AllowPrivate: tenant.Spec.AllowPrivateSources,
		Credentials: data[0], Certificates: data[1], VerificationKeys: data[2], DecryptionKeys: data[3],
	}, nil
}
