package shell_test

import (
	"testing"

	"copsh/internal/dev/harness"
)

func TestCheckUsesTheGrammarOfTheShell(t *testing.T) {
	h := harness.NewHome(t)
	check := func(line string) string { return h.Run("", harness.Copsh, "check", "--", line).Stdout }
	for _, line := range []string{"! ! true", "time ! true", "function f ( true )", "((true) )", "a[1]=2 true"} {
		harness.Equal(t, "the status of bash -n for "+line, h.Run("", "bash", "-n", "-c", line).Status, 0)
		harness.Contains(t, check(line), "no warnings and no risks")
	}
	for line, message := range map[string]string{
		"f() true":     "syntax error near unexpected token `true'",
		"time && true": "syntax error near unexpected token `&&'",
	} {
		harness.Contains(t, h.Run("", "bash", "-n", "-c", line).Stderr, message)
		harness.Contains(t, check(line), "the line is not valid: "+message)
	}
	harness.Contains(t, check("! ! rm -rf ~"), "deletes your whole home directory")
}
