package source_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/local"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/source"
	"github.com/slipway/slipway/internal/verify"
)

func testdata(t *testing.T, name string) *fstest.MapFile {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("sops", "testdata", name))
	verify.NoError(t, err)
	return &fstest.MapFile{Data: data}
}

func encrypted(t *testing.T, name string) *fstest.MapFile { return testdata(t, "encrypted/"+name) }

func keys(t *testing.T) map[string][]byte {
	return map[string][]byte{"test.agekey": testdata(t, "test.agekey").Data, "notes": []byte("no key")}
}

// withSecrets has the files of one folder of sops/testdata, wherever they can be used.
func withSecrets(t *testing.T, folder string) fstest.MapFS {
	files := repository()
	for _, name := range []string{"plain/secrets.yaml", "base/secrets.yaml", "base/login.env", "base/login.ini", "base/key.der", "values.json"} {
		files[name] = testdata(t, folder+"/"+filepath.Base(name))
	}
	files["base/kustomization.yaml"] = text("{resources: [secrets.yaml], secretGenerator: [{name: generated, envs: [login.env], files: [login.ini, key=key.der]}]}")
	files["chart/values.yaml"] = testdata(t, folder+"/values.json")
	return files
}

func secretSpecs() []string {
	return []string{"files: {path: plain}", "kustomize: {path: prod}", "chart: {path: chart, valuesFiles: [values.json], setFile: [a=base/login.ini]}"}
}

// unmark takes off what says that content has decrypted values, and returns the kinds that had it.
func unmark(variants []source.Variant) (kinds []string) {
	for _, variant := range variants {
		if chart := variant.Content.Chart; chart != nil && chart.Sensitive {
			kinds, chart.Sensitive = append(kinds, "Chart"), false
		}
		for _, object := range variant.Content.Objects {
			if content.IsSensitive(object.Object) {
				kinds = append(kinds, object.GetKind())
				object.SetAnnotations(nil)
			}
		}
	}
	return kinds
}

// So the digests do not depend on the ciphertext, which differs each time that a file is encrypted.
func TestEncryptedFilesGiveTheirPlainTextAndAreMarkedOutsideSecrets(t *testing.T) {
	files := withSecrets(t, "encrypted")
	files["chart/secrets.prod.json"] = encrypted(t, "values.json")
	for i, spec := range secretSpecs() {
		variants, err := buildFrom(t, files, spec, keys(t))
		verify.Equal(t, spec, unmark(variants), [][]string{{"Database"}, {"Database"}, {"Chart"}}[i])
		verify.Equal(t, spec, digestsOf(t)(variants, err), digestsOf(t)(buildFrom(t, withSecrets(t, "plain"), spec, nil)))
	}
}

func TestOnlyTheVariantWithEncryptedValuesIsSensitive(t *testing.T) {
	files := fstest.MapFS{"chart/Chart.yaml": repository()["chart/Chart.yaml"], "chart/templates/a.yaml": configMap("a"), "chart/secrets.json": encrypted(t, "values.json")}
	spec := verify.YAML[v1alpha1.PlacementSource](t, "{name: helm, chart: {}, variants: [{name: prod, chart: {valuesFiles: [secrets.json]}}, {name: test, chart: {set: [a=1]}}]}")
	variants, _, err := source.BuildPlacement(t.Context(), "shop", &spec, source.Repository{Archive: archiveOf(t, files), Decrypter: source.DecrypterOf(keys(t))}, source.Repository{})
	verify.NoError(t, err)
	for _, variant := range variants {
		chart, isProd := variant.Content.Chart, variant.Name == "prod"
		verify.Equal(t, "variant "+string(variant.Name), []bool{chart.Sensitive, strings.Contains(chart.Values, "hunter2")}, []bool{isProd, isProd})
	}
}

func TestASOPSFileInASecretIsDecryptedIfThereIsAKey(t *testing.T) {
	stored := base64.StdEncoding.EncodeToString(encrypted(t, "login.env").Data)
	files := fstest.MapFS{"secret.yaml": text("{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {login.env: " + stored + "}}")}
	for want, keys := range map[string]map[string][]byte{stored: nil, base64.StdEncoding.EncodeToString(testdata(t, "plain/login.env").Data): keys(t)} {
		variants, err := buildFrom(t, files, "files: {path: secret.yaml}", keys)
		verify.NoError(t, err)
		verify.Equal[any](t, "the Secret's data", variants[0].Content.Objects[0].Object["data"], map[string]any{"login.env": want})
	}
}

