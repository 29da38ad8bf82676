package probe

import (
	"cmp"
	"regexp"
	"strings"

	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
)

// devServers lists the commands that start a development server, each with its default port.
var devServers = []struct {
	command string // a regular expression
	port    int
}{
	{command: `vite preview`, port: 4173},
	{command: `vite(?: dev| serve|$| -| *&)`, port: 5173}, // vite alone serves, but "vite build" does not
	{command: `next(?: dev| start|$)`, port: 3000},
	{command: `react-scripts start`, port: 3000},
	{command: `nuxi? dev|nuxt dev|nest start|remix dev|rails s(?:erver)?\b|json-server|browser-sync`, port: 3000},
	{command: `jekyll serve|phx\.server`, port: 4000},
	{command: `ng serve`, port: 4200},
	{command: `astro dev`, port: 4321},
	{command: `flask (?:\S+ )*run`, port: 5000},
	{command: `streamlit run`, port: 8501},
	{
		command: `gatsby develop|runserver|http\.server|uvicorn|gunicorn|fastapi (?:dev|run)|` +
			`mkdocs serve|artisan serve`,
		port: 8000,
	},
	{command: `webpack(?: serve|-dev-server)|http-server|live-server|vue-cli-service serve`, port: 8080},
	{command: `php-fpm|quasar dev`, port: 9000},
}

// DefaultPort returns the default port of the server that a command line starts, or 0 if it starts no known server.
func DefaultPort(text string) int {
	const startOfName = `(?:^|[\s/"'])`
	for _, server := range devServers {
		if regexp.MustCompile(startOfName + `(?:` + server.command + `)`).MatchString(text) {
			return server.port
		}
	}
	return 0
}

// givenPort matches a port on a command line.
const givenPort = `(?:\bPORT=|--port[= ]|\s-p ?|` + // PORT=80, --port 80, -p80
	`\s(?:-l|--listen|-b|--bind)[= ](?:\S*:)?|` + // --bind 0.0.0.0:80
	`(?:runserver|http\.server) (?:\S*:)?)` + // runserver localhost:80
	`["']?(?:\$\{\w+:-)?(\d{2,5})\b` // the number, which may be a default, as in "${PORT:-80}"

// PortIn returns the port that a command line gives through an option or a variable, or 0. Of several, it returns
// the last to appear.
func PortIn(text string) int {
	given := plaintext.AllMatches(givenPort, text)
	if len(given) == 0 {
		return 0
	}
	return PortNumber(given[len(given)-1])
}

// Patterns for the source code of a server, in any language.
const (
	// serverCall matches calls such as ListenAndServe(, bind(, app.run( and createServer(.
	serverCall = `([lL]isten\w*\(|bind\(|(?:app|uvicorn)\.run\(|Server\()`
	// portInCall matches listen(3000), Listen("tcp", ":8080") and bind("127.0.0.1:7878").
	portInCall = `(?:[lL]isten\w*|bind)\((?:"tcp", )?(?:"[\w.]*:)?(\d{4,5})\b`
	// portInSetting matches port = 8000, process.env.PORT || 3000 and getenv("PORT", "8000").
	portInSetting = `(?i)\bport\b["')]*\s*(?:=|:|\|\||\?\?|,)\s*["']?(\d{4,5})\b`
)

func isServerSource(source string) bool {
	return plaintext.FirstMatch(serverCall, source) != ""
}

// PortInSource returns the port that a program's source listens on, or 0. If the source mentions PORT, the value of
// that variable comes first.
func PortInSource(c cmdline.Command, source string) int {
	if !isServerSource(source) {
		return 0
	}
	fromEnv := PortNumber(c.Getenv("PORT"))
	if fromEnv != 0 && strings.Contains(source, "PORT") {
		return fromEnv
	}
	return PortNumber(cmp.Or(plaintext.FirstMatch(portInCall, source), plaintext.FirstMatch(portInSetting, source)))
}

// PortOf returns the port that a command will listen on, from its arguments or else from the source of its program.
// It returns 0 if that program is not a server.
func PortOf(c cmdline.Command, source string) int {
	given := PortIn(strings.Join(c.Args, " "))
	if given != 0 && isServerSource(source) {
		return given
	}
	return PortInSource(c, source)
}
