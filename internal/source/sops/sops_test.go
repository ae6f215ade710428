package sops_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"filippo.io/age"
	"golang.org/x/text/encoding/unicode"

	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/source/sops"
	"github.com/slipway/slipway/internal/verify"
)

// The files in testdata/encrypted are what sops 3.13.1 made of those in testdata/plain, for test.agekey.
var names = []string{"secrets.yaml", "values.json", "login.env", "login.ini", "key.der"}

func read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", filepath.Join(path...)))
	verify.NoError(t, err)
	return string(data)
}

func testKey(t testing.TB) *age.X25519Identity {
	t.Helper()
	keys, err := sops.ParseKeys("test.agekey", []byte(read(t, "test.agekey")))
	verify.NoError(t, err)
	return keys[0].(*age.X25519Identity)
}

func otherKey(t testing.TB) *age.X25519Identity {
	t.Helper()
	key, err := age.GenerateX25519Identity()
	verify.NoError(t, err)
	return key
}

func with(keys ...age.Identity) *sops.Decrypter {
	return &sops.Decrypter{Keys: func() ([]age.Identity, error) { return keys, nil }}
}

func decrypts(t *testing.T, name, encrypted, want string) {
	t.Helper()
	got, err := with(otherKey(t), testKey(t)).Decrypt(name, []byte(encrypted))
	verify.NoError(t, err)
	verify.Equal(t, name, string(got), want)
}

func refuses(t *testing.T, decrypter *sops.Decrypter, name, encrypted, want string) {
	t.Helper()
	got, err := decrypter.Decrypt(name, []byte(encrypted))
	verify.Error(t, name, err, want)
	if _, isTyped := errors.AsType[sops.Error](err); err != nil && (!isTyped || got != nil || strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "ENC[")) {
		t.Errorf("%s: got %q and %#v, want only an Error that quotes no value", name, got, err)
	}
}

func TestEachFormatIsDecryptedHoweverItWasSaved(t *testing.T) {
	for _, name := range names {
		encrypted := read(t, "encrypted", name)
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(encrypted)
		verify.NoError(t, err)
		for _, saved := range []string{encrypted, "\ufeff" + strings.ReplaceAll(encrypted, "\n", "\r\n"), utf16} {
			decrypts(t, name, saved, read(t, "plain", name))
		}
	}
}

