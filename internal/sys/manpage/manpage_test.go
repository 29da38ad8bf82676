package manpage_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/manpage"
	"copsh/internal/sys/workdir"
)

// install writes pages into the manual of a new prefix, whose bin is in PATH, and returns the manual of shop.
func install(t *testing.T, pages map[string]string) manpage.Manual {
	prefix := t.TempDir()
	for name, source := range pages {
		content := []byte(source)
		if strings.HasSuffix(name, ".gz") {
			var packed bytes.Buffer
			writer := gzip.NewWriter(&packed)
			_, _ = writer.Write(content)
			_ = writer.Close()
			content = packed.Bytes()
		}
		path := filepath.Join(prefix, "share/man", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	env := []string{"PATH=" + prefix + "/bin"}
	return manpage.Of(cmdline.Command{Args: []string{"shop"}, Dir: workdir.Dir(prefix), Env: env})
}

// styles has the entries that the usual generators write, each with what is to be read from it.
var styles = []struct{ name, source, want string }{
	{
		"help2man", ".TP\n\\fB\\-w\\fR, \\fB\\-\\-width\\fR=\\fI\\,COLS\\/\\fR\nset the width, e.g. 80.  0 is no limit",
		"[-w --width] COLS false [] set the width, e.g. 80",
	},
	{
		"font macros", ".TP\n.BR \\-\\^\\-color [ =\\fIWHEN\\fP ]\nPaint it:\n.B never\nor\n.BR always .",
		"[--color] WHEN true [never always] Paint it: never or always",
	},
	{
		"DocBook", ".PP\n\\-m\n.br\n\\-\\-mode=<mode>\n.RS 4\nHow\\&.\n.PP\nstrip\n.RS 4\nLess\\&.\n.RE\n.RE",
		"[-m --mode] mode false [strip] How",
	},
	{"negated", ".PP\n\\-\\-[no\\-]verify\n.RS 4\nCheck\\&.\n.RE", "[--verify --no-verify]  false [] Check"},
	{
		"pod2man", ".IP \"\\fB\\-o\\fR \\fIfile\\fR\" 4\n.IX Item \"-o file\"\nWrite to \\s-1FILE\\s0.",
		"[-o] file false [] Write to FILE",
	},
	{"Cobra", ".PP\n\\fB-a\\fP, \\fB--all\\fP[=false]\n\tShow all", "[-a --all]  false [] Show all"},
	{
		"Sphinx", ".TP\n.B \\-\\-format {json,table}\nThe \x1b[31mformat.",
		"[--format] {json,table} false [json table] The format",
	},
	{"version", ".IP \"--http1.1\"\nUse it.", "[--http1.1]  false [] Use it"},
	{
		"table", ".nf\n--verbose, -v   say more\n.fi\n.IP --verbose\nThis option is long.",
		"[--verbose -v]  false [] say more",
	},
	{
		"npm", ".SS \"\\fBsave\\fR\"\n.RS 0\n.IP \\(bu 4\nDefault: true\n" +
			".IP \\(bu 4\nType: Boolean\n.RE 0\n.P\nSave it.",
		"[--save]  false [] Save it",
	},
	{
		"npm's list", ".IP \\(bu 4\n\\fB-D, --save-dev\\fR: It will appear in your \\fBdevDependencies\\fR.",
		"[-D --save-dev]  false [] It will appear in your devDependencies",
	},
	{"mdoc's prose", ".Bl -tag\n.It Fl a\nSee\n.Xr ls 1 .\n.El\n.Pp\n.Fl n\nis invalid.", "[-a]  false [] See ls(1)"},
	{
		"mdoc", ".Nm shop\n.Bl -tag\n.It Fl p Ar port , Fl Fl port Ns = Ns Ar port\nWhere\n.Nm\nconnects.\n.El",
		"[-p --port] port false [] Where shop connects",
	},
}

func TestOptionsAreReadInEachStyle(t *testing.T) {
	for _, style := range styles {
		page, _ := install(t, map[string]string{"man1/shop.1.gz": ".SH OPTIONS\n" + style.source}).Page()
		var got []string
		for _, o := range page.Options {
			got = append(got, fmt.Sprint(o.Names, " ", o.Value, " ", o.IsValueOptional, o.Choices, " ", o.Description))
		}
		if !slices.Equal(got, []string{style.want}) {
			t.Errorf("%s: got %q, want %q", style.name, got, style.want)
		}
	}
}

func TestSubcommandsComeFromTagsSynopsesAndPages(t *testing.T) {
	manual := install(t, map[string]string{
		"man8/shop.8": ".SH SYNOPSIS\n.B shop\n{open|close}\n.br\n.B shop\n.I item\n" +
			".SH COMMANDS\n.TP\n.B order, buy\nOrder it.\n.TP\n.BR shop-cart (1)\nThe cart.\n" +
			".SH ENVIRONMENT\n.TP\n.B http_proxy\nThe proxy.\n",
		"man1/shop-cart.1":       ".\\\" a link\n.so man1/basket.1\n",
		"man1/basket.1.gz":       ".TP\n.B \\-\\-empty\nEmpty it.",
		"man1/shop_cart_add.1":   ".so man1/shop_cart_add.1\n",
		"man1/shop_cart_add_x.1": "",
	})
	page, _ := manual.Page()
	want := "[{open } {close } {order Order it} {buy Order it} {cart The cart}]"
	if got := fmt.Sprint(page.Commands); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	cart, _ := manual.Page("cart")
	if _, found := cart.Option("--empty"); !found {
		t.Errorf("the link was not followed: %v", cart)
	}
	if got := manual.Subpages("cart"); !slices.Equal(got, []string{"add"}) {
		t.Errorf("the subpages are %q", got)
	}
	if looping, _ := manual.Page("cart", "add"); looping.Options != nil || manual.Has("../man1/basket") {
		t.Error("a link to itself, or a path, gave a page")
	}
}

func TestOnlyWhatMayFollowTheProgramIsASubcommand(t *testing.T) {
	const list = ".TP\n.B order\nOrder it.\n.TP\n.B pay\nPay it.\n"
	for _, c := range []struct{ name, page, subpage, want string }{
		{"a section of commands", ".SH COMMANDS\n" + list, "", "[{order Order it} {pay Pay it}]"},
		{"an editor's commands", ".SH SYNOPSIS\nshop [-c command] [file]\n.SH COMMANDS\n" + list, "", "[]"},
		{"another list", ".SH SYNOPSIS\nshop <command>\n.SH KEYS\n" + list, "", "[]"},
		{
			"a choice in the synopsis", ".SH SYNOPSIS\nshop [-q] {order | pay}\n.SH DESCRIPTION\n" + list, "",
			"[{order Order it} {pay Pay it}]",
		},
		{"a page", ".SH NAME", ".SH NAME\nshop-add \\- add it\n.SH SYNOPSIS\nshop add ITEM", "[{add add it}]"},
		{"another program's page", ".SH NAME", ".SH NAME\nshop-add \\- add it\n.SH SYNOPSIS\nshop-add ITEM", "[]"},
	} {
		pages := map[string]string{"man1/shop.1": c.page}
		if c.subpage != "" {
			pages["man1/shop-add.1"] = c.subpage
		}
		manual := install(t, pages)
		if got := fmt.Sprint(manual.Subcommands()); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestABriefDescriptionIsShortAndWhole(t *testing.T) {
	long := strings.Repeat("word ", 30)
	for description, want := range map[string]string{
		"This option sets the type:":             "Sets the type",
		"Sort (" + long + "and so on) by size":   "Sort by size",
		"Sort (see ls(1), " + long + ") by size": "Sort by size",
		"Sort by size; " + long:                  "Sort by size",
		long:                                     strings.Repeat("word ", 18) + "word…",
	} {
		if got := manpage.Brief(description); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestADamagedPageGivesOnlyOptionsWithDashes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var source []byte
		for range 8 {
			entry := []byte(styles[random.IntN(len(styles))].source)
			entry[random.IntN(len(entry))] = "\\\"[(-.\n "[random.IntN(8)]
			source = append(append(source, entry[:1+random.IntN(len(entry))]...), '\n')
		}
		page, _ := install(t, map[string]string{"man1/shop.1": string(source)}).Page()
		for _, option := range page.Options {
			if len(option.Names) == 0 || option.Names[0][0] != '-' {
				t.Fatalf("%q gave %v", source, option)
			}
		}
	}
}
