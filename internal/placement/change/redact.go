package change

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/content/pruning"
)

// minSecretLength is the shortest value that is looked for outside its Secret.
const minSecretLength = 8

var (
	// shortWord matches a value that is too likely to occur by chance. Hiding it in "postgres:17" would reveal it.
	shortWord = regexp.MustCompile(`^[a-zA-Z]{1,12}$`)
	// longHash and shortHash match what may be a hash of a Secret, against which guesses could be tested. Charts often shorten theirs.
	longHash  = regexp.MustCompile(`[0-9a-fA-F]{32,}`)
	shortHash = regexp.MustCompile(`[0-9a-fA-F]{32,}|\b[0-9a-f]{6,}\b`)
	// hashKey matches the key of an annotation or a label that holds a hash, in any encoding.
	hashKey = regexp.MustCompile(`(?i)checksum|hash|digest`)
	// passwordKey matches the path of a chart's value that is treated like a Secret's.
	passwordKey = regexp.MustCompile(`(?i)(passw(or)?d|passphrase|token|api_?key|client_?secret)$`)
)

// redactor hides, from someone who may not read the content, what conceal leaves: the copies and hashes of Secrets' values, and most of
// what a chart renders. A template can turn any value into any text, so of a chart's objects only the fields of isPublic are shown.
type redactor struct {
	// showsOnlyPublic is set for a chart, and for a sensitive object.
	showsOnlyPublic bool
	secrets         *strings.Replacer
}

// newRedactor looks for Secrets and chart values in the contents.
func newRedactor(contents ...content.Content) *redactor {
	r, replacements := &redactor{}, map[string]string{}
	add := func(value string) {
		if trimmed := strings.TrimSpace(value); len(trimmed) >= minSecretLength && !shortWord.MatchString(trimmed) {
			replacements[trimmed], replacements[base64.StdEncoding.EncodeToString([]byte(value))] = hidden, hidden
		}
	}
	for _, c := range contents {
		if c.Chart != nil {
			r.showsOnlyPublic = true
			passwordsOf(c.Chart, add)
		}
		for _, object := range c.Objects {
			eachSecret(object.Object, func(secret map[string]any) {
				valuesOf(secret, add)
				// Kustomize ends the name with a hash of the values.
				if name, _ := at(secret["metadata"], "name").(string); pruning.HasGeneratedName(v1alpha1.ObjectReference{Kind: "Secret", Name: name}) {
					replacements[name] = name[:strings.LastIndex(name, "-")+1] + hidden
				}
			})
		}
	}
	var pairs []string
	for _, text := range slices.SortedFunc(maps.Keys(replacements), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
		pairs = append(pairs, text, replacements[text])
	}
	r.secrets = strings.NewReplacer(pairs...)
	return r
}

// forSensitive returns the redactor for an object that may hold a decrypted value. That applies to every user, so r may be nil.
func (r *redactor) forSensitive() *redactor {
	return &redactor{showsOnlyPublic: true, secrets: cmp.Or(r, newRedactor()).secrets}
}

func isSensitive(manifest any) bool {
	fields, _ := manifest.(map[string]any)
	return content.IsSensitive(fields)
}

// eachSecret visits the Secrets in a manifest, however deep.
func eachSecret(value any, visit func(secret map[string]any)) {
	switch value := value.(type) {
	case map[string]any:
		if value["kind"] == "Secret" {
			visit(value)
		}
		for _, field := range value {
			eachSecret(field, visit)
		}
	case []any:
		for _, element := range value {
			eachSecret(element, visit)
		}
	}
}

func valuesOf(secret map[string]any, visit func(string)) {
	for _, field := range []string{"data", "stringData"} {
		values, _ := secret[field].(map[string]any)
		for _, value := range values {
			text, _ := value.(string)
			if decoded, err := base64.StdEncoding.DecodeString(text); field == "data" && err == nil {
				text = string(decoded)
			}
			visit(text)
		}
	}
}

func passwordsOf(chart *content.Chart, visit func(string)) {
	note := func(path string, value any) {
		if text, ok := value.(string); ok && passwordKey.MatchString(path) {
			visit(text)
		}
	}
	eachValue("", givenValues(chart), note)
	for _, file := range chart.Files {
		eachValue("", valuesIn(file), note)
	}
}

// text is what may be shown of a name, a key or any other text.
func (r *redactor) text(text string) string {
	hash := longHash
	if r.showsOnlyPublic {
		hash = shortHash
	}
	return hash.ReplaceAllLiteralString(r.secrets.Replace(text), hidden)
}