// runSOPS runs the real program on a file.
func runSOPS(t *testing.T, name, text string, args ...string) string {
	t.Helper()
	folder := t.TempDir()
	verify.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	cmd := exec.CommandContext(t.Context(), fetchtest.Program(t, "sops"), append(args, name)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = folder, []string{"HOME=" + folder, "SOPS_AGE_KEY=" + testKey(t).String()}, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("sops %v: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

// encrypt is given a creation rule of .sops.yaml. Without key groups, the file is for another key and then the test's.
func encrypt(t *testing.T, name, text, rule string) string {
	t.Helper()
	if !strings.Contains(rule, "key_groups") {
		rule = "age: '" + otherKey(t).Recipient().String() + "," + testKey(t).Recipient().String() + "', " + rule
	}
	config := filepath.Join(t.TempDir(), "config.yaml")
	verify.NoError(t, os.WriteFile(config, []byte("creation_rules: [{"+rule+"}]"), 0o600))
	return runSOPS(t, name, text, "--config", config, "encrypt")
}

func TestTheResultIsThatOfTheRealSOPS(t *testing.T) {
	for _, rule := range []string{
		"", "encrypted_regex: '^(stringData|password|PASSWORD|data)$'", "unencrypted_regex: '^(spec|port|tls|LINES|mode)$'",
		"mac_only_encrypted: true", "mac_only_encrypted: true, encrypted_suffix: a", "unencrypted_comment_regex: Rotated",
	} {
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			for _, name := range names {
				encrypted := encrypt(t, name, read(t, "plain", name), rule)
				decrypts(t, name, encrypted, runSOPS(t, name, encrypted, "decrypt"))
			}
		})
	}
}

func TestAwkwardScalarsAreThoseOfTheRealSOPS(t *testing.T) {
	const scalars = `{a: "on", b: "1e3", c: 0x1F, d: 1e3, e: 1.0, f: "null", g: " x ", h: "a\n\n", j: .inf, k: 2026-01-02, l: "2026-01-02", ` +
		`m: -9007199254740993, o: "1:30", p: "#x", r: !!binary /w==, s: [[1], []], t: "\u2028", u: 1e21, "w:x": y}`
	encrypted := encrypt(t, "a.yaml", "secret: "+scalars+"\nopen_unencrypted: "+scalars, "")
	decrypts(t, "a.yaml", encrypted, runSOPS(t, "a.yaml", encrypted, "decrypt"))
}

// sops itself prints some of these wrongly.
func TestStringsKeepTheirLeadingSpace(t *testing.T) {
	const text = `{a: ["\ta\nb", " a\nb", "\na", "\n", "<<"], b: [{c: "  a\n b\n"}]}`
	got, err := with(testKey(t)).Decrypt("a.yaml", []byte(encrypt(t, "a.yaml", text, "")))
	verify.NoError(t, err)
	verify.Equal(t, "the values", verify.YAML[any](t, string(got)), verify.YAML[any](t, text))
}

func TestAFileThatWasChangedIsRefused(t *testing.T) {
	const mismatch = "its MAC does not match"
	for _, c := range []struct{ name, pattern, replacement, want string }{
		{"secrets.yaml", `tier: free`, "tier: hunter2", mismatch},
		{"secrets.yaml", `tier: free`, "tier: free\n        added: hunter2", mismatch},
		{"secrets.yaml", `(?m)^    password: ENC.*\n`, "", mismatch},
		{"secrets.yaml", `(?m)^    password: ENC.*`, "    password: changed", mismatch},
		{"secrets.yaml", `(?s)\n---\n.*`, "\n", mismatch},
		{"secrets.yaml", `lastmodified: "2`, `lastmodified: "1`, "its mac or lastmodified was changed"},
		{"secrets.yaml", `(?m)^sops:`, "sops:\n    mac_only_encrypted: true", mismatch},
		{"secrets.yaml", `(?m)^    password:`, "    other:", `secrets.yaml:10: the value of "stringData.other" cannot be decrypted`},
		{"secrets.yaml", `(?s)\nsops:.*`, "\n", "secrets.yaml:10: has a value that is encrypted with SOPS, but not the metadata"},
		{"secrets.yaml", `(?m)^kind: Secret`, "<<<<<<< HEAD\nkind: Secret", "invalid YAML"},
		{"secrets.yaml", `name: login`, "name: &a login\n    namespace: *a", "SOPS writes no YAML alias"},
		{"secrets.yaml", `YWdl`, "AAAA", "the data key in its metadata is damaged"},
		{"secrets.yaml", `(?m)^    age:`, "    pgp:", "not for an age key"},
		{"values.json", `"on_unencrypted": true`, `"on_unencrypted": false`, mismatch},
		{"login.env", `=admin`, "=hunter2", mismatch},
		{"login.env", `EMPTY=`, "hunter2", "login.env:4: expected KEY=VALUE"},
		{"login.env", `(?m)^sops_.*`, "", "but not the metadata"},
		{"login.ini", `= admin`, "= hunter2", mismatch},
		{"login.ini", `\[database\]`, "[hunter2", "is not a valid INI file"},
		{"key.der", `data:....`, "data:AAAA", "cannot be decrypted"},
	} {
		encrypted := read(t, "encrypted", c.name)
		refuses(t, with(testKey(t)), c.name, regexp.MustCompile(c.pattern).ReplaceAllString(encrypted, c.replacement), c.want)
	}
}

func TestWithoutItsKeyAFileIsRefused(t *testing.T) {
	for _, name := range names {
		for _, decrypter := range []*sops.Decrypter{{}, with(otherKey(t))} {
			refuses(t, decrypter, name, read(t, "encrypted", name), name+" is encrypted with SOPS, and no age key decrypts it (it is for "+testKey(t).Recipient().String())
		}
	}
	damaged := strings.ToLower(testKey(t).String())[:40]
	_, err := sops.ParseKeys("a.agekey", []byte(damaged))
	if verify.Error(t, "a damaged key", err, "a.agekey: expected age keys"); strings.Contains(err.Error(), damaged[20:]) {
		t.Errorf("%v quotes the key", err)
	}
}

func TestKeyGroupsAreRefusedByName(t *testing.T) {
	rule := "key_groups: [{age: [" + testKey(t).Recipient().String() + "]}, {age: [" + otherKey(t).Recipient().String() + "]}]"
	for _, name := range []string{"secrets.yaml", "login.env"} {
		refuses(t, with(testKey(t)), name, encrypt(t, name, read(t, "plain", name), rule), "split among several key groups")
	}
}

func TestFilesThatWereJoinedAreDecryptedSeparately(t *testing.T) {
	const other = "apiVersion: v1\nkind: ConfigMap\n"
	encrypted, plain := read(t, "encrypted", "secrets.yaml"), read(t, "plain", "secrets.yaml")
	decrypts(t, "all.yaml", other+"---\n"+encrypted+"---\n"+other, other+"---\n"+plain+"---\n"+other)
}

func TestWhatIsNotEncryptedIsUnchanged(t *testing.T) {
	encrypted := read(t, "encrypted", "secrets.yaml")
	for _, text := range []string{
		"cipher:   AES256_GCM\r\n", "\xff\x00AES256_GCM",
		regexp.MustCompile(`kind: \w+`).ReplaceAllString(encrypted, "kind: SopsSecret"),
		"kind: ConfigMap\ndata:\n  file: |\n    " + strings.ReplaceAll(encrypted, "\n", "\n    "),
	} {
		decrypts(t, "a.yaml", text, text)
	}
}

func TestMaskingShowsNoValue(t *testing.T) {
	for _, name := range names {
		encrypted, keyless := []byte(read(t, "encrypted", name)), &sops.Decrypter{MaskWithoutKey: true}
		withoutKey, err := keyless.Decrypt(name, encrypted)
		verify.NoError(t, err)
		withKey, err := with(testKey(t)).Mask(name, encrypted)
		verify.NoError(t, err)
		verify.Equal(t, "the masked files", keyless.Masked, []string{name})
		if text := string(withKey) + string(withoutKey); strings.Contains(text, "hunter2") || strings.Contains(text, "ENC[") || !strings.Contains(text, sops.Placeholder) {
			t.Errorf("%s is masked as %s", name, text)
		}
	}
}

// FuzzDecrypt holds that no error quotes a value.
func FuzzDecrypt(f *testing.F) {
	for _, name := range names {
		f.Add(read(f, "encrypted", name))
	}
	decrypter := with(testKey(f))
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := decrypter.Decrypt("file", []byte(text)); err != nil && strings.Contains(err.Error(), "hunter2") && !strings.Contains(text, "hunter2") {
			t.Errorf("%v quotes a value", err)
		}
	})
}
