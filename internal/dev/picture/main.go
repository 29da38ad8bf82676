// Command picture runs copsh on a terminal, makes a typo, earns a warning and takes a repair, and prints the screen
// as SVG for the README. It needs git and node:
//
//	go run ./internal/dev/picture >docs/run.svg
package main

import (
	"fmt"
	"html"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"copsh/internal/sys"
)

const columns, rows = 92, 40

const project = `git init -q --bare origin.git; git init -q -b main shop; cd shop; git remote add origin ../origin.git
	echo '{"dependencies": {"left-pad": "1.3.0"}, "scripts": {"test": "node test.js"}}' >package.json
	echo 'console.log("3 passed")' >test.js; git add .; git commit -qm 'Open the shop'`

// script pairs what is waited for with what is then typed.
var script = [][2]string{
	{"$ ", "gti switch -c cart\r"}, {"never for gti) ", "y"}, {"$ ", "npm test --silent\r"}, {"$ ", "git push -q\r"}, {"Cancel", "1\r"}, {"$ ", ""},
}

func main() {
	home, err := os.MkdirTemp("", "copsh-picture")
	if err == nil {
		err = draw(home)
		_ = os.RemoveAll(home)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func draw(home string) error {
	env := []string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), "TERM=xterm-256color", "LANG=C.UTF-8", "npm_config_update_notifier=false",
		"GIT_AUTHOR_NAME=Test", "GIT_COMMITTER_NAME=Test", "EMAIL=test@example.com", `PS1=\[\e[1;34m\]\w\[\e[0m\]${COPSH_PROMPT} $ `,
	}
	setUp, shell := exec.Command("sh", "-ec", project), exec.Command(filepath.Join(home, "copsh"))
	setUp.Dir, setUp.Env, shell.Dir, shell.Env = home, env, filepath.Join(home, "shop"), env
	for _, cmd := range []*exec.Cmd{exec.Command("go", "build", "-o", shell.Path, "copsh"), setUp} {
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w: %s", cmd.Args[0], err, output)
		}
	}
	master, err := pty.StartWithSize(shell, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		return err
	}
	defer func() { _, _ = master.Close(), shell.Wait() }()
	defer time.AfterFunc(time.Minute, func() { _ = sys.SignalProcess(shell.Process, syscall.SIGKILL) }).Stop()
	screen, chunk := vt.NewEmulator(columns, rows), make([]byte, 4096)
	typedAt := -1
	for _, step := range script {
		for !shows(screen, step[0], typedAt) {
			n, err := master.Read(chunk)
			if _, _ = screen.Write(chunk[:n]); err != nil {
				return fmt.Errorf("waited in vain for %q: %w\n%s", step[0], err, screen.String())
			}
		}
		typedAt = screen.CursorPosition().Y
		if _, err := master.WriteString(step[1]); err != nil {
			return err
		}
	}
	fmt.Print(svg(screen))
	return nil
}

// shows reports whether the screen ends with a text, below a row.
func shows(screen *vt.Emulator, text string, row int) bool {
	return screen.CursorPosition().Y > row && strings.HasSuffix(strings.TrimSpace(screen.String()), strings.TrimSpace(text))
}

func attributes(style uv.Style) (text string) {
	palette := []string{"#5c6370", "#f47067", "#8ddb8c", "#e5c07b", "#6cb6ff", "#dcbdfb", "#56d4dd", "#d7dae0"}
	if colour, ok := style.Fg.(ansi.BasicColor); ok {
		text += ` fill="` + palette[int(colour)%len(palette)] + `"`
	}
	if style.Attrs&uv.AttrBold != 0 {
		text += ` font-weight="bold"`
	}
	if style.Attrs&uv.AttrFaint != 0 {
		text += ` fill-opacity="0.6"`
	}
	return text
}

func svg(screen *vt.Emulator) string {
	const width, height, margin = 8.5, 19, 14
	used := screen.CursorPosition().Y + 1
	text := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%d" font-family="monospace" font-size="14" fill="#d7dae0">`+"\n"+
		`<rect width="100%%" height="100%%" rx="8" fill="#1e2228"/>`+"\n", columns*width+2*margin, used*height+2*margin)
	for y := range used {
		row, style := "", ""
		for x := range columns {
			if cell := screen.CellAt(x, y); attributes(cell.Style) != style {
				style = attributes(cell.Style)
				row += "</tspan><tspan" + style + ">"
			}
			row += html.EscapeString(screen.CellAt(x, y).Content)
		}
		text += fmt.Sprintf(`<text x="%d" y="%d" xml:space="preserve"><tspan>%s</tspan></text>`+"\n", margin, margin+(y+1)*height-5, strings.TrimRight(row, " "))
	}
	return text + "</svg>\n"
}
