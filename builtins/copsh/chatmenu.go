package copsh

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot"
	"copsh/internal/copilot/answer"
	conversation "copsh/internal/copilot/chat"
	"copsh/internal/plaintext"
	"copsh/interp"
)

// maxMenuItems leaves the menu's last digit for Cancel.
const maxMenuItems = 8

// offerBlocks offers to apply an answer's diffs, to run its commands and to save its blocks of code, one at a
// time. Typing on dismisses the offer.
func (p *chatPrompt) offerBlocks(reply copilot.ChatReply) {
	if !p.env.canPick() {
		return
	}
	isEmpty := func(block answer.Block) bool { return strings.TrimSpace(block.Code) == "" }
	blocks := slices.DeleteFunc(answer.Blocks(plaintext.Safe(reply.Text)), isEmpty)
	commands := p.chat.Commands(reply)
	for !p.env.Shell.Ended() {
		var saveChoices []string
		for _, block := range blocks[:min(len(blocks), maxMenuItems-len(commands))] {
			firstLine, _, _ := strings.Cut(strings.TrimSpace(block.Code), "\n")
			saveChoices = append(saveChoices, fmt.Sprintf("Save to a file: %.50s", firstLine))
		}
		ran, toSave := p.chat.Offer(commands, saveChoices)
		if ran != nil {
			// A command that has run needs no saving, nor does a diff that has been applied.
			hasRun := func(block answer.Block) bool {
				return strings.TrimSpace(block.Code) == ran.Command || block.IsDiff() && ran.Edit != nil
			}
			blocks = slices.DeleteFunc(blocks, hasRun)
			commands = p.chat.Remaining(commands, *ran)
			continue
		}
		if toSave == copilot.Dismissed {
			p.runIfEdited()
			return
		}
		if p.env.reportError(p.save(blocks[toSave])) == 0 {
			blocks = slices.Delete(blocks, toSave, toSave+1)
		}
	}
}

// runIfEdited lets the user edit and run a command that Tab has taken from the menu.
func (p *chatPrompt) runIfEdited() {
	ui := p.env.ui()
	command := ui.Prefill
	if command == "" {
		return
	}
	ui.Prefill = ""
	line, err := p.env.editLine("run> ", command, nil)
	if err == nil && strings.TrimSpace(line) != "" {
		p.env.Copilot.Run(line)
	}
}

// save asks for a file's name, and writes a block to it.
func (p *chatPrompt) save(block answer.Block) error {
	code, err := p.chat.CodeToSave(block)
	if err != nil {
		return err
	}
	typed, err := p.env.editLine("Save as: ", conversation.FileName(block), nil)
	name := p.expandPath(strings.TrimSpace(typed))
	if err != nil || name == "" {
		return copilot.ErrDeclined
	}

	sh := p.env.Shell
	ui := p.env.ui()
	write := func(ifExists int) error {
		return p.chat.Undoably(sh.Path(name), func() error { return writeFile(sh, name, code, ifExists) })
	}
	err = write(os.O_EXCL)
	if errors.Is(err, fs.ErrExist) {
		if ui.Ask(name+" exists. Overwrite it?", "yN") != 'y' {
			return copilot.ErrDeclined
		}
		err = write(os.O_TRUNC)
	}
	if err != nil {
		return fmt.Errorf("%s: %s", name, interp.ErrorText(err))
	}
	ui.Done("saved " + name)
	return nil
}

// writeFile makes a file and its directory, under the shell's umask. ifExists is os.O_EXCL or os.O_TRUNC.
func writeFile(sh *interp.Shell, name, content string, ifExists int) error {
	path := sh.Path(name)
	umask := fs.FileMode(sh.Umask())
	if err := os.MkdirAll(filepath.Dir(path), 0o777&^umask); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|ifExists, 0o666&^umask)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}
