package content

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
)

func TestMain(m *testing.M) {
	// Defaults, which the command line may override.
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "30"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

// shelf is stored Secrets to fetch from.
type shelf struct {
	client.Reader
	secrets []*corev1.Secret
}

func (s shelf) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	for _, secret := range s.secrets {
		if secret.Name == key.Name {
			secret.DeepCopyInto(into.(*corev1.Secret))
			return nil
		}
	}
	return apierrors.NewNotFound(corev1.Resource("secrets"), key.Name)
}

func fetch(packed Package) (Content, error) {
	return Fetch(context.Background(), shelf{secrets: packed.Secrets}, "tenant", packed.Digest)
}

func pack(t rapid.TB, objects ...*unstructured.Unstructured) Package {
	t.Helper()
	packed, err := Pack(Content{Namespace: "shop", Objects: objects})
	if err != nil {
		t.Fatal(err)
	}
	return packed
}

func thing(name string, value any) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Thing", "metadata": map[string]any{"name": name}, "value": value,
	}}
}

// things draws sets from one small chunk to many.
func things(t *rapid.T) []*unstructured.Unstructured {
	var objects []*unstructured.Unstructured
	for _, name := range rapid.SliceOfNDistinct(rapid.StringMatching(`[a-z]{1,6}`), 1, 30, rapid.ID).Draw(t, "names") {
		objects = append(objects, thing(name, map[string]any{
			"text":    rapid.String().Draw(t, "text"),
			"number":  rapid.Int64().Draw(t, "number"),
			"padding": strings.Repeat("x", rapid.SampledFrom([]int{0, 1000, chunkSize / 3, chunkSize + 1}).Draw(t, "padding")),
		}))
	}
	return objects
}

func byName(objects []*unstructured.Unstructured) []*unstructured.Unstructured {
	return slices.SortedFunc(slices.Values(objects), func(a, b *unstructured.Unstructured) int { return strings.Compare(a.GetName(), b.GetName()) })
}

func TestWhatIsPackedIsFetched(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		objects := things(t)
		got, err := fetch(pack(t, objects...))
		if err != nil {
			t.Fatal(err)
		}
		got.Objects = byName(got.Objects)
		if diff := cmp.Diff(Content{Namespace: "shop", Objects: byName(objects), Format: FormatPlain}, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestOrderDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		objects := things(t)
		if a, b := pack(t, objects...), pack(t, rapid.Permutation(objects).Draw(t, "order")...); !cmp.Equal(a, b) {
			t.Fatalf("the same objects gave %s and %s", a.Digest, b.Digest)
		}
	})
}

// chunksOnlyIn counts the chunks of a that b lacks.
func chunksOnlyIn(a, b Package) int {
	return len(slices.DeleteFunc(slices.Clone(a.Secrets), func(secret *corev1.Secret) bool {
		return secret.Labels[RoleLabel] == RoleIndex || slices.ContainsFunc(b.Secrets, func(other *corev1.Secret) bool { return other.Name == secret.Name })
	}))
}

func TestOneEditRewritesOneChunk(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		objects := things(t)
		before := pack(t, objects...)
		value := rapid.SampledFrom(objects).Draw(t, "edited").Object["value"].(map[string]any)
		value["padding"] = value["padding"].(string) + strings.Repeat("y", rapid.SampledFrom([]int{1, chunkSize}).Draw(t, "growth"))
		after := pack(t, objects...)

		// A chunk that outgrows its size is split, and still no other is touched.
		split := len(after.Secrets) - len(before.Secrets)
		if dropped, added := chunksOnlyIn(before, after), chunksOnlyIn(after, before); dropped != 1 || added != 1+split || before.Digest == after.Digest {
			t.Fatalf("the edit dropped %d chunks and added %d", dropped, added)
		}
	})
}

// pinned is the content of testdata/format1.json. It has several chunks.
func pinned() []*unstructured.Unstructured {
	objects := []*unstructured.Unstructured{thing("odd", []any{"<é>\n\u2028", int64(1<<62 + 1), 0.5, true, nil})}
	for i := range 4 {
		objects = append(objects, thing(fmt.Sprint("large-", i), strings.Repeat("x", 100<<10)))
	}
	return objects
}

const pinnedDigest = "sha256:250e15600db03bde05b962d792e13e9dd558c3bd4064726740ce236f7d606e90"

// A new digest for the same files would make a release of every Placement after an upgrade.
func TestDigestsNeverChange(t *testing.T) {
	if got := pack(t, pinned()...).Digest; got != pinnedDigest {
		t.Errorf("got %s, want %s", got, pinnedDigest)
	}
}

// Hubs hold such Secrets, so the file is never to be made again.
func TestFormat1OpensForEver(t *testing.T) {
	text, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	stored := Package{Digest: pinnedDigest}
	if err := json.Unmarshal(text, &stored.Secrets); err != nil {
		t.Fatal(err)
	}
	got, err := fetch(stored)
	if err != nil {
		t.Fatal(err)
	}
	if got.Namespace != "shop" || !cmp.Equal(byName(got.Objects), byName(pinned())) {
		t.Error("the stored content reads differently")
	}
}