// list redacts all but the diffs, which object has redacted. It sorts again, since the order would say something about what is hidden.
func (r *redactor) list(objects []Object) {
	for i := range objects {
		o := &objects[i]
		for _, field := range []*string{&o.Group, &o.Kind, &o.Namespace, &o.Name, &o.Message} {
			*field = r.text(*field)
		}
	}
	slices.SortFunc(objects, func(a, b Object) int {
		return cmp.Or(a.Compare(b.ObjectReference), cmp.Compare(a.Action, b.Action), cmp.Compare(a.Diff, b.Diff))
	})
}

// object copies a manifest that conceal has returned. earlier is the version before, or nil.
func (r *redactor) object(manifest, earlier any) any {
	apiVersion, _ := at(manifest, "apiVersion").(string)
	group, _, _ := strings.Cut(apiVersion, "/")
	isBuiltIn := !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io") || group == v1alpha1.Group && at(manifest, "kind") == "Rollout"
	return r.walk(manifest, earlier, place{isBuiltIn: isBuiltIn})
}

// place is where a field is in a manifest. An element of a list has the list's place.
type place struct {
	key, parent string
	depth       int
	// isBuiltIn is set in a kind whose fields have a known meaning, and isFreeForm below a field whose keys the user chooses.
	isBuiltIn, isFreeForm bool
}

func (p place) field(key string) place {
	return place{key: key, parent: p.key, depth: p.depth + 1, isBuiltIn: p.isBuiltIn, isFreeForm: p.isFreeForm || freeFormKeys.Has(p.key)}
}

func (r *redactor) walk(value, earlier any, where place) any {
	switch value := value.(type) {
	case map[string]any:
		copied := make(map[string]any, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			shownKey := r.text(key)
			if _, isTaken := copied[shownKey]; isTaken {
				shownKey = fmt.Sprint(shownKey, " ", len(copied))
			}
			copied[shownKey] = r.walk(value[key], at(earlier, key), where.field(key))
		}
		return copied
	case []any:
		copied := counterparts(value, earlier) // Each is replaced below.
		for i, element := range value {
			copied[i] = r.walk(element, copied[i], where)
		}
		return copied
	}
	shown := r.scalar(value, where)
	if text, ok := shown.(string); ok && earlier != nil && !same(value, earlier) && r.scalar(earlier, where) == any(text) {
		return strings.ReplaceAll(text, hidden, hiddenChanged)
	}
	return shown
}

func (r *redactor) scalar(value any, where place) any {
	text, isText := value.(string)
	_, isBool := value.(bool)
	switch {
	case value == nil, isBool, isText && (text == "" || text == hiddenChanged):
		return value
	case r.showsOnlyPublic && !where.isPublic(), (where.parent == "annotations" || where.parent == "labels") && hashKey.MatchString(where.key):
		return hidden
	case !isText:
		return value
	case where.key == "image" && !where.isFreeForm: // Its tag is often a commit.
		return r.secrets.Replace(text)
	}
	return r.text(text)
}

var (
	freeFormKeys = sets.New("annotations", "labels", "matchLabels", "data", "binaryData", "stringData", "parameters", "options", "volumeAttributes")
	publicLabels = sets.New("helm.sh/chart", "helm.sh/hook", "app.kubernetes.io/version", v1alpha1.SensitiveAnnotation)
	// publicKeys are those whose values, in Kubernetes' own kinds, are names, sizes or choices from a fixed set.
	publicKeys = sets.New(
		"apiVersion", "kind", "name", "namespace", "type", "image", "imagePullPolicy", "restartPolicy", "schedule",
		"replicas", "minReplicas", "maxReplicas", "minAvailable", "maxUnavailable", "maxSurge", "setWeight", "cpu", "memory", "storage",
		"port", "containerPort", "targetPort", "nodePort", "hostPort", "protocol",
		"initialDelaySeconds", "periodSeconds", "timeoutSeconds", "terminationGracePeriodSeconds", "failureThreshold", "successThreshold",
		"mountPath", "serviceAccountName", "secretName", "claimName", "storageClassName", "ingressClassName", "accessModes",
		"runAsUser", "runAsGroup", "fsGroup", "add", "drop", "apiGroup", "apiGroups", "resources", "verbs",
	)
)

// isPublic reports whether the field of a chart's object is one in which no secret belongs.
func (p place) isPublic() bool {
	switch {
	case p.isFreeForm:
		return publicLabels.Has(p.key)
	case p.isBuiltIn:
		return publicKeys.Has(p.key)
	case p.depth == 1:
		return p.key == "apiVersion" || p.key == "kind"
	}
	return p.depth == 2 && slices.Contains([]string{"metadata.name", "metadata.namespace", "spec.image", "spec.replicas"}, p.parent+"."+p.key)
}
