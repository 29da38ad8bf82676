package copilot

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/copilot/transcript"
	"copsh/internal/secret"
	"copsh/internal/sys/workdir"
)

// maxMentions is how many files one question may name with an @.
const maxMentions = 20

// attachedFile is a file that a question has named with an @. Its text is masked.
type attachedFile struct{ name, text string }

type attachedFiles []attachedFile

func (files attachedFiles) names() []string {
	var names []string
	for _, file := range files {
		names = append(names, file.name)
	}
	return names
}

// labels is names, with a word on each file that is withheld.
func (files attachedFiles) labels() []string {
	labels := files.names()
	for i, file := range files {
		if file.text == transcript.Withheld {
			labels[i] += " (withheld)"
		}
	}
	return labels
}

// text returns all of the files, each followed by an empty line.
func (files attachedFiles) text() string {
	var text strings.Builder
	for _, file := range files {
		text.WriteString(modelcontext.Attached(file.name, file.text) + "\n\n")
	}
	return text.String()
}

// mentionsIn returns the files that a text names with an @.
func (c *Copilot) mentionsIn(text string) []modelcontext.Mention {
	return modelcontext.Mentions(text, workdir.Dir(c.shell.Dir()), c.get("HOME"))
}

// readMentions reads some files. Each gets an equal share of the characters that the earlier ones have left.
func (m *ModelSession) readMentions(mentions []modelcontext.Mention, chars int) (attachedFiles, error) {
	if len(mentions) > maxMentions {
		return nil, fmt.Errorf("%d files are named with @, and at most %d can be attached", len(mentions), maxMentions)
	}
	var files attachedFiles
	for i, mention := range mentions {
		text, err := m.readMention(mention, chars/(len(mentions)-i))
		if err != nil {
			return nil, err
		}
		chars = max(chars-len([]rune(text)), 0)
		files = append(files, attachedFile{name: mention.Name, text: text})
	}
	return files, nil
}

func (m *ModelSession) readMention(mention modelcontext.Mention, chars int) (string, error) {
	file := workdir.Dir(mention.Path)
	switch {
	case file.IsDir():
		return m.contextBuilder().Listing(file), nil
	case !file.IsFile():
		return "", errors.New(mention.Name + " is not a regular file, and cannot be attached")
	case holdsSecrets(mention.Path):
		return m.withhold(mention.Name), nil
	}
	content, err := os.Open(mention.Path)
	if pathErr, failed := errors.AsType[*fs.PathError](err); failed {
		return "", fmt.Errorf("%s cannot be read: %w", mention.Name, pathErr.Err)
	}
	defer content.Close()
	// The file may belong to another project, whose .env the shell has not seen.
	m.secrets.masker.Inherit(m.copilot.secretsIn(filepath.Dir(mention.Path)).masker)
	return m.attach(mention.Name, content, chars)
}

// holdsSecrets reports whether the name of a file, or of the one that it links to, says that it holds secrets.
func holdsSecrets(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	return secret.IsSecretFile(path) || err == nil && secret.IsSecretFile(target)
}

// withhold tells the user that some input is not sent, and returns what the model gets in its place.
func (m *ModelSession) withhold(name string) string {
	m.copilot.warn(name+" is withheld from the model, since it holds secrets", "")
	return transcript.Withheld
}
