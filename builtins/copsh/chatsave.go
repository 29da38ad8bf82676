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
	"copsh/internal/term"
	"copsh/interp"
)

// maxOfferedBlocks leaves the menu's last digit for Cancel.
const maxOfferedBlocks = 8

// offerToSave offers to save an answer's blocks of code, one at a time. Typing on dismisses the offer.
func (p *chatPrompt) offerToSave(text string) {
	var blocks []answer.Block
	for _, block := range answer.Blocks(plaintext.Safe(text)) {
		if strings.TrimSpace(block.Code) != "" && len(blocks) < maxOfferedBlocks {
			blocks = append(blocks, block)
		}
	}
	for len(blocks) > 0 && p.env.canPick() {
		var items []term.Item
		for _, block := range blocks {
			firstLine, _, _ := strings.Cut(strings.TrimSpace(block.Code), "\n")
			items = append(items, term.Item{Text: fmt.Sprintf("Save to a file: %.50s", firstLine)})
		}
		chosen := p.env.ui().Choose(items)
		if chosen == term.Dismissed {
			return
		}
		if p.env.reportError(p.save(blocks[chosen])) == 0 {
			blocks = slices.Delete(blocks, chosen, chosen+1)
		}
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
	err = writeFile(sh, name, code, os.O_EXCL)
	if errors.Is(err, fs.ErrExist) {
		if ui.Ask(name+" exists. Overwrite it?", "yN") != 'y' {
			return copilot.ErrDeclined
		}
		err = writeFile(sh, name, code, os.O_TRUNC)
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
