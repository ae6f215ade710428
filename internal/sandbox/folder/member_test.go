package folder_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sandbox/folder"
)

func TestParseMember(t *testing.T) {
	for text, want := range map[string]folder.Cluster{
		"a":                          {Name: "a"},
		"a:":                         {Name: "a"},
		"prod-1:env=prod,gpu=":       {Name: "prod-1", Labels: map[string]string{"env": "prod", "gpu": ""}},
		"first:slipway.dev/order=10": {Name: "first", Labels: map[string]string{v1alpha1.OrderLabel: "10"}},
	} {
		got, err := folder.ParseMember(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("ParseMember(%q): error %v, difference (-want +got):\n%s", text, err, diff)
		}
		if again, err := folder.ParseMember(got.String()); err != nil || !cmp.Equal(got, again) {
			t.Errorf("%q does not survive printing: %v, %v", text, again, err)
		}
	}
}

func TestParseMemberNamesTheMistake(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "lower-case letters",
		"Prod":                      "lower-case letters",
		"../up":                     "lower-case letters",
		"env=prod":                  "lower-case letters",
		"hub":                       "reserved",
		"kubeconfig":                "reserved",
		"a:env":                     `"env" is not key=value`,
		"a:env=x,":                  `"" is not key=value`,
		"a:env=x,env=y":             `"env" is given twice`,
		"a:=x":                      `label "=x"`,
		"a:env=two words":           `label "env=two words"`,
		"a:slipway.dev/order=first": "must be an integer",
		strings.Repeat("a", v1alpha1.MaxClusterNameLength+1): "longer than",
	} {
		if _, err := folder.ParseMember(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseMember(%q) = %v, want an error with %q", text, err, want)
		}
	}
}

func TestValidateMembers(t *testing.T) {
	if err := folder.ValidateMembers(folder.DefaultMembers()); err != nil {
		t.Errorf("the default members are refused: %v", err)
	}
	if err := folder.ValidateMembers([]folder.Cluster{{Name: "a"}, {Name: "a"}}); err == nil {
		t.Error("the same member twice is accepted")
	}
}

func TestSameMembersIgnoresOnlyOrderAndPorts(t *testing.T) {
	a, b := folder.Cluster{Name: "a", Labels: map[string]string{"env": "prod"}}, folder.Cluster{Name: "b"}
	if !folder.SameMembers([]folder.Cluster{a, b}, []folder.Cluster{{Name: "b", Port: 20001}, a}) {
		t.Error("order or a port made a difference")
	}
	if folder.SameMembers([]folder.Cluster{a}, []folder.Cluster{{Name: "a"}}) {
		t.Error("a label made no difference")
	}
	if folder.SameMembers([]folder.Cluster{a}, []folder.Cluster{a, b}) {
		t.Error("another member made no difference")
	}
}