func TestContentThatIsNotWhatItsDigestPromisedIsInvalid(t *testing.T) {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	tampered := func(i int, edit func(data []byte) []byte) Package {
		packed := pack(t, thing("a", "hunter2"))
		packed.Secrets[i].Data[secretKey] = edit(packed.Secrets[i].Data[secretKey])
		return packed
	}
	other := func(i int) func([]byte) []byte {
		return func([]byte) []byte { return pack(t, thing("a", "other")).Secrets[i].Data[secretKey] }
	}
	// forged has true digests. CHUNK in its index stands for that of the chunk.
	forged := func(index, chunk string) Package {
		blob := []byte(strings.ReplaceAll(index, "CHUNK", string(digestOf([]byte(chunk)))))
		return Package{Digest: digestOf(blob), Secrets: []*corev1.Secret{seal(encoder, RoleChunk, []byte(chunk)), seal(encoder, RoleIndex, blob)}}
	}
	const line = `{"apiVersion":"v1","kind":"A","metadata":{"name":"a"}}` + "\n"
	for name, c := range map[string]struct {
		packed Package
		want   string
	}{
		"another chunk":     {tampered(0, other(0)), "does not match its digest"},
		"another index":     {tampered(1, other(1)), "does not match its digest"},
		"a cut chunk":       {tampered(0, func(data []byte) []byte { return data[:len(data)/2] }), "does not match its digest"},
		"an emptied chunk":  {tampered(0, func([]byte) []byte { return nil }), "does not match its digest"},
		"a huge chunk":      {forged(`{"format":1,"objects":1,"chunks":["CHUNK"]}`, strings.Repeat(" ", 5*maxBlobSize)+line), "does not match its digest"},
		"a later format":    {forged(`{"format":4,"objects":1,"chunks":["CHUNK"]}`, line), "it has format 4"},
		"a reshaped format": {forged(`{"format":4,"chunks":{"a":"CHUNK"}}`, line), "it has format 4"},
		"no index":          {forged(line, ""), "is not an index"},
		"no objects":        {forged(`{"format":1}`, ""), "holds no objects"},
		"too few objects":   {forged(`{"format":1,"objects":2,"chunks":["CHUNK"]}`, line), "promises 2 objects"},
		"a line of no kind": {forged(`{"format":1,"objects":2,"chunks":["CHUNK"]}`, line+`{"a":"hunter2"}`), "line 2 of Secret"},
	} {
		got, err := fetch(c.packed)
		if !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") || got.Objects != nil {
			t.Errorf("%s: got %d objects and %v, want none and %q", name, len(got.Objects), err, c.want)
		}
	}
}

func TestAMissingChunkIsAFailedReadAndGivesNothing(t *testing.T) {
	packed := pack(t, pinned()...)
	packed.Secrets = slices.Delete(packed.Secrets, 1, 2)
	if got, err := fetch(packed); !apierrors.IsNotFound(err) || errors.Is(err, ErrInvalid) || got.Objects != nil {
		t.Errorf("got %d objects and %v", len(got.Objects), err)
	}
}

func TestPackRefuses(t *testing.T) {
	var incompressible strings.Builder
	for i := 0; incompressible.Len() < 5*corev1.MaxSecretSize/2; i++ {
		incompressible.WriteString(string(digestOf(fmt.Append(nil, i))))
	}
	for want, objects := range map[string][]*unstructured.Unstructured{
		"no objects":               nil,
		"Thing a appears twice":    {thing("a", "1"), thing("b", "1"), thing("a", "2")},
		"Thing long is too large":  {thing("a", "1"), thing("long", strings.Repeat("x", maxBlobSize))},
		"Thing dense is too large": {thing("dense", incompressible.String())},
	} {
		if _, err := Pack(Content{Objects: objects}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSecretNamesGiveTheirDigestBack(t *testing.T) {
	if got, ok := DigestOfSecret(SecretName(pinnedDigest)); !ok || got != v1alpha1.Digest(pinnedDigest) {
		t.Errorf("got %s, %t", got, ok)
	}
	if _, ok := DigestOfSecret("password"); ok {
		t.Error("any Secret is taken for content")
	}
}

func TestAnEarlierFetchSparesItsChunksAndChangesNoResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		describe := func(object *unstructured.Unstructured) (string, error) {
			return fmt.Sprint(object.GetName(), object.Object["value"] == "edited"), nil
		}
		fetchFrom := func(packed Package, secrets []*corev1.Secret, earlier Fetched[string]) Fetched[string] {
			index, err := FetchIndex(context.Background(), packed, "tenant", packed.Digest)
			if err != nil {
				t.Fatal(err)
			}
			fetched, err := FetchAs(context.Background(), shelf{secrets: secrets}, "tenant", index, earlier, describe)
			if err != nil {
				t.Fatal(err)
			}
			return fetched
		}
		objects := things(t)
		before := pack(t, objects...)
		objects[0].Object["value"] = "edited"
		after := pack(t, objects...)
		onlyNew := slices.DeleteFunc(slices.Clone(after.Secrets), func(secret *corev1.Secret) bool {
			return slices.ContainsFunc(before.Secrets, func(old *corev1.Secret) bool { return old.Name == secret.Name })
		})
		got := fetchFrom(after, onlyNew, fetchFrom(before, before.Secrets, Fetched[string]{}))
		if diff := cmp.Diff(fetchFrom(after, after.Secrets, Fetched[string]{}).Objects, got.Objects); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestSecretsAreFetchedOnlyIfAllVerify(t *testing.T) {
	packed := pack(t, thing("a", 1))
	if secrets, err := FetchSecrets(t.Context(), shelf{secrets: packed.Secrets}, "tenant", packed.Digest); err != nil || len(secrets) != 2 {
		t.Errorf("got %d Secrets and %v, want the index and a chunk", len(secrets), err)
	}
	packed.Secrets[0].Data = pack(t, thing("a", 2)).Secrets[0].Data
	if _, err := FetchSecrets(t.Context(), shelf{secrets: packed.Secrets}, "tenant", packed.Digest); !errors.Is(err, ErrInvalid) {
		t.Errorf("got %v for another chunk's data", err)
	}
}
