// Copsh is a login shell that runs bash's language, warns before a command that will fail, and offers a fix after one.
package main

import (
	"os"

	"copsh/shell"
)

func main() { os.Exit(shell.Main(os.Args, os.Environ())) }