func TestCiphertextIsNeverReleased(t *testing.T) {
	for _, spec := range secretSpecs() {
		_, err := buildFrom(t, withSecrets(t, "encrypted"), spec, nil)
		verify.Error(t, spec, err, "put the key in the Secret of the Source's spec.decryption")
		verify.Equal(t, spec, source.ReasonOf(err), v1alpha1.ReasonDecryptionFailed)
	}
	files := withSecrets(t, "encrypted")
	files["chart/key.der"], files["chart/templates/b.yaml"] = encrypted(t, "key.der"), configMap(`{{ .Files.Get "key.der" }}`)
	_, err := buildFrom(t, files, "chart: {path: chart}", keys(t))
	verify.Error(t, "a chart's file", err, "key.der is encrypted with SOPS, and the templates could read its ciphertext")
}

func TestKustomizeShowsNoDecryptedValue(t *testing.T) {
	for kustomization, want := range map[string]string{
		"resources: [secrets.yaml, absent.yaml]":                "absent.yaml",
		"configMapGenerator: [{name: a, envs: [login.env]}]":    "base/login.env is encrypted with SOPS, and a configMapGenerator",
		"configMapGenerator: [{name: a, files: [a=./key.der]}]": "base/key.der is encrypted with SOPS, and a configMapGenerator",
		"resources: [values.json]":                              "missing Resource metadata",
		"secretGenerator: [{name: a, envs: [key.der]}]":         "not shown, because it may quote a value of base/key.der",
	} {
		files := withSecrets(t, "encrypted")
		files["base/kustomization.yaml"], files["base/values.json"] = text(kustomization), files["values.json"]
		_, err := buildFrom(t, files, "kustomize: {path: prod}", keys(t))
		if verify.Error(t, kustomization, err, want); err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%v quotes a value", err)
		}
	}
}

func TestTheCommandLineFindsKeysWhereSOPSDoes(t *testing.T) {
	key, manifest := keys(t)["test.agekey"], encrypted(t, "secrets.yaml").Data
	folder := t.TempDir()
	verify.NoError(t, os.CopyFS(folder, fstest.MapFS{"sops/age/keys.txt": {Data: key}}))
	secret := string(key[strings.Index(string(key), "AGE-"):])
	for _, c := range []struct{ name, value, want string }{
		{"SOPS_AGE_KEY", string(key), ""},
		{"SOPS_AGE_KEY", strings.TrimSpace(secret) + " " + secret, ""},
		{"SOPS_AGE_KEY_FILE", filepath.Join(folder, "sops/age/keys.txt"), ""},
		{"XDG_CONFIG_HOME", folder, ""},
		{"SOPS_AGE_KEY", "", "name its file in SOPS_AGE_KEY_FILE"},
		{"SOPS_AGE_KEY", "hunter2", "SOPS_AGE_KEY: expected age keys"},
		{"SOPS_AGE_KEY_FILE", secret, "the file of SOPS_AGE_KEY_FILE: no such file"},
	} {
		t.Setenv("SOPS_AGE_KEY", "")
		t.Setenv("SOPS_AGE_KEY_FILE", "")
		t.Setenv("XDG_CONFIG_HOME", t.TempDir())
		t.Setenv(c.name, c.value)
		request := source.Request{Namespace: "shop", Paths: map[v1alpha1.VariantName]source.Paths{"": {Files: []string{local.Path("-")}}}}
		variants, _, err := local.Build(t.Context(), request, strings.NewReader(string(manifest)))
		if c.want != "" {
			verify.Error(t, c.name, err, c.want)
			continue
		}
		verify.NoError(t, err)
		verify.Equal[any](t, c.name, variants[0].Content.Objects[0].Object["data"].(map[string]any)["password"], base64.StdEncoding.EncodeToString([]byte("hunter2")))
	}
}
