package version

import (
	"strings"
	"testing"
)

func TestOrder(t *testing.T) {
	for scheme, ascending := range map[Scheme]string{
		Semver{}: "99999999999999999999999.0.0 junk 0.0.0-0 0.9.9=00.09.9 1.0.0-2=1.0.0-02 1.0.0-10 1.0.0-alpha 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0beta 1.0.0=v1.0.0+build 1.0.10 9007199254740991.0.0",
		PEP440{}: "junk 1.0.dev1 1.0a1.dev2 1.0a1=1.0-alpha.1 1.0b2.post3 1.0rc1=1.0c1 1.0=1.0.0=V1 1.0+abc 1.0+5 1.0.post1.dev1 1.0.post1=1.0-1 1.10 1!0.1",
	} {
		groups := strings.Fields(ascending)
		for i, group := range groups {
			equal := strings.Split(group, "=")
			if first, last := equal[0], equal[len(equal)-1]; Compare(scheme, first, last) != 0 {
				t.Errorf("%s differs from %s", first, last)
			}
			for _, later := range groups[i+1:] {
				if later, _, _ = strings.Cut(later, "="); Compare(scheme, equal[0], later) >= 0 || Compare(scheme, later, equal[0]) <= 0 {
					t.Errorf("%s is not below %s", equal[0], later)
				}
			}
		}
	}
}

func TestRanges(t *testing.T) {
	for _, c := range []struct {
		scheme                Scheme
		text, inside, outside string
	}{
		{Semver{}, "", "0.0.0 9.9.9", "1.0.0-a"},
		{Semver{}, "^1.2.3-beta.2", "1.2.3-beta.4 1.9.0", "1.2.4-beta.1 2.0.0"},
		{Semver{}, "^0.2.3", "0.2.9", "0.3.0"},
		{Semver{}, "^0.0", "0.0.9", "0.1.0"},
		{Semver{}, "~1.2 || 3.x", "1.2.9 3.4.5", "1.3.0 4.0.0"},
		{Semver{}, "1.2 - 2.3", "1.2.0 2.3.9", "2.4.0"},
		{Semver{}, "> 1.2 <=3", "1.3.0 3.9.9", "1.2.9 4.0.0"},
		{Semver{}, "~0.0.0-a", "0.0.0-b 0.0.9", "0.1.0"},
		{Semver{}, "^*", "0.0.0 3.0.0", "3.0.0-a"},
		{Semver{}, "<=x", "2.1.0", ""},
		{Semver{}, ">*", "", "1.0.0"},
		{Semver{}, "<2 >=2.0.0-a", "", "2.0.0-b"},
		{Semver{}, ">1 <=2.0.0-b", "", "2.0.0-a"},
		{Semver{}, "node >= 0.6 || latest", "0.6.0", "0.5.0"},
		{Semver{}, strings.Repeat("1.0.0 || ", 99) + "2", "1.0.0 2.1.0", "1.0.1"},
		{PEP440{}, "~=1.4.2", "1.4.2 1.4.9", "1.5 1.4.3a1"},
		{PEP440{}, "==1.1.*, !=1.1.3", "1.1 1.1.9.post1", "1.1.3 1.10"},
		{PEP440{}, ">1.7,<2.0rc2", "1.7.1 2.0rc1", "1.7.post1 2.0"},
		{PEP440{}, "==1.0", "1.0.0 1.0+local", "1.0.post1"},
	} {
		r, valid := c.scheme.ParseRange(c.text)
		for want, list := range map[bool]string{true: c.inside, false: c.outside} {
			for text := range strings.FieldsSeq(list) {
				if v, _ := c.scheme.Parse(text); !valid || r.Contains(v, false) != want {
					t.Errorf("%q contains %s: want %v", c.text, text, want)
				}
			}
		}
	}
}

func TestWhatIsNoNpmRange(t *testing.T) {
	for _, text := range []string{"latest", "!=1.0.0", "=>1", ">=1,<2", "1.2-beta", "1.2.3.4", "workspace:*", "a || b"} {
		if _, valid := (Semver{}).ParseRange(text); valid {
			t.Errorf("%q was taken for a range", text)
		}
	}
}

func TestNarrowed(t *testing.T) {
	for _, c := range []struct {
		from, to string
		want     bool
	}{
		{">=14", ">=16", true},
		{"", "<9", true},
		{"^1.2.3", "~1.2.3", true},
		{"^0.2 || ^0.3", "0.2 - 0.3.4", true},
		{"1 || 2", ">=1.0.0 <3", false},
		{"^1.2.3", "^1.0.0 || ^2", false},
		{"^1", "latest", false},
		{">=3.0.0 || insiders", ">=4.0.0 || insiders", true},
		{">=4.0.0 || insiders", ">=3.0.0 || insiders", false},
		{"npm:a@1 || 2", "npm:a@2 || 3", false},
	} {
		if got := Narrowed(Semver{}, c.from, c.to); got != c.want {
			t.Errorf("%q → %q: got %v", c.from, c.to, got)
		}
	}
}

// A changed key would make every cached release a miss.
func TestKeysKeepTheirSpelling(t *testing.T) {
	for text, want := range map[string]string{"1.2.0": "!1.2-2:", "v0.1.2-rc.0.10+b": "!.1.2-1:rc-0:-0:10"} {
		if v, _ := (Semver{}).Parse(text); v.Key() != want {
			t.Errorf("%s: got %s", text, v.Key())
		}
	}
}

func TestStep(t *testing.T) {
	for _, c := range []struct {
		from, to, declared string
		announced          bool
		breaking           string
	}{
		{"1.4.0", "1.5.0", "minor", false, "2.0.0"},
		{"1.4.0", "2.0.0-rc.1", "major", true, "2.0.0"},
		{"0.4.0", "0.4.1", "patch", false, "0.5.0"},
		{"0.4.0", "0.5.0", "minor", true, "0.5.0"},
		{"0.0.3", "0.0.4", "patch", true, "0.0.4"},
		{"2.0.0-rc.1", "2.0.0", "patch", true, "2.0.0"},
		{"2.0.0", "1.0.0", "downgrade", false, "3.0.0"},
		{"", "1.0.0", "unknown", false, ""},
	} {
		if got := Step(Semver{}, c.from, c.to); got.Declared != c.declared || got.Announced != c.announced || got.Breaking != c.breaking {
			t.Errorf("%s → %s: got %+v", c.from, c.to, got)
		}
	}
}

func FuzzVersions(f *testing.F) {
	f.Add("^1.2.3-a || >=2 <3.x", "1!2.0rc1.post2+x")
	f.Add("~=1.4,!=1.5.*", "v1.2.3-beta.1+b")
	f.Fuzz(func(t *testing.T, a, b string) {
		for _, scheme := range []Scheme{Semver{}, PEP440{}} {
			Step(scheme, a, b)
			Narrowed(scheme, a, b)
			if Narrowed(scheme, a, a) || Compare(scheme, a, b) != -Compare(scheme, b, a) {
				t.Errorf("%q and %q contradict themselves", a, b)
			}
		}
	})
}
