package probe

import (
	"cmp"
	"regexp"
	"strings"

	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
)

// servers are the commands that start a server for development, each with the port that it takes unless told.
var servers = []struct {
	command string
	port    int
}{
	{`vite preview`, 4173}, {`vite(?: dev| serve|$| -| *&)`, 5173}, {`next(?: dev| start|$)`, 3000}, {`react-scripts start`, 3000},
	{`nuxi? dev|nuxt dev|nest start|remix dev|rails s(?:erver)?\b|json-server|browser-sync`, 3000}, {`jekyll serve|phx\.server`, 4000},
	{`ng serve`, 4200}, {`astro dev`, 4321}, {`flask (?:\S+ )*run`, 5000}, {`streamlit run`, 8501},
	{`gatsby develop|runserver|http\.server|uvicorn|gunicorn|fastapi (?:dev|run)|mkdocs serve|artisan serve`, 8000},
	{`webpack(?: serve|-dev-server)|http-server|live-server|vue-cli-service serve`, 8080}, {`php-fpm|quasar dev`, 9000},
}

// Usual returns the port of the server that a command's text starts, or 0.
func Usual(text string) int {
	for _, server := range servers {
		if regexp.MustCompile(`(?:^|[\s/"'])(?:` + server.command + `)`).MatchString(text) {
			return server.port
		}
	}
	return 0
}

// PortIn returns the port that a command's text gives through an option or a variable, or 0.
func PortIn(text string) int {
	given := plaintext.AllMatches(`(?:\bPORT=|--port[= ]|\s-p ?|\s(?:-l|--listen|-b|--bind)[= ](?:\S*:)?|(?:runserver|http\.server) (?:\S*:)?)`+
		`["']?(?:\$\{\w+:-)?(\d{2,5})\b`, text)
	return Number(append([]string{""}, given...)[len(given)])
}

func serves(source string) bool {
	return plaintext.FirstMatch(`([lL]isten\w*\(|bind\(|(?:app|uvicorn)\.run\(|Server\()`, source) != ""
}

// PortInSource returns the port that a program's source listens on, or 0. The environment has its say if it is asked.
func PortInSource(c cmdline.Command, source string) int {
	if !serves(source) {
		return 0
	}
	if port := Number(c.Getenv("PORT")); port != 0 && strings.Contains(source, "PORT") {
		return port
	}
	return Number(cmp.Or(plaintext.FirstMatch(`(?:[lL]isten\w*|bind)\((?:"tcp", )?(?:"[\w.]*:)?(\d{4,5})\b`, source),
		plaintext.FirstMatch(`(?i)\bport\b["')]*\s*(?:=|:|\|\||\?\?|,)\s*["']?(\d{4,5})\b`, source)))
}

// PortOf returns the port that a command will listen on, given the source of its program, or 0 if that is no server.
func PortOf(c cmdline.Command, source string) int {
	if given := PortIn(strings.Join(c.Args, " ")); given != 0 && serves(source) {
		return given
	}
	return PortInSource(c, source)
}
