package config

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func readingsOf(content string) (values []string) {
	for _, reading := range EnvReadings(content, func(string) string { return "" }) {
		if reading.Name == "PW" {
			values = append(values, reading.Value)
		}
	}
	return values
}

func TestEachLibrarysReadingIsFound(t *testing.T) {
	for content, want := range map[string][]string{
		"PW=ab12$Cd34ef":                     {"ab12$Cd34ef", "ab12"},
		"PW=ab12cd34#note":                   {"ab12cd34#note", "ab12cd34"},
		"PW=two words # note":                {"two words", "two", "two words # note"},
		"\ufeffexport PW = 'a$b c'\r\nB=1":   {"a$b c", "'a$b c'"},
		`PW="one\ntwo \"x\""`:                {"one\ntwo \"x\"", `one\ntwo \"x\"`, "one\ntwo \\\"x\\\""},
		"PW=\"first\r\nsecond\"\r\n":         {"first\nsecond"},
		"PW=`back#tick`":                     {"back#tick"},
		"A=plum\nPW=${A}-4471\n# PW=gone":    {"plum-4471", "${A}-4471"},
		"PW=pa$$word":                        {"pa$word", "pa$$word"},
		"stray (line)\nPW=first\nPW: second": {"first", "second"},
	} {
		got := readingsOf(content)
		for _, value := range want {
			if !slices.Contains(got, value) {
				t.Errorf("%q: no %q among %q", content, value, got)
			}
		}
	}
}

func TestTheShellsReadingIsThatOfSh(t *testing.T) {
	for _, value := range []string{`a\$b'c$d'"e\"$f"`, `ab12$Cd34ef-x`, `"a\b\\c"`, `one\ two#3`, "'a\nb'"} {
		want, err := exec.Command("env", "-i", "/bin/sh", "-c", "PW="+value+"\nprintf %s \"$PW\"").Output()
		harness.Equal(t, "the error", err, nil)
		harness.Equal(t, value, slices.Contains(readingsOf("PW="+value), string(want)), true)
	}
}

func TestEntriesThatDoubleEachOtherStaySmall(t *testing.T) {
	for _, value := range readingsOf("PW=ab\n" + strings.Repeat("PW=$PW$PW\n", 80)) {
		harness.Equal(t, "within the limit", len(value) <= maxEnvValue, true)
	}
}
