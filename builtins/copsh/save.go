package copsh

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	reply "copsh/internal/copilot/answer"
	"copsh/internal/copilot/chat"
	"copsh/internal/plaintext"
	"copsh/internal/secret"
	"copsh/internal/term"
	"copsh/interp"
)

// offerBlocks offers to save an answer's blocks of code, one at a time. Typing on dismisses the offer.
func (s *chatting) offerBlocks(answer string) {
	const most = 8
	blocks := slices.DeleteFunc(reply.Blocks(plaintext.Safe(answer)), func(b reply.Block) bool { return strings.TrimSpace(b.Code) == "" })
	for blocks = blocks[:min(len(blocks), most)]; len(blocks) > 0 && s.c.showsMenus(s.sh) && !isPiped(s.sh); {
		var items []term.Item
		for _, b := range blocks {
			first, _, _ := strings.Cut(strings.TrimSpace(b.Code), "\n")
			items = append(items, term.Item{Text: "Save to a file: " + fmt.Sprintf("%.50s", first)})
		}
		i := s.c.UI(s.sh).Choose(items)
		if i == term.Dismissed {
			return
		}
		if complain(s.sh, s.save(blocks[i])) == 0 {
			blocks = slices.Delete(blocks, i, i+1)
		}
	}
}

func (s *chatting) save(b reply.Block) error {
	// Only a script expands a name.
	standIn := s.StandIn(b.Code)
	if restored, ok := s.Restore(b.Code); ok && b.IsShell() && standIn != secret.Placeholder {
		b.Code = restored
	} else if standIn != "" {
		return fmt.Errorf("this block has %s where a secret belongs, and is not saved", standIn)
	}
	name, err := s.c.editLine(s.sh, "Save as: ", chat.FileName(b), nil)
	if name = s.path(strings.TrimSpace(name)); err != nil || name == "" {
		return errDeclined
	}
	u, path := s.c.UI(s.sh), s.sh.Path(name)
	umask := fs.FileMode(s.sh.Umask())
	if err = os.MkdirAll(filepath.Dir(path), 0o777&^umask); err == nil {
		err = write(path, b.Code, os.O_EXCL, 0o666&^umask)
	}
	if errors.Is(err, fs.ErrExist) {
		if u.Ask(name+" exists. Overwrite it?", "yN") != 'y' {
			return errDeclined
		}
		err = write(path, b.Code, os.O_TRUNC, 0o666&^umask)
	}
	if err != nil {
		return fmt.Errorf("%s: %s", name, interp.ErrorText(err))
	}
	u.Done("saved " + name)
	return nil
}

func write(path, content string, flag int, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}
